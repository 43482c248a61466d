//! The house and its garden.

pub mod art;
pub mod furniture;
pub mod garden;
pub mod joinery;
pub mod palette;
pub mod plan;
mod roof;
mod rooms;
pub mod shell;
mod stairs;
pub mod tour;
pub mod trees;

use crate::kit::scene::Scene;

pub fn scene() -> Scene {
    let mut scene = Scene::default();
    for build in [shell::build, stairs::build, joinery::build, roof::build, rooms::furnish, garden::build] {
        build(&mut scene);
    }
    scene
}
