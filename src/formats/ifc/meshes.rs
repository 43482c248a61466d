//! Keeps one copy of each mesh. A file's hundred doors are mostly one door, placed a hundred times.

use std::hash::{Hash, Hasher};

use anyhow::{Result, ensure};
use rustc_hash::{FxHashMap, FxHasher};

use crate::formats::limits;
use crate::model::Mesh;

/// Points within this many metres are the same. Copies differ by their rounding, since each has been placed in the
/// world and taken back.
const SAME_PLACE: f32 = 2e-5;
const SAME_NORMAL: f32 = 1e-3;
/// A mesh is compared with this many of the latest that are like it.
const MAX_CANDIDATES: usize = 16;

#[derive(Default)]
pub struct MeshTable {
    pub meshes: Vec<Mesh>,
    /// The meshes' indices, keyed by a hash of their triangles and their size.
    alike: FxHashMap<u64, Vec<usize>>,
    vertices: usize,
}

impl MeshTable {
    /// The index of this mesh, or of an earlier one that is the same.
    pub fn add(&mut self, mesh: Mesh) -> Result<usize> {
        let mut hasher = FxHasher::default();
        (&mesh.triangles, (mesh.bounds.extents() * 100.0).round().as_ivec3()).hash(&mut hasher);
        let alike = self.alike.entry(hasher.finish()).or_default();
        if let Some(&same) =
            alike.iter().rev().take(MAX_CANDIDATES).find(|&&other| is_same(&mesh, &self.meshes[other]))
        {
            return Ok(same);
        }
        self.vertices += mesh.positions.len();
        ensure!(self.vertices <= limits::VERTICES, "its shapes have more than {} vertices", limits::VERTICES);
        alike.push(self.meshes.len());
        self.meshes.push(mesh);
        Ok(self.meshes.len() - 1)
    }
}

fn is_same(a: &Mesh, b: &Mesh) -> bool {
    a.triangles == b.triangles
        && a.positions.iter().zip(&b.positions).all(|(a, b)| a.abs_diff_eq(*b, SAME_PLACE))
        && a.attributes.iter().zip(&b.attributes).all(|(a, b)| {
            a.unit_normal().abs_diff_eq(b.unit_normal(), SAME_NORMAL) && (a.colour, a.uv) == (b.colour, b.uv)
        })
}
