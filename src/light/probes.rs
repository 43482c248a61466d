//! Where reflections are taken from: a probe in each room, with the box that the room is taken to be.

use std::f32::consts::FRAC_PI_2;

use bytemuck::{Pod, Zeroable};
use glam::{Quat, Vec2, Vec3, vec2};
use rayon::prelude::*;

use super::cuts::CUTS;
use super::guide::Spiral;
use super::layout::gap;
use super::sites::{Site, Spread, Surface};
use super::tracer::{Ray, kind};
use super::world::World;
use crate::math::{bounds_of, quantile};
use crate::model::TextureSlot;

/// The first probe is out of doors.
const OUTDOORS: u8 = 0;
/// A surface with none reflects the light that falls on it.
pub const NO_PROBE: u8 = 63;
pub const MOST_PROBES: usize = NO_PROBE as usize;
const MOST_TRIED: usize = 2000;
/// All in metres.
const HEIGHT: f32 = 1.35;
const HEADROOM: std::ops::Range<f32> = 1.95..30.0;
const FURTHEST_WALL: f32 = 40.0;
const SLACK: f32 = 0.02;
/// Whether a surface is in a room is judged this far in front of it.
const STANDOFF: f32 = 0.3;
const REACH: f32 = 7.0;
/// A surface no longer than this has one probe, which this many of its sites choose.
const SEAMLESS: f32 = 3.6;
const VOTERS: usize = 12;
/// A rougher surface needs no probe. See `shaders/reflection.wgsl`.
const ROUGHEST_MIRROR: f32 = 0.75;
/// Walls, glass and closed doors bound a room. Furniture does not.
const WITHIN_A_ROOM: u8 = kind::OBJECT | kind::CUT_OUT;

/// See `shaders/frame.wgsl`. All are turned with the walls.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Probe {
    pub position: Vec3,
    /// The mean luminance of what it sees.
    pub level: f32,
    low: Vec3,
    padding: f32,
    high: Vec3,
    more_padding: f32,
}

#[derive(Clone)]
pub struct Rooms {
    /// The cosine and sine of the turn about Y that lines the axes up with the walls.
    pub turn: Vec2,
    pub probes: Vec<Probe>,
}

impl Probe {
    fn new(position: Vec3, low: Vec3, high: Vec3) -> Self {
        Self { position, low, high, ..Self::zeroed() }
    }

    fn holds(&self, point: Vec3) -> bool {
        point.cmpgt(self.low - SLACK).all() && point.cmplt(self.high + SLACK).all()
    }
}

impl Rooms {
    pub fn find(world: &World, surfaces: &[Surface]) -> Self {
        let (scene, focus) = (&world.stage.scene, world.stage.focus);
        let fixed = || {
            surfaces
                .iter()
                .filter(|surface| scene.part(surface.part).owner.is_none())
                .flat_map(|surface| &surface.patches)
        };
        // Four times a wall's angle is the same for all four walls of a room.
        let walls = fixed().map(|patch| {
            let twice = vec2(patch.normal.x, patch.normal.z).rotate(vec2(patch.normal.x, patch.normal.z));
            twice.rotate(twice) * patch.sites.len() as f32
        });
        let above = focus.with_y(scene.building.building_bounds.maxs.y.min(focus.y + 30.0) + 2.0);
        let mut rooms =
            Self { turn: Vec2::from_angle(walls.sum::<Vec2>().to_angle() / 4.0), probes: Vec::new() };
        rooms.probes.push(Probe::new(rooms.turned(above), Vec3::splat(-1e6), Vec3::splat(1e6)));

        let floors: Vec<_> = fixed().filter(|patch| patch.normal.y > 0.95 && patch.sites.len() > 5).collect();
        let distance = |from, way| {
            world
                .hit(&Ray::new(from, way, WITHIN_A_ROOM))
                .map_or(FURTHEST_WALL, |hit| hit.distance.min(FURTHEST_WALL))
        };
        let spots = floors.par_iter().filter_map(|patch| {
            let floor = patch.sites[patch.sites.len() / 2].position;
            HEADROOM.contains(&distance(floor, Vec3::Y)).then_some(floor + Vec3::Y * HEIGHT)
        });
        let spots: Vec<_> = spots.collect();
        let mut spots: Vec<_> = spots
            .iter()
            .step_by(spots.len().div_ceil(MOST_TRIED).max(1))
            .map(|&spot| {
                let cramped = (0..12)
                    .map(|i| distance(spot, Vec3::X.rotate_y(i as f32 * FRAC_PI_2 / 3.0)).min(5.0).recip())
                    .sum::<f32>();
                (cramped * (1.0 + gap(&bounds_of([spot]), &world.stage.layout.region)), spot)
            })
            .collect();
        spots.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (_, spot) in spots {
            if rooms.probes.len() == MOST_PROBES
                || rooms.seen_from(world, spot, spot).is_some_and(|(_, away)| away < 2.0)
            {
                continue;
            }
            let wall = |axis: Vec3| {
                let way = rooms.unturned(axis);
                let fan = Spiral::new(way, 60, vec2(0.5, 0.0))
                    .take(11)
                    .map(|ray| distance(spot, ray) * ray.dot(way));
                axis * quantile(fan, 0.6).unwrap_or(0.0)
            };
            let [low, high] = [-1.0, 1.0].map(|sign| {
                rooms.turned(spot) + Vec3::AXES.map(|axis| wall(axis * sign)).iter().sum::<Vec3>()
            });
            rooms.probes.push(Probe::new(rooms.turned(spot), low, high));
        }
        rooms
    }

