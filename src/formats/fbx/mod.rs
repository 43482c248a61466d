//! FBX, and OBJ with MTL. ufbx parses both into one kind of scene.

mod materials;
mod obj;

use std::collections::hash_map::Entry;

use anyhow::{Result, anyhow, ensure};
use glam::{DAffine3, DVec2, DVec3, DVec4, FloatExt};
use rustc_hash::FxHashMap;
use serde_json::{Value, json};
use ufbx::{CoordinateAxis, ErrorType, FileFormat, LoadOpts, ProgressResult, PropFlags, PropType};

pub use self::obj::{read as read_obj, recognises as recognises_obj};
use super::builder::{Corner, MeshBuilder, ModelBuilder, origin_near};
use super::resources::Resources;
use super::{Progress, limits, phong};
use crate::model::authored::{AuthoredModel, CameraNode, Marks, MeshInstance};

/// The progress that has been made when the file is parsed.
const PARSED: f32 = 0.25;
/// An FBX file that is text names itself within this many bytes.
const HEAD_BYTES: usize = 4096;
/// The name of the property set that holds a node's user properties.
const USER_SET: &str = "User properties";
const MISSING_VERTEX: &str = "a face uses a vertex that does not exist";

/// One of the file's meshes, as one of ours for each of its materials.
struct SplitMesh {
    origin: DVec3,
    /// Each mesh, with its place in the list of materials that a node gives.
    pieces: Vec<(usize, usize)>,
}

pub fn recognises(bytes: &[u8]) -> bool {
    let head = String::from_utf8_lossy(&bytes[..bytes.len().min(HEAD_BYTES)]);
    head.starts_with("Kaydara FBX Binary") || head.contains("FBXHeaderExtension:")
}

pub fn read(bytes: &[u8], resources: Resources, progress: &Progress) -> Result<AuthoredModel> {
    let scene = parse(without_byte_order_mark(bytes), FileFormat::Fbx, &[], progress)?;
    let has_linear_colours = phong::writes_linear_colours(&scene.metadata.creator);
    let mut model = convert(&scene, has_linear_colours, resources, progress)?;
    model.metres_per_unit =
        Some(scene.settings.unit_meters).filter(|metres| metres.is_normal() && *metres > 0.0);
    model.z_up = match scene.settings.axes.up {
        CoordinateAxis::PositiveY => Some(false),
        CoordinateAxis::PositiveZ => Some(true),
        _ => None,
    };
    Ok(model)
}

/// `mtl` is the text of an OBJ file's materials. ufbx itself opens no file.
fn parse(bytes: &[u8], format: FileFormat, mtl: &[u8], progress: &Progress) -> Result<ufbx::SceneRoot> {
    let report = |done: &ufbx::Progress| match progress
        .advance_to(PARSED * (done.bytes_read as f32 / bytes.len() as f32).min(1.0))
    {
        Ok(()) => ProgressResult::Continue,
        Err(_) => ProgressResult::Cancel,
    };
    let within_limit =
        || ufbx::AllocatorOpts { memory_limit: limits::BUFFER_BYTES as usize, ..Default::default() };
    let settings = LoadOpts {
        file_format: format,
        obj_mtl_data: ufbx::BlobOpt::Ref(mtl),
        temp_allocator: within_limit(),
        result_allocator: within_limit(),
        node_depth_limit: limits::DEPTH as u32,
        // In OBJ, some faces of a mesh may have texture coordinates or normals while others have none.
        index_error_handling: ufbx::IndexErrorHandling::NoIndex,
        geometry_transform_handling: ufbx::GeometryTransformHandling::HelperNodes,
        target_camera_axes: ufbx::CoordinateAxes::right_handed_y_up(),
        ignore_animation: true,
        generate_missing_normals: true,
        use_blender_pbr_material: true,
        progress_cb: ufbx::ProgressCb::Ref(&report),
        ..LoadOpts::default()
    };
    let name = if format == FileFormat::Obj { "OBJ" } else { "FBX" };
    ufbx::load_memory(bytes, settings).map_err(|error| match error.type_ {
        ErrorType::TruncatedFile => anyhow!("the {name} file is cut short"),
        ErrorType::MemoryLimit => anyhow!("it unpacks to more than {} GiB", limits::BUFFER_BYTES >> 30),
        ErrorType::NodeDepthLimit => anyhow!("its nodes are nested more than {} deep", limits::DEPTH),
        ErrorType::BadIndex => anyhow!("the {name} file is damaged: {MISSING_VERTEX}"),
        _ => anyhow!("the {name} file is damaged or cut short: {} {}", error.description, error.info()),
    })
}

