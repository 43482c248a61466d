//! The child's room, with toys left out.

use super::prelude::*;

pub fn furnish(room: &mut Scene) {
    let east = -2.6;
    room.movable("Child's bed", bed(0.9, INK, SKY, OCHRE), [-6.02, 0.0, 1.19]);
    room.movable("Child's chest", chest([0.8, 0.62, 0.4], [2, 2], OAK, paint(CHALK)), [-4.95, 0.0, 0.3]);
    room.movable("Night light", table_lamp(OCHRE), [-5.15, 0.62, 0.3]);
    room.movable("Toy rocket", toy_rocket(), [-4.75, 0.62, 0.3]);
    room.fixed("Picture", picture(Print::Rainbow, 0.5, 0.6, JOINERY), [-6.02, 1.5, 0.06]);
    room.fixed("Picture", picture(Print::Boat, 0.7, 0.7, OAK), [-6.6, 1.45, 1.25]).facing(TO_EAST);
    room.fixed("Bunting", bunting(2.5), [-5.25, 2.3, 0.06]);
    room.fixed("Bunting", bunting(2.8), [east, 2.3, 2.5]).facing(TO_WEST);
    room.fixed("Play tent", play_tent(), [-5.8, 0.0, 3.55]).facing(115.0);

    room.fixed("Toy shelves", bookcase(1.3, 2, JOINERY, 11), [east, 0.0, 2.1]).facing(TO_WEST);
    room.movable("Stacking rings", stacking_rings(), [east - 0.17, bookcase_height(2), 1.75]);
    room.movable("Toy basket", basket(0.13, 0.18), [east - 0.17, bookcase_height(2), 2.45]);
    room.fixed("Picture", picture(Print::Quarters, 0.55, 0.55, OAK), [east, 1.55, 2.1]).facing(TO_WEST);
    room.movable("Play table", tripod_table(0.36, 0.48, paint(CHALK)), [-3.3, 0.0, 3.7]);
    room.movable("Play stool", stool(0.3, paint(RUST)), [-3.95, 0.0, 3.85]);
    room.movable("Play stool", stool(0.3, paint(SAGE)), [-3.0, 0.0, 3.1]);
    room.movable("Crayon pot", pencil_pot(), [-3.2, 0.48, 3.85]);
    room.movable("Picture book", book(0.24, SKY), [-3.38, 0.48, 3.62]).facing(-50.0);

    let floor = RUG_THICKNESS;
    room.fixed("Play rug", round_rug(0.85, &[RUST, OCHRE, CREAM, SAGE, SKY, CREAM]), [-4.45, 0.0, 2.55]);
    room.movable("Ball", beach_ball(0.11), [-4.05, floor, 3.0]);
    room.movable("Toy engine", toy_engine(), [-4.85, floor, 2.4]).facing(-25.0);
    room.movable("Teddy bear", teddy(), [-4.8, floor, 2.95]).facing(130.0);
    for (x, level, colour) in [(-4.44, 0.0, INK), (-4.36, 0.0, OCHRE), (-4.4, 1.0, RUST), (-4.2, 0.0, FOREST)]
    {
        room.movable("Toy block", toy_block(colour), [x, floor + level * BLOCK_SIZE, 2.6]);
    }
    room.fixed("Child's room light", dome_pendant(0.2, 0.4, paint(OCHRE)), [-4.6, UPPER_CEILING, 2.3]);
}
