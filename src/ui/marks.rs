//! Marks in the world: a headset's rays, teleport arc and bare hands, a wheelchair, and contact shadows.

use egui::Color32;
use glam::{Vec3, Vec3Swizzles, vec3};

use super::strokes::Strokes;
use super::theme::{ACCENT, ALLOWED, IDLE, REFUSED};
use crate::math::forward;
use crate::render_scene::Overlay;
use crate::sim::input::{Fingers, RIGHT, Tracking};
use crate::sim::{Body, PointerMode, TeleportArc, opacity_of};
use crate::walkthrough::Snapshot;

/// A ray that meets nothing fades out over this many metres.
const RAY_LENGTH: f32 = 3.0;

pub fn in_headset(snapshot: &Snapshot, tracking: &Tracking) -> Overlay {
    let mut marks = Strokes::seen_by(snapshot.visitor);
    let scale = snapshot.visitor.scale();
    for (dragger, hand) in snapshot.visitor.draggers.iter().zip(tracking.hands) {
        if let (Some(pointer), Some(hand)) = (dragger.pointer, hand)
            && let Some(fingers) = hand.fingers
        {
            let place = |joint| pointer.pose * (hand.aim.inverse() * joint * scale);
            bare_hand(&mut marks, fingers.map(|finger| finger.map(place)), scale);
        }
    }
    if let Some(arc) = snapshot.visitor.teleport_arc() {
        teleport(&mut marks, arc);
        return marks.overlay;
    }
    for (side, (dragger, hand)) in snapshot.visitor.draggers.iter().zip(tracking.hands).enumerate() {
        let (Some(pointer), Some(aim), Some(hand)) = (dragger.pointer, dragger.pick, hand) else { continue };
        if dragger.is_in_hand() || aim.touched.is_some() || hand.menu_distance == Some(0.0) {
            continue;
        }
        let distance = match &snapshot.visitor.dollhouse {
            Some(dollhouse) if side == RIGHT => aim
                .distance
                .or(dollhouse.active_handle.map(|handle| handle.position.distance(pointer.pose.translation))),
            Some(_) => continue,
            None => aim.distance,
        };
        let is_a_tool = side == RIGHT
            && distance.is_some()
            && (!snapshot.visitor.pointer_mode.handles_things() || snapshot.visitor.dollhouse.is_some());
        let is_active =
            is_a_tool || hand.menu_distance.is_some() || dragger.held().or(dragger.hovered()).is_some();
        let colour = if is_active { ACCENT } else { IDLE };
        let (from, direction) = (pointer.pose.translation, forward(&pointer.pose));
        let reach = hand.menu_distance.map(|metres| metres * scale).or(distance);
        let length =
            reach.filter(|&reach| is_active || reach < RAY_LENGTH * scale).unwrap_or(RAY_LENGTH * scale);
        let far_colour = if is_active { colour } else { colour.gamma_multiply(0.1) };
        marks.line([from, from + direction * length], [colour, far_colour], 0.002 * scale);
        let has_own_mark = is_a_tool
            && (snapshot.visitor.pointer_mode == PointerMode::Aim || snapshot.visitor.dollhouse.is_some());
        if let Some(distance) = reach.filter(|_| !has_own_mark || hand.menu_distance.is_some()) {
            marks.dot(from + direction * distance, [0.0, 0.014], colour);
        }
    }
    marks.overlay
}

/// A wheelchair round the figure of each person who has that body.
pub fn wheelchairs(snapshot: &Snapshot) -> Overlay {
    let (visitor, mut marks) = (snapshot.visitor, Strokes::seen_by(snapshot.visitor));
    let others = snapshot
        .others
        .iter()
        .map(|other| (other.shown.body, other.shown.feet, other.gait.yaw, opacity_of(visitor, other)));
    for (body, feet, yaw, opacity) in
        others.chain([(visitor.body(), visitor.feet(), visitor.gait.yaw, visitor.figure_opacity())])
    {
        if body == Body::WHEELCHAIR && opacity > 0.0 {
            wheelchair(&mut marks, feet, yaw, opacity);
        }
    }
    marks.overlay
}

