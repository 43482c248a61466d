//! A building together with the furniture that has been added to it.
//!
//! Elements, objects and parts are numbered through the whole scene: the building's first, then each addition's. Adding
//! changes no earlier number, so whatever was worked out for the building, such as its light, still holds.

use std::sync::Arc;

use glam::Affine3A;
use rustc_hash::FxHashSet;

use crate::math::{Pose, bounds_of};
use crate::model::prepared::PreparedMesh;
use crate::model::{
    Element, ElementId, Lamp, Material, Mesh, Model, Object, ObjectId, Part, PartId, lamps_of,
};

/// All that is drawn, lit and walked into. It only ever grows: an addition that is undone stays, with no pose.
///
/// A clone shares every model, and costs a pointer for each addition.
#[derive(Clone)]
pub struct Scene {
    /// The building as authored.
    pub building: Arc<Model>,
    /// The building with its finishes, as it is drawn and lit.
    pub finished_building: Arc<Model>,
    /// Counts up whenever a part's finish changes, or what is out of view.
    pub finish_revision: u64,
    /// The elements that the user has hidden for now. They are neither drawn nor traced, and still bear people and furniture.
    out_of_view: Arc<FxHashSet<usize>>,
    added: Vec<Arc<AddedObject>>,
}

/// One piece of added furniture, with its object, parts and lamps as the scene numbers and places them.
#[derive(Clone)]
pub struct AddedObject {
    /// The piece's model has one object, which owns all its parts. Copies of a piece share it.
    pub authored: Arc<Model>,
    /// The piece's model with its finishes.
    pub model: Arc<Model>,
    /// The number in the scene of its model's first part. The others follow it.
    pub first_part: PartId,
    element: Element,
    object: Object,
    parts: Vec<Part>,
    lamps: Vec<Lamp>,
}

impl Scene {
    pub fn new(building: Arc<Model>) -> Self {
        Self {
            finished_building: building.clone(),
            building,
            finish_revision: 0,
            out_of_view: Arc::default(),
            added: Vec::new(),
        }
    }

    /// Adds a model of one object. `pose` becomes that object's authored pose in this scene.
    pub fn add(&mut self, model: Arc<Model>, id: ElementId, name: String, pose: Pose) -> ObjectId {
        let (object, first_part, element) = (self.object_count(), self.part_count(), self.element_count());
        let (owner, to_scene) = (Some(object), model.objects[0].transform_at(&pose));
        let parts = model.parts.iter().map(|part| {
            let transform = to_scene * part.transform;
            let bounds = bounds_of(model.meshes[part.mesh].points(&transform));
            Part { transform, bounds, owner, element, ..*part }
        });
        let lamps = model.lamps.iter().map(|lamp| Lamp {
            position: to_scene.transform_point3(lamp.position),
            direction: to_scene.transform_vector3(lamp.direction),
            owner,
            ..*lamp
        });
        let part_ids = (first_part..first_part + model.parts.len()).collect();
        self.added.push(Arc::new(AddedObject {
            element: Element { id: id.clone(), name: name.as_str().into(), ..model.elements[0].clone() },
            object: Object { id, name, authored_pose: pose, parts: part_ids, ..model.objects[0].clone() },
            parts: parts.collect(),
            lamps: lamps.collect(),
            first_part,
            authored: model.clone(),
            model,
        }));
        object
    }

    /// Replaces the finishes of an addition, or with `None` of the building. `model` is a copy of the authored one.
    pub fn set_finished(&mut self, addition: Option<ObjectId>, model: Arc<Model>) {
        self.finish_revision += 1;
        let Some(object) = addition else { return self.finished_building = model };
        let added = Arc::make_mut(&mut self.added[object - self.building.objects.len()]);
        added.parts.iter_mut().zip(&model.parts).for_each(|(part, own)| part.material = own.material);
        for (lamp, own) in added.lamps.iter_mut().zip(&model.lamps) {
            (lamp.candela, lamp.waits_for_dusk) = (own.candela, own.waits_for_dusk);
        }
        added.model = model;
    }

    /// Whether any of the building's own parts has a finish, or anything is out of view.
    pub fn is_refinished(&self) -> bool {
        !Arc::ptr_eq(&self.building, &self.finished_building) || !self.out_of_view.is_empty()
    }

    pub fn out_of_view(&self) -> &Arc<FxHashSet<usize>> {
        &self.out_of_view
    }

    pub fn set_out_of_view(&mut self, elements: FxHashSet<usize>) {
        if elements != *self.out_of_view {
            (self.out_of_view, self.finish_revision) = (elements.into(), self.finish_revision + 1);
        }
    }

    pub fn is_in_view(&self, part: PartId) -> bool {
        self.out_of_view.is_empty() || !self.out_of_view.contains(&self.part(part).element)
    }

