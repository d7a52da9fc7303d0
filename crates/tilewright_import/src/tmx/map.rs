use glam::{IVec2, UVec2};
use tilewright_level::{
    CellRect, Code, Diagnostic, Key, Layer, Level, LevelHeader, Orientation, RenderOrder, Source,
    Stagger,
};

use super::{
    layers,
    notes::{Document, Root},
    objects::Template,
    parse,
    prepare::prepare,
    properties,
    tilesets::Tilesets,
    types::Types,
};
use crate::{Files, importer::Importer, limits, paths::stem_of, reference::Reference, text};

pub(super) async fn read(
    importer: &mut Importer<'_, impl Files>,
    text: &str,
    file: &Source,
    types: &Types,
    tilesets: &mut Tilesets<'_>,
) -> Result<Level, Diagnostic> {
    importer.start_definitions();
    tilesets.start_map();
    let mut document = prepare(text, file, Root::Map, types)?;

    let gids = tilesets.load(importer, &document).await?;
    let mut templates = Vec::new();
    for reference in &document.templates {
        let template = read_template(importer, tilesets, reference, types).await;
        templates.push(importer.keep(template));
    }
    let footprint = layers::Footprint::of_templates(&document.objects, &templates)?;
    let map = parse::map(&document.xml, &templates)?;
    let mut images = Vec::new();
    for image in &document.layer_images {
        images.push(importer.image(image).await);
    }
    importer.check_file_properties(std::mem::take(&mut document.file_properties)).await;
    importer.definitions.schema = types.schema.clone();
    let definitions = importer.finish_definitions();

    let mut header = header(&map, &document, types)?;
    let reader = layers::Reader {
        header: &header,
        definitions: &definitions,
        document: &document,
        gids: &gids,
        templates: &templates,
        images: &images,
        types,
        // The editor adds its parallax origin to the view's middle, though its manual subtracts it.
        parallax_origin: -glam::Vec2::new(map.parallax_origin_x, map.parallax_origin_y),
    };
    let layers = reader.read(&map, footprint, &mut importer.diagnostics)?;
    if header.infinite {
        header.cells = CellRect::default();
        header.grow_around(painted(&layers));
    }
    header.set_cells(header.cells);
    Ok(Level { header, layers, definitions })
}

async fn read_template(
    importer: &mut Importer<'_, impl Files>,
    tilesets: &mut Tilesets<'_>,
    reference: &Reference,
    types: &Types,
) -> Result<Template, Diagnostic> {
    let bytes = importer.read("template", reference).await?;
    let file = Source::file(&reference.path);
    let text = text::decode(&bytes, &file)?;
    let mut document = prepare(&text, &file, Root::Template, types)?;
    let gids = tilesets.load(importer, &document).await?;
    importer.check_file_properties(document.file_properties).await;
    let object = document
        .objects
        .pop()
        .ok_or_else(|| Diagnostic::new(Code::Syntax, &file, "the template holds no object"))?;
    Ok(Template { xml: document.xml, object, gids })
}

fn header(map: &tiled::Map, document: &Document, types: &Types) -> Result<LevelHeader, Diagnostic> {
    let source = &document.xml.root;
    let cell_size = UVec2::new(
        limits::tile_side(map.tile_width.into(), source)?,
        limits::tile_side(map.tile_height.into(), source)?,
    );
    let size = UVec2::new(map.width, map.height);
    if size.max_element() > limits::COORDINATE {
        return Err(limits::exceeded(source, "the map's width or height", limits::COORDINATE));
    }
    let name = stem_of(&source.file);
    Ok(LevelHeader {
        cells: CellRect::new(IVec2::ZERO, size.as_ivec2()),
        infinite: map.infinite(),
        orientation: orientation(map, cell_size, source)?,
        render_order: RenderOrder {
            leftwards: matches!(
                map.render_order,
                tiled::RenderOrder::LeftDown | tiled::RenderOrder::LeftUp
            ),
            upwards: matches!(
                map.render_order,
                tiled::RenderOrder::RightUp | tiled::RenderOrder::LeftUp
            ),
        },
        background: map.background_color.map(properties::color),
        class: map.user_type.clone(),
        properties: types.completed(&map.user_type, document.properties.clone(), source)?,
        ..LevelHeader::new(Key::new(&name), &name, Default::default(), cell_size, source.clone())
    })
}

fn orientation(
    map: &tiled::Map,
    cell_size: UVec2,
    source: &Source,
) -> Result<Orientation, Diagnostic> {
    let stagger = Stagger {
        columns: map.stagger_axis == tiled::StaggerAxis::X,
        even: map.stagger_index == tiled::StaggerIndex::Even,
    };
    let skew = IVec2::new(map.skew_x, map.skew_y);
    Ok(match map.orientation {
        tiled::Orientation::Orthogonal => Orientation::Orthogonal,
        tiled::Orientation::Isometric => Orientation::Isometric { rows: map.height },
        tiled::Orientation::Staggered => Orientation::Staggered(stagger),
        tiled::Orientation::Hexagonal => Orientation::Hexagonal(
            stagger,
            map.hex_side_length.unwrap_or(0).clamp(0, limits::TILE_SIDE as i32) as u32,
        ),
        tiled::Orientation::Oblique
            if skew.as_i64vec2().element_product() == cell_size.as_i64vec2().element_product() =>
        {
            return Err(Diagnostic::new(
                Code::Syntax,
                source,
                "the map's skew flattens its cells to a line",
            ));
        }
        tiled::Orientation::Oblique => Orientation::Oblique { skew },
    })
}

fn painted(layers: &[Layer]) -> CellRect {
    let grids =
        layers.iter().filter_map(Layer::cells).flat_map(|cells| [&cells.tiles, &cells.pieces.main]);
    let painted = grids.flat_map(|grid| grid.iter()).map(|(cell, _)| CellRect::of_cell(cell));
    painted.reduce(CellRect::union).unwrap_or(CellRect::of_cell(IVec2::ZERO))
}
