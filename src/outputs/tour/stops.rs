//! Where a tour stops, and the spots on the floor that lead from one stop to another.

use glam::{Vec3, Vec3Swizzles};
use serde_json::{Value, json};

use super::Extent;
use crate::arrange::ArrangedModel;
use crate::layout::Viewpoint;
use crate::math::{DisjointSets, horizontal, wrap_angle, yaw_of};
use crate::sim::reach::Floor;
use crate::sim::{Vantage, World};

/// A spot that only shows the way is this many metres off.
const SIGNPOST_DISTANCE: f32 = 1.6;
/// A way that rises or falls by more than the first of these, in metres, takes a stair, which begins at the second.
const STOREY_RISE: f32 = 1.2;
const FIRST_TREAD: f32 = 0.3;
/// One arrives by the last so many metres of a way, and then faces at most so many degrees off that.
const APPROACH: f32 = 1.5;
const MAX_TURN: i8 = 100;
/// A view is open if it is this many metres deep.
const OPEN_DEPTH: f32 = 5.0;

/// A place that the tour lists, and that has a panorama if the tour is made of those.
pub struct Stop {
    pub name: String,
    pub vantage: Vantage,
    /// The one that it was made of, for its sun and its look.
    pub viewpoint: Option<Viewpoint>,
}

impl Stop {
    /// The layout's viewpoints, and then a place in each room, from the one nearest to the start.
    pub fn all(model: &ArrangedModel, extent: &Extent) -> Vec<Self> {
        let (world, building) = (&model.world, &model.world.scene.building);
        let viewpoints = model.layout.viewpoints.iter().filter_map(|viewpoint| {
            let vantage = model.frame().vantage(viewpoint).ok()?;
            Some(Self { name: viewpoint.name.clone(), vantage, viewpoint: Some(viewpoint.clone()) })
        });
        let rooms =
            building.rooms.iter().filter(|room| room.storey.is_none_or(|own| extent.storeys.contains(&own)));
        let mut in_rooms = Vec::from_iter(rooms.filter_map(|room| {
            Some(Self { name: room.title(), vantage: Vantage::seeing_room(world, room)?, viewpoint: None })
        }));
        in_rooms.sort_by_cached_key(|Self { vantage: Vantage { feet, .. }, .. }| {
            let storeys_away = building.storey_at(feet.y).abs_diff(building.storey_at(building.start.feet.y));
            (storeys_away, feet.distance(building.start.feet).to_bits())
        });
        let mut stops =
            Vec::from_iter(viewpoints.filter(|own| extent.has_height(own.eye().y)).chain(in_rooms));
        let vantage =
            Vantage { feet: building.start.feet, yaw: building.start.yaw, pitch: 0.0, is_flying: false };
        stops.extend(stops.is_empty().then(|| Self { name: "Start".into(), vantage, viewpoint: None }));
        stops
    }

    pub fn eye(&self) -> Vec3 {
        self.vantage.eye().translation
    }

    /// The last point of a way that is in sight from here, or else the foot of its stair.
    fn spot_on(&self, world: &World, way: &[Vec3]) -> Vec3 {
        let (feet, has_stair) = (self.vantage.feet, (way[0].y - way[way.len() - 1].y).abs() > STOREY_RISE);
        let before_stair =
            way.iter().take_while(|point| !has_stair || (point.y - way[0].y).abs() < FIRST_TREAD);
        let is_in_sight = |point: &&Vec3| {
            world.spatial.is_clear(self.eye(), **point + Vec3::Y, |part| world.movable(part).is_none())
        };
        let spot = before_stair.filter(is_in_sight).last().copied().unwrap_or(feet);
        let towards_end = horizontal(way[way.len() - 1] - feet).normalize_or(Vec3::X);
        if horizontal(spot - feet).length() < 0.3 { feet + towards_end * SIGNPOST_DISTANCE } else { spot }
    }

    /// The way to face on arriving with a heading: the stop's own, or else the most open that is not backwards.
    fn yaw_on_arrival(&self, world: &World, heading: f32) -> f32 {
        if self.viewpoint.is_some()
            || wrap_angle(self.vantage.yaw - heading).abs() < f32::from(MAX_TURN).to_radians()
        {
            return self.vantage.yaw;
        }
        let depth = |yaw: f32| {
            let is_solid = |part| world.scene.material_of(part).is_opaque();
            world
                .spatial
                .cast_ray(self.eye(), Vec3::NEG_Z.rotate_y(yaw), OPEN_DEPTH, is_solid)
                .map_or(OPEN_DEPTH, |hit| hit.distance)
        };
        let openness =
            |yaw: &f32| [-0.4, -0.2, 0.0, 0.2, 0.4].map(|aside| depth(yaw + aside)).iter().sum::<f32>();
        let yaws =
            (-MAX_TURN..=MAX_TURN).step_by(10).map(|degrees| heading + f32::from(degrees).to_radians());
        yaws.max_by(|a, b| openness(a).total_cmp(&openness(b))).unwrap_or(heading)
    }
}

/// For each stop, the others that it leads to, each with its spot and the yaw to arrive with. Every stop can be reached
/// from every other.
pub fn links(world: &World, floor: &Floor, stops: &[Stop]) -> Vec<Vec<Value>> {
    let (mut ways, mut joined) = (
        floor.ways_between(&Vec::from_iter(stops.iter().map(|own| own.vantage.feet))),
        DisjointSets::new(stops.len()),
    );
    ways.iter().for_each(|&([a, b], _)| joined.union(a, b));
    // The nearest pairs that no floor joins get a spot that only shows the way.
    let mut pairs = Vec::from_iter((0..stops.len()).flat_map(|a| (0..a).map(move |b| [a, b])));
    pairs.sort_by_cached_key(|&[a, b]| stops[a].vantage.feet.distance(stops[b].vantage.feet).to_bits());
    for [a, b] in pairs {
        if joined.root(a) != joined.root(b) {
            joined.union(a, b);
            ways.push(([a, b], vec![stops[a].vantage.feet, stops[b].vantage.feet]));
        }
    }
    let mut links = vec![Vec::new(); stops.len()];
    for ([a, b], mut way) in ways {
        for (from, to) in [(a, b), (b, a)] {
            let end = stops[to].vantage.feet;
            let approach =
                way.iter().rev().find(|own| own.xz().distance(end.xz()) > APPROACH).unwrap_or(&way[0]);
            let yaw = stops[to].yaw_on_arrival(world, yaw_of(end - approach));
            links[from].push(json!({"to": to, "spot": stops[from].spot_on(world, &way), "yaw": yaw}));
            way.reverse();
        }
    }
    links
}
