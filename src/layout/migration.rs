//! Turns a version 1 layout into version 2, which gives everything an id and renames three keys.
//!
//! The ids are made from what the file holds, so that two windows that migrate one file agree on them. Whatever is
//! malformed is left as it is, for the parser to report.

use rustc_hash::FxHashMap;
use serde_json::{Value, json};
use xxhash_rust::xxh3::xxh3_64;

use super::entries::Addition;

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
