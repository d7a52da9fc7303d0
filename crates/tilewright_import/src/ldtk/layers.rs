use glam::{BVec2, IVec2, UVec2, Vec2};
use tilewright_level::{
    CellRect, Cells, Code, Content, Definitions, Diagnostic, Geometry, Grid, ImageId, ImageLayer,
    IntGrid, Key, KeyMaker, Layer, LevelHeader, Location, ObjectOrder, Objects, Parallax, Picture,
    Style, Tileset,
};

use super::{
    definitions::LayerDef,
    entities,
    fields::Fields,
    json::{self, LayerKind},
    tiles::{Placer, pixel_of},
};
use crate::{bad_tiles::BadTiles, json::parse, limits, text::Lines};

/// Turns one level's layers into the model's.
pub(super) struct Reader<'a> {
    pub header: &'a LevelHeader,
    pub definitions: &'a Definitions,
    pub fields: Fields<'a>,
    pub diagnostics: &'a mut Vec<Diagnostic>,
    /// The uids of the tilesets without an image that have been warned of.
    pub lacking_images: &'a mut Vec<i64>,
}

impl Reader<'_> {
    pub(super) fn read(
        &mut self,
        level: &json::Level,
        background: Option<ImageId>,
        lines: &mut Lines,
    ) -> Result<Vec<Layer>, Diagnostic> {
        refuse_too_many_cells(level, lines)?;
        let (mut layer_keys, mut entity_keys) = (KeyMaker::default(), KeyMaker::default());
        let mut layers = Vec::new();
        for parsed in level.layer_instances.iter().flatten() {
            let source = lines.of(parsed.identifier.get());
            let name: String = parse(parsed.identifier.get(), lines)?;
            let definition =
                self.fields.lookup.layers.get(&parsed.layer_def_uid).copied().unwrap_or_default();
            let geometry = Geometry {
                offset: IVec2::new(parsed.offset_x, parsed.offset_y).as_vec2(),
                ..Geometry::new(UVec2::splat(limits::tile_side(parsed.grid_size, &source)?))
            };
            let mut layer = Layer::new(
                layer_keys.next(&parsed.layer_def_uid.to_string()),
                &name,
                geometry,
                Content::Group,
                source,
            );
            layer.style = Style {
                visible: parsed.visible.unwrap_or(true),
                opacity: parsed.opacity.clamp(0.0, 1.0),
                parallax: self.parallax(definition),
                clip: Some(self.header.bounds),
                ..Style::default()
            };
            layer.content = if parsed.kind == LayerKind::Entities {
                let list = parsed
                    .entity_instances
                    .iter()
                    .map(|raw| entities::convert(self, raw, &layer, &mut entity_keys, lines));
                Content::Objects(Objects {
                    list: list.collect::<Result<Vec<_>, _>>()?.into(),
                    order: ObjectOrder::AsListed,
                })
            } else {
                Content::Cells(self.cells(parsed, definition, &layer)?)
            };
            layers.push(layer);
        }
        layers.extend(background.map(|image| self.background(level, image)));
        layers.reverse();
        Ok(layers)
    }

    /// A layer that is not scaled is in its place when the view is on the level's middle.
    fn parallax(&self, definition: LayerDef) -> Parallax {
        let factor = Vec2::ONE - definition.parallax_factor;
        match definition.parallax_scaling {
            true => Parallax { factor, origin: Vec2::ZERO, scale: factor.x.max(0.01) },
            false => Parallax { factor, origin: self.header.bounds.center(), scale: 1.0 },
        }
    }

    /// Warns once that a tileset without an image is in use, and where first.
    pub(super) fn note_lacking_image(&mut self, uid: i64, mut at: Location) {
        let Some(&index) =
            self.fields.lookup.tilesets.get(&uid).filter(|_| !self.lacking_images.contains(&uid))
        else {
            return;
        };
        self.lacking_images.push(uid);
        // The one warning is for every level.
        at.level = None;
        let message = format!(
            "tiles of `{}` are not drawn, because it has no image file",
            self.definitions.tilesets[index].name
        );
        let help = "LDtk's built-in icons are not saved with a project; use a tileset of your own for what the game should show";
        self.diagnostics.push(Diagnostic::new(Code::Unsupported, at, message).with_help(help));
    }

    fn cells(
        &mut self,
        parsed: &json::Layer,
        definition: LayerDef,
        layer: &Layer,
    ) -> Result<Cells, Diagnostic> {
        let header = self.header;
        let whole_layer = || Location::of_layer(&header.name, layer);
        let size = UVec2::new(parsed.columns, parsed.rows);
        let area = CellRect::new(IVec2::ZERO, size.as_ivec2());
        let mut cells = Cells { area, tile_anchor: definition.tile_pivot, ..Cells::default() };
        if let (LayerKind::IntGrid, Some(legend)) = (parsed.kind, definition.legend) {
            let (needed, found) =
                (u64::from(parsed.columns) * u64::from(parsed.rows), parsed.int_grid_csv.len());
            if found != 0 && needed != found as u64 {
                let message = format!(
                    "a size of {}x{} needs {needed} cells, and the data has {found}",
                    parsed.columns, parsed.rows
                );
                return Err(Diagnostic::new(Code::WrongCellCount, whole_layer(), message));
            }
            let mut grid = Grid::default();
            for (y, row) in parsed.int_grid_csv.chunks(parsed.columns.max(1) as usize).enumerate() {
                grid.set_row(IVec2::new(0, y as i32), row);
            }
            for old in parsed.int_grid.iter().filter(|_| found == 0) {
                grid.set(
                    numbered_cell(old.coord_id, parsed),
                    old.v.saturating_add(1).max(0) as u32,
                );
            }
            cells.values = Some(IntGrid { grid, legend });
        }
        // Without a tileset, the editor keeps a layer's tiles and shows none of them.
        let Some(uid) = parsed.tileset_uid else { return Ok(cells) };
        let listed = parsed.auto_layer_tiles.iter().chain(&parsed.grid_tiles);
        match self.fields.lookup.tilesets.get(&uid) {
            Some(&index) => {
                let tileset = &self.definitions.tilesets[index];
                let mut placer =
                    Placer { index, tileset, geometry: layer.geometry, bad: BadTiles::default() };
                // The editor never repeats a layer, and each repeat would prepare all rules again.
                let rules = self.fields.lookup.rules.get(&parsed.layer_def_uid);
                match rules.filter(|_| !layer.key.is_repeat()) {
                    Some(rules) => {
                        placer.by_rules(parsed, rules, &mut cells);
                        cells.auto = Some(rules.in_level(parsed, &header.properties, index).into());
                    }
                    None => placer.by_hand(listed, &mut cells),
                }
                self.diagnostics.extend(placer.bad.report(&self.header.name, layer));
                if Tileset::is_pieces_name(&tileset.name) {
                    for (cell, tile) in std::mem::take(&mut cells.loose)
                        .iter()
                        .map(|loose| (loose.cell, loose.tile))
                    {
                        cells.tiles.set(cell, Some(tile));
                    }
                    cells.pieces.main = std::mem::take(&mut cells.tiles);
                }
                let imageless = self.definitions.tilesets[index]
                    .sheet
                    .is_some_and(|sheet| sheet.image.is_none());
                if imageless && layer.style.visible && cells.all_tiles().next().is_some() {
                    self.note_lacking_image(uid, whole_layer());
                }
            }
            None if listed.count() > 0 => {
                let message =
                    format!("the layer uses tileset {uid}, which the project does not define");
                self.diagnostics.push(Diagnostic::new(Code::MissingFile, whole_layer(), message));
            }
            None => {}
        }
        Ok(cells)
    }

    fn background(&self, level: &json::Level, image: ImageId) -> Layer {
        let mut picture =
            Picture { image, corner: UVec2::ZERO, size: self.definitions.images[image.0].size };
        let (mut geometry, mut scale) = (Geometry::new(self.header.cell_size), Vec2::ONE);
        if let Some(placement) = &level.bg_placement {
            let [x, y, width, height] = placement.crop_rect;
            picture.corner = Vec2::new(x, y).round().as_uvec2();
            picture.size = Vec2::new(width, height).round().as_uvec2().max(UVec2::ONE);
            geometry.offset = placement.top_left_px.into();
            scale = Vec2::from(placement.scale) * Vec2::new(width, height) / picture.size.as_vec2();
        }
        let repeat = BVec2::splat(level.bg_pos.as_deref() == Some("Repeat"));
        let content = Content::Image(ImageLayer { picture: Some(picture), scale, repeat });
        let layer = Layer::new(
            Key::new("background"),
            "background",
            geometry,
            content,
            self.header.source.clone(),
        );
        Layer { style: Style { clip: Some(self.header.bounds), ..Style::default() }, ..layer }
    }
}

