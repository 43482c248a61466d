//! Linear RGB colours: their luminance, and packing them in 32 bits as RGB9E5 (Vulkan's `E5B9G9R9`).

use glam::Vec3;

use crate::shader_constants::{
    LUMINANCE_WEIGHTS, RGB9E5_EXPONENT_SHIFT, RGB9E5_MANTISSA_BITS, RGB9E5_MANTISSA_MASK,
    RGB9E5_TO_F32_EXPONENT,
};

/// The most that a channel can hold.
const MAX_CHANNEL: f32 = 65_408.0;
/// The bits below an `f32`'s exponent field.
const F32_FRACTION_BITS: u32 = f32::MANTISSA_DIGITS - 1;
/// The exponent field of the largest `f32` that fits under a shared exponent of 0.
const MIN_F32_EXPONENT: u32 = RGB9E5_TO_F32_EXPONENT + RGB9E5_MANTISSA_BITS - 1;

/// A channel that is negative or NaN becomes 0.
pub fn pack(colour: Vec3) -> u32 {
    let colour = Vec3::select(colour.cmpgt(Vec3::ZERO), colour, Vec3::ZERO).min(Vec3::splat(MAX_CHANNEL));
    // The largest channel, once rounded to a mantissa's bits, sets the exponent.
    let rounded = colour.max_element().to_bits() + (1 << (F32_FRACTION_BITS - RGB9E5_MANTISSA_BITS));
    let exponent = (rounded >> F32_FRACTION_BITS).saturating_sub(MIN_F32_EXPONENT);
    let [r, g, b] = (colour / mantissa_step(exponent) + 0.5).as_uvec3().to_array();
    exponent << RGB9E5_EXPONENT_SHIFT | b << (2 * RGB9E5_MANTISSA_BITS) | g << RGB9E5_MANTISSA_BITS | r
}

pub fn unpack(packed: u32) -> Vec3 {
    let mantissa = |channel: u32| (packed >> (channel * RGB9E5_MANTISSA_BITS) & RGB9E5_MANTISSA_MASK) as f32;
    Vec3::new(mantissa(0), mantissa(1), mantissa(2)) * mantissa_step(packed >> RGB9E5_EXPONENT_SHIFT)
}

pub fn luminance(colour: Vec3) -> f32 {
    colour.dot(Vec3::from_array(LUMINANCE_WEIGHTS))
}

/// What 1 in a mantissa is worth under a shared exponent.
fn mantissa_step(exponent: u32) -> f32 {
    f32::from_bits((exponent + RGB9E5_TO_F32_EXPONENT) << F32_FRACTION_BITS)
}
