//! The kitchen: units along the north and east walls, and an island.

use super::prelude::*;

const NORTH_WALL: f32 = -4.5;
const EAST_WALL: f32 = 6.6;
const TOP: f32 = WORKTOP_HEIGHT;

pub fn furnish(room: &mut Scene) {
    north_side(room);
    east_side(room);

    let (x, z) = (4.0, -2.45);
    room.fixed("Island", island(), [x, 0.0, z]);
    for along in [-0.58, 0.0, 0.58] {
        room.movable("Bar stool", stool(0.65, WALNUT), [x + along, 0.0, z + 0.55]);
        room.fixed("Island pendant", dome_pendant(0.14, 0.72, BRASS), [x + along, GROUND_CEILING, z]);
    }
    room.movable("Fruit bowl", fruit_bowl(), [x + 0.5, TOP, z - 0.05]);
    room.movable("Bread board", bread_board(), [x - 0.45, TOP, z - 0.12]).facing(12.0);
    room.movable("Mug", mug(INK), [x + 0.02, TOP, z + 0.27]);

    room.fixed("Clock", clock(), [1.8, 1.85, -2.2]).facing(TO_EAST);
    room.fixed("Picture", picture(Print::Quarters, 0.6, 0.8, OAK), [1.8, 1.55, -3.1]).facing(TO_EAST);
    room.fixed("Picture", picture(Print::Sea, 0.7, 0.7, OAK), [2.5, 1.55, -0.06]).facing(TO_NORTH);
    room.movable("Pedal bin", pedal_bin(), [5.55, 0.0, -0.3]).facing(TO_NORTH);
}

fn north_side(room: &mut Scene) {
    let (hob_x, back) = (4.65, NORTH_WALL + 0.14);
    room.fixed("Fridge", fridge(), [2.25, 0.0, NORTH_WALL]);
    room.fixed("Ovens", oven_tower(), [3.0, 0.0, NORTH_WALL]);
    let units = [(Unit::Drawers, 0.9), (Unit::Drawers, 0.9), (Unit::Cupboard, 0.44), (Unit::Cupboard, 0.44)];
    room.fixed("Kitchen units", base_units(&units), [3.3, 0.0, NORTH_WALL]);
    room.fixed("Hob", hob(), [hob_x, TOP, NORTH_WALL + 0.32]);
    room.fixed("Cooker hood", cooker_hood(GROUND_CEILING - 1.65), [hob_x, 1.65, NORTH_WALL]);
    room.movable("Casserole", casserole(), [hob_x - 0.2, TOP + HOB_THICKNESS, NORTH_WALL + 0.44]);
    room.movable("Toaster", toaster(), [3.65, TOP, back + 0.08]);
    room.movable("Oil bottle", bottle(0.26, 0x77802e), [5.2, TOP, back]);
    room.movable("Kettle", kettle(), [5.7, TOP, back + 0.1]).facing(200.0);

    let (lower, upper) = (1.5, 1.9);
    for (x, width) in [(3.74, 0.72), (5.85, 1.3)] {
        room.fixed("Kitchen shelves", wall_shelf(width).stack(2, upper - lower), [x, lower, NORTH_WALL]);
    }
    for (x, height, colour) in [(3.52, 0.18, CHALK), (3.68, 0.14, OATMEAL), (3.84, 0.1, RUST)] {
        room.movable("Jar", jar(height, colour), [x, lower, back]);
    }
    for (x, colour) in [(5.4, OCHRE), (5.56, CHALK), (5.72, INK)] {
        room.movable("Mug", mug(colour), [x, lower, back]).facing(-30.0);
    }
    room.fixed("Bowls", bowl(0.095, SKY).stack(3, 0.02), [6.15, lower, back]);
    room.fixed("Cookery books", book_row(0.36, &mut Random::new(4)), [3.42, upper, back + 0.08]);
    room.movable("Jug", vase(0.24, RUST), [5.5, upper, back]);
    room.movable("Bowl", bowl(0.1, CHALK), [5.85, upper, back]);
    room.movable("Jar", jar(0.2, SAGE), [6.25, upper, back]);
}

fn east_side(room: &mut Scene) {
    let units = [
        (Unit::Blank, 0.62),
        (Unit::Cupboard, 0.64),
        (Unit::Drawers, 0.64),
        (Unit::Sink, 0.8),
        (Unit::Cupboard, 0.58),
        (Unit::Cupboard, 0.58),
        (Unit::Drawers, 0.58),
    ];
    room.fixed("Kitchen units", base_units(&units), [EAST_WALL, 0.0, NORTH_WALL]).facing(TO_WEST);
    room.movable("Herb pot", small_plant(RUST), [6.35, TOP, -3.1]);
    room.movable("Soap bottle", bottle(0.17, 0x8a5424), [6.48, TOP, -1.68]);
    room.movable("Book", book(0.26, RUST), [6.3, TOP, -0.7]).facing(-70.0);
}
