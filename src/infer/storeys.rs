//! Finds the levels of a building, and how far its rooms spread, with a grid of plumb lines through it. Every length
//! here is in metres.

use std::f32::consts::TAU;

use glam::Vec3;
use rayon::prelude::*;

use crate::math::{Aabb, BoundingVolume, bounds_of, union};
use crate::model::{Model, Storey};
use crate::spatial_index::{RayHit, SpatialIndex};

/// Plumb lines each way.
const LINES: usize = 56;
/// Of a larger site, this much is looked at on each side of the start, and above and below it.
const REACH: Vec3 = Vec3::new(40.0, 1000.0, 40.0);
const MIN_HEADROOM: f32 = 1.9;

/// A square grid of plumb lines over a region of a model.
#[derive(Clone, Copy)]
struct PlumbGrid<'a> {
    model: &'a Model,
    spatial: &'a SpatialIndex,
    region: Aabb,
}

/// The indoor floors that one grid of plumb lines met.
struct FloorSurvey {
    points: Vec<Vec3>,
    /// From one line to the next.
    spacing: Vec3,
}

/// Fills in the model's storeys, and the box round its rooms. A model with no rooms has one storey, at the start.
pub fn find(model: &mut Model, spatial: &SpatialIndex) {
    let start = model.start.feet;
    let site = model
        .building_bounds
        .intersection(&Aabb::from_half_extents(start, REACH))
        .unwrap_or(model.building_bounds);
    // A grid over the site finds where the rooms are, and a finer one over those measures them.
    let coarse = PlumbGrid { model, spatial, region: site };
    let survey = coarse.outermost_floors().and_then(|outline| {
        PlumbGrid { region: outline.rooms_within(&site), ..coarse }
            .all_floors()
            .or_else(|| coarse.all_floors())
    });
    let Some(survey) = survey else {
        model.storeys = vec![Storey::numbered(1, start.y.clamp(site.mins.y, site.maxs.y))];
        model.rooms_bounds = site;
        return;
    };
    let elevations = survey.elevations();
    model.rooms_bounds = with_walls_and_roof(model, &survey.rooms_within(&site), &site, elevations[0]);
    model.storeys = elevations
        .into_iter()
        .zip(1..)
        .map(|(elevation, number)| Storey::numbered(number, elevation))
        .collect();
}

impl PlumbGrid<'_> {
    /// `None` if no line meets an indoor floor.
    fn all_floors(self) -> Option<FloorSurvey> {
        let points =
            (0..LINES * LINES).into_par_iter().flat_map_iter(|i| self.floors_at(i % LINES, i / LINES));
        self.survey(points.collect())
    }

    /// The first and last floor along each row. They spread as far as all the floors do, and the lines between them,
    /// which cost the most, need not be cast.
    fn outermost_floors(self) -> Option<FloorSurvey> {
        let points = (0..LINES).into_par_iter().flat_map_iter(|row| {
            let mut floors = (0..LINES).filter_map(move |column| self.floors_at(column, row).next());
            floors.next().into_iter().chain(floors.next_back())
        });
        self.survey(points.collect())
    }

    fn survey(self, points: Vec<Vec3>) -> Option<FloorSurvey> {
        (!points.is_empty()).then(|| FloorSurvey { points, spacing: self.spacing() })
    }

    fn spacing(self) -> Vec3 {
        self.region.extents().with_y(0.0) / LINES as f32
    }

    fn floors_at(self, column: usize, row: usize) -> impl Iterator<Item = Vec3> {
        let line = self.region.mins + self.spacing() * (Vec3::new(column as f32, 0.0, row as f32) + 0.5);
        indoor_floors_below(self.model, self.spatial, line.with_y(self.region.maxs.y + 1.0))
    }
}

impl FloorSurvey {
    /// The part of the site that has rooms, from its bottom to its top.
    fn rooms_within(&self, site: &Aabb) -> Aabb {
        const WALL_ALLOWANCE: Vec3 = Vec3::new(0.7, 0.0, 0.7);
        let rooms = bounds_of(self.points.iter().copied()).add_half_extents(self.spacing + WALL_ALLOWANCE);
        Aabb::new(
            rooms.mins.max(site.mins).with_y(site.mins.y),
            rooms.maxs.min(site.maxs).with_y(site.maxs.y),
        )
    }

    /// The height of each storey's largest floor, lowest first. There is at least one.
    fn elevations(&self) -> Vec<f32> {
        // Heights that round to the same multiple of this are one floor.
        const SAME_FLOOR: f32 = 0.1;
        const MIN_STOREY_HEIGHT: f32 = 1.7;
        // In square metres. A smaller floor is a landing.
        const MIN_STOREY_AREA: f32 = 3.5;
        let mut heights: Vec<_> = self.points.iter().map(|point| point.y).collect();
        heights.sort_by(f32::total_cmp);
        let area = |floor: &[f32]| floor.len() as f32 * self.spacing.x * self.spacing.z;
        let mut floors: Vec<_> =
            heights.chunk_by(|a, b| (a / SAME_FLOOR).round() == (b / SAME_FLOOR).round()).collect();
        floors.sort_by(|a, b| area(b).total_cmp(&area(a)));
        let mut elevations: Vec<f32> = Vec::new();
        for floor in floors {
            let height = floor[floor.len() / 2];
            let is_apart = elevations.iter().all(|other| (other - height).abs() > MIN_STOREY_HEIGHT);
            if elevations.is_empty() || (area(floor) >= MIN_STOREY_AREA && is_apart) {
                elevations.push(height);
            }
        }
        elevations.sort_by(f32::total_cmp);
        elevations
    }
}

