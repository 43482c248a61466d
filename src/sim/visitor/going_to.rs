//! Finds a place from which to see a room, an element, or what another person sees.

use std::f32::consts::TAU;

use glam::Vec3;

use super::{Vantage, Visitor};
use crate::infer::first_view::{Sight, best_view};
use crate::math::{Aabb, BoundingVolume, horizontal, pitch_of, yaw_of};
use crate::model::Room;
use crate::sim::{Body, World};
use crate::spatial_index::RayHit;

/// An element is looked at from this many times its size, within these limits in metres, or as near to that as can be.
const DISTANCE_IN_SIZES: f32 = 1.1;
const MIN_DISTANCE: f32 = 1.6;
const MAX_DISTANCE: f32 = 30.0;
const DIRECTIONS: u8 = 16;

impl Vantage {
    /// Standing near a room's middle, and facing its best view.
    pub fn in_room(world: &World, room: &Room) -> Option<Self> {
        Self::views_in(world, room).next().map(|(_, vantage)| vantage)
    }

    /// Standing where the view in a room is best.
    pub fn seeing_room(world: &World, room: &Room) -> Option<Self> {
        Self::views_in(world, room).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, vantage)| vantage)
    }

    /// The best view from each of some places in a room, with its score. The place nearest to the middle comes first.
    fn views_in(world: &World, room: &Room) -> impl Iterator<Item = (f32, Self)> {
        const MAX_SPOTS: usize = 64;
        let (body, middle) = (Body::STANDING, room.bounds().center());
        let spots = room.floor.iter().flat_map(|&[a, b, c]| {
            [
                (a + b + c) / 3.0,
                a.midpoint(b),
                b.midpoint(c),
                c.midpoint(a),
                (a + a + b + c) / 4.0,
                (a + b + b + c) / 4.0,
                (a + b + c + c) / 4.0,
            ]
        });
        let mut spots = Vec::from_iter(spots.filter(|&spot| room.contains(spot)));
        spots.sort_by(|a, b| a.distance(middle).total_cmp(&b.distance(middle)));
        // The floor itself, and not a table or a bed that stands on it.
        let on_floor = move |spot: Vec3| {
            body.standing_near(world, spot + Vec3::Y * 0.1)
                .filter(|&feet| room.contains(feet) && feet.y < spot.y + 0.2)
        };
        let sight_of = |part| {
            let owner = world.owner(part).map(|object| world.scene.object(object));
            (Sight::of(owner, world.scene.material_of(part)), world.scene.part(part).material)
        };
        spots.into_iter().take(MAX_SPOTS).filter_map(on_floor).filter_map(move |feet| {
            let outlook = best_view(&world.spatial, feet, sight_of)?;
            Some((outlook.score, Self { feet, yaw: outlook.standpoint.yaw, pitch: 0.0, is_flying: false }))
        })
    }

    /// A place by someone, facing as they do. People who give different `places` stand apart, where there is room.
    pub fn beside(world: &World, visitor: &Visitor, feet: Vec3, yaw: f32, place: usize) -> Self {
        // In degrees from the way that they face, and in metres.
        const ANGLES: [f32; 7] = [-125.0, 125.0, -90.0, 90.0, 180.0, -55.0, 55.0];
        const DISTANCES: [f32; 3] = [1.2, 1.9, 0.7];
        let (body, chest) = (visitor.body(), Vec3::Y * 1.2);
        let spots = DISTANCES.into_iter().flat_map(|distance| {
            ANGLES.map(|angle| feet + Vec3::NEG_Z.rotate_y(yaw + angle.to_radians()) * distance)
        });
        let is_by_them = |other: &Vec3| {
            (other.y - feet.y).abs() < 0.3
                && other.distance(feet) > 0.5
                && world
                    .out_of_bounds
                    .is_none_or(|barred| !barred.contains_local_point(*other + Vec3::Y * 0.1))
                && world.spatial.is_clear(feet + chest, *other + chest, |part| world.is_building(part))
        };
        let free =
            spots.filter_map(|spot| body.standing_near(world, spot + Vec3::Y * 0.3).filter(is_by_them));
        let free = Vec::from_iter(free.take(place + 1));
        let is_flying = free.is_empty()
            && body.standing_near(world, feet + Vec3::Y * 0.3).is_none_or(|floor| floor.y < feet.y - 0.5);
        let feet = free.get(place % free.len().max(1)).copied().unwrap_or(feet);
        Self { feet, yaw, pitch: visitor.game.map_or(0.0, |_| visitor.camera.pitch), is_flying }
    }

    /// A place to stand, or else to hover, where an element can be seen. An element with no shape has none.
    pub fn seeing(world: &World, visitor: &Visitor, element: usize) -> Option<Self> {
        let is_its = |hit: &RayHit| world.scene.part(hit.part).element == element;
        Some(Self::seeing_within(world, visitor, world.element_bounds(element)?, is_its))
    }

    /// Like [`Self::seeing`], for whatever is in a box, or once was.
    pub fn seeing_box(world: &World, visitor: &Visitor, bounds: Aabb) -> Self {
        Self::seeing_within(world, visitor, bounds, |hit| {
            bounds.loosened(0.01).contains_local_point(hit.point)
        })
    }

    fn seeing_within(
        world: &World,
        visitor: &Visitor,
        bounds: Aabb,
        is_its: impl Fn(&RayHit) -> bool,
    ) -> Self {
        let (body, from) = (visitor.body(), visitor.feet());
        let target = bounds.center();
        let distance = (DISTANCE_IN_SIZES * bounds.extents().length()).clamp(MIN_DISTANCE, MAX_DISTANCE);
        let towards_visitor = horizontal(from - target).normalize_or(Vec3::Z);
        let turns = (0..DIRECTIONS).map(|i| f32::from(i.div_ceil(2)) * if i % 2 == 0 { TAU } else { -TAU });
        let ways = turns.map(|turn| towards_visitor.rotate_y(turn / f32::from(DIRECTIONS)));
        let places = [1.0, 0.7, 0.45, 0.25]
            .into_iter()
            .flat_map(|share| ways.clone().map(move |way| target + way * distance * share));
        let sees_it = |eye: Vec3| {
            let (direction, length) = (target - eye).normalize_and_length();
            let hit = world.spatial.cast_ray(eye, direction, length, |part| world.stops_rays(part));
            hit.is_none_or(|hit| is_its(&hit))
        };
        let upright = Vec3::Y * body.eye_height;
        let floors = places.clone().filter_map(|place| {
            body.standing_near(world, place.with_y(bounds.mins.y.max(target.y - 1.0) + 0.2))
        });
        let standing =
            floors.filter(|feet| feet.y < bounds.maxs.y + 0.1).find(|&feet| sees_it(feet + upright));
        let hovering = || {
            places.clone().find(|&eye| sees_it(eye)).unwrap_or(target + towards_visitor * distance) - upright
        };
        let feet = standing.unwrap_or_else(hovering);
        let gaze = target - feet - upright;
        Self { feet, yaw: yaw_of(gaze), pitch: pitch_of(gaze), is_flying: standing.is_none() }
    }
}
