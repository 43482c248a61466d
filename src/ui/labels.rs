//! Short texts at points in the world. They face the eye, and look the same size from any distance.

use egui::{Color32, FontId, LayerId, Rect, pos2, vec2};
use glam::{Affine3A, Vec3, vec3};

use super::canvas::Canvas;
use super::theme::CARD;
use crate::math::{Pose, affine, looking};
use crate::render_scene::Overlay;

/// In points. Each is painted in a row of its own, which makes it an overlay of its own.
const ROW_SIZE: egui::Vec2 = vec2(300.0, 32.0);
const MAX_LABELS: usize = 120;

/// A text at a point in the world.
pub struct Label {
    pub at: Vec3,
    pub text: String,
    /// Its card is as faint as this.
    pub colour: Color32,
}

/// How a kind of label looks. Sizes are in points.
#[derive(Clone, Copy)]
pub struct LabelStyle {
    font_size: f32,
    padding: egui::Vec2,
    card: Color32,
}

impl LabelStyle {
    pub const CARD: Self = Self { font_size: 16.0, padding: vec2(9.0, 3.0), card: CARD };
    /// A drawing's lettering is small, and dark on paper.
    pub const LETTERING: Self = Self {
        font_size: 13.0,
        padding: vec2(4.0, 0.5),
        card: Color32::from_rgba_premultiplied(200, 198, 193, 205),
    };
}

/// Paints labels as billboards.
pub struct Labels(Canvas);

impl Labels {
    pub fn new() -> Self {
        Self(Canvas::new())
    }

    /// One egui point spans `radians`. If `is_flat` they lie parallel to the screen, and otherwise each turns to the
    /// eye.
    pub fn paint(
        &mut self,
        labels: Vec<(Label, LabelStyle)>,
        eye: &Pose,
        radians: f32,
        is_flat: bool,
    ) -> Vec<Overlay> {
        let labels = uncluttered(labels, eye, radians);
        if labels.is_empty() {
            return Vec::new();
        }
        let row = |i: usize| Rect::from_min_size(pos2(0.0, ROW_SIZE.y * i as f32), ROW_SIZE);
        let input = Canvas::input(vec2(ROW_SIZE.x, ROW_SIZE.y * MAX_LABELS as f32), Vec::new());
        let mut overlays = self.0.paint(input, Affine3A::IDENTITY, |context| {
            for (i, (label, style)) in labels.iter().enumerate() {
                let painter = context.layer_painter(LayerId::background()).with_clip_rect(row(i));
                let text = painter.layout_no_wrap(
                    label.text.clone(),
                    FontId::proportional(style.font_size),
                    label.colour,
                );
                let rect = Rect::from_center_size(row(i).center(), text.size());
                painter.rect_filled(
                    rect.expand2(style.padding),
                    1.3 * style.padding.x,
                    style.card.gamma_multiply(f32::from(label.colour.a()) / 255.0),
                );
                painter.galley(rect.min, text, label.colour);
            }
        });
        for overlay in &mut overlays {
            let i = ((overlay.clip_rect[0].y / ROW_SIZE.y).round() as usize).min(labels.len() - 1);
            // Just above its point, so that it does not cover a short line.
            let (at, middle) = (labels[i].0.at, row(i).center_bottom() + vec2(0.0, 2.0));
            let (pose, distance) = match is_flat {
                true => (Pose::from_parts(at, eye.rotation), -eye.inverse_transform_point(at).z),
                false => (looking(at, at - eye.translation), at.distance(eye.translation)),
            };
            overlay.transform = affine(&pose)
                * Affine3A::from_scale(vec3(1.0, -1.0, 1.0) * radians * distance.max(0.0))
                * Affine3A::from_translation(vec3(-middle.x, -middle.y, 0.0));
        }
        overlays
    }
}

/// Leaves out each label that would overlap a nearer one.
fn uncluttered(mut labels: Vec<(Label, LabelStyle)>, eye: &Pose, radians: f32) -> Vec<(Label, LabelStyle)> {
    labels
        .sort_by(|(a, _), (b, _)| a.at.distance(eye.translation).total_cmp(&b.at.distance(eye.translation)));
    let mut taken: Vec<Rect> = Vec::new();
    labels.retain(|(label, style)| {
        let seen = eye.inverse_transform_point(label.at);
        let middle = pos2(seen.x, seen.y) / (-seen.z * radians);
        let rect = Rect::from_center_size(
            middle,
            vec2(0.5 * label.text.chars().count() as f32, 1.0) * style.font_size
                + vec2(1.0, 2.0) * style.padding,
        );
        let is_free =
            seen.z < 0.0 && taken.len() < MAX_LABELS && !taken.iter().any(|other| other.intersects(rect));
        taken.extend(is_free.then_some(rect));
        is_free
    });
    labels
}
