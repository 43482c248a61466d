//! The scene as it stands now: where each object is, and what is solid to whom.

use std::sync::Arc;

use glam::Vec3;

use crate::math::{Aabb, Pose};
use crate::model::{ElementId, Model};
use crate::model::{Object, ObjectId, ObjectKind, PartId};
use crate::scene::Scene;
use crate::spatial_index::SpatialIndex;

/// A scene, with the current pose and status of each of its objects, and an index for ray casts.
#[derive(Clone)]
pub struct World {
    pub scene: Scene,
    pub spatial: SpatialIndex,
    /// Where nobody may teleport to.
    pub out_of_bounds: Option<Aabb>,
    /// How far through the current fixed step the frame is, from 0 to 1.
    pub step_fraction: f32,

    /// Counts up whenever furniture is moved, taken up, let go, hidden or fixed.
    pub revision: u64,
    states: Vec<ObjectStatus>,

    /// Objects that moved during the current step.
    moved_this_step: Vec<ObjectId>,
}

/// What can change about an object.
#[derive(Clone, Copy)]
struct ObjectStatus {
    pose: Pose,
    /// Its pose at the start of the current step.
    previous_pose: Pose,
    is_carried: bool,
    is_pickable: bool,
    /// The user has marked it as part of the building.
    is_fixed: bool,
    is_hidden: bool,
}

impl ObjectStatus {
    fn as_authored(object: &Object) -> Self {
        let pose = object.authored_pose;
        Self {
            pose,
            previous_pose: pose,
            is_carried: false,
            is_pickable: true,
            is_fixed: false,
            is_hidden: false,
        }
    }
}

impl World {
    /// The building as authored. `spatial` is the index of its parts.
    pub fn new(building: Model, spatial: SpatialIndex) -> Self {
        Self {
            states: building.objects.iter().map(ObjectStatus::as_authored).collect(),
            scene: Scene::new(Arc::new(building)),
            spatial,
            out_of_bounds: None,
            revision: 0,
            step_fraction: 0.0,
            moved_this_step: Vec::new(),
        }
    }

    /// Adds a model of one object. It is hidden until it is placed.
    pub fn add(&mut self, model: Arc<Model>, id: ElementId, name: String, pose: Pose) -> ObjectId {
        self.spatial.add_parts(&model);
        let object = self.scene.add(model, id, name, pose);
        self.states
            .push(ObjectStatus { is_hidden: true, ..ObjectStatus::as_authored(self.scene.object(object)) });
        object
    }

    /// `None` while it is hidden.
    pub fn visible_pose(&self, object: ObjectId) -> Option<Pose> {
        (!self.states[object].is_hidden).then(|| self.pose(object))
    }

    pub fn set_hidden(&mut self, object: ObjectId, is_hidden: bool) {
        if std::mem::replace(&mut self.states[object].is_hidden, is_hidden) != is_hidden {
            self.update_spatial_index(object);
        }
    }

    fn update_spatial_index(&mut self, object: ObjectId) {
        let ObjectStatus { pose, is_hidden, .. } = self.states[object];
        self.revision += u64::from(self.scene.object(object).is_movable());
        for (part, transform) in self.scene.parts_at(object, &pose) {
            self.spatial.place_part(part, (!is_hidden).then_some(transform));
        }
    }

    pub fn pose(&self, object: ObjectId) -> Pose {
        self.states[object].pose
    }

    /// Where an object is drawn: between its poses at the last two fixed steps.
    pub fn drawn_pose(&self, object: ObjectId) -> Pose {
        let ObjectStatus { pose, previous_pose: earlier, .. } = self.states[object];
        if pose == earlier { pose } else { earlier.lerp(&pose, self.step_fraction) }
    }

    pub fn bounds(&self, object: ObjectId) -> Aabb {
        self.scene.object(object).bounds.transform_by(&self.pose(object))
    }

    pub fn begin_step(&mut self) {
        for object in self.moved_this_step.drain(..) {
            self.states[object].previous_pose = self.states[object].pose;
        }
    }

