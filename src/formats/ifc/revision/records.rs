//! A STEP file's records, as text that can be changed. A record that is not changed is written back byte for byte.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use encoding_rs::mem::{decode_latin1, encode_latin1_lossy};
use ifc_lite_core::IfcType::{self, *};
use ifc_lite_core::step_encoding::step_string_literal_end;
use ifc_lite_core::{EntityScanner, SchemaVersion};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::formats::ifc::step::EntityId;

pub const UNSET: &str = "$";
/// These exist only for what refers to them, and so go with the last of that.
const OWNED: &[IfcType] = &[
    IfcProductRepresentation,
    IfcRepresentation,
    IfcRepresentationItem,
    IfcProfileDef,
    IfcObjectPlacement,
    IfcPropertySetDefinition,
    IfcProperty,
    IfcPhysicalQuantity,
    IfcConnectionGeometry,
    IfcMaterialLayerSetUsage,
    IfcMaterialProfileSetUsage,
];
/// These only say something of what they refer to, and so keep nothing in the file.
const REMARKS: &[IfcType] = &[
    IfcStyledItem,
    IfcPresentationLayerAssignment,
    IfcShapeAspect,
    IfcIndexedColourMap,
    IfcIndexedTextureMap,
];

pub struct Records {
    /// Each character stands for one byte of the file, whatever its encoding is.
    text: String,
    pub schema: SchemaVersion,
    spans: FxHashMap<EntityId, Range<usize>>,
    /// Each reference in the file as it was read, as its target and then its source, in order.
    references: Vec<[EntityId; 2]>,
    /// References that were made since, and those of the file's that no longer hold.
    added_references: BTreeSet<[EntityId; 2]>,
    dropped_references: FxHashSet<[EntityId; 2]>,
    /// `None` marks a record that is deleted.
    changed: BTreeMap<EntityId, Option<Record>>,
    pub last_id: EntityId,
}

#[derive(Clone)]
pub struct Record {
    keyword: String,
    arguments: Vec<String>,
    names: &'static [&'static str],
}

impl Record {
    pub fn is(&self, class: IfcType) -> bool {
        IfcType::from_str(&self.keyword).is_subtype_of(class)
    }

    /// The attribute's text, as the file has it.
    pub fn get(&self, attribute: &str) -> &str {
        self.names
            .iter()
            .zip(&self.arguments)
            .find(|(name, _)| **name == attribute)
            .map_or(UNSET, |(_, own)| own)
    }

    pub fn references(&self, attribute: &str) -> Vec<EntityId> {
        references_in(self.get(attribute)).collect()
    }

    pub fn reference(&self, attribute: &str) -> Option<EntityId> {
        references_in(self.get(attribute)).next()
    }

    /// Does nothing if the file's schema has no such attribute.
    pub fn set(&mut self, attribute: &str, value: String) {
        if let Some((_, own)) =
            self.names.iter().zip(&mut self.arguments).find(|(name, _)| **name == attribute)
        {
            *own = value;
        }
    }

    fn targets(&self) -> BTreeSet<EntityId> {
        self.arguments.iter().flat_map(|own| references_in(own)).collect()
    }
}

impl Records {
    pub fn text_of(bytes: &[u8]) -> String {
        decode_latin1(bytes).into_owned()
    }

    /// `text` comes from [`Self::text_of`].
    pub fn new(text: String, schema: SchemaVersion) -> Self {
        let (mut spans, mut references, mut scanner) =
            (FxHashMap::default(), Vec::new(), EntityScanner::new(&text));
        while let Some((id, _, start, end)) = scanner.next_entity() {
            spans.insert(id, start..end);
            references.extend(
                references_in(text.get(start..end).unwrap_or_default()).skip(1).map(|target| [target, id]),
            );
        }
        references.sort_unstable();
        let last_id =
            spans.keys().copied().chain(references.last().map(|[target, _]| *target)).max().unwrap_or(0);
        Self {
            text,
            schema,
            spans,
            references,
            added_references: BTreeSet::new(),
            dropped_references: FxHashSet::default(),
            changed: BTreeMap::new(),
            last_id,
        }
    }

