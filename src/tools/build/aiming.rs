//! What the main pointer is on, in the building's own terms. Every length here is in metres.

use glam::{Vec3, Vec3Swizzles};
use rapier3d::parry::query::Ray;

use crate::arrange::edited_building;
use crate::length::UnitSystem;
use crate::math::forward;
use crate::model::ElementId;
use crate::remodel::edits::EditedBuilding;
use crate::remodel::shape::Zone;
use crate::remodel::{Opening, Wall};
use crate::sim::World;
use crate::spatial_index::RayHit;
use crate::ui::Workspace;
use crate::walkthrough::Visit;

/// A pointer snaps within this share of the plan's height, or else within this angle.
const PLAN_TOLERANCE: f32 = 0.016;
const TOLERANCE_RADIANS: f32 = 0.025;
/// A floor that is this near to its storey's level, or to the foot of a wall, counts as there.
const SAME_LEVEL: f32 = 0.03;
const MAX_DISTANCE: f32 = 200.0;

/// The main pointer in one frame.
pub struct Aim<'a> {
    pub visit: &'a Visit,
    pub building: EditedBuilding<'a>,
    pub origin: Vec3,
    pub direction: Vec3,
    /// The main button and the other one are down.
    pub buttons: [bool; 2],
    /// The pointer is on a menu or a handle.
    pub is_blocked: bool,
    hit: Option<RayHit>,
    /// Where the ray enters a building that is cut open.
    entry: Option<Vec3>,
    /// The level of the storey that is being worked on.
    level: f32,
    plan_height: Option<f32>,
    units: UnitSystem,
}

/// A wall, an opening or another element.
#[derive(Clone, Debug)]
pub struct Subject {
    pub id: ElementId,
    /// Where it was pointed at, and the way to the side that it was seen from.
    pub point: Vec3,
    pub front: Vec3,
    /// The room whose floor it is.
    pub room: Option<ElementId>,
}

impl<'a> Aim<'a> {
    pub fn of(workspace: &'a Workspace) -> Option<Self> {
        let (visit, visitor) = (workspace.visit(), workspace.visitor());
        let (pointer, world, dollhouse) = (visitor.aim?, visit.world(), visitor.dollhouse.as_ref());
        let (origin, direction, model) =
            (pointer.pose.translation, forward(&pointer.pose), &world.scene.building);
        let storey = dollhouse
            .map_or_else(|| model.storey_at(visitor.feet().y), |own| own.cuts.storey(&model.storeys));
        Some(Self {
            visit,
            building: edited_building(world, visit.arrangement()),
            buttons: [pointer.drag, pointer.rotate],
            is_blocked: pointer.is_blocked,
            hit: pointer.cast(world),
            entry: pointer
                .within
                .filter(|[near, far]| near < far)
                .map(|[near, _]| origin + direction * (near + 0.01)),
            level: model.storeys[storey].elevation,
            plan_height: dollhouse.and_then(|own| own.plan).map(|view| view.height),
            units: workspace.settings.units,
            origin,
            direction,
        })
    }

