//! A `.glb` or `.gltf` file split into its JSON and its buffers.
//!
//! The gltf crate's own validation and readers panic on some broken files, so only its JSON types
//! are used, and every index is checked where it is followed.

use std::borrow::Cow;
use std::collections::HashMap;

use anyhow::{Context, Result, bail, ensure};
use gltf::json::{self, Index};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::resources::{self, Files};
use super::{lamps, limits, materials, meshopt, nodes, primitive};

const SUPPORTED_EXTENSIONS: [&str; 12] = [
    materials::IMAGE_EXTENSIONS[0],
    materials::IMAGE_EXTENSIONS[1],
    meshopt::EXTENSION,
    nodes::INSTANCING,
    primitive::DRACO,
    lamps::EXTENSION,
    "KHR_materials_emissive_strength",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_texture_transform",
];

pub struct Document<'a> {
    pub root: json::Root,
    pub text: &'a [u8],
    pub files: Files<'a>,
    /// Buffer views that were stored compressed.
    unpacked: HashMap<usize, Vec<u8>>,
    buffers: Vec<Cow<'a, [u8]>>,
}

impl<'a> Document<'a> {
    pub fn parse(bytes: &'a [u8], files: Files<'a>, warnings: &mut Vec<String>) -> Result<Self> {
        let (text, mut binary) = if bytes.starts_with(b"glTF") { split_glb(bytes)? } else { (bytes, None) };
        let text = resources::without_byte_order_mark(text).trim_ascii_start();
        // Some exporters pad the JSON with zeros, not spaces.
        let text = &text[..text.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)];
        ensure!(text.starts_with(b"{"), "{}", what_it_is_instead(text));
        let items = text.iter().filter(|&&byte| byte == b'{').count();
        ensure!(
            items <= limits::JSON_ITEMS,
            "its JSON has more than {} nodes and other items",
            limits::JSON_ITEMS
        );
        let root = json::Root::from_slice(text).context("its JSON is not valid glTF")?;
        check_version(&root.asset)?;
        check_extensions(&root, warnings)?;

        let (mut buffers, mut size) = (Vec::<Cow<[u8]>>::new(), 0);
        for (i, buffer) in root.buffers.iter().enumerate() {
            let meshopt = buffer.extensions.as_ref().and_then(|e| e.others.get(meshopt::EXTENSION));
            buffers.push(match &buffer.uri {
                // It is there for readers that cannot unpack the others.
                _ if meshopt.is_some_and(|meshopt| meshopt["fallback"] == true) => Cow::default(),
                Some(uri) => files.fetch(uri).with_context(|| format!("buffer {i}"))?.into(),
                None => binary.take().unwrap_or_default().into(),
            });
            spend(&mut size, buffers[i].len() as u64)?;
        }
        let mut unpacked = HashMap::new();
        for (i, view) in root.buffer_views.iter().enumerate() {
            let others = view.extensions.as_ref().map(|e| &e.others);
            if let Some(packed) = extension::<meshopt::Packed>(others, meshopt::EXTENSION)? {
                spend(&mut size, packed.unpacked_size())?;
                let bytes = part_of(&buffers, packed.buffer, packed.byte_offset, packed.byte_length);
                unpacked.insert(
                    i,
                    bytes
                        .and_then(|bytes| packed.unpack(bytes))
                        .with_context(|| format!("buffer view {i}"))?,
                );
            }
        }
        Ok(Self { root, text, files, unpacked, buffers })
    }

    /// The bytes of a buffer view, and its stride if it has one.
    pub fn view(&self, index: Index<json::buffer::View>) -> Result<(&[u8], Option<usize>)> {
        let view = item(&self.root.buffer_views, index.value(), "buffer view")?;
        let (start, length) =
            (view.byte_offset.map_or(0, |offset| offset.0 as usize), view.byte_length.0 as usize);
        let bytes = match self.unpacked.get(&index.value()) {
            Some(bytes) => bytes,
            None => part_of(&self.buffers, view.buffer.value(), start, length)
                .with_context(|| format!("buffer view {index}"))?,
        };
        Ok((bytes, view.byte_stride.map(|stride| stride.0).filter(|&stride| stride > 0)))
    }
}

fn part_of<'a>(buffers: &'a [Cow<[u8]>], buffer: usize, start: usize, length: usize) -> Result<&'a [u8]> {
    let rest = item(buffers, buffer, "buffer")?.get(start..);
    rest.and_then(|rest| rest.get(..length)).context("it runs past the end of its buffer")
}

fn spend(so_far: &mut u64, more: u64) -> Result<()> {
    *so_far = so_far.saturating_add(more);
    ensure!(
        *so_far <= limits::BUFFER_BYTES,
        "its buffers come to more than {} GiB",
        limits::BUFFER_BYTES >> 30
    );
    Ok(())
}

/// One of an item's extensions that the gltf crate leaves as JSON.
pub fn extension<T: DeserializeOwned>(all: Option<&Map<String, Value>>, name: &str) -> Result<Option<T>> {
    let found = all.and_then(|all| all.get(name)).map(T::deserialize);
    found.transpose().with_context(|| format!("its {name} is not valid"))
}

/// Follows an index from the file.
pub fn item<'a, T>(items: &'a [T], index: usize, what: &str) -> Result<&'a T> {
    items.get(index).with_context(|| format!("{what} {index} does not exist: the file has {}", items.len()))
}

fn split_glb(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>)> {
    let word = |at: usize| bytes.get(at..)?.first_chunk().map(|word| u32::from_le_bytes(*word) as usize);
    let (version, length) = word(4).zip(word(8)).context("the file is cut short inside its header")?;
    ensure!(version == 2, "it is glTF version {version}; export it again as glTF 2.0");
    ensure!(length <= bytes.len(), "the file is cut short: {} of {length} bytes are there", bytes.len());
    let chunk = |at: usize, kind: &[u8]| {
        (bytes.get(at + 4..at + 8)? == kind).then_some(())?;
        bytes[at + 8..].get(..word(at)?)
    };
    let text = chunk(12, b"JSON").context("its JSON chunk is missing or cut short")?;
    Ok((text, chunk(20 + text.len(), b"BIN\0")))
}

fn what_it_is_instead(text: &[u8]) -> &'static str {
    if text.is_empty() {
        "the file is empty"
    } else if text.starts_with(b"version https://git-lfs") {
        "it is a Git LFS pointer, not the model; run `git lfs pull`"
    } else if text.starts_with(b"<") {
        "it is a saved web page or other markup, not a model; download it again"
    } else {
        "it is not a glTF file; export the model as glTF 2.0 (.glb or .gltf)"
    }
}

fn check_version(asset: &json::Asset) -> Result<()> {
    ensure!(
        asset.version.starts_with("2."),
        "it is glTF version {:?}; export it again as glTF 2.0",
        asset.version
    );
    match &asset.min_version {
        Some(version) if version != "2.0" => {
            bail!("it needs a reader of glTF {version:?}, and this one reads 2.0")
        }
        _ => Ok(()),
    }
}

fn check_extensions(root: &json::Root, warnings: &mut Vec<String>) -> Result<()> {
    let unsupported = |name: &&String| !SUPPORTED_EXTENSIONS.contains(&name.as_str());
    if let Some(name) = root.extensions_required.iter().find(unsupported) {
        bail!("it requires the extension {name:?}, which is not supported; export it again without");
    }
    let ignored = root.extensions_used.iter().filter(unsupported);
    warnings.extend(ignored.map(|name| format!("the extension {name:?} is ignored")));
    Ok(())
}
