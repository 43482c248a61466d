//! A material at the very point that a ray meets, as `shaders/surface.wgsl` and `glass.wgsl` work it out.

use glam::{Vec2, Vec3, Vec3Swizzles, Vec4, Vec4Swizzles, vec2, vec3};

use super::brdf;
use super::camera::Ray;
use super::geometry::{PhotoMaterial, PlacedPart};
use crate::light::colour::luminance;
use crate::light::tracer::TriangleHit;
use crate::model::{AlphaMode, Pattern, Sampling, TextureSlot};
use crate::shader_constants::{
    DIELECTRIC_F0, LEVEL_NORMAL_Y, MAX_PANE_ROUGHNESS, PANE_TINT, PATTERN_MEAN, PLASTER_COLOUR,
};

/// A ray starts this many metres off a surface, and this share of its distance from the origin further.
const BIAS: f32 = 2e-4;
const BIAS_SHARE: f32 = 1e-5;
/// A texture that is seen edge on is blurred at most this many times more.
const MAX_SLANT: f32 = 2.0;

#[derive(Clone, Copy)]
pub struct Surface<'a> {
    pub material: &'a PhotoMaterial,
    pub position: Vec3,
    pub to_eye: Vec3,
    /// The normals of the triangle, of its vertices, and of the normal map. All are on the ray's side.
    pub face_normal: Vec3,
    pub normal: Vec3,
    pub bumped_normal: Vec3,
    /// How far the curved surface that the normals describe lies off the triangle: Hanika 2021, "Hacking the Shadow Terminator".
    bulge: Vec3,
    pub colour: Vec3,
    /// The share of the pixel that it covers.
    pub coverage: f32,
    pub emission: Vec3,
    pub metallic: f32,
    pub roughness: f32,
    pub transmission: f32,
}

/// The shares of light that go each way at a surface.
pub struct Shares {
    pub diffuse: Vec3,
    pub specular: Vec3,
    /// The light that passes where the surface does not cover, and the light that its material transmits.
    pub past: Vec3,
    pub transmitted: Vec3,
}

impl<'a> Surface<'a> {
    /// `width` is that of the ray where it lands, in metres.
    pub fn at(part: &'a PlacedPart, hit: &TriangleHit, ray: &Ray, width: f32) -> Self {
        let (material, own, mesh) = (&*part.material, &part.material.own, &*part.mesh);
        let weights = if part.is_mirrored { hit.barycentrics().xzy() } else { hit.barycentrics() };
        let vertices =
            mesh.triangles[hit.triangle.triangle as usize].map(|vertex| &mesh.attributes[vertex as usize]);
        let corners @ [a, b, c] = mesh.corners_at(hit.triangle.triangle as usize, &part.transform);
        let blend = |[a, b, c]: [Vec3; 3]| a * weights.x + b * weights.y + c * weights.z;
        let (face_normal, side) = (hit.facing_normal(), if hit.is_back { -1.0 } else { 1.0 });
        // A point from the corners lies on the triangle, which one from a long ray does not.
        let position = blend(corners);
        let normals = vertices
            .map(|own| (part.normal_transform * own.unit_normal()).normalize_or(face_normal * side) * side);
        let normal = Some(blend(normals).normalize_or_zero())
            .filter(|own| own.dot(face_normal) > 0.1)
            .unwrap_or(face_normal);
        let bulge =
            blend([0, 1, 2].map(|own| normals[own] * (corners[own] - position).dot(normals[own]).max(0.0)));

        let width = width / ray.direction.dot(face_normal).abs().sqrt().max(MAX_SLANT.recip());
        let is_laid_on = own.pattern.is_some() || own.is_finish;
        let uvs_of = |slot: TextureSlot| {
            let binding = own.texture(slot);
            let uvs = match is_laid_on {
                true => corners.map(|corner| laid_position(part, corner, normal * side)),
                false => vertices
                    .map(|vertex| vertex.uv[usize::from(binding.is_some_and(|own| own.second_uv_set))]),
            };
            match own.pattern {
                Some(pattern) => uvs.map(|uv| uv / pattern.metres()),
                None => uvs.map(|uv| binding.map_or(uv, |own| own.transform.transform_point2(uv))),
            }
        };
        let read = |slot: TextureSlot| {
            let (texture, [p, q, r]) = (material.textures[slot as usize].as_ref()?, uvs_of(slot));
            let per_metre = ((q - p).perp_dot(r - p).abs() / (b - a).cross(c - a).length()).sqrt();
            let sampling = own.texture(slot).map_or(Sampling::default(), |own| own.sampling);
            Some(texture.read(
                p * weights.x + q * weights.y + r * weights.z,
                width * per_metre,
                sampling,
                slot.is_srgb(),
            ))
        };

        let tints = vertices.map(|own| Vec4::from(own.colour.map(f32::from)) / f32::from(u16::MAX));
        let tint = if own.is_finish {
            Vec4::ONE
        } else {
            tints[0] * weights.x + tints[1] * weights.y + tints[2] * weights.z
        };
        let plaster = (own.has_plaster && vertices[0].is_plastered()).then_some(PLASTER_COLOUR.into());
        let mut base = plaster.or(own.stand_in).map_or(tint * own.base_colour, |ours| ours.extend(1.0));
        if own.pattern.is_none() {
            base *= read(TextureSlot::BaseColour).unwrap_or(Vec4::ONE);
        } else if vertices[0].uv[0].x < Pattern::BARE_UV.x / 2.0 {
            base *= read(TextureSlot::BaseColour).map_or(Vec4::ONE, |own| (own / PATTERN_MEAN).with_w(1.0));
        }
        let bumped = read(TextureSlot::Normal).map(|texel| {
            let (bump, [p, q, r]) = (texel.xyz() * 2.0 - 1.0, uvs_of(TextureSlot::Normal));
            let (first, second) = (q - p, r - p);
            let [along_u, along_v] =
                [(b - a) * second.y - (c - a) * first.y, (c - a) * first.x - (b - a) * second.x].map(|own| {
                    (own * first.perp_dot(second).signum()).reject_from_normalized(normal).normalize_or_zero()
                });
            // A normal map's green points up the image, and v runs down it.
            ((along_u * bump.x - along_v * bump.y) * own.normal_scale * side + normal * bump.z.max(0.01))
                .normalize()
        });
        let packed = read(TextureSlot::MetallicRoughness).unwrap_or(Vec4::ONE);
        Self {
            material,
            position,
            to_eye: -ray.direction,
            face_normal,
            normal,
            bumped_normal: facing(bumped.unwrap_or(normal), -ray.direction),
            bulge,
            colour: base.xyz().clamp(Vec3::ZERO, Vec3::ONE),
            coverage: match own.alpha {
                AlphaMode::Opaque => 1.0,
                AlphaMode::Mask { cutoff } => f32::from(base.w >= cutoff),
                AlphaMode::Blend => base.w.clamp(0.0, 1.0),
            },
            emission: own.emissive * read(TextureSlot::Emissive).unwrap_or(Vec4::ONE).xyz(),
            metallic: (own.metallic * packed.z).clamp(0.0, 1.0),
            roughness: (own.roughness * packed.y).clamp(0.0, 1.0),
            transmission: own.transmission * read(TextureSlot::Transmission).map_or(1.0, |own| own.x),
        }
    }

