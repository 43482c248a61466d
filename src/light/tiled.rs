//! A picture of 32-bit words in tiles, each with a hash, so that a frame can upload only those that changed.

use std::ops::Deref;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::layout::WIDTH;

const TILE: [usize; 2] = [64, 16];

/// It is [`WIDTH`] wide.
#[derive(PartialEq)]
pub struct Tiled {
    words: Vec<u32>,
    pub hashes: Vec<u64>,
}

impl From<Vec<u32>> for Tiled {
    fn from(words: Vec<u32>) -> Self {
        let hashes = words.chunks(WIDTH * TILE[1]).flat_map(|band| {
            let hash = move |x| {
                band.chunks(WIDTH)
                    .fold(0, |seed, row| xxh3_64_with_seed(bytemuck::cast_slice(&row[x..][..TILE[0]]), seed))
            };
            (0..WIDTH).step_by(TILE[0]).map(hash)
        });
        Self { hashes: hashes.collect(), words }
    }
}

impl Deref for Tiled {
    type Target = [u32];

    fn deref(&self) -> &[u32] {
        &self.words
    }
}

impl Tiled {
    /// The corner and size of each tile that is not as `hashes` has it.
    pub fn changed_from(&self, hashes: &[u64]) -> impl Iterator<Item = [[usize; 2]; 2]> {
        (0..self.hashes.len()).filter(|&tile| hashes.get(tile) != Some(&self.hashes[tile])).map(|tile| {
            let corner = [tile * TILE[0] % WIDTH, tile * TILE[0] / WIDTH * TILE[1]];
            [corner, [TILE[0], TILE[1].min(self.words.len() / WIDTH - corner[1])]]
        })
    }
}
