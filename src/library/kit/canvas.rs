//! Painting textures with shapes, one point at a time.

use glam::{Vec2, Vec3, vec2};

use super::texture::{rgb, smoothstep};

/// One point of a picture while it is painted.
#[derive(Clone, Copy)]
pub struct Canvas {
    pub point: Vec2,
    pub colour: Vec3,
    /// How far an edge fades to each side: about a pixel.
    pub blur: f32,
}

impl Canvas {
    /// Paints wherever `distance` is negative.
    pub fn fill(self, colour: u32, distance: f32) -> Self {
        Self { colour: self.colour.lerp(rgb(colour), smoothstep(self.blur, -self.blur, distance)), ..self }
    }

    pub fn disc(self, colour: u32, x: f32, y: f32, radius: f32) -> Self {
        self.fill(colour, self.point.distance(vec2(x, y)) - radius)
    }

    pub fn oval(self, colour: u32, centre: Vec2, radii: Vec2, angle: f32) -> Self {
        let local = Vec2::from_angle(-angle).rotate(self.point - centre);
        self.fill(colour, ((local / radii).length() - 1.0) * radii.min_element())
    }
}
