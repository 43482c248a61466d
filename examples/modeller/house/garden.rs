//! The garden, and the country beyond it.

use std::f32::consts::TAU;

use super::furniture::*;
use super::palette::*;
use super::plan::{EAST, GARDEN_LEVEL, NORTH, SOUTH};
use super::trees::{GREENS, distant_tree, flowers, hedge, shrub, tree};
use crate::kit::prelude::*;
use crate::kit::procedural::noise;
use crate::kit::texture::smoothstep;

/// The boundary's north-west and south-east corners, in X and Z.
const PLOT_MIN: Vec2 = vec2(-11.0, -11.0);
const PLOT_MAX: Vec2 = vec2(13.0, 16.0);
const HORIZON: f32 = 60.0;
/// The top of all paving, just below the floor indoors.
pub const PAVING_LEVEL: f32 = -0.03;
const GATE_X: f32 = -2.9;
const BLOOMS: [u32; 4] = [0x8f7cc4, 0xe8e2d4, 0xd77fa0, 0x7468b8];

pub fn build(scene: &mut Scene) {
    scene.fixed("Ground", ground(), Vec3::ZERO);
    paving(scene);
    boundary(scene);
    beds(scene);
    trees(scene);
    terrace_furniture(scene);
}

/// Level in and around the garden, then rising into low hills that hide the edge of the world.
fn ground_height(place: Vec2) -> f32 {
    let hills = 2.6 + 1.6 * noise(place / (2.0 * HORIZON), 5.0, 5.0, 4);
    GARDEN_LEVEL + hills * smoothstep(26.0, HORIZON, place.length())
}

pub fn ground() -> Model {
    const RADII: [f32; 9] = [HORIZON, 54.0, 47.0, 40.0, 33.0, 26.0, 17.0, 9.0, 0.0];
    const SIDES: usize = 36;
    let land = sheet(SIDES, RADII.len() - 1, |side, ring| {
        let place = Vec2::from_angle(-TAU * (side % SIDES) as f32 / SIDES as f32) * RADII[ring];
        vec3(place.x, ground_height(place), place.y)
    });
    Model::of(GRASS, land.with_world_uvs())
}

fn paving(scene: &mut Scene) {
    let (side_path, front_path) = ([EAST + 0.9, EAST + 2.1], [NORTH - 2.6, NORTH - 1.4]);
    for (name, x, z) in [
        ("Terrace", [-0.4, side_path[1]], [SOUTH, 9.0]),
        ("Side path", side_path, [front_path[1], SOUTH]),
        ("Front path", [GATE_X + 0.6, side_path[1]], front_path),
        ("Gate path", [GATE_X - 0.6, GATE_X + 0.6], [PLOT_MIN.y - 0.2, front_path[1]]),
        ("Doorstep", [-4.1, -1.0], [front_path[1], NORTH]),
    ] {
        scene.fixed(
            name,
            Model::of(PAVING, span([x[0], -0.2, z[0]], [x[1], PAVING_LEVEL, z[1]])),
            Vec3::ZERO,
        );
    }
    for step in 0..6_u8 {
        let along = f32::from(step);
        let place = [3.7 - 0.085 * along * along, GARDEN_LEVEL - 0.01, 9.55 + 0.68 * along];
        scene.fixed("Stepping stone", Model::of(matt(0xaaa396), disc(0.28, 0.03)), place);
    }
}

/// A fence along the road to the north, and hedges on the other three sides.
fn boundary(scene: &mut Scene) {
    let (centre, size) = (PLOT_MIN.midpoint(PLOT_MAX), PLOT_MAX - PLOT_MIN);
    scene.fixed("Hedge", hedge(size.x + 0.8), [centre.x, GARDEN_LEVEL, PLOT_MAX.y]);
    for x in [PLOT_MIN.x, PLOT_MAX.x] {
        scene.fixed("Hedge", hedge(size.y + 0.4), [x, GARDEN_LEVEL, centre.y + 0.2]).facing(90.0);
    }
    for (name, from, to, timber) in [
        ("Fence", PLOT_MIN.x - 0.5, GATE_X - 0.62, TEAK),
        ("Gate", GATE_X - 0.52, GATE_X + 0.52, paint(FOREST)),
        ("Fence", GATE_X + 0.62, PLOT_MAX.x + 0.5, TEAK),
    ] {
        scene.fixed(name, fence(to - from, timber), [from.midpoint(to), GARDEN_LEVEL, PLOT_MIN.y]);
    }
}

