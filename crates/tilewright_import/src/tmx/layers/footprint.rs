//! Each user of a class, template or tile gets a copy of what it gives, so memory can grow with the
//! square of a file's size.

use tilewright_level::{Diagnostic, Properties, Source, Value};

use crate::{
    limits,
    tmx::{notes::ObjectNote, objects::Template},
};

/// A value with its name and its share of the tree.
const VALUE_BYTES: usize = 160;
/// The first node of a tree, which has room for eleven values.
const TREE_BYTES: usize = 1024;
/// A point of four characters takes eight bytes, in `tiled` and again in the model.
const BYTES_A_CHARACTER: usize = 4;

/// An estimate of the bytes so far.
#[derive(Default)]
pub(in crate::tmx) struct Footprint(usize);

impl Footprint {
    /// What `tiled` will copy, which has to be known before it runs.
    pub(in crate::tmx) fn of_templates(
        objects: &[ObjectNote],
        templates: &[Option<Template>],
    ) -> Result<Self, Diagnostic> {
        let mut footprint = Self::default();
        for object in objects {
            if let Some(template) = object.template.and_then(|place| templates.get(place)?.as_ref())
            {
                footprint.spend(template.xml.text.len() * BYTES_A_CHARACTER, &object.source)?;
            }
        }
        Ok(footprint)
    }

    pub(super) fn add(
        &mut self,
        class: &str,
        properties: &Properties,
        owner: &Source,
    ) -> Result<(), Diagnostic> {
        self.spend(class.len() + bytes_of_all(properties), owner)
    }

    fn spend(&mut self, bytes: usize, owner: &Source) -> Result<(), Diagnostic> {
        self.0 = self.0.saturating_add(bytes);
        if self.0 > limits::OBJECT_BYTES {
            let what = "the memory for properties and templates, with a copy for each use,";
            return Err(limits::exceeded(owner, what, "256 MiB"));
        }
        Ok(())
    }
}

fn bytes_of_all(properties: &Properties) -> usize {
    properties.iter().map(|(name, value)| name.len() + bytes_of(value)).sum()
}

fn bytes_of(value: &Value) -> usize {
    VALUE_BYTES
        + match value {
            Value::String(text) | Value::Object { id: text, .. } => text.len(),
            Value::File(path) => path.as_os_str().len(),
            Value::Enum { kind, member } => kind.len() + member.len(),
            Value::List(items) => items.iter().map(bytes_of).sum(),
            Value::Class { name, members } => TREE_BYTES + name.len() + bytes_of_all(members),
            _ => 0,
        }
}
