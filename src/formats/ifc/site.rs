//! Where the building stands, which way it faces, and its storeys.

use glam::DAffine3;
use ifc_lite_core::IfcType;
use rustc_hash::FxHashMap;

use super::placement::placement_of;
use super::relations::Relations;
use super::step::{Entities, Entity, EntityId};
use crate::model::{Site, Storey};

/// A file's storeys, lowest first, with their elevations in its own unit.
pub struct Storeys {
    pub all: Vec<Storey>,
    index: FxHashMap<EntityId, usize>,
}

/// Exporters put a number where a name is missing, or the words of their own template.
pub fn is_placeholder(name: &str) -> bool {
    const PLACEHOLDERS: &str = "project projekt projet proyecto building gebäude bâtiment name number nummer default my \
                                undefined unnamed unknown not defined owner client organization organisation \
                                organizationname company architect";
    let mut words = name.split(|own: char| !own.is_alphabetic()).filter(|word| word.chars().count() > 1);
    words.all(|word| PLACEHOLDERS.split(' ').any(|own| own == word.to_lowercase()))
}

/// The project's name, or else the building's.
pub fn title(entities: &Entities) -> Option<String> {
    let wholes = entities.all(IfcType::IfcProject).chain(entities.all(IfcType::IfcBuilding));
    let mut names = wholes
        .flat_map(|own| ["LongName", "Name"].map(|key| own.text(key).map(|name| name.trim().to_owned())));
    names.find_map(|name| name.filter(|own| !is_placeholder(own)))
}

pub fn site(entities: &Entities, to_map: Option<DAffine3>) -> Site {
    let places = entities.all(IfcType::IfcSite).filter_map(|site| {
        Some((degrees(&site, "RefLatitude", 90.0)?, degrees(&site, "RefLongitude", 180.0)?))
    });
    // Exporters write zeros for a place that was never set.
    let place = places.into_iter().find(|&place| place != (0.0, 0.0));
    Site {
        latitude: place.map(|(latitude, _)| latitude),
        longitude: place.map(|(_, longitude)| longitude),
        north: north(entities, to_map)
            .map(|north| ((north.to_degrees() * 1e6).round() / 1e6).rem_euclid(360.0).abs()),
    }
}

/// Reads an angle from degrees, minutes, seconds and millionths of a second. Some exporters give only the first its
/// minus sign.
fn degrees(site: &Entity, attribute: &str, most: f64) -> Option<f64> {
    let parts = site.numbers(attribute);
    let size: f64 =
        parts.iter().zip([1.0, 60.0, 3600.0, 3.6e9]).map(|(part, per_degree)| part.abs() / per_degree).sum();
    let sign = if parts.iter().any(|&part| part < 0.0) { -1.0 } else { 1.0 };
    (!parts.is_empty() && size <= most).then_some(sign * size)
}

/// Gives north in radians, anticlockwise from the file's Y axis. The standard has a map conversion outrank `TrueNorth`.
fn north(entities: &Entities, to_map: Option<DAffine3>) -> Option<f64> {
    let x_from_east = to_map.map(|to_map| (-to_map.x_axis.z).atan2(to_map.x_axis.x));
    // Some exporters leave the conversion unturned, and turn only `TrueNorth`.
    let by_map = x_from_east.filter(|angle| angle.abs() > 1e-9).map(|angle| -angle);
    by_map.or_else(|| {
        entities.all(IfcType::IfcGeometricRepresentationContext).find_map(|context| {
            match entities.follow(&context, "TrueNorth")?.numbers("DirectionRatios")[..] {
                // Some versions of Revit write the number of coordinates before them.
                [2.0, x, y] if y != 0.0 || x.abs() == 1.0 => Some((-x).atan2(y)),
                [x, y, ..] => Some((-x).atan2(y)),
                _ => None,
            }
        })
    })
}

impl Storeys {
    pub fn read(entities: &mut Entities, relations: &Relations) -> Self {
        let storeys: Vec<_> = entities.all(IfcType::IfcBuildingStorey).collect();
        let placed: Vec<_> = storeys
            .iter()
            .map(|storey| placement_of(entities, storey).map_or(0.0, |placement| placement.translation.z))
            .collect();
        // `Elevation` counts from the building's own zero, and is needed only where the storeys are not placed.
        let are_placed = placed.len() == 1 || placed.iter().any(|&height| height != placed[0]);
        let mut occupants = FxHashMap::<_, usize>::default();
        for element in entities.file.ids_of(IfcType::IfcElement) {
            relations.ancestors(element).for_each(|ancestor| *occupants.entry(ancestor).or_default() += 1);
        }
        let with_elevations = storeys.iter().zip(placed).map(|(storey, height)| {
            let above_placement = storey.number("Elevation").filter(|_| !are_placed).unwrap_or(0.0);
            (storey, (height + above_placement) as f32)
        });
        let mut sorted: Vec<_> = with_elevations.filter(|(_, elevation)| elevation.is_finite()).collect();
        // A visitor is taken to be in the later of two storeys at one height.
        sorted.sort_by_key(|(storey, _)| occupants.get(&storey.id()));
        sorted.sort_by(|(_, a), (_, b)| (a + 0.0).total_cmp(&(b + 0.0)));
        let all = sorted.iter().zip(1..).map(|(&(storey, elevation), number)| {
            match storey.text("Name").or(storey.text("LongName")) {
                Some(name) => Storey { name: name.to_owned(), elevation },
                None => Storey::numbered(number, elevation),
            }
        });
        Self { all: all.collect(), index: sorted.iter().map(|(storey, _)| storey.id()).zip(0..).collect() }
    }

    /// The storeys' entities, in the same order.
    pub fn ids(&self) -> Vec<EntityId> {
        let mut ids = Vec::from_iter(self.index.keys().copied());
        ids.sort_by_key(|id| self.index[id]);
        ids
    }

    /// The storey that an object is in, however indirectly.
    pub fn of(&self, object: EntityId, relations: &Relations) -> Option<usize> {
        relations.ancestors(object).find_map(|ancestor| self.index.get(&ancestor).copied())
    }
}
