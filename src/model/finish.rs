//! Finishes: materials that the user puts on in place of a model's own.

use std::sync::Arc;

use glam::{Affine2, Affine3A, Quat, Vec2, Vec3, Vec3Swizzles, vec2};

use super::prepared::PreparedModel;
use super::{
    Material, Mesh, Model, ObjectKind, Part, PartId, Sampling, TextureBinding, TextureImage, TextureSlot,
    VertexAttributes,
};
use crate::math::{Pose, on_ground};
use crate::shader_constants::LEVEL_NORMAL_Y;

/// A veneer is drawn as a face that shares its plane with others, above the first two layers of those.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum VeneerLayer {
    Room = 2,
    Face = 3,
}

/// A colour or a picture, ready to be put on any part.
#[derive(Clone)]
pub struct FinishMaterial {
    /// No other finish has the same name.
    pub name: String,
    /// The colour is linear, and multiplies the picture.
    pub colour: Vec3,
    pub roughness: f32,
    /// The picture comes with the width of one repeat, in metres.
    pub picture: Option<(Arc<TextureImage>, f32)>,
}

/// A copy of a model in which some parts have a finish, each by its index in `finishes`. It shares all its geometry.
pub fn with_finishes(original: &Model, finishes: &[FinishMaterial], parts: &[(PartId, usize)]) -> Model {
    let mut model = original.clone();
    let mut materials = vec![None; finishes.len()];
    for &(part, finish) in parts {
        model.parts[part].material =
            *materials[finish].get_or_insert_with(|| add_finish(&mut model, &finishes[finish]));
    }
    model
}

fn add_finish(model: &mut Model, finish: &FinishMaterial) -> usize {
    let mut material = Material {
        name: finish.name.clone(),
        base_colour: finish.colour.extend(1.0),
        roughness: finish.roughness,
        double_sided: true,
        is_finish: true,
        ..Material::default()
    };
    if let Some((image, width)) = &finish.picture {
        let repeat = vec2(1.0, image.size[1] as f32 / image.size[0] as f32) * *width;
        material.textures[TextureSlot::BaseColour as usize] = Some(TextureBinding {
            image: model.images.len(),
            sampling: Sampling::default(),
            second_uv_set: false,
            transform: Affine2::from_scale(repeat.recip()),
        });
        model.images.push(Some(image.clone()));
    }
    model.materials.push(material);
    model.materials.len() - 1
}

/// A veneer of these triangles. A pattern on it starts at `corner`, and on a floor it runs
/// along X as turned by `yaw`.
pub fn veneer(triangles: &[[Vec3; 3]], layer: VeneerLayer, corner: Vec3, yaw: f32) -> Model {
    let pose = Pose::from_parts(corner, Quat::from_rotation_y(yaw));
    let positions = Vec::from_iter(triangles.iter().flatten().map(|&at| pose.inverse_transform_point(at)));
    let attributes = positions.as_chunks().0.iter().flat_map(|[a, b, c]| {
        let mut vertex = VertexAttributes::PLAIN;
        vertex.set_normal((b - a).cross(c - a));
        [vertex; 3]
    });
    let attributes = attributes.collect();
    let corners = (0..triangles.len() as u32).map(|i| [3 * i, 3 * i + 1, 3 * i + 2]).collect();
    let mut mesh = Mesh::new(positions, attributes, corners);
    let (all, bounds) = (0..triangles.len(), mesh.bounds);
    mesh.islands = vec![super::Island { triangles: all, bounds, thickness: None, is_solid: false }];

    let mut model = Model {
        meshes: vec![mesh.into()],
        materials: vec![Material { name: "Veneer".into(), ..Material::default() }],
        node_names: vec!["Finish".into()],
        ..Model::empty()
    };
    let transform = Affine3A::IDENTITY;
    let part = Part {
        mesh: 0,
        material: 0,
        node: 0,
        element: 0,
        transform,
        bounds,
        owner: None,
        is_backdrop: false,
    };
    model.add_movable("Finish".into(), "Covering", pose, &transform, vec![part], Vec::new());
    (model.objects[0].kind, model.bounds) = (ObjectKind::Veneer, bounds.transform_by(&pose));
    let mut prepared = PreparedModel::new(&model, &[]);
    prepared.cluster_instances.iter_mut().for_each(|instance| instance.layer = layer as u8);
    Model { prepared: Arc::new(prepared).into(), ..model }
}

impl FinishMaterial {
    /// The texture coordinates that a finish has at a vertex of a placed mesh. `shaders/surface.wgsl` does the same.
    pub fn uv_at(transform: &Affine3A, position: Vec3, normal: Vec3) -> Vec2 {
        let from_origin = transform.transform_vector3(position);
        let along = match normal.y.abs() > LEVEL_NORMAL_Y {
            true => transform.matrix3.x_axis.xz(),
            false => vec2(normal.z, -normal.x),
        };
        let along = on_ground(along).normalize_or(Vec3::X);
        vec2(from_origin.dot(along), from_origin.dot(along.cross(normal)))
    }
}
