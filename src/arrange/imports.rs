//! Every file that a scene is made from, each read once and then kept as it was.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result, anyhow, bail};

use super::furniture::read_furniture;
use super::layout_files::LayoutFiles;
use crate::catalogue::{ModelLocation, Source};
use crate::import::{self, Import, ImportOptions, Scope};
use crate::job::Progress;
use crate::model::{Model, Surface, TextureImage};
use crate::store::FileStamp;

/// The side of a built-in surface's picture, in texels.
const SURFACE_SIDE: u32 = 768;

/// Something that is slow to read or to make. A file goes by the layout's name for it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Resource {
    Model,
    Car,
    LinkedModel(String),
    Furniture(String),
    Picture(String),
    Surface(String),
}

/// Clones share what has been read. Nothing that has been read ever changes: see [`Self::reread`].
#[derive(Clone)]
pub struct Imports {
    source: Source,
    files: LayoutFiles,
    read: Arc<Mutex<BTreeMap<Resource, Reading>>>,
}

/// The state of each file that has changed since it was read.
#[derive(Clone, Default, PartialEq)]
pub struct ChangedFiles(Vec<(Resource, Vec<FileStamp>)>);

#[derive(Clone)]
struct Reading {
    /// A failure is kept too, so that it is not tried again until the file changes.
    content: Result<Content, String>,
    /// The files that the resource names, and then its own, as they were when they were read.
    files: Vec<(PathBuf, FileStamp)>,
    /// What the user is yet to be told of the reading.
    messages: Vec<String>,
}

#[derive(Clone)]
enum Content {
    Import(Arc<Import>),
    /// An import that was used up, and is read again if it is wanted after all.
    Released,
    Furniture(Arc<Model>),
    Picture(Arc<TextureImage>),
}

impl Imports {
    /// Reads nothing yet.
    pub fn new(source: Source, files: LayoutFiles) -> Self {
        Self { source, files, read: Arc::default() }
    }

    /// The same scene for a layout that is kept elsewhere. The scene's own files are not read again.
    pub fn for_layout(&self, files: LayoutFiles) -> Self {
        let mut read = self.lock().clone();
        read.retain(|resource, _| matches!(resource, Resource::Model | Resource::Car));
        Self { source: self.source.clone(), files, read: Arc::new(read.into()) }
    }

    pub fn source(&self) -> &Source {
        &self.source
    }

    pub fn files(&self) -> &LayoutFiles {
        &self.files
    }

    /// Reads a resource, unless that has been done. Fails only if it is cancelled.
    pub fn read(&self, resource: &Resource, progress: &Progress) -> Result<()> {
        if !self.has_read(resource) {
            let reading = self.read_afresh(resource, progress)?;
            self.lock().entry(resource.clone()).or_insert(reading);
        }
        Ok(())
    }

    pub fn has_read(&self, resource: &Resource) -> bool {
        self.lock().contains_key(resource)
    }

    /// Lets a resource that could not be read be tried again.
    pub fn forget_failure(&self, resource: &Resource) {
        self.lock().retain(|known, reading| known != resource || reading.content.is_ok());
    }

    /// A model's import, which is read if need be.
    pub fn import(&self, resource: &Resource, progress: &Progress) -> Result<Arc<Import>> {
        self.read(resource, progress)?;
        let content = match self.content(resource).context("it has not been read")?? {
            Content::Released => self.read_afresh(resource, progress)?.content.map_err(|why| anyhow!(why))?,
            content => content,
        };
        let Content::Import(import) = content else { bail!("{resource:?} is no model") };
        Ok(import)
    }

    /// Gives up the models' imports, so that whoever holds the last copy of one can use it without copying it.
    pub fn release_models(&self) {
        for reading in
            self.lock().values_mut().filter(|reading| matches!(reading.content, Ok(Content::Import(_))))
        {
            reading.content = Ok(Content::Released);
        }
    }

    /// Gives `None` if the file has not been read.
    pub fn furniture(&self, name: &str) -> Option<Result<Arc<Model>>> {
        match self.content(&Resource::Furniture(name.into()))? {
            Ok(Content::Furniture(model)) => Some(Ok(model)),
            other => other.err().map(Err),
        }
    }

    /// Gives `None` if the picture has not been read or made.
    pub fn picture(&self, resource: &Resource) -> Option<Result<Arc<TextureImage>>> {
        match self.content(resource)? {
            Ok(Content::Picture(picture)) => Some(Ok(picture)),
            other => other.err().map(Err),
        }
    }

    /// What the user should be told of the files that have been read since the last call.
    pub fn take_messages(&self) -> Vec<String> {
        self.lock().values_mut().flat_map(|reading| std::mem::take(&mut reading.messages)).collect()
    }

