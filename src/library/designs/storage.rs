//! Cupboards, chests and shelves.

use super::books::book_row;
use super::tableware::{bowl, vase};
use crate::library::designs::palette::*;
use crate::library::kit::prelude::*;

const CHEST_LEGS: f32 = 0.17;
const SHELF_PITCH: f32 = 0.36;

pub fn knob() -> Mesh {
    lathe(&[(0.005, 0.0), (0.006, 0.014), (0.014, 0.02), (0.0, 0.028)]).pitched(90.0)
}

/// A case on legs with a grid of drawers or doors: a sideboard, a chest or a bedside table.
pub fn chest(
    [width, height, depth]: [f32; 3],
    [columns, rows]: [usize; 2],
    case: Material,
    fronts: Material,
) -> Model {
    let body = height - CHEST_LEGS;
    let pitch = vec2(width - 0.04, body - 0.04) / vec2(columns as f32, rows as f32);
    let front = Model::of(fronts, slab(pitch.x - 0.008, pitch.y - 0.008, 0.02))
        .with(BRASS, knob().at(0.0, pitch.y * 0.6, 0.01));
    let (x, z) = (width / 2.0 - 0.06, depth / 2.0 - 0.06);
    Model::of(case, rounded(width, body, depth, 0.01).raised(CHEST_LEGS))
        .with(case, leg((x + 0.02, z + 0.015), [x, CHEST_LEGS + 0.005, z], 0.021).four_corners())
        .and(front.row(columns, pitch.x).stack(rows, pitch.y).at(0.0, CHEST_LEGS + 0.024, depth / 2.0))
}

/// A framed door or drawer front, with its back at z = 0.
pub fn shaker_front(width: f32, height: f32) -> Mesh {
    frame(width, height, 0.055, 0.02).at(0.0, 0.0, 0.01).and(pane(width, height).at(0.0, height / 2.0, 0.008))
}

/// A bar handle along X.
pub fn bar_handle(length: f32) -> Mesh {
    let x = length / 2.0;
    let stud = block(0.008, 0.008, 0.028).at(x - 0.015, -0.004, 0.014);
    rod([-x, 0.0, 0.03], [x, 0.0, 0.03], 0.006).and(stud.left_and_right())
}

pub fn wardrobe(pairs: usize, colour: u32) -> Model {
    let width = pairs as f32;
    let door = Model::of(paint(colour), shaker_front(0.492, 2.08))
        .with(WICKER, pane(0.39, 1.98).at(0.0, 1.04, 0.012))
        .with(BRASS, bar_handle(0.24).rolled(90.0).at(-0.218, 1.0, 0.02));
    Model::of(paint(colour), slab(width + 0.03, 2.2, 0.56).at(0.0, 0.0, 0.28))
        .and(door.at(0.25, 0.09, 0.56).left_and_right().row(pairs, 1.0))
}

/// Open shelves against a wall, filled with books and ornaments.
pub fn bookcase(width: f32, shelves: usize, timber: Material, seed: u32) -> Model {
    const DEPTH: f32 = 0.3;
    let inside = width - 0.05;
    let sides =
        slab(0.025, bookcase_height(shelves), DEPTH).at((width - 0.025) / 2.0, 0.0, 0.0).left_and_right();
    let boards = slab(inside + 0.01, 0.025, DEPTH - 0.006).raised(0.074).stack(shelves + 1, SHELF_PITCH);
    let plinth = block(inside, 0.076, DEPTH - 0.04);
    let mut random = Random::new(seed);
    let contents = (0..shelves).map(|shelf| {
        let side = if (shelf + seed as usize).is_multiple_of(2) { 1.0 } else { -1.0 };
        styled_shelf(inside, &mut random).scaled(side, 1.0, 1.0).raised(0.099 + SHELF_PITCH * shelf as f32)
    });
    Model::of(timber, Mesh::all([sides, boards, plinth])).and(Model::all(contents)).at(
        0.0,
        0.0,
        DEPTH / 2.0 + 0.018,
    )
}

