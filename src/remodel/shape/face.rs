//! Flat polygons, and how their corners are shaded.

use glam::{Affine3A, Quat, U16Vec4, Vec2, Vec3, vec2};

use super::{FLUSH, PARALLEL};
use crate::math::{Plane, edges};
use crate::model::VertexAttributes;
use crate::region::{self, Patch, Region};

/// One flat, connected area of a surface.
#[derive(Clone)]
pub struct Face {
    pub normal: Vec3,
    /// The outline and then the holes, wound either way.
    pub rings: Vec<Vec<Vec3>>,
    pub shading: Shading,
}

/// A triangle whose colours and texture coordinates carry on over the whole of its plane.
#[derive(Clone, Copy)]
pub struct Shading {
    corners: [Vec3; 3],
    attributes: [VertexAttributes; 3],
    /// The corners have normals of their own, as on a curved surface.
    is_smooth: bool,
}

/// Two axes in a plane, which turn anticlockwise about its normal.
#[derive(Clone, Copy)]
pub struct PlaneAxes {
    pub origin: Vec3,
    pub x: Vec3,
    pub y: Vec3,
}

impl PlaneAxes {
    /// The first axis is level.
    pub fn of(origin: Vec3, normal: Vec3) -> Self {
        let level =
            if normal.y.abs() < PARALLEL { Vec3::Y.cross(normal) } else { Vec3::X.reject_from(normal) };
        let x = level.normalize_or(Vec3::X);
        Self { origin, x, y: normal.cross(x) }
    }

    pub fn flatten(&self, point: Vec3) -> Vec2 {
        vec2((point - self.origin).dot(self.x), (point - self.origin).dot(self.y))
    }

    pub fn lift(&self, point: Vec2) -> Vec3 {
        self.origin + self.x * point.x + self.y * point.y
    }
}

impl Shading {
    pub const PLAIN: Self =
        Self { corners: Vec3::AXES, attributes: [VertexAttributes::PLAIN; 3], is_smooth: false };

    pub fn of(corners: [Vec3; 3], attributes: [VertexAttributes; 3], normal: Vec3) -> Self {
        const MIN_FLAT_COSINE: f32 = 0.999;
        let is_smooth = attributes.iter().any(|own| own.unit_normal().dot(normal).abs() < MIN_FLAT_COSINE);
        Self { corners, attributes, is_smooth }
    }

    pub fn at(&self, point: Vec3, normal: Vec3) -> VertexAttributes {
        let [a, b, c] = self.corners;
        let across = (b - a).cross(c - a);
        let weights = [(b, c), (c, a), (a, b)]
            .map(|(from, to)| (from - point).cross(to - point).dot(across) / across.length_squared());
        let weighted = || self.attributes.iter().zip(weights);
        // The differences are blended, so that a value that all three corners share stays exact.
        let first = self.attributes[0];
        let uv = |set: usize| {
            first.uv[set] + weighted().map(|(own, share)| (own.uv[set] - first.uv[set]) * share).sum::<Vec2>()
        };
        let colour: glam::Vec4 =
            weighted().map(|(own, share)| U16Vec4::from(own.colour).as_vec4() * share).sum();
        let mut blended =
            VertexAttributes { uv: [0, 1].map(uv), colour: colour.round().as_u16vec4().into(), ..first };
        let smooth = || weighted().map(|(own, share)| own.unit_normal() * share).sum();
        blended.set_normal(if self.is_smooth { smooth() } else { normal });
        blended
    }

    /// Whether a vertex is shaded as this would shade it.
    pub fn agrees_with(&self, point: Vec3, other: &VertexAttributes) -> bool {
        const SAME_UV: f32 = 2e-3;
        const SAME_COLOUR: u16 = 300;
        let own = self.at(point, Vec3::Y);
        !self.is_smooth
            && own.uv.iter().zip(other.uv).all(|(own, other)| own.abs_diff_eq(other, SAME_UV))
            && own.colour.iter().zip(other.colour).all(|(own, other)| own.abs_diff(other) < SAME_COLOUR)
    }

