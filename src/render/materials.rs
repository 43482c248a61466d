//! A scene's materials on the GPU: uniforms, textures and samplers.

use std::borrow::Cow;
use std::collections::HashMap;
use std::collections::hash_map::Entry;

use anyhow::Result;
use ash::vk;
use bytemuck::{Pod, Zeroable};
use glam::{Affine2, Vec3, Vec4, vec4};

use super::pipelines::{Kind, MAP_LEVELS, Pipelines, shaders};
use crate::gpu::{Binding, Buffer, Commands, DescriptorPool, DescriptorSet, Image, Sampler};
use crate::model::{self, AlphaMode, Material, Model, Sampling, TextureSlot, Wrap};

/// The coarsest alignment that any device asks of a uniform's offset.
const STRIDE: usize = 256;
const ANISOTROPY: f32 = 8.0;
/// The share of the GPU's memory that textures may take. A headset's runtime needs much of the rest.
const TEXTURE_SHARE: f64 = 0.4;

/// See `shaders/mesh.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Uniform {
    base_colour: Vec4,
    emissive: Vec3,
    alpha_cutoff: f32,
    metallic: f32,
    roughness: f32,
    normal_scale: f32,
    occlusion_strength: f32,
    uv_rows: [[Vec4; 2]; TextureSlot::ALL.len()],
    unlit: f32,
    padding: [f32; 3],
}

const _: () = assert!(size_of::<Uniform>() == shaders::MATERIAL_BYTES && size_of::<Uniform>() <= STRIDE);

impl Uniform {
    fn new(material: &Material) -> Self {
        let is_opaque = material.alpha == AlphaMode::Opaque;
        Self {
            base_colour: if is_opaque { material.base_colour.with_w(1.0) } else { material.base_colour },
            emissive: material.emissive,
            alpha_cutoff: if let AlphaMode::Mask { cutoff } = material.alpha { cutoff } else { 0.0 },
            metallic: material.metallic.clamp(0.0, 1.0),
            roughness: material.roughness,
            normal_scale: if material.texture(TextureSlot::Normal).is_some() {
                material.normal_scale
            } else {
                0.0
            },
            occlusion_strength: material.occlusion_strength,
            uv_rows: material.textures.map(|texture| {
                let [a, b, c, d, x, y] = texture.map_or(Affine2::IDENTITY, |t| t.transform).to_cols_array();
                [vec4(a, c, x, texture.is_some_and(|t| t.second_uv_set).into()), vec4(b, d, y, 0.0)]
            }),
            unlit: material.unlit.into(),
            padding: [0.0; 3],
        }
    }
}

pub struct GpuMaterial {
    /// The cheapest shader that reads all its textures.
    pub maps: usize,
    pub cuts_out: bool,
    pub blends: bool,
}

pub struct Materials {
    pub all: Vec<GpuMaterial>,
    /// One for each material, once its textures are uploaded.
    pub sets: Vec<DescriptorSet>,
    pool: DescriptorPool,
    uniforms: Buffer,
    /// No texture is kept larger than this a side.
    largest: u32,
    images: HashMap<(Option<usize>, bool), Image>,
    samplers: HashMap<Sampling, Sampler>,
}

impl Materials {
    pub fn new(commands: &mut Commands, pipelines: &Pipelines, scene: &Model) -> Result<Self> {
        let mut bytes = vec![0; scene.materials.len() * STRIDE];
        for (place, material) in bytes.chunks_exact_mut(STRIDE).zip(&scene.materials) {
            place[..size_of::<Uniform>()].copy_from_slice(bytemuck::bytes_of(&Uniform::new(material)));
        }
        let describe = |material: &Material| GpuMaterial {
            maps: material.slots_used().min(MAP_LEVELS - 1),
            cuts_out: material.is_alpha_tested(),
            blends: material.alpha == AlphaMode::Blend,
        };
        let adapter = &commands.gpu.adapter;
        let sizes: Vec<_> = scene.images.iter().flatten().map(|image| image.dimensions().into()).collect();
        Ok(Self {
            all: scene.materials.iter().map(describe).collect(),
            largest: largest_side(
                &sizes,
                adapter.largest_image,
                (adapter.memory_bytes as f64 * TEXTURE_SHARE) as u64,
            ),
            uniforms: commands.buffer_of(&bytes, vk::BufferUsageFlags::UNIFORM_BUFFER)?,
            pool: DescriptorPool::new(&pipelines.material_layout, scene.materials.len())?,
            sets: Vec::new(),
            images: HashMap::new(),
            samplers: HashMap::new(),
        })
    }

