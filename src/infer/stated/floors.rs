//! Gives floors to a storey that has rooms and no slab, as a model has whose structure is in another file. Every
//! length is in metres.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use glam::{Affine3A, DAffine3, Vec2, Vec3, Vec3Swizzles, Vec4};
use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::float::simplify::SimplifyShape;
use i_overlay::float::single::SingleFloatOverlay;
use i_overlay::mesh::outline::offset::OutlineOffset;
use i_overlay::mesh::style::{LineJoin, OutlineStyle};

use crate::infer::classes::Class;
use crate::infer::islands;
use crate::infer::placement::SceneGraph;
use crate::math::{Aabb, BoundingVolume, bounds_of, edges};
use crate::model::authored::{AuthoredNode, Marks};
use crate::model::{Material, Mesh, Model, Part, Room, VertexAttributes};

/// A storey gets floors if more than this share of its rooms' area has none. A stairwell alone rightly has none.
const MIN_BARE_SHARE: f32 = 0.5;
/// Heights from a room's floor: of anything that is a floor to it, and of a slab or a stair that is. A room on a
/// roof may begin at the roof's underside.
const FINISHES: Range<f32> = -0.1..0.1;
const STRUCTURE: Range<f32> = -0.4..1.0;
/// A floor leaves a hole for whatever it would flicker against, and for headroom over a stair or a landing.
const FLUSH: Range<f32> = -0.01..0.01;
const HEADROOM: Range<f32> = -2.2..0.01;
/// Floors join under walls that are no thicker than this, so that doorways have them too.
const MAX_WALL_THICKNESS: f32 = 0.7;
/// How far they run on under the outer walls.
const BEARING: f32 = 0.08;
/// Gaps between treads that are narrower than this are not floored.
const MAX_TREAD_GAP: f32 = 0.4;
const THICKNESS: f32 = 0.1;
const COLOUR: Vec4 = Vec4::new(0.42, 0.4, 0.37, 1.0);

/// Polygons as seen from above, each an outline and then its holes.
type Region = Vec<Vec<Vec<[f32; 2]>>>;

/// The rooms whose floors are at one height.
struct Level {
    height: f32,
    outline: Region,
    bounds: Aabb,
}

/// Adds a node, with its entry in `classes`, and a part for each floor.
pub fn add(model: &mut Model, graph: &mut SceneGraph, classes: &mut Vec<Option<Class>>) {
    let mut storeys = BTreeMap::<_, BTreeMap<_, Vec<&Room>>>::new();
    for room in &model.rooms {
        let centimetres = (bounds_of(room.floor.iter().flatten().copied()).mins.y * 100.0).round() as i64;
        storeys.entry(room.storey).or_default().entry(centimetres).or_default().push(room);
    }
    let mut floors = Vec::new();
    for rooms_by_height in storeys.values() {
        let levels: Vec<_> = rooms_by_height.values().map(|rooms| Level::of(rooms)).collect();
        let bare = levels.iter().map(|level| {
            area(&without(&level.outline, &level.surfaces(model, classes, FINISHES, STRUCTURE)))
        });
        if bare.sum::<f32>() > MIN_BARE_SHARE * levels.iter().map(|level| area(&level.outline)).sum::<f32>() {
            floors.extend(levels.iter().filter_map(|level| level.floor(model, classes)));
        }
    }
    if floors.is_empty() {
        return;
    }
    model.assumptions.push("its rooms have no slabs under them, and are given floors".into());
    model.materials.push(Material {
        name: "Floor".into(),
        base_colour: COLOUR,
        double_sided: true,
        ..Material::default()
    });
    for mesh in floors {
        let name: Arc<str> = "Floor".into();
        model.parts.push(Part {
            mesh: model.meshes.len(),
            material: model.materials.len() - 1,
            node: graph.nodes.len(),
            element: 0,
            transform: Affine3A::IDENTITY,
            bounds: mesh.bounds,
            owner: None,
            is_backdrop: false,
        });
        model.bounds.merge(&mesh.bounds);
        model.building_bounds.merge(&mesh.bounds);
        model.meshes.push(Arc::new(mesh));
        model.node_names.push(name.clone());
        graph.nodes.push(AuthoredNode {
            name,
            is_named: true,
            transform: DAffine3::from_translation(model.origin),
            marks: Marks { movable: Some(false), door: Some(false), ..Marks::default() },
            ..AuthoredNode::default()
        });
        classes.push(Some(Class::Slab));
    }
}

impl Level {
    fn of(rooms: &[&Room]) -> Self {
        let triangles = || rooms.iter().flat_map(|room| &room.floor).copied();
        let bounds = bounds_of(triangles().flatten());
        Self { height: bounds.mins.y, outline: seen_from_above(triangles()), bounds }
    }

