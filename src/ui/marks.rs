//! Marks in the world: a headset's rays and teleport arc, and the shade under what never rests.

use std::f32::consts::TAU;

use egui::Color32;
use glam::{Vec2, Vec3, Vec3Swizzles};

use super::theme::ACCENT;
use crate::math::forward;
use crate::scene::Activity;
use crate::sim::input::Tracking;
use crate::sim::{Sim, TeleportArc};
use crate::snapshot::{Overlay, OverlayVertex};

const IDLE: Color32 = Color32::from_rgb(120, 205, 255);
const ALLOWED: Color32 = Color32::from_rgb(70, 225, 190);
const REFUSED: Color32 = Color32::from_rgb(255, 88, 72);
/// A ray that meets nothing fades out over this length.
const RAY_LENGTH: f32 = 3.0;

pub fn in_headset(sim: &Sim, tracking: &Tracking) -> Overlay {
    let mut marks = Marks { overlay: Overlay::default(), eye: sim.eye.translation };
    if let Some(arc) = sim.teleport_arc() {
        marks.arc(arc);
        return marks.overlay;
    }
    for (dragger, hand) in sim.draggers.iter().zip(tracking.hands) {
        let (Some(pointer), Some(aim), Some(hand)) = (dragger.pointer, dragger.aim, hand) else { continue };
        if dragger.is_in_hand() || aim.touched.is_some() || hand.menu_at == Some(0.0) {
            continue;
        }
        let is_active = hand.menu_at.is_some() || dragger.held().or(dragger.target()).is_some();
        let colour = if is_active { ACCENT } else { IDLE };
        let (from, direction) = (pointer.pose.translation, forward(&pointer.pose));
        let reach = hand.menu_at.or(aim.distance);
        let length = reach.unwrap_or(RAY_LENGTH).min(if is_active { f32::MAX } else { RAY_LENGTH });
        let far_colour = if is_active { colour } else { colour.gamma_multiply(0.1) };
        marks.line([from, from + direction * length], [colour, far_colour], 0.002);
        if let Some(distance) = reach {
            // Brought forward, so that the surface does not cut it.
            let end = (from + direction * distance).lerp(marks.eye, 0.03);
            let size = 0.007 * end.distance(marks.eye);
            marks.ring(end, (marks.eye - end).normalize_or(Vec3::Y), [0.0, size], colour);
        }
    }
    marks.overlay
}

/// The light's solver leaves out the figure and a game's pieces, which would seem to float without these.
pub fn contact_shadows(sim: &Sim) -> Overlay {
    let (mut marks, scene) =
        (Marks { overlay: Overlay::default(), eye: sim.eye.translation }, &sim.world.scene);
    let mut shade = |floor: Vec3, radius: f32, strength: f32| {
        let (centre, shares) = (
            floor + Vec3::Y * (0.012 * radius + 0.001),
            [(0.0, 1.0), (0.75, 0.9), (1.0, 0.45), (1.2, 0.12), (1.45, 0.0)],
        );
        for pair in shares.windows(2).filter(|_| strength > 0.0) {
            let colours = [0, 1].map(|end| Color32::from_black_alpha((190.0 * strength * pair[end].1) as u8));
            marks.band([centre; 2], Vec3::Y, [0, 1].map(|end| radius * pair[end].0), colours, 20);
        }
    };
    for (i, piece) in scene
        .objects
        .iter()
        .enumerate()
        .filter(|(_, piece)| piece.is_movable() && scene.activity != Activity::Walk)
    {
        let (place, radius) = (sim.pose(i).translation, piece.bounds.half_extents().xz().element_sum() / 2.0);
        let height = place.y - piece.home.translation.y;
        shade(
            place.with_y(piece.home.translation.y + piece.bounds.mins.y),
            radius,
            1.0 - height.abs() / (2.0 * radius),
        );
    }
    if sim.rink.is_none() && !sim.is_flying() {
        shade(sim.feet() + Vec3::Y * 0.01, 0.24, 0.55 * sim.figure_opacity());
    }
    marks.overlay
}

struct Marks {
    overlay: Overlay,
    eye: Vec3,
}

impl Marks {
    fn arc(&mut self, arc: &TeleportArc) {
        let colour = if arc.landing.is_some() { ALLOWED } else { REFUSED };
        // A refusal is dashed too, for those who cannot tell the colours apart.
        for pair in arc.points.windows(2).step_by(if arc.landing.is_some() { 1 } else { 2 }) {
            self.line([pair[0], pair[1]], [colour; 2], 0.005);
        }
        if let Some(feet) = arc.landing {
            let centre = feet + Vec3::Y * 0.015;
            self.ring(centre, Vec3::Y, [0.0, 0.22], colour.gamma_multiply(0.25));
            self.ring(centre, Vec3::Y, [0.22, 0.26], colour);
        }
    }

    /// A tube, so that each eye sees it whole. It widens with distance so as never to be thinner than a pixel.
    fn line(&mut self, ends: [Vec3; 2], colours: [Color32; 2], radius: f32) {
        let axis = (ends[1] - ends[0]).normalize_or(Vec3::Y);
        let radii = ends.map(|end| radius.max(0.0015 * end.distance(self.eye)));
        self.band(ends, axis, radii, colours, 5);
    }

    fn ring(&mut self, centre: Vec3, normal: Vec3, radii: [f32; 2], colour: Color32) {
        self.band([centre; 2], normal, radii, [colour; 2], 28);
    }

    /// The surface between two circles about one axis.
    fn band(&mut self, centres: [Vec3; 2], axis: Vec3, radii: [f32; 2], colours: [Color32; 2], sides: u32) {
        let (u, v) = axis.any_orthonormal_pair();
        let first = self.overlay.vertices.len() as u32;
        for side in 0..sides {
            let (sin, cos) = (TAU * side as f32 / sides as f32).sin_cos();
            self.overlay.vertices.extend([0, 1].map(|end| OverlayVertex {
                position: centres[end] + (u * cos + v * sin) * radii[end],
                uv: Vec2::ZERO,
                colour: colours[end].to_array(),
            }));
            let (here, next) = (first + 2 * side, first + 2 * ((side + 1) % sides));
            self.overlay.indices.extend([here, next, here + 1, next, next + 1, here + 1]);
        }
    }
}
