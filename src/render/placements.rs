//! Where each model is drawn: all that one [`PosedModel`] does not share with the others of the same model.

use std::ops::Deref;
use std::rc::Rc;
use std::sync::Arc;

use anyhow::{Result, ensure};
use glam::Affine3A;
use rustc_hash::{FxHashMap, FxHashSet};

use super::resources::{BvhLeaf, GpuMaterial, GpuModel, MaterialFeatures, ModelCache};
use super::vertex_layout::InstanceData;
use crate::bvh::Bvh4;
use crate::math::{Aabb, Pose, transform_bounds};
use crate::model::prepared::{Cluster, ClusterInstance};
use crate::model::{Model, PartId};
use crate::render_scene::{FAINT, ObjectState, PosedModel, SELECTED_HIGHLIGHT, Tints};

/// Culling keeps a placement's index in this many bits.
pub const PLACEMENT_BITS: u32 = 16;

/// What a placement is known by from frame to frame, wherever it comes in the scene's list.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct PlacementKey {
    model: *const GpuModel,
    first_scene_part: Option<PartId>,
    casts_shadows: bool,
}

impl PlacementKey {
    fn of(posed: &PosedModel, model: &Rc<GpuModel>) -> Self {
        let &PosedModel { first_scene_part, casts_shadows, .. } = posed;
        Self { model: Rc::as_ptr(model), first_scene_part, casts_shadows }
    }
}

/// A [`PosedModel`] as it was last drawn.
pub struct DrawnModel {
    pub model: Rc<GpuModel>,
    /// The index of the first placement of the same model. Draws are sorted by it, so that copies are instanced.
    pub model_order: usize,
    /// See [`PosedModel::first_scene_part`].
    pub first_scene_part: Option<PartId>,
    pub casts_shadows: bool,
    pub is_only_reflected: bool,
    /// The model's, refitted to where its objects are now.
    pub bvh: Bvh4,
    /// Round all of it.
    pub bounds: Aabb,
    /// The scale of each object, about its own origin.
    pub scale: f32,
    /// The instance data for each part.
    instances: Vec<InstanceData>,
    /// Each object as `instances` has it.
    objects: Vec<ObjectState>,
    /// Each as `instances` has them.
    selected_elements: Vec<usize>,
    unseen_elements: Option<Arc<FxHashSet<usize>>>,
    faint_elements: Option<Arc<FxHashSet<usize>>>,
    tints: Option<Tints>,
    features: MaterialFeatures,
    key: PlacementKey,
}

impl DrawnModel {
    fn new(posed: &PosedModel, model: Rc<GpuModel>) -> Self {
        let (source, at_rest) = (&posed.model, ObjectState::at(Pose::IDENTITY));
        let bvh = model.prepared().bvh.clone();
        let mut placement = Self {
            model_order: 0,
            first_scene_part: posed.first_scene_part,
            casts_shadows: posed.casts_shadows,
            is_only_reflected: posed.is_only_reflected,
            bounds: bvh.total_bounds(),
            scale: 1.0,
            instances: source.parts.iter().map(|part| InstanceData::new(&part.transform, &at_rest)).collect(),
            objects: source.objects.iter().map(|object| ObjectState::at(object.authored_pose)).collect(),
            // A figure fades as the camera comes near it.
            features: if posed.first_scene_part.is_none() { model.features.fading() } else { model.features },
            selected_elements: Vec::new(),
            unseen_elements: None,
            faint_elements: None,
            tints: None,
            key: PlacementKey::of(posed, &model),
            bvh,
            model,
        };
        // A new placement was never drawn as authored, so it leaves no shadow there.
        placement.update(posed, &mut |_| {});
        placement
    }

    pub fn cluster_instance(&self, index: usize) -> &ClusterInstance {
        &self.model.prepared().cluster_instances[index]
    }

    pub fn cluster(&self, cluster_instance: usize) -> &Cluster {
        self.model.prepared().cluster(self.cluster_instance(cluster_instance))
    }