    /// The same look for a face that turns another way, as a reveal does from its wall.
    pub fn turned_to(&self, normal: Vec3) -> Self {
        let [a, b, c] = self.corners;
        let turn = Quat::from_rotation_arc((b - a).cross(c - a).normalize_or(normal), normal);
        Self { corners: self.corners.map(|corner| a + turn * (corner - a)), is_smooth: false, ..*self }
    }

    pub fn moved(&self, offset: Vec3) -> Self {
        Self { corners: self.corners.map(|corner| corner + offset), ..*self }
    }
}

impl Face {
    /// A face for each patch of a region, which `lift` places.
    pub fn all_of(region: Region, lift: impl Fn(Vec2) -> Vec3, normal: Vec3, shading: Shading) -> Vec<Self> {
        let face = |patch: Patch| {
            let rings =
                patch.into_iter().map(|ring| ring.into_iter().map(|point| lift(point.into())).collect());
            Self { normal, rings: rings.collect(), shading }
        };
        region::tidied(region).into_iter().map(face).collect()
    }

    /// A face whose corners run anticlockwise round its front. Gives `None` if they enclose nothing.
    pub fn polygon(corners: Vec<Vec3>, shading: &Shading) -> Option<Self> {
        let twice_area: Vec3 = edges(&corners).map(|(a, b)| (a - corners[0]).cross(b - corners[0])).sum();
        let normal = (twice_area.length() > FLUSH * FLUSH).then(|| twice_area.normalize())?;
        Some(Self { normal, rings: vec![corners], shading: shading.turned_to(normal) })
    }

    pub fn points(&self) -> impl Iterator<Item = Vec3> + Clone {
        self.rings.iter().flatten().copied()
    }

    pub fn edges(&self) -> impl Iterator<Item = (Vec3, Vec3)> {
        self.rings.iter().flat_map(|ring| edges(ring))
    }

    pub fn axes(&self) -> PlaneAxes {
        PlaneAxes::of(self.rings[0][0], self.normal)
    }

    pub fn plane(&self) -> Plane {
        Plane { normal: self.normal, offset: self.normal.dot(self.rings[0][0]) }
    }

    pub fn is_along(&self, direction: Vec3) -> bool {
        self.normal.dot(direction).abs() > PARALLEL
    }

    /// Whether the other lies in this one's plane, and faces the same way.
    pub fn is_coplanar_with(&self, other: &Self) -> bool {
        let plane = self.plane();
        self.normal.dot(other.normal) > PARALLEL
            && other.points().all(|point| plane.height_of(point).abs() < FLUSH / 2.0)
    }

    /// The face as `flatten` shows it.
    pub fn region(&self, flatten: impl Fn(Vec3) -> Vec2) -> Region {
        region::within(
            self.rings.iter().map(|ring| ring.iter().map(|&point| flatten(point).into()).collect()).collect(),
        )
    }

    pub fn area(&self) -> f32 {
        let of_ring = |ring: &Vec<Vec3>| {
            edges(ring).map(|(a, b)| (a - ring[0]).cross(b - ring[0]).dot(self.normal)).sum::<f32>().abs()
                / 2.0
        };
        2.0 * of_ring(&self.rings[0]) - self.rings.iter().map(of_ring).sum::<f32>()
    }

    /// What `change` makes of the face's region, which it is given in the face's own axes.
    pub fn reshaped(&self, change: impl FnOnce(Region, &PlaneAxes) -> Region) -> Vec<Self> {
        let axes = self.axes();
        let changed = change(self.region(|point| axes.flatten(point)), &axes);
        Self::all_of(changed, |point| axes.lift(point), self.normal, self.shading)
    }

    /// The transform must keep lengths and angles.
    pub fn transform(&mut self, transform: &Affine3A) {
        self.normal = transform.transform_vector3(self.normal);
        let points = self.rings.iter_mut().flatten().chain(&mut self.shading.corners);
        points.for_each(|point| *point = transform.transform_point3(*point));
    }
}
