//! The dining room, laid for six.

use super::prelude::*;

pub fn furnish(room: &mut Scene) {
    let (x, z) = (5.05, 2.25);
    let (floor, top) = (RUG_THICKNESS, RUG_THICKNESS + TABLE_HEIGHT);
    room.fixed("Dining room rug", rug(2.1, 2.7, WICKER, OATMEAL), [x, 0.0, z]);
    room.movable("Dining table", table(2.0, TABLE_HEIGHT, 0.95, WALNUT), [x, floor, z]).facing(TO_EAST);
    for (side, facing) in [(-1.0, TO_EAST), (1.0, TO_WEST)] {
        for along in [-0.57, 0.0, 0.57] {
            let chair = dining_chair(OAK, fabric(FOREST));
            room.movable("Dining chair", chair, [x + side * 0.56, floor, z + along]).facing(facing);
            room.movable("Plate", plate(CHALK), [x + side * 0.3, top, z + along]);
        }
    }
    room.movable("Tulips", tulips(SKY, 0xd9606a), [x, top, z]);
    for along in [-0.42, 0.42] {
        room.movable("Candlestick", candlestick(0.11), [x, top, z + along]);
        room.fixed("Dining pendant", dome_pendant(0.2, 0.78, WICKER), [x, GROUND_CEILING, z + along * 1.1]);
    }

    room.movable("Sideboard", chest([1.35, 0.8, 0.42], [3, 1], OAK, paint(FOREST)), [5.82, 0.0, 0.3]);
    room.movable("Table lamp", table_lamp(CHALK), [6.25, 0.8, 0.3]);
    room.movable("Wine bottle", bottle(0.3, 0x2f4a2c), [5.35, 0.8, 0.26]);
    room.movable("Bowl", bowl(0.12, INK), [5.7, 0.8, 0.32]);
    room.fixed("Picture", picture(Print::Vases, 0.8, 0.8, WALNUT), [5.72, 1.62, 0.06]);
    room.fixed("Picture", picture(Print::Pebbles, 0.45, 0.6, WALNUT), [3.0, 1.55, 4.02]).facing(TO_EAST);
    room.movable("Snake plant", snake_plant(), [6.15, 0.0, 4.12]);
}
