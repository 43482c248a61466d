//! Images that are read by rays. Each is decoded when a ray first needs it.

use std::sync::{Arc, LazyLock, OnceLock};

use glam::{IVec2, UVec2, Vec2, Vec4};
use image::imageops::thumbnail;

use crate::math::linear_from_srgb;
use crate::model::{Bitmap, Sampling, TextureImage, Wrap};

/// No larger level is kept, since a scene may have hundreds of images.
const MAX_SIDE: u32 = 4096;

static LINEAR: LazyLock<[f32; 256]> =
    LazyLock::new(|| std::array::from_fn(|level| linear_from_srgb(level as f32 / 255.0)));

pub struct Texture {
    image: Arc<TextureImage>,
    /// Each level is half as large as the one before.
    levels: Vec<OnceLock<Bitmap>>,
}

impl Texture {
    pub fn new(image: Arc<TextureImage>) -> Self {
        let count = image.size[0].max(image.size[1]).clamp(1, MAX_SIDE).ilog2() + 1;
        Self { levels: (0..count).map(|_| OnceLock::new()).collect(), image }
    }

    fn size_of(&self, level: usize) -> UVec2 {
        let size = UVec2::from(self.image.size);
        ((size / size.max_element().div_ceil(MAX_SIDE)) >> level as u32).max(UVec2::ONE)
    }

    /// Makes this level and the coarser ones, so that a far image never has its fine levels in memory.
    fn level(&self, level: usize) -> &Bitmap {
        // No lock is held meanwhile, since rayon may run another caller on this thread.
        self.levels[level].get().unwrap_or_else(|| {
            let mut pixels = self.image.pixels();
            for (index, slot) in self.levels.iter().enumerate().skip(level) {
                let size = self.size_of(index);
                if pixels.dimensions() != size.into() {
                    pixels = thumbnail(&pixels, size.x, size.y);
                }
                slot.get_or_init(|| pixels.clone());
            }
            self.level(level)
        })
    }

    /// The colour at `uv`, as it is seen by a ray that is `width` wide there, in units of uv.
    pub fn read(&self, uv: Vec2, width: f32, sampling: Sampling, is_srgb: bool) -> Vec4 {
        let texels = (width * self.size_of(0).max_element() as f32) as u32;
        let level = self.level((texels.max(1).ilog2() as usize).min(self.levels.len() - 1));
        let size = UVec2::from(level.dimensions()).as_ivec2();
        let at = uv * size.as_vec2() - 0.5;
        let (corner, share) =
            (at.floor().as_ivec2(), if sampling.nearest { at.fract_gl().round() } else { at.fract_gl() });
        let wrapped = |axis: usize, step: i32| {
            let (at, size) = (corner[axis].saturating_add(step), size[axis]);
            match sampling.wrap[axis] {
                Wrap::Repeat => at.rem_euclid(size),
                Wrap::Clamp => at.clamp(0, size - 1),
                Wrap::Mirror => Some(at.rem_euclid(2 * size)).map_or(0, |at| at.min(2 * size - 1 - at)),
            }
        };
        let [low, high] = [0, 1].map(|step| IVec2::new(wrapped(0, step), wrapped(1, step)));
        let (linear, bytes) = (&*LINEAR, level.as_raw().as_chunks::<4>().0);
        let texel = |x: i32, y: i32| {
            let [r, g, b, a] = bytes[(y * size.x + x) as usize];
            match is_srgb {
                true => Vec4::new(
                    linear[usize::from(r)],
                    linear[usize::from(g)],
                    linear[usize::from(b)],
                    f32::from(a) / 255.0,
                ),
                false => Vec4::from([r, g, b, a].map(f32::from)) / 255.0,
            }
        };
        let row = |y| texel(low.x, y).lerp(texel(high.x, y), share.x);
        row(low.y).lerp(row(high.y), share.y)
    }
}
