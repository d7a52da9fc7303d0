use std::sync::Arc;

use glam::IVec2;
use tilewright_level::{
    AutotileRule, CellRect, CellSet, Cells, Grid, Layer, Level, Patch, PathRole, Role,
};

use crate::{
    Cell, CutOff, EditError, Edits, Paint, Paths, Walker, WhichLayer,
    auto_layers::AutoLayers,
    automap::{AutoMapper, Placements},
    draft::{Draft, within_limit},
    neighbours::Neighbours,
    paths::{RampLinks, markers::MarkerGrids},
    resize::shift_between,
    terrain::Brushes,
};

/// A level in play: what its file says, the game's edits, and the tiles and paths that follow from
/// both. This is the one interface to every kind of rule.
///
/// Each change works only around the cells that it touches, and returns a [`Patch`] that includes
/// all that the rules changed in turn.
///
/// ```
/// # use tilewright_level::{CellRect, IVec2, Level};
/// use tilewright_rules::{EditError, LiveLevel, Paint};
///
/// fn build_a_hut(base: &Level) -> Result<LiveLevel, EditError> {
///     let mut level = LiveLevel::new(base);
///     level.fill("walls", CellRect::new(IVec2::new(2, 2), IVec2::splat(3)), &Paint::role("wall"))?;
///     level.set("walls", IVec2::new(3, 4), &Paint::Erase)?;
///     Ok(level)
/// }
/// ```
#[derive(Debug)]
pub struct LiveLevel {
    base: Level,
    level: Level,
    /// By layer, the cells that the game has changed.
    edited: Vec<CellSet>,
    /// By layer, the cells that enemies may not enter.
    blocked: Vec<Grid<bool>>,
    placements: Placements,
    own_rules: Vec<AutotileRule>,
    own_roles: Vec<(Role, PathRole)>,
    auto_layers: AutoLayers,
    derived: Derived,
}

/// What stays valid while the definitions and the list of layers do.
#[derive(Debug)]
struct Derived {
    markers: MarkerGrids,
    paths: Arc<Paths>,
    links: RampLinks,
    neighbours: Neighbours,
    brushes: Brushes,
    /// Made on first use.
    auto_mapper: Option<AutoMapper>,
}

impl Derived {
    /// Also gives the level its pieces.
    fn new(level: &mut Level, own_rules: &[AutotileRule], blocked: &[Grid<bool>]) -> Self {
        let (markers, neighbours) = (MarkerGrids::new(level), Neighbours::new(level, own_rules));
        let paths = Arc::new(Paths::of_markers(level, &markers, blocked.to_vec()).0);
        let links = RampLinks::new(&paths);
        neighbours.fill(level, &links);
        Self { markers, paths, links, neighbours, brushes: Brushes::default(), auto_mapper: None }
    }
}

impl LiveLevel {
    /// Runs a level's neighbour rules and finds its paths. What LDtk baked stays as it is.
    pub fn new(base: &Level) -> Self {
        let (mut level, blocked) = (base.clone(), vec![Grid::default(); base.layers.len()]);
        Self {
            base: base.clone(),
            edited: vec![CellSet::default(); level.layers.len()],
            placements: Placements::default(),
            own_rules: Vec::new(),
            own_roles: Vec::new(),
            auto_layers: AutoLayers::new(&level),
            derived: Derived::new(&mut level, &[], &blocked),
            blocked,
            level,
        }
    }

    /// The level, with its edits and its autotiled pieces.
    pub fn level(&self) -> &Level {
        &self.level
    }

    /// Its paths. The `Arc` stays the same one until they change.
    pub fn paths(&self) -> &Arc<Paths> {
        &self.derived.paths
    }

