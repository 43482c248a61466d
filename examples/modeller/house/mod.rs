//! The house and its garden.

mod art;
mod furniture;
mod garden;
mod joinery;
mod palette;
mod plan;
mod roof;
mod rooms;
mod shell;
mod stairs;
pub mod tour;
mod trees;

use crate::kit::scene::Scene;

pub fn scene() -> Scene {
    let mut scene = Scene::default();
    for build in [shell::build, stairs::build, joinery::build, roof::build, rooms::furnish, garden::build] {
        build(&mut scene);
    }
    scene
}
