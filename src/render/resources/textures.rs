//! Textures on the GPU, and the budget that they are made to fit.

use std::iter::successors;
use std::rc::Rc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Weak};
use std::time::Duration;

use anyhow::{Result, bail};
use ash::vk;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::texels::{TexelKind, TextureQuality, texels_of};
use crate::disk_cache::DiskCache;
use crate::gpu::{Adapter, Commands, Image, ImageSpec};
use crate::model::{Material, Model, TextureImage, TextureSlot};
use crate::render::handle_map::WeakValueMap;

/// The share of the GPU's memory that textures may take. A headset's runtime needs much of the rest.
const MEMORY_SHARE: f64 = 0.4;
const UNCOMPRESSED_BYTES: u64 = 256 << 20;
const DISK_CACHE_BYTES: u64 = 2 << 30;
/// The budget never shrinks a texture below this many texels a side.
const MIN_SIDE: u32 = 64;
/// So many are decoded at once, and as many more may wait for their upload.
const BATCH: usize = 4;

/// An image with its mip levels.
pub struct GpuTexture {
    pub image: Image,
    /// Keeps the address in its [`TextureKey`] from being used again.
    _source: Weak<TextureImage>,
}

/// What a material reads in one slot. `None` is one white texel, which leaves whatever it multiplies as it is.
pub type TextureKey = Option<(*const TextureImage, TexelKind)>;

pub fn key_of(model: &Model, material: &Material, slot: TextureSlot) -> TextureKey {
    image_of(model, material, slot).map(|image| (Arc::as_ptr(image), TexelKind::of(slot)))
}

fn image_of<'a>(model: &'a Model, material: &Material, slot: TextureSlot) -> Option<&'a Arc<TextureImage>> {
    match material.pattern.filter(|_| slot == TextureSlot::BaseColour) {
        Some(pattern) => Some(pattern.image()),
        None => model.images[material.texture(slot)?.image].as_ref(),
    }
}

/// A texture that is not on the GPU yet.
type Lacking = (Arc<TextureImage>, TexelKind);

/// The textures of a model that is on its way to the GPU. Another thread decodes them.
pub struct TextureUpload {
    decoded: Receiver<(Lacking, ImageSpec, Vec<u8>)>,
    pub remaining: usize,
    /// Held here until the model's materials hold them.
    done: Vec<Rc<GpuTexture>>,
}

/// Every texture that some material still holds.
pub struct TextureCache {
    /// In bytes, for all the models of a scene together.
    pub budget: u64,
    /// A model whose textures take more bytes than this has them block-compressed, which loses a little.
    pub max_uncompressed: u64,
    pub disk_cache: DiskCache,
    can_compress: bool,
    max_side: u32,
    textures: WeakValueMap<TextureKey, GpuTexture>,
}

impl TextureCache {
    pub fn new(adapter: &Adapter) -> Self {
        Self {
            budget: (adapter.memory_bytes as f64 * MEMORY_SHARE) as u64,
            max_uncompressed: UNCOMPRESSED_BYTES,
            can_compress: adapter.has_block_compression,
            disk_cache: DiskCache::usual("texture", DISK_CACHE_BYTES),
            max_side: adapter.max_image_side,
            textures: WeakValueMap::default(),
        }
    }

    pub fn get(&self, key: &TextureKey) -> Option<Rc<GpuTexture>> {
        self.textures.get(key)
    }

    /// Starts on the textures that a model lacks. They are made to fit the budget with those `in_use` already.
    pub fn begin_upload<'a>(
        &mut self,
        commands: &mut Commands,
        model: &Model,
        in_use: impl Iterator<Item = &'a Rc<GpuTexture>>,
    ) -> Result<TextureUpload> {
        let white = self.textures.get_or_try_insert(None, || {
            let image =
                commands.create_texture(&[u8::MAX; 4], ImageSpec::new([1, 1], vk::Format::R8G8B8A8_UNORM))?;
            anyhow::Ok(GpuTexture { image, _source: Weak::new() })
        })?;
        let (mut lacking, mut done, mut seen) = (Vec::new(), vec![white], FxHashSet::default());
        for (material, slot) in
            model.materials.iter().flat_map(|material| TextureSlot::ALL.map(|slot| (material, slot)))
        {
            let key = key_of(model, material, slot);
            let Some(image) = image_of(model, material, slot).filter(|_| seen.insert(key)) else { continue };
            match self.get(&key) {
                Some(texture) => done.push(texture),
                None => lacking.push((image.clone(), TexelKind::of(slot))),
            }
        }
        let ((sender, decoded), remaining) = (mpsc::sync_channel(BATCH), lacking.len());
        if remaining > 0 {
            let spent = total_bytes(in_use.cloned().chain(done.iter().cloned()));
            let (quality, cache) =
                (self.quality_for(&lacking, self.budget.saturating_sub(spent)), self.disk_cache.clone());
            let decode = move |(image, kind): &Lacking| {
                let spec = quality.spec_for(image, *kind);
                ((image.clone(), *kind), spec, texels_of(image, *kind, spec, &cache))
            };
            std::thread::spawn(move || {
                let batches =
                    lacking.chunks(BATCH).map(|batch| batch.par_iter().map(&decode).collect::<Vec<_>>());
                batches.flatten().try_for_each(|texture| sender.send(texture).ok())
            });
        }
        Ok(TextureUpload { decoded, remaining, done })
    }

    /// Uploads the next texture, if it is decoded within `patience`, and returns its bytes.
    pub fn upload_next(
        &mut self,
        commands: &mut Commands,
        upload: &mut TextureUpload,
        patience: Duration,
    ) -> Result<Option<usize>> {
        let ((source, kind), spec, texels) = match upload.decoded.recv_timeout(patience) {
            Ok(decoded) => decoded,
            Err(RecvTimeoutError::Timeout) => return Ok(None),
            Err(RecvTimeoutError::Disconnected) => bail!("a texture could not be decoded"),
        };
        let texture = self.textures.get_or_try_insert(Some((Arc::as_ptr(&source), kind)), || {
            anyhow::Ok(GpuTexture {
                image: commands.create_texture(&texels, spec)?,
                _source: Arc::downgrade(&source),
            })
        })?;
        upload.done.push(texture);
        upload.remaining -= 1;
        Ok(Some(texels.len()))
    }

    pub fn prune(&mut self) {
        self.textures.prune();
    }

    /// Compresses them if they are large, and then halves the largest until they all fit in `room` bytes.
    fn quality_for(&self, textures: &[Lacking], room: u64) -> TextureQuality {
        let bytes = |quality: TextureQuality| -> u64 {
            textures.iter().map(|(image, kind)| quality.spec_for(image, *kind).bytes() as u64).sum()
        };
        let best = TextureQuality { max_side: self.max_side, is_compressed: false };
        let first = TextureQuality {
            is_compressed: self.can_compress && bytes(best) > self.max_uncompressed,
            ..best
        };
        successors(Some(first), |quality| Some(TextureQuality { max_side: quality.max_side / 2, ..first }))
            .find(|&quality| quality.max_side <= MIN_SIDE || bytes(quality) <= room)
            .unwrap_or(first)
    }
}

/// Each texture is counted once.
pub fn total_bytes(textures: impl Iterator<Item = Rc<GpuTexture>>) -> u64 {
    let sizes: FxHashMap<_, _> =
        textures.map(|texture| (Rc::as_ptr(&texture), texture.image.spec.bytes() as u64)).collect();
    sizes.into_values().sum()
}
