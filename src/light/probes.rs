//! Places reflection probes, one in each room with a box for parallax correction, and gives each sample its probe.

use std::f32::consts::FRAC_PI_2;
use std::ops::Range;

use arrayvec::ArrayVec;
use bytemuck::{Pod, Zeroable};
use glam::{Quat, Vec2, Vec3, vec2};
use rayon::prelude::*;

use super::atlas::distance_to_box;
use super::hemisphere::FibonacciHemisphere;
use super::lit_scene::LitScene;
use super::metadata;
use super::samples::{SampleGroup, SamplePoint, SampledSurface, TexelMapping};
use super::tracer::{LightRay, flags};
use super::windows::{self, Window};
use crate::math::{bounds_of, quantile};
use crate::shader_constants::{MAX_PROBES, NO_PROBE, WINDOWS_PER_PROBE};

// Lengths are in metres.

/// The index of the probe that is out of doors.
pub const OUTDOOR_PROBE: u8 = 0;
/// The outdoor probe is this far above the roof, or above a limit over the focus if that is lower. Its box is as good
/// as infinite.
const OUTDOOR_CLEARANCE: f32 = 2.0;
const MAX_ROOF_HEIGHT: f32 = 30.0;
const OUTDOOR_BOX_REACH: f32 = 1e6;
/// A group of samples is floor if its normal's y is above this, and it has more than so many samples.
const FLOOR_NORMAL_Y: f32 = 0.95;
const MIN_FLOOR_SAMPLES: usize = 5;
/// A room's probe is this high above a floor whose ceiling is within [`CEILING_HEIGHTS`].
const PROBE_HEIGHT: f32 = 1.35;
const CEILING_HEIGHTS: Range<f32> = 1.95..30.0;
/// The most positions that are tried.
const MAX_CANDIDATES: usize = 2000;
/// A position is as cramped as walls are near it in each quarter of the compass, up to this distance.
const RAYS_PER_QUARTER: usize = 3;
const CRAMPED_WITHIN: f32 = 5.0;
/// A narrower place is a cupboard, or the inside of a wall.
const MIN_ROOM_WIDTH: f32 = 0.75;
/// No probe is put this near to one that it can see.
const MIN_SPACING: f32 = 2.0;
/// Each side of a box is found by a cone of rays, the first few of this many directions. It lies at this quantile
/// of their depths, so that neither a doorway nor a pillar decides it.
const WALL_CONE_DIRECTIONS: usize = 60;
const WALL_CONE_RAYS: usize = 11;
const WALL_QUANTILE: f32 = 0.6;
const MAX_WALL_DISTANCE: f32 = 40.0;
/// A point this far outside a box still counts as in it.
const BOX_TOLERANCE: f32 = 0.02;
/// Whether a surface is in a room is judged this far in front of it.
const STANDOFF: f32 = 0.3;
/// A point outside every box tries the nearest few probes within this distance.
const MAX_PROBE_DISTANCE: f32 = 7.0;
const PROBES_TRIED: usize = 3;
/// A surface no longer than this has a single probe, which this many of its samples vote for.
const MAX_SINGLE_PROBE_SIZE: f32 = 3.6;
const VOTERS: usize = 12;
/// A vote for a probe counts this many times a vote for none.
const PROBE_VOTE_WEIGHT: usize = 4;
/// What a ray passes through within a room. Walls, glass and closed doors bound one, and furniture does not.
const WITHIN_A_ROOM: u8 = flags::OBJECT | flags::CUT_OUT;

/// A point that reflections are captured from, and the box that its room is taken to be. Both are in wall space:
/// see [`ProbeSet::turn`]. `shaders/frame.wgsl` has the same struct.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Probe {
    pub position: Vec3,
    /// The mean luminance of what it sees, once that has been captured.
    pub mean_luminance: f32,
    box_min: Vec3,
    padding: f32,
    box_max: Vec3,
    more_padding: f32,
    /// Gloss shows these as area lights, so the probe's blurred levels leave them out. They are in the scene's own space.
    pub windows: [Window; WINDOWS_PER_PROBE],
}

/// A scene's reflection probes.
#[derive(Clone)]
pub struct ProbeSet {
    /// The cosine and sine of the turn about Y that lines the axes up with the walls. Those axes are wall space.
    pub turn: Vec2,
    /// The outdoor probe, and then the rooms'.
    pub probes: Vec<Probe>,
}

impl Probe {
    fn new(position: Vec3, box_min: Vec3, box_max: Vec3) -> Self {
        Self { position, box_min, box_max, ..Self::zeroed() }
    }

    /// Whether a point in wall space is in its box.
    fn contains(&self, point: Vec3) -> bool {
        point.cmpgt(self.box_min - BOX_TOLERANCE).all() && point.cmplt(self.box_max + BOX_TOLERANCE).all()
    }
}

