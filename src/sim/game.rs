//! The modes that a scene can be in: a review of a building, or one of the games.

use anyhow::Result;

use super::camera::OrbitCamera;
use super::hockey::Hockey;
use super::hockey::hockey_match::HockeyState;
use super::rink::{CarState, Rink};
use super::world::World;
use crate::model::ObjectId;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GameKind {
    Rink,
    Hockey,
}

/// What the keys, the pointers and the camera are for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Review,
    Game(GameKind),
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

    /// The piece that the player has chosen, and how brightly it is marked.
    pub fn highlight(&self) -> Option<(ObjectId, f32)> {
        match self {
            Self::Rink(rink) => Some((rink.chosen_object(), rink.highlight)),
            Self::Hockey(_) => None,
        }
    }

    pub fn kind(&self) -> GameKind {
        match self {
            Self::Rink(_) => GameKind::Rink,
            Self::Hockey(_) => GameKind::Hockey,
        }
    }
}
