//! Shows in the scene what a photo would take in.

use egui::Color32;
use glam::{Vec2, Vec3, vec2};

use crate::layout::{Lens, PhotoShape};
use crate::math::{Pose, edges};
use crate::render_scene::{Bounds2, View};
use crate::ui::Annotator;

/// The frame hangs this many metres from the eye, and fills at most this share of the window.
const DISTANCE: f32 = 1.0;
const FILLED_SHARE: f32 = 0.8;
/// The window is taken to be at least this many times as wide as it is high.
const WINDOW_SHAPE: f32 = 1.6;
const WIDEST_VIEW: f32 = 125f32.to_radians();

/// The frame's corners, as tangents of the eye's own view. An upright frame is a trapezium there. A panorama has none.
fn corners(eye: Pose, lens: &Lens) -> Option<[Vec2; 4]> {
    let view = View::symmetric(eye, lens.fov_y(), lens.size());
    let View { pose, fov_tangents: Bounds2 { min, max } } = if lens.upright { view.upright() } else { view };
    let corners = [min, vec2(max.x, min.y), max, vec2(min.x, max.y)]
        .map(|own| eye.rotation.inverse() * pose.rotation * own.extend(-1.0));
    (lens.shape != PhotoShape::Panorama).then(|| corners.map(|own| own.truncate() / (-own.z).max(0.1)))
}

/// The window's vertical field of view that shows the whole frame.
pub fn fov_for(eye: Pose, lens: &Lens) -> Option<f32> {
    // It is that of a level camera, so that the window does not zoom as the user looks up and down.
    let level = corners(Pose::from_translation(eye.translation), lens)?;
    Some((2.0 * ((level[2] / vec2(WINDOW_SHAPE, 1.0)).max_element() / FILLED_SHARE).atan()).min(WIDEST_VIEW))
}

pub fn draw(annotator: &mut Annotator, lens: &Lens) {
    let eye = annotator.snapshot.visitor.eye;
    let Some(corners) = corners(eye, lens) else { return };
    let place = |tangents: Vec2| -> Vec3 { eye.transform_point(tangents.extend(-1.0) * DISTANCE) };
    for (a, b) in edges(&corners) {
        annotator.on_top.face(&[a, b, b * 30.0, a * 30.0].map(place), Color32::from_black_alpha(170));
    }
}
