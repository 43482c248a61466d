//! Where products and mapped items are placed. Lengths are in the file's unit.

use glam::{DAffine3, DMat3, DMat4, DVec3};
use ifc_lite_geometry::placement::{Axis2Placement, resolve_object_placement};

use super::step::{Entities, Entity, EntityId};

/// Gives the transform from a product to the world, or `None` for a missing or broken placement.
pub fn placement_of(entities: &mut Entities, product: &Entity) -> Option<DAffine3> {
    affine(resolve_object_placement(&product.decoded, &mut entities.decoder).ok()??.as_slice())
}

/// Reads an `IfcAxis2Placement`.
pub fn axes_of(entities: &mut Entities, placement: EntityId) -> Option<DAffine3> {
    affine(Axis2Placement::read_id(placement, &mut entities.decoder).ok()?.matrix().as_slice())
}

/// Gives the transform from what an `IfcMappedItem` places to the representation that holds it.
pub fn mapping_of(entities: &mut Entities, item: EntityId) -> Option<DAffine3> {
    let item = entities.get(item)?;
    let origin = entities.follow(&item, "MappingSource")?.reference("MappingOrigin");
    let target = entities.follow(&item, "MappingTarget").map(|target| operator_of(entities, &target));
    Some(target.unwrap_or_default() * origin.and_then(|origin| axes_of(entities, origin)).unwrap_or_default())
}

/// Reads an `IfcCartesianTransformationOperator`, of two dimensions or three.
pub fn operator_of(entities: &Entities, operator: &Entity) -> DAffine3 {
    let vector = |attribute, list| {
        let numbers = entities.follow(operator, attribute)?.numbers(list);
        Some(DVec3::from([0, 1, 2].map(|axis| numbers.get(axis).copied().unwrap_or(0.0))))
    };
    let direction = |attribute| vector(attribute, "DirectionRatios")?.try_normalize();
    let z = direction("Axis3").unwrap_or(DVec3::Z);
    let x = direction("Axis1").unwrap_or(DVec3::X).reject_from_normalized(z).normalize_or(DVec3::Y);
    let y = z.cross(x) * direction("Axis2").map_or(1.0, |y| y.dot(z.cross(x)).signum());
    let scale = operator.number("Scale").unwrap_or(1.0);
    let [y_scale, z_scale] = ["Scale2", "Scale3"].map(|name| operator.number(name).unwrap_or(scale));
    DAffine3::from_mat3_translation(
        DMat3::from_cols(x * scale, y * y_scale, z * z_scale),
        vector("LocalOrigin", "Coordinates").unwrap_or_default(),
    )
}

fn affine(columns: &[f64]) -> Option<DAffine3> {
    Some(DAffine3::from_mat4(DMat4::from_cols_slice(columns))).filter(DAffine3::is_finite)
}
