//! The laundry, which is also the downstairs WC.

use super::prelude::*;

pub fn furnish(room: &mut Scene) {
    let (north, east, top) = (-4.5, 1.68, 0.9);
    room.fixed("Washing machine", laundry_machine(), [0.72, 0.0, north + 0.31]);
    room.fixed("Tumble dryer", laundry_machine(), [1.34, 0.0, north + 0.31]);
    let counter =
        slab(1.32, 0.035, 0.64).raised(top - 0.035).and(slab(0.035, top - 0.035, 0.62).at(-0.64, 0.0, -0.01));
    room.fixed("Laundry counter", Model::of(OAK, counter), [1.02, 0.0, north + 0.32]);
    room.movable("Towel", folded_towel(SKY), [0.7, top, -4.12]);
    room.movable("Towel", folded_towel(CHALK), [0.7, top + TOWEL_THICKNESS, -4.12]).facing(8.0);
    room.movable("Soap jar", jar(0.18, CHALK), [1.45, top, -4.25]);
    room.movable("Laundry basket", basket(0.22, 0.52), [1.4, 0.0, -3.35]);

    room.fixed("Toilet", toilet(), [-0.4, 0.0, north]);
    room.fixed("Picture", picture(Print::Boat, 0.42, 0.52, OAK), [-0.4, 1.55, north]);
    room.fixed("Basin", vanity(1), [east, 0.0, -2.5]).facing(TO_WEST);
    room.fixed("Mirror", mirror(0.28), [east, 1.55, -2.5]).facing(TO_WEST);
    room.fixed("Laundry light", ceiling_light(), [0.4, GROUND_CEILING, -3.1]);
}
