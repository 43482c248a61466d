//! What there is to hear in a frame.

use glam::Vec3;

/// What made a sound.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SoundKind {
    Step,
    DoorOpens,
    DoorShuts,
    /// Something that was dropped or thrown lands.
    Knock,
    /// A car hits a car, the barrier or the floor.
    Bump,
    /// A mallet hits the puck.
    Strike,
    /// The puck hits a rail.
    Rail,
    GoalFor,
    GoalAgainst,
}

/// A sound that the simulation made in this frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sound {
    pub kind: SoundKind,
    pub position: Vec3,
    /// The sound's strength, from 0 to 1.
    pub strength: f32,
}

impl Sound {
    pub fn new(kind: SoundKind, position: Vec3, strength: f32) -> Self {
        Self { kind, position, strength: strength.min(1.0) }
    }
}
