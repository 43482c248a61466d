//! Finds the see-through sheets that structural and energy models lay inside each wall, across its doorways too.

use rayon::prelude::*;

use crate::model::{AlphaMode, Model, PartId};
use crate::spatial_index::SpatialIndex;

/// Such a sheet has no more triangles than this, and no more thickness than the second, in metres.
const MAX_TRIANGLES: usize = 200;
const MAX_THICKNESS: f32 = 0.001;
/// A wall's face is within this many metres of the sheet inside it.
const MAX_DEPTH: f32 = 0.5;

/// Takes out each part that is such a sheet, and says so. `may_be_one` passes the nodes that nothing is stated of.
pub fn leave_out(model: &mut Model, spatial: &SpatialIndex, may_be_one: impl Fn(usize) -> bool + Sync) {
    let is_one = |part: PartId| may_be_one(model.parts[part].node) && is_buried_sheet(model, spatial, part);
    let found: Vec<_> = (0..model.parts.len()).into_par_iter().map(is_one).collect();
    let count = found.iter().filter(|&&is_one| is_one).count();
    if count > 0 {
        model.assumptions.push(format!("{count} see-through sheets that lie inside walls are left out"));
        let mut found = found.into_iter();
        model.parts.retain(|_| found.next() == Some(false));
    }
}

/// A third or more of such a sheet is inside something solid, where nobody would put glass.
fn is_buried_sheet(model: &Model, spatial: &SpatialIndex, part: PartId) -> bool {
    const WEIGHTS: [[f32; 3]; 4] =
        [[0.34, 0.33, 0.33], [0.7, 0.15, 0.15], [0.15, 0.7, 0.15], [0.15, 0.15, 0.7]];
    let is_see_through = |part: PartId| model.materials[model.parts[part].material].alpha == AlphaMode::Blend;
    let (mesh, transform) = (&model.meshes[model.parts[part].mesh], &model.parts[part].transform);
    let is_sheet =
        || mesh.islands.iter().all(|island| island.thickness.is_none_or(|own| own.abs() < MAX_THICKNESS));
    if !is_see_through(part) || mesh.triangles.len() > MAX_TRIANGLES || !is_sheet() {
        return false;
    }
    let votes = (0..mesh.triangles.len()).flat_map(|i| {
        let [a, b, c] = mesh.corners_at(i, transform);
        let (normal, area) = (b - a).cross(c - a).normalize_and_length();
        WEIGHTS.map(|[u, v, w]| {
            let is_inside = |way| {
                let hit =
                    spatial.cast_ray(a * u + b * v + c * w + way * MAX_THICKNESS, way, MAX_DEPTH, |other| {
                        !is_see_through(other)
                    });
                hit.is_some_and(|hit| hit.is_back && hit.island(model).thickness.is_some())
            };
            if is_inside(normal) || is_inside(-normal) { 2.0 * area } else { -area }
        })
    });
    votes.sum::<f32>() > 0.0
}
