//! LDtk's projects and external levels.
//!
//! Tilesets, enums, entities, fields and neighbours are read with `ldtk_rust`'s types. The rest
//! has the lean types in [`json`]: the crate's reject current files, drop tile alpha and allocate
//! three vectors a tile. Its loading functions panic, and are never called.

mod definitions;
mod entities;
mod fields;
mod json;
mod layers;
mod mend;
mod rules;
mod schema;
mod tile_lists;
mod tiles;

use std::sync::Arc;

use glam::{IVec2, UVec2, Vec2};
use tilewright_level::{
    Code, Color, Diagnostic, Editor, Key, KeyMaker, Level, LevelHeader, LevelSlot, Neighbour,
    PixelRect, Project, Source,
};

use self::{fields::Fields, tile_lists::TileLists};
use crate::{
    Files, Levels,
    importer::{ImageUse, Importer},
    json::parse,
    limits,
    reference::Reference,
    text::{self, Lines},
};

/// Older files have other names for most things.
const OLDEST_VERSION: Version = Version(0, 6, 0);
/// The editor's distance between the levels of a linear world, whose places it does not save.
const LINEAR_GAP: i32 = 32;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Version(u32, u32, u32);

pub(crate) async fn read(
    importer: &mut Importer<'_, impl Files>,
    text: &str,
    file: &Source,
    levels: Levels<'_>,
) -> Result<Project, Diagnostic> {
    let (mut tiles, ref text) = TileLists::lift(text);
    let mut lines = Lines::new(text, file);
    let mut project: json::Project = parse(text, &mut lines).map_err(|fault| {
        let version = serde_json::from_str::<json::Versioned>(text).ok();
        version.and_then(|version| refuse_old(&version.json_version, file).err()).unwrap_or(fault)
    })?;
    let in_worlds = project.worlds.iter_mut().flat_map(|world| &mut world.levels);
    project.levels.iter_mut().chain(in_worlds).for_each(|level| tiles.put_back(level));
    let version = refuse_old(&project.json_version, file)?;
    let lookup = definitions::read(importer, &project.defs, version, &mut lines).await?;
    let cell_size = UVec2::splat(limits::tile_side(project.default_grid_size, file)?);

    let mut keys = KeyMaker::default();
    let mut file_fields = Vec::new();
    let mut headers = Vec::new();
    let worlds = project
        .worlds
        .iter()
        .map(|world| (Some(&world.identifier), &world.world_layout, &world.levels));
    for (world, layout, listed) in
        std::iter::once((None, &project.world_layout, &project.levels)).chain(worlds)
    {
        let line = match layout.as_deref() {
            Some("LinearHorizontal") => Some(IVec2::X),
            Some("LinearVertical") => Some(IVec2::Y),
            _ => None,
        };
        let mut next_in_line = IVec2::ZERO;
        for level in listed {
            let mut fields = Fields { lookup: &lookup, project: file, files: &mut file_fields };
            let mut header = LevelHeader {
                world: world.cloned(),
                ..header(level, &mut keys, cell_size, &mut fields, &mut lines)?
            };
            if let Some(line) = line {
                header.world_position = next_in_line;
                next_in_line = next_in_line.saturating_add(
                    line * header.bounds.size().as_ivec2().saturating_add(IVec2::splat(LINEAR_GAP)),
                );
            }
            let own_file =
                level.external_rel_path.as_ref().filter(|_| level.layer_instances.is_none());
            let own_file = own_file.map(|path| Reference::new(path, header.source.clone()));
            let is_wanted = levels.includes(&header, own_file.as_deref());
            let mut background = None;
            if let Some(path) = level.bg_rel_path.as_ref().filter(|_| is_wanted) {
                let image = ImageUse::of(Reference::new(path, header.source.clone()));
                background = Some(importer.image(&image).await);
            }
            headers.push((level, header, own_file, is_wanted, background));
        }
    }
    let definitions = importer.finish_definitions();

    let (mut slots, mut lacking_images) = (Vec::new(), Vec::new());
    let mut cells = limits::WorldCount::default();
    for (json, header, own_file, is_wanted, background) in headers {
        let slot = LevelSlot { header, level: None, file: own_file.as_deref().map(Arc::from) };
        if !is_wanted {
            slots.push(slot);
            continue;
        }
        let header = &slot.header;
        let external = match own_file {
            Some(level) => Some((importer.read("level", &level).await, Source::file(level.path))),
            None => None,
        };
        let mut reader = layers::Reader {
            header,
            definitions: &definitions,
            fields: Fields { lookup: &lookup, project: file, files: &mut file_fields },
            diagnostics: &mut importer.diagnostics,
            lacking_images: &mut lacking_images,
        };
        let layers = match external {
            None => reader.read(json, background, &mut lines),
            Some((bytes, file)) => bytes.and_then(|bytes| {
                let (mut tiles, text) = TileLists::lift(&text::decode(&bytes, &file)?);
                let mut lines = Lines::new(&text, &file);
                let mut level = parse(&text, &mut lines)?;
                tiles.put_back(&mut level);
                reader.read(&level, background, &mut lines)
            }),
        };
        let layers = importer.keep(layers.map_err(|mut fault| {
            fault.location.level = Some(header.name.clone());
            fault
        }));
        cells.add(layers.as_deref().unwrap_or_default(), file)?;
        let level = layers.map(|layers| {
            Arc::new(Level { header: header.clone(), layers, definitions: definitions.clone() })
        });
        slots.push(LevelSlot { level, ..slot });
    }
    importer.check_file_properties(file_fields).await;
    Ok(Project { editor: Editor::Ldtk, is_world: true, definitions: vec![definitions], slots })
}

