//! The building cut open and seen whole: orbited at a desk, or standing on a table in a headset.

use glam::{Quat, Vec2, Vec3};
use rapier3d::parry::query::Ray;

use super::body::Body;
use super::drag::Pointer;
use super::input::{Input, Mouse, RIGHT, Tracking};
use super::world::World;
use crate::math::{Aabb, Pose, forward, heading, horizontal, looking, on_ground, yaw_pitch};
use crate::model::Storey;

/// A storey is cut this many metres above its floor, through its windows and doors.
const CUT_ABOVE_FLOOR: f32 = 1.5;
const MIN_CUT_ABOVE_FLOOR: f32 = 0.1;
/// The length of the model's longer side on the table, in metres.
const SIZE_ON_TABLE: f32 = 1.0;
/// How far the table's middle is in front of the wearer, in metres.
const TABLE_DISTANCE: f32 = 0.9;
/// How far its top is below their eyes, in metres.
const TABLE_BELOW_EYES: f32 = 0.8;
/// The limits of the orbit's pitch, in radians.
const MIN_PITCH: f32 = -1.55;
const MAX_PITCH: f32 = -0.1;
/// A press that moves further than this, in halves of the window's height, orbits and is no click.
const CLICK_TOLERANCE: f32 = 0.02;
/// Radians of orbit for a drag of half the window's height.
const ORBIT_SENSITIVITY: f32 = 2.2;

/// A view of the whole building from outside, with everything above a level cut removed.
pub struct Dollhouse {
    /// In the scene's metres.
    pub cut_height: f32,
    /// What is pointed at.
    pub cursor: Option<DollhouseCursor>,
    /// `Some` in a headset.
    pub table: Option<Tabletop>,
    extent: Aabb,
    yaw: f32,
    pitch: f32,
    distance: f32,
    pan: Vec3,
    mouse_cursor: Option<Vec2>,
    /// How far the cursor has moved since the button went down.
    drag_distance: Option<f32>,
    was_down: bool,
}

/// The point of the dollhouse that a pointer's ray hits.
#[derive(Clone, Copy)]
pub struct DollhouseCursor {
    pub point: Vec3,
    /// Where a click would put the feet.
    pub landing: Option<Vec3>,
}

/// The virtual table that the dollhouse stands on in a headset.
#[derive(Clone, Copy)]
pub struct Tabletop {
    /// The middle of its top, in the play area.
    pub top: Vec3,
    /// The scene's metres in a real one.
    pub scale: f32,
}

impl Dollhouse {
    /// Cut through the storey that the feet are in, and seen the way that they face.
    pub fn new(world: &World, feet: Vec3, yaw: f32) -> Self {
        let building = &world.scene.building;
        let extent = building.rooms_bounds;
        Self {
            cut_height: building.storeys[building.storey_at(feet.y)].elevation + CUT_ABOVE_FLOOR,
            cursor: None,
            table: None,
            extent,
            yaw,
            pitch: -0.95,
            distance: (0.92 * horizontal(extent.extents()).length()).max(0.2),
            pan: Vec3::ZERO,
            mouse_cursor: None,
            drag_distance: None,
            was_down: true,
        }
    }

    /// The box outside which the building is not drawn.
    pub fn section_box(&self) -> Aabb {
        Aabb::new(self.extent.mins, self.extent.maxs.with_y(self.cut_height))
    }

    /// The storey that the cut passes through.
    pub fn storey(&self, storeys: &[Storey]) -> usize {
        storeys.iter().rposition(|storey| storey.elevation < self.cut_height).unwrap_or(0)
    }

    /// Moves the cut to the next storey up or down. Above the last, the roof is on.
    pub fn change_storey(&mut self, world: &World, is_up: bool) {
        let mut cuts = world
            .scene
            .building
            .storeys
            .iter()
            .map(|storey| storey.elevation + CUT_ABOVE_FLOOR)
            .chain([self.extent.maxs.y]);
        let next = if is_up {
            cuts.find(|&cut| cut > self.cut_height + 0.01)
        } else {
            cuts.rfind(|&cut| cut < self.cut_height - 0.01)
        };
        self.cut_height = next.unwrap_or(self.cut_height);
    }

    pub fn raise_cut(&mut self, world: &World, by: f32) {
        let lowest = world.scene.building.storeys[0].elevation + MIN_CUT_ABOVE_FLOOR;
        self.cut_height = (self.cut_height + by).min(self.extent.maxs.y.max(self.cut_height)).max(lowest);
    }

    pub fn zoom(&mut self, steps: f32) {
        let size = self.extent.extents().length();
        self.distance = (self.distance * 1.15f32.powf(steps)).clamp(0.1 * size, 3.0 * size);
    }

