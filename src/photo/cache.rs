//! What the first paths have learnt of the light round the camera: how much falls in each small cell, and from where in
//! each larger one. The cells are hashed, and grow with their distance, so a tower costs no more than a room.

use glam::{IVec3, Vec3};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::guide::{Guide, Histogram};

/// The side of a cell in metres. It doubles at so many metres from the camera, and again at each double of that.
const CELL: f32 = 0.14;
const NEAR: f32 = 7.0;
/// A guide's cell, and the wider one that steadies it, are larger by these powers of two.
const GUIDE_SHIFTS: [u32; 2] = [2, 4];
const PRIOR_COUNT: f32 = 150.0;
/// A cell that fewer paths have met is not trusted, and nor is a guide.
const MIN_PATHS: f32 = 3.0;
const MIN_GUIDE_PATHS: u32 = 60;

pub struct LightCache {
    eye: Vec3,
    /// The sum of the light that paths found in each cell, and their count.
    cells: FxHashMap<u64, (Vec3, f32)>,
    histograms: [FxHashMap<u64, Histogram>; 2],
    guides: [FxHashMap<u64, Box<Guide>>; 2],
}

/// A cell, and one of the six ways that a surface in it can face.
#[derive(Clone, Copy)]
pub struct Cell {
    at: IVec3,
    level_and_side: u32,
}

/// What a path found at one of its vertices.
pub struct Finding {
    pub cell: Cell,
    pub light: Vec3,
    /// The way that it went on, and the luminance of the light that came from there.
    pub direction: Vec3,
    pub gathered: f32,
}

impl Cell {
    pub fn side(&self) -> f32 {
        CELL * (1u32 << (self.level_and_side >> 3)) as f32
    }

    fn key(&self, shift: u32) -> u64 {
        let [x, y, z] = (self.at >> shift).to_array().map(|own| own as u64 & 0xffff);
        x << 48 | y << 32 | z << 16 | u64::from(self.level_and_side)
    }
}

impl LightCache {
    pub fn round(eye: Vec3) -> Self {
        let (cells, histograms, guides) = Default::default();
        Self { eye, cells, histograms, guides }
    }

    pub fn cell_at(&self, position: Vec3, normal: Vec3) -> Cell {
        let (offset, axis) = (position - self.eye, normal.abs().max_position());
        let level = (1 + 2 * (offset.abs().max_element() / NEAR).min(1e6) as u32).ilog2();
        Cell {
            at: (offset / (CELL * (1u32 << level) as f32)).floor().as_ivec3(),
            level_and_side: level << 3 | (axis as u32) << 1 | u32::from(normal[axis] < 0.0),
        }
    }

    pub fn light(&self, cell: &Cell) -> Option<Vec3> {
        self.cells.get(&cell.key(0)).filter(|(_, count)| *count >= MIN_PATHS).map(|(sum, count)| sum / count)
    }

    pub fn guide(&self, cell: &Cell) -> Option<&Guide> {
        (0..2).find_map(|own| self.guides[own].get(&cell.key(GUIDE_SHIFTS[own]))).map(|own| &**own)
    }

    pub fn learn(&mut self, findings: &[Vec<Finding>]) {
        let (findings, Self { cells, histograms, .. }) = (|| findings.iter().flatten(), &mut *self);
        rayon::join(
            || {
                for finding in findings() {
                    let (sum, count) = cells.entry(finding.cell.key(0)).or_default();
                    (*sum, *count) = (*sum + finding.light, *count + 1.0);
                }
            },
            || {
                histograms.par_iter_mut().zip(GUIDE_SHIFTS).for_each(|(histograms, shift)| {
                    findings().for_each(|own| {
                        histograms.entry(own.cell.key(shift)).or_default().add(own.direction, own.gathered)
                    })
                })
            },
        );
        let [fine, wide] = &self.histograms;
        let wider_key = |key: u64| {
            let at = IVec3::from([48, 32, 16].map(|shift| i32::from((key >> shift) as i16)));
            Cell { at, level_and_side: key as u32 & 0xffff }.key(GUIDE_SHIFTS[1] - GUIDE_SHIFTS[0])
        };
        self.guides = [(fine, true), (wide, false)].map(|(histograms, is_fine)| {
            let trusted = histograms.par_iter().filter(|(_, own)| own.count >= MIN_GUIDE_PATHS);
            trusted
                .filter_map(|(&key, own)| {
                    Some((key, own.guide(wide.get(&wider_key(key)).filter(|_| is_fine), PRIOR_COUNT)?))
                })
                .collect()
        });
    }
}
