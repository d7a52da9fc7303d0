//! Tiled's AutoMapping rules, read with the map that they serve.

mod list;
mod options;
mod recognition;
mod rule_map;
mod target;

use std::{path::PathBuf, sync::Arc};

use rustc_hash::FxHashMap;
use tilewright_level::{Code, Diagnostic, KeyMaker, Level, Source};

pub(crate) use self::recognition::is_rule_map;
use self::target::Target;
use super::{map, tilesets::Tilesets, types::Types};
use crate::{
    Files, config::AutoMapping, importer::Importer, paths::stem_of, reference::Reference, text,
};

/// The rule maps that have been read, so that the maps of a world share them.
#[derive(Default)]
pub(super) struct RuleMapFiles(FxHashMap<PathBuf, Option<Level>>);

impl RuleMapFiles {
    /// Gives a map its rules, with the tilesets and the empty layers that they write with and to.
    pub(super) async fn attach(
        &mut self,
        importer: &mut Importer<'_, impl Files>,
        (level, text): (&mut Level, &str),
        types: &Types,
        tilesets: &mut Tilesets<'_>,
    ) {
        if matches!(importer.automap(), AutoMapping::Off) {
            return;
        }
        let known_faults = importer.diagnostics.len();
        // Rule maps have no rules of their own, so no map ever depends on itself.
        let paths = match is_rule_map(text) {
            true => Ok(Vec::new()),
            false => list::rule_maps_of(importer, &level.header.source, types).await,
        };
        let mut whole = paths.is_ok();
        let (mut rule_maps, mut keys) = (Vec::new(), KeyMaker::default());
        let mut target = Target::new(level);
        for path in importer.keep(paths).unwrap_or_default() {
            if !self.0.contains_key(&path.path) {
                let read = read(importer, &path, types, tilesets).await;
                self.0.insert(path.path.clone(), importer.keep(read));
            }
            let key = keys.next(&stem_of(&path));
            let rules = self.0[&path.path].as_ref();
            let converted = rules.map(|rules| rule_map::convert(key, rules, &mut target));
            match converted.and_then(|converted| importer.keep(converted)) {
                Some(converted) => rule_maps.push(converted),
                None => whole = false,
            }
            if target.has_too_many_rule_cells() {
                break;
            }
        }
        for fault in &mut importer.diagnostics[known_faults..] {
            // A fault in its rules is the map's.
            fault.location.level = None;
            whole &= fault.code != Code::TileOutOfRange;
        }
        whole &= self.0.values().flatten().all(|rules| !rules.definitions.lacks_roles);
        Arc::make_mut(&mut level.definitions).rule_maps = whole.then(|| rule_maps.into());
    }
}

async fn read(
    importer: &mut Importer<'_, impl Files>,
    path: &Reference,
    types: &Types,
    tilesets: &mut Tilesets<'_>,
) -> Result<Level, Diagnostic> {
    let bytes = importer.read("rule map", path).await?;
    let file = Source::file(&path.path);
    map::read(importer, &text::decode(&bytes, &file)?, &file, types, tilesets).await
}

fn bad_rules(at: impl Into<tilewright_level::Location>, message: impl Into<String>) -> Diagnostic {
    Diagnostic::new(Code::BadRuleMap, at, message)
}
