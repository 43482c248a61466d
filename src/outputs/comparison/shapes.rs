//! Tells whether two elements have one shape, however each is cut into triangles. Every length is in metres.

use std::f32::consts::{FRAC_PI_2, PI};

use glam::{Affine3A, DMat3, DVec2, DVec3, Quat, Vec3, Vec3Swizzles};
use rayon::prelude::*;

use crate::math::{Aabb, BoundingVolume, bounds_of, horizontal, wrap_angle};
use crate::model::{ObjectKind, PartId};
use crate::sim::World;

/// Two surfaces that are nowhere further apart are the same. Exporters cut a curve differently by about this much.
const TOLERANCE: f32 = 0.003;
/// Areas that differ by a greater share are of different shapes.
const SAME_AREA: f32 = 0.03;

/// One element of one revision, where it stands.
pub struct Piece<'a> {
    pub world: &'a World,
    pub element: usize,
    /// Each part, with what takes its mesh to the later revision's coordinates.
    pub parts: Vec<(PartId, Affine3A)>,
    /// What takes the later revision's coordinates to those of the piece's own world.
    to_own: Affine3A,
    /// A stated element that has no triangles has no shape.
    pub shape: Option<Shape>,
}

/// Figures of a surface that do not depend on its triangles.
#[derive(Clone, Copy)]
pub struct Shape {
    pub area: f32,
    pub centroid: Vec3,
    pub bounds: Aabb,
    covariance: DMat3,
    /// The yaw that its upright faces are square to.
    pub yaw: f32,
}

/// A turn about a shape's centroid, and then an offset.
#[derive(Clone, Copy)]
pub struct Motion {
    pub offset: Vec3,
    pub turn: f32,
}

/// Every element that is shown, but the veneers of finishes.
pub fn pieces(world: &World, to_later: Affine3A) -> Vec<Piece<'_>> {
    let scene = &world.scene;
    let mut parts = vec![Vec::new(); scene.element_count()];
    for (id, part) in scene.parts().enumerate().filter(|(_, part)| !part.is_backdrop) {
        let motion = match part.owner.map(|object| (scene.object(object), world.visible_pose(object))) {
            None => Affine3A::IDENTITY,
            Some((object, Some(pose))) if object.kind != ObjectKind::Veneer => object.transform_at(&pose),
            Some(_) => continue,
        };
        parts[part.element].push((id, to_later * motion * part.transform));
    }
    let piece = |(element, parts): (usize, Vec<_>)| {
        let mut piece = Piece { world, element, parts, to_own: to_later.inverse(), shape: None };
        piece.shape = Shape::of(&piece);
        let own = scene.element(element);
        let is_only_stated = own.bounds.is_none() && !own.guessed.id && !own.is_demolished;
        (piece.shape.is_some() || is_only_stated).then_some(piece)
    };
    parts.into_par_iter().enumerate().filter_map(piece).collect()
}

