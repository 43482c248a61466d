//! An IFC file's STEP text (ISO 10303-21), indexed, with each entity decoded when it is asked for.

use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use encoding_rs::UTF_8;
use ifc_lite_core::parser::header::declared_schemas_bounded;
use ifc_lite_core::{
    AttributeValue, DecodedEntity, EntityDecoder, EntityIndex, EntityScanner, GridAxisIndex, IfcType,
    SchemaVersion, UnitScales,
};
use rustc_hash::FxHashMap;

use super::classes::Class;
use crate::formats::limits;

/// The number by which a file's entities refer to one of them: the 12 of `#12`.
pub type EntityId = u32;

const FIRST_WORD: &str = "ISO-10303-21";
const LAST_WORD: &str = "END-ISO-10303-21";
/// ifc-lite builds this class of IFC 2x3 only by its parent's name, which is padded so that no record moves.
const FLAT_CURVE: &str = "IFC2DCOMPOSITECURVE";
const FLAT_CURVE_PARENT: &str = "  IFCCOMPOSITECURVE";

/// A whole file. It owns its text, since a thread that is given up on may outlive the import.
pub struct StepFile {
    text: String,
    index: Arc<EntityIndex>,
    grid_axes: Arc<GridAxisIndex>,
    /// Each class's entities, in the file's order. Geometry, which is most of a file and is reached only by reference,
    /// is left out.
    by_class: FxHashMap<IfcType, Vec<EntityId>>,
    pub schema: SchemaVersion,
    pub metres_per_unit: f64,
    pub radians_per_unit: f64,
    /// How many records could not be told from their neighbours.
    pub damaged_records: usize,
}

/// Reads a file's entities, on one thread.
pub struct Entities<'a> {
    pub file: &'a StepFile,
    pub decoder: EntityDecoder<'a>,
}

/// One entity. Its attributes are asked for by the schema's names, and are `None` if unset or of another kind.
#[derive(Clone)]
pub struct Entity {
    pub decoded: DecodedEntity,
    class: Arc<Class>,
}

impl StepFile {
    pub fn recognises(bytes: &[u8]) -> bool {
        // Some programs write a comment first.
        const HEAD_BYTES: usize = 1024;
        let (head, ..) = UTF_8.decode(&bytes[..bytes.len().min(HEAD_BYTES)]);
        let head = head.trim_start();
        head.starts_with(FIRST_WORD) || (head.starts_with("/*") && head.contains(FIRST_WORD))
    }

    /// `progress` is told the share that has been read, and can end it by failing.
    pub fn parse(bytes: &[u8], progress: &dyn Fn(f32) -> Result<()>) -> Result<Self> {
        const USUAL_RECORD_BYTES: usize = 64;
        const RECORDS_PER_REPORT: usize = 100_000;
        let mut text = UTF_8.decode(bytes).0.into_owned();
        ensure!(
            text.rfind(LAST_WORD).is_some(),
            "it is cut short: its last line, {LAST_WORD}, is missing. Download or export it again"
        );
        let schema = schema_of(&text)?;
        let (mut index, mut by_class) = (EntityIndex::default(), FxHashMap::<_, Vec<_>>::default());
        index.reserve((text.len() / USUAL_RECORD_BYTES).min(limits::IFC_ENTITIES));
        let (mut listed_class, mut misspelt) = (FxHashMap::default(), Vec::new());
        let mut scanner = EntityScanner::new(&text);
        while let Some((id, keyword, start, end)) = scanner.next_entity() {
            if index.insert(id, (start, end)).is_some() {
                continue;
            }
            if keyword == FLAT_CURVE || text.get(start..end).is_some_and(has_small_letters) {
                misspelt.push(start..end);
            }
            let class = listed_class
                .entry(keyword)
                .or_insert_with(|| Some(IfcType::from_str(keyword)).filter(is_listed));
            class.iter().for_each(|class| by_class.entry(class.clone()).or_default().push(id));
            if index.len() % RECORDS_PER_REPORT == 0 {
                ensure!(
                    index.len() < limits::IFC_ENTITIES,
                    "it has {} entities or more",
                    limits::IFC_ENTITIES
                );
                progress(end as f32 / text.len() as f32)?;
            }
        }
        ensure!(!index.is_empty(), "it is an IFC file with nothing in it");
        let damaged_records = scanner.malformed_record_starts().len() + scanner.skipped_oversized_ids();
        for span in misspelt {
            let Some(record) = text.get(span.clone()).map(in_capitals) else { continue };
            text.replace_range(span, &record.replacen(FLAT_CURVE, FLAT_CURVE_PARENT, 1));
        }
        let mut file = Self {
            text,
            index: Arc::new(index),
            grid_axes: Arc::default(),
            by_class,
            schema,
            metres_per_unit: 1.0,
            radians_per_unit: 1.0,
            damaged_records,
        };
        if let Some(&project) = file.ids_of(IfcType::IfcProject).first() {
            let mut decoder = EntityDecoder::with_arc_index(&file.text, file.index.clone());
            let units = UnitScales::resolve_complete(&mut decoder, project);
            drop(decoder);
            (file.metres_per_unit, file.radians_per_unit) =
                (units.length_unit_scale, units.plane_angle_to_radians);
        }
        Ok(file)
    }