    /// One cell, or `None` outside the map.
    pub fn cell<'n>(&self, layer: impl Into<WhichLayer<'n>>, cell: IVec2) -> Option<Cell<'_>> {
        Cell::of(&self.level, layer, cell)
    }

    /// Paints one cell. Outside the map, nothing happens.
    pub fn set<'n>(
        &mut self,
        layer: impl Into<WhichLayer<'n>>,
        cell: IVec2,
        paint: &Paint,
    ) -> Result<Patch, EditError> {
        self.fill(layer, cell, paint)
    }

    /// Paints the part of a block that lies in the map. An infinite map grows to hold it.
    pub fn fill<'n>(
        &mut self,
        layer: impl Into<WhichLayer<'n>>,
        area: impl Into<CellRect>,
        paint: &Paint,
    ) -> Result<Patch, EditError> {
        let (index, cells, area) = find(&self.level, layer.into(), area.into())?;
        let size = self.level.header.cells;
        let changed = match self.derived.brushes.paint(&self.level, index, area, paint)? {
            Some(tiles) => {
                let mut draft = Draft::new(&mut self.level);
                tiles.into_iter().for_each(|(cell, fill)| draft.put(index, cell, fill));
                draft.finish()
            }
            None => {
                let fill = paint.fill(cells, &self.level.definitions)?;
                let mut draft = Draft::new(&mut self.level);
                area.cells().for_each(|cell| draft.put(index, cell, fill));
                draft.finish()
            }
        };
        Ok(self.finish_edit(
            changed,
            Patch { layout: self.level.header.cells != size, ..Patch::default() },
        ))
    }

    /// Runs Tiled's AutoMapping rules wherever they touch a block, or on the whole level. What they
    /// write counts as edits. `seed` decides their random choices.
    pub fn automap(&mut self, area: Option<CellRect>, seed: u64) -> Result<Patch, EditError> {
        let maps = self.level.definitions.rule_maps.clone().ok_or(EditError::NoRuleMaps)?;
        let mapper =
            self.derived.auto_mapper.get_or_insert_with(|| AutoMapper::new(maps, &self.level));
        let (size, mut patch) = (self.level.header.cells, Patch::default());
        let mut draft = Draft::new(&mut self.level);
        let restyled = mapper.run(&mut draft, &mut self.placements, area.unwrap_or(size), seed)?;
        let changed = draft.finish();
        restyled.into_iter().for_each(|index| patch.layer_mut(index).look = true);
        patch.layout = self.level.header.cells != size;
        self.update_paths(!patch.layers.is_empty());
        Ok(self.finish_edit(changed, patch))
    }

    /// Gives the level neighbour rules from code, which come before those of `tilewright.toml`.
    /// They replace the ones from an earlier call, and stay across reloads.
    pub fn set_rules(&mut self, rules: Vec<AutotileRule>) -> Result<Patch, EditError> {
        let definitions = &self.level.definitions;
        rules.iter().try_for_each(|rule| rule.verify(definitions)).map_err(EditError::BadRule)?;
        self.own_rules = rules;
        Ok(self.derive_all())
    }

    /// Adds a path role from code, or changes one. It stays across reloads.
    pub fn set_path_role(&mut self, name: &str, role: PathRole) -> Result<Patch, EditError> {
        let definitions = Arc::make_mut(&mut self.level.definitions);
        definitions.set_path_role(name.into(), role).map_err(EditError::BadRole)?;
        let (name, known) = (Role::new(name), &mut self.own_roles);
        let earlier = known.extract_if(.., |(other, _)| *other == name).next();
        known.push((name, earlier.map_or(role, |(_, earlier)| role.over(earlier))));
        Ok(self.derive_all())
    }

    /// Keeps enemies out of a cell or a block, as for a tower. Those under way find another way,
    /// and one that is in there walks out. No tile changes.
    pub fn block<'n>(
        &mut self,
        layer: impl Into<WhichLayer<'n>>,
        area: impl Into<CellRect>,
    ) -> Result<(), EditError> {
        self.set_blocked(layer.into(), area.into(), true)
    }

    /// Undoes [`LiveLevel::block`].
    pub fn unblock<'n>(
        &mut self,
        layer: impl Into<WhichLayer<'n>>,
        area: impl Into<CellRect>,
    ) -> Result<(), EditError> {
        self.set_blocked(layer.into(), area.into(), false)
    }

    /// Who would lose their way to an end through [`LiveLevel::block`]: a start, or one of the
    /// walkers. Those that have no way as it is do not count.
    pub fn would_cut_off<'n, 'w>(
        &self,
        layer: impl Into<WhichLayer<'n>>,
        area: impl Into<CellRect>,
        walkers: impl IntoIterator<Item = &'w Walker>,
    ) -> Result<Option<CutOff>, EditError> {
        let (index, _, area) = find(&self.level, layer.into(), area.into())?;
        let legs = walkers.into_iter().filter_map(|walker| walker.leg_on_track(self.paths()));
        Ok(self.paths().would_cut_off(index, area, legs))
    }

    /// What the game has changed and blocked, to be saved.
    pub fn edits(&self) -> Edits {
        Edits::between(
            &self.base,
            &self.level,
            &self.edited,
            &self.blocked,
            self.placements.clone(),
        )
    }

    /// Makes these the level's only edits. `Edits::default()` undoes them all.
    pub fn restore(&mut self, edits: &Edits) -> Patch {
        self.rebuild(self.base.clone(), edits)
    }

    /// Changes to another version of the file. Edits stay, except in cells that differ between the
    /// two versions. They move with the cells when the level is resized.
    pub fn reload(&mut self, base: &Level) -> Patch {
        let shift = shift_between(&self.base, base);
        let edits = self.edits().shifted(base, shift);
        Patch { shift, ..self.rebuild(base.clone(), &edits) }
    }

    fn set_blocked(
        &mut self,
        layer: WhichLayer,
        area: CellRect,
        blocked: bool,
    ) -> Result<(), EditError> {
        let (index, _, area) = find(&self.level, layer, area)?;
        let row = vec![blocked; area.size().x as usize];
        (area.min.y..area.max.y)
            .for_each(|y| self.blocked[index].set_row(area.min.with_y(y), &row));
        self.update_paths(false);
        Ok(())
    }

    /// Catches up with the blocked cells, and with the objects and properties if they may differ.
    fn update_paths(&mut self, objects: bool) {
        if let Some(paths) = self.paths().updated(objects.then_some(&self.level), &self.blocked) {
            self.derived.paths = paths.into();
        }
    }

    fn derive_all(&mut self) -> Patch {
        move_pieces(&mut self.base.clone(), &mut self.level);
        self.derived = Derived::new(&mut self.level, &self.own_rules, &self.blocked);
        Patch { definitions: true, ..Patch::default() }
    }

    fn rebuild(&mut self, base: Level, edits: &Edits) -> Patch {
        let mut level = base.clone();
        for (name, role) in &self.own_roles {
            // Only a file that has used up all roles since can refuse one.
            _ = Arc::make_mut(&mut level.definitions).set_path_role(name.clone(), *role);
        }
        self.blocked = edits.blocked(&level);
        let mut draft = Draft::new(&mut level);
        edits.write(&mut draft);
        (self.base, self.edited) = (base, draft.finish());
        self.placements = edits.placements.replay(&mut level);
        self.auto_layers = AutoLayers::new(&level);
        self.auto_layers.follow(&mut level, &mut self.edited.clone());

        let mut patch = Patch::between(&self.level, &level);
        let mut old = std::mem::replace(&mut self.level, level);
        if patch.touches_everything() {
            self.derived = Derived::new(&mut self.level, &self.own_rules, &self.blocked);
            return patch;
        }
        let mut changed = vec![CellSet::default(); old.layers.len()];
        for layer in &patch.layers {
            changed[layer.index] = layer.cells.iter().copied().collect();
        }
        if self.derived.neighbours.is_idle() {
            for (index, (old, new)) in old.layers.iter().zip(&self.level.layers).enumerate() {
                if old.cells().zip(new.cells()).is_some_and(|(old, new)| old.pieces != new.pieces) {
                    patch.layer_mut(index).look = true;
                }
            }
        } else {
            move_pieces(&mut old, &mut self.level);
        }
        let patch = self.follow(changed, patch);
        self.update_paths(true);
        patch
    }

    fn finish_edit(&mut self, mut changed: Vec<CellSet>, mut patch: Patch) -> Patch {
        self.edited.iter_mut().zip(&changed).for_each(|(edited, cells)| edited.insert_all(cells));
        self.auto_layers.follow(&mut self.level, &mut changed);
        changed.iter().enumerate().for_each(|(index, cells)| add_cells(&mut patch, index, cells));
        self.follow(changed, patch)
    }

    /// Brings paths and pieces up to date with the cells whose roles may have changed.
    fn follow(&mut self, mut changed: Vec<CellSet>, mut patch: Patch) -> Patch {
        let Derived { markers, paths, links, neighbours, .. } = &mut self.derived;
        if markers.follow(&self.level, &changed) {
            *paths = Paths::of_markers(&self.level, markers, self.blocked.clone()).0.into();
            let old = std::mem::replace(links, RampLinks::new(paths));
            for (index, cells) in changed.iter_mut().enumerate() {
                old.differences(links, index)
                    .into_iter()
                    .for_each(|block| cells.insert_block(block));
            }
        }
        for (index, (layer, changed)) in self.level.layers.iter_mut().zip(&changed).enumerate() {
            if let Some(cells) = layer.cells_mut().filter(|_| !changed.is_empty()) {
                add_cells(&mut patch, index, &neighbours.follow(index, cells, changed, links));
            }
        }
        patch
    }
}

/// A layer's place and cells, and the part of a block that lies in it.
fn find<'a>(
    level: &'a Level,
    which: WhichLayer,
    area: CellRect,
) -> Result<(usize, &'a Cells, CellRect), EditError> {
    let found = which.find(level).and_then(|index| Some((index, level.layers[index].cells()?)));
    let (index, cells) = found.ok_or_else(|| {
        EditError::NoLayer(match which {
            WhichLayer::Named(name) => format!("`{name}`"),
            WhichLayer::At(index) => format!("at {index}"),
        })
    })?;
    Ok((index, cells, within_limit(area.intersection(cells.area))?))
}

fn add_cells(patch: &mut Patch, layer: usize, cells: &CellSet) {
    if !cells.is_empty() {
        patch.layer_mut(layer).cells.extend(cells.blocks());
    }
}

/// Between two versions of a level with the same layers.
fn move_pieces(from: &mut Level, to: &mut Level) {
    let [from, to] = [from, to].map(|level| level.layers.iter_mut().filter_map(Layer::cells_mut));
    from.zip(to).for_each(|(from, to)| to.pieces = std::mem::take(&mut from.pieces));
}
