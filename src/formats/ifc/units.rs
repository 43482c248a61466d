//! Units of measurement, which may be defined by other units.

use ifc_lite_core::IfcType;
use rustc_hash::FxHashMap;

use super::step::{Entities, Entity};

/// No real unit is defined through this many others, and a circular one would have no end.
const MAX_DEPTH: usize = 4;
const MAX_FACTORS: usize = 8;
#[rustfmt::skip]
const PREFIXES: [(&str, i32); 16] = [
    ("EXA", 18), ("PETA", 15), ("TERA", 12), ("GIGA", 9), ("MEGA", 6), ("KILO", 3), ("HECTO", 2), ("DECA", 1),
    ("DECI", -1), ("CENTI", -2), ("MILLI", -3), ("MICRO", -6), ("NANO", -9), ("PICO", -12), ("FEMTO", -15), ("ATTO", -18),
];

/// The size in SI units of each unit that the project assigns, by its type, such as `AREAUNIT`.
pub struct ProjectUnits(FxHashMap<String, f64>);

impl ProjectUnits {
    pub fn read(entities: &Entities) -> Self {
        let sized = assigned(entities).into_iter().filter_map(|unit| {
            Some((unit.enumeration("UnitType")?.to_owned(), size_in_si(entities, &unit)?))
        });
        let mut sizes = FxHashMap::from_iter(sized);
        sizes.insert("LENGTHUNIT".into(), entities.file.metres_per_unit);
        Self(sizes)
    }

    /// What takes a value from a unit to the project's unit of that type.
    pub fn factor_from(&self, entities: &Entities, unit: &Entity) -> Option<f64> {
        // Temperature scales differ by an offset, and a user's own types have nothing in common.
        let unit_type = unit
            .enumeration("UnitType")
            .filter(|name| !["THERMODYNAMICTEMPERATUREUNIT", "USERDEFINED"].contains(name))?;
        Some(size_in_si(entities, unit)? / self.0.get(unit_type).unwrap_or(&1.0))
    }
}

/// The size of the project's unit of a type, if it is defined by another unit that is no SI one. ifc-lite follows only
/// the first step of such a chain.
pub fn chained_unit(entities: &Entities, unit_type: &str) -> Option<f64> {
    let unit = assigned(entities).into_iter().find(|unit| unit.enumeration("UnitType") == Some(unit_type))?;
    let base = entities.follow(&entities.follow(&unit, "ConversionFactor")?, "UnitComponent")?;
    base.is(IfcType::IfcConversionBasedUnit).then(|| size_in_si(entities, &unit))?
}

pub fn size_in_si(entities: &Entities, unit: &Entity) -> Option<f64> {
    size_at_depth(entities, unit, 0).filter(|size| size.is_normal() && *size > 0.0)
}

fn assigned(entities: &Entities) -> Vec<Entity> {
    let project = entities.all(IfcType::IfcProject).next();
    let assignment = project.and_then(|project| entities.follow(&project, "UnitsInContext"));
    assignment.iter().flat_map(|assignment| entities.follow_all(assignment, "Units")).collect()
}

fn size_at_depth(entities: &Entities, unit: &Entity, depth: usize) -> Option<f64> {
    let size_of = |owner: &Entity, attribute| {
        size_at_depth(entities, &entities.follow(owner, attribute).filter(|_| depth < MAX_DEPTH)?, depth + 1)
    };
    if unit.is(IfcType::IfcConversionBasedUnit) {
        let factor = entities.follow(unit, "ConversionFactor")?;
        return Some(factor.number("ValueComponent")? * size_of(&factor, "UnitComponent")?);
    } else if unit.is(IfcType::IfcDerivedUnit) {
        let factors = entities.follow_all(unit, "Elements").take(MAX_FACTORS);
        return factors.map(|own| Some(size_of(&own, "Unit")?.powf(own.number("Exponent")?))).product();
    }
    let prefix = PREFIXES.iter().find(|(name, _)| Some(*name) == unit.enumeration("Prefix"));
    let power = prefix.map_or(0, |&(_, power)| power);
    Some(10f64.powi(match unit.enumeration("Name")? {
        "SQUARE_METRE" => 2 * power,
        "CUBIC_METRE" => 3 * power,
        "GRAM" => power - 3,
        _ => power,
    }))
}
