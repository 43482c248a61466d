//! Carries the colours and texture coordinates of a face set's faces over to the triangles that were built from it.
//!
//! ifc-lite triangulates faces and cuts openings in them, and does not say which face a triangle came from. So each
//! triangle takes after the face that it lies on.

use anyhow::{Context, Result};
use glam::{DAffine3, DVec2, DVec3, Vec3};
use ifc_lite_core::IfcType;
use rapier3d::parry::query::PointQueryWithLocation;
use rapier3d::parry::shape::TriMesh;
use rustc_hash::FxHashMap;

use super::step::{Entities, Entity, EntityId};
use crate::formats::builder::{Corner, MeshBuilder, triangulate_polygon};
use crate::math::linear_from_srgb;
use crate::model::Mesh;

/// The `IfcIndexedColourMap` and the `IfcIndexedTextureMap` of one face set.
#[derive(Clone, Copy, Default)]
pub struct FaceMaps {
    pub colours: Option<EntityId>,
    pub texture: Option<EntityId>,
}

/// Rings of indices that count from one: a face's outline, and then its holes.
type Rings = Vec<Vec<f64>>;

struct SourceTriangle {
    corners: [Vec3; 3],
    uvs: Option<[DVec2; 3]>,
    colour: Option<DVec3>,
}

/// The sRGB colour of each face that an `IfcIndexedColourMap` names.
pub fn face_colours(entities: &Entities, map: &Entity) -> Vec<Option<DVec3>> {
    let palette = entities.follow(map, "Colours").map(|list| list.rows("ColourList")).unwrap_or_default();
    map.numbers("ColourIndex").into_iter().map(|index| vector(nth(&palette, index)?.as_slice())).collect()
}

impl FaceMaps {
    /// `to_mesh` takes the face set's own coordinates to the mesh's.
    pub fn apply(
        self,
        entities: &Entities,
        face_set: EntityId,
        to_mesh: &DAffine3,
        mesh: &Mesh,
    ) -> Result<Mesh> {
        let sources =
            entities.get(face_set).map(|set| self.triangles_of(entities, &set, to_mesh)).unwrap_or_default();
        let indices = (0..sources.len() as u32).map(|i| [3 * i, 3 * i + 1, 3 * i + 2]).collect();
        let surface = TriMesh::new(sources.iter().flat_map(|source| source.corners).collect(), indices)
            .ok()
            .context("its faces' colours or texture coordinates are damaged")?;
        let mut built = MeshBuilder::about(DVec3::ZERO);
        for (i, triangle) in mesh.triangles.iter().enumerate() {
            let [a, b, c] = mesh.corners(i);
            let source =
                &sources[surface.project_local_point_and_get_location((a + b + c) / 3.0, false).1.0 as usize];
            for &vertex in triangle {
                let position = mesh.positions[vertex as usize];
                built.push(Corner {
                    position: position.into(),
                    normal: Some(mesh.attributes[vertex as usize].unit_normal().into()),
                    uv: source.uv_at(position),
                    colour: source
                        .colour
                        .map(|colour| colour.as_vec3().map(linear_from_srgb).extend(1.0).into()),
                })?;
            }
        }
        Ok(built.finish())
    }

