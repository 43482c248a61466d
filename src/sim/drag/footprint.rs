//! The upright box round a piece of furniture, and the clearance on each side of it.

use std::f32::consts::FRAC_PI_2;

use glam::{Quat, Vec3};

use crate::math::{Aabb, Polygon, Pose, bounds_of, clip, yaw_of};
use crate::model::Object;
use crate::sim::hulls::ConvexPieces;
use crate::sim::world::World;

/// The longest and the shortest clearance that is shown, in metres.
const MAX_CLEARANCE: f32 = 4.0;
const MIN_CLEARANCE: f32 = 0.003;
/// Furniture slides over anything lower than this many metres, such as a rug.
pub const MAX_LEDGE_HEIGHT: f32 = 0.035;

/// The smallest upright box round a piece of furniture, at whatever yaw fits it best.
pub struct Footprint {
    /// The object's rotation as authored, which is what upright means.
    upright: Quat,
    /// The box's yaw while the object is as authored, in radians.
    box_yaw: f32,
    /// The bounds in the box's own axes, from the object's origin.
    bounds: Aabb,
}

/// One of the four upright faces of a [`Footprint`].
pub struct BoxSide {
    pub middle: Vec3,
    pub outward: Vec3,
    /// The vector from the side's middle to an upright edge.
    pub along: Vec3,
}

impl Footprint {
    pub fn of(object: &Object, pieces: &ConvexPieces) -> Self {
        let upright = object.authored_pose.rotation;
        let points: Vec<_> = pieces.iter().flatten().map(|&point| upright * point).collect();
        let bounds_at = |box_yaw: f32| {
            let back = Quat::from_rotation_y(-box_yaw);
            bounds_of(points.iter().map(|&point| back * point))
        };
        let area = |box_yaw: &f32| bounds_at(*box_yaw).extents().with_y(1.0).element_product();
        let tightest = |from: f32, step: f32| {
            (-45..=45)
                .map(|i| from + step * i as f32)
                .map(|box_yaw| (area(&box_yaw), box_yaw))
                .min_by(|a, b| a.0.total_cmp(&b.0))
        };
        // A thing that was cut out of a merged mesh has no axes of its own, and may stand at any angle.
        let own_yaw = yaw_of(
            Vec3::AXES
                .map(|axis| upright * axis)
                .into_iter()
                .find(|axis| axis.y.abs() < 0.6)
                .unwrap_or(Vec3::X),
        );
        let best = tightest(own_yaw, 1f32.to_radians())
            .and_then(|(_, box_yaw)| tightest(box_yaw, 0.02f32.to_radians()));
        let box_yaw =
            best.filter(|(least, _)| *least < 0.95 * area(&own_yaw)).map_or(own_yaw, |(_, box_yaw)| box_yaw);
        Self { upright, box_yaw, bounds: bounds_at(box_yaw) }
    }

    pub fn size(&self) -> Vec3 {
        self.bounds.extents()
    }

    /// How far a pose has turned the object about the vertical.
    pub fn yaw_at(&self, pose: &Pose) -> f32 {
        let turned = pose.rotation * self.upright.inverse();
        2.0 * turned.y.atan2(turned.w)
    }

    /// The middle of the box's bottom, with the object's origin at `pose`.
    pub fn foot_at(&self, pose: &Pose) -> Vec3 {
        pose.translation + self.to_foot(self.yaw_at(pose))
    }

    /// The upright pose with this foot and yaw.
    pub fn pose(&self, foot: Vec3, yaw: f32) -> Pose {
        Pose::from_parts(foot - self.to_foot(yaw), (Quat::from_rotation_y(yaw) * self.upright).normalize())
    }

    fn to_foot(&self, yaw: f32) -> Vec3 {
        self.bounds.center().with_y(self.bounds.mins.y).rotate_y(yaw + self.box_yaw)
    }

    pub fn sides(&self, foot: Vec3, yaw: f32) -> [BoxSide; 4] {
        let half = self.bounds.half_extents();
        [0, 1, 2, 3].map(|i| {
            let outward = Vec3::X.rotate_y(yaw + self.box_yaw + FRAC_PI_2 * i as f32);
            let (out, across) = if i % 2 == 0 { (half.x, half.z) } else { (half.z, half.x) };
            BoxSide {
                middle: foot + Vec3::Y * half.y + outward * out,
                outward,
                along: outward.cross(Vec3::Y) * across,
            }
        })
    }

    /// A line from each side straight to the nearest obstacle, where there is one in range.
    pub fn clearances(&self, world: &World, pose: &Pose) -> impl Iterator<Item = [Vec3; 2]> {
        let (foot, height) = (self.foot_at(pose), self.size().y.max(2.0 * MAX_LEDGE_HEIGHT));
        self.sides(foot, self.yaw_at(pose)).into_iter().filter_map(
            move |BoxSide { middle, outward, along }| {
                let is_solid = |part| world.stops_objects(part);
                let ahead = world.spatial.cast_ray(middle - outward * 0.01, outward, MAX_CLEARANCE, is_solid);
                let range = ahead.map_or(MAX_CLEARANCE, |hit| hit.distance);
                let (base, (sideways, half)) = (middle.with_y(foot.y), along.normalize_and_length());
                let corners = [base - along + Vec3::Y * MAX_LEDGE_HEIGHT, base + along + Vec3::Y * height];
                let region =
                    bounds_of(corners.into_iter().flat_map(|at| [at - outward * 0.01, at + outward * range]));
                let (mut nearest, half) = (Vec3::Z * range, (half - 0.005).max(0.001));
                world.spatial.triangles_in(&region, is_solid, |_, corners| {
                    let local = corners
                        .map(|at| at - base)
                        .map(|at| Vec3::new(at.dot(sideways), at.y, at.dot(outward)));
                    if local.iter().any(|at| at.z < nearest.z) {
                        let limits = [
                            (Vec3::X, half),
                            (Vec3::NEG_X, half),
                            (Vec3::Y, -MAX_LEDGE_HEIGHT),
                            (Vec3::NEG_Y, height),
                            (Vec3::Z, 0.005),
                        ];
                        let cut =
                            |polygon, (axis, limit): (Vec3, f32)| clip(&polygon, |at| at.dot(axis) + limit);
                        let inside = limits.into_iter().fold(Polygon::from_iter(local), cut);
                        nearest = inside
                            .into_iter()
                            .fold(nearest, |best, at| if at.z < best.z { at } else { best });
                    }
                });
                // The line starts mid-side if that faces the same surface. It is low, so that the floor shows its length.
                let is_flat = ahead.is_some_and(|hit| hit.distance - 0.01 - nearest.z < 0.04);
                let from =
                    base + Vec3::Y * MAX_LEDGE_HEIGHT + sideways * if is_flat { 0.0 } else { nearest.x };
                (MIN_CLEARANCE..range.min(MAX_CLEARANCE))
                    .contains(&nearest.z)
                    .then(|| [from, from + outward * nearest.z])
            },
        )
    }
}
