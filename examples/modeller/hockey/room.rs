//! The games room and the view from it. Its windows are too far from the table for the sun to reach it.

use super::games::*;
use crate::house::art::{BERBER, KILIM, Print};
use crate::house::furniture::*;
use crate::house::palette::*;
use crate::house::plan::{DoorStyle, Dressing, Filling, GARDEN_LEVEL, Opening, outer};
use crate::house::trees::{GREENS, distant_tree, hedge};
use crate::house::{garden, joinery, shell};
use crate::kit::carving::{BoxSolid, Face};
use crate::kit::prelude::*;
use crate::kit::scene::Role;
use crate::rink::palette::{CHERRY, LAGOON};

/// The inner faces of the walls are at ± these.
const HALF_WIDTH: f32 = 3.0;
const HALF_LENGTH: f32 = 3.4;
const HEIGHT: f32 = 2.8;
const WALL_THICKNESS: f32 = 0.3;

const CURTAINED: Filling = Filling::Window(Dressing::Curtains(OCHRE));
const OPENINGS: [Opening; 4] = [
    Opening::new(
        "Door",
        outer(HALF_LENGTH + WALL_THICKNESS, 180.0),
        [-2.3, -1.35],
        [0.0, 2.1],
        Filling::Door(DoorStyle::Panelled),
    ),
    Opening::new(
        "South window",
        outer(HALF_LENGTH + WALL_THICKNESS, 180.0),
        [-0.2, 1.9],
        [0.7, 2.3],
        CURTAINED,
    ),
    Opening::new(
        "East window",
        outer(HALF_WIDTH + WALL_THICKNESS, -90.0),
        [-2.3, -0.5],
        [0.7, 2.3],
        CURTAINED,
    ),
    Opening::new("East window", outer(HALF_WIDTH + WALL_THICKNESS, -90.0), [0.6, 2.4], [0.7, 2.3], CURTAINED),
];

/// What a face of the room's shell looks into.
#[derive(Clone, Copy, PartialEq)]
enum Space {
    Outdoors,
    Room,
    Reveal,
}

pub fn build(scene: &mut Scene) {
    scene.fixed("Games room", walls(), Vec3::ZERO);
    joinery::fit(scene, &OPENINGS);
    // The door is scenery: it leads nowhere.
    scene.objects.iter_mut().for_each(|object| object.role = Role::Fixed);
    scene.fixed("Joists", joinery::joists(4, 1.5, 2.0 * HALF_LENGTH), Vec3::Y * HEIGHT);
    scene.fixed("Table lamps", table_lamps(), Vec3::Y * HEIGHT);
    scene.fixed("Table rug", rug(2.1, 3.1, BERBER, INK), [0.0, -0.006, -0.05]);
    for furnish in [far_end, west_side, window_sides, outdoors] {
        furnish(scene);
    }
}

fn walls() -> Model {
    let mut solid = BoxSolid::within(Vec3::splat(-9.0), Vec3::splat(9.0), Space::Outdoors);
    solid.fill(
        [-HALF_WIDTH - WALL_THICKNESS, -WALL_THICKNESS, -HALF_LENGTH - WALL_THICKNESS],
        [HALF_WIDTH + WALL_THICKNESS, HEIGHT + WALL_THICKNESS, HALF_LENGTH + WALL_THICKNESS],
    );
    solid.hollow([-HALF_WIDTH, 0.0, -HALF_LENGTH], [HALF_WIDTH, HEIGHT, HALF_LENGTH], Space::Room);
    for (min, max) in OPENINGS.iter().map(Opening::bounds) {
        solid.hollow(min, max, Space::Reveal);
    }
    // Walling up the back of the doorway keeps daylight out of the gaps round the door.
    let (min, max) = OPENINGS[0].bounds();
    solid.fill(min.with_z(max.z - 0.04), max.with_z(max.z + 0.06));
    Model::all(solid.faces().into_iter().map(|face| {
        let board = shell::skirting(&face, 0.0).filter(|_| face.space == Space::Room);
        Model::of(JOINERY, board.unwrap_or_default()).with(finish(&face), face.mesh)
    }))
}

fn finish(face: &Face<Space>) -> Material {
    match face.space {
        Space::Room | Space::Reveal if face.normal.y > 0.0 && face.min.y == 0.0 => FLOORBOARDS,
        Space::Room if face.normal == Vec3::Z => emulsion("Feature wall", 0x3f6f78),
        Space::Room if face.normal.y == 0.0 => emulsion("Walls", 0xe3d3bb),
        _ => CEILING,
    }
}

