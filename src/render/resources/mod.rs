//! Models on the GPU. Nothing here changes once it is uploaded, and nothing is uploaded twice.
//!
//! | What | Is shared by all that have the same |
//! | --- | --- |
//! | [`GpuModel`] | `Arc<Model>` |
//! | [`GpuGeometry`] | `Arc<PreparedModel>` |
//! | [`GpuMaterial`] | factors and textures |
//! | A texture | `Arc<Bitmap>` |
//!
//! So a chair that is taken out of a building uploads only its triangles, and a clone of a model with one material
//! changed uploads only that material.

mod geometry;
mod materials;
pub mod textures;

use std::rc::Rc;
use std::sync::Arc;

use anyhow::{Context, Result};

use self::geometry::GpuGeometry;
use self::materials::MaterialCache;
pub use self::materials::{GpuMaterial, MaterialFeatures};
use self::textures::{TextureCache, TextureUpload};
use super::handle_map::{HandleMap, WeakValueMap};
use crate::bvh::{Branch, BvhSlot};
use crate::gpu::{Commands, DescriptorSetLayout, Gpu};
use crate::model::Model;
use crate::model::prepared::PreparedModel;
use crate::render_scene::PosedModel;

/// The share of the GPU's memory that textures may take. A headset's runtime needs much of the rest.
const TEXTURE_MEMORY_SHARE: f64 = 0.4;

/// All that the placements of one model share.
pub struct GpuModel {
    pub geometry: Rc<GpuGeometry>,
    /// One for each of the model's materials.
    pub materials: Vec<Rc<GpuMaterial>>,
    pub features: MaterialFeatures,
    /// For each part.
    pub is_backdrop: Vec<bool>,
    /// The slot that holds each node of the model's BVH. The root's means nothing.
    pub bvh_parents: Vec<BvhSlot>,
    /// For each object, the leaves of the BVH that move with it.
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
    /// In bytes, for all the models of a scene together.
    pub texture_budget: u64,
    models: HandleMap<Model, Rc<GpuModel>>,
    uploads: HandleMap<Model, ModelUpload>,
    geometry: WeakValueMap<*const PreparedModel, GpuGeometry>,
    textures: TextureCache,
    materials: MaterialCache,
}

impl ModelCache {
    pub fn new(gpu: &Gpu, material_layout: &Rc<DescriptorSetLayout>) -> Self {
        Self {
            texture_budget: (gpu.adapter.memory_bytes as f64 * TEXTURE_MEMORY_SHARE) as u64,
            models: HandleMap::default(),
            uploads: HandleMap::default(),
            geometry: WeakValueMap::default(),
            textures: TextureCache::default(),
            materials: MaterialCache::new(material_layout),
        }
    }

    /// Uploads about `max_bytes` more of a model, and returns it once it is whole.
    ///
    /// Its new textures get what `neighbours`, the models that it will be drawn with, leave of the budget.
    pub fn upload(
        &mut self,
        commands: &mut Commands,
        model: &Arc<Model>,
        neighbours: impl FnOnce(&Self) -> Vec<Rc<GpuModel>>,
        max_bytes: usize,
    ) -> Result<Option<Rc<GpuModel>>> {
        if let Some(uploaded) = self.models.get(model) {
            return Ok(Some(uploaded.clone()));
        }
        let mut upload = match self.uploads.remove(model) {
            Some(upload) => upload,
            None => self.begin_upload(commands.gpu, model, &neighbours(self))?,
        };
        let mut sent = 0;
        while sent < max_bytes {
            if let Some(bytes) = upload.geometry.upload_next(commands, model)? {
                sent += bytes;
            } else if let Some(bytes) = self.textures.upload_next(commands, &mut upload.textures)? {
                sent += bytes;
            } else {
                let materials = self.materials.upload(commands, model, &self.textures)?;
                let uploaded = Rc::new(GpuModel::new(model, upload.geometry, materials));
                self.models.insert(model, uploaded.clone());
                return Ok(Some(uploaded));
            }
        }
        self.uploads.insert(model, upload);
        Ok(None)
    }

    /// Uploads whatever is missing of a model that is drawn among `scene`.
    pub fn upload_whole(
        &mut self,
        commands: &mut Commands,
        model: &Arc<Model>,
        scene: &[PosedModel],
    ) -> Result<Rc<GpuModel>> {
        let neighbours =
            |cache: &Self| scene.iter().filter_map(|posed| cache.models.get(&posed.model)).cloned().collect();
        self.upload(commands, model, neighbours, usize::MAX)?.context("the model is too large to upload")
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
        gpu: &Rc<Gpu>,
        model: &Model,
        neighbours: &[Rc<GpuModel>],
    ) -> Result<ModelUpload> {
        let prepared = model.prepared();
        let in_use =
            neighbours.iter().flat_map(|model| &model.materials).flat_map(|material| &material.textures);
        Ok(ModelUpload {
            geometry: self
                .geometry
                .get_or_try_insert(Arc::as_ptr(prepared), || GpuGeometry::new(gpu, prepared))?,
            textures: self.textures.begin_upload(gpu, model, in_use, self.texture_budget),
        })
    }
}
