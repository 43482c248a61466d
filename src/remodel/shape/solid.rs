//! A solid or a sheet, as faces: made from triangles or from an outline, and made triangles again.

use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;

use super::face::{Face, PlaneAxes, Shading};
use super::zone::Zone;
use super::{FLUSH, PARALLEL};
use crate::math::{Aabb, bounds_of, on_ground};
use crate::model::{Island, Mesh};
use crate::region::{self, Region};

#[derive(Clone, Default)]
pub struct Solid {
    pub faces: Vec<Face>,
    pub is_closed: bool,
    /// As for [`Island::is_solid`].
    pub is_solid: bool,
}

/// An outline that is swept along its plane's normal.
pub struct Prism {
    pub axes: PlaneAxes,
    pub outline: Region,
    pub depth: f32,
}

impl Solid {
    /// Takes the first island's word for whether a mesh is closed.
    pub fn of_mesh(mesh: &Mesh) -> Self {
        let mut order =
            Vec::from_iter((0..mesh.triangles.len()).filter(|&i| mesh.area(i) > FLUSH * FLUSH / 100.0));
        order.sort_by_key(|&i| std::cmp::Reverse(mesh.area(i).to_bits()));
        // The largest triangle of each plane stands for it, and the others join that.
        let mut planes: Vec<(Face, Vec<[Vec3; 3]>)> = Vec::new();
        for i in order {
            let corners @ [a, b, c] = mesh.corners(i);
            let (normal, attributes) = (
                (b - a).cross(c - a).normalize(),
                mesh.triangles[i].map(|vertex| mesh.attributes[vertex as usize]),
            );
            let takes_it = |(first, _): &&mut (Face, _)| {
                first.normal.dot(normal) > 0.9
                    && corners.iter().all(|&corner| first.plane().height_of(corner).abs() < FLUSH / 2.0)
                    && corners
                        .iter()
                        .zip(&attributes)
                        .all(|(&corner, own)| first.shading.agrees_with(corner, own))
            };
            match planes.iter_mut().find(takes_it) {
                Some((_, triangles)) => triangles.push(corners),
                None => {
                    let shading = Shading::of(corners, attributes, normal);
                    planes.push((Face { normal, rings: vec![corners.into()], shading }, vec![corners]));
                }
            }
        }
        let faces = planes.into_iter().flat_map(|(first, triangles)| match triangles.len() {
            1 => vec![first],
            _ => first.reshaped(|_, axes| {
                region::sealed(region::covered_by(
                    triangles.iter().map(|own| own.map(|corner| axes.flatten(corner))),
                ))
            }),
        });
        let island = mesh.islands.first();
        Self {
            faces: faces.collect(),
            is_closed: island.is_some_and(|island| island.thickness.is_some()),
            is_solid: island.is_some_and(|island| island.is_solid),
        }
    }

    /// A solid with upright sides, on an outline in x and z. Its bottom and its top must each be flat.
    pub fn between(outline: &Region, bottom: impl Fn(Vec2) -> f32, top: impl Fn(Vec2) -> f32) -> Self {
        let (outline, mut faces) = (region::tidied(outline.clone()), Vec::new());
        let [low, high] =
            [&bottom as &dyn Fn(Vec2) -> f32, &top].map(|height| move |at| on_ground(at).with_y(height(at)));
        for (lift, up) in [(&low, -1.0), (&high, 1.0)] {
            let [at, _] = region::corners(&outline);
            let normal =
                (lift(at + Vec2::Y) - lift(at)).cross(lift(at + Vec2::X) - lift(at)).normalize_or(Vec3::Y)
                    * up;
            faces.extend(Face::all_of(outline.clone(), lift, normal, Shading::PLAIN));
        }
        faces.extend(region::sides(&outline).filter_map(|(a, b)| {
            let mut corners = vec![low(a), high(a), high(b), low(b)];
            corners.dedup_by(|one, other| one.distance(*other) < FLUSH / 2.0);
            Face::polygon(corners, &Shading::PLAIN)
        }));
        Self { faces, is_closed: true, is_solid: true }
    }

    pub fn slab(outline: &Region, [bottom, top]: [f32; 2]) -> Self {
        Self::between(outline, |_| bottom, |_| top)
    }

    pub fn block(zone: &Zone) -> Self {
        Self::slab(&zone.footprint(), zone.limits(1))
    }

    /// An outline in a zone's own x and y, swept through that zone.
    pub fn profile(outline: &Region, zone: &Zone) -> Self {
        let [front, back] = zone.limits(2);
        let mut solid = Self::slab(outline, [-back, -front]);
        let upright = Affine3A::from_rotation_x(-std::f32::consts::FRAC_PI_2);
        solid.faces.iter_mut().for_each(|face| face.transform(&(zone.to_world() * upright)));
        solid
    }

    /// Gives every face the look of this shading.
    pub fn shaded_like(mut self, shading: &Shading) -> Self {
        self.faces.iter_mut().for_each(|face| face.shading = shading.turned_to(face.normal));
        self
    }

    /// Gives each face the look of the other solid's face that is turned most its way, as a floor's top keeps its boards.
    pub fn shaded_face_by_face(mut self, other: &Self) -> Self {
        for face in &mut self.faces {
            let like = other
                .faces
                .iter()
                .max_by(|a, b| a.normal.dot(face.normal).total_cmp(&b.normal.dot(face.normal)));
            face.shading = like.map_or(face.shading, |own| own.shading.turned_to(face.normal));
        }
        self
    }

