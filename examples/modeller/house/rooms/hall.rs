//! The entrance hall and the passage to the kitchen.

use super::prelude::*;

pub fn furnish(room: &mut Scene) {
    let (laundry_wall, south_wall) = (-1.0, -0.06);
    room.fixed("Hall rug", rug(1.3, 2.5, KILIM, INK), [-2.9, 0.0, -2.2]);
    room.fixed("Coat rail", coat_rail(), [laundry_wall, 1.68, -3.8]).facing(TO_WEST);
    room.movable("Hall bench", bench(1.1, OATMEAL), [-1.22, 0.0, -3.8]).facing(TO_WEST);
    for z in [-3.05, -2.92] {
        room.movable("Wellington", wellington(FOREST), [-1.2, 0.0, z]).facing(TO_WEST);
    }
    room.movable("Hall chest", chest([0.85, 0.82, 0.34], [1, 3], WALNUT, WALNUT), [-1.2, 0.0, -2.3])
        .facing(TO_WEST);
    room.fixed("Mirror", mirror(0.33), [laundry_wall, 1.55, -2.3]).facing(TO_WEST);
    room.movable("Key bowl", bowl(0.085, OCHRE), [-1.2, 0.82, -2.1]);
    room.movable("Tulips", tulips(INK, CHALK), [-1.22, 0.82, -2.52]);
    room.movable("Snake plant", snake_plant(), [-4.05, 0.0, -4.1]);

    for (print, x) in [(Print::Pebbles, -3.0), (Print::Sea, -2.1), (Print::Fern, -1.2), (Print::Arches, -0.3)]
    {
        room.fixed("Picture", picture(print, 0.65, 0.85, IRON), [x, 1.55, south_wall]).facing(TO_NORTH);
    }
    room.fixed("Picture", picture(Print::Quarters, 0.8, 0.8, OAK), [-6.6, 1.55, -0.84]).facing(TO_EAST);
    room.fixed("Picture", picture(Print::Vases, 0.5, 0.62, OAK), [1.0, 1.55, -1.78]);
    room.movable("Console table", table(1.5, 0.78, 0.32, OAK), [-1.65, 0.0, -0.25]);
    room.movable("Vase", vase(0.26, RUST), [-1.65, 0.78, -0.25]);
    room.fixed("Clock", clock(), [-6.05, 1.8, -1.61]);
    room.movable("Basket", basket(0.22, 0.42), [-6.3, 0.0, -1.28]);
    room.fixed("Hall light", drum_pendant(), [-2.9, GROUND_CEILING, -2.6]);
    for x in [-4.9, 0.0] {
        room.fixed("Passage light", ceiling_light(), [x, GROUND_CEILING, -0.9]);
    }
}