fn beds(scene: &mut Scene) {
    let mut random = Random::new(5);
    // Each bed is a centre, a length and a heading. Those under windows have only low plants.
    for (x, z, length, facing, tall) in [
        (-3.7, SOUTH + 0.45, 6.4, 0.0, false),
        (EAST + 0.45, 0.0, 9.4, 90.0, false),
        (3.0, NORTH - 0.45, 7.8, 0.0, false),
        (-5.5, NORTH - 0.45, 2.7, 0.0, true),
        (-4.5, 14.9, 9.0, 0.0, true),
        (7.5, 14.9, 9.0, 0.0, true),
        (11.9, 3.0, 13.0, 90.0, true),
    ] {
        let mut bed = Scene::default();
        let earth = rounded(length, 0.16, if tall { 1.0 } else { 0.88 }, 0.035).raised(-0.11);
        bed.fixed("Flower bed", Model::of(SOIL, earth), Vec3::ZERO);
        let count = (length / if tall { 1.25 } else { 1.05 }).round() as u16;
        for i in 0..count {
            let along = ((f32::from(i) + 0.5) / f32::from(count) - 0.5) * length;
            let (name, plant) = match (i % 2, tall) {
                (0, true) => ("Shrub", shrub(random.pick(&[0.5, 0.68]), random.pick(&GREENS), 1)),
                (0, false) => ("Shrub", shrub(0.3, GREENS[3], 2)),
                _ => ("Flowers", flowers(random.pick(&BLOOMS), 3)),
            };
            bed.fixed(name, plant, [along, 0.04, 0.0]).facing(random.between(0.0, 360.0));
        }
        scene.include(bed, [x, GARDEN_LEVEL, z], facing);
    }
}

/// No tree stands near enough to the south-east to shade a window.
fn trees(scene: &mut Scene) {
    let (large, small) = (tree(7.0, 12, GREENS[0], 1), tree(4.6, 9, GREENS[2], 2));
    for (model, x, z) in
        [(&large, -7.2, 11.8), (&large, 10.2, -8.8), (&small, -1.8, 12.6), (&small, -9.3, -2.6)]
    {
        scene.fixed("Tree", model.clone(), [x, GARDEN_LEVEL, z]).facing(x * 40.0);
    }
    scene.fixed("Tree", tree(4.2, 9, 0xf0b2cc, 3), [-9.0, GARDEN_LEVEL, 6.2]);
    distant_trees(scene);
}

/// A ring of trees on the hills of [`ground`].
pub fn distant_trees(scene: &mut Scene) {
    let distant = [distant_tree(9.0, GREENS[1], 4), distant_tree(7.0, GREENS[3], 5)];
    let mut random = Random::new(8);
    for i in 0..18_u8 {
        let place = Vec2::from_angle((f32::from(i) + random.between(0.0, 0.7)) * TAU / 18.0)
            * random.between(25.0, 46.0);
        let model = distant[usize::from(i % 2)].clone();
        scene
            .fixed("Distant tree", model, [place.x, ground_height(place), place.y])
            .facing(random.between(0.0, 360.0));
    }
}

fn terrace_furniture(scene: &mut Scene) {
    let table_top = PAVING_LEVEL + TABLE_HEIGHT;
    scene.movable("Garden table", garden_table(), [6.3, PAVING_LEVEL, 7.3]);
    for (x, z, facing) in [(5.95, 6.62, 0.0), (6.65, 6.62, 0.0), (5.95, 7.98, 180.0), (6.65, 7.98, 180.0)] {
        scene.movable("Garden chair", dining_chair(TEAK, fabric(CREAM)), [x, PAVING_LEVEL, z]).facing(facing);
    }
    scene.movable("Herb pot", small_plant(RUST), [6.3, table_top, 7.3]);
    scene.fixed("Parasol", parasol(), [7.7, PAVING_LEVEL, 8.2]);
    for (x, facing) in [(0.6, 15.0), (2.1, -15.0)] {
        scene.movable("Garden armchair", lounge_chair(TEAK, SKY), [x, PAVING_LEVEL, 7.4]).facing(facing);
    }
    scene.movable("Garden stool", stool(0.42, TEAK), [1.35, PAVING_LEVEL, 7.6]);
    scene.movable("Garden bench", bench(1.5, CREAM), [1.3, GARDEN_LEVEL, 14.2]).facing(180.0);
    scene.movable("Beach ball", beach_ball(0.17), [2.2, GARDEN_LEVEL, 9.9]);
    for (x, z) in [(0.1, 8.5), (8.6, 6.6), (-1.5, -5.4)] {
        scene.fixed("Planter", planter(), [x, PAVING_LEVEL, z]);
    }
}
