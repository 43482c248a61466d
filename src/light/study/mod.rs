//! Daylight in figures: the daylight factor and the hours of direct sun, on a grid in each room.
//!
//! `docs/programmers/lighting.md` gives the method, and `accuracy.md` there how it compares with Radiance.

mod meter;

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use anyhow::Result;
use glam::{Vec2, Vec3, Vec3Swizzles, vec2};
use rayon::prelude::*;

pub use self::meter::DaylightMeter;
use self::meter::{Reading, sun_path};
use super::TimeAndPlace;
use crate::math::{bounds_of, is_in_triangle, on_ground};
use crate::model::Room;

/// The height of the working plane, in metres above a room's floor.
pub const WORKING_PLANE: f32 = 0.85;
/// The side of a cell, in metres. The cells are larger only in a room that would have more of them than the limit.
const CELL_SIZE: f32 = 0.4;
const MAX_CELLS: f32 = 24_000.0;
/// A room's paths are shared among its cells, within these limits for each. So its figures owe nothing to other rooms.
const PATHS_PER_ROOM: usize = 600_000;
const MIN_PATHS: usize = 1024;
const MAX_PATHS: usize = 4096;
/// Reflected light changes slowly, and its noise is averaged away over about this many cells.
const SMOOTHING_CELLS: f32 = 1.0;
const SMOOTHING_REACH: i32 = 2;

pub struct DaylightStudy {
    /// The daylight in the rooms that have been studied, by their indices.
    pub rooms: BTreeMap<usize, RoomDaylight>,
    pub day: TimeAndPlace,
    /// The transmittance of each pane, if the user has set it.
    pub transmittance: Option<f32>,
}

pub struct RoomDaylight {
    /// Leaving out those that are inside furniture.
    pub cells: Vec<DaylightCell>,
    /// The vectors from a cell's middle to two of its sides.
    pub half_sides: [Vec3; 2],
    /// The number of hours for which the sun is on any of the room's cells.
    pub sun_hours: f32,
}

#[derive(Clone, Copy)]
pub struct DaylightCell {
    pub middle: Vec3,
    /// The daylight factor, in per cent.
    pub factor: f32,
    pub sun_hours: f32,
}

impl DaylightStudy {
    pub fn new(day: TimeAndPlace, transmittance: Option<f32>) -> Self {
        Self { rooms: BTreeMap::new(), day, transmittance }
    }

    /// What was assumed, a sentence to each.
    pub fn assumptions(&self) -> [String; 4] {
        let TimeAndPlace { clock, latitude, .. } = self.day;
        let side = if latitude < 0.0 { "south" } else { "north" };
        [
            format!(
                "Figures are for a level plane {WORKING_PLANE} m above the floor, with the furniture in place, doors shut and surfaces matt."
            ),
            format!(
                "Factors are under the CIE overcast sky, over ground of reflectance 0.2. Sun hours are for {} at {:.0}° {side}.",
                clock.strftime("%-d %B"),
                latitude.abs()
            ),
            match self.transmittance {
                Some(share) => format!("Each pane of glass passes {:.0}% of the light.", 100.0 * share),
                None => {
                    "Each see-through face passes what its alpha in the file leaves, which may be arbitrary."
                        .into()
                }
            },
            "This is an aid to design, and no certificate.".into(),
        ]
    }
}

