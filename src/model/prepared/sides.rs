//! Which sides of each triangle can be seen.

use glam::{IVec3, Vec3};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::SAME_PLANE;
use crate::bvh::Bvh4;
use crate::math::{BoundingVolume, bounds_of};
use crate::model::Model;

/// Corners closer than this many metres are in the same place.
const SAME_PLACE: f32 = 1e-4;
/// Triangles face opposite ways if the cosine between them is less than this.
const OPPOSITE_COSINE: f32 = -0.99;
/// Only triangles of this many square metres, and only so many, are searched for a twin that is cut another way.
const MIN_SEARCHED_AREA: f32 = 0.005;
const MAX_SEARCHED: usize = 50_000;
/// How many triangles near a point are tried.
const MAX_CANDIDATES: usize = 64;

/// A triangle of an open sheet, where its mesh is first placed.
struct SheetTriangle {
    corners: [Vec3; 3],
    normal: Vec3,
    /// How often its mesh is placed.
    uses: u32,
    mesh: usize,
    triangle: usize,
}

/// The sides from which a triangle is drawn and lit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum VisibleSides {
    Both,
    /// The triangle's back is inside a solid, or the file says that it has none.
    Front,
    /// Another triangle is its back, as when SketchUp gives the two sides of a face their own materials.
    Twin,
}

/// Finds the visible sides of each triangle of each mesh. `materials` has the one that each mesh is drawn with.
/// Twins are not looked for among the first `known` meshes.
pub fn find(model: &Model, materials: &[usize], known: usize) -> Vec<Vec<VisibleSides>> {
    let mut sides: Vec<Vec<VisibleSides>> = Vec::new();
    for (mesh, &material) in model.meshes.iter().zip(materials) {
        let material = &model.materials[material];
        let is_two_sided = |is_solid: bool| material.double_sided && !(is_solid && material.is_opaque());
        let of_islands = mesh.islands.iter().flat_map(|island| {
            let sides = if is_two_sided(island.is_solid) { VisibleSides::Both } else { VisibleSides::Front };
            island.triangles.clone().map(move |_| sides)
        });
        sides.push(of_islands.collect());
    }
    // Twins are placed together, so each mesh is looked at where it is first placed.
    let mut uses = vec![(0u32, None); model.meshes.len()];
    for part in &model.parts {
        uses[part.mesh] = (uses[part.mesh].0 + 1, uses[part.mesh].1.or(Some(&part.transform)));
    }
    // The key is the same for any order of the same corners. The value is the normal, the mesh and the triangle.
    let mut seen: FxHashMap<(IVec3, u32, u32), (Vec3, u32, u32)> = FxHashMap::default();
    let mut sheets = Vec::new();
    for (i, (mesh, (count, transform))) in model.meshes.iter().zip(uses).enumerate().skip(known) {
        let Some(transform) = transform.filter(|_| model.materials[materials[i]].is_opaque()) else {
            continue;
        };
        for island in mesh
            .islands
            .iter()
            .filter(|island| !island.is_solid || island.thickness.is_some_and(|t| t < SAME_PLACE))
        {
            for triangle in island.triangles.clone() {
                let [a, b, c] = mesh.corners_at(triangle, transform);
                let normal = (b - a).cross(c - a) * transform.matrix3.determinant().signum();
                if normal.length() > 2.0 * MIN_SEARCHED_AREA && sheets.len() < MAX_SEARCHED {
                    let (corners, normal) = ([a, b, c], normal.normalize());
                    sheets.push(SheetTriangle { corners, normal, uses: count, mesh: i, triangle });
                }
                let cells = [a, b, c].map(|corner| (corner / SAME_PLACE).round().as_ivec3());
                let sum = cells.into_iter().fold(IVec3::ZERO, IVec3::wrapping_add);
                let squares = cells.iter().flat_map(|cell| cell.to_array()).map(|x| x.wrapping_mul(x) as u32);
                let key = (sum, squares.fold(0, u32::wrapping_add), count);
                match seen.insert(key, (normal, i as u32, triangle as u32)) {
                    Some((other, mesh, twin))
                        if other.dot(normal) < OPPOSITE_COSINE * normal.length_squared() =>
                    {
                        (sides[i][triangle], sides[mesh as usize][twin as usize]) =
                            (VisibleSides::Twin, VisibleSides::Twin);
                    }
                    _ => {}
                }
            }
        }
    }
    sheets.retain(|sheet| sides[sheet.mesh][sheet.triangle] != VisibleSides::Twin);
    for sheet in backed(&sheets) {
        sides[sheet.mesh][sheet.triangle] = VisibleSides::Twin;
    }
    sides
}

/// Gives the triangles that have others, which face the other way, all over their backs.
fn backed(sheets: &[SheetTriangle]) -> Vec<&SheetTriangle> {
    let boxes: Vec<_> = sheets.iter().map(|sheet| bounds_of(sheet.corners).loosened(SAME_PLANE)).collect();
    let bvh = Bvh4::new(&boxes, 1, |leaf| leaf[0] as usize);
    let is_backed = |own: &&SheetTriangle| {
        let middle = own.corners.iter().sum::<Vec3>() / 3.0;
        [middle].into_iter().chain(own.corners.map(|corner| corner.lerp(middle, 0.05))).all(|point| {
            bvh.touching(bounds_of([point])).take(MAX_CANDIDATES).map(|other| &sheets[other]).any(|other| {
                let winding = (other.corners[1] - other.corners[0])
                    .cross(other.corners[2] - other.corners[0])
                    .normalize();
                let inside =
                    |(a, b): (Vec3, Vec3)| (b - a).normalize().cross(point - a).dot(winding) > -SAME_PLACE;
                other.uses == own.uses
                    && other.normal.dot(own.normal) < OPPOSITE_COSINE
                    && (point - other.corners[0]).dot(other.normal).abs() < SAME_PLANE
                    && crate::math::edges(&other.corners).all(inside)
            })
        })
    };
    sheets.par_iter().filter(is_backed).collect()
}
