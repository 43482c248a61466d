//! Turns what survives culling into instanced, indirect draws, and records them in as few commands as a pass allows.

use std::ops::Range;
use std::ptr;

use anyhow::Result;
use glam::Vec3;

use super::culling::{VisibleCluster, face_culling};
use super::pipelines::{PassPipelines, PipelineKey};
use super::placements::DrawnModel;
use super::resources::GpuMaterial;
use super::vertex_layout::InstanceData;
use crate::gpu::{BufferSlice, Commands, DrawIndexedIndirect, FaceCulling, RenderPass};
use crate::light::FrameLight;
use crate::render_scene::View;
use crate::shader_constants::LAYER_SHARE;

/// Transparent things are sorted back to front within this many metres. Further ones stay in a few batches.
const SORT_DISTANCE: f32 = 40.0;

/// What the draws of a batch have in common.
#[derive(Clone, Copy, PartialEq)]
struct BatchKey {
    /// See [`Placement::model_order`].
    model_order: usize,
    material: usize,
    faces: FaceCulling,
    is_in_scene: bool,
}

/// A run of draws that one command can make, in any pass.
struct Batch {
    key: BatchKey,
    draws: Range<u32>,
}

/// Opaque things are drawn in any order, and transparent ones afterwards, back to front.
#[derive(Clone, Copy)]
pub enum RenderQueue {
    Opaque,
    Transparent,
}

/// The draws of one view of a scene. It is kept between frames for its capacity.
#[derive(Default)]
pub struct DrawList {
    instances: Vec<InstanceData>,
    draws: Vec<DrawIndexedIndirect>,
    opaque: Vec<Batch>,
    transparent: Vec<Batch>,
    /// Transparent clusters that have yet to be sorted, each after its distance.
    by_distance: Vec<(f32, VisibleCluster)>,
    /// The eye's position, or `None` for the sun, which sees no layers.
    eye: Option<Vec3>,
}

impl DrawList {
    pub fn fill_for_views(
        &mut self,
        placements: &[DrawnModel],
        visible: &[VisibleCluster],
        views: &[View],
        light: &FrameLight,
    ) {
        let eye = View::middle(views);
        let first_charts = light.solution.as_ref().map_or(&[][..], |solution| solution.first_charts());
        self.clear();
        self.eye = Some(eye);
        for &cluster in visible {
            let (placement, index) = (&placements[cluster.placement()], cluster.cluster_instance());
            let instance = placement.instance_data(index);
            if instance.opacity == 0.0 {
                continue;
            } else if placement.material(index).class.is_transparent || instance.opacity < 1.0 {
                let centre =
                    instance.world_from_mesh().transform_point3(placement.cluster(index).bounds.center());
                self.by_distance.push((centre.distance(eye).min(SORT_DISTANCE), cluster));
            } else {
                self.push(RenderQueue::Opaque, placement, cluster, first_charts);
            }
        }
        self.by_distance.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        for i in 0..self.by_distance.len() {
            let (_, cluster) = self.by_distance[i];
            self.push(RenderQueue::Transparent, &placements[cluster.placement()], cluster, first_charts);
        }
    }

    pub fn fill_for_shadows(&mut self, placements: &[DrawnModel], casters: &[VisibleCluster]) {
        self.clear();
        for &cluster in casters {
            let placement = &placements[cluster.placement()];
            if placement.instance_data(cluster.cluster_instance()).opacity != 0.0 {
                self.push(RenderQueue::Opaque, placement, cluster, &[]);
            }
        }
    }

