//! Knows a building's elements again, after an export that has reordered, renamed, added or removed some.

use std::ops::RangeInclusive;

use glam::{Affine3A, DVec3};
use rustc_hash::{FxHashMap, FxHashSet};

use super::frame::LayoutFrame;
use crate::layout::{Addition, ElementRef, Placement};
use crate::math::{Aabb, bounds_of, rounded, union};
use crate::model::{ElementId, Model, Object, ObjectId, is_given_name};
use crate::sim::World;

/// Boxes whose middles and sizes differ by fewer metres than this are the same box.
pub const SAME_PLACE: f64 = 0.003;
/// An element that is known by its name alone may have grown or shrunk by this much.
const GROWTH: RangeInclusive<f64> = 1.0 / 1.6..=1.6;
const BOX_DECIMALS: i32 = 4;

pub struct ElementMatcher {
    /// How a layout would name each of the building's movable objects.
    elements: Vec<Option<ElementRef>>,
    /// The movable objects in the order of their middles' x, with that x.
    by_x: Vec<(f64, ObjectId)>,
    by_name: FxHashMap<String, ObjectId>,
    /// Only the ids that the file itself gives, such as IFC's GlobalIds.
    by_stated_id: FxHashMap<ElementId, ObjectId>,
}

impl ElementMatcher {
    pub fn new(building: &Model, frame: &LayoutFrame) -> Self {
        let mut namesakes: FxHashMap<&str, usize> = FxHashMap::default();
        building.objects.iter().for_each(|object| *namesakes.entry(stem(&object.name)).or_default() += 1);
        let element = |object: &Object| {
            // A node's number may change in any export.
            let is_nameless = !is_given_name(&object.name);
            let (centre, size) = box_in_layout(building, object, frame);
            let Placement { position, rotation, .. } = frame.placement(&object.authored_pose);
            let shares_name = namesakes[stem(&object.name)] > 1 || is_nameless;
            ElementRef {
                id: object.id.clone(),
                name: object.name.clone(),
                shares_name,
                centre,
                size,
                position,
                rotation,
            }
        };
        let elements: Vec<_> =
            building.objects.iter().map(|object| object.is_movable().then(|| element(object))).collect();
        let movable =
            || elements.iter().enumerate().filter_map(|(object, element)| Some((element.as_ref()?, object)));
        let mut by_x: Vec<_> = movable().map(|(element, object)| (element.centre.x, object)).collect();
        by_x.sort_by(|a, b| a.0.total_cmp(&b.0));
        let stated: FxHashSet<_> = building
            .elements
            .iter()
            .filter(|element| !element.guessed.id)
            .map(|element| &element.id)
            .collect();
        Self {
            by_stated_id: movable()
                .filter(|(element, _)| stated.contains(&element.id))
                .map(|(element, object)| (element.id.clone(), object))
                .collect(),
            by_name: movable().map(|(element, object)| (element.name.clone(), object)).collect(),
            by_x,
            elements,
        }
    }

    /// Gives `None` unless the object is one of the building's own movable objects.
    pub fn element(&self, object: ObjectId) -> Option<&ElementRef> {
        self.elements.get(object)?.as_ref()
    }

    pub fn named(&self, name: &str) -> Option<(ObjectId, &ElementRef)> {
        let &object = self.by_name.get(name)?;
        Some((object, self.element(object)?))
    }

    pub fn is_unchanged(&self, was: &ElementRef) -> bool {
        self.in_place_of(was).any(|(_, is)| stem(&is.name) == stem(&was.name))
    }

