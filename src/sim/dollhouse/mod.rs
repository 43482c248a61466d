//! The building cut open and seen whole: orbited at a desk, or standing on a table in a headset.

mod cuts;
mod plan;

use std::f32::consts::FRAC_PI_2;

use glam::{Quat, Vec2, Vec3};

pub use self::cuts::{CutHandle, Cuts};
pub use self::plan::PlanView;
use super::drag::Pointer;
use super::input::{Input, Mouse, RIGHT, Tracking};
use super::marked_view::Camera;
use super::pointer_mode::PointerMode;
use super::world::World;
use crate::math::{Pose, forward, heading, horizontal, looking, on_ground, smoothing_factor, yaw_pitch};
use crate::model::Model;
use crate::render_scene::SectionBox;
use crate::spatial_index::RayHit;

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
/// The orbit's pitch over a level cut, and its yaw and pitch before a vertical section.
const PLAN_PITCH: f32 = -0.95;
const SECTION_YAW: f32 = 0.35;
const SECTION_PITCH: f32 = -0.25;
/// A plan shows this many metres of what is round the building, so that there is room to build.
const PLAN_MARGIN: f32 = 40.0;
/// The rate of turning, in radians a second, for a stick that is right over.
const TURN_RATE: f32 = 1.5;

/// A view of the whole building from outside, cut open.
pub struct Dollhouse {
    pub cuts: Cuts,
    /// What is pointed at, and where a click would put the feet.
    pub pointed: Option<RayHit>,
    pub landing: Option<Vec3>,
    /// The handle that is pointed at or held.
    pub active_handle: Option<CutHandle>,
    /// `Some` at a desk, while the building is seen as a plan.
    pub plan: Option<PlanView>,
    /// `Some` in a headset.
    pub table: Option<Tabletop>,
    /// How far along its axis from that handle it is held.
    grip: Option<f32>,
    yaw: f32,
    pitch: f32,
    distance: f32,
    pan: Vec3,
    /// The height that the orbit is about. It follows the cut, but not while a handle is held.
    focus_height: f32,
    mouse_cursor: Option<Vec2>,
    /// How far the cursor has moved since the button went down.
    drag_distance: Option<f32>,
    was_down: bool,
}

