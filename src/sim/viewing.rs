//! Being somewhere else at once: at a viewpoint, or over the dollhouse.

use glam::Vec3;

use super::dollhouse::Dollhouse;
use super::drag::Pointer;
use super::input::Input;
use super::{Sim, body};
use crate::math::{Pose, forward, heading, pitch_of};

/// Where someone is, and what they look at.
#[derive(Clone, Copy, Debug)]
pub struct Vantage {
    pub feet: Vec3,
    pub yaw: f32,
    pub pitch: f32,
    pub is_flying: bool,
}

impl Sim {
    pub fn outlook(&self) -> Vantage {
        let (feet, is_flying) = (self.person.feet(), self.person.is_flying);
        Vantage { feet, yaw: self.camera.yaw, pitch: self.camera.pitch, is_flying }
    }

    pub fn go_to(&mut self, outlook: Vantage) {
        self.put_down();
        (self.dollhouse, self.perch) = (None, Vec3::ZERO);
        self.person.teleport(&self.world, outlook.feet);
        self.person.is_flying = outlook.is_flying;
        (self.camera.yaw, self.camera.pitch) = (outlook.yaw, outlook.pitch);
        self.wearer.iter_mut().for_each(|wearer| wearer.arrive());
    }

    /// At a desk the eye is the camera's exactly, until the first step. The feet are on the nearest floor.
    pub fn look_through(&mut self, camera: &Pose) {
        let (eye, upright) = (camera.translation, Vec3::Y * self.world.body.eye_height);
        let floor = body::standing_near(&self.world, eye);
        let feet = floor.unwrap_or(eye - upright);
        let (yaw, pitch) = (heading(camera.rotation), pitch_of(forward(camera)));
        self.go_to(Vantage { feet, yaw, pitch, is_flying: floor.is_none() });
        (self.camera.is_third_person, self.perch) = (false, eye - feet - upright);
    }

    pub fn toggle_dollhouse(&mut self) {
        self.put_down();
        let is_wanted = self.dollhouse.is_none() && self.world.game.is_none();
        self.dollhouse = is_wanted.then(|| Dollhouse::new(&self.world, self.person.feet(), self.camera.yaw));
        self.wearer.iter_mut().for_each(|wearer| wearer.arrive());
    }

    /// The person's own head, wherever they are being watched from. The light is judged from there.
    pub fn head(&self) -> Pose {
        match self.dollhouse {
            Some(_) => Pose::from_parts(self.stance().eye(), self.camera.rotation()),
            None => self.eye,
        }
    }

    /// The scene's metres in a real one.
    pub fn scale(&self) -> f32 {
        self.dollhouse.as_ref().and_then(|dollhouse| dollhouse.table).map_or(1.0, |table| table.scale)
    }

    /// A frame over the dollhouse, if it is open and stays so. The hands are there, and take hold of nothing.
    pub(super) fn over_dollhouse(&mut self, input: &Input, dt: f32) -> Option<[Option<Pointer>; 2]> {
        let dollhouse = self.dollhouse.as_mut()?;
        let (eye, hands, landing) = match self.wearer.as_mut().zip(input.headset) {
            Some((wearer, tracking)) => {
                wearer.stand_by(&tracking, dt);
                let landing = dollhouse.in_headset(&self.world, &tracking, &wearer.head, dt);
                let hands = tracking.hands.map(|hand| Some(dollhouse.in_scene(&hand?.aim)));
                (dollhouse.in_scene(&wearer.head), hands, landing)
            }
            None => {
                let (eye, landing) = dollhouse.at_desk(&self.world, input, dt);
                (eye, [None; 2], landing)
            }
        };
        if let Some(feet) = landing {
            self.go_to(Vantage { feet, yaw: heading(eye.rotation), pitch: 0.0, is_flying: false });
            return None;
        }
        self.eye = eye;
        Some(
            hands.map(|hand| {
                Some(Pointer { pose: hand?, drag: true, is_blocked: true, ..Pointer::default() })
            }),
        )
    }
}
