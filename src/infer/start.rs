//! Chooses where a person starts: on the entrance floor, in a room, with something to look at.
//!
//! Lengths are in metres. Places are scored in points, as views are.

use std::f32::consts::TAU;

use glam::{Vec3, Vec3Swizzles};
use rayon::prelude::*;

use super::entrance;
use super::evidence::Evidence;
use super::first_view::{EYE_HEIGHT, MAX_WALL_DISTANCE, Outlook, Sight, best_view};
use super::floor_survey::MIN_HEADROOM;
use super::shelter::Fabric;
use crate::math::{BoundingVolume, quantile};
use crate::model::{Model, PartId, Room, Standpoint};
use crate::spatial_index::{RayHit, SpatialIndex};

/// How many places are tried beside a building's walls.
const TRIES: usize = 500;
/// A model that is no building is walked on only if it is this wide both ways.
const MIN_YARD_WIDTH: f32 = 6.0;
/// A floor further than this above or below the entrance is another storey's.
const SAME_STOREY: f32 = 0.7;

/// Somewhere to start.
#[derive(Clone, Copy)]
pub struct Place {
    feet: Vec3,
    /// The place is in a room that has no floor.
    is_in_air: bool,
    /// A doorway's threshold is a floor too, but nobody would start on it.
    is_threshold: bool,
}

/// Places beside a building's walls that have more walls round them. Those inside a closed block come only if there
/// is no other.
pub fn places_indoors(fabric: Fabric) -> Vec<Place> {
    let Fabric { model, spatial } = fabric;
    if !model.is_building {
        return Vec::new();
    }
    let is_in_building = |part: PartId| model.parts[part].owner.is_none() && !model.parts[part].is_backdrop;
    let evidence = Evidence::gather(model, spatial, model.building_bounds, is_in_building, &|_| true);
    let floors = evidence.room_samples(Vec3::Y, TRIES).into_iter().map(|sample| sample.floor);
    let (buried, open): (Vec<_>, Vec<_>) =
        floors.filter_map(|floor| Place::on(fabric, floor)).partition(|place| fabric.is_buried(place.feet));
    if open.is_empty() { buried } else { open }
}

/// The place that is most in the midst of the others.
pub fn middle_of(places: &[Place]) -> Option<Vec3> {
    let all = || places.iter().map(|place| place.feet);
    let median = Vec3::from([0, 1, 2].map(|axis| quantile(all().map(|feet| feet[axis]), 0.5).unwrap_or(0.0)));
    all().min_by(|a, b| a.distance(median).total_cmp(&b.distance(median)))
}

/// Chooses a start in a room if there is one, or else on open ground, or else in the air in front of the model.
pub fn choose(fabric: Fabric, indoors: Vec<Place>) -> Standpoint {
    let model = fabric.model;
    let size = model.building_bounds.extents();
    let width = size.x.min(size.z);
    let is_walked = model.is_building || (width >= MIN_YARD_WIDTH && size.y < width);
    let in_the_open = || {
        let floors = floors_under_grid(model, fabric.spatial).into_iter();
        best_of(fabric, floors.filter_map(|floor| Place::on(fabric, floor)).collect())
    };
    let on_a_floor = best_of(fabric, indoors).or_else(|| is_walked.then(in_the_open)?);
    on_a_floor.unwrap_or_else(|| in_front_of(model))
}

impl Place {
    /// Gives `None` if the surface is not level, not the building's, or too low to stand on.
    fn on(Fabric { model, spatial }: Fabric, floor: RayHit) -> Option<Self> {
        const MIN_FLOOR_COSINE: f32 = 0.95;
        const MIN_FLOOR_WIDTH: f32 = 1.0;
        let part = &model.parts[floor.part];
        let is_floor = floor.normal.y > MIN_FLOOR_COSINE
            && part.owner.is_none()
            && headroom(spatial, floor.point).is_none_or(|headroom| headroom >= MIN_HEADROOM);
        let is_threshold = part.bounds.extents().xz().min_element() < MIN_FLOOR_WIDTH;
        is_floor.then_some(Self { feet: floor.point, is_in_air: false, is_threshold })
    }

