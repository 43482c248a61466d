//! What makes one place better than another, and the choices that recipes share.

use crate::layout::RoomUse;
use crate::staging::furnisher::{Furnisher, Spot};

/// The middle of a stretch of wall costs nothing.
pub fn off_centre(room: &Furnisher, spot: Spot) -> f32 {
    let [left, right] = room.sides(spot);
    (left - right).abs() / 2.0
}

/// A corner, or the side of another piece, costs nothing.
pub fn off_corner(room: &Furnisher, spot: Spot) -> f32 {
    let [left, right] = room.sides(spot);
    2.0 * left.min(right)
}

pub fn near_door(room: &Furnisher, spot: Spot) -> f32 {
    3.0 - room.to_door(spot.at, 3.0)
}

/// It costs to stand under a window.
pub fn under_window(room: &Furnisher, spot: Spot) -> f32 {
    2.0 * (1.0 - room.to_window(spot.at, 1.0))
}

/// The middle of the open floor costs least, with the group's length along the room's.
pub fn off_middle(room: &Furnisher, spot: Spot) -> f32 {
    let [left, right, front, back] =
        [-spot.along(), spot.along(), spot.facing, -spot.facing].map(|way| room.run(spot.at, way));
    let is_across = left + right < front + back - 0.2;
    0.3 * ((left - right).abs() + (front - back).abs()) - 2.0 * room.walkways.clearance_at(spot.at)
        + 1.5 * f32::from(is_across)
}

/// One for each style, in the order of [`crate::layout::Style::ALL`].
pub fn styled<T: Copy>(room: &Furnisher, choices: [T; 4]) -> T {
    choices[room.style as usize]
}

pub fn any<T: Copy>(room: &mut Furnisher, choices: &[T]) -> T {
    choices[room.random.usize(..choices.len())]
}

pub fn table_lamp(room: &Furnisher) -> &'static str {
    styled(room, ["Table lamp", "Mushroom lamp", "Mushroom lamp", "Table lamp"])
}

pub fn pendant(room: &Furnisher) -> &'static str {
    let classic = if room.brief.room_use == RoomUse::Living { "Chandelier" } else { "Drum pendant" };
    styled(room, [classic, "Globe pendant", "Dome pendant", "Wicker pendant"])
}

pub fn rug(room: &Furnisher) -> &'static str {
    styled(room, ["Wool rug", "Wool rug", "Kilim runner", "Plain rug"])
}

/// A picture that the room does not have yet, if there is one.
pub fn picture(room: &mut Furnisher) -> &'static str {
    let mut pictures = [
        "Picture of the sea",
        "Picture of arches",
        "Picture of a fern",
        "Picture of pebbles",
        "Picture of vases",
        "Abstract picture",
    ];
    room.random.shuffle(&mut pictures);
    pictures.into_iter().find(|&name| room.placed.iter().all(|own| own.name != name)).unwrap_or(pictures[0])
}