    /// Returns the eye, and the feet's new place if one was chosen.
    pub fn at_desk(&mut self, world: &World, body: &Body, input: &Input, dt: f32) -> (Pose, Option<Vec3>) {
        let Mouse { cursor, left, look, wheel, twist, .. } = input.mouse.unwrap_or_default();
        let moved = std::mem::replace(&mut self.mouse_cursor, cursor)
            .zip(cursor)
            .map_or(Vec2::ZERO, |(was, is)| is - was);
        let (was_down, mut is_click) = (std::mem::replace(&mut self.was_down, left), false);
        match &mut self.drag_distance {
            Some(dragged) if left => *dragged += moved.length(),
            Some(_) => is_click = self.drag_distance.take().is_some_and(|dragged| dragged < CLICK_TOLERANCE),
            None => self.drag_distance = (left && !was_down).then_some(0.0),
        }
        if self.drag_distance.is_some_and(|dragged| dragged >= CLICK_TOLERANCE) {
            self.yaw -= ORBIT_SENSITIVITY * moved.x;
            self.pitch = (self.pitch + ORBIT_SENSITIVITY * moved.y).clamp(MIN_PITCH, MAX_PITCH);
        }
        self.yaw += 1.5 * twist * dt;
        let pan = (input.walk * 0.5 * dt + look * Vec2::new(0.8, -0.8)) * self.distance;
        let half = horizontal(self.extent.half_extents());
        self.pan = (self.pan + on_ground(pan * Vec2::new(1.0, -1.0)).rotate_y(self.yaw)).clamp(-half, half);
        self.table = None;
        self.zoom(-wheel);
        self.raise_cut(world, 1.2 * input.rise * dt);

        let rotation = yaw_pitch(self.yaw, self.pitch);
        let target = self.extent.center().with_y((self.cut_height - 2.0).max(self.extent.mins.y)) + self.pan;
        // The eye is a little low, since the near end of the model looks the larger.
        let eye = Pose::from_parts(target + rotation * Vec3::new(0.0, -0.09, 1.0) * self.distance, rotation);
        let ray = cursor.map(|at| rotation * (at * (input.preferences.fov_y / 2.0).tan()).extend(-1.0));
        self.cursor = ray.and_then(|ray| self.pick(world, body, &looking(eye.translation, ray)));
        (eye, self.cursor.and_then(|aim| aim.landing).filter(|_| is_click))
    }

    /// Returns the feet's new place, if one was chosen.
    pub fn in_headset(
        &mut self,
        world: &World,
        body: &Body,
        tracking: &Tracking,
        head: &Pose,
        dt: f32,
    ) -> Option<Vec3> {
        if self.table.is_none() || tracking.recentred {
            let facing = heading(head.rotation);
            let top = (head.translation + Vec3::NEG_Z.rotate_y(facing) * TABLE_DISTANCE)
                .with_y((head.translation.y - TABLE_BELOW_EYES).max(0.4));
            let size = self.extent.extents() * Vec3::new(1.0, 0.7, 1.0);
            (self.table, self.yaw) = (
                Some(Tabletop { top, scale: (size.max_element() / SIZE_ON_TABLE).max(0.1) }),
                self.yaw - facing,
            );
        }
        let stick =
            tracking.hands.iter().filter_map(|hand| hand.as_ref()?.stick).find(|stick| stick.length() > 0.3);
        match stick {
            Some(stick) if stick.x.abs() > stick.y.abs() => self.yaw -= 1.5 * stick.x * dt,
            Some(stick) => self.raise_cut(world, 2.0 * stick.y * dt),
            None => {}
        }
        let hand = tracking.hands[RIGHT].filter(|hand| hand.menu_distance.is_none());
        self.cursor = hand.and_then(|hand| self.pick(world, body, &self.in_scene(&hand.aim)));
        let is_down = hand.is_none_or(|hand| hand.trigger);
        let is_click = !std::mem::replace(&mut self.was_down, is_down) && is_down;
        self.cursor.and_then(|aim| aim.landing).filter(|_| is_click)
    }

    /// A headset's hands, which are drawn over the model and take hold of nothing.
    pub fn pointers(&self, tracking: Option<Tracking>) -> [Option<Pointer>; 2] {
        tracking.unwrap_or_default().hands.map(|hand| {
            Some(Pointer {
                pose: self.in_scene(&hand?.aim),
                drag: true,
                is_blocked: true,
                ..Pointer::default()
            })
        })
    }

    /// Takes the play area, once it is made larger by the table's scale, to the scene.
    pub fn play_area(&self) -> Option<Pose> {
        let (table, rotation) = (self.table?, Quat::from_rotation_y(self.yaw));
        let base = self.extent.center().with_y(self.extent.mins.y);
        Some(Pose::from_parts(base - rotation * table.top * table.scale, rotation))
    }

    /// Takes a pose from the play area to the scene, scaled as the table is.
    pub fn in_scene(&self, pose: &Pose) -> Pose {
        let scale = self.table.map_or(1.0, |table| table.scale);
        self.play_area().unwrap_or_default() * Pose::from_parts(pose.translation * scale, pose.rotation)
    }

    fn pick(&self, world: &World, body: &Body, pointer: &Pose) -> Option<DollhouseCursor> {
        let direction = forward(pointer);
        let inside = self.section_box().clip_ray(&Ray::new(pointer.translation, direction))?;
        let hit =
            world.spatial.cast_ray(inside.a, direction, inside.length(), |part| world.stops_rays(part))?;
        Some(DollhouseCursor {
            point: hit.point,
            landing: body.standing_near(world, hit.point + hit.normal * 0.02),
        })
    }
}
