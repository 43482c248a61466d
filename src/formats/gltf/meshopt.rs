//! `EXT_meshopt_compression`: buffer views that are stored compressed.

use anyhow::{Context, Result, bail, ensure};
use bytemuck::{cast_slice, cast_slice_mut};
use meshopt_rs::index::buffer::decode_index_buffer;
use meshopt_rs::index::sequence::decode_index_sequence;
use meshopt_rs::vertex::buffer::decode_vertex_buffer;
use meshopt_rs::vertex::filter;
use serde::Deserialize;

use crate::guard;

/// The codec cannot compress better than this, so a few bytes cannot ask for gigabytes.
const MAX_COMPRESSION_RATIO: u64 = 128;

/// The extension's JSON on a buffer view: where the compressed bytes are, and how to decode them.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct CompressedView {
    pub buffer: usize,
    #[serde(default)]
    pub byte_offset: usize,
    pub byte_length: usize,
    byte_stride: usize,
    count: usize,
    mode: String,
    filter: Option<String>,
}

impl CompressedView {
    pub fn decompressed_size(&self) -> u64 {
        (self.count as u64).saturating_mul(self.byte_stride as u64)
    }

    pub fn decompress(&self, compressed: &[u8]) -> Result<Vec<u8>> {
        ensure!(
            self.decompressed_size() / MAX_COMPRESSION_RATIO <= compressed.len() as u64,
            "it claims more than its data could hold"
        );
        let decompress =
            || if self.mode == "ATTRIBUTES" { self.vertices(compressed) } else { self.indices(compressed) };
        guard::catch_panic(decompress).context("its meshopt data is damaged")?
    }

    fn vertices(&self, compressed: &[u8]) -> Result<Vec<u8>> {
        let mut words = vec![0u32; self.count * (self.byte_stride / 4)];
        // The decoder takes the stride from a type.
        macro_rules! decode {
            ($($words:literal)*) => {
                match self.byte_stride {
                    $(stride if stride == 4 * $words => decode_vertex_buffer(words.as_chunks_mut::<$words>().0, compressed),)*
                    stride => bail!("its meshopt stride of {stride} bytes is not a multiple of 4 up to 64"),
                }
            };
        }
        decode!(1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16).ok().context("its meshopt data is damaged")?;
        match (self.filter.as_deref().unwrap_or("NONE"), self.byte_stride) {
            ("NONE", _) => {}
            ("OCTAHEDRAL", 4) => filter::decode_filter_oct_8(cast_slice_mut(&mut words)),
            ("OCTAHEDRAL", 8) => filter::decode_filter_oct_16(cast_slice_mut(&mut words)),
            ("QUATERNION", 8) => filter::decode_filter_quat(cast_slice_mut(&mut words)),
            ("EXPONENTIAL", _) => filter::decode_filter_exp(&mut words),
            (filter, stride) => bail!("the meshopt filter {filter:?} does not go with a stride of {stride}"),
        }
        Ok(cast_slice(&words).to_vec())
    }

    fn indices(&self, compressed: &[u8]) -> Result<Vec<u8>> {
        ensure!([2, 4].contains(&self.byte_stride), "its meshopt indices are not of 2 or 4 bytes");
        let mut indices = vec![0u32; self.count];
        let decoded = match self.mode.as_str() {
            "TRIANGLES" => decode_index_buffer(&mut indices, compressed),
            "INDICES" => decode_index_sequence(&mut indices, compressed),
            mode => bail!("its meshopt mode {mode:?} is unknown"),
        };
        decoded.ok().context("its meshopt data is damaged")?;
        Ok(indices.iter().flat_map(|index| index.to_le_bytes().into_iter().take(self.byte_stride)).collect())
    }
}
