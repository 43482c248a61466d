//! The node tree of the default scene, flattened, with transforms composed in `f64`.

use anyhow::{Context, Result, bail, ensure};
use glam::{DAffine3, DMat4, DQuat, DVec3};
use serde::Deserialize;
use serde_json::Value;

use super::document::{Document, item};

/// A node of the default scene. Parents come before their children.
pub struct Node {
    pub name: String,
    pub parent: Option<usize>,
    pub mesh: Option<usize>,
    /// To scene coordinates.
    pub transform: DAffine3,
    pub marks: Marks,
}

/// What a node's `extras` say of it.
#[derive(Clone, Copy, Default)]
pub struct Marks {
    pub movable: Option<bool>,
    pub floats: Option<bool>,
    pub door: Option<bool>,
    pub overhead: Option<bool>,
}

/// The gltf crate reads transforms as `f32`, which is decimetres out at survey coordinates.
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
        let rotation =
            self.rotation.filter(|q| q.length_squared() > 0.0).map_or(DQuat::IDENTITY, DQuat::normalize);
        let (scale, translation) = (self.scale.unwrap_or(DVec3::ONE), self.translation.unwrap_or_default());
        self.matrix.map_or(
            DAffine3::from_scale_rotation_translation(scale, rotation, translation),
            DAffine3::from_mat4,
        )
    }

    fn marks(&self) -> Marks {
        // Blender writes a custom property that is switched on as 1.
        let flag =
            |key| self.extras.get(key).and_then(|v: &Value| v.as_bool().or(v.as_f64().map(|n| n != 0.0)));
        Marks {
            movable: flag("movable"),
            floats: flag("floats"),
            door: flag("door"),
            overhead: flag("overhead"),
        }
    }
}

pub fn flatten(document: &Document, to_scene: DAffine3) -> Result<Vec<Node>> {
    let root = &document.root;
    let exact: ExactNodes = serde_json::from_slice(document.text).context("its nodes are not valid glTF")?;
    ensure!(!root.scenes.is_empty(), "it holds no scene");
    let scene = item(&root.scenes, root.scene.map_or(0, |scene| scene.value()), "scene")?;

    let mut nodes: Vec<Node> = Vec::new();
    let mut placed_at = vec![None; root.nodes.len()];
    let mut pending: Vec<_> = scene.nodes.iter().rev().map(|node| (node.value(), None)).collect();
    while let Some((index, parent)) = pending.pop() {
        let source = item(&root.nodes, index, "node")?;
        if let Some(earlier) = placed_at[index].replace(nodes.len()) {
            if std::iter::successors(parent, |&above: &usize| nodes[above].parent)
                .any(|above| above == earlier)
            {
                bail!("its nodes form a cycle: node {index} is its own ancestor");
            }
            bail!("node {index} has more than one parent, which would multiply the scene without limit");
        }
        let transform =
            parent.map_or(to_scene, |parent| nodes[parent].transform) * exact.nodes[index].transform();
        ensure!(transform.is_finite(), "the transform of node {index} is not finite");
        pending
            .extend(source.children.iter().flatten().rev().map(|child| (child.value(), Some(nodes.len()))));
        nodes.push(Node {
            name: source
                .name
                .clone()
                .filter(|name| !name.is_empty())
                .unwrap_or_else(|| format!("Node {index}")),
            parent,
            mesh: source.mesh.map(|mesh| mesh.value()),
            transform,
            marks: exact.nodes[index].marks(),
        });
    }
    Ok(nodes)
}