fn wheelchair(marks: &mut Strokes, feet: Vec3, yaw: f32, opacity: f32) {
    let place = |point: Vec3| feet + point.rotate_y(yaw);
    let [dark, steel, cloth] = [(30, 32, 36), (150, 156, 165), (44, 62, 92)]
        .map(|(r, g, b)| Color32::from_rgb(r, g, b).gamma_multiply(opacity));
    let across = |[y, z]: [f32; 2], [y2, z2]: [f32; 2]| {
        [vec3(-0.24, y, z), vec3(0.24, y, z), vec3(0.24, y2, z2), vec3(-0.24, y2, z2)].map(place)
    };
    for panel in [
        across([0.45, -0.17], [0.45, 0.3]),
        across([0.5, 0.31], [0.9, 0.34]),
        across([0.06, -0.5], [0.06, -0.3]),
    ] {
        marks.face(&panel, cloth);
    }
    for side in [-1.0, 1.0] {
        let mut tube = |points: &[Vec3], radius, colour| {
            points
                .windows(2)
                .for_each(|pair| marks.line([place(pair[0]), place(pair[1])], [colour; 2], radius));
        };
        let frame = [[0.94, 0.44], [0.92, 0.34], [0.45, 0.3], [0.45, -0.19], [0.06, -0.33], [0.06, -0.5]];
        tube(&frame.map(|[y, z]| vec3(0.25 * side, y, z)), 0.012, steel);
        for (hub, radius) in [(vec3(0.3 * side, 0.3, 0.2), 0.285), (vec3(0.25 * side, 0.07, -0.25), 0.055)] {
            let rim: Vec<_> = (0..=24)
                .map(|i| hub + Vec3::Y.rotate_x(std::f32::consts::TAU * i as f32 / 24.0) * radius)
                .collect();
            rim.iter().step_by(3).for_each(|&end| tube(&[hub, end], 0.003, steel));
            tube(&rim, 0.015, dark);
        }
    }
}

/// Soft shadows under the figure and a game's pieces. The light's solver leaves those out, so they would seem to
/// float.
pub fn contact_shadows(snapshot: &Snapshot) -> Overlay {
    let (mut marks, scene) = (Strokes::seen_by(snapshot.visitor), &snapshot.world.scene);
    let mut shade = |floor: Vec3, radius: f32, strength: f32| {
        let centre = floor + Vec3::Y * (0.012 * radius + 0.001);
        // Each is a share of the radius, and the opacity there.
        let falloff = [(0.0, 1.0), (0.75, 0.9), (1.0, 0.45), (1.2, 0.12), (1.45, 0.0)];
        for pair in falloff.windows(2).filter(|_| strength > 0.0) {
            let colours = [0, 1].map(|end| Color32::from_black_alpha((190.0 * strength * pair[end].1) as u8));
            marks.band([centre; 2], Vec3::Y, [0, 1].map(|end| radius * pair[end].0), colours, 20);
        }
    };
    for (i, piece) in scene.objects().enumerate().filter(|(_, piece)| piece.is_dynamic) {
        let (place, radius) =
            (snapshot.world.drawn_pose(i).translation, piece.bounds.half_extents().xz().element_sum() / 2.0);
        let height = place.y - piece.authored_pose.translation.y;
        shade(
            place.with_y(piece.authored_pose.translation.y + piece.bounds.mins.y),
            radius,
            1.0 - height.abs() / (2.0 * radius),
        );
    }
    if snapshot.visitor.has_figure() && !snapshot.visitor.is_flying() {
        shade(snapshot.visitor.feet() + Vec3::Y * 0.01, 0.24, 0.55 * snapshot.visitor.figure_opacity());
    }
    for other in snapshot.others.iter().filter(|other| other.shown.car.is_none()) {
        shade(other.shown.feet + Vec3::Y * 0.01, 0.24, 0.55 * opacity_of(snapshot.visitor, other));
    }
    marks.overlay
}

/// A glove that is paler towards the fingertips, so that bent fingers show against the palm.
fn bare_hand(marks: &mut Strokes, fingers: Fingers, scale: f32) {
    const FINGER_RADIUS: f32 = 0.008;
    let colour = |joint: usize| Color32::from_rgb(70, 96, 124).lerp_to_gamma(IDLE, joint as f32 / 4.0);
    let ([wrist, ..], radius) = (fingers[0], FINGER_RADIUS * scale);
    let [_, index, middle, ring, little] = fingers.map(|finger| finger[1]);
    marks.face(&[wrist, fingers[0][2], index, middle, ring, little, fingers[4][0]], colour(0));
    for joint in 1..5 {
        for finger in &fingers {
            marks.line([finger[joint - 1], finger[joint]], [joint - 1, joint].map(colour), radius);
            let to_eye = (marks.eye - finger[joint]).normalize_or(Vec3::Y);
            marks.ring(finger[joint], to_eye, [0.0, radius], colour(joint));
        }
    }
}

fn teleport(marks: &mut Strokes, arc: &TeleportArc) {
    let colour = if arc.landing.is_some() { ALLOWED } else { REFUSED };
    // A refusal is dashed too, for those who cannot tell the colours apart.
    for pair in arc.points.windows(2).step_by(if arc.landing.is_some() { 1 } else { 2 }) {
        marks.line([pair[0], pair[1]], [colour; 2], 0.005);
    }
    if let Some(feet) = arc.landing {
        let centre = feet + Vec3::Y * 0.015;
        marks.ring(centre, Vec3::Y, [0.0, 0.22], colour.gamma_multiply(0.25));
        marks.ring(centre, Vec3::Y, [0.22, 0.26], colour);
    }
}