    pub fn instance_data(&self, cluster_instance: usize) -> &InstanceData {
        &self.instances[self.cluster_instance(cluster_instance).part]
    }

    pub fn material(&self, cluster_instance: usize) -> &GpuMaterial {
        &self.model.materials[self.model.part_materials[self.cluster_instance(cluster_instance).part]]
    }

    /// Glass casts none.
    pub fn casts_shadow(&self, cluster_instance: usize) -> bool {
        self.instance_data(cluster_instance).opacity != 0.0
            && !self.model.is_backdrop[self.cluster_instance(cluster_instance).part]
            && !self.material(cluster_instance).class.is_transparent
    }

    /// Reports all of itself, as when it comes or goes.
    fn report_shadow(&self, shadow_changed: &mut impl FnMut(&Aabb)) {
        if self.casts_shadows {
            shadow_changed(&self.bounds);
        }
    }

    /// Follows which of the building's fixed elements are selected, out of view, faint or tinted.
    fn update_fixed_parts(&mut self, posed: &PosedModel, shadow_changed: &mut impl FnMut(&Aabb)) {
        let PosedModel { selected_elements, unseen_elements, faint_elements, tints, model, .. } = posed;
        let address = |elements: &Option<Arc<_>>| elements.as_ref().map(Arc::as_ptr);
        if self.selected_elements == *selected_elements
            && address(&self.unseen_elements) == address(unseen_elements)
            && address(&self.faint_elements) == address(faint_elements)
            && self.tints.as_ref().map(Arc::as_ptr) == tints.as_ref().map(Arc::as_ptr)
        {
            return;
        }
        (self.selected_elements, self.unseen_elements) = (selected_elements.clone(), unseen_elements.clone());
        self.tints.clone_from(tints);
        self.faint_elements.clone_from(faint_elements);
        if faint_elements.is_some() {
            self.features = self.features.fading();
        }
        for (part, instance) in
            model.parts.iter().zip(&mut self.instances).filter(|(part, _)| part.owner.is_none())
        {
            let is_unseen = unseen_elements.as_ref().is_some_and(|unseen| unseen.contains(&part.element));
            let is_faint = faint_elements.as_ref().is_some_and(|faint| faint.contains(&part.element));
            let state = ObjectState {
                pose: Pose::IDENTITY,
                highlight: if selected_elements.contains(&part.element) { SELECTED_HIGHLIGHT } else { 0.0 },
                tint: tints.as_ref().and_then(|tints| tints.get(&part.element).copied()),
                opacity: f32::from(!is_unseen) * if is_faint { FAINT } else { 1.0 },
            };
            if instance.opacity != state.opacity {
                shadow_changed(&part.bounds);
            }
            *instance = InstanceData::new(&part.transform, &state);
        }
    }

    fn update(&mut self, posed: &PosedModel, shadow_changed: &mut impl FnMut(&Aabb)) {
        self.update_fixed_parts(posed, shadow_changed);
        self.is_only_reflected = posed.is_only_reflected;
        let is_resized = std::mem::replace(&mut self.scale, posed.scale) != posed.scale;
        for (object, (old, new)) in self.objects.iter_mut().zip(&posed.objects).enumerate() {
            if old == new && !is_resized {
                continue;
            }
            let (was_drawn, is_drawn) = (old.opacity != 0.0, new.opacity != 0.0);
            let has_moved = was_drawn != is_drawn || (is_drawn && (is_resized || old.pose != new.pose));
            if new.opacity > 0.0 && new.opacity < 1.0 {
                self.features = self.features.fading();
            }
            let resize = posed.resizing(&new.pose);
            for (part, transform) in posed.model.parts_at(object, &new.pose) {
                self.instances[part] = InstanceData::new(&(resize * transform), new);
            }
            let prepared = self.model.prepared();
            for &BvhLeaf { cluster_instance, slot } in &self.model.object_leaves[object] {
                let cluster_instance = &prepared.cluster_instances[cluster_instance];
                let transform = Affine3A::from_mat4(self.instances[cluster_instance.part].world_from_mesh());
                let bounds = transform_bounds(&prepared.cluster(cluster_instance).bounds, &transform);
                if has_moved && self.casts_shadows {
                    if was_drawn {
                        shadow_changed(&self.bvh.bounds(slot));
                    }
                    shadow_changed(&bounds);
                }
                self.bvh.refit(slot, bounds, &self.model.bvh_parents);
            }
            (*old, self.bounds) = (*new, self.bvh.total_bounds());
        }
    }
}

