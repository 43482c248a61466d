//! Direct light: shadow rays to the sun, to lamps, and to surfaces as bright as lamps.

use std::collections::BTreeMap;
use std::f32::consts::TAU;

use glam::{Affine3A, Quat, Vec3, vec3};

use super::colour::{luminance, pack, unpack};
use super::emitter::{CASTS_NO_SHADOW, Emitter, SOFT_SHADOW_OFFSETS};
use super::hemisphere::FibonacciHemisphere;
use super::lit_scene::LitScene;
use super::samples::{SampleGroup, SamplePoint};
use super::tracer::{LightRay, TracedTriangle, flags};
use crate::model::prepared::VisibleSides;

/// An emissive surface is one area light for each cell of this size in metres, or larger if there would be too many.
const AREA_LIGHT_CELL: f32 = 0.5;
const MAX_AREA_LIGHTS: usize = 4000;
/// A triangle is not split further once this many would fit in a cell's face.
const MAX_TRIANGLES_PER_CELL: f32 = 400.0;
/// An area light lies this many metres in front of its surface.
const AREA_LIGHT_BIAS: f32 = 0.003;
/// These limit how many of the brightest emitters are tested for being in sight of each group of samples, and how many
/// of those then light it. The brightest few cast soft shadows, and the rest hard ones.
const MAX_EMITTERS_TESTED: usize = 96;
const MAX_EMITTERS_USED: usize = 32;
const SOFT_SHADOW_EMITTERS: usize = 4;
/// An emitter that gives less light than this is left out.
const MIN_LIGHT: f32 = 1e-5;
/// A unit vector that is no axis of the tetrahedron of soft shadows.
const TURN_AXIS: Vec3 = vec3(0.0, 0.28, 0.96);
/// A sample that is turned further from the sun than this cosine cannot be sunlit, whatever its normal map.
const MIN_SUN_COSINE: f32 = -0.3;
/// The first few of this many directions lie within 4° of the sun. They find a beam that falls between two samples.
const SUN_CONE_DIRECTIONS: usize = 600;
const SUN_CONE_RAYS: usize = 4;
/// Each sample turns those rays this much further than the last. It is near the golden ratio, so none repeats.
const SUN_CONE_TURN: f32 = 0.618;
/// An odd number with well mixed bits, which makes a seed of a sample's index.
const SEED_MULTIPLIER: u32 = 0x85eb_ca6b;

/// Sums over the emissive triangles that make one area light.
#[derive(Default)]
struct AreaLightSums {
    area: f32,
    area_times_position: Vec3,
    area_times_normal: Vec3,
    area_times_emission: Vec3,
}

/// Every emitter that is on, where it is now.
pub fn emitters(lit: &LitScene) -> Vec<Emitter> {
    let (scene, daylight) = (&lit.traced.scene, &lit.daylight);
    let closest_hit = |ray: &LightRay| lit.closest_hit(ray);
    let lamps = scene.lamps().filter_map(|lamp| {
        let is_left_out = lamp.owner.is_some_and(|owner| lit.traced.leaves_out(owner));
        let motion = lit.motion_if_shown(lamp.owner).filter(|_| !is_left_out)?;
        Emitter::of_lamp(lamp, &motion, daylight, closest_hit)
    });
    lamps.chain(area_lights(lit).into_iter().map(|own| own.clear_of_walls(closest_hit))).collect()
}

fn is_visible(emitter: &Emitter, lit: &LitScene, from: Vec3, offset: Vec3, seed: u32) -> bool {
    lit.is_clear(&emitter.shadow_ray(from, offset).with_seed(seed))
}

/// Merges the bright triangles of each part that lie in one cell and face one way.
fn area_lights(lit: &LitScene) -> Vec<Emitter> {
    let (traced, scene, mut triangles) = (&lit.traced, &lit.traced.scene, Vec::new());
    for (id, part) in scene.parts().enumerate() {
        if luminance(scene.material_of(id).emissive) > 1.0
            && traced.atlas.is_lit(id)
            && let Some(motion) = lit.motion_if_shown(part.owner)
        {
            traced.append_triangles(id, &(motion * part.transform), |_| true, &mut triangles);
        }
    }
    triangles.retain(|triangle| triangle.attributes.flags & flags::AREA_LIGHT != 0);
    let vector_area = |[a, b, c]: [Vec3; 3]| (b - a).cross(c - a) / 2.0;
    let total_area = triangles.iter().map(|triangle| vector_area(triangle.corners).length()).sum::<f32>();
    let cell_size = AREA_LIGHT_CELL.max((total_area / MAX_AREA_LIGHTS as f32).sqrt());

    let mut cells: BTreeMap<_, AreaLightSums> = BTreeMap::new();
    while let Some(TracedTriangle { corners: corners @ [a, b, c], attributes }) = triangles.pop() {
        // A triangle longer than a cell is halved across its longest edge.
        let rotations = [[a, b, c], [b, c, a], [c, a, b]].into_iter();
        if let Some([a, b, c]) = rotations.max_by(|x, y| x[0].distance(x[1]).total_cmp(&y[0].distance(y[1])))
            && a.distance(b) > cell_size
            && vector_area(corners).length() > cell_size * cell_size / MAX_TRIANGLES_PER_CELL
        {
            let halves = [[a, a.midpoint(b), c], [a.midpoint(b), b, c]];
            triangles.extend(halves.map(|corners| TracedTriangle { corners, attributes }));
            continue;
        }
        let (centroid, front) = ((a + b + c) / 3.0, vector_area(corners));
        let back = (attributes.sides == VisibleSides::Both).then_some(-front);
        for side in [front].into_iter().chain(back) {
            let (axis, area) = (side.abs().max_position(), side.length());
            let cell = (centroid / cell_size).floor().as_ivec3().to_array();
            let sums = cells.entry((cell, attributes.part, axis, side[axis] > 0.0)).or_default();
            sums.area += area;
            sums.area_times_position += centroid * area;
            sums.area_times_normal += side;
            sums.area_times_emission +=
                unpack(attributes.emission) * area * f32::from(attributes.opacity) / 255.0;
        }
    }
    let emitters = cells.into_iter().filter_map(|((_, part, ..), sums)| {
        let direction = sums.area_times_normal.try_normalize()?;
        let position = sums.area_times_position / sums.area + direction * AREA_LIGHT_BIAS;
        Some(Emitter::of_area(
            scene.part(part as usize).owner,
            position,
            direction,
            sums.area,
            sums.area_times_emission,
        ))
    });
    emitters.collect()
}

