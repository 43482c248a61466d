//! Shapes and strokes that only the fair and the games need.

use std::f32::consts::{PI, TAU};

use super::canvas::Canvas;
use crate::library::kit::prelude::*;

/// A flat convex polygon, seen from the side where its corners run anticlockwise.
pub fn facet(corners: &[Vec3]) -> Mesh {
    let mut mesh = Mesh::default();
    mesh.push_face(corners);
    mesh.with_world_uvs()
}

/// A flat circle, centred on the origin and facing +Z.
pub fn dot(radius: f32, sides: usize) -> Mesh {
    let corner = |side: usize| (Vec2::from_angle(side as f32 / sides as f32 * TAU) * radius).extend(0.0);
    facet(&(0..sides).map(corner).collect::<Vec<_>>())
}

/// A five-pointed star in low relief, centred on the origin and facing +Z.
pub fn star(radius: f32) -> Mesh {
    let valley = (Vec2::from_angle(0.3 * PI) * radius * 0.45).extend(0.0);
    let point = facet(&[Vec3::Z * radius * 0.15, valley, Vec3::Y * radius]).left_and_right();
    point.pitched(-90.0).ring(5).pitched(90.0)
}

/// A tube with few sides, for what is long and thin.
pub fn wire(path: &[Vec3], radius: f32) -> Mesh {
    sided_tube(path, radius, radius, 4)
}

impl Canvas {
    /// Paints a line where `distance` is zero.
    pub fn line(self, colour: u32, distance: f32, width: f32) -> Self {
        self.fill(colour, distance.abs() - width / 2.0)
    }
}
