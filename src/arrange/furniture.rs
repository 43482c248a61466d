//! The models of what a layout adds: copies of the building's objects, and files.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use glam::Vec3;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::import::{Import, ImportOptions};
use crate::layout::{Addition, AdditionSource, Alternative, unused_name};
use crate::library;
use crate::math::Pose;
use crate::model::{ElementId, Model, ObjectId};
use crate::sim::World;

/// A model that is more than this many metres across is not in metres, as glTF says it should be.
const LARGEST_ADDITION: f32 = 12.0;
/// Such a model is taken to be in the first unit that makes it no larger than this.
const LARGEST_FURNITURE: f32 = 4.0;

/// Each model is made once, and all the additions that show it share it.
#[derive(Default)]
pub struct FurnitureModels {
    /// The copies, by the building's object that each is made from.
    copies: FxHashMap<ObjectId, Arc<Model>>,
    /// The stretched models, by the address of the original, which is kept here too, and by the size's bits.
    resized: FxHashMap<(usize, [u32; 3]), [Arc<Model>; 2]>,
    /// The world's object for each addition that has been shown, by its id, its name and its model's address.
    objects: FxHashMap<(ElementId, String, usize), ObjectId>,
    /// The id of the object that has each name, among so many of the world's first objects.
    names: FxHashMap<String, ElementId>,
    named_objects: usize,
}

impl FurnitureModels {
    pub fn copy_of(&mut self, building: &Model, object: ObjectId) -> Arc<Model> {
        self.copies.entry(object).or_insert_with(|| Arc::new(building.of_object(object))).clone()
    }

    pub fn resized(&mut self, model: Arc<Model>, size: Vec3) -> Arc<Model> {
        let key = (Arc::as_ptr(&model).addr(), size.to_array().map(f32::to_bits));
        self.resized.entry(key).or_insert_with(|| [model.resized(size).into(), model])[0].clone()
    }

    /// Puts an addition in the world, the first time that it is asked for.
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
                let new = (self.named_objects..world.scene.object_count()).map(|own| world.scene.object(own));
                self.names.extend(new.map(|own| (own.name.clone(), own.id.clone())));
                self.named_objects = world.scene.object_count();
                let is_taken = |name: &str| self.names.get(name).is_some_and(|id| *id != addition.id);
                let name = unused_name(&addition.name, is_taken);
                world.add(model.clone(), addition.id.clone(), name, pose)
            })
    }
}

/// Makes a piece of furniture of a file. `messages` gets what the user should be told of it.
pub fn read_furniture(import: Import, name: &str, messages: &mut Vec<String>) -> Result<Model> {
    let path = import.path.clone().unwrap_or_default();
    let (path, options) = (path.display(), ImportOptions::fully_marked());
    let mut model = import.clone().complete(Vec::new(), &options)?.model;
    let size = model.bounds.extents().max_element();
    ensure!(!model.parts.is_empty() && size > 0.0, "{path} has nothing in it to see");
    if size > LARGEST_ADDITION {
        let mut units = [("centimetres", 0.01), ("millimetres", 0.001)].into_iter();
        let fitting = units.find(|(_, metres)| size * *metres as f32 <= LARGEST_FURNITURE);
        let (unit, metres) = fitting.with_context(|| format!("{path} is {size:.0} m across"))?;
        messages.push(format!("{path} would be {size:.0} m across, so it is taken to be in {unit}"));
        let metres_per_unit = Some(metres * model.units.metres_per_unit);
        model = import.complete(Vec::new(), &ImportOptions { metres_per_unit, ..options })?.model;
    }
    messages.extend(model.warnings.iter().map(|warning| format!("warning: {path}: {warning}")));
    Ok(model.into_furniture(name))
}

/// The models of an alternative's pieces from the library, made on all cores. They are shared for as long as they are held.
pub fn library_models(alternative: &Alternative, is_drawn: bool) -> Vec<Arc<Model>> {
    let variants = alternative.additions.iter().filter_map(|own| match &own.from {
        AdditionSource::Library(name) => {
            Some(((name, own.style, own.size.map(|size| size.to_array().map(f32::to_bits))), own.size))
        }
        AdditionSource::CopyOf(_) | AdditionSource::File(_) => None,
    });
    let models = FxHashMap::from_iter(variants)
        .into_par_iter()
        .filter_map(|((name, style, _), size)| Some(library::piece(name)?.model(style, size)));
    models.inspect(|model| _ = is_drawn.then(|| model.prepared())).collect()
}
