//! Meshes, each written once however often it is placed.

use std::sync::Arc;

use anyhow::Result;
use glam::{Affine3A, Vec2, Vec3};
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::container::{ARRAY_BUFFER, ELEMENT_ARRAY_BUFFER, GlbBuilder};
use super::materials::MaterialWriter;
use crate::math::{bounds_of, normal_matrix};
use crate::model::{FinishMaterial, Mesh, Model, PartId};
use crate::scene::Scene;

/// glTF's codes for an accessor's component type.
const UNSIGNED_SHORT: u32 = 5123;
const UNSIGNED_INT: u32 = 5125;
const FLOAT: u32 = 5126;

/// Writes each mesh once, and remembers its index in the GLB.
#[derive(Default)]
pub struct MeshWriter {
    materials: MaterialWriter,
    /// Keyed by the mesh and material of each primitive.
    meshes: FxHashMap<Vec<(*const Mesh, *const Model, usize)>, usize>,
    /// Keyed by the mesh, and how many sets of texture coordinates are written.
    primitives: FxHashMap<(*const Mesh, usize), Value>,
}

impl MeshWriter {
    /// The index of a glTF mesh with a primitive for each part. A transform that no node can hold is `baked` into a
    /// mesh of its own.
    pub fn index(
        &mut self,
        glb: &mut GlbBuilder,
        scene: &Scene,
        parts: &[PartId],
        baked: Option<&Affine3A>,
    ) -> Result<usize> {
        let key: Vec<_> = parts
            .iter()
            .map(|&part| {
                (
                    Arc::as_ptr(scene.mesh_of(part)),
                    Arc::as_ptr(scene.model_of(part)),
                    scene.part(part).material,
                )
            })
            .collect();
        // A finish's texture coordinates depend on how its part is placed.
        let is_shared = baked.is_none() && !parts.iter().any(|&part| scene.material_of(part).is_finish);
        if let Some(&index) = self.meshes.get(&key).filter(|_| is_shared) {
            return Ok(index);
        }
        let mut primitives = Vec::new();
        for &part in parts {
            let textures = scene.material_of(part).textures.iter().flatten();
            let uv_sets = textures.map(|binding| 1 + usize::from(binding.second_uv_set)).max().unwrap_or(0);
            let finished = scene.material_of(part).is_finish.then(|| with_finish_baked(scene, part));
            let mesh = finished.as_ref().unwrap_or(scene.mesh_of(part));
            let mut write = |transform| primitive(glb, mesh, transform, uv_sets);
            let mut primitive = match baked {
                Some(transform) => write(transform),
                None if finished.is_some() => write(&Affine3A::IDENTITY),
                None => self
                    .primitives
                    .entry((Arc::as_ptr(scene.mesh_of(part)), uv_sets))
                    .or_insert_with(|| write(&Affine3A::IDENTITY))
                    .clone(),
            };
            primitive["material"] =
                self.materials.index(glb, scene.model_of(part), scene.part(part).material)?.into();
            primitives.push(primitive);
        }
        let index = glb.push("meshes", json!({"primitives": primitives}));
        self.meshes.extend(is_shared.then_some((key, index)));
        Ok(index)
    }
}

/// A part's mesh with the texture coordinates that the renderer gives its finish, and no vertex colours.
fn with_finish_baked(scene: &Scene, part: PartId) -> Mesh {
    let (mut mesh, transform) = (Mesh::clone(scene.mesh_of(part)), &scene.part(part).transform);
    let to_world = normal_matrix(transform);
    for (vertex, &position) in mesh.attributes.iter_mut().zip(&mesh.positions) {
        let normal = (to_world * vertex.unit_normal()).normalize_or(Vec3::Y);
        (vertex.uv[0], vertex.colour) = (FinishMaterial::uv_at(transform, position, normal), [u16::MAX; 4]);
    }
    mesh
}

fn primitive(glb: &mut GlbBuilder, mesh: &Mesh, transform: &Affine3A, uv_sets: usize) -> Value {
    let floats = |shape: &str| json!({"componentType": FLOAT, "type": shape});
    let (positions, normal_transform): (Vec<_>, _) =
        (mesh.points(transform).collect(), normal_matrix(transform));
    let normals: Vec<_> = mesh
        .attributes
        .iter()
        .map(|point| (normal_transform * point.unit_normal()).normalize_or(Vec3::Y))
        .collect();
    let (mut position_accessor, bounds) = (floats("VEC3"), bounds_of(positions.iter().copied()));
    (position_accessor["min"], position_accessor["max"]) = (json!(bounds.mins), json!(bounds.maxs));
    let mut attributes = json!({
        "POSITION": glb.accessor(&positions, ARRAY_BUFFER, position_accessor),
        "NORMAL": glb.accessor(&normals, ARRAY_BUFFER, floats("VEC3")),
    });
    for set in 0..uv_sets {
        let uvs: Vec<_> = mesh
            .attributes
            .iter()
            .map(|point| point.uv[set])
            .map(|uv| if uv.is_finite() { uv } else { Vec2::ZERO })
            .collect();
        attributes[format!("TEXCOORD_{set}")] = glb.accessor(&uvs, ARRAY_BUFFER, floats("VEC2")).into();
    }
    if mesh.attributes.iter().any(|point| point.colour != [u16::MAX; 4]) {
        let colours: Vec<_> = mesh.attributes.iter().map(|point| point.colour).collect();
        attributes["COLOR_0"] = glb
            .accessor(
                &colours,
                ARRAY_BUFFER,
                json!({"componentType": UNSIGNED_SHORT, "normalized": true, "type": "VEC4"}),
            )
            .into();
    }
    let order = if transform.matrix3.determinant() < 0.0 { [0, 2, 1] } else { [0, 1, 2] };
    let corners = mesh.triangles.iter().flat_map(|triangle| order.map(|corner| triangle[corner]));
    let scalars = |kind: u32| json!({"componentType": kind, "type": "SCALAR"});
    let indices = match positions.len() < usize::from(u16::MAX) {
        true => glb.accessor(
            &corners.map(|corner| corner as u16).collect::<Vec<_>>(),
            ELEMENT_ARRAY_BUFFER,
            scalars(UNSIGNED_SHORT),
        ),
        false => glb.accessor(&corners.collect::<Vec<_>>(), ELEMENT_ARRAY_BUFFER, scalars(UNSIGNED_INT)),
    };
    json!({"attributes": attributes, "indices": indices})
}
