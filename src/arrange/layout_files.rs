//! Where the files that a layout names are: added models, pictures, and its notes' attachments.

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use crate::catalogue::{ReceivedFiles, Source};
use crate::layout::{ATTACHMENTS_FOLDER, Layout};
use crate::store;

#[derive(Clone, Default)]
pub struct LayoutFiles {
    /// The layout's own folder, which its names are relative to.
    folder: PathBuf,
    /// Where else to look, since the layout may have been copied without its files.
    other_folders: Vec<PathBuf>,
    /// A guest has these, and looks nowhere else.
    received: Option<ReceivedFiles>,
}

impl LayoutFiles {
    /// `path` is the layout's file, if it has one.
    pub fn new(source: &Source, layout: &Layout, path: Option<&Path>) -> Self {
        let earlier = layout.saved_in.as_ref().map(|folder| PathBuf::from(&folder.0));
        let beside_model = source.path().map(|model| store::folder_of(model).to_owned());
        // A layout of version 2 does not say where it was saved, and most were in the user's own folder.
        let others = [beside_model, earlier, Some(store::layouts_folder())].into_iter().flatten();
        Self {
            folder: path.map_or(Path::new("."), store::folder_of).to_owned(),
            other_folders: others.filter(|_| source.received.is_none()).collect(),
            received: source.received.as_ref().map(|received| received.files.clone()),
        }
    }

    /// Whether a file has yet to come from a meeting's host.
    pub fn awaits(&self, name: &str) -> bool {
        self.received.as_ref().is_some_and(|files| files.path_of(name).is_none())
    }

    /// A layout may have come from another computer, or its model's folder may have moved. So a file is also looked
    /// for under each folder by as much of the end of its path as is there.
    pub fn locate(&self, name: &str) -> PathBuf {
        if let Some(files) = &self.received {
            return files.path_of(name).unwrap_or_default();
        }
        let as_named = self.folder.join(name);
        let steps = Vec::from_iter(name.split(['/', '\\']).filter(|step| !step.is_empty()));
        let endings = (0..steps.len()).map(|first| PathBuf::from_iter(&steps[first..]));
        let elsewhere = endings.flat_map(|ending| self.folders().map(move |folder| folder.join(&ending)));
        [as_named.clone()].into_iter().chain(elsewhere).find(|place| place.is_file()).unwrap_or(as_named)
    }

    /// How the layout is to name a file of the user's: so that the two can be moved together, if the file is under
    /// the layout's folder.
    pub fn name_of(&self, path: &Path) -> Result<String> {
        ensure!(self.received.is_none(), "This is the host's model, and only the host can add files to it");
        let [path, folder] =
            [path, &self.folder].map(|path| std::path::absolute(path).unwrap_or(path.to_owned()));
        Ok(path
            .strip_prefix(folder)
            .unwrap_or(&path)
            .to_string_lossy()
            .replace(std::path::MAIN_SEPARATOR, "/"))
    }

    /// Where new attachments go.
    pub fn attachments_folder(&self) -> PathBuf {
        self.folder.join(ATTACHMENTS_FOLDER)
    }

    pub fn find_attachment(&self, name: &str) -> Option<PathBuf> {
        self.folders().map(|folder| folder.join(ATTACHMENTS_FOLDER).join(name)).find(|path| path.is_file())
    }

    /// Gives a layout that is kept in `folder` its own copy of each attachment that it lacks and that can be found.
    pub fn copy_attachments(&self, layout: &Layout, folder: &Path) -> Result<()> {
        for name in layout.attachments() {
            let copy = folder.join(ATTACHMENTS_FOLDER).join(name);
            if let Some(original) = (!copy.exists()).then(|| self.find_attachment(name)).flatten() {
                store::replace_with(&copy, |file| {
                    Ok(std::io::copy(&mut File::open(original)?, file).map(drop)?)
                })?;
            }
        }
        Ok(())
    }

    /// Writes a copy of a layout that works in another folder: its attachments go along, and it names the other files
    /// by their full paths.
    pub fn write_copy(&self, layout: &Layout, path: &Path) -> Result<()> {
        let mut copy = layout.clone();
        for name in copy.files_mut() {
            let found = std::path::absolute(self.locate(name)).ok().filter(|found| found.is_file());
            *name = found.map_or(name.clone(), |found| found.to_string_lossy().into_owned());
        }
        self.copy_attachments(layout, store::folder_of(path))?;
        store::write(path, &copy)
    }

    fn folders(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.folder].into_iter().chain(&self.other_folders)
    }
}
