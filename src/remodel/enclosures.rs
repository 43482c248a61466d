//! Gives a closed ring of new walls a floor, a ceiling and rooms. Every length here is in metres.

use glam::Vec3;

use super::shape::{Face, Solid, Zone};
use super::stock::Stock;
use super::survey::is_any;
use super::walls::are_level;
use super::workshop::Workshop;
use super::{levels, rooms};
use crate::math::{Aabb, on_ground};
use crate::model::{ElementId, Room};
use crate::region::{self, Region};

pub const SLAB_THICKNESS: f32 = 0.2;
/// Floorboards stand this far over their slab, and stop this far inside its edge.
const BOARDS_HEIGHT: f32 = 0.003;
const BOARDS_INSET: f32 = 0.002;
/// Walls that are nearer to each other than twice this enclose a room.
const CRACK: f32 = 0.015;
const MIN_ROOM_AREA: f32 = 0.3;

/// A new wall, as it stands.
pub struct Standing {
    pub id: ElementId,
    pub zone: Zone,
    pub footprint: Region,
}

/// All that the walls on a level cover, with the cracks between them closed. `level` is one of them.
pub fn walls_at(shop: &Workshop, level: &Zone, new: &[Standing]) -> Region {
    let all = shop.survey.walls.iter().filter(|wall| wall.fault.is_none() && are_level(level, &wall.zone));
    let footprints = all.map(|wall| match new.iter().find(|own| own.id == wall.id) {
        Some(own) => own.footprint.clone(),
        // Walls that are only faces stop short of their corners.
        None => wall.zone.grown(Vec3::X * if wall.is_whole { 0.0 } else { wall.zone.size().z }).footprint(),
    });
    region::tidied(region::offset(&region::offset(&region::joined(footprints), CRACK), -CRACK))
}

/// The lowest come first, so that one ring's ceiling is the floor of the next.
pub fn add(shop: &mut Workshop, walls: &mut [Standing]) {
    const SAME_LEVEL: f32 = 0.3;
    walls.sort_by(|a, b| a.zone.bounds.mins.y.total_cmp(&b.zone.bounds.mins.y));
    for level in walls.chunk_by(|a, b| b.zone.bounds.mins.y - a.zone.bounds.mins.y < SAME_LEVEL) {
        add_on_level(shop, level);
    }
}

fn add_on_level(shop: &mut Workshop, walls: &[Standing]) {
    let (foot, covered) = (walls[0].zone.bounds.mins.y, walls_at(shop, &walls[0].zone, walls));
    let (mut areas, mut top) = (Vec::new(), f32::MIN);
    let mut holes = Vec::from_iter(
        covered
            .iter()
            .flat_map(|patch| &patch[1..])
            .map(|hole| region::without(&region::within(vec![hole.clone()]), &covered)),
    );
    holes.sort_by(|a, b| region::area(b).total_cmp(&region::area(a)));
    for inside in holes.into_iter().filter(|hole| region::area(hole) > MIN_ROOM_AREA) {
        let grown = region::offset(&inside, 2.0 * CRACK);
        let round = Vec::from_iter(
            walls
                .iter()
                .filter(|wall| region::area(&region::common(&wall.footprint, &grown)) > CRACK * CRACK),
        );
        let middle = on_ground(region::middle(&inside)).with_y(foot + 1.0);
        let Some(height) = round.iter().map(|wall| wall.zone.size().y).reduce(f32::max) else { continue };
        if shop.rooms.iter().any(|room| room.contains(middle)) {
            continue;
        }
        let mut ids = Vec::from_iter(round.iter().map(|wall| wall.id.0.as_str()));
        ids.sort_unstable();
        let mut id = ElementId::global_of(&ids.join(" "));
        while shop.rooms.iter().any(|room| room.id == id) {
            id = ElementId::global_of(&id.0);
        }
        shop.rooms.push(Room {
            id,
            name: rooms::next_name(shop),
            floor: rooms::floor_of(&inside, foot),
            height,
            ..Room::default()
        });
        areas.extend(round.iter().map(|wall| wall.footprint.clone()).chain([inside]));
        top = top.max(foot + height);
    }
    if areas.is_empty() {
        return;
    }
    let outline = region::tidied(region::offset(&region::offset(&region::joined(areas), CRACK), -CRACK));
    let [min, max] = region::corners(&outline);
    let around = |[low, high]: [f32; 2]| Zone {
        along: Vec3::X,
        bounds: Aabb::new(on_ground(min).with_y(low), on_ground(max).with_y(high)),
    };
    let (ground, floors): (Vec<_>, Vec<_>) =
        levels::faces_in(shop, &around([foot - 0.16, foot + 0.05]), true)
            .into_iter()
            .partition(|level| is_any(shop.element_of(level.piece), &["Site", "Geographic"]));
    let is_ours =
        |level: &&levels::Level| shop.parts[level.piece.part].element >= shop.authored.elements.len();
    let finished = levels::cover_of(floors.iter().filter(|level| !is_ours(level)));
    let (bare, ceilings) = (
        missing(&outline, &levels::cover_of(&floors)),
        levels::faces_in(shop, &around([foot + 1.8, top + 1.5]), false),
    );
    for level in ground {
        shop.reshape(level.piece, |solid| {
            let clear = |face: Face| match face.is_along(Vec3::Y)
                && (face.rings[0][0].y - level.height).abs() < CRACK
            {
                true => face.reshaped(|own, axes| {
                    region::without(&own, &region::mapped(&bare, |at| axes.flatten(on_ground(at))))
                }),
                false => vec![face],
            };
            solid.faces = solid.faces.drain(..).flat_map(clear).collect();
            true
        });
    }
    let boards = region::offset(&missing(&outline, &finished), -BOARDS_INSET);
    for (name, class, stock, area, heights) in [
        ("Floor", "Slab", Stock::Plaster, bare, [foot - SLAB_THICKNESS, foot]),
        ("Floorboards", "Covering", Stock::Floorboards, boards, [foot, foot + BOARDS_HEIGHT]),
        (
            "Ceiling",
            "Slab",
            Stock::Plaster,
            missing(&outline, &levels::cover_of(&ceilings)),
            [top, top + SLAB_THICKNESS],
        ),
    ] {
        if !area.is_empty() {
            let element =
                shop.add_element(ElementId::global_of(&format!("{} {name}", walls[0].id)), name, class);
            shop.build(element, stock, area.into_iter().map(|patch| Solid::slab(&vec![patch], heights)));
        }
    }
    let is_outside = |zone: &Zone| {
        let beside =
            [-1.0, 1.0].map(|side| zone.centre() + zone.normal() * side * (zone.size().z / 2.0 + 0.1));
        beside.iter().any(|&point| !shop.rooms.iter().any(|room| room.contains(point)))
    };
    let outside = Vec::from_iter(walls.iter().filter(|wall| is_outside(&wall.zone)).map(|wall| &wall.id));
    shop.survey.walls.iter_mut().for_each(|wall| wall.is_outside |= outside.contains(&&wall.id));
}

/// What of an outline is not covered, less any strip that is too narrow to matter.
fn missing(outline: &Region, covered: &Region) -> Region {
    let mut rest = region::tidied(region::without(outline, covered));
    rest.retain(|patch| region::area(&region::offset(&vec![patch.clone()], -2.0 * CRACK)) > 0.0);
    rest
}
