use glam::{BVec2, IVec2, UVec2, Vec2};
use tilewright_level::{
    Cells, Code, Content, Definitions, Diagnostic, Geometry, Grid, ImageId, ImageLayer, IntGrid,
    Key, KeyMaker, Layer, LevelHeader, Location, ObjectOrder, Objects, Picture, Style,
};

use super::{
    definitions::LayerDef,
    entities,
    fields::Fields,
    json::{self, LayerKind},
    tiles,
};
use crate::{bad_tiles::BadTiles, limits, text::Lines};

/// Turns one level's layers into the model's.
pub(super) struct Reader<'a> {
    pub header: &'a LevelHeader,
    pub definitions: &'a Definitions,
    pub fields: Fields<'a>,
    pub diagnostics: &'a mut Vec<Diagnostic>,
}

impl Reader<'_> {
    pub(super) fn read(
        &mut self,
        level: &json::Level,
        background: Option<ImageId>,
        lines: &mut Lines,
    ) -> Result<Vec<Layer>, Diagnostic> {
        let (mut layer_keys, mut entity_keys) = (KeyMaker::default(), KeyMaker::default());
        let mut layers = Vec::new();
        for parsed in level.layer_instances.iter().flatten() {
            let source = lines.of(parsed.identifier.get());
            let name: String = json::parse(parsed.identifier.get(), lines)?;
            let definition =
                self.fields.lookup.layers.get(&parsed.layer_def_uid).copied().unwrap_or_default();
            let geometry = Geometry {
                cell_size: UVec2::splat(limits::tile_side(parsed.grid_size, &source)?),
                offset: IVec2::new(parsed.offset_x, parsed.offset_y).as_vec2(),
            };
            let mut layer = Layer::new(
                layer_keys.next(&parsed.layer_def_uid.to_string()),
                &name,
                geometry,
                Content::Group,
                source,
            );
            layer.style = Style {
                visible: parsed.visible,
                opacity: parsed.opacity.clamp(0.0, 1.0),
                parallax: Vec2::ONE - definition.parallax_factor,
                ..Style::default()
            };
            layer.content = if parsed.kind == LayerKind::Entities {
                let list = parsed
                    .entity_instances
                    .iter()
                    .map(|raw| entities::convert(self, raw, &layer, &mut entity_keys, lines));
                Content::Objects(Objects {
                    list: list.collect::<Result<_, _>>()?,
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

    fn cells(
        &mut self,
        parsed: &json::Layer,
        definition: LayerDef,
        layer: &Layer,
    ) -> Result<Cells, Diagnostic> {
        let whole_layer = || Location::of_layer(&self.header.name, layer);
        let mut cells = Cells { tile_anchor: definition.tile_pivot, ..Cells::default() };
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
            cells.values = Some(IntGrid { grid, legend });
        }
        // Without a tileset, the editor keeps a layer's tiles and shows none of them.
        let Some(uid) = parsed.tileset_uid else { return Ok(cells) };
        let listed = parsed.auto_layer_tiles.iter().chain(&parsed.grid_tiles);
        match self.fields.lookup.tilesets.get(&uid) {
            Some(&index) => {
                let mut bad = BadTiles::default();
                tiles::place(
                    listed,
                    (index, &self.definitions.tilesets[index]),
                    layer.geometry,
                    &mut cells,
                    &mut bad,
                );
                self.diagnostics.extend(bad.report(&self.header.name, layer));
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
        Layer::new(
            Key::new("background"),
            "background",
            geometry,
            content,
            self.header.source.clone(),
        )
    }
}
