//! The models of what a layout adds: copies of the building's objects, and files.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use glam::Vec3;
use rustc_hash::FxHashMap;

use crate::catalogue::{ReceivedFiles, Source};
use crate::import::{self, ImportOptions};
use crate::layout::{Addition, Layout, ReadSettings, unused_name};
use crate::math::Pose;
use crate::model::{ElementId, Model, ObjectId};
use crate::sim::World;
use crate::store;

/// In metres. A larger model is not in metres, as glTF says it should be.
const LARGEST_ADDITION: f32 = 12.0;
/// Such a model is taken to be in the first unit that makes it no larger than this.
const LARGEST_FURNITURE: f32 = 4.0;

/// Each model is made once, and all the additions that show it share it.
#[derive(Default)]
pub struct FurnitureModels {
    /// By the building's object that each is a copy of.
    copies: FxHashMap<ObjectId, Arc<Model>>,
    /// By the layout's name for the file. One that could not be read has the reason.
    files: FxHashMap<String, Result<Arc<Model>, String>>,
    /// By the address of the model that each was stretched from, which is kept here too, and by its size's bits.
    resized: FxHashMap<(usize, [u32; 3]), [Arc<Model>; 2]>,
    /// The world's object for each addition that has been shown, by its id, its name and its model's address.
    objects: FxHashMap<(ElementId, String, usize), ObjectId>,
}

impl FurnitureModels {
    pub fn copy_of(&mut self, building: &Model, object: ObjectId) -> Arc<Model> {
        self.copies.entry(object).or_insert_with(|| Arc::new(building.of_object(object))).clone()
    }

    pub fn resized(&mut self, model: Arc<Model>, size: Vec3) -> Arc<Model> {
        let key = (Arc::as_ptr(&model).addr(), size.to_array().map(f32::to_bits));
        self.resized.entry(key).or_insert_with(|| [model.resized(size).into(), model])[0].clone()
    }

    /// `None` if it has not been read.
    pub fn file(&self, name: &str) -> Option<Result<Arc<Model>>> {
        Some(self.files.get(name)?.clone().map_err(|why| anyhow!(why)))
    }

    /// A model that is in use stays. If its file changes, the whole scene is read again.
    pub fn insert_file(&mut self, name: String, model: Result<Arc<Model>, String>) {
        if !matches!(self.files.get(&name), Some(Ok(_))) {
            self.files.insert(name, model);
        }
    }

    /// Adds it to the world, the first time that it is asked for.
    pub fn object_for(
        &mut self,
        addition: &Addition,
        model: &Arc<Model>,
        pose: Pose,
        world: &mut World,
    ) -> ObjectId {
        *self
            .objects
            .entry((addition.id.clone(), addition.name.clone(), Arc::as_ptr(model).addr()))
            .or_insert_with(|| {
                // At another size it is another object, and the same thing to the user.
                let is_taken = |name: &str| {
                    world.scene.objects().any(|other| other.name == name && other.id != addition.id)
                };
                let name = unused_name(&addition.name, is_taken);
                world.add(model.clone(), addition.id.clone(), name, pose)
            })
    }
}

/// Finds and reads the files that a layout adds. This is the slow part of adding one.
#[derive(Clone, Default)]
pub struct FurnitureReader {
    layout_folder: PathBuf,
    model_folder: Option<PathBuf>,
    options: ImportOptions,
    /// A guest has these, and looks nowhere else.
    pub(super) received: Option<ReceivedFiles>,
}

pub struct FurnitureFile {
    /// As the layout has it.
    pub name: String,
    pub model: Result<Arc<Model>, String>,
    pub files_read: Vec<PathBuf>,
    pub messages: Vec<String>,
}

impl FurnitureReader {
    pub fn new(source: &Source, layout_folder: &Path) -> Self {
        let allowed_folders = source.options.allowed_folders.clone();
        Self {
            layout_folder: layout_folder.to_owned(),
            model_folder: source.path().map(|model| store::folder_of(model).to_owned()),
            options: ImportOptions { allowed_folders, ..ImportOptions::fully_marked() },
            received: source.received.as_ref().map(|received| received.files.clone()),
        }
    }

