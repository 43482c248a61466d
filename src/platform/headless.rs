//! Drawing with no window, for pictures and the benchmark.

use std::rc::Rc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use ash::vk;
use half::f16;
use image::{DynamicImage, Rgb32FImage, RgbaImage};

use super::GraphicsOptions;
use crate::gpu::{Gpu, Image, ImageSpec, Queue};
use crate::render::{DrawStats, RADIANCE_FORMAT, RenderTarget, Renderer, UploadAllowance};
use crate::render_scene::{RenderScene, View};

/// What a picture's pixels hold.
#[derive(Clone, Copy, PartialEq)]
pub enum PixelValues {
    /// As the window shows them.
    Display,
    /// Linear, before exposure and tone mapping.
    Radiance,
}

/// A GPU and a renderer that draw into an image of their own.
pub struct Headless {
    pub gpu: Rc<Gpu>,
    pub renderer: Renderer,
    /// What the last frame took to cull and record.
    pub recording: Duration,
    queue: Queue,
    target: Image,
}

impl Headless {
    pub fn new(options: &GraphicsOptions, size: [u32; 2], views: u32, values: PixelValues) -> Result<Self> {
        let gpu = Gpu::headless(options.gpu.as_deref())?;
        let format =
            if values == PixelValues::Radiance { RADIANCE_FORMAT } else { vk::Format::R8G8B8A8_SRGB };
        let usage = vk::ImageUsageFlags::COLOR_ATTACHMENT
            | vk::ImageUsageFlags::TRANSFER_SRC
            | vk::ImageUsageFlags::TRANSFER_DST;
        let mut renderer = Renderer::new(&gpu, options.samples)?;
        renderer.upload_allowance = UploadAllowance { patience: Duration::MAX, ..UploadAllowance::EAGER };
        Ok(Self {
            target: Image::new(&gpu, ImageSpec { layers: views, ..ImageSpec::new(size, format) }, usage)?,
            renderer,
            recording: Duration::ZERO,
            queue: Queue::new(&gpu)?,
            gpu,
        })
    }

    /// Draws a frame with everything in it, and waits until the device is idle.
    pub fn draw(&mut self, views: &[View], scene: &RenderScene) -> Result<DrawStats> {
        loop {
            let stats = self.draw_what_is_uploaded(views, scene)?;
            if !stats.is_partial {
                return Ok(stats);
            }
        }
    }

    pub fn draw_what_is_uploaded(&mut self, views: &[View], scene: &RenderScene) -> Result<DrawStats> {
        let stats = self.queue.submit(None, |commands| {
            let began = Instant::now();
            let stats = self.renderer.draw(commands, RenderTarget::whole(&self.target), views, scene);
            self.recording = began.elapsed();
            stats
        })?;
        self.gpu.wait_idle()?;
        Ok(stats)
    }

    /// Does one frame's share of uploading a building. Returns whether it is ready.
    #[cfg(test)]
    pub fn preload(&mut self, model: &std::sync::Arc<crate::model::Model>) -> Result<bool> {
        self.queue.submit(None, |commands| self.renderer.preload(commands, model, self.target.spec))
    }

    /// The last frame, with its views side by side.
    pub fn picture(&mut self) -> Result<DynamicImage> {
        let ImageSpec { size: [width, height], layers, format, .. } = self.target.spec;
        let bytes = self.queue.submit(None, |commands| commands.read_back(&self.target))?.into_pixels()?;
        let rows: Vec<_> = bytes.chunks_exact(bytes.len() / (height * layers) as usize).collect();
        let in_order = (0..height).flat_map(|y| (0..layers).map(move |layer| (layer * height + y) as usize));
        let bytes = in_order.map(|row| rows[row]).collect::<Vec<_>>().concat();
        let picture = if format == RADIANCE_FORMAT {
            let colours = bytes.as_chunks::<8>().0.iter().flat_map(|pixel| &pixel.as_chunks().0[..3]);
            let floats = colours.map(|&half| f16::from_ne_bytes(half).min(f16::MAX).to_f32()).collect();
            Rgb32FImage::from_raw(width * layers, height, floats).map(DynamicImage::from)
        } else {
            RgbaImage::from_raw(width * layers, height, bytes)
                .map(|rgba| DynamicImage::from(rgba).into_rgb8().into())
        };
        picture.context("the picture read back has the wrong size")
    }
}
