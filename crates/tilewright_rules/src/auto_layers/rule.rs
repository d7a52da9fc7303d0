//! One of LDtk's rules, made ready for one layer.

use glam::{DVec2, IVec2};
use tilewright_level::{
    AutoLayer, AutoRule, Checker, Flip, LooseTile, Tile, Tileset, Values, ones,
};

use super::noise::{hash, perlin};
use crate::{
    intern::intern,
    window::{Beyond, Term, Window},
};

/// What all rules of a layer share.
pub(super) struct Setting<'a> {
    pub auto: &'a AutoLayer,
    pub tileset: &'a Tileset,
    pub cell_size: IVec2,
    pub tile_pivot: DVec2,
}

#[derive(Debug)]
pub(super) struct Rule {
    definition: AutoRule,
    /// Its place among the layer's rules.
    index: usize,
    layer_seed: i64,
    cell_size: IVec2,
    /// In the order in which they are tried.
    mirrors: Vec<Mirror>,
    choices: Vec<Choice>,
}

#[derive(Debug)]
struct Mirror {
    flip: Flip,
    terms: Vec<Term>,
}

#[derive(Debug)]
struct Choice {
    /// Each with its shift in pixels.
    tiles: Vec<(Tile, IVec2)>,
    /// It hides what later rules would draw, so they skip its cell.
    closes: bool,
}

impl Rule {
    pub(super) fn new(index: usize, setting: &Setting, planes: &mut Vec<Values>) -> Self {
        let rule = &setting.auto.rules[index];
        let flips = [(false, false), (true, false), (false, true), (true, true)].into_iter();
        let flips = flips.filter(|&(x, y)| (rule.mirrors.x || !x) && (rule.mirrors.y || !y));
        let mirror = |(horizontal, vertical)| {
            let flip = Flip { horizontal, vertical, ..Flip::NONE };
            let terms = rule.terms.iter().map(|term| Term {
                plane: intern(planes, term.values.clone()),
                offset: flip.apply(term.offset),
                present: term.present,
                beyond: Beyond::passes_if(
                    rule.outside.is_some_and(|value| term.values.contains(value) == term.present),
                ),
            });
            Mirror { flip, terms: terms.collect() }
        };
        Self {
            definition: rule.clone(),
            index,
            layer_seed: setting.auto.seed,
            cell_size: setting.cell_size,
            mirrors: flips.map(mirror).collect(),
            choices: rule.choices.iter().map(|ids| Choice::new(ids, rule, setting)).collect(),
        }
    }

    pub(super) fn terms(&self) -> impl Iterator<Item = &Term> {
        self.mirrors.iter().flat_map(|mirror| &mirror.terms)
    }

    /// Adds its tiles for the `open` cells east of `start`, and returns the cells that it closes.
    #[inline]
    pub(super) fn run(
        &self,
        window: &Window,
        start: IVec2,
        open: u32,
        out: &mut Vec<LooseTile>,
    ) -> u32 {
        let mut matched = [0; 4];
        for (cells, mirror) in matched.iter_mut().zip(&self.mirrors) {
            *cells = window.matches(&mirror.terms, start.y, open);
        }
        let mut closed = 0;
        for x in ones(matched.iter().fold(0, |any, cells| any | cells)) {
            let (cell, first) = (start + IVec2::X * x, out.len());
            if !self.may_run_at(cell) {
                continue;
            }
            let mirrors = self.mirrors.iter().zip(matched).filter(|(_, cells)| cells >> x & 1 == 1);
            for (mirror, _) in mirrors.take(if self.definition.one_mirror { 1 } else { 4 }) {
                closed |= u32::from(self.place(cell, mirror.flip, first, out)) << x;
            }
        }
        closed
    }

    fn may_run_at(&self, cell: IVec2) -> bool {
        let AutoRule { modulo, phase, checker, chance, noise, uid, .. } = self.definition;
        let counted = match checker {
            Checker::None => cell - phase,
            Checker::Horizontal => IVec2::new(cell.x + cell.y / modulo.y % 2, cell.y - phase.y),
            Checker::Vertical => IVec2::new(cell.x - phase.x, cell.y + cell.x / modulo.x % 2),
        };
        let seed = |own: i64| self.layer_seed.wrapping_add(own);
        (modulo == IVec2::ONE || counted % modulo == IVec2::ZERO)
            && (chance >= 1.0 || f64::from(hash(seed(uid), cell, 100)) < chance * 100.0)
            && noise.is_none_or(|noise| {
                perlin(seed(noise.seed), cell.as_dvec2() * noise.scale, noise.octaves) >= 0.0
            })
    }

    /// Adds the tiles of one match, and says whether they close its cell. The tiles that the rule
    /// has given to this cell start at `first`.
    fn place(&self, cell: IVec2, flip: Flip, first: usize, out: &mut Vec<LooseTile>) -> bool {
        let rule = &self.definition;
        let seed = self.layer_seed.wrapping_add(rule.uid);
        let number = i64::from(flip.horizontal) + 2 * i64::from(flip.vertical);
        let own_seed = seed.wrapping_add(number * i64::from(rule.picks_by_mirror));
        let pick = |seed, count: i32| if count > 1 { hash(seed, cell, count as u32) } else { 0 };
        let choice = &self.choices[pick(own_seed, self.choices.len() as i32) as usize];
        let [least, most] = rule.jitter;
        let spread = most - least + 1;
        let jitter = [pick(own_seed, spread.x), pick(seed.wrapping_add(1), spread.y)];
        let shift = rule.shift + least + glam::UVec2::from(jitter).as_ivec2();
        let corner = cell.saturating_mul(self.cell_size).min(IVec2::splat(1 << 28));
        for &(tile, offset) in &choice.tiles {
            let pixel = corner + flip.apply(offset + shift);
            let order = AutoLayer::order(self.index, cell, out.len() - first);
            let placed = LooseTile::at_pixel(
                pixel,
                self.cell_size,
                tile.with_flip(flip),
                rule.opacity as f32,
                order,
            );
            out.push(placed.placed_from(cell));
        }
        choice.closes
    }
}

impl Choice {
    fn new(ids: &[u32], rule: &AutoRule, setting: &Setting) -> Self {
        let tileset = setting.tileset;
        let columns = tileset.sheet.map_or(1, |sheet| sheet.grid.x.max(1));
        let place = |id: &u32| DVec2::new((id % columns).into(), (id / columns).into());
        let [least, most] = [DVec2::min, DVec2::max]
            .map(|pick| ids.iter().map(place).reduce(pick).unwrap_or_default());
        let offset = |id: &u32| match rule.stamp_pivot {
            Some(pivot) => {
                let cells = place(id) - least - pivot * (most - least) + setting.tile_pivot;
                (cells * setting.cell_size.as_dvec2())
                    .clamp(DVec2::splat(-1e8), DVec2::splat(1e8))
                    .as_ivec2()
            }
            None => IVec2::ZERO,
        };
        let tiles = ids.iter().filter(|&&id| tileset.contains(id));
        let tile = |id: &u32| Some((Tile::new(setting.auto.tileset, *id, Flip::NONE)?, offset(id)));
        let in_place = rule.shift == IVec2::ZERO && rule.jitter == [IVec2::ZERO; 2];
        let opaque = ids.iter().any(|&id| tileset.opaque.get(id as usize) == Some(&true));
        Self {
            tiles: tiles.filter_map(tile).collect(),
            closes: rule.breaks || (rule.opacity >= 1.0 && in_place && opaque),
        }
    }
}
