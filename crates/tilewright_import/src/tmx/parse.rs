//! Runs `tiled` on prepared XML, and finds the line of what it refuses.

use std::{cell::Cell, io, path::Path};

use tilewright_level::{Code, Diagnostic};

use super::{notes::Xml, objects::Template};

const MAIN: &str = "main";
/// Stands in for a template whose fault has been reported already.
const BLANK_TEMPLATE: &str = "<template><object/></template>";

pub(super) fn map(xml: &Xml, templates: &[Option<Template>]) -> Result<tiled::Map, Diagnostic> {
    parse(xml, templates, |loader| loader.load_tmx_map(MAIN))
}

pub(super) fn tileset(xml: &Xml) -> Result<tiled::Tileset, Diagnostic> {
    parse(xml, &[], |loader| loader.load_tsx_tileset(MAIN))
}

/// The place in the notes that the preparation pass wrote for a path.
pub(super) fn place(path: &Path) -> Option<usize> {
    path.to_str()?.parse().ok()
}

fn parse<T>(
    main: &Xml,
    templates: &[Option<Template>],
    load: impl Fn(&mut tiled::Loader<tiled::DefaultResourceCache, Documents>) -> tiled::Result<T>,
) -> Result<T, Diagnostic> {
    let reached = Cell::new((main, 0));
    let attempt = |step| {
        load(&mut tiled::Loader::with_reader(Documents {
            main,
            templates,
            step,
            reached: &reached,
        }))
    };
    // Its errors have no position, so a second run that reads byte by byte shows where it stops.
    attempt(usize::MAX).or_else(|_| attempt(1)).map_err(|error| {
        let (xml, offset) = reached.get();
        Diagnostic::new(Code::Syntax, &xml.source_before(offset), error.to_string())
    })
}

#[derive(Clone, Copy)]
struct Documents<'a, 'r> {
    main: &'a Xml,
    templates: &'a [Option<Template>],
    step: usize,
    reached: &'r Cell<(&'a Xml, usize)>,
}

impl<'a, 'r> tiled::ResourceReader for Documents<'a, 'r> {
    type Resource = Cursor<'a, 'r>;
    type Error = io::Error;

    fn read_from(&mut self, path: &Path) -> io::Result<Self::Resource> {
        let xml = match place(path) {
            Some(place) => {
                self.templates.get(place).and_then(Option::as_ref).map(|template| &template.xml)
            }
            None => Some(self.main),
        };
        let rest = xml.map_or(BLANK_TEMPLATE, |xml| &xml.text).as_bytes();
        Ok(Cursor { documents: *self, xml, rest })
    }
}

struct Cursor<'a, 'r> {
    documents: Documents<'a, 'r>,
    xml: Option<&'a Xml>,
    rest: &'a [u8],
}

impl io::Read for Cursor<'_, '_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let most = buffer.len().min(self.documents.step);
        let count = self.rest.read(&mut buffer[..most])?;
        if let Some(xml) = self.xml {
            self.documents.reached.set((xml, xml.text.len() - self.rest.len()));
        }
        Ok(count)
    }
}
