//! The solver's newest two solutions on the GPU, so that one can fade into the next.
//!
//! Only the tiles that have changed are uploaded. When furniture is added, the next solution has more charts, and
//! perhaps more rows, after the old ones. Those stay on the GPU, and are copied there if they need more room.

use std::rc::Rc;
use std::sync::Arc;

use anyhow::Result;
use ash::vk::{self, BufferUsageFlags, ImageUsageFlags};
use bytemuck::cast_slice;

use super::shaders;
use crate::gpu::{Buffer, Commands, Gpu, Image, ImageSpec, Use};
use crate::light::{AtlasChart, LightSolution, Reflections, Tiled};
use crate::shader_constants::{ATLAS_METADATA_LAYER, ATLAS_SPECULAR_LAYER, ATLAS_WIDTH};

const ATLAS_LAYERS: u32 = ATLAS_SPECULAR_LAYER + 1;
/// Room for the charts of additions, so that few of them allocate. The solver leaves spare rows in the atlas itself.
const SPARE_CHARTS: usize = 4096;

const _: () = assert!(size_of::<AtlasChart>() == shaders::ATLAS_CHART_BYTES);

/// What `shaders/lightmap.wgsl` and `shaders/reflection.wgsl` read.
pub struct Lightmap {
    pub atlas: Image,
    pub reflections: Image,
    pub charts: Buffer,
    /// Goes up whenever one of those three is replaced.
    pub generation: u64,
    /// The layer of `atlas` that holds `solution`'s light. The other light layer holds the one before.
    pub newest_layer: u32,
    solution: Option<Arc<LightSolution>>,
    /// The hashes of the tiles that each layer of `atlas` holds, and that `reflections` does.
    atlas_hashes: [Vec<u64>; ATLAS_LAYERS as usize],
    reflection_hashes: Vec<u64>,
}

impl Lightmap {
    /// A new lightmap cannot be read before its first [`Self::update`].
    pub fn new(gpu: &Rc<Gpu>) -> Result<Self> {
        Self::with_room(gpu, [1, 1], 1, 0)
    }

    fn with_room(gpu: &Rc<Gpu>, atlas_size: [u32; 2], charts: usize, generation: u64) -> Result<Self> {
        Ok(Self {
            atlas: atlas_image(gpu, atlas_size)?,
            reflections: reflection_image(gpu, [1, 1])?,
            charts: chart_buffer(gpu, charts)?,
            generation,
            newest_layer: 0,
            solution: None,
            atlas_hashes: Default::default(),
            reflection_hashes: Vec::new(),
        })
    }

    /// Follows a frame's solution. With none, it is blank.
    pub fn update(&mut self, commands: &mut Commands, solution: Option<&Arc<LightSolution>>) -> Result<()> {
        let is_current =
            self.generation > 0 && self.solution.as_ref().map(Arc::as_ptr) == solution.map(Arc::as_ptr);
        if !is_current {
            match (self.solution.take(), solution) {
                (Some(old), Some(new)) if new.extends(&old) => self.advance(commands, &old, new)?,
                (_, Some(new)) => self.replace(commands, new)?,
                (_, None) => {
                    *self = Self::with_room(commands.gpu, [1, 1], 1, self.generation + 1)?;
                    commands.write(&self.charts, 0, &[AtlasChart::default()])?;
                }
            }
            self.solution = solution.cloned();
        }
        commands.prepare(&self.atlas, Use::Sampled);
        commands.prepare(&self.reflections, Use::Sampled);
        Ok(())
    }

    /// Starts again, with a solution that has nothing to fade from.
    fn replace(&mut self, commands: &mut Commands, new: &LightSolution) -> Result<()> {
        let (charts, size) = (&new.layout().sheets, [ATLAS_WIDTH as u32, new.layout().rows as u32]);
        *self = Self::with_room(commands.gpu, size, charts.len() + SPARE_CHARTS, self.generation + 1)?;
        commands.write(&self.charts, 0, charts)?;
        self.upload_atlas_layer(commands, self.newest_layer, &new.light)?;
        self.upload_as_newest(commands, new)
    }