    fn triangles_of(self, entities: &Entities, set: &Entity, to_mesh: &DAffine3) -> Vec<SourceTriangle> {
        let points =
            entities.follow(set, "Coordinates").map(|list| list.rows("CoordList")).unwrap_or_default();
        let renumbering = set.numbers("PnIndex");
        let point = |index: f64| {
            let index = if renumbering.is_empty() { index } else { *nth(&renumbering, index)? };
            Some(to_mesh.transform_point3(vector(nth(&points, index)?)?))
                .filter(|point| point.as_vec3().is_finite())
        };
        let colour_map = self.colours.and_then(|map| entities.get(map));
        let colours = colour_map.map(|map| face_colours(entities, &map)).unwrap_or_default();
        let texture_map = self.texture.and_then(|map| entities.get(map));
        let uvs = texture_map.as_ref().and_then(|map| entities.follow(map, "TexCoords"));
        let uvs = uvs.map(|list| list.rows("TexCoordsList")).unwrap_or_default();
        let uv = |index: f64| Some(DVec2::from(*nth(&uvs, index)?.first_chunk()?));
        let uv_faces = texture_map.map(|map| texture_faces(entities, &map, set)).unwrap_or_default();

        let mut triangles = Vec::new();
        for (i, face) in faces(entities, set).iter().enumerate() {
            let Some(corners) = face.iter().flatten().map(|&index| point(index)).collect::<Option<Vec<_>>>()
            else {
                continue;
            };
            // With no indices of their own, texture coordinates go with the points.
            let corner_uvs =
                Vec::from_iter(uv_faces.get(i).unwrap_or(face).iter().flatten().map(|&index| uv(index)));
            let ends = face.iter().scan(0, |end, ring| {
                *end += ring.len();
                Some(*end)
            });
            let holes = Vec::from_iter(ends.take(face.len() - 1));
            for indices in triangulate_polygon(&corners, &holes).unwrap_or_default() {
                let [a, b, c] = indices.map(|corner| *corner_uvs.get(corner)?);
                triangles.push(SourceTriangle {
                    corners: indices.map(|corner| corners[corner].as_vec3()),
                    uvs: a.zip(b).zip(c).map(|((a, b), c)| [a, b, c]),
                    colour: colours.get(i).copied().flatten(),
                });
            }
        }
        triangles.retain(|SourceTriangle { corners: [a, b, c], .. }| {
            (b - a).cross(c - a).try_normalize().is_some()
        });
        triangles
    }
}

impl SourceTriangle {
    /// The point may lie outside the triangle, in its plane.
    fn uv_at(&self, point: Vec3) -> Option<DVec2> {
        let [a, b, c] = self.corners.map(|corner| DVec3::from(corner - point));
        let weights = [b.cross(c), c.cross(a), a.cross(b)];
        let normal = weights.iter().sum::<DVec3>();
        let blended = self.uvs?.into_iter().zip(weights).map(|(uv, weight)| uv * weight.dot(normal));
        Some(blended.sum::<DVec2>() / normal.length_squared())
    }
}

fn faces(entities: &Entities, set: &Entity) -> Vec<Rings> {
    if !set.is(IfcType::IfcPolygonalFaceSet) {
        return set.rows("CoordIndex").into_iter().map(|triangle| vec![triangle]).collect();
    }
    entities.follow_all(set, "Faces").map(|face| rings(&face, "CoordIndex", "InnerCoordIndices")).collect()
}

/// The texture coordinates' indices, for each of a set's faces in turn.
fn texture_faces(entities: &Entities, map: &Entity, set: &Entity) -> Vec<Rings> {
    if !set.is(IfcType::IfcPolygonalFaceSet) {
        return map.rows("TexCoordIndex").into_iter().map(|triangle| vec![triangle]).collect();
    }
    let lists = entities.follow_all(map, "TexCoordIndices");
    let mut of_face = FxHashMap::from_iter(
        lists.map(|own| (own.reference("TexCoordsOf"), rings(&own, "TexCoordIndex", "InnerTexCoordIndices"))),
    );
    set.references("Faces").into_iter().map(|face| of_face.remove(&Some(face)).unwrap_or_default()).collect()
}

fn rings(face: &Entity, outline: &str, holes: &str) -> Rings {
    [face.numbers(outline)].into_iter().chain(face.rows(holes)).collect()
}

/// IFC's indices count from one.
fn nth<T>(list: &[T], index: f64) -> Option<&T> {
    list.get((index as usize).checked_sub(1)?)
}

fn vector(numbers: &[f64]) -> Option<DVec3> {
    Some(DVec3::from(*numbers.first_chunk()?))
}
