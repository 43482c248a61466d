//! Sites for small triangles. One vertex in each small cell, for each way that the surface faces there,
//! becomes a knot, and the others blend the knots near them.

use std::sync::Arc;

use arrayvec::ArrayVec;
use glam::{Affine3A, IVec3, Vec3};
use rustc_hash::FxHashMap;

use super::layout::shape_of;
use super::sites::{Site, Spread, Surface, patches};
use super::world::World;
use crate::math::normal_matrix;
use crate::model::prepared::{PreparedMesh, VisibleSides};
use crate::model::{Mesh, PartId};

/// In metres. It grows in a mesh that would have more than `MOST_KNOTS`.
const CELL: f32 = 0.1;
const MOST_KNOTS: usize = 60_000;
const CELLS_A_PATCH: f32 = 5.0;

/// Those of one mesh.
pub struct Knots {
    cell: f32,
    /// Each knot's place among the loose vertices.
    pub vertices: Vec<u32>,
    /// For each loose vertex, knots and their weights, the heaviest first.
    pub blends: Vec<[(u32, f32); 4]>,
}

impl Knots {
    pub fn new(mesh: &Mesh, shape: &PreparedMesh) -> Self {
        let place = |vertex: u32| {
            let vertex = shape.charts.uncharted[vertex as usize].vertex as usize;
            (
                mesh.positions[vertex] * shape.scale,
                (mesh.attributes[vertex].unit_normal() / shape.scale).normalize_or_zero(),
            )
        };
        let all = 0..shape.charts.uncharted.len() as u32;
        let (mut cell, mut vertices) = (CELL / 1.5, Vec::new());
        let mut cells: FxHashMap<IVec3, Vec<u32>> = FxHashMap::default();
        while cell < CELL || (vertices.len() > MOST_KNOTS && cell < 1e4) {
            cell *= 1.5;
            (vertices, cells) = Default::default();
            for vertex in
                all.clone().filter(|&vertex| shape.charts.uncharted[vertex as usize].chart.is_none())
            {
                let (position, normal) = place(vertex);
                let knots = cells.entry((position / cell).floor().as_ivec3()).or_default();
                if knots.iter().all(|&knot| place(vertices[knot as usize]).1.distance_squared(normal) > 0.5) {
                    knots.push(vertices.len() as u32);
                    vertices.push(vertex);
                }
            }
        }
        let blend = |vertex| {
            let ((position, normal), mut best) = (place(vertex), [(0, 0.0); 4]);
            let corner = (position / cell - 0.5).floor().as_ivec3();
            let near =
                (0..8).filter_map(|i| cells.get(&corner.wrapping_add(IVec3::new(i & 1, i >> 1 & 1, i >> 2))));
            for &knot in near.flatten() {
                let (at, facing) = place(vertices[knot as usize]);
                let agreement = (1.0 - facing.distance_squared(normal) / 1.6).max(0.0);
                let weight =
                    agreement.powi(3) / (0.15 + at.distance_squared(position) / (cell * cell)).powi(2);
                if weight > best[3].1 {
                    best[3] = (knot, weight);
                    best.sort_by(|a, b| b.1.total_cmp(&a.1));
                }
            }
            best
        };
        Self { cell, blends: all.map(blend).collect(), vertices }
    }
}

/// Each side of a part's loose triangles.
pub fn surfaces(world: &World, part: PartId, knots: &Arc<Knots>) -> ArrayVec<Surface, 2> {
    let (scene, layout) = (&world.stage.scene, &world.stage.layout);
    let (sheet, shape, placed) =
        (&layout.sheets[layout.sheet_of(part, None)], shape_of(scene, part), scene.part(part));
    let (mesh, normals) = (scene.mesh_of(part), normal_matrix(&placed.transform));
    let side = |is_back: bool| {
        let sites = knots.vertices.iter().enumerate().filter_map(|(i, &vertex)| {
            let loose = &shape.charts.uncharted[vertex as usize];
            if is_back && shape.sides[loose.triangle as usize] != VisibleSides::Both {
                return None;
            }
            let [a, b, c] = mesh.corners(loose.triangle as usize);
            let flat = (normals * (b - a).cross(c - a)).normalize_or(Vec3::Y);
            let smooth = (normals * mesh.attributes[loose.vertex as usize].unit_normal()).normalize_or(flat);
            let normal =
                if smooth.dot(flat) > 0.8 { smooth } else { flat } * if is_back { -1.0 } else { 1.0 };
            // Within the triangle, since its corner may touch something; and further in, if that is covered too.
            let site_at = |depth: f32| {
                let point = mesh.positions[loose.vertex as usize].lerp((a + b + c) / 3.0, depth);
                let mut site = Site::new(placed.transform.transform_point3(point), normal, i);
                site.is_covered = site.is_under_cover(world, part, &Affine3A::IDENTITY, 0);
                site
            };
            let mut site = site_at(0.3);
            if site.is_covered && placed.owner.is_none() {
                site = [1.0, 1.4].into_iter().map(site_at).find(|site| !site.is_covered).unwrap_or(site);
            }
            let position = site.position;
            let (cell, axis) =
                ((position / (knots.cell * CELLS_A_PATCH)).floor().as_ivec3(), normal.abs().max_position());
            Some(((cell.to_array(), axis, normal[axis] > 0.0), site))
        });
        let first_slot = sheet.first_slot() + if is_back { sheet.back() } else { 0 };
        Surface::new(
            part,
            first_slot,
            patches(sites.collect()),
            Spread::Knots { knots: knots.clone(), is_back },
        )
    };
    [false, true]
        .into_iter()
        .filter(|&is_back| sheet.is_lit() && (!is_back || sheet.back() > 0))
        .map(side)
        .collect()
}
