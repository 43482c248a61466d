//! Gives some of a part's islands a part of their own, so that they can move.

use rustc_hash::FxHashMap;

use crate::math::bounds_of;
use crate::model::{Island, Mesh, Model, ObjectId, Part, PartId};

/// One object's share of one part.
pub struct Claim {
    pub part: PartId,
    /// Indices into the islands of the part's mesh, in order.
    pub islands: Vec<usize>,
    pub owner: ObjectId,
}

/// Gives each claim a part, and leaves the rest of its old one where it was.
pub fn apply(model: &mut Model, mut claims: Vec<Claim>) {
    let (mut added, mut added_index) = (Vec::new(), FxHashMap::default());
    claims.sort_by_key(|claim| claim.part);
    for claims in claims.chunk_by(|a, b| a.part == b.part) {
        let (id, whole) = (claims[0].part, model.parts[claims[0].part].clone());
        let mesh = &model.meshes[whole.mesh];
        let mut is_left = vec![true; mesh.islands.len()];
        claims.iter().flat_map(|claim| &claim.islands).for_each(|&island| is_left[island] = false);
        let rest: Vec<_> = (0..is_left.len()).filter(|&island| is_left[island]).collect();
        let shares = claims.iter().map(|claim| (&claim.islands, Some(claim.owner)));
        for (i, (islands, owner)) in
            (!rest.is_empty()).then_some((&rest, None)).into_iter().chain(shares).enumerate()
        {
            let mut part = Part { owner, ..whole.clone() };
            if islands.len() < mesh.islands.len() {
                // Copies of a mesh that are split alike still share.
                let index = *added_index.entry((whole.mesh, islands.clone())).or_insert_with(|| {
                    added.push(extract(mesh, islands));
                    added.len() - 1
                });
                part.mesh = model.meshes.len() + index;
                part.bounds = bounds_of(added[index].points(&part.transform));
            }
            if i == 0 { model.parts[id] = part } else { model.parts.push(part) }
        }
    }
    model.meshes.extend(added.into_iter().map(Into::into));
}

/// A mesh of some of another's islands.
pub fn extract(mesh: &Mesh, chosen: &[usize]) -> Mesh {
    let (mut positions, mut attributes, mut triangles, mut islands) =
        (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    let mut renumbered = FxHashMap::default();
    for island in chosen.iter().map(|&island| &mesh.islands[island]) {
        let first = triangles.len();
        for triangle in &mesh.triangles[island.triangles.clone()] {
            triangles.push(triangle.map(|vertex| {
                *renumbered.entry(vertex).or_insert_with(|| {
                    positions.push(mesh.positions[vertex as usize]);
                    attributes.push(mesh.attributes[vertex as usize]);
                    positions.len() as u32 - 1
                })
            }));
        }
        islands.push(Island { triangles: first..triangles.len(), ..island.clone() });
    }
    Mesh { islands, ..Mesh::new(positions, attributes, triangles) }
}
