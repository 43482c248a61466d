//! Samplers.

use std::rc::Rc;

use anyhow::Result;
use ash::vk;

use super::Gpu;
use super::owned::Owned;

/// How a shader filters and wraps an image.
pub struct Sampler(pub(super) Owned<vk::Sampler>);

impl Sampler {
    /// As anisotropic as is asked and offered. `wrap` is along u and v.
    pub fn trilinear(
        gpu: &Rc<Gpu>,
        wrap: [vk::SamplerAddressMode; 2],
        magnify: vk::Filter,
        anisotropy: f32,
    ) -> Result<Self> {
        let anisotropy = anisotropy.min(gpu.adapter.max_anisotropy);
        let info = vk::SamplerCreateInfo::default()
            .mag_filter(magnify)
            .min_filter(vk::Filter::LINEAR)
            .mipmap_mode(vk::SamplerMipmapMode::LINEAR)
            .address_mode_u(wrap[0])
            .address_mode_v(wrap[1])
            .anisotropy_enable(anisotropy > 1.0)
            .max_anisotropy(anisotropy)
            .max_lod(vk::LOD_CLAMP_NONE);
        Self::new(gpu, &info)
    }

    /// For an image with one level, which ends at its edges.
    pub fn clamped(gpu: &Rc<Gpu>, filter: vk::Filter) -> Result<Self> {
        Self::new(gpu, &clamped_info(filter))
    }

    /// Compares with the four nearest depths, and blends the answers.
    pub fn depth_comparison(gpu: &Rc<Gpu>) -> Result<Self> {
        Self::new(
            gpu,
            &clamped_info(vk::Filter::LINEAR).compare_enable(true).compare_op(vk::CompareOp::LESS_OR_EQUAL),
        )
    }

    fn new(gpu: &Rc<Gpu>, info: &vk::SamplerCreateInfo) -> Result<Self> {
        // SAFETY: its callers stay within the device's features and limits.
        Ok(Self(Owned::new(gpu, unsafe { gpu.raw.create_sampler(info, None) }?)))
    }
}

fn clamped_info(filter: vk::Filter) -> vk::SamplerCreateInfo<'static> {
    vk::SamplerCreateInfo::default()
        .mag_filter(filter)
        .min_filter(filter)
        .address_mode_u(vk::SamplerAddressMode::CLAMP_TO_EDGE)
        .address_mode_v(vk::SamplerAddressMode::CLAMP_TO_EDGE)
}