/// What the player faces. At a desk the view stops at 1.75 m, so the sign hangs low.
fn far_end(room: &mut Scene) {
    room.fixed("Neon sign", neon_sign(), [0.0, 1.46, -HALF_LENGTH]);
    let scatter = |colour: u32, x: f32| scatter_cushion(0.46, colour).turned(-x * 22.0).at(x, 0.44, 0.07);
    room.fixed(
        "Sofa",
        sofa(3, RUST).and(scatter(CREAM, -0.74)).and(scatter(OCHRE, 0.74)),
        [0.0, 0.0, 0.5 - HALF_LENGTH],
    );
    let lamp = table_lamp(OCHRE).raised(SIDE_TABLE_HEIGHT);
    room.fixed(
        "Side table",
        tripod_table(0.24, SIDE_TABLE_HEIGHT, WALNUT).and(lamp),
        [1.52, 0.0, 0.4 - HALF_LENGTH],
    );
    room.fixed("Fig tree", fiddle_leaf_fig(), [2.45, 0.0, 0.45 - HALF_LENGTH]);
    for (title, colour, x) in [("BRICKS", CHERRY, -2.52), ("BOUNCE", LAGOON, -1.76)] {
        room.fixed("Arcade machine", arcade_machine(title, colour), [x, 0.0, 0.03 - HALF_LENGTH]);
    }
    room.fixed("Poster", picture(Print::Quarters, 0.6, 0.8, OAK), [1.72, 1.6, -HALF_LENGTH]);
    room.fixed("Clock", clock(), [0.0, 2.2, -HALF_LENGTH]);
}

fn west_side(room: &mut Scene) {
    let sideboard = Model::all([
        chest([1.4, 0.75, 0.42], [3, 1], WALNUT, paint(OCHRE)),
        toy_rocket().at(0.45, 0.75, 0.0),
        small_plant(CHALK).at(0.1, 0.75, 0.0),
        table_lamp(INK).at(-0.42, 0.75, 0.0),
    ]);
    for (name, model, y, z) in [
        ("Shelves", dresser(1.3, OAK, paint(INK), 3), 0.0, -1.2),
        ("Sideboard", sideboard.at(0.0, 0.0, 0.24), 0.0, 0.55),
        ("Poster", picture(Print::Arches, 0.6, 0.8, WALNUT), 1.7, 0.18),
        ("Poster", picture(Print::Sea, 0.6, 0.8, WALNUT), 1.7, 0.92),
        ("Dartboard", dartboard(), 1.73, 2.2),
        ("Snake plant", snake_plant().at(0.0, 0.0, 0.28), 0.0, 1.55),
    ] {
        room.fixed(name, model, [-HALF_WIDTH, y, z]).facing(90.0);
    }
}

fn window_sides(room: &mut Scene) {
    room.fixed("Armchair", lounge_chair(WALNUT, 0x667f96), [2.25, 0.0, -1.5]).facing(-60.0);
    room.fixed("Pouffe", pouffe(fabric(0xa8683a)), [-1.95, 0.0, -1.1]);
    let drinks = bottle(0.24, FOREST).and(mug(CHALK).at(0.14, 0.0, 0.08)).raised(1.0);
    room.fixed("High table", tripod_table(0.34, 1.0, WALNUT).and(drinks), [2.35, 0.0, 1.5]);
    for z in [0.85, 2.15] {
        room.fixed("Stool", stool(0.7, OAK), [2.3, 0.0, z]);
    }
    room.fixed("Floor lamp", floor_lamp(), [2.6, 0.0, HALF_LENGTH - 0.4]);
    room.fixed("Window seat", bench(1.5, FOREST), [0.85, 0.0, HALF_LENGTH - 0.4]);
    room.fixed("Poster", picture(Print::Boat, 0.5, 0.66, OAK), [-0.92, 1.62, HALF_LENGTH]).facing(180.0);
    room.fixed("Door mat", rug(1.0, 0.7, KILIM, INK), [-1.82, 0.0, HALF_LENGTH - 0.5]);
}

fn outdoors(scene: &mut Scene) {
    scene.fixed("Ground", garden::ground(), Vec3::ZERO);
    for (x, z, facing) in [(9.0, -1.0, 90.0), (-1.0, 9.0, 0.0)] {
        scene.fixed("Hedge", hedge(20.5), [x, GARDEN_LEVEL, z]).facing(facing);
    }
    let tree = distant_tree(7.0, GREENS[0], 4);
    for (x, z) in [(15.0, -14.0), (19.0, -6.0), (17.0, 3.0), (16.0, 12.0), (6.0, 18.0), (-3.0, 17.0)] {
        scene.fixed("Tree", tree.clone(), [x, GARDEN_LEVEL, z]).facing(z * 40.0);
    }
}
