//! The house and its garden.

pub mod floors;
pub mod garden;
pub mod joinery;
pub mod palette;
pub mod plan;
mod roof;
mod rooms;
pub mod shell;
mod stairs;
pub mod tour;

use crate::kit::scene::Scene;
pub use crate::library::designs::{self as furniture, art, trees};

pub fn scene() -> Scene {
    let mut scene = Scene::default();
    for build in [shell::build, stairs::build, joinery::build, roof::build, rooms::furnish, garden::build] {
        build(&mut scene);
    }
    scene
}
