//! A solved light, as the page has it.

use glam::{Vec2, Vec3};
use rayon::prelude::*;
use serde_json::{Value, json};

use super::columns::{Block, Blocks};
use crate::appearance::{Appearance, Look};
use crate::light::colour::{luminance, unpack};
use crate::light::{AtlasChart, LightSolution, Probe};

/// The steps in a stop, for the lightmap and for reflections, in which nobody sees a finer one.
const LIGHT_STEPS: f32 = 28.0;
const REFLECTION_STEPS: f32 = 8.0;
/// Less light than this is black.
const DARKEST: f32 = 1.0 / 8192.0;
/// The steps in a texel, and in a chart's coarse density.
const CHART_STEPS: u32 = 256;
const DENSITY_STEPS: u32 = 1 << 24;
/// The share of a window that a texel sees keeps this many of its high bits.
const SHARE_BITS: u32 = 4;

/// Each texel as the logarithm of its green, and of its red and blue over that.
fn colours(block: &mut Block, texels: &[u32], steps: f32) -> Value {
    let logarithms = texels.par_iter().map(|&texel| {
        let Vec3 { x: red, y: green, z: blue } =
            unpack(texel).max(Vec3::splat(DARKEST)).map(f32::log2) * steps;
        [green, red - green, blue - green].map(|own| own.round() as i32)
    });
    let mut table = block.whole(&logarithms.collect::<Vec<_>>());
    table["steps"] = steps.into();
    table
}

/// Where each chart is in the atlas. All but its corner and its scale are given as what differs from a plain grid.
pub fn charts(block: &mut Block, solution: &LightSolution) -> Value {
    let all = Vec::from_iter(
        solution.layout().sheets.iter().map(|&own| bytemuck::cast::<AtlasChart, [Vec2; 8]>(own)),
    );
    let places = all.iter().map(|&[scale, offset, fine_min, fine_max, min, max, density_and_back, _]| {
        let grid =
            [min, scale, offset - min, fine_min - min, fine_max - min - scale, max.ceil() - min - scale];
        let [a, b, c, d, e, f, g, h, i, j, k, l] = bytemuck::cast(grid);
        [a, b, c, d, e, f, g, h, i, j, k, l, density_and_back.y]
    });
    json!({
        "places": block.real(CHART_STEPS, &Vec::from_iter(places)),
        "densities": block.real(DENSITY_STEPS, &Vec::from_iter(all.iter().map(|own| [own[6].x]))),
    })
}

pub fn write(solution: &LightSolution, appearance: &Appearance, blocks: &mut Blocks) -> Value {
    let (daylight, reflections, mut block) = (&solution.daylight, &solution.reflections, Block::default());
    let shares = solution
        .specular
        .iter()
        .map(|own| own.to_le_bytes().map(|share| i32::from(share >> (8 - SHARE_BITS))));
    let probes = reflections
        .rooms
        .probes
        .iter()
        .map(|&own| bytemuck::cast::<Probe, [i32; size_of::<Probe>() / 4]>(own));
    let mut window_shares = block.whole(&Vec::from_iter(shares));
    window_shares["steps"] = ((1 << SHARE_BITS) - 1).into();
    json!({
        "toSun": daylight.to_sun,
        "sun": daylight.sun,
        "zenith": daylight.zenith,
        "horizon": daylight.horizon,
        "cloud": daylight.cloud,
        "cloudCover": daylight.cloud_cover,
        "isOvercast": daylight.is_overcast,
        "isDusk": daylight.is_dusk,
        "stars": daylight.star_brightness(),
        "inShade": daylight.in_shade(),
        "openGround": daylight.ground,
        "ground": if appearance.look == Look::Real { reflections.ground_radiance() } else { daylight.ground },
        "groundLight": luminance(daylight.in_shade() + daylight.sun_on(Vec3::Y)),
        "indoors": [solution.indoors().mins, solution.indoors().maxs],
        "wallDirection": reflections.rooms.turn,
        "windowShares": window_shares,
        "texels": colours(&mut block, &solution.light, LIGHT_STEPS),
        "metadata": block.whole(bytemuck::cast_slice::<u32, [i32; 1]>(&solution.metadata)),
        "reflections": colours(&mut block, &reflections.pixels, REFLECTION_STEPS),
        "probes": block.whole(&Vec::from_iter(probes)),
        "block": blocks.add(block),
    })
}
