//! The floor of a space that has an outline, and no volume.

use glam::{DAffine3, DVec3};
use i_overlay::core::fill_rule::FillRule;
use i_overlay::float::simplify::SimplifyShape;
use ifc_lite_core::{IfcSchema, IfcType};
use ifc_lite_geometry::{ProfileProcessor, TessellationQuality};

use super::placement::placement_of;
use super::shape::Shape;
use super::step::{Entities, Entity};
use crate::formats::limits;
use crate::math::triangulate;
use crate::model::{Mesh, VertexAttributes};

/// A curve that begins within this many metres of the last one's end carries it on.
const JOINT: f64 = 0.002;

/// The shape has no item if the space has no footprint, or that encloses nothing.
pub fn shape_of(entities: &mut Entities, space: &Entity) -> Shape {
    let (metres, mut rings) = (entities.file.metres_per_unit, Vec::<Vec<DVec3>>::new());
    for curve in curves_of(entities, space) {
        let processor = ProfileProcessor::new(IfcSchema::new());
        let points =
            processor.get_curve_points(&curve.decoded, &mut entities.decoder, TessellationQuality::default());
        let points =
            Vec::from_iter(points.iter().flatten().map(|own| DVec3::new(own.x, own.y, own.z) * metres));
        let joins = |ring: &&mut Vec<DVec3>| ring[ring.len() - 1].distance(points[0]) < JOINT;
        match rings.last_mut().filter(|_| !points.is_empty()).filter(joins) {
            Some(ring) => ring.extend(points),
            None => rings.extend((!points.is_empty()).then_some(points)),
        }
    }
    let Some(&origin) = rings.iter().flatten().next() else { return Shape::default() };
    let mut corners = rings.iter().flatten();
    if corners.clone().count() > limits::POLYGON_CORNERS
        || !corners.all(|corner| corner.distance(origin) < limits::ELEMENT_REACH.into())
    {
        return Shape::default();
    }
    let flat = |ring: &Vec<DVec3>| {
        Vec::from_iter(ring.iter().map(|point| (point - origin).as_vec3().truncate().to_array()))
    };
    let areas = Vec::from_iter(rings.iter().map(flat)).simplify_shape(FillRule::EvenOdd);
    let positions =
        Vec::from_iter(areas.iter().flat_map(|area| triangulate(area)).flatten().map(|own| own.extend(0.0)));
    let triangles = Vec::from_iter((0..positions.len() as u32 / 3).map(|i| [3 * i, 3 * i + 1, 3 * i + 2]));
    let (attributes, mut transform) =
        (vec![VertexAttributes::PLAIN; positions.len()], placement_of(entities, space).unwrap_or_default());
    transform.translation *= metres;
    let floor = (!triangles.is_empty()).then(|| (Mesh::new(positions, attributes, triangles), None));
    Shape {
        transform: transform * DAffine3::from_translation(origin),
        items: Vec::from_iter(floor),
        flaw: None,
    }
}

fn curves_of(entities: &Entities, space: &Entity) -> Vec<Entity> {
    let is_footprint = |own: &Entity| {
        own.text("RepresentationIdentifier").is_some_and(|name| name.eq_ignore_ascii_case("footprint"))
    };
    let shape = entities.follow(space, "Representation");
    let footprint = shape.and_then(|shape| entities.follow_all(&shape, "Representations").find(is_footprint));
    let items = footprint.iter().flat_map(|footprint| entities.follow_all(footprint, "Items"));
    let curves =
        items.flat_map(|item| Vec::from_iter(entities.follow_all(&item, "Elements").chain([item.clone()])));
    curves.filter(|item| item.is(IfcType::IfcCurve)).collect()
}
