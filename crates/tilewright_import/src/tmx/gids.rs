//! Tiled's global tile ids, which number the tiles of all of one file's tilesets.

use tilewright_level::{Definitions, Flip, Tile};

const FLIP_SHIFT: u32 = 28;
const ID_MASK: u32 = (1 << FLIP_SHIFT) - 1;

#[derive(Clone, Copy, Default)]
pub(super) struct Range {
    pub first_gid: u32,
    pub tileset: usize,
    /// Ids below this are known to exist.
    pub dense: u32,
}

// Neither method branches, since empty and filled cells alternate at random.
impl Range {
    /// Whether a cell is empty, or holds a tile that is known to be in this range.
    #[inline]
    fn knows(self, raw: u32) -> bool {
        let gid = raw & ID_MASK;
        (gid.wrapping_sub(self.first_gid) < self.dense) | (gid == 0)
    }

    /// For a cell that it [knows](Self::knows).
    #[inline]
    fn tile(self, raw: u32) -> Option<Tile> {
        let (id, flip) = (raw.wrapping_sub(self.first_gid), Flip::from_bits(raw >> FLIP_SHIFT));
        Tile::new_if(raw & ID_MASK != 0, self.tileset, id % Tile::MAX_IDS, flip)
    }
}

/// A gid that names no tile.
pub(super) struct UnknownGid;

pub(super) struct Gids(Vec<Range>);

impl Gids {
    pub(super) fn new(mut ranges: Vec<Range>) -> Self {
        ranges.sort_by_key(|range| range.first_gid);
        ranges.iter_mut().for_each(|range| range.dense = range.dense.min(Tile::MAX_IDS));
        for next in 1..ranges.len() {
            let room = ranges[next].first_gid - ranges[next - 1].first_gid;
            ranges[next - 1].dense = ranges[next - 1].dense.min(room);
        }
        Self(ranges)
    }

    /// Converts a whole row at once, if all its tiles are known ones of the `recent` tileset.
    pub(super) fn plain_row(raw: &[u32], recent: Range, tiles: &mut Vec<Option<Tile>>) -> bool {
        let is_plain = raw.iter().fold(true, |all, &raw| all & recent.knows(raw));
        if is_plain {
            tiles.extend(raw.iter().map(|&raw| recent.tile(raw)));
        }
        is_plain
    }

    /// Gives `None` for an empty cell. `recent` spares the search while the tileset stays the same.
    #[inline]
    pub(super) fn tile(
        &self,
        raw: u32,
        recent: &mut Range,
        definitions: &Definitions,
    ) -> Result<Option<Tile>, UnknownGid> {
        if recent.knows(raw) {
            return Ok(recent.tile(raw));
        }
        let gid = raw & ID_MASK;
        *recent = self.range_of(gid).ok_or(UnknownGid)?;
        let (tileset, id) = (&definitions.tilesets[recent.tileset], gid - recent.first_gid);
        match Tile::new(recent.tileset, id, Flip::from_bits(raw >> FLIP_SHIFT)) {
            Some(tile) if tileset.contains(id) => Ok(Some(tile)),
            // Its tileset's fault has been reported, and is enough.
            _ if tileset.unreadable => Ok(None),
            _ => Err(UnknownGid),
        }
    }

    pub(super) fn describe_unknown(&self, raw: u32, definitions: &Definitions) -> String {
        let gid = raw & ID_MASK;
        match self.range_of(gid) {
            Some(range) => {
                definitions.tilesets[range.tileset].describe_missing(gid - range.first_gid)
            }
            None => format!("no tileset holds tile {gid}"),
        }
    }

    fn range_of(&self, gid: u32) -> Option<Range> {
        self.0[..self.0.partition_point(|range| range.first_gid <= gid)].last().copied()
    }
}
