//! What differs between two versions. Levels, layers and objects are matched by their keys.

use std::{collections::BTreeSet, sync::Arc};

use serde::Serialize;
use tilewright_level::{Cells, Layer, Level, Object, PixelRect};
use tilewright_rules::{Paths, Place};

use super::{
    cells::{self, CellChanges},
    facts::{self, Facts},
    pairs::{Pair, Pairs, Status, status},
};

/// One thing that is said differently of a level, layer or object.
#[derive(Serialize)]
pub(super) struct Detail {
    pub what: String,
    pub old: Option<String>,
    pub new: Option<String>,
}

#[derive(Serialize)]
pub(super) struct LevelChange<'a> {
    pub name: &'a str,
    pub status: Status,
    pub details: Vec<Detail>,
    pub layers: Vec<LayerChange<'a>>,
    pub objects: Vec<ObjectChange<'a>>,
    pub routes: Vec<RouteChange>,
    #[serde(skip)]
    pub versions: Pair<&'a Level>,
}

#[derive(Serialize)]
pub(super) struct LayerChange<'a> {
    pub name: &'a str,
    pub status: Status,
    pub details: Vec<Detail>,
    pub cells: CellChanges,
    #[serde(skip)]
    pub versions: Pair<&'a Layer>,
}

#[derive(Serialize)]
pub(super) struct ObjectChange<'a> {
    pub id: &'a str,
    pub name: &'a str,
    pub status: Status,
    pub layer: &'a str,
    pub cell: [i32; 2],
    pub details: Vec<Detail>,
    #[serde(skip)]
    pub bounds: Pair<PixelRect>,
}

/// The steps from one start to an end. A version that lacks the start, or a way, has none.
#[derive(Serialize)]
pub(super) struct RouteChange {
    pub start: [i32; 2],
    pub status: Status,
    pub old: Option<u32>,
    pub new: Option<u32>,
}

fn details(versions: Pair<Facts>) -> Vec<Detail> {
    let [Some(old), Some(new)] = versions else { return Vec::new() };
    let names = BTreeSet::from_iter(old.keys().chain(new.keys()));
    let differing = names.into_iter().filter(|&name| old.get(name) != new.get(name));
    differing
        .map(|name| Detail {
            what: name.clone(),
            old: old.get(name).cloned(),
            new: new.get(name).cloned(),
        })
        .collect()
}

pub(super) fn between<'a>(old: &'a [Arc<Level>], new: &'a [Arc<Level>]) -> Vec<LevelChange<'a>> {
    let named = [old, new]
        .iter()
        .copied()
        .flatten()
        .any(|level| level.header.key.id() != level.header.name);
    let all = [old, new].map(|levels| Vec::from_iter(levels.iter().map(|level| &**level)));
    let pairs = Pairs::unmatched(all).by(|level| Some(named.then_some(&level.header.key)));
    // The levels of an LDtk project share their definitions, which are told of once.
    let mut told = None;
    let change = |versions: Pair<&'a Level>| {
        let mut shared = Vec::new();
        if let [Some(old), Some(new)] = versions
            && told.replace(Arc::as_ptr(&new.definitions)) != told
        {
            shared = details(
                [(old, new), (new, old)]
                    .map(|(own, other)| Some(facts::of_definitions(own, other))),
            );
        }
        level(versions, named, shared)
    };
    pairs.0.into_iter().filter_map(change).collect()
}

fn level(versions: Pair<&Level>, named: bool, shared: Vec<Detail>) -> Option<LevelChange<'_>> {
    let mut change = LevelChange {
        name: &versions[1].or(versions[0])?.header.name,
        status: status(&versions),
        details: details(versions.map(|level| Some(facts::of_level(level?, named)))),
        layers: Vec::new(),
        objects: Vec::new(),
        routes: routes(versions),
        versions,
    };
    let [Some(old), Some(new)] = versions else { return Some(change) };
    change.details.extend(shared);
    let layers =
        Pairs::unmatched([old, new].map(|level| level.layers.iter().enumerate().collect()))
            .by(|(_, layer)| Some(&layer.key))
            // An editor gives ids to the layers of an old file when it saves it.
            .by(|(_, layer)| Some(&layer.name))
            .0;
    let kept = Vec::from_iter(layers.iter().filter_map(|pair| Some([pair[0]?, pair[1]?])));
    if !kept.is_sorted_by_key(|[(index, _), _]| index) {
        let [old, new] = [0, 1].map(|side| {
            let order =
                BTreeSet::from_iter(kept.iter().map(|pair| (pair[side].0, &pair[side].1.name)));
            Some(Vec::from_iter(order.into_iter().map(|(_, name)| name.as_str())).join(", "))
        });
        change.details.push(Detail { what: "order of layers".to_owned(), old, new });
    }
    let layers = layers.into_iter().map(|pair| pair.map(|layer| Some(layer?.1)));
    change.layers = layers.filter_map(|pair| layer(pair, [old, new])).collect();
    change.objects = objects([old, new]);
    let same = change.details.is_empty()
        && change.layers.is_empty()
        && change.objects.is_empty()
        && change.routes.is_empty();
    (!same).then_some(change)
}

