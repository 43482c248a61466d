//! The GGX microfacet lobe of glTF's materials, as in `shaders/brdf.wgsl`, and how to choose its directions.

use std::f32::consts::{PI, TAU};
use std::sync::LazyLock;

use glam::{Vec2, Vec3, vec2};

use super::sampling::lattice;
use crate::shader_constants::DIELECTRIC_F0;

pub const REFRACTIVE_INDEX: f32 = 1.5;
/// A smoother lobe is narrower than a pixel, and its density would overflow.
const MIN_ALPHA: f32 = 0.002;
/// The table's side, and the directions that each entry averages.
const SIDE: usize = 32;
const TABLE_SAMPLES: u32 = 256;

/// The scale and the bias of f0 in a lobe's albedo, by roughness and then by the cosine of the view: Karis 2013.
static ALBEDOS: LazyLock<Vec<Vec2>> = LazyLock::new(|| {
    let entry = |index: usize| {
        let [roughness, cosine] = [index / SIDE, index % SIDE].map(|step| step as f32 / (SIDE - 1) as f32);
        let cosine = cosine.max(0.01);
        let lobe = Lobe::new(Vec3::Z, Vec3::new((1.0 - cosine * cosine).sqrt(), 0.0, cosine), roughness);
        let shares = (0..TABLE_SAMPLES).map(|index| {
            let direction = lobe.sample(lattice(index, TABLE_SAMPLES, Vec2::splat(0.5)));
            let Response { value, density, grazing } = lobe.response(direction);
            if value > 0.0 { vec2(1.0 - grazing, grazing) * value / density } else { Vec2::ZERO }
        });
        shares.sum::<Vec2>() / TABLE_SAMPLES as f32
    };
    (0..SIDE * SIDE).map(entry).collect()
});

#[derive(Clone, Copy)]
pub struct Lobe {
    normal: Vec3,
    to_eye: Vec3,
    cosine: f32,
    pub alpha: f32,
}

/// What a lobe makes of light from one direction.
#[derive(Default)]
pub struct Response {
    /// The BRDF times the cosine, without the Fresnel term.
    pub value: f32,
    /// The density with which [`Lobe::sample`] chooses the direction.
    pub density: f32,
    /// How far the reflectance has risen from f0 towards 1, as that of glass does.
    pub grazing: f32,
}

/// The albedo of a lobe that scatters once is `f0 * x + y`.
pub fn albedo_terms(roughness: f32, cosine: f32) -> Vec2 {
    let at = vec2(roughness, cosine).clamp(Vec2::ZERO, Vec2::splat(0.9999)) * (SIDE - 1) as f32;
    let (first, share, table) = (at.x as usize * SIDE + at.y as usize, at.fract(), &*ALBEDOS);
    let row = |first: usize| table[first].lerp(table[first + 1], share.y);
    row(first).lerp(row(first + SIDE), share.x)
}

/// The share of light that a lobe returns, with what scatters more than once: Turquin 2019.
pub fn albedo(f0: Vec3, roughness: f32, cosine: f32) -> Vec3 {
    let terms = albedo_terms(roughness, cosine);
    (f0 * terms.x + terms.y) * (1.0 + f0 * (terms.element_sum().recip() - 1.0))
}

impl Lobe {
    pub fn new(normal: Vec3, to_eye: Vec3, roughness: f32) -> Self {
        Self {
            normal,
            to_eye,
            cosine: normal.dot(to_eye).max(1e-3),
            alpha: (roughness * roughness).max(MIN_ALPHA),
        }
    }

    /// Mirrors the view in a visible microfacet: Dupuy and Benyoub 2023, "Sampling Visible GGX Normals with Spherical Caps".
    pub fn sample(&self, random: Vec2) -> Vec3 {
        let stretch = |v: Vec3| {
            (v.reject_from_normalized(self.normal) * self.alpha + v.project_onto_normalized(self.normal))
                .normalize_or(self.normal)
        };
        let (view, (u, v)) = (stretch(self.to_eye), self.normal.any_orthonormal_pair());
        let cosine = view.dot(self.normal);
        let height = (1.0 - random.x) * (1.0 + cosine) - cosine;
        let round = Vec2::from_angle(TAU * random.y) * (1.0 - height * height).max(0.0).sqrt();
        (-self.to_eye).reflect(stretch(view + u * round.x + v * round.y + self.normal * height))
    }

    pub fn response(&self, to_light: Vec3) -> Response {
        let (cosine, half, alpha_squared) = (
            self.normal.dot(to_light),
            (self.to_eye + to_light).normalize_or_zero(),
            self.alpha * self.alpha,
        );
        // The sine is taken from a cross product, since 1 less the squared cosine is too coarse for a narrow lobe.
        let spread = self.normal.cross(half).length_squared() + self.normal.dot(half).powi(2) * alpha_squared;
        let distribution = alpha_squared / (PI * spread * spread).max(f32::MIN_POSITIVE);
        let root = |cosine: f32| (alpha_squared + (1.0 - alpha_squared) * cosine * cosine).sqrt();
        let visibility = 0.5 / (cosine * root(self.cosine) + self.cosine * root(cosine));
        Response {
            value: if cosine > 0.0 { distribution * visibility * cosine } else { 0.0 },
            density: distribution / (2.0 * (self.cosine + root(self.cosine))),
            grazing: (fresnel(self.to_eye.dot(half).clamp(0.0, 1.0)) - DIELECTRIC_F0) / (1.0 - DIELECTRIC_F0),
        }
    }
}

/// The share of unpolarised light that glass reflects, by the cosine of its incidence.
fn fresnel(cosine: f32) -> f32 {
    let g = (REFRACTIVE_INDEX * REFRACTIVE_INDEX - 1.0 + cosine * cosine).sqrt();
    0.5 * ((g - cosine) / (g + cosine)).powi(2)
        * (1.0 + ((cosine * (g + cosine) - 1.0) / (cosine * (g - cosine) + 1.0)).powi(2))
}