    pub fn world(&self) -> &'a World {
        self.visit.world()
    }

    /// How far from a point the pointer may be, and still snap to it.
    pub fn tolerance_at(&self, point: Vec3) -> f32 {
        self.plan_height.map_or_else(
            || (TOLERANCE_RADIANS * point.distance(self.origin)).clamp(0.04, 0.35),
            |own| own * PLAN_TOLERANCE,
        )
    }

    /// Rounds a length to as fine a step as can be pointed at.
    pub fn rounded_at(&self, point: Vec3, length: f32) -> f32 {
        let step = self.units.step(self.tolerance_at(point) < 0.1);
        (length / step).round() * step
    }

    /// Where the ray meets a level. The plan is to scale at its cut, so there it goes straight down from that.
    pub fn at_height(&self, height: f32) -> Option<Vec3> {
        let distance = (height - self.origin.y) / self.direction.y;
        let in_plan = self.entry.filter(|_| self.plan_height.is_some()).map(|entry| entry.with_y(height));
        in_plan.or((0.0..MAX_DISTANCE).contains(&distance).then(|| self.origin + self.direction * distance))
    }

    /// The point of the floor that is pointed at, or that is under a wall or a thing that is.
    pub fn on_floor(&self) -> Option<Vec3> {
        let point = match self.entry {
            Some(_) => self.at_height(self.level)?,
            None => self.hit.map(|hit| hit.point).or_else(|| self.at_height(self.level))?,
        };
        Some(point.with_y(self.floor_under(
            point + self.hit.map_or(Vec3::ZERO, |hit| hit.normal.with_y(0.0) * 0.1),
            self.level,
        )))
    }

    /// The height of the floor at a point, which is `usual` unless the floor is plainly elsewhere.
    pub fn floor_under(&self, point: Vec3, usual: f32) -> f32 {
        const MAX_STEP: f32 = 0.45;
        let (world, from) = (self.world(), point.with_y(usual + MAX_STEP));
        let floor =
            world.spatial.cast_ray(from, Vec3::NEG_Y, 2.0 * MAX_STEP, |part| world.owner(part).is_none());
        floor
            .filter(|hit| (hit.point.y - usual).abs() > SAME_LEVEL && hit.normal.y > 0.9)
            .map_or(usual, |hit| hit.point.y)
    }

    /// The level of the floor before a wall, at a point of that.
    pub fn floor_before(&self, wall: &Zone, subject: &Subject) -> f32 {
        let usual = if (wall.bounds.mins.y - self.level).abs() < 0.6 {
            wall.bounds.mins.y.max(self.level)
        } else {
            self.level
        };
        self.floor_under(subject.point + subject.front * (wall.size().z + 0.1), usual.max(wall.bounds.mins.y))
    }

    /// The wall that is pointed at, and where.
    pub fn wall(&self) -> Option<(&'a Wall, Subject)> {
        let survey = self.building.survey;
        let in_cut = self
            .entry
            .and_then(|point| Some((survey.wall_at(point, self.tolerance_at(point) / 2.0)?, point)));
        let (wall, point) = in_cut.filter(|(wall, _)| wall.fault.is_none()).or_else(|| {
            let hit = self.hit.filter(|hit| self.world().owner(hit.part).is_none())?;
            let own = survey.wall(&self.world().scene.element(self.world().scene.part(hit.part).element).id);
            Some((
                own.or_else(|| {
                    survey
                        .wall_at(hit.point, 0.0)
                        .filter(|own| own.fault.is_none() && hit.normal.y.abs() < 0.5)
                })?,
                hit.point,
            ))
        })?;
        Some((wall, self.subject_in(&wall.id, &wall.zone, point)))
    }

    fn subject_in(&self, id: &ElementId, zone: &Zone, point: Vec3) -> Subject {
        let from = if self.plan_height.is_some() { point } else { self.origin };
        Subject {
            id: id.clone(),
            point,
            front: zone.normal() * (from - zone.centre()).dot(zone.normal()).signum(),
            room: None,
        }
    }

    /// The opening whose hole the ray goes through, or whose door or window it meets.
    pub fn opening(&self) -> Option<(&'a Opening, Subject)> {
        let (survey, reach) =
            (self.building.survey, self.hit.map_or(MAX_DISTANCE, |hit| hit.distance + 0.02));
        let crossing = |opening: &'a Opening| {
            let zone = &opening.zone;
            if let Some(entry) = self.entry.filter(|_| self.plan_height.is_some()) {
                let is_on_storey = (self.level - 0.5..self.level + 2.2).contains(&zone.bounds.mins.y);
                let is_over = zone
                    .grown(Vec3::Z * self.tolerance_at(entry) / 2.0)
                    .contains(entry.with_y(zone.centre().y));
                return (is_on_storey && is_over).then_some((opening, entry));
            }
            let start = self.entry.map_or(0.0, |entry| entry.distance(self.origin));
            let (near, far) = zone
                .bounds
                .clip_ray_parameters(&Ray::new(zone.local(self.origin), zone.local(self.direction)))?;
            (near.max(start) < reach.min(far) && near > 0.0)
                .then(|| (opening, self.origin + self.direction * near.max(start)))
        };
        let met = self.hit.and_then(|hit| Some((survey.opening(&self.element_id(&hit))?, hit.point)));
        let through = survey
            .openings
            .iter()
            .filter_map(crossing)
            .min_by_key(|(_, point)| point.distance(self.origin).to_bits());
        through.or(met).map(|(opening, point)| (opening, self.subject_in(&opening.id, &opening.zone, point)))
    }

    fn element_id(&self, hit: &RayHit) -> ElementId {
        self.world().scene.element(self.world().scene.part(hit.part).element).id.clone()
    }

    pub fn subject(&self) -> Option<Subject> {
        self.opening().map(|(_, own)| own).or_else(|| self.wall().map(|(_, own)| own)).or_else(|| {
            let hit = self.hit?;
            let room = self
                .building
                .model
                .room_at(hit.point + Vec3::Y * 0.1)
                .filter(|room| (hit.point.y - room.bounds().mins.y).abs() < 0.1);
            let front = if hit.normal.xz().length() > 0.5 { hit.normal } else { Vec3::Y };
            Some(Subject {
                id: self.element_id(&hit),
                point: hit.point,
                front,
                room: room.map(|room| room.id.clone()),
            })
        })
    }
}
