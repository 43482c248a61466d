//! Everywhere that a standing person can be, for a tour, which has no physics of its own.

use std::collections::{BTreeMap, VecDeque};

use anyhow::Result;
use glam::Vec3;

use super::{FloorGrid, FloorSpot, NEIGHBOURS};
use crate::job::Progress;
use crate::math::Aabb;
use crate::sim::body::Body;
use crate::sim::world::World;

/// Neighbouring spots are joined if their heights differ by less than this many metres.
const MAX_RISE: f32 = 0.3;

pub struct Floor(FloorGrid);

impl Floor {
    /// Floods the floor from each of some places, within a region of the plan, at the heights that are wanted.
    pub fn around(
        world: &World,
        starts: impl Iterator<Item = Vec3>,
        region: &Aabb,
        is_wanted: impl Fn(f32) -> bool + Sync,
        progress: &Progress,
    ) -> Result<Self> {
        let (body, mut grid) = (Body::STANDING, FloorGrid::default());
        let seeds = starts
            .filter(|own| is_wanted(own.y))
            .filter_map(|own| body.standing_near(world, own))
            .map(FloorSpot::at);
        let is_open = |cell, height| super::is_over(region, cell) && is_wanted(height);
        grid.flood_where(world, body, seeds.collect(), is_open, &|_| progress.advance_to(0.0))?;
        Ok(Self(grid))
    }

    /// Each spot's cell along Z and X, and its height in millimetres, in order.
    pub fn places(&self) -> Vec<[i32; 3]> {
        let mut places = Vec::from_iter(
            self.0.spots().map(|own| [own.cell.y, own.cell.x, (own.feet.y * 1000.0).round() as i32]),
        );
        places.sort_unstable_by_key(|&[z, x, height]| (height.div_euclid(1000), z, x));
        places
    }

    /// The shortest way between each two places whose shares of the floor meet. A spot's share goes to the nearest on foot.
    pub fn ways_between(&self, places: &[Vec3]) -> Vec<([usize; 2], Vec<Vec3>)> {
        let spot = |index: usize| self.0.all[index].spot;
        // Each spot has its place, the spot before it on the way from there, and its count of steps.
        let mut found: Vec<Option<(usize, usize, u32)>> = vec![None; self.0.all.len()];
        let (mut front, mut borders) = (VecDeque::new(), BTreeMap::<[usize; 2], (u32, [usize; 2])>::new());
        for (place, FloorSpot { cell, feet }) in places.iter().map(|&own| FloorSpot::at(own)).enumerate() {
            let around = [glam::IVec2::ZERO].into_iter().chain(NEIGHBOURS);
            if let Some(start) =
                around.filter_map(|way| self.0.find(cell + way, feet.y)).find(|&own| found[own].is_none())
            {
                found[start] = Some((place, start, 0));
                front.push_back((start, place, 0));
            }
        }
        while let Some((from, place, steps)) = front.pop_front() {
            let ways = NEIGHBOURS.into_iter().chain(NEIGHBOURS.map(|way| way + way.perp()));
            for to in ways
                .filter_map(|way| self.0.in_cell(spot(from).cell + way, spot(from).feet.y, MAX_RISE).next())
            {
                match found[to] {
                    None => {
                        found[to] = Some((place, from, steps + 1));
                        front.push_back((to, place, steps + 1));
                    }
                    Some((other, _, more)) if other != place => {
                        let (pair, ends) = if place < other {
                            ([place, other], [from, to])
                        } else {
                            ([other, place], [to, from])
                        };
                        let best = borders.entry(pair).or_insert((u32::MAX, ends));
                        *best = (*best).min((steps + more, ends));
                    }
                    Some(_) => {}
                }
            }
        }
        let back_from = |end: usize| {
            let before =
                |&own: &usize| found[own].map(|(_, before, _)| before).filter(|&before| before != own);
            Vec::from_iter(std::iter::successors(Some(end), before).map(|own| spot(own).feet))
        };
        let way = |[a, b]: [usize; 2]| back_from(a).into_iter().rev().chain(back_from(b)).collect();
        borders.into_iter().map(|(pair, (_, ends))| (pair, way(ends))).collect()
    }
}