    /// Moves an object over the current step.
    pub fn move_over_step(&mut self, object: ObjectId, pose: Pose) {
        if self.states[object].pose != pose {
            self.states[object].pose = pose;
            self.moved_this_step.push(object);
            self.update_spatial_index(object);
        }
    }

    /// Moves an object at once.
    pub fn set_pose(&mut self, object: ObjectId, pose: Pose) {
        self.move_over_step(object, pose);
        self.states[object].previous_pose = pose;
    }

    pub fn set_carried(&mut self, object: ObjectId, is_carried: bool) {
        self.states[object].is_carried = is_carried;
        self.revision += 1;
    }

    pub fn is_carried(&self, object: ObjectId) -> bool {
        self.states[object].is_carried
    }

    pub fn set_pickable(&mut self, object: ObjectId, is_pickable: bool) {
        self.states[object].is_pickable = is_pickable;
    }

    pub fn is_pickable(&self, object: ObjectId) -> bool {
        self.states[object].is_pickable
    }

    pub fn set_fixed(&mut self, object: ObjectId, is_fixed: bool) {
        self.revision +=
            u64::from(std::mem::replace(&mut self.states[object].is_fixed, is_fixed) != is_fixed);
    }

    pub fn is_fixed(&self, object: ObjectId) -> bool {
        self.states[object].is_fixed
    }

    /// Whether pointers hit a part. They pass through what is overhead, since it may not be drawn.
    pub fn stops_rays(&self, part: PartId) -> bool {
        self.owner(part).is_none_or(|object| self.scene.object(object).kind != ObjectKind::Overhead)
    }

    pub fn owner(&self, part: PartId) -> Option<ObjectId> {
        self.scene.part(part).owner
    }

    /// The movable object that a part belongs to.
    pub fn movable(&self, part: PartId) -> Option<ObjectId> {
        self.owner(part).filter(|&object| self.scene.object(object).is_movable() && !self.is_fixed(object))
    }

    /// The movable object that a point is deep inside: the first that it meets on every side.
    pub fn surrounding(&self, point: Vec3) -> Option<ObjectId> {
        let first = |way| {
            self.movable(self.spatial.cast_ray(point, way, 2.0, |part| self.movable(part).is_some())?.part)
        };
        first(Vec3::X).filter(|&object| {
            [Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z].into_iter().all(|way| first(way) == Some(object))
        })
    }

    /// Whether a part is structure, or belongs to an object that the user has fixed.
    pub fn is_building(&self, part: PartId) -> bool {
        self.owner(part).is_none_or(|object| self.is_fixed(object))
    }

    /// Whether a part blocks a body. Doors never do, since they open, and nor does what is carried.
    pub fn stops_people(&self, part: PartId) -> bool {
        self.is_building(part) || self.movable(part).is_some_and(|object| !self.is_carried(object))
    }

    /// Whether a part can be stood on. Small objects, such as a mug, cannot.
    pub fn bears_people(&self, part: PartId) -> bool {
        self.stops_people(part) && self.is_at_least(part, 0.6)
    }

    /// Whether a part blocks the third-person camera. Only large ones do, or it would never be still.
    pub fn stops_cameras(&self, part: PartId) -> bool {
        self.owner(part).is_none_or(|object| !self.is_carried(object)) && self.is_at_least(part, 1.2)
    }

    /// Whether a part blocks furniture. An open door does not, so that it neither traps nor sweeps any.
    pub fn stops_objects(&self, part: PartId) -> bool {
        self.owner(part).is_none_or(|object| match self.visible_pose(object) {
            Some(pose) => {
                self.stops_people(part)
                    || (!self.is_carried(object) && pose == self.scene.object(object).authored_pose)
            }
            None => false,
        })
    }

    fn is_at_least(&self, part: PartId, size: f32) -> bool {
        self.owner(part).is_none_or(|object| self.scene.object(object).bounds.extents().max_element() >= size)
    }
}
