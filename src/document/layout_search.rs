//! Where a model's layout is kept, and how it is found again once the model has been renamed, moved or copied.

use std::cmp::Reverse;
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::xxh3_64;

use crate::arrange::{ArrangedModel, LayoutFiles};
use crate::catalogue::Source;
use crate::layout::Layout;
use crate::store;

/// This many of the newest layouts in each folder are looked at.
const MOST_FILES: usize = 500;
/// A layout's version comes first, so this much of a file tells whether it is one.
const HEAD_BYTES: u64 = 4096;

/// The layout that goes with a model's full path, or with a built-in scene. A game has none.
pub fn own_path(source: &Source, layouts_folder: &Path) -> Option<PathBuf> {
    let name = match source.path() {
        None => source.built_in_building()?.to_owned(),
        Some(path) => {
            let whole = fs::canonicalize(path).unwrap_or(path.to_owned());
            let stem = store::file_stem(&whole.file_stem().unwrap_or_default().to_string_lossy());
            format!("{stem}-{:016x}", xxh3_64(whole.as_os_str().as_encoded_bytes()))
        }
    };
    Some(layouts_folder.join(name + ".json"))
}

/// The layouts that might be a model's: those beside it, and then the user's own, each the newest first.
pub struct LayoutSearch<'a> {
    model: &'a Path,
    candidates: Vec<Candidate>,
    /// Why the layout that is named after the model cannot be used, if there is one and it cannot.
    damage: Option<String>,
}

pub struct Candidate {
    pub path: PathBuf,
    layout: Layout,
    is_beside: bool,
}

impl<'a> LayoutSearch<'a> {
    pub fn new(model: &'a Path, layouts_folder: &Path) -> Self {
        let folders = [(store::folder_of(model), true), (layouts_folder, false)];
        let (namesake, mut damage) = (model.with_extension("json"), None);
        let mut candidates = Vec::new();
        for (folder, is_beside) in folders {
            for path in layout_files(folder, &namesake) {
                match store::read(&path) {
                    Ok(layout) => {
                        candidates.extend(layout.map(|layout| Candidate { layout, path, is_beside }))
                    }
                    Err(error)
                        if is_beside
                            && path.file_name() == namesake.file_name()
                            && starts_as_layout(&path) =>
                    {
                        damage = Some(format!("warning: {error:#}. It is passed over"))
                    }
                    Err(error) => tracing::info!("passed over: {error:#}"),
                }
            }
        }
        Self { model, candidates, damage }
    }

    pub fn has_candidates(&self) -> bool {
        !self.candidates.is_empty()
    }

    pub fn warnings(&self) -> Option<String> {
        self.damage.clone()
    }

    /// A layout that is named after the model, or that was made for a file with the same bytes.
    pub fn by_record(&self, content_hash: &String) -> Option<&Candidate> {
        let is_named_after =
            |found: &&Candidate| found.is_beside && found.path.file_stem() == self.model.file_stem();
        let has_same_contents = |found: &&Candidate| {
            found.layout.building.iter().any(|record| record.content_hashes.contains(content_hash))
        };
        let all = || self.candidates.iter();
        all().find(is_named_after).or_else(|| all().find(has_same_contents))
    }

    /// A layout that is known by the building itself: its model was exported again after it was moved, or it is a
    /// version 1 layout, which has no record of its model.
    pub fn by_contents(&self, model: &ArrangedModel) -> Option<&Candidate> {
        let is_described_by = model.recogniser();
        self.candidates.iter().find(|found| match &found.layout.building {
            Some(record) => {
                let has_our_name = found.model_name().map(OsStr::new) == self.model.file_name();
                (found.has_lost_its_model() || (found.is_beside && has_our_name)) && is_described_by(record)
            }
            None => found.layout.alternatives.iter().any(|known| model.arrangement.fits(known, &model.world)),
        })
    }

    /// Makes a layout that was found the model's. Returns where it is now kept, and what to tell the user.
    pub fn adopt(&self, found: &Candidate, source: &Source, own_path: &Path) -> (PathBuf, Option<String>) {
        let in_place = || {
            (
                found.path.clone(),
                Some(format!("its layout was found in {}, and changes go there", found.path.display())),
            )
        };
        let is_neighbours = found.model_name().is_some_and(|name| {
            Some(name.as_ref()) != self.model.file_name() && self.model.with_file_name(name).exists()
        });
        if found.is_beside && !is_neighbours {
            return in_place();
        }
        let made_for = found.layout.building.as_ref().map_or("another path", |record| &record.file);
        if !found.is_beside && found.has_lost_its_model() && fs::rename(&found.path, own_path).is_ok() {
            return (
                own_path.to_owned(),
                Some(format!("this model was at {made_for}, and its layout has followed it")),
            );
        }
        match LayoutFiles::new(source, &found.layout, Some(&found.path)).write_copy(&found.layout, own_path) {
            Ok(()) => (
                own_path.to_owned(),
                Some(format!("this model has a layout from {made_for}, and opens with a copy of it")),
            ),
            Err(_) => in_place(),
        }
    }
}

impl Candidate {
    /// The file name of the model that the layout was made for, on whichever system that was.
    fn model_name(&self) -> Option<&str> {
        self.layout.building.as_ref()?.file.rsplit(['/', '\\']).next()
    }

    fn has_lost_its_model(&self) -> bool {
        self.layout.building.as_ref().is_some_and(|record| !Path::new(&record.file).exists())
    }
}

/// The JSON files that may be layouts, the newest first. A rescue file is left to the layout that it stands in for.
fn layout_files(folder: &Path, namesake: &Path) -> impl Iterator<Item = PathBuf> {
    let is_json = |entry: &fs::DirEntry| {
        let name = entry.file_name().to_string_lossy().to_lowercase();
        name.ends_with(".json") && !name.ends_with(".rescue.json")
    };
    let mut entries: Vec<_> = fs::read_dir(folder).into_iter().flatten().flatten().filter(is_json).collect();
    entries.sort_by_cached_key(|entry| {
        (Reverse(entry.metadata().and_then(|about| about.modified()).ok()), entry.file_name())
    });
    // An editor may have put the version last, so the file that is named after the model is read in any case.
    let paths = entries.into_iter().map(|entry| entry.path());
    paths.filter(|path| path.file_name() == namesake.file_name() || starts_as_layout(path)).take(MOST_FILES)
}

fn starts_as_layout(path: &Path) -> bool {
    store::is_start_of::<Layout>(&store::first_bytes(path, HEAD_BYTES))
}
