//! LDtk's projects and external levels.

mod auto_rules;
mod new_project;
mod only_level;
mod pieces;
mod sheet;
mod skeleton;

use std::path::PathBuf;

use rustc_hash::FxHashSet;
use serde_json::Value;
use tilewright_import::resolve;
use tilewright_level::{AutoLayer, Cells, Key, Layer, Level};

use self::pieces::PieceLayers;
pub(crate) use self::{new_project::new_project, only_level::like_model};
use crate::{
    Change, ExportError,
    json::{Json, Members},
    output::read,
    relocation::Relocation,
    splice::Splices,
};

struct Writer<'a> {
    relocation: &'a Relocation<'a>,
    pieces: PieceLayers,
    /// The values of `FilePath` fields, which the table of contents repeats without their types.
    file_fields: FxHashSet<String>,
}

pub(crate) fn rewrite(
    text: &str,
    changes: &[Change],
    relocation: &Relocation,
    companions: &mut Vec<(PathBuf, Vec<u8>)>,
) -> Result<String, ExportError> {
    let (project, mut out) = (Members::of_text(text)?, Splices::new(text));
    let defs = project.get("defs").unwrap_or(Json("{}")).members();
    let pieces = PieceLayers::define(&mut out, (&project, &defs), changes, relocation, companions)?;
    let mut writer = Writer { relocation, pieces, file_fields: FxHashSet::default() };
    writer.relocate_definitions(&mut out, &defs);

    for (level, &change) in levels_of(&project).zip(changes) {
        writer.level(&mut out, &level, change);
        let Some(old) = external_file(&level) else { continue };
        // The editor keeps external levels in a folder with the project's name.
        let old = resolve(relocation.from, &old);
        let new = relocation.to.with_extension("").join(old.file_name().unwrap_or_default());
        let reference = Value::from(relocation.reference_to(&new));
        out.set_member(&level, "externalRelPath", &reference);

        let text = read(&old)?;
        let (level, mut out) = (Members::of_text(&text)?, Splices::new(&text));
        writer.level(&mut out, &level, change);
        level
            .get("externalRelPath")
            .filter(|path| path.0 != "null")
            .into_iter()
            .for_each(|path| out.set(path, &reference));
        companions.push((new, out.finish().into_bytes()));
    }
    let contents = project.each("toc").into_iter().flat_map(|entry| entry.each("instancesData"));
    for value in contents.filter_map(|instance| instance.get("fields")).flat_map(Json::strings) {
        out.relocate(Some(value).filter(|value| writer.file_fields.contains(value.0)), relocation);
    }
    Ok(out.finish())
}

impl Writer<'_> {
    fn relocate_definitions(&self, out: &mut Splices, defs: &Members) {
        for (list, key) in [("tilesets", "relPath"), ("externalEnums", "externalRelPath")] {
            defs.each(list)
                .iter()
                .for_each(|definition| out.relocate(definition.get(key), self.relocation));
        }
        let of_entities =
            defs.each("entities").into_iter().flat_map(|entity| entity.each("fieldDefs"));
        for field in defs.each("levelFields").into_iter().chain(of_entities).filter(names_files) {
            let default =
                field.get("defaultOverride").and_then(|default| default.members().get("params"));
            default
                .into_iter()
                .flat_map(Json::strings)
                .for_each(|path| out.relocate(Some(path), self.relocation));
        }
    }

    fn relocate_fields(&mut self, out: &mut Splices, owner: &Members) {
        for field in owner.each("fieldInstances").into_iter().filter(names_files) {
            let saved =
                field.each("realEditorValues").into_iter().filter_map(|value| value.get("params"));
            for path in saved.chain(field.get("__value")).flat_map(Json::strings) {
                self.file_fields.insert(path.0.to_owned());
                out.relocate(Some(path), self.relocation);
            }
        }
    }

    fn level(&mut self, out: &mut Splices, level: &Members, change: Change) {
        out.relocate(level.get("bgRelPath"), self.relocation);
        self.relocate_fields(out, level);
        let instances = level.each("layerInstances");
        // A repeated layer finds the first one, whose tiles are not its own.
        let mut written = FxHashSet::default();
        for instance in &instances {
            out.relocate(instance.get("__tilesetRelPath"), self.relocation);
            instance
                .each("entityInstances")
                .iter()
                .for_each(|entity| self.relocate_fields(out, entity));
            let [before, after] =
                [change.before, change.after].map(|level| layer_of(level, instance, "layerDefUid"));
            if let Some((layer, cells)) = after.and_then(|layer| Some((layer, layer.cells()?)))
                && let Some(auto) = &cells.auto
                && written.insert(&layer.key)
                && before.and_then(Layer::cells).is_none_or(|old| old.loose != cells.loose)
            {
                let start =
                    out.range_of(instance.get("autoLayerTiles").unwrap_or(instance.whole).0).start;
                let tiles = auto_tiles(change.after, layer, cells, auto);
                out.set_member(instance, "autoLayerTiles", list(&tiles, &out.line_break_at(start)));
            }
        }
        self.pieces.add_instances(out, level, &instances, change.after);
    }
}

