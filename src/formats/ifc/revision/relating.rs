//! Writes what has a GlobalId: products, types and property sets, and the relationships between them.

use std::collections::BTreeMap;

use ifc_lite_core::IfcType::*;
use ifc_lite_core::SchemaVersion;
use serde_json::Value;

use super::records::{Record, Records, UNSET, label, list, real, reference, string};
use crate::formats::ifc::step::{EntityId, StepFile};
use crate::model::{ElementId, PropertySet};

const APPLICATION: &str = "roomwalk";

/// A relationship's class, with its attribute for the one end and its attribute for the others.
pub type Relation = [&'static str; 3];

pub const CONTAINS: Relation = ["IfcRelContainedInSpatialStructure", "RelatingStructure", "RelatedElements"];
pub const AGGREGATES: Relation = ["IfcRelAggregates", "RelatingObject", "RelatedObjects"];
pub const TYPES: Relation = ["IfcRelDefinesByType", "RelatingType", "RelatedObjects"];
pub const MAKES_UP: Relation = ["IfcRelAssociatesMaterial", "RelatingMaterial", "RelatedObjects"];
const DESCRIBES: Relation = ["IfcRelDefinesByProperties", "RelatingPropertyDefinition", "RelatedObjects"];

pub struct Relator {
    /// IFC 2x3 needs one on everything that has a GlobalId.
    owner_history: Option<EntityId>,
    /// The relationships are written at the end, so that each has all its members.
    pending: BTreeMap<(Relation, EntityId), Vec<EntityId>>,
    /// No other revision of this file gives the same GlobalIds.
    seed: String,
    materials: BTreeMap<String, EntityId>,
    door_types: BTreeMap<(Option<EntityId>, &'static str), EntityId>,
}

impl Relator {
    pub fn new(seed: String) -> Self {
        let (owner_history, pending, materials, door_types) = Default::default();
        Self { owner_history, pending, seed, materials, door_types }
    }

    /// Has everything from now on name us as its maker, where the schema needs a maker.
    pub fn sign(&mut self, file: &StepFile, records: &mut Records) {
        let entities = file.entities();
        let user = entities.all(IfcOwnerHistory).find_map(|own| own.reference("OwningUser"));
        let Some(user) =
            user.filter(|_| records.schema == SchemaVersion::Ifc2x3 && self.owner_history.is_none())
        else {
            return;
        };
        let known =
            entities.all(IfcApplication).find(|own| own.text("ApplicationIdentifier") == Some(APPLICATION));
        let application = known.map(|own| own.id()).unwrap_or_else(|| {
            let values = [
                (
                    "ApplicationDeveloper",
                    reference(records.add("IfcOrganization", &[("Name", label(APPLICATION))])),
                ),
                ("Version", label(env!("CARGO_PKG_VERSION"))),
                ("ApplicationFullName", label(APPLICATION)),
                ("ApplicationIdentifier", label(APPLICATION)),
            ];
            records.add("IfcApplication", &values)
        });
        let values = [
            ("OwningUser", reference(user)),
            ("OwningApplication", reference(application)),
            ("ChangeAction", ".ADDED.".into()),
            ("CreationDate", jiff::Timestamp::now().as_second().to_string()),
        ];
        self.owner_history = Some(records.add("IfcOwnerHistory", &values));
    }

    fn next_global_id(&self, records: &Records) -> String {
        string(&ElementId::global_of(&format!("{} {}", self.seed, records.last_id)).0)
    }

    /// It gets a GlobalId of its own unless `values` has one.
    pub fn add(&self, records: &mut Records, class: &str, values: &[(&str, String)]) -> EntityId {
        let root = [
            ("GlobalId", self.next_global_id(records)),
            ("OwnerHistory", self.owner_history.map_or(UNSET.into(), reference)),
        ];
        records.add(class, &[&root, values].concat())
    }

    pub fn relate(&mut self, relation: Relation, one: EntityId, other: EntityId) {
        self.pending.entry((relation, one)).or_default().push(other);
    }

    pub fn has_pending(&self) -> bool {
        !self.pending.is_empty()
    }

    pub fn material(&mut self, records: &mut Records, name: &str) -> EntityId {
        *self
            .materials
            .entry(name.into())
            .or_insert_with(|| records.add("IfcMaterial", &[("Name", label(name))]))
    }

    /// Only text, numbers and flags are written.
    pub fn describe(&mut self, records: &mut Records, product: EntityId, name: &str, set: &PropertySet) {
        let properties = Vec::from_iter(set.iter().filter_map(|(name, value)| {
            let value = match value {
                Value::Bool(flag) => format!("IFCBOOLEAN(.{}.)", if *flag { 'T' } else { 'F' }),
                Value::Number(number) => format!("IFCREAL({})", real(number.as_f64()?, 9)),
                Value::String(text) => format!("IFCTEXT({})", string(text)),
                Value::Null | Value::Array(_) | Value::Object(_) => return None,
            };
            Some(records.add("IfcPropertySingleValue", &[("Name", label(name)), ("NominalValue", value)]))
        }));
        if !properties.is_empty() {
            let set = self.add(
                records,
                "IfcPropertySet",
                &[("Name", label(name)), ("HasProperties", list(&properties))],
            );
            self.relate(DESCRIBES, set, product);
        }
    }

    /// Gives a door a type that opens in this way, and that is otherwise like the one that it has.
    pub fn retype_door(
        &mut self,
        records: &mut Records,
        door: EntityId,
        name: &str,
        operation: &'static str,
    ) {
        let (value, relation) =
            (format!(".{operation}."), records.referrers(door, IfcRelDefinesByType).pop());
        let old = relation
            .as_ref()
            .and_then(|(_, own)| own.reference("RelatingType"))
            .and_then(|id| Some((id, records.get(id)?)));
        if old.is_none() || records.get(door).is_some_and(|own| own.get("OperationType") != UNSET) {
            records.set(door, "OperationType", value.clone());
        }
        if old.as_ref().is_some_and(|(_, own)| own.get("OperationType") == value) {
            return;
        }
        let key = (old.as_ref().map(|&(id, _)| id), operation);
        let new = self.door_types.get(&key).copied().unwrap_or_else(|| match old {
            Some((id, mut record)) => {
                record.set("OperationType", value);
                record.set("RepresentationMaps", UNSET.into());
                let copy = self.copy(records, record);
                records
                    .related(id, IfcRelAssociatesMaterial, MAKES_UP[2], MAKES_UP[1])
                    .into_iter()
                    .for_each(|own| self.relate(MAKES_UP, own, copy));
                copy
            }
            None => {
                let class =
                    if records.schema == SchemaVersion::Ifc2x3 { "IfcDoorStyle" } else { "IfcDoorType" };
                let values = [
                    ("Name", label(name)),
                    ("OperationType", value),
                    ("PredefinedType", ".DOOR.".into()),
                    ("ParameterTakesPrecedence", ".F.".into()),
                    ("Sizeable", ".F.".into()),
                ];
                self.add(records, class, &values)
            }
        });
        self.door_types.insert(key, new);
        relation.into_iter().for_each(|(relation, _)| records.withdraw(door, relation, TYPES[2]));
        self.relate(TYPES, new, door);
    }

    /// IFC 2x3 lets no two types share a property set, so those are copied too.
    fn copy(&self, records: &mut Records, mut record: Record) -> EntityId {
        for members in ["HasPropertySets", "HasProperties", "Quantities"] {
            let originals =
                Vec::from_iter(record.references(members).into_iter().filter_map(|own| records.get(own)));
            let copies = Vec::from_iter(originals.into_iter().map(|own| match members {
                "HasPropertySets" if own.is(IfcPropertySetDefinition) && !own.is(IfcTypeObject) => {
                    self.copy(records, own)
                }
                _ => records.add_record(own),
            }));
            record.set(members, if copies.is_empty() { UNSET.into() } else { list(&copies) });
        }
        record.set("GlobalId", self.next_global_id(records));
        records.add_record(record)
    }

    pub fn write(mut self, records: &mut Records) {
        for (([class, one_end, other_end], one), mut others) in std::mem::take(&mut self.pending) {
            others.retain(|&own| records.get(own).is_some());
            // IFC 2x3 gives a whole one list of its parts, and a type one list of its occurrences.
            let known = records.referrers(one, ifc_lite_core::IfcType::from_str(class)).into_iter();
            let known = known
                .filter(|(_, own)| own.reference(one_end) == Some(one) && class != MAKES_UP[0])
                .take(1)
                .last();
            match known {
                _ if others.is_empty() => {}
                Some((id, record)) => {
                    records.set(id, other_end, list(&[record.references(other_end), others].concat()))
                }
                None => {
                    _ = self.add(records, class, &[(one_end, reference(one)), (other_end, list(&others))])
                }
            }
        }
    }
}
