//! Brings the JSON of older layouts up to date, one version at a time.
//!
//! The ids are made from what the file holds, so that two windows that migrate one file agree on them. Whatever is
//! malformed is left as it is, for the parser to report.

use glam::DVec3;
use rustc_hash::FxHashMap;
use serde_json::{Value, json};
use xxhash_rust::xxh3::xxh3_64;

use super::furniture::Addition;
use super::note::{Note, NoteComment};

/// How far outside an element's box a point on its surface may lie, in metres.
const ON_SURFACE: f64 = 0.02;

/// Version 2 gives everything an id, and renames three keys.
pub fn from_version_1(layout: &mut Value) {
    give_ids(entries(layout, "viewpoints"), hash);
    for alternative in entries(layout, "alternatives") {
        // Version 1's `current` is a name, so the name serves as the id.
        if let Some(fields) = alternative.as_object_mut() {
            let name = fields.entry("name").or_insert(json!("")).clone();
            fields.insert("id".into(), name);
        }
        if let Some(import) = rename(alternative, "reading", "import") {
            rename(import, "marks", "movable_points");
        }
        give_ids(entries(alternative, "moves").filter_map(|moved| rename(moved, "thing", "element")), name);
        give_ids(entries(alternative, "measurements"), hash);
        // Where it stands is left out, so that an addition keeps one id through the alternatives that share it.
        give_ids(entries(alternative, "additions"), |added| {
            format!("{}{}", Addition::ID_PREFIX, hash(&json!([added["id"], added["name"], added["from"]])))
        });
        for added in entries(alternative, "additions") {
            give_ids(added.pointer_mut("/from/copy_of").into_iter(), name);
        }
    }
}

/// Version 3 ties each movable point to its element, and gives notes fields for what only their BCF markup had.
pub fn from_version_2(layout: &mut Value) {
    for alternative in entries(layout, "alternatives") {
        let elements = Vec::from_iter(
            entries(alternative, "moves").map(|moved| moved.get("element").cloned().unwrap_or_default()),
        );
        alternative.get_mut("import").into_iter().for_each(|import| mark_elements(import, &elements));
    }
    entries(layout, "linked_models")
        .flat_map(|linked| linked.get_mut("import"))
        .for_each(|import| mark_elements(import, &[]));
    for note in entries(layout, "notes") {
        let Some(read) = note.pointer("/foreign/markup").and_then(Value::as_str).and_then(note_in_markup)
        else {
            continue;
        };
        note["exchanges"] = json!([read.as_exchange(true)]);
        for (key, value) in
            [("type", read.kind), ("priority", read.priority), ("assignee", read.assignee), ("due", read.due)]
        {
            note[key] = value.into();
        }
    }
}

/// A point belongs to the smallest of the moved elements whose box it is in.
fn mark_elements(import: &mut Value, elements: &[Value]) {
    let vector = |value: &Value| serde_json::from_value::<DVec3>(value.clone()).ok();
    let boxes = Vec::from_iter(elements.iter().filter_map(|element| {
        Some((&element["id"], vector(&element["centre"])?, vector(&element["size"])?))
    }));
    rename(import, "movable_points", "movable");
    for mark in entries(import, "movable") {
        let around = boxes.iter().filter(|(_, centre, size)| {
            vector(mark).is_some_and(|point| (point - *centre).abs().cmple(*size / 2.0 + ON_SURFACE).all())
        });
        let element = around.min_by(|a, b| a.2.length().total_cmp(&b.2.length())).map(|(id, ..)| id);
        *mark = json!({"point": mark, "element": element});
    }
    give_ids(entries(import, "movable"), |mark| hash(&mark["point"]));
}

/// Version 2 kept the whole of the markup that was last read.
fn note_in_markup(markup: &str) -> Option<Note> {
    let document = roxmltree::Document::parse(markup).ok()?;
    let children = || document.root_element().children();
    let topic = children().find(|child| child.has_tag_name("Topic"))?;
    let text = |name: &str| {
        let child = topic.children().find(|child| child.has_tag_name(name));
        child.and_then(|child| child.text()).or(topic.attribute(name)).unwrap_or_default().to_owned()
    };
    let comments = children().filter(|child| child.has_tag_name("Comment")).map(|comment| NoteComment {
        id: comment.attribute("Guid").unwrap_or_default().to_lowercase().into(),
        ..NoteComment::default()
    });
    Some(Note {
        title: text("Title"),
        text: text("Description"),
        status: text("TopicStatus"),
        kind: text("TopicType"),
        priority: text("Priority"),
        assignee: text("AssignedTo"),
        due: text("DueDate"),
        modified: Some(text("ModifiedDate")).filter(|date| !date.is_empty()),
        modified_by: text("ModifiedAuthor"),
        comments: comments.collect(),
        ..Note::default()
    })
}

fn entries<'a>(holder: &'a mut Value, list: &str) -> impl Iterator<Item = &'a mut Value> + use<'a> {
    holder.get_mut(list).and_then(Value::as_array_mut).into_iter().flatten()
}

fn rename<'a>(holder: &'a mut Value, old: &str, new: &str) -> Option<&'a mut Value> {
    let fields = holder.as_object_mut()?;
    let value = fields.shift_remove(old)?;
    Some(fields.entry(new).or_insert(value))
}

/// An id that would be repeated gets a number.
fn give_ids<'a>(entries: impl Iterator<Item = &'a mut Value>, id_of: impl Fn(&Value) -> String) {
    let mut uses: FxHashMap<String, usize> = FxHashMap::default();
    for entry in entries.filter(|entry| entry.is_object()) {
        let id = id_of(entry);
        let count = uses.entry(id.clone()).and_modify(|count| *count += 1).or_insert(1);
        entry["id"] = if *count == 1 { id } else { format!("{id}~{count}") }.into();
    }
}

fn name(element: &Value) -> String {
    element["name"].as_str().unwrap_or_default().to_owned()
}

fn hash(value: &Value) -> String {
    format!("{:012x}", xxh3_64(value.to_string().as_bytes()) >> 16)
}
