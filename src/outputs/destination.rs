//! Refuses an output that would be written over a model, a layout, or anything else that is being read.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use crate::import::{OUR_EXPORT, is_model};
use crate::layout::Layout;

use crate::store;

/// How much of an existing file is looked at, to see what it is.
const HEAD_BYTES: u64 = 1 << 20;
/// The extensions of models that roomwalk does not open. They are the user's work all the same.
const OTHER_MODEL_EXTENSIONS: [&str; 14] =
    ["ifc", "ifczip", "fbx", "obj", "mtl", "dae", "bin", "skp", "rvt", "3dm", "blend", "dwg", "pln", "stl"];

/// The files that a command reads, or will write as its layout.
#[derive(Default)]
pub struct Inputs(Vec<PathBuf>);

impl Inputs {
    pub fn with(mut self, files: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        self.0.extend(files.into_iter().map(|file| file.as_ref().to_owned()));
        self
    }

    /// Adds a layout, and the files that any of its alternatives add, even those that are not shown.
    pub fn with_layout(self, layout: &Layout, path: Option<&Path>) -> Self {
        let added = layout
            .alternatives
            .iter()
            .flat_map(|alternative| alternative.added_files().chain(alternative.pictures()));
        let added = added.chain(layout.linked_models.iter().map(|linked| &*linked.file));
        self.with(path).with(added.map(|file| path.map_or(Path::new("."), store::folder_of).join(file)))
    }

    /// Fails if writing to `output` would destroy an input, a layout or a model.
    pub fn check_output(&self, output: &Path) -> Result<()> {
        let head = store::first_bytes(output, HEAD_BYTES);
        let has_extension =
            |extension: &str| output.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension));
        let has_model_extension = is_model(output) || OTHER_MODEL_EXTENSIONS.into_iter().any(has_extension);
        let what = if self.0.iter().any(|input| is_same_file(input, output)) {
            "one of the files being read"
        } else if store::is_start_of::<Layout>(&head) {
            "a layout"
        } else if head.starts_with(b"glTF") || (has_model_extension && !head.is_empty()) {
            "a model"
        } else {
            return Ok(());
        };
        bail!("{} is {what}, and is never written over. Give another name", output.display())
    }

    /// Like [`Self::check_output`], but a GLB may replace an earlier export that is not being read.
    pub fn check_export(&self, output: &Path) -> Result<()> {
        let signature = format!("\"generator\":\"{OUR_EXPORT}\"");
        let is_earlier_export =
            String::from_utf8_lossy(&store::first_bytes(output, HEAD_BYTES)).contains(&signature);
        let is_read = self.0.iter().any(|input| is_same_file(input, output));
        if is_earlier_export && !is_read { Ok(()) } else { self.check_output(output) }
    }
}

/// Whether two paths name one file, through any link. A file that does not exist yet is compared by where it will be.
fn is_same_file(a: &Path, b: &Path) -> bool {
    let resolved = |path: &Path| {
        let in_real_folder = store::folder_of(path)
            .canonicalize()
            .ok()
            .zip(path.file_name())
            .map(|(folder, name)| folder.join(name));
        in_real_folder.or(std::path::absolute(path).ok())
    };
    match a.is_file() && b.is_file() {
        true => same_file::is_same_file(a, b).unwrap_or(false),
        false => !b.exists() && resolved(a) == resolved(b),
    }
}