    pub fn last_id(&self) -> EntityId {
        self.index.keys().copied().max().unwrap_or(0)
    }

    /// Adds a record, which takes the place of any other with its number.
    pub fn put(&mut self, id: EntityId, record: &str) {
        let start = self.text.len();
        self.text += &format!("#{id}={record};");
        Arc::make_mut(&mut self.index).insert(id, (start, self.text.len()));
    }

    pub fn bytes(&self) -> &[u8] {
        self.text.as_bytes()
    }

    pub fn entities(&self) -> Entities<'_> {
        let mut decoder = EntityDecoder::with_arc_index(&self.text, self.index.clone()).with_strict_reals();
        decoder.set_grid_axis_index(self.grid_axes.clone());
        decoder.seed_unit_scales(self.metres_per_unit, self.radians_per_unit);
        Entities { file: self, decoder }
    }

    /// The entities of a class and of its subclasses, by number.
    pub fn ids_of(&self, class: IfcType) -> Vec<EntityId> {
        let lists = self.by_class.iter().filter(|(own, _)| own.is_subtype_of(class.clone()));
        let mut ids: Vec<_> = lists.flat_map(|(_, ids)| ids).copied().collect();
        ids.sort_unstable();
        ids
    }

    /// Gives the entities of a class, each with where it starts and ends in the text.
    pub fn spans_of(&self, class: IfcType) -> Vec<(EntityId, usize, usize)> {
        let with_span = |id| self.index.get(&id).map(|&(start, end)| (id, start, end));
        self.ids_of(class).into_iter().filter_map(with_span).collect()
    }

    /// Finds the class without decoding the entity, which may be a mesh of a million triangles.
    pub fn class_of(&self, id: EntityId) -> Option<IfcType> {
        Some(IfcType::from_str(self.record(id)?.split_once('(')?.0.trim()))
    }

    /// A record's text, from its keyword on.
    pub fn record(&self, id: EntityId) -> Option<&str> {
        let &(start, end) = self.index.get(&id)?;
        Some(self.text.get(start..end)?.split_once('=')?.1.trim_start())
    }
}

/// Whether a record has small letters outside its strings. The standard wants capitals there.
fn has_small_letters(record: &str) -> bool {
    let has_any = |text: &str| text.bytes().fold(false, |found, byte| found | byte.is_ascii_lowercase());
    has_any(record) && record.split('\'').step_by(2).any(has_any)
}

/// The result is as long as the record.
fn in_capitals(record: &str) -> String {
    let runs = record.split_inclusive('\'').zip([true, false].into_iter().cycle());
    runs.map(|(run, is_outside)| if is_outside { run.to_ascii_uppercase() } else { run.to_owned() }).collect()
}

fn is_listed(class: &IfcType) -> bool {
    !class.is_subtype_of(IfcType::IfcRepresentationItem)
        || class.is_subtype_of(IfcType::IfcStyledItem)
        || *class == IfcType::IfcTrimmedCurve
}

/// Drafts and forerunners are read as the nearest schema that was published.
fn schema_of(text: &str) -> Result<SchemaVersion> {
    let Some(name) = declared_schemas_bounded(text.as_bytes()).into_iter().next() else {
        bail!("it is a STEP file whose header names no schema");
    };
    let name: String = name.to_uppercase().split(' ').take(1).flat_map(str::chars).take(60).collect();
    match SchemaVersion::from_file_schema(&name) {
        Some(schema) => Ok(schema),
        None if name.starts_with("IFC4X") => Ok(SchemaVersion::Ifc4x3),
        None if name.starts_with("IFC4") || name.starts_with("IFC2X4") => Ok(SchemaVersion::Ifc4),
        None if name.starts_with("IFC2X") => Ok(SchemaVersion::Ifc2x3),
        None => bail!("it is a STEP file of the schema {name:?}, and not IFC 2x3, 4 or 4x3"),
    }
}

