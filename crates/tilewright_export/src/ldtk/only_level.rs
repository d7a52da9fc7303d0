//! Makes a new level the only one of a project, whose definitions stay.

use std::path::PathBuf;

use serde_json::{Value, json};
use tilewright_import::resolve;
use tilewright_level::{Key, Layer, Level};
use tilewright_rules::LiveLevel;

use super::{layer_of, skeleton};
use crate::{
    Change, ExportError, Model,
    json::{Item, Json, Members},
    output::read,
    relocation::Relocation,
    splice::Splices,
};

/// A copy of the model's project with `level` in place of all its levels.
pub(crate) fn like_model(
    level: &Level,
    model: Model,
    relocation: &Relocation,
    companions: &mut Vec<(PathBuf, Vec<u8>)>,
) -> Result<String, ExportError> {
    let text = read(model.file)?;
    let project = Members::of_text(&text)?;
    let id = model.level.header.key.id();
    let is_model = |level: &Members| match level.value::<String>("iid") {
        Some(iid) => iid == id,
        None => level.get("uid").is_some_and(|uid| uid.0 == id),
    };
    let listed = super::levels_of(&project).find(is_model);
    let listed = listed.ok_or_else(|| ExportError::Unwritable("its model has changed".into()))?;
    let own = match super::external_file(&listed) {
        Some(path) => read(&resolve(model.file, &path))?,
        None => listed.whole.0.to_owned(),
    };
    let mut level = level.clone();
    let text = with_only(&text, &own, &mut level)?;
    with_tiles(&text, LiveLevel::new(&level).level(), relocation, companions)
}

/// Adds what the rules chose to the result of [`with_only`].
pub(super) fn with_tiles(
    project: &str,
    after: &Level,
    relocation: &Relocation,
    companions: &mut Vec<(PathBuf, Vec<u8>)>,
) -> Result<String, ExportError> {
    let before = &Level { layers: Vec::new(), ..after.clone() };
    super::rewrite(project, &[Change { before, after }], relocation, companions)
}

/// The project with one level: `model`, with the size and the painted cells of `level`. Layers that
/// the model lacks become IntGrids on top, and get their uids as keys.
pub(super) fn with_only(
    project: &str,
    model: &str,
    level: &mut Level,
) -> Result<String, ExportError> {
    let (mut out, model) = (Splices::new(project), Members::of_text(model)?);
    let project = Members::of_text(project)?;
    let defs = project.get("defs").unwrap_or(Json("{}")).members();
    let level_uid = super::next_uid(&project, &defs);
    let (mut uid, mut added, own) = (level_uid, Vec::new(), model.each("layerInstances"));
    for layer in level.layers.iter_mut().rev() {
        let is_it =
            |own: &Members| own.get("layerDefUid").is_some_and(|uid| uid.0 == layer.key.id());
        let cells = layer.cells().filter(|cells| cells.values.is_some());
        let Some(cells) = cells.filter(|_| !own.iter().any(is_it)) else { continue };
        let legend = level.definitions.legend_of(cells);
        uid = uid.saturating_add(1);
        added.push(skeleton::layer(&layer.name, uid, layer.geometry.cell_size.x, legend));
        layer.key = Key::new(&uid.to_string());
    }
    let kept = defs.each("layers").into_iter().map(|layer| Item::Kept(layer.whole));
    let new = added.iter().map(|layer| Item::New(layer.to_string()));
    out.set_items(&defs, "layers", new.chain(kept).collect());

    let added =
        Vec::from_iter(added.iter().map(|layer| skeleton::instance(layer, None).to_string()));
    let instances = added.iter().map(|text| Json(text).members()).chain(own);
    let instances = instances.map(|model| instance(&model, level, level_uid, &defs));
    let text = level_text(&model, level, level_uid, instances.collect())?;
    out.set_member(&project, "levels", format!("[\n\t\t{text}\n\t]"));

    let (id, size) = (level.header.key.id(), level.header.bounds.size().as_ivec2());
    let mut flags = project.value::<Vec<String>>("flags").unwrap_or_default();
    flags.retain(|flag| flag != "MultiWorlds");
    let settings = json!({
        "iid": skeleton::iid(id, " project"), "dummyWorldIid": skeleton::iid(id, " world"),
        "nextUid": uid.saturating_add(1), "worlds": [], "toc": [], "flags": flags,
        "externalLevels": false, "tutorialDesc": null, "worldLayout": "Free",
        "worldGridWidth": 256, "worldGridHeight": 256,
        "defaultLevelWidth": size.x, "defaultLevelHeight": size.y,
    });
    for (key, value) in settings.as_object().into_iter().flatten() {
        out.set_member(&project, key, value);
    }
    Ok(out.finish())
}

