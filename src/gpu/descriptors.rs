//! Descriptor sets. Each is written once, when it is made.

use std::rc::Rc;

use anyhow::Result;
use ash::vk;

use super::owned::Owned;
use super::{Buffer, Gpu, Image, Sampler};

/// The kinds of thing that a set binds, for both shader stages.
pub struct DescriptorSetLayout {
    pub(super) handle: Owned<vk::DescriptorSetLayout>,
    kinds: Vec<vk::DescriptorType>,
}

impl DescriptorSetLayout {
    /// Bindings are numbered from 0, in order.
    pub fn new(gpu: &Rc<Gpu>, kinds: &[vk::DescriptorType]) -> Result<Rc<Self>> {
        let binding = |(number, &kind)| {
            vk::DescriptorSetLayoutBinding::default()
                .binding(number)
                .descriptor_type(kind)
                .descriptor_count(1)
                .stage_flags(vk::ShaderStageFlags::VERTEX | vk::ShaderStageFlags::FRAGMENT)
        };
        let bindings: Vec<_> = (0..).zip(kinds).map(binding).collect();
        let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
        // SAFETY: `bindings` outlives the call.
        let handle = Owned::new(gpu, unsafe { gpu.raw.create_descriptor_set_layout(&info, None) }?);
        Ok(Rc::new(Self { handle, kinds: kinds.to_vec() }))
    }
}

/// What a binding refers to. Whoever holds the set keeps these alive.
pub enum Descriptor<'a> {
    Uniform { buffer: &'a Buffer, offset: usize, size: usize },
    Storage(&'a Buffer),
    Texture(&'a Image),
    Sampler(&'a Sampler),
}

/// Room for a known number of sets of one layout.
pub struct DescriptorPool {
    handle: Rc<Owned<vk::DescriptorPool>>,
    layout: Rc<DescriptorSetLayout>,
}

/// A set, which keeps its pool alive.
pub struct DescriptorSet {
    pub(super) raw: vk::DescriptorSet,
    _pool: Rc<Owned<vk::DescriptorPool>>,
}

impl DescriptorPool {
    pub fn new(layout: &Rc<DescriptorSetLayout>, sets: usize) -> Result<Self> {
        let (gpu, sets) = (&layout.handle.gpu, sets.max(1) as u32);
        let sizes: Vec<_> =
            layout.kinds.iter().map(|&ty| vk::DescriptorPoolSize { ty, descriptor_count: sets }).collect();
        let info = vk::DescriptorPoolCreateInfo::default().max_sets(sets).pool_sizes(&sizes);
        // SAFETY: `sizes` outlives the call.
        let handle = Owned::new(gpu, unsafe { gpu.raw.create_descriptor_pool(&info, None) }?);
        Ok(Self { handle: Rc::new(handle), layout: layout.clone() })
    }

    /// A set with one descriptor for each of the layout's bindings.
    pub fn allocate(&self, descriptors: &[Descriptor]) -> Result<DescriptorSet> {
        assert_eq!(descriptors.len(), self.layout.kinds.len());
        let device = &self.handle.gpu.raw;
        let layouts = [self.layout.handle.raw];
        let info =
            vk::DescriptorSetAllocateInfo::default().descriptor_pool(self.handle.raw).set_layouts(&layouts);
        // SAFETY: the pool and layout are alive, and of this device.
        let raw = unsafe { device.allocate_descriptor_sets(&info) }?[0];
        for ((number, descriptor), &kind) in (0..).zip(descriptors).zip(&self.layout.kinds) {
            let (mut buffers, mut images) =
                ([vk::DescriptorBufferInfo::default()], [vk::DescriptorImageInfo::default()]);
            let write =
                vk::WriteDescriptorSet::default().dst_set(raw).dst_binding(number).descriptor_type(kind);
            let write = match *descriptor {
                Descriptor::Uniform { buffer, offset, size } => {
                    buffers[0] =
                        buffers[0].buffer(buffer.handle.raw).offset(offset as u64).range(size as u64);
                    write.buffer_info(&buffers)
                }
                Descriptor::Storage(buffer) => {
                    buffers[0] = buffers[0].buffer(buffer.handle.raw).range(vk::WHOLE_SIZE);
                    write.buffer_info(&buffers)
                }
                Descriptor::Texture(image) => {
                    images[0] = images[0]
                        .image_view(image.view.raw)
                        .image_layout(vk::ImageLayout::SHADER_READ_ONLY_OPTIMAL);
                    write.image_info(&images)
                }
                Descriptor::Sampler(sampler) => {
                    images[0].sampler = sampler.0.raw;
                    write.image_info(&images)
                }
            };
            // SAFETY: the set is new, so no command refers to it yet.
            unsafe { device.update_descriptor_sets(&[write], &[]) };
        }
        Ok(DescriptorSet { raw, _pool: self.handle.clone() })
    }
}
