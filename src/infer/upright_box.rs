//! Bounding boxes that are turned about the vertical to fit a wall, a door or a sofa.

use glam::Vec3;

use crate::math::{Aabb, bounds_of, horizontal};
use crate::model::{Model, PartId};

/// An oriented bounding box that stands upright.
pub struct UprightBox {
    /// The longer of its horizontal axes.
    pub across: Vec3,
    /// The shorter.
    pub through: Vec3,
    /// The box's bounds along `across`, Y and `through`.
    pub bounds: Aabb,
}

impl UprightBox {
    /// Takes its axes from the largest upright triangle.
    pub fn around(triangles: impl Iterator<Item = [Vec3; 3]> + Clone) -> Self {
        let normals = triangles.clone().map(|[a, b, c]| horizontal((b - a).cross(c - a)));
        let largest = normals.max_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
        let through = largest.unwrap_or_default().normalize_or(Vec3::Z);
        let axes = Self { across: Vec3::Y.cross(through), through, bounds: Aabb::new_invalid() };
        let Aabb { mins, maxs } = axes.measure(triangles);
        if maxs.x - mins.x >= maxs.z - mins.z {
            return Self { bounds: Aabb::new(mins, maxs), ..axes };
        }
        // The largest face of a frame, or of a glazed leaf, may be an edge.
        let bounds = Aabb::new(Vec3::new(mins.z, mins.y, -maxs.x), Vec3::new(maxs.z, maxs.y, -mins.x));
        Self { across: through, through: -axes.across, bounds }
    }

    pub fn around_parts(model: &Model, parts: &[PartId]) -> Self {
        Self::around(parts.iter().map(|&part| &model.parts[part]).flat_map(|part| {
            let mesh = &model.meshes[part.mesh];
            (0..mesh.triangles.len()).map(|i| mesh.corners_at(i, &part.transform))
        }))
    }

    /// The bounds of other triangles, along this box's axes.
    pub fn measure(&self, triangles: impl Iterator<Item = [Vec3; 3]>) -> Aabb {
        bounds_of(
            triangles
                .flatten()
                .map(|point| Vec3::new(point.dot(self.across), point.y, point.dot(self.through))),
        )
    }

    /// Each upright side's normal, and its distance from the middle. Opposite sides are next to each other.
    pub fn sides(&self) -> [(Vec3, f32); 4] {
        let (&Self { across, through, .. }, half) = (self, self.bounds.extents() / 2.0);
        [(across, half.x), (-across, half.x), (through, half.z), (-through, half.z)]
    }

    /// The middle of the bottom face.
    pub fn foot(&self) -> Vec3 {
        let centre = self.bounds.center();
        self.across * centre.x + Vec3::Y * self.bounds.mins.y + self.through * centre.z
    }
}
