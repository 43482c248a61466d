//! The person, their camera, and everything that moves. No Vulkan, window or OpenXR is known here.
//!
//! Walking, doors and falling objects advance in fixed steps, and are drawn between the last two.
//! The head and what is held follow the current frame's input.

mod body;
mod camera;
mod doors;
mod drag;
mod figure;
mod headset;
mod hulls;
pub mod input;
mod person;
mod physics;
mod route;
mod slide;
#[cfg(test)]
mod tests;
mod world;

use glam::Vec2;

pub use self::camera::{Camera, FOLLOW_RANGE};
use self::doors::Doors;
use self::drag::Pointer;
pub use self::drag::{Dragger, Touch};
pub use self::figure::{Figure, Gait};
pub use self::headset::Arc as TeleportArc;
use self::headset::{Walker, Wearer};
use self::input::{Input, Mouse, Tracking};
pub use self::person::EYE_HEIGHT;
use self::person::{Intent, Person, Stance};
use self::physics::Physics;
pub use self::world::World;
use crate::import::Imported;
use crate::math::{Pose, yaw_pitch};
use crate::scene::{ObjectId, Placement};
use crate::snapshot::{Posed, Shown, Veil};

const STEP_S: f32 = 1.0 / 120.0;
/// After a longer frame, simulated time falls behind the clock.
const LONGEST_FRAME_S: f32 = 0.5;
const GRAVITY: f32 = 9.81;
/// Which of the two draggers the mouse uses.
pub const MOUSE: usize = 0;
/// How far the mouse's ray may leave the crosshair while it turns an object, in radians.
const LOOSE_RAY: f32 = 0.5;

pub struct Sim {
    pub world: World,
    pub camera: Camera,
    /// The left and right hands, or the mouse and nothing.
    pub draggers: [Dragger; 2],
    pub gait: Gait,
    /// The camera, or midway between the eyes.
    pub eye: Pose,
    /// Simulated seconds.
    pub time: f64,
    person: Person,
    doors: Doors,
    physics: Physics,
    wearer: Option<Wearer>,
    /// Time that no step has covered yet.
    unstepped: f32,
    /// The yaw and pitch of the mouse's ray, from the camera's.
    loose_ray: Vec2,
}

impl Sim {
    pub fn new(imported: Imported, start: Placement) -> Self {
        let world = World::new(imported);
        let mut sim = Self {
            camera: Camera::new(start.yaw),
            draggers: Default::default(),
            gait: Gait::default(),
            eye: Pose::IDENTITY,
            time: 0.0,
            person: Person::new(&world, start.feet),
            doors: Doors::new(&world),
            physics: Physics::new(),
            wearer: None,
            unstepped: 0.0,
            loose_ray: Vec2::ZERO,
            world,
        };
        sim.update(&Input::default());
        sim
    }

    /// Starts afresh in another scene. The clock runs on, and the follow length stays as chosen.
    pub fn change_scene(&mut self, imported: Imported) {
        let (start, time, follow) = (imported.scene.start, self.time, self.camera.follow);
        *self = Self::new(imported, start);
        (self.time, self.camera.follow) = (time, follow);
    }

    pub fn update(&mut self, input: &Input) {
        let dt = input.dt.clamp(0.0, LONGEST_FRAME_S);
        self.time += f64::from(dt);
        let changes_mode = input.headset.is_some() != self.wearer.is_some();
        if changes_mode {
            self.wearer = input.headset.map(|_| Wearer::new());
        }
        self.person.is_flying ^= input.toggle_flight;

        match &mut self.wearer {
            Some(wearer) if input.toggle_view => wearer.switch_view(),
            Some(_) => {}
            None => {
                self.camera.is_third ^= input.toggle_view;
                self.look(input.mouse.unwrap_or_default());
            }
        }

        let stick = input.headset.map_or(Vec2::ZERO, |tracking| Wearer::walk(&tracking, &self.draggers));
        self.run_steps(Intent::facing(self.camera.yaw, input.walk + stick, input.rise, input.jog), dt);

        let pointers = match &input.headset {
            Some(tracking) => self.in_headset(tracking, dt),
            None => self.at_desk(input.mouse, dt),
        };
        drag::update(
            &mut self.draggers,
            pointers,
            &mut self.world,
            &mut self.physics,
            dt,
            input.cancel || changes_mode,
        );
        let stance = self.stance();
        let is_seen = self.camera.is_third || (self.wearer.is_none() && self.eye.translation != stance.eye());
        self.gait.update(&self.person, &stance, (!is_seen).then_some(self.camera.yaw), dt);
    }