    pub fn turned(&self, point: Vec3) -> Vec3 {
        let flat = vec2(self.turn.x, -self.turn.y).rotate(vec2(point.x, point.z));
        Vec3::new(flat.x, point.y, flat.y)
    }

    pub fn unturned(&self, point: Vec3) -> Vec3 {
        Quat::from_rotation_y(-self.turn.to_angle()) * point
    }

    /// The best probe in sight, and how far away it is: 0 if its box holds what is `in_front` of the point.
    fn seen_from(&self, world: &World, point: Vec3, in_front: Vec3) -> Option<(u8, f32)> {
        let turned = self.turned(in_front);
        let mut near: arrayvec::ArrayVec<_, MOST_PROBES> = (0..)
            .zip(&self.probes)
            .skip(1)
            .filter_map(|(i, probe)| {
                let away = if probe.holds(turned) { 0.0 } else { probe.position.distance(turned) };
                (away < REACH).then_some((i, away))
            })
            .collect();
        near.sort_by(|a, b| a.1.total_cmp(&b.1));
        let is_in_sight = |&(i, _): &(u8, f32)| {
            world.is_clear(&Ray::between(
                point,
                self.unturned(self.probes[usize::from(i)].position),
                WITHIN_A_ROOM,
            ))
        };
        near.into_iter().take(3).find(is_in_sight)
    }

    /// Gives each of a surface's sites its probe.
    pub fn assign(&self, world: &World, surface: &mut Surface) {
        let material = world.stage.scene.material_of(surface.part);
        if material.roughness >= ROUGHEST_MIRROR && material.texture(TextureSlot::MetallicRoughness).is_none()
        {
            return;
        }
        let motion = world.motion(surface.part);
        let choose = |site: &Site| {
            let (position, normal) = site.placed(&motion);
            self.choose(world, position, normal)
        };
        let sites = surface.patches.iter().flat_map(|patch| &patch.sites);
        let is_uncut = match &surface.spread {
            Spread::Grid { .. } => {
                sites.clone().all(|site| world.words.get(surface.slot_of(site)) & CUTS == 0)
            }
            Spread::Knots { .. } => true,
        };
        let mut votes = [0; MOST_PROBES + 1];
        sites
            .clone()
            .step_by(sites.clone().count().div_ceil(VOTERS).max(1))
            .for_each(|site| votes[usize::from(choose(site))] += 1);
        let favourite = (0..=NO_PROBE)
            .max_by_key(|&probe| votes[usize::from(probe)] * if probe == NO_PROBE { 1 } else { 4 })
            .unwrap_or(NO_PROBE);
        // A seam across a door or a wall would be worse than a reflection that is slightly wrong.
        let is_seamless =
            is_uncut && bounds_of(sites.map(|site| site.position)).extents().max_element() < SEAMLESS;
        let room = self.probes.get(usize::from(favourite)).filter(|_| favourite != OUTDOORS);
        for site in surface.patches.iter_mut().flat_map(|patch| &mut patch.sites) {
            let (position, normal) = site.placed(&motion);
            let is_in_room = room.is_some_and(|room| room.holds(self.turned(position + normal * STANDOFF)));
            site.probe = if is_seamless || is_in_room { favourite } else { choose(site) };
        }
    }

    fn choose(&self, world: &World, point: Vec3, normal: Vec3) -> u8 {
        let sees_sky = || {
            let ways = [normal * 0.3 + Vec3::Y, normal + Vec3::Y * 0.5].map(|way| way.normalize_or(normal));
            ways.into_iter().any(|way| world.is_clear(&Ray::new(point, way, WITHIN_A_ROOM)))
        };
        let holder = || {
            self.probes
                .iter()
                .skip(1)
                .position(|probe| probe.holds(self.turned(point + normal * STANDOFF)))
                .map(|i| i as u8 + 1)
        };
        let seen = self.seen_from(world, point, point + normal * STANDOFF).map(|(probe, _)| probe);
        seen.or_else(|| sees_sky().then_some(OUTDOORS)).or_else(holder).unwrap_or(NO_PROBE)
    }
}
