//! Which sides of each triangle can be seen.

use glam::{IVec3, Vec3};
use rustc_hash::FxHashMap;

use crate::model::Model;

/// In metres.
const SAME_PLACE: f32 = 1e-4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum VisibleSides {
    Both,
    /// Its back is inside a solid, or the file says that it has none.
    Front,
    /// Another triangle is its back, as when SketchUp gives the two sides of a face their own materials.
    Twin,
}

/// For each triangle of each mesh. `materials` has the one that each mesh is drawn with.
pub fn find(scene: &Model, materials: &[usize]) -> Vec<Vec<VisibleSides>> {
    let mut sides: Vec<Vec<VisibleSides>> = Vec::new();
    for (mesh, &material) in scene.meshes.iter().zip(materials) {
        let material = &scene.materials[material];
        let is_two_sided = |is_solid: bool| material.double_sided && !(is_solid && material.is_opaque());
        let of_pieces = mesh.islands.iter().flat_map(|piece| {
            let sides = if is_two_sided(piece.is_solid) { VisibleSides::Both } else { VisibleSides::Front };
            piece.triangles.clone().map(move |_| sides)
        });
        sides.push(of_pieces.collect());
    }
    // Twins are placed together, so each mesh is looked at where it is first placed.
    let mut uses = vec![(0u32, None); scene.meshes.len()];
    for part in &scene.parts {
        uses[part.mesh] = (uses[part.mesh].0 + 1, uses[part.mesh].1.or(Some(&part.transform)));
    }
    let mut seen: FxHashMap<(IVec3, u32, u32), (Vec3, u32, u32)> = FxHashMap::default();
    for (i, (mesh, (count, transform))) in scene.meshes.iter().zip(uses).enumerate() {
        let Some(transform) = transform.filter(|_| scene.materials[materials[i]].is_opaque()) else {
            continue;
        };
        for piece in mesh
            .islands
            .iter()
            .filter(|piece| !piece.is_solid || piece.thickness.is_some_and(|t| t < SAME_PLACE))
        {
            for triangle in piece.triangles.clone() {
                let [a, b, c] = mesh.corners_at(triangle, transform);
                let normal = (b - a).cross(c - a) * transform.matrix3.determinant().signum();
                let cells = [a, b, c].map(|corner| (corner / SAME_PLACE).round().as_ivec3());
                let sum = cells.into_iter().fold(IVec3::ZERO, IVec3::wrapping_add);
                let squares = cells.iter().flat_map(|cell| cell.to_array()).map(|x| x.wrapping_mul(x) as u32);
                let key = (sum, squares.fold(0, u32::wrapping_add), count);
                match seen.insert(key, (normal, i as u32, triangle as u32)) {
                    Some((other, mesh, twin)) if other.dot(normal) < -0.99 * normal.length_squared() => {
                        (sides[i][triangle], sides[mesh as usize][twin as usize]) =
                            (VisibleSides::Twin, VisibleSides::Twin);
                    }
                    _ => {}
                }
            }
        }
    }
    sides
}
