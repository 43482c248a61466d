//! Notices and progress in a headset: a card that hangs below the line of sight, and lags behind the head.

use egui::{Align2, Area, Id, Label};
use glam::{Affine3A, Vec3, vec3};

use super::canvas::Canvas;
use super::{UiContext, theme};
use crate::math::{Pose, affine, heading, wrap_angle, yaw_pitch};
use crate::render_scene::{Overlay, Panel};

const SIZE: egui::Vec2 = egui::vec2(400.0, 400.0);
const METRES_PER_POINT: f32 = 0.0016;
/// How far the card is from the eyes, in metres.
const DISTANCE: f32 = 0.9;
/// How far below the line of sight its top is, in radians.
const ANGLE_BELOW_EYES: f32 = 0.2;
/// How far the head turns before it follows, in radians.
const FOLLOW_THRESHOLD: f32 = 0.35;

/// The card that shows notices and progress in a headset.
pub struct HeadsetNotice {
    canvas: Canvas,
    yaw: f32,
}

impl HeadsetNotice {
    pub fn new() -> Self {
        Self { canvas: Canvas::new(), yaw: 0.0 }
    }

    /// Makes a panel of what [`Self::paint`] has returned.
    pub fn as_panel(painted: &[Overlay]) -> Option<Panel> {
        Canvas::as_panel("notice", SIZE, painted)
    }

    /// The overlays are in the play area's space, as `head` is.
    pub fn paint(&mut self, head: Pose, state: &UiContext) -> Vec<Overlay> {
        let facing = heading(head.rotation);
        // The card is hidden while measuring or dragging, when it would be in the way.
        let is_busy = state.interface.is_busy || state.snapshot.visitor.is_holding();
        let work = state.work.as_ref().map(|work| (&*work.title, work.fraction));
        let alarm = state.interface.alarm.as_ref().map(|(text, ..)| text.as_str());
        let notice = state.interface.notice().or(alarm);
        if is_busy || (work.is_none() && notice.is_none() && state.snapshot.light_progress().is_none()) {
            self.yaw = facing;
            return Vec::new();
        }
        self.yaw = facing + wrap_angle(self.yaw - facing).clamp(-FOLLOW_THRESHOLD, FOLLOW_THRESHOLD);
        let place = affine(&Pose::from_parts(head.translation, yaw_pitch(self.yaw, -ANGLE_BELOW_EYES)))
            * Affine3A::from_translation(Vec3::NEG_Z * DISTANCE)
            * Affine3A::from_scale(vec3(1.0, -1.0, 1.0) * METRES_PER_POINT)
            * Affine3A::from_translation(Vec3::NEG_X * SIZE.x / 2.0);
        self.canvas.paint(Canvas::input(SIZE, Vec::new()), place, |context| {
            let area =
                Area::new(Id::unique("sign")).anchor(Align2::CENTER_TOP, egui::Vec2::ZERO).fade_in(false);
            area.show(context, |ui| {
                ui.set_max_width(SIZE.x);
                if let (None, None, Some(share)) = (work, notice, state.snapshot.light_progress()) {
                    // Low down, out of the way.
                    ui.add_space(SIZE.y * 0.55);
                    return theme::light_progress_ring(ui, share);
                }
                theme::card().show(ui, |ui| match (work, notice) {
                    (Some((title, share)), _) => theme::progress(ui, title, share),
                    (None, notice) => _ = ui.add(Label::new(notice.unwrap_or_default()).wrap()),
                });
            });
        })
    }
}
