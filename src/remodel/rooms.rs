//! Has rooms follow their walls. Every length here is in metres.

use glam::{Vec3, Vec3Swizzles};

use super::shape::Zone;
use super::shape::sliding::Push;
use super::workshop::Workshop;
use crate::layout::{numbered, unused_name};
use crate::math::on_ground;
use crate::model::{ElementId, Properties, Room};
use crate::region::{self, Region};

/// What is cut off a room is a room itself if it has this many square metres.
const MIN_AREA: f32 = 0.3;

pub fn outline_of(room: &Room) -> Region {
    region::sealed(region::seen_from_above(room.floor.iter().copied()))
}

pub fn floor_of(outline: &Region, height: f32) -> Vec<[Vec3; 3]> {
    region::triangles(outline).map(|corners| corners.map(|corner| on_ground(corner).with_y(height))).collect()
}

/// The first "Room 1", "Room 2" and so on that no room is called.
pub fn next_name(shop: &Workshop) -> String {
    numbered("Room", 1, |name| shop.rooms.iter().any(|room| room.name == name))
}

/// The rooms that a wall in this zone would bound or cross.
fn near(shop: &Workshop, zone: &Zone) -> Vec<usize> {
    const MAX_FINISH: f32 = 0.6;
    let ([foot, top], reach) = (zone.limits(1), zone.grown(Vec3::new(0.1, 0.0, 0.1)).world_bounds());
    let is_near = |room: &Room| {
        let own = room.bounds();
        (foot - MAX_FINISH..top - 1.0).contains(&own.mins.y)
            && own.mins.xz().cmplt(reach.maxs.xz()).all()
            && own.maxs.xz().cmpgt(reach.mins.xz()).all()
    };
    (0..shop.rooms.len()).filter(|&room| is_near(&shop.rooms[room])).collect()
}

/// Gives a room a new outline. Its largest patch keeps its name and its id, and each other becomes a room of its own.
fn reshape(shop: &mut Workshop, room: usize, mut outline: Region, cause: &ElementId) {
    let (old, patches) = (shop.rooms[room].clone(), outline_of(&shop.rooms[room]).len());
    if (region::area(&outline) - old.area()).abs() < 1e-4 {
        return;
    }
    outline.sort_by(|a, b| {
        region::area(std::slice::from_ref(b)).total_cmp(&region::area(std::slice::from_ref(a)))
    });
    let parted = outline.split_off(patches.min(outline.len()));
    shop.rooms[room].floor = floor_of(&outline, old.bounds().mins.y);
    for (number, patch) in
        parted.into_iter().filter(|patch| region::area(std::slice::from_ref(patch)) > MIN_AREA).enumerate()
    {
        let is_taken = |name: &str| shop.rooms.iter().any(|room| room.name == name);
        let name = if is_nameless(&old) { next_name(shop) } else { unused_name(&old.name, is_taken) };
        shop.rooms.push(Room {
            id: ElementId::global_of(&format!("{} {cause} {number}", old.id)),
            name,
            number: None,
            floor: floor_of(&vec![patch], old.bounds().mins.y),
            properties: Properties::default(),
            ..old.clone()
        });
    }
}

fn is_nameless(room: &Room) -> bool {
    room.is_guessed && room.name.strip_prefix("Room ").is_some_and(|number| number.parse::<u32>().is_ok())
}

/// Takes an area out of the rooms in a zone, as a new wall or a stairwell does.
pub fn cut(shop: &mut Workshop, zone: &Zone, area: &Region, cause: &ElementId) {
    for room in near(shop, zone) {
        reshape(shop, room, region::tidied(region::without(&outline_of(&shop.rooms[room]), area)), cause);
    }
    shop.rooms.retain(|room| !room.floor.is_empty());
}

/// `wall` is where the wall was.
pub fn follow_push(shop: &mut Workshop, wall: &Zone, push: &Push, cause: &ElementId) {
    for room in near(shop, wall) {
        if let Some(outline) = push.stretch_region(&outline_of(&shop.rooms[room]), wall.limits(0)) {
            reshape(shop, room, outline, cause);
        }
    }
    shop.rooms.retain(|room| !room.floor.is_empty());
}

/// Shares a wall's floor between the rooms on its two sides. Two that have no names become one.
pub fn follow_removal(shop: &mut Workshop, wall: &Zone, cause: &ElementId) {
    const REACH: f32 = 0.06;
    let (middle, mut grown) = (wall.bounds.center().z, Vec::new());
    for room in near(shop, wall) {
        let outline = outline_of(&shop.rooms[room]);
        for (face, way) in wall.limits(2).into_iter().zip([-1.0, 1.0]) {
            let border = region::common(
                &outline,
                &wall.spanning(2, [face + way * REACH / 2.0, face + way * REACH]).footprint(),
            );
            let halves = Vec::from_iter(border.into_iter().map(|patch| {
                let along = wall.measure(region::sides(&[patch]).map(|(point, _)| on_ground(point)));
                wall.spanning(0, [along.mins.x, along.maxs.x])
                    .spanning(2, [middle, face + way * REACH])
                    .footprint()
            }));
            if !halves.is_empty() {
                reshape(
                    shop,
                    room,
                    region::joined(halves.into_iter().chain([outline_of(&shop.rooms[room])])),
                    cause,
                );
                grown.push(room);
            }
        }
    }
    grown.dedup();
    grown.retain(|&room| is_nameless(&shop.rooms[room]));
    grown.sort_by(|&a, &b| shop.rooms[b].area().total_cmp(&shop.rooms[a].area()));
    for (i, &larger) in grown.iter().enumerate() {
        for &smaller in &grown[i + 1..] {
            let outlines = [larger, smaller].map(|room| outline_of(&shop.rooms[room]));
            let patches = outlines[0].len() + outlines[1].len();
            let both = region::joined(outlines);
            if both.len() < patches {
                shop.rooms[larger].floor = floor_of(&both, shop.rooms[larger].bounds().mins.y);
                shop.rooms[smaller].floor.clear();
            }
        }
    }
    shop.rooms.retain(|room| !room.floor.is_empty());
}

/// Returns whether there is a room at that point.
pub fn rename(shop: &mut Workshop, point: Vec3, name: &str) -> bool {
    let around = shop.rooms.iter_mut().filter(|room| room.contains(point));
    around.min_by_key(|room| room.area().to_bits()).map(|room| room.name = name.into()).is_some()
}
