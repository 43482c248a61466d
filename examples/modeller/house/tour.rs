//! The walking tour of the house, and the name and one composed view of each room.

use serde_json::{Value, json};

use super::garden::PAVING_LEVEL;
use super::plan::{GARDEN_LEVEL, ROOMS, UPSTAIRS};
use super::stairs::HALF_LANDING;
use crate::kit::glb::decimals;

/// Stretches of the tour: a floor level, and the X and Z of the points on it.
const ROUTE: &[(f32, &[(f32, f32)])] = &[
    // Living room and dining room.
    (0.0, &[(2.9, 1.4), (1.9, 1.7), (0.2, 1.5), (2.4, 1.5), (3.5, 1.75), (3.75, 3.2)]),
    // Terrace, lawn and the path round to the front door.
    (PAVING_LEVEL, &[(3.75, 6.0)]),
    (GARDEN_LEVEL, &[(4.4, 10.0), (7.6, 12.8), (7.1, 12.1), (10.2, 9.6), (9.8, 8.9), (9.9, 4.0)]),
    (PAVING_LEVEL, &[(8.4, 2.0), (8.4, -6.0), (7.4, -6.8), (-2.6, -6.9), (-2.9, -9.6), (-2.9, -8.9)]),
    // Hall, kitchen and laundry.
    (0.0, &[(-2.9, -3.4), (-2.2, -1.1), (2.2, -1.0), (2.6, -1.3), (5.4, -1.0), (5.3, -1.15), (2.2, -1.0)]),
    (0.0, &[(-0.22, -1.0), (-0.08, -2.1), (-0.22, -1.2)]),
    // Study and stairs.
    (0.0, &[(-2.6, -1.0), (-4.67, -0.9), (-4.85, 0.8), (-4.67, -0.6), (-4.95, -1.2)]),
    (HALF_LANDING, &[(-4.95, -3.9), (-6.08, -4.0)]),
    // Landing and child's room.
    (UPSTAIRS, &[(-6.08, -1.2), (-3.27, -0.9), (-3.27, 0.6), (-3.55, 0.85), (-3.2, -0.9)]),
    // Bathroom.
    (UPSTAIRS, &[(-2.2, -1.8), (-0.5, -1.82), (-0.25, -2.0), (-1.82, -1.82)]),
    // Main bedroom and roof terrace.
    (UPSTAIRS, &[(-1.82, 0.6), (-1.1, 1.1), (-1.2, 2.6), (-0.8, 2.45), (0.2, 3.5), (3.9, 3.5), (4.8, 2.4)]),
];

/// A name, an eye and a target.
const VIEWS: &[(&str, [f32; 3], [f32; 3])] = &[
    ("Living room", [2.9, 1.45, 1.4], [-2.0, 1.05, 2.9]),
    ("Dining room", [3.3, 1.5, 0.3], [5.4, 0.95, 2.9]),
    ("Kitchen", [2.3, 1.55, -0.5], [5.0, 1.1, -3.5]),
    ("Hall", [-1.2, 1.55, -0.5], [-3.7, 1.2, -3.6]),
    ("Study", [-5.1, 1.5, 0.45], [-5.45, 1.15, 3.6]),
    ("Laundry", [-0.4, 1.55, -2.05], [0.7, 0.95, -4.2]),
    ("Landing", [-1.6, 4.4, -0.5], [-4.0, 3.8, -3.7]),
    ("Main bedroom", [-1.4, 4.4, 3.0], [1.4, 3.75, 0.9]),
    ("Child's room", [-3.0, 4.35, 1.0], [-5.6, 3.55, 2.4]),
    ("Bathroom", [-0.5, 4.4, -0.9], [1.6, 3.8, -3.2]),
    ("Garden", [6.8, 1.6, 14.0], [0.5, 2.8, 4.0]),
    ("Front", [-7.2, 1.6, -10.4], [-1.5, 2.9, -4.0]),
];

pub fn route() -> String {
    let points = ROUTE.iter().flat_map(|&(y, places)| places.iter().map(move |&(x, z)| decimals(&[x, y, z])));
    format!("{{\"points\": {}}}\n", one_per_line(points))
}

pub fn views() -> String {
    let views = VIEWS.iter().map(|(name, eye, target)| {
        let (eye, target) = (decimals(eye), decimals(target));
        json!({"name": name, "eye": eye, "target": target})
    });
    format!("{{\"fov_y_degrees\": 60, \"views\": {}}}\n", one_per_line(views))
}

/// Each room's name, with the middle of its floor.
pub fn room_names() -> String {
    let rooms = ROOMS.iter().map(|room| {
        let middle = room.min.midpoint(room.max).with_y(room.min.y);
        json!({"name": room.name, "point": decimals(&middle.to_array())})
    });
    one_per_line(rooms) + "\n"
}

/// A JSON array that is easy to read and to diff.
fn one_per_line(items: impl Iterator<Item = Value>) -> String {
    format!("[\n{}\n]", items.map(|item| format!("  {item}")).collect::<Vec<_>>().join(",\n"))
}
