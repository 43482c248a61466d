//! The solver's newest two solutions on the GPU, so that one can fade into the next.

use std::sync::Arc;

use anyhow::Result;
use ash::vk;
use bytemuck::cast_slice;

use super::pipelines::shaders;
use crate::gpu::{Buffer, Commands, Image, ImageSpec, Use};
use crate::light::{ATLAS_WIDTH, AtlasChart, LightSolution, Reflections, Tiled};

const WORDS_LAYER: u32 = 2;
const _: () = assert!(size_of::<AtlasChart>() == shaders::SHEET_BYTES);

pub struct Lightmap {
    pub atlas: Image,
    pub reflections: Image,
    pub sheets: Buffer,
    /// The layer of `atlas` that holds `solution`.
    pub newest: u32,
    solution: Option<Arc<LightSolution>>,
    /// Of the tiles in each layer of `atlas`, and then in `reflections`.
    hashes: [Vec<u64>; 4],
}

impl Lightmap {
    /// With no solution, it is blank.
    pub fn new(commands: &mut Commands, solution: Option<&Arc<LightSolution>>) -> Result<Self> {
        let usage = vk::ImageUsageFlags::SAMPLED | vk::ImageUsageFlags::TRANSFER_DST;
        let [atlas_size, reflections_size] = Self::sizes(solution);
        let blank = [AtlasChart::default()];
        let sheets = solution.map_or(&blank[..], |solution| &solution.layout().sheets);
        let mut lightmap = Self {
            atlas: Image::new(
                commands.gpu,
                ImageSpec { layers: 3, ..ImageSpec::new(atlas_size, vk::Format::R32_UINT) },
                usage,
            )?,
            reflections: Image::new(
                commands.gpu,
                ImageSpec::new(reflections_size, vk::Format::E5B9G9R9_UFLOAT_PACK32),
                usage,
            )?,
            sheets: commands.buffer_of(cast_slice(sheets), vk::BufferUsageFlags::STORAGE_BUFFER)?,
            newest: 0,
            solution: None,
            hashes: Default::default(),
        };
        if let Some(solution) = solution {
            upload(commands, &lightmap.atlas, 0, &solution.light, &mut lightmap.hashes[0])?;
        }
        lightmap.follow(commands, solution)?;
        Ok(lightmap)
    }

    fn sizes(solution: Option<&Arc<LightSolution>>) -> [[u32; 2]; 2] {
        let sizes = |solution: &Arc<LightSolution>| {
            [
                [ATLAS_WIDTH, solution.layout().rows],
                Reflections::size_for(solution.reflections.rooms.probes.len()),
            ]
        };
        solution.map_or([[1; 2]; 2], sizes).map(|size| size.map(|side| side as u32))
    }

    /// Otherwise a new one must be made.
    pub fn can_hold(&self, solution: Option<&Arc<LightSolution>>) -> bool {
        match (&self.solution, solution) {
            (Some(old), Some(new)) => {
                old.has_the_layout_of(new) && Self::sizes(solution)[1] == self.reflections.spec.size
            }
            (old, new) => old.is_none() && new.is_none(),
        }
    }

    pub fn follow(&mut self, commands: &mut Commands, solution: Option<&Arc<LightSolution>>) -> Result<()> {
        let old = self.solution.as_ref();
        if let Some(new) = solution.filter(|new| old.is_none_or(|old| !Arc::ptr_eq(old, new))) {
            self.newest = 1 - self.newest;
            for (layer, tiled) in [(self.newest, &new.light), (WORDS_LAYER, &new.words)] {
                upload(commands, &self.atlas, layer, tiled, &mut self.hashes[layer as usize])?;
            }
            upload(commands, &self.reflections, 0, &new.reflections.pixels, &mut self.hashes[3])?;
            self.solution = Some(new.clone());
        }
        commands.prepare(&self.atlas, Use::Sampled);
        commands.prepare(&self.reflections, Use::Sampled);
        Ok(())
    }
}

fn upload(
    commands: &mut Commands,
    image: &Image,
    layer: u32,
    tiled: &Tiled,
    hashes: &mut Vec<u64>,
) -> Result<()> {
    let changed: Vec<_> = tiled.changed_from(hashes).collect();
    hashes.clone_from(&tiled.hashes);
    if 2 * changed.len() > hashes.len() {
        commands.write_layer(image, layer, cast_slice(tiled))
    } else {
        commands.write_rectangles(image, layer, tiled, &changed)
    }
}
