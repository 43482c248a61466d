//! Every kind of pipeline, built once for each kind of target.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::mem::offset_of;
use std::rc::Rc;

use anyhow::Result;
use ash::vk::{CompareOp, DescriptorType, Format};
use glam::Vec3;

use super::draws::Instance;
use super::geometry::Shading;
use crate::gpu::{
    Depth, DescriptorSet, Formats, Gpu, Pass, Pipeline, PipelineLayout, PipelineSpec, SetLayout, VertexStream,
};
use crate::model::TextureSlot;
use crate::render_scene::OverlayVertex;

/// What `build.rs` makes of `shaders/`: each program's variants, and the sizes of shared structs.
pub mod shaders {
    pub struct Program {
        pub vertex: &'static [u32],
        pub fragment: Option<&'static [u32]>,
    }

    include!(concat!(env!("OUT_DIR"), "/shaders.rs"));
}

/// How many values `maps` takes: see `shaders/surface.wgsl`.
pub const MAP_LEVELS: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Depth { from_sun: bool },
    CutOut { from_sun: bool },
    Surface { maps: usize, blends: bool },
    HiddenArea,
    Sky,
    Veil,
    WorldOverlay { hidden_by_scene: bool },
    ScreenOverlay,
}

impl Kind {
    /// What the main pass needs, whatever the scene.
    pub const ALWAYS: [Self; 5] = [
        Self::Depth { from_sun: false },
        Self::Sky,
        Self::Veil,
        Self::WorldOverlay { hidden_by_scene: true },
        Self::WorldOverlay { hidden_by_scene: false },
    ];
}

const VEC4: Format = Format::R32G32B32A32_SFLOAT;
const POSITIONS: VertexStream = VertexStream {
    stride: size_of::<Vec3>(),
    per_instance: false,
    first_location: 0,
    attributes: &[(Format::R32G32B32_SFLOAT, 0)],
};
const INSTANCES: VertexStream = VertexStream {
    stride: size_of::<Instance>(),
    per_instance: true,
    first_location: 1,
    attributes: &[
        (VEC4, 0),
        (VEC4, 16),
        (VEC4, 32),
        (Format::R32G32_SFLOAT, offset_of!(Instance, highlight)),
        (Format::R32_UINT, offset_of!(Instance, first_sheet)),
    ],
};
const SURFACE: VertexStream = VertexStream {
    stride: size_of::<Shading>(),
    per_instance: false,
    first_location: 6,
    attributes: &[
        (VEC4, offset_of!(Shading, surface.uv)),
        (Format::R16G16B16A16_UNORM, offset_of!(Shading, surface.colour)),
        (Format::R16G16B16A16_SNORM, offset_of!(Shading, surface.normal)),
        (Format::R32G32_UINT, offset_of!(Shading, light)),
    ],
};
const OVERLAY: VertexStream = VertexStream {
    stride: size_of::<OverlayVertex>(),
    per_instance: false,
    first_location: 0,
    attributes: &[
        (Format::R32G32B32_SFLOAT, offset_of!(OverlayVertex, position)),
        (Format::R32G32_SFLOAT, offset_of!(OverlayVertex, uv)),
        (Format::R8G8B8A8_UNORM, offset_of!(OverlayVertex, colour)),
    ],
};

pub struct Pipelines {
    pub frame_layout: Rc<SetLayout>,
    pub material_layout: Rc<SetLayout>,
    pub picture_layout: Rc<SetLayout>,
    for_meshes: Rc<PipelineLayout>,
    for_overlays: Rc<PipelineLayout>,
    built: HashMap<(Formats, Kind), Pipeline>,
}

impl Pipelines {
    pub fn new(gpu: &Rc<Gpu>) -> Result<Self> {
        let texture = [DescriptorType::SAMPLED_IMAGE, DescriptorType::SAMPLER];
        let uniform_and =
            |textures| [vec![DescriptorType::UNIFORM_BUFFER], texture.repeat(textures)].concat();
        let frame_layout =
            SetLayout::new(gpu, &[uniform_and(3), vec![DescriptorType::STORAGE_BUFFER]].concat())?;
        let material_layout = SetLayout::new(gpu, &uniform_and(TextureSlot::ALL.len()))?;
        let picture_layout = SetLayout::new(gpu, &texture)?;
        Ok(Self {
            for_meshes: PipelineLayout::new(gpu, &[&frame_layout, &material_layout])?,
            for_overlays: PipelineLayout::new(gpu, &[&frame_layout, &picture_layout])?,
            frame_layout,
            material_layout,
            picture_layout,
            built: HashMap::new(),
        })
    }

