//! Property sets and quantities. Values are in the project's units.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use anyhow::{Result, ensure};
use ifc_lite_core::{AttributeValue, IfcType};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value;

use super::demolition::Markings;
use super::relations::Relations;
use super::step::{Entities, Entity, EntityId};
use super::units::ProjectUnits;
use crate::formats::limits;
use crate::model::{PackedSet, Properties, PropertySet};

/// The greatest depth of complex properties within one another.
const MAX_DEPTH: usize = 8;

/// The sets of some objects. Each is read once, however many objects share it.
pub struct PropertyReader<'a> {
    relations: &'a Relations,
    /// The sets of each object and each type.
    set_ids: FxHashMap<EntityId, Vec<EntityId>>,
    /// Each set that has values, and whether it marks its objects to be demolished.
    sets: FxHashMap<EntityId, (PackedSet, bool)>,
}

/// Reads sets on one thread.
struct SetReader<'a> {
    entities: Entities<'a>,
    units: &'a ProjectUnits,
    markings: Markings,
    bytes: &'a AtomicUsize,
    /// The symbols of the units in the set that is being read.
    symbols: BTreeMap<String, &'static str>,
}

/// Counts towards [`limits::PROPERTY_BYTES`].
fn reserve(used: &AtomicUsize, bytes: usize) -> Result<()> {
    let is_within = used.fetch_add(bytes, Relaxed) + bytes <= limits::PROPERTY_BYTES;
    ensure!(is_within, "its properties come to more than {} GiB", limits::PROPERTY_BYTES >> 30);
    Ok(())
}

impl<'a> PropertyReader<'a> {
    pub fn new(
        entities: &Entities,
        relations: &'a Relations,
        objects: impl Iterator<Item = EntityId>,
    ) -> Result<Self> {
        let (mut reader, bytes) = (
            Self { relations, set_ids: FxHashMap::default(), sets: FxHashMap::default() },
            &AtomicUsize::new(0),
        );
        for object_type in entities.all(IfcType::IfcTypeObject) {
            reader.set_ids.insert(object_type.id(), object_type.references("HasPropertySets"));
        }
        for relation in entities.all(IfcType::IfcRelDefinesByProperties) {
            let sets = relation.references("RelatingPropertyDefinition");
            for object in relation.references("RelatedObjects") {
                reserve(bytes, size_of_val(&sets[..]))?;
                reader.set_ids.entry(object).or_default().extend(&sets);
            }
        }
        let mut wanted = FxHashSet::default();
        for set in objects.flat_map(|object| reader.ids_of(object)) {
            reserve(bytes, size_of::<PackedSet>())?;
            wanted.insert(set);
        }
        let (file, units, mut wanted) =
            (entities.file, &ProjectUnits::read(entities), Vec::from_iter(wanted));
        wanted.sort_unstable();
        let on_thread = || SetReader {
            entities: file.entities(),
            units,
            markings: Markings::default(),
            bytes,
            symbols: BTreeMap::new(),
        };
        let sets =
            wanted.into_par_iter().map_init(on_thread, |own, id| Ok(own.read(id)?.map(|set| (id, set))));
        reader.sets = sets.filter_map(Result::transpose).collect::<Result<_>>()?;
        Ok(reader)
    }

    /// The sets of an object's type, and then its own.
    fn ids_of(&self, object: EntityId) -> impl Iterator<Item = EntityId> {
        let owners = self.relations.object_type.get(&object).copied().into_iter().chain([object]);
        owners.filter_map(|owner| self.set_ids.get(&owner)).flatten().copied()
    }

    /// Gives the properties of an object's type, with the object's own laid over them.
    pub fn of(&self, object: EntityId) -> Properties {
        Properties::of_packed(
            self.ids_of(object).filter_map(|id| Some(self.sets.get(&id)?.0.clone())).collect(),
        )
    }

    pub fn is_demolished(&self, object: EntityId) -> bool {
        self.set_ids.get(&object).into_iter().flatten().any(|set| self.sets.get(set).is_some_and(|own| own.1))
    }
}

