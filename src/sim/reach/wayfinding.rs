//! Finds a way on foot over the floor that is in reach.

use std::cmp::Reverse;
use std::collections::VecDeque;

use anyhow::Result;
use glam::{IVec2, Vec3};
use pathfinding::directed::dijkstra::dijkstra;

use super::{CELL_SIZE, FloorGrid, FloorSpot, NEIGHBOURS, OUTDOOR_MARGIN, walk_towards};
use crate::job::Progress;
use crate::math::{BoundingVolume, bounds_of};
use crate::model::Room;
use crate::sim::Vantage;
use crate::sim::body::Body;
use crate::sim::world::World;

/// What a step to the next cell costs in the open, straight and diagonally.
const STRAIGHT_COST: u32 = 10;
const DIAGONAL_COST: u32 = 14;
/// How many times more it costs at a wall or an edge, so that a way keeps to the middle of doorways and stairs.
const EDGE_PENALTY: u32 = 16;

/// Anything more than this many metres over a room's floor is something that stands on it, such as a bed.
const MAX_FINISH: f32 = 0.2;
/// What it costs to go up or down a metre. It is as much as 20 m of open floor, so a way goes round furniture.
const CLIMB_COST: f32 = 4000.0;

/// Everywhere in a building that a body can stand, and get to from its start.
pub struct Wayfinder {
    body: Body,
    centres: FloorGrid,
    /// The number of cells from each spot to a wall or an edge.
    clearances: Vec<u32>,
}

/// A spot that a way can lead to.
#[derive(Clone, Copy, PartialEq)]
pub struct Destination(usize);

impl Wayfinder {
    pub fn new(world: &World, body: Body, start: Vec3) -> Result<Self> {
        let region =
            world.scene.building.building_bounds.merged(&bounds_of([start])).loosened(OUTDOOR_MARGIN);
        let centres = FloorGrid::flooded_from(world, body, start, &region, &Progress::default())?;
        let mut clearances = vec![u32::MAX; centres.all.len()];
        let rim = (0..clearances.len()).filter(|&i| centres.is_on_rim(&centres.all[i].spot));
        let mut queue: VecDeque<_> = rim.map(|i| (i, 0)).collect();
        while let Some((i, clearance)) = queue.pop_front() {
            if clearance < clearances[i] {
                clearances[i] = clearance;
                let FloorSpot { cell, feet } = centres.all[i].spot;
                let beside = NEIGHBOURS.into_iter().filter_map(|way| centres.find(cell + way, feet.y));
                queue.extend(beside.map(|next| (next, clearance + 1)));
            }
        }
        Ok(Self { body, centres, clearances })
    }

    /// The spot that is at a room's middle, or as near to that as its furniture lets a body stand. `None` if that is
    /// out of reach, though a corner of the room may not be.
    pub fn middle_of(&self, world: &World, room: &Room) -> Option<Destination> {
        // A body may have to stand this many metres from the place that is found, as it does beside a table.
        const NEAR: f32 = 1.0;
        // The middle of a stairwell may be a ledge behind its railing.
        const NEAR_IN_STAIRWELL: f32 = 3.0;
        // A room's spots lie within this many metres of its floor's height.
        const STOREY: f32 = 4.0;
        const CHEST: Vec3 = Vec3::new(0.0, 1.3, 0.0);
        let bounds = bounds_of(room.floor.iter().flatten().copied());
        let [low, high] = [bounds.mins, bounds.maxs].map(|corner| FloorSpot::at(corner).cell);
        let cells = (low.x..=high.x).flat_map(|x| (low.y..=high.y).map(move |z| IVec2::new(x, z)));
        let mut spots: Vec<_> = cells
            .flat_map(|cell| self.centres.in_cell(cell, bounds.center().y, bounds.half_extents().y + STOREY))
            .collect();
        // A room that is all stair has no floor of its own to stand on, so its most open spot serves.
        let Some(middle) = Vantage::in_room(world, room).map(|vantage| vantage.feet) else {
            spots.sort_by_key(|&i| {
                (self.feet_at(i).y > bounds.maxs.y + MAX_FINISH, Reverse(self.clearances[i]))
            });
            return spots.into_iter().find(|&i| room.contains(self.feet_at(i))).map(Destination);
        };
        let is_stair = |part| world.scene.element(world.scene.part(part).element).class.contains("Stair");
        let has_stair = world.spatial.nearest_part(middle, NEAR, is_stair).is_some();
        let near = if has_stair { NEAR_IN_STAIRWELL } else { NEAR };
        spots.retain(|&i| self.feet_at(i).distance(middle) < near && room.contains(self.feet_at(i)));
        spots.sort_by_key(|&i| (self.clearances[i] == 0, self.feet_at(i).distance(middle).to_bits()));
        let is_in_sight = |&i: &usize| {
            world.spatial.is_clear(self.feet_at(i) + CHEST, middle + CHEST, |part| world.is_building(part))
        };
        spots.into_iter().find(is_in_sight).map(Destination)
    }

    /// The nearest of `destinations`, by its index, and the points on the way there.
    pub fn way_to_nearest(
        &self,
        world: &World,
        from: Vec3,
        destinations: &[Destination],
    ) -> Option<(usize, Vec<Vec3>)> {
        let distance = |&i: &usize| self.feet_at(i).distance_squared(from).to_bits();
        let start = (0..self.centres.all.len()).min_by_key(distance)?;
        let index_of = |&i: &usize| destinations.iter().position(|&Destination(spot)| spot == i);
        let (way, _) = dijkstra(&start, |&i| self.steps_from(world, i), |i| index_of(i).is_some())?;
        Some((index_of(way.last()?)?, way.into_iter().map(|i| self.feet_at(i)).collect()))
    }

    fn feet_at(&self, spot: usize) -> Vec3 {
        self.centres.all[spot].spot.feet
    }

    /// The spots next to one, each with the cost of stepping there.
    fn steps_from(&self, world: &World, from: usize) -> impl Iterator<Item = (usize, u32)> {
        let FloorSpot { cell, feet } = self.centres.all[from].spot;
        let straight = NEIGHBOURS.map(|way| (way, STRAIGHT_COST));
        let diagonal = NEIGHBOURS.map(|way| (way + way.perp(), DIAGONAL_COST));
        straight.into_iter().chain(diagonal).filter_map(move |(way, cost)| {
            let to = self.centres.find(cell + way, feet.y)?;
            let is_level_with_it = |feet: Vec3| (feet.y - self.feet_at(to).y).abs() < CELL_SIZE;
            let is_possible = is_level_with_it(feet)
                || walk_towards(world, self.body, feet, cell + way)
                    .is_some_and(|end| is_level_with_it(end.feet));
            let climb = ((feet.y - self.feet_at(to).y).abs() * CLIMB_COST) as u32;
            is_possible.then_some((to, climb + cost + cost * EDGE_PENALTY / (1 + self.clearances[to])))
        })
    }
}
