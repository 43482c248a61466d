//! An image with a hash for each of its tiles, so that a frame can upload only the tiles that have changed.

use std::ops::Deref;
use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::shader_constants::ATLAS_WIDTH;

const TILE_WIDTH: usize = 64;
const TILE_HEIGHT: usize = 16;

/// An image of 32-bit texels, [`ATLAS_WIDTH`] wide. It dereferences to them, row by row. A clone shares them.
#[derive(PartialEq, Clone, Default)]
pub struct Tiled {
    texels: Arc<Vec<u32>>,
    /// The hash of each tile, row by row.
    pub hashes: Vec<u64>,
}

impl From<Vec<u32>> for Tiled {
    fn from(texels: Vec<u32>) -> Self {
        let hashes = texels.chunks(ATLAS_WIDTH * TILE_HEIGHT).flat_map(|band| {
            (0..ATLAS_WIDTH).step_by(TILE_WIDTH).map(move |x| {
                let rows = band.chunks(ATLAS_WIDTH).map(|row| &row[x..][..TILE_WIDTH]);
                rows.fold(0, |seed, row| xxh3_64_with_seed(bytemuck::cast_slice(row), seed))
            })
        });
        Self { hashes: hashes.collect(), texels: texels.into() }
    }
}

impl Deref for Tiled {
    type Target = [u32];

    fn deref(&self) -> &[u32] {
        &self.texels
    }
}

impl Tiled {
    /// The corner and size of each tile whose hash is not the one in `hashes`, which are an earlier image's.
    pub fn changed_from(&self, hashes: &[u64]) -> impl Iterator<Item = [[usize; 2]; 2]> {
        const COLUMNS: usize = ATLAS_WIDTH / TILE_WIDTH;
        (0..self.hashes.len()).filter(|&tile| hashes.get(tile) != Some(&self.hashes[tile])).map(|tile| {
            let (x, y) = (tile % COLUMNS * TILE_WIDTH, tile / COLUMNS * TILE_HEIGHT);
            [[x, y], [TILE_WIDTH, TILE_HEIGHT.min(self.texels.len() / ATLAS_WIDTH - y)]]
        })
    }
}
