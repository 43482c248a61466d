//! Gets a scene ready for a layout: reads the model as it says, and puts in what it adds. This is the slow part.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use glam::Quat;

use super::identity::{Identities, pose_of};
use crate::catalogue::Source;
use crate::import::{self, ImportOptions};
use crate::layout::{Addition, Alternative, Origin, Reading, numbered};
use crate::math::Pose;
use crate::model::ObjectId;
use crate::scene::Scene;
use crate::sim::World;

/// In metres. A larger model is not in metres, as glTF says it should be.
const LARGEST_ADDITION: f32 = 12.0;
const LARGEST_FURNITURE: f32 = 4.0;
const MOST_TRIANGLES_ADDED: u64 = 20_000_000;

/// What a scene has been made ready for.
#[derive(Clone, Default)]
pub struct Stock {
    pub reading: Reading,
    /// Each addition that was tried, and its object or why it has none.
    added: Vec<(Addition, Result<ObjectId, String>)>,
    /// For the user, once.
    pub remarks: Vec<String>,
    /// That the model and the additions were read from.
    pub files: Vec<PathBuf>,
}

impl Stock {
    /// `folder` is the layout's. The world is still as authored.
    pub fn load(source: &Source, alternative: &Alternative, folder: &Path) -> Result<(World, Self)> {
        let (mut source, reading) = (source.clone(), alternative.reading.clone());
        let options = &mut source.options;
        options.metres_per_unit = options.metres_per_unit.or(reading.metres_per_unit);
        options.z_up = options.z_up.or(reading.z_up);
        options.movable_points = reading.marks.clone();
        let mut imported = source.load()?;
        let mut stock = Self { reading, files: std::mem::take(&mut imported.files), ..Self::default() };
        let mut world = World::from(imported);
        world.game = source.game();
        for &mark in &stock.reading.marks {
            let is_movable =
                |at| world.spatial.nearest_part(at, 0.02, |part| world.owner(part).is_some()).is_some();
            if !world.scene.building.to_local(mark).is_ok_and(is_movable) {
                stock
                    .remarks
                    .push(format!("nothing is at {mark:.2} to make movable now. The layout keeps the mark"));
            }
        }
        if !alternative.additions.is_empty() && world.game.is_none() {
            // First, or the model's own shapes could come out a hair different, and miss the light's cache.
            world.scene.building.prepared();
            world.extend(stock.add(&world.scene, &alternative.additions, folder, &source.options));
        }
        Ok((world, stock))
    }

    /// `None` if it has not been tried.
    pub fn find(&self, addition: &Addition) -> Option<&Result<ObjectId, String>> {
        self.added.iter().find(|(known, _)| known.is(addition)).map(|(_, object)| object)
    }

    pub fn addition_of(&self, object: ObjectId) -> Option<&Addition> {
        self.added.iter().find(|(_, known)| *known == Ok(object)).map(|(addition, _)| addition)
    }

    pub fn add(
        &mut self,
        scene: &Scene,
        additions: &[Addition],
        folder: &Path,
        options: &ImportOptions,
    ) -> Scene {
        let identities = Identities::of(scene);
        let mut extended = scene.clone();
        {
            let scene = &mut extended;
            for addition in additions {
                if self.find(addition).is_none() {
                    let object = self.add_one(scene, &identities, addition, folder, options);
                    self.added.push((addition.clone(), object.map_err(|error| format!("{error:#}"))));
                }
            }
        }
        extended
    }

    fn add_one(
        &mut self,
        scene: &mut Scene,
        identities: &Identities,
        addition: &Addition,
        folder: &Path,
        options: &ImportOptions,
    ) -> Result<ObjectId> {
        let at = pose_of(scene, &addition.to).context("it is nowhere near the model")?.translation;
        let is_taken = |name: &str| scene.object_named(name).is_some();
        let name = if is_taken(&addition.name) {
            numbered(&addition.name, 2, is_taken)
        } else {
            addition.name.clone()
        };
        let added: u64 = scene.added().map(|(_, added)| added.model.triangles).sum();
        ensure!(added < MOST_TRIANGLES_ADDED, "more than {MOST_TRIANGLES_ADDED} triangles have been added");
        let twin = self
            .added
            .iter()
            .find_map(|(known, object)| object.clone().ok().filter(|_| known.from == addition.from));
        let original = match (&addition.from, twin) {
            (_, Some(twin)) => twin,
            (Origin::CopyOf(thing), None) => identities.find([thing].into_iter())[0]
                .with_context(|| format!("the model no longer has {:?}", thing.name))?,
            (Origin::File(file), None) => {
                let model = self.read_model(&locate(file, folder), options)?;
                return Ok(scene.add(
                    Arc::new(model.into_furniture(&name)),
                    name.as_str().into(),
                    name,
                    Pose::from_parts(at, Quat::IDENTITY),
                ));
            }
        };
        let part = scene.object(original).parts[0];
        let model = scene.model_of(part).of_object(if scene.is_added(original) { 0 } else { original });
        Ok(scene.add(
            Arc::new(model),
            name.as_str().into(),
            name,
            Pose::from_parts(at, scene.object(original).authored_pose.rotation),
        ))
    }

    fn read_model(&mut self, path: &Path, like: &ImportOptions) -> Result<crate::model::Model> {
        let (folders, keeps_image_files) = (like.allowed_folders.clone(), like.keeps_image_files);
        let options =
            ImportOptions { allowed_folders: folders, keeps_image_files, ..ImportOptions::fully_marked() };
        let mut model = import::from_file(path, &options)?;
        let size = model.model.bounds.extents().max_element();
        ensure!(!model.model.parts.is_empty() && size > 0.0, "{} has nothing in it to see", path.display());
        if size > LARGEST_ADDITION {
            let fitting = [("centimetres", 0.01), ("millimetres", 0.001)]
                .into_iter()
                .find(|(_, metres)| size * *metres as f32 <= LARGEST_FURNITURE);
            let (unit, metres) =
                fitting.with_context(|| format!("{} is {size:.0} m across", path.display()))?;
            self.remarks.push(format!(
                "{} would be {size:.0} m across, so it is taken to be in {unit}",
                path.display()
            ));
            model = import::from_file(path, &ImportOptions { metres_per_unit: Some(metres), ..options })?;
        }
        self.remarks.extend(
            model.model.warnings.iter().map(|warning| format!("warning: {}: {warning}", path.display())),
        );
        self.files.append(&mut model.files);
        Ok(model.model)
    }
}

/// How a layout in `folder` names a file: so that the two can be moved together, if it is under that folder.
pub fn name_of_file(path: &Path, folder: &Path) -> String {
    let [path, folder] = [path, folder].map(|path| std::path::absolute(path).unwrap_or(path.to_owned()));
    path.strip_prefix(folder).unwrap_or(&path).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// A layout from another computer may name a file that has been sent along beside it.
fn locate(name: &str, folder: &Path) -> PathBuf {
    let portable = name.replace('\\', "/");
    let places = [name, &portable, portable.rsplit('/').next().unwrap_or(name)].map(|name| folder.join(name));
    places.iter().find(|place| place.exists()).unwrap_or(&places[0]).clone()
}
