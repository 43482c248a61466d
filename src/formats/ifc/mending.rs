//! Puts what exporters really write into the forms that ifc-lite builds.

use std::f64::consts::TAU;

use anyhow::{Result, ensure};
use glam::DVec2;
use ifc_lite_core::{AttributeValue, IfcType};

use super::placement::axes_of;
use super::step::{Entities, Entity, EntityId, StepFile};
use super::units::chained_unit;
use crate::formats::limits;

/// An ellipse has this many corners. A multiple of four puts one at each end of its axes.
const ELLIPSE_CORNERS: usize = 48;

/// Reads a file, with its units put right and its profiles mended. `progress` is as for [`StepFile::parse`].
pub fn open(bytes: &[u8], progress: &dyn Fn(f32) -> Result<()>) -> Result<StepFile> {
    let mut file = StepFile::parse(bytes, progress)?;
    let entities = file.entities();
    let metres = chained_unit(&entities, "LENGTHUNIT").unwrap_or(file.metres_per_unit);
    let radians = chained_unit(&entities, "PLANEANGLEUNIT").unwrap_or(file.radians_per_unit);
    let is_in_degrees = radians == 1.0 && has_arcs_in_degrees(&entities);
    drop(entities);
    ensure!(limits::METRES_PER_UNIT.contains(&metres), "its unit of length, of {metres:e} m, is no real one");
    file.metres_per_unit = metres;
    file.radians_per_unit = if is_in_degrees { 1f64.to_radians() } else { radians };
    let records = profiles_as_polylines(&mut file.entities(), (file.last_id()..EntityId::MAX).skip(1));
    records.into_iter().for_each(|(id, record)| file.put(id, &record));
    Ok(file)
}

/// Whether an arc is trimmed at more radians than a circle has. Some exporters write degrees, and do not say so.
fn has_arcs_in_degrees(entities: &Entities) -> bool {
    entities.all(IfcType::IfcTrimmedCurve).any(|curve| {
        let basis = curve.reference("BasisCurve").and_then(|basis| entities.file.class_of(basis));
        let trims = ["Trim1", "Trim2"].into_iter().filter_map(|trim| curve.value(trim)?.as_list()).flatten();
        basis.is_some_and(|class| class.is_subtype_of(IfcType::IfcConic))
            && trims.filter_map(AttributeValue::as_float).any(|angle| angle.abs() > 2.0 * TAU + 0.01)
    })
}

/// Records that draw, as polylines, the profiles that ifc-lite does not know. Each profile keeps its number, and the
/// new records take the `unused` ones.
fn profiles_as_polylines(
    entities: &mut Entities,
    mut unused: impl Iterator<Item = EntityId>,
) -> Vec<(EntityId, String)> {
    let classes = [IfcType::IfcEllipseProfileDef, IfcType::IfcTrapeziumProfileDef];
    let (profiles, mut records) =
        (Vec::from_iter(classes.into_iter().flat_map(|own| entities.all(own))), Vec::new());
    for profile in profiles {
        let Some(corners) = outline_of(&profile) else { continue };
        let axes = profile
            .reference("Position")
            .and_then(|position| axes_of(entities, position))
            .unwrap_or_default();
        let mut points = Vec::new();
        for (corner, id) in corners.into_iter().zip(unused.by_ref()) {
            let at = axes.transform_point3(corner.extend(0.0));
            records.push((id, format!("IFCCARTESIANPOINT(({:.9},{:.9}))", at.x, at.y)));
            points.push(format!("#{id}"));
        }
        let Some(line) = unused.next() else { break };
        records.push((line, format!("IFCPOLYLINE(({},{}))", points.join(","), points[0])));
        records.push((profile.id(), format!("IFCARBITRARYCLOSEDPROFILEDEF(.AREA.,$,#{line})")));
    }
    records
}

fn outline_of(profile: &Entity) -> Option<Vec<DVec2>> {
    if profile.is(IfcType::IfcEllipseProfileDef) {
        let radii = DVec2::new(profile.number("SemiAxis1")?, profile.number("SemiAxis2")?);
        let corner = |i| radii * DVec2::from_angle(TAU * i as f64 / ELLIPSE_CORNERS as f64);
        return Some((0..ELLIPSE_CORNERS).map(corner).collect());
    }
    let [bottom, top, height, offset] =
        ["BottomXDim", "TopXDim", "YDim", "TopXOffset"].map(|name| profile.number(name));
    let (bottom, top, height, offset) = (bottom?, top?, height?, offset?);
    let corners = [[0.0, 0.0], [bottom, 0.0], [offset + top, height], [offset, height]];
    Some(corners.map(|corner| DVec2::from(corner) - DVec2::new(bottom, height) / 2.0).into())
}