    /// Every file that has been read.
    pub fn files_read(&self) -> Vec<PathBuf> {
        self.lock().values().flat_map(|reading| &reading.files).map(|(path, _)| path.clone()).collect()
    }

    /// The other files that a resource names. Gives `None` if it has not been read.
    pub fn companions(&self, resource: &Resource) -> Option<Vec<PathBuf>> {
        let files = self.lock().get(resource)?.files.clone();
        Some(files.iter().rev().skip(1).map(|(path, _)| path.clone()).collect())
    }

    /// Asks the disk about each file, which may be slow. Change notices would miss network drives.
    pub fn changed_files(&self) -> ChangedFiles {
        let all = Vec::from_iter(
            self.lock().iter().map(|(resource, reading)| (resource.clone(), reading.files.clone())),
        );
        let changed = all.into_iter().filter_map(|(resource, files)| {
            let now = Vec::from_iter(files.iter().map(|(path, _)| FileStamp::of(path)));
            (!files.iter().map(|(_, stamp)| stamp).eq(&now)).then_some((resource, now))
        });
        ChangedFiles(changed.collect())
    }

    /// New imports, in which the changed files are read again. A file that is now missing or half written keeps what
    /// it held, with a message. Fails if no file gave anything new.
    pub fn reread(&self, changed: &ChangedFiles, progress: &Progress) -> Result<Self> {
        let (mut read, mut failures) = (self.lock().clone(), Vec::new());
        for (resource, _) in &changed.0 {
            let mut reading = self.read_afresh(resource, progress)?;
            if let Err(why) = reading.content.clone() {
                failures.push(why.clone());
                (reading.content, reading.messages) =
                    (read.get(resource).map_or(reading.content, |old| old.content.clone()), vec![why]);
            }
            read.insert(resource.clone(), reading);
        }
        if failures.len() == changed.0.len() {
            bail!("{}. What was read before is still shown", failures.join("; "));
        }
        Ok(Self { read: Arc::new(read.into()), ..self.clone() })
    }

    fn content(&self, resource: &Resource) -> Option<Result<Content>> {
        Some(self.lock().get(resource)?.content.clone().map_err(|why| anyhow!(why)))
    }

    fn lock(&self) -> MutexGuard<'_, BTreeMap<Resource, Reading>> {
        self.read.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn path_of(&self, resource: &Resource) -> Option<PathBuf> {
        match (resource, self.source.locations()) {
            (Resource::Model, [ModelLocation::File(path), _])
            | (Resource::Car, [_, ModelLocation::File(path)]) => Some(path),
            (Resource::LinkedModel(name) | Resource::Furniture(name) | Resource::Picture(name), _) => {
                Some(self.files.locate(name))
            }
            (Resource::Model | Resource::Car | Resource::Surface(_), _) => None,
        }
    }

    fn read_afresh(&self, resource: &Resource, progress: &Progress) -> Result<Reading> {
        let stamped = |path: PathBuf| (path.clone(), FileStamp::of(&path));
        // The stamp is taken first, so that a file that is written meanwhile counts as changed.
        let own = self.path_of(resource).map(stamped);
        let path = own.as_ref().map(|(path, _)| path.clone()).unwrap_or_default();
        let mut source = self.source.clone();
        let scope = if *resource == Resource::Model { source.options.scope } else { Scope::Whole };
        source.options = ImportOptions { progress: progress.clone(), scope, ..source.options };
        let (mut companions, mut messages) = (Vec::new(), Vec::new());
        let mut kept =
            |import: Result<Import>| import.inspect(|import| companions.clone_from(&import.companions));
        let as_model = |import: Import| Content::Import(import.into());
        let content = match resource {
            Resource::Model => kept(source.read_model()).map(as_model),
            Resource::Car => kept(source.read_car()).map(as_model),
            Resource::LinkedModel(_) => kept(Import::of_file(&path, &source.options)).map(as_model),
            Resource::Furniture(name) => kept(Import::of_file(&path, &source.options))
                .and_then(|import| read_furniture(import, name, &mut messages))
                .map(|model| Content::Furniture(model.into())),
            Resource::Picture(_) => {
                import::read_picture(&path).map(|picture| Content::Picture(picture.into()))
            }
            Resource::Surface(name) => {
                Surface::named(name).context("there is no such surface").map(|surface| {
                    let pixels = surface.picture(SURFACE_SIDE, 1.0);
                    Content::Picture(TextureImage::new(&pixels.clone(), None, move || pixels.clone()).into())
                })
            }
        };
        progress.advance_to(0.0)?;
        let files = companions.into_iter().map(stamped).chain(own).collect();
        Ok(Reading { content: content.map_err(|error| format!("{error:#}")), files, messages })
    }
}

impl ChangedFiles {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}