    /// The middles of a room's largest triangles.
    fn in_room<'a>(fabric: Fabric<'a>, room: &Room) -> impl Iterator<Item = Self> + 'a {
        const PER_ROOM: usize = 3;
        const MAX_FINISH: f32 = 0.3;
        let mut triangles = room.floor.clone();
        triangles.sort_by_key(|&[a, b, c]| std::cmp::Reverse((b - a).cross(c - a).length().to_bits()));
        triangles.into_iter().take(PER_ROOM).filter_map(move |corners| {
            let feet = corners.iter().sum::<Vec3>() / 3.0;
            match fabric.ray(feet + Vec3::Y * MAX_FINISH, Vec3::NEG_Y, 2.0 * MAX_FINISH) {
                Some(floor) => Self::on(fabric, floor),
                None => Some(Self { feet, is_in_air: true, is_threshold: false }),
            }
        })
    }
}

fn best_of(fabric: Fabric, mut places: Vec<Place>) -> Option<Standpoint> {
    const MAX_ROOMS: usize = 60;
    // Being above or below the entrance costs points for each metre between these two.
    const SAME_FLOOR: f32 = 0.3;
    const FAR_STOREY: f32 = 4.0;
    const STOREY_PENALTY: f32 = 1.2;
    const THRESHOLD_PENALTY: f32 = 3.0;
    const IN_AIR_PENALTY: f32 = 6.0;
    const IN_ROOM_SCORE: f32 = 8.0;
    const DAYLIGHT_SCORE: f32 = 6.0;
    let Fabric { model, spatial } = fabric;
    let is_surveyed = |point: Vec3| model.rooms_bounds.loosened(SAME_STOREY).contains_local_point(point);
    let corner = |room: &Room| room.floor.first().map(|corners| corners[0]);
    let mut rooms: Vec<_> = model.rooms.iter().filter(|room| corner(room).is_some_and(is_surveyed)).collect();
    let of_rooms = rooms.iter().filter_map(|room| corner(room));
    let levels: Vec<_> = places.iter().map(|place| place.feet).chain(of_rooms).map(|point| point.y).collect();
    let entrance = entrance::level(fabric, &levels)?;
    let is_on_entrance_storey = |point: Vec3| (point.y - entrance).abs() < SAME_STOREY;
    rooms.retain(|room| corner(room).is_some_and(is_on_entrance_storey));
    rooms.sort_by_cached_key(|room| std::cmp::Reverse(room.area().to_bits()));
    places.extend(rooms.iter().take(MAX_ROOMS).flat_map(|room| Place::in_room(fabric, room)));
    places.retain(|place| has_room_to_stand(spatial, place));
    for is_preferred in [&is_on_entrance_storey as &dyn Fn(Vec3) -> bool, &is_surveyed] {
        if places.iter().any(|place| is_preferred(place.feet)) {
            places.retain(|place| is_preferred(place.feet));
        }
    }

    let scored = places.par_iter().filter_map(|&Place { feet, is_in_air, is_threshold }| {
        let Outlook { score, standpoint, has_daylight } =
            best_view(spatial, feet, |part| Sight::in_model(model, part))?;
        let off_storey = ((feet.y - entrance).abs() - SAME_FLOOR).clamp(0.0, FAR_STOREY);
        let score = score
            + DAYLIGHT_SCORE * f32::from(has_daylight)
            + shelter_score(spatial, feet)
            + IN_ROOM_SCORE * f32::from(rooms.iter().any(|room| room.contains(feet)))
            - STOREY_PENALTY * off_storey
            - THRESHOLD_PENALTY * f32::from(is_threshold)
            - IN_AIR_PENALTY * f32::from(is_in_air);
        Some((score, standpoint))
    });
    // Collected first, so that a tie is settled the same way on every run.
    let scored: Vec<_> = scored.collect();
    scored.into_iter().max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, standpoint)| standpoint)
}

