//! Hides the seams of a curved surface, where two charts meet and each has noise of its own.

use glam::{Vec3, Vec4};
use rustc_hash::FxHashMap;

use super::atlas::AtlasChart;
use super::colour::{pack, unpack};
use super::lit_scene::LitScene;
use super::metadata::{self, CORNER_OFFSETS};
use crate::model::prepared::{Charts, Seam};
use crate::model::{Mesh, PartId};
use crate::shader_constants::ATLAS_WIDTH;

/// The two sides are drawn together so many times, at this many points in each cell along the seam.
const ROUNDS: usize = 3;
const POINTS_PER_CELL: f32 = 2.0;
/// Sides that differ by more than this factor are in different light, as where a wall runs through the seam.
const MAX_RATIO: f32 = 2.5;
/// A triangle is flat if its cosine with each of its vertices' normals is over this.
const FLAT: f32 = 0.9999;

/// The edges along which two charts join with no crease.
fn find(mesh: &Mesh, charts: &Charts) -> Vec<Seam> {
    let (mut edges, mut seams) = (FxHashMap::default(), Vec::new());
    for (chart, &triangle) in (0..)
        .zip(&charts.all)
        .flat_map(|(index, own)| own.triangles.iter().map(move |triangle| (index, triangle)))
    {
        let ([a, b, c], vertices) = (mesh.corners(triangle as usize), mesh.triangles[triangle as usize]);
        let normal_of = |vertex: u32| mesh.attributes[vertex as usize].unit_normal();
        if vertices.iter().all(|&own| normal_of(own).dot((b - a).cross(c - a).normalize_or_zero()) > FLAT) {
            continue;
        }
        let key = |vertex: u32| {
            (
                mesh.positions[vertex as usize].to_array().map(f32::to_bits),
                (normal_of(vertex) * 16.0).round().as_ivec3(),
            )
        };
        for ends @ [from, to] in [0, 1, 2].map(|corner| [vertices[corner], vertices[(corner + 1) % 3]]) {
            match edges.remove(&[key(to), key(from)]) {
                Some(other) => {
                    seams.extend((other != chart).then_some(Seam { charts: [other, chart], ends }))
                }
                None => _ = edges.insert([key(from), key(to)], chart),
            }
        }
    }
    seams
}

/// Makes a part's grids agree along its seams.
pub fn stitch(lit: &LitScene, part: PartId) {
    let (scene, atlas) = (&lit.traced.scene, &lit.traced.atlas);
    let (mesh, charts) = (scene.mesh_of(part), &scene.prepared_mesh_of(part).charts);
    let seams = charts.seams.get_or_init(|| find(mesh, charts));
    for Seam { charts: pair, ends } in std::iter::repeat_n(seams, ROUNDS).flatten() {
        let grids = pair.map(|own| (atlas.chart(part, Some(own as usize)), &charts.all[own as usize]));
        let [from, to] = ends.map(|own| mesh.positions[own as usize]);
        let in_grid = |(grid, chart): (&AtlasChart, &crate::model::prepared::Chart), at: Vec3| {
            grid.uv_to_grid(chart.uv(at))
        };
        let count =
            (POINTS_PER_CELL * in_grid(grids[0], from).distance(in_grid(grids[0], to))).ceil().max(1.0);
        for step in (0..count as usize).filter(|_| grids.iter().all(|own| own.0.is_lit())) {
            let cells = grids.map(|own| {
                let point = in_grid(own, from.lerp(to, (step as f32 + 0.5) / count));
                let first = own.0.first_texel(false) + point.y as usize * ATLAS_WIDTH + point.x as usize;
                let weights = metadata::corner_weights(lit.metadata.get(first), point.fract());
                (CORNER_OFFSETS.map(|offset| first + offset), weights / weights.element_sum())
            });
            let [one, other] = cells.map(|(texels, weights)| {
                texels
                    .iter()
                    .zip(weights.to_array())
                    .map(|(&texel, weight)| unpack(lit.lightmap.get(texel)) * weight)
                    .sum::<Vec3>()
            });
            if (one * MAX_RATIO).cmpgt(other).all() && (other * MAX_RATIO).cmpgt(one).all() {
                scale(lit, cells[0], one.midpoint(other) / one);
                scale(lit, cells[1], one.midpoint(other) / other);
            }
        }
    }
}

/// Scales the light at a point of a cell, by changing each corner as much as it counts there.
fn scale(lit: &LitScene, (texels, weights): ([usize; 4], Vec4), factor: Vec3) {
    for (texel, share) in texels.into_iter().zip((weights / weights.max_element()).to_array()) {
        lit.lightmap.set(texel, pack(unpack(lit.lightmap.get(texel)) * Vec3::ONE.lerp(factor, share)));
    }
}
