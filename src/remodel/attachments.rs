//! Tells what lies on or hangs from a wall, among the pieces near it. Every length here is in metres.

use glam::Vec3;

use super::shape::{Face, Zone};
use super::survey::{Wall, is_any};
use super::workshop::{PieceId, Workshop};
use crate::math::{Aabb, BoundingVolume};

/// Skirting, tiles and panelling stand no further off a wall.
pub const LINING: f32 = 0.045;
const MAX_SKIRTING_HEIGHT: f32 = 0.25;
/// These carry the building, or stand by themselves, and so hang from no wall.
const STRUCTURE: &[&str] = &[
    "Slab",
    "Roof",
    "Stair",
    "Railing",
    "Column",
    "Beam",
    "Member",
    "Footing",
    "Foundation",
    "Site",
    "Sky",
    "Plate",
    "Ceiling",
];

/// Whether a piece is of a wall that is an element of its own, or of what stands in any wall's opening.
pub fn is_spoken_for(shop: &Workshop, piece: PieceId) -> bool {
    let id = &shop.element_of(piece).id;
    shop.parts[piece.part].owner.is_some()
        || shop.survey.walls.iter().any(|wall| wall.is_whole && wall.elements.contains(id))
        || shop.survey.openings.iter().any(|opening| opening.elements.contains(id))
}

/// Whether a face is part of a wall that fills this zone, and not of a floor or a wall that only meets it.
pub fn is_on_wall(face: &Face, zone: &Zone) -> bool {
    let [front, back] = zone.grown(Vec3::Z * LINING).limits(2);
    face.points().all(|point| (front..back).contains(&zone.local(point).z))
}

/// Whether a piece is a skirting that runs along a wall, and perhaps on round its room.
pub fn is_skirting(shop: &Workshop, piece: PieceId, wall: &Zone) -> bool {
    const MAX_FINISH: f32 = 0.15;
    let (Aabb { mins, maxs }, middle) = (*shop.world_bounds(piece), wall.centre());
    let stands_proud = |face: &Face| {
        face.is_along(wall.normal())
            && is_on_wall(face, wall)
            && -face.plane().height_of(middle) > wall.size().z / 2.0
    };
    (0.02..MAX_SKIRTING_HEIGHT).contains(&(maxs.y - mins.y))
        && (-0.01..MAX_FINISH).contains(&(mins.y - wall.bounds.mins.y))
        && shop.solid(piece).faces.iter().any(stands_proud)
}

/// The pieces that make up a wall and its finishes, where they reach into `zone`.
pub fn fabric_of(shop: &mut Workshop, wall: &Wall, zone: &Zone) -> Vec<PieceId> {
    let own = Vec::from_iter(shop.survey.layers_of(wall).flat_map(|layer| layer.elements.clone()));
    let mut found = shop.near(&zone.grown(Vec3::Z * LINING));
    found.retain(|&piece| {
        let element = shop.element_of(piece);
        let is_finish = || {
            let depth = shop.measure(piece, zone);
            zone.grown(Vec3::Z * LINING).limits(2)[0] < depth.mins.z
                && depth.maxs.z < zone.bounds.maxs.z + LINING
        };
        let may_line =
            is_any(element, &["Covering"]) || (element.guessed.class && !is_any(element, STRUCTURE));
        shop.parts[piece.part].owner.is_none()
            && (own.contains(&element.id)
                || (may_line
                    && !is_spoken_for(shop, piece)
                    && (is_finish() || is_skirting(shop, piece, zone))))
    });
    found
}