    /// What faces up within `any` of this height, or within `walked` of it if it is a slab or a stair.
    fn surfaces(
        &self,
        model: &Model,
        classes: &[Option<Class>],
        any: Range<f32>,
        walked: Range<f32>,
    ) -> Region {
        const MIN_FLOOR_COSINE: f32 = 0.7;
        let triangles = model.parts.iter().flat_map(|part| {
            let is_walked = matches!(classes[part.node], Some(Class::Slab | Class::Roof | Class::Stair));
            let heights = if is_walked { &walked } else { &any };
            let near = self.bounds.loosened(MAX_WALL_THICKNESS);
            let near = Aabb::new(
                near.mins.with_y(self.height + heights.start),
                near.maxs.with_y(self.height + heights.end),
            );
            let mesh = &model.meshes[part.mesh];
            let count = if near.intersects(&part.bounds) { mesh.triangles.len() } else { 0 };
            (0..count).map(|i| mesh.corners_at(i, &part.transform)).filter(move |&[a, b, c]| {
                (b - a).cross(c - a).normalize_or_zero().y > MIN_FLOOR_COSINE
                    && near.intersects(&bounds_of([a, b, c]))
            })
        });
        seen_from_above(triangles)
    }

    /// `None` if nothing is left of it.
    fn floor(&self, model: &Model, classes: &[Option<Class>]) -> Option<Mesh> {
        let joined =
            offset(&offset(&self.outline, MAX_WALL_THICKNESS / 2.0), BEARING - MAX_WALL_THICKNESS / 2.0);
        let holes = self.surfaces(model, classes, FLUSH, HEADROOM);
        let holes = offset(&offset(&holes, MAX_TREAD_GAP / 2.0), -MAX_TREAD_GAP / 2.0);
        slab(&without(&joined, &holes), self.height)
    }
}

fn seen_from_above(triangles: impl Iterator<Item = [Vec3; 3]>) -> Region {
    let contours = triangles.map(|corners| {
        let [a, b, c] = corners.map(Vec3::xz);
        let anticlockwise = if (b - a).perp_dot(c - a) > 0.0 { [a, b, c] } else { [a, c, b] };
        anticlockwise.map(<[f32; 2]>::from).to_vec()
    });
    contours.collect::<Vec<_>>().simplify_shape(FillRule::NonZero)
}

fn without(region: &Region, holes: &Region) -> Region {
    region.overlay(holes, OverlayRule::Difference, FillRule::NonZero)
}

/// Grown, or shrunk if `distance` is negative. Corners stay square.
fn offset(region: &Region, distance: f32) -> Region {
    const SHARPEST_CORNER_RADIANS: f32 = 1.0;
    region.outline(&OutlineStyle::new(distance).line_join(LineJoin::Miter(SHARPEST_CORNER_RADIANS)))
}

fn area(region: &Region) -> f32 {
    let twice = |contour: &Vec<[f32; 2]>| {
        let from_first = |point| Vec2::from(point) - Vec2::from(contour[0]);
        edges(contour).map(|(a, b)| from_first(a).perp_dot(from_first(b))).sum::<f32>()
    };
    region.iter().flatten().map(twice).sum::<f32>() / 2.0
}

/// A solid with this outline, and its top at this height.
fn slab(region: &Region, top: f32) -> Option<Mesh> {
    let (high, low) =
        (|[x, z]: [f32; 2]| Vec3::new(x, top, z), |[x, z]: [f32; 2]| Vec3::new(x, top - THICKNESS, z));
    let mut positions = Vec::new();
    for polygon in region {
        let corners = polygon.concat();
        let ends = polygon.iter().scan(0, |end, contour| {
            *end += contour.len();
            Some(*end)
        });
        let hole_starts: Vec<_> = ends.take(polygon.len() - 1).collect();
        let coordinates: Vec<_> = corners.as_flattened().iter().copied().map(f64::from).collect();
        let Ok(indices) = earcutr::earcut(&coordinates, &hole_starts, 2) else { continue };
        for triangle in indices.as_chunks::<3>().0 {
            let [a, mut b, mut c] = triangle.map(|corner| corners[corner]);
            if (high(b) - high(a)).cross(high(c) - high(a)).y < 0.0 {
                std::mem::swap(&mut b, &mut c);
            }
            positions.extend([high(a), high(b), high(c), low(a), low(c), low(b)]);
        }
        for (a, b) in polygon.iter().flat_map(|contour| edges(contour)) {
            positions.extend([high(a), high(b), low(b), high(a), low(b), low(a)]);
        }
    }
    let count = positions.len();
    let triangles = (0..count as u32 / 3).map(|i| [3 * i, 3 * i + 1, 3 * i + 2]).collect();
    let mut mesh = (count > 0)
        .then(|| Mesh::new(positions, vec![VertexAttributes::PLAIN; count], triangles).with_flat_normals())?;
    islands::find(&mut mesh);
    mesh.islands.iter_mut().for_each(|island| island.is_solid = island.thickness.is_some());
    Some(mesh)
}
