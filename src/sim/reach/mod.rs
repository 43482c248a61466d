//! The floor that a body can get to, found by flooding a grid with the rules that it walks by.

mod barriers;

use glam::{IVec2, Vec3, Vec3Swizzles};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

pub use self::barriers::{Barrier, Obstacle};
use super::body::{Body, STEP_TOLERANCE};
use super::half_space::{HalfSpace, nearest_allowed};
use super::world::World;
use crate::math::{Aabb, horizontal, on_ground};

/// All in metres.
pub const CELL: f32 = 0.05;
/// How far from its cell's middle a body may stand, to get through a gap that is only just wide enough.
const LEEWAY: f32 = 0.55 * CELL;
/// How far out of doors it is followed, and how far from the start.
pub const GROUNDS: f32 = 2.0;
const FURTHEST: f32 = 30.0;
/// Floors nearer in height than this are the same one.
const SAME_FLOOR: f32 = 0.5;
/// 5,000 square metres.
const MOST_CELLS: usize = 2_000_000;
const WAYS: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];

pub struct Reach {
    pub body: Body,
    /// What the body can cover, and not only where its middle can be.
    floor: Cells,
    pub barriers: Vec<Barrier>,
}

/// The floors that have been reached in each cell.
#[derive(Default)]
struct Cells {
    first: FxHashMap<IVec2, usize>,
    /// Each with the next in its cell.
    all: Vec<(Spot, Option<usize>)>,
}

#[derive(Clone, Copy)]
struct Spot {
    cell: IVec2,
    feet: Vec3,
}

fn middle(cell: IVec2) -> Vec3 {
    on_ground((cell.as_vec2() + 0.5) * CELL)
}

impl Cells {
    fn find(&self, cell: IVec2, height: f32) -> Option<usize> {
        let mut in_cell = std::iter::successors(self.first.get(&cell).copied(), |&i| self.all[i].1);
        in_cell.find(|&i| (self.all[i].0.feet.y - height).abs() < SAME_FLOOR)
    }

    /// Returns whether it is new.
    fn add(&mut self, spot: Spot) -> bool {
        let is_new = self.find(spot.cell, spot.feet.y).is_none();
        if is_new {
            self.all.push((spot, self.first.insert(spot.cell, self.all.len())));
        }
        is_new
    }

    fn spots(&self) -> impl Iterator<Item = Spot> + Clone {
        self.all.iter().map(|(spot, _)| *spot)
    }

    fn is_on_rim(&self, spot: &Spot) -> bool {
        WAYS.iter().any(|&way| self.find(spot.cell + way, spot.feet.y).is_none())
    }

    /// Adds all that a body can get to from some spots, within a region and outside `taken`.
    fn flood(&mut self, world: &World, body: Body, mut front: Vec<Spot>, region: &Aabb, taken: &Self) {
        let mut tried = FxHashSet::default();
        while !front.is_empty() && self.all.len() < MOST_CELLS {
            let moves = front.iter().flat_map(|spot| WAYS.map(|way| (spot.cell + way, spot.feet.y)));
            let moves: Vec<_> = moves
                .filter(|&(cell, height)| {
                    region.contains_local_point(middle(cell).with_y(region.center().y))
                        && self.find(cell, height).or(taken.find(cell, height)).is_none()
                        && tried.insert((cell, (height / 0.005).round() as i32))
                })
                .collect();
            front = moves.par_iter().filter_map(|&(cell, height)| stand(world, body, cell, height)).collect();
            front.retain(|&spot| self.add(spot));
        }
    }
}

/// Where a body stands in a cell, coming from a floor at `height`, if it can.
fn stand(world: &World, body: Body, cell: IVec2, height: f32) -> Option<Spot> {
    let (Body { radius, step_height: step, ducked_height: ducked, .. }, from) =
        (body, middle(cell).with_y(height));
    let at = from.with_y(body.floor(world, from, step + STEP_TOLERANCE)?);
    let mut limits = Vec::new();
    body.obstacles(world, at, radius + 1.5 * LEEWAY, ducked, |_, point| {
        let (normal, distance) = horizontal(at - point).normalize_and_length();
        limits.push(HalfSpace { normal, least: radius - distance - 1e-4 });
    });
    if limits.iter().any(|limit| limit.least > 1.5 * LEEWAY) || body.is_on_a_kerb(world, at) {
        return None;
    }
    let shift = nearest_allowed(Vec3::ZERO, &limits).filter(|shift| shift.abs().max_element() <= LEEWAY)?;
    Some(Spot { cell, feet: at + shift })
}

