//! Level rectangles with round corners, and what runs round them.

use std::f32::consts::FRAC_PI_2;

use glam::{Vec2, Vec3, vec3};

use super::mesh::Mesh;
use super::shapes::{sheet, signed_power};

/// A level rectangle with round corners, centred on the origin. It runs from +Z towards +X, so a thing laid along it
/// faces outwards.
#[derive(Clone, Copy)]
pub struct RoundedRect {
    /// Half its size in X and Z.
    pub half: Vec2,
    pub radius: f32,
    /// Segments in each corner.
    pub steps: usize,
}

impl RoundedRect {
    /// The same outline, `out` further from the centre all round.
    pub fn grown(self, out: f32) -> Self {
        Self { half: self.half + out, radius: (self.radius + out).max(0.0), ..self }
    }

    pub fn corner_count(self) -> usize {
        4 * (self.steps + 1)
    }

    /// Indices past the last corner go round again.
    pub fn corner(self, index: usize) -> Vec3 {
        let (quadrant, step) = (index / (self.steps + 1) % 4, index % (self.steps + 1));
        let (x, z) = [(1.0, 1.0), (1.0, -1.0), (-1.0, -1.0), (-1.0, 1.0)][quadrant];
        let (sin, cos) = ((quadrant as f32 + step as f32 / self.steps as f32) * FRAC_PI_2).sin_cos();
        let centre = self.half - self.radius;
        let exact = |value: f32| signed_power(value, 1.0) * self.radius;
        vec3(x * centre.x + exact(sin), 0.0, z * centre.y + exact(cos))
    }

    /// The point a `part` of the way round, from the middle of the +Z side.
    pub fn point(self, part: f32) -> Vec3 {
        let count = self.corner_count();
        let side = |i: usize| (self.corner(i + count - 1), self.corner(i));
        let length = |i: usize| side(i).0.distance(side(i).1);
        let mut left = part * (0..count).map(length).sum::<f32>() + length(0) / 2.0;
        let mut index = 0;
        while left >= length(index) {
            left -= length(index);
            index += 1;
        }
        side(index).0.lerp(side(index).1, left / length(index))
    }

    /// The ends of `count` equal stretches.
    pub fn bays(self, count: usize) -> impl Iterator<Item = (Vec3, Vec3)> {
        let point = move |i: usize| self.point(i as f32 / count as f32);
        (0..count).map(move |i| (point(i), point(i + 1)))
    }

    /// A profile of `(out, y)`, listed up the outside and down the inside, drawn all the way round.
    pub fn moulding(self, profile: &[(f32, f32)]) -> Mesh {
        sheet(self.corner_count(), profile.len() - 1, |corner, row| {
            let (out, y) = profile[row];
            self.grown(out).corner(corner).with_y(y)
        })
    }

    /// The level ground between this outline and one inside it with as many steps.
    pub fn surrounding(self, inner: Self) -> Mesh {
        sheet(self.corner_count(), 1, |corner, row| [self, inner][row].corner(corner)).with_world_uvs()
    }
}
