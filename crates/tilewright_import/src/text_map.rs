//! Text maps: one character a cell.

mod built_in;
mod document;

use std::{collections::BTreeMap, sync::Arc};

use glam::{IVec2, UVec2, Vec2};
use tilewright_level::{
    CellRect, Cells, Code, Color, Content, Definitions, Diagnostic, Editor, Geometry, IntGrid, Key,
    KeyMaker, Layer, Legend, LegendEntry, Level, LevelHeader, Located, Location, Marker, PixelRect,
    Project, Role, Source, Value,
};

pub use self::built_in::is_optional_art;
use self::document::{Document, Section};
pub(crate) use self::{built_in::add_built_in_rules, document::looks_like_a_map};
use crate::{
    Files, Levels, importer::Importer, limits, paths::stem_of, reference::Reference, text, tmx,
};

pub(crate) async fn read(
    importer: &mut Importer<'_, impl Files>,
    text: &str,
    file: &Source,
    levels: Levels<'_>,
) -> Result<Project, Diagnostic> {
    let Document { header, sections, size } = Document::parse(text, file)?;
    let names = names_by_character(header.legend);
    if !names.contains_key(&'<') {
        text::refuse_conflict(text, file)?;
    }
    let cell_size = header.cell_size.map(|side| limits::tile_side(side, file)).transpose()?;
    let mut lines = text::Lines::new(text, file);
    let reference =
        |path: &toml::Spanned<String>| Reference::new(path.get_ref(), lines.at(path.span().start));
    let files = header.tilesets.iter().filter(|name| !is_optional_art(name.get_ref()));
    let tilesets: Vec<_> = files.map(reference).collect();
    let background = header.background.map(|color| {
        Color::from_hex(color.get_ref()).ok_or_else(|| {
            let message = "`background` has to be a colour such as \"#8fd0f0\"";
            Diagnostic::new(Code::Syntax, &lines.at(color.span().start), message)
        })
    });
    let plain_size = UVec2::splat(cell_size.unwrap_or(built_in::TILE_SIDE));
    tmx::read_tilesets(importer, &tilesets, plain_size, file).await?;
    let sheets = importer.definitions.tilesets.iter().filter(|tileset| tileset.sheet.is_some());
    let first_size = sheets.map(|tileset| tileset.tile_size).next();
    let cell_size = first_size.filter(|_| cell_size.is_none()).unwrap_or(plain_size);

    let listed = Vec::from_iter(header.tilesets.iter().map(|name| name.get_ref().as_str()));
    built_in::add_tilesets(importer, &listed, file).await?;
    let mut definitions = Arc::unwrap_or_clone(importer.finish_definitions());
    let legend = legend(&names, &definitions);

    let name = stem_of(&file.file);
    let bounds = PixelRect::new(Vec2::ZERO, size.as_vec2() * cell_size.as_vec2());
    let texts = [("waves", header.waves.map(String::from)), ("forks", header.forks)].into_iter();
    let properties = texts.filter_map(|(key, text)| Some((key.to_owned(), Value::String(text?))));
    let header = LevelHeader {
        cells: CellRect::new(IVec2::ZERO, size),
        background: background.transpose()?,
        properties: properties.collect(),
        ..LevelHeader::new(Key::new(&name), &name, bounds, cell_size, file.clone())
    };
    let mut keys = KeyMaker::default();
    let layers = (sections.iter())
        .map(|section| {
            layer(section, keys.next(section.name), &header, &legend, &mut importer.diagnostics)
        })
        .collect();
    // An unknown character may have been meant as a path.
    definitions.lacks_roles |=
        importer.diagnostics.iter().any(|fault| fault.code == Code::UnknownCharacter);
    definitions.legends.push(Located { value: legend, source: file.clone() });
    let mut level = Level { header, layers, definitions: definitions.into() };
    add_built_in_rules(&mut level)?;
    Ok(levels.project_of(Editor::Text, level))
}

/// The names that a text map's characters have, unless its legend says otherwise.
pub fn default_legend() -> BTreeMap<char, Vec<Role>> {
    let markers = ('1'..).zip(Marker::ALL.map(Marker::name));
    let default = [('#', "wall"), ('.', "floor")].into_iter().chain(markers);
    default.map(|(symbol, name)| (symbol, vec![Role::new(name)])).collect()
}

/// The map's legend, over the default one.
fn names_by_character(own: BTreeMap<char, document::Names>) -> BTreeMap<char, Vec<Role>> {
    let own = own.into_iter().map(|(symbol, names)| (symbol, names.into()));
    default_legend().into_iter().chain(own).collect()
}

/// Each name is a role, and the first that finds a tile gives the character its art.
fn legend(names: &BTreeMap<char, Vec<Role>>, definitions: &Definitions) -> Legend {
    let entry = |(&symbol, names): (&char, &Vec<Role>)| {
        let tile = names.iter().find_map(|name| definitions.tile_named(name.name()));
        (symbol.into(), LegendEntry { roles: names.clone(), tile, ..LegendEntry::default() })
    };
    Legend { name: String::new(), bare: false, entries: names.iter().map(entry).collect() }
}

fn layer(
    section: &Section,
    key: Key,
    header: &LevelHeader,
    legend: &Legend,
    faults: &mut Vec<Diagnostic>,
) -> Layer {
    let geometry = Geometry::new(header.cell_size);
    let mut layer = Layer::new(key, section.name, geometry, Content::Group, section.source.clone());
    layer.first_row_line = Some(section.first_row_line);
    let mut cells = Cells { area: header.cells, tile_anchor: Vec2::Y, ..Cells::default() };
    let mut grid = tilewright_level::Grid::default();
    let mut unknown = BTreeMap::<char, (IVec2, usize)>::new();
    let (mut values, mut tiles) = (Vec::new(), Vec::new());
    for (y, row) in (0..).zip(&section.rows) {
        for (x, symbol) in (0..).zip(row.chars()) {
            let entry = legend.entries.get(&symbol.into());
            // A tab has no one width.
            let blank = symbol.is_whitespace() && !symbol.is_control();
            if entry.is_none() && !blank {
                unknown.entry(symbol).or_insert((IVec2::new(x, y), 0)).1 += 1;
            }
            values.push(entry.map_or(0, |_| symbol.into()));
            tiles.push(entry.and_then(|entry| entry.tile));
        }
        grid.set_row(IVec2::new(0, y), &values);
        cells.tiles.set_row(IVec2::new(0, y), &tiles);
        values.clear();
        tiles.clear();
    }
    let mut unknown = Vec::from_iter(unknown);
    unknown.sort_by_key(|(_, (cell, _))| (cell.y, cell.x));
    // A file that is no map at all would have a whole alphabet of them.
    for (symbol, (cell, count)) in unknown.into_iter().take(5) {
        let at = Location::of_cell(&header.name, &layer, cell);
        faults.push(unknown_character(symbol, cell.x + 1, at).first_of(count));
    }
    layer.content = Content::Cells(Cells { values: Some(IntGrid { grid, legend: 0 }), ..cells });
    layer
}

fn unknown_character(symbol: char, column: i32, at: Location) -> Diagnostic {
    let (name, help) = match symbol {
        '\t' => ("the tab".to_owned(), "use spaces, one for each empty cell"),
        _ => (
            format!("`{}`", symbol.escape_debug()),
            "use `#`, `.`, a space or `1` to `9`, or add it to a `[legend]` above a `[layer NAME]` line",
        ),
    };
    let message = format!("{name} in column {column} is not in the legend");
    Diagnostic::new(Code::UnknownCharacter, at, message).with_help(help)
}
