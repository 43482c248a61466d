//! Materials on the GPU: a descriptor set for each, of its uniforms, textures and samplers.

use std::collections::hash_map::Entry;
use std::ops::BitOr;
use std::rc::Rc;

use anyhow::{Context, Result};
use ash::vk;
use bytemuck::{Pod, Zeroable};
use glam::{Affine2, Vec3, Vec4, vec4};
use rustc_hash::{FxHashMap, FxHashSet};

use super::textures::{self, GpuTexture, TextureCache, TextureKey};
use crate::appearance::Appearance;
use crate::gpu::{
    Buffer, Commands, Descriptor, DescriptorPool, DescriptorSet, DescriptorSetLayout, Gpu, Sampler,
};
use crate::model::{AlphaMode, Material, Model, ObjectKind, Pattern, Sampling, TextureSlot, Wrap};
use crate::render::handle_map::WeakValueMap;
use crate::render::shaders;
use crate::render::surface_shader::MaterialClass;
use crate::shader_constants::{
    BASE_COLOUR_SLOT, CAD_GLASS_FLAG, COURSES_FLAG, EMISSIVE_SLOT, FINISH_FLAG, METALLIC_ROUGHNESS_SLOT,
    NORMAL_SLOT, OCCLUSION_SLOT, PLASTER_FLAG, TEXTURE_SLOTS, TRANSMISSION_SLOT, UNLIT_FLAG,
};

/// The coarsest alignment that any device asks of a uniform's offset.
const UNIFORM_STRIDE: usize = 256;
const ANISOTROPY: f32 = 8.0;

/// See `shaders/mesh.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct MaterialUniforms {
    base_colour: Vec4,
    emissive: Vec3,
    alpha_cutoff: f32,
    metallic: f32,
    roughness: f32,
    normal_scale: f32,
    occlusion_strength: f32,
    uv_rows: [[Vec4; 2]; TEXTURE_SLOTS],
    transmission: f32,
    pattern_scale: f32,
    flags: u32,
    stand_in: [u8; 4],
}

const UNIFORM_BYTES: usize = size_of::<MaterialUniforms>();
const _: () = assert!(UNIFORM_BYTES == shaders::MATERIAL_UNIFORMS_BYTES && UNIFORM_BYTES <= UNIFORM_STRIDE);
const _: () = assert!(
    TextureSlot::BaseColour as usize == BASE_COLOUR_SLOT
        && TextureSlot::Normal as usize == NORMAL_SLOT
        && TextureSlot::MetallicRoughness as usize == METALLIC_ROUGHNESS_SLOT
        && TextureSlot::Emissive as usize == EMISSIVE_SLOT
        && TextureSlot::Occlusion as usize == OCCLUSION_SLOT
        && TextureSlot::Transmission as usize == TRANSMISSION_SLOT
);

impl MaterialUniforms {
    fn new(material: &Material) -> Self {
        let has_normal_map = material.texture(TextureSlot::Normal).is_some();
        Self {
            base_colour: if material.is_opaque() {
                material.base_colour.with_w(1.0)
            } else {
                material.base_colour
            },
            emissive: material.emissive,
            alpha_cutoff: if let AlphaMode::Mask { cutoff } = material.alpha { cutoff } else { 0.0 },
            metallic: material.metallic.clamp(0.0, 1.0),
            roughness: material.roughness.clamp(0.0, 1.0),
            normal_scale: if has_normal_map { material.normal_scale } else { 0.0 },
            occlusion_strength: material.occlusion_strength,
            uv_rows: material.textures.map(|texture| {
                let [a, b, c, d, x, y] = texture.map_or(Affine2::IDENTITY, |t| t.transform).to_cols_array();
                [vec4(a, c, x, texture.is_some_and(|t| t.second_uv_set).into()), vec4(b, d, y, 0.0)]
            }),
            transmission: material.transmission,
            pattern_scale: material.pattern.map_or(0.0, |pattern| pattern.metres().recip()),
            flags: (u32::from(material.unlit) * UNLIT_FLAG)
                | (u32::from(material.pattern.is_some_and(Pattern::has_courses)) * COURSES_FLAG)
                | (u32::from(material.is_cad_glass) * CAD_GLASS_FLAG)
                | (u32::from(material.is_finish) * FINISH_FLAG)
                | (u32::from(material.has_plaster) * PLASTER_FLAG),
            stand_in: material
                .stand_in
                .map_or([0; 4], |own| (own.map(f32::sqrt).extend(1.0) * 255.0).round().as_u8vec4().into()),
        }
    }
}

