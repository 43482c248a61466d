//! A `.glb` or `.gltf` file split into its JSON and its buffers.
//!
//! The gltf crate's own validation and readers panic on some broken files, so only its JSON types
//! are used, and every index is checked where it is followed.

use std::borrow::Cow;
use std::collections::HashMap;

use anyhow::{Context, Result, bail, ensure};
use encoding_rs::Encoding;
use gltf::json::{self, Index};

use super::extensions::{self, MESHOPT};
use super::meshopt::CompressedView;
use super::root::Root;
use crate::formats::limits;
use crate::formats::resources::Resources;

/// A parsed glTF file, with all its buffers in memory.
pub struct Document<'a> {
    pub root: Root,
    /// The JSON that `root` was parsed from.
    pub text: &'a [u8],
    pub resources: Resources<'a>,
    /// The buffer views that were stored compressed, by their index.
    decompressed: HashMap<usize, Vec<u8>>,
    buffers: Vec<Cow<'a, [u8]>>,
}

/// The bytes of a buffer view.
pub struct BufferView<'a> {
    pub bytes: &'a [u8],
    /// The number of bytes from one element to the next, or `None` if they are tightly packed.
    pub stride: Option<usize>,
}

impl<'a> Document<'a> {
    pub fn parse(bytes: &'a [u8], resources: Resources<'a>, warnings: &mut Vec<String>) -> Result<Self> {
        let (text, mut binary) = if bytes.starts_with(b"glTF") { split_glb(bytes)? } else { (bytes, None) };
        // Windows editors start text with a byte order mark.
        let text = text[Encoding::for_bom(text).map_or(0, |(_, length)| length)..].trim_ascii_start();
        // Some exporters pad the JSON with zeros, not spaces.
        let text = &text[..text.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)];
        ensure!(text.starts_with(b"{"), "{}", what_it_is_instead(text));
        let items = text.iter().filter(|&&byte| byte == b'{').count();
        ensure!(
            items <= limits::JSON_ITEMS,
            "its JSON has more than {} nodes and other items",
            limits::JSON_ITEMS
        );
        let mut root = serde_json::from_slice::<Root>(text).context("its JSON is not valid glTF")?;
        root.meshes.iter_mut().for_each(|mesh| mesh.primitives.shrink_to_fit());
        check_version(&root.asset)?;
        extensions::check(&root, warnings)?;

        let (mut buffers, mut total_size) = (Vec::<Cow<[u8]>>::new(), 0);
        for (i, buffer) in root.buffers.iter().enumerate() {
            let meshopt = buffer.extensions.as_ref().and_then(|e| e.others.get(MESHOPT));
            buffers.push(match &buffer.uri {
                // A fallback buffer is there for readers that cannot decompress the others.
                _ if meshopt.is_some_and(|meshopt| meshopt["fallback"] == true) => Cow::default(),
                Some(uri) => resources.fetch(uri).with_context(|| format!("buffer {i}"))?.into(),
                None => binary.take().unwrap_or_default().into(),
            });
            reserve(&mut total_size, buffers[i].len() as u64)?;
        }
        let mut decompressed = HashMap::new();
        for (i, view) in root.buffer_views.iter().enumerate() {
            let others = view.extensions.as_ref().map(|e| &e.others);
            if let Some(compressed) = extensions::parse::<CompressedView>(others, MESHOPT)? {
                reserve(&mut total_size, compressed.decompressed_size())?;
                let bytes = slice_of_buffer(
                    &buffers,
                    compressed.buffer,
                    compressed.byte_offset,
                    compressed.byte_length,
                );
                decompressed.insert(
                    i,
                    bytes
                        .and_then(|bytes| compressed.decompress(bytes))
                        .with_context(|| format!("buffer view {i}"))?,
                );
            }
        }
        Ok(Self { root, text, resources, decompressed, buffers })
    }

    pub fn view(&self, index: Index<json::buffer::View>) -> Result<BufferView<'_>> {
        let view = item(&self.root.buffer_views, index.value(), "buffer view")?;
        let (start, length) =
            (view.byte_offset.map_or(0, |offset| offset.0 as usize), view.byte_length.0 as usize);
        let bytes = match self.decompressed.get(&index.value()) {
            Some(bytes) => bytes,
            None => slice_of_buffer(&self.buffers, view.buffer.value(), start, length)
                .with_context(|| format!("buffer view {index}"))?,
        };
        Ok(BufferView { bytes, stride: view.byte_stride.map(|stride| stride.0).filter(|&stride| stride > 0) })
    }
}

fn slice_of_buffer<'a>(
    buffers: &'a [Cow<[u8]>],
    buffer: usize,
    start: usize,
    length: usize,
) -> Result<&'a [u8]> {
    let rest = item(buffers, buffer, "buffer")?.get(start..);
    rest.and_then(|rest| rest.get(..length)).context("it runs past the end of its buffer")
}

/// Adds to the total size of the buffers, unless that would pass the limit.
fn reserve(total: &mut u64, more: u64) -> Result<()> {
    *total = total.saturating_add(more);
    ensure!(
        *total <= limits::BUFFER_BYTES,
        "its buffers come to more than {} GiB",
        limits::BUFFER_BYTES >> 30
    );
    Ok(())
}

/// Follows an index from the file. `what` names the kind of item in the error.
pub fn item<'a, T>(items: &'a [T], index: usize, what: &str) -> Result<&'a T> {
    items.get(index).with_context(|| format!("{what} {index} does not exist: the file has {}", items.len()))
}

/// The JSON chunk, and the binary chunk if there is one.
fn split_glb(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>)> {
    const FILE_HEADER: usize = 12;
    const CHUNK_HEADER: usize = 8;
    let word = |at: usize| bytes.get(at..)?.first_chunk().map(|word| u32::from_le_bytes(*word) as usize);
    let (version, length) = word(4).zip(word(8)).context("the file is cut short inside its header")?;
    ensure!(version == 2, "it is glTF version {version}; export it again as glTF 2.0");
    ensure!(length <= bytes.len(), "the file is cut short: {} of {length} bytes are there", bytes.len());
    let chunk = |at: usize, kind: &[u8]| {
        (bytes.get(at + 4..at + CHUNK_HEADER)? == kind).then_some(())?;
        bytes[at + CHUNK_HEADER..].get(..word(at)?)
    };
    let text = chunk(FILE_HEADER, b"JSON").context("its JSON chunk is missing or cut short")?;
    Ok((text, chunk(FILE_HEADER + CHUNK_HEADER + text.len(), b"BIN\0")))
}

/// The refusal for a file that is not JSON.
fn what_it_is_instead(text: &[u8]) -> &'static str {
    if text.is_empty() {
        "the file is empty"
    } else if text.starts_with(b"version https://git-lfs") {
        "it is a Git LFS pointer, not the model; run `git lfs pull`"
    } else if text.starts_with(b"<") {
        "it is a saved web page or other markup, not a model; download it again"
    } else {
        "it is not a glTF file, nor an IFC file, nor FBX, OBJ or DAE; export the model as IFC, or as glTF 2.0"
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
