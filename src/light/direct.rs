//! Light that comes straight from the sun, from lamps, and from surfaces as bright as lamps.

use std::collections::BTreeMap;
use std::f32::consts::PI;

use glam::{Affine3A, Vec3, vec2, vec3};

use super::guide::Spiral;
use super::packed::{luminance, pack, unpack};
use super::sites::Patch;
use super::sky::NITS;
use super::tracer::{Ray, kind};
use super::world::World;
use crate::math::smoothstep;
use crate::model::prepared::VisibleSides;

/// All in metres. A lamp counts as a ball this large, so that its shadows are soft.
const BULB: f32 = 0.09;
/// A shadow ray stops this short of a lamp, which is often inside its own fitting.
const SHORT: f32 = 0.05;
/// Nearer than this, a lamp gets no brighter: a grid of light could not show it.
const NEAREST: f32 = 0.25;
/// A glowing surface is one lamp for each cell of this size.
const GLOW_CELL: f32 = 0.5;
const MOST_GLOWS: usize = 4000;
/// For each patch, the brightest that are tried, and the most that are kept.
const MOST_TRIED: usize = 96;
const MOST_KEPT: usize = 32;
/// The corners of a tetrahedron.
const SPREAD: [Vec3; 4] =
    [vec3(0.58, 0.58, 0.58), vec3(0.58, -0.58, -0.58), vec3(-0.58, 0.58, -0.58), vec3(-0.58, -0.58, 0.58)];
const THROUGH: u8 = kind::DOORWAY | kind::GLASS;

pub struct Source {
    /// The object that carries it.
    pub owner: Option<usize>,
    position: Vec3,
    direction: Vec3,
    /// What it gives to a surface that faces it a metre away.
    strength: Vec3,
    range: f32,
    shape: Shape,
    radius: f32,
}

enum Shape {
    Point,
    Spot { dark: f32, full: f32 },
    Panel { area: f32 },
}

impl Source {
    fn light_at(&self, position: Vec3, normal: Vec3) -> Vec3 {
        let (to_it, distance) = (self.position - position).normalize_and_length();
        let (along, squared) = (-to_it.dot(self.direction), distance * distance);
        let share = match self.shape {
            Shape::Point => 1.0 / squared.max(NEAREST * NEAREST),
            Shape::Spot { dark, full } => {
                smoothstep((along - dark) / (full - dark).max(0.001)) / squared.max(NEAREST * NEAREST)
            }
            Shape::Panel { area } => along.max(0.0) / (squared + area / PI),
        };
        self.strength * share * to_it.dot(normal).max(0.0) * (1.0 - (distance / self.range).powi(4)).max(0.0)
    }

    fn is_seen(&self, world: &World, from: Vec3, offset: Vec3, luck: u32) -> bool {
        let offset = if let Shape::Panel { .. } = self.shape {
            offset.reject_from_normalized(self.direction)
        } else {
            offset
        };
        let ray = Ray::between(from, self.position + offset * self.radius, THROUGH | kind::GLOWING);
        world.is_clear(&Ray { luck, ..ray.up_to(ray.range - SHORT.min(self.radius + 0.01)) })
    }
}

pub fn sources(world: &World) -> Vec<Source> {
    let (scene, daylight) = (&world.stage.scene, &world.daylight);
    let is_on = daylight.has_lamps && (daylight.is_dusk || !scene.building.lamps_wait_for_dusk);
    let lamps = scene.lamps().filter(|_| is_on).filter_map(|lamp| {
        let motion = world.motion_of(lamp.owner)?;
        Some(Source {
            owner: lamp.owner,
            position: motion.transform_point3(lamp.position),
            direction: motion.transform_vector3(lamp.direction),
            strength: lamp.candela / (NITS * PI),
            range: lamp.range,
            shape: lamp
                .cone
                .map_or(Shape::Point, |cone| Shape::Spot { dark: cone.cos_outer, full: cone.cos_inner }),
            radius: BULB,
        })
    });
    let mut sources: Vec<_> = lamps.chain(glows(world)).collect();
    // No part of a lamp may reach through the wall that it hangs on.
    for source in &mut sources {
        let wall = |way| {
            world.hit(
                &Ray::new(source.position, way, THROUGH | kind::GLOWING | kind::OBJECT).up_to(source.radius),
            )
        };
        let ways = Vec3::AXES.into_iter().chain(SPREAD.map(Vec3::normalize)).flat_map(|way| [way, -way]);
        let ways = ways.filter(|way| {
            !matches!(source.shape, Shape::Panel { .. }) || way.dot(source.direction).abs() < 0.3
        });
        source.radius = ways.filter_map(wall).map(|hit| 0.8 * hit.distance).fold(source.radius, f32::min);
    }
    sources
}

