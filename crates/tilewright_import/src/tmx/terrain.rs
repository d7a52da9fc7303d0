//! Terrain sets, in the forms of all versions: `tiled` reads only the newest.

use std::collections::BTreeMap;

use tilewright_level::{Diagnostic, Spot, Terrain, TerrainKind, TerrainSet, Transforms};

use super::element::{Element, Nodes};
use crate::limits;

/// What a tileset says about terrain, in whatever order it comes.
#[derive(Default)]
pub(super) struct TerrainNotes {
    sets: Vec<TerrainSet>,
    /// Before 1.5, a tileset had one list of corner terrains, and each tile named its own.
    old_terrains: Vec<Terrain>,
    old_tiles: BTreeMap<u32, [u8; 8]>,
    transforms: Transforms,
    prefers_untransformed: bool,
}

impl TerrainNotes {
    /// Reads the inside of `<wangsets>`, `<terraintypes>` or `<transformations>`.
    pub(super) fn read(&mut self, element: &Element, nodes: &mut Nodes) -> Result<(), Diagnostic> {
        if element.name == "transformations" {
            let [rotate, flip_x, flip_y, untransformed] =
                ["rotate", "hflip", "vflip", "preferuntransformed"].map(|name| element.flag(name));
            self.transforms = Transforms { rotate, flip_x, flip_y };
            self.prefers_untransformed = untransformed;
        }
        while let Some(child) = nodes.child()? {
            if child.name == "wangset" {
                self.sets.push(read_set(&child, nodes)?);
                continue;
            }
            if child.name == "terrain" {
                add_terrain(&mut self.old_terrains, &child)?;
            }
            nodes.finish()?;
        }
        Ok(())
    }

    /// Takes the `terrain` of a tile: top left, top right, bottom left, bottom right, from 0.
    pub(super) fn note_tile(&mut self, id: u32, corners: &str) {
        let mut spots = [0; 8];
        let order = [Spot::NorthWest, Spot::NorthEast, Spot::SouthWest, Spot::SouthEast];
        for (spot, number) in order.into_iter().zip(corners.split(',')) {
            spots[spot as usize] =
                number.trim().parse().map_or(0, |number: u8| number.wrapping_add(1));
        }
        self.old_tiles.insert(id, spots);
    }

    pub(super) fn sets(&self) -> impl Iterator<Item = TerrainSet> {
        let old = (!self.old_terrains.is_empty()).then(|| TerrainSet {
            terrains: self.old_terrains.clone(),
            tiles: self.old_tiles.clone(),
            ..blank_set("Terrains", TerrainKind::Corner)
        });
        self.sets.iter().cloned().chain(old).map(|mut set| {
            let (kind, count) = (set.kind, set.terrains.len());
            set.tiles.retain(|_, spots| {
                for (number, spot) in spots.iter_mut().zip(Spot::ALL) {
                    *number *= u8::from(kind.uses(spot) && usize::from(*number) <= count);
                }
                *spots != [0; 8]
            });
            let (transforms, prefers_untransformed) = (self.transforms, self.prefers_untransformed);
            TerrainSet { transforms, prefers_untransformed, ..set }
        })
    }
}

fn blank_set(name: &str, kind: TerrainKind) -> TerrainSet {
    TerrainSet {
        name: name.to_owned(),
        kind,
        terrains: Vec::new(),
        tiles: BTreeMap::new(),
        transforms: Transforms::default(),
        prefers_untransformed: false,
    }
}

/// Returns the new terrain's number.
fn add_terrain(terrains: &mut Vec<Terrain>, element: &Element) -> Result<u8, Diagnostic> {
    if terrains.len() == limits::TERRAINS {
        return Err(limits::exceeded(&element.source, "the number of terrains", limits::TERRAINS));
    }
    let name = element.get("name").unwrap_or_default().to_owned();
    terrains.push(Terrain { name, probability: element.number("probability")?.unwrap_or(1.0) });
    Ok(terrains.len() as u8)
}

fn read_set(element: &Element, nodes: &mut Nodes) -> Result<TerrainSet, Diagnostic> {
    let mut set = blank_set(element.get("name").unwrap_or_default(), TerrainKind::Mixed);
    // Before 1.5, edges and corners numbered their colours apart.
    let (mut of_edges, mut of_corners) = (Vec::new(), Vec::new());
    while let Some(child) = nodes.child()? {
        match child.name.as_str() {
            "wangcolor" => _ = add_terrain(&mut set.terrains, &child)?,
            "wangedgecolor" => of_edges.push(add_terrain(&mut set.terrains, &child)?),
            "wangcornercolor" => of_corners.push(add_terrain(&mut set.terrains, &child)?),
            // Those versions also listed the flipped forms of a tile.
            "wangtile" if !["hflip", "vflip", "dflip"].iter().any(|flip| child.flag(flip)) => {
                let spots = child.get("wangid").and_then(spots);
                let spots = spots.ok_or_else(|| child.bad_value("wangid"))?;
                set.tiles.insert(child.number("tileid")?.unwrap_or(0), spots);
            }
            _ => {}
        }
        nodes.finish()?;
    }
    set.kind = match (element.get("type"), of_edges.is_empty(), of_corners.is_empty()) {
        (Some("corner"), ..) | (None, true, false) => TerrainKind::Corner,
        (Some("edge"), ..) | (None, false, true) => TerrainKind::Edge,
        _ => TerrainKind::Mixed,
    };
    if !of_edges.is_empty() || !of_corners.is_empty() {
        for (number, spot) in
            set.tiles.values_mut().flat_map(|spots| spots.iter_mut().zip(Spot::ALL))
        {
            let numbers = if spot.is_corner() { &of_corners } else { &of_edges };
            *number = numbers.get(usize::from(*number).wrapping_sub(1)).copied().unwrap_or(0);
        }
    }
    Ok(set)
}

/// Eight numbers, or before 1.5 one hexadecimal number whose last digit is north.
fn spots(wang_id: &str) -> Option<[u8; 8]> {
    if let Some(digits) = wang_id.trim().strip_prefix("0x") {
        let packed = u32::from_str_radix(digits, 16).ok()?;
        return Some(std::array::from_fn(|spot| (packed >> (4 * spot) & 15) as u8));
    }
    let numbers = wang_id.split(',').map(|number| number.trim().parse().ok());
    numbers.collect::<Option<Vec<_>>>()?.try_into().ok()
}
