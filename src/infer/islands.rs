//! Finds a mesh's islands, or connected components, and turns solids that were saved inside out.

use std::ops::Range;
use std::sync::Arc;

use glam::{DVec3, Vec3};
use rayon::prelude::*;

use crate::math::{DisjointSets, bounds_of};
use crate::model::{Island, Mesh, Model};

/// A closed shape that is more than this many metres thick on average may be a room.
const MAX_SOLID_THICKNESS: f32 = 0.4;

/// A closed shape thinner than this share of its size is a two-sided sheet, with no inside to be on the outside.
const MIN_SOLID_THICKNESS: f32 = 1e-4;

/// Fills in the mesh's islands, and sorts the triangles so that each island's are together.
pub fn find(mesh: &mut Mesh) {
    let welded = mesh.welded();
    let mut groups = DisjointSets::new(welded.len());
    for triangle in &mesh.triangles {
        let [a, b, c] = triangle.map(|vertex| welded[vertex as usize] as usize);
        groups.union(a, b);
        groups.union(a, c);
    }
    let roots: Vec<_> = welded.iter().map(|&vertex| groups.root(vertex as usize) as u32).collect();
    mesh.triangles.sort_by_key(|triangle| roots[triangle[0] as usize]);
    let is_one_island = |a: &[u32; 3], b: &[u32; 3]| roots[a[0] as usize] == roots[b[0] as usize];
    mesh.triangles.chunk_by_mut(is_one_island).for_each(|island| unify_winding(island, &welded));

    let mut start = 0;
    let runs = mesh.triangles.chunk_by(is_one_island).map(|run| {
        start += run.len();
        start - run.len()..start
    });
    mesh.islands = runs.map(|run| island_of(mesh, run, &welded)).collect();
}

/// Parts each wanted island that is several closed solids, which touch only at corners or along edges.
pub fn separate_solids(mesh: &mut Mesh, is_wanted: impl Fn(&Island) -> bool) {
    let mut welded = None;
    for island in std::mem::take(&mut mesh.islands) {
        if island.thickness.is_none() || !is_wanted(&island) {
            mesh.islands.push(island);
            continue;
        }
        let (welded, first) = (&*welded.get_or_insert_with(|| mesh.welded()), island.triangles.start);
        let triangles = mesh.triangles[island.triangles.clone()].to_vec();
        let mut edges = Vec::from_iter(triangles.iter().enumerate().flat_map(|(i, triangle)| {
            let [a, b, c] = triangle.map(|vertex| welded[vertex as usize]);
            [(a, b), (b, c), (c, a)].map(|(from, to)| ((from.min(to), from.max(to)), i))
        }));
        edges.sort_unstable();
        let mut solids = DisjointSets::new(triangles.len());
        for edge in edges.chunk_by(|a, b| a.0 == b.0).filter(|edge| edge.len() == 2) {
            solids.union(edge[0].1, edge[1].1);
        }
        let mut sorted = Vec::from_iter((0..triangles.len()).map(|i| (solids.root(i), triangles[i])));
        sorted.sort_by_key(|&(solid, _)| solid);
        (first..).zip(&sorted).for_each(|(i, &(_, triangle))| mesh.triangles[i] = triangle);
        let mut start = first;
        let parts = Vec::from_iter(sorted.chunk_by(|a, b| a.0 == b.0).map(|run| {
            start += run.len();
            Island { is_solid: island.is_solid, ..island_of(mesh, start - run.len()..start, welded) }
        }));
        let are_closed = parts.iter().all(|part| part.thickness.is_some());
        mesh.islands.extend(if are_closed { parts } else { vec![island] });
    }
}

fn island_of(mesh: &Mesh, triangles: Range<usize>, welded: &[u32]) -> Island {
    let bounds = bounds_of(triangles.clone().flat_map(|i| mesh.corners(i)));
    let (mut area, mut volume, mut unmatched) = (0.0, 0.0, 0u64);
    for i in triangles.clone() {
        let [a, b, c] = mesh.corners(i).map(|corner| DVec3::from(corner - bounds.mins));
        area += (b - a).cross(c - a).length() / 2.0;
        volume += a.dot(b.cross(c)) / 6.0;
        // On a closed surface each edge is run both ways, and these cancel.
        let [a, b, c] = mesh.triangles[i].map(|vertex| welded[vertex as usize]);
        for (from, to) in [(a, b), (b, c), (c, a)] {
            unmatched = unmatched.wrapping_add(edge_hash(from, to)).wrapping_sub(edge_hash(to, from));
        }
    }
    let thickness = (unmatched == 0 && area > 0.0).then(|| (2.0 * volume / area) as f32);
    Island { triangles, bounds, thickness, is_solid: false }
}

