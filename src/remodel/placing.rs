//! Converts between a layout's building work and the model that it is done to.

use std::sync::Arc;

use anyhow::Result;
use glam::{DVec3, Vec2, Vec3};

use super::shape::Zone;
use super::survey::{Opening, Survey, Wall};
use crate::layout::{BuildingChange, Built, Construction, ElementRef, OpeningKind, Shift};
use crate::math::{Aabb, rounded};
use crate::model::{ElementId, Model};

/// A layout keeps building work to a tenth of a millimetre.
const DECIMALS: i32 = 4;
/// What has no id of its file's own is known again by a box that is within this many metres of its old one.
const SAME_PLACE: f32 = 0.05;

#[derive(Clone)]
pub struct Placing {
    pub model: Arc<Model>,
    pub shift: Shift,
}

pub fn length_in_layout(metres: f32) -> f64 {
    rounded(metres, DECIMALS)
}

impl Placing {
    pub fn point(&self, in_layout: DVec3) -> Result<Vec3> {
        self.model.to_local(self.shift.apply(in_layout))
    }

    pub fn vector(&self, in_layout: DVec3) -> Vec3 {
        (self.shift.rotation() * in_layout).as_vec3()
    }

    pub fn point_in_layout(&self, point: Vec3) -> DVec3 {
        self.shift.undo(self.model.to_scene(point)).map(|part| rounded(part, DECIMALS))
    }

    pub fn vector_in_layout(&self, vector: Vec3) -> DVec3 {
        (self.shift.rotation().inverse() * vector.as_dvec3()).map(|part| rounded(part, DECIMALS))
    }

    /// How a layout names a wall, an opening or an element that has these bounds.
    pub fn reference(&self, id: &ElementId, name: &str, bounds: &Aabb) -> ElementRef {
        let (centre, size) = (self.point_in_layout(bounds.center()), bounds.extents().as_dvec3());
        let size = size.map(|side| rounded(side, DECIMALS));
        ElementRef { name: name.into(), centre, position: centre, size, ..ElementRef::of(id.clone()) }
    }

    /// Whether the model itself is now as a change would have it. `id` is what the change is to.
    pub fn has_taken_up(&self, survey: &Survey, id: &ElementId, change: &BuildingChange) -> bool {
        const SAME: f32 = 0.005;
        let Ok(was) = self.point(change.element.centre) else { return false };
        match (survey.wall(id), survey.opening(id).zip(change.opening)) {
            _ if change.removed => false,
            (Some(Wall { zone, .. }), _) => {
                (was + self.vector(change.pushed) - zone.centre()).dot(zone.normal()).abs() < SAME
            }
            (_, Some((Opening { zone, .. }, hole))) => {
                let (size, is_moved) =
                    (Vec2::new(hole.width as f32, hole.height as f32), was.distance(zone.centre()) > SAME);
                let is_resized = zone.world_bounds().extents().distance(change.element.size.as_vec3()) > SAME;
                let is_in_place = |at| zone.local(at - zone.foot()).truncate().length() < SAME;
                (is_moved || is_resized)
                    && zone.size().truncate().distance(size) < SAME
                    && self.point(hole.at).is_ok_and(is_in_place)
            }
            (None, None) => false,
        }
    }

    /// Whether the model itself now has something that the layout builds.
    pub fn has_built(&self, survey: &Survey, built: &Built) -> bool {
        let is_at =
            |point, height: f32| self.point(point).is_ok_and(|point| (point.y - height).abs() < SAME_PLACE);
        match built.is {
            Construction::Storey { at } => {
                self.model.stated_storeys.iter().any(|own| own.name == built.name && is_at(at, own.elevation))
            }
            Construction::Opening { kind: OpeningKind::Plain, hole, .. } => {
                self.point(hole.at).is_ok_and(|at| {
                    survey.openings.iter().any(|own| {
                        own.zone.foot().distance(at) < SAME_PLACE
                            && own.elements.is_empty()
                            && (own.zone.size().x - hole.width as f32).abs() < SAME_PLACE
                    })
                })
            }
            _ => self.model.elements.iter().any(|element| element.id == built.id),
        }
    }

    /// The id that an authored wall, opening or element has now, if this export still has it.
    pub fn find(&self, survey: &Survey, was: &ElementRef) -> Option<ElementId> {
        let centre = self.point(was.centre).ok();
        let is_in_place = |bounds: &Aabb| {
            centre.is_some_and(|centre| centre.distance(bounds.center()) < SAME_PLACE)
                && (bounds.extents().length() - was.size.length() as f32).abs() < 2.0 * SAME_PLACE
        };
        let walls = survey.walls.iter().map(|wall| (&wall.id, &wall.zone));
        let zones = walls.chain(survey.openings.iter().map(|opening| (&opening.id, &opening.zone)));
        let elements = self.model.elements.iter().map(|element| (&element.id, element.bounds));
        let all = zones.map(|(id, zone): (_, &Zone)| (id, Some(zone.world_bounds()))).chain(elements);
        let by_place = || all.clone().find(|(_, bounds)| bounds.as_ref().is_some_and(is_in_place));
        all.clone().find(|(id, _)| **id == was.id).or_else(by_place).map(|(id, _)| id.clone())
    }
}