impl<'a> Entities<'a> {
    /// Gives `None` if there is no such entity, or it cannot be read.
    pub fn get(&self, id: EntityId) -> Option<Entity> {
        let &(start, end) = self.file.index.get(&id)?;
        let decoded = self.decoder.decode_at_uncached(start, end).ok()?;
        Some(Entity { class: Class::of(&decoded.ifc_type, self.file.schema), decoded })
    }

    pub fn all(&self, class: IfcType) -> impl Iterator<Item = Entity> {
        self.file.ids_of(class).into_iter().filter_map(|id| self.get(id))
    }

    /// Finds some of a class by a word in their records, without decoding the rest.
    pub fn all_that_mention(&self, class: IfcType, word: &str) -> impl Iterator<Item = Entity> {
        let mentions = move |start, end| {
            self.file.text.get(start..end).is_some_and(|record: &str| record.contains(word))
        };
        self.file
            .spans_of(class)
            .into_iter()
            .filter(move |&(_, start, end)| mentions(start, end))
            .filter_map(|(id, ..)| self.get(id))
    }

    /// The entity that an attribute refers to.
    pub fn follow(&self, from: &Entity, attribute: &str) -> Option<Entity> {
        self.get(from.reference(attribute)?)
    }

    pub fn follow_all<'b>(
        &'b self,
        from: &Entity,
        attribute: &str,
    ) -> impl Iterator<Item = Entity> + use<'a, 'b> {
        from.references(attribute).into_iter().filter_map(|id| self.get(id))
    }
}

impl Entity {
    pub fn id(&self) -> EntityId {
        self.decoded.id
    }

    /// Gives the class's name as the schema spells it, such as `IfcWallStandardCase`.
    pub fn class_name(&self) -> &str {
        self.decoded.ifc_type.name()
    }

    /// Whether it is of this class, or of a subclass.
    pub fn is(&self, class: IfcType) -> bool {
        self.class.is(&class)
    }

    pub fn is_any(&self, classes: &[IfcType]) -> bool {
        classes.iter().any(|class| self.class.is(class))
    }

    /// Gives the attributes that are set, with their names.
    pub fn attributes(&self) -> impl Iterator<Item = (&'static str, &AttributeValue)> {
        let all = self.class.attribute_names.iter().copied().zip(self.decoded.attributes.iter());
        all.filter(|(_, value)| !value.is_null())
    }

    pub fn value(&self, attribute: &str) -> Option<&AttributeValue> {
        self.attributes().find(|(name, _)| *name == attribute).map(|(_, value)| value)
    }

    /// Gives `None` for blank text too.
    pub fn text(&self, attribute: &str) -> Option<&str> {
        self.value(attribute)?.as_string().filter(|text| !text.trim().is_empty())
    }

    pub fn enumeration(&self, attribute: &str) -> Option<&str> {
        self.value(attribute)?.as_enum()
    }

    /// Gives a number only if it is finite.
    pub fn number(&self, attribute: &str) -> Option<f64> {
        self.value(attribute)?.as_float().filter(|number| number.is_finite())
    }

    pub fn numbers(&self, attribute: &str) -> Vec<f64> {
        let list = self.value(attribute).and_then(AttributeValue::as_list).unwrap_or_default();
        list.iter().filter_map(AttributeValue::as_float).filter(|number| number.is_finite()).collect()
    }

    /// Reads a list of lists of numbers, such as points or the corners of triangles.
    pub fn rows(&self, attribute: &str) -> Vec<Vec<f64>> {
        let rows = self.value(attribute).and_then(AttributeValue::as_list).unwrap_or_default();
        let numbers = |row: &AttributeValue| {
            row.as_list().unwrap_or_default().iter().filter_map(AttributeValue::as_float).collect()
        };
        rows.iter().map(numbers).collect()
    }

    pub fn reference(&self, attribute: &str) -> Option<EntityId> {
        self.value(attribute)?.as_entity_ref()
    }

    /// One reference counts as a list of one.
    pub fn references(&self, attribute: &str) -> Vec<EntityId> {
        let members = self.value(attribute).and_then(|value| value.unwrap_typed().as_ref_members());
        members.unwrap_or_default().iter().filter_map(AttributeValue::as_entity_ref).collect()
    }
}
