//! The person, their camera, and everything that moves. No Vulkan, window or OpenXR is known here.
//!
//! Walking, doors and falling objects advance in fixed steps, and are drawn between the last two.
//! The head and what is held follow the current frame's input.

mod arranging;
mod body;
mod camera;
mod dollhouse;
mod doors;
mod drag;
mod figure;
mod headset;
pub mod hockey;
mod hulls;
pub mod input;
mod marking;
mod person;
mod physics;
pub mod reach;
mod rink;
mod route;
mod slide;
mod sounds;

pub mod tape;
#[cfg(test)]
mod tests;
mod viewing;
mod world;

use anyhow::Result;
use glam::{Vec2, Vec3};

pub use self::body::Body;
use self::camera::OrbitCamera;
pub use self::dollhouse::Dollhouse;
use self::doors::Doors;
use self::drag::Pointer;
pub use self::drag::{Dragger, Haptic};
pub use self::figure::{Figure, Gait};
pub use self::headset::TeleportArc;
use self::headset::{PlayArea, Wearer};
use self::hockey::Hockey;
use self::input::{Input, Mouse, Preferences, RIGHT, Tracking};
pub use self::marking::Marked;
use self::person::{BodyPosition, CharacterController, MoveIntent};
use self::physics::Physics;
use self::rink::Rink;
pub use self::sounds::{Sound, SoundKind};

use self::tape::TapeMeasure;
pub use self::viewing::Vantage;
pub use self::world::World;
use crate::math::{Pose, looking, smoothing_factor, yaw_pitch};
use crate::model::{ObjectId, Standpoint};
use crate::render_scene::{ComfortFade, PosedModel};

const STEP_S: f32 = 1.0 / 120.0;
/// After a longer frame, simulated time falls behind the clock.
const LONGEST_FRAME_S: f32 = 0.5;
const GRAVITY: f32 = 9.81;
/// Which of the two draggers the mouse uses.
pub const MOUSE: usize = 0;
/// How far the mouse's ray may leave the crosshair, in radians.
const LOOSE_RAY: f32 = 0.5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GameKind {
    Rink,
    Hockey,
}

/// What the buttons do.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Tool {
    #[default]
    Drag,
    Slide,
    /// Measures from one point to another.
    Tape,
    /// Measures across a room.
    Span,
}

impl Tool {
    pub fn measures(self) -> bool {
        matches!(self, Self::Tape | Self::Span)
    }
}

pub struct Sim {
    pub world: World,
    pub camera: OrbitCamera,
    /// The left and right hands, or the mouse and nothing.
    pub draggers: [Dragger; 2],
    pub tool: Tool,
    pub tape: TapeMeasure,
    /// What was last held, or added.
    pub selected: Option<ObjectId>,
    pub dollhouse: Option<Dollhouse>,
    pub gait: Gait,
    pub rink: Option<Rink>,
    pub hockey: Option<Hockey>,
    /// The camera, or midway between the eyes.
    pub eye: Pose,
    /// Simulated seconds.
    pub time: f64,
    /// Made in this frame.
    pub sounds: Vec<Sound>,
    /// The person is walking into something thin, with room beyond it.
    pub could_step_through: bool,
    person: CharacterController,
    start_yaw: f32,
    doors: Doors,
    physics: Physics,
    wearer: Option<PlayArea>,
    /// Time that no step has covered yet.
    unstepped: f32,
    /// The yaw and pitch of the mouse's ray, from the camera's.
    loose_ray: Vec2,
    /// From the person's eyes to those of a camera in the file, until they walk on.
    perch: Vec3,
    /// Waiting for a headset's fade.
    next_car: usize,
}

