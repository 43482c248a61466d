//! Coarser versions of a mesh, made by drawing its small triangles' vertices together. This is vertex clustering:
//! Rossignac and Borrel 1993, "Multi-resolution 3D approximations for rendering complex scenes".
//!
//! Large triangles never move, so walls stay exact, and a thin one never collapses onto its other face.

use glam::{IVec3, Vec3};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::Mesh;

/// The side of the grid's cells at each level, in metres.
const CELL_SIZES: [f32; 5] = [0.008, 0.025, 0.08, 0.2, 0.5];
/// The number of levels includes the mesh itself.
pub const MAX_LEVELS_OF_DETAIL: usize = CELL_SIZES.len() + 1;
/// A level must get rid of a third of the triangles, and of at least this many.
const MIN_TRIANGLES_SAVED: usize = 8;

/// One version of a whole mesh.
pub struct SimplifiedMesh {
    /// About how far a vertex has moved, in metres.
    pub error: f32,
    /// The vertex whose position each vertex takes.
    pub moved_to: Vec<u32>,
    /// Whether each triangle is still drawn.
    pub survives: Vec<bool>,
}

/// The mesh itself, then ever coarser ones.
pub fn levels(mesh: &Mesh, scale: Vec3, welded: &[u32]) -> Vec<SimplifiedMesh> {
    let mut count = mesh.triangles.len();
    let mut levels = vec![SimplifiedMesh {
        error: 0.0,
        moved_to: (0..welded.len() as u32).collect(),
        survives: vec![true; count],
    }];
    for cell in CELL_SIZES {
        if count < MIN_TRIANGLES_SAVED {
            break;
        }
        let level = cluster_vertices(mesh, scale, welded, cell);
        let surviving = level.survives.iter().filter(|&&survives| survives).count();
        if surviving + MIN_TRIANGLES_SAVED.max(count / 3) <= count {
            count = surviving;
            levels.push(level);
        }
    }
    levels
}

/// Moves each vertex to the representative of its cell, but for those of triangles that are wider than two cells.
fn cluster_vertices(mesh: &Mesh, scale: Vec3, welded: &[u32], cell: f32) -> SimplifiedMesh {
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
    let mut representatives: FxHashMap<IVec3, u32> =
        locked.map(|&vertex| (cell_of(vertex), vertex)).collect();
    let representative = |&vertex: &u32| match is_locked[vertex as usize] {
        true => vertex,
        false => *representatives.entry(cell_of(vertex)).or_insert(vertex),
    };
    let moved_to: Vec<u32> = welded.iter().map(representative).collect();
    let mut seen = FxHashSet::default();
    let survives = mesh.triangles.iter().map(|triangle| {
        let [a, b, c] = triangle.map(|vertex| moved_to[vertex as usize]);
        a != b && b != c && c != a && seen.insert([a, b, c].min([b, c, a]).min([c, a, b]))
    });
    SimplifiedMesh { error: cell, survives: survives.collect(), moved_to }
}
