//! The small floor plan, with each person's place on it.

use std::sync::Arc;

use egui::Color32;
use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles, vec2, vec3};

use super::people::colour_of;
use super::strokes::Strokes;
use super::theme::CARD;
use crate::math::{affine, looking};
use crate::model::Bitmap;
use crate::render_scene::Overlay;
use crate::sim::RemoteVisitor;
use crate::sim::input::{LEFT, Tracking};
use crate::walkthrough::Snapshot;

const MARKER_COLOUR: Color32 = Color32::from_rgb(226, 84, 28);
/// The length of its longer side over the hand, in metres.
const SIZE_IN_HAND: f32 = 0.2;

/// A picture of one storey's plan.
pub struct Minimap {
    pub storey: usize,
    /// The least and greatest corner of what it shows, as x and z.
    pub corners: [Vec2; 2],
    pub picture: Arc<Bitmap>,
}

impl Minimap {
    /// Its proportions, with its longer side 1.
    pub fn size(&self) -> Vec2 {
        (self.corners[1] - self.corners[0]) / (self.corners[1] - self.corners[0]).max_element()
    }

    /// Paints it above the left hand, in the play area's space.
    pub fn over_hand(&self, snapshot: &Snapshot, tracking: &Tracking) -> Vec<Overlay> {
        let Some((head, hand)) = tracking.head.zip(tracking.hands[LEFT]) else { return Vec::new() };
        let foot = hand.aim.translation + Vec3::Y * 0.05;
        let place = affine(&looking(foot, foot + Vec3::Y * 0.08 - head.translation))
            * Affine3A::from_scale(vec3(1.0, -1.0, 1.0) * SIZE_IN_HAND)
            * Affine3A::from_translation(-(self.size() * vec2(0.5, 1.0)).extend(0.0));
        self.paint(snapshot, place).into()
    }

    /// `transform` places its top left corner and its [`Self::size`].
    pub fn paint(&self, snapshot: &Snapshot, transform: Affine3A) -> [Overlay; 3] {
        let ([mut frame, mut sheet, mut marker], size) =
            ([(); 3].map(|()| Strokes::seen_from(Vec3::ZERO)), self.size());
        let corners = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y];
        frame.face(&corners.map(|at| (at * (size + 0.024) - 0.012).extend(0.0)), CARD);
        sheet.face(&corners.map(|at| (at * size).extend(0.0)), Color32::WHITE);
        sheet.overlay.vertices.iter_mut().zip(corners).for_each(|(vertex, uv)| vertex.uv = uv);
        sheet.overlay.texture = Some(self.picture.clone());

        let on_sheet = |feet: Vec3| {
            ((feet.xz() - self.corners[0]) / (self.corners[1] - self.corners[0])).clamp(Vec2::ZERO, Vec2::ONE)
                * size
        };
        let is_on_storey = |other: &&RemoteVisitor| {
            snapshot.world.scene.building.storey_at(other.shown.feet.y) == self.storey
        };
        for other in snapshot.others.iter().filter(is_on_storey) {
            let at = on_sheet(other.shown.feet).extend(0.0);
            marker.ring(at, Vec3::Z, [0.0, 0.027], CARD);
            marker.ring(at, Vec3::Z, [0.0, 0.02], colour_of(other.id));
        }
        let here = on_sheet(snapshot.visitor.feet());
        let ahead = |turn: f32| {
            (here + Vec3::NEG_Z.rotate_y(snapshot.visitor.camera.yaw + turn).xz() * 0.14)
                .clamp(Vec2::ZERO, size)
                .extend(0.0)
        };
        marker.face(
            &[here.extend(0.0), ahead(-0.6), ahead(-0.2), ahead(0.2), ahead(0.6)],
            MARKER_COLOUR.gamma_multiply(0.5),
        );
        marker.ring(here.extend(0.0), Vec3::Z, [0.0, 0.03], Color32::WHITE);
        marker.ring(here.extend(0.0), Vec3::Z, [0.0, 0.022], MARKER_COLOUR);
        [frame, sheet, marker].map(|strokes| Overlay { transform, is_depth_tested: false, ..strokes.overlay })
    }
}