impl Sim {
    pub fn new(world: impl Into<World>, start: Standpoint) -> Result<Self> {
        let (mut world, mut camera) = (world.into(), OrbitCamera::new(start.yaw));
        if start == world.scene.building.start {
            camera.pitch = world.scene.building.start_pitch;
        }
        let game = world.game;
        let mut sim = Self {
            rink: (game == Some(GameKind::Rink)).then(|| Rink::new(&mut world, &mut camera)),
            hockey: (game == Some(GameKind::Hockey))
                .then(|| Hockey::new(&mut world, &mut camera))
                .transpose()?,
            camera,
            draggers: Default::default(),
            tool: Tool::Drag,
            tape: TapeMeasure::default(),
            selected: None,
            dollhouse: None,
            perch: Vec3::ZERO,
            gait: Gait::default(),
            eye: Pose::IDENTITY,
            time: 0.0,
            sounds: Vec::new(),
            could_step_through: false,
            person: CharacterController::new(&world, start.feet),
            start_yaw: start.yaw,
            doors: Doors::new(&world),
            physics: Physics::new(),
            wearer: None,
            unstepped: 0.0,
            loose_ray: Vec2::ZERO,
            next_car: 0,
            world,
        };
        sim.update(&Input::default());
        Ok(sim)
    }

    /// Starts afresh in another scene, with the clock running on.
    pub fn change_scene(&mut self, world: World, start: Standpoint) -> Result<()> {
        *self = Self { time: self.time, ..Self::new(world, start)? };
        Ok(())
    }

    pub fn update(&mut self, input: &Input) {
        let dt = input.dt.clamp(0.0, LONGEST_FRAME_S);
        self.time += f64::from(dt);
        self.sounds.clear();
        let changes_mode = input.headset.is_some() != self.in_vr();
        if changes_mode {
            self.change_mode(input.headset.is_some());
        }
        let over_dollhouse = self.over_dollhouse(input, dt);
        let still = Input::default();
        let on_foot = if over_dollhouse.is_some() { &still } else { input };
        self.press_buttons(on_foot);
        if !self.in_vr() {
            self.look(on_foot.mouse.unwrap_or_default());
        }
        let steps = self.run_steps(on_foot, dt);

        let is_stopped = on_foot.walk.y > 0.5 && steps > 0 && self.person.actual_velocity.length() < 0.05;
        self.could_step_through =
            (is_stopped || (steps == 0 && self.could_step_through)) && self.beyond().is_some();

        let mut pointers = over_dollhouse.unwrap_or_else(|| match input.headset {
            Some(tracking) => self.in_headset(tracking, input.preferences, dt),
            None => self.at_desk(input.mouse, input.preferences.fov_y, dt),
        });
        if self.tool.measures() {
            self.tape.update(
                pointers[if self.in_vr() { RIGHT } else { MOUSE }],
                &self.world,
                self.tool == Tool::Span,
            );
            pointers.iter_mut().flatten().for_each(|pointer| pointer.is_blocked = true);
        }
        // A rider holds nothing.
        let cancel = input.cancel || changes_mode || self.is_riding();
        let frame = drag::DragFrame { dt, cancel, slides: self.tool == Tool::Slide };
        drag::update(&mut self.draggers, pointers, &mut self.world, &mut self.physics, frame);
        self.selected = self.draggers.iter().find_map(Dragger::held).or(self.selected);
        if let Some(rink) = &mut self.rink {
            rink.drag_cars(&mut self.draggers, &mut self.world, dt);
        }
        if let Some(hockey) = &mut self.hockey {
            hockey.play(&mut self.draggers, &mut self.world, steps, [dt, self.unstepped], &mut self.sounds);
        }

        let stance = self.stance();
        let is_seen = self.camera.is_third_person
            || (!self.in_vr() && self.eye.translation != stance.eye() + self.perch);
        if self.gait.update(&self.person, &stance, (!is_seen).then_some(self.camera.yaw), dt) {
            self.sounds.push(Sound::new(
                SoundKind::Step,
                stance.feet,
                self.person.actual_velocity.length() / 3.0,
            ));
        }
    }

    /// Where the person is drawn in this frame: on their feet, or in their car.
    pub fn feet(&self) -> Vec3 {
        match self.rink.as_ref().filter(|_| self.is_riding()) {
            Some(rink) => self.pose(rink.chosen_object()).translation,
            None => self.stance().feet,
        }
    }

    /// An object's pose, as drawn in this frame.
    pub fn pose(&self, object: ObjectId) -> Pose {
        self.world.drawn_pose(object, self.share())
    }

    /// The scene, as drawn in this frame.
    pub fn posed_models(&self) -> Vec<PosedModel> {
        PosedModel::of_scene(&self.world.scene, self.eye.translation, |object| {
            self.world.visible_pose(object).map(|_| self.pose(object))
        })
    }

