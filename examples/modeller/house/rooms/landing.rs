//! The landing, with a reading corner, and the walls of the stairwell.

use super::prelude::*;

pub fn furnish(room: &mut Scene) {
    room.fixed("Landing rug", round_rug(0.95, &[OATMEAL, CREAM, OATMEAL, CREAM, OATMEAL]), [-3.0, 0.0, -3.3]);
    room.movable("Reading chair", lounge_chair(OAK, OCHRE), [-3.2, RUG_THICKNESS, -3.55]).facing(25.0);
    room.movable("Floor lamp", floor_lamp(), [-3.98, 0.0, -4.15]);
    room.movable("Side table", side_table(), [-2.45, RUG_THICKNESS, -3.6]);
    room.movable("Book", book(0.22, INK), [-2.45, RUG_THICKNESS + SIDE_TABLE_HEIGHT, -3.6]).facing(30.0);
    room.fixed("Low bookcase", bookcase(1.4, 2, JOINERY, 7), [-1.0, 0.0, -3.6]).facing(TO_WEST);
    room.movable("Pot plant", small_plant(RUST), [-1.19, bookcase_height(2), -3.15]);
    room.fixed("Picture", picture(Print::Sea, 1.0, 0.7, OAK), [-1.0, 1.6, -3.6]).facing(TO_WEST);
    room.fixed("Picture", picture(Print::Hills, 1.2, 0.8, IRON), [-5.4, 1.55, -0.06]).facing(TO_NORTH);
    room.fixed("Picture", picture(Print::Vases, 0.55, 0.72, OAK), [-1.0, 1.55, -0.68]).facing(TO_WEST);
    room.fixed("Landing light", ceiling_light(), [-2.7, UPPER_CEILING, -1.9]);

    room.fixed("Stair chandelier", chandelier(0.9), [-5.2, UPPER_CEILING, -3.6]);
    for (print, y, z) in [(Print::Fern, 0.3, -3.7), (Print::Arches, 0.8, -2.9), (Print::Pebbles, 1.3, -2.1)] {
        room.fixed("Picture", picture(print, 0.55, 0.72, OAK), [-6.6, y, z]).facing(TO_EAST);
    }
}