/// The classes of material that some models have between them.
#[derive(Clone, Copy, Default)]
pub struct MaterialFeatures {
    /// A bit for each variant of the surface shader.
    opaque_variants: u16,
    transparent_variants: u16,
    /// The variants that the opaque materials would need if they were to fade.
    fading_variants: u16,
    pub has_alpha_test: bool,
    pub has_mirror: bool,
}

impl MaterialFeatures {
    pub fn of(model: &Model) -> Self {
        let mut features = Self::default();
        for class in model.materials.iter().map(MaterialClass::of) {
            for has_patterns in [false, true] {
                let appearance = Appearance { has_patterns, ..Appearance::default() };
                if class.is_transparent {
                    features.transparent_variants |= 1 << class.transparent_variant(&appearance);
                } else {
                    features.opaque_variants |= 1 << class.opaque_variant(&appearance);
                    features.fading_variants |= 1 << class.transparent_variant(&appearance);
                }
            }
            features.has_alpha_test |= class.is_alpha_tested;
        }
        features.has_mirror = model.materials.iter().any(Material::is_mirror);
        let has_overhead = model.objects.iter().any(|object| object.kind == ObjectKind::Overhead);
        if has_overhead { features.fading() } else { features }
    }

    /// Gives the features for a model whose objects fade, when its opaque materials are drawn as transparent ones.
    pub fn fading(self) -> Self {
        Self { transparent_variants: self.transparent_variants | self.fading_variants, ..self }
    }

    pub fn opaque_variants(self) -> impl Iterator<Item = usize> {
        variants_in(self.opaque_variants)
    }

    pub fn transparent_variants(self) -> impl Iterator<Item = usize> {
        variants_in(self.transparent_variants)
    }
}

fn variants_in(bits: u16) -> impl Iterator<Item = usize> {
    (0..u16::BITS as usize).filter(move |variant| bits & (1 << variant) != 0)
}

impl BitOr for MaterialFeatures {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self {
            opaque_variants: self.opaque_variants | other.opaque_variants,
            transparent_variants: self.transparent_variants | other.transparent_variants,
            fading_variants: self.fading_variants | other.fading_variants,
            has_mirror: self.has_mirror || other.has_mirror,
            has_alpha_test: self.has_alpha_test || other.has_alpha_test,
        }
    }
}

/// A material that is ready to be bound.
pub struct GpuMaterial {
    pub class: MaterialClass,
    pub base_colour: Vec4,
    pub descriptor_set: DescriptorSet,
    /// The material's textures, one for each slot.
    pub textures: Vec<Rc<GpuTexture>>,
    /// Shared with the materials that were uploaded with it.
    _uniforms: Rc<Buffer>,
}

/// All that the GPU knows of a material. Materials that are alike in this are one there.
#[derive(Clone, PartialEq, Eq, Hash)]
struct MaterialKey {
    class: MaterialClass,
    uniforms: [u8; UNIFORM_BYTES],
    textures: [TextureKey; TEXTURE_SLOTS],
    sampling: [Sampling; TEXTURE_SLOTS],
}

impl MaterialKey {
    fn new(model: &Model, material: &Material) -> Self {
        let mut uniforms = [0; UNIFORM_BYTES];
        uniforms.copy_from_slice(bytemuck::bytes_of(&MaterialUniforms::new(material)));
        Self {
            class: MaterialClass::of(material),
            uniforms,
            textures: TextureSlot::ALL.map(|slot| textures::key_of(model, material, slot)),
            sampling: material
                .textures
                .map(|texture| texture.map(|texture| texture.sampling).unwrap_or_default()),
        }
    }
}