    /// Uploads the next texture, or finishes the next material. Returns the bytes; `None` once all is done.
    pub fn upload_more(&mut self, commands: &mut Commands, scene: &Model) -> Result<Option<usize>> {
        let Some(material) = scene.materials.get(self.sets.len()) else { return Ok(None) };
        // An empty slot reads a white pixel.
        let keys = TextureSlot::ALL.map(|slot| {
            let texture = material.texture(slot);
            ((texture.map(|t| t.image), slot.is_srgb()), texture.map(|t| t.sampling).unwrap_or_default())
        });
        for (key @ (image, is_srgb), sampling) in keys {
            if let Entry::Vacant(entry) = self.samplers.entry(sampling) {
                entry.insert(sampler(commands, sampling)?);
            }
            if let Entry::Vacant(entry) = self.images.entry(key) {
                let image = image.and_then(|i| scene.images[i].as_deref());
                entry.insert(texture(commands, image, is_srgb, self.largest)?);
                return Ok(Some(image.map_or(0, |image| image.len())));
            }
        }
        let mut bindings = vec![Binding::Uniform {
            buffer: &self.uniforms,
            offset: self.sets.len() * STRIDE,
            size: size_of::<Uniform>(),
        }];
        for (image, sampling) in &keys {
            bindings
                .extend([Binding::Texture(&self.images[image]), Binding::Sampler(&self.samplers[sampling])]);
        }
        self.sets.push(self.pool.set(&bindings)?);
        Ok(Some(STRIDE))
    }

    pub fn cuts_out(&self) -> bool {
        self.all.iter().any(|material| material.cuts_out)
    }

    /// For the main pass. A model that `fades` is drawn both opaque and blended.
    pub fn pipelines_needed(&self, fades: bool) -> impl Iterator<Item = Kind> {
        let mut used = [[false; MAP_LEVELS]; 2];
        for material in &self.all {
            used[usize::from(material.blends)][material.maps] = true;
            used[1][material.maps] |= fades;
        }
        let variants =
            [false, true].into_iter().flat_map(|blends| (0..MAP_LEVELS).map(move |maps| (maps, blends)));
        variants
            .filter(move |&(maps, blends)| used[usize::from(blends)][maps])
            .map(|(maps, blends)| Kind::Surface { maps, blends })
            .chain(self.cuts_out().then_some(Kind::CutOut { from_sun: false }))
    }
}

/// The largest textures are halved until all of them, with their mip levels, fit in `budget` bytes.
pub fn largest_side(sizes: &[[u32; 2]], limit: u32, budget: u64) -> u32 {
    let bytes = |side| {
        sizes
            .iter()
            .map(|&size| fitted(size, side).map(u64::from).iter().product::<u64>() * 16 / 3)
            .sum::<u64>()
    };
    std::iter::successors(Some(limit), |side| Some(side / 2))
        .find(|&side| side <= 64 || bytes(side) <= budget)
        .unwrap_or(limit)
}

fn fitted(size: [u32; 2], largest: u32) -> [u32; 2] {
    let shrink = size[0].max(size[1]).div_ceil(largest).next_power_of_two();
    size.map(|side| (side / shrink).max(1))
}

/// White where there is no image.
pub fn texture(
    commands: &mut Commands,
    image: Option<&model::Image>,
    is_srgb: bool,
    largest: u32,
) -> Result<Image> {
    let format = if is_srgb { vk::Format::R8G8B8A8_SRGB } else { vk::Format::R8G8B8A8_UNORM };
    let Some(image) = image else { return commands.texture_of(&[u8::MAX; 4], [1, 1], format) };
    let [width, height] = fitted(image.dimensions().into(), largest);
    let fitted = if (width, height) == image.dimensions() {
        Cow::Borrowed(image)
    } else {
        Cow::Owned(image::imageops::thumbnail(image, width, height))
    };
    commands.texture_of(&fitted, [width, height], format)
}

fn sampler(commands: &Commands, sampling: Sampling) -> Result<Sampler> {
    let wrap = sampling.wrap.map(|wrap| match wrap {
        Wrap::Repeat => vk::SamplerAddressMode::REPEAT,
        Wrap::Mirror => vk::SamplerAddressMode::MIRRORED_REPEAT,
        Wrap::Clamp => vk::SamplerAddressMode::CLAMP_TO_EDGE,
    });
    let (magnify, anisotropy) =
        if sampling.nearest { (vk::Filter::NEAREST, 1.0) } else { (vk::Filter::LINEAR, ANISOTROPY) };
    Sampler::texture(commands.gpu, wrap, magnify, anisotropy)
}
