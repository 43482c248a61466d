//! Where a file's origin lies on the map.

use glam::{DAffine3, DQuat, DVec3};
use ifc_lite_core::IfcType;

use super::step::{Entities, Entity};
use super::units::size_in_si;

/// No map's eastings or northings come to this many metres.
const MAX_ON_MAP: f64 = 1e8;
/// A projection's scale is within this of 1. Any other `Scale` only converts units.
const MAX_DISTORTION: f64 = 0.01;

/// The transform from scene coordinates to the map's, which are in metres with Y up too. `None` if the file has no
/// conversion, or one that does nothing.
pub fn read(entities: &Entities) -> Option<DAffine3> {
    let of_entity = entities.all(IfcType::IfcMapConversion).find_map(|conversion| {
        let unit = entities.follow(&conversion, "TargetCRS").and_then(|crs| entities.follow(&crs, "MapUnit"));
        transform(entities, |name| conversion.number(name), unit.and_then(|unit| size_in_si(entities, &unit)))
    });
    of_entity.or_else(|| {
        // IFC 2x3 has no such entity, and exporters agree on a property set in its place.
        let is_conversion = |set: &Entity| {
            set.text("Name").is_some_and(|name| name.eq_ignore_ascii_case("ePset_MapConversion"))
        };
        let mut sets = entities.all_that_mention(IfcType::IfcPropertySet, "_MapConversion");
        let set = sets.find(is_conversion)?;
        let values = Vec::from_iter(entities.follow_all(&set, "HasProperties"));
        transform(
            entities,
            |name| values.iter().find(|own| own.text("Name") == Some(name))?.number("NominalValue"),
            None,
        )
    })
}

fn transform(
    entities: &Entities,
    number: impl Fn(&str) -> Option<f64>,
    map_unit: Option<f64>,
) -> Option<DAffine3> {
    let [east, north, height, abscissa, ordinate] =
        ["Eastings", "Northings", "OrthogonalHeight", "XAxisAbscissa", "XAxisOrdinate"]
            .map(|name| number(name).unwrap_or(0.0));
    let (project_unit, offset) = (entities.file.metres_per_unit, DVec3::new(east, height, -north));
    // The map's unit is the project's unless it is stated. Yet a project in millimetres mostly gives metres, and some
    // that state metres give millimetres.
    let map_unit = match map_unit.unwrap_or(if project_unit < 0.1 { 1.0 } else { project_unit }) {
        unit if offset.length() * unit > MAX_ON_MAP => project_unit,
        unit => unit,
    };
    let stated = number("Scale").unwrap_or(1.0);
    let scale = [stated * map_unit / project_unit, stated]
        .into_iter()
        .find(|scale| (scale - 1.0).abs() < MAX_DISTORTION);
    let to_map = DAffine3::from_scale_rotation_translation(
        DVec3::splat(scale.unwrap_or(1.0)).with_y(1.0),
        DQuat::from_rotation_y(ordinate.atan2(abscissa)),
        offset * map_unit,
    );
    (to_map.translation.length() < MAX_ON_MAP && !to_map.abs_diff_eq(DAffine3::IDENTITY, 1e-9))
        .then_some(to_map)
}
