//! What a triangle does to light, averaged over its textures and vertex colours.

use glam::{UVec2, Vec2, Vec3, Vec4, Vec4Swizzles, vec3};
use rayon::prelude::*;

use super::colour::luminance;
use crate::math::linear_from_srgb;
use crate::model::{AlphaMode, Material, Mesh, Model, TextureImage, TextureSlot};
use crate::shader_constants::{MAX_PANE_ROUGHNESS, PANE_TINT, PLASTER_COLOUR};

/// The side of a thumbnail, in texels.
const THUMBNAIL_SIDE: u32 = 32;
/// Each texel of a thumbnail averages this many of the image's samples, each way.
const TAPS: u32 = TextureImage::SAMPLES_A_SIDE / THUMBNAIL_SIDE;
/// Where in a triangle its textures are read, in barycentric coordinates.
const READ_POINTS: [Vec3; 4] =
    [vec3(0.34, 0.33, 0.33), vec3(0.7, 0.15, 0.15), vec3(0.15, 0.7, 0.15), vec3(0.15, 0.15, 0.7)];
/// A triangle with more than this doubled area in uv is nearly half of the texture, and takes its mean.
const WHOLE_TEXTURE_AREA: f32 = 0.9;
/// The share of light that a smooth dielectric mirrors, over all angles, and how much less a fully rough one does.
const SMOOTH_SPECULAR: f32 = 0.085;
const ROUGH_SPECULAR_LOSS: f32 = 0.06;
/// Glass is coloured if it passes one colour less than this share as well as another.
const TINTED_BELOW: f32 = 0.7;

/// A triangle's material as the solver treats it: matt, and one colour all over.
#[derive(Clone, Copy)]
pub struct DiffuseReflectance {
    /// What it would mirror is counted too, as if that were scattered.
    pub albedo: Vec3,
    pub emission: Vec3,
    pub opacity: f32,
    /// What coloured glass lets through. It is `None` for anything that passes all colours nearly alike.
    pub tint: Option<Vec3>,
}

/// Small copies of the textures of each of a model's materials.
pub struct TextureThumbnails(Vec<MaterialThumbnails>);

/// Small copies of those of one material's textures that bear on bounced light.
pub struct MaterialThumbnails {
    base_colour: Option<Thumbnail>,
    emissive: Option<Thumbnail>,
    metallic_roughness: Option<Thumbnail>,
    transmission: Option<Thumbnail>,
}

/// A texture at a low resolution, in linear colour with premultiplied alpha.
struct Thumbnail {
    slot: TextureSlot,
    texels: Vec<Vec4>,
    mean: Vec4,
}

impl TextureThumbnails {
    pub fn new(model: &Model) -> Self {
        let materials = model.materials.par_iter().map(|material| {
            let thumbnail = |slot: TextureSlot, alpha| {
                Some(Thumbnail::new(model.images[material.texture(slot)?.image].as_deref()?, slot, alpha))
            };
            MaterialThumbnails {
                base_colour: thumbnail(TextureSlot::BaseColour, material.alpha),
                emissive: thumbnail(TextureSlot::Emissive, AlphaMode::Opaque),
                metallic_roughness: thumbnail(TextureSlot::MetallicRoughness, AlphaMode::Opaque),
                transmission: thumbnail(TextureSlot::Transmission, AlphaMode::Opaque),
            }
        });
        Self(materials.collect())
    }

    pub fn of_material(&self, material: usize) -> &MaterialThumbnails {
        &self.0[material]
    }
}

