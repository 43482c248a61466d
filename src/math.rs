//! Geometry shared by every layer. Y is up, and whatever looks or points does so along its -Z.

use std::f32::consts::{PI, TAU};

use arrayvec::ArrayVec;
use glam::{Affine3A, Mat3, Mat3A, Quat, Vec2, Vec3};
pub use rapier3d::math::Pose;
pub use rapier3d::parry::bounding_volume::{Aabb, BoundingVolume};

/// The direction in which `pose` looks or points.
pub fn forward(pose: &Pose) -> Vec3 {
    pose.rotation * Vec3::NEG_Z
}

/// The horizontal part of `v`.
pub fn horizontal(v: Vec3) -> Vec3 {
    v.with_y(0.0)
}

/// The point on the plane y = 0 with this x and z.
pub fn on_ground(xz: Vec2) -> Vec3 {
    Vec3::new(xz.x, 0.0, xz.y)
}

/// The turn about Y that takes -Z to the horizontal part of `direction`.
pub fn yaw_of(direction: Vec3) -> f32 {
    (-direction.x).atan2(-direction.z)
}

/// How far `direction` is above the horizon.
pub fn pitch_of(direction: Vec3) -> f32 {
    direction.y.atan2(horizontal(direction).length())
}

/// The yaw of a head. It stays steady when the head looks straight up or down.
pub fn heading(rotation: Quat) -> f32 {
    let (ahead, up) = (rotation * Vec3::NEG_Z, rotation * Vec3::Y);
    yaw_of(ahead - up * ahead.y.powi(3))
}

/// Gives the same angle in [-π, π).
pub fn wrap_angle(angle: f32) -> f32 {
    (angle + PI).rem_euclid(TAU) - PI
}

pub fn yaw_pitch(yaw: f32, pitch: f32) -> Quat {
    Quat::from_rotation_y(yaw) * Quat::from_rotation_x(pitch)
}

/// A pose at `eye` that looks along `direction` with no roll.
pub fn looking(eye: Vec3, direction: Vec3) -> Pose {
    let across = horizontal(direction).length();
    let yaw = if across > 0.0 { yaw_of(direction) } else { 0.0 };
    Pose::from_parts(eye, yaw_pitch(yaw, direction.y.atan2(across)))
}

/// The share of the way to its target that a low-pass filter covers in `dt`, at any frame rate.
pub fn smoothing_factor(rate: f32, dt: f32) -> f32 {
    1.0 - (-rate * dt).exp()
}

pub fn move_towards(from: f32, to: f32, max_change: f32) -> f32 {
    from + (to - from).clamp(-max_change, max_change)
}

/// Adding zero turns -0 into 0.
pub fn rounded(value: impl Into<f64>, decimals: i32) -> f64 {
    (value.into() * 10f64.powi(decimals)).round() / 10f64.powi(decimals) + 0.0
}

