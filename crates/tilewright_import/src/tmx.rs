//! Tiled's maps, tilesets, templates and worlds.
//!
//! Each file, XML or JSON, goes through [`prepare`] once, then through the `tiled` crate in
//! [`parse`]. The other modules join the crate's result with the notes that were taken on the way.

mod automap;
mod cell_data;
mod csv;
mod element;
mod gids;
mod json;
mod layers;
mod map;
mod notes;
mod objects;
mod parse;
mod prepare;
mod properties;
mod terrain;
mod tilesets;
mod types;
mod world;

use std::sync::Arc;

use glam::{UVec2, Vec2};
use tilewright_level::{
    Diagnostic, Editor, KeyMaker, Level, LevelHeader, LevelSlot, PixelRect, Project, Source,
};

use self::{automap::RuleMapFiles, tilesets::Tilesets};
pub(crate) use self::{automap::is_rule_map, tilesets::TilesetFile, types::Types};
use crate::{
    Files, Levels,
    importer::{ImageUse, Importer},
    limits,
    paths::{has_extension, stem_of},
    reference::Reference,
    text,
};

/// Reads the maps of one project, and the files that they share once.
struct Maps<'t> {
    types: &'t Types,
    tilesets: Tilesets<'t>,
    rule_maps: RuleMapFiles,
}

impl<'t> Maps<'t> {
    fn new(types: &'t Types) -> Self {
        Self { types, tilesets: Tilesets::new(types), rule_maps: RuleMapFiles::default() }
    }

    async fn read(
        &mut self,
        importer: &mut Importer<'_, impl Files>,
        text: &str,
        file: &Source,
    ) -> Result<Level, Diagnostic> {
        let mut level = map::read(importer, text, file, self.types, &mut self.tilesets).await?;
        self.rule_maps.attach(importer, (&mut level, text), self.types, &mut self.tilesets).await;
        crate::text_map::add_built_in_rules(&mut level)?;
        Ok(level)
    }
}

/// Adds a text map's tilesets: Tiled's, or plain images with tiles of `tile_size`.
pub(crate) async fn read_tilesets(
    importer: &mut Importer<'_, impl Files>,
    paths: &[Reference],
    tile_size: UVec2,
    map: &Source,
) -> Result<(), Diagnostic> {
    let types = if paths.is_empty() { Arc::default() } else { load_types(importer, map).await };
    let mut tilesets = Tilesets::new(&types);
    for path in paths {
        if has_extension(path, &["tsx", "tsj", "xml", "json"]) {
            tilesets.load_file(importer, path).await?;
        } else {
            importer.add_sheet(&ImageUse::of(path.clone()), tile_size).await?;
        }
    }
    Ok(())
}

pub(crate) async fn read_map(
    importer: &mut Importer<'_, impl Files>,
    text: &str,
    file: &Source,
    levels: Levels<'_>,
) -> Result<Project, Diagnostic> {
    let types = load_types(importer, file).await;
    Ok(levels.project_of(Editor::Tiled, Maps::new(&types).read(importer, text, file).await?))
}

pub(crate) async fn read_lone_tileset(
    importer: &mut Importer<'_, impl Files>,
    file: &Source,
) -> Result<Project, Diagnostic> {
    let types = load_types(importer, file).await;
    let itself = Reference::found(file.file.to_path_buf(), file.clone());
    Tilesets::new(&types).load_file(importer, &itself).await?;
    importer.definitions.schema = types.schema.clone();
    Ok(Project {
        editor: Editor::Tiled,
        is_world: false,
        definitions: vec![importer.finish_definitions()],
        slots: Vec::new(),
    })
}

pub(crate) async fn read_world(
    importer: &mut Importer<'_, impl Files>,
    text: &str,
    file: &Source,
    levels: Levels<'_>,
) -> Result<Project, Diagnostic> {
    let entries = world::entries(importer.files, text, file).await?;
    let mut project = Project {
        editor: Editor::Tiled,
        is_world: true,
        definitions: Vec::new(),
        slots: Vec::new(),
    };
    let (mut keys, mut cells) = (KeyMaker::default(), limits::WorldCount::default());
    for neighbours in entries.chunk_by(|a, b| a.path.parent() == b.path.parent()) {
        let mut types = Arc::default();
        if levels != Levels::Inline {
            // A map means the same in a world as on its own.
            importer.configure_for(&neighbours[0].path).await;
            types = load_types(importer, &Source::file(&neighbours[0].path.path)).await;
        }
        let mut maps = Maps::new(&types);
        for entry in neighbours {
            let bounds = PixelRect::new(Vec2::ZERO, entry.size.as_vec2());
            let listed = LevelHeader::new(
                keys.next(&entry.id),
                &stem_of(&entry.path),
                bounds,
                UVec2::ONE,
                entry.path.source.clone(),
            );
            let mut slot = LevelSlot {
                header: LevelHeader { world_position: entry.position, ..listed },
                level: None,
                file: Some(entry.path.path.as_path().into()),
            };
            if levels.includes(&slot.header, slot.file.as_deref()) {
                let known_faults = importer.diagnostics.len();
                let level = read_entry(importer, entry, &mut maps).await;
                if let Some(mut level) = importer.keep(level) {
                    cells.add(&level.layers, file)?;
                    level.header = LevelHeader {
                        key: slot.header.key,
                        world_position: entry.position,
                        ..level.header
                    };
                    project.definitions.push(level.definitions.clone());
                    slot = LevelSlot {
                        header: level.header.clone(),
                        level: Some(Arc::new(level)),
                        file: slot.file,
                    };
                }
                for fault in &mut importer.diagnostics[known_faults..] {
                    fault.location.level = Some(slot.header.name.clone());
                }
            }
            project.slots.push(slot);
        }
    }
    Ok(project)
}

async fn load_types(importer: &mut Importer<'_, impl Files>, file: &Source) -> Arc<Types> {
    let types = Types::load(importer, file).await;
    importer.lacks_roles |= types.is_err();
    importer.keep(types).unwrap_or_default()
}

async fn read_entry(
    importer: &mut Importer<'_, impl Files>,
    entry: &world::Entry,
    maps: &mut Maps<'_>,
) -> Result<Level, Diagnostic> {
    let bytes = importer.read("map", &entry.path).await?;
    let file = Source::file(&entry.path.path);
    maps.read(importer, &text::decode(&bytes, &file)?, &file).await
}
