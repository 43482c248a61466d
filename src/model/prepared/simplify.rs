//! Coarser versions of a mesh, made by drawing its small triangles' vertices together.
//!
//! Large triangles never move, so walls stay exact, and a thin one never collapses onto its other face.

use glam::{IVec3, Vec3};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::Mesh;

/// In metres.
const CELLS: [f32; 5] = [0.008, 0.025, 0.08, 0.2, 0.5];
pub const MOST_LEVELS: usize = CELLS.len() + 1;
/// A level must get rid of a third of the triangles, and of this many.
const LEAST_SAVED: usize = 8;

pub struct Level {
    /// About how far a vertex has moved, in metres.
    pub error: f32,
    /// For each vertex, the one whose position it takes.
    pub moved_to: Vec<u32>,
    pub is_kept: Vec<bool>,
}

/// The mesh itself, then ever coarser ones.
pub fn levels(mesh: &Mesh, scale: Vec3, welded: &[u32]) -> Vec<Level> {
    let mut count = mesh.triangles.len();
    let mut levels =
        vec![Level { error: 0.0, moved_to: (0..welded.len() as u32).collect(), is_kept: vec![true; count] }];
    for cell in CELLS {
        if count < LEAST_SAVED {
            break;
        }
        let level = gather(mesh, scale, welded, cell);
        let kept = level.is_kept.iter().filter(|&&is_kept| is_kept).count();
        if kept + LEAST_SAVED.max(count / 3) <= count {
            count = kept;
            levels.push(level);
        }
    }
    levels
}

fn gather(mesh: &Mesh, scale: Vec3, welded: &[u32], cell: f32) -> Level {
    let mut is_locked = vec![false; welded.len()];
    for (i, triangle) in mesh.triangles.iter().enumerate() {
        let [a, b, c] = mesh.corners(i).map(|corner| corner * scale);
        let longest = a.distance(b).max(b.distance(c)).max(c.distance(a));
        if (b - a).cross(c - a).length() > 2.0 * cell * longest {
            triangle.iter().for_each(|&vertex| is_locked[welded[vertex as usize] as usize] = true);
        }
    }
    let cell_of = |vertex: u32| (mesh.positions[vertex as usize] * scale / cell).floor().as_ivec3();
    let locked = welded.iter().filter(|&&vertex| is_locked[vertex as usize]);
    let mut leaders: FxHashMap<IVec3, u32> = locked.map(|&vertex| (cell_of(vertex), vertex)).collect();
    let leader = |&vertex: &u32| match is_locked[vertex as usize] {
        true => vertex,
        false => *leaders.entry(cell_of(vertex)).or_insert(vertex),
    };
    let moved_to: Vec<u32> = welded.iter().map(leader).collect();
    let mut seen = FxHashSet::default();
    let is_kept = mesh.triangles.iter().map(|triangle| {
        let [a, b, c] = triangle.map(|vertex| moved_to[vertex as usize]);
        a != b && b != c && c != a && seen.insert([a, b, c].min([b, c, a]).min([c, a, b]))
    });
    Level { error: cell, is_kept: is_kept.collect(), moved_to }
}
