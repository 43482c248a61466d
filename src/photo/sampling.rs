//! Points and directions that are spread more evenly than chance would spread them.

use std::f32::consts::TAU;

use fastrand::Rng;
use glam::{UVec2, Vec2, Vec3, vec2};

/// The steps of Roberts' sequence, and the golden ratio's fraction, in units of 2⁻³².
const PLASTIC_STEPS: UVec2 = UVec2::new(0xc13f_a9a9, 0x91e1_0da5);
const GOLDEN_STEP: u32 = 0x9e37_79b9;
const UNIT: f32 = 1.0 / (1u32 << 24) as f32;

fn fraction(bits: u32) -> f32 {
    (bits >> 8) as f32 * UNIT
}

/// One of `count` points that fill the unit square. `shift` moves them all.
pub fn lattice(index: u32, count: u32, shift: Vec2) -> Vec2 {
    vec2(
        (index as f32 + shift.x) / count as f32,
        (fraction(index.wrapping_mul(GOLDEN_STEP)) + shift.y).fract(),
    )
}

/// Points that fill the unit square evenly, however many are taken.
pub fn sequence(index: u32, shift: Vec2) -> Vec2 {
    let bits = PLASTIC_STEPS.wrapping_mul(UVec2::splat(index));
    (vec2(fraction(bits.x), fraction(bits.y)) + shift).fract()
}

/// A shift for each pixel, so that its neighbours fill the gaps in its samples, and their noise cancels in the filter.
pub fn shift_at(pixel: UVec2) -> Vec2 {
    let mixed =
        |steps: UVec2| fraction(pixel.x.wrapping_mul(steps.x).wrapping_add(pixel.y.wrapping_mul(steps.y)));
    vec2(mixed(PLASTIC_STEPS), mixed(UVec2::new(0x6a09_e667, 0xbb67_ae85)))
}

/// The same pixel has the same numbers in any tile and on any thread.
pub fn random_at(pixel: UVec2, purpose: u8) -> Rng {
    let mut random = Rng::with_seed(u64::from(purpose) << 56 | u64::from(pixel.y) << 28 | u64::from(pixel.x));
    Rng::with_seed(random.u64(..))
}

pub fn in_square(random: &mut Rng) -> Vec2 {
    let bits = random.u64(..);
    vec2(fraction(bits as u32), fraction((bits >> 32) as u32))
}

pub fn in_disc(point: Vec2) -> Vec2 {
    Vec2::from_angle(TAU * point.y) * point.x.sqrt()
}

pub fn on_sphere(point: Vec2) -> Vec3 {
    let height = 1.0 - 2.0 * point.x;
    (Vec2::from_angle(TAU * point.y) * (1.0 - height * height).max(0.0).sqrt()).extend(height)
}

/// A direction whose density is its cosine with `normal`, over π.
pub fn cosine_weighted(normal: Vec3, point: Vec2) -> Vec3 {
    let (disc, (u, v)) = (in_disc(point), normal.any_orthonormal_pair());
    u * disc.x + v * disc.y + normal * (1.0 - point.x).max(0.0).sqrt()
}
