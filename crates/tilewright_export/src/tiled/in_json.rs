//! Carries out a plan on a map in JSON.

use std::{io, path::PathBuf};

use rustc_hash::FxHashSet;
use serde_json::Value as Parsed;
use tilewright_import::resolve;
use tilewright_level::{Layer, Level, Value};

use super::{
    SHARED_STYLE,
    cell_data::Encoding,
    element::Element,
    parts::Parts,
    plan::{LayerPlan, NextIds, plan},
};
use crate::{
    Change, ExportError,
    json::{Item, Json, Members},
    output::failure_at,
    relocation::Relocation,
    splice::Splices,
};

struct Writer<'a> {
    out: Splices<'a>,
    relocation: &'a Relocation<'a>,
    /// What the level's `file` properties name. JSON gives no types to the members of a class.
    files: FxHashSet<PathBuf>,
    plans: std::vec::IntoIter<LayerPlan>,
}

pub(super) fn rewrite(
    text: &str,
    change: Change,
    parts: &mut Parts,
) -> Result<String, ExportError> {
    let (map, relocation) = (Members::of_text(text)?, parts.relocation);
    let counter = |key| map.value(key).unwrap_or(1);
    let next = NextIds { layer: counter("nextlayerid"), object: counter("nextobjectid") };
    let plan = plan(change, count_layers(&map), next, parts).map_err(failure_at(relocation.to))?;

    let files = files_of(change.before);
    let mut writer =
        Writer { out: Splices::new(text), relocation, files, plans: plan.layers.into_iter() };
    for (key, next) in [("nextlayerid", plan.next.layer), ("nextobjectid", plan.next.object)] {
        map.get(key).into_iter().for_each(|old| writer.out.set(old, next));
    }
    writer.relocate(&map);
    let export = map.get("editorsettings").and_then(|settings| settings.members().get("export"));
    writer.out.relocate(export.and_then(|export| export.members().get("target")), relocation);
    writer.edit_list(&map, "tilesets", |_, _| true, &plan.tilesets);
    writer.layers(&map, &plan.on_top).map_err(failure_at(relocation.to))?;
    Ok(writer.out.finish())
}

fn count_layers(parent: &Members) -> usize {
    parent.each("layers").iter().map(|layer| 1 + count_layers(layer)).sum()
}

fn files_of(level: &Level) -> FxHashSet<PathBuf> {
    let tilesets = &level.definitions.tilesets;
    let tiles = tilesets.iter().flat_map(|tileset| tileset.tiles.values());
    let objects = level
        .layers
        .iter()
        .flat_map(Layer::objects)
        .chain(tiles.clone().flat_map(|tile| &tile.shapes));
    let all = (level.layers.iter().map(|layer| &layer.properties))
        .chain([&level.header.properties])
        .chain(objects.map(|object| &object.properties))
        .chain(tilesets.iter().map(|tileset| &tileset.properties))
        .chain(tiles.map(|tile| &tile.properties));
    let values = all.flat_map(|properties| properties.values()).flat_map(Value::flatten);
    values
        .filter_map(|value| if let Value::File(path) = value { Some(path.clone()) } else { None })
        .collect()
}

fn new_item<'a>(element: &Element) -> Item<'a> {
    Item::New(element.to_json().to_string())
}

impl Writer<'_> {
    /// Keeps the references of a map, tileset, layer or object valid, and of all within it but layers.
    fn relocate(&mut self, owner: &Members) {
        for key in ["source", "image", "template"] {
            self.out.relocate(owner.get(key), self.relocation);
        }
        let properties = owner.each("properties");
        // Before Tiled 1.2, properties were one object, with their types in another.
        let old_style = ["properties", "tileproperties"]
            .map(|key| owner.get(key).filter(|all| all.0.starts_with('{')));
        let mut untyped = Vec::from_iter(old_style.into_iter().flatten());
        for property in &properties {
            match property.value::<String>("type").as_deref() {
                Some("file") => self.out.relocate(property.get("value"), self.relocation),
                Some("class" | "list") => untyped.extend(property.get("value")),
                _ => {}
            }
        }
        for text in untyped.into_iter().flat_map(Json::strings) {
            let path = text.parse::<String>().map(|path| resolve(self.relocation.from, &path));
            self.out.relocate(
                path.filter(|path| self.files.contains(path)).map(|_| text),
                self.relocation,
            );
        }
        let lists = ["tilesets", "tiles", "objects", "wangsets", "colors"]
            .into_iter()
            .flat_map(|key| owner.each(key));
        for inner in lists.chain(owner.get("objectgroup").map(Json::members)) {
            self.relocate(&inner);
        }
    }

    fn edit_list(
        &mut self,
        owner: &Members,
        key: &str,
        keep: impl Fn(usize, Json) -> bool,
        new: &[Element],
    ) {
        let old = owner.get(key).map(Json::items).unwrap_or_default().into_iter().enumerate();
        let kept = old.filter(|&(index, item)| keep(index, item)).map(|(_, item)| Item::Kept(item));
        self.out.set_items(owner, key, kept.chain(new.iter().map(new_item)).collect());
    }

    fn layers(&mut self, parent: &Members, on_top: &[Element]) -> io::Result<()> {
        let mut items = Vec::new();
        for layer in parent.each("layers") {
            let plan = self.plans.next().unwrap_or_default();
            self.layers(&layer, &[])?;
            if plan.remove {
                continue;
            }
            self.relocate(&layer);
            self.change_layer(&layer, &plan)?;
            items.push(Item::Kept(layer.whole));
            let style = || {
                SHARED_STYLE.into_iter().filter_map(|key| Some((key, layer.value::<Parsed>(key)?)))
            };
            let styled =
                |above| style().fold(above, |above: Element, (key, value)| above.with(key, value));
            items.extend(plan.above.into_iter().map(|above| new_item(&styled(above))));
        }
        self.out.set_items(
            parent,
            "layers",
            items.into_iter().chain(on_top.iter().map(new_item)).collect(),
        );
        Ok(())
    }

    fn change_layer(&mut self, layer: &Members, plan: &LayerPlan) -> io::Result<()> {
        if let Some(gids) = &plan.gids {
            let [encoding, compression] =
                ["encoding", "compression"].map(|key| layer.value::<String>(key));
            let encoding = Encoding(
                encoding.as_deref().unwrap_or("csv"),
                compression.as_deref().unwrap_or_default(),
            );
            let mut data = encoding.data(gids)?.to_json();
            match gids.area {
                None => self.out.set_member(
                    layer,
                    "chunks",
                    data.get("chunks").unwrap_or(&Parsed::Array(Vec::new())),
                ),
                Some(_) => self.out.set_member(layer, "data", data["data"].take()),
            }
        }
        if !plan.properties.is_empty() {
            if layer.get("properties").is_some_and(|old| old.0.starts_with('{')) {
                return Err(io::Error::other(
                    "its properties are from before Tiled 1.2; save it from a newer one",
                ));
            }
            let stays = |_, old: Json| {
                let name = old.members().value::<Parsed>("name");
                plan.properties.iter().all(|new| Some(new.get("name")) != name.as_ref())
            };
            self.edit_list(layer, "properties", stays, &plan.properties);
        }
        self.edit_list(
            layer,
            "objects",
            |index, _| plan.kept_objects.get(index) != Some(&false),
            &plan.new_objects,
        );
        Ok(())
    }
}
