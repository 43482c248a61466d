//! What a visitor shows of themselves to others in a meeting, and sees of them.

use glam::{Vec3, vec3};

use super::{MOUSE, PointerMode, Visitor};
use crate::math::{forward, heading, looking};
use crate::sim::drag::Dragger;
use crate::sim::remote::{HandRay, Presence, RemoteVisitor};

/// In metres, of a ray that meets nothing.
const IDLE_RAY_LENGTH: f32 = 1.5;
/// From the eyes of someone at a desk to the hand that they point with, for each metre of their eye height.
const POINTING_HAND: Vec3 = vec3(0.13, -0.22, -0.24);
/// In metres from another person's face: none of them is seen nearer than this, and all of them this much further off.
const OTHER_HIDDEN_WITHIN: f32 = 0.35;
const OTHER_FADE_DISTANCE: f32 = 0.3;

/// The caller adds what the visitor carries, and their part in a game.
pub fn presence_of(visitor: &Visitor) -> Presence {
    let ray = |dragger: &Dragger| {
        let length = dragger.pick?.distance.filter(|_| !dragger.is_in_hand());
        Some(HandRay { pose: dragger.pointer?.pose, length: length.unwrap_or(IDLE_RAY_LENGTH) })
    };
    let hands = match visitor.in_vr() {
        // From over the dollhouse or from behind, their hands are nowhere near their figure.
        _ if visitor.dollhouse.is_some() || (visitor.in_vr() && visitor.camera.is_third_person) => [None; 2],
        true => visitor.draggers.each_ref().map(ray),
        false => [None, ray(&visitor.draggers[MOUSE]).and_then(|ray| pointing_hand(visitor, ray))],
    };
    Presence {
        feet: visitor.feet(),
        head: visitor.head(),
        hands,
        body: visitor.body(),
        in_vr: visitor.in_vr(),
        car: None,
        carried: Vec::new(),
        game: None,
    }
}

/// How solid the visitor sees another person. A figure thins out as it comes close, and is not shown where the dollhouse is cut away.
pub fn opacity_of(visitor: &Visitor, other: &RemoteVisitor) -> f32 {
    match &visitor.dollhouse {
        Some(dollhouse) => dollhouse.section_box().contains_point(other.shown.feet + Vec3::Y * 0.01).into(),
        None => {
            let nearest = visitor.eye.translation.distance(other.face());
            ((nearest - OTHER_HIDDEN_WITHIN) / OTHER_FADE_DISTANCE).clamp(0.0, 1.0)
        }
    }
}

/// At a desk they point while they hold something, have a tool out, or move a free cursor over the scene.
fn pointing_hand(visitor: &Visitor, ray: HandRay) -> Option<HandRay> {
    let is_cursor_free = ray.pose.rotation.angle_between(visitor.eye.rotation) > 0.01;
    let is_pointing = visitor.is_holding()
        || visitor.pointer_mode != PointerMode::Drag
        || (is_cursor_free && visitor.game.is_none());
    let target = ray.pose.translation + forward(&ray.pose) * ray.length;
    let hand = visitor.position().eye()
        + POINTING_HAND.rotate_y(heading(ray.pose.rotation)) * visitor.body().eye_height;
    (is_pointing && !visitor.is_in_rink())
        .then(|| HandRay { pose: looking(hand, target - hand), length: hand.distance(target) })
}