pub fn smoothstep(t: f32) -> f32 {
    let t = t.clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

pub fn affine(pose: &Pose) -> Affine3A {
    Affine3A::from_rotation_translation(pose.rotation, pose.translation)
}

/// The position and rotation of a transform, without its scale, shear or mirroring.
pub fn rigid_part(transform: &Affine3A) -> Pose {
    let m = Mat3::from(transform.matrix3);
    let y = m.y_axis.normalize_or(Vec3::Y);
    let z = m.z_axis.reject_from_normalized(y).normalize_or(y.any_orthonormal_vector());
    let rotation = Quat::from_mat3(&Mat3::from_cols(y.cross(z), y, z)).normalize();
    Pose::from_parts(transform.translation.into(), rotation)
}

/// Turns normals as `transform` turns surfaces, though not to unit length.
pub fn normal_matrix(transform: &Affine3A) -> Mat3 {
    let m = Mat3::from(transform.matrix3);
    Mat3::from_cols(m.y_axis.cross(m.z_axis), m.z_axis.cross(m.x_axis), m.x_axis.cross(m.y_axis))
        * m.determinant().signum()
}

/// How far a box with these half extents reaches along each axis once transformed.
pub fn transformed_half_extents(matrix: &Mat3A, half_extents: Vec3) -> Vec3 {
    matrix.abs() * half_extents
}

pub fn transform_bounds(bounds: &Aabb, transform: &Affine3A) -> Aabb {
    let centre = transform.transform_point3(bounds.center());
    Aabb::from_half_extents(centre, transformed_half_extents(&transform.matrix3, bounds.half_extents()))
}

/// The box round some points; invalid if there are none.
pub fn bounds_of(points: impl IntoIterator<Item = Vec3>) -> Aabb {
    points.into_iter().fold(Aabb::new_invalid(), |all, p| Aabb::new(all.mins.min(p), all.maxs.max(p)))
}

pub fn union(boxes: impl IntoIterator<Item = Aabb>) -> Aabb {
    boxes.into_iter().fold(Aabb::new_invalid(), |all, one| all.merged(&one))
}

/// A convex polygon, with room for a triangle that has been clipped five times.
pub type Polygon = ArrayVec<Vec3, 8>;

/// The part of a convex polygon where `inside` is not negative.
pub fn clip(polygon: &Polygon, inside: impl Fn(Vec3) -> f32) -> Polygon {
    let mut clipped = Polygon::new();
    for (a, b) in edges(polygon) {
        let (in_a, in_b) = (inside(a), inside(b));
        let crossing = (in_a * in_b < 0.0).then(|| a + (b - a) * (in_a / (in_a - in_b)));
        // Rounding can give a sliver more corners than a convex polygon could have.
        (in_a >= 0.0)
            .then_some(a)
            .into_iter()
            .chain(crossing)
            .for_each(|corner| _ = clipped.try_push(corner));
    }
    clipped
}

/// A triangle's edges count as inside it, and it may be wound either way.
pub fn is_in_triangle(point: Vec2, [a, b, c]: [Vec2; 3]) -> bool {
    let turns = [(a, b), (b, c), (c, a)].map(|(from, to)| (to - from).perp_dot(point - from));
    turns.iter().all(|&turn| turn >= 0.0) || turns.iter().all(|&turn| turn <= 0.0)
}

/// Cuts an area into triangles. Its outline comes first, and then the outline of each hole in it.
pub fn triangulate(contours: &[Vec<[f32; 2]>]) -> Vec<[Vec2; 3]> {
    let points = contours.concat();
    let ends = contours.iter().scan(0, |end, contour| {
        *end += contour.len();
        Some(*end)
    });
    let hole_starts: Vec<_> = ends.take(contours.len() - 1).collect();
    let indices = earcutr::earcut(points.as_flattened(), &hole_starts, 2).unwrap_or_default();
    indices.as_chunks().0.iter().map(|corners| corners.map(|i| points[i].into())).collect()
}

/// The edges of a polygon: each corner with the next, and the last with the first.
pub fn edges<T: Copy>(corners: &[T]) -> impl Iterator<Item = (T, T)> {
    corners.iter().copied().zip(corners.iter().copied().cycle().skip(1))
}

/// The sRGB transfer function, undone, for one channel from 0 to 1.
pub fn linear_from_srgb(level: f32) -> f32 {
    if level < 0.04045 { level / 12.92 } else { ((level + 0.055) / 1.055).powf(2.4) }
}

/// The inverse of [`linear_from_srgb`].
pub fn srgb_from_linear(level: f32) -> f32 {
    if level <= 0.003_130_8 { level * 12.92 } else { 1.055 * level.powf(1.0 / 2.4) - 0.055 }
}

/// The linear colour of `0xRRGGBB` in sRGB.
pub fn linear_colour(rgb: u32) -> Vec3 {
    Vec3::from([16, 8, 0].map(|shift| linear_from_srgb(f32::from((rgb >> shift) as u8) / 255.0)))
}

/// A linear colour in sRGB.
pub fn srgb_bytes(colour: Vec3) -> [u8; 3] {
    colour.to_array().map(|level| (srgb_from_linear(level.max(0.0)) * 255.0).round() as u8)
}

/// A linear colour as `#rrggbb`.
pub fn hex_colour(colour: Vec3) -> String {
    let [r, g, b] = srgb_bytes(colour);
    format!("#{r:02x}{g:02x}{b:02x}")
}

/// The value that this `share` of the values lie below.
pub fn quantile(values: impl IntoIterator<Item = f32>, share: f32) -> Option<f32> {
    let mut values: Vec<_> = values.into_iter().collect();
    let index = ((values.len() as f32 * share) as usize).min(values.len().checked_sub(1)?);
    Some(*values.select_nth_unstable_by(index, f32::total_cmp).1)
}

/// The points whose dot product with the unit `normal` is `offset`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plane {
    pub normal: Vec3,
    pub offset: f32,
}

impl Plane {
    /// How far in front of it a point is.
    pub fn height_of(&self, point: Vec3) -> f32 {
        self.normal.dot(point) - self.offset
    }

    /// The least and the greatest height of a box's corners.
    pub fn heights_of(&self, bounds: &Aabb) -> [f32; 2] {
        let (middle, reach) = (self.height_of(bounds.center()), self.normal.abs().dot(bounds.half_extents()));
        [middle - reach, middle + reach]
    }

    /// Takes each point to its mirror image.
    pub fn reflection(&self) -> Affine3A {
        let [x, y, z] = Vec3::AXES.map(|axis| axis.reflect(self.normal));
        Affine3A::from_mat3_translation(Mat3::from_cols(x, y, z), 2.0 * self.offset * self.normal)
    }
}

/// A union-find structure over indices. The root of each set is its least member.
pub struct DisjointSets(Vec<u32>);

impl DisjointSets {
    pub fn new(count: usize) -> Self {
        Self((0..count as u32).collect())
    }

    pub fn root(&mut self, mut member: usize) -> usize {
        while self.0[member] as usize != member {
            self.0[member] = self.0[self.0[member] as usize];
            member = self.0[member] as usize;
        }
        member
    }

    pub fn union(&mut self, a: usize, b: usize) {
        let (a, b) = (self.root(a), self.root(b));
        self.0[a.max(b)] = a.min(b) as u32;
    }
}
