//! The air-hockey table and the games room round it.

mod games;
mod pieces;
mod room;
mod table;

use crate::kit::prelude::*;
use crate::rink::palette::{CHERRY, COBALT};

/// The near player's colour, and the far one's.
const NEAR_COLOUR: u32 = CHERRY;
const FAR_COLOUR: u32 = COBALT;

pub fn scene() -> Scene {
    let mut scene = Scene::default();
    room::build(&mut scene);
    scene.fixed("Table", table::table(), Vec3::ZERO);
    scene.fixed("Scoreboard", table::scoreboard(), [0.0, 0.0, -1.15]);
    scene.movable("Puck", pieces::puck(), [0.0, table::SURFACE_HEIGHT, 0.4]);
    scene.movable("Near mallet", pieces::mallet(NEAR_COLOUR), [0.0, table::SURFACE_HEIGHT, 0.65]);
    scene.movable("Far mallet", pieces::mallet(FAR_COLOUR), [0.0, table::SURFACE_HEIGHT, -0.65]);
    scene
}