    /// The keyword of a record as it was read, and all that follows its opening bracket.
    fn as_read(&self, id: EntityId) -> Option<(String, &str)> {
        let (keyword, rest) =
            self.text.get(self.spans.get(&id)?.clone())?.split_once('=')?.1.split_once('(')?;
        Some((keyword.trim().to_ascii_uppercase(), rest))
    }

    /// The attributes are not read for this, since a layer's may list every shape in the file.
    fn is_any(&self, id: EntityId, classes: &[IfcType]) -> bool {
        let keyword = match self.changed.get(&id) {
            Some(record) => record.as_ref().map(|record| record.keyword.clone()),
            None => self.as_read(id).map(|(keyword, _)| keyword),
        };
        keyword.is_some_and(|own| {
            classes.iter().any(|class| IfcType::from_str(&own).is_subtype_of(class.clone()))
        })
    }

    pub fn get(&self, id: EntityId) -> Option<Record> {
        self.changed.get(&id).cloned().unwrap_or_else(|| {
            let (keyword, rest) = self.as_read(id)?;
            let names = self.schema.attribute_names(&keyword).unwrap_or_default();
            Some(Record {
                arguments: members_of(rest).into_iter().map(String::from).collect(),
                keyword,
                names,
            })
        })
    }

    /// What an attribute of a record refers to.
    pub fn follow(&self, id: EntityId, attribute: &str) -> Vec<EntityId> {
        self.get(id).map(|record| record.references(attribute)).unwrap_or_default()
    }

    fn all_referrers(&self, id: EntityId) -> impl Iterator<Item = EntityId> {
        let first = self.references.partition_point(|&[target, _]| target < id);
        let read = self.references[first..].iter().take_while(move |&&[target, _]| target == id);
        read.filter(|&own| !self.dropped_references.contains(own))
            .chain(self.added_references.range([id, 0]..=[id, EntityId::MAX]))
            .map(|&[_, source]| source)
    }

    /// The records of a class that refer to one, each of them once.
    pub fn referrers(&self, id: EntityId, class: IfcType) -> Vec<(EntityId, Record)> {
        let classes = [class];
        let sources = BTreeSet::from_iter(self.all_referrers(id).filter(|&own| self.is_any(own, &classes)));
        sources.into_iter().filter_map(|own| Some((own, self.get(own)?))).collect()
    }

    /// Goes along each relationship of a class, from one of its attributes to another.
    pub fn related(&self, id: EntityId, class: IfcType, from: &str, to: &str) -> Vec<EntityId> {
        let relations =
            self.referrers(id, class).into_iter().filter(|(_, own)| own.references(from).contains(&id));
        relations.flat_map(|(_, own)| own.references(to)).collect()
    }

    /// An attribute that this schema lacks is passed over, so one call serves every schema. An enumeration that the
    /// schema needs and that is not given is left undefined.
    pub fn add(&mut self, class: &str, values: &[(&str, String)]) -> EntityId {
        let keyword = class.to_ascii_uppercase();
        let names = self.schema.attribute_names(&keyword).unwrap_or_default();
        let needs_enumeration = |name| {
            self.schema
                .attribute(&keyword, name)
                .is_some_and(|slot| !slot.optional && slot.kind == ifc_lite_core::AttrKind::Enum)
        };
        let arguments = names
            .iter()
            .map(|name| if needs_enumeration(name) { ".NOTDEFINED." } else { UNSET }.into())
            .collect();
        let mut record = Record { keyword, arguments, names };
        values.iter().for_each(|(name, value)| record.set(name, value.clone()));
        self.add_record(record)
    }

    pub fn add_record(&mut self, record: Record) -> EntityId {
        self.last_id += 1;
        self.put(self.last_id, Some(record));
        self.last_id
    }

    /// Gives back what the record no longer refers to.
    fn put(&mut self, id: EntityId, record: Option<Record>) -> Vec<EntityId> {
        let [old, new] =
            [self.get(id).as_ref(), record.as_ref()].map(|own| own.map(Record::targets).unwrap_or_default());
        self.added_references.extend(new.difference(&old).map(|&target| [target, id]));
        let dropped = Vec::from_iter(old.difference(&new).copied());
        for &target in &dropped {
            if !self.added_references.remove(&[target, id]) {
                self.dropped_references.insert([target, id]);
            }
        }
        self.changed.insert(id, record);
        dropped
    }