/// The surfaces that a grid of plumb lines through the model meets.
fn floors_under_grid(model: &Model, spatial: &SpatialIndex) -> Vec<RayHit> {
    const LINES: usize = 12;
    const MAX_LAYERS: usize = 8;
    const OFF_SURFACE: f32 = 0.002;
    let bounds = model.building_bounds;
    let share = |i: usize| (i as f32 + 0.5) / LINES as f32;
    let top = |i: usize| {
        bounds.mins + bounds.extents() * Vec3::new(share(i % LINES), 1.0, share(i / LINES)) + Vec3::Y
    };
    let below = |from: Vec3| spatial.cast_ray(from - Vec3::Y * OFF_SURFACE, Vec3::NEG_Y, f32::MAX, |_| true);
    let layers = |i| std::iter::successors(below(top(i)), |hit| below(hit.point)).take(MAX_LAYERS);
    (0..LINES * LINES).flat_map(layers).collect()
}

/// Far enough back to see all of it.
fn in_front_of(model: &Model) -> Standpoint {
    const DISTANCE_BY_HEIGHT: f32 = 1.1;
    const DISTANCE_BY_WIDTH: f32 = 0.65;
    const MIN_DISTANCE: f32 = 0.06;
    let size = model.building_bounds.extents();
    let back = size.z / 2.0 + (DISTANCE_BY_HEIGHT * size.y).max(DISTANCE_BY_WIDTH * size.x).max(MIN_DISTANCE);
    Standpoint { feet: model.building_bounds.center() + Vec3::new(0.0, -EYE_HEIGHT, back), yaw: 0.0 }
}

/// Gives `None` under the open sky.
fn headroom(spatial: &SpatialIndex, feet: Vec3) -> Option<f32> {
    const OFF_FLOOR: f32 = 0.01;
    spatial.cast_ray(feet + Vec3::Y * OFF_FLOOR, Vec3::Y, f32::MAX, |_| true).map(|ceiling| ceiling.distance)
}

/// A room is best. A courtyard, or a room whose roof was left off, is nearly as good.
fn shelter_score(spatial: &SpatialIndex, feet: Vec3) -> f32 {
    const ROOM: f32 = 4.0;
    const COURTYARD: f32 = 3.0;
    const LOW_ROOM: f32 = 2.0;
    const FULL_HEIGHT: f32 = 2.2;
    const RAYS: usize = 8;
    let has_wall = |i: usize| {
        let direction = Vec3::X.rotate_y(TAU * i as f32 / RAYS as f32);
        spatial.cast_ray(feet + Vec3::Y * FULL_HEIGHT, direction, MAX_WALL_DISTANCE, |_| true).is_some()
    };
    match headroom(spatial, feet) {
        Some(headroom) if headroom < FULL_HEIGHT => LOW_ROOM,
        Some(_) => ROOM,
        None if (0..RAYS).all(has_wall) => COURTYARD,
        None => 0.0,
    }
}

/// Whether a place is neither cramped nor a ledge.
fn has_room_to_stand(spatial: &SpatialIndex, &Place { feet, is_in_air, .. }: &Place) -> bool {
    const DIRECTIONS: usize = 8;
    const ELBOW_ROOM: f32 = 0.45;
    const SHIN: f32 = 0.3;
    const HIP: f32 = 0.75;
    const SHOULDER: f32 = 1.5;
    // These drops are from shin height down to a floor that is level with the feet.
    const MIN_DROP: f32 = 0.24;
    const MAX_DROP: f32 = 0.36;
    let ray = |from, direction, range| spatial.cast_ray(from, direction, range, |_| true);
    (0..DIRECTIONS).map(|i| Vec3::NEG_Z.rotate_y(TAU * i as f32 / DIRECTIONS as f32)).all(|direction| {
        let floor = ray(feet + Vec3::Y * SHIN + direction * ELBOW_ROOM, Vec3::NEG_Y, MAX_DROP);
        floor.map_or(is_in_air, |floor| floor.distance > MIN_DROP)
            && [SHIN, HIP, SHOULDER]
                .iter()
                .all(|&height| ray(feet + Vec3::Y * height, direction, ELBOW_ROOM).is_none())
    })
}