    /// A game is watched from all round, so its sharp shadows stay on its floor.
    pub fn shadow_focus(&self) -> Option<Vec3> {
        self.dollhouse
            .as_ref()
            .map(|dollhouse| dollhouse.section_box().center())
            .or(self.world.game.map(|_| Vec3::ZERO))
    }

    pub fn in_vr(&self) -> bool {
        self.wearer.is_some()
    }

    pub fn is_flying(&self) -> bool {
        self.person.is_flying
    }

    pub fn is_riding(&self) -> bool {
        self.rink.is_some() && !self.camera.is_third_person
    }

    /// In VR, takes the play area to the world, once it is made larger by [`Self::scale`].
    pub fn play_area(&self) -> Option<Pose> {
        let over_table = self.dollhouse.as_ref().and_then(Dollhouse::play_area);
        self.wearer.as_ref().map(|wearer| over_table.unwrap_or_else(|| wearer.pose(&self.stance())))
    }

    pub fn comfort_fade(&self) -> ComfortFade {
        self.wearer.as_ref().map(PlayArea::comfort_fade).unwrap_or_default()
    }

    pub fn teleport_arc(&self) -> Option<&TeleportArc> {
        self.wearer.as_ref()?.teleport_arc.as_ref()
    }

    /// How solid the figure is drawn. It thins out as the eye comes close, and to show what the mouse holds.
    pub fn figure_opacity(&self) -> f32 {
        if let Some(dollhouse) = &self.dollhouse {
            return dollhouse.section_box().contains_local_point(self.feet() + Vec3::Y * 0.01).into();
        } else if self.rink.is_some() || (self.in_vr() && !self.camera.is_third_person) {
            return 0.0;
        }
        let is_in_the_way = !self.in_vr() && (self.draggers[MOUSE].held().is_some() || self.hockey.is_some());
        let apart = self.eye.translation.distance(self.stance().eye() + self.perch);
        ((apart - 0.25) / 0.2).clamp(0.0, if is_in_the_way { 0.35 } else { 1.0 })
    }

    fn stance(&self) -> BodyPosition {
        self.person.position(self.share())
    }

    fn share(&self) -> f32 {
        self.unstepped / STEP_S
    }

    fn change_mode(&mut self, in_vr: bool) {
        self.wearer = in_vr.then(PlayArea::new);
        if let Some(rink) = &mut self.rink {
            // The overview's angles and a wearer's have nothing to do with each other.
            rink.reset_overview(&mut self.camera, self.start_yaw);
        } else if self.hockey.is_some() {
            self.camera.pitch = hockey::PITCH;
        }
    }

    fn beyond(&self) -> Option<Vec3> {
        let ahead = Vec3::NEG_Z.rotate_y(self.camera.yaw);
        (self.world.game.is_none()).then(|| body::beyond(&self.world, self.person.feet(), ahead))?
    }

    fn press_buttons(&mut self, input: &Input) {
        match (input.step_through.then(|| self.beyond()).flatten(), &mut self.wearer) {
            (Some(feet), Some(wearer)) => wearer.teleport(feet),
            (Some(feet), None) => self.person.teleport(&self.world, feet),
            (None, _) => {}
        }
        self.person.is_flying ^= input.toggle_flight && self.rink.is_none();
        match &mut self.wearer {
            Some(wearer) if input.toggle_view => wearer.switch_view(),
            Some(_) => {}
            None => self.camera.is_third_person ^= input.toggle_view,
        }
        match (self.rink.as_mut().filter(|_| input.next_car > 0), &mut self.wearer) {
            (Some(_), Some(wearer)) if wearer.is_seated() => {
                wearer.relocate();
                self.next_car += input.next_car;
            }
            (Some(rink), _) => rink.choose_next(input.next_car),
            (None, _) => {}
        }
    }

    fn look(&mut self, mouse: Mouse) {
        if self.is_riding() {
            return;
        }
        let dragger = &self.draggers[MOUSE];
        // The overview's crosshair never leaves the middle of the floor, so a held car needs a ray that does.
        if (dragger.is_rotating() && mouse.right) || (self.rink.is_some() && dragger.held().is_some()) {
            self.loose_ray = (self.loose_ray + mouse.look).clamp_length_max(LOOSE_RAY);
        } else {
            self.loose_ray = Vec2::ZERO;
            self.camera.turn(mouse.look);
        }
        if dragger.held().is_none() {
            self.camera.zoom(-mouse.wheel);
        }
    }

