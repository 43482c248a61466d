//! Draws the scene again in each flat mirror, for each eye, before anything else is drawn.
//!
//! A reflection goes straight into the picture, so it needs no image of its own, and has the picture's MSAA. The depth
//! buffer is its stencil: all is set to the near plane, and then the mirror's face is opened to the far one. Afterwards
//! that face tints the reflection and takes its place in depth, so the rest of the frame is drawn round it.

use anyhow::Result;
use ash::vk::{self, CompareOp};
use glam::{UVec2, Vec2};

use crate::gpu::{BufferSlice, ColourMode, Commands, DepthMode, FaceCulling, RenderPass};
use crate::render::culling::Culler;
use crate::render::draw_list::{DrawList, UploadedDraws};
use crate::render::mirrors::{MAX_MIRRORS, VisibleMirror};
use crate::render::pipelines::{PassPipelines, PipelineRecipe, SecondSet};
use crate::render::placements::DrawnModel;
use crate::render::projection::{FAR_DEPTH, NEAR_DEPTH};
use crate::render::shaders;
use crate::render::vertex_layout::POSITIONS;
use crate::render_scene::{RenderScene, View};

pub static OPENING: PipelineRecipe = PipelineRecipe {
    variants: shaders::MIRROR_OPENING,
    streams: &[POSITIONS],
    second_set: SecondSet::Material,
    depth: DepthMode::Write(CompareOp::ALWAYS),
    colour: ColourMode::None,
};

pub static TINT: PipelineRecipe = PipelineRecipe {
    variants: shaders::MIRROR_TINT,
    streams: &[POSITIONS],
    second_set: SecondSet::Material,
    depth: DepthMode::Write(CompareOp::GREATER),
    colour: ColourMode::Multiply,
};

/// What is kept between frames, for its capacity.
#[derive(Default)]
pub struct MirrorPass {
    culler: Culler,
    draw_lists: [DrawList; MAX_MIRRORS],
}

/// One mirror and what is seen in it, where the GPU can read them.
pub struct Reflection<'a> {
    mirror: &'a VisibleMirror,
    face: BufferSlice,
    scissor: vk::Rect2D,
    /// A little larger, since with MSAA lavapipe draws half a pixel outside the scissor.
    cleared: vk::Rect2D,
    pub draws: UploadedDraws<'a>,
}

impl MirrorPass {
    /// Culls the scene for each mirror, in a picture of this size.
    pub fn upload<'a>(
        &'a mut self,
        commands: &mut Commands,
        mirrors: &'a [VisibleMirror],
        placements: &'a [DrawnModel],
        views: &[View],
        size: [u32; 2],
        scene: &RenderScene,
    ) -> Result<Vec<Reflection<'a>>> {
        let reflections = mirrors.iter().zip(&mut self.draw_lists).map(|(mirror, draw_list)| {
            let in_pixels = |share: Vec2| share.with_y(1.0 - share.y) * UVec2::from(size).as_vec2();
            let (a, b) = (in_pixels(mirror.region.min), in_pixels(mirror.region.max));
            let [scissor, cleared] = [1.0, 3.0].map(|margin| {
                let corner = (a.min(b) - margin).as_uvec2();
                let extent = (a.max(b) + margin + 1.0).as_uvec2().min(size.into()) - corner;
                vk::Rect2D {
                    offset: vk::Offset2D { x: corner.x as i32, y: corner.y as i32 },
                    extent: vk::Extent2D { width: extent.x, height: extent.y },
                }
            });
            let cameras: Vec<_> = views.iter().map(|view| mirror.camera_for(view)).collect();
            let visible = self.culler.cull(
                placements,
                &cameras,
                [scissor.extent.width, scissor.extent.height],
                None,
                Some(mirror.plane),
            );
            draw_list.fill_for_views(placements, visible, &cameras, &scene.light);
            Ok(Reflection {
                mirror,
                face: commands.stream(&mirror.corners)?,
                scissor,
                cleared,
                draws: draw_list.upload(commands, placements)?,
            })
        });
        reflections.collect()
    }
}

impl Reflection<'_> {
    fn draw_face(&self, pass: &mut RenderPass, pipelines: &PassPipelines, recipe: &'static PipelineRecipe) {
        pipelines.bind(pass, recipe.key(), None);
        pass.set_face_culling(FaceCulling::NONE);
        pass.push_constants(&self.mirror.tint.extend(1.0));
        pass.draw(self.face, self.mirror.corners.len() as u32);
    }
}

/// `reflections` come furthest first. `draw_scene` is given the number of each, from 1, and its draws.
pub fn draw(
    pass: &mut RenderPass,
    pipelines: &PassPipelines,
    reflections: &[Reflection],
    draw_scene: impl Fn(&mut RenderPass, usize, &UploadedDraws),
) {
    for (viewpoint, reflection) in (1..).zip(reflections) {
        pass.clear_depth(reflection.cleared, NEAR_DEPTH);
        pass.keep_within(reflection.scissor);
        reflection.draw_face(pass, pipelines, &OPENING);
        pass.is_reflected = true;
        draw_scene(pass, viewpoint, &reflection.draws);
        pass.is_reflected = false;
        pass.clear_depth(reflection.cleared, FAR_DEPTH);
    }
    pass.keep_within(pass.area);
    // The nearest goes first, so that no pixel is tinted twice.
    reflections.iter().rev().for_each(|reflection| reflection.draw_face(pass, pipelines, &TINT));
}