impl Piece<'_> {
    pub fn triangles(&self) -> impl Iterator<Item = [Vec3; 3]> {
        self.parts.iter().flat_map(|(part, transform)| {
            let mesh = self.world.scene.mesh_of(*part);
            (0..mesh.triangles.len()).map(|triangle| mesh.corners_at(triangle, transform))
        })
    }

    /// Whether the two are the same shape in the same place.
    pub fn coincides_with(&self, other: &Self) -> bool {
        let (Some(ours), Some(theirs)) = (&self.shape, &other.shape) else {
            return self.shape.is_none() && other.shape.is_none();
        };
        ours.is_copy_of(theirs) || (ours.has_area_of(theirs) && self.fits(other, Affine3A::IDENTITY))
    }

    /// What takes this piece onto another, if they have one shape.
    pub fn motion_to(&self, other: &Self) -> Option<Motion> {
        let (ours, theirs) = self.shape.zip(other.shape).filter(|(ours, theirs)| ours.has_area_of(theirs))?;
        let square = (0..4u8).map(|quarter| theirs.yaw - ours.yaw + f32::from(quarter) * FRAC_PI_2);
        let long = [0.0, PI].map(|half| theirs.long_yaw() - ours.long_yaw() + half);
        let mut turns = Vec::from_iter([0.0].into_iter().chain(square).chain(long).map(wrap_angle));
        turns.sort_by(|a, b| a.abs().total_cmp(&b.abs()));
        let turn = turns.into_iter().find(|&turn| {
            let about_centroid =
                Affine3A::from_rotation_translation(Quat::from_rotation_y(turn), theirs.centroid);
            self.fits(other, about_centroid * Affine3A::from_translation(-ours.centroid))
        })?;
        Some(Motion { offset: theirs.centroid - ours.centroid, turn })
    }

    /// The width, depth and height, square to its own faces.
    pub fn size(&self) -> [f32; 3] {
        let yaw = self.shape.map_or(0.0, |own| own.yaw);
        let size = bounds_of(self.triangles().flatten().map(|at| at.rotate_y(-yaw))).extents();
        [size.x.max(size.z), size.x.min(size.z), size.y]
    }

    /// Those of its corners and its triangles' middles that do not lie on another piece.
    pub fn points_off(&self, other: &Self) -> impl Iterator<Item = Vec3> {
        self.points().filter(|&point| !other.passes_through(point))
    }

    fn fits(&self, other: &Self, motion: Affine3A) -> bool {
        let back = motion.inverse();
        self.points().all(|point| other.passes_through(motion.transform_point3(point)))
            && other.points().all(|point| self.passes_through(back.transform_point3(point)))
    }

    fn points(&self) -> impl Iterator<Item = Vec3> {
        self.triangles().flat_map(|[a, b, c]| [a, b, c, (a + b + c) / 3.0])
    }

    fn passes_through(&self, point: Vec3) -> bool {
        let is_ours = |part| self.world.scene.part(part).element == self.element;
        self.world.spatial.nearest_part(self.to_own.transform_point3(point), TOLERANCE, is_ours).is_some()
    }
}

impl Shape {
    fn of(piece: &Piece) -> Option<Self> {
        let origin = piece.triangles().next()?[0];
        let outer = |v: DVec3| DMat3::from_cols(v * v.x, v * v.y, v * v.z);
        let (mut area, mut first, mut second, mut square) = (0.0, DVec3::ZERO, DMat3::ZERO, DVec2::ZERO);
        let mut bounds = Aabb::new_invalid();
        for corners in piece.triangles() {
            bounds.merge(&bounds_of(corners));
            let [a, b, c] = corners.map(|at| (at - origin).as_dvec3());
            let normal = (b - a).cross(c - a) / 2.0;
            let own = normal.length();
            (area, first) = (area + own, first + own * (a + b + c) / 3.0);
            second += (outer(a) + outer(b) + outer(c) + outer(a + b + c)) * (own / 12.0);
            // Four times the yaw is the same for all four sides of a box.
            let facing = normal.zx().normalize_or_zero();
            square += facing.rotate(facing).rotate(facing.rotate(facing)) * normal.xz().length();
        }
        (area > 0.0).then(|| Self {
            area: area as f32,
            centroid: origin + (first / area).as_vec3(),
            bounds,
            covariance: second / area - outer(first / area),
            yaw: square.to_angle() as f32 / 4.0,
        })
    }

    pub fn has_area_of(&self, other: &Self) -> bool {
        (self.area - other.area).abs() <= SAME_AREA * self.area.max(other.area)
    }

    /// Whether the figures agree as closely as rounding lets them. That spares measuring the surfaces against each other.
    fn is_copy_of(&self, other: &Self) -> bool {
        const ROUNDING: f32 = 2e-5;
        let size = self.bounds.extents().length();
        (self.area - other.area).abs() <= ROUNDING * self.area
            && self.centroid.abs_diff_eq(other.centroid, ROUNDING)
            && self.bounds.mins.abs_diff_eq(other.bounds.mins, ROUNDING)
            && self.bounds.maxs.abs_diff_eq(other.bounds.maxs, ROUNDING)
            && self.covariance.abs_diff_eq(other.covariance, (ROUNDING * size).into())
    }

    /// The yaw of the level direction in which it spreads furthest.
    fn long_yaw(&self) -> f32 {
        let DMat3 { x_axis, z_axis, .. } = self.covariance;
        (2.0 * x_axis.z).atan2(z_axis.z - x_axis.x) as f32 / 2.0
    }
}

impl Motion {
    pub fn level_distance(&self) -> f32 {
        horizontal(self.offset).length()
    }
}