    pub fn upload<'a>(
        &'a self,
        commands: &mut Commands,
        placements: &'a [DrawnModel],
    ) -> Result<UploadedDraws<'a>> {
        let (instances, draws) = (commands.stream(&self.instances)?, commands.stream(&self.draws)?);
        Ok(UploadedDraws { list: self, placements, instances, draws })
    }

    fn clear(&mut self) {
        self.instances.clear();
        self.draws.clear();
        self.opaque.clear();
        self.transparent.clear();
        self.by_distance.clear();
    }

    /// `first_charts` has the place in the lightmap of each of the scene's parts.
    fn push(
        &mut self,
        queue: RenderQueue,
        placement: &DrawnModel,
        cluster: VisibleCluster,
        first_charts: &[u32],
    ) {
        let index = cluster.cluster_instance();
        let cluster_instance = placement.cluster_instance(index);
        // A wall with one side stops the sun from either.
        let has_sides = self.eye.is_some() || cluster_instance.is_closed;
        let key = BatchKey {
            model_order: placement.model_order,
            material: placement.model.part_materials[cluster_instance.part],
            faces: if has_sides { face_culling(placement, index) } else { FaceCulling::NONE },
            is_in_scene: placement.first_scene_part.is_some(),
        };
        let batches = match queue {
            RenderQueue::Opaque => &mut self.opaque,
            RenderQueue::Transparent => &mut self.transparent,
        };
        if batches.last().is_none_or(|batch| batch.key != key) {
            let next = self.draws.len() as u32;
            batches.push(Batch { key, draws: next..next });
        }
        let batch = batches.last_mut().expect("there is one now");

        let triangles = &placement.cluster(index).levels[cluster.level()].triangles;
        let offset = placement.model.geometry.offsets[cluster_instance.mesh];
        let first_index = 3 * (offset.triangle as u32 + triangles.start);
        match self.draws.last_mut().filter(|draw| !batch.draws.is_empty() && draw.first_index == first_index)
        {
            Some(same_triangles) => same_triangles.instance_count += 1,
            None => {
                batch.draws.end += 1;
                self.draws.push(DrawIndexedIndirect {
                    index_count: 3 * triangles.len() as u32,
                    instance_count: 1,
                    first_index,
                    vertex_offset: offset.vertex as i32,
                    first_instance: self.instances.len() as u32,
                });
            }
        }
        let first_chart =
            placement.first_scene_part.and_then(|first| first_charts.get(first + cluster_instance.part));
        let instance = placement.instance_data(index).with_first_chart(first_chart.copied().unwrap_or(0));
        self.instances.push(match self.eye.filter(|_| cluster_instance.layer > 0) {
            Some(eye) => instance.pulled_towards(eye, LAYER_SHARE * f32::from(cluster_instance.layer)),
            None => instance,
        });
    }
}

/// What a pass is told of a batch.
#[derive(Clone, Copy)]
pub struct BatchInfo<'a> {
    pub material: &'a GpuMaterial,
    pub faces: FaceCulling,
    /// The batch is part of the building or its furniture, which the section box cuts.
    pub is_in_scene: bool,
}

impl<'a> BatchInfo<'a> {
    /// Drawn with its material, by a variant of the surface shader.
    pub fn shaded_by(self, pipeline: PipelineKey) -> DrawState<'a> {
        DrawState { pipeline, material: Some(self.material), faces: self.faces }
    }
}

/// How a pass draws a batch.
#[derive(Clone, Copy)]
pub struct DrawState<'a> {
    pub pipeline: PipelineKey,
    /// The material, or `None` if the pipeline reads none.
    pub material: Option<&'a GpuMaterial>,
    pub faces: FaceCulling,
}

impl PartialEq for DrawState<'_> {
    fn eq(&self, other: &Self) -> bool {
        let identity = |state: &Self| (state.pipeline, state.material.map(ptr::from_ref), state.faces);
        identity(self) == identity(other)
    }
}

/// A [`DrawList`] that the GPU can read.
pub struct UploadedDraws<'a> {
    list: &'a DrawList,
    placements: &'a [DrawnModel],
    instances: BufferSlice,
    draws: BufferSlice,
}

impl<'a> UploadedDraws<'a> {
    pub fn triangles(&self) -> u64 {
        let draws = self.list.draws.iter();
        draws.map(|draw| u64::from(draw.index_count / 3) * u64::from(draw.instance_count)).sum()
    }

    /// Draws a queue. Neighbouring batches of one model that are given the same state become one command.
    pub fn record(
        &self,
        pass: &mut RenderPass,
        pipelines: &PassPipelines,
        queue: RenderQueue,
        state_of: impl Fn(BatchInfo<'a>) -> DrawState<'a>,
    ) {
        let batches = match queue {
            RenderQueue::Opaque => &self.list.opaque,
            RenderQueue::Transparent => &self.list.transparent,
        };
        for of_one_model in batches.chunk_by(|a, b| a.key.model_order == b.key.model_order) {
            let model = &self.placements[of_one_model[0].key.model_order].model;
            let state = |&Batch { key: BatchKey { material, faces, is_in_scene, .. }, .. }: &Batch| {
                state_of(BatchInfo { material: &model.materials[material], faces, is_in_scene })
            };
            let geometry = &model.geometry;
            pass.bind_geometry(
                [geometry.positions.whole(), self.instances, geometry.shading.whole()],
                geometry.indices.whole(),
            );
            for run in of_one_model.chunk_by(|a, b| state(a) == state(b)) {
                let DrawState { pipeline, material, faces } = state(&run[0]);
                pipelines.bind(pass, pipeline, material.map(|material| &material.descriptor_set));
                pass.set_face_culling(faces);
                pass.draw_indirect(self.draws, run[0].draws.start..run[run.len() - 1].draws.end);
            }
        }
    }
}
