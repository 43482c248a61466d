//! Saves a copy of the open work in a new folder: for a guest to take home, or where its own file will not take it.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

use crate::arrange::Imports;
use crate::layout::Layout;
use crate::store;

/// Makes a new folder under `parent`. Returns where the copy is and how to open it, as the end of a sentence.
pub fn save_copy(imports: &Imports, layout: &Layout, parent: &Path) -> Result<String> {
    let source = imports.source();
    let kind = if source.received.is_some() { "meeting" } else { "layout" };
    let mut folders = (1..).map(|number| parent.join(format!("{}-{kind}-{number}", source.file_stem())));
    let folder = folders.find(|folder| !folder.exists()).expect("the numbers never end");
    let path = folder.join("layout.json");
    match source.received {
        Some(_) => write_with_files(imports, layout.clone(), &path),
        None => imports.files().write_copy(layout, &path),
    }?;
    Ok(match source.path() {
        Some(_) if source.received.is_some() => {
            format!("saved in {}. Open the model there to see it", folder.display())
        }
        model => {
            let scene = model.map_or(source.to_string().to_lowercase(), |model| model.display().to_string());
            format!("saved. It opens with: roomwalk {scene} --layout {}", path.display())
        }
    })
}

/// A guest's model and added files are in a cache, so they are copied too. The model goes beside the layout, so that
/// opening the one finds the other.
fn write_with_files(imports: &Imports, mut layout: Layout, path: &Path) -> Result<()> {
    let (files, folder) = (imports.files(), store::folder_of(path));
    let copy = |from: &Path, name: &str| {
        let to = folder.join(name);
        fs::create_dir_all(store::folder_of(&to))
            .and_then(|()| fs::copy(from, &to))
            .with_context(|| format!("cannot write {}", to.display()))
    };
    let name_of = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    imports.source().path().map(|model| copy(model, &name_of(model))).transpose()?;
    files.copy_attachments(&layout, folder)?;
    // The host's paths mean nothing here, and none may be left to lead out of the folder.
    let mut originals = Vec::new();
    for name in layout.files_mut() {
        let received = (!files.awaits(name)).then(|| files.locate(name));
        let number = originals.iter().position(|known| known == name).unwrap_or(originals.len());
        let new_name =
            format!("added/{}/{}", number + 1, received.as_deref().map_or("missing".into(), name_of));
        if number == originals.len() {
            originals.push(name.clone());
            received.map(|received| copy(&received, &new_name)).transpose()?;
        }
        *name = new_name;
    }
    store::write(path, &layout)
}