/// The pieces that touch a stretch of wall and reach no more than `depth` from it, as pictures, sockets and cupboards
/// do. A thing that is an element of its own comes whole.
pub fn hung_on(shop: &mut Workshop, stretch: &Zone, depth: f32) -> Vec<PieceId> {
    const OVERHANG: f32 = 0.1;
    let (touching, room) =
        (stretch.grown(Vec3::Z * LINING), stretch.grown(Vec3::new(OVERHANG, OVERHANG, depth)));
    let hangs = |bounds: &Aabb| {
        let is_beside = !stretch.bounds.contains_local_point(bounds.center());
        room.bounds.contains(bounds) && touching.bounds.intersects(bounds) && is_beside
    };
    let (mut found, mut near) = (Vec::new(), shop.near(&room));
    near.retain(|&piece| !is_any(shop.element_of(piece), STRUCTURE) && !is_spoken_for(shop, piece));
    near.sort_by_key(|piece| shop.parts[piece.part].element);
    let by_element = Vec::from_iter(near.chunk_by(|a, b| shop.element_of(*a).id == shop.element_of(*b).id));
    for pieces in by_element {
        let element = shop.element_of(pieces[0]).clone();
        let is_small = element.bounds.is_some_and(|own| own.extents().length() < room.size().length());
        let all = if is_small { shop.pieces_of(std::slice::from_ref(&element.id)) } else { Vec::new() };
        let is_wall_face = shop.survey.walls_of(&element.id).next().is_some();
        // A floor's finish touches the wall too, but lies flat.
        let is_flat = |bounds: &Aabb| {
            bounds.extents().y < 0.12 && bounds.extents().z > 0.45 && is_any(&element, &["Covering"])
        };
        let whole = crate::math::union(all.iter().map(|&piece| shop.measure(piece, stretch)));
        if !all.is_empty() && !is_wall_face && hangs(&whole) && !is_flat(&whole) {
            found.extend(all);
        } else if element.guessed.class {
            let is_thing =
                |&&piece: &&PieceId| shop.solid(piece).is_closed && hangs(&shop.measure(piece, stretch));
            found.extend(pieces.iter().filter(is_thing));
        }
    }
    found
}

/// The pieces that hang a little way off a wall, as curtains do, in a file that does not say what they are.
pub fn hung_before(shop: &mut Workshop, wall: &Zone) -> Vec<PieceId> {
    const DEPTH: f32 = 0.3;
    let ([foot, top], room) = (wall.limits(1), wall.grown(Vec3::Z * DEPTH));
    let mut found = shop.near(&room);
    found.retain(|&piece| {
        let (element, bounds) = (shop.element_of(piece), shop.measure(piece, wall));
        let is_of_a_wall = shop.survey.walls_of(&element.id).next().is_some();
        let hangs =
            room.bounds.contains(&bounds) && bounds.mins.y > foot + 0.002 && bounds.maxs.y < top - 0.002;
        hangs
            && element.guessed.class
            && !is_any(element, STRUCTURE)
            && !is_of_a_wall
            && !is_spoken_for(shop, piece)
    });
    found
}

/// Takes away the pictures and the like that hang on a stretch of wall. What a file states as an element of its own is
/// left for its designer.
pub fn take_down(shop: &mut Workshop, wall: &Zone, stretch: &Zone) {
    const DEPTH: f32 = 0.2;
    let mut hung = hung_on(shop, wall, DEPTH);
    hung.retain(|&piece| shop.element_of(piece).guessed.class && !is_skirting(shop, piece, wall));
    let is_in_the_way = |&piece: &PieceId| {
        stretch.grown(Vec3::new(-0.02, -0.02, DEPTH)).bounds.intersects(&shop.measure(piece, wall))
    };
    let is_a_thing =
        |piece: PieceId| shop.element_of(piece).bounds.is_some_and(|own| own.extents().max_element() < 2.0);
    let in_the_way = Vec::from_iter(hung.iter().copied().filter(is_in_the_way));
    let goes = |&piece: &PieceId| {
        let is_of_same_thing =
            |&other: &PieceId| is_a_thing(piece) && shop.element_of(other).id == shop.element_of(piece).id;
        in_the_way.contains(&piece) || in_the_way.iter().any(is_of_same_thing)
    };
    Vec::from_iter(hung.into_iter().filter(goes)).into_iter().for_each(|piece| shop.discard(piece));
}
