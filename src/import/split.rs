//! Gives some of a part's pieces a part of their own, so that they can move.

use rustc_hash::FxHashMap;

use crate::math::{bounds_of, union};
use crate::model::{Island, Mesh, Model, Part, PartId};

/// One object's share of one part.
pub struct Claim {
    pub part: PartId,
    /// In order.
    pub pieces: Vec<usize>,
    pub owner: usize,
}

/// Gives each claim a part, and leaves the rest of its old one where it was.
pub fn apply(scene: &mut Model, mut claims: Vec<Claim>) {
    let (mut added, mut made) = (Vec::new(), FxHashMap::default());
    claims.sort_by_key(|claim| claim.part);
    for claims in claims.chunk_by(|a, b| a.part == b.part) {
        let (id, whole) = (claims[0].part, scene.parts[claims[0].part].clone());
        let mesh = &scene.meshes[whole.mesh];
        let mut is_left = vec![true; mesh.islands.len()];
        claims.iter().flat_map(|claim| &claim.pieces).for_each(|&piece| is_left[piece] = false);
        let rest: Vec<_> = (0..is_left.len()).filter(|&piece| is_left[piece]).collect();
        let shares = claims.iter().map(|claim| (&claim.pieces, Some(claim.owner)));
        for (i, (pieces, owner)) in
            (!rest.is_empty()).then_some((&rest, None)).into_iter().chain(shares).enumerate()
        {
            let mut part = Part { owner, ..whole.clone() };
            if pieces.len() < mesh.islands.len() {
                // Copies of a mesh that are split alike still share.
                let index = *made.entry((whole.mesh, pieces.clone())).or_insert_with(|| {
                    added.push(extract(mesh, pieces));
                    added.len() - 1
                });
                part.mesh = scene.meshes.len() + index;
                part.bounds = bounds_of(added[index].points(&part.transform));
            }
            if i == 0 { scene.parts[id] = part } else { scene.parts.push(part) }
        }
    }
    scene.meshes.extend(added.into_iter().map(Into::into));
}

fn extract(mesh: &Mesh, pieces: &[usize]) -> Mesh {
    let pieces = || pieces.iter().map(|&piece| &mesh.islands[piece]);
    let bounds = union(pieces().map(|piece| piece.bounds));
    let (positions, surface, triangles, kept) = Default::default();
    let mut part =
        Mesh { positions, attributes: surface, triangles, islands: kept, bounds, material: mesh.material };
    let mut renumbered = FxHashMap::default();
    for piece in pieces() {
        let first = part.triangles.len();
        for triangle in &mesh.triangles[piece.triangles.clone()] {
            let triangle = triangle.map(|vertex| {
                *renumbered.entry(vertex).or_insert_with(|| {
                    part.positions.push(mesh.positions[vertex as usize]);
                    part.attributes.push(mesh.attributes[vertex as usize]);
                    part.positions.len() as u32 - 1
                })
            });
            part.triangles.push(triangle);
        }
        part.islands.push(Island { triangles: first..part.triangles.len(), ..piece.clone() });
    }
    part
}