fn layer<'a>(versions: Pair<&'a Layer>, levels: [&Level; 2]) -> Option<LayerChange<'a>> {
    let none = Cells::default();
    let [old, new] = [0, 1].map(|side| {
        (versions[side].and_then(Layer::cells).unwrap_or(&none), &*levels[side].definitions)
    });
    let change = LayerChange {
        name: &versions[1].or(versions[0])?.name,
        status: status(&versions),
        details: details([0, 1].map(|side| Some(facts::of_layer(versions[side]?, levels[side])))),
        cells: cells::between(old, new),
        versions,
    };
    (change.status != Status::Changed || !change.details.is_empty() || !change.cells.all.is_empty())
        .then_some(change)
}

fn objects(levels: [&Level; 2]) -> Vec<ObjectChange<'_>> {
    let all = levels.map(|level| {
        Vec::from_iter(level.layers.iter().flat_map(|layer| {
            layer
                .objects()
                .iter()
                .enumerate()
                .map(move |(index, object)| (&object.value, layer, level, index))
        }))
    });
    let facts = |(object, layer, level, _): (&Object, &Layer, &Level, _)| {
        facts::of_object(object, layer, level)
    };
    let lacks_ids = all.iter().flatten().any(|(object, ..)| object.key.is_made_up());
    let pairs = Pairs::unmatched(all)
        .by(|(object, ..)| (!object.key.is_made_up()).then_some(&object.key))
        .by(|placed| lacks_ids.then(|| facts(placed)))
        .by(|(object, ..)| lacks_ids.then_some((&object.name, &object.class)));
    let mut previous = None;
    let changes = pairs.0.into_iter().filter_map(|pair| {
        let (object, layer, ..) = pair[1].or(pair[0])?;
        let mut details = details(pair.map(|placed| placed.map(facts)));
        if let Some((_, old, _, index)) =
            pair[1].and(pair[0]).filter(|(_, old, ..)| old.key == layer.key)
        {
            // A layer's new name is no change to its objects.
            details.retain(|detail| detail.what != "layer");
            let other = previous.replace((&old.key, index, object.key.id()));
            if let Some((.., id)) =
                other.filter(|&(key, other, _)| *key == old.key && other > index)
            {
                let [old, new] =
                    ["before", "after"].map(|side| Some(format!("{side} object {id}")));
                details.push(Detail { what: "order".to_owned(), old, new });
            }
        }
        (status(&pair) != Status::Changed || !details.is_empty()).then(|| ObjectChange {
            id: object.key.id(),
            name: object.label(),
            status: status(&pair),
            layer: &layer.name,
            cell: layer.geometry.cell_at(object.middle(layer.geometry)).into(),
            details,
            bounds: pair
                .map(|placed| placed.map(|(object, layer, ..)| object.bounds(layer.geometry))),
        })
    });
    changes.collect()
}

fn routes(versions: Pair<&Level>) -> Vec<RouteChange> {
    let all = versions.map(|level| {
        let Some(paths) = level.map(Paths::new) else { return Vec::new() };
        let route = |&start: &Place| (start.cell, paths.steps_from(start));
        Vec::from_iter(paths.starts().iter().map(route))
    });
    let changes = Pairs::unmatched(all)
        .by(|(start, _)| Some(start))
        .0
        .into_iter()
        .filter(|pair| pair[0] != pair[1])
        .filter_map(|pair| {
            let [old, new] = pair.map(|route| route.and_then(|(_, steps)| steps));
            Some(RouteChange {
                start: pair[1].or(pair[0])?.0.into(),
                status: status(&pair),
                old,
                new,
            })
        });
    changes.collect()
}
