//! The bathroom.

use super::prelude::*;

pub fn furnish(room: &mut Scene) {
    let (north, south) = (-4.5, -0.06);
    room.fixed("Bath", bath(), [2.16, 0.0, -2.0]).facing(TO_WEST);
    room.fixed("Shower", shower(1.2, 1.0), [2.1, 0.0, north]);
    room.fixed("Vanity", vanity(2), [0.0, 0.0, north]);
    for x in [-0.34, 0.34] {
        room.fixed("Mirror", mirror(0.28), [x, 1.55, north]);
    }
    room.fixed("Mirror light", wall_light(), [0.0, 1.95, north]);
    room.movable("Soap bottle", bottle(0.17, 0x8a5424), [0.0, VANITY_HEIGHT, north + 0.15]);
    room.fixed("Toilet", toilet(), [0.2, 0.0, south]).facing(TO_NORTH);
    room.fixed("Picture", picture(Print::Sea, 0.5, 0.62, OAK), [0.2, 1.55, south]).facing(TO_NORTH);
    room.fixed("Towel rail", towel_rail(), [1.3, 0.45, south]).facing(TO_NORTH);
    room.fixed("Bath mat", rug(0.6, 1.0, fabric(CHALK), OATMEAL), [1.38, 0.0, -2.0]);
    room.movable("Bathroom stool", stool(0.42, TEAK), [1.7, 0.0, -3.08]);
    room.movable("Towel", folded_towel(BLUSH), [1.7, 0.42, -3.08]).facing(20.0);
    room.movable("Fig tree", fiddle_leaf_fig(), [2.25, 0.0, -0.52]);
    room.movable("Linen basket", basket(0.2, 0.5), [-0.6, 0.0, -3.2]);
    room.fixed("Bathroom light", ceiling_light(), [0.9, UPPER_CEILING, -2.2]);
}
