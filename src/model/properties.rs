//! An element's property sets. A building may have a million, and few are ever looked at, so each is kept as JSON text
//! until it is asked for.

use std::collections::BTreeMap;
use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use serde::{Serialize, Serializer};

/// Values by name.
pub type PropertySet = BTreeMap<String, serde_json::Value>;
type PropertySets = BTreeMap<Arc<str>, PropertySet>;
/// A set's name, its values as a JSON object, and the symbols of their units as another. All the elements of one type
/// share these.
pub type PackedSet = [Arc<str>; 3];

#[derive(Clone, Debug, Default)]
pub struct Properties(Option<Arc<Stored>>);

#[derive(Debug)]
struct Stored {
    packed: Box<[PackedSet]>,
    unpacked: OnceLock<PropertySets>,
}

impl Properties {
    /// Where two sets have one name, the later one's values lie over the earlier one's.
    pub fn of_packed(sets: Vec<PackedSet>) -> Self {
        Self((!sets.is_empty()).then(|| Arc::new(Stored { packed: sets.into(), unpacked: OnceLock::new() })))
    }

    pub fn pack(name: Arc<str>, set: &PropertySet, units: &BTreeMap<String, &str>) -> PackedSet {
        let units = serde_json::to_string(units).ok().filter(|_| !units.is_empty()).map(Arc::from);
        [name, serde_json::to_string(set).unwrap_or_default().into(), units.unwrap_or_default()]
    }

    /// The symbol of the unit of each value in a set that has one.
    pub fn units_in(&self, set: &str) -> BTreeMap<String, String> {
        let own = self.packed().iter().filter(|[name, ..]| **name == *set);
        own.flat_map(|[.., units]| serde_json::from_str::<BTreeMap<_, _>>(units).unwrap_or_default())
            .collect()
    }

    pub fn packed(&self) -> &[PackedSet] {
        self.0.as_ref().map_or(&[], |own| &own.packed)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    /// Reads the sets without keeping them, for a caller that goes through every element.
    pub fn unpacked(&self) -> PropertySets {
        let mut sets = PropertySets::new();
        for [name, values, _] in self.packed() {
            sets.entry(name.clone())
                .or_default()
                .append(&mut serde_json::from_str(values).unwrap_or_default());
        }
        sets
    }
}

impl Deref for Properties {
    type Target = PropertySets;

    fn deref(&self) -> &Self::Target {
        static NONE: PropertySets = BTreeMap::new();
        self.0.as_ref().map_or(&NONE, |own| own.unpacked.get_or_init(|| self.unpacked()))
    }
}

impl FromIterator<(Arc<str>, PropertySet)> for Properties {
    fn from_iter<I: IntoIterator<Item = (Arc<str>, PropertySet)>>(sets: I) -> Self {
        Self::of_packed(
            sets.into_iter().map(|(name, set)| Self::pack(name, &set, &BTreeMap::new())).collect(),
        )
    }
}

impl Serialize for Properties {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.unpacked().serialize(serializer)
    }
}
