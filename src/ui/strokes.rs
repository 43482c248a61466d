//! Lines, rings and faces in the world.

use std::f32::consts::TAU;

use egui::Color32;
use glam::{Vec2, Vec3};

use crate::render_scene::{Overlay, OverlayVertex, View};
use crate::sim::Visitor;

/// Builds an overlay out of simple shapes, for an eye at a known place.
pub struct Strokes {
    pub overlay: Overlay,
    pub eye: Vec3,
    /// The eye's field of view as a share of the usual one. Sizes that are given as angles shrink with it.
    pub lens: f32,
}

impl Strokes {
    pub fn seen_from(eye: Vec3) -> Self {
        Self { overlay: Overlay::default(), eye, lens: 1.0 }
    }

    pub fn seen_by(visitor: &Visitor) -> Self {
        Self {
            lens: (visitor.fov_y(View::FOV_Y) / View::FOV_Y).min(1.0),
            ..Self::seen_from(visitor.eye.translation)
        }
    }

    /// A convex polygon.
    pub fn face(&mut self, corners: &[Vec3], colour: Color32) {
        let first = self.overlay.vertices.len() as u32;
        let vertex = |&position| OverlayVertex { position, uv: Vec2::ZERO, colour: colour.to_array() };
        self.overlay.vertices.extend(corners.iter().map(vertex));
        self.overlay
            .indices
            .extend((2..corners.len() as u32).flat_map(|i| [first, first + i - 1, first + i]));
    }

    /// A ring that faces the eye. `angles` are its inner and outer diameters, in radians.
    pub fn dot(&mut self, at: Vec3, angles: [f32; 2], colour: Color32) {
        // Brought forward, so that the surface does not cut it.
        let at = at.lerp(self.eye, 0.03 * self.lens);
        self.ring(
            at,
            (self.eye - at).normalize_or(Vec3::Y),
            angles.map(|angle| self.lens * angle / 2.0 * at.distance(self.eye)),
            colour,
        );
    }

    /// A tube, so that each eye sees it whole. It widens with distance so as never to be thinner than a pixel.
    pub fn line(&mut self, ends: [Vec3; 2], colours: [Color32; 2], radius: f32) {
        let axis = (ends[1] - ends[0]).normalize_or(Vec3::Y);
        let radii = ends.map(|end| radius.max(0.0015 * self.lens * end.distance(self.eye)));
        self.band(ends, axis, radii, colours, 5);
    }

    pub fn ring(&mut self, centre: Vec3, normal: Vec3, radii: [f32; 2], colour: Color32) {
        self.band([centre; 2], normal, radii, [colour; 2], 28);
    }

    /// The surface between two circles about one axis.
    pub fn band(
        &mut self,
        centres: [Vec3; 2],
        axis: Vec3,
        radii: [f32; 2],
        colours: [Color32; 2],
        sides: u32,
    ) {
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