    /// Goes on to a solution that [extends](LightSolution::extends) the last.
    fn advance(&mut self, commands: &mut Commands, old: &LightSolution, new: &LightSolution) -> Result<()> {
        let (old_layout, layout) = (old.layout(), new.layout());
        self.reserve(commands, layout.rows as u32, layout.sheets.len())?;
        commands.write(&self.charts, old_layout.sheets.len(), &layout.sheets[old_layout.sheets.len()..])?;
        self.upload_as_newest(commands, new)
    }

    /// Makes room for so many rows and charts, and keeps what is there.
    fn reserve(&mut self, commands: &mut Commands, rows: u32, charts: usize) -> Result<()> {
        let [width, height] = self.atlas.spec.size;
        if rows > height {
            let larger = atlas_image(commands.gpu, [width, rows])?;
            commands.copy_image(&self.atlas, &larger);
            (self.atlas, self.generation) = (larger, self.generation + 1);
        }
        if charts * size_of::<AtlasChart>() > self.charts.size {
            let larger = chart_buffer(commands.gpu, charts + SPARE_CHARTS)?;
            commands.copy_buffer(&self.charts, &larger);
            (self.charts, self.generation) = (larger, self.generation + 1);
        }
        Ok(())
    }

    fn upload_as_newest(&mut self, commands: &mut Commands, new: &LightSolution) -> Result<()> {
        self.newest_layer = 1 - self.newest_layer;
        self.upload_atlas_layer(commands, self.newest_layer, &new.light)?;
        self.upload_atlas_layer(commands, ATLAS_METADATA_LAYER, &new.metadata)?;
        self.upload_atlas_layer(commands, ATLAS_SPECULAR_LAYER, &new.specular)?;

        let size = Reflections::size_for(new.reflections.rooms.probes.len()).map(|side| side as u32);
        if size != self.reflections.spec.size {
            (self.reflections, self.generation) =
                (reflection_image(commands.gpu, size)?, self.generation + 1);
            self.reflection_hashes.clear();
        }
        upload_changed_tiles(
            commands,
            &self.reflections,
            0,
            &new.reflections.pixels,
            &mut self.reflection_hashes,
        )
    }

    fn upload_atlas_layer(&mut self, commands: &mut Commands, layer: u32, texels: &Tiled) -> Result<()> {
        upload_changed_tiles(commands, &self.atlas, layer, texels, &mut self.atlas_hashes[layer as usize])
    }
}

fn atlas_image(gpu: &Rc<Gpu>, size: [u32; 2]) -> Result<Image> {
    let spec = ImageSpec { layers: ATLAS_LAYERS, ..ImageSpec::new(size, vk::Format::R32_UINT) };
    Image::new(
        gpu,
        spec,
        ImageUsageFlags::SAMPLED | ImageUsageFlags::TRANSFER_SRC | ImageUsageFlags::TRANSFER_DST,
    )
}

fn reflection_image(gpu: &Rc<Gpu>, size: [u32; 2]) -> Result<Image> {
    let spec = ImageSpec::new(size, vk::Format::E5B9G9R9_UFLOAT_PACK32);
    Image::new(gpu, spec, ImageUsageFlags::SAMPLED | ImageUsageFlags::TRANSFER_DST)
}

fn chart_buffer(gpu: &Rc<Gpu>, charts: usize) -> Result<Buffer> {
    Buffer::new(
        gpu,
        charts * size_of::<AtlasChart>(),
        BufferUsageFlags::STORAGE_BUFFER | BufferUsageFlags::TRANSFER_SRC,
    )
}

/// `hashes` says what the layer holds, before and after.
fn upload_changed_tiles(
    commands: &mut Commands,
    image: &Image,
    layer: u32,
    texels: &Tiled,
    hashes: &mut Vec<u64>,
) -> Result<()> {
    let rectangle = |[[x, y], [width, height]]: [[usize; 2]; 2]| vk::Rect2D {
        offset: vk::Offset2D { x: x as i32, y: y as i32 },
        extent: vk::Extent2D { width: width as u32, height: height as u32 },
    };
    let changed: Vec<_> = texels.changed_from(hashes).map(rectangle).collect();
    hashes.clone_from(&texels.hashes);
    // One copy of everything is quicker than gathering most of it.
    if 2 * changed.len() > hashes.len() {
        commands.write_rows(image, layer, cast_slice(texels))
    } else {
        commands.write_rectangles(image, layer, texels, &changed)
    }
}
