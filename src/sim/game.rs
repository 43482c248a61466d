//! The games that a scene can hold.

use anyhow::Result;

use super::camera::OrbitCamera;
use super::hockey::Hockey;
use super::hockey::hockey_match::HockeyState;
use super::rink::{CarState, Rink};
use super::world::World;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GameKind {
    Rink,
    Hockey,
}

pub enum Game {
    Rink(Rink),
    Hockey(Hockey),
}

/// What one computer tells another of a game that they share.
#[derive(Clone, Debug, PartialEq)]
pub enum GameState {
    Rink(Vec<CarState>),
    Hockey(HockeyState),
}

impl Game {
    /// Takes charge of the world's pieces, and points the player's camera at them.
    pub fn new(kind: GameKind, world: &mut World, camera: &mut OrbitCamera) -> Result<Self> {
        Ok(match kind {
            GameKind::Rink => Self::Rink(Rink::new(world, camera)),
            GameKind::Hockey => Self::Hockey(Hockey::new(world, camera)?),
        })
    }

    pub fn kind(&self) -> GameKind {
        match self {
            Self::Rink(_) => GameKind::Rink,
            Self::Hockey(_) => GameKind::Hockey,
        }
    }
}
