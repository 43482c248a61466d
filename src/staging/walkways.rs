//! A grid over a room's floor that says how far each place is from anything, and what can be walked to.

use std::sync::Arc;

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use crate::math::{edges, is_in_triangle};
use crate::region::{self, Region};
use crate::remodel::shape::Zone;

const CELL: f32 = 0.05;
/// A larger room has larger cells.
const MOST_CELLS: f32 = 60_000.0;
/// No clearance over this matters.
const FAR: f32 = 2.5;
/// The grid goes this far beyond the room, to see its walls and the ways out.
const MARGIN: f32 = 0.6;

#[derive(Clone)]
pub struct Walkways {
    /// The grid lies square to this box, and covers it.
    axes: Zone,
    cell: f32,
    size: IVec2,
    is_inside: Arc<[bool]>,
    clearances: Vec<f32>,
}

/// The cells of the room that a body can get to from its ways in.
pub struct Flood {
    is_reached: Vec<bool>,
    /// The area, in square metres, that the body would fit in and cannot get to.
    pub cut_off: f32,
}

impl Flood {
    pub fn reaches(&self, cells: &[usize]) -> bool {
        cells.iter().any(|&cell| self.is_reached[cell])
    }
}

impl Walkways {
    /// `floors` are the triangles that can be stood on, and `obstacles` the convex polygons that are in the way.
    pub fn new(
        room: &Zone,
        outline: &Region,
        floors: &[[Vec3; 3]],
        obstacles: &[crate::math::Polygon],
    ) -> Self {
        let axes = room.grown(Vec3::new(MARGIN, 0.0, MARGIN));
        let cell = CELL.max((axes.size().xz().element_product() / MOST_CELLS).sqrt());
        let size = (axes.size().xz() / cell).ceil().as_ivec2();
        let mut grid = Self {
            axes,
            cell,
            size,
            is_inside: Arc::default(),
            clearances: vec![0.0; size.element_product() as usize],
        };
        let mut is_inside = vec![false; grid.clearances.len()];
        region::triangles(outline).for_each(|own| {
            grid.cells_under(own.map(crate::math::on_ground))
                .into_iter()
                .for_each(|cell| is_inside[cell] = true)
        });
        grid.is_inside = is_inside.into();
        floors
            .iter()
            .for_each(|&own| grid.cells_under(own).into_iter().for_each(|cell| grid.clearances[cell] = FAR));
        // A floor that stops at a wall's face leaves none under the door, and that is no hole.
        grid.close_gaps();
        for polygon in obstacles {
            for (a, b) in edges(polygon) {
                let (a, b) = (grid.to_grid(a), grid.to_grid(b));
                let steps = (1.5 * a.distance(b)).ceil().clamp(1.0, 4000.0);
                let cells = Vec::from_iter(
                    (0..=steps as usize)
                        .filter_map(|step| grid.index(a.lerp(b, step as f32 / steps).floor().as_ivec2())),
                );
                cells.into_iter().for_each(|cell| grid.clearances[cell] = 0.0);
            }
            for pair in polygon[1..].windows(2) {
                grid.cells_under([polygon[0], pair[0], pair[1]])
                    .into_iter()
                    .for_each(|cell| grid.clearances[cell] = 0.0);
            }
        }
        grid.spread();
        grid
    }

    fn to_grid(&self, point: Vec3) -> Vec2 {
        (self.axes.local(point) - self.axes.bounds.mins).xz() / self.cell
    }

    fn index(&self, at: IVec2) -> Option<usize> {
        (at.cmpge(IVec2::ZERO).all() && at.cmplt(self.size).all())
            .then(|| (at.y * self.size.x + at.x) as usize)
    }

    /// The middle of a cell, on the floor.
    pub fn centre(&self, cell: usize) -> Vec3 {
        let at = IVec2::new(cell as i32 % self.size.x, cell as i32 / self.size.x).as_vec2() + 0.5;
        self.axes.world(self.axes.bounds.mins + crate::math::on_ground(at * self.cell))
    }

    fn cells_round(&self, points: &[Vec3]) -> impl Iterator<Item = (usize, Vec2)> + use<> {
        let [low, high] = points
            .iter()
            .map(|&own| self.to_grid(own))
            .fold([Vec2::MAX, Vec2::MIN], |[low, high], at| [low.min(at), high.max(at)]);
        let (low, high, width) =
            (low.as_ivec2().max(IVec2::ZERO), high.ceil().as_ivec2().min(self.size), self.size.x);
        (low.y..high.y).flat_map(move |y| {
            (low.x..high.x).map(move |x| ((y * width + x) as usize, IVec2::new(x, y).as_vec2() + 0.5))
        })
    }

    fn cells_under(&self, triangle: [Vec3; 3]) -> Vec<usize> {
        let flat @ [a, b, c] = triangle.map(|own| self.to_grid(own));
        let has_area = (b - a).perp_dot(c - a).abs() > 1e-3;
        self.cells_round(if has_area { &triangle } else { &[] })
            .filter(|&(_, at)| is_in_triangle(at, flat))
            .map(|(cell, _)| cell)
            .collect()
    }

