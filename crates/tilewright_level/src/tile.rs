use std::fmt;

use glam::{BVec2, IVec2, Vec2Swizzles};

/// How a tile is mirrored. As in Tiled, `diagonal` applies first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Flip {
    /// Left and right swap.
    pub horizontal: bool,
    /// Top and bottom swap.
    pub vertical: bool,
    /// The x and y axes swap. On a hexagonal level: a turn of 60°.
    pub diagonal: bool,
    /// On a hexagonal level: a turn of 120°.
    pub hex_turn: bool,
}

impl Flip {
    /// As drawn.
    pub const NONE: Self = Self::from_bits(0);

    /// Turned clockwise by this many right angles.
    pub const fn quarter_turns(turns: u8) -> Self {
        Self::from_bits([0b0000, 0b1010, 0b1100, 0b0110][turns as usize % 4])
    }

    /// From the four highest bits of a Tiled tile id, moved down.
    pub const fn from_bits(bits: u32) -> Self {
        Self {
            horizontal: bits & 8 != 0,
            vertical: bits & 4 != 0,
            diagonal: bits & 2 != 0,
            hex_turn: bits & 1 != 0,
        }
    }

    /// Where a point goes, measured from the middle of the tile.
    pub fn apply(self, point: IVec2) -> IVec2 {
        let point = if self.diagonal { point.yx() } else { point };
        IVec2::select(BVec2::new(self.horizontal, self.vertical), -point, point)
    }

    /// The inverse of [`from_bits`](Self::from_bits).
    pub const fn bits(self) -> u32 {
        (self.horizontal as u32) << 3
            | (self.vertical as u32) << 2
            | (self.diagonal as u32) << 1
            | self.hex_turn as u32
    }
}

const ID_BITS: u32 = 18;
const FLIP_SHIFT: u32 = 28;

/// A tile of a tileset, and its flip, in four bytes. A cell is an `Option<Tile>`, which is no larger.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Tile(std::num::NonZeroU32);

impl Tile {
    /// The most tilesets in a project.
    pub const MAX_TILESETS: usize = (1 << (FLIP_SHIFT - ID_BITS)) - 1;
    /// The most tile ids in a tileset.
    pub const MAX_IDS: u32 = 1 << ID_BITS;

    /// Tile `id` of the tileset at this place in [`Definitions::tilesets`](crate::Definitions),
    /// or `None` past the limits.
    #[inline]
    pub fn new(tileset: usize, id: u32, flip: Flip) -> Option<Self> {
        Self::new_if(true, tileset, id, flip)
    }

    /// As [`Tile::new`], or `None` unless it is `wanted`. It has no branch, for loops over many cells.
    #[inline]
    pub fn new_if(wanted: bool, tileset: usize, id: u32, flip: Flip) -> Option<Self> {
        let exists = wanted & (tileset < Self::MAX_TILESETS) & (id < Self::MAX_IDS);
        let bits = flip.bits() << FLIP_SHIFT | (tileset as u32).wrapping_add(1) << ID_BITS | id;
        std::num::NonZeroU32::new(bits & u32::from(exists).wrapping_neg()).map(Self)
    }

    /// The tileset's place in [`Definitions::tilesets`](crate::Definitions).
    #[inline]
    pub fn tileset(self) -> usize {
        ((self.0.get() >> ID_BITS) as usize & Self::MAX_TILESETS) - 1
    }

    /// The number within the tileset, from 0.
    #[inline]
    pub fn id(self) -> u32 {
        self.0.get() & (Self::MAX_IDS - 1)
    }

    /// The same tile with another flip.
    #[inline]
    #[must_use]
    pub fn with_flip(self, flip: Flip) -> Self {
        Self::new(self.tileset(), self.id(), flip).unwrap_or(self)
    }

    /// The same tile with these flips undone.
    #[inline]
    #[must_use]
    pub fn without(self, flips: Flip) -> Self {
        std::num::NonZeroU32::new(self.0.get() & !(flips.bits() << FLIP_SHIFT)).map_or(self, Self)
    }

    /// How it is mirrored.
    #[inline]
    pub fn flip(self) -> Flip {
        Flip::from_bits(self.0.get() >> FLIP_SHIFT)
    }
}

impl fmt::Debug for Tile {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Tile")
            .field("tileset", &self.tileset())
            .field("id", &self.id())
            .field("flip", &self.flip())
            .finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_its_parts_up_to_the_limits() {
        for (tileset, id, bits) in [(0, 0, 0), (1022, 262_143, 15), (7, 300, 5)] {
            let flip = Flip::from_bits(bits);
            let tile = Tile::new(tileset, id, flip).unwrap();
            assert_eq!((tile.tileset(), tile.id(), tile.flip()), (tileset, id, flip));
        }
        assert_eq!(Tile::new(1023, 0, Flip::NONE), None);
        assert_eq!(Tile::new(0, 262_144, Flip::NONE), None);
        assert_eq!(size_of::<Option<Tile>>(), 4);
    }
}
