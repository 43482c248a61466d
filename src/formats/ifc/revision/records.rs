//! A STEP file's records, as text that can be changed. A record that is not changed is written back byte for byte.

use std::collections::BTreeMap;
use std::ops::Range;

use encoding_rs::mem::{decode_latin1, encode_latin1_lossy};
use ifc_lite_core::IfcType::{self, *};
use ifc_lite_core::step_encoding::step_string_literal_end;
use ifc_lite_core::{EntityScanner, SchemaVersion};
use rustc_hash::FxHashMap;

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
    new_referrers: FxHashMap<EntityId, Vec<EntityId>>,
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

    fn is_any(&self, classes: &[IfcType]) -> bool {
        classes.iter().any(|class| self.is(class.clone()))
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

    fn targets(&self) -> Vec<EntityId> {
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
            new_referrers: FxHashMap::default(),
            changed: BTreeMap::new(),
            last_id,
        }
    }

    pub fn get(&self, id: EntityId) -> Option<Record> {
        self.changed.get(&id).cloned().unwrap_or_else(|| {
            let (keyword, rest) =
                self.text.get(self.spans.get(&id)?.clone())?.split_once('=')?.1.split_once('(')?;
            let keyword = keyword.trim().to_ascii_uppercase();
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

    fn all_referrers(&self, id: EntityId) -> impl Iterator<Item = (EntityId, Record)> {
        let first = self.references.partition_point(|&[target, _]| target < id);
        let old = self.references[first..]
            .iter()
            .take_while(move |&&[target, _]| target == id)
            .map(|&[_, source]| source);
        let all = old.chain(self.new_referrers.get(&id).into_iter().flatten().copied());
        all.filter_map(move |source| {
            Some((source, self.get(source).filter(|own| own.targets().contains(&id))?))
        })
    }

    /// The records of a class that refer to one, each of them once.
    pub fn referrers(&self, id: EntityId, class: IfcType) -> Vec<(EntityId, Record)> {
        BTreeMap::from_iter(self.all_referrers(id).filter(|(_, own)| own.is(class.clone())))
            .into_iter()
            .collect()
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
        self.put(self.last_id, record);
        self.last_id
    }

    fn put(&mut self, id: EntityId, record: Record) {
        record
            .targets()
            .into_iter()
            .for_each(|target| self.new_referrers.entry(target).or_default().push(id));
        self.changed.insert(id, Some(record));
    }

    /// Whatever only the old value needed is deleted.
    pub fn set(&mut self, id: EntityId, attribute: &str, value: String) {
        let Some(mut record) = self.get(id).filter(|record| record.get(attribute) != value) else { return };
        let old = record.references(attribute);
        record.set(attribute, value);
        self.put(id, record);
        self.delete_all(old.into_iter().map(|target| (target, false)).collect());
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
        while let Some((id, must_go)) = pending.pop() {
            let Some(record) = self.get(id) else { continue };
            let is_needed =
                || !record.is_any(OWNED) || self.all_referrers(id).any(|(_, own)| !own.is_any(REMARKS));
            if !must_go && is_needed() {
                continue;
            }
            self.changed.insert(id, None);
            pending.extend(record.targets().into_iter().map(|target| (target, false)));
            for (source, mut referrer) in Vec::from_iter(self.all_referrers(id)) {
                let (is_dependent, mut must_go) =
                    (referrer.is(IfcRelationship) || referrer.is_any(REMARKS), false);
                let slots = Vec::from_iter(self.schema.attributes(&referrer.keyword).into_iter().flatten());
                for (i, argument) in referrer.arguments.iter_mut().enumerate() {
                    let (own, rest): (Vec<_>, Vec<_>) = references_in(argument).partition(|&own| own == id);
                    if !own.is_empty() {
                        must_go |= rest.is_empty()
                            && (is_dependent || slots.get(i).is_none_or(|slot| !slot.optional));
                        *argument = if rest.is_empty() { UNSET.into() } else { list(&rest) };
                    }
                }
                self.put(source, referrer);
                pending.extend(must_go.then_some((source, true)));
            }
        }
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