    /// The room's cells that are under a box.
    pub fn cells_in(&self, zone: &Zone) -> Vec<usize> {
        let is_under =
            |&cell: &usize| self.is_inside[cell] && zone.contains(self.centre(cell).with_y(zone.centre().y));
        self.cells_round(&zone.corners()).map(|(cell, _)| cell).filter(is_under).collect()
    }

    fn close_gaps(&mut self) {
        const WIDEST_GAP: f32 = 0.4;
        let (reach, before) = ((WIDEST_GAP / self.cell) as i32, self.clearances.clone());
        let has_floor = |at: IVec2, way: IVec2| {
            (1..=reach).find(|&step| self.index(at + way * step).is_some_and(|own| before[own] > 0.0))
        };
        let is_gap = |&cell: &usize| {
            let at = IVec2::new(cell as i32 % self.size.x, cell as i32 / self.size.x);
            before[cell] == 0.0
                && [IVec2::X, IVec2::Y].into_iter().any(|way| {
                    has_floor(at, way).zip(has_floor(at, -way)).is_some_and(|(a, b)| a + b <= reach)
                })
        };
        Vec::from_iter((0..before.len()).filter(is_gap))
            .into_iter()
            .for_each(|cell| self.clearances[cell] = FAR);
    }

    /// A chamfer distance transform, in two sweeps.
    fn spread(&mut self) {
        let steps =
            [[-1, 0], [0, -1], [-1, -1], [1, -1], [-2, -1], [2, -1], [-1, -2], [1, -2]].map(IVec2::from);
        for way in [1, -1] {
            for cell in (0..self.clearances.len())
                .map(|own| if way > 0 { own } else { self.size.element_product() as usize - 1 - own })
            {
                let at = IVec2::new(cell as i32 % self.size.x, cell as i32 / self.size.x);
                let through = steps.iter().filter_map(|&step| {
                    Some(self.clearances[self.index(at + step * way)?] + step.as_vec2().length() * self.cell)
                });
                self.clearances[cell] = through.fold(self.clearances[cell], f32::min);
            }
        }
    }

    pub fn clearance_at(&self, point: Vec3) -> f32 {
        self.index(self.to_grid(point).floor().as_ivec2()).map_or(0.0, |cell| self.clearances[cell])
    }

    /// Whether a point is on the room's floor, with nothing over it.
    pub fn is_free(&self, point: Vec3) -> bool {
        self.index(self.to_grid(point).floor().as_ivec2())
            .is_some_and(|cell| self.is_inside[cell] && self.clearances[cell] > 0.0)
    }

    pub fn block(&mut self, zone: &Zone) {
        for (cell, _) in self.cells_round(&zone.grown(Vec3::splat(1.0)).corners()) {
            let at = zone.local(self.centre(cell)).xz();
            self.clearances[cell] = self.clearances[cell]
                .min(at.distance(at.clamp(zone.bounds.mins.xz(), zone.bounds.maxs.xz())));
        }
    }

    /// Points of the room's free floor, about this far apart, each with its clearance.
    pub fn points(&self, apart: f32) -> Vec<(Vec3, f32)> {
        let step = ((apart / self.cell).round() as usize).max(1);
        let (width, depth) = (self.size.x as usize, self.size.y as usize);
        let cells =
            (0..depth).step_by(step).flat_map(|y| (0..width).step_by(step).map(move |x| y * width + x));
        cells
            .filter(|&cell| self.is_inside[cell] && self.clearances[cell] > 0.0)
            .map(|cell| (self.centre(cell), self.clearances[cell]))
            .collect()
    }

    /// The widest circle that fits in what is reached, as its radius.
    pub fn widest(&self, flood: &Flood) -> f32 {
        self.clearances
            .iter()
            .zip(&flood.is_reached)
            .filter(|(_, is_reached)| **is_reached)
            .map(|(own, _)| *own)
            .fold(0.0, f32::max)
    }

    /// Floods the stretch of floor that has the most of `wanted`, and of those the largest.
    pub fn flood(&self, radius: f32, wanted: &[Arc<[usize]>]) -> Flood {
        let fits = |cell: usize| self.is_inside[cell] && self.clearances[cell] >= radius;
        let (mut labels, mut areas, width) =
            (vec![0u32; self.clearances.len()], vec![0], self.size.x as usize);
        for start in 0..labels.len() {
            if labels[start] != 0 || !fits(start) {
                continue;
            }
            let (label, mut pending, mut area) = (areas.len() as u32, vec![start], 0);
            labels[start] = label;
            // No cell of the room is on the grid's rim.
            while let Some(cell) = pending.pop() {
                area += 1;
                for next in [cell - 1, cell + 1, cell - width, cell + width] {
                    if labels[next] == 0 && fits(next) {
                        labels[next] = label;
                        pending.push(next);
                    }
                }
            }
            areas.push(area);
        }
        let holds = |label: u32| {
            wanted.iter().filter(|cells| cells.iter().any(|&cell| labels[cell] == label)).count()
        };
        let best = (1..areas.len())
            .max_by_key(|&label| (if areas.len() > 2 { holds(label as u32) } else { 0 }, areas[label]));
        let cut_off = areas.iter().sum::<usize>() - best.map_or(0, |best| areas[best]);
        Flood {
            is_reached: labels.iter().map(|&label| Some(label as usize) == best).collect(),
            cut_off: cut_off as f32 * self.cell * self.cell,
        }
    }
}
