//! What a note said each time that it was written to BCF or read from it. The next file is merged against these.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::is_default;

/// One version of a note that another program has had.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Exchange {
    /// The version came from a file. Otherwise we wrote it.
    #[serde(skip_serializing_if = "is_default")]
    pub was_read: bool,
    /// When the version's fields were last changed, and by whom. Both are empty if they never were.
    #[serde(skip_serializing_if = "is_default")]
    pub modified: String,
    #[serde(skip_serializing_if = "is_default")]
    pub modified_by: String,
    /// The fingerprint of each field that was not empty, by the field's key.
    pub fields: BTreeMap<String, String>,
    /// The fingerprints of the comments' ids.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub comments: Vec<String>,
}

/// A short hash that tells texts apart. It passes over spacing and control characters, which XML does not keep.
pub fn fingerprint(text: &str) -> String {
    let is_gap = |c: char| c.is_whitespace() || c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
    match Vec::from_iter(text.split(is_gap).filter(|word| !word.is_empty())).join(" ").as_bytes() {
        [] => String::new(),
        words => format!("{:012x}", xxh3_64(words) >> 16),
    }
}
