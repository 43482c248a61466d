//! What marks the other people in a meeting: a colour for each, a name, a ring at the feet, and rays.

use egui::Color32;
use glam::Vec3;

use super::labels::Label;
use super::strokes::Strokes;
use super::text::displayed;
use crate::math::forward;
use crate::sim::{ParticipantId, RemoteVisitor, opacity_of};
use crate::walkthrough::Snapshot;

const COLOURS: [Color32; 8] = [
    Color32::from_rgb(255, 196, 72),
    Color32::from_rgb(96, 190, 255),
    Color32::from_rgb(255, 128, 190),
    Color32::from_rgb(128, 224, 120),
    Color32::from_rgb(190, 150, 255),
    Color32::from_rgb(80, 224, 210),
    Color32::from_rgb(255, 140, 100),
    Color32::from_rgb(214, 226, 90),
];
/// In metres: how far a name is above the eyes, and how near to one's face it is gone, and is whole again.
const NAME_HEIGHT: f32 = 0.24;
const NAME_FADE: [f32; 2] = [0.6, 1.2];

pub fn colour_of(id: ParticipantId) -> Color32 {
    COLOURS[usize::from(id) % COLOURS.len()]
}

/// Marks a person. Returns their name, which shows through walls, so that people can find each other.
pub fn mark(strokes: &mut Strokes, other: &RemoteVisitor, snapshot: &Snapshot) -> Option<Label> {
    let (colour, opacity) = (colour_of(other.id), opacity_of(snapshot.visitor, other));
    if other.shown.car.is_none() && opacity > 0.0 {
        strokes.ring(
            other.shown.feet + Vec3::Y * 0.02,
            Vec3::Y,
            [0.28, 0.33],
            colour.gamma_multiply(opacity),
        );
    }
    // Whoever follows them is shown what they point at, too.
    for ray in
        other.shown.hands.iter().flatten().filter(|_| opacity > 0.0 || snapshot.followed == Some(other.id))
    {
        let ends = [ray.pose.translation, ray.pose.translation + forward(&ray.pose) * ray.length];
        strokes.line(ends, [0.8 * opacity, 0.35].map(|share| colour.gamma_multiply(share)), 0.002);
        strokes.dot(ends[1], [0.0, 0.012], colour);
    }
    let at = other.face() + Vec3::Y * NAME_HEIGHT;
    let [gone, whole] = NAME_FADE;
    let opacity = ((at.distance(strokes.eye) - gone) / (whole - gone)).min(1.0);
    (opacity > 0.0).then(|| Label {
        at,
        text: displayed(&other.name),
        colour: colour.gamma_multiply(opacity),
    })
}
