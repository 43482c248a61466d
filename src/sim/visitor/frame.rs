//! A visitor's part of each frame: before the fixed steps, and after them.

use glam::{Vec2, Vec3};

use super::{Actor, MOUSE, Visitor};
use crate::math::{Pose, forward, looking, smoothing_factor, yaw_pitch};
use crate::sim::drag::{self, DragFrame, Dragger, Pointer};
use crate::sim::game::Game;
use crate::sim::headset::{PlayArea, Wearer};
use crate::sim::input::{Input, Mouse, Preferences, RIGHT, Tracking};
use crate::sim::sounds::{Sound, SoundKind};
use crate::sim::{STEP_S, hockey};

/// How far the mouse's ray may leave the crosshair, in radians.
const WIDEST_RAY_OFFSET: f32 = 0.5;
/// In metres a second. Someone who walks on and goes slower than this has been stopped.
const STOPPED_SPEED: f32 = 0.05;
/// What a notch of the wheel multiplies a drag's distance by, as a natural logarithm.
const PUSH_PER_NOTCH: f32 = 0.1;
/// In radians a second, while a twist key is held.
const TWIST_RATE: f32 = 1.6;

impl Actor<'_> {
    pub(in crate::sim) fn begin_frame(&mut self, input: &Input, dt: f32) {
        self.visitor.has_changed_mode = input.headset.is_some() != self.visitor.in_vr();
        if self.visitor.has_changed_mode {
            self.change_mode(input.headset.is_some());
        }
        self.visitor.clicked = None;
        let looks_round = input.mouse.is_some_and(|mouse| mouse.look != Vec2::ZERO);
        if looks_round
            || self.visitor.walk(input) != Vec2::ZERO
            || input.rise != 0.0
            || self.visitor.camera.is_third_person
        {
            self.leave_fixed_camera();
        }
        self.look_over_dollhouse(input, dt);
        if self.visitor.dollhouse.is_none() && !self.visitor.in_vr() {
            self.visitor.look(input.mouse.unwrap_or_default());
        }
    }

    /// The frame lasted `dt`, and held this many fixed `steps`.
    pub(in crate::sim) fn end_frame(&mut self, input: &Input, dt: f32, steps: u32) {
        self.visitor.step_fraction = self.world.step_fraction;
        let visitor = &self.visitor;
        let is_stopped = match steps {
            0 => visitor.could_step_through || visitor.obstruction.is_some(),
            _ => input.walk.y > 0.5 && visitor.controller.actual_velocity.length() < STOPPED_SPEED,
        };
        self.visitor.could_step_through = is_stopped && self.place_beyond_obstacle().is_some();
        self.visitor.obstruction = is_stopped.then(|| self.obstruction_ahead()).flatten();

        let mut pointers = match (&self.visitor.dollhouse, input.headset) {
            (Some(dollhouse), Some(tracking)) => dollhouse.hand_pointers(tracking, dt),
            (Some(dollhouse), None) => {
                let pointer =
                    self.visitor.mouse_pointer(input.mouse, self.visitor.fov_y(input.preferences.fov_y), dt);
                [pointer.map(|pointer| dollhouse.confine(pointer)), None]
            }
            (None, Some(tracking)) => self.in_headset(tracking, input.preferences, dt),
            (None, None) => self.at_desk(input.mouse, input.preferences.fov_y, dt),
        };
        if let Some(section) = self.visitor.section_box().filter(|_| self.visitor.dollhouse.is_none()) {
            for pointer in pointers.iter_mut().flatten() {
                pointer.within = Some(
                    section.clip_ray(pointer.pose.translation, forward(&pointer.pose)).unwrap_or_default(),
                );
            }
        }
        self.use_tool(pointers, input.cancel, dt);

        let visitor = &mut *self.visitor;
        match self.game.as_deref_mut() {
            Some(Game::Rink(rink)) => {
                rink.drag_cars(&mut visitor.draggers, self.world, dt);
                visitor.car_position = self.world.drawn_pose(rink.chosen_object()).translation;
            }
            Some(Game::Hockey(hockey)) => {
                let ahead_s = self.world.step_fraction * STEP_S;
                hockey.play(&mut visitor.draggers, self.world, steps, dt, ahead_s, self.sounds);
            }
            None => {}
        }
        self.sounds.extend(visitor.animate(dt));
    }

    fn change_mode(&mut self, in_vr: bool) {
        let visitor = &mut *self.visitor;
        visitor.play_area = in_vr.then(PlayArea::new);
        // A desk's angles and a headset's have nothing to do with each other.
        match self.game.as_deref_mut() {
            Some(Game::Rink(rink)) => rink.reset_overview(&mut visitor.camera, visitor.start_yaw),
            Some(Game::Hockey(_)) => visitor.camera.pitch = hockey::CAMERA_PITCH,
            None => {}
        }
    }

    fn use_tool(&mut self, mut pointers: [Option<Pointer>; 2], cancel: bool, dt: f32) {
        let visitor = &mut *self.visitor;
        let (main, is_in_dollhouse) = (pointers[visitor.main_side()], visitor.dollhouse.is_some());
        let was_up = visitor.main_dragger().pointer.is_some_and(|before| !before.drag);
        // In the dollhouse a press may begin an orbit, so a click is known only when it ends.
        if let Some(pressed) = main.filter(|main| main.drag && was_up && !main.is_blocked && !is_in_dollhouse)
        {
            visitor.clicked = pressed.cast(self.world);
        }
        let is_the_tools =
            visitor.dollhouse.as_ref().is_none_or(|own| own.leaves_pointer_to(visitor.pointer_mode));
        visitor.aim = main.filter(|_| is_the_tools);
        for pointer in pointers.iter_mut().flatten() {
            pointer.is_blocked |= !visitor.pointer_mode.handles_things() || visitor.is_view_only;
            pointer.extends_selection |= visitor.selects_several
                && !pointer.rotate
                && visitor.game.is_none()
                && pointer
                    .cast(self.world)
                    .is_some_and(|hit| !visitor.selection.contains(&self.world.scene.part(hit.part).element));
        }
        let mut group = visitor.selected_furniture(self.world);
        group.retain(|&object| !self.world.is_fixed(object));
        // A rider holds nothing.
        let cancel = cancel || visitor.has_changed_mode || visitor.is_riding() || visitor.is_view_only;
        let frame =
            DragFrame { dt, cancel, slides: visitor.pointer_mode.slides() || is_in_dollhouse, group: &group };
        drag::update(&mut visitor.draggers, pointers, self.world, self.physics, frame);

        let extends = pointers.iter().flatten().any(|pointer| pointer.extends_selection);
        let scene = &self.world.scene;
        match visitor.draggers.iter().find_map(Dragger::held) {
            Some(held) if group.contains(&held) => {}
            Some(held) => visitor.select(scene.element_of(held), false),
            None if !visitor.pointer_mode.handles_things() => {}
            None => visitor
                .clicked
                .into_iter()
                .for_each(|hit| visitor.select(scene.part(hit.part).element, extends)),
        }
    }

    /// Places the eye, and returns the mouse's pointer.
    fn at_desk(&mut self, mouse: Option<Mouse>, fov_y: f32, dt: f32) -> [Option<Pointer>; 2] {
        let visitor = &mut *self.visitor;
        if visitor.controller.actual_velocity.length() > 0.2 || visitor.camera.is_third_person {
            let eased = visitor.eye_offset.length() * smoothing_factor(6.0, dt) + 0.05 * dt;
            visitor.eye_offset = visitor.eye_offset.move_towards(Vec3::ZERO, eased);
        }
        let centre = visitor.position().eye() + visitor.eye_offset;
        visitor.eye = match self.game.as_deref() {
            Some(Game::Rink(rink)) => rink.eye(self.world.step_fraction),
            Some(Game::Hockey(_)) | None => visitor.camera.update(self.world, centre, dt),
        };
        visitor.eye = visitor.fixed_camera().map_or(visitor.eye, |camera| camera.as_perspective().0);
        [visitor.mouse_pointer(mouse, visitor.fov_y(fov_y), dt), None]
    }

    /// Places the eye, and returns the hands' pointers.
    fn in_headset(
        &mut self,
        mut tracking: Tracking,
        preferences: Preferences,
        dt: f32,
    ) -> [Option<Pointer>; 2] {
        let (visitor, world) = (&mut *self.visitor, &*self.world);
        if let Some(hand) = tracking.hands[RIGHT].as_mut().filter(|_| !visitor.pointer_mode.handles_things())
        {
            // With no stick its trigger would teleport, and the tool needs it.
            hand.stick.get_or_insert_default();
        }
        visitor.eye_offset = Vec3::ZERO;
        let Some(area) = &mut visitor.play_area else { return [None; 2] };
        let rink = match self.game.as_deref_mut() {
            Some(Game::Rink(rink)) => Some(rink),
            Some(Game::Hockey(_)) | None => None,
        };
        area.seat = rink.as_ref().map(|rink| rink.seat(world));
        let mut wearer =
            Wearer { world, controller: &mut visitor.controller, camera: &mut visitor.camera, preferences };
        let is_black = area.update(&tracking, &visitor.draggers, &mut wearer, dt);
        if let Some(rink) = rink.filter(|_| is_black) {
            if visitor.pending_car_changes > 0 {
                rink.choose_next(std::mem::take(&mut visitor.pending_car_changes));
            }
            rink.straighten_seat();
            area.seat = Some(rink.seat(world));
        }
        let position = visitor.controller.position(world.step_fraction);
        visitor.eye = area.eye(&position);
        tracking
            .hands
            .map(|hand| tracking.head.and(hand).map(|hand| area.pointer(&hand, world, &position, dt)))
    }
}