/// What a frame of the dollhouse needs to know.
#[derive(Clone, Copy)]
pub struct DollhouseFrame<'a> {
    pub world: &'a World,
    pub dt: f32,
    /// A press would take hold of furniture or go to a tool, so it is none of the dollhouse's.
    pub is_on_furniture: bool,
    pub is_holding: bool,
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
        let cuts = Cuts::through_storey(
            building,
            building.storey_at(feet.y),
            world.wall_yaw(&building.rooms_bounds),
        );
        Self {
            cuts,
            pointed: None,
            landing: None,
            active_handle: None,
            table: None,
            plan: None,
            grip: None,
            yaw,
            pitch: PLAN_PITCH,
            distance: (0.92 * horizontal(cuts.extent.extents()).length()).max(0.2),
            pan: Vec3::ZERO,
            focus_height: focus_height(&cuts),
            mouse_cursor: None,
            drag_distance: None,
            was_down: true,
        }
    }

    pub fn section_box(&self) -> SectionBox {
        let mut section = self.cuts.section_box();
        if self.plan.is_some() {
            section.bounds = section.bounds.add_half_extents(Vec3::new(PLAN_MARGIN, 0.0, PLAN_MARGIN));
        }
        section
    }

    pub fn open_plan(&mut self, building: &Model) {
        let storey = if self.cuts.section.is_some() { 0 } else { self.cuts.storey(&building.storeys) };
        self.cuts = Cuts::through_storey(building, storey, self.cuts.wall_yaw);
        self.plan = Some(PlanView::of(&self.cuts.extent, self.cuts.wall_yaw));
    }

    pub fn plan_camera(&self) -> Option<Camera> {
        Some(self.plan?.camera(self.cuts.height))
    }

    /// Whether a tool with this mode gets the main pointer.
    pub fn leaves_pointer_to(&self, mode: PointerMode) -> bool {
        mode == PointerMode::Build || (mode == PointerMode::Aim && self.plan.is_some())
    }

    /// Follows a building that has been remodelled.
    pub fn fit_to(&mut self, building: &Model) {
        (self.cuts.extent, self.pointed) = (building.rooms_bounds, None);
    }

    pub fn handles(&self) -> impl Iterator<Item = CutHandle> {
        self.cuts.handles(self.yaw).filter(|_| self.plan.is_none())
    }

    /// Opens a vertical section that faces the eye, or closes it and goes back to the storey of `feet`.
    pub fn toggle_section(&mut self, world: &World, feet: Vec3) {
        match self.cuts.section {
            Some(_) => *self = Self { table: self.table, ..Self::new(world, feet, self.yaw) },
            None => self.face_section(self.yaw),
        }
    }

    /// Cuts from the next side.
    pub fn turn_section(&mut self) {
        self.face_section(self.cuts.section.map_or(self.yaw, |section| section.yaw + FRAC_PI_2));
    }

    fn face_section(&mut self, yaw: f32) {
        self.cuts.open_section(yaw);
        self.plan = None;
        (self.yaw, self.pitch) =
            (self.cuts.section.map_or(yaw, |section| section.yaw) + SECTION_YAW, SECTION_PITCH);
    }

    pub fn zoom(&mut self, steps: f32) {
        if let Some(plan) = &mut self.plan {
            return plan.zoom(steps, self.mouse_cursor.unwrap_or_default());
        }
        let size = self.cuts.extent.extents().length();
        self.distance = (self.distance * 1.15f32.powf(steps)).clamp(0.1 * size, 3.0 * size);
    }

    /// Returns the eye, and whether there was a click.
    pub fn at_desk(&mut self, frame: DollhouseFrame, input: &Input) -> (Pose, bool) {
        let Mouse { cursor, left, right, look, wheel, twist, .. } = input.mouse.unwrap_or_default();
        let (extent, dt) = (self.cuts.extent, frame.dt);
        let moved = std::mem::replace(&mut self.mouse_cursor, cursor)
            .zip(cursor)
            .map_or(Vec2::ZERO, |(was, is)| is - was);
        let (is_press, mut is_click) = (!std::mem::replace(&mut self.was_down, left) && left, false);
        match &mut self.drag_distance {
            Some(dragged) if left => *dragged += moved.length(),
            Some(_) => is_click = self.drag_distance.take().is_some_and(|dragged| dragged < CLICK_TOLERANCE),
            None => {
                self.drag_distance =
                    (is_press && !frame.is_on_furniture && self.active_handle.is_none()).then_some(0.0)
            }
        }
        let (is_dragged, bounds) =
            (self.drag_distance.is_some_and(|dragged| dragged >= CLICK_TOLERANCE), self.section_box().bounds);
        if let Some(plan) = &mut self.plan {
            plan.pan(input.walk * dt - if is_dragged || right { moved } else { Vec2::ZERO });
            plan.zoom(if frame.is_holding { 0.0 } else { -wheel }, cursor.unwrap_or_default());
            plan.keep_within(&bounds);
            let (eye, fov_y) = plan.camera(self.cuts.height).as_perspective();
            let ray = cursor.map(|at| eye.rotation * (at * (fov_y / 2.0).tan()).extend(-1.0));
            self.point(frame, ray.map(|ray| looking(eye.translation, ray)), is_press);
            return (eye, is_click);
        } else if is_dragged {
            self.yaw -= ORBIT_SENSITIVITY * moved.x;
            self.pitch = (self.pitch + ORBIT_SENSITIVITY * moved.y).clamp(MIN_PITCH, MAX_PITCH);
        }
        // While something is held, the twist and the wheel turn that instead.
        if !frame.is_holding {
            self.yaw += TURN_RATE * twist * dt;
            self.zoom(-wheel);
        }
        let pan = (input.walk * 0.5 * dt + look * Vec2::new(0.8, -0.8)) * self.distance;
        let half = horizontal(extent.half_extents());
        self.pan = (self.pan + on_ground(pan * Vec2::new(1.0, -1.0)).rotate_y(self.yaw)).clamp(-half, half);
        self.table = None;
        self.cuts.set_height(self.cuts.height + 1.2 * input.rise * dt);
        if self.grip.is_none() {
            self.focus_height += (focus_height(&self.cuts) - self.focus_height) * smoothing_factor(20.0, dt);
        }

        let rotation = yaw_pitch(self.yaw, self.pitch);
        let target = extent.center().with_y(self.focus_height) + self.pan;
        // The eye is a little low, since the near end of the model looks the larger.
        let eye = Pose::from_parts(target + rotation * Vec3::new(0.0, -0.09, 1.0) * self.distance, rotation);
        let ray = cursor.map(|at| rotation * (at * (input.preferences.fov_y / 2.0).tan()).extend(-1.0));
        self.point(frame, ray.map(|ray| looking(eye.translation, ray)), is_press);
        (eye, is_click)
    }

    /// Returns whether there was a click.
    pub fn in_headset(&mut self, frame: DollhouseFrame, tracking: &Tracking, head: &Pose) -> bool {
        self.plan = None;
        if self.table.is_none() || tracking.recentred {
            let facing = heading(head.rotation);
            let top = (head.translation + Vec3::NEG_Z.rotate_y(facing) * TABLE_DISTANCE)
                .with_y((head.translation.y - TABLE_BELOW_EYES).max(0.4));
            let size = self.cuts.extent.extents() * Vec3::new(1.0, 0.7, 1.0);
            (self.table, self.yaw) = (
                Some(Tabletop { top, scale: (size.max_element() / SIZE_ON_TABLE).max(0.1) }),
                self.yaw - facing,
            );
        }
        let stick =
            tracking.hands.iter().filter_map(|hand| hand.as_ref()?.stick).find(|stick| stick.length() > 0.3);
        match stick.filter(|_| !frame.is_holding) {
            Some(stick) if stick.x.abs() > stick.y.abs() => self.yaw -= TURN_RATE * stick.x * frame.dt,
            Some(stick) => self.cuts.set_height(self.cuts.height + 2.0 * stick.y * frame.dt),
            None => {}
        }
        let hand = tracking.hands[RIGHT].filter(|hand| hand.menu_distance.is_none());
        let is_down = hand.is_none_or(|hand| hand.trigger);
        let is_press = !std::mem::replace(&mut self.was_down, is_down) && is_down;
        self.point(frame, hand.map(|hand| self.in_scene(&hand.aim)), is_press);
        is_press && !frame.is_on_furniture
    }

    /// A headset's hands. The main one slides furniture, and its stick turns that.
    pub fn hand_pointers(&self, tracking: Tracking, dt: f32) -> [Option<Pointer>; 2] {
        std::array::from_fn(|side| {
            let hand = tracking.hands[side]?;
            Some(self.confine(Pointer {
                pose: self.in_scene(&hand.aim),
                drag: hand.trigger,
                twist: -TURN_RATE * hand.stick.unwrap_or_default().x * dt,
                is_blocked: side != RIGHT || hand.menu_distance.is_some(),
                ..Pointer::default()
            }))
        })
    }

    /// Keeps a pointer from what is cut away, and from what is behind a handle.
    pub fn confine(&self, mut pointer: Pointer) -> Pointer {
        if self.plan.is_some() {
            // The plan's eye is further off than a pointer reaches, so the pointer starts just over the cut.
            let (eye, ahead) = (pointer.pose.translation, forward(&pointer.pose));
            pointer.pose.translation += ahead * (self.cuts.height + 1.0 - eye.y) / ahead.y;
        }
        let within = self.section_box().clip_ray(pointer.pose.translation, forward(&pointer.pose));
        let is_blocked = pointer.is_blocked || self.active_handle.is_some();
        Pointer { within: Some(within.unwrap_or_default()), is_blocked, ..pointer }
    }

    /// Takes the play area, once it is made larger by the table's scale, to the scene.
    pub fn play_area(&self) -> Option<Pose> {
        let (table, rotation) = (self.table?, Quat::from_rotation_y(self.yaw));
        let base = self.cuts.extent.center().with_y(self.cuts.extent.mins.y);
        Some(Pose::from_parts(base - rotation * table.top * table.scale, rotation))
    }

    /// Takes a pose from the play area to the scene, scaled as the table is.
    pub fn in_scene(&self, pose: &Pose) -> Pose {
        let scale = self.table.map_or(1.0, |table| table.scale);
        self.play_area().unwrap_or_default() * Pose::from_parts(pose.translation * scale, pose.rotation)
    }

    /// Follows the main pointer's ray: it holds a handle, or is on one, or is on the model.
    fn point(&mut self, frame: DollhouseFrame, ray: Option<Pose>, is_press: bool) {
        self.grip.take_if(|_| !self.was_down || ray.is_none());
        let held = self.grip.and(self.active_handle);
        let is_free = !frame.is_holding && self.drag_distance.is_none();
        let handle = self.handles().find(|handle| match held {
            Some(held) => held.is_section == handle.is_section,
            None => is_free && ray.is_some_and(|ray| handle.is_under(&ray)),
        });
        self.active_handle = handle;
        if let Some((handle, offset)) = handle.and_then(|handle| Some((handle, handle.offset_of(&ray?)?))) {
            match self.grip {
                Some(grip) => self.cuts.slide(&handle, offset - grip),
                None => self.grip = is_press.then_some(offset),
            }
        }
        let pointer =
            ray.filter(|_| handle.is_none()).map(|pose| self.confine(Pointer { pose, ..Pointer::default() }));
        self.pointed = pointer.and_then(|pointer| pointer.cast(frame.world));
    }
}

fn focus_height(cuts: &Cuts) -> f32 {
    match cuts.section {
        Some(_) => cuts.extent.center().y,
        None => (cuts.height - 2.0).max(cuts.extent.mins.y),
    }
}
