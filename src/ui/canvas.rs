//! Runs egui, and turns what it paints into overlays.

use std::collections::HashMap;
use std::sync::Arc;

use egui::epaint::{ImageDelta, Primitive};
use egui::{Context, ImageData, RawInput, TextureId};
use glam::{Affine3A, Mat3, Quat, Vec2, Vec3, vec2, vec3};

use super::{text, theme};
use crate::math::Pose;
use crate::model::Bitmap;
use crate::render_scene::{Overlay, OverlayVertex, Panel};

/// A canvas in the world is drawn at this density.
const PIXELS_PER_POINT: f32 = 2.0;

/// An egui context, and the textures that it has asked for.
pub struct Canvas {
    pub context: Context,
    /// What it asked of the window, when it was last painted.
    pub platform_output: egui::PlatformOutput,
    /// Kept here, so that they outlive a change of GPU.
    textures: HashMap<TextureId, Arc<Bitmap>>,
}

impl Canvas {
    pub fn new() -> Self {
        let context = Context::default();
        theme::apply(&context);
        text::fall_back_on_system_fonts(&context);
        Self { context, platform_output: Default::default(), textures: HashMap::new() }
    }

    /// Input for a canvas in the world, which is `size` points large.
    pub fn input(size: egui::Vec2, events: Vec<egui::Event>) -> RawInput {
        let mut input = RawInput {
            screen_rect: Some(egui::Rect::from_min_size(egui::Pos2::ZERO, size)),
            events,
            ..RawInput::default()
        };
        input.viewports.entry(egui::ViewportId::ROOT).or_default().native_pixels_per_point =
            Some(PIXELS_PER_POINT);
        input
    }

    /// `transform` places egui's points.
    pub fn paint(&mut self, input: RawInput, transform: Affine3A, add: impl FnMut(&Context)) -> Vec<Overlay> {
        let mut output = self.context.run_pass(input, add);
        self.platform_output = std::mem::take(&mut output.platform_output);
        for (id, changes) in &output.textures_delta.set {
            changes.iter().for_each(|change| self.update_texture(*id, change));
        }
        let painted = self.context.tessellate(std::mem::take(&mut output.shapes), output.pixels_per_point);
        let overlays = painted.into_iter().filter_map(|painted| {
            let Primitive::Mesh(mesh) = painted.primitive else { return None };
            let vertices = mesh.vertices.iter().map(|vertex| OverlayVertex {
                position: vec3(vertex.pos.x, vertex.pos.y, 0.0),
                uv: vec2(vertex.uv.x, vertex.uv.y),
                colour: vertex.color.to_array(),
            });
            Some(Overlay {
                vertices: vertices.collect(),
                indices: mesh.indices,
                texture: self.textures.get(&mesh.texture_id).cloned(),
                transform,
                clip_rect: [painted.clip_rect.min, painted.clip_rect.max]
                    .map(|corner| vec2(corner.x, corner.y)),
                is_depth_tested: false,
            })
        });
        let overlays = overlays.collect();
        self.textures.retain(|id, _| !output.textures_delta.free.contains(id));
        output.textures_delta.clear();
        overlays
    }

    /// What was painted on a canvas of `size` points in the play area, as a panel. `None` if that was nothing.
    pub fn as_panel(name: &'static str, size: egui::Vec2, painted: &[Overlay]) -> Option<Panel> {
        let (to_play_area, size) = (painted.first()?.transform, vec2(size.x, size.y));
        let [right, up] = [Vec3::X, Vec3::NEG_Y].map(|axis| to_play_area.transform_vector3(axis));
        let axes = [right, up, right.cross(up)].map(Vec3::normalize);
        let transform = Affine3A::from_scale(Vec3::splat(PIXELS_PER_POINT));
        Some(Panel {
            name,
            pixels: (size * PIXELS_PER_POINT).as_uvec2().into(),
            overlays: painted.iter().map(|overlay| Overlay { transform, ..overlay.clone() }).collect(),
            pose: Pose::from_parts(
                to_play_area.transform_point3((size / 2.0).extend(0.0)),
                Quat::from_mat3(&Mat3::from_cols(axes[0], axes[1], axes[2])).normalize(),
            ),
            metres: size * Vec2::new(right.length(), up.length()),
        })
    }

    /// Replaces the texture with a new `Arc`, which is how the renderer knows to upload it.
    fn update_texture(&mut self, id: TextureId, change: &ImageDelta) {
        let ImageData::Color(source) = &change.image;
        let [width, height] = change.image.resolution().map(|side| side as u32);
        let patch = Bitmap::from_fn(width, height, |x, y| source[(x as usize, y as usize)].to_array().into());
        let picture = match change.pos.zip(self.textures.get(&id)) {
            Some(([x, y], old)) => {
                let mut picture = Bitmap::clone(old);
                image::imageops::replace(&mut picture, &patch, x as i64, y as i64);
                picture
            }
            None => patch,
        };
        self.textures.insert(id, Arc::new(picture));
    }
}