    /// Whatever only the old value needed is deleted.
    pub fn set(&mut self, id: EntityId, attribute: &str, value: String) {
        let Some(mut record) = self.get(id).filter(|record| record.get(attribute) != value) else { return };
        record.set(attribute, value);
        let dropped = self.put(id, Some(record));
        self.delete_all(dropped.into_iter().map(|target| (target, false)).collect());
    }

    /// Takes a record out of one of another's lists. A relationship that then relates nothing is deleted.
    pub fn withdraw(&mut self, member: EntityId, from: EntityId, attribute: &str) {
        match Vec::from_iter(self.follow(from, attribute).into_iter().filter(|&own| own != member))[..] {
            [] => self.delete(from),
            ref rest => self.set(from, attribute, list(rest)),
        }
    }

    /// Deletes a record, every mention of it, and whatever cannot be without it or was only there for it.
    pub fn delete(&mut self, id: EntityId) {
        self.delete_all(vec![(id, true)]);
    }

    /// Each id comes with whether it must go. Otherwise it goes if nothing needs it.
    fn delete_all(&mut self, mut pending: Vec<(EntityId, bool)>) {
        // Mentions are struck out a round at a time, so a long list is not written again for each of its members.
        while !pending.is_empty() {
            let (mut deleted, mut referrers) = (FxHashSet::default(), BTreeSet::new());
            while let Some((id, must_go)) = pending.pop() {
                let is_needed = || {
                    !self.is_any(id, OWNED) || self.all_referrers(id).any(|own| !self.is_any(own, REMARKS))
                };
                if (must_go || !is_needed()) && self.get(id).is_some() {
                    pending.extend(self.put(id, None).into_iter().map(|target| (target, false)));
                    deleted.insert(id);
                    referrers.extend(self.all_referrers(id));
                }
            }
            for referrer in referrers {
                pending.extend(self.strike_out(&deleted, referrer).then_some((referrer, true)));
            }
        }
    }

    /// Takes deleted records out of another's attributes, and says whether that one cannot be without them.
    fn strike_out(&mut self, deleted: &FxHashSet<EntityId>, id: EntityId) -> bool {
        let Some(mut record) = self.get(id) else { return false };
        let (is_dependent, mut must_go) = (record.is(IfcRelationship) || self.is_any(id, REMARKS), false);
        let slots = Vec::from_iter(self.schema.attributes(&record.keyword).into_iter().flatten());
        for (i, argument) in record.arguments.iter_mut().enumerate() {
            let (gone, rest): (Vec<_>, Vec<_>) =
                references_in(argument).partition(|own| deleted.contains(own));
            if !gone.is_empty() {
                must_go |=
                    rest.is_empty() && (is_dependent || slots.get(i).is_none_or(|slot| !slot.optional));
                *argument = if rest.is_empty() { UNSET.into() } else { list(&rest) };
            }
        }
        self.put(id, Some(record));
        must_go
    }

    /// New records go at the end of the data, and `remark` at the start of the header unless it is there already.
    pub fn into_bytes(self, remark: &str) -> Vec<u8> {
        let line_end = if self.text.contains("\r\n") { "\r\n" } else { "\n" };
        let data_end = self.spans.values().map(|span| span.end).max().unwrap_or(0);
        let written = |id, Record { keyword, arguments, .. }: &Record| {
            format!("#{id}={keyword}({});", arguments.join(","))
        };
        let mut edits = Vec::from_iter(self.changed.iter().filter_map(|(id, record)| {
            match (self.spans.get(id), record) {
                (Some(span), Some(record)) => Some((span.clone(), written(id, record))),
                (Some(span), None) => Some((
                    self.text[..span.start].trim_end_matches(['\r', '\n']).len()..span.end,
                    String::new(),
                )),
                (None, record) => {
                    Some((data_end..data_end, format!("{line_end}{}", written(id, record.as_ref()?))))
                }
            }
        }));
        let header =
            self.text.find("HEADER;").filter(|_| !self.text.contains(remark)).map(|at| at + "HEADER;".len());
        edits.extend(header.map(|at| (at..at, format!("{line_end}{remark}"))));
        edits.sort_by_key(|(span, _)| span.start);
        let (mut bytes, mut done) = (Vec::with_capacity(self.text.len()), 0);
        for (span, new) in edits.into_iter().chain([(self.text.len()..0, String::new())]) {
            [&self.text[done..span.start], &new]
                .into_iter()
                .for_each(|text| bytes.extend(&*encode_latin1_lossy(text)));
            done = span.end;
        }
        bytes
    }
}

