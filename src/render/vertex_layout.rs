//! What vertex shaders read, as Rust structs and as Vulkan is told of them.
//!
//! Positions have a buffer to themselves, so that a pass that draws only depth reads nothing else.

use std::mem::offset_of;

use ash::vk::Format;
use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Mat4, Vec3, Vec4};

use crate::gpu::{VertexAttribute, VertexStream};
use crate::model::VertexAttributes;
use crate::model::prepared::LightmapCoordinate;
use crate::render_scene::{ObjectState, OverlayVertex};

/// What a vertex has besides its position.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct ShadingVertex {
    pub attributes: VertexAttributes,
    pub lightmap: LightmapCoordinate,
}

/// What each drawn copy of a mesh has of its own.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct InstanceData {
    /// The rows of the transform from the mesh to the world.
    rows: [[f32; 4]; 3],
    /// The glow, or else the tint, as minus one less its 24 bits. A float holds those exactly.
    highlight: f32,
    pub opacity: f32,
    /// Where its charts begin among the lightmap's, or 0 if it has none.
    first_chart: u32,
}

impl InstanceData {
    pub fn new(world_from_mesh: &Affine3A, state: &ObjectState) -> Self {
        let matrix = Mat4::from(*world_from_mesh);
        Self {
            rows: [0, 1, 2].map(|row| matrix.row(row).into()),
            highlight: state.tint.map_or(state.highlight, |[red, green, blue]| {
                -1.0 - u32::from_le_bytes([red, green, blue, 0]) as f32
            }),
            opacity: state.opacity,
            first_chart: 0,
        }
    }

    pub fn with_first_chart(&self, first_chart: u32) -> Self {
        Self { first_chart, ..*self }
    }

    /// Scaled towards a point by a share of its distance. From there it looks the same, but for its depth.
    pub fn pulled_towards(mut self, eye: Vec3, share: f32) -> Self {
        for (row, eye) in self.rows.iter_mut().zip(eye.to_array()) {
            *row = Vec4::from(*row).lerp(Vec4::W * eye, share).into();
        }
        self
    }

    pub fn world_from_mesh(&self) -> Mat4 {
        Mat4::from_cols(self.rows[0].into(), self.rows[1].into(), self.rows[2].into(), Vec4::W).transpose()
    }
}

const fn attribute(format: Format, offset: usize) -> VertexAttribute {
    VertexAttribute { format, offset }
}

pub const POSITIONS: VertexStream = VertexStream {
    stride: size_of::<Vec3>(),
    per_instance: false,
    first_location: 0,
    attributes: &[attribute(Format::R32G32B32_SFLOAT, 0)],
};

pub const INSTANCES: VertexStream = VertexStream {
    stride: size_of::<InstanceData>(),
    per_instance: true,
    first_location: POSITIONS.next_location(),
    attributes: &[
        attribute(Format::R32G32B32A32_SFLOAT, 0),
        attribute(Format::R32G32B32A32_SFLOAT, size_of::<Vec4>()),
        attribute(Format::R32G32B32A32_SFLOAT, 2 * size_of::<Vec4>()),
        // This attribute holds the highlight and the opacity.
        attribute(Format::R32G32_SFLOAT, offset_of!(InstanceData, highlight)),
        attribute(Format::R32_UINT, offset_of!(InstanceData, first_chart)),
    ],
};

pub const SHADING: VertexStream = VertexStream {
    stride: size_of::<ShadingVertex>(),
    per_instance: false,
    first_location: INSTANCES.next_location(),
    attributes: &[
        attribute(Format::R32G32B32A32_SFLOAT, offset_of!(ShadingVertex, attributes.uv)),
        attribute(Format::R16G16B16A16_UNORM, offset_of!(ShadingVertex, attributes.colour)),
        attribute(Format::R16G16B16A16_SNORM, offset_of!(ShadingVertex, attributes.normal)),
        attribute(Format::R32G32_UINT, offset_of!(ShadingVertex, lightmap)),
    ],
};

const INSTANCE_TRANSFORMS: VertexStream = INSTANCES.first_attributes(3);
const UV_AND_COLOUR: VertexStream = SHADING.first_attributes(2);

/// What `depth.wgsl`, `depth_discard.wgsl` and `surface.wgsl` read.
pub const DEPTH_STREAMS: &[VertexStream] = &[POSITIONS, INSTANCE_TRANSFORMS];
pub const DEPTH_DISCARD_STREAMS: &[VertexStream] = &[POSITIONS, INSTANCE_TRANSFORMS, UV_AND_COLOUR];
pub const SURFACE_STREAMS: &[VertexStream] = &[POSITIONS, INSTANCES, SHADING];

pub const OVERLAY_VERTICES: VertexStream = VertexStream {
    stride: size_of::<OverlayVertex>(),
    per_instance: false,
    first_location: 0,
    attributes: &[
        attribute(Format::R32G32B32_SFLOAT, offset_of!(OverlayVertex, position)),
        attribute(Format::R32G32_SFLOAT, offset_of!(OverlayVertex, uv)),
        attribute(Format::R8G8B8A8_UNORM, offset_of!(OverlayVertex, colour)),
    ],
};
