//! What survives culling, as indirect draws in batches, and the recording of those batches.

use std::ops::Range;

use anyhow::Result;
use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Mat4, Vec3};

use super::culling::Choice;
use super::model::GpuModel;
use super::pipelines::{Kind, PassPipelines};
use crate::gpu::{Commands, Pass, Slice};
use crate::model::prepared::ClusterInstance;
use crate::render_scene::ObjectState;

/// In metres.
const SORTED_WITHIN: f32 = 40.0;

/// See `Placement` in `shaders/mesh.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Instance {
    rows: [[f32; 4]; 3],
    pub highlight: f32,
    pub opacity: f32,
    pub first_sheet: u32,
}

impl Instance {
    pub fn new(transform: &Affine3A, shown: &ObjectState) -> Self {
        let matrix = Mat4::from(*transform);
        Self {
            rows: [0, 1, 2].map(|row| matrix.row(row).into()),
            highlight: shown.highlight,
            opacity: shown.opacity,
            first_sheet: 0,
        }
    }

    pub fn matrix(&self) -> Mat4 {
        Mat4::from_cols(self.rows[0].into(), self.rows[1].into(), self.rows[2].into(), glam::Vec4::W)
            .transpose()
    }
}

/// `VkDrawIndexedIndirectCommand`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Draw {
    indices: u32,
    instances: u32,
    first_index: u32,
    first_vertex: i32,
    first_instance: u32,
}

/// Draws that one command can run.
struct Batch {
    material: usize,
    culls_backs: bool,
    mirrored: bool,
    draws: Range<u32>,
}

#[derive(Default)]
pub struct DrawList {
    /// Filled by culling.
    pub chosen: Vec<Choice>,
    /// Only what is inside the frame's box is drawn.
    pub is_cut_open: bool,
    instances: Vec<Instance>,
    draws: Vec<Draw>,
    opaque: Vec<Batch>,
    blended: Vec<Batch>,
    /// Blended items, and how far away each is.
    unsorted: Vec<(f32, Choice)>,
}

impl DrawList {
    /// `first_sheets` has each part's place in the light's layout, if the model is in it.
    pub fn for_eyes(&mut self, model: &GpuModel, eye: Vec3, first_sheets: &[u32]) {
        self.clear();
        for i in 0..self.chosen.len() {
            let choice = self.chosen[i];
            let (item, instance) =
                (&model.prepared().cluster_instances[choice.item()], model.instance(choice.item()));
            if model.materials.all[item.material].blends || instance.opacity < 1.0 {
                let middle =
                    instance.matrix().transform_point3(model.prepared().cluster(item).bounds.center());
                // Far glass is sorted roughly, so that it stays in a few batches.
                self.unsorted.push((middle.distance(eye).min(SORTED_WITHIN), choice));
            } else {
                self.add(model, choice, false, first_sheets);
            }
        }
        self.unsorted.sort_by(|a, b| b.0.total_cmp(&a.0));
        for i in 0..self.unsorted.len() {
            self.add(model, self.unsorted[i].1, true, first_sheets);
        }
    }

    pub fn for_sun(&mut self, model: &GpuModel) {
        self.clear();
        (0..self.chosen.len()).for_each(|i| self.add(model, self.chosen[i], false, &[]));
    }

    pub fn upload<'a>(&'a self, commands: &mut Commands, model: &'a GpuModel) -> Result<Drawing<'a>> {
        Ok(Drawing {
            list: self,
            model,
            instances: commands.stream(&self.instances)?,
            draws: commands.stream(&self.draws)?,
        })
    }

    fn clear(&mut self) {
        self.instances.clear();
        self.draws.clear();
        self.opaque.clear();
        self.blended.clear();
        self.unsorted.clear();
    }

