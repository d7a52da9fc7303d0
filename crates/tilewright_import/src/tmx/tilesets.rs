use std::path::PathBuf;

use glam::{IVec2, UVec2, Vec2};
use rustc_hash::FxHashMap;
use tiled::ObjectAlignment;
use tilewright_level::{
    Code, Diagnostic, Frame, ImageId, KeyMaker, Located, Picture, Properties, Role, Sheet, Source,
    Tile, TileInfo, Tileset, Value,
};

use super::{
    gids::{Gids, Range},
    notes::{Document, InlineTileset, ObjectNote, Root, TilesetBody},
    objects, parse, prepare,
    types::Types,
};
use crate::{Files, importer::Importer, limits, text};

/// Adds tilesets to the definitions, each file once.
pub(super) struct Tilesets<'t> {
    types: &'t Types,
    by_path: FxHashMap<PathBuf, usize>,
    keys: KeyMaker,
}

impl<'t> Tilesets<'t> {
    pub(super) fn new(types: &'t Types) -> Self {
        Self { types, by_path: FxHashMap::default(), keys: KeyMaker::default() }
    }

    /// Loads the tilesets of a map or template. One that fails is reported and left blank.
    pub(super) async fn load(
        &mut self,
        importer: &mut Importer<'_, impl Files>,
        document: &Document<'_>,
    ) -> Result<Gids, Diagnostic> {
        let mut ranges = Vec::new();
        for used in &document.tilesets {
            let index = match &used.body {
                TilesetBody::Inline(inline) => {
                    let tileset = convert(importer, inline, &document.objects, self.types).await;
                    self.add(importer, tileset, &inline.xml.root)?
                }
                TilesetBody::BuiltIn(source) => {
                    let tileset =
                        read_text(importer, include_str!("automap_tiles.tsx"), source, self.types)
                            .await;
                    self.add(importer, tileset, source)?
                }
                TilesetBody::External(path) => match self.by_path.get(&path.value) {
                    Some(&index) => index,
                    None => {
                        let tileset = read_file(importer, path, self.types).await;
                        let index = self.add(importer, tileset, &path.source)?;
                        self.by_path.insert(path.value.clone(), index);
                        index
                    }
                },
            };
            let tileset = &importer.definitions.tilesets[index];
            let dense = if tileset.sheet.is_some() { tileset.tile_count() } else { 0 };
            ranges.push(Range { first_gid: used.first_gid, tileset: index, dense });
        }
        Ok(Gids::new(ranges))
    }

    fn add(
        &mut self,
        importer: &mut Importer<'_, impl Files>,
        tileset: Result<Located<Tileset>, Diagnostic>,
        source: &Source,
    ) -> Result<usize, Diagnostic> {
        let blank = || Located {
            value: Tileset { unreadable: true, ..Tileset::default() },
            source: source.clone(),
        };
        let mut tileset = importer.keep(tileset).unwrap_or_else(blank);
        tileset.value.key = self.keys.next(&tileset.name);
        let tilesets = &mut importer.definitions.tilesets;
        if tilesets.len() == Tile::MAX_TILESETS {
            return Err(limits::exceeded(source, "the number of tilesets", Tile::MAX_TILESETS));
        }
        tilesets.push(tileset);
        Ok(tilesets.len() - 1)
    }
}

async fn read_file(
    importer: &mut Importer<'_, impl Files>,
    path: &Located<PathBuf>,
    types: &Types,
) -> Result<Located<Tileset>, Diagnostic> {
    let bytes = importer.read("tileset", path, &path.source).await?;
    let file = Source::file(&path.value);
    read_text(importer, &text::decode(&bytes, &file)?, &file, types).await
}

async fn read_text(
    importer: &mut Importer<'_, impl Files>,
    text: &str,
    file: &Source,
    types: &Types,
) -> Result<Located<Tileset>, Diagnostic> {
    let document = prepare::prepare(text, file, Root::Tileset, types)?;
    importer.check_file_properties(document.file_properties).await;
    match document.tilesets.first().map(|used| &used.body) {
        Some(TilesetBody::Inline(inline)) => {
            convert(importer, inline, &document.objects, types).await
        }
        _ => Err(Diagnostic::new(Code::Syntax, file, "the file holds no tileset")),
    }
}