/// Whether it is worth a placement. Hidden furniture is not even uploaded.
///
/// What is no part of the scene always is, so that its first appearance uploads nothing.
pub fn needs_placement(posed: &PosedModel) -> bool {
    let Model { parts, .. } = &*posed.model;
    let is_shown = posed.objects.iter().any(|object| object.opacity != 0.0)
        || parts.iter().any(|part| part.owner.is_none());
    !parts.is_empty() && (is_shown || posed.first_scene_part.is_none())
}

/// The placements of a scene, in its order.
#[derive(Default)]
pub struct Placements(Vec<DrawnModel>);

impl Deref for Placements {
    type Target = [DrawnModel];

    fn deref(&self) -> &[DrawnModel] {
        &self.0
    }
}

impl Placements {
    /// Follows a scene, and reports each region where something that casts a shadow came or went.
    /// A model that is still being uploaded is left out, unless only its finishes are new: it then keeps the old ones.
    pub fn update(
        &mut self,
        scene: &[PosedModel],
        models: &ModelCache,
        mut shadow_changed: impl FnMut(&Aabb),
    ) -> Result<()> {
        let as_it_was = |posed: &PosedModel| {
            let prepared = posed.model.prepared.get()?;
            let is_same = |placement: &&DrawnModel| {
                placement.first_scene_part == posed.first_scene_part
                    && Arc::ptr_eq(&placement.model.geometry.prepared, prepared)
            };
            Some(&self.iter().find(is_same)?.model)
        };
        let shown = scene.iter().filter(|posed| needs_placement(posed));
        let shown: Vec<_> = shown
            .filter_map(|posed| Some((posed, models.get(&posed.model).or_else(|| as_it_was(posed))?.clone())))
            .collect();
        let keys = shown.iter().map(|(posed, model)| PlacementKey::of(posed, model));
        if !keys.eq(self.iter().map(|placement| placement.key)) {
            self.add_and_remove(&shown, &mut shadow_changed)?;
        }
        for (placement, (posed, _)) in self.0.iter_mut().zip(shown) {
            placement.update(posed, &mut shadow_changed);
        }
        Ok(())
    }

    pub fn features(&self) -> MaterialFeatures {
        self.iter().fold(MaterialFeatures::default(), |all, placement| all | placement.features)
    }

    /// Leaves one placement for each of `shown`. Those that are there already are kept as they are.
    fn add_and_remove(
        &mut self,
        shown: &[(&PosedModel, Rc<GpuModel>)],
        shadow_changed: &mut impl FnMut(&Aabb),
    ) -> Result<()> {
        let mut old: FxHashMap<PlacementKey, Vec<DrawnModel>> = FxHashMap::default();
        for placement in self.0.drain(..).rev() {
            old.entry(placement.key).or_default().push(placement);
        }
        let mut model_orders = FxHashMap::default();
        for (index, (posed, model)) in shown.iter().enumerate() {
            ensure!(index < 1 << PLACEMENT_BITS, "the scene has too many models to draw");
            let key = PlacementKey::of(posed, model);
            let placement = match old.get_mut(&key).and_then(Vec::pop) {
                Some(placement) => placement,
                None => {
                    let placement = DrawnModel::new(posed, model.clone());
                    placement.report_shadow(shadow_changed);
                    placement
                }
            };
            self.0.push(DrawnModel {
                model_order: *model_orders.entry(key.model).or_insert(index),
                ..placement
            });
        }
        old.values().flatten().for_each(|gone| gone.report_shadow(shadow_changed));
        Ok(())
    }
}