    /// Builds those that are not built yet.
    pub fn build(&mut self, formats: Formats, kinds: impl IntoIterator<Item = Kind>) -> Result<()> {
        for kind in kinds {
            if let Entry::Vacant(entry) = self.built.entry((formats, kind)) {
                let is_overlay = matches!(kind, Kind::WorldOverlay { .. } | Kind::ScreenOverlay);
                entry.insert(build(
                    if is_overlay { &self.for_overlays } else { &self.for_meshes },
                    formats,
                    kind,
                )?);
            }
        }
        Ok(())
    }

    pub fn has(&self, formats: Formats, kind: Kind) -> bool {
        self.built.contains_key(&(formats, kind))
    }

    pub fn bound<'a>(&'a self, formats: Formats, frame_set: &'a DescriptorSet) -> PassPipelines<'a> {
        PassPipelines { all: self, formats, frame_set }
    }
}

/// The pipelines of one pass.
pub struct PassPipelines<'a> {
    all: &'a Pipelines,
    formats: Formats,
    frame_set: &'a DescriptorSet,
}

impl PassPipelines<'_> {
    /// Binds a pipeline with the frame's uniforms, and its material or picture if it has one.
    pub fn bind(&self, pass: &mut Pass, kind: Kind, set: Option<&DescriptorSet>) {
        pass.pipeline(&self.all.built[&(self.formats, kind)]);
        match set {
            Some(set) => pass.sets([self.frame_set, set]),
            None => pass.sets([self.frame_set]),
        }
    }

    pub fn draw_everywhere(&self, pass: &mut Pass, kind: Kind) {
        self.bind(pass, kind, None);
        pass.cull(false, false);
        pass.draw_everywhere();
    }
}

fn build(layout: &Rc<PipelineLayout>, formats: Formats, kind: Kind) -> Result<Pipeline> {
    let first =
        |count, stream: VertexStream| VertexStream { attributes: &stream.attributes[..count], ..stream };
    let depth_only = |from_sun| if from_sun { Depth::Shadow } else { Depth::Write(CompareOp::GREATER) };
    let not_behind = Depth::Test(CompareOp::GREATER_OR_EQUAL);
    let (program, streams, depth, blends): (_, &[_], _, _) = match kind {
        Kind::Depth { from_sun } => (
            &shaders::DEPTH[usize::from(from_sun)],
            &[POSITIONS, first(3, INSTANCES)],
            depth_only(from_sun),
            false,
        ),
        Kind::CutOut { from_sun } => {
            let streams = [POSITIONS, first(3, INSTANCES), first(2, SURFACE)];
            (&shaders::CUT_OUT[usize::from(from_sun)], &{ streams }, depth_only(from_sun), false)
        }
        Kind::Surface { maps, blends } => {
            // Equal to the prepass: a hidden fragment is never shaded.
            let depth = if blends { not_behind } else { Depth::Test(CompareOp::EQUAL) };
            (
                &shaders::SURFACE[usize::from(blends) * MAP_LEVELS + maps],
                &[POSITIONS, INSTANCES, SURFACE],
                depth,
                blends,
            )
        }
        Kind::HiddenArea => (&shaders::HIDDEN_AREA[0], &[POSITIONS], Depth::Write(CompareOp::ALWAYS), false),
        Kind::Sky => (&shaders::SKY[0], &[], not_behind, false),
        Kind::Veil => (&shaders::VEIL[0], &[], Depth::Ignore, true),
        Kind::WorldOverlay { hidden_by_scene } => {
            (&shaders::OVERLAY[1], &[OVERLAY], if hidden_by_scene { not_behind } else { Depth::Ignore }, true)
        }
        Kind::ScreenOverlay => (&shaders::OVERLAY[0], &[OVERLAY], Depth::Ignore, true),
    };
    let writes_colour = !matches!(kind, Kind::Depth { .. } | Kind::CutOut { .. });
    let (vertex, fragment) = (program.vertex, program.fragment);
    Pipeline::new(&PipelineSpec { layout, vertex, fragment, streams, depth, writes_colour, blends }, formats)
}