impl MaterialThumbnails {
    /// The material that these were made from, averaged over one triangle, or read `at` a barycentric point of it.
    pub fn average_over(
        &self,
        material: &Material,
        mesh: &Mesh,
        triangle: usize,
        at: Option<Vec3>,
    ) -> DiffuseReflectance {
        let vertices = mesh.triangles[triangle].map(|vertex| &mesh.attributes[vertex as usize]);
        let average = |thumbnail: &Option<Thumbnail>| {
            let thumbnail = thumbnail.as_ref()?;
            if material.is_finish {
                return Some(thumbnail.mean);
            }
            let binding = material.texture(thumbnail.slot)?;
            let uvs = vertices.map(|vertex| vertex.uv[usize::from(binding.second_uv_set)]);
            let uvs = at.map_or(uvs, |at| [uvs[0] * at.x + uvs[1] * at.y + uvs[2] * at.z; 3]);
            Some(thumbnail.average_over(uvs.map(|uv| binding.transform.transform_point2(uv))))
        };
        let [base_colour, emissive, metallic_roughness, transmission] =
            [&self.base_colour, &self.emissive, &self.metallic_roughness, &self.transmission]
                .map(|thumbnail| average(thumbnail).unwrap_or(Vec4::ONE));
        let vertex_colours = vertices.iter().map(|vertex| Vec4::from(vertex.colour.map(f32::from)));
        let tint = match material.is_finish {
            true => Vec4::ONE,
            false => vertex_colours.sum::<Vec4>() / (3.0 * f32::from(u16::MAX)),
        };
        let plaster = (material.has_plaster && vertices[0].is_plastered()).then_some(PLASTER_COLOUR.into());
        let own = (base_colour * tint * material.base_colour).clamp(Vec4::ZERO, Vec4::ONE);
        let base_colour = plaster.or(material.stand_in).map_or(own, |ours| ours.extend(1.0));
        let coverage = if material.is_opaque() { 1.0 } else { base_colour.w };
        if material.unlit {
            return DiffuseReflectance {
                albedo: Vec3::ZERO,
                emission: base_colour.xyz(),
                opacity: coverage,
                tint: None,
            };
        }
        let roughness = (material.roughness * metallic_roughness.y).clamp(0.0, 1.0);
        let metallic = (material.metallic * metallic_roughness.z).clamp(0.0, 1.0);
        let specular = (SMOOTH_SPECULAR - ROUGH_SPECULAR_LOSS * roughness) * (1.0 - metallic);
        let transmission = material.transmission * transmission.x * (1.0 - metallic);
        let albedo = (base_colour.xyz() * (1.0 - transmission)).lerp(Vec3::ONE, specular);
        let emission = material.emissive * emissive.xyz();
        if material.alpha != AlphaMode::Blend {
            return DiffuseReflectance { albedo, emission, opacity: coverage, tint: None };
        }
        // The hue is worked out as in `shaders/glass.wgsl`.
        let hue = Vec3::ONE.lerp(
            base_colour.xyz() / luminance(base_colour.xyz()).max(0.01),
            (PANE_TINT * coverage).min(1.0),
        );
        let between =
            ((1.0 - coverage) * if roughness < MAX_PANE_ROUGHNESS { hue } else { Vec3::ONE }).min(Vec3::ONE);
        let through = between + coverage * transmission * (1.0 - specular) * base_colour.xyz();
        let opacity = (1.0 - luminance(through)).max(1e-3);
        // A CAD file's colour for glass is only a label, and should not turn a room green.
        let is_tinted =
            through.min_element() < TINTED_BELOW * through.max_element() && !material.is_cad_glass;
        let tint = is_tinted.then_some(through);
        DiffuseReflectance { albedo: (albedo * coverage / opacity).min(Vec3::ONE), emission, opacity, tint }
    }
}

impl Thumbnail {
    fn new(image: &TextureImage, slot: TextureSlot, alpha: AlphaMode) -> Self {
        let decode = |level: f32| if slot.is_srgb() { linear_from_srgb(level) } else { level };
        let linear: [f32; 256] = std::array::from_fn(|level| decode(level as f32 / 255.0));
        let mut texels = vec![Vec4::ZERO; THUMBNAIL_SIDE.pow(2) as usize];
        let (taps, samples) = (TextureImage::SAMPLES_A_SIDE, &image.samples);
        for (x, y) in (0..taps).flat_map(|y| (0..taps).map(move |x| (x, y))) {
            let [r, g, b, a] = samples.get_pixel(x * samples.width() / taps, y * samples.height() / taps).0;
            let opacity = match alpha {
                AlphaMode::Opaque => 1.0,
                AlphaMode::Mask { cutoff } => f32::from(f32::from(a) >= 255.0 * cutoff),
                AlphaMode::Blend => f32::from(a) / 255.0,
            };
            let colour = Vec3::from([r, g, b].map(|level| linear[usize::from(level)])).extend(1.0);
            texels[(y / TAPS * THUMBNAIL_SIDE + x / TAPS) as usize] +=
                colour * opacity / (TAPS * TAPS) as f32;
        }
        Self { slot, mean: texels.iter().sum::<Vec4>() / texels.len() as f32, texels }
    }

    /// The colour, with straight alpha, of a triangle with these uvs.
    fn average_over(&self, [a, b, c]: [Vec2; 3]) -> Vec4 {
        let read = |weights: Vec3| {
            let uv = (a * weights.x + b * weights.y + c * weights.z).fract_gl();
            let texel = (uv * THUMBNAIL_SIDE as f32).as_uvec2().min(UVec2::splat(THUMBNAIL_SIDE - 1));
            self.texels[(texel.y * THUMBNAIL_SIDE + texel.x) as usize]
        };
        let premultiplied = if (b - a).perp_dot(c - a).abs() > WHOLE_TEXTURE_AREA {
            self.mean
        } else {
            READ_POINTS.map(read).iter().sum::<Vec4>() / READ_POINTS.len() as f32
        };
        (premultiplied.xyz() / premultiplied.w.max(1e-6)).extend(premultiplied.w)
    }
}
