//! The floor that a body can get to with no fall, found by flooding a grid with the very strides that it walks by.

mod barriers;
mod floor;
mod wayfinding;

use anyhow::{Result, ensure};
use glam::{IVec2, Vec3, Vec3Swizzles};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

pub use self::barriers::{Barrier, Obstacle};
pub use self::floor::Floor;
pub use self::wayfinding::Wayfinder;
use super::body::{Body, STEP_TOLERANCE};
use super::lifts::Lift;
use super::world::World;
use crate::job::Progress;
use crate::math::{Aabb, horizontal, on_ground};
use crate::model::Room;
use crate::region;

/// The side of a grid cell, in metres.
pub const CELL_SIZE: f32 = 0.05;
/// A body that is fewer metres than this from where it was going is there.
const ARRIVED: f32 = 0.001;
/// How far outside the building the flood goes, in metres.
pub const OUTDOOR_MARGIN: f32 = 2.0;
/// Floors that differ in height by fewer metres than this are the same one.
const SAME_FLOOR_TOLERANCE: f32 = 0.5;
/// A flood of more cells is refused. They are 100,000 square metres.
const MAX_CELLS: usize = 40_000_000;
/// Cells are looked up by bands of height, each so many metres deep, which begin at no round number.
const BAND: f32 = 4.0;
const FIRST_BAND: f32 = 1.7;
const NEIGHBOURS: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];

/// The floor that one kind of body can get to from a starting point, and the barriers that stop it.
pub struct Reach {
    pub body: Body,
    /// What the body can cover, and not only where its middle can be.
    floor: FloorGrid,
    pub barriers: Vec<Barrier>,
}

/// A grid over the plan. A cell holds a spot for each floor that has been reached there.
#[derive(Default)]
struct FloorGrid {
    /// The index in `all` of the first spot in each cell, in each band of height.
    first: FxHashMap<(IVec2, i32), u32>,
    all: Vec<LinkedSpot>,
}

struct LinkedSpot {
    spot: FloorSpot,
    /// The index of the next spot in the same cell.
    next: Option<u32>,
}

/// Where the feet stand in a cell.
#[derive(Clone, Copy)]
struct FloorSpot {
    cell: IVec2,
    feet: Vec3,
}

fn band_of(height: f32) -> i32 {
    ((height - FIRST_BAND) / BAND).floor() as i32
}

fn cell_centre(cell: IVec2) -> Vec3 {
    on_ground((cell.as_vec2() + 0.5) * CELL_SIZE)
}

/// Whether a cell is in a region, as seen from above.
fn is_over(region: &Aabb, cell: IVec2) -> bool {
    region.contains_local_point(cell_centre(cell).with_y(region.center().y))
}

impl FloorGrid {
    /// Where a body's middle can get to, from the nearest place to `start` where it fits.
    fn flooded_from(
        world: &World,
        body: Body,
        start: Vec3,
        region: &Aabb,
        progress: &Progress,
    ) -> Result<Self> {
        let seeds = body.standing_near(world, start).map(FloorSpot::at);
        let mut centres = Self::default();
        centres.flood(world, body, Vec::from_iter(seeds), region, &Self::default(), progress)?;
        Ok(centres)
    }

    /// The spots of a cell that are within `range` of a height.
    fn in_cell(&self, cell: IVec2, height: f32, range: f32) -> impl Iterator<Item = usize> {
        let firsts = (band_of(height - range)..=band_of(height + range))
            .map(move |band| self.first.get(&(cell, band)).copied());
        let spots = firsts.flat_map(|first| std::iter::successors(first, |&i| self.all[i as usize].next));
        spots.map(|i| i as usize).filter(move |&i| (self.all[i].spot.feet.y - height).abs() < range)
    }

    fn find(&self, cell: IVec2, height: f32) -> Option<usize> {
        self.in_cell(cell, height, SAME_FLOOR_TOLERANCE).next()
    }

    /// Whether a spot's cell, or one beside it, has been reached.
    fn is_near(&self, spot: &FloorSpot) -> bool {
        NEIGHBOURS
            .into_iter()
            .chain([IVec2::ZERO])
            .any(|way| self.find(spot.cell + way, spot.feet.y).is_some())
    }

    /// Returns whether it is new.
    fn add(&mut self, spot: FloorSpot) -> bool {
        let is_new = self.find(spot.cell, spot.feet.y).is_none();
        if is_new {
            let next = self.first.insert((spot.cell, band_of(spot.feet.y)), self.all.len() as u32);
            self.all.push(LinkedSpot { spot, next });
        }
        is_new
    }

    fn spots(&self) -> impl Iterator<Item = FloorSpot> + Clone {
        self.all.iter().map(|linked| linked.spot)
    }

    fn is_on_rim(&self, spot: &FloorSpot) -> bool {
        NEIGHBOURS.iter().any(|&direction| self.find(spot.cell + direction, spot.feet.y).is_none())
    }