impl SetReader<'_> {
    fn read(&mut self, id: EntityId) -> Result<Option<(PackedSet, bool)>> {
        self.symbols.clear();
        let set = self.entities.get(id).map(|set| self.read_set(&set)).transpose()?;
        let set = set.filter(|(_, values)| !values.is_empty());
        Ok(set.map(|(name, values)| {
            (Properties::pack(name, &values, &self.symbols), self.markings.is_marked(&values))
        }))
    }

    fn read_set(&mut self, set: &Entity) -> Result<(Arc<str>, PropertySet)> {
        const ROOT_ATTRIBUTES: [&str; 4] = ["GlobalId", "OwnerHistory", "Name", "Description"];
        let values = if set.is_any(&[IfcType::IfcPropertySet, IfcType::IfcElementQuantity]) {
            self.members(set, 0)?
        } else {
            // A door's lining, for one, has its values as attributes.
            let own = set.attributes().filter(|(name, _)| !ROOT_ATTRIBUTES.contains(name));
            let values = own.map(|(name, value)| (name.to_owned(), json_of(value)));
            let values = PropertySet::from_iter(values.filter(|(_, value)| !value.is_null()));
            let lengths =
                values.keys().filter(|name| ["Depth", "Thickness"].iter().any(|end| name.ends_with(end)));
            self.symbols
                .extend(lengths.filter_map(|name| Some((name.clone(), self.units.symbol_of("Length")?))));
            values
        };
        Ok((set.text("Name").unwrap_or(set.class_name()).into(), values))
    }

    /// The members of a set, of a complex property or of a complex quantity.
    fn members(&mut self, set: &Entity, depth: usize) -> Result<PropertySet> {
        let mut values = PropertySet::new();
        for id in
            ["HasProperties", "Quantities", "HasQuantities"].into_iter().flat_map(|list| set.references(list))
        {
            reserve(self.bytes, size_of::<EntityId>())?;
            let Some(member) = self.entities.get(id) else { continue };
            let is_complex =
                member.is_any(&[IfcType::IfcComplexProperty, IfcType::IfcPhysicalComplexQuantity]);
            let value = if is_complex && depth < MAX_DEPTH {
                Value::from_iter(self.members(&member, depth + 1)?)
            } else {
                let unit = self.entities.follow(&member, "Unit");
                let factor = unit.and_then(|unit| self.units.factor_from(&self.entities, &unit));
                scaled(value_of(&member), factor.unwrap_or(1.0))
            };
            let name = member.text("Name").unwrap_or(member.class_name());
            reserve(self.bytes, size(name, &value))?;
            let symbol = measure_of(&member).filter(|_| depth == 0).and_then(|own| self.units.symbol_of(own));
            self.symbols.extend(symbol.map(|symbol| (name.to_owned(), symbol)));
            values.insert(name.to_owned(), value);
        }
        Ok(values)
    }
}

/// A property or quantity that has one value is that value. A range or a table is its values by their names.
fn value_of(member: &Entity) -> Value {
    let is_value = |name: &str| name.ends_with("Value") || name.ends_with("Values");
    let values = member.attributes().filter(|(name, _)| is_value(name));
    let mut values: Vec<_> = values.map(|(name, value)| (name, json_of(value))).collect();
    if member.is_any(&[IfcType::IfcPropertyBoundedValue, IfcType::IfcPropertyTableValue]) {
        Value::from_iter(values)
    } else {
        values.pop().map_or(Value::Null, |(_, value)| value)
    }
}

/// What a property or a quantity measures, as the name of its value's type or of its attribute has it.
fn measure_of(member: &Entity) -> Option<&str> {
    let (name, value) = member.attributes().filter(|(name, _)| name.ends_with("Value")).last()?;
    Some(value.as_typed().map_or(name, |(measure, _)| measure))
}

/// Multiplies each number in a value.
fn scaled(value: Value, factor: f64) -> Value {
    match value {
        _ if factor == 1.0 => value,
        Value::Array(values) => values.into_iter().map(|value| scaled(value, factor)).collect(),
        Value::Object(values) => {
            values.into_iter().map(|(name, value)| (name, scaled(value, factor))).collect()
        }
        // Twelve digits drop the noise that the multiplication adds.
        Value::Number(number) => {
            number.as_f64().and_then(|own| format!("{:.11e}", own * factor).parse::<f64>().ok()).into()
        }
        _ => value,
    }
}

fn json_of(value: &AttributeValue) -> Value {
    match value.unwrap_typed() {
        AttributeValue::String(text) | AttributeValue::Binary(text) => text.as_str().into(),
        AttributeValue::Integer(number) => (*number).into(),
        AttributeValue::Float(number) => (*number).into(),
        AttributeValue::Enum(word) => match word.as_str() {
            "T" => true.into(),
            "F" => false.into(),
            "U" => "UNKNOWN".into(),
            word => word.into(),
        },
        AttributeValue::List(values) => values.iter().map(json_of).collect(),
        _ => Value::Null,
    }
}

/// Roughly what a value takes in memory, in bytes.
fn size(name: &str, value: &Value) -> usize {
    let contents = match value {
        Value::String(text) => text.len(),
        Value::Array(values) => values.iter().map(|value| size("", value)).sum(),
        Value::Object(values) => values.iter().map(|(name, value)| size(name, value)).sum(),
        _ => 0,
    };
    size_of::<(String, Value)>() + name.len() + contents
}
