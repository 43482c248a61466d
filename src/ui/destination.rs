//! Where a file that is handed on goes: among the user's documents under a name that says what it is, or where they choose.

use std::fs::File;
use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

use super::browser::FileRequest;
use super::{Action, Workspace};
use crate::outputs::destination::Inputs;
use crate::outputs::project_name;
use crate::store;

/// Each part of a name has at most this many bytes, so that four fit in any file system's limit.
const MAX_PART_BYTES: usize = 56;

static SAVE_AS: FileRequest = FileRequest { title: "Save as", kind: None, then: save_at };

#[derive(Clone)]
pub struct Destination {
    folder: PathBuf,
    project: String,
    stem: String,
    extension: &'static str,
    /// The file that the user has named, with the files that it must not be.
    chosen: Option<(PathBuf, Arc<Inputs>)>,
}

impl Destination {
    /// The file is named for the project, for the alternative if there is a choice of them, and for `what` it is.
    pub fn among_documents(
        workspace: &Workspace,
        what: &str,
        extension: &'static str,
        is_of_one_alternative: bool,
    ) -> Self {
        let (layout, source) = (workspace.layout(), workspace.visit().document().imports().source());
        let project = project_name(layout, &workspace.visit().world().scene.building, source);
        let alternative =
            Some(&*layout.shown().name).filter(|_| is_of_one_alternative && layout.alternatives.len() > 1);
        let stem = joined([&*project].into_iter().chain(alternative).chain([what]));
        Self { folder: workspace.documents.clone(), project, stem, extension, chosen: None }
    }

    /// Another file of the same project, in the same folder.
    pub fn beside(&self, names: &[&str]) -> Self {
        let stem = joined([&*self.project].into_iter().chain(names.iter().copied()));
        Self { stem, chosen: None, ..self.clone() }
    }

    /// Fails now where writing would fail after the work is done.
    pub fn check(&self) -> Result<()> {
        match &self.chosen {
            Some((path, inputs)) if ["glb", "ifc"].contains(&self.extension) => inputs.check_export(path),
            Some((path, inputs)) => inputs.check_output(path),
            None => store::check_writable(&self.folder.join(format!("{}.{}.new", self.stem, self.extension))),
        }
    }

    /// The file that is there already and would be replaced, if there is one.
    pub fn replaced(&self) -> Option<&PathBuf> {
        self.chosen.as_ref().map(|own| &own.0).filter(|path| path.exists())
    }

    pub fn write_with(&self, fill: impl FnOnce(&mut File) -> Result<()>) -> Result<PathBuf> {
        match &self.chosen {
            Some((path, _)) => {
                self.check().and_then(|()| store::replace_with(path, fill)).map(|()| path.clone())
            }
            None => store::create_numbered(&self.folder, &self.stem, self.extension, fill),
        }
    }

    /// Gives the action that tells the user where the file is.
    pub fn write(&self, bytes: &[u8]) -> Result<Action> {
        let path = self.write_with(|file| Ok(file.write_all(bytes)?))?;
        Ok(Action::notify(format!("saved {}", path.display())))
    }
}

/// Runs `start` with a destination, which the user is first asked for if they have chosen Save As.
pub fn save(
    what: impl Into<String>,
    extension: &'static str,
    is_of_one_alternative: bool,
    start: impl Fn(Destination) -> Action + Send + Sync + 'static,
) -> Action {
    let (what, start) = (what.into(), Arc::new(start));
    Action::made_by(move |workspace| {
        let usual = Destination::among_documents(workspace, &what, extension, is_of_one_alternative);
        if !workspace.asks_where_to_save {
            return start(usual);
        }
        let (document, start) = (workspace.visit().document(), start.clone());
        let inputs = Inputs::default().with_document(document.imports(), document.layout(), document.path());
        let suggestion = usual.folder.join(format!("{}.{extension}", usual.stem));
        workspace.pending_save = Some(Box::new(move |path: PathBuf| {
            // Our own list of files only chooses a folder.
            if path.is_dir() {
                return start(Destination { folder: path, ..usual });
            }
            let has_extension = path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension));
            let (folder, stem) = (store::folder_of(&path).to_owned(), path.file_name().unwrap_or_default());
            // The dialog has asked only about replacing the very name that was typed.
            let stem = stem.to_string_lossy().into_owned();
            start(Destination { folder, stem, chosen: has_extension.then(|| (path, inputs.into())), ..usual })
        }));
        workspace.ask_where_to_save(&SAVE_AS, &suggestion);
        Action::sure(|_| {})
    })
}

fn save_at(path: PathBuf) -> Action {
    Action::made_by(move |workspace| {
        workspace.pending_save.take().map_or(Action::sure(|_| {}), |save| save(path.clone()))
    })
}

/// Each name is the user's own text, and must make neither a folder nor too long a path, on any system.
fn joined<'a>(names: impl Iterator<Item = &'a str>) -> String {
    let plain = |name: &str| {
        let safe = name.replace(|own: char| own.is_control() || r#"<>:"/\|?*"#.contains(own), " ");
        let words = Vec::from_iter(safe.split_whitespace()).join(" ");
        words[..words.floor_char_boundary(MAX_PART_BYTES)].trim_matches(['.', ' ']).to_owned()
    };
    Vec::from_iter(names.map(plain).filter(|name| !name.is_empty())).join(" - ")
}
