use glam::IVec2;
use tilewright_level::{Cells, Layer, Level, Properties, Role, Spot, Tile};

use crate::roles_at;

/// A layer, by its name or by its place in [`Level::layers`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WhichLayer<'a> {
    /// The lowest layer of cells with this name, which is compared like a [`Role`].
    Named(&'a str),
    /// Counted from 0 at the bottom.
    At(usize),
}

impl<'a> From<&'a str> for WhichLayer<'a> {
    fn from(name: &'a str) -> Self {
        Self::Named(name)
    }
}

impl<'a> From<&'a String> for WhichLayer<'a> {
    fn from(name: &'a String) -> Self {
        Self::Named(name)
    }
}

impl From<usize> for WhichLayer<'_> {
    fn from(index: usize) -> Self {
        Self::At(index)
    }
}

impl WhichLayer<'_> {
    /// Its place in a level, if it is there and holds cells.
    pub fn find(self, level: &Level) -> Option<usize> {
        let first = |wanted: &dyn Fn(&Layer) -> bool| {
            level.layers.iter().position(|layer| layer.cells().is_some() && wanted(layer))
        };
        match self {
            Self::At(index) => level.layers.get(index)?.cells().map(|_| index),
            Self::Named(name) => {
                first(&|layer| layer.name == name).or_else(|| first(&|layer| layer.is_called(name)))
            }
        }
    }
}

/// One cell of one layer, to read.
#[derive(Clone, Copy, Debug)]
pub struct Cell<'a> {
    level: &'a Level,
    layer: &'a Layer,
    cells: &'a Cells,
    position: IVec2,
}

impl<'a> Cell<'a> {
    /// `None` outside the map, and for a layer that the level lacks.
    pub(crate) fn of<'n>(
        level: &'a Level,
        layer: impl Into<WhichLayer<'n>>,
        position: IVec2,
    ) -> Option<Self> {
        let layer = &level.layers[layer.into().find(level)?];
        Self { level, layer, cells: layer.cells()?, position }.moved(IVec2::ZERO)
    }

    /// Its column and row.
    pub fn position(self) -> IVec2 {
        self.position
    }

    /// Its topmost tile, leaving out what neighbour rules draw.
    pub fn tile(self) -> Option<Tile> {
        self.cells.tiles_at(self.position).last()
    }

    /// The tiles that are drawn for it, lowest first, with the pieces that rules chose.
    pub fn shown(self) -> impl Iterator<Item = Tile> {
        let replaced = self.cells.pieces.replaced.get(self.position);
        let own = self.cells.tiles_at(self.position).filter(move |_| !replaced);
        own.chain(self.cells.pieces.at(self.position))
    }

    /// Its IntGrid value, its character in a text map, or 0.
    pub fn value(self) -> u32 {
        self.cells.value_at(self.position)
    }

    /// The properties of its topmost tile that has any.
    pub fn properties(self) -> &'a Properties {
        static NONE: Properties = Properties::new();
        let infos = self
            .cells
            .tiles_at(self.position)
            .filter_map(|tile| self.level.definitions.tile_info(tile));
        infos
            .map(|info| &info.properties)
            .filter(|properties| !properties.is_empty())
            .last()
            .unwrap_or(&NONE)
    }

    /// The layer that it is in.
    pub fn layer(self) -> &'a Layer {
        self.layer
    }

    /// Its roles, each once.
    pub fn roles(self) -> Vec<&'a Role> {
        roles_at(self.level, self.layer, self.position)
    }

    /// Whether it has a role that this one [covers](tilewright_level::Definitions::covers).
    pub fn has(self, role: impl Into<Role>) -> bool {
        let role = role.into();
        self.roles().into_iter().any(|own| self.level.definitions.covers(&role, own))
    }

    /// The next cell by column and row, or `None` at the edge of the map.
    pub fn neighbour(self, side: Spot) -> Option<Self> {
        self.moved(side.step())
    }

    /// The eight cells around it, clockwise from north.
    pub fn neighbours(self) -> [Option<Self>; 8] {
        Spot::ALL.map(|side| self.neighbour(side))
    }

    fn moved(self, step: IVec2) -> Option<Self> {
        let position = self.position + step;
        self.cells.area.contains(position).then_some(Self { position, ..self })
    }
}
