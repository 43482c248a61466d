//! Where a tour stops, and the spots on the floor that lead from one stop to another.

use glam::{Vec3, Vec3Swizzles};

use crate::arrange::ArrangedModel;
use crate::layout::Viewpoint;
use crate::math::{DisjointSets, horizontal};
use crate::sim::{Vantage, World};

/// With more, the largest rooms are the stops.
const MAX_ROOM_STOPS: usize = 60;
/// In square metres. A smaller room is a cupboard.
const MIN_ROOM_AREA: f32 = 2.0;
/// In metres: the furthest that a spot is seen from, and how far off one is that only shows the way.
const MAX_SIGHT: f32 = 14.0;
const SIGNPOST_DISTANCE: f32 = 1.6;

/// One place that has a panorama.
pub struct Stop {
    pub name: String,
    pub vantage: Vantage,
    /// The one that it was made of, for its sun and its look.
    pub viewpoint: Option<Viewpoint>,
}

impl Stop {
    /// At the layout's viewpoints; or with none, one in each room; or else at the start.
    pub fn all(model: &ArrangedModel) -> Vec<Self> {
        let (world, building) = (&model.world, &model.world.scene.building);
        let viewpoints = model.layout.viewpoints.iter().filter_map(|viewpoint| {
            let vantage = model.frame().vantage(viewpoint).ok()?;
            Some(Self { name: viewpoint.name.clone(), vantage, viewpoint: Some(viewpoint.clone()) })
        });
        let mut stops = Vec::from_iter(viewpoints);
        if stops.is_empty() {
            let mut areas = Vec::from_iter(building.rooms.iter().map(|room| room.area()));
            areas.sort_by(|a, b| b.total_cmp(a));
            let least = areas.get(MAX_ROOM_STOPS - 1).map_or(MIN_ROOM_AREA, |area| area.max(MIN_ROOM_AREA));
            let rooms = building.rooms.iter().filter(|room| room.area() >= least);
            let in_rooms = rooms.filter_map(|room| {
                Some(Self { name: room.title(), vantage: Vantage::in_room(world, room)?, viewpoint: None })
            });
            stops.extend(in_rooms.take(MAX_ROOM_STOPS));
            // The tour begins where a visit does.
            let from_start =
                |stop: &Self| ((stop.vantage.feet - building.start.feet) * Vec3::new(1.0, 4.0, 1.0)).length();
            let first =
                (0..stops.len()).min_by(|&a, &b| from_start(&stops[a]).total_cmp(&from_start(&stops[b])));
            first.into_iter().for_each(|first| stops[..=first].rotate_right(1));
        }
        let vantage =
            Vantage { feet: building.start.feet, yaw: building.start.yaw, pitch: 0.0, is_flying: false };
        stops.extend(stops.is_empty().then(|| Self { name: "Start".into(), vantage, viewpoint: None }));
        stops
    }

    pub fn eye(&self) -> Vec3 {
        self.vantage.eye().translation
    }
}

/// For each stop, the others that it leads to, each with its spot. Every stop can be reached from every other.
pub fn links(world: &World, stops: &[Stop]) -> Vec<Vec<(usize, Vec3)>> {
    let building = &world.scene.building;
    let rooms = Vec::from_iter(stops.iter().map(|stop| building.room_at(stop.eye()).map(|room| &room.id)));
    let doors = building
        .door_leaves()
        .map(|leaf| (leaf, leaf.approaches().map(|side| building.room_at(side).map(|room| &room.id))));
    let doors = Vec::from_iter(doors);
    let spot = |from: usize, to: usize| {
        let (eye, feet) = (stops[from].eye(), stops[to].vantage.feet);
        let in_sight = eye.distance(feet) < MAX_SIGHT
            && world.spatial.is_clear(eye, feet + Vec3::Y * 0.3, |part| world.movable(part).is_none());
        let before_door = doors.iter().find_map(|(leaf, sides)| {
            let near = (0..2).find(|&side| {
                sides[side] == rooms[from] && sides[1 - side] == rooms[to] && rooms[from] != rooms[to]
            })?;
            Some(leaf.approaches()[near].with_y(leaf.hinge.y))
        });
        in_sight.then_some(feet).or(before_door)
    };
    let mut links = Vec::from_iter((0..stops.len()).map(|from| {
        Vec::from_iter((0..stops.len()).filter(|&to| to != from).filter_map(|to| Some((to, spot(from, to)?))))
    }));
    // Then the nearest pairs that are not joined both ways get a spot that only shows the way, as up a stair.
    let mut pairs = Vec::from_iter((0..stops.len()).flat_map(|a| (0..a).map(move |b| (a, b))));
    let is_linked = |links: &[Vec<(usize, Vec3)>], from: usize, to: usize| {
        links[from].iter().any(|&(other, _)| other == to)
    };
    let apart = |&(a, b): &(usize, usize)| {
        let known = u8::from(is_linked(&links, a, b)) + u8::from(is_linked(&links, b, a));
        (2 - known, (stops[a].vantage.feet.xz().distance(stops[b].vantage.feet.xz()) * 100.0) as u32)
    };
    pairs.sort_by_cached_key(apart);
    let mut joined = DisjointSets::new(stops.len());
    for (a, b) in pairs {
        if joined.root(a) != joined.root(b) {
            joined.union(a, b);
            for (from, to) in [(a, b), (b, a)] {
                let (feet, yaw) = (stops[from].vantage.feet, stops[from].vantage.yaw);
                let way = horizontal(stops[to].vantage.feet - feet).normalize_or(Vec3::NEG_Z.rotate_y(yaw));
                if !is_linked(&links, from, to) {
                    links[from].push((to, feet + way * SIGNPOST_DISTANCE));
                }
            }
        }
    }
    links
}