fn glows(world: &World) -> Vec<Source> {
    let (stage, scene) = (&world.stage, &world.stage.scene);
    let mut triangles = Vec::new();
    for (i, part) in scene.parts().enumerate() {
        if luminance(scene.material_of(i).emissive) > 1.0
            && stage.layout.first_sheet[i] > 0
            && let Some(motion) = world.motion_of(part.owner)
        {
            stage.add_part(i, &(motion * part.transform), |_| true, &mut triangles);
        }
    }
    triangles.retain(|(_, facet)| facet.kind & kind::LAMP != 0);
    let area_of = |[a, b, c]: [Vec3; 3]| (b - a).cross(c - a) / 2.0;
    let total = triangles.iter().map(|(corners, _)| area_of(*corners).length()).sum::<f32>();
    let cell = GLOW_CELL.max((total / MOST_GLOWS as f32).sqrt());

    // Each cell sums area, area times position, area as a vector, and power.
    let mut cells: BTreeMap<_, (f32, Vec3, Vec3, Vec3)> = BTreeMap::new();
    while let Some((corners @ [a, b, c], facet)) = triangles.pop() {
        let turns = [[a, b, c], [b, c, a], [c, a, b]];
        if let Some([a, b, c]) =
            turns.into_iter().max_by(|x, y| x[0].distance(x[1]).total_cmp(&y[0].distance(y[1])))
            && a.distance(b) > cell
            && area_of(corners).length() > cell * cell / 400.0
        {
            triangles.extend([[a, a.midpoint(b), c], [a.midpoint(b), b, c]].map(|half| (half, facet)));
            continue;
        }
        let (middle, front) = ((a + b + c) / 3.0, area_of(corners));
        for facing in [front, -front].into_iter().take(if facet.sides == VisibleSides::Both { 2 } else { 1 })
        {
            let (axis, area) = (facing.abs().max_position(), facing.length());
            let sums = cells
                .entry(((middle / cell).floor().as_ivec3().to_array(), facet.part, axis, facing[axis] > 0.0))
                .or_default();
            let power = unpack(facet.emission) * area * f32::from(facet.opacity) / 255.0;
            *sums = (sums.0 + area, sums.1 + middle * area, sums.2 + facing, sums.3 + power);
        }
    }
    let panel =
        |((_, part, ..), (area, moment, facing, power)): ((_, u32, _, _), (f32, Vec3, Vec3, Vec3))| {
            let direction = facing.try_normalize()?;
            Some(Source {
                owner: scene.part(part as usize).owner,
                position: moment / area + direction * 0.003,
                direction,
                strength: power / PI,
                range: f32::MAX,
                shape: Shape::Panel { area },
                radius: 0.4 * area.sqrt(),
            })
        };
    cells.into_iter().filter_map(panel).collect()
}

pub fn light(world: &World, sources: &[Source], patch: &mut Patch, motion: &Affine3A) {
    let seen = seen_from(world, sources, patch, motion);
    for site in patch.sites.iter_mut().filter(|site| !site.is_covered) {
        let ((position, normal), luck) = (site.placed(motion), site.index.wrapping_mul(0x85eb_ca6b));
        let lights = seen.iter().map(|source| (source, source.light_at(position, normal)));
        let lights =
            lights.filter(|(_, light)| *light != Vec3::ZERO).enumerate().map(|(rank, (source, light))| {
                let offsets = if rank < 4 { &SPREAD[..] } else { &[Vec3::ZERO] };
                let open = offsets
                    .iter()
                    .zip(0..)
                    .filter(|&(&offset, i)| source.is_seen(world, position, offset, luck ^ i << 28));
                light * open.count() as f32 / offsets.len() as f32
            });
        site.lamps = pack(lights.sum());

        let to_sun = world.daylight.to_sun;
        let faces_sun = world.daylight.sun != Vec3::ZERO && normal.dot(to_sun) > -0.3;
        let is_open = |way| world.is_clear(&Ray::new(position, way, THROUGH | kind::CUT_OUT | kind::OBJECT));
        // A few degrees round the sun, so that a thin beam between two sites is not missed.
        let mut around = Spiral::new(to_sun, 600, vec2(0.0, site.index as f32 * 0.618)).take(4);
        site.may_see_sun = faces_sun && around.any(is_open);
        site.sees_sun =
            site.may_see_sun && world.is_clear(&Ray { luck, ..Ray::new(position, to_sun, THROUGH) });
    }
}

/// The sources that some of a patch's sites see, brightest first.
fn seen_from<'a>(world: &World, sources: &'a [Source], patch: &Patch, motion: &Affine3A) -> Vec<&'a Source> {
    let sites: Vec<_> =
        patch.open_sites().filter(|_| !sources.is_empty()).map(|site| site.placed(motion)).collect();
    let Some(last) = sites.len().checked_sub(1) else { return Vec::new() };
    let mut scouts = [0, last / 5, last / 2, last * 4 / 5, last].to_vec();
    scouts.dedup();
    let brightness = |source: &Source| {
        scouts.iter().map(|&i| luminance(source.light_at(sites[i].0, sites[i].1))).sum::<f32>()
    };
    let mut ranked: Vec<_> = sources
        .iter()
        .map(|source| (brightness(source), source))
        .filter(|(level, _)| *level > 1e-5)
        .collect();
    ranked.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
    let is_seen =
        |source: &&Source| scouts.iter().any(|&i| source.is_seen(world, sites[i].0, SPREAD[i % 4], i as u32));
    ranked.into_iter().map(|(_, source)| source).take(MOST_TRIED).filter(is_seen).take(MOST_KEPT).collect()
}