/// Finds the direct light on each of a group's uncovered samples.
pub fn light(lit: &LitScene, emitters: &[Emitter], group: &mut SampleGroup, motion: &Affine3A) {
    let emitters = emitters_in_sight(lit, emitters, group, motion);
    for sample in group.samples.iter_mut().filter(|sample| !sample.is_covered) {
        let ((position, normal), seed) = (sample.placed(motion), sample.index.wrapping_mul(SEED_MULTIPLIER));
        // Neighbours aim at different points of a lamp, and the filter then blends them.
        let turn = Quat::from_axis_angle(TURN_AXIS, sample.index as f32 * SUN_CONE_TURN * TAU);
        let unshadowed = emitters.iter().map(|emitter| (emitter, emitter.light_at(position, normal)));
        let lights = unshadowed.filter(|(_, light)| *light != Vec3::ZERO).enumerate().map(
            |(rank, (emitter, light))| {
                let offsets =
                    if rank < SOFT_SHADOW_EMITTERS { &SOFT_SHADOW_OFFSETS[..] } else { &[Vec3::ZERO] };
                let rays = offsets.iter().map(|&offset| turn * offset).zip(0..);
                let visible =
                    rays.filter(|&(offset, i)| is_visible(emitter, lit, position, offset, seed ^ i << 28));
                light * visible.count() as f32 / offsets.len() as f32
            },
        );
        sample.lamp_light = pack(lights.sum());

        let to_sun = lit.daylight.to_sun;
        let faces_sun = lit.daylight.sun != Vec3::ZERO && normal.dot(to_sun) > MIN_SUN_COSINE;
        sample.may_see_sun = faces_sun && is_open_towards_sun(lit, sample, position);
        sample.sees_sun = sample.may_see_sun
            && lit.is_clear(&LightRay::new(position, to_sun, CASTS_NO_SHADOW).with_seed(seed));
    }
}

/// Whether the fixed building lets any of a narrow cone round the sun through to a sample at `position`.
fn is_open_towards_sun(lit: &LitScene, sample: &SamplePoint, position: Vec3) -> bool {
    let ignores = CASTS_NO_SHADOW | flags::CUT_OUT | flags::OBJECT;
    FibonacciHemisphere::new(
        lit.daylight.to_sun,
        SUN_CONE_DIRECTIONS,
        0.0,
        sample.index as f32 * SUN_CONE_TURN,
    )
    .take(SUN_CONE_RAYS)
    .any(|direction| lit.is_clear(&LightRay::new(position, direction, ignores)))
}

/// The emitters that any of a few samples spread through a group can see, brightest first.
fn emitters_in_sight<'a>(
    lit: &LitScene,
    emitters: &'a [Emitter],
    group: &SampleGroup,
    motion: &Affine3A,
) -> Vec<&'a Emitter> {
    if emitters.is_empty() {
        return Vec::new();
    }
    let placed: Vec<_> = group.uncovered_samples().map(|sample| sample.placed(motion)).collect();
    let Some(last) = placed.len().checked_sub(1) else { return Vec::new() };
    let mut tested = vec![0, last / 5, last / 2, last * 4 / 5, last];
    tested.dedup();
    let brightness = |emitter: &Emitter| {
        let lights =
            tested.iter().map(|&i| placed[i]).map(|(position, normal)| emitter.light_at(position, normal));
        lights.map(luminance).sum::<f32>()
    };
    let mut ranked: Vec<_> = emitters
        .iter()
        .map(|emitter| (brightness(emitter), emitter))
        .filter(|(light, _)| *light > MIN_LIGHT)
        .collect();
    ranked.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
    let is_in_sight = |emitter: &&Emitter| {
        tested.iter().any(|&i| {
            let ((position, _), offset) = (placed[i], SOFT_SHADOW_OFFSETS[i % SOFT_SHADOW_OFFSETS.len()]);
            is_visible(emitter, lit, position, offset, i as u32)
        })
    };
    let brightest = ranked.into_iter().map(|(_, emitter)| emitter).take(MAX_EMITTERS_TESTED);
    brightest.filter(is_in_sight).take(MAX_EMITTERS_USED).collect()
}
