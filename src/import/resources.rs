//! Reads the model's file, and the buffers and images that it names.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use percent_encoding::percent_decode_str;

use super::limits;

pub fn read_file(path: &Path) -> Result<Vec<u8>> {
    let about = fs::metadata(path)?;
    // Reading a pipe or a device might never end.
    ensure!(about.is_file(), "it is not a regular file");
    ensure!(about.len() <= limits::FILE_BYTES, "it is larger than {} GiB", limits::FILE_BYTES >> 30);
    Ok(fs::read(path)?)
}

/// Windows editors start UTF-8 text with one.
pub fn without_byte_order_mark(text: &[u8]) -> &[u8] {
    text.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(text)
}

/// The bytes behind a URI: embedded data, or a file under the model's folder.
pub fn fetch(uri: &str, folder: Option<&Path>) -> Result<Vec<u8>> {
    if uri.starts_with("data:") {
        let (_, data) = uri.split_once(";base64,").context("its embedded data is not base64")?;
        let lenient = GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent);
        let base64 = GeneralPurpose::new(&base64::alphabet::STANDARD, lenient);
        return base64.decode(data).context("its embedded data is damaged");
    }
    ensure!(!uri.contains("://"), "{uri:?} is a URL, and only files are read");
    let folder = folder.with_context(|| format!("{uri:?} is not embedded"))?.canonicalize()?;
    let written = uri.replace('\\', "/");
    // Many exporters write names as they are, so a % may be an escape or itself.
    let path = folder
        .join(&*percent_decode_str(&written).decode_utf8_lossy())
        .canonicalize()
        .or_else(|_| folder.join(&written).canonicalize())
        .with_context(|| format!("the file {uri:?} is missing beside the model"))?;
    ensure!(path.starts_with(&folder), "{uri:?} lies outside the model's folder");
    read_file(&path).with_context(|| format!("cannot read {uri:?}"))
}