impl ProbeSet {
    /// Finds the rooms from the fixed building alone, so that no move or addition changes them.
    pub fn place(lit: &LitScene, surfaces: &[SampledSurface]) -> Self {
        let fixed =
            surfaces.iter().filter(|surface| surface.owner.is_none()).flat_map(|surface| &surface.groups);
        // Four times a wall's angle is the same for all four walls of a room, so those can be averaged.
        let fourfold_normals = fixed.clone().map(|group| {
            let normal = vec2(group.normal.x, group.normal.z);
            let twofold = normal.rotate(normal);
            twofold.rotate(twofold) * group.samples.len() as f32
        });
        let turn = Vec2::from_angle(fourfold_normals.sum::<Vec2>().to_angle() / 4.0);
        let mut set = Self { turn, probes: Vec::new() };

        let focus = lit.traced.focus;
        let roof = lit.traced.scene.building.building_bounds.maxs.y.min(focus.y + MAX_ROOF_HEIGHT);
        let outdoors = set.to_wall_space(focus.with_y(roof + OUTDOOR_CLEARANCE));
        set.probes.push(Probe::new(
            outdoors,
            Vec3::splat(-OUTDOOR_BOX_REACH),
            Vec3::splat(OUTDOOR_BOX_REACH),
        ));

        let floors =
            fixed.filter(|group| group.normal.y > FLOOR_NORMAL_Y && group.samples.len() > MIN_FLOOR_SAMPLES);
        for position in candidate_positions(lit, &floors.collect::<Vec<_>>()) {
            let is_served =
                || set.nearest_visible(lit, position, position).is_some_and(|(_, away)| away < MIN_SPACING);
            if set.probes.len() < MAX_PROBES && !is_served() {
                let probe = set.fit_probe(lit, position);
                set.probes.extend(
                    ((probe.box_max - probe.box_min).min_element() >= MIN_ROOM_WIDTH).then_some(probe),
                );
            }
        }
        let windows = windows::find(lit);
        let largest = set.probes[1..]
            .par_iter()
            .map(|probe| windows::largest_from(lit, &windows, &set.places_round(lit, probe)));
        for (index, windows) in (1..).zip(largest.collect::<Vec<_>>()) {
            set.probes[index].windows = windows;
        }
        set
    }

    /// The probe's position, and some places near the floor that it may serve.
    fn places_round(&self, lit: &LitScene, probe: &Probe) -> Vec<Vec3> {
        let position = self.to_scene_space(probe.position);
        let around = (0..8u8).map(|eighth| {
            let direction = self.to_scene_space(Vec3::X.rotate_y(f32::from(eighth) * FRAC_PI_2 / 2.0));
            position + direction * (0.8 * wall_distance(lit, position, direction)).min(MIN_SPACING)
                - Vec3::Y * (PROBE_HEIGHT - STANDOFF)
        });
        around.chain([position]).collect()
    }

    pub fn to_scene_space(&self, point: Vec3) -> Vec3 {
        Quat::from_rotation_y(-self.turn.to_angle()) * point
    }

    /// Gives each of a surface's samples its probe.
    pub fn assign(&self, lit: &LitScene, surface: &mut SampledSurface) {
        let motion = lit.motion(surface.owner);
        let best_for = |sample: &SamplePoint| {
            let (position, normal) = sample.placed(&motion);
            self.best_probe(lit, position, normal)
        };
        let samples = surface.groups.iter().flat_map(|group| &group.samples);
        let crosses_walls = matches!(surface.texels.mapping, TexelMapping::Grid { .. })
            && samples.clone().any(|sample| metadata::is_cut(lit.metadata.get(surface.texels.of(sample))));
        let mut votes = [0; MAX_PROBES + 1];
        for voter in samples.clone().step_by(samples.clone().count().div_ceil(VOTERS).max(1)) {
            let probe = best_for(voter);
            votes[usize::from(probe)] += if probe == NO_PROBE { 1 } else { PROBE_VOTE_WEIGHT };
        }
        let winner = (0..=NO_PROBE).max_by_key(|&probe| votes[usize::from(probe)]).unwrap_or(NO_PROBE);
        // A seam across a door or a wall would be worse than a reflection that is slightly wrong.
        let size = bounds_of(samples.map(|sample| sample.position)).extents().max_element();
        let has_single_probe = !crosses_walls && size < MAX_SINGLE_PROBE_SIZE;
        let room = self.probes.get(usize::from(winner)).filter(|_| winner != OUTDOOR_PROBE);
        for sample in surface.groups.iter_mut().flat_map(|group| &mut group.samples) {
            let (position, normal) = sample.placed(&motion);
            let is_in_room =
                room.is_some_and(|room| room.contains(self.to_wall_space(position + normal * STANDOFF)));
            sample.probe = if has_single_probe || is_in_room { winner } else { best_for(sample) };
        }
    }

    fn to_wall_space(&self, point: Vec3) -> Vec3 {
        let turned = vec2(self.turn.x, -self.turn.y).rotate(vec2(point.x, point.z));
        Vec3::new(turned.x, point.y, turned.y)
    }

    /// The probes that are in rooms, with their indices.
    fn indoor_probes(&self) -> impl Iterator<Item = (u8, &Probe)> {
        (0..).zip(&self.probes).skip(1)
    }

