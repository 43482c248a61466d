//! Refuses an output that would be written over a model, a layout, a note's picture, or anything that is being read.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use crate::arrange::Imports;
use crate::catalogue::Source;
use crate::formats::revision;
use crate::import::{OUR_EXPORT, is_model};
use crate::layout::{ATTACHMENTS_FOLDER, Layout};
use crate::store;

/// How much of an existing file is looked at, to see what it is.
const HEAD_BYTES: u64 = 1 << 20;
/// The extensions of models that roomwalk does not open. They are the user's work all the same.
const OTHER_MODEL_EXTENSIONS: [&str; 9] = ["mtl", "bin", "skp", "rvt", "3dm", "blend", "dwg", "pln", "stl"];

/// The files that a command reads, or will write as its layout.
#[derive(Default)]
pub struct Inputs(Vec<PathBuf>);

impl Inputs {
    /// The files that the command line names.
    pub fn of_source(source: &Source) -> Self {
        Self::default().with(source.path()).with(&source.layout).with(&source.with)
    }

    pub fn with(mut self, files: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        self.0.extend(files.into_iter().map(|file| file.as_ref().to_owned()));
        self
    }

    /// Adds a scene's files, its layout, and the files that any of the layout's alternatives or notes has.
    pub fn with_document(self, imports: &Imports, layout: &Layout, path: Option<&Path>) -> Self {
        let files = imports.files();
        let attachments = layout.attachments().map(|name| files.attachments_folder().join(name));
        self.with(imports.files_read())
            .with(path)
            .with(layout.files().map(|name| files.locate(name)))
            .with(attachments)
    }

    /// Fails if `output` cannot be written, or if writing it would destroy someone's work.
    pub fn check_output(&self, output: &Path) -> Result<()> {
        let head = store::first_bytes(output, HEAD_BYTES);
        let has_extension =
            |extension: &str| output.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension));
        let has_model_extension = is_model(output) || OTHER_MODEL_EXTENSIONS.into_iter().any(has_extension);
        let what = if is_a_notes_attachment(output) {
            "a note's picture or document"
        } else if self.0.iter().any(|input| is_same_file(input, output)) {
            "one of the files being read"
        } else if store::is_start_of::<Layout>(&head) {
            "a layout"
        } else if head.starts_with(b"glTF") || (has_model_extension && !head.is_empty()) {
            "a model"
        } else {
            return store::check_writable(output);
        };
        bail!("{} is {what}, and is never written over. Give another name", output.display())
    }

    /// Like [`Self::check_output`], but a model may replace an earlier export that is not being read.
    pub fn check_export(&self, output: &Path) -> Result<()> {
        let signature = format!("\"generator\":\"{OUR_EXPORT}\"");
        let head = String::from_utf8_lossy(&store::first_bytes(output, HEAD_BYTES)).into_owned();
        let is_earlier_export = head.contains(&signature) || head.contains(revision::SIGNATURE);
        let is_read = self.0.iter().any(|input| is_same_file(input, output));
        if is_earlier_export && !is_read { store::check_writable(output) } else { self.check_output(output) }
    }
}

/// Whether a file is in a folder of notes, and any layout beside that folder has it.
fn is_a_notes_attachment(path: &Path) -> bool {
    let Ok(path) = path.canonicalize() else { return false };
    let (Some(folder), Some(name)) = (path.parent(), path.file_name()) else { return false };
    let neighbours = folder
        .parent()
        .filter(|_| folder.ends_with(ATTACHMENTS_FOLDER))
        .and_then(|parent| parent.read_dir().ok());
    let mut json_files = neighbours
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path())
        .filter(|path| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json")));
    json_files.any(|path| {
        store::read::<Layout>(&path)
            .into_iter()
            .flatten()
            .any(|layout| layout.attachments().any(|own| name == own))
    })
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
