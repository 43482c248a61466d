//! A scene on the GPU: all its meshes in three shared buffers, and its parts in drawing order.

use anyhow::Result;
use ash::vk::BufferUsageFlags;
use glam::Affine3A;

use super::draws::Instance;
use super::materials::Materials;
use super::pipelines::Pipelines;
use crate::gpu::{Buffer, Commands};
use crate::math::{Aabb, transform_bounds};
use crate::scene::{Mesh, Scene};
use crate::snapshot::{Posed, Shown};

pub struct Model {
    pub positions: Buffer,
    pub surface: Buffer,
    pub indices: Buffer,
    pub materials: Materials,
    pub meshes: Vec<MeshRange>,
    /// Sorted so that neighbours share as much state as they can.
    pub items: Vec<Item>,
    pub casts_shadows: bool,
    item_of_part: Vec<usize>,
    /// Each object as `items` has it.
    shown: Vec<Shown>,
}

/// Where a mesh lies in the shared buffers.
#[derive(Clone, Copy)]
pub struct MeshRange {
    pub first_index: u32,
    pub indices: u32,
    pub first_vertex: i32,
}

/// A part as it is now.
pub struct Item {
    pub bounds: Aabb,
    pub instance: Instance,
    pub mesh: usize,
    pub material: usize,
    pub mirrored: bool,
}

impl Model {
    pub fn upload(commands: &mut Commands, pipelines: &Pipelines, scene: &Scene) -> Result<Self> {
        let materials = Materials::upload(commands, pipelines, scene)?;
        let (mut meshes, mut first_index, mut first_vertex) = (Vec::new(), 0, 0);
        for mesh in scene.meshes.iter() {
            let indices = 3 * mesh.triangles.len() as u32;
            meshes.push(MeshRange { first_index, indices, first_vertex });
            first_index += indices;
            first_vertex += mesh.positions.len() as i32;
        }

        let items = scene.parts.iter().map(|part| Item {
            bounds: part.bounds,
            instance: Instance::new(&part.transform, &Shown::at(Default::default())),
            mesh: part.mesh,
            material: part.material,
            mirrored: is_mirrored(&part.transform),
        });
        let mut sorted: Vec<_> = items.enumerate().collect();
        sorted.sort_by_key(|(_, item)| {
            let material = &materials.all[item.material];
            (material.cuts_out, material.double_sided, item.mirrored, material.maps, item.material, item.mesh)
        });
        let mut item_of_part = vec![0; sorted.len()];
        for (item, (part, _)) in sorted.iter().enumerate() {
            item_of_part[*part] = item;
        }

        let mut shared = |bytes_of: fn(&Mesh) -> &[u8], usage| {
            commands.buffer_of(
                &scene.meshes.iter().map(|mesh| bytes_of(mesh)).collect::<Vec<_>>().concat(),
                usage,
            )
        };
        Ok(Self {
            positions: shared(|mesh| bytemuck::cast_slice(&mesh.positions), BufferUsageFlags::VERTEX_BUFFER)?,
            surface: shared(|mesh| bytemuck::cast_slice(&mesh.surface), BufferUsageFlags::VERTEX_BUFFER)?,
            indices: shared(|mesh| bytemuck::cast_slice(&mesh.triangles), BufferUsageFlags::INDEX_BUFFER)?,
            materials,
            meshes,
            items: sorted.into_iter().map(|(_, item)| item).collect(),
            casts_shadows: true,
            item_of_part,
            shown: scene.objects.iter().map(|object| Shown::at(object.home)).collect(),
        })
    }

    /// Follows the snapshot, and reports each region where a shadow's caster came or went.
    pub fn update(&mut self, posed: &Posed, mut caster_changed: impl FnMut(&Aabb)) {
        self.casts_shadows = posed.casts_shadows;
        for (object, (old, new)) in self.shown.iter_mut().zip(&posed.objects).enumerate() {
            if old == new {
                continue;
            }
            let (was_drawn, is_drawn) = (old.opacity > 0.0, new.opacity > 0.0);
            let moved = was_drawn != is_drawn || (is_drawn && old.pose != new.pose);
            for (part, transform) in posed.scene.parts_at(object, &new.pose) {
                let item = &mut self.items[self.item_of_part[part]];
                let bounds = transform_bounds(&posed.scene.meshes[item.mesh].bounds, &transform);
                if moved && posed.casts_shadows {
                    caster_changed(&item.bounds);
                    caster_changed(&bounds);
                }
                (item.bounds, item.instance) = (bounds, Instance::new(&transform, new));
            }
            *old = *new;
        }
    }
}

fn is_mirrored(transform: &Affine3A) -> bool {
    transform.matrix3.determinant() < 0.0
}