async fn convert(
    importer: &mut Importer<'_, impl Files>,
    inline: &InlineTileset,
    objects: &[ObjectNote],
    types: &Types,
) -> Result<Located<Tileset>, Diagnostic> {
    let source = &inline.xml.root;
    let parsed = parse::tileset(&inline.xml)?;
    let mut ids = Vec::new();
    for image in &inline.images {
        ids.push(importer.image(image).await);
    }
    let images = &importer.definitions.images;
    let image_of = |image: &tiled::Image| {
        ids.get(parse::place(&image.source)?).map(|&id| (id, images[id.0].size))
    };

    let properties = types.completed(&parsed.user_type, inline.properties.clone());
    let markers = named(&properties, "markers").any(|value| !is_false(value));
    let mut tileset = Tileset {
        name: parsed.name.clone(),
        tile_size: UVec2::new(parsed.tile_width, parsed.tile_height),
        draw_offset: IVec2::new(parsed.offset_x, parsed.offset_y),
        object_pivot: pivot(parsed.object_alignment),
        fills_cell: parsed.tile_render_size == tiled::TileRenderSize::Grid,
        keeps_proportions: parsed.fill_mode == tiled::FillMode::PreserveAspectFit,
        markers,
        properties,
        ..Tileset::default()
    };
    if let Some((image, size)) = parsed.image.as_ref().and_then(image_of) {
        for side in tileset.tile_size.to_array() {
            limits::tile_side(side.into(), source)?;
        }
        let (margin, spacing) = (UVec2::splat(parsed.margin), UVec2::splat(parsed.spacing));
        let grid = size.saturating_add(spacing).saturating_sub(margin)
            / tileset.tile_size.saturating_add(spacing);
        tileset.sheet = Some(Sheet {
            image: Some(image),
            grid,
            margin: parsed.margin,
            spacing: parsed.spacing,
        });
        tileset.unreadable = size == UVec2::ZERO;
    }
    for (id, tile) in parsed.tiles() {
        let Some(note) = inline.tiles.get(&id) else { continue };
        let properties = types.completed(&tile.user_type, note.value.clone());
        let value = tile_info(&tile, properties, tile.image.as_ref().and_then(image_of), objects);
        tileset.tiles.insert(id, Located { value, source: note.source.clone() });
    }
    if tileset.tile_count() > Tile::MAX_IDS
        || tileset.tiles.keys().next_back() >= Some(&Tile::MAX_IDS)
    {
        return Err(limits::exceeded(source, "the number of tile ids", Tile::MAX_IDS));
    }
    Ok(Located { value: tileset, source: source.clone() })
}

fn tile_info(
    tile: &tiled::TileData,
    properties: Properties,
    image: Option<(ImageId, UVec2)>,
    notes: &[ObjectNote],
) -> TileInfo {
    let role_names = named(&properties, "role").flat_map(|value| match value {
        Value::List(items) => items.as_slice(),
        single => std::slice::from_ref(single),
    });

    let role_names = role_names.filter_map(|value| match value {
        Value::String(names) | Value::Enum { member: names, .. } => Some(names.split(',')),
        _ => None,
    });
    let roles = std::iter::once(tile.user_type.as_str()).chain(role_names.flatten());

    let mut keys = KeyMaker::default();
    let shapes = tile.collision.iter().flat_map(|layer| layer.object_data());
    let frames = tile.animation.iter().flatten();
    TileInfo {
        class: tile.user_type.clone(),
        roles: roles.filter(|name| !name.trim().is_empty()).map(Role::new).collect(),
        picture: image.zip(tile.image_rect).map(|((image, whole), part)| {
            let corner = IVec2::new(part.x, part.y).max(IVec2::ZERO).as_uvec2();
            let size = IVec2::new(part.width, part.height);
            Picture {
                image,
                corner,
                size: UVec2::select(size.cmpgt(IVec2::ZERO), size.as_uvec2(), whole).min(whole),
            }
        }),
        animation: frames
            .map(|frame| Frame { tile: frame.tile_id, milliseconds: frame.duration })
            .collect(),
        probability: tile.probability,
        shapes: shapes
            .filter_map(|shape| {
                Some(objects::convert(shape, notes.get(shape.id() as usize)?, &mut keys))
            })
            .collect(),
        properties,
    }
}

fn named<'a>(properties: &'a Properties, name: &'a str) -> impl Iterator<Item = &'a Value> {
    properties
        .iter()
        .filter(move |(key, _)| key.trim().eq_ignore_ascii_case(name))
        .map(|(_, value)| value)
}

fn is_false(value: &Value) -> bool {
    matches!(value, Value::Bool(false))
        || matches!(value, Value::String(text) if text.eq_ignore_ascii_case("false"))
}

fn pivot(alignment: ObjectAlignment) -> Option<Vec2> {
    Some(Vec2::from(match alignment {
        ObjectAlignment::Unspecified => return None,
        ObjectAlignment::TopLeft => (0.0, 0.0),
        ObjectAlignment::Top => (0.5, 0.0),
        ObjectAlignment::TopRight => (1.0, 0.0),
        ObjectAlignment::Left => (0.0, 0.5),
        ObjectAlignment::Center => (0.5, 0.5),
        ObjectAlignment::Right => (1.0, 0.5),
        ObjectAlignment::BottomLeft => (0.0, 1.0),
        ObjectAlignment::Bottom => (0.5, 1.0),
        ObjectAlignment::BottomRight => (1.0, 1.0),
    }))
}
