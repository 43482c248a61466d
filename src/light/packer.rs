//! Finds free space in the lightmap atlas, by shelf packing.

use std::ops::Range;

use glam::{UVec2, uvec2};

use crate::shader_constants::ATLAS_WIDTH;

/// Every Vulkan device allows an image this high.
pub const MAX_ROWS: usize = 4096;

/// Hands out rectangles and runs of texels from the top of the atlas down, and never takes one back.
#[derive(Clone)]
pub struct ShelfPacker {
    used_rows: usize,
    /// The rows of the shelf that is being filled, and its first free column.
    shelf: Range<usize>,
    shelf_x: usize,
    /// The texels that the last run left free in its last row.
    free_run: Range<usize>,
}

impl ShelfPacker {
    /// A packer that leaves the first `rows` alone.
    pub fn below(rows: usize) -> Self {
        Self { used_rows: rows, shelf: 0..0, shelf_x: 0, free_run: 0..0 }
    }

    /// How many rows are in use.
    pub fn rows(&self) -> usize {
        self.used_rows
    }

    /// The top left corner of a free rectangle, or `None` if the atlas is full. Ask for the tallest first.
    pub fn rectangle(&mut self, width: usize, height: usize) -> Option<UVec2> {
        if height > self.shelf.len() || self.shelf_x + width > ATLAS_WIDTH {
            let end = Some(self.used_rows + height).filter(|&end| end <= MAX_ROWS)?;
            (self.shelf, self.shelf_x, self.used_rows) = (self.used_rows..end, 0, end);
        }
        let corner = uvec2(self.shelf_x as u32, self.shelf.start as u32);
        self.shelf_x += width;
        Some(corner)
    }

    /// The index, `y * ATLAS_WIDTH + x`, of the first of `count` consecutive free texels. `None` if the atlas is full.
    pub fn run(&mut self, count: usize) -> Option<usize> {
        let first_unused = self.used_rows * ATLAS_WIDTH;
        let can_continue = count <= self.free_run.len() || self.free_run.end == first_unused;
        let start = if can_continue { self.free_run.start } else { first_unused };
        let end_row = Some((start + count).div_ceil(ATLAS_WIDTH)).filter(|&end| end <= MAX_ROWS)?;
        (self.free_run, self.used_rows) = (start + count..end_row * ATLAS_WIDTH, self.used_rows.max(end_row));
        Some(start)
    }
}
