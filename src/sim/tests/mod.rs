//! The rules of walking, looking and dragging, tested through [`Sim::advance`] on imported buildings.

mod bodies;
mod camera;
mod doors;
mod drag;
mod headset;
mod hockey;

mod measuring;
mod rink;
mod sliding;
mod stairs;
mod viewing;
mod walking;

use std::path::Path;

use glam::{Vec2, Vec3, vec3};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::input::{Hand, Input, Mouse, Preferences, RIGHT, Tracking};
use super::{Sim, Steer, Steering, World};
use crate::building::Building;
use crate::catalogue::Source;
use crate::import::{self, ImportOptions, Imported};
use crate::math::{Aabb, Pose, bounds_of, looking};
use crate::model::{ObjectId, Standpoint};

const FRAME: f32 = 1.0 / 60.0;

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 50,
        ..ProptestConfig::default()
    }
}

fn within(reach: f32) -> impl Strategy<Value = Vec3> {
    [-reach..reach, -reach..reach, -reach..reach].prop_map(Vec3::from)
}

/// From 2 to 500 frames a second.
fn any_frame() -> impl Strategy<Value = f32> {
    (0.002f32.ln()..0.5f32.ln()).prop_map(f32::exp)
}

fn imported(building: &Building) -> Imported {
    import::from_bytes(&building.bytes(), None, &ImportOptions::default()).unwrap()
}

fn course(form: &str) -> Imported {
    import::from_file(
        &Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data").join(form),
        &ImportOptions::default(),
    )
    .unwrap()
}

/// Facing -Z.
fn standing(building: &Building, feet: Vec3) -> Sim {
    visiting(imported(building), Standpoint { feet, yaw: 0.0 })
}

fn world_of(imported: Imported) -> World {
    World::new(imported.model, imported.spatial)
}

fn visiting(imported: Imported, start: Standpoint) -> Sim {
    Sim::new(world_of(imported), None, start).unwrap()
}

fn opened(source: &Source) -> Sim {
    let imported = source.load().unwrap();
    let start = imported.model.start;
    Sim::new(world_of(imported), source.game(), start).unwrap()
}

fn built_in(name: &str) -> Sim {
    opened(&Source::new(Path::new(name), ImportOptions::default()))
}

fn idle() -> Input {
    Input { dt: FRAME, mouse: Some(Mouse::default()), ..Input::default() }
}

fn walking(walk: Vec2) -> Input {
    Input { walk, ..idle() }
}

fn looking_by(look: Vec2) -> Input {
    Input { mouse: Some(Mouse { look, ..Mouse::default() }), ..idle() }
}

impl Sim {
    /// Returns whether the visitor got there.
    fn walk_to(&mut self, point: Vec3, dt: f32) -> bool {
        let mut steering = Steering::to(point);
        loop {
            match steering.next(&self.visitor, dt) {
                Steer::Walk(input) => self.advance(&input),
                Steer::Arrived => return true,
                Steer::Stuck => return false,
            }
        }
    }

    fn toggle_view_if(&mut self, is_pressed: bool) {
        if is_pressed {
            self.visitor.toggle_view();
        }
    }

    fn next_car_if(&mut self, is_pressed: bool) {
        if is_pressed {
            self.actor().next_car();
        }
    }

    fn run(&mut self, input: &Input, seconds: f32) {
        for _ in 0..(seconds / input.dt).round() as usize {
            self.advance(input);
        }
    }

    fn object(&self, name: &str) -> ObjectId {
        self.world.scene.object_named(name).unwrap()
    }

    fn pose_of(&self, name: &str) -> Pose {
        self.world.drawn_pose(self.object(name))
    }

    /// Round its true vertices, as drawn.
    fn bounds_of(&self, name: &str) -> Aabb {
        let scene = &self.world.scene;
        let pose = self.pose_of(name);
        let parts = scene.parts_at(self.object(name), &pose);
        bounds_of(parts.flat_map(|(part, at)| scene.mesh_of(part).points(&at).collect::<Vec<_>>()))
    }
}

/// Someone in a headset, standing in the middle of their play area.
struct HeadsetUser {
    sim: Sim,
    tracking: Tracking,
    preferences: Preferences,
}

impl HeadsetUser {
    fn new(sim: Sim) -> Self {
        let hand = |x| Some(Hand { stick: Some(Vec2::ZERO), ..hand_at(vec3(x, 1.2, -0.1), Vec3::Y) });
        let tracking = Tracking {
            head: Some(Pose::translation(0.0, 1.6, 0.0)),
            hands: [hand(-0.2), hand(0.2)],
            recentred: false,
        };
        let mut wearer = Self { sim, tracking, preferences: Preferences::default() };
        wearer.run(0.3);
        wearer
    }

    fn frame(&mut self) {
        self.sim.advance(&Input {
            dt: FRAME,
            headset: Some(self.tracking),
            preferences: self.preferences,
            ..Input::default()
        });
    }

    fn run(&mut self, seconds: f32) {
        (0..(seconds / FRAME).round() as usize).for_each(|_| self.frame());
    }

    /// Changes a hand, and runs a frame.
    fn with(&mut self, side: usize, change: impl FnOnce(&mut Hand)) {
        change(self.tracking.hands[side].as_mut().unwrap());
        self.frame();
    }

    /// Puts a hand at a pose in the world.
    fn place(&mut self, side: usize, pose: Pose) {
        let aim = self.sim.visitor.play_area_pose().unwrap().inv_mul(&pose);
        self.with(side, |hand| (hand.aim, hand.palm) = (aim, aim.translation));
    }

    fn point(&mut self, from: Vec3, at: Vec3) {
        self.place(RIGHT, looking(from, at - from));
    }

    fn held(&self, side: usize) -> Option<&str> {
        self.sim.visitor.draggers[side].held().map(|object| self.sim.world.scene.object(object).name.as_str())
    }
}

fn hand_at(position: Vec3, direction: Vec3) -> Hand {
    Hand { aim: looking(position, direction), palm: position, ..Hand::default() }
}

#[track_caller]
fn assert_near(a: Vec3, b: Vec3, within: f32) {
    assert!(a.distance(b) <= within, "{a} is {} from {b}", a.distance(b));
}