    pub fn points(&self) -> impl Iterator<Item = Vec3> + Clone {
        self.faces.iter().flat_map(Face::points)
    }

    pub fn bounds(&self) -> Aabb {
        bounds_of(self.points())
    }

    pub fn volume(&self) -> f32 {
        let centre = self.bounds().center();
        self.faces.iter().map(|face| -face.plane().height_of(centre) * face.area() / 3.0).sum()
    }

    /// The largest of the faces that pass a test.
    pub fn largest_face(&self, is_wanted: impl Fn(&Face) -> bool) -> Option<&Face> {
        self.faces.iter().filter(|face| is_wanted(face)).max_by_key(|face| face.area().to_bits())
    }

    /// The solid as a prism along an axis, if it is one.
    pub fn as_prism(&self, axis: Vec3) -> Option<Prism> {
        let heights = self.points().map(|point| point.dot(axis));
        let (low, high) = (heights.clone().reduce(f32::min)?, heights.reduce(f32::max)?);
        let is_at =
            |face: &Face, height: f32| face.points().all(|point| (point.dot(axis) - height).abs() < FLUSH);
        let is_side = |face: &Face| face.normal.dot(axis).abs() < 10.0 * (1.0 - PARALLEL);
        let fits = |face: &Face| is_side(face) || is_at(face, low) || is_at(face, high);
        (self.is_closed && high - low > FLUSH && self.faces.iter().all(fits)).then_some(())?;
        let axes = PlaneAxes::of(self.faces[0].rings[0][0].reject_from_normalized(axis) + axis * low, axis);
        let bottoms = self.faces.iter().filter(|face| is_at(face, low));
        let outline = region::joined(bottoms.map(|face| face.region(|point| axes.flatten(point))));
        (!outline.is_empty()).then_some(Prism { axes, outline, depth: high - low })
    }

    /// The area that the solid's level faces cover, in x and z.
    pub fn seen_from_above(&self) -> Region {
        region::joined(
            self.faces.iter().filter(|face| face.is_along(Vec3::Y)).map(|face| face.region(Vec3::xz)),
        )
    }

    /// Makes one of the faces that lie in one plane and are shaded alike.
    pub fn merge_coplanar(&mut self) {
        let mut planes: Vec<Vec<Face>> = Vec::new();
        for face in self.faces.drain(..) {
            let takes_it = |plane: &&mut Vec<Face>| {
                let first = &plane[0];
                first.is_coplanar_with(&face)
                    && face
                        .points()
                        .all(|at| first.shading.agrees_with(at, &face.shading.at(at, face.normal)))
            };
            match planes.iter_mut().find(takes_it) {
                Some(plane) => plane.push(face),
                None => planes.push(vec![face]),
            }
        }
        let merged = planes.into_iter().flat_map(|plane| match plane.len() {
            1 => plane,
            _ => plane[0].reshaped(|_, axes| {
                region::joined(plane.iter().map(|own| own.region(|at| axes.flatten(at))))
            }),
        });
        self.faces = merged.collect();
    }

    /// A mesh of one island. Gives `None` if nothing is left of the solid.
    pub fn to_mesh(&self) -> Option<Mesh> {
        let (mut positions, mut attributes, mut triangles) = (Vec::new(), Vec::new(), Vec::new());
        let mut corners = SharedCorners::default();
        for face in &self.faces {
            let (axes, mut known) = (face.axes(), FxHashMap::default());
            for own @ [a, b, c] in
                region::triangles(&region::tidied(face.region(|point| axes.flatten(point))))
            {
                let anticlockwise = if (b - a).perp_dot(c - a) > 0.0 { own } else { [a, c, b] };
                triangles.push(anticlockwise.map(|corner| {
                    *known.entry(corner.to_array().map(f32::to_bits)).or_insert_with(|| {
                        positions.push(corners.share(axes.lift(corner)));
                        attributes.push(face.shading.at(axes.lift(corner), face.normal));
                        positions.len() as u32 - 1
                    })
                }));
            }
        }
        let mut mesh =
            Some(Mesh::new(positions, attributes, triangles)).filter(|mesh| !mesh.triangles.is_empty())?;
        let thickness =
            self.is_closed.then(|| 2.0 * self.volume() / self.faces.iter().map(Face::area).sum::<f32>());
        let (triangles, bounds) = (0..mesh.triangles.len(), mesh.bounds);
        mesh.islands = vec![Island { triangles, bounds, thickness, is_solid: self.is_solid }];
        Some(mesh)
    }
}

/// Gives faces that meet at a corner the very same point, so that no crack shows between them.
#[derive(Default)]
struct SharedCorners(FxHashMap<[i32; 3], Vec3>);

impl SharedCorners {
    fn share(&mut self, point: Vec3) -> Vec3 {
        let cell = point / (FLUSH / 2.0);
        let near = (0..8).map(|i| (cell + Vec3::from([1, 2, 4].map(|bit| f32::from(i & bit != 0)))).floor());
        let known = near.into_iter().find_map(|cell| self.0.get(&cell.as_ivec3().to_array()).copied());
        known.unwrap_or_else(|| *self.0.entry(cell.round().as_ivec3().to_array()).or_insert(point))
    }
}
