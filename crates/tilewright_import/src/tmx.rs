//! Tiled's maps, tilesets, templates and worlds.
//!
//! Each file, XML or JSON, goes through [`prepare`] once, then through the `tiled` crate in
//! [`parse`]. The other modules join the crate's result with the notes that were taken on the way.

mod cell_data;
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
mod tilesets;
mod types;
mod world;

use std::sync::Arc;

use glam::{UVec2, Vec2};
use tilewright_level::{
    Diagnostic, Editor, KeyMaker, Level, LevelHeader, LevelSlot, PixelRect, Project, Source,
};

use self::{tilesets::Tilesets, types::Types};
use crate::{Files, Levels, importer::Importer, text};

pub(crate) async fn read_map(
    importer: &mut Importer<'_, impl Files>,
    text: &str,
    file: &Source,
    levels: Levels<'_>,
) -> Result<Project, Diagnostic> {
    let types = load_types(importer, file).await;
    let level = map::read(importer, text, file, &types, &mut Tilesets::new(&types)).await?;
    let (definitions, header) = (vec![level.definitions.clone()], level.header.clone());
    let level = levels.includes(&header).then(|| Arc::new(level));
    Ok(Project { editor: Editor::Tiled, definitions, slots: vec![LevelSlot { header, level }] })
}

pub(crate) async fn read_world(
    importer: &mut Importer<'_, impl Files>,
    text: &str,
    file: &Source,
    levels: Levels<'_>,
) -> Result<Project, Diagnostic> {
    let entries = world::entries(importer.files, text, file).await?;
    let types = load_types(importer, file).await;
    let mut project = Project { editor: Editor::Tiled, definitions: Vec::new(), slots: Vec::new() };
    let (mut keys, mut tilesets) = (KeyMaker::default(), Tilesets::new(&types));
    for entry in entries {
        let bounds = PixelRect::new(Vec2::ZERO, entry.size.as_vec2());
        let listed = LevelHeader::new(
            keys.next(&entry.id),
            &map::name_of(&entry.path),
            bounds,
            UVec2::ONE,
            entry.path.source.clone(),
        );
        let mut slot = LevelSlot {
            header: LevelHeader { world_position: entry.position, ..listed },
            level: None,
        };
        if levels.includes(&slot.header) {
            let known_faults = importer.diagnostics.len();
            let level = read_entry(importer, &entry, &types, &mut tilesets).await;
            if let Some(mut level) = importer.keep(level) {
                level.header = LevelHeader {
                    key: slot.header.key,
                    world_position: entry.position,
                    ..level.header
                };
                project.definitions.push(level.definitions.clone());
                slot = LevelSlot { header: level.header.clone(), level: Some(Arc::new(level)) };
            }
            for fault in &mut importer.diagnostics[known_faults..] {
                fault.location.level = Some(slot.header.name.clone());
            }
        }
        project.slots.push(slot);
    }
    Ok(project)
}

async fn load_types(importer: &mut Importer<'_, impl Files>, file: &Source) -> Types {
    let types = Types::load(importer, file).await;
    importer.lacks_roles |= types.is_err();
    importer.keep(types).unwrap_or_default()
}

async fn read_entry(
    importer: &mut Importer<'_, impl Files>,
    entry: &world::Entry,
    types: &Types,
    tilesets: &mut Tilesets<'_>,
) -> Result<Level, Diagnostic> {
    let bytes = importer.read("map", &entry.path, &entry.path.source).await?;
    let file = Source::file(&entry.path.value);
    map::read(importer, &text::decode(&bytes, &file)?, &file, types, tilesets).await
}