/// Every material that some model still holds.
pub struct MaterialCache {
    layout: Rc<DescriptorSetLayout>,
    materials: WeakValueMap<MaterialKey, GpuMaterial>,
    /// There are only a few ways to sample, so these are never freed.
    samplers: FxHashMap<Sampling, Sampler>,
}

impl MaterialCache {
    pub fn new(layout: &Rc<DescriptorSetLayout>) -> Self {
        Self { layout: layout.clone(), materials: WeakValueMap::default(), samplers: FxHashMap::default() }
    }

    /// Returns one for each of a model's materials, and uploads those that are new. Its textures must be uploaded.
    pub fn upload(
        &mut self,
        commands: &mut Commands,
        model: &Model,
        textures: &TextureCache,
    ) -> Result<Vec<Rc<GpuMaterial>>> {
        let keys: Vec<_> = model.materials.iter().map(|material| MaterialKey::new(model, material)).collect();
        let mut seen = FxHashSet::default();
        let new: Vec<_> =
            keys.iter().filter(|&key| self.materials.get(key).is_none() && seen.insert(key)).collect();
        // Held until the result holds them too.
        let _created = if new.is_empty() { Vec::new() } else { self.create(commands, &new, textures)? };
        keys.iter().map(|key| self.materials.get(key).context("a material was not uploaded")).collect()
    }

    pub fn prune(&mut self) {
        self.materials.prune();
    }

    /// The new materials share one buffer and one descriptor pool, since a model may have thousands.
    fn create(
        &mut self,
        commands: &mut Commands,
        keys: &[&MaterialKey],
        textures: &TextureCache,
    ) -> Result<Vec<Rc<GpuMaterial>>> {
        let mut bytes = vec![0u8; keys.len() * UNIFORM_STRIDE];
        for (place, key) in bytes.chunks_exact_mut(UNIFORM_STRIDE).zip(keys) {
            place[..UNIFORM_BYTES].copy_from_slice(&key.uniforms);
        }
        let uniforms = Rc::new(Buffer::new(commands.gpu, bytes.len(), vk::BufferUsageFlags::UNIFORM_BUFFER)?);
        commands.write(&uniforms, 0, &bytes)?;
        for sampling in keys.iter().flat_map(|key| key.sampling) {
            if let Entry::Vacant(entry) = self.samplers.entry(sampling) {
                entry.insert(sampler(commands.gpu, sampling)?);
            }
        }
        let pool = DescriptorPool::new(&self.layout, keys.len())?;
        let create = |(index, &key): (usize, &&MaterialKey)| {
            let textures: Option<Vec<_>> = key.textures.iter().map(|key| textures.get(key)).collect();
            let textures = textures.context("a texture was not uploaded")?;
            let mut descriptors = vec![Descriptor::Uniform {
                buffer: &uniforms,
                offset: index * UNIFORM_STRIDE,
                size: UNIFORM_BYTES,
            }];
            for (texture, sampling) in textures.iter().zip(&key.sampling) {
                descriptors.extend([
                    Descriptor::Texture(&texture.image),
                    Descriptor::Sampler(&self.samplers[sampling]),
                ]);
            }
            let descriptor_set = pool.allocate(&descriptors)?;
            let material = GpuMaterial {
                class: key.class,
                base_colour: bytemuck::pod_read_unaligned::<MaterialUniforms>(&key.uniforms).base_colour,
                descriptor_set,
                textures,
                _uniforms: uniforms.clone(),
            };
            self.materials.get_or_try_insert(key.clone(), || Ok(material))
        };
        keys.iter().enumerate().map(create).collect()
    }
}

fn sampler(gpu: &Rc<Gpu>, sampling: Sampling) -> Result<Sampler> {
    let wrap = sampling.wrap.map(|wrap| match wrap {
        Wrap::Repeat => vk::SamplerAddressMode::REPEAT,
        Wrap::Mirror => vk::SamplerAddressMode::MIRRORED_REPEAT,
        Wrap::Clamp => vk::SamplerAddressMode::CLAMP_TO_EDGE,
    });
    let (magnify, anisotropy) =
        if sampling.nearest { (vk::Filter::NEAREST, 1.0) } else { (vk::Filter::LINEAR, ANISOTROPY) };
    Sampler::trilinear(gpu, wrap, magnify, anisotropy)
}
