//! Finds the flat mirrors that are in view, and what each of them can see.

use glam::{Affine3A, Mat3, Quat, Vec2, Vec3};

use super::culling::VisibleCluster;
use super::placements::DrawnModel;
use super::projection::NEAR;
use crate::math::{Plane, Polygon, Pose, clip};
use crate::render_scene::{Bounds2, View};

/// Each costs the scene's geometry again. Mirrors that lie in one plane count as one. The rest show a probe.
pub const MAX_MIRRORS: usize = 3;
/// A mirror that covers fewer pixels shows a probe too.
const MIN_PIXELS: f32 = 100.0;
/// A mirror is drawn this many metres in front of its face, so that it hides that face. Mirrors that are nearer than
/// this to each other's plane, and within this cosine, share it.
const LIFT: f32 = 0.002;
const SAME_NORMAL: f32 = 0.99999;

/// The mirrors of one plane.
pub struct VisibleMirror {
    /// The mirror's plane, which faces the eye.
    pub plane: Plane,
    /// The mirror's corners in the world, three to a triangle.
    pub corners: Vec<Vec3>,
    pub tint: Vec3,
    /// The part of the picture that it is in, for any view: from 0 to 1, from the bottom left.
    pub region: Bounds2,
    /// The mirror's distance from the eye.
    distance: f32,
}

/// The largest among the clusters that the `views` see in a picture of this size, the furthest first.
pub fn find(
    placements: &[DrawnModel],
    visible: &[VisibleCluster],
    views: &[View],
    size: Vec2,
) -> Vec<VisibleMirror> {
    let (eye, mut mirrors) = (View::middle(views), Vec::<VisibleMirror>::new());
    for cluster in visible {
        let (placement, index) = (&placements[cluster.placement()], cluster.cluster_instance());
        for face in
            placement.cluster(index).mirrors.iter().filter(|_| placement.instance_data(index).opacity == 1.0)
        {
            let (transform, instance) =
                (placement.instance_data(index).world_from_mesh(), placement.cluster_instance(index));
            let [a, b, c] = face.triangles[0].map(|corner| transform.transform_point3(corner));
            let front =
                (b - a).cross(c - a).normalize_or_zero() * if instance.is_mirrored { -1.0 } else { 1.0 };
            let normal = if instance.culls_backs { front } else { front * front.dot(eye - a).signum() };
            let plane = Plane { normal, offset: normal.dot(a) + LIFT };
            if views.iter().any(|view| plane.height_of(view.pose.translation) <= 0.0) {
                continue;
            }
            let corners = face
                .triangles
                .as_flattened()
                .iter()
                .map(|&corner| transform.transform_point3(corner) + normal * LIFT);
            let corners: Vec<_> = corners.collect();
            let Some(region) = region_of(&corners, views) else { continue };
            let (tint, distance) = (placement.material(index).base_colour.truncate(), eye.distance(a));
            let is_alike = |other: &&mut VisibleMirror| {
                other.plane.normal.dot(normal) > SAME_NORMAL
                    && other.plane.height_of(corners[0]).abs() < LIFT
                    && other.tint == tint
            };
            match mirrors.iter_mut().find(is_alike) {
                Some(same) => {
                    same.corners.extend(corners);
                    same.region = same.region.merged(region);
                }
                None => mirrors.push(VisibleMirror { plane, corners, tint, region, distance }),
            }
        }
    }
    let pixels = |mirror: &VisibleMirror| (mirror.region.size() * size).element_product();
    mirrors.retain(|mirror| pixels(mirror) >= MIN_PIXELS);
    mirrors.sort_by(|a, b| pixels(b).total_cmp(&pixels(a)));
    mirrors.truncate(MAX_MIRRORS);
    mirrors.sort_by(|a, b| b.distance.total_cmp(&a.distance));
    mirrors
}

/// Gives `None` if no view sees any of the triangles.
fn region_of(corners: &[Vec3], views: &[View]) -> Option<Bounds2> {
    let in_view = |view: &View| {
        let (from_world, Bounds2 { min, max }) = (view.pose.inverse(), view.fov_tangents);
        corners.as_chunks::<3>().0.iter().flat_map(move |triangle| {
            let mut polygon: Polygon = triangle.iter().map(|&corner| from_world * corner).collect();
            polygon = clip(&polygon, |point| -point.z - NEAR / 2.0);
            for axis in 0..2 {
                polygon = clip(&polygon, |point| point[axis] + point.z * min[axis]);
                polygon = clip(&polygon, |point| -point[axis] - point.z * max[axis]);
            }
            polygon.into_iter().map(move |point| {
                ((point.truncate() / -point.z - min) / (max - min)).clamp(Vec2::ZERO, Vec2::ONE)
            })
        })
    };
    views.iter().flat_map(in_view).map(|point| Bounds2 { min: point, max: point }).reduce(Bounds2::merged)
}

impl VisibleMirror {
    /// A camera behind the mirror that sees, through its region, just what it reflects for a view. No camera can be
    /// inside out, so this one's picture is the reflection turned left to right.
    pub fn camera_for(&self, view: &View) -> View {
        let reflected = self.plane.reflection()
            * crate::math::affine(&view.pose)
            * Affine3A::from_scale(Vec3::new(-1.0, 1.0, 1.0));
        let [min, max] = [self.region.min, self.region.max]
            .map(|share| view.fov_tangents.min + share * view.fov_tangents.size());
        View {
            pose: Pose::from_parts(
                reflected.translation.into(),
                Quat::from_mat3(&Mat3::from(reflected.matrix3)).normalize(),
            ),
            fov_tangents: Bounds2 { min: min.with_x(-max.x), max: max.with_x(-min.x) },
        }
    }
}
