//! Merges the cells of a chunk into filled shapes.

use glam::IVec2;
use tilewright_level::{CHUNK_SIDE, CellRect, CellShape, Grid};

use super::{Chunk, CollisionShape, cell_shape};

/// Shapes that cover just the filled cells of a chunk, and do not overlap.
pub(super) fn cover(filled: &Grid<bool>, shape: &CellShape, chunk: Chunk) -> Vec<CollisionShape> {
    if shape.forms_blocks() {
        blocks(filled, chunk)
            .into_iter()
            .filter_map(|block| cell_shape::of_block(shape, block))
            .collect()
    } else {
        filled
            .within(chunk.cells())
            .into_iter()
            .flat_map(|(cell, _)| cell_shape::of_cell(shape, cell))
            .collect()
    }
}

/// Takes each run of a row whole, with as many rows below as have it too, so floors have few seams.
fn blocks(filled: &Grid<bool>, chunk: Chunk) -> Vec<CellRect> {
    let bits = |row: &[bool]| row.iter().rfold(0, |bits, &cell| bits << 1 | u32::from(cell));
    let mut rows: Vec<_> =
        filled.read_block(chunk.cells()).chunks(CHUNK_SIDE as usize).map(bits).collect();
    let mut blocks = Vec::new();
    for y in 0..rows.len() {
        while rows[y] != 0 {
            let x = rows[y].trailing_zeros();
            let width = (rows[y] >> x).trailing_ones();
            let run = u32::MAX >> (u32::BITS - width) << x;
            let height = rows[y..].iter().take_while(|&row| row & run == run).count();
            rows[y..y + height].iter_mut().for_each(|row| *row &= !run);
            let corner = chunk.cells().min + IVec2::new(x as i32, y as i32);
            blocks.push(CellRect::new(corner, IVec2::new(width as i32, height as i32)));
        }
    }
    blocks
}
