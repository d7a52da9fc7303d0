use std::sync::Arc;

use glam::{I64Vec2, UVec2, Vec2};
use rustc_hash::FxHashMap;
use serde::Deserialize;
use tilewright_level::{
    Color, Diagnostic, ImageId, KeyMaker, Legend, LegendEntry, Located, Picture, Role, Sheet,
    Source, Tile, TileInfo, Tileset,
};

use super::{Version, fields, json, mend, rules::LayerRules};
use crate::{
    Files,
    importer::{ImageUse, Importer},
    json::parse,
    limits,
    reference::Reference,
    text::Lines,
};

/// The definitions by the uids that levels use.
#[derive(Default)]
pub(super) struct Lookup {
    pub tilesets: FxHashMap<i64, usize>,
    pub layers: FxHashMap<i64, LayerDef>,
    pub rules: FxHashMap<i64, LayerRules>,
    pub entities: FxHashMap<i64, json::EntityDef>,
    images: FxHashMap<i64, ImageId>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct LayerDef {
    pub legend: Option<usize>,
    /// 0 moves with the level, and 1 stays on the screen.
    pub parallax_factor: Vec2,
    pub parallax_scaling: bool,
    pub tile_pivot: Vec2,
}

impl Lookup {
    /// Nothing for the built-in icons, whose image is not part of any project.
    pub(super) fn picture(&self, rect: &ldtk_rust::TilesetRectangle) -> Option<Picture> {
        Some(Picture {
            image: *self.images.get(&rect.tileset_uid)?,
            corner: pair(rect.x, rect.y),
            size: pair(rect.w, rect.h),
        })
    }
}

fn pair(x: i64, y: i64) -> UVec2 {
    I64Vec2::new(x, y).clamp(I64Vec2::ZERO, I64Vec2::splat(i32::MAX.into())).as_uvec2()
}

pub(super) async fn read(
    importer: &mut Importer<'_, impl Files>,
    defs: &json::Defs<'_>,
    version: Version,
    lines: &mut Lines<'_>,
) -> Result<Lookup, Diagnostic> {
    let mut lookup = Lookup::default();
    let mut keys = KeyMaker::default();
    for (index, raw) in defs.tilesets.iter().enumerate() {
        let source = lines.of(raw.get());
        if index == Tile::MAX_TILESETS {
            return Err(limits::exceeded(&source, "the number of tilesets", Tile::MAX_TILESETS));
        }
        let parsed = mend::tileset(raw, lines)?;
        let mut image = None;
        if let Some(path) = &parsed.rel_path {
            let declared_size = Some(pair(parsed.px_wid, parsed.px_hei));
            let used =
                ImageUse { declared_size, ..ImageUse::of(Reference::new(path, source.clone())) };
            image = Some(importer.image(&used).await);
        }
        lookup.images.extend(image.map(|image| (parsed.uid, image)));
        lookup.tilesets.insert(parsed.uid, index);
        let value = tileset(&parsed, image, &mut keys, &source)?;
        importer.definitions.tilesets.push(Located { value, source });
    }

    let layers = defs.layers.iter().map(|raw| parse(raw.get(), lines));
    let mut layers: Vec<json::LayerDef> = layers.collect::<Result<_, _>>()?;
    for (index, raw) in defs.layers.iter().enumerate() {
        let groups = std::mem::take(&mut layers[index].auto_rule_groups);
        let (layer, source) = (&layers[index], lines.of(raw.get()));
        let rules =
            LayerRules::new(layer, groups, (&layers, &defs.level_fields), version, &source)?;
        lookup.rules.extend(rules.map(|rules| (layer.uid, rules)));
        let legends = &mut importer.definitions.legends;
        let legend = (!layer.int_grid_values.is_empty()).then(|| {
            legends.push(Located { value: legend(layer, &lookup), source });
            legends.len() - 1
        });
        let parallax_factor = Vec2::new(layer.parallax_factor_x, layer.parallax_factor_y);
        let tile_pivot =
            Vec2::new(layer.tile_pivot_x, layer.tile_pivot_y).clamp(Vec2::ZERO, Vec2::ONE);
        lookup.layers.insert(
            layer.uid,
            LayerDef {
                legend,
                parallax_factor,
                parallax_scaling: layer.parallax_scaling,
                tile_pivot,
            },
        );
    }

    lookup.entities.extend(defs.entities.iter().map(|entity| (entity.uid, entity.clone())));
    let mut schema = super::schema::schema(defs);
    for raw in defs.enums.iter().chain(&defs.external_enums) {
        let parsed = mend::enumeration(raw, lines)?;
        let members = parsed.values.into_iter().map(|value| value.id).collect();
        schema.enums.insert(parsed.identifier, members);
    }
    importer.definitions.schema = schema.into();
    Ok(lookup)
}

fn legend(layer: &json::LayerDef, lookup: &Lookup) -> Legend {
    let entries = (1..).zip(&layer.int_grid_values).map(|(place, entry)| {
        let roles = entry.identifier.iter().map(|name| Role::new(name)).collect();
        let picture = entry
            .tile
            .as_ref()
            .and_then(|rect| lookup.picture(&Deserialize::deserialize(rect).ok()?));
        (
            entry.value.unwrap_or(place),
            LegendEntry { roles, tile: None, color: Color::from_hex(&entry.color), picture },
        )
    });
    let bare = layer.tileset_def_uid.or(layer.auto_tileset_def_uid).is_none();
    Legend { name: layer.identifier.clone(), bare, entries: entries.collect() }
}

fn tileset(
    parsed: &ldtk_rust::TilesetDefinition,
    image: Option<ImageId>,
    keys: &mut KeyMaker,
    source: &Source,
) -> Result<Tileset, Diagnostic> {
    // Saved tile ids count in the declared columns, even if the image has changed since.
    let grid = pair(parsed.c_wid, parsed.c_hei);
    let UVec2 { x: margin, y: spacing } = pair(parsed.padding, parsed.spacing);
    let pixel_data = parsed.cached_pixel_data.as_ref();
    let opaque = pixel_data.and_then(|data| data.get("opaqueTiles")?.as_ref()?.as_str());
    let mut tileset = Tileset {
        key: keys.next(&parsed.uid.to_string()),
        name: parsed.identifier.clone(),
        tile_size: UVec2::splat(limits::tile_side(parsed.tile_grid_size, source)?),
        sheet: Some(Sheet { image, grid, margin, spacing }),
        markers: parsed.tags.iter().any(|tag| tag.eq_ignore_ascii_case("markers")),
        opaque: opaque.unwrap_or_default().bytes().map(|flag| flag == b'1').collect(),
        ..Tileset::default()
    };
    limits::tile_ids(&tileset, source)?;
    let mut describe = |id: i64, add: &dyn Fn(&mut TileInfo)| {
        if let Some(id) = u32::try_from(id).ok().filter(|&id| tileset.contains(id)) {
            add(&mut Arc::make_mut(&mut tileset.tiles)
                .entry(id)
                .or_insert_with(|| Located { value: TileInfo::default(), source: source.clone() })
                .value);
        }
    };
    for tag in &parsed.enum_tags {
        let role = Role::new(&tag.enum_value_id);
        tag.tile_ids.iter().for_each(|&id| describe(id, &|tile| tile.roles.push(role.clone())));
    }
    for custom in &parsed.custom_data {
        describe(custom.tile_id, &|tile| tile.properties = fields::custom_data(&custom.data));
    }
    Ok(tileset)
}