fn refuse_old(version: &str, file: &Source) -> Result<Version, Diagnostic> {
    let mut numbers = version.split(['.', '-']).map(|part| part.parse().unwrap_or(0));
    let [major, minor, patch] = std::array::from_fn(|_| numbers.next().unwrap_or(0));
    if Version(major, minor, patch) < OLDEST_VERSION {
        return Err(Diagnostic::new(
            Code::UnreadableFile,
            file,
            format!("the project is in the format of LDtk {version}"),
        )
        .with_help("open it in LDtk 1.5.3 and save it"));
    }
    Ok(Version(major, minor, patch))
}

fn header(
    level: &json::Level,
    keys: &mut KeyMaker,
    cell_size: UVec2,
    fields: &mut Fields,
    lines: &mut Lines,
) -> Result<LevelHeader, Diagnostic> {
    let source = lines.of(level.identifier.get());
    let name: String = parse(level.identifier.get(), lines)?;
    let bounds = PixelRect::new(Vec2::ZERO, UVec2::new(level.px_wid, level.px_hei).as_vec2());
    let own_fields = level
        .field_instances
        .iter()
        .map(|raw| mend::field(raw, lines))
        .collect::<Result<Vec<_>, _>>()?;
    let key = keys.next(&level.iid.clone().unwrap_or_else(|| level.uid.to_string()));
    Ok(LevelHeader {
        world_position: IVec2::new(level.world_x, level.world_y),
        world_depth: level.world_depth,
        background: level.bg_color.as_deref().and_then(Color::from_hex),
        neighbours: level
            .neighbours
            .iter()
            .map(|raw| mend::neighbour(raw, lines).map(neighbour))
            .collect::<Result<_, _>>()?,
        properties: fields.convert(&own_fields, &source),
        ..LevelHeader::new(key, &name, bounds, cell_size, source)
    })
}

/// `dir` is a compass point, `o` for an overlap, or `<` or `>` for another depth.
fn neighbour(level: ldtk_rust::NeighbourLevel) -> Neighbour {
    let along = |more: char, less: char| {
        i32::from(level.dir.contains(more)) - i32::from(level.dir.contains(less))
    };
    Neighbour {
        level: Key::new(&level.level_iid),
        side: IVec2::new(along('e', 'w'), along('s', 'n')),
        depth: along('>', '<'),
    }
}
