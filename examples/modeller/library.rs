//! The furniture library. Every piece stands on the floor, so what hangs on a wall in the house has legs here.
//!
//! A node is called "Category/Name". Layouts know a piece by its name, so that never changes.

use crate::house::art::{BERBER, KILIM};
use crate::house::furniture::*;
use crate::house::palette::*;
use crate::kit::prelude::*;

type Pieces = Vec<(&'static str, Model)>;

pub fn scene() -> Scene {
    let mut scene = Scene::default();
    for (category, pieces) in [
        ("Living", living()),
        ("Dining", dining()),
        ("Bedroom", bedroom()),
        ("Kitchen", kitchen()),
        ("Bathroom", bathroom()),
        ("Office", office()),
        ("Lamps", lamps()),
    ] {
        for (name, model) in pieces {
            scene.movable(&format!("{category}/{name}"), model, Vec3::ZERO);
        }
    }
    scene
}

fn living() -> Pieces {
    vec![
        ("Three-seat sofa", sofa(3, SAGE)),
        ("Two-seat sofa", sofa(2, INK)),
        ("Armchair", sofa(1, OCHRE)),
        ("Lounge chair", lounge_chair(WALNUT, RUST)),
        ("Pouffe", pouffe(fabric(OATMEAL))),
        ("Coffee table", coffee_table()),
        ("Side table", side_table()),
        ("Console table", table(1.2, 0.78, 0.32, OAK)),
        ("Television on a stand", television()),
        ("Bookcase", bookcase(0.9, 5, OAK, 3)),
        ("Wool rug", rug(2.4, 1.7, BERBER, OATMEAL)),
        ("Kilim runner", rug(0.8, 2.4, KILIM, INK)),
        ("Fig tree", fiddle_leaf_fig()),
        ("Snake plant", snake_plant()),
    ]
}

fn dining() -> Pieces {
    vec![
        ("Dining table for six", table(1.8, 0.75, 0.9, WALNUT)),
        ("Dining table for four", table(1.2, 0.75, 0.8, OAK)),
        ("Round dining table", tripod_table(0.55, 0.75, OAK)),
        ("Dining chair", dining_chair(OAK, fabric(OATMEAL))),
        ("Bench", bench(1.3, FOREST)),
        ("Bar stool", stool(0.65, WALNUT)),
        ("Sideboard", chest([1.6, 0.8, 0.42], [3, 1], OAK, paint(FOREST))),
    ]
}

fn bedroom() -> Pieces {
    vec![
        ("King-size bed", bed(1.8, CHARCOAL, CHALK, OCHRE)),
        ("Double bed", bed(1.4, OATMEAL, CREAM, FOREST)),
        ("Single bed", bed(0.9, INK, SKY, OCHRE)),
        ("Bedside table", chest([0.45, 0.55, 0.38], [1, 2], OAK, OAK)),
        ("Chest of drawers", chest([0.9, 0.95, 0.45], [1, 4], WALNUT, WALNUT)),
        ("Wardrobe", wardrobe(1, CHALK)),
        ("Wide wardrobe", wardrobe(2, 0xd8d0c0)),
    ]
}

fn kitchen() -> Pieces {
    let unit = |kind, width: f32| base_units(&[(kind, width)]).at(-width / 2.0, 0.0, 0.0);
    vec![
        ("Base cupboard", unit(Unit::Cupboard, 0.6)),
        ("Drawer unit", unit(Unit::Drawers, 0.6)),
        ("Sink unit", unit(Unit::Sink, 0.8)),
        ("Hob unit", unit(Unit::Drawers, 0.9).and(hob().at(0.0, WORKTOP_HEIGHT, 0.32))),
        ("Oven tower", oven_tower()),
        ("Fridge", fridge()),
        ("Kitchen island", island()),
        ("Pedal bin", pedal_bin()),
    ]
}

fn bathroom() -> Pieces {
    vec![
        ("Bath", bath()),
        ("Shower", shower(1.2, 0.9)),
        ("Toilet", pan_and_cistern()),
        ("Washbasin", washstand(1)),
        ("Double washbasin", washstand(2)),
        ("Washing machine", laundry_machine()),
        ("Laundry basket", basket(0.22, 0.52)),
    ]
}

fn office() -> Pieces {
    vec![
        ("Desk", desk()),
        ("Desk chair", desk_chair()),
        ("Meeting table", table(2.8, 0.74, 1.2, OAK)),
        ("Filing cabinet", chest([0.45, 1.05, 0.55], [1, 3], ANTHRACITE, ANTHRACITE)),
        ("Low shelves", bookcase(1.2, 2, JOINERY, 5)),
        ("Monitor", screen(0.61, 0.12)),
        ("Laptop", laptop()),
    ]
}

fn lamps() -> Pieces {
    vec![
        ("Floor lamp", floor_lamp()),
        ("Globe lamp", globe_lamp()),
        ("Table lamp", table_lamp(SAGE)),
        ("Desk lamp", desk_lamp()),
    ]
}

/// A 16:9 screen on a foot, with its lower edge at `clearance`.
fn screen(width: f32, clearance: f32) -> Model {
    let height = width * 9.0 / 16.0;
    let foot = slab(width * 0.35, 0.012, 0.18).and(block(0.06, clearance + 0.1, 0.02).at(0.0, 0.0, -0.025));
    Model::of(IRON, foot.and(slab(width, height, 0.03).raised(clearance)))
        .with(BLACK_GLASS, pane(width - 0.02, height - 0.02).at(0.0, clearance + height / 2.0, 0.016))
}

fn television() -> Model {
    const STAND_HEIGHT: f32 = 0.5;
    chest([1.6, STAND_HEIGHT, 0.4], [3, 1], WALNUT, WALNUT).and(screen(1.22, 0.06).raised(STAND_HEIGHT))
}

fn washstand(basins: usize) -> Model {
    let x = 0.34 * basins as f32 - 0.05;
    vanity(basins).with(WALNUT, leg((x, 0.18), [x, 0.35, 0.18], 0.02).four_corners().at(0.0, 0.0, 0.225))
}

fn desk() -> Model {
    let drawers = Model::of(OAK, slab(0.38, 0.13, 0.02)).with(BRASS, knob().at(0.0, 0.065, 0.01));
    table(1.4, 0.74, 0.7, OAK)
        .with(WALNUT, block(0.4, 0.28, 0.56).at(0.38, 0.42, 0.02))
        .and(drawers.stack(2, 0.137).at(0.38, 0.425, 0.31))
}

fn globe_lamp() -> Model {
    Model::of(MARBLE, disc(0.14, 0.035))
        .with(BRASS, rod([0.0, 0.03, 0.0], [0.0, 1.3, 0.0], 0.011).and(disc(0.04, 0.03).raised(1.29)))
        .with(OPAL, ball(0.14).raised(1.45))
        .lit(1.45, 35.0)
}
