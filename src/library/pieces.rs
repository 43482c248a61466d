//! Which pieces the library has, and where each belongs.

use std::sync::OnceLock;

use super::designs::art::{BERBER, KILIM, Print};
use super::designs::palette::*;
use super::designs::trees::{GREENS, flowers, hedge, shrub, tree};
use super::designs::*;
use super::kit::prelude::*;
use super::{Design, Piece};
use crate::sim::Mount::{self, Backed, Ceiling, Floor, OnTop, OnWall, WallUnit};

type Row = (&'static str, Mount, Design);

pub fn all() -> Vec<Piece> {
    let categories = [
        ("Living", living()),
        ("Dining", dining()),
        ("Bedroom", bedroom()),
        ("Kitchen", kitchen()),
        ("Bathroom", bathroom()),
        ("Office", office()),
        ("Lamps", lamps()),
        ("Decor", decor()),
        ("Outdoors", outdoors()),
        ("People", people()),
    ];
    let pieces = categories.into_iter().flat_map(|(category, rows)| {
        rows.into_iter().map(move |(name, mount, design)| Piece {
            category,
            name,
            mount,
            design,
            size: OnceLock::new(),
        })
    });
    pieces.collect()
}

fn fixed(name: &'static str, mount: Mount, build: fn() -> Model) -> Row {
    (name, mount, Design::Fixed(build))
}

fn fitted(name: &'static str, mount: Mount, size: [f32; 3], build: fn(Vec3) -> Model) -> Row {
    (name, mount, Design::Fitted(size, build))
}

fn living() -> Vec<Row> {
    vec![
        fixed("Three-seat sofa", Backed, || sofa(3, SAGE)),
        fixed("Two-seat sofa", Backed, || sofa(2, INK)),
        fixed("Large sofa with cushions", Backed, || dressed_sofa(3, SAGE)),
        fixed("Small sofa with cushions", Backed, || dressed_sofa(2, INK)),
        fixed("Large low sofa", Backed, || low_sofa(3, SAGE)),
        fixed("Small low sofa", Backed, || low_sofa(2, INK)),
        fixed("Corner sofa", Backed, || corner_sofa(SAGE)),
        fixed("Armchair", Floor, || sofa(1, OCHRE)),
        fixed("Armchair with a cushion", Floor, || dressed_sofa(1, OATMEAL)),
        fixed("Low armchair", Floor, || low_sofa(1, INK)),
        fixed("Lounge chair", Floor, || lounge_chair(WALNUT, RUST)),
        fixed("Pouffe", Floor, || pouffe(fabric(OATMEAL))),
        fixed("Coffee table", Floor, coffee_table),
        fixed("Round coffee table", Floor, || tripod_table(0.38, 0.4, OAK)),
        fixed("Steel coffee table", Floor, || steel_table(1.0, 0.38, 0.55, OAK)),
        fixed("Side table", Floor, side_table),
        fixed("Console table", Backed, || table(1.2, 0.78, 0.32, OAK)),
        fixed("Television on a stand", Backed, television),
        fixed("Wall television", OnWall(1.0), || screen(1.45)),
        fixed("Cane cabinet", Backed, || chest([1.1, 0.78, 0.4], [2, 1], WALNUT, WICKER)),
        fixed("Bookcase", Backed, || bookcase(0.9, 5, OAK, 3)),
        fixed("Wall shelf", OnWall(1.35), styled_wall_shelf),
        fitted("Fireplace", Backed, [1.5, 2.4, 0.71], |size| {
            fireplace(size.y, emulsion("Chimney breast", CHALK))
        }),
        fixed("Log basket", Floor, || basket(0.19, 0.3).and(logs())),
        fixed("Coat rail", OnWall(0.75), coat_rail),
        fitted("Storage shelves", Backed, [0.9, 1.8, 0.4], |size| storage_shelves(size.x)),
    ]
}

fn dining() -> Vec<Row> {
    vec![
        fixed("Dining table for six", Floor, || table(1.8, 0.75, 0.9, WALNUT)),
        fixed("Dining table for four", Floor, || table(1.2, 0.75, 0.8, OAK)),
        fitted("Steel dining table", Floor, [1.8, 0.75, 0.9], |size| steel_table(size.x, 0.75, size.z, OAK)),
        fixed("Round dining table", Floor, || tripod_table(0.55, 0.75, OAK)),
        fixed("Bistro table", Floor, || pedestal_table(0.35, 0.75, MARBLE)),
        fixed("Dining chair", Floor, || dining_chair(OAK, fabric(OATMEAL))),
        fixed("Upholstered chair", Floor, || shell_chair(SAGE, WALNUT)),
        fixed("Bench", Backed, || bench(1.3, FOREST)),
        fixed("Bar stool", Floor, || stool(0.65, WALNUT)),
        fixed("Low stool", Floor, || stool(0.42, TEAK)),
        fixed("Sideboard", Backed, || chest([1.6, 0.8, 0.42], [3, 1], OAK, paint(FOREST))),
        fixed("Dresser", Backed, || dresser(1.2, OAK, paint(FOREST), 2)),
    ]
}

fn bedroom() -> Vec<Row> {
    vec![
        fixed("King-size bed", Backed, || bed(1.8, CHARCOAL, CHALK, OCHRE)),
        fixed("Queen-size bed", Backed, || bed(1.6, INK, CHALK, RUST)),
        fixed("Double bed", Backed, || bed(1.4, OATMEAL, CREAM, FOREST)),
        fixed("Single bed", Backed, || bed(0.9, INK, SKY, OCHRE)),
        fitted("Bedding", OnTop, [1.6, 0.4, 2.0], |size| bedding(size.x, size.z, CHALK, FOREST)),
        fitted("Duvet", OnTop, [1.6, 0.12, 1.5], |size| quilt(size.x, size.z, 0.1, CHALK, FOREST)),
        fixed("Bunk bed", Backed, bunk_bed),
        fixed("Cot", Backed, cot),
        fixed("Bedside table", Backed, || chest([0.45, 0.55, 0.38], [1, 2], OAK, OAK)),
        fixed("Chest of drawers", Backed, || chest([0.9, 0.95, 0.45], [1, 4], WALNUT, WALNUT)),
        fixed("Wardrobe", Mount::Unit, || wardrobe(1, CHALK)),
        fixed("Wide wardrobe", Mount::Unit, || wardrobe(2, 0xd8d0c0)),
        fitted("Plain wardrobe", Mount::Unit, [1.5, 2.05, 0.6], |size| plain_wardrobe(size.x, size.y)),
        fixed("Child's desk", Backed, || table(0.9, 0.62, 0.5, OAK)),
        fixed("Bean bag", Floor, || bean_bag(OCHRE)),
        fixed("Play tent", Floor, play_tent),
        fixed("Teddy bear", Floor, teddy),
        fixed("Toy engine", Floor, toy_engine),
        fixed("Toy rocket", Floor, toy_rocket),
        fixed("Toy blocks", Floor, || {
            toy_block(RUST).row(2, BLOCK_SIZE + 0.01).and(toy_block(SKY).turned(20.0).raised(BLOCK_SIZE))
        }),
        fixed("Stacking rings", Floor, stacking_rings),
        fixed("Beach ball", Floor, || beach_ball(0.15)),
        fixed("Bunting", OnWall(1.85), || bunting(1.6)),
    ]
}

fn kitchen() -> Vec<Row> {
    vec![
        fitted("Base cupboard", Mount::Unit, [0.6, 0.91, 0.64], |size| single_unit(Unit::Cupboard, size.x)),
        fitted("Drawer unit", Mount::Unit, [0.6, 0.91, 0.64], |size| single_unit(Unit::Drawers, size.x)),
        fitted("Corner unit", Mount::Unit, [0.62, 0.91, 0.62], |size| single_unit(Unit::Blank, size.x)),
        fixed("Sink unit", Mount::Unit, || single_unit(Unit::Sink, 0.8)),
        fixed("Hob unit", Mount::Unit, || {
            single_unit(Unit::Drawers, 0.9).and(hob().at(0.0, WORKTOP_HEIGHT, 0.32))
        }),
        fixed("Oven and hob", Mount::Unit, cooker),
        fixed("Dishwasher", Mount::Unit, dishwasher),
        fixed("Oven tower", Mount::Unit, oven_tower),
        fixed("Larder", Mount::Unit, larder),
        fixed("Fridge", Mount::Unit, fridge),
        fixed("Fridge-freezer", Mount::Unit, fridge_freezer),
        fitted("Wall cupboard", WallUnit(1.45), [0.6, 0.7, 0.36], |size| wall_cupboard(size.x)),
        fixed("Cooker hood", WallUnit(1.6), || cooker_hood(0.7)),
        fixed("Steel extractor", WallUnit(1.56), extractor),
        fitted("Splashback", OnWall(0.91), [1.2, 0.54, 0.008], |size| splashback(size.x, size.y)),
        fixed("Kitchen island", Floor, island),
        fixed("Pedal bin", Floor, pedal_bin),
        fixed("Kettle", OnTop, kettle),
        fixed("Toaster", OnTop, toaster),
        fixed("Microwave", OnTop, microwave),
        fixed("Coffee machine", OnTop, coffee_machine),
        fixed("Casserole", OnTop, casserole),
        fixed("Bread board", OnTop, bread_board),
        fixed("Storage jars", OnTop, || {
            Model::all([
                jar(0.18, CHALK).at(-0.13, 0.0, 0.0),
                jar(0.14, OATMEAL),
                jar(0.1, RUST).at(0.13, 0.0, 0.0),
            ])
        }),
        fixed("Place setting", OnTop, || plate(CHALK).and(bowl(0.07, SAGE).raised(0.012))),
        fixed("Mug", OnTop, || mug(INK)),
    ]
}

fn bathroom() -> Vec<Row> {
    vec![
        fixed("Bath", Backed, bath),
        fitted("Panelled bath", Backed, [1.7, 0.76, 0.72], |size| panelled_bath(size.x)),
        fixed("Shower", Backed, || shower(1.2, 0.9)),
        fixed("Shower cubicle", Backed, || shower_cubicle(0.85)),
        fixed("Toilet", Backed, pan_and_cistern),
        fixed("Toilet with paper", Backed, toilet),
        fixed("Washbasin", Backed, || washstand(1)),
        fixed("Double washbasin", Backed, || washstand(2)),
        fixed("Pedestal basin", Backed, pedestal_basin),
        fitted("Basin on a top", OnTop, [0.6, 0.28, 0.48], |size| basin_on_top(size.x, size.z)),
        fixed("Washing machine", Mount::Unit, laundry_machine),
        fixed("Laundry basket", Floor, || basket(0.22, 0.52)),
        fixed("Mirror cabinet", OnWall(1.2), mirror_cabinet),
        fixed("Towel rail", OnWall(0.45), towel_rail),
        fixed("Folded towels", OnTop, || {
            folded_towel(BLUSH).and(folded_towel(CHALK).raised(TOWEL_THICKNESS))
        }),
        fixed("Soap bottle", OnTop, || bottle(0.17, 0x8a5424)),
        fixed("Bath mat", Floor, || rug(0.8, 0.5, fabric(CHALK), OATMEAL)),
        fixed("Grab rail", OnWall(0.8), || grab_rail(0.6)),
        fixed("Upright grab rail", OnWall(0.8), || grab_rail(0.6).rolled(90.0)),
        fixed("Drop-down rail", OnWall(0.55), drop_down_rail),
    ]
}

fn office() -> Vec<Row> {
    vec![
        fixed("Desk", Backed, desk),
        fitted("Steel desk", Backed, [1.4, 0.74, 0.7], |size| steel_table(size.x, 0.74, size.z, OAK)),
        fixed("Desk chair", Floor, desk_chair),
        fixed("Meeting table", Floor, || table(2.8, 0.74, 1.2, OAK)),
        fixed("Meeting chair", Floor, || shell_chair(INK, IRON)),
        fixed("Filing cabinet", Mount::Unit, || chest([0.45, 1.05, 0.55], [1, 3], ANTHRACITE, ANTHRACITE)),
        fixed("Low shelves", Backed, || bookcase(1.2, 2, JOINERY, 5)),
        fixed("Whiteboard", OnWall(0.95), || framed(1.5, 1.0, STEEL, CHINA)),
        fixed("Monitor", OnTop, || standing_screen(0.61, 0.12)),
        fixed("Computer", OnTop, workstation),
        fixed("Laptop", OnTop, laptop),
        fixed("Pencil pot", OnTop, pencil_pot),
    ]
}

fn lamps() -> Vec<Row> {
    vec![
        fixed("Floor lamp", Floor, floor_lamp),
        fixed("Globe lamp", Floor, globe_lamp),
        fixed("Reading lamp", Floor, reading_lamp),
        fixed("Table lamp", OnTop, || table_lamp(SAGE)),
        fixed("Mushroom lamp", OnTop, mushroom_lamp),
        fixed("Desk lamp", OnTop, desk_lamp),
        fixed("Ceiling light", Ceiling, ceiling_light),
        fixed("Downlight", Ceiling, downlight),
        fixed("Spotlights", Ceiling, spotlights),
        fixed("Light panel", Ceiling, light_panel),
        fixed("Drum pendant", Ceiling, drum_pendant),
        fitted("Dome pendant", Ceiling, [0.4, 0.7, 0.4], |size| dome_pendant(0.2, size.y, IRON)),
        fitted("Globe pendant", Ceiling, [0.34, 0.6, 0.34], |size| globe_pendant(size.y.max(0.36))),
        fitted("Wicker pendant", Ceiling, [0.5, 0.6, 0.5], |size| wicker_pendant(size.y.max(0.3))),
        fitted("Linear pendant", Ceiling, [1.3, 0.7, 0.06], |size| linear_pendant(size.y)),
        fitted("Chandelier", Ceiling, [0.86, 0.5, 0.83], |size| chandelier(size.y - 0.07)),
        fixed("Wall light", OnWall(1.8), wall_light),
        fixed("Shaded wall light", OnWall(1.55), shaded_wall_light),
    ]
}

fn decor() -> Vec<Row> {
    vec![
        fitted("Wool rug", Floor, [2.4, 0.01, 1.7], |size| rug(size.x, size.z, BERBER, OATMEAL)),
        fitted("Plain rug", Floor, [2.4, 0.01, 1.7], |size| rug(size.x, size.z, fabric(OATMEAL), INK)),
        fitted("Kilim runner", Floor, [0.8, 0.01, 2.4], |size| rug(size.x, size.z, KILIM, INK)),
        fixed("Round rug", Floor, || round_rug(0.7, &[SKY, CREAM, OCHRE, CREAM, RUST])),
        fitted("Curtains", OnWall(0.02), [2.0, 2.3, 0.125], |size| curtains(size.x, size.y, OATMEAL)),
        fitted("Roman blind", OnWall(1.95), [1.3, 0.25, 0.048], |size| roman_blind(size.x, OATMEAL)),
        fixed("Picture of hills", OnWall(1.2), || picture(Print::Hills, 1.3, 0.8, OAK)),
        fixed("Picture of the sea", OnWall(1.2), || picture(Print::Sea, 0.7, 0.7, OAK)),
        fixed("Picture of arches", OnWall(1.15), || picture(Print::Arches, 0.6, 0.8, OAK)),
        fixed("Picture of a fern", OnWall(1.2), || picture(Print::Fern, 0.55, 0.7, OAK)),
        fixed("Picture of pebbles", OnWall(1.2), || picture(Print::Pebbles, 0.55, 0.7, OAK)),
        fixed("Picture of vases", OnWall(1.25), || picture(Print::Vases, 0.8, 0.6, WALNUT)),
        fixed("Abstract picture", OnWall(1.15), || picture(Print::Quarters, 0.6, 0.8, IRON)),
        fixed("Picture of a rainbow", OnWall(1.2), || picture(Print::Rainbow, 0.5, 0.5, JOINERY)),
        fixed("Picture of a boat", OnWall(1.2), || picture(Print::Boat, 0.5, 0.5, JOINERY)),
        fixed("Round mirror", OnWall(1.25), || mirror(0.28)),
        fitted("Tall mirror", OnWall(0.35), [0.55, 1.5, 0.026], |size| framed(size.x, size.y, OAK, MIRROR)),
        fixed("Clock", OnWall(1.7), clock),
        fitted("Column radiator", OnWall(0.14), [0.9, 0.54, 0.1], |size| column_radiator(size.x)),
        fitted("Panel radiator", OnWall(0.14), [0.9, 0.5, 0.086], |size| panel_radiator(size.x)),
        fixed("Cushion", OnTop, || Model::of(fabric(OCHRE), pillow(0.44, 0.42, 0.15).pitched(-18.0))),
        fixed("Plain cushion", OnTop, || Model::of(fabric(CREAM), pillow(0.42, 0.4, 0.15).pitched(-18.0))),
        fixed("Fig tree", Floor, fiddle_leaf_fig),
        fixed("Snake plant", Floor, snake_plant),
        fixed("Small plant", OnTop, || small_plant(RUST)),
        fixed("Tulips", OnTop, || tulips(CHALK, 0xe0a23a)),
        fixed("Vase", OnTop, || vase(0.32, INK)),
        fixed("Fruit bowl", OnTop, fruit_bowl),
        fixed("Candlesticks", OnTop, || candlestick(0.17).and(candlestick(0.11).at(0.11, 0.0, 0.0))),
        fixed("Books", OnTop, || {
            book(0.27, FOREST).turned(90.0).and(book(0.22, OCHRE).turned(100.0).raised(BOOK_THICKNESS))
        }),
        fixed("Wellingtons", Floor, || wellington(FOREST).row(2, 0.13)),
    ]
}

fn outdoors() -> Vec<Row> {
    vec![
        fixed("Garden table", Floor, garden_table),
        fixed("Garden chair", Floor, || dining_chair(TEAK, fabric(CREAM))),
        fixed("Garden armchair", Floor, || lounge_chair(TEAK, SKY)),
        fixed("Garden bench", Backed, garden_bench),
        fixed("Sun lounger", Floor, sun_lounger),
        fixed("Parasol", Floor, parasol),
        fixed("Barbecue", Floor, barbecue),
        fixed("Planter", Floor, planter),
        fixed("Flowers", Floor, || flowers(0x8f7cc4, 3)),
        fixed("Shrub", Floor, || shrub(0.68, GREENS[1], 1)),
        fitted("Hedge", Floor, [4.0, 1.55, 0.95], |size| hedge(size.x)),
        fitted("Fence", Floor, [3.8, 1.62, 0.1], |size| fence(size.x, TEAK)),
        fixed("Large tree", Floor, || tree(7.0, 12, GREENS[0], 1)),
        fixed("Small tree", Floor, || tree(4.6, 9, GREENS[2], 2)),
        fixed("Cherry tree", Floor, || tree(4.2, 9, 0xf0b2cc, 3)),
        fixed("Conifer", Floor, || conifer(7.0)),
        fixed("Hatchback", Floor, || car(4.05, 1.46, [-0.48, 0.24], 0xa8322c)),
        fixed("Saloon car", Floor, || car(4.65, 1.43, [-0.34, 0.22], 0x8d949b)),
        fixed("Estate car", Floor, || car(4.7, 1.6, [-0.49, 0.22], 0x2f4666)),
        fixed("Lamp post", Floor, lamp_post),
    ]
}

fn people() -> Vec<Row> {
    vec![
        fixed("Man", Floor, || {
            person(1.8, Looks { skin: 0xd9a884, hair: 0x4a3526, top: SKY, bottom: INK }, false)
        }),
        fixed("Older man", Floor, || {
            person(1.73, Looks { skin: 0x8d5e42, hair: 0xb9b6b0, top: FOREST, bottom: OATMEAL }, false)
        }),
        fixed("Woman", Floor, || {
            person(1.68, Looks { skin: 0xe3b999, hair: 0x7a4a2a, top: CHALK, bottom: RUST }, true)
        }),
        fixed("Woman in trousers", Floor, || {
            person(1.66, Looks { skin: 0xb98560, hair: 0x201a18, top: OCHRE, bottom: CHARCOAL }, false)
        }),
        fixed("Child", Floor, || {
            person(1.18, Looks { skin: 0xe3b999, hair: 0xc59a52, top: RUST, bottom: INK }, false)
        }),
    ]
}
