//! Makes an image into what the GPU takes: decoded, shrunk, and perhaps block-compressed with its mip levels.

use ash::vk::Format;
use glam::Vec4;
use texpresso::{Algorithm, COLOUR_WEIGHTS_PERCEPTUAL, COLOUR_WEIGHTS_UNIFORM, Params};
use xxhash_rust::xxh3::xxh3_128;

use crate::disk_cache::DiskCache;
use crate::gpu::ImageSpec;
use crate::model::{Bitmap, TextureImage, TextureSlot};

/// Raise it with any change to what is compressed, or how.
const CACHE_VERSION: u32 = 1;

/// What a texture's texels mean.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum TexelKind {
    /// The texels are colours in sRGB.
    Colour,
    Normal,
    /// Linear numbers, such as roughness.
    Data,
}

/// How all of a model's textures are made to fit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TextureQuality {
    pub max_side: u32,
    pub is_compressed: bool,
}

impl TexelKind {
    pub fn of(slot: TextureSlot) -> Self {
        match slot {
            TextureSlot::Normal => Self::Normal,
            _ if slot.is_srgb() => Self::Colour,
            _ => Self::Data,
        }
    }
}

impl TextureQuality {
    /// The image on the GPU.
    pub fn spec_for(self, image: &TextureImage, kind: TexelKind) -> ImageSpec {
        let format = match (self.is_compressed, kind, image.least_alpha < u8::MAX) {
            (false, TexelKind::Colour, _) => Format::R8G8B8A8_SRGB,
            (false, ..) => Format::R8G8B8A8_UNORM,
            // This format holds x and y, and the shader works out z.
            (true, TexelKind::Normal, _) => Format::BC5_UNORM_BLOCK,
            (true, TexelKind::Colour, false) => Format::BC1_RGB_SRGB_BLOCK,
            (true, TexelKind::Colour, true) => Format::BC3_SRGB_BLOCK,
            (true, TexelKind::Data, false) => Format::BC1_RGB_UNORM_BLOCK,
            (true, TexelKind::Data, true) => Format::BC3_UNORM_BLOCK,
        };
        ImageSpec::with_all_mips(shrunk(image.size, self.max_side), format)
    }
}

/// A size, halved until it is at most `max_side` each way.
fn shrunk(size: [u32; 2], max_side: u32) -> [u32; 2] {
    let divisor = size[0].max(size[1]).div_ceil(max_side).next_power_of_two();
    size.map(|side| (side / divisor).max(1))
}

/// What [`crate::gpu::Commands::create_texture`] takes. Compressing is slow, so its result is kept in `cache`.
pub fn texels_of(image: &TextureImage, kind: TexelKind, spec: ImageSpec, cache: &DiskCache) -> Vec<u8> {
    let first_level = || {
        let mut pixels = image.pixels();
        while pixels.dimensions() != spec.size.into() {
            pixels = halved(&pixels, kind);
        }
        pixels
    };
    let codec = match spec.format {
        Format::BC1_RGB_SRGB_BLOCK | Format::BC1_RGB_UNORM_BLOCK => texpresso::Format::Bc1,
        Format::BC3_SRGB_BLOCK | Format::BC3_UNORM_BLOCK => texpresso::Format::Bc3,
        Format::BC5_UNORM_BLOCK => texpresso::Format::Bc5,
        _ => return first_level().into_raw(),
    };
    let key = xxh3_128(format!("{CACHE_VERSION} {} {spec:?}", image.hash).as_bytes());
    if let Some(blocks) = cache.load(key).filter(|blocks| blocks.len() == spec.bytes()) {
        return blocks;
    }
    let weights = if kind == TexelKind::Colour { COLOUR_WEIGHTS_PERCEPTUAL } else { COLOUR_WEIGHTS_UNIFORM };
    let settings = Params { algorithm: Algorithm::RangeFit, weights, weigh_colour_by_alpha: false };
    let (mut blocks, mut level) = (Vec::with_capacity(spec.bytes()), first_level());
    for mip in 0..spec.mips {
        let start = blocks.len();
        blocks.resize(start + spec.mip_bytes(mip), 0);
        codec.compress(
            &level,
            level.width() as usize,
            level.height() as usize,
            settings,
            &mut blocks[start..],
        );
        level = halved(&level, kind);
    }
    cache.save(key, &blocks);
    blocks
}

/// The next mip level. Colours are averaged as squares, which is close to averaging their light.
fn halved(image: &Bitmap, kind: TexelKind) -> Bitmap {
    let (width, height) = image.dimensions();
    Bitmap::from_fn((width / 2).max(1), (height / 2).max(1), |x, y| {
        let four = [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(right, down)| {
            let texel = image.get_pixel((2 * x + right).min(width - 1), (2 * y + down).min(height - 1));
            Vec4::from(texel.0.map(f32::from))
        });
        let mut mean = four.iter().sum::<Vec4>() / 4.0;
        if kind == TexelKind::Colour {
            mean = (four.iter().map(|texel| texel * texel).sum::<Vec4>() / 4.0).sqrt().with_w(mean.w);
        }
        (mean + 0.5).to_array().map(|level| level as u8).into()
    })
}
