//! Capital letters for signs. Text is centred on the origin and faces +Z.

use std::f32::consts::FRAC_PI_4;

use glam::{Vec2, vec2};

use super::mesh::{Mesh, Shape};
use super::ornament::facet;
use super::shapes::rod;

/// Each letter from A to Z, as pen strokes through `xy` points of a grid 4 wide and 6 high.
const ALPHABET: [&str; 26] = [
    "00 04 26 44 40, 02 42",
    "03 33 42 41 30 00 06 36 45 44 33",
    "45 36 16 05 01 10 30 41",
    "00 06 36 45 41 30 00",
    "46 06 00 40, 03 33",
    "46 06 00, 03 33",
    "45 36 16 05 01 10 30 41 43 23",
    "00 06, 40 46, 03 43",
    "16 36, 26 20, 10 30",
    "46 41 30 10 01",
    "00 06, 46 13 40, 03 13",
    "06 00 40",
    "00 06 23 46 40",
    "00 06 40 46",
    "10 01 05 16 36 45 41 30 10",
    "00 06 36 45 43 32 02",
    "10 01 05 16 36 45 41 30 10, 22 40",
    "00 06 36 45 44 33 03, 23 40",
    "45 36 16 05 04 13 33 42 41 30 10 01",
    "06 46, 26 20",
    "06 01 10 30 41 46",
    "06 20 46",
    "06 10 23 30 46",
    "00 46, 06 40",
    "06 23 46, 23 20",
    "06 46 00 40",
];
const ADVANCE: f32 = 6.0;

/// The ends of every straight stroke. Whatever is not a capital letter is a space.
fn strokes(text: &str, height: f32) -> Vec<(Vec2, Vec2)> {
    let middle = vec2((text.len() - 1) as f32 * ADVANCE + 4.0, 6.0) / 2.0;
    let mut strokes = Vec::new();
    for (place, letter) in text.bytes().enumerate().filter(|(_, letter)| letter.is_ascii_uppercase()) {
        let point = |digits: &str| {
            let [x, y] = [0, 1].map(|i| f32::from(digits.as_bytes()[i] - b'0'));
            (vec2(x + place as f32 * ADVANCE, y) - middle) * height / 6.0
        };
        for line in ALPHABET[usize::from(letter - b'A')].split(", ") {
            let points: Vec<_> = line.split(' ').map(point).collect();
            strokes.extend(points.windows(2).map(|pair| (pair[0], pair[1])));
        }
    }
    strokes
}

/// Bold, flat letters, as a signwriter paints them.
pub fn lettering(text: &str, height: f32) -> Mesh {
    Mesh::all(strokes(text, height).into_iter().map(|(from, to)| {
        let cap = |end: Vec2, outward: Vec2| {
            let reach = outward.normalize() * height * 0.11;
            [-2.0, -0.7, 0.7, 2.0]
                .map(|turn| (end + Vec2::from_angle(turn * FRAC_PI_4).rotate(reach)).extend(0.0))
        };
        facet([cap(to, to - from), cap(from, from - to)].as_flattened())
    }))
}

/// Letters of thin tube, as in a neon sign.
pub fn tube_lettering(text: &str, height: f32) -> Mesh {
    let radius = height * 0.065;
    Mesh::all(strokes(text, height).into_iter().map(|(from, to)| {
        // Strokes overrun a little, to close the corners.
        let overrun = (to - from).normalize() * radius * 0.5;
        rod((from - overrun).extend(0.0), (to + overrun).extend(0.0), radius)
    }))
}
