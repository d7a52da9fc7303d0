//! Tiled's maps, tilesets and templates.
//!
//! Each file goes through [`prepare`] once, then through the `tiled` crate in [`parse`]. The other
//! modules join the crate's result with the notes that were taken on the way.

mod cell_data;
mod element;
mod gids;
mod layers;
mod notes;
mod objects;
mod parse;
mod prepare;
mod properties;
mod tilesets;

use std::sync::Arc;

use glam::{UVec2, Vec2};
use tilewright_level::{
    CellRect, Diagnostic, Editor, Geometry, Key, Layer, Level, LevelHeader, LevelSlot, Orientation,
    PixelRect, Project, RenderOrder, Source,
};

use self::{
    notes::{Document, Root},
    objects::Template,
    tilesets::Tilesets,
};
use crate::{Files, Levels, importer::Importer, limits, text};

pub(crate) async fn read(
    importer: &mut Importer<'_, impl Files>,
    text: &str,
    file: &Source,
    levels: Levels<'_>,
) -> Result<Project, Diagnostic> {
    let mut document = prepare::prepare(text, file, Root::Map)?;
    let mut tilesets = Tilesets::default();
    let gids = tilesets.load(importer, &document).await?;
    let mut templates = Vec::new();
    for reference in &document.templates {
        let template = read_template(importer, &mut tilesets, reference).await;
        templates.push(importer.keep(template));
    }
    let map = parse::map(&document.xml, &templates)?;
    let mut images = Vec::new();
    for image in &document.layer_images {
        images.push(importer.image(image).await);
    }
    importer.check_file_properties(std::mem::take(&mut document.file_properties)).await;
    let definitions = importer.finish_definitions(file).await;

    let mut header = header(&map, &document)?;
    let mut level = None;
    if levels.includes(&header) {
        let reader = layers::Reader {
            header: &header,
            definitions: &definitions,
            document: &document,
            gids: &gids,
            templates: &templates,
            images: &images,
        };
        let layers = reader.read(&map, &mut importer.diagnostics)?;
        if map.infinite() {
            header.bounds = painted_bounds(&layers, header.cell_size).unwrap_or(header.bounds);
        }
        level = Some(Arc::new(Level {
            header: header.clone(),
            layers,
            definitions: definitions.clone(),
        }));
    }
    Ok(Project { editor: Editor::Tiled, definitions, slots: vec![LevelSlot { header, level }] })
}

async fn read_template(
    importer: &mut Importer<'_, impl Files>,
    tilesets: &mut Tilesets,
    reference: &tilewright_level::Located<std::path::PathBuf>,
) -> Result<Template, Diagnostic> {
    let bytes = importer.read("template", reference, &reference.source).await?;
    let file = Source::file(&reference.value);
    let text = text::decode(&bytes, &file)?;
    let document = prepare::prepare(&text, &file, Root::Template)?;
    let gids = tilesets.load(importer, &document).await?;
    let gid = document.objects.first().and_then(|object| object.gid);
    importer.check_file_properties(document.file_properties).await;
    Ok(Template { xml: document.xml, gid, gids })
}

fn header(map: &tiled::Map, document: &Document) -> Result<LevelHeader, Diagnostic> {
    let source = &document.xml.root;
    let cell_size = UVec2::new(
        limits::tile_side(map.tile_width.into(), source)?,
        limits::tile_side(map.tile_height.into(), source)?,
    );
    let size = UVec2::new(map.width, map.height).as_vec2() * cell_size.as_vec2();
    let name = source.file.file_stem().unwrap_or_default().to_string_lossy();
    Ok(LevelHeader {
        orientation: match map.orientation {
            tiled::Orientation::Orthogonal => Orientation::Orthogonal,
            tiled::Orientation::Isometric => Orientation::Isometric,
            tiled::Orientation::Staggered => Orientation::Staggered,
            tiled::Orientation::Hexagonal => Orientation::Hexagonal,
            tiled::Orientation::Oblique => Orientation::Oblique,
        },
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
        properties: properties::convert(&map.properties),
        ..LevelHeader::new(
            Key::new(&name),
            &name,
            PixelRect::new(Vec2::ZERO, size),
            cell_size,
            source.clone(),
        )
    })
}

fn painted_bounds(layers: &[Layer], cell_size: UVec2) -> Option<PixelRect> {
    let cells = layers.iter().filter_map(Layer::cells).flat_map(|cells| cells.tiles.iter());
    let painted = cells.map(|(cell, _)| CellRect::of_cell(cell)).reduce(CellRect::union)?;
    Some(Geometry::new(cell_size).pixels_of(painted))
}