impl RoomDaylight {
    /// The grid is square to `wall_yaw`. `progress` is told the share that is done, and may end the work.
    pub fn of(
        room: &Room,
        meter: &DaylightMeter,
        day: &TimeAndPlace,
        wall_yaw: f32,
        progress: &(dyn Fn(f32) -> Result<()> + Sync),
    ) -> Result<Self> {
        let Grid { points, half_sides } =
            Grid::over(room, wall_yaw, CELL_SIZE.max((room.area() / MAX_CELLS).sqrt()));
        let (paths, done) =
            ((PATHS_PER_ROOM / points.len().max(1)).clamp(MIN_PATHS, MAX_PATHS), AtomicUsize::new(0));
        let (sun, hours_per_step) = sun_path(day);
        let readings = points.par_iter().enumerate().map(|(seed, &(place, point))| {
            progress(done.fetch_add(1, Relaxed) as f32 / points.len() as f32)?;
            Ok((place, (point, meter.read(point, Vec3::Y, paths, seed as u64))))
        });
        let mut readings: BTreeMap<_, (Vec3, Reading)> = readings.collect::<Result<_>>()?;
        readings.retain(|_, (_, reading)| !reading.is_buried && reading.factor().is_finite());
        let sunlit: Vec<Vec<bool>> = readings
            .par_iter()
            .map(|(_, &(point, _))| sun.iter().map(|&to_sun| meter.sees_sun(point, to_sun)).collect())
            .collect();
        let cells = readings.iter().zip(&sunlit).map(|((&[x, z], &(middle, reading)), sunlit)| {
            let steps = || -SMOOTHING_REACH..=SMOOTHING_REACH;
            let near = steps().flat_map(|dx| steps().map(move |dz| (dx, dz))).filter_map(|(dx, dz)| {
                let weight = (-0.5 * (dx * dx + dz * dz) as f32 / SMOOTHING_CELLS.powi(2)).exp();
                Some(vec2(readings.get(&[x + dx, z + dz])?.1.reflected, 1.0) * weight)
            });
            let reflected: Vec2 = near.sum();
            let sun_hours = hours_per_step * sunlit.iter().filter(|&&is_lit| is_lit).count() as f32;
            DaylightCell { middle, factor: reading.direct + reflected.x / reflected.y, sun_hours }
        });
        let steps_in_sun = (0..sun.len()).filter(|&step| sunlit.iter().any(|cell| cell[step])).count();
        Ok(Self { cells: cells.collect(), half_sides, sun_hours: hours_per_step * steps_in_sun as f32 })
    }

    pub fn mean_of(&self, value: impl Fn(&DaylightCell) -> f32) -> f32 {
        self.cells.iter().map(value).sum::<f32>() / self.cells.len().max(1) as f32
    }

    pub fn least_factor(&self) -> f32 {
        self.cells.iter().map(|cell| cell.factor).reduce(f32::min).unwrap_or(0.0)
    }

    pub fn corners_of(&self, cell: &DaylightCell) -> [Vec3; 4] {
        let [x, z] = self.half_sides;
        [-x - z, x - z, x + z, z - x].map(|step| cell.middle + step)
    }
}

/// Cells that fit the box round a room. Each that is in the room has its column and row, and its point.
struct Grid {
    points: Vec<([i32; 2], Vec3)>,
    half_sides: [Vec3; 2],
}

impl Grid {
    fn over(room: &Room, yaw: f32, cell_size: f32) -> Self {
        let floor =
            Vec::from_iter(room.floor.iter().map(|corners| corners.map(|corner| corner.rotate_y(-yaw))));
        let bounds = bounds_of(floor.iter().flatten().copied());
        let side = bounds.extents().xz() / (bounds.extents().xz() / cell_size).round().max(Vec2::ONE);
        let cell_of = |point: Vec3| ((point - bounds.mins).xz() / side).as_ivec2();
        let mut points = BTreeMap::new();
        for corners in floor.iter().filter(|_| side.min_element() > 0.0) {
            let (low, high) = (cell_of(bounds_of(*corners).mins), cell_of(bounds_of(*corners).maxs));
            for place in (low.x..=high.x).flat_map(|x| (low.y..=high.y).map(move |z| glam::ivec2(x, z))) {
                let middle = bounds.mins.xz() + (place.as_vec2() + 0.5) * side;
                if is_in_triangle(middle, corners.map(Vec3::xz)) {
                    points.insert(
                        place.to_array(),
                        on_ground(middle).with_y(corners[0].y + WORKING_PLANE).rotate_y(yaw),
                    );
                }
            }
        }
        // A narrow or crooked room may miss every cell's middle.
        let stand_in = room
            .floor
            .first()
            .filter(|_| points.is_empty())
            .map(|[a, b, c]| ([0; 2], (a + b + c) / 3.0 + Vec3::Y * WORKING_PLANE));
        let half_sides = [Vec3::X * side.x, Vec3::Z * side.y].map(|side| side.rotate_y(yaw) / 2.0);
        Self { points: points.into_iter().chain(stand_in).collect(), half_sides }
    }
}
