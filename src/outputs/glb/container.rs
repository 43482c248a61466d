//! A GLB file as it is put together: lists of JSON items, and one buffer.

use anyhow::{Result, ensure};
use bytemuck::Pod;
use serde_json::{Value, json};

/// glTF's targets for a buffer view: of vertices, and of indices.
pub const ARRAY_BUFFER: u32 = 34962;
pub const ELEMENT_ARRAY_BUFFER: u32 = 34963;

/// A binary glTF file that is being written.
pub struct GlbBuilder {
    pub json: Value,
    buffer: Vec<u8>,
}

impl GlbBuilder {
    pub fn new(generator: &str) -> Self {
        Self { json: json!({"asset": {"version": "2.0", "generator": generator}}), buffer: Vec::new() }
    }

    /// Appends an item to one of the top-level lists, and returns its index.
    pub fn push(&mut self, list: &str, item: Value) -> usize {
        push_to(&mut self.json[list], item)
    }

    pub fn declare_extension(&mut self, extension: &str) {
        if !self
            .json
            .get("extensionsUsed")
            .and_then(Value::as_array)
            .is_some_and(|all| all.contains(&extension.into()))
        {
            self.push("extensionsUsed", extension.into());
        }
    }

    pub fn view(&mut self, bytes: &[u8], target: Option<u32>) -> usize {
        let mut view = json!({"buffer": 0, "byteOffset": self.buffer.len(), "byteLength": bytes.len()});
        target.inspect(|&target| view["target"] = target.into());
        self.buffer.extend(bytes);
        self.buffer.resize(self.buffer.len().next_multiple_of(4), 0);
        self.push("bufferViews", view)
    }

    /// Writes values to the buffer. `accessor` gives their type, and any other fields.
    pub fn accessor<T: Pod>(&mut self, values: &[T], target: u32, mut accessor: Value) -> usize {
        accessor["bufferView"] = self.view(bytemuck::cast_slice(values), Some(target)).into();
        accessor["count"] = values.len().into();
        self.push("accessors", accessor)
    }

    pub fn finish(mut self) -> Result<Vec<u8>> {
        if !self.buffer.is_empty() {
            self.push("buffers", json!({"byteLength": self.buffer.len()}));
        }
        let mut text = self.json.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let chunks =
            [(b"JSON", text), (b"BIN\0", self.buffer)].into_iter().filter(|(_, bytes)| !bytes.is_empty());
        let mut file = b"glTF\x02\0\0\0\0\0\0\0".to_vec();
        for (kind, bytes) in chunks {
            file.extend((bytes.len() as u32).to_le_bytes().iter().chain(kind).chain(&bytes));
        }
        let length = file.len();
        ensure!(u32::try_from(length).is_ok(), "it would be larger than the 4 GiB that a GLB can hold");
        file[8..12].copy_from_slice(&(length as u32).to_le_bytes());
        Ok(file)
    }
}

/// glTF allows no empty list, so one is made by its first item. Returns the item's index.
pub fn push_to(list: &mut Value, item: Value) -> usize {
    match list {
        Value::Array(items) => items.push(item),
        _ => *list = json!([item]),
    }
    list.as_array().map_or(0, |items| items.len() - 1)
}
