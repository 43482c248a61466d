//! The node tree of the default scene, flattened, with transforms composed in `f64`.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use glam::{Affine3A, DAffine3, DMat4, DQuat, DVec3, Mat4, Quat, Vec3};
use gltf::json::{self, Index};
use serde::Deserialize;
use serde_json::Value;

use super::accessor;
use super::document::{Document, item};
use super::extensions::{self, INSTANCING, LIGHTS};
use crate::formats::limits;
use crate::model::authored::{AuthoredNode, CameraNode, Marks};

/// The name of the property set that holds a node's `extras`.
const EXTRAS_SET: &str = "extras";

/// The default scene's nodes, and what is attached to them. A node is known by its index in `nodes`.
#[derive(Default)]
pub struct FlatScene {
    pub nodes: Vec<AuthoredNode>,
    pub cameras: Vec<CameraNode>,
    /// Each node that has a mesh, with that mesh's index in the file.
    pub meshes: Vec<(usize, usize)>,
    /// Each node that has a light, with that light's index in the file.
    pub lights: Vec<(usize, usize)>,
    /// The joint matrices of each skinned node, which take vertices to that node's frame.
    pub skins: HashMap<usize, Vec<Affine3A>>,
}

/// The file's nodes again. The gltf crate reads transforms as `f32`, which is decimetres out at survey coordinates.
#[derive(Deserialize)]
struct ExactNodes {
    #[serde(default)]
    nodes: Vec<ExactNode>,
}

#[derive(Deserialize)]
struct ExactNode {
    matrix: Option<DMat4>,
    translation: Option<DVec3>,
    rotation: Option<DQuat>,
    scale: Option<DVec3>,
    #[serde(default)]
    extras: Value,
}

impl ExactNode {
    fn transform(&self) -> DAffine3 {
        let (scale, rotation) = (self.scale.unwrap_or(DVec3::ONE), self.rotation.unwrap_or_default());
        self.matrix.map_or_else(
            || compose(scale, rotation, self.translation.unwrap_or_default()),
            DAffine3::from_mat4,
        )
    }
}

/// A node that is yet to be visited.
struct PendingNode {
    /// The node's index in the file.
    index: usize,
    /// The parent's index in the flattened scene.
    parent: Option<usize>,
    depth: usize,
}

pub fn flatten(document: &Document) -> Result<FlatScene> {
    let root = &document.root;
    ensure!(root.nodes.len() <= limits::NODES, "it has more than {} nodes", limits::NODES);
    let mut exact: ExactNodes =
        serde_json::from_slice(document.text).context("its nodes are not valid glTF")?;
    ensure!(!root.scenes.is_empty(), "it holds no scene");
    let roots = &item(&root.scenes, root.scene.map_or(0, |scene| scene.value()), "scene")?.nodes;
    let mesh_names: Vec<_> =
        root.meshes.iter().map(|mesh| non_empty(&mesh.name).map(Arc::<str>::from)).collect();

    let mut scene = FlatScene::default();
    let mut flat_index = vec![None; root.nodes.len()];
    let mut pending: Vec<_> =
        roots.iter().rev().map(|node| PendingNode { index: node.value(), parent: None, depth: 1 }).collect();
    while let Some(PendingNode { index, parent, depth }) = pending.pop() {
        let (source, here) = (item(&root.nodes, index, "node")?, scene.nodes.len());
        if let Some(earlier) = flat_index[index].replace(here) {
            let mut ancestors = std::iter::successors(parent, |&ancestor| scene.nodes[ancestor].parent);
            ensure!(
                ancestors.all(|ancestor| ancestor != earlier),
                "its nodes form a cycle: node {index} is its own ancestor"
            );
            bail!("node {index} has more than one parent, which would multiply the scene without limit");
        }
        ensure!(depth <= limits::DEPTH, "its nodes are nested more than {} deep", limits::DEPTH);
        let transform = parent.map_or(DAffine3::IDENTITY, |parent| scene.nodes[parent].transform)
            * exact.nodes[index].transform();
        ensure!(transform.is_finite(), "the transform of node {index} is not finite");
        let children = source.children.as_deref().unwrap_or_default();
        let pending_child =
            |child: &Index<_>| PendingNode { index: child.value(), parent: Some(here), depth: depth + 1 };
        pending.extend(children.iter().rev().map(pending_child));

        let (name, mesh) = (non_empty(&source.name), source.mesh.map(|mesh| mesh.value()));
        let extras = fields(exact.nodes[index].extras.take());
        scene.nodes.push(AuthoredNode {
            name: name.map_or_else(|| format!("Node {index}").into(), Arc::from),
            is_named: name.is_some(),
            type_name: mesh.and_then(|mesh| mesh_names.get(mesh)?.clone()),
            parent,
            has_one_child: children.len() == 1,
            transform,
            marks: Marks::named_in(&extras),
            properties: (!extras.is_empty()).then(|| (EXTRAS_SET.into(), extras)).into_iter().collect(),
            element: None,
        });
        let light = source.extensions.as_ref().and_then(|e| e.others.get(LIGHTS)?["light"].as_u64());
        scene.lights.extend(light.map(|light| (here, light as usize)));
        scene.cameras.extend(source.camera.map(|camera| {
            let own_name = root.cameras.get(camera.value()).and_then(|camera| non_empty(&camera.name));
            CameraNode { node: here, name: name.or(own_name).unwrap_or("Camera").to_owned() }
        }));

        let room_left = limits::PARTS.saturating_sub(here);
        let Some(instances) =
            instances(document, source, room_left).with_context(|| format!("node {index}"))?
        else {
            scene.meshes.extend(mesh.map(|mesh| (here, mesh)));
            continue;
        };
        // Each is a thing of its own, with the node's name and marks.
        for instance in instances {
            scene.meshes.extend(mesh.map(|mesh| (scene.nodes.len(), mesh)));
            scene.nodes.push(AuthoredNode { transform: transform * instance, ..scene.nodes[here].clone() });
        }
    }
    scene.skins = skins(document, &scene.nodes, &flat_index)?;
    Ok(scene)
}

