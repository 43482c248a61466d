//! Books, shelved and loose.

use crate::library::designs::palette::*;
use crate::library::kit::prelude::*;

pub const BOOK_THICKNESS: f32 = 0.03;

/// Upright books running `length` along +X from the origin, with their spines near z = 0.
pub fn book_row(length: f32, random: &mut Random) -> Model {
    let (mut row, mut x) = (Model::default(), 0.002);
    while x < length - 0.05 {
        let size = vec3(random.between(0.026, 0.056), random.between(0.19, 0.27), random.between(0.15, 0.2));
        let label = pane(size.x * 0.6, random.between(0.015, 0.08)).at(0.0, size.y * 0.68, 0.001);
        let book =
            Model::of(matt(random.pick(&ACCENTS)), block(size.x, size.y, size.z).at(0.0, 0.0, -size.z / 2.0))
                .with(matt(random.pick(&[CHALK, CREAM, CHARCOAL])), label);
        row = row.and(book.at(x + size.x / 2.0, 0.0, random.between(-0.015, 0.0)));
        x += size.x + 0.001;
    }
    row
}

/// A hardback lying flat.
pub fn book(length: f32, colour: u32) -> Model {
    const BOARD: f32 = 0.003;
    let (width, pages) = (length * 0.75, BOOK_THICKNESS - 2.0 * BOARD);
    let boards = block(width, BOARD, length).stack(2, BOOK_THICKNESS - BOARD);
    let spine = block(BOARD, pages, length).at((BOARD - width) / 2.0, BOARD, 0.0);
    let title = block(width * 0.55, 0.002, length * 0.16).at(0.0, BOOK_THICKNESS - 0.0015, -length * 0.2);
    Model::of(matt(colour), boards.and(spine))
        .with(matt(CHALK), block(width - 0.008, pages, length - 0.008).raised(BOARD).and(title))
}
