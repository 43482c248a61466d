//! A world, the visitor in it, and at most one game. No file, window, GPU or headset runtime is known here.
//!
//! Walking, doors and falling objects advance in fixed steps, and are drawn between the last two.
//! A head and what it holds follow the current frame's input.

mod body;
mod camera;
mod controller;
mod dollhouse;
mod doors;
mod drag;
mod figure;
mod free_space;
mod game;
mod half_space;
mod headset;
pub mod hockey;
mod hulls;
pub mod input;
mod lifts;
mod marked_view;
mod obstruction;
mod physics;
mod placing;
mod pointer_mode;
pub mod reach;
mod remote;
mod rink;
mod route;
pub mod shared_game;
mod sounds;
mod stride;
pub mod tape;
#[cfg(test)]
mod tests;
mod visitor;
mod world;

use anyhow::Result;

pub use self::body::Body;
pub use self::dollhouse::{Dollhouse, PlanView};
pub use self::doors::usual_swing;
use self::doors::{Doors, PasserBy};
pub use self::drag::{Dragger, Haptic};
pub use self::figure::Figure;
pub use self::free_space::is_empty;
pub use self::game::{Game, GameKind, GameState, Mode};
pub use self::headset::TeleportArc;
pub use self::hockey::hockey_match::HockeyState;
use self::input::Input;
pub use self::lifts::{Landing, Lift};
pub use self::marked_view::{Camera, MarkedView, Projection};
pub use self::obstruction::Obstruction;
use self::physics::Physics;
pub use self::placing::Mount;
pub use self::pointer_mode::PointerMode;
pub use self::remote::{
    HOST, HandRay, MOST_CARRIED, ObjectKey, Participant, ParticipantId, Presence, RemoteVisitor,
};
pub use self::rink::CarState;
pub use self::route::{Steer, Steering};
pub use self::sounds::Sound;
#[cfg(any(test, feature = "sound"))]
pub use self::sounds::SoundKind;
pub use self::visitor::{Actor, MOUSE, Vantage, Visitor, opacity_of, presence_of};
pub use self::world::World;
use crate::model::{ObjectId, Standpoint};

/// The length of one fixed step, in seconds.
const STEP_S: f32 = 1.0 / 120.0;
/// After a longer frame, simulated time falls behind the clock.
const LONGEST_FRAME_S: f32 = 0.5;
/// What has not come to rest after this long is stopped where it is, when everything must.
const LONGEST_FALL_S: f32 = 3.0;
const GRAVITY: f32 = 9.81;

pub struct Sim {
    pub world: World,
    /// The local person.
    pub visitor: Visitor,
    /// The other people in a meeting.
    pub others: Vec<RemoteVisitor>,
    pub game: Option<Game>,
    /// Simulated seconds.
    pub time: f64,
    /// The sounds of the last frame.
    pub sounds: Vec<Sound>,
    /// The sounds that have been made since then, for the next frame.
    pub early_sounds: Vec<Sound>,
    doors: Doors,
    physics: Physics,
    /// Seconds that no fixed step has covered yet.
    accumulator: f32,
}

impl Sim {
    /// The visitor stands at `start`.
    pub fn new(mut world: World, game: Option<GameKind>, start: Standpoint) -> Result<Self> {
        let mut visitor = Visitor::new(&world, game, start);
        let mut sim = Self {
            game: game.map(|kind| Game::new(kind, &mut world, &mut visitor.camera)).transpose()?,
            visitor,
            others: Vec::new(),
            time: 0.0,
            sounds: Vec::new(),
            early_sounds: Vec::new(),
            doors: Doors::new(&world),
            physics: Physics::new(),
            accumulator: 0.0,
            world,
        };
        // An empty frame puts the eye where it belongs.
        sim.actor().end_frame(&Input::default(), 0.0, 0);
        Ok(sim)
    }

    /// Carries on in the same building with other building work. Nothing may be held or falling, and no marked view open.
    pub fn remodel(&mut self, mut world: World) {
        (world.revision, world.step_fraction) = (self.world.revision + 1, self.world.step_fraction);
        (self.doors, self.physics) = (self.doors.carried_to(&mut world), Physics::new());
        self.world = world;
        self.visitor.fit_into(&self.world);
    }

    pub fn mode(&self) -> Mode {
        self.game.as_ref().map_or(Mode::Review, |game| Mode::Game(game.kind()))
    }

    /// The visitor, with the means to act on the world.
    pub fn actor(&mut self) -> Actor<'_> {
        Actor {
            visitor: &mut self.visitor,
            world: &mut self.world,
            physics: &mut self.physics,
            game: self.game.as_mut(),
            sounds: &mut self.sounds,
        }
    }

    /// Runs one frame.
    pub fn advance(&mut self, input: &Input) {
        let dt = input.dt.clamp(0.0, LONGEST_FRAME_S);
        self.time += f64::from(dt);
        self.sounds = std::mem::take(&mut self.early_sounds);
        self.actor().begin_frame(input, dt);
        let mut steps = 0;
        self.accumulator += dt;
        while self.accumulator >= STEP_S {
            (self.accumulator, steps) = (self.accumulator - STEP_S, steps + 1);
            self.step(input);
        }
        self.world.step_fraction = self.accumulator / STEP_S;
        self.actor().end_frame(input, dt, steps);
        for other in &mut self.others {
            other.advance(dt);
            if let (Some(Game::Rink(rink)), Some(car)) = (&self.game, other.shown.car) {
                rink.seat_in(&self.world, car).into_iter().for_each(|seat| other.sit_at(seat));
            }
        }
    }

    fn step(&mut self, input: &Input) {
        self.world.begin_step();
        self.visitor.step(&self.world, input);
        let others =
            self.others.iter().map(|other| PasserBy { feet: other.shown.feet, camera: other.shown.feet });
        self.doors.step(
            &mut self.world,
            [self.visitor.as_passer_by()].into_iter().chain(others),
            &mut self.sounds,
        );
        self.physics.step(&mut self.world, &mut self.sounds);
        if let Some(Game::Rink(rink)) = &mut self.game {
            let player = &self.visitor;
            rink.step(&mut self.world, &player.camera, player.walk(input), &mut self.sounds);
        }
    }

    /// What is being carried or is still falling. Until it comes to rest, its pose is the simulation's affair.
    pub fn moving_objects(&self) -> impl Iterator<Item = ObjectId> {
        let draggers = self.visitor.draggers.iter();
        draggers.flat_map(Dragger::carried_objects).chain(self.physics.moving_objects())
    }

    /// Puts back whatever is held, and lets whatever is falling land at once, so that nothing is left in the air.
    pub fn bring_to_rest(&mut self) {
        self.actor().cancel_drags();
        for _ in 0..(LONGEST_FALL_S / STEP_S) as usize {
            self.physics.step(&mut self.world, &mut Vec::new());
        }
        self.physics.stop_all();
    }

    /// Stops moving an object, since someone elsewhere has it.
    pub fn give_up(&mut self, object: ObjectId) {
        let draggers = self.visitor.draggers.iter_mut();
        for dragger in draggers.filter(|dragger| dragger.carried_objects().any(|held| held == object)) {
            dragger.cancel(&mut self.world, &mut self.physics);
        }
        self.physics.stop(object);
    }

    /// An object, after whatever stands on it.
    pub fn with_objects_on(&mut self, object: ObjectId) -> Vec<ObjectId> {
        self.physics.objects_on(&self.world, object).into_iter().chain([object]).collect()
    }
}
