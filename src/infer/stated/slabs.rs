//! The slabs that a model is given where it lacks a floor or ground. Every length is in metres.

use std::ops::Range;
use std::sync::Arc;

use glam::{Affine3A, DAffine3, Vec3, Vec4};

use crate::infer::classes::Class;
use crate::infer::islands;
use crate::infer::placement::SceneGraph;
use crate::math::{Aabb, BoundingVolume, bounds_of, edges};
use crate::model::authored::{AuthoredNode, Marks};
use crate::model::{Material, Mesh, Model, Part, VertexAttributes};
use crate::region::{Region, seen_from_above};

const THICKNESS: f32 = 0.1;

/// Returns its index.
pub fn add_material(model: &mut Model, name: &str, base_colour: Vec4) -> usize {
    model.materials.push(Material {
        name: name.into(),
        base_colour,
        double_sided: true,
        ..Material::default()
    });
    model.materials.len() - 1
}

/// Adds a fixed part, with a node of its own.
pub fn add_part(model: &mut Model, graph: &mut SceneGraph, name: &str, mesh: Mesh, material: usize) {
    let name: Arc<str> = name.into();
    model.parts.push(Part {
        mesh: model.meshes.len(),
        material,
        node: graph.nodes.len(),
        element: 0,
        transform: Affine3A::IDENTITY,
        bounds: mesh.bounds,
        owner: None,
        is_backdrop: false,
    });
    model.bounds.merge(&mesh.bounds);
    model.meshes.push(Arc::new(mesh));
    model.node_names.push(name.clone());
    graph.nodes.push(AuthoredNode {
        name,
        is_named: true,
        transform: DAffine3::from_translation(model.origin),
        marks: Marks { movable: Some(false), door: Some(false), ..Marks::default() },
        ..AuthoredNode::default()
    });
}

/// What faces up under or over `plan`: within `any` of a height, or within `walked` of it if it is a slab or a stair.
pub fn surfaces(
    model: &Model,
    classes: &[Option<Class>],
    plan: &Aabb,
    height: f32,
    any: Range<f32>,
    walked: Range<f32>,
) -> Region {
    const MIN_FLOOR_COSINE: f32 = 0.7;
    let triangles = model.parts.iter().flat_map(|part| {
        let is_walked = matches!(classes[part.node], Some(Class::Slab | Class::Roof | Class::Stair));
        let heights = if is_walked { &walked } else { &any };
        let near =
            Aabb::new(plan.mins.with_y(height + heights.start), plan.maxs.with_y(height + heights.end));
        let mesh = &model.meshes[part.mesh];
        let count = if near.intersects(&part.bounds) { mesh.triangles.len() } else { 0 };
        (0..count).map(|i| mesh.corners_at(i, &part.transform)).filter(move |&[a, b, c]| {
            (b - a).cross(c - a).normalize_or_zero().y > MIN_FLOOR_COSINE
                && near.intersects(&bounds_of([a, b, c]))
        })
    });
    seen_from_above(triangles)
}

/// A solid with this outline, and its top at this height.
pub fn slab(region: &Region, top: f32) -> Option<Mesh> {
    let (high, low) =
        (|[x, z]: [f32; 2]| Vec3::new(x, top, z), |[x, z]: [f32; 2]| Vec3::new(x, top - THICKNESS, z));
    let mut positions = Vec::new();
    for polygon in region {
        let corners = polygon.concat();
        let ends = polygon.iter().scan(0, |end, contour| {
            *end += contour.len();
            Some(*end)
        });
        let hole_starts: Vec<_> = ends.take(polygon.len() - 1).collect();
        let coordinates: Vec<_> = corners.as_flattened().iter().copied().map(f64::from).collect();
        let Ok(indices) = earcutr::earcut(&coordinates, &hole_starts, 2) else { continue };
        for triangle in indices.as_chunks::<3>().0 {
            let [a, mut b, mut c] = triangle.map(|corner| corners[corner]);
            if (high(b) - high(a)).cross(high(c) - high(a)).y < 0.0 {
                std::mem::swap(&mut b, &mut c);
            }
            positions.extend([high(a), high(b), high(c), low(a), low(c), low(b)]);
        }
        for (a, b) in polygon.iter().flat_map(|contour| edges(contour)) {
            positions.extend([high(a), high(b), low(b), high(a), low(b), low(a)]);
        }
    }
    let count = positions.len();
    let triangles = (0..count as u32 / 3).map(|i| [3 * i, 3 * i + 1, 3 * i + 2]).collect();
    let mut mesh = (count > 0).then(|| {
        Mesh::new(positions, vec![VertexAttributes::PLAIN; count], triangles).with_computed_normals()
    })?;
    islands::find(&mut mesh);
    mesh.islands.iter_mut().for_each(|island| island.is_solid = island.thickness.is_some());
    Some(mesh)
}
