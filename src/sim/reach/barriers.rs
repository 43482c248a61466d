//! Finds the gaps and steps that stop a body, by seeing where a slimmer one that climbs steps gets further.

use glam::{IVec2, Vec3};
use rustc_hash::FxHashMap;

use super::{CELL_SIZE, FloorGrid, FloorSpot, NEIGHBOURS};
use crate::math::{Aabb, DisjointSets, quantile};
use crate::sim::body::{Body, STEP_TOLERANCE};
use crate::sim::obstruction::narrowest_gap;
use crate::sim::world::World;

/// In square metres. Less floor than this beyond a barrier is only a nook or a sill.
const MIN_AREA_BEYOND: f32 = 0.2;
/// Floor counts towards that area if it is this many cells from an edge.
const EDGE_MARGIN_CELLS: i32 = 3;
/// The slimmer body's radius, in metres.
const SLIM_RADIUS: f32 = 0.15;

/// A place that stops a body from reaching more floor.
#[derive(Clone, Copy, Debug)]
pub struct Barrier {
    /// The ends of a line across it, on the floor.
    pub ends: [Vec3; 2],
    pub obstacle: Obstacle,
}

/// What kind of barrier it is, with its size in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Obstacle {
    Gap { width: f32 },
    Step { rise: f32 },
}

/// A spot just beyond what was reached.
#[derive(Clone, Copy)]
struct BorderSpot {
    point: Vec3,
    /// The direction back to the floor that was reached.
    direction: IVec2,
    /// The height of that floor.
    height_before: f32,
    /// There is more floor straight on, as there is not on a window sill.
    leads_on: bool,
}

pub fn find(world: &World, body: Body, floor: &FloorGrid, region: &Aabb) -> Vec<Barrier> {
    let slim = Body {
        radius: SLIM_RADIUS,
        height: body.height,
        ducked_height: body.ducked_height,
        ..Body::STANDING
    };
    let fits = |feet: Vec3| {
        let mut has_room = true;
        slim.obstacles(world, feet, slim.radius - CELL_SIZE / 2.0, slim.ducked_height, |_, _| {
            has_room = false
        });
        has_room
    };
    let rim: Vec<_> = floor.spots().filter(|spot| floor.is_on_rim(spot)).collect();
    let rim = rim.into_iter().filter(|spot| fits(spot.feet));
    let mut beyond = FloorGrid::default();
    beyond.flood(world, slim, rim.collect(), region, floor);

    let spots: Vec<_> = beyond.spots().collect();
    let beside = |cells: &FloorGrid, spot: &FloorSpot, direction: IVec2| {
        cells.find(spot.cell + direction, spot.feet.y)
    };
    let mut places = DisjointSets::new(spots.len());
    for (i, spot) in spots.iter().enumerate() {
        NEIGHBOURS
            .iter()
            .filter_map(|&direction| beside(&beyond, spot, direction))
            .for_each(|other| places.union(i, other));
    }
    let mut areas = vec![0.0; spots.len()];
    let is_inner = |&i: &usize| {
        NEIGHBOURS
            .iter()
            .all(|&direction| beside(&beyond, &spots[i], direction * EDGE_MARGIN_CELLS).is_some())
    };
    (0..spots.len()).filter(is_inner).for_each(|i| areas[places.root(i)] += CELL_SIZE * CELL_SIZE);

    let border: FxHashMap<usize, BorderSpot> = (0..spots.len())
        .filter(|&i| areas[places.root(i)] >= MIN_AREA_BEYOND)
        .filter_map(|i| {
            let (direction, reached) = NEIGHBOURS
                .into_iter()
                .find_map(|direction| Some((direction, beside(floor, &spots[i], direction)?)))?;
            let leads_on = beside(&beyond, &spots[i], -direction * 2 * EDGE_MARGIN_CELLS).is_some();
            Some((
                i,
                BorderSpot {
                    point: spots[i].feet,
                    direction,
                    leads_on,
                    height_before: floor.all[reached].spot.feet.y,
                },
            ))
        })
        .collect();
    let mut openings = DisjointSets::new(spots.len());
    for &i in border.keys() {
        let near = (0..25).filter_map(|direction| {
            beside(&beyond, &spots[i], IVec2::new(direction % 5 - 2, direction / 5 - 2))
        });
        near.filter(|other| border.contains_key(other)).for_each(|other| openings.union(i, other));
    }
    let mut members: Vec<_> = border.keys().map(|&i| (openings.root(i), i)).collect();
    members.sort_unstable();
    let barriers = members.chunk_by(|a, b| a.0 == b.0).filter_map(|opening| {
        classify(world, body, &opening.iter().map(|(_, i)| border[i]).collect::<Vec<_>>())
    });
    let mut distinct: Vec<Barrier> = Vec::new();
    for barrier in barriers {
        let middle = |barrier: &Barrier| barrier.ends[0].midpoint(barrier.ends[1]);
        if distinct.iter().all(|other| middle(other).distance(middle(&barrier)) > 0.5) {
            distinct.push(barrier);
        }
    }
    distinct
}

/// Works out whether an opening is a narrow gap or a step, and measures it.
fn classify(world: &World, body: Body, opening: &[BorderSpot]) -> Option<Barrier> {
    let centre = opening.iter().map(|border| border.point).sum::<Vec3>() / opening.len() as f32;
    let inner =
        opening.iter().min_by(|a, b| a.point.distance(centre).total_cmp(&b.point.distance(centre)))?;
    // The foot is still on the edge of a step down, so the floor is looked for straight under it too.
    let rise = |&BorderSpot { point, height_before, .. }: &BorderSpot| {
        let under =
            world.spatial.cast_ray(point + Vec3::Y * 0.05, Vec3::NEG_Y, 0.6, |part| world.bears_people(part));
        under.map_or(0.0, |hit| (hit.point.y - height_before).abs()).max((point.y - height_before).abs())
    };
    let is_stair = rise(inner) > body.step_height.max(0.06);
    if let Some(ends) =
        narrowest_gap(world, body, inner.point.with_y(inner.height_before)).filter(|_| !is_stair)
    {
        return Some(Barrier { ends, obstacle: Obstacle::Gap { width: ends[0].distance(ends[1]) } });
    }
    // A step may be met from its side too. It is marked along the edge that is met most.
    let steps = || {
        opening.iter().filter(|border| {
            border.leads_on
                && (body.step_height + STEP_TOLERANCE..Body::STANDING.step_height + STEP_TOLERANCE)
                    .contains(&rise(border))
        })
    };
    let direction = NEIGHBOURS
        .into_iter()
        .max_by_key(|&direction| steps().filter(|border| border.direction == direction).count())?;
    let edge: Vec<_> = steps().filter(|border| border.direction == direction).collect();
    let furthest = |from: Vec3| {
        edge.iter().map(|border| border.point).max_by(|a, b| a.distance(from).total_cmp(&b.distance(from)))
    };
    let ends = [furthest(centre)?, furthest(furthest(centre)?)?];
    let rise = quantile(edge.iter().copied().map(rise), 0.5)?;
    (ends[0].distance(ends[1]) > 2.0 * CELL_SIZE)
        .then_some(Barrier { ends, obstacle: Obstacle::Step { rise } })
}
