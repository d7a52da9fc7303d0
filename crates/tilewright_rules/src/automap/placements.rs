//! What AutoMapping does to a level besides its tiles: objects, and the properties of layers.

use std::collections::BTreeSet;

use glam::IVec2;
use serde::{Deserialize, Serialize};
use tilewright_level::{Key, Layer, Level, Object, RuleMap, RuleOutput, Value};

use crate::resize::in_cells;

/// Each thing is noted by where in the rule maps it came from, so that it can be saved and made again.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Placements {
    copies: Vec<Copy>,
    /// How many copies there have been, which numbers the next.
    count: u64,
    /// The keys of the level's own objects that were deleted.
    deleted: BTreeSet<String>,
    /// The outputs whose properties were given to their layers, in the order of their last use.
    styles: Vec<Origin>,
}

/// The keys of a rule map and of one of its output layers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Origin(String, String);

/// Some objects of an output layer, at one match.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Copy {
    origin: Origin,
    number: u64,
    /// In cells, from the rule map to the level.
    shift: [i32; 2],
    objects: Vec<String>,
}

impl Origin {
    fn find<'a>(&self, maps: &'a [RuleMap]) -> Option<&'a RuleOutput> {
        let map = maps.iter().find(|map| map.key.to_string() == self.0)?;
        map.outputs.iter().find(|output| output.key.to_string() == self.1)
    }

    /// Its output, and the place of the layer that this writes to.
    fn find_in<'a>(&self, maps: &'a [RuleMap], level: &Level) -> Option<(&'a RuleOutput, usize)> {
        let output = self.find(maps)?;
        Some((output, level.index_of(&output.target)?))
    }
}

impl Copy {
    fn id_of(&self, original: &str) -> String {
        format!("automap:{}:{original}", self.number)
    }

    fn add_to(&self, layer: &mut Layer, output: &RuleOutput) {
        let shift = IVec2::from(self.shift).as_vec2() * layer.geometry.object_step();
        let copied = output
            .objects
            .iter()
            .filter(|(_, object)| self.objects.contains(&object.key.to_string()));
        for mut object in copied.map(|(_, object)| object.clone()) {
            object.value.key = Key::new(&self.id_of(&object.key.to_string()));
            object.value.position += shift;
            for value in object.value.properties.values_mut() {
                value.visit_mut(&mut |value| match value {
                    Value::Object { id, .. } if self.objects.contains(id) => *id = self.id_of(id),
                    // It names an object of the rule map, which the level does not have.
                    Value::Object { .. } => *value = Value::Unset,
                    _ => {}
                });
            }
            layer.objects_mut().into_iter().for_each(|objects| objects.push(object.clone()));
        }
    }
}

impl Placements {
    pub(crate) fn is_empty(&self) -> bool {
        self.copies.is_empty() && self.deleted.is_empty() && self.styles.is_empty()
    }

    /// Gives a layer an output's properties, and some of its objects.
    pub(super) fn place(
        &mut self,
        layer: &mut Layer,
        (map, output): (&RuleMap, &RuleOutput),
        objects: &[usize],
        shift: IVec2,
    ) {
        let origin = || Origin(map.key.to_string(), output.key.to_string());
        if output.properties.iter().any(|(name, value)| layer.properties.get(name) != Some(value)) {
            layer.properties.extend(output.properties.clone());
            self.styles.retain(|known| *known != origin());
            self.styles.push(origin());
        }
        if !objects.is_empty() {
            self.count = self.count.wrapping_add(1);
            let objects = objects.iter().map(|&index| output.objects[index].1.key.to_string());
            let copy = Copy {
                origin: origin(),
                number: self.count,
                shift: shift.into(),
                objects: objects.collect(),
            };
            copy.add_to(layer, output);
            self.copies.push(copy);
        }
    }

    /// Deletes some objects of a layer, and says whether there were any.
    pub(super) fn delete(&mut self, layer: &mut Layer, doomed: impl Fn(&Object) -> bool) -> bool {
        let gone =
            layer.objects_mut().map(|objects| objects.extract_if(.., |object| doomed(object)));
        let mut gone: BTreeSet<_> =
            gone.into_iter().flatten().map(|object| object.key.to_string()).collect();
        if gone.is_empty() {
            return false;
        }
        self.copies.retain_mut(|copy| {
            let objects = std::mem::take(&mut copy.objects).into_iter();
            copy.objects = objects.filter(|original| !gone.remove(&copy.id_of(original))).collect();
            !copy.objects.is_empty()
        });
        self.deleted.append(&mut gone);
        true
    }

    /// For a version of the level whose content lies some pixels farther.
    pub(crate) fn shift(&mut self, level: &Level, pixels: IVec2) {
        let maps = level.definitions.rule_maps.as_deref().unwrap_or_default();
        for copy in &mut self.copies {
            let Some((_, index)) = copy.origin.find_in(maps, level) else { continue };
            let by = in_cells(pixels, &level.layers[index]);
            copy.shift = IVec2::from(copy.shift).saturating_add(by).into();
        }
    }

    /// Does it all again on a level as its file has it, and returns what still applies.
    pub(crate) fn replay(&self, level: &mut Level) -> Self {
        let maps = level.definitions.rule_maps.clone().unwrap_or_default();
        for objects in level
            .layers
            .iter_mut()
            .filter_map(Layer::objects_mut)
            .filter(|_| !self.deleted.is_empty())
        {
            objects.retain(|object| !self.deleted.contains(&object.key.to_string()));
        }
        let mut with_target = |origin: &Origin, act: &dyn Fn(&mut Layer, &RuleOutput)| {
            let found = origin.find_in(&maps, level);
            found.map(|(output, index)| act(&mut level.layers[index], output)).is_some()
        };
        let mut kept = self.clone();
        kept.styles.retain(|origin| {
            with_target(origin, &|layer, output| layer.properties.extend(output.properties.clone()))
        });
        kept.copies
            .retain(|copy| with_target(&copy.origin, &|layer, output| copy.add_to(layer, output)));
        kept
    }
}