    /// Where a ray that leaves in a direction starts.
    pub fn origin_towards(&self, direction: Vec3) -> Vec3 {
        lifted(self.position, self.face_normal * self.face_normal.dot(direction).signum())
    }

    /// A ray to a light starts from the curved surface, so that a coarse mesh does not shade itself in facets.
    pub fn shadow_origin(&self) -> Vec3 {
        const MAX_BULGE: f32 = 0.02;
        lifted(self.position, self.face_normal) + self.bulge.clamp_length_max(MAX_BULGE)
    }

    pub fn f0(&self) -> Vec3 {
        Vec3::splat(DIELECTRIC_F0).lerp(self.colour, self.metallic)
    }

    pub fn is_frosted(&self) -> bool {
        self.transmission > 0.0 && self.roughness > MAX_PANE_ROUGHNESS
    }

    pub fn shares(&self) -> Shares {
        let (own, cosine, &Self { colour, coverage, roughness, .. }) =
            (&self.material.own, self.bumped_normal.dot(self.to_eye), self);
        let terms = brdf::albedo_terms(roughness, cosine);
        let coat = DIELECTRIC_F0 * terms.x + terms.y;
        let metal = if self.metallic > 0.0 { brdf::albedo(colour, roughness, cosine) } else { Vec3::ZERO };
        let (specular, beneath) = (
            Vec3::splat(coat).lerp(metal, self.metallic),
            colour * (1.0 - self.metallic) * (1.0 - coat) * coverage,
        );
        let reflecting = if own.is_cad_glass { (coverage * 20.0).min(1.0) } else { coverage };
        let tinting =
            if roughness < MAX_PANE_ROUGHNESS && !own.unlit { (PANE_TINT * coverage).min(1.0) } else { 0.0 };
        let hue = Vec3::ONE.lerp(colour / luminance(colour).max(0.01), tinting);
        Shares {
            diffuse: beneath * (1.0 - self.transmission),
            specular: specular * reflecting,
            past: ((1.0 - coverage) * hue).min(Vec3::ONE) * (1.0 - (reflecting - coverage) * coat),
            transmitted: beneath * self.transmission,
        }
    }
}

pub fn lifted(position: Vec3, normal: Vec3) -> Vec3 {
    position + normal * (BIAS + BIAS_SHARE * position.abs().max_element())
}

/// Leans a normal that is turned away from the eye, until it can just be seen.
fn facing(normal: Vec3, to_eye: Vec3) -> Vec3 {
    const MIN_COSINE: f32 = 0.02;
    let lack = MIN_COSINE - normal.dot(to_eye);
    if lack > 0.0 { (normal + to_eye * lack).normalize() } else { normal }
}

/// Where a point lies in a pattern or a finish, in metres. See `pattern_position` in `shaders/surface.wgsl`.
fn laid_position(part: &PlacedPart, point: Vec3, normal: Vec3) -> Vec2 {
    let (origin, own_x) = (Vec3::from(part.transform.translation), part.transform.matrix3.x_axis);
    let from_origin = point
        - if part.material.own.pattern.is_some_and(Pattern::has_courses) {
            origin.with_y(0.0)
        } else {
            origin
        };
    let along = if normal.y.abs() > LEVEL_NORMAL_Y {
        vec3(own_x.x + 1e-6, 0.0, own_x.z)
    } else {
        vec3(normal.z, 0.0, -normal.x)
    }
    .normalize();
    vec2(from_origin.dot(along), from_origin.dot(along.cross(normal)))
}
