//! Textures on the GPU, and the budget that they are shrunk to fit.

use std::borrow::Cow;
use std::iter::successors;
use std::rc::Rc;
use std::sync::{Arc, Weak};

use anyhow::Result;
use ash::vk;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::gpu::{Commands, Gpu, Image};
use crate::model::{self, Material, Model, TextureSlot};
use crate::render::handle_map::WeakValueMap;

/// The budget never shrinks a texture below this many texels a side.
const MIN_SIDE: u32 = 64;

/// An image with its mip levels.
pub struct GpuTexture {
    pub image: Image,
    /// Keeps the address in its [`TextureKey`] from being used again.
    _source: Option<Weak<model::Bitmap>>,
}

/// What a material reads in one slot. With no image, that is one white texel.
pub struct TextureSource {
    image: Option<Arc<model::Bitmap>>,
    is_srgb: bool,
}

/// Identifies a [`TextureSource`] without holding its pixels.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct TextureKey {
    image: Option<*const model::Bitmap>,
    is_srgb: bool,
}

impl TextureSource {
    pub fn new(model: &Model, material: &Material, slot: TextureSlot) -> Self {
        let image = material.texture(slot).and_then(|binding| model.images[binding.image].clone());
        Self { image, is_srgb: slot.is_srgb() }
    }

    pub fn key(&self) -> TextureKey {
        TextureKey { image: self.image.as_ref().map(Arc::as_ptr), is_srgb: self.is_srgb }
    }
}

/// The textures of a model that is on its way to the GPU.
pub struct TextureUpload {
    pending: Vec<TextureSource>,
    /// Held here until the model's materials hold them.
    done: Vec<Rc<GpuTexture>>,
    max_side: u32,
}

/// Every texture that some material still holds.
#[derive(Default)]
pub struct TextureCache {
    textures: WeakValueMap<TextureKey, GpuTexture>,
}

impl TextureCache {
    pub fn get(&self, key: &TextureKey) -> Option<Rc<GpuTexture>> {
        self.textures.get(key)
    }

    /// Lists the textures that a model lacks, and sizes them to fit in `budget` bytes with those `in_use` already.
    pub fn begin_upload<'a>(
        &self,
        gpu: &Gpu,
        model: &Model,
        in_use: impl Iterator<Item = &'a Rc<GpuTexture>>,
        budget: u64,
    ) -> TextureUpload {
        let (mut pending, mut done, mut seen) = (Vec::new(), Vec::new(), FxHashSet::default());
        let sources = model
            .materials
            .iter()
            .flat_map(|material| TextureSlot::ALL.map(|slot| TextureSource::new(model, material, slot)));
        for source in sources.filter(|source| seen.insert(source.key())) {
            match self.get(&source.key()) {
                Some(texture) => done.push(texture),
                None => pending.push(source),
            }
        }
        let sizes: Vec<_> =
            pending.iter().filter_map(|source| Some(source.image.as_ref()?.dimensions().into())).collect();
        let spent =
            if sizes.is_empty() { 0 } else { total_bytes(in_use.cloned().chain(done.iter().cloned())) };
        let max_side = max_side_within(&sizes, gpu.adapter.max_image_side, budget.saturating_sub(spent));
        TextureUpload { pending, done, max_side }
    }

    /// Uploads the next texture, and returns the bytes of its image; `None` once there are no more.
    pub fn upload_next(
        &mut self,
        commands: &mut Commands,
        upload: &mut TextureUpload,
    ) -> Result<Option<usize>> {
        let Some(source) = upload.pending.pop() else { return Ok(None) };
        let format = if source.is_srgb { vk::Format::R8G8B8A8_SRGB } else { vk::Format::R8G8B8A8_UNORM };
        let texture = self.textures.get_or_try_insert(source.key(), || {
            let image =
                upload_image(commands, source.image.as_deref().unwrap_or(&white()), format, upload.max_side)?;
            anyhow::Ok(GpuTexture { image, _source: source.image.as_ref().map(Arc::downgrade) })
        })?;
        upload.done.push(texture);
        Ok(Some(source.image.map_or(0, |image| image.len())))
    }

    pub fn prune(&mut self) {
        self.textures.prune();
    }
}

/// One white texel, which leaves whatever it multiplies as it is.
pub fn white() -> model::Bitmap {
    model::Bitmap::from_pixel(1, 1, [u8::MAX; 4].into())
}

/// The image is halved until it is at most `max_side` texels a side.
pub fn upload_image(
    commands: &mut Commands,
    image: &model::Bitmap,
    format: vk::Format,
    max_side: u32,
) -> Result<Image> {
    let [width, height] = shrunk(image.dimensions().into(), max_side);
    let pixels = if (width, height) == image.dimensions() {
        Cow::Borrowed(image)
    } else {
        Cow::Owned(image::imageops::thumbnail(image, width, height))
    };
    commands.create_texture(&pixels, [width, height], format)
}

/// Each texture is counted once.
pub fn total_bytes(textures: impl Iterator<Item = Rc<GpuTexture>>) -> u64 {
    let sizes: FxHashMap<_, _> =
        textures.map(|texture| (Rc::as_ptr(&texture), texture.image.spec.size)).collect();
    sizes.into_values().map(bytes_with_mips).sum()
}

/// Halves `device_limit` until images of these sizes, none of them larger than it, fit in `budget` bytes.
fn max_side_within(sizes: &[[u32; 2]], device_limit: u32, budget: u64) -> u32 {
    let bytes = |side| sizes.iter().map(|&size| bytes_with_mips(shrunk(size, side))).sum::<u64>();
    successors(Some(device_limit), |side| Some(side / 2))
        .find(|&side| side <= MIN_SIDE || bytes(side) <= budget)
        .unwrap_or(device_limit)
}

/// At four bytes a texel. The mip levels add a third.
fn bytes_with_mips([width, height]: [u32; 2]) -> u64 {
    4 * u64::from(width) * u64::from(height) * 4 / 3
}

fn shrunk(size: [u32; 2], max_side: u32) -> [u32; 2] {
    let divisor = size[0].max(size[1]).div_ceil(max_side).next_power_of_two();
    size.map(|side| (side / divisor).max(1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_largest_textures_are_halved_until_all_fit_the_budget() {
        let sizes = [[8192, 8192], [8192, 4096], [512, 512]];
        let sides = [1 << 30, 200 << 20, 10 << 20, 0].map(|budget| max_side_within(&sizes, 16_384, budget));
        assert_eq!(sides, [16_384, 4096, 1024, MIN_SIDE]);
    }
}
