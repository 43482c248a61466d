//! What a triangle does to light, averaged over its textures and vertex colours.

use glam::{Vec2, Vec3, Vec4, Vec4Swizzles, vec3};
use rayon::prelude::*;

use crate::model::Model;
use crate::model::{AlphaMode, Image, Material, Mesh, TextureSlot};

const SIDE: u32 = 32;
const TAPS: u32 = 4;
/// Where in a triangle its textures are read.
const POINTS: [Vec3; 4] =
    [vec3(0.34, 0.33, 0.33), vec3(0.7, 0.15, 0.15), vec3(0.15, 0.7, 0.15), vec3(0.15, 0.15, 0.7)];

#[derive(Clone, Copy)]
pub struct Finish {
    /// What is mirrored is counted too, as if it were scattered.
    pub albedo: Vec3,
    pub emission: Vec3,
    pub opacity: f32,
}

/// A small copy of each texture that each material has.
pub struct Finishes(Vec<[Option<Swatch>; 3]>);

struct Swatch {
    /// Linear, and weighted by alpha.
    texels: Vec<Vec4>,
    mean: Vec4,
}

const SLOTS: [TextureSlot; 3] =
    [TextureSlot::BaseColour, TextureSlot::Emissive, TextureSlot::MetallicRoughness];

impl Finishes {
    pub fn new(scene: &Model) -> Self {
        let swatches = |material: &Material| {
            SLOTS.map(|slot| {
                let alpha = if slot == TextureSlot::BaseColour { material.alpha } else { AlphaMode::Opaque };
                Some(Swatch::new(
                    scene.images[material.texture(slot)?.image].as_deref()?,
                    slot.is_srgb(),
                    alpha,
                ))
            })
        };
        Self(scene.materials.par_iter().map(swatches).collect())
    }

    pub fn of(&self, scene: &Model, material: usize, mesh: &Mesh, triangle: usize) -> Finish {
        let (swatches, material) = (&self.0[material], &scene.materials[material]);
        let points = mesh.triangles[triangle].map(|vertex| &mesh.attributes[vertex as usize]);
        let [base, glow, packed] =
            [0, 1, 2].map(|i| {
                swatches[i].as_ref().zip(material.texture(SLOTS[i])).map_or(Vec4::ONE, |(swatch, used)| {
                    swatch.over(points.map(|point| {
                        used.transform.transform_point2(point.uv[usize::from(used.second_uv_set)])
                    }))
                })
            });
        let tint = points.iter().map(|point| Vec4::from(point.colour.map(f32::from))).sum::<Vec4>()
            / (3.0 * 65_535.0);
        let base = (base * tint * material.base_colour).clamp(Vec4::ZERO, Vec4::ONE);
        let opacity = if material.is_opaque() { 1.0 } else { base.w };
        if material.unlit {
            return Finish { albedo: Vec3::ZERO, emission: base.xyz(), opacity };
        }
        let sheen = 0.085 - 0.06 * (material.roughness * packed.y).clamp(0.0, 1.0);
        let albedo =
            base.xyz().lerp(Vec3::ONE, sheen * (1.0 - (material.metallic * packed.z).clamp(0.0, 1.0)));
        Finish { albedo, emission: material.emissive * glow.xyz(), opacity }
    }
}

impl Swatch {
    fn new(image: &Image, is_srgb: bool, alpha: AlphaMode) -> Self {
        let decode = |level: f32| match level {
            _ if !is_srgb => level,
            ..0.04045 => level / 12.92,
            _ => ((level + 0.055) / 1.055).powf(2.4),
        };
        let linear: [f32; 256] = std::array::from_fn(|level| decode(level as f32 / 255.0));
        let mut texels = vec![Vec4::ZERO; (SIDE * SIDE) as usize];
        let taps = SIDE * TAPS;
        for (x, y) in (0..taps).flat_map(|y| (0..taps).map(move |x| (x, y))) {
            // Off the grid, so that a regular pattern is not always met at the same place.
            let place =
                |tap: u32, other: u32, size: u32| (8 * tap + (3 * other + 5 * tap) % 8) * size / (8 * taps);
            let [r, g, b, a] = image.get_pixel(place(x, y, image.width()), place(y, x, image.height())).0;
            let opacity = match alpha {
                AlphaMode::Opaque => 1.0,
                AlphaMode::Mask { cutoff } => f32::from(f32::from(a) >= 255.0 * cutoff),
                AlphaMode::Blend => f32::from(a) / 255.0,
            };
            let colour = Vec3::from([r, g, b].map(|level| linear[usize::from(level)])).extend(1.0);
            texels[(y / TAPS * SIDE + x / TAPS) as usize] += colour * opacity / (TAPS * TAPS) as f32;
        }
        Self { mean: texels.iter().sum::<Vec4>() / texels.len() as f32, texels }
    }

    fn over(&self, [a, b, c]: [Vec2; 3]) -> Vec4 {
        let at = |shares: Vec3| {
            let uv = (a * shares.x + b * shares.y + c * shares.z).fract_gl();
            let texel = (uv * SIDE as f32).as_uvec2().min(glam::UVec2::splat(SIDE - 1));
            self.texels[(texel.y * SIDE + texel.x) as usize]
        };
        let covers_it = (b - a).perp_dot(c - a).abs() > 0.9;
        let weighted =
            if covers_it { self.mean } else { POINTS.map(at).iter().sum::<Vec4>() / POINTS.len() as f32 };
        (weighted.xyz() / weighted.w.max(1e-6)).extend(weighted.w)
    }
}
