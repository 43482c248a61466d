//! A `.glb` or `.gltf` file split into its JSON and its buffers.
//!
//! The gltf crate's own validation and readers panic on some broken files, so only its JSON types
//! are used, and every index is checked where it is followed.

use std::borrow::Cow;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use gltf::json::{self, Index};

use super::resources;

const SUPPORTED_EXTENSIONS: [&str; 7] = [
    "KHR_lights_punctual",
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
    /// Where outside resources are looked for; `None` for a model that is not a file.
    pub folder: Option<&'a Path>,
    buffers: Vec<Cow<'a, [u8]>>,
}

impl<'a> Document<'a> {
    pub fn parse(bytes: &'a [u8], folder: Option<&'a Path>, warnings: &mut Vec<String>) -> Result<Self> {
        let (text, mut binary) = if bytes.starts_with(b"glTF") { split_glb(bytes)? } else { (bytes, None) };
        let text = resources::without_byte_order_mark(text).trim_ascii_start();
        // Some exporters pad the JSON with zeros, not spaces.
        let text = &text[..text.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)];
        ensure!(text.starts_with(b"{"), "{}", what_it_is_instead(text));
        let root = json::Root::from_slice(text).context("its JSON is not valid glTF")?;
        check_version(&root.asset)?;
        check_extensions(&root, warnings)?;

        let mut buffers = Vec::new();
        for (i, buffer) in root.buffers.iter().enumerate() {
            buffers.push(match &buffer.uri {
                Some(uri) => resources::fetch(uri, folder).with_context(|| format!("buffer {i}"))?.into(),
                None => binary.take().unwrap_or_default().into(),
            });
        }
        Ok(Self { root, text, folder, buffers })
    }

    /// The bytes of a buffer view, and its stride if it has one.
    pub fn view(&self, index: Index<json::buffer::View>) -> Result<(&[u8], Option<usize>)> {
        let view = item(&self.root.buffer_views, index.value(), "buffer view")?;
        let buffer = item(&self.buffers, view.buffer.value(), "buffer")?;
        let start = view.byte_offset.map_or(0, |offset| offset.0 as usize);
        let bytes = buffer.get(start..).and_then(|rest| rest.get(..view.byte_length.0 as usize));
        let bytes = bytes.with_context(|| format!("buffer view {index} runs past the end of its buffer"))?;
        Ok((bytes, view.byte_stride.map(|stride| stride.0).filter(|&stride| stride > 0)))
    }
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