    /// Whether a file has yet to come from a meeting's host.
    pub fn awaits(&self, name: &str) -> bool {
        self.received.as_ref().is_some_and(|files| files.path_of(name).is_none())
    }

    /// How a layout has its model read, without what has yet to come.
    pub fn read_settings(&self, layout: &Layout) -> ReadSettings {
        let mut settings = layout.read_settings();
        settings.linked_models.retain(|linked| !self.awaits(&linked.file));
        settings
    }

    /// A layout may have come from another computer, or its model's folder may have moved. So the file is also looked
    /// for under the layout's folder and the model's, by as much of the end of its path as is there.
    pub fn locate(&self, name: &str) -> PathBuf {
        if let Some(files) = &self.received {
            return files.path_of(name).unwrap_or_default();
        }
        let (as_named, steps) = (
            self.layout_folder.join(name),
            Vec::from_iter(name.split(['/', '\\']).filter(|step| !step.is_empty())),
        );
        let endings = (0..steps.len()).map(|first| PathBuf::from_iter(&steps[first..]));
        let folders = [Some(&self.layout_folder), self.model_folder.as_ref()];
        let elsewhere =
            endings.flat_map(|ending| folders.into_iter().flatten().map(move |folder| folder.join(&ending)));
        [as_named.clone()].into_iter().chain(elsewhere).find(|place| place.is_file()).unwrap_or(as_named)
    }

    pub fn name_of(&self, path: &Path) -> String {
        name_in_layout(path, &self.layout_folder)
    }

    /// With `is_drawn`, it is also made ready to draw.
    pub fn read(&self, name: &str, is_drawn: bool) -> FurnitureFile {
        let (mut files_read, mut messages) = (Vec::new(), Vec::new());
        let model = self.read_model(&self.locate(name), &mut files_read, &mut messages);
        let model =
            model.map(|model| Arc::new(model.into_furniture(name))).map_err(|error| format!("{error:#}"));
        model.iter().filter(|_| is_drawn).for_each(|model| _ = model.prepared());
        FurnitureFile { name: name.to_owned(), model, files_read, messages }
    }

    fn read_model(
        &self,
        path: &Path,
        files_read: &mut Vec<PathBuf>,
        messages: &mut Vec<String>,
    ) -> Result<Model> {
        let mut imported = import::from_file(path, &self.options)?;
        let size = imported.model.bounds.extents().max_element();
        ensure!(
            !imported.model.parts.is_empty() && size > 0.0,
            "{} has nothing in it to see",
            path.display()
        );
        if size > LARGEST_ADDITION {
            let mut units = [("centimetres", 0.01), ("millimetres", 0.001)].into_iter();
            let fitting = units.find(|(_, metres)| size * *metres as f32 <= LARGEST_FURNITURE);
            let (unit, metres) =
                fitting.with_context(|| format!("{} is {size:.0} m across", path.display()))?;
            messages.push(format!(
                "{} would be {size:.0} m across, so it is taken to be in {unit}",
                path.display()
            ));
            imported = import::from_file(
                path,
                &ImportOptions {
                    metres_per_unit: Some(metres * imported.model.units.metres_per_unit),
                    ..self.options.clone()
                },
            )?;
        }
        messages.extend(
            imported.model.warnings.iter().map(|warning| format!("warning: {}: {warning}", path.display())),
        );
        files_read.append(&mut imported.files);
        Ok(imported.model)
    }
}

/// How a layout in `folder` names a file: so that the two can be moved together, if it is under that folder.
pub fn name_in_layout(path: &Path, folder: &Path) -> String {
    let [path, folder] = [path, folder].map(|path| std::path::absolute(path).unwrap_or(path.to_owned()));
    path.strip_prefix(folder).unwrap_or(&path).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}