impl Reach {
    /// Of a body, from the nearest place to `start` where it fits.
    pub fn find(world: &World, body: Body, start: Vec3) -> Self {
        let building = world.scene.building.rooms_bounds.add_half_extents(Vec3::splat(GROUNDS));
        let near = Aabb::from_half_extents(start, Vec3::splat(FURTHEST));
        let region = Aabb::new(
            building.mins.min(start - 1.5).max(near.mins),
            building.maxs.max(start + 1.5).min(near.maxs),
        );
        let seeds = body
            .standing_near(world, start)
            .map(|feet| Spot { cell: (feet.xz() / CELL).floor().as_ivec2(), feet });
        let mut centres = Cells::default();
        centres.flood(world, body, Vec::from_iter(seeds), &region, &Cells::default());
        let floor = covered(world, body, &centres, &region);
        Self { body, barriers: barriers::find(world, body, &floor, &region), floor }
    }

    /// In square metres.
    pub fn area(&self) -> f32 {
        self.floor.all.len() as f32 * CELL * CELL
    }

    #[cfg(test)]
    pub fn holds(&self, point: Vec3) -> bool {
        self.floor.find((point.xz() / CELL).floor().as_ivec2(), point.y).is_some()
    }

    /// The floor as few level rectangles, each by its least and greatest corner.
    pub fn rectangles(&self) -> Vec<[Vec3; 2]> {
        let key = |spot: Spot| ((spot.feet.y / 0.01).round() as i32, spot.cell.y, spot.cell.x);
        let mut cells: Vec<_> = self.floor.spots().map(key).collect();
        cells.sort_unstable();
        let runs = cells.chunk_by(|a, b| (a.0, a.1, a.2 + 1) == *b);
        let mut runs: Vec<_> = runs.map(|run| (run[0].0, run[0].2, run.len() as i32, run[0].1)).collect();
        runs.sort_unstable();
        let stacks = runs.chunk_by(|a, b| (a.0, a.1, a.2, a.3 + 1) == *b).map(|stack| {
            let (height, x, length, z) = stack[0];
            let corner = |x: i32, z: i32| Vec3::new(x as f32 * CELL, height as f32 * 0.01, z as f32 * CELL);
            [corner(x, z), corner(x + length, z + stack.len() as i32)]
        });
        stacks.collect()
    }
}

/// The cells that a body covers while its middle is in `centres`.
fn covered(world: &World, body: Body, centres: &Cells, region: &Aabb) -> Cells {
    let mut floor = Cells::default();
    centres.spots().for_each(|spot| _ = floor.add(spot));
    let (cells, mut tried) = ((body.radius / CELL).ceil() as i32 + 1, FxHashSet::default());
    for spot in centres.spots().filter(|spot| centres.is_on_rim(spot)) {
        for cell in (-cells..=cells).flat_map(|x| (-cells..=cells).map(move |z| spot.cell + IVec2::new(x, z)))
        {
            let point = middle(cell).with_y(spot.feet.y);
            let is_open = point.distance(spot.feet) <= body.radius
                && floor.find(cell, point.y).is_none()
                && region.contains_local_point(point.with_y(region.center().y))
                && tried.insert((cell, (point.y / 0.02).round() as i32));
            if let Some(feet) = is_open.then(|| floor_near(world, body, point)).flatten() {
                floor.add(Spot { cell, feet });
            }
        }
    }
    floor
}

/// The floor under the edge of a body. There is none where that hangs over a kerb or a drop.
fn floor_near(world: &World, body: Body, point: Vec3) -> Option<Vec3> {
    const RAMP: f32 = 0.05;
    let reach = body.step_height + RAMP;
    let hit = world
        .spatial
        .cast_ray(point + Vec3::Y * reach, Vec3::NEG_Y, 2.0 * reach, |part| world.bears_people(part))?;
    let is_sloped = hit.normal.y < 0.9999;
    (is_sloped || (hit.point.y - point.y).abs() <= body.step_height + STEP_TOLERANCE).then_some(hit.point)
}
