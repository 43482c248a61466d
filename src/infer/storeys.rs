//! Finds the levels of a building, and how far its rooms spread. Every length here is in metres.

use glam::{Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;

use super::floor_survey::{FloorPoint, FloorSurvey, MIN_HEADROOM};
use super::shelter::{Fabric, Walls};
use crate::math::{Aabb, BoundingVolume, DisjointSets, bounds_of, union};
use crate::model::{DoorLeaf, Model};

/// This much of a larger site is looked at on each side of its middle, and above and below it.
const REACH: Vec3 = Vec3::new(40.0, 1000.0, 40.0);
/// Floors that are nearer in height than this are one storey, with a step or two in it.
const MIN_SPLIT: f32 = 0.75;

/// A building's storeys, as its shape gives them.
pub struct Levels {
    /// Lowest first. Empty for a model with no rooms.
    pub elevations: Vec<f32>,
    /// The levels where doors stand on nothing, since the file has left out its floors.
    pub floorless: Vec<f32>,
    /// The box round the rooms, with their walls and roof.
    pub rooms_bounds: Aabb,
    /// The box that was looked in.
    pub surveyed: Aabb,
}

/// All the floor at one height. Areas are in square metres.
struct Floor {
    height: f32,
    area: f32,
    /// The area of the floor's largest connected piece.
    largest_piece: f32,
}

/// `middle` is a place among the rooms.
pub fn find(fabric: Fabric, middle: Vec3) -> Levels {
    let bounds = fabric.model.building_bounds;
    let site = bounds.intersection(&Aabb::from_half_extents(middle, REACH)).unwrap_or(bounds);
    let (survey, door_levels) = (FloorSurvey::of(fabric, &site), door_levels(fabric));
    let mut floors = survey.as_ref().map(|survey| floors_of(fabric.model, survey)).unwrap_or_default();
    // Over a storey that has no floor, what looks like one and has no door is a suspended ceiling.
    floors.retain(|floor| {
        let level = door_levels.iter().rfind(|(level, _)| *level < floor.height + MIN_SPLIT);
        level.is_none_or(|&(_, has_floor)| has_floor)
    });
    let floorless: Vec<_> =
        door_levels.iter().filter(|(_, has_floor)| !has_floor).map(|&(level, _)| level).collect();
    let mut elevations = [elevations_of(floors), floorless.clone()].concat();
    elevations.sort_by(f32::total_cmp);
    let rooms_bounds = match survey.zip(elevations.first()).filter(|_| floorless.is_empty()) {
        Some((survey, &lowest)) => {
            with_walls_and_roof(fabric.model, &survey.rooms_within(&site), &site, lowest)
        }
        None => site,
    };
    Levels { elevations, floorless, rooms_bounds, surveyed: Aabb::from_half_extents(middle, REACH) }
}

/// The heights at which doors stand, lowest first, each with whether they have a floor.
fn door_levels(fabric: Fabric) -> Vec<(f32, bool)> {
    // The top of a wall below is too narrow to be under both of these.
    const STEPS_AWAY: [f32; 2] = [0.35, 0.8];
    const MAX_STEP: f32 = 0.4;
    // At a level with a floor, at least one door in this many has it.
    const ONE_IN: usize = 4;
    let has_floor = |leaf: &DoorLeaf| {
        let is_floor = |offset: Vec3| {
            fabric.ray(leaf.sill() + offset + Vec3::Y * MAX_STEP, Vec3::NEG_Y, 2.0 * MAX_STEP).is_some()
        };
        [leaf.normal(), -leaf.normal()]
            .into_iter()
            .any(|side| STEPS_AWAY.into_iter().all(|away| is_floor(side * away)))
    };
    let mut doors: Vec<_> = fabric.model.door_leaves().map(|leaf| (leaf.hinge.y, has_floor(&leaf))).collect();
    doors.sort_by(|a, b| a.0.total_cmp(&b.0));
    let levels = doors.chunk_by(|a, b| b.0 - a.0 < MIN_SPLIT).map(|level| {
        let floored = level.iter().filter(|(_, has_floor)| *has_floor).count();
        (level[level.len() / 2].0, ONE_IN * floored >= level.len())
    });
    // One door with no floor, among others that have one, is a loft's or a lift's.
    let is_trusted = |&(height, has_floor): &(f32, bool)| {
        has_floor
            || doors.iter().all(|(_, has_floor)| !has_floor)
            || doors.iter().filter(|door| (door.0 - height).abs() < MIN_SPLIT).count() > 1
    };
    levels.filter(is_trusted).collect()
}

fn floors_of(model: &Model, survey: &FloorSurvey) -> Vec<Floor> {
    // Heights that round to the same multiple of this are one floor.
    const SAME_FLOOR: f32 = 0.1;
    let (mut points, cell_area) = (survey.points.clone(), survey.spacing.x * survey.spacing.z);
    points.sort_by(|a, b| a.point.y.total_cmp(&b.point.y));
    let floors = points.chunk_by(|a, b| (a.point.y / SAME_FLOOR).round() == (b.point.y / SAME_FLOOR).round());
    let floors = floors.filter(|floor| !is_roof_void(model, floor, survey)).map(|floor| {
        let cell =
            |own: &FloorPoint| ((own.point - floor[0].point).xz() / survey.spacing.xz()).round().as_ivec2();
        let cells: FxHashMap<_, usize> = floor.iter().map(cell).zip(0..).collect();
        let mut pieces = DisjointSets::new(floor.len());
        for (&cell, &i) in &cells {
            let neighbours = glam::IVec2::AXES.into_iter().filter_map(|way| cells.get(&(cell + way)));
            neighbours.for_each(|&other| pieces.union(i, other));
        }
        let mut areas = vec![0.0; floor.len()];
        (0..floor.len()).for_each(|i| areas[pieces.root(i)] += cell_area);
        Floor {
            height: floor[floor.len() / 2].point.y,
            area: floor.len() as f32 * cell_area,
            largest_piece: areas.into_iter().fold(0.0, f32::max),
        }
    });
    floors.collect()
}

/// A loft with no knee walls is an attic only if it has a door or furniture, or is open to the floor below.
fn is_roof_void(model: &Model, floor: &[FloorPoint], survey: &FloorSurvey) -> bool {
    const ON_FLOOR: f32 = 0.2;
    const EYE_LEVEL: f32 = 1.5;
    if 2 * floor.iter().filter(|own| own.walls == Walls::Upright).count() > floor.len() {
        return false;
    }
    let height = floor[0].point.y;
    // The floor's points are those with headroom, and it reaches further than they do.
    let extent = bounds_of(floor.iter().map(|own| own.point)).loosened(MIN_HEADROOM);
    let is_within = |point: Vec3| extent.contains_local_point(point.with_y(height));
    let is_furnished = model.parts.iter().any(|part| {
        part.owner.is_some()
            && (part.bounds.mins.y - height).abs() < ON_FLOOR
            && is_within(part.bounds.center())
    });
    let is_open_to_below = survey.points.iter().any(|&FloorPoint { point, headroom, .. }| {
        point.y < height - ON_FLOOR
            && headroom.is_some_and(|headroom| point.y + headroom > height + EYE_LEVEL)
            && is_within(point)
    });
    !is_furnished && !is_open_to_below
}

/// The largest floors claim storeys first. A storey lies at the lowest of its main floors.
fn elevations_of(mut floors: Vec<Floor>) -> Vec<f32> {
    const FULL_STOREY: f32 = 1.7;
    // A floor of less than this many square metres is a landing, and so is one of the second size that lies between
    // storeys.
    const MIN_STOREY_AREA: f32 = 3.5;
    const MIN_SPLIT_LEVEL_AREA: f32 = 10.0;
    // A main floor has this share of the area of its storey's largest.
    const MAIN_SHARE: f32 = 0.5;
    floors.sort_by(|a, b| b.area.total_cmp(&a.area));
    let mut storeys: Vec<(&Floor, f32)> = Vec::new();
    for floor in &floors {
        let apart = |largest: &Floor| (largest.height - floor.height).abs();
        let nearest = storeys.iter_mut().min_by(|a, b| apart(a.0).total_cmp(&apart(b.0)));
        let is_storey = match nearest {
            None => true,
            Some((largest, elevation)) if apart(largest) < MIN_SPLIT => {
                if floor.area >= MAIN_SHARE * largest.area {
                    *elevation = elevation.min(floor.height);
                }
                false
            }
            Some((largest, _)) if apart(largest) <= FULL_STOREY => {
                floor.largest_piece >= MIN_SPLIT_LEVEL_AREA
            }
            Some(_) => floor.area >= MIN_STOREY_AREA,
        };
        storeys.extend(is_storey.then_some((floor, floor.height)));
    }
    storeys.into_iter().map(|(_, elevation)| elevation).collect()
}

/// Widens the rooms to take in the whole of their walls and roof. Trees and terrain are left out, and so is
/// everything, if there is so much of it as to be a garden.
fn with_walls_and_roof(model: &Model, rooms: &Aabb, site: &Aabb, lowest_floor: f32) -> Aabb {
    // These multiples of the rooms' area are the most that all parts may cover, and the most that one part may.
    const MAX_GROWTH_IN_AREA: f32 = 2.5;
    const MAX_PART_AREA: f32 = 1.6;
    const MARGIN: f32 = 0.02;
    const MAX_SLAB_THICKNESS: f32 = 0.4;
    let area = |bounds: &Aabb| bounds.extents().x * bounds.extents().z;
    let tall =
        model.parts.iter().filter(|part| part.owner.is_none() && part.bounds.extents().y > MIN_HEADROOM);
    let tall = tall.filter_map(|part| part.bounds.intersection(site));
    let is_garden = area(&union(tall.clone().chain([*rooms]))) > MAX_GROWTH_IN_AREA * area(rooms);
    let built = tall.filter(|part| {
        !is_garden && rooms.contains_local_point(part.center()) && area(part) <= MAX_PART_AREA * area(rooms)
    });
    let mut bounds = union(built.chain([*rooms])).loosened(MARGIN);
    bounds.mins.y = bounds.mins.y.max(lowest_floor - MAX_SLAB_THICKNESS);
    bounds
}