    /// The person, as drawn in this frame.
    pub fn stance(&self) -> Stance {
        self.person.stance(self.share())
    }

    /// An object's pose, as drawn in this frame.
    pub fn pose(&self, object: ObjectId) -> Pose {
        self.world.drawn_pose(object, self.share())
    }

    /// The scene, as drawn in this frame.
    pub fn posed(&self) -> Posed {
        let scene = self.world.scene.clone();
        let objects = (0..scene.objects.len()).map(|object| Shown::at(self.pose(object))).collect();
        Posed { scene, objects, casts_shadows: true }
    }

    pub fn is_flying(&self) -> bool {
        self.person.is_flying
    }

    /// In VR, takes the play area to the world.
    pub fn play_area(&self) -> Option<Pose> {
        self.wearer.as_ref().map(|wearer| wearer.play_area(&self.stance()))
    }

    pub fn veil(&self) -> Veil {
        self.wearer.as_ref().map(Wearer::veil).unwrap_or_default()
    }

    pub fn teleport_arc(&self) -> Option<&TeleportArc> {
        self.wearer.as_ref()?.arc.as_ref()
    }

    /// How solid the figure is drawn. It thins out as the eye comes close, and to show what it hides from the crosshair.
    pub fn figure_opacity(&self) -> f32 {
        if self.wearer.is_some() && !self.camera.is_third {
            return 0.0;
        }
        let mouse = &self.draggers[MOUSE];
        let is_in_the_way = self.wearer.is_none() && mouse.held().is_some();
        let apart = self.eye.translation.distance(self.stance().eye());
        ((apart - 0.25) / 0.2).clamp(0.0, if is_in_the_way { 0.35 } else { 1.0 })
    }

    fn share(&self) -> f32 {
        self.unstepped / STEP_S
    }

    fn look(&mut self, mouse: Mouse) {
        let dragger = &self.draggers[MOUSE];
        if dragger.is_rotating() && mouse.right {
            self.loose_ray = (self.loose_ray + mouse.look).clamp_length_max(LOOSE_RAY);
        } else {
            self.loose_ray = Vec2::ZERO;
            self.camera.turn(mouse.look);
        }
        if dragger.held().is_none() {
            self.camera.zoom(-mouse.wheel);
        }
    }

    fn run_steps(&mut self, intent: Intent, dt: f32) {
        self.unstepped += dt;
        while self.unstepped >= STEP_S {
            self.unstepped -= STEP_S;
            self.world.begin_step();
            let fell_off = self.person.step(&self.world, intent);
            if let Some(wearer) = self.wearer.as_mut().filter(|_| fell_off) {
                wearer.blink();
            }
            let watched_from = if self.camera.is_third { self.eye.translation } else { self.person.feet() };
            self.doors.step(&mut self.world, self.person.feet(), watched_from);
            self.physics.step(&mut self.world);
        }
    }

    fn at_desk(&mut self, mouse: Option<Mouse>, dt: f32) -> [Option<Pointer>; 2] {
        let centre = self.stance().eye();
        self.eye = self.camera.update(&self.world, centre, dt);
        let ray = yaw_pitch(self.camera.yaw + self.loose_ray.x, self.camera.pitch + self.loose_ray.y);
        let pointer = mouse.map(|mouse| Pointer {
            pose: Pose::from_parts(self.eye.translation, ray),
            drag: mouse.left,
            rotate: mouse.right,
            push: 0.1 * mouse.wheel,
            twist: 1.6 * mouse.twist * dt,
            ..Pointer::default()
        });
        [pointer, None]
    }

    fn in_headset(&mut self, tracking: &Tracking, dt: f32) -> [Option<Pointer>; 2] {
        let share = self.share();
        let Some(wearer) = &mut self.wearer else { return [None; 2] };
        let mut walker =
            Walker { world: &self.world, person: &mut self.person, camera: &mut self.camera, share };
        wearer.update(tracking, &self.draggers, &mut walker, dt);
        let stance = self.person.stance(share);
        self.eye = wearer.eye(&stance);
        tracking
            .hands
            .map(|hand| tracking.head.and(hand).map(|hand| wearer.pointer(&hand, &self.world, &stance, dt)))
    }
}