/// The bytes of some text that are in no string and no comment, each with its place.
fn bare_bytes(text: &str) -> impl Iterator<Item = (usize, u8)> {
    let (bytes, mut at) = (text.as_bytes(), 0);
    std::iter::from_fn(move || {
        loop {
            match bytes.get(at..)? {
                [b'\'', ..] => at = step_string_literal_end(bytes, at)?,
                [b'/', b'*', ..] => at += text[at..].find("*/")? + 2,
                rest => {
                    at += 1;
                    return Some((at - 1, *rest.first()?));
                }
            }
        }
    })
}

fn references_in(text: &str) -> impl Iterator<Item = EntityId> {
    bare_bytes(text).filter(|&(_, byte)| byte == b'#').filter_map(|(at, _)| {
        text[at + 1..].split(|digit: char| !digit.is_ascii_digit()).next()?.parse().ok()
    })
}

/// Parts a list at its commas. `text` begins after the list's opening bracket.
fn members_of(text: &str) -> Vec<&str> {
    let (mut members, mut start, mut depth) = (Vec::new(), 0, 0);
    for (at, byte) in bare_bytes(text) {
        depth += i32::from(byte == b'(') - i32::from(byte == b')');
        if depth < 0 || (depth == 0 && byte == b',') {
            members.push(text[start..at].trim());
            start = at + 1;
        }
        if depth < 0 {
            break;
        }
    }
    members
}

pub fn reference(id: EntityId) -> String {
    format!("#{id}")
}

pub fn list(ids: &[EntityId]) -> String {
    tuple(ids.iter().map(|&id| reference(id)))
}

pub fn tuple(members: impl IntoIterator<Item = String>) -> String {
    format!("({})", Vec::from_iter(members).join(","))
}

pub fn real(value: f64, decimals: usize) -> String {
    match format!("{value:.*}", decimals.max(1)).trim_end_matches('0') {
        "-0." => "0.".into(),
        text => text.into(),
    }
}

/// Any text, in the standard's own escapes.
pub fn string(text: &str) -> String {
    let escaped = text.chars().map(|own| match own {
        '\'' => "''".into(),
        '\\' => "\\\\".into(),
        ' '..='~' => own.to_string(),
        ..='\u{ffff}' => format!("\\X2\\{:04X}\\X0\\", u32::from(own)),
        _ => format!("\\X4\\{:08X}\\X0\\", u32::from(own)),
    });
    format!("'{}'", String::from_iter(escaped))
}

/// A label holds no more than this many characters, so a longer text is cut short.
pub fn label(text: &str) -> String {
    const MOST_CHARACTERS: usize = 255;
    string(&String::from_iter(text.chars().take(MOST_CHARACTERS)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shape_of_many_items_leaves_its_layer_and_the_others_stay() {
        let items = Vec::from_iter(10..20_010);
        let mut text =
            String::from_iter(items.iter().map(|id| format!("#{id}=IFCCARTESIANPOINT((0.,0.));\n")));
        text += &format!(
            "#1=IFCSHAPEREPRESENTATION($,$,$,{});\n#2=IFCSHAPEREPRESENTATION($,$,$,(#10));\n\
             #3=IFCPRESENTATIONLAYERASSIGNMENT('A',$,{},$);\n",
            list(&items),
            list(&items)
        );
        let mut records = Records::new(format!("DATA;\n{text}ENDSEC;"), SchemaVersion::Ifc4);
        records.delete(1);
        assert_eq!(records.follow(3, "AssignedItems"), [10]);
        assert!(records.get(10).is_some() && records.get(11).is_none());
        records.delete(2);
        assert!(records.get(3).is_none() && records.get(10).is_none());
    }
}