fn level_text(
    model: &Members,
    level: &Level,
    uid: i64,
    instances: Vec<String>,
) -> Result<String, ExportError> {
    // The model's entities are not in this level.
    let mut fields = model.value::<Vec<Value>>("fieldInstances").unwrap_or_default();
    for field in &mut fields {
        if field["__type"].as_str().is_some_and(|kind| kind.contains("EntityRef")) {
            field["__value"] = if field["__value"].is_array() { json!([]) } else { Value::Null };
            field["realEditorValues"] = json!([]);
        }
    }
    let (header, size) = (&level.header, level.header.bounds.size().as_ivec2());
    let text = model.with(json!({
        "identifier": header.name, "iid": skeleton::iid(header.key.id(), " level"), "uid": uid,
        "worldX": 0, "worldY": 0, "worldDepth": 0, "pxWid": size.x, "pxHei": size.y,
        "useAutoIdentifier": false, "bgRelPath": null, "bgPos": null, "__bgPos": null,
        "externalRelPath": null, "__neighbours": [], "fieldInstances": fields, "layerInstances": [],
    }));
    let (mut out, members) = (Splices::new(&text), Members::of_text(&text)?);
    out.set_member(&members, "layerInstances", super::list(&instances, "\n\t\t"));
    // An external level has one, and a listed level may not.
    if let Some(old) = members.get("__header__") {
        let range = out.range_of(old.0);
        out.replace(range.start - "\"__header__\": ".len()..range.end + ", ".len(), "");
    }
    Ok(out.finish())
}

fn instance(model: &Members, level: &Level, level_uid: i64, defs: &Members) -> String {
    let side = model.value::<i64>("__gridSize").unwrap_or(1).max(1);
    let size = (level.header.bounds.size().as_i64vec2() + side - 1) / side;
    let name = model.value::<String>("__identifier").unwrap_or_default();
    let mut changes = json!({
        "__cWid": size.x, "__cHei": size.y, "iid": skeleton::iid(level.header.key.id(), &name),
        "levelId": level_uid, "intGridCsv": [], "autoLayerTiles": [], "gridTiles": [],
        "entityInstances": [],
    });
    let layer = layer_of(level, model, "layerDefUid");
    layer.into_iter().for_each(|layer| changes["visible"] = layer.style.visible.into());
    let Some(cells) = layer.and_then(Layer::cells) else { return model.with(changes) };
    if let Some(values) = &cells.values {
        changes["intGridCsv"] = values.grid.read_block(cells.area).into();
        return model.with(changes);
    }
    let placed = Vec::from_iter(
        cells.tiles.within(cells.area).into_iter().filter_map(|(cell, tile)| Some((cell, tile?))),
    );
    let Some(index) = placed.first().map(|(_, tile)| tile.tileset()) else {
        return model.with(changes);
    };
    let tileset = &level.definitions.tilesets[index];
    let tiles = placed.into_iter().map(|(cell, tile)| {
        let corner = tileset.corner_of(tile.id()).unwrap_or_default();
        skeleton::grid_tile(cell, (tile.id(), corner), [side, size.x])
    });
    changes["gridTiles"] = tiles.collect();
    if let Some(definition) = defs.each("tilesets").get(index)
        && definition.value::<i64>("uid") != model.value("__tilesetDefUid")
    {
        for (key, own) in [
            ("__tilesetDefUid", "uid"),
            ("overrideTilesetUid", "uid"),
            ("__tilesetRelPath", "relPath"),
        ] {
            changes[key] = definition.value(own).unwrap_or_default();
        }
    }
    model.with(changes)
}