/// Widens the rooms to all else that stands up, unless that is so much more as to be a garden, and not a porch.
fn with_walls_and_roof(model: &Model, rooms: &Aabb, site: &Aabb, lowest_floor: f32) -> Aabb {
    const MAX_GROWTH_IN_AREA: f32 = 2.5;
    const MARGIN: f32 = 0.02;
    const MAX_SLAB_THICKNESS: f32 = 0.4;
    let area = |bounds: &Aabb| bounds.extents().x * bounds.extents().z;
    let tall =
        model.parts.iter().filter(|part| part.owner.is_none() && part.bounds.extents().y > MIN_HEADROOM);
    let built = union(tall.filter_map(|part| part.bounds.intersection(site)).chain([*rooms]));
    let mut bounds =
        if area(&built) <= MAX_GROWTH_IN_AREA * area(rooms) { built } else { *rooms }.loosened(MARGIN);
    bounds.mins.y = bounds.mins.y.max(lowest_floor - MAX_SLAB_THICKNESS);
    bounds
}

/// The points straight below `top` that are on a floor, with headroom, and with walls round them.
fn indoor_floors_below(model: &Model, spatial: &SpatialIndex, top: Vec3) -> impl Iterator<Item = Vec3> {
    // Sixty storeys, each with two faces of a slab and two of a ceiling.
    const MAX_LAYERS: usize = 240;
    const OFF_SURFACE: f32 = 0.002;
    const MIN_FLOOR_COSINE: f32 = 0.98;
    let below = move |from: Vec3| {
        cast_at_building(model, spatial, from - Vec3::Y * OFF_SURFACE, Vec3::NEG_Y, f32::MAX)
    };
    let layers = std::iter::successors(below(top), move |hit| below(hit.point)).take(MAX_LAYERS);
    layers.enumerate().filter_map(move |(layer, hit)| {
        let is_roofed = layer > 0;
        let is_in_solid = || {
            let mesh = &model.meshes[model.parts[hit.part].mesh];
            hit.is_back && mesh.islands[mesh.island_of(hit.triangle)].is_solid
        };
        let is_floor = hit.normal.y >= MIN_FLOOR_COSINE
            && (!is_roofed || hit.distance >= MIN_HEADROOM)
            && !is_in_solid();
        (is_floor && has_walls_round(model, spatial, hit.point, is_roofed)).then_some(hit.point)
    })
}

/// With a roof over it, a place may be open on one side.
fn has_walls_round(model: &Model, spatial: &SpatialIndex, floor: Vec3, is_roofed: bool) -> bool {
    const DIRECTIONS: usize = 6;
    // In radians. It keeps the rays from running along walls.
    const SKEW: f32 = 0.3;
    const MAX_WALL_DISTANCE: f32 = 14.0;
    const OVER_FENCES: f32 = MIN_HEADROOM + 0.25;
    const KNEE_WALL: f32 = 0.7;
    // Both are of a normal's vertical component.
    const MAX_WALL_LEAN: f32 = 0.02;
    const MIN_ROOF_LEAN: f32 = 0.3;
    // A garden fence is too low, and a tree's crown is not upright. An attic is upright only low down.
    let has_wall = |i: usize| {
        let direction = Vec3::X.rotate_y(SKEW + TAU * i as f32 / DIRECTIONS as f32);
        let wall_at = |height: f32| {
            cast_at_building(model, spatial, floor + Vec3::Y * height, direction, MAX_WALL_DISTANCE)
        };
        let is_upright = |wall: RayHit| wall.normal.y.abs() < MAX_WALL_LEAN;
        wall_at(OVER_FENCES).is_some_and(|high| {
            is_upright(high)
                || (is_roofed && high.normal.y < -MIN_ROOF_LEAN && wall_at(KNEE_WALL).is_some_and(is_upright))
        })
    };
    let open_sides_allowed = usize::from(is_roofed);
    (0..DIRECTIONS).filter(|&i| !has_wall(i)).nth(open_sides_allowed).is_none()
}

/// A ray that passes through doors and furniture.
fn cast_at_building(
    model: &Model,
    spatial: &SpatialIndex,
    from: Vec3,
    direction: Vec3,
    range: f32,
) -> Option<RayHit> {
    spatial.cast_ray(from, direction, range, |part| model.parts[part].owner.is_none())
}
