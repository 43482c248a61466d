//! Finds a mesh's connected pieces, and turns solids that were saved inside out.

use glam::{DVec3, Vec3};

use crate::math::{DisjointSets, bounds_of};
use crate::model::{Island, Mesh};

/// In metres. A closed shape that is thicker than this on average may be a room.
const THICKEST_SOLID: f32 = 0.4;

/// Sorts the triangles so that each piece's are together.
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
    let is_one_piece = |a: &[u32; 3], b: &[u32; 3]| roots[a[0] as usize] == roots[b[0] as usize];
    mesh.triangles.chunk_by_mut(is_one_piece).for_each(|piece| wind_alike(piece, &welded));

    let mut start = 0;
    let runs = mesh.triangles.chunk_by(is_one_piece);
    let pieces = runs.map(|run| {
        let corners = |triangle: &[u32; 3]| triangle.map(|vertex| mesh.positions[vertex as usize]);
        let bounds = bounds_of(run.iter().flat_map(corners));
        let (mut area, mut volume, mut unmatched) = (0.0, 0.0, 0u64);
        for triangle in run {
            let [a, b, c] = corners(triangle).map(|corner| DVec3::from(corner - bounds.mins));
            area += (b - a).cross(c - a).length() / 2.0;
            volume += a.dot(b.cross(c)) / 6.0;
            // On a closed surface each edge is run both ways, and these cancel.
            let [a, b, c] = triangle.map(|vertex| welded[vertex as usize]);
            for (from, to) in [(a, b), (b, c), (c, a)] {
                unmatched = unmatched.wrapping_add(scramble(from, to)).wrapping_sub(scramble(to, from));
            }
        }
        start += run.len();
        let thickness = (unmatched == 0 && area > 0.0).then(|| (2.0 * volume / area) as f32);
        Island { triangles: start - run.len()..start, bounds, thickness, is_solid: false }
    });
    mesh.islands = pieces.collect();
}

/// CAD exports wind some faces of a closed solid the other way. This turns them to agree with most of it.
fn wind_alike(triangles: &mut [[u32; 3]], welded: &[u32]) {
    let sides = |triangle: [u32; 3]| {
        let [a, b, c] = triangle.map(|vertex| welded[vertex as usize]);
        [(a, b), (b, c), (c, a)].map(|(from, to)| ((from.min(to), from.max(to)), from < to))
    };
    let (mut unpaired, mut unmatched) = (0, 0u64);
    for ((low, high), is_upward) in triangles.iter().copied().flat_map(sides) {
        let mark = scramble(low, high);
        (unpaired, unmatched) =
            (unpaired ^ mark, unmatched.wrapping_add(if is_upward { mark } else { mark.wrapping_neg() }));
    }
    if unpaired != 0 || unmatched == 0 {
        return;
    }
    let mut all: Vec<_> = (0..triangles.len())
        .flat_map(|i| sides(triangles[i]).map(|(edge, is_upward)| (edge, is_upward, i)))
        .collect();
    all.sort_unstable();
    // Each triangle is here twice, as it is and turned. Those that agree across an edge are joined.
    let mut agreeing = DisjointSets::new(2 * triangles.len());
    for edge in all.chunk_by(|a, b| a.0 == b.0) {
        let &[(_, one_way, one), (_, other_way, other)] = edge else { return };
        let clash = usize::from(one_way == other_way);
        agreeing.union(2 * one, 2 * other + clash);
        agreeing.union(2 * one + 1, 2 * other + 1 - clash);
    }
    let mut votes = vec![0u32; 2 * triangles.len()];
    (0..triangles.len()).for_each(|i| votes[agreeing.root(2 * i)] += 1);
    for (i, triangle) in triangles.iter_mut().enumerate() {
        let [kept, turned] =
            [2 * i, 2 * i + 1].map(|side| agreeing.root(side)).map(|root| (votes[root], root));
        if turned > kept {
            triangle.swap(1, 2);
        }
    }
}

/// Makes each solid face outwards, and each normal agree with its faces. `scale` is the largest at which
/// the mesh is placed. Returns how many pieces were turned.
pub fn orient(mesh: &mut Mesh, scale: f32) -> usize {
    let mut turned = 0;
    for piece in &mut mesh.islands {
        piece.is_solid = piece.thickness.is_some_and(|thickness| thickness.abs() * scale < THICKEST_SOLID);
        let is_inside_out = |thickness: &&mut f32| **thickness < -1e-4 * piece.bounds.extents().length();
        if let Some(thickness) = piece.thickness.as_mut().filter(is_inside_out).filter(|_| piece.is_solid) {
            mesh.triangles[piece.triangles.clone()].iter_mut().for_each(|triangle| triangle.swap(1, 2));
            (*thickness, turned) = (-*thickness, turned + 1);
        }
    }
    let mut facing = vec![Vec3::ZERO; mesh.positions.len()];
    for (i, triangle) in mesh.triangles.iter().enumerate() {
        let [a, b, c] = mesh.corners(i);
        let normal = (b - a).cross(c - a).normalize_or_zero();
        triangle.iter().for_each(|&vertex| facing[vertex as usize] += normal);
    }
    for (point, facing) in mesh.attributes.iter_mut().zip(facing) {
        if point.unit_normal().dot(facing) < -0.5 {
            point.normal = point.normal.map(|component| -component);
        }
    }
    turned
}

fn scramble(from: u32, to: u32) -> u64 {
    fastrand::Rng::with_seed(u64::from(from) << 32 | u64::from(to)).u64(..)
}