    /// A probe at `position`, whose box reaches to the walls, floor and ceiling round it.
    fn fit_probe(&self, lit: &LitScene, position: Vec3) -> Probe {
        let to_wall = |axis: Vec3| {
            let ahead = self.to_scene_space(axis);
            let cone = FibonacciHemisphere::new(ahead, WALL_CONE_DIRECTIONS, 0.5, 0.0).take(WALL_CONE_RAYS);
            let depths = cone.map(|direction| wall_distance(lit, position, direction) * direction.dot(ahead));
            axis * quantile(depths, WALL_QUANTILE).unwrap_or(0.0)
        };
        let centre = self.to_wall_space(position);
        let corner = |sign: f32| centre + Vec3::AXES.map(|axis| to_wall(axis * sign)).iter().sum::<Vec3>();
        Probe::new(centre, corner(-1.0), corner(1.0))
    }

    /// The nearest indoor probe that `point` can see, and its distance from `in_front`: 0 if that is in its box.
    fn nearest_visible(&self, lit: &LitScene, point: Vec3, in_front: Vec3) -> Option<(u8, f32)> {
        let in_front = self.to_wall_space(in_front);
        let distance =
            |probe: &Probe| if probe.contains(in_front) { 0.0 } else { probe.position.distance(in_front) };
        let mut near: ArrayVec<_, MAX_PROBES> = self
            .indoor_probes()
            .map(|(index, probe)| (index, distance(probe)))
            .filter(|&(_, distance)| distance < MAX_PROBE_DISTANCE)
            .collect();
        near.sort_by(|a, b| a.1.total_cmp(&b.1));
        near.into_iter().take(PROBES_TRIED).find(|&(index, _)| {
            let probe = self.to_scene_space(self.probes[usize::from(index)].position);
            lit.is_clear(&LightRay::between(point, probe, WITHIN_A_ROOM))
        })
    }

    /// A probe that the point can see; or the outdoor one, if it can see the sky; or one whose box it is in.
    fn best_probe(&self, lit: &LitScene, point: Vec3, normal: Vec3) -> u8 {
        let in_front = point + normal * STANDOFF;
        let sees_sky = || {
            // One ray goes nearly straight up, and one well out from under any eaves.
            let directions =
                [normal * 0.3 + Vec3::Y, normal + Vec3::Y * 0.5].map(|up| up.normalize_or(normal));
            directions
                .into_iter()
                .any(|direction| lit.is_clear(&LightRay::new(point, direction, WITHIN_A_ROOM)))
        };
        let enclosing =
            || self.indoor_probes().find(|(_, probe)| probe.contains(self.to_wall_space(in_front)));
        self.nearest_visible(lit, point, in_front)
            .map(|(index, _)| index)
            .or_else(|| sees_sky().then_some(OUTDOOR_PROBE))
            .or_else(|| enclosing().map(|(index, _)| index))
            .unwrap_or(NO_PROBE)
    }
}

/// Points above those floors that have a ceiling. Those with the most room round them, near the focus, come first.
fn candidate_positions(lit: &LitScene, floors: &[&SampleGroup]) -> Vec<Vec3> {
    let indoors = floors.par_iter().filter_map(|group| {
        let floor = group.samples[group.samples.len() / 2].position;
        let ceiling = lit.closest_hit(&LightRay::new(floor, Vec3::Y, WITHIN_A_ROOM))?;
        let is_in_room =
            lit.traced.scene.building.rooms_bounds.contains_local_point(floor + Vec3::Y * PROBE_HEIGHT);
        let is_headroom = CEILING_HEIGHTS.contains(&ceiling.distance) && !ceiling.is_inside_solid();
        (is_in_room && is_headroom && !group.samples[group.samples.len() / 2].is_covered)
            .then_some(floor + Vec3::Y * PROBE_HEIGHT)
    });
    let indoors: Vec<_> = indoors.collect();
    let penalty = |position: Vec3| {
        let around = (0..4 * RAYS_PER_QUARTER)
            .map(|i| Vec3::X.rotate_y(i as f32 * FRAC_PI_2 / RAYS_PER_QUARTER as f32));
        let nearness =
            around.map(|direction| wall_distance(lit, position, direction).min(CRAMPED_WITHIN).recip());
        nearness.sum::<f32>() * (1.0 + distance_to_box(position, &lit.traced.atlas.fine_region))
    };
    let tried = indoors.iter().step_by(indoors.len().div_ceil(MAX_CANDIDATES).max(1));
    let mut ranked: Vec<_> = tried.map(|&position| (penalty(position), position)).collect();
    ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
    ranked.into_iter().map(|(_, position)| position).collect()
}

fn wall_distance(lit: &LitScene, from: Vec3, direction: Vec3) -> f32 {
    let hit = lit.closest_hit(&LightRay::new(from, direction, WITHIN_A_ROOM));
    hit.map_or(MAX_WALL_DISTANCE, |hit| hit.distance.min(MAX_WALL_DISTANCE))
}
