//! The main bedroom.

use super::prelude::*;

pub fn furnish(room: &mut Scene) {
    let (x, floor) = (0.8, RUG_THICKNESS);
    let bedside = floor + 0.55;
    room.fixed("Bedroom rug", rug(3.2, 2.85, BERBER, OATMEAL), [x, 0.0, 1.51]);
    room.movable("Double bed", bed(1.7, OATMEAL, CREAM, FOREST), [x, floor, 1.19]);
    room.movable("Bed-end bench", bench(1.3, RUST), [x, floor, 2.55]);
    for side in [-1.25, 1.25] {
        room.movable(
            "Bedside table",
            chest([0.48, 0.55, 0.38], [1, 2], WALNUT, WALNUT),
            [x + side, floor, 0.34],
        );
        room.movable("Bedside lamp", table_lamp(CHALK), [x + side * 1.05, bedside, 0.29]);
    }
    room.movable("Book", book(0.17, INK), [x - 1.1, bedside, 0.42]).facing(8.0);
    for (print, side) in [(Print::Pebbles, -0.38), (Print::Fern, 0.38)] {
        room.fixed("Picture", picture(print, 0.6, 0.75, OAK), [x + side, 1.78, 0.06]);
    }
    room.fixed("Wardrobe", wardrobe(2, 0xd8d0c0), [-2.48, 0.0, 2.3]).facing(TO_EAST);
    let chair = sofa(1, BLUSH).and(scatter_cushion(0.4, CHALK).at(0.0, 0.44, 0.07));
    room.movable("Bedroom armchair", chair, [-1.15, 0.0, 3.62]).facing(125.0);
    room.movable("Snake plant", snake_plant(), [-2.15, 0.0, 4.1]);
    room.fixed("Mirror", mirror(0.3), [-2.48, 1.55, 3.88]).facing(TO_EAST);
    room.fixed("Bedroom light", drum_pendant(), [0.3, UPPER_CEILING, 2.4]);
}
