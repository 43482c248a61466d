//! Saves what a guest sees, as a model and a layout of their own.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::catalogue::Source;
use crate::layout::{ATTACHMENTS_FOLDER, Layout};
use crate::store;

/// Makes a new folder under `parent`, and returns the layout's path in it. The model goes beside the layout, so that
/// opening the one finds the other.
pub fn save_copy(source: &Source, mut layout: Layout, attachments: &Path, parent: &Path) -> Result<PathBuf> {
    let received = source.received.as_ref().context("this model is your own already")?;
    let stem = store::file_stem(&Path::new(&source.to_string()).with_extension("").to_string_lossy());
    let mut folders = (1..).map(|number| parent.join(format!("{stem}-meeting-{number}")));
    let folder = folders.find(|folder| !folder.exists()).expect("the numbers never end");
    let copy = |from: &Path, name: &str| {
        let to = folder.join(name);
        fs::create_dir_all(store::folder_of(&to))
            .and_then(|()| fs::copy(from, &to))
            .with_context(|| format!("cannot write {}", to.display()))
    };
    let name_of = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();

    source.path().map(|model| copy(model, &name_of(model))).transpose()?;
    for name in layout.attachments().filter(|name| attachments.join(name).is_file()) {
        copy(&attachments.join(name), &format!("{ATTACHMENTS_FOLDER}/{name}"))?;
    }
    // The host's paths mean nothing here, and none may be left to lead out of the folder.
    let mut originals = Vec::new();
    for name in layout.files_mut() {
        let path = received.files.path_of(name);
        let number = originals.iter().position(|known| known == name).unwrap_or(originals.len());
        let new_name = format!("added/{}/{}", number + 1, path.as_deref().map_or("missing".into(), name_of));
        if number == originals.len() {
            originals.push(name.clone());
            path.map(|path| copy(&path, &new_name)).transpose()?;
        }
        *name = new_name;
    }
    let path = folder.join("layout.json");
    store::write(&path, &layout).map(|()| path)
}