/// Shelves over a pair of cupboards.
pub fn dresser(width: f32, timber: Material, cupboards: Material, seed: u32) -> Model {
    const TOP: f32 = 0.66;
    let door = Model::of(cupboards, shaker_front(width / 2.0 - 0.012, TOP - 0.14).at(width / 4.0, 0.12, 0.0))
        .with(BRASS, knob().at(0.035, TOP - 0.16, 0.02));
    Model::of(cupboards, block(width, TOP, 0.33).at(0.0, 0.0, 0.165))
        .with(timber, slab(width, 0.03, 0.365).at(0.0, TOP, 0.1825))
        .and(door.left_and_right().at(0.0, 0.0, 0.33))
        .and(bookcase(width - 0.002, 4, timber, seed).raised(TOP + 0.025))
}

pub fn bookcase_height(shelves: usize) -> f32 {
    0.099 + SHELF_PITCH * shelves as f32
}

/// Books from the left end, and an ornament in the space that they leave.
fn styled_shelf(width: f32, random: &mut Random) -> Model {
    let books = (width - 0.28) * random.between(0.45, 0.95);
    let colour = random.pick(&ACCENTS);
    let ornament = match random.pick(&[0, 0, 1, 2]) {
        0 => vase(random.between(0.16, 0.27), colour),
        1 => bowl(0.085, colour),
        _ => Model::of(WICKER, rounded(0.22, 0.16, 0.22, 0.01)),
    };
    book_row(books, random).at(-width / 2.0, 0.0, 0.11).and(ornament.at(books / 2.0, 0.0, 0.01))
}

/// A shelf on brackets, with its top at y = 0.
pub fn wall_shelf(width: f32) -> Model {
    let bracket = prism(&[(0.0, -0.12), (0.16, 0.0), (0.0, 0.0)], 0.012).turned(-90.0);
    Model::of(OAK, slab(width, 0.03, 0.24).at(0.0, -0.03, 0.12))
        .with(BRASS, bracket.at(width / 2.0 - 0.12, -0.03, 0.0).left_and_right())
}

pub fn basket(radius: f32, height: f32) -> Model {
    let (foot, inner) = (radius * 0.82, radius - 0.018);
    let outside = [(0.0, 0.0), (foot, 0.0), (radius, height * 0.5), (radius, height - 0.01)];
    let inside = [(radius - 0.009, height), (inner, height - 0.01), (foot - 0.01, 0.02), (0.0, 0.02)];
    Model::of(WICKER, lathe(&[outside, inside].concat()).with_world_uvs())
}

/// A peg rail, centred on the origin, with coats and a bag on it.
pub fn coat_rail() -> Model {
    let coat = |length: f32, colour: u32| {
        let body = [(0.0, 0.0, -length), (0.17, 0.05, -length), (0.16, 0.065, -0.3), (0.135, 0.055, -0.15)];
        let collar = [(0.08, 0.05, -0.05), (0.025, 0.025, 0.02), (0.0, 0.0, 0.025)];
        let sleeve = tapered_tube(
            &[vec3(0.07, -0.11, 0.0), vec3(0.14, -0.25, 0.03), vec3(0.14, -0.68, 0.05)],
            0.05,
            0.036,
        );
        Model::of(fabric(colour), loft(&[&body[..], &collar].concat(), 0.8, 12).and(sleeve.left_and_right()))
            .with(WALNUT, ball(0.011).at(0.0, -0.62, 0.06).stack(4, 0.125))
    };
    let strap =
        bent_rod(&[[-0.08, -0.3, 0.0], [-0.02, 0.03, 0.0], [0.02, 0.03, 0.0], [0.08, -0.3, 0.0]], 0.007);
    let bag = Model::of(LEATHER, rounded(0.26, 0.28, 0.08, 0.03).raised(-0.56).and(strap));
    Model::all([coat(0.95, OCHRE).at(-0.4, 0.0, 0.0), coat(0.78, INK), bag.at(0.4, 0.0, 0.0)])
        .at(0.0, 0.0, 0.075)
        .with(OAK, slab(1.1, 0.09, 0.02).at(0.0, -0.045, 0.01))
        .with(OAK, rod([0.0, 0.0, 0.01], [0.0, 0.015, 0.1], 0.011).row(5, 0.2))
}

