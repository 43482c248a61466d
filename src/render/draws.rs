//! What survives culling, as indirect draws in batches, and the recording of those batches.

use std::ops::Range;

use anyhow::Result;
use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Mat4, Vec3};

use super::culling::Frustum;
use super::model::{Item, Model};
use super::pipelines::{Kind, PassPipelines};
use crate::gpu::{Commands, Pass, Slice};
use crate::snapshot::Shown;

/// See `Placement` in `shaders/mesh.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Instance {
    rows: [[f32; 4]; 3],
    pub highlight: f32,
    pub opacity: f32,
}

impl Instance {
    pub fn new(transform: &Affine3A, shown: &Shown) -> Self {
        let matrix = Mat4::from(*transform);
        Self {
            rows: [0, 1, 2].map(|row| matrix.row(row).into()),
            highlight: shown.highlight,
            opacity: shown.opacity,
        }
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
    mirrored: bool,
    draws: Range<u32>,
}

#[derive(Default)]
pub struct DrawList {
    instances: Vec<Instance>,
    draws: Vec<Draw>,
    opaque: Vec<Batch>,
    blended: Vec<Batch>,
    /// Blended items, and how far away each is.
    unsorted: Vec<(f32, usize)>,
}

impl DrawList {
    pub fn for_eyes(&mut self, model: &Model, frusta: &[Frustum], eye: Vec3) {
        self.clear();
        for (i, item) in model.items.iter().enumerate() {
            if item.instance.opacity <= 0.0 || !frusta.iter().any(|frustum| frustum.may_see(&item.bounds)) {
                continue;
            }
            if model.materials.all[item.material].blends || item.instance.opacity < 1.0 {
                self.unsorted.push((item.bounds.center().distance_squared(eye), i));
            } else {
                self.add(model, item, false);
            }
        }
        self.unsorted.sort_by(|a, b| b.0.total_cmp(&a.0));
        for i in 0..self.unsorted.len() {
            self.add(model, &model.items[self.unsorted[i].1], true);
        }
    }

    /// Glass casts no shadow.
    pub fn for_sun(&mut self, model: &Model, frustum: &Frustum) {
        self.clear();
        for item in model.items.iter().filter(|item| frustum.may_see(&item.bounds)) {
            if item.instance.opacity > 0.0 && !model.materials.all[item.material].blends {
                self.add(model, item, false);
            }
        }
    }

    pub fn upload<'a>(&'a self, commands: &mut Commands, model: &'a Model) -> Result<Drawing<'a>> {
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

    fn add(&mut self, model: &Model, item: &Item, blends: bool) {
        let (mesh, end) = (model.meshes[item.mesh], self.draws.len() as u32);
        let batches = if blends { &mut self.blended } else { &mut self.opaque };
        if batches
            .last()
            .is_none_or(|batch| (batch.material, batch.mirrored) != (item.material, item.mirrored))
        {
            batches.push(Batch { material: item.material, mirrored: item.mirrored, draws: end..end });
        }
        let batch = batches.last_mut().expect("there is one now");
        match self
            .draws
            .last_mut()
            .filter(|draw| !batch.draws.is_empty() && draw.first_index == mesh.first_index)
        {
            Some(same_mesh) => same_mesh.instances += 1,
            None => {
                batch.draws.end += 1;
                self.draws.push(Draw {
                    indices: mesh.indices,
                    instances: 1,
                    first_index: mesh.first_index,
                    first_vertex: mesh.first_vertex,
                    first_instance: self.instances.len() as u32,
                });
            }
        }
        self.instances.push(item.instance);
    }
}

/// A list that the GPU can read.
pub struct Drawing<'a> {
    list: &'a DrawList,
    model: &'a Model,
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
            let culls = !from_sun && !material.double_sided;
            (material.cuts_out.then_some(batch.material), culls, culls && batch.mirrored)
        };
        self.bind_geometry(pass);
        for run in self.list.opaque.chunk_by(|a, b| state(a) == state(b)) {
            let (cut_out, culls, mirrored) = state(&run[0]);
            match cut_out {
                Some(material) => {
                    pipelines.bind(pass, Kind::CutOut { from_sun }, Some(&materials[material].set))
                }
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
            pipelines.bind(pass, Kind::Surface { maps: material.maps, blends }, Some(&material.set));
            pass.cull(!material.double_sided, batch.mirrored);
            pass.draw_indirect(self.draws, batch.draws.clone());
        }
    }

    fn bind_geometry(&self, pass: &mut Pass) {
        if !self.list.draws.is_empty() {
            let model = self.model;
            pass.geometry(
                [model.positions.start(), self.instances, model.surface.start()],
                model.indices.start(),
            );
        }
    }
}
