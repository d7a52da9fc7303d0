//! Sorts the layers of a rule map by what their names make them.

use tilewright_level::{
    Art, Border, CHUNK_SIDE, CellSet, Content, Diagnostic, Flip, Grid, Key, Layer, Level, Located,
    Location, Object, RuleCell, RuleInput, RuleLayer, RuleMap, RuleOutput, Shape, Tile, Value,
};

use super::{bad_rules, options::Options, target::Target};
use crate::limits;

pub(super) fn convert(key: Key, rules: &Level, target: &mut Target) -> Result<RuleMap, Diagnostic> {
    let options = Options(&rules.header.properties);
    let borders = [
        ("WrapBorder", Border::Wrap),
        ("OverflowBorder", Border::Nearest),
        ("MatchOutsideMap", Border::Empty),
    ];
    let radius = options.number("AutomappingRadius").unwrap_or(0.0);
    let mut map = RuleMap {
        key,
        delete_tiles: options.is_on("DeleteTiles"),
        radius: radius.clamp(0.0, limits::COORDINATE.into()) as i32,
        border: borders.into_iter().find(|(name, _)| options.is_on(name)).map(|(_, border)| border),
        options: options.of_rules(),
        ..RuleMap::default()
    };
    for layer in &rules.layers {
        if matches!(layer.content, Content::Cells(_) | Content::Objects(_)) {
            add_layer(&mut map, layer, rules, target)?;
        }
    }
    if map.inputs.is_empty() || map.outputs.is_empty() {
        let message = "a rule map needs an `input_NAME` layer and an `output_NAME` layer";
        return Err(bad_rules(&rules.header.source, message));
    }
    map.in_order = options.flag("MatchInOrder").unwrap_or(map.input_region.is_some());
    Ok(map)
}

fn add_layer(
    map: &mut RuleMap,
    layer: &Layer,
    rules: &Level,
    target: &mut Target,
) -> Result<(), Diagnostic> {
    let fault = |message| bad_rules(Location::of_layer(&rules.header.name, layer), message);
    let tiles =
        || layer.cells().map(|cells| &cells.tiles).ok_or(fault("this has to be a tile layer"));
    let (kind, options) = (RuleLayer::named(&layer.name), Options(&layer.properties));
    if kind == Some(RuleLayer::Comment) {
        return Ok(());
    }
    // A chunk costs memory however little it holds, so it counts as one row at least.
    let cost = |tiles: &Grid<_>| {
        let filled = tiles.iter().take(limits::RULE_CELLS as usize + 1).count();
        filled.max(tiles.blocks().count() * CHUNK_SIDE as usize) as u64
    };
    target.count_rule_cells(tiles().map_or(0, cost), &layer.source)?;
    match kind {
        Some(RuleLayer::Regions { input, output }) => {
            let marked: CellSet = tiles()?.iter().map(|(cell, _)| cell).collect();
            for (marks, region) in
                [(input, &mut map.input_region), (output, &mut map.output_region)]
            {
                if marks {
                    region.get_or_insert_default().insert_all(&marked);
                }
            }
        }
        Some(RuleLayer::Options) => {
            let plain = layer.objects().iter().filter(|object| {
                object.shape == Shape::Rectangle && object.art.is_none() && object.rotation == 0.0
            });
            let area = |area: &Located<Object>| {
                (area.cells(layer.geometry), Options(&area.properties).of_rules())
            };
            map.option_areas.extend(plain.map(area));
        }
        Some(RuleLayer::Input { negated, index, target: name }) => {
            let [horizontal, vertical, diagonal, hex_turn] = [
                "IgnoreHorizontalFlip",
                "IgnoreVerticalFlip",
                "IgnoreDiagonalFlip",
                "IgnoreHexRotate120",
            ]
            .map(|name| options.is_on(name));
            map.inputs.push(RuleInput {
                target: name.to_owned(),
                index: index.to_owned(),
                negated,
                auto_empty: options.is_on("AutoEmpty") || options.is_on("StrictEmpty"),
                ignored_flips: Flip { horizontal, vertical, diagonal, hex_turn },
                cells: rule_cells(tiles()?, rules, target)?,
            });
        }
        Some(RuleLayer::Output { index, target: name }) => {
            map.outputs.push(output(layer, index, name, rules, target)?);
        }
        None if !layer.name.contains('_') => {
            return Err(fault("the layer's name lacks the `_` of `input_NAME` or `output_NAME`")
                .with_help("start its name with `//` if it is no part of the rules"));
        }
        // As in Tiled, other layers are passed over.
        None | Some(RuleLayer::Comment) => {}
    }
    Ok(())
}

fn output(
    layer: &Layer,
    index: &str,
    name: &str,
    rules: &Level,
    target: &mut Target,
) -> Result<RuleOutput, Diagnostic> {
    let mut objects = Vec::new();
    for mut object in layer.objects().iter().cloned() {
        if let Some(Art::Tile(tile)) = &mut object.value.art {
            *tile = target.adopt(*tile, &rules.definitions)?;
        }
        let cells = object.cells(layer.geometry);
        target.count_rule_cells(cells.count(), &object.source)?;
        objects.push((cells, object));
    }
    let mut properties = layer.properties.clone();
    properties.retain(|name, _| !name.eq_ignore_ascii_case("Probability"));
    let tiles = layer.cells().map(|cells| &cells.tiles);
    Ok(RuleOutput {
        key: layer.key.clone(),
        target: target.layer_like(layer, name),
        index: index.to_owned(),
        probability: Options(&layer.properties).number("Probability"),
        properties,
        cells: tiles.map_or(Ok(Grid::default()), |tiles| rule_cells(tiles, rules, target))?,
        objects,
    })
}

fn rule_cells(
    tiles: &Grid<Option<Tile>>,
    rules: &Level,
    target: &mut Target,
) -> Result<Grid<RuleCell>, Diagnostic> {
    let mut cells = Grid::default();
    for (cell, tile) in tiles.iter().filter_map(|(cell, tile)| Some((cell, tile?))) {
        let info = rules.definitions.tile_info(tile);
        let special = info.and_then(|info| info.properties.get("MatchType")).and_then(Value::text);
        let meaning = match special.unwrap_or_default() {
            "Empty" => RuleCell::Empty,
            "NonEmpty" => RuleCell::NonEmpty,
            "Other" => RuleCell::Other,
            "Negate" => RuleCell::Negate,
            "Ignore" => RuleCell::Ignore,
            _ => RuleCell::Tile(target.adopt(tile, &rules.definitions)?),
        };
        cells.set(cell, meaning);
    }
    Ok(cells)
}