    /// Adds all that a body can get to from some spots, within a region and outside `taken`.
    fn flood(
        &mut self,
        world: &World,
        body: Body,
        front: Vec<FloorSpot>,
        region: &Aabb,
        taken: &Self,
        progress: &Progress,
    ) -> Result<()> {
        let all_floors =
            world.scene.building.rooms.iter().map(Room::area).sum::<f32>() / (CELL_SIZE * CELL_SIZE);
        let is_open = |cell, height| is_over(region, cell) && taken.find(cell, height).is_none();
        let report = |cells: usize| {
            progress.advance_to(((cells + taken.all.len()) as f32 / all_floors.max(1.0)).min(0.99))
        };
        self.flood_where(world, body, front, is_open, &report)
    }

    /// `is_allowed` is given a cell and a height, and `report` the count of spots so far.
    fn flood_where(
        &mut self,
        world: &World,
        body: Body,
        mut front: Vec<FloorSpot>,
        is_allowed: impl Fn(IVec2, f32) -> bool + Sync,
        report: &dyn Fn(usize) -> Result<()>,
    ) -> Result<()> {
        while !front.is_empty() {
            report(self.all.len())?;
            ensure!(
                self.all.len() < MAX_CELLS,
                "more than 100,000 m² of floor can be reached, which is too much to survey"
            );
            let is_open = |cell, height| is_allowed(cell, height) && self.find(cell, height).is_none();
            let moves = front.iter().flat_map(|spot| spot.next_cells().map(|cell| (cell, spot.feet)));
            let mut moves: Vec<_> = moves.filter(|&(cell, from)| is_open(cell, from.y)).collect();
            moves.sort_by_key(|&(cell, from)| {
                (cell.x, cell.y, (from.y / SAME_FLOOR_TOLERANCE).floor() as i32)
            });
            // The first of the moves into one cell that gets there is enough.
            let into_cells =
                moves.par_chunk_by(|a, b| a.0 == b.0 && (a.1.y - b.1.y).abs() < SAME_FLOOR_TOLERANCE);
            let arrivals = into_cells.filter_map(|moves| {
                let mut ends = moves.iter().filter_map(|&(cell, from)| walk_towards(world, body, from, cell));
                ends.find(|end| is_open(end.cell, end.feet.y))
            });
            front = arrivals.collect();
            front.retain(|&spot| self.add(spot));
        }
        Ok(())
    }
}

impl FloorSpot {
    fn at(feet: Vec3) -> Self {
        Self { cell: (feet.xz() / CELL_SIZE).floor().as_ivec2(), feet }
    }

    /// A body that something holds off its cell's centre may be in a narrow gap, which can run diagonally.
    fn next_cells(&self) -> impl Iterator<Item = IVec2> {
        let is_held_off = horizontal(self.feet - cell_centre(self.cell)).length() > ARRIVED;
        let diagonals = NEIGHBOURS.map(|way| way + way.perp()).into_iter().filter(move |_| is_held_off);
        NEIGHBOURS.into_iter().chain(diagonals).map(|way| self.cell + way)
    }
}

/// Where a body gets to when it makes for a cell's centre. `None` if it falls.
fn walk_towards(world: &World, body: Body, mut feet: Vec3, cell: IVec2) -> Option<FloorSpot> {
    // A body takes more than one stride to slide round a jamb.
    const MAX_STRIDES: usize = 3;
    let way_from = |feet: Vec3| horizontal(cell_centre(cell) - feet);
    for _ in 0..MAX_STRIDES {
        let stride = body.stride(world, feet, way_from(feet), body.step_height + STEP_TOLERANCE);
        let before = std::mem::replace(&mut feet, stride.is_on_floor.then_some(stride.feet)?);
        if way_from(feet).length() < ARRIVED || feet.distance(before) < ARRIVED {
            break;
        }
    }
    Some(FloorSpot::at(feet))
}

/// Whether a body can get into a room from the floor round it, however it may have come there.
pub fn can_enter(world: &World, body: Body, room: &Room) -> bool {
    // In metres: how far round the room the body may start, and how far apart its starts are.
    const MARGIN: f32 = 1.5;
    const SPACING: f32 = 0.25;
    let (region, outline) = (
        room.bounds().add_half_extents(Vec3::new(MARGIN, 0.0, MARGIN)),
        region::seen_from_above(room.floor.iter().copied()),
    );
    let counts = (region.extents().xz() / SPACING).as_ivec2();
    let grid = (0..counts.x).flat_map(|x| {
        (0..counts.y).map(move |z| region.mins + on_ground(IVec2::new(x, z).as_vec2() * SPACING))
    });
    let around =
        grid.filter(|point| (body.radius..MARGIN).contains(&region::distance_to(&outline, point.xz())));
    let starts = around.filter_map(|point| body.standing_at(world, point + Vec3::Y * body.step_height));
    let mut centres = FloorGrid::default();
    // A room that is too large to flood whole has been entered by then.
    centres
        .flood(
            world,
            body,
            starts.map(FloorSpot::at).collect(),
            &region,
            &FloorGrid::default(),
            &Progress::default(),
        )
        .ok();
    let inside = region::offset(&region::sealed(outline), -body.radius / 2.0);
    centres.spots().any(|spot| {
        (spot.feet.y - region.mins.y).abs() < SAME_FLOOR_TOLERANCE
            && region::contains(&inside, spot.feet.xz())
    })
}

