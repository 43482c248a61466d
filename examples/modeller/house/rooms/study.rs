//! The study.

use super::prelude::*;

pub fn furnish(room: &mut Scene) {
    let (west, east, top) = (-6.6, -4.0, TABLE_HEIGHT);
    room.movable("Desk", table(1.5, top, 0.68, OAK), [-6.22, 0.0, 2.75]).facing(TO_EAST);
    room.movable("Desk chair", desk_chair(), [-5.68, 0.0, 2.8]).facing(-70.0);
    room.movable("Laptop", laptop(), [-6.17, top, 2.75]).facing(100.0);
    room.movable("Desk lamp", desk_lamp(), [-6.38, top, 3.32]).facing(130.0);
    room.movable("Pencil pot", pencil_pot(), [-6.42, top, 2.35]);
    room.movable("Notebook", book(0.24, RUST), [-6.12, top, 2.22]).facing(75.0);
    room.movable("Mug", mug(SAGE), [-6.06, top, 3.1]);
    room.movable("Waste basket", basket(0.14, 0.3), [-6.35, 0.0, 1.75]);

    room.fixed("Study shelf", wall_shelf(1.5), [west, 1.85, 2.75]).facing(TO_EAST);
    room.fixed("Shelved books", book_row(0.8, &mut Random::new(9)), [west + 0.22, 1.85, 3.42])
        .facing(TO_EAST);
    room.movable("Pot plant", small_plant(OCHRE), [west + 0.17, 1.85, 2.25]);
    for (print, z) in [(Print::Sea, 2.35), (Print::Quarters, 2.75), (Print::Fern, 3.15)] {
        room.fixed("Picture", picture(print, 0.3, 0.38, OAK), [west, 1.42, z]).facing(TO_EAST);
    }
    for (z, seed) in [(1.85, 3), (2.852, 6)] {
        room.fixed("Bookcase", dresser(1.0, WALNUT, paint(INK), seed), [east, 0.0, z]).facing(TO_WEST);
    }
    room.fixed("Study rug", rug(0.85, 2.4, KILIM, INK), [-4.85, 0.0, 2.4]);
    room.movable("Fig tree", fiddle_leaf_fig(), [-4.45, 0.0, 4.02]);
    room.movable("Filing chest", chest([0.5, 0.66, 0.42], [1, 2], OAK, paint(CHALK)), [-6.35, 0.0, 3.95])
        .facing(TO_EAST);
    room.fixed("Picture", picture(Print::Hills, 0.9, 0.6, WALNUT), [-5.9, 1.55, 0.06]);
    room.fixed("Study light", drum_pendant(), [-5.3, GROUND_CEILING, 2.3]);
}