    /// The object that each is now, if any. No two get the same one, and the surest matches go first: by the file's
    /// own id, then by place and name, then by a name that no other has, then by place alone.
    pub fn find(&self, wanted: &[&ElementRef]) -> Vec<Option<ObjectId>> {
        let by_id = |was: &ElementRef| {
            Vec::from_iter(
                self.by_stated_id.get(&was.id).and_then(|&object| Some((object, self.element(object)?))),
            )
        };
        let by_place_and_name = |was: &ElementRef| -> Vec<_> {
            self.in_place_of(was).filter(|(_, is)| stem(&is.name) == stem(&was.name)).collect()
        };
        let by_name = |was: &ElementRef| {
            let is_alike = |is: &ElementRef| {
                !was.shares_name
                    && !is.shares_name
                    && GROWTH.contains(&(is.size.length() / was.size.length()))
            };
            Vec::from_iter(self.named(&was.name).filter(|(_, is)| is_alike(is)))
        };
        let by_place = |was: &ElementRef| -> Vec<_> { self.in_place_of(was).collect() };
        let (mut found, mut taken) = (vec![None; wanted.len()], FxHashSet::default());
        for candidates in [&by_id as &dyn Fn(&ElementRef) -> Vec<_>, &by_place_and_name, &by_name, &by_place]
        {
            for (found, was) in found.iter_mut().zip(wanted).filter(|(found, _)| found.is_none()) {
                let free = candidates(was).into_iter().filter(|(object, _)| !taken.contains(object));
                *found = free
                    .min_by_key(|(object, is)| (is.id != was.id, is.name != was.name, *object))
                    .map(|(object, _)| object);
                taken.extend(*found);
            }
        }
        found
    }

    /// The scene's element that a layout means, if it is there.
    pub fn find_element(&self, world: &World, wanted: &ElementRef) -> Option<usize> {
        let scene = &world.scene;
        if wanted.id.0.starts_with(Addition::ID_PREFIX) {
            let is_it = |&object: &ObjectId| {
                scene.object(object).id == wanted.id && world.visible_pose(object).is_some()
            };
            return scene
                .added()
                .map(|(object, _)| object)
                .find(is_it)
                .map(|object| scene.element_of(object));
        }
        let furniture = self.find(&[wanted])[0].map(|object| scene.element_of(object));
        furniture.or_else(|| scene.building.elements.iter().position(|element| element.id == wanted.id))
    }

    /// A new export may give the same shape another origin, as when transforms are applied. This is the placement of
    /// that origin which leaves the shape where it was put.
    pub fn for_new_origin(&self, object: ObjectId, was: &ElementRef, to: &Placement) -> Placement {
        let Some(is) = self.element(object) else { return *to };
        // An element that was only hidden or fixed stands wherever the new export has it.
        if to.position.distance(was.position) < SAME_PLACE && to.rotation.abs_diff_eq(was.rotation, 1e-4) {
            return Placement { position: is.position, rotation: is.rotation, ..*to };
        } else if !is_in_place(was, is) {
            return *to;
        }
        let turn = to.rotation.normalize() * was.rotation.normalize().inverse();
        Placement {
            position: to.position + turn * (is.position - was.position),
            rotation: turn * is.rotation,
            ..*to
        }
    }

    fn in_place_of(&self, was: &ElementRef) -> impl Iterator<Item = (ObjectId, &ElementRef)> {
        let first = self.by_x.partition_point(|&(x, _)| x < was.centre.x - SAME_PLACE);
        let near = self.by_x[first..].iter().take_while(|&&(x, _)| x <= was.centre.x + SAME_PLACE);
        near.filter_map(|&(_, object)| {
            Some((object, self.element(object).filter(|is| is_in_place(was, is))?))
        })
    }
}

/// The middle and size of the box round an object, along the layout's axes.
fn box_in_layout(building: &Model, object: &Object, frame: &LayoutFrame) -> (DVec3, DVec3) {
    let (parts, turn) =
        (object.parts.iter().map(|&part| &building.parts[part]), frame.shift.rotation().as_quat());
    let around: Aabb = if frame.shift.turn == 0.0 {
        union(parts.map(|part| part.bounds))
    } else {
        let unturn = Affine3A::from_quat(turn.inverse());
        union(parts.map(|part| bounds_of(building.meshes[part.mesh].points(&(unturn * part.transform)))))
    };
    let round = |point: DVec3| point.map(|value| rounded(value, BOX_DECIMALS));
    (round(frame.to_layout(turn * around.center())), round(around.extents().as_dvec3()))
}

fn is_in_place(was: &ElementRef, is: &ElementRef) -> bool {
    was.centre.distance(is.centre) < SAME_PLACE && was.size.distance(is.size) < SAME_PLACE
}

/// Without the number that the importer gives to a repeated name.
fn stem(name: &str) -> &str {
    let numbered = name.strip_suffix(')').and_then(|rest| rest.rsplit_once(" ("));
    numbered.filter(|(_, number)| number.parse::<u32>().is_ok()).map_or(name, |(stem, _)| stem)
}
