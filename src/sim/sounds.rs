//! What there is to hear in a frame.

use glam::Vec3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SoundKind {
    Step,
    DoorOpens,
    DoorShuts,
    /// Something that was dropped or thrown lands.
    Knock,
    /// A car hits a car, the barrier or the floor.
    Bump,
    Strike,
    Rail,
    GoalFor,
    GoalAgainst,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sound {
    pub kind: SoundKind,
    pub position: Vec3,
    /// From 0 to 1.
    pub strength: f32,
}

impl Sound {
    pub fn new(noise: SoundKind, position: Vec3, strength: f32) -> Self {
        Self { kind: noise, position, strength: strength.min(1.0) }
    }
}
