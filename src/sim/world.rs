//! The scene as it stands now: where each object is, and what is solid to whom.

use std::sync::Arc;

use glam::{Vec2, Vec3};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::math::{Aabb, BoundingVolume, Pose, bounds_of, yaw_of};
use crate::model::{ElementId, Model, Object, ObjectId, ObjectKind, PartId, Role};
use crate::scene::Scene;
use crate::spatial_index::SpatialIndex;

/// A scene, with the current pose and status of each of its objects, and an index for ray casts.
#[derive(Clone)]
pub struct World {
    pub scene: Scene,
    pub spatial: SpatialIndex,
    /// Where nobody may teleport to.
    pub out_of_bounds: Option<Aabb>,
    /// The elements that are drawn faintly, and that pointers pass through.
    pub see_through: Option<Arc<FxHashSet<usize>>>,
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
    pub fn new(building: impl Into<Arc<Model>>, spatial: SpatialIndex) -> Self {
        let building = building.into();
        Self {
            states: building.objects.iter().map(ObjectStatus::as_authored).collect(),
            scene: Scene::new(building),
            spatial,
            out_of_bounds: None,
            see_through: None,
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
        let is_hidden = is_hidden || self.scene.object(object).kind == ObjectKind::Veneer;
        self.revision += u64::from(self.scene.object(object).is_movable());
        for (part, transform) in self.scene.parts_at(object, &pose) {
            self.spatial.place_part(part, (!is_hidden).then_some(transform));
        }
    }

    pub fn out_of_view(&self) -> &Arc<FxHashSet<usize>> {
        self.scene.out_of_view()
    }

    pub fn set_out_of_view(&mut self, elements: FxHashSet<usize>) {
        self.scene.set_out_of_view(elements);
        self.revision += 1;
    }

    pub fn is_in_view(&self, part: PartId) -> bool {
        self.scene.is_in_view(part)
    }

    /// The elements that have these ids, in the same order. An added piece counts only while it is shown.
    pub fn elements_with(&self, ids: &[ElementId]) -> Vec<usize> {
        let (scene, wanted) = (&self.scene, FxHashSet::from_iter(ids));
        let added = scene.added().filter(|&(object, _)| self.visible_pose(object).is_some());
        let all = (0..scene.building.elements.len()).chain(added.map(|(object, _)| scene.element_of(object)));
        let by_id =
            all.map(|element| (&scene.element(element).id, element)).filter(|(id, _)| wanted.contains(id));
        let by_id = FxHashMap::from_iter(by_id);
        ids.iter().filter_map(|id| by_id.get(id).copied()).collect()
    }

    /// The elements that have these ids, and then all that they are made of, as a curtain wall is of its panes.
    pub fn elements_and_parts(&self, ids: &[ElementId]) -> Vec<usize> {
        let (elements, mut known) = (&self.scene.building.elements, FxHashSet::from_iter(ids));
        if ids.is_empty() {
            return Vec::new();
        }
        // A whole comes before its parts.
        let is_new_part = |&own: &usize| {
            elements[own].whole.as_ref().is_some_and(|whole| known.contains(whole))
                && known.insert(&elements[own].id)
        };
        self.elements_with(ids).into_iter().chain((0..elements.len()).filter(is_new_part)).collect()
    }

    /// The box round an element where it is now. `None` if it has no geometry, or is furniture that was taken away.
    pub fn element_bounds(&self, element: usize) -> Option<Aabb> {
        let scene = &self.scene;
        if element < scene.building.elements.len() && scene.element(element).role != Role::Movable {
            return scene.element(element).bounds;
        }
        let object = scene.furniture_of(element)?;
        self.visible_pose(object).map(|_| self.bounds(object))
    }

    /// The yaw, within 45° of zero, that most of the walls in a region are square to.
    pub fn wall_yaw(&self, region: &Aabb) -> f32 {
        const DEGREES: usize = 90;
        // A part with more is a plant or a scan. No more than the second number are looked at in all.
        const MAX_PART_TRIANGLES: usize = 20_000;
        const MAX_TRIANGLES: usize = 400_000;
        // Four times the yaw is the same for all four walls of a room. Each degree sums its area, and that as a
        // vector. Large faces weigh far more in the vector, so that a vase's facets do not turn a drawing by a hair.
        let (mut sums, mut seen) = ([(0.0, Vec2::ZERO); DEGREES], 0);
        for part in self.spatial.parts_in(region).filter(|&part| self.owner(part).is_none()) {
            let (mesh, transform) = self.spatial.placed_mesh(part);
            if mesh.triangles.len() > MAX_PART_TRIANGLES || seen > MAX_TRIANGLES {
                continue;
            }
            seen += mesh.triangles.len();
            for corners @ [a, b, c] in (0..mesh.triangles.len()).map(|i| mesh.corners_at(i, transform)) {
                let (normal, area) = (b - a).cross(c - a).normalize_and_length();
                if area > 0.0 && normal.y.abs() < 0.1 && bounds_of(corners).intersects(region) {
                    let degree = yaw_of(normal).to_degrees().round().rem_euclid(DEGREES as f32) as usize;
                    let (total, direction) = &mut sums[degree % DEGREES];
                    *total += area;
                    *direction += Vec2::from_angle(4.0 * yaw_of(normal)) * area * area;
                }
            }
        }
        let most = sums.into_iter().max_by(|a: &(f32, _), b| a.0.total_cmp(&b.0));
        most.map_or(0.0, |(_, sum)| sum.to_angle() / 4.0)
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
            && self.is_in_view(part)
            && self.see_through.as_ref().is_none_or(|own| !own.contains(&self.scene.part(part).element))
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
        self.is_solid(part) && self.is_in_view(part)
    }

    fn is_solid(&self, part: PartId) -> bool {
        self.is_building(part) || self.movable(part).is_some_and(|object| !self.is_carried(object))
    }

    /// Whether a part can be stood on. Small objects, such as a mug, cannot.
    pub fn bears_people(&self, part: PartId) -> bool {
        self.is_solid(part) && self.is_at_least(part, 0.6)
    }

    /// Whether a part blocks the third-person camera. Only large ones do, or it would never be still.
    pub fn stops_cameras(&self, part: PartId) -> bool {
        self.owner(part).is_none_or(|object| !self.is_carried(object))
            && self.is_at_least(part, 1.2)
            && self.is_in_view(part)
    }

    /// Whether a part blocks furniture. An open door does not, so that it neither traps nor sweeps any.
    pub fn stops_objects(&self, part: PartId) -> bool {
        self.owner(part).is_none_or(|object| match self.visible_pose(object) {
            Some(pose) => {
                self.is_solid(part)
                    || (!self.is_carried(object) && pose == self.scene.object(object).authored_pose)
            }
            None => false,
        })
    }

    fn is_at_least(&self, part: PartId, size: f32) -> bool {
        self.owner(part).is_none_or(|object| self.scene.object(object).bounds.extents().max_element() >= size)
    }
}