    fn add(&mut self, model: &GpuModel, choice: Choice, blends: bool, first_sheets: &[u32]) {
        let item @ &ClusterInstance { material, culls_backs, mirrored, .. } =
            &model.prepared().cluster_instances[choice.item()];
        let (_, triangles) = &model.prepared().cluster(item).levels[choice.level()];
        let ([first_vertex, first_triangle], end) =
            (model.geometry.starts[item.mesh], self.draws.len() as u32);
        let first_index = 3 * (first_triangle as u32 + triangles.start);
        let batches = if blends { &mut self.blended } else { &mut self.opaque };
        if batches.last().is_none_or(|batch| {
            (batch.material, batch.culls_backs, batch.mirrored) != (material, culls_backs, mirrored)
        }) {
            batches.push(Batch { material, culls_backs, mirrored, draws: end..end });
        }
        let batch = batches.last_mut().expect("there is one now");
        match self.draws.last_mut().filter(|draw| !batch.draws.is_empty() && draw.first_index == first_index)
        {
            Some(same_triangles) => same_triangles.instances += 1,
            None => {
                batch.draws.end += 1;
                self.draws.push(Draw {
                    indices: 3 * triangles.len() as u32,
                    instances: 1,
                    first_index,
                    first_vertex: first_vertex as i32,
                    first_instance: self.instances.len() as u32,
                });
            }
        }
        let first_sheet = first_sheets.get(item.part).copied().unwrap_or(0);
        self.instances.push(Instance { first_sheet, ..*model.instance(choice.item()) });
    }
}

/// A list that the GPU can read.
pub struct Drawing<'a> {
    list: &'a DrawList,
    model: &'a GpuModel,
    instances: Slice,
    draws: Slice,
}

impl Drawing<'_> {
    pub fn triangles(&self) -> u64 {
        self.list.draws.iter().map(|draw| u64::from(draw.indices / 3) * u64::from(draw.instances)).sum()
    }

    /// The opaque parts' depth, from the eyes or through the sun's projection.
    pub fn depth(&self, pass: &mut Pass, pipelines: &PassPipelines, sun: Option<&Mat4>) {
        let (materials, from_sun) = (&self.model.materials.all, sun.is_some());
        // Only cut-outs need their material here, so most batches join their neighbours.
        let state = |batch: &Batch| {
            let material = &materials[batch.material];
            let culls = !from_sun && batch.culls_backs;
            (
                (material.cuts_out || self.list.is_cut_open).then_some(batch.material),
                culls,
                culls && batch.mirrored,
            )
        };
        self.bind_geometry(pass);
        for run in self.list.opaque.chunk_by(|a, b| state(a) == state(b)) {
            let (cut_out, culls, mirrored) = state(&run[0]);
            match cut_out {
                Some(material) => pipelines.bind(
                    pass,
                    Kind::CutOut { from_sun },
                    Some(&self.model.materials.sets[material]),
                ),
                None => pipelines.bind(pass, Kind::Depth { from_sun }, None),
            }
            pass.push(sun.unwrap_or(&Mat4::IDENTITY));
            pass.cull(culls, mirrored);
            pass.draw_indirect(self.draws, run[0].draws.start..run[run.len() - 1].draws.end);
        }
    }

    pub fn opaque(&self, pass: &mut Pass, pipelines: &PassPipelines) {
        self.shade(pass, pipelines, &self.list.opaque, false);
    }

    pub fn blended(&self, pass: &mut Pass, pipelines: &PassPipelines) {
        self.shade(pass, pipelines, &self.list.blended, true);
    }

    fn shade(&self, pass: &mut Pass, pipelines: &PassPipelines, batches: &[Batch], blends: bool) {
        self.bind_geometry(pass);
        for batch in batches {
            let material = &self.model.materials.all[batch.material];
            pipelines.bind(
                pass,
                Kind::Surface { maps: material.maps, blends },
                Some(&self.model.materials.sets[batch.material]),
            );
            pass.cull(batch.culls_backs, batch.mirrored);
            pass.draw_indirect(self.draws, batch.draws.clone());
        }
    }

    fn bind_geometry(&self, pass: &mut Pass) {
        if !self.list.draws.is_empty() {
            let geometry = &self.model.geometry;
            pass.geometry(
                [geometry.positions.start(), self.instances, geometry.shading.start()],
                geometry.indices.start(),
            );
        }
    }
}
