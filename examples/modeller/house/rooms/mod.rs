//! What stands where. Places are the scene's X and Z, with Y measured from the room's own floor.

mod bathroom;
mod bedroom;
mod childs_room;
mod dining_room;
mod hall;
mod kitchen;
mod landing;
mod laundry;
mod living_room;
mod roof_terrace;
mod study;

use super::plan::UPSTAIRS;
use crate::kit::scene::Scene;

/// What each room's file needs.
mod prelude {
    pub use crate::house::art::{BERBER, KILIM, Print};
    pub use crate::house::furniture::*;
    pub use crate::house::palette::*;
    pub use crate::house::plan::{GROUND_CEILING, UPPER_CEILING};
    pub use crate::kit::prelude::*;

    /// Which way a thing's front faces.
    pub const TO_EAST: f32 = 90.0;
    pub const TO_NORTH: f32 = 180.0;
    pub const TO_WEST: f32 = -90.0;
    pub use crate::house::joinery::joists;
}

pub fn furnish(scene: &mut Scene) {
    for furnish in [
        hall::furnish,
        living_room::furnish,
        dining_room::furnish,
        kitchen::furnish,
        study::furnish,
        laundry::furnish,
    ] {
        furnish(scene);
    }
    let mut upper = Scene::default();
    for furnish in
        [landing::furnish, bedroom::furnish, childs_room::furnish, bathroom::furnish, roof_terrace::furnish]
    {
        furnish(&mut upper);
    }
    scene.include(upper, [0.0, UPSTAIRS, 0.0], 0.0);
}
