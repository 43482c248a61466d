//! Property sets and quantities. Values are in the project's units.

use std::sync::Arc;

use anyhow::{Result, ensure};
use ifc_lite_core::{AttributeValue, IfcType};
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

/// Reads each set once, however many objects share it.
pub struct PropertyReader<'a> {
    entities: &'a Entities<'a>,
    relations: &'a Relations,
    /// The sets of each object and each type.
    set_ids: FxHashMap<EntityId, Vec<EntityId>>,
    sets: FxHashMap<EntityId, Option<PackedSet>>,
    /// The sets that have been read, and mark their objects to be demolished.
    demolishing: FxHashSet<EntityId>,
    markings: Markings,
    units: ProjectUnits,
    /// Towards [`limits::PROPERTY_BYTES`].
    bytes: usize,
}

impl<'a> PropertyReader<'a> {
    pub fn new(entities: &'a Entities<'a>, relations: &'a Relations) -> Result<Self> {
        let (set_ids, sets, units) =
            (FxHashMap::default(), FxHashMap::default(), ProjectUnits::read(entities));
        let mut reader = Self {
            entities,
            relations,
            set_ids,
            sets,
            demolishing: FxHashSet::default(),
            markings: Markings::default(),
            units,
            bytes: 0,
        };
        for object_type in entities.all(IfcType::IfcTypeObject) {
            reader.set_ids.insert(object_type.id(), object_type.references("HasPropertySets"));
        }
        for relation in entities.all(IfcType::IfcRelDefinesByProperties) {
            let sets = relation.references("RelatingPropertyDefinition");
            for object in relation.references("RelatedObjects") {
                reader.reserve(size_of_val(&sets[..]))?;
                reader.set_ids.entry(object).or_default().extend(&sets);
            }
        }
        Ok(reader)
    }

    /// Gives the properties of an object's type, with the object's own laid over them.
    pub fn of(&mut self, object: EntityId) -> Result<Properties> {
        let owners = self.relations.object_type.get(&object).into_iter().chain([&object]);
        let ids: Vec<_> = owners.filter_map(|owner| self.set_ids.get(owner)).flatten().copied().collect();
        self.reserve(ids.len() * size_of::<PackedSet>())?;
        let sets = ids.into_iter().filter_map(|id| self.set(id).transpose());
        sets.collect::<Result<_>>().map(Properties::of_packed)
    }

    /// Whether an object whose properties have been read is marked to be demolished.
    pub fn is_demolished(&self, object: EntityId) -> bool {
        self.set_ids.get(&object).is_some_and(|sets| sets.iter().any(|set| self.demolishing.contains(set)))
    }

    fn set(&mut self, id: EntityId) -> Result<Option<PackedSet>> {
        if let Some(known) = self.sets.get(&id) {
            return Ok(known.clone());
        }
        let set = self.entities.get(id).map(|set| self.read_set(&set)).transpose()?;
        let set = set.filter(|(_, values)| !values.is_empty());
        self.demolishing.extend(set.iter().filter(|(_, values)| self.markings.is_marked(values)).map(|_| id));
        let set = set.map(|(name, values)| Properties::pack(name, &values));
        self.sets.insert(id, set.clone());
        Ok(set)
    }

    fn read_set(&mut self, set: &Entity) -> Result<(Arc<str>, PropertySet)> {
        const ROOT_ATTRIBUTES: [&str; 4] = ["GlobalId", "OwnerHistory", "Name", "Description"];
        let values = if set.is_any(&[IfcType::IfcPropertySet, IfcType::IfcElementQuantity]) {
            self.members(set, 0)?
        } else {
            // A door's lining, for one, has its values as attributes.
            let own = set.attributes().filter(|(name, _)| !ROOT_ATTRIBUTES.contains(name));
            let values = own.map(|(name, value)| (name.to_owned(), json_of(value)));
            values.filter(|(_, value)| !value.is_null()).collect()
        };
        Ok((set.text("Name").unwrap_or(set.class_name()).into(), values))
    }

    /// The members of a set, of a complex property or of a complex quantity.
    fn members(&mut self, set: &Entity, depth: usize) -> Result<PropertySet> {
        let mut values = PropertySet::new();
        for id in
            ["HasProperties", "Quantities", "HasQuantities"].into_iter().flat_map(|list| set.references(list))
        {
            self.reserve(size_of::<EntityId>())?;
            let Some(member) = self.entities.get(id) else { continue };
            let is_complex =
                member.is_any(&[IfcType::IfcComplexProperty, IfcType::IfcPhysicalComplexQuantity]);
            let value = if is_complex && depth < MAX_DEPTH {
                Value::from_iter(self.members(&member, depth + 1)?)
            } else {
                let unit = self.entities.follow(&member, "Unit");
                let factor = unit.and_then(|unit| self.units.factor_from(self.entities, &unit));
                scaled(value_of(&member), factor.unwrap_or(1.0))
            };
            let name = member.text("Name").unwrap_or(member.class_name());
            self.reserve(size(name, &value))?;
            values.insert(name.to_owned(), value);
        }
        Ok(values)
    }

    fn reserve(&mut self, bytes: usize) -> Result<()> {
        self.bytes += bytes;
        ensure!(
            self.bytes <= limits::PROPERTY_BYTES,
            "its properties come to more than {} GiB",
            limits::PROPERTY_BYTES >> 30
        );
        Ok(())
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
