//! What stands where in the fairground. Nothing tall is near enough to hide the floor from above.

use super::EDGE;
use super::floor::BOARDWALK_WIDTH;
use super::palette::*;
use super::rides::*;
use super::stalls::*;
use super::trimmings::{flag_line, flagstaff};
use crate::house::furniture::plant_pot;
use crate::house::garden::{distant_trees, ground};
use crate::house::palette::*;
use crate::house::plan::GARDEN_LEVEL;
use crate::house::trees::{GREENS, flowers, shrub, tree};
use crate::kit::prelude::*;

/// Just under the boardwalk, so that the two never flicker.
const GRASS_LEVEL: f32 = -0.04;
const GRAVEL: Material = Material::new("Gravel", 0xd6c39e, 1.0).textured(&crate::house::floors::CARPET);
const GRAVEL_WALK: RoundedRect = RoundedRect { half: vec2(14.0, 12.0), radius: 7.0, steps: 8 };

pub fn build(scene: &mut Scene) {
    let mut country = Scene::default();
    country.fixed("Ground", ground(), Vec3::ZERO);
    distant_trees(&mut country);
    scene.include(country, [0.0, GRASS_LEVEL - GARDEN_LEVEL, 0.0], 0.0);

    let mut fair = Scene::default();
    for build in [walks, attractions, bunting, planting] {
        build(&mut fair);
    }
    scene.include(fair, Vec3::Y * GRASS_LEVEL, 0.0);
    for (x, z, facing) in
        [(4.9, -7.2, 0.0), (0.0, -7.2, 0.0), (9.2, 2.0, -90.0), (9.2, -2.0, -90.0), (4.9, 7.2, 180.0)]
    {
        scene.fixed("Bench", park_bench(), [x, 0.0, z]).facing(facing);
        if x != 0.0 {
            scene.fixed("Bench", park_bench(), [-x, 0.0, z]).facing(-facing);
        }
    }
}

/// A gravel walk round the rink, and a path from it to each side of the boardwalk.
fn walks(fair: &mut Scene) {
    let (inner, boardwalk) = (GRAVEL_WALK.grown(-2.2), EDGE.half + BOARDWALK_WIDTH);
    let strip = |from: Vec2, to: Vec2| span([from.x, -0.01, from.y], [to.x, 0.0, to.y]);
    let paths = strip(vec2(1.4, boardwalk.y), vec2(3.4, inner.half.y))
        .four_corners()
        .and(strip(vec2(boardwalk.x, -1.0), vec2(inner.half.x, 1.0)).left_and_right());
    fair.fixed("Walk", Model::of(GRAVEL, GRAVEL_WALK.surrounding(inner).and(paths)), Vec3::Y * 0.02);
}

fn attractions(fair: &mut Scene) {
    for (name, model, x, z, facing) in [
        ("Ticket booth", ticket_booth(), 0.0, -13.2, 0.0),
        ("Prize stall", tin_can_alley(), -5.6, -13.2, 0.0),
        ("Ice cream stall", ice_cream_stall(), 5.6, -13.2, 0.0),
        ("Candyfloss stall", candyfloss_stall(), -15.2, -2.0, 90.0),
        ("Ice cream stall", ice_cream_stall(), 15.2, 2.0, -90.0),
        ("Ticket booth", ticket_booth(), -6.0, 13.4, 180.0),
        ("Big wheel", big_wheel(), -12.5, -19.5, 28.0),
        ("Helter-skelter", helter_skelter(), 15.6, -13.4, 20.0),
        ("Tent", big_top(COBALT), 6.0, -21.0, -15.0),
        ("Tent", big_top(CHERRY), -17.5, 12.5, 125.0),
        ("Balloons", balloons(), 2.2, -12.9, 0.0),
        ("Balloons", balloons(), -10.9, -5.4, 40.0),
        ("Balloons", balloons(), 10.9, 5.4, 80.0),
    ] {
        fair.fixed(name, model, [x, 0.0, z]).facing(facing);
    }
}

fn bunting(fair: &mut Scene) {
    const HEIGHT: f32 = 4.3;
    let pole = Model::of(paint(IVORY), lathe_with_sides(&[(0.07, 0.0), (0.04, HEIGHT)], 6))
        .and(flagstaff(CHERRY).raised(HEIGHT));
    for (from, to) in GRAVEL_WALK.grown(2.8).bays(12) {
        fair.fixed("Flagpole", pole.clone(), from);
        fair.fixed("Bunting", flag_line(from.distance(to)), from.midpoint(to).with_y(HEIGHT))
            .along(to - from);
    }
}

fn planting(fair: &mut Scene) {
    let oak = tree(7.0, 7, GREENS[0], 1);
    for (x, z) in [(-20.0, -8.5), (21.0, -4.0), (-2.8, -20.0), (11.0, 17.5)] {
        fair.fixed("Tree", oak.clone(), [x, 0.0, z]).facing(x * 40.0);
    }
    let tub = plant_pot(0.3, 0.42, paint(CHERRY)).and(flowers(SUNSHINE, 3).raised(0.38));
    for (x, z) in [(1.0, 1.0), (1.0, -1.0), (-1.0, -1.0), (-1.0, 1.0)] {
        fair.fixed("Flower tub", tub.clone(), [8.45 * x, -GRASS_LEVEL, 6.45 * z]);
        fair.fixed("Shrub", shrub(0.55, GREENS[1], 1), [5.6 * x, 0.0, 8.8 * z]);
        fair.fixed("Flowers", flowers(CANDY, 3), [4.4 * x, 0.0, 8.8 * z]);
        fair.fixed("Shrub", shrub(0.55, GREENS[1], 1), [10.8 * x, 0.0, 3.2 * z]);
    }
}
