mod footprint;

use glam::{BVec2, IVec2, Vec2};
use tiled::LayerType;
use tilewright_level::{
    Art, CellRect, Cells, Code, Color, Content, Definitions, Diagnostic, Geometry, ImageId,
    ImageLayer, KeyMaker, Layer, LevelHeader, Located, Location, Object, ObjectOrder, Objects,
    Orientation, Parallax, Picture, Style, Tile,
};

pub(super) use self::footprint::Footprint;
use super::{
    cell_data,
    gids::{Gids, Range},
    notes::{CellData, Document, Encoding, LayerNote},
    objects::{self, Template},
    parse,
    properties::{self, inherit},
    types::Types,
};
use crate::bad_tiles::{BadTiles, bad_tile};

/// Turns a map's tree of layers into the model's list.
pub(super) struct Reader<'a> {
    pub header: &'a LevelHeader,
    pub definitions: &'a Definitions,
    pub document: &'a Document<'a>,
    pub gids: &'a Gids,
    pub templates: &'a [Option<Template>],
    pub images: &'a [ImageId],
    pub types: &'a Types,
    pub parallax_origin: Vec2,
}

#[derive(Default)]
struct Output {
    layers: Vec<Layer>,
    diagnostics: Vec<Diagnostic>,
    layer_keys: KeyMaker,
    object_keys: KeyMaker,
    footprint: Footprint,
}

pub(super) fn blank_cells(map: &LevelHeader) -> Cells {
    let endless = CellRect::default().grown(crate::limits::COORDINATE as i32);
    let area = if map.infinite { endless } else { map.cells };
    Cells { area, tile_anchor: Vec2::Y, ..Cells::default() }
}