fn levels_of<'a>(project: &Members<'a>) -> impl Iterator<Item = Members<'a>> {
    let in_worlds = project.each("worlds").into_iter().flat_map(|world| world.each("levels"));
    project.each("levels").into_iter().chain(in_worlds)
}

/// The reference to the file that holds a level's layers, unless the project does.
fn external_file(level: &Members) -> Option<String> {
    let inline = level.get("layerInstances").is_some_and(|layers| layers.0.starts_with('['));
    level.value("externalRelPath").filter(|_| !inline)
}

/// The first uid that nothing has, even if `nextUid` lags behind after a merge.
fn next_uid(project: &Members, defs: &Members) -> i64 {
    let definitions = defs.each("tilesets").into_iter().chain(defs.each("layers"));
    let known = definitions.filter_map(|definition| definition.value::<i64>("uid"));
    known.map(|uid| uid.saturating_add(1)).chain(project.value("nextUid")).max().unwrap_or(1)
}

fn names_files(field: &Members) -> bool {
    matches!(field.value::<String>("__type").as_deref(), Some("FilePath" | "Array<FilePath>"))
}

/// The layer whose uid an object holds under `key`.
fn layer_of<'a>(level: &'a Level, object: &Members, key: &str) -> Option<&'a Layer> {
    Some(&level.layers[level.index_of(&Key::new(object.get(key)?.0))?])
}

/// In the editor's order, and spelt as it spells them.
fn auto_tiles(level: &Level, layer: &Layer, cells: &Cells, auto: &AutoLayer) -> Vec<String> {
    let mut tiles: Vec<_> = cells.loose.iter().collect();
    tiles.sort_by_key(|loose| (loose.order, loose.cell.y, loose.cell.x));
    let spell = |loose: &tilewright_level::LooseTile| {
        let (tile, origin) = (loose.tile, loose.origin().as_i64vec2());
        let px = loose.cell * layer.geometry.cell_size.as_ivec2() + loose.offset.as_ivec2();
        let src =
            level.definitions.tilesets[tile.tileset()].corner_of(tile.id()).unwrap_or_default();
        let flips = u8::from(tile.flip().horizontal) + 2 * u8::from(tile.flip().vertical);
        let (rule, alpha) =
            auto.rule_of(loose.order).map_or((0, 1.0), |rule| (rule.uid, rule.opacity));
        let (id, number) = (tile.id(), origin.x + origin.y * i64::from(cells.area.max.x));
        format!(
            r#"{{ "px": [{},{}], "src": [{},{}], "f": {flips}, "t": {id}, "d": [{rule},{number}], "a": {alpha} }}"#,
            px.x, px.y, src.x, src.y
        )
    };
    tiles.into_iter().map(spell).collect()
}

/// One item a line, unless the file has no lines.
fn list(items: &[String], line: &str) -> String {
    match (items, line) {
        ([], _) | (_, "") => format!("[{}]", items.join(",")),
        _ => format!("[{line}\t{}{line}]", items.join(&format!(",{line}\t"))),
    }
}