fn non_empty(name: &Option<String>) -> Option<&str> {
    name.as_deref().filter(|name| !name.is_empty())
}

/// A rotation of length zero, which some exporters write, counts as none.
fn compose(scale: DVec3, rotation: DQuat, translation: DVec3) -> DAffine3 {
    let rotation = if rotation.length_squared() > 0.0 { rotation.normalize() } else { DQuat::IDENTITY };
    DAffine3::from_scale_rotation_translation(scale, rotation, translation)
}

/// `extras` may be any JSON. What is not an object is kept under the name `value`.
fn fields(extras: Value) -> BTreeMap<String, Value> {
    match extras {
        Value::Null => BTreeMap::new(),
        Value::Object(fields) => fields.into_iter().collect(),
        other => [("value".to_owned(), other)].into(),
    }
}

/// The transforms of the copies that a node draws in place of its one mesh. `None` if it is not instanced.
fn instances(document: &Document, node: &json::Node, limit: usize) -> Result<Option<Vec<DAffine3>>> {
    #[derive(Deserialize)]
    struct Instancing {
        attributes: HashMap<String, Index<json::Accessor>>,
    }
    let unparsed = node.extensions.as_ref().map(|e| &e.others);
    let Some(Instancing { attributes }) = extensions::parse(unparsed, INSTANCING)? else { return Ok(None) };
    let mut count = 0;
    for index in attributes.values() {
        count = count.max(item(&document.root.accessors, index.value(), "accessor")?.count.0 as usize);
    }
    ensure!(count <= limit, "it places more than {} instances", limits::PARTS);
    let read = |name: &str, default: [f32; 4]| {
        let mut values = attributes
            .get(name)
            .map_or(Ok(Vec::new()), |&index| accessor::vectors(document, index, default))?;
        values.resize(count, default);
        anyhow::Ok(values)
    };
    let scales = read("SCALE", [1.0; 4])?;
    let rotations = read("ROTATION", Quat::IDENTITY.into())?;
    let translations = read("TRANSLATION", [0.0; 4])?;
    let vector = |values: &[f32]| Vec3::from_slice(values).as_dvec3();
    let transform = |i: usize| {
        compose(vector(&scales[i]), Quat::from_array(rotations[i]).as_dquat(), vector(&translations[i]))
    };
    Ok(Some((0..count).map(transform).collect()))
}

/// Each skin as its joints stand, with no animation. `flat_index` says where each of the file's nodes is in `nodes`.
fn skins(
    document: &Document,
    nodes: &[AuthoredNode],
    flat_index: &[Option<usize>],
) -> Result<HashMap<usize, Vec<Affine3A>>> {
    let (mut skins, mut joint_count) = (HashMap::new(), 0);
    for (source, &node) in document.root.nodes.iter().zip(flat_index) {
        let Some((skin, node)) = source.skin.zip(node) else { continue };
        let skin = item(&document.root.skins, skin.value(), "skin")?;
        joint_count += skin.joints.len();
        ensure!(joint_count <= limits::PARTS, "its skins have more than {} joints", limits::PARTS);
        let identity = Mat4::IDENTITY.to_cols_array();
        let inverse_binds = skin
            .inverse_bind_matrices
            .map_or(Ok(Vec::new()), |index| accessor::vectors(document, index, identity))?;
        let to_node = nodes[node].transform.inverse();
        let joints = skin.joints.iter().enumerate().map(|(i, joint)| {
            // A joint outside the scene leaves its vertices alone.
            let Some(&Some(joint)) = flat_index.get(joint.value()) else { return Affine3A::IDENTITY };
            let inverse_bind = Mat4::from_cols_array(inverse_binds.get(i).unwrap_or(&identity));
            (to_node * nodes[joint].transform).as_affine3a() * Affine3A::from_mat4(inverse_bind)
        });
        skins.insert(node, joints.collect());
    }
    Ok(skins)
}
