//! Turning an object as if rolling the sphere through the grabbed point.

use glam::{Quat, Vec3};

use crate::math::{Pose, forward};

/// Turns an object about its centre, so that the grabbed point stays under the pointer's ray.
pub struct Arcball {
    pub centre: Vec3,
    radius: f32,
    /// -1 where the grab began on the side that faces the pointer, and 1 on the far side.
    side: f32,
    /// The vector from the centre to the ray's last hit.
    last_hit: Vec3,
}

impl Arcball {
    pub fn new(centre: Vec3, grabbed: Vec3, pointer: &Pose) -> Self {
        let side = if (grabbed - centre).dot(forward(pointer)) > 0.0 { 1.0 } else { -1.0 };
        let mut ball =
            Self { centre, radius: grabbed.distance(centre).max(1e-3), side, last_hit: Vec3::ZERO };
        ball.last_hit = ball.hit(pointer);
        ball
    }

    /// Returns the rotation along the shortest arc from the last hit to the new one.
    pub fn roll(&mut self, pointer: &Pose) -> Quat {
        let (from, to) = (self.last_hit, self.hit(pointer));
        self.last_hit = to;
        // `Quat::from_rotation_arc` rounds small arcs to nothing, so a slow hand would not turn the object.
        let halfway = (from + to).normalize_or(from.any_orthonormal_vector());
        Quat::from_vec4(from.cross(halfway).extend(from.dot(halfway))).normalize()
    }

    /// A ray that misses takes the nearest point of the sphere's outline, where its two hits met as it left.
    fn hit(&self, pointer: &Pose) -> Vec3 {
        let direction = forward(pointer);
        let nearest = (pointer.translation - self.centre).reject_from_normalized(direction);
        let half_chord = (self.radius * self.radius - nearest.length_squared()).max(0.0).sqrt();
        (nearest + direction * half_chord * self.side).normalize_or(self.last_hit)
    }
}
