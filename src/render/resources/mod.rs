//! Models on the GPU. Nothing here changes once it is uploaded, and nothing is uploaded twice.
//!
//! | What | Is shared by all that have the same |
//! | --- | --- |
//! | [`GpuModel`] | `Arc<Model>` |
//! | [`GpuGeometry`] | `Arc<PreparedModel>` |
//! | [`GpuMaterial`] | factors and textures |
//! | A texture | `Arc<TextureImage>` |
//!
//! A chair that is taken out of a building therefore uploads only its triangles, and a clone of a model with one
//! material changed uploads only that material.

mod geometry;
mod materials;
mod texels;
pub mod textures;

use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use self::geometry::GpuGeometry;
use self::materials::MaterialCache;
pub use self::materials::{GpuMaterial, MaterialFeatures};
use self::textures::{TextureCache, TextureUpload};
use super::handle_map::{HandleMap, WeakValueMap};
use crate::bvh::{Branch, BvhSlot};
use crate::gpu::{Commands, DescriptorSetLayout, Gpu};
use crate::model::Model;
use crate::model::prepared::PreparedModel;

/// How much one frame may upload. A model that is not whole by then is drawn in a later one.
#[derive(Clone, Copy)]
pub struct UploadAllowance {
    /// This limit is passed by at most one texture, or one chunk of vertices.
    pub bytes: usize,
    /// How long to wait for a texture that is still being decoded.
    pub patience: Duration,
}

impl UploadAllowance {
    /// The allowance for a frame that someone is watching, and that must be on time.
    pub const STEADY: Self = Self { bytes: 4 << 20, patience: Duration::ZERO };
    /// The allowance for a window that has nothing to show yet. What is staged stays in memory for two frames, so it
    /// has a limit too.
    pub const EAGER: Self = Self { bytes: 16 << 20, patience: Duration::from_millis(300) };
}

/// All that the placements of one model share.
pub struct GpuModel {
    pub geometry: Rc<GpuGeometry>,
    /// The GPU's copy of each of the model's materials.
    pub materials: Vec<Rc<GpuMaterial>>,
    pub features: MaterialFeatures,
    /// Whether each part is a backdrop.
    pub is_backdrop: Vec<bool>,
    /// The material of each part. A finish changes this, and not the prepared model.
    pub part_materials: Vec<usize>,
    /// The slot that holds each node of the model's BVH. The root's means nothing.
    pub bvh_parents: Vec<BvhSlot>,
    /// The leaves of the BVH that move with each object.
    pub object_leaves: Vec<Vec<BvhLeaf>>,
}

/// Where a BVH holds one cluster instance.
#[derive(Clone, Copy)]
pub struct BvhLeaf {
    pub cluster_instance: usize,
    pub slot: BvhSlot,
}

impl GpuModel {
    fn new(model: &Model, geometry: Rc<GpuGeometry>, materials: Vec<Rc<GpuMaterial>>) -> Self {
        let prepared = model.prepared();
        let mut bvh_parents = vec![BvhSlot::new(0, 0); prepared.bvh.nodes.len()];
        let mut object_leaves = vec![Vec::new(); model.objects.len()];
        for (index, node) in prepared.bvh.nodes.iter().enumerate() {
            for slot in node.lanes().map(|lane| BvhSlot::new(index, lane)) {
                match prepared.bvh.branch(slot) {
                    Branch::Node(child) => bvh_parents[child] = slot,
                    Branch::Leaf(cluster_instance) => {
                        let part = &model.parts[prepared.cluster_instances[cluster_instance].part];
                        if let Some(owner) = part.owner {
                            object_leaves[owner].push(BvhLeaf { cluster_instance, slot });
                        }
                    }
                }
            }
        }
        let is_backdrop = model.parts.iter().map(|part| part.is_backdrop).collect();
        Self {
            geometry,
            materials,
            features: MaterialFeatures::of(model),
            is_backdrop,
            part_materials: model.parts.iter().map(|part| part.material).collect(),
            bvh_parents,
            object_leaves,
        }
    }

    pub fn prepared(&self) -> &PreparedModel {
        &self.geometry.prepared
    }
}

/// A model that is partly on the GPU.
struct ModelUpload {
    geometry: Rc<GpuGeometry>,
    textures: TextureUpload,
}

/// Every model on the GPU. Each stays for as long as anything holds its `Arc<Model>`.
pub struct ModelCache {
    models: HandleMap<Model, Rc<GpuModel>>,
    uploads: HandleMap<Model, ModelUpload>,
    geometry: WeakValueMap<*const PreparedModel, GpuGeometry>,
    pub textures: TextureCache,
    materials: MaterialCache,
}

impl ModelCache {
    pub fn new(gpu: &Gpu, material_layout: &Rc<DescriptorSetLayout>) -> Self {
        Self {
            models: HandleMap::default(),
            uploads: HandleMap::default(),
            geometry: WeakValueMap::default(),
            textures: TextureCache::new(&gpu.adapter),
            materials: MaterialCache::new(material_layout),
        }
    }

    /// Gives `None` until all of the model is uploaded.
    pub fn get(&self, model: &Arc<Model>) -> Option<&Rc<GpuModel>> {
        self.models.get(model)
    }

    /// Uploads more of a model, out of `allowance`. Returns whether it is whole.
    ///
    /// The model's new textures get what `neighbours`, the models that it will be drawn with, leave of the budget.
    pub fn upload(
        &mut self,
        commands: &mut Commands,
        model: &Arc<Model>,
        neighbours: impl FnOnce(&Self) -> Vec<Rc<GpuModel>>,
        allowance: &mut UploadAllowance,
    ) -> Result<bool> {
        if self.get(model).is_some() {
            return Ok(true);
        }
        let mut upload = match self.uploads.remove(model) {
            Some(upload) => upload,
            None => self.begin_upload(commands, model, &neighbours(self))?,
        };
        while allowance.bytes > 0 {
            let sent = match upload.geometry.upload_next(commands, model)? {
                None if upload.textures.remaining == 0 => {
                    let materials = self.materials.upload(commands, model, &self.textures)?;
                    self.models.insert(model, Rc::new(GpuModel::new(model, upload.geometry, materials)));
                    return Ok(true);
                }
                None => self.textures.upload_next(commands, &mut upload.textures, allowance.patience)?,
                sent => sent,
            };
            let Some(sent) = sent else { break };
            allowance.bytes = allowance.bytes.saturating_sub(sent);
        }
        self.uploads.insert(model, upload);
        Ok(false)
    }

    /// Frees the models that have been dropped, and whatever only they used.
    pub fn free_unused(&mut self) {
        if self.models.prune() | self.uploads.prune() {
            self.geometry.prune();
            self.materials.prune();
            self.textures.prune();
        }
    }

    fn begin_upload(
        &mut self,
        commands: &mut Commands,
        model: &Model,
        neighbours: &[Rc<GpuModel>],
    ) -> Result<ModelUpload> {
        let prepared = model.prepared();
        let in_use =
            neighbours.iter().flat_map(|model| &model.materials).flat_map(|material| &material.textures);
        Ok(ModelUpload {
            geometry: self
                .geometry
                .get_or_try_insert(Arc::as_ptr(prepared), || GpuGeometry::new(commands.gpu, prepared))?,
            textures: self.textures.begin_upload(commands, model, in_use)?,
        })
    }
}