fn numbered_cell(number: u32, layer: &json::Layer) -> IVec2 {
    let columns = layer.columns.max(1);
    UVec2::new(number % columns, number / columns).min(UVec2::splat(limits::COORDINATE)).as_ivec2()
}

fn refuse_too_many_cells(level: &json::Level, lines: &mut Lines) -> Result<(), Diagnostic> {
    let mut chunks = limits::ChunkCount::default();
    for layer in level.layer_instances.iter().flatten() {
        let source = lines.of(layer.identifier.get());
        let side = IVec2::splat(limits::tile_side(layer.grid_size, &source)? as i32);
        let size = UVec2::new(layer.columns, layer.rows);
        if size.max_element() > limits::COORDINATE {
            return Err(limits::exceeded(&source, "a layer's width or height", limits::COORDINATE));
        }
        chunks.start_layer();
        let size = if layer.kind == LayerKind::Entities { UVec2::ZERO } else { size };
        let own = CellRect::new(IVec2::ZERO, size.as_ivec2());
        chunks.add(own, &source)?;
        let tiles = layer.auto_layer_tiles.iter().chain(&layer.grid_tiles);
        let tiles = tiles.map(|tile| (pixel_of(tile) + side / 2).div_euclid(side));
        let old_values = layer.int_grid.iter().map(|old| numbered_cell(old.coord_id, layer));
        tiles
            .chain(old_values)
            .filter(|&cell| !own.contains(cell))
            .try_for_each(|cell| chunks.add(CellRect::of_cell(cell), &source))?;
    }
    Ok(())
}