    /// What a part is made of under any finish.
    pub fn authored_material_of(&self, part: PartId) -> &Material {
        let (model, first_part) = match part < self.building.parts.len() {
            true => (&self.building, 0),
            false => (&self.addition_with(part).authored, self.addition_with(part).first_part),
        };
        &model.materials[model.parts[part - first_part].material]
    }

    pub fn element_count(&self) -> usize {
        self.building.elements.len() + self.added.len()
    }

    pub fn element(&self, element: usize) -> &Element {
        let of_building = &self.building.elements;
        of_building.get(element).unwrap_or_else(|| &self.added[element - of_building.len()].element)
    }

    /// The element that an object is, or is a leaf of.
    pub fn element_of(&self, object: ObjectId) -> usize {
        self.part(self.object(object).parts[0]).element
    }

    /// The object that an element is, if it can be moved.
    pub fn furniture_of(&self, element: usize) -> Option<ObjectId> {
        let object = match element.checked_sub(self.building.elements.len()) {
            Some(addition) => self.building.objects.len() + addition,
            None => (0..self.building.objects.len()).find(|&object| self.element_of(object) == element)?,
        };
        self.object(object).is_movable().then_some(object)
    }

    /// Each addition with the number of its object, in the order in which they were added.
    pub fn added(&self) -> impl Iterator<Item = (ObjectId, &AddedObject)> {
        (self.building.objects.len()..).zip(self.added.iter().map(|added| &**added))
    }

    pub fn is_added(&self, object: ObjectId) -> bool {
        object >= self.building.objects.len()
    }

    pub fn object_count(&self) -> usize {
        self.building.objects.len() + self.added.len()
    }

    pub fn part_count(&self) -> usize {
        self.added.last().map_or(self.building.parts.len(), |last| last.first_part + last.parts.len())
    }

    pub fn object(&self, object: ObjectId) -> &Object {
        let of_building = &self.building.objects;
        of_building.get(object).unwrap_or_else(|| &self.added[object - of_building.len()].object)
    }

    pub fn objects(&self) -> impl Iterator<Item = &Object> + Clone {
        self.building.objects.iter().chain(self.added.iter().map(|added| &added.object))
    }

    pub fn object_named(&self, name: &str) -> Option<ObjectId> {
        self.objects().position(|object| object.name == name)
    }

    /// The part's mesh, material and node are indices into its own model, which [`Self::model_of`] gives.
    /// For an addition this is a binary search, so look a part up once and not for each triangle.
    pub fn part(&self, part: PartId) -> &Part {
        self.finished_building.parts.get(part).unwrap_or_else(|| {
            let added = self.addition_with(part);
            &added.parts[part - added.first_part]
        })
    }

    pub fn parts(&self) -> impl Iterator<Item = &Part> + Clone {
        self.finished_building.parts.iter().chain(self.added.iter().flat_map(|added| &added.parts))
    }

    /// The building, or the model of the addition that the part belongs to, with its finishes.
    pub fn model_of(&self, part: PartId) -> &Arc<Model> {
        if part < self.building.parts.len() {
            &self.finished_building
        } else {
            &self.addition_with(part).model
        }
    }

    pub fn mesh_of(&self, part: PartId) -> &Arc<Mesh> {
        &self.model_of(part).meshes[self.part(part).mesh]
    }

    /// This call prepares the part's whole model if nothing has yet, which is slow.
    pub fn prepared_mesh_of(&self, part: PartId) -> &Arc<PreparedMesh> {
        &self.model_of(part).prepared().meshes[self.part(part).mesh]
    }

    pub fn material_of(&self, part: PartId) -> &Material {
        &self.model_of(part).materials[self.part(part).material]
    }

    /// Every lamp, where it is when its owner is at its authored pose.
    pub fn lamps(&self) -> impl Iterator<Item = &Lamp> {
        self.finished_building.lamps.iter().chain(self.added.iter().flat_map(|added| &added.lamps))
    }

    /// Whether an element gives light.
    pub fn is_lamp(&self, element: usize) -> bool {
        match element.checked_sub(self.building.elements.len()) {
            Some(addition) => !self.added[addition].lamps.is_empty(),
            None => !lamps_of(&self.building, element).is_empty(),
        }
    }

    /// The parts of an object, each with its transform when the object is at `pose`.
    pub fn parts_at(&self, object: ObjectId, pose: &Pose) -> impl Iterator<Item = (PartId, Affine3A)> {
        let object = self.object(object);
        let motion = object.transform_at(pose);
        object.parts.iter().map(move |&part| (part, motion * self.part(part).transform))
    }

    /// Where each object is before anything is arranged. An added one is not there yet, and has `None`.
    pub fn authored_poses(&self) -> impl Iterator<Item = Option<Pose>> {
        self.objects().enumerate().map(|(i, object)| (!self.is_added(i)).then_some(object.authored_pose))
    }

    fn addition_with(&self, part: PartId) -> &AddedObject {
        &self.added[self.added.partition_point(|added| added.first_part <= part) - 1]
    }
}