impl Reach {
    /// Floods the floor from the nearest place to `start` where the body fits. Lifts take it to their other landings.
    pub fn search(world: &World, body: Body, start: Vec3, progress: &Progress) -> Result<Self> {
        let building = world.scene.building.rooms_bounds.add_half_extents(Vec3::splat(OUTDOOR_MARGIN));
        let region = Aabb::new(building.mins.min(start - 1.5), building.maxs.max(start + 1.5));
        let mut centres = FloorGrid::flooded_from(world, body, start, &region, progress)?;
        let stops_of = |lift: &Lift| {
            Vec::from_iter(lift.landings(world, body).iter().map(|own| FloorSpot::at(own.place.feet)))
        };
        let mut lifts = Vec::from_iter(Lift::all(world).iter().map(stops_of));
        while let Some(lift) = lifts.iter().position(|stops| stops.iter().any(|own| centres.is_near(own))) {
            centres.flood(world, body, lifts.swap_remove(lift), &region, &FloorGrid::default(), progress)?;
        }
        let floor = covered(world, body, centres, &region);
        Ok(Self { body, barriers: barriers::find(world, body, &floor, &region, progress)?, floor })
    }

    #[cfg(test)]
    pub fn find(world: &World, body: Body, start: Vec3) -> Self {
        Self::search(world, body, start, &Progress::default()).unwrap()
    }

    /// Gives the area of the floor that is reached, in square metres.
    pub fn area(&self) -> f32 {
        self.floor.all.len() as f32 * CELL_SIZE * CELL_SIZE
    }

    #[cfg(test)]
    pub fn contains(&self, point: Vec3) -> bool {
        self.floor.find((point.xz() / CELL_SIZE).floor().as_ivec2(), point.y).is_some()
    }

    /// The floor as few level rectangles, each by its least and greatest corner.
    pub fn rectangles(&self) -> Vec<[Vec3; 2]> {
        let key = |spot: FloorSpot| ((spot.feet.y / 0.01).round() as i32, spot.cell.y, spot.cell.x);
        let mut cells: Vec<_> = self.floor.spots().map(key).collect();
        cells.sort_unstable();
        // Join cells into runs along x, and then equal runs into stacks along z.
        let runs = cells.chunk_by(|&(height, z, x), next| (height, z, x + 1) == *next);
        let mut runs: Vec<_> = runs
            .map(|run| {
                let (height, z, x) = run[0];
                (height, x, run.len() as i32, z)
            })
            .collect();
        runs.sort_unstable();
        let stacks =
            runs.chunk_by(|&(height, x, length, z), next| (height, x, length, z + 1) == *next).map(|stack| {
                let (height, x, length, z) = stack[0];
                let corner = |x: i32, z: i32| {
                    Vec3::new(x as f32 * CELL_SIZE, height as f32 * 0.01, z as f32 * CELL_SIZE)
                };
                [corner(x, z), corner(x + length, z + stack.len() as i32)]
            });
        stacks.collect()
    }
}

/// Adds, to the cells that a body's middle can be in, those that the rest of it covers.
fn covered(world: &World, body: Body, mut floor: FloorGrid, region: &Aabb) -> FloorGrid {
    let rim: Vec<_> = floor.all.par_iter().map(|own| own.spot).filter(|spot| floor.is_on_rim(spot)).collect();
    let (cells, mut tried) = ((body.radius / CELL_SIZE).ceil() as i32 + 1, FxHashSet::default());
    for spot in rim {
        for cell in (-cells..=cells).flat_map(|x| (-cells..=cells).map(move |z| spot.cell + IVec2::new(x, z)))
        {
            let point = cell_centre(cell).with_y(spot.feet.y);
            let is_open = point.distance(spot.feet) <= body.radius
                && floor.find(cell, point.y).is_none()
                && region.contains_local_point(point.with_y(region.center().y))
                && tried.insert((cell, (point.y / 0.02).round() as i32));
            // The body overhangs a threshold that stops its wheels, but what is beyond that is not reached.
            let over_steps = Vec3::Y * (body.step_height + STEP_TOLERANCE);
            let is_this_side = |feet: &Vec3| {
                world
                    .spatial
                    .is_clear(spot.feet + over_steps, feet + over_steps, |part| world.bears_people(part))
            };
            if let Some(feet) = is_open.then(|| floor_near(world, body, point)).flatten().filter(is_this_side)
            {
                floor.add(FloorSpot { cell, feet });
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
