//! What differs between two versions. Levels, layers and objects are matched by their keys.

use std::{
    collections::{BTreeSet, HashMap, HashSet},
    hash::Hash,
    sync::Arc,
};

use serde::Serialize;
use tilewright_level::{Cells, IVec2, Layer, Level, Object, PixelRect};
use tilewright_rules::{Paths, Place};

use super::{
    cells::{self, CellChanges},
    facts::{self, Facts},
};

#[derive(Serialize, Clone, Copy, PartialEq, Eq)]
#[serde(rename_all = "lowercase")]
pub(super) enum Status {
    Added,
    Removed,
    Changed,
}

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

/// The old and the new one, of which one can be missing.
pub(super) type Pair<T> = [Option<T>; 2];

/// In the new order, with what is gone at the end.
fn paired<T: Copy, K: Eq + Hash>([old, new]: [Vec<T>; 2], key: impl Fn(T) -> K) -> Vec<Pair<T>> {
    let mut unmatched: HashMap<_, _> = old.iter().map(|&item| (key(item), item)).collect();
    let mut pairs: Vec<_> =
        new.into_iter().map(|item| [unmatched.remove(&key(item)), Some(item)]).collect();
    pairs.extend(
        old.into_iter()
            .filter(|&item| unmatched.contains_key(&key(item)))
            .map(|item| [Some(item), None]),
    );
    pairs
}

fn status<T>(pair: &Pair<T>) -> Status {
    match pair {
        [None, _] => Status::Added,
        [_, None] => Status::Removed,
        _ => Status::Changed,
    }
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
    let pairs = paired(all, |level| named.then_some(&level.header.key));
    pairs.into_iter().filter_map(|versions| level(versions, named)).collect()
}

fn level(versions: Pair<&Level>, named: bool) -> Option<LevelChange<'_>> {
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
    let layers =
        paired([old, new].map(|level| level.layers.iter().collect()), |layer: &Layer| &layer.key);
    let common: HashSet<_> =
        layers.iter().filter_map(|pair| pair[0].and(pair[1])).map(|layer| &layer.key).collect();
    let order = [old, new].map(|level| {
        Vec::from_iter(level.layers.iter().filter(|layer| common.contains(&layer.key)))
    });
    if order[0].iter().zip(&order[1]).any(|(old, new)| old.key != new.key) {
        let [old, new] = order.map(|layers| {
            Some(Vec::from_iter(layers.iter().map(|layer| layer.name.as_str())).join(", "))
        });
        change.details.push(Detail { what: "order of layers".to_owned(), old, new });
    }
    change.layers = layers.into_iter().filter_map(|pair| layer(pair, [old, new])).collect();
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
        let layers = level.layers.iter();
        Vec::from_iter(layers.flat_map(|layer| {
            layer.objects().iter().map(move |object| (&object.value, layer, level))
        }))
    });
    let pairs = paired(all, |(object, ..): (&Object, _, _)| &object.key).into_iter();
    let changes = pairs.filter_map(|pair| {
        let (object, layer, _) = pair[1].or(pair[0])?;
        let mut details = details(pair.map(|placed| {
            placed.map(|(object, layer, level)| facts::of_object(object, layer, level))
        }));
        // A layer's new name is no change to its objects.
        details.retain(|detail| {
            detail.what != "layer" || pair[0].is_some_and(|(_, old, _)| old.key != layer.key)
        });
        (status(&pair) != Status::Changed || !details.is_empty()).then(|| ObjectChange {
            id: object.key.id(),
            name: if object.name.is_empty() { &object.class } else { &object.name },
            status: status(&pair),
            layer: &layer.name,
            cell: layer.geometry.cell_at(object.bounds(layer.geometry).center()).into(),
            details,
            bounds: pair
                .map(|placed| placed.map(|(object, layer, _)| object.bounds(layer.geometry))),
        })
    });
    changes.collect()
}

fn routes(versions: Pair<&Level>) -> Vec<RouteChange> {
    let all = versions.map(|level| {
        let paths = level.map(Paths::new).unwrap_or_default();
        let route = |&start: &Place| {
            (
                (start.cell, level.map(|level| &level.layers[start.layer].key)),
                paths.steps_from(start),
            )
        };
        Vec::from_iter(paths.starts().iter().map(route))
    });
    let changes = paired(all, |(start, _): ((IVec2, _), _)| start)
        .into_iter()
        .filter(|pair| pair[0] != pair[1])
        .filter_map(|pair| {
            let [old, new] = pair.map(|route| route.and_then(|(_, steps)| steps));
            Some(RouteChange {
                start: pair[1].or(pair[0])?.0.0.into(),
                status: status(&pair),
                old,
                new,
            })
        });
    changes.collect()
}
