//! The separate solids that a door or a window is made of: its jambs, rails, panes and handles.

use std::collections::BTreeMap;

use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles};

use crate::infer::{islands, split};
use crate::math::{Aabb, bounds_of, union};
use crate::model::Mesh;
use crate::model::authored::{AuthoredModel, MeshInstance};

/// One connected solid, in one material.
#[derive(Clone)]
pub struct Piece {
    pub mesh: Mesh,
    pub material: usize,
}

/// A mesh and its material, by their indices in the model.
pub type Drawn = (usize, usize);

/// What some instances draw, which is the same for each copy of a door or a window.
pub fn drawn_by(instances: &[MeshInstance]) -> Vec<Drawn> {
    instances.iter().map(|instance| (instance.mesh, instance.material)).collect()
}

pub fn pieces_of(authored: &AuthoredModel, drawn: &[Drawn]) -> Vec<Piece> {
    let mut pieces = Vec::new();
    for &(mesh, material) in drawn {
        let mut mesh = authored.meshes[mesh].clone();
        islands::find(&mut mesh);
        islands::separate_solids(&mut mesh, |_| true);
        pieces.extend((0..mesh.islands.len()).map(|i| Piece { mesh: split::extract(&mesh, &[i]), material }));
    }
    pieces
}

/// Adds one mesh to the model for each material that the pieces have.
pub fn add_meshes(authored: &mut AuthoredModel, pieces: Vec<Piece>) -> Vec<Drawn> {
    let mut by_material = BTreeMap::<_, Vec<_>>::new();
    pieces.into_iter().for_each(|piece| by_material.entry(piece.material).or_default().push(piece.mesh));
    let added = by_material.into_iter().map(|(material, meshes)| {
        authored.meshes.push(Mesh::joined(meshes));
        (authored.meshes.len() - 1, material)
    });
    added.collect()
}

pub fn add_instances(authored: &mut AuthoredModel, node: usize, drawn: &[Drawn]) {
    authored.instances.extend(drawn.iter().map(|&(mesh, material)| MeshInstance { node, mesh, material }));
}

pub fn bounds_of_all<'a>(pieces: impl IntoIterator<Item = &'a Piece>) -> Aabb {
    union(pieces.into_iter().map(Piece::bounds))
}

impl Piece {
    pub fn bounds(&self) -> Aabb {
        self.mesh.bounds
    }

    pub fn size(&self) -> Vec3 {
        self.mesh.bounds.extents()
    }

    /// Gives the piece's bounds once it is transformed.
    pub fn bounds_in(&self, transform: &Affine3A) -> Aabb {
        bounds_of(self.mesh.points(transform))
    }

    pub fn triangles(&self) -> impl Iterator<Item = [Vec3; 3]> {
        (0..self.mesh.triangles.len()).map(|i| self.mesh.corners(i))
    }

    /// The normal of each triangle, twice as long as the triangle's area.
    pub fn area_normals(&self) -> impl Iterator<Item = Vec3> {
        self.triangles().map(|[a, b, c]| (b - a).cross(c - a))
    }

    /// `transform` must neither mirror nor stretch.
    pub fn transform(&mut self, transform: &Affine3A) {
        self.mesh.positions.iter_mut().for_each(|point| *point = transform.transform_point3(*point));
        for vertex in &mut self.mesh.attributes {
            vertex.set_normal(transform.transform_vector3(vertex.unit_normal()));
        }
        self.mesh.bounds = bounds_of(self.mesh.positions.iter().copied());
    }

    /// Whether the line along Y at this X and Z passes through it.
    pub fn covers(&self, point: Vec2) -> bool {
        let is_in = |corners: [Vec3; 3]| {
            let [a, b, c] = corners.map(|corner| corner.xz() - point);
            let sides = Vec3::new(a.perp_dot(b), b.perp_dot(c), c.perp_dot(a));
            sides.element_sum().abs() > 1e-7 && (sides.min_element() >= 0.0 || sides.max_element() <= 0.0)
        };
        let Aabb { mins, maxs } = self.bounds();
        point.cmpge(mins.xz()).all() && point.cmple(maxs.xz()).all() && self.triangles().any(is_in)
    }

    /// Each of its triangles as a piece.
    pub fn shattered(&self) -> impl Iterator<Item = Self> {
        self.mesh.triangles.iter().map(|triangle| {
            let positions = triangle.map(|vertex| self.mesh.positions[vertex as usize]).into();
            let attributes = triangle.map(|vertex| self.mesh.attributes[vertex as usize]).into();
            Self { mesh: Mesh::new(positions, attributes, vec![[0, 1, 2]]), material: self.material }
        })
    }
}

/// The longest of some vectors, at length one.
pub fn dominant(vectors: impl Iterator<Item = Vec3>) -> Option<Vec3> {
    vectors.max_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))?.try_normalize()
}

/// The directions that some pieces may face: that of their largest face, of their largest that faces another way, and
/// those square to them and to `up`.
pub fn facings(pieces: &[Piece], up: Option<Vec3>) -> Vec<Vec3> {
    const PARALLEL_COSINE: f32 = 0.995;
    let normals = || {
        pieces
            .iter()
            .flat_map(Piece::area_normals)
            .map(|own| up.map_or(own, |up| own.reject_from_normalized(up)))
    };
    let Some(first) = dominant(normals()) else { return Vec::new() };
    let second = dominant(normals().filter(|own| own.normalize_or_zero().dot(first).abs() < PARALLEL_COSINE));
    let square =
        [up.map(|up| up.cross(first)), second.and_then(|own| own.cross(up.unwrap_or(first)).try_normalize())];
    [Some(first), second].into_iter().chain(square).flatten().collect()
}