    /// Returns how many there were.
    fn run_steps(&mut self, input: &Input, dt: f32) -> u32 {
        let walk = input.walk
            + input.headset.map_or(Vec2::ZERO, |tracking| PlayArea::walk(&tracking, &self.draggers));
        let is_on_foot = self.rink.is_none() || (self.in_vr() && !self.is_riding());
        let intent = if is_on_foot {
            MoveIntent::facing(self.camera.yaw, walk, input.rise, input.jog)
        } else {
            MoveIntent::default()
        };
        let watched_from = self.camera.is_third_person.then_some(self.eye.translation);
        let mut steps = 0;
        self.unstepped += dt;
        while self.unstepped >= STEP_S {
            (self.unstepped, steps) = (self.unstepped - STEP_S, steps + 1);
            self.world.begin_step();
            let fell_off = self.person.step(&self.world, intent);
            if let Some(wearer) = self.wearer.as_mut().filter(|_| fell_off) {
                wearer.blink();
            }
            let feet = self.person.feet();
            self.doors.step(&mut self.world, feet, watched_from.unwrap_or(feet), &mut self.sounds);
            self.physics.step(&mut self.world, &mut self.sounds);
            if let Some(rink) = &mut self.rink {
                rink.step(&mut self.world, &self.camera, walk, &mut self.sounds);
            }
        }
        steps
    }

    fn at_desk(&mut self, mouse: Option<Mouse>, fov_y: f32, dt: f32) -> [Option<Pointer>; 2] {
        if self.person.actual_velocity.length() > 0.2 || self.camera.is_third_person {
            self.perch = self
                .perch
                .move_towards(Vec3::ZERO, self.perch.length() * smoothing_factor(6.0, dt) + 0.05 * dt);
        }
        let centre = self.stance().eye() + self.perch;
        self.eye = match &self.rink {
            Some(rink) => rink.eye(self.share()),
            None => self.camera.update(&self.world, centre, dt),
        };
        let (eye, loose) = (self.eye, self.loose_ray);
        let pointer = mouse.map(|mouse| Pointer {
            pose: match mouse.cursor {
                Some(at) => looking(eye.translation, eye.rotation * (at * (fov_y / 2.0).tan()).extend(-1.0)),
                None => Pose::from_parts(eye.translation, eye.rotation * yaw_pitch(loose.x, loose.y)),
            },
            drag: mouse.left,
            // With a free cursor, the right button looks round.
            rotate: mouse.right && mouse.cursor.is_none(),
            push: 0.1 * mouse.wheel,
            notches: mouse.wheel,
            twist: 1.6 * mouse.twist * dt,
            ..Pointer::default()
        });
        [pointer, None]
    }

    fn in_headset(
        &mut self,
        mut tracking: Tracking,
        preferences: Preferences,
        dt: f32,
    ) -> [Option<Pointer>; 2] {
        if let Some(hand) = tracking.hands[RIGHT].as_mut().filter(|_| self.tool.measures()) {
            // With no stick its trigger would teleport, and the tape needs it.
            hand.stick.get_or_insert_default();
        }
        let share = self.share();
        self.perch = Vec3::ZERO;
        let Some(wearer) = &mut self.wearer else { return [None; 2] };
        wearer.seat = self.rink.as_ref().map(|rink| rink.seat(&self.world, share));
        let mut walker = Wearer {
            world: &self.world,
            controller: &mut self.person,
            camera: &mut self.camera,
            preferences,
            step_fraction: share,
        };
        let is_black = wearer.update(&tracking, &self.draggers, &mut walker, dt);
        if let Some(rink) = self.rink.as_mut().filter(|_| is_black) {
            if self.next_car > 0 {
                rink.choose_next(std::mem::take(&mut self.next_car));
            }
            rink.straighten_seat();
            wearer.seat = Some(rink.seat(&self.world, share));
        }
        let stance = self.person.position(share);
        self.eye = wearer.eye(&stance);
        tracking
            .hands
            .map(|hand| tracking.head.and(hand).map(|hand| wearer.pointer(&hand, &self.world, &stance, dt)))
    }
}