fn convert(
    scene: &ufbx::Scene,
    has_linear_colours: bool,
    resources: Resources,
    progress: &Progress,
) -> Result<AuthoredModel> {
    let mut builder = ModelBuilder::default();
    let mut meshes: FxHashMap<u32, SplitMesh> = FxHashMap::default();
    let mut pending: Vec<(&ufbx::Node, _, _)> =
        scene.root_node.children.iter().rev().map(|node| (&**node, None, true)).collect();
    while let Some((source, parent, is_parent_shown)) = pending.pop() {
        let node = builder.add_node(&source.element.name, parent, affine(&source.node_to_world))?;
        // A hidden group hides all that is in it, but for what says that it does not inherit that.
        let inherits = ufbx::find_prop(&source.element.props, "Visibility Inheritance")
            .is_none_or(|own| own.value_int != 0);
        let is_shown = source.visible && (is_parent_shown || !inherits);
        pending.extend(source.children.iter().rev().map(|child| (&**child, Some(node), is_shown)));
        let properties = user_properties(source);
        builder.model.nodes[node].marks = Marks::named_in(&properties);
        builder.model.nodes[node].properties =
            (!properties.is_empty()).then(|| (USER_SET.into(), properties)).into_iter().collect();
        if source.camera.is_some() {
            builder.model.cameras.push(CameraNode { node, name: builder.model.nodes[node].name.to_string() });
        }
        let Some(mesh) = source.mesh.as_deref().filter(|_| is_shown) else { continue };
        let SplitMesh { origin, pieces } = &*match meshes.entry(mesh.element.typed_id) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(split(mesh, &mut builder)?),
        };
        builder.model.nodes[node].transform *= DAffine3::from_translation(*origin);
        builder.model.nodes[node].type_name =
            Some(&*mesh.element.name).filter(|name| !name.is_empty()).map(Into::into);
        for &(mesh, slot) in pieces {
            let material = source
                .materials
                .get(slot)
                .map_or(scene.materials.len(), |material| material.element.typed_id as usize);
            builder.add_instance(MeshInstance { node, mesh, material })?;
        }
        progress.advance_to(PARSED.lerp(phong::MESHES_READ, node as f32 / scene.nodes.len() as f32))?;
    }
    let mut model = builder.finish();
    let materials =
        scene.materials.iter().map(|material| materials::read(material, has_linear_colours)).collect();
    phong::add_materials(&mut model, materials, has_linear_colours, resources, progress)?;
    Ok(model)
}

fn split(mesh: &ufbx::Mesh, builder: &mut ModelBuilder) -> Result<SplitMesh> {
    let mut indices = mesh.vertex_position.indices.iter();
    ensure!(
        indices.all(|&index| (index as usize) < mesh.vertex_position.values.len()),
        "it is damaged: {MISSING_VERTEX}"
    );
    let origin = origin_near(mesh.vertices.first().copied().map_or(DVec3::ZERO, vector));
    let (mut pieces, mut corners) = (Vec::new(), vec![0; 3 * mesh.max_face_triangles]);
    for (slot, part) in mesh.material_parts.iter().enumerate() {
        let mut built = MeshBuilder::about(origin);
        for face in part
            .face_indices
            .iter()
            .map(|&face| mesh.faces[face as usize])
            .filter(|face| face.num_indices >= 3)
        {
            let triangles = ufbx::triangulate_face(&mut corners, mesh, face) as usize;
            corners[..3 * triangles]
                .iter()
                .try_for_each(|&index| built.push(corner(mesh, index as usize)))?;
        }
        pieces.extend(builder.add_mesh(built)?.map(|mesh| (mesh, slot)));
    }
    Ok(SplitMesh { origin, pieces })
}

fn corner(mesh: &ufbx::Mesh, index: usize) -> Corner {
    fn at<T: Copy>(values: &[T], indices: &[u32], index: usize) -> Option<T> {
        values.get(*indices.get(index)? as usize).copied()
    }
    let (normals, uvs, colours) = (&mesh.vertex_normal, &mesh.vertex_uv, &mesh.vertex_color);
    // In these formats a material is not multiplied by vertex colours, which then often hold other data.
    let colour = at(&colours.values, &colours.indices, index).filter(|_| mesh.materials.is_empty());
    Corner {
        position: vector(mesh.vertex_position[index]),
        normal: at(&normals.values, &normals.indices, index).map(vector),
        uv: at(&uvs.values, &uvs.indices, index).map(|uv| DVec2::new(uv.x, uv.y)),
        colour: colour.map(|colour| DVec4::new(colour.x, colour.y, colour.z, 1.0)),
    }
}

fn user_properties(node: &ufbx::Node) -> std::collections::BTreeMap<String, Value> {
    let own =
        node.element.props.props.iter().filter(|property| property.flags.has_any(PropFlags::USER_DEFINED));
    let value = |property: &ufbx::Prop| match property.type_ {
        PropType::Boolean => json!(property.value_int != 0),
        PropType::Integer => json!(property.value_int),
        PropType::Number | PropType::Distance => json!(property.value_vec4.x),
        _ => json!(&*property.value_str),
    };
    own.map(|property| (property.name.to_string(), value(property))).collect()
}

fn vector(value: ufbx::Vec3) -> DVec3 {
    DVec3::new(value.x, value.y, value.z)
}

fn affine(m: &ufbx::Matrix) -> DAffine3 {
    DAffine3::from_cols_array(&[
        m.m00, m.m10, m.m20, m.m01, m.m11, m.m21, m.m02, m.m12, m.m22, m.m03, m.m13, m.m23,
    ])
}

/// A text editor may add one, which ufbx takes for damage.
/// The text is not decoded, since names in any code page must match between the two files.
fn without_byte_order_mark(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes)
}
