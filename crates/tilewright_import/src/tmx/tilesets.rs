use std::{path::PathBuf, sync::Arc};

use glam::{IVec2, UVec2, Vec2};
use rustc_hash::{FxHashMap, FxHashSet};
use tiled::ObjectAlignment;
use tilewright_level::{
    Code, Diagnostic, Frame, ImageId, KeyMaker, Located, Picture, Properties, Role, Sheet, Source,
    TileInfo, Tileset, Value,
};

use super::{
    gids::{Gids, Range},
    notes::{Document, InlineTileset, ObjectNote, Root, TilesetBody},
    objects, parse, prepare,
    properties::named,
    types::Types,
};
use crate::{
    Files,
    bad_tiles::bad_tile,
    importer::{ImageUse, Importer},
    limits,
    reference::Reference,
    text,
};

/// Adds tilesets to the definitions of one map after another, and reads each file once.
pub(super) struct Tilesets<'t> {
    types: &'t Types,

    /// Places in the current map's definitions.
    by_path: FxHashMap<PathBuf, usize>,
}

/// A tileset file as it was first read, with the faults that were found in it.
pub(crate) struct TilesetFile(Parsed, Vec<Diagnostic>);

/// A tileset with the images that it uses, and the ids that it knows them by.
#[derive(Clone)]
struct Parsed {
    tileset: Located<Tileset>,
    images: Vec<(ImageUse, ImageId)>,
}

impl Parsed {
    /// The same tileset in another map, where its images can have other ids.
    async fn reuse(&self, importer: &mut Importer<'_, impl Files>) -> Self {
        let (mut copy, mut moved) = (self.clone(), FxHashMap::default());
        for (image, id) in &mut copy.images {
            let old = std::mem::replace(id, importer.image(image).await);
            moved.extend((old != *id).then_some((old, *id)));
        }
        copy.tileset.value.renumber_images(|id| moved.get(&id).copied().unwrap_or(id));
        copy
    }
}

impl<'t> Tilesets<'t> {
    pub(super) fn new(types: &'t Types) -> Self {
        Self { types, by_path: FxHashMap::default() }
    }

    pub(super) fn start_map(&mut self) {
        self.by_path.clear();
    }

    /// Loads the tilesets of a map or template. One that fails is reported and left blank.
    pub(super) async fn load(
        &mut self,
        importer: &mut Importer<'_, impl Files>,
        document: &Document<'_>,
    ) -> Result<Gids, Diagnostic> {
        let (mut ranges, listed_by_map) = (Vec::new(), document.root == Root::Map);
        for used in &document.tilesets {
            let index = match &used.body {
                TilesetBody::Inline(inline) => {
                    let tileset = convert(importer, inline, &document.objects, self.types).await;
                    add(importer, tileset, &inline.xml.root)?
                }
                TilesetBody::BuiltIn(source) => {
                    let tileset =
                        read_text(importer, include_str!("automap_tiles.tsx"), source, self.types)
                            .await;
                    add(importer, tileset, source)?
                }
                TilesetBody::External(path) => self.load_file(importer, path).await?,
            };
            let tileset = &mut importer.definitions.tilesets[index].value;
            if listed_by_map {
                tileset.first_gid.get_or_insert(used.first_gid);
            }
            let dense = if tileset.sheet.is_some() { tileset.tile_count() } else { 0 };
            ranges.push(Range { first_gid: used.first_gid, tileset: index, dense });
        }
        Ok(Gids::new(ranges))
    }

    /// The place of a tileset file in the current map's definitions.
    pub(super) async fn load_file(
        &mut self,
        importer: &mut Importer<'_, impl Files>,
        path: &Reference,
    ) -> Result<usize, Diagnostic> {
        if let Some(&index) = self.by_path.get(&path.path) {
            return Ok(index);
        }
        let tileset = read_once(importer, path, self.types).await;
        let index = add(importer, tileset, &path.source)?;
        importer.definitions.tilesets[index].value.external = true;
        self.by_path.insert(path.path.clone(), index);
        Ok(index)
    }
}

