//! Finds a building's indoor floors with a grid of plumb lines through it. Every length here is in metres.

use glam::Vec3;
use rayon::prelude::*;

use super::shelter::{Fabric, Walls};
use crate::math::{Aabb, bounds_of};

/// Plumb lines each way. A file that states more than so many rooms has said most of what they would find, and gets fewer.
const LINES: usize = 56;
const MANY_ROOMS: usize = 500;
const FEWER_LINES: usize = 24;
pub const MIN_HEADROOM: f32 = 1.9;

/// The indoor floors that one grid of plumb lines met. There is at least one.
pub struct FloorSurvey {
    pub points: Vec<FloorPoint>,
    /// The distance from one line to the next.
    pub spacing: Vec3,
}

/// Where a plumb line meets an indoor floor.
#[derive(Clone, Copy)]
pub struct FloorPoint {
    pub point: Vec3,
    /// The clear height over the point, or `None` under the open sky.
    pub headroom: Option<f32>,
    pub walls: Walls,
}

/// A square grid of plumb lines over a region of a model.
#[derive(Clone, Copy)]
struct PlumbGrid<'a> {
    fabric: Fabric<'a>,
    region: Aabb,
    lines: usize,
    /// The inside of a closed block counts as a room.
    enters_blocks: bool,
}

impl FloorSurvey {
    /// Gives `None` if the site has no indoor floor.
    pub fn of(fabric: Fabric, site: &Aabb) -> Option<Self> {
        [false, true].into_iter().find_map(|enters_blocks| {
            // A grid over the site finds where the rooms are, and a finer one over those measures them.
            let lines = if fabric.model.rooms.len() > MANY_ROOMS { FEWER_LINES } else { LINES };
            let coarse = PlumbGrid { fabric, region: *site, lines, enters_blocks };
            let region = coarse.outermost_floors()?.rooms_within(site);
            PlumbGrid { region, ..coarse }.all_floors().or_else(|| coarse.all_floors())
        })
    }

    /// The part of the site that has rooms, from its bottom to its top.
    pub fn rooms_within(&self, site: &Aabb) -> Aabb {
        const WALL_ALLOWANCE: Vec3 = Vec3::new(0.7, 0.0, 0.7);
        let rooms = bounds_of(self.points.iter().map(|floor| floor.point))
            .add_half_extents(self.spacing + WALL_ALLOWANCE);
        Aabb::new(
            rooms.mins.max(site.mins).with_y(site.mins.y),
            rooms.maxs.min(site.maxs).with_y(site.maxs.y),
        )
    }
}

impl PlumbGrid<'_> {
    fn all_floors(self) -> Option<FloorSurvey> {
        let points = (0..self.lines.pow(2))
            .into_par_iter()
            .flat_map_iter(|i| self.floors_at(i % self.lines, i / self.lines));
        self.survey(points.collect())
    }

    /// The first and last floor along each row. They spread as far as all the floors do, and the lines between them,
    /// which cost the most, need not be cast.
    fn outermost_floors(self) -> Option<FloorSurvey> {
        let points = (0..self.lines).into_par_iter().flat_map_iter(|row| {
            let mut floors = (0..self.lines).filter_map(move |column| self.floors_at(column, row).next());
            floors.next().into_iter().chain(floors.next_back())
        });
        self.survey(points.collect())
    }

    fn survey(self, points: Vec<FloorPoint>) -> Option<FloorSurvey> {
        (!points.is_empty()).then(|| FloorSurvey { points, spacing: self.spacing() })
    }

    fn spacing(self) -> Vec3 {
        self.region.extents().with_y(0.0) / self.lines as f32
    }

    /// The points on one line that are on a floor, with headroom, and with walls round them.
    fn floors_at(self, column: usize, row: usize) -> impl Iterator<Item = FloorPoint> {
        // Sixty storeys, each with two faces of a slab and two of a ceiling.
        const MAX_LAYERS: usize = 240;
        const OFF_SURFACE: f32 = 0.002;
        const MIN_LEVEL_COSINE: f32 = 0.98;
        let Self { fabric, region, enters_blocks, .. } = self;
        let line = region.mins + self.spacing() * (Vec3::new(column as f32, 0.0, row as f32) + 0.5);
        let below = move |from: Vec3| fabric.ray(from - Vec3::Y * OFF_SURFACE, Vec3::NEG_Y, f32::MAX);
        let top = below(line.with_y(region.maxs.y + 1.0));
        let layers = std::iter::successors(top, move |above| below(above.point)).take(MAX_LAYERS);
        layers.enumerate().filter_map(move |(layer, hit)| {
            let headroom = (layer > 0).then_some(hit.distance);
            let is_floor = hit.normal.y >= MIN_LEVEL_COSINE
                && headroom.is_none_or(|headroom| headroom >= MIN_HEADROOM)
                && !(hit.is_back && hit.island(fabric.model).is_solid);
            let walls = is_floor.then(|| fabric.walls_round(hit.point, headroom))??;
            (enters_blocks || !fabric.is_buried(hit.point)).then_some(FloorPoint {
                point: hit.point,
                headroom,
                walls,
            })
        })
    }
}
