//! A scene on the GPU, and where each of its parts is now.

use std::sync::Arc;

use anyhow::Result;
use glam::{Affine3A, Mat3};

use super::draws::Instance;
use super::geometry::Geometry;
use super::materials::Materials;
use super::pipelines::Pipelines;
use crate::bvh::{Branch, Bvh4};
use crate::gpu::Commands;
use crate::math::{Aabb, transform_bounds, union};
use crate::model::Model;
use crate::model::prepared::PreparedModel;
use crate::render_scene::{ObjectState, PosedModel};

pub struct GpuModel {
    pub geometry: Geometry,
    pub materials: Materials,
    /// Of the items, where they are now.
    pub tree: Bvh4,
    /// Of each object, about its own origin.
    pub scale: f32,
    prepared: Arc<PreparedModel>,
    /// For each part.
    instances: Vec<Instance>,
    is_backdrop: Vec<bool>,
    /// Each object as `instances` has it.
    shown: Vec<ObjectState>,
    /// The node and lane that hold each node; and each object's items, with theirs.
    parents: Vec<(usize, usize)>,
    items_of_object: Vec<Vec<(usize, (usize, usize))>>,
    casts_shadows: bool,
}

impl GpuModel {
    /// It cannot be drawn until [`Self::upload`] has finished.
    pub fn new(commands: &mut Commands, pipelines: &Pipelines, scene: &Model) -> Result<Self> {
        let prepared = scene.prepared().clone();
        let (mut parents, mut items_of_object) =
            (vec![(0, 0); prepared.bvh.nodes.len()], vec![Vec::new(); scene.objects.len()]);
        for (number, node) in prepared.bvh.nodes.iter().enumerate() {
            for lane in node.lanes() {
                match node.children[lane].branch() {
                    Branch::Node(child) => parents[child] = (number, lane),
                    Branch::Leaf(item) => {
                        let owner = scene.parts[prepared.cluster_instances[item].part].owner;
                        owner
                            .into_iter()
                            .for_each(|owner| items_of_object[owner].push((item, (number, lane))));
                    }
                }
            }
        }
        Ok(Self {
            geometry: Geometry::new(commands, scene)?,
            materials: Materials::new(commands, pipelines, scene)?,
            tree: prepared.bvh.clone(),
            instances: scene
                .parts
                .iter()
                .map(|part| Instance::new(&part.transform, &ObjectState::at(Default::default())))
                .collect(),
            is_backdrop: scene.parts.iter().map(|part| part.is_backdrop).collect(),
            shown: scene.objects.iter().map(|object| ObjectState::at(object.authored_pose)).collect(),
            prepared,
            parents,
            items_of_object,
            casts_shadows: true,
            scale: 1.0,
        })
    }

    /// Sends about this many bytes more. Returns whether all has been sent.
    pub fn upload(&mut self, commands: &mut Commands, scene: &Model, mut bytes: usize) -> Result<bool> {
        while bytes > 0 {
            let sent = match self.geometry.upload_more(commands, scene)? {
                Some(sent) => Some(sent),
                None => self.materials.upload_more(commands, scene)?,
            };
            let Some(sent) = sent else { return Ok(true) };
            bytes = bytes.saturating_sub(sent);
        }
        Ok(false)
    }

    pub fn prepared(&self) -> &PreparedModel {
        &self.prepared
    }

    pub fn instance(&self, item: usize) -> &Instance {
        &self.instances[self.prepared.cluster_instances[item].part]
    }

    pub fn casts_shadow(&self, item: usize) -> bool {
        let item = &self.prepared.cluster_instances[item];
        self.casts_shadows
            && self.instances[item.part].opacity > 0.0
            && !self.is_backdrop[item.part]
            && !self.materials.all[item.material].blends
    }

    /// Follows the snapshot, and reports each region where a shadow's caster came or went.
    pub fn update(&mut self, posed: &PosedModel, mut caster_changed: impl FnMut(&Aabb)) {
        self.casts_shadows = posed.casts_shadows;
        let is_resized = std::mem::replace(&mut self.scale, posed.scale) != posed.scale;
        for (object, (old, new)) in self.shown.iter_mut().zip(&posed.objects).enumerate() {
            if old == new && !is_resized {
                continue;
            }
            let (was_drawn, is_drawn) = (old.opacity > 0.0, new.opacity > 0.0);
            let moved = was_drawn != is_drawn || (is_drawn && (is_resized || old.pose != new.pose));
            let resize = Affine3A::from_mat3_translation(
                Mat3::IDENTITY * posed.scale,
                new.pose.translation * (1.0 - posed.scale),
            );
            for (part, transform) in posed.model.parts_at(object, &new.pose) {
                self.instances[part] = Instance::new(&(resize * transform), new);
            }
            for &(item, (mut node, mut lane)) in &self.items_of_object[object] {
                let item = &self.prepared.cluster_instances[item];
                let transform = Affine3A::from_mat4(self.instances[item.part].matrix());
                let mut bounds = transform_bounds(&self.prepared.cluster(item).bounds, &transform);
                if moved && posed.casts_shadows {
                    caster_changed(&self.tree.nodes[node].bounds(lane));
                    caster_changed(&bounds);
                }
                while bounds.extents().is_finite() && self.tree.nodes[node].bounds(lane) != bounds {
                    let holder = &mut self.tree.nodes[node];
                    holder.set_bounds(lane, &bounds);
                    if node > 0 {
                        bounds = union(holder.lanes().map(|lane| holder.bounds(lane)));
                        (node, lane) = self.parents[node];
                    }
                }
            }
            *old = *new;
        }
    }
}