fn add(
    importer: &mut Importer<'_, impl Files>,
    tileset: Result<Parsed, Diagnostic>,
    source: &Source,
) -> Result<usize, Diagnostic> {
    let blank = || Located {
        value: Tileset { unreadable: true, ..Tileset::default() },
        source: source.clone(),
    };
    let tileset = importer.keep(tileset).map_or_else(blank, |parsed| parsed.tileset);
    importer.add_tileset(tileset)
}

async fn read_once(
    importer: &mut Importer<'_, impl Files>,
    path: &Reference,
    types: &Types,
) -> Result<Parsed, Diagnostic> {
    let key = (path.path.clone(), types.file.clone());
    if let Some(known) = importer.shared.tilesets.get(&key) {
        importer.check_spelling("tileset", path).await?;
        let start = importer.diagnostics.len();
        let parsed = known.0.reuse(importer).await;
        // Those of its images have just been found again.
        let again: FxHashSet<_> = importer.diagnostics[start..].iter().cloned().collect();
        importer.diagnostics.extend(known.1.iter().filter(|fault| !again.contains(fault)).cloned());
        return Ok(parsed);
    }
    let bytes = importer.read("tileset", path).await?;
    let (file, start) = (Source::file(&path.path), importer.diagnostics.len());
    let parsed = read_text(importer, &text::decode(&bytes, &file)?, &file, types).await?;
    let faults = importer.diagnostics[start..].to_vec();
    importer.shared.tilesets.keep(key, TilesetFile(parsed.clone(), faults).into());
    Ok(parsed)
}

async fn read_text(
    importer: &mut Importer<'_, impl Files>,
    text: &str,
    file: &Source,
    types: &Types,
) -> Result<Parsed, Diagnostic> {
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
) -> Result<Parsed, Diagnostic> {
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

    let properties = types.completed(&parsed.user_type, inline.properties.clone(), source)?;
    let markers = named(&properties, "markers")
        .any(|value| value.flag() != Some(false) && value.number() != Some(0.0));
    let mut tileset = Tileset {
        name: parsed.name.clone(),
        tile_size: UVec2::new(parsed.tile_width, parsed.tile_height),
        draw_offset: IVec2::new(parsed.offset_x, parsed.offset_y),
        object_pivot: pivot(parsed.object_alignment),
        fills_cell: parsed.tile_render_size == tiled::TileRenderSize::Grid,
        keeps_proportions: parsed.fill_mode == tiled::FillMode::PreserveAspectFit,
        shape_grid: inline.grid,
        terrain_sets: inline.terrain.sets().collect(),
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
        let properties = types.completed_among(
            &mut importer.tile_values,
            &tile.user_type,
            note.value.clone(),
            &note.source,
        )?;
        let value = tile_info(&tile, properties, tile.image.as_ref().and_then(image_of), objects);
        Arc::make_mut(&mut tileset.tiles)
            .insert(id, Located { value, source: note.source.clone() });
    }
    limits::tile_ids(&tileset, source)?;
    for tile in tileset.tiles.values().filter(|_| !tileset.unreadable) {
        if let Some(frame) = tile.animation.iter().find(|frame| !tileset.contains(frame.tile)) {
            importer.diagnostics.push(bad_tile(
                (&tile.source).into(),
                format!(
                    "a frame of this animation is missing: {}",
                    tileset.describe_missing(frame.tile)
                ),
            ));
        }
    }
    Ok(Parsed {
        tileset: Located { value: tileset, source: source.clone() },
        images: inline.images.iter().cloned().zip(ids).collect(),
    })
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

    let role_names = role_names.filter_map(Value::text).map(|names| names.split(','));
    let roles = std::iter::once(tile.user_type.as_str()).chain(role_names.flatten());

    let mut keys = KeyMaker::default();
    let shapes = tile.collision.iter().flat_map(|layer| layer.object_data());
    let frames = tile.animation.iter().flatten();
    TileInfo {
        class: tile.user_type.clone(),
        roles: roles.filter(|name| !name.trim().is_empty()).map(Role::new).collect(),
        names: named(&properties, "name")
            .filter_map(
                |value| if let Value::String(name) = value { Some(Role::new(name)) } else { None },
            )
            .collect(),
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
