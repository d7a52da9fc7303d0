use std::{
    collections::{BTreeMap, HashSet},
    io::{self, Write},
};

use serde::Serialize;
use tilewright_level::{Content, Definitions, Editor, Layer, Level, Project, Tileset, printable};
use tilewright_rules::role_counts;

use crate::{
    Format, Outcome,
    output::{count, write_json},
};

#[derive(Serialize)]
struct Report<'a> {
    editor: &'static str,
    levels: Vec<LevelInfo<'a>>,
    tilesets: Vec<TilesetInfo<'a>>,
}

#[derive(Serialize)]
struct LevelInfo<'a> {
    name: &'a str,
    orientation: &'static str,
    size: [u32; 2],
    cell_size: [u32; 2],
    layers: Vec<LayerInfo<'a>>,
    roles: BTreeMap<&'a str, usize>,
}

#[derive(Serialize)]
struct LayerInfo<'a> {
    name: &'a str,
    kind: &'static str,
    visible: bool,
    tiles: usize,
    values: usize,
    objects: usize,
}

#[derive(Serialize)]
struct TilesetInfo<'a> {
    name: &'a str,
    tiles: u32,
    tile_size: [u32; 2],
    image: Option<String>,
    markers: bool,
}

pub(crate) fn run(project: &Project, format: Format, out: &mut impl Write) -> io::Result<Outcome> {
    // The maps of a world share tileset files.
    let mut seen = HashSet::new();
    let tilesets = project.definitions.iter().flat_map(|definitions| {
        definitions.tilesets.iter().map(move |tileset| (definitions, tileset))
    });
    let tilesets = tilesets.filter(|(_, tileset)| {
        !tileset.unreadable && seen.insert((&tileset.source, &tileset.name))
    });
    let report = Report {
        editor: match project.editor {
            Editor::Tiled => "tiled",
            Editor::Ldtk => "ldtk",
            Editor::Text => "text",
        },
        levels: project.levels().map(|level| level_info(level)).collect(),
        tilesets: tilesets
            .map(|(definitions, tileset)| tileset_info(definitions, tileset))
            .collect(),
    };
    match format {
        Format::Json => write_json(&report, out)?,
        Format::Human => describe(&report, out)?,
    }
    Ok(Outcome::faulty_if(report.levels.len() < project.slots.len()))
}

fn level_info(level: &Level) -> LevelInfo<'_> {
    LevelInfo {
        name: &level.header.name,
        orientation: level.header.orientation.name(),
        size: level.header.cells.size().as_uvec2().into(),
        cell_size: level.header.cell_size.into(),
        layers: level.layers.iter().map(layer_info).collect(),
        roles: role_counts(level).into_iter().map(|(role, cells)| (role.name(), cells)).collect(),
    }
}

fn layer_info(layer: &Layer) -> LayerInfo<'_> {
    let values = layer.cells().and_then(|cells| cells.values.as_ref());
    LayerInfo {
        name: &layer.name,
        kind: match layer.content {
            Content::Cells(_) if values.is_some() => "intgrid",
            Content::Cells(_) => "tiles",
            Content::Objects(_) => "objects",
            Content::Image(_) => "image",
            Content::Group => "group",
        },
        visible: layer.style.visible,
        tiles: layer.cells().map_or(0, |cells| cells.all_tiles().count()),
        values: values.map_or(0, |values| values.grid.iter().count()),
        objects: layer.objects().len(),
    }
}

fn tileset_info<'a>(definitions: &Definitions, tileset: &'a Tileset) -> TilesetInfo<'a> {
    let image = definitions.image_of(tileset);
    TilesetInfo {
        name: &tileset.name,
        tiles: tileset.tile_count(),
        tile_size: tileset.tile_size.into(),
        image: image.map(|image| image.path.display().to_string()),
        markers: tileset.markers,
    }
}

fn describe(report: &Report, out: &mut impl Write) -> io::Result<()> {
    let by = |[x, y]: [u32; 2]| format!("{x}x{y}");
    for level in &report.levels {
        writeln!(
            out,
            "level {}: {} cells of {} px, {}",
            printable(level.name),
            by(level.size),
            by(level.cell_size),
            level.orientation
        )?;
        writeln!(out, "  layers, bottom first:")?;
        for layer in &level.layers {
            let counts =
                [(layer.values, "value"), (layer.tiles, "tile"), (layer.objects, "object")];
            let counts = counts
                .into_iter()
                .filter(|&(number, _)| number > 0)
                .map(|(number, noun)| count(number, noun));
            let facts: Vec<_> =
                counts.chain((!layer.visible).then(|| "hidden".to_owned())).collect();
            let line =
                format!("    {:<20} {:<8} {}", printable(layer.name), layer.kind, facts.join(", "));
            writeln!(out, "{}", line.trim_end())?;
        }
        if !level.roles.is_empty() {
            writeln!(out, "  roles:")?;
        }
        for (role, &cells) in &level.roles {
            writeln!(out, "    {:<20} {}", printable(role), count(cells, "cell"))?;
        }
    }
    for tileset in &report.tilesets {
        let image = tileset
            .image
            .as_deref()
            .map(|path| format!(" in {}", printable(path)))
            .unwrap_or_default();
        let markers = if tileset.markers { ", markers" } else { "" };
        let tiles = count(tileset.tiles as usize, "tile");
        writeln!(
            out,
            "tileset {}: {tiles} of {} px{image}{markers}",
            printable(tileset.name),
            by(tileset.tile_size)
        )?;
    }
    Ok(())
}
