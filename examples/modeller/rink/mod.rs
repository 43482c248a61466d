//! The bumper-car rink and the fair round it. The cars are in files of their own.

mod barrier;
mod canopy;
mod floor;
mod grounds;
pub mod palette;
mod posts;
mod rides;
mod stalls;
pub mod trimmings;

use crate::kit::prelude::*;

/// The edge of the floor that cars drive on, which is also the barrier's inner face.
const EDGE: RoundedRect = RoundedRect { half: vec2(7.0, 5.0), radius: 0.5, steps: 4 };

pub fn scene() -> Scene {
    let mut scene = Scene::default();
    for build in [floor::build, barrier::build, posts::build, canopy::build, grounds::build] {
        build(&mut scene);
    }
    scene
}