/// A wardrobe with flush doors, of any width.
pub fn plain_wardrobe(width: f32, height: f32) -> Model {
    let doors = (width / 0.5).round().max(1.0);
    let pitch = (width - 0.04) / doors;
    let door = Model::of(JOINERY, slab(pitch - 0.006, height - 0.1, 0.02))
        .with(OAK, slab(0.018, 0.4, 0.022).at(pitch / 2.0 - 0.05, 0.8, 0.02));
    Model::of(OAK, slab(width, height, 0.56).at(0.0, 0.0, 0.28))
        .and(door.row(doors as usize, pitch).at(0.0, 0.08, 0.57))
}

/// Open racking, with boxes and baskets on it.
pub fn storage_shelves(width: f32) -> Model {
    let posts = block(0.03, 1.8, 0.03).at(width / 2.0 - 0.015, 0.0, 0.185).four_corners();
    let mut random = Random::new(7);
    let boxes =
        (0..4u8).flat_map(|shelf| [-0.25, 0.25].map(|side| (f32::from(shelf), side))).map(|(shelf, side)| {
            let material = random.pick(&[WICKER, matt(OATMEAL), matt(INK), matt(CHALK)]);
            let size = vec2(width * random.between(0.28, 0.42), random.between(0.16, 0.3));
            Model::of(material, rounded(size.x, size.y, 0.32, 0.01)).at(
                side * width,
                0.122 + 0.42 * shelf,
                0.0,
            )
        });
    Model::of(IRON, posts)
        .with(OAK, block(width - 0.01, 0.022, 0.39).raised(0.1).stack(5, 0.42))
        .and(Model::all(boxes))
}

/// A shelf with books and a vase on it.
pub fn styled_wall_shelf() -> Model {
    wall_shelf(0.9)
        .and(book_row(0.42, &mut Random::new(2)).at(-0.42, 0.0, 0.21))
        .and(vase(0.22, RUST).at(0.26, 0.0, 0.12))
}

/// A 16:9 screen, whose lower edge is at y = 0.
pub fn screen(width: f32) -> Model {
    let height = width * 9.0 / 16.0;
    Model::of(IRON, slab(width, height, 0.03))
        .with(BLACK_GLASS, pane(width - 0.02, height - 0.02).at(0.0, height / 2.0, 0.016))
}

/// A screen on a foot, with its lower edge at `clearance`.
pub fn standing_screen(width: f32, clearance: f32) -> Model {
    let foot = slab(width * 0.35, 0.012, 0.18).and(block(0.06, clearance + 0.1, 0.02).at(0.0, 0.0, -0.025));
    Model::of(IRON, foot).and(screen(width).raised(clearance))
}

pub fn television() -> Model {
    const STAND_HEIGHT: f32 = 0.5;
    chest([1.6, STAND_HEIGHT, 0.4], [3, 1], WALNUT, WALNUT)
        .and(standing_screen(1.22, 0.06).raised(STAND_HEIGHT))
}

pub fn workstation() -> Model {
    let keys = Model::of(
        ANTHRACITE,
        slab(0.42, 0.015, 0.13).at(-0.03, 0.0, 0.27).and(rounded(0.06, 0.03, 0.1, 0.014).at(0.27, 0.0, 0.27)),
    );
    standing_screen(0.61, 0.12).and(keys)
}