/// CAD exports wind some faces of a closed solid the other way. This turns them to agree with most of it.
fn unify_winding(triangles: &mut [[u32; 3]], welded: &[u32]) {
    let edges_of = |triangle: [u32; 3]| {
        let [a, b, c] = triangle.map(|vertex| welded[vertex as usize]);
        [(a, b), (b, c), (c, a)].map(|(from, to)| ((from.min(to), from.max(to)), from < to))
    };
    let (mut unpaired, mut unmatched) = (0, 0u64);
    for ((low, high), is_upward) in triangles.iter().copied().flat_map(edges_of) {
        let hash = edge_hash(low, high);
        (unpaired, unmatched) =
            (unpaired ^ hash, unmatched.wrapping_add(if is_upward { hash } else { hash.wrapping_neg() }));
    }
    // The surface is open, or else wound alike already.
    if unpaired != 0 || unmatched == 0 {
        return;
    }
    let mut edges: Vec<_> = (0..triangles.len())
        .flat_map(|i| edges_of(triangles[i]).map(|(edge, is_upward)| (edge, is_upward, i)))
        .collect();
    edges.sort_unstable();
    // Each triangle is here twice, as it is and turned. Those that agree across an edge are joined.
    let mut agreeing = DisjointSets::new(2 * triangles.len());
    for edge in edges.chunk_by(|a, b| a.0 == b.0) {
        let &[(_, one_way, one), (_, other_way, other)] = edge else { return };
        let clash = usize::from(one_way == other_way);
        agreeing.union(2 * one, 2 * other + clash);
        agreeing.union(2 * one + 1, 2 * other + 1 - clash);
    }
    let mut votes = vec![0u32; 2 * triangles.len()];
    (0..triangles.len()).for_each(|i| votes[agreeing.root(2 * i)] += 1);
    for (i, triangle) in triangles.iter_mut().enumerate() {
        let (as_it_is, turned) = (agreeing.root(2 * i), agreeing.root(2 * i + 1));
        if (votes[turned], turned) > (votes[as_it_is], as_it_is) {
            triangle.swap(1, 2);
        }
    }
}

/// Tells solids from rooms, now that the model is in metres, and turns those that are inside out.
pub fn turn_solids_outwards(model: &mut Model) {
    let mut scales = vec![0.0f32; model.meshes.len()];
    for part in &model.parts {
        let mesh = &model.meshes[part.mesh];
        let stretch = Vec3::from([0, 1, 2].map(|axis| part.transform.matrix3.col(axis).length()));
        // A cube that is squashed into a wall is no thicker than its smallest side, which is three times the
        // thickness by volume and area that the cube had.
        let size = mesh.bounds.extents();
        let squash = (size * stretch).min_element() / size.min_element().max(f32::MIN_POSITIVE);
        let scale = if mesh.islands.len() == 1 {
            (3.0 * squash).min(stretch.max_element())
        } else {
            stretch.max_element()
        };
        scales[part.mesh] = scales[part.mesh].max(scale);
    }
    let meshes = model.meshes.par_iter_mut().zip(scales);
    let turned: usize = meshes.map(|(mesh, scale)| orient(Arc::make_mut(mesh), scale)).sum();
    if turned > 0 {
        model.assumptions.push(format!("{turned} of its solids were inside out, and are turned"));
    }
}

/// Makes each solid face outwards, and each normal agree with its faces. `scale` is the largest at which
/// the mesh is placed. Returns how many islands were turned.
fn orient(mesh: &mut Mesh, scale: f32) -> usize {
    let mut turned = 0;
    for island in &mut mesh.islands {
        island.is_solid =
            island.thickness.is_some_and(|thickness| thickness.abs() * scale < MAX_SOLID_THICKNESS);
        let is_inside_out =
            |thickness: &&mut f32| **thickness < -MIN_SOLID_THICKNESS * island.bounds.extents().length();
        if let Some(thickness) = island.thickness.as_mut().filter(is_inside_out).filter(|_| island.is_solid) {
            mesh.triangles[island.triangles.clone()].iter_mut().for_each(|triangle| triangle.swap(1, 2));
            (*thickness, turned) = (-*thickness, turned + 1);
        }
    }
    let mut facing = vec![Vec3::ZERO; mesh.positions.len()];
    for (i, triangle) in mesh.triangles.iter().enumerate() {
        let [a, b, c] = mesh.corners(i);
        let normal = (b - a).cross(c - a).normalize_or_zero();
        triangle.iter().for_each(|&vertex| facing[vertex as usize] += normal);
    }
    for (vertex, facing) in mesh.attributes.iter_mut().zip(facing) {
        if vertex.unit_normal().dot(facing) < -0.5 {
            vertex.normal = vertex.normal.map(|component| -component);
        }
    }
    turned
}

/// Sums of these compare sets of edges without sorting them.
fn edge_hash(from: u32, to: u32) -> u64 {
    fastrand::Rng::with_seed(u64::from(from) << 32 | u64::from(to)).u64(..)
}