impl Reader<'_> {
    pub(super) fn read(
        &self,
        map: &tiled::Map,
        footprint: Footprint,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Result<Vec<Layer>, Diagnostic> {
        let mut out = Output { footprint, ..Output::default() };
        map.layers().try_for_each(|layer| self.add(layer, None, &mut out))?;
        diagnostics.append(&mut out.diagnostics);
        Ok(out.layers)
    }

    fn add(
        &self,
        parsed: tiled::Layer,
        group: Option<&Layer>,
        out: &mut Output,
    ) -> Result<(), Diagnostic> {
        let Some(note) = self.document.layers.get(parsed.id() as usize) else { return Ok(()) };
        let key = out.layer_keys.next_or_named(note.id, &parsed.name);
        let offset = Vec2::new(parsed.offset_x, parsed.offset_y)
            + group.map_or(Vec2::ZERO, |group| group.geometry.offset);
        let style = Style {
            visible: parsed.visible,
            opacity: parsed.opacity.clamp(0.0, 1.0),
            tint: parsed.tint_color.map_or(Color::WHITE, properties::color),
            parallax: Parallax {
                factor: Vec2::new(parsed.parallax_x, parsed.parallax_y),
                origin: self.parallax_origin,
                scale: 1.0,
            },
            clip: None,
        };
        let geometry = Geometry { offset, ..self.header.geometry() };
        let mut layer = Layer {
            class: parsed.user_type.clone(),
            group: group.map(|group| group.key.clone()),
            style: group.map_or(style, |group| style.inside(group.style)),
            locked: note.locked || group.is_some_and(|group| group.locked),
            properties: self.types.completed(
                &parsed.user_type,
                note.properties.clone(),
                &note.source,
            )?,
            ..Layer::new(key, &parsed.name, geometry, Content::Group, note.source.clone())
        };
        out.footprint.add(&layer.class, &layer.properties, &note.source)?;
        let whole_layer = Location::of_layer(&self.header.name, &layer);
        if note.id.is_some() && layer.key.is_repeat() {
            let message = format!("an earlier layer has id {} too", layer.key.id());
            out.diagnostics.push(Diagnostic::new(Code::DuplicateId, whole_layer.clone(), message));
        }
        if parsed.blend_mode != "normal" {
            let message =
                format!("the layer is blended normally, not with `{}`", parsed.blend_mode);
            out.diagnostics.push(Diagnostic::new(Code::Unsupported, whole_layer, message));
        }

        match parsed.layer_type() {
            LayerType::Tiles(_) => self.fill_cells(&mut layer, note, out)?,
            LayerType::Objects(objects) => {
                let color = objects.colour.map_or(objects::PLAIN_COLOR, properties::color);
                let mut list = Vec::new();
                for parsed in objects.object_data() {
                    if let Some(mut object) = self.object(parsed, color, &layer, out) {
                        let own = std::mem::take(&mut object.value.properties);
                        object.value.properties =
                            self.types.completed(&object.class, own, &object.source)?;
                        out.footprint.add(&object.class, &object.properties, &object.source)?;
                        list.push(object);
                    }
                }
                let order = match objects.draw_order {
                    tiled::DrawOrder::TopDown => ObjectOrder::TopDown,
                    tiled::DrawOrder::Index => ObjectOrder::AsListed,
                };
                layer.content = Content::Objects(Objects { list: list.into(), order });
            }
            LayerType::Image(image) => {
                let id = image
                    .image
                    .as_ref()
                    .and_then(|image| self.images.get(parse::place(&image.source)?));
                let picture = id.map(|&image| Picture {
                    image,
                    corner: glam::UVec2::ZERO,
                    size: self.definitions.images[image.0].size,
                });
                let repeat = BVec2::new(image.repeat_x, image.repeat_y);
                layer.content = Content::Image(ImageLayer { picture, scale: Vec2::ONE, repeat });
            }
            LayerType::Group(children) => {
                out.layers.push(layer.clone());
                return children.layers().try_for_each(|child| self.add(child, Some(&layer), out));
            }
        }
        out.layers.push(layer);
        Ok(())
    }

    fn fill_cells(
        &self,
        layer: &mut Layer,
        note: &LayerNote,
        out: &mut Output,
    ) -> Result<(), Diagnostic> {
        let (mut cells, data) = (blank_cells(self.header), note.data.as_ref());
        if !self.header.infinite && !note.area.is_empty() {
            cells.area = note.area;
        }
        let (mut bad, mut recent, mut tiles) = (BadTiles::default(), Range::default(), Vec::new());
        for (block, encoding) in
            data.iter().flat_map(|data| data.blocks.iter().map(|block| (block, data.encoding)))
        {
            let decoded = cell_data::decode(block, encoding, |start, gids| {
                tiles.clear();
                if !Gids::plain_row(gids, recent, &mut tiles) {
                    tiles.extend(gids.iter().enumerate().map(|(x, &gid)| {
                        self.gids.tile(gid, &mut recent, self.definitions).unwrap_or_else(|_| {
                            bad.add(start + IVec2::new(x as i32, 0), || {
                                self.gids.describe_unknown(gid, self.definitions)
                            });
                            None
                        })
                    }));
                }
                cells.tiles.set_row(start, &tiles);
            });
            decoded.map_err(|mut fault| {
                *fault.location = Location {
                    line: fault.location.line,
                    ..Location::of_layer(&self.header.name, layer)
                };
                fault
            })?;
        }
        if let Some(CellData { encoding: Encoding::Csv, blocks }) = data
            && let [block] = blocks.as_slice()
            && block.area.min.y == 0
        {
            layer.first_row_line = cell_data::first_row_line(block);
        }
        out.diagnostics.extend(bad.report(&self.header.name, layer));
        if layer.holds_pieces() {
            cells.pieces.main = std::mem::take(&mut cells.tiles);
        }
        layer.content = Content::Cells(cells);
        Ok(())
    }

    fn object(
        &self,
        parsed: &tiled::ObjectData,
        color: Color,
        layer: &Layer,
        out: &mut Output,
    ) -> Option<Located<Object>> {
        let note = self.document.objects.get(parsed.id() as usize)?;
        let mut object = objects::convert(parsed, note, &mut out.object_keys);
        let position = object.position;
        object.value.color = color;
        let here = || Location::of_position(&self.header.name, layer, position, &note.source);
        if note.id.is_some() && object.key.is_repeat() {
            let message = format!("an earlier object has id {} too", object.key.id());
            out.diagnostics.push(Diagnostic::new(Code::DuplicateId, here(), message));
        }

        let template = note.template.and_then(|place| self.templates.get(place)?.as_ref());
        template.into_iter().for_each(|template| {
            inherit(&mut object.value.properties, &template.object.properties)
        });
        let inherited =
            || template.and_then(|template| Some((template.object.gid?, &template.gids)));
        if let Some((gid, gids)) = note.gid.map(|gid| (gid, self.gids)).or_else(inherited) {
            match gids.tile(gid, &mut Range::default(), self.definitions) {
                Ok(None) => {}
                Ok(Some(tile)) => self.give_tile(&mut object.value, tile),
                Err(_) => out
                    .diagnostics
                    .push(bad_tile(here(), gids.describe_unknown(gid, self.definitions))),
            }
        }

        Some(object)
    }

    fn give_tile(&self, object: &mut Object, tile: Tile) {
        let tileset = &self.definitions.tilesets[tile.tileset()];
        let natural =
            tileset.picture(tile.id()).map_or(Vec2::ZERO, |picture| picture.size.as_vec2());
        let isometric = matches!(self.header.orientation, Orientation::Isometric { .. });
        object.size = Vec2::select(object.size.cmpeq(Vec2::ZERO), natural, object.size);
        object.pivot =
            tileset.object_pivot.unwrap_or(if isometric { Vec2::new(0.5, 1.0) } else { Vec2::Y });
        object.art = Some(Art::Tile(tile));
        if let Some(info) = self.definitions.tile_info(tile) {
            inherit(&mut object.properties, &info.properties);
            if object.class.is_empty() {
                object.class.clone_from(&info.class);
            }
        }
    }
}
