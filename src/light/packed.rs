//! Colours in 32 bits, as Vulkan's `E5B9G9R9` has them.

use glam::{Vec3, vec3};

const BRIGHTEST: f32 = 65_408.0;

pub fn pack(colour: Vec3) -> u32 {
    let colour = Vec3::select(colour.cmpgt(Vec3::ZERO), colour, Vec3::ZERO).min(Vec3::splat(BRIGHTEST));
    // The largest channel, rounded up to nine bits, sets the exponent.
    let exponent = ((colour.max_element().to_bits() + (1 << 14)) >> 23).max(111) - 111;
    let [r, g, b] = (colour / step(exponent) + 0.5).as_uvec3().to_array();
    exponent << 27 | b << 18 | g << 9 | r
}

pub fn unpack(word: u32) -> Vec3 {
    Vec3::from([0, 9, 18].map(|shift| (word >> shift & 511) as f32)) * step(word >> 27)
}

fn step(exponent: u32) -> f32 {
    f32::from_bits((exponent + 103) << 23)
}

pub fn luminance(colour: Vec3) -> f32 {
    colour.dot(vec3(0.2126, 0.7152, 0.0722))
}
