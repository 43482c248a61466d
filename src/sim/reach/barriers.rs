//! Finds the gaps and steps that stop a body, by seeing where a slimmer one that climbs steps gets further.

use anyhow::Result;
use glam::{IVec2, Vec3};
use rustc_hash::FxHashMap;

use super::{CELL_SIZE, FloorGrid, FloorSpot, NEIGHBOURS};
use crate::job::Progress;
use crate::math::{Aabb, DisjointSets, horizontal, on_ground, quantile};
use crate::sim::body::{Body, STEP_TOLERANCE};
use crate::sim::obstruction::narrowest_gap;
use crate::sim::world::World;

/// Less than this many square metres of floor beyond a barrier is only a nook or a sill.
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

pub fn find(
    world: &World,
    body: Body,
    floor: &FloorGrid,
    region: &Aabb,
    progress: &Progress,
) -> Result<Vec<Barrier>> {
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
    beyond.flood(world, slim, rim.collect(), region, floor, progress)?;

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
    let barriers = members.chunk_by(|a, b| a.0 == b.0).flat_map(|opening| {
        classify(world, body, &opening.iter().map(|(_, i)| border[i]).collect::<Vec<_>>())
    });
    let mut distinct: Vec<Barrier> = Vec::new();
    for barrier in barriers {
        let middle = |barrier: &Barrier| barrier.ends[0].midpoint(barrier.ends[1]);
        if distinct.iter().all(|other| middle(other).distance(middle(&barrier)) > 0.5) {
            distinct.push(barrier);
        }
    }
    Ok(distinct)
}

/// Works out which narrow gaps and which step an opening is made of, and measures them.
fn classify(world: &World, body: Body, opening: &[BorderSpot]) -> Vec<Barrier> {
    // Gaps are looked for by a body that climbs, or a threshold would be taken for one of their sides.
    let climber = Body { step_height: Body::STANDING.step_height, ..body };
    let centre = opening.iter().map(|border| border.point).sum::<Vec3>() / opening.len() as f32;
    let mut rest = opening.to_vec();
    rest.sort_by(|a, b| a.point.distance(centre).total_cmp(&b.point.distance(centre)));
    let (mut barriers, mut tried) = (Vec::new(), Vec::<Vec3>::new());
    for border in rest.clone() {
        let at = border.point.with_y(border.height_before);
        if tried.iter().any(|other| other.distance(at) < body.radius) || border.is_at_stairs(world) {
            continue;
        }
        // Away from the middle, a gap counts only if it is right there.
        let is_here =
            |ends: &[Vec3; 2]| tried.is_empty() || ends[0].midpoint(ends[1]).distance(at) < body.radius / 2.0;
        // The slimmer body did not come through anything narrower than itself.
        let is_passable = |ends: &[Vec3; 2]| ends[0].distance(ends[1]) > 2.0 * SLIM_RADIUS - CELL_SIZE;
        if let Some(ends) = narrowest_gap(world, climber, at).filter(is_here).filter(is_passable) {
            rest.retain(|other| {
                horizontal(other.point - ends[0].midpoint(ends[1])).length() > 1.5 * body.radius
            });
            barriers.push(Barrier { ends, obstacle: Obstacle::Gap { width: ends[0].distance(ends[1]) } });
        }
        tried.push(at);
    }
    barriers.extend(step_along(world, body, &rest));
    barriers
}

impl BorderSpot {
    /// The floor is looked at a little before and beyond it too, since a threshold can lie between two cells.
    fn rise(&self, world: &World) -> f32 {
        const STEP_ALONG: f32 = 0.02;
        const STEPS: i8 = 5;
        const HEIGHT: f32 = 0.12;
        let Self { point, height_before, direction, .. } = *self;
        let floors = (-STEPS..=STEPS).filter_map(|step| {
            let above =
                point + on_ground(direction.as_vec2()) * STEP_ALONG * f32::from(step) + Vec3::Y * HEIGHT;
            Some(world.spatial.cast_ray(above, Vec3::NEG_Y, 0.7, |part| world.bears_people(part))?.point.y)
        });
        floors.chain([point.y]).map(|height| (height - height_before).abs()).fold(0.0, f32::max)
    }

    /// Says whether one step is followed by another. However narrow stairs are, that is not what is wrong with them.
    fn is_at_stairs(&self, world: &World) -> bool {
        const MIN_RISE: f32 = 0.06;
        const PAST_TREAD: f32 = 0.4;
        let above = self.point - on_ground(self.direction.as_vec2()) * PAST_TREAD + Vec3::Y;
        let next = || world.spatial.cast_ray(above, Vec3::NEG_Y, 2.0, |part| world.bears_people(part));
        let rise = self.rise(world);
        rise > MIN_RISE
            && next().is_none_or(|next| (next.point.y - self.height_before).abs() > rise + MIN_RISE)
    }
}

/// The step, if there is one, along these spots of a border.
fn step_along(world: &World, body: Body, opening: &[BorderSpot]) -> Option<Barrier> {
    let centre = opening.iter().map(|border| border.point).sum::<Vec3>() / opening.len() as f32;
    let rise = |border: &BorderSpot| border.rise(world);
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
