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

/// A unit's size in SI units, and its symbol.
type Symbol = (f64, &'static str);

/// A word in the name of a measure, its type of unit, and the symbols of the sizes that such a unit comes in. The first
/// word that is found counts.
#[rustfmt::skip]
const SYMBOLS: &[(&str, &str, &[Symbol])] = &[
    ("LENGTH", "LENGTHUNIT", &[(1.0, "m"), (0.1, "dm"), (0.01, "cm"), (0.001, "mm"), (0.0254, "in"), (0.3048, "ft")]),
    ("AREADENSITY", "AREADENSITYUNIT", &[(1.0, "kg/m²")]),
    ("AREA", "AREAUNIT", &[(1.0, "m²"), (1e-4, "cm²"), (1e-6, "mm²"), (0.092903, "sq ft"), (6.4516e-4, "sq in")]),
    ("VOLUMETRICFLOW", "VOLUMETRICFLOWRATEUNIT", &[(1.0, "m³/s"), (1e-3, "l/s"), (1.0 / 3600.0, "m³/h")]),
    ("VOLUME", "VOLUMEUNIT", &[(1.0, "m³"), (1e-3, "l"), (1e-6, "cm³"), (1e-9, "mm³"), (0.0283168, "cu ft")]),
    ("PLANEANGLE", "PLANEANGLEUNIT", &[(1.0, "rad"), (0.0174533, "°")]),
    ("MASSDENSITY", "MASSDENSITYUNIT", &[(1.0, "kg/m³")]),
    ("MASSMEASURE", "MASSUNIT", MASSES),
    ("WEIGHTVALUE", "MASSUNIT", MASSES),
    ("THERMALTRANSMITTANCE", "THERMALTRANSMITTANCEUNIT", &[(1.0, "W/(m²·K)")]),
    ("IFCPOWER", "POWERUNIT", &[(1.0, "W"), (1e3, "kW")]),
    ("ELECTRICVOLTAGE", "ELECTRICVOLTAGEUNIT", &[(1.0, "V"), (1e3, "kV")]),
    ("ELECTRICCURRENT", "ELECTRICCURRENTUNIT", &[(1.0, "A")]),
    ("IFCFREQUENCY", "FREQUENCYUNIT", &[(1.0, "Hz")]),
    ("ILLUMINANCE", "ILLUMINANCEUNIT", &[(1.0, "lx")]),
    ("LUMINOUSFLUX", "LUMINOUSFLUXUNIT", &[(1.0, "lm")]),
    ("IFCPRESSURE", "PRESSUREUNIT", &[(1.0, "Pa"), (1e3, "kPa"), (1e6, "MPa")]),
    ("IFCFORCE", "FORCEUNIT", &[(1.0, "N"), (1e3, "kN")]),
];
const MASSES: &[(f64, &str)] = &[(1.0, "kg"), (1e-3, "g"), (1e3, "t"), (0.453592, "lb")];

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

    /// The symbol of the project's unit for a measure, such as `IFCAREAMEASURE` or `AreaValue`.
    pub fn symbol_of(&self, measure: &str) -> Option<&'static str> {
        let has = |word: &str| {
            measure.as_bytes().windows(word.len()).any(|own| own.eq_ignore_ascii_case(word.as_bytes()))
        };
        let (_, unit_type, symbols) = SYMBOLS.iter().find(|own| has(own.0)).filter(|_| !has("PERLENGTH"))?;
        let size = self.0.get(*unit_type).unwrap_or(&1.0);
        symbols.iter().find(|own| (own.0 / size - 1.0).abs() < 1e-3).map(|own| own.1)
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
