//! Typed arrays out of a file's buffers: packed, interleaved, quantized or sparse.

use anyhow::{Context, Result, bail, ensure};
use gltf::json::accessor::{Accessor, ComponentType};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Index, buffer};

use super::document::{BufferView, Document, item};
use crate::formats::limits;

/// Reads vectors as floats. Components that the file lacks keep their value in `default`.
pub fn vectors<const N: usize>(
    document: &Document,
    index: Index<Accessor>,
    default: [f32; N],
) -> Result<Vec<[f32; N]>> {
    read(document, index, limits::VERTICES, |element, component, normalized| {
        let mut vector = default;
        for (value, bytes) in vector.iter_mut().zip(element.chunks_exact(component.size())) {
            *value = float(bytes, component, normalized);
        }
        vector
    })
}

/// Reads unsigned integers of any width.
pub fn indices(document: &Document, index: Index<Accessor>) -> Result<Vec<u32>> {
    let component = &item(&document.root.accessors, index.value(), "accessor")?.component_type;
    let floats = matches!(component, Valid(component) if component.0 == ComponentType::F32);
    ensure!(!floats, "accessor {index} holds floats, but is used for indices");
    read(document, index, limits::INDICES, |element, component, _| unsigned(&element[..component.size()]))
}

/// `decode` is given each element's bytes, their component type, and whether they are normalized.
fn read<T: Clone>(
    document: &Document,
    index: Index<Accessor>,
    limit: usize,
    decode: impl Fn(&[u8], ComponentType, bool) -> T,
) -> Result<Vec<T>> {
    let accessor = item(&document.root.accessors, index.value(), "accessor")?;
    let (Valid(component), Valid(shape)) = (accessor.component_type, accessor.shape) else {
        bail!("accessor {index} has an unknown type");
    };
    let size = component.0.size() * shape.multiplicity();
    let decode = |element: &[u8]| decode(element, component.0, accessor.normalized);
    let count = accessor.count.0 as usize;
    ensure!(count <= limit, "accessor {index} claims {count} elements, and the limit is {limit}");
    let context = || format!("accessor {index}");

    let mut values = match accessor.buffer_view {
        Some(view) => {
            let offset = accessor.byte_offset.map_or(0, |offset| offset.0);
            elements(document, view, offset, count, size).with_context(context)?.map(decode).collect()
        }
        None => {
            let limit = limits::BLANK_ELEMENTS;
            ensure!(
                count <= limit,
                "accessor {index} claims {count} elements with no data, and the limit is {limit}"
            );
            vec![decode(&vec![0; size]); count]
        }
    };
    if let Some(sparse) = &accessor.sparse {
        let Valid(index_type) = sparse.indices.component_type else {
            bail!("accessor {index} has sparse indices of an unknown type");
        };
        let (count, indices, changes) = (sparse.count.0 as usize, &sparse.indices, &sparse.values);
        let targets =
            elements(document, indices.buffer_view, indices.byte_offset.0, count, index_type.0.size());
        let changes = elements(document, changes.buffer_view, changes.byte_offset.0, count, size);
        for (target, change) in targets.with_context(context)?.zip(changes.with_context(context)?) {
            let value = values.get_mut(unsigned(target) as usize);
            *value.with_context(|| format!("accessor {index} has a sparse index out of range"))? =
                decode(change);
        }
    }
    Ok(values)
}

/// The bytes of each of `count` elements, which are `size` long and start at `offset` in a buffer view.
fn elements<'a>(
    document: &'a Document,
    view: Index<buffer::View>,
    offset: u64,
    count: usize,
    size: usize,
) -> Result<impl Iterator<Item = &'a [u8]>> {
    let BufferView { bytes, stride } = document.view(view)?;
    let stride = stride.unwrap_or(size);
    ensure!(stride >= size, "its elements of {size} bytes overlap in buffer view {view}");
    let needed = count.checked_sub(1).map_or(0, |last| last.saturating_mul(stride).saturating_add(size));
    let bytes = bytes.get(offset as usize..).filter(|rest| rest.len() >= needed);
    let bytes = bytes.with_context(|| format!("its {count} elements do not fit in buffer view {view}"))?;
    Ok((0..count).map(move |i| &bytes[i * stride..][..size]))
}

fn unsigned(little_endian: &[u8]) -> u32 {
    little_endian.iter().rev().fold(0, |value, &byte| value << 8 | u32::from(byte))
}

fn float(bytes: &[u8], component: ComponentType, normalized: bool) -> f32 {
    let bits = unsigned(bytes);
    let (value, full_scale) = match component {
        ComponentType::F32 => return f32::from_bits(bits),
        ComponentType::I8 => (f32::from(bits as i8), 127.0),
        ComponentType::I16 => (f32::from(bits as i16), 32767.0),
        ComponentType::U8 => (bits as f32, 255.0),
        ComponentType::U16 => (bits as f32, 65535.0),
        ComponentType::U32 => (bits as f32, u32::MAX as f32),
    };
    if normalized { (value / full_scale).max(-1.0) } else { value }
}
