//! The roof terrace outside the main bedroom.

use super::prelude::*;
use crate::house::furniture::planter;

pub fn furnish(terrace: &mut Scene) {
    for (z, facing) in [(-0.2, 70.0), (-1.8, 80.0)] {
        terrace.movable("Terrace armchair", lounge_chair(TEAK, CREAM), [4.6, 0.0, z]).facing(facing);
    }
    terrace.movable("Terrace table", side_table(), [4.75, 0.0, -1.0]);
    terrace.movable("Mug", mug(RUST), [4.78, SIDE_TABLE_HEIGHT, -1.0]);
    for (x, z) in [(6.15, 4.05), (6.15, -4.05), (3.5, -4.05)] {
        terrace.fixed("Planter", planter(), [x, 0.0, z]);
    }
}