impl Visitor {
    pub(super) fn mouse_pointer(&self, mouse: Option<Mouse>, fov_y: f32, dt: f32) -> Option<Pointer> {
        let (eye, offset) = (self.eye, self.ray_offset);
        mouse.map(|mouse| Pointer {
            pose: match mouse.cursor {
                Some(at) => looking(eye.translation, eye.rotation * (at * (fov_y / 2.0).tan()).extend(-1.0)),
                None => Pose::from_parts(eye.translation, eye.rotation * yaw_pitch(offset.x, offset.y)),
            },
            drag: mouse.left,
            // With a free cursor, the right button looks round.
            rotate: mouse.right && mouse.cursor.is_none(),
            push: PUSH_PER_NOTCH * mouse.wheel,
            wheel_notches: mouse.wheel,
            twist: TWIST_RATE * mouse.twist * dt,
            extends_selection: mouse.extends_selection && mouse.cursor.is_some() && self.game.is_none(),
            ..Pointer::default()
        })
    }

    /// Turns the camera by the mouse, or turns the mouse's ray alone.
    fn look(&mut self, mouse: Mouse) {
        if self.is_riding() {
            return;
        }
        let dragger = &self.draggers[MOUSE];
        // The overview's crosshair never leaves the middle of the floor, so a held car needs a ray that does.
        if (dragger.is_rotating() && mouse.right) || (self.is_in_rink() && dragger.held().is_some()) {
            self.ray_offset = (self.ray_offset + mouse.look).clamp_length_max(WIDEST_RAY_OFFSET);
        } else {
            self.ray_offset = Vec2::ZERO;
            self.camera.turn(mouse.look);
        }
        if dragger.held().is_none() {
            self.camera.zoom(-mouse.wheel);
        }
    }

    /// Moves the figure's limbs on, and returns a footstep if a heel has come down.
    fn animate(&mut self, dt: f32) -> Option<Sound> {
        let position = self.position();
        let is_seen = self.camera.is_third_person
            || (!self.in_vr() && self.eye.translation != position.eye() + self.eye_offset);
        let (velocity, is_grounded) = (self.controller.actual_velocity, self.controller.is_grounded);
        let has_stepped =
            self.gait.update(position.feet, velocity, is_grounded, (!is_seen).then_some(self.camera.yaw), dt);
        has_stepped.then(|| {
            Sound::new(SoundKind::Step, position.feet, self.controller.actual_velocity.length() / 3.0)
        })
    }
}
