//! Packs tables of numbers for the page, whose `columns.js` reads them.
//!
//! A table is written column by column, each number as its difference from the one before, in a zigzag varint. All the
//! tables of one block are then deflated together.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use indexmap::IndexSet;
use serde_json::{Value, json};

const COMPRESSION_LEVEL: u8 = 6;

/// Tables that the page needs at the same time.
#[derive(Default)]
pub struct Block(Vec<u8>);

/// The page's blocks and pictures, each as text, and each only once.
#[derive(Default)]
pub struct Blocks(pub IndexSet<String>);

impl Block {
    /// Adds a table of whole numbers, and gives what the page must know to read it.
    pub fn whole<const N: usize>(&mut self, rows: &[[i32; N]]) -> Value {
        let at = self.0.len();
        for column in 0..N {
            let mut last = 0;
            for row in rows {
                let change = row[column].wrapping_sub(std::mem::replace(&mut last, row[column]));
                let mut bits = ((change << 1) ^ (change >> 31)) as u32;
                while bits >= 0x80 {
                    self.0.push(bits as u8 | 0x80);
                    bits >>= 7;
                }
                self.0.push(bits as u8);
            }
        }
        json!({"at": at, "rows": rows.len(), "width": N, "steps": 1})
    }

    /// Adds a table whose numbers are rounded to so many `steps` in a unit.
    pub fn real<const N: usize>(&mut self, steps: u32, rows: &[[f32; N]]) -> Value {
        let rounded = |row: &[f32; N]| row.map(|own| (f64::from(own) * f64::from(steps)).round() as i32);
        let mut table = self.whole(&Vec::from_iter(rows.iter().map(rounded)));
        table["steps"] = steps.into();
        table
    }
}

impl Blocks {
    /// Gives the number by which the page knows the block.
    pub fn add(&mut self, block: Block) -> usize {
        self.add_file(&miniz_oxide::deflate::compress_to_vec_zlib(&block.0, COMPRESSION_LEVEL))
    }

    pub fn add_file(&mut self, bytes: &[u8]) -> usize {
        self.0.insert_full(STANDARD.encode(bytes)).0
    }

    pub fn bytes(&self) -> usize {
        self.0.iter().map(String::len).sum()
    }
}
