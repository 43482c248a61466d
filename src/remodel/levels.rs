//! Closes the floor and the ceiling where a wall stood. Every length here is in metres.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::attachments::is_spoken_for;
use super::shape::{Face, Solid, Zone};
use super::survey::is_any;
use super::workshop::{PieceId, Workshop};
use crate::math::{Aabb, on_ground};
use crate::model::{ElementId, Part};
use crate::region::{self, Region};

/// A floor that stops this far short of a wall still borders it.
const BORDER: f32 = 0.03;
/// Faces at heights that differ by less are one surface. By less than the second, they are one floor's two finishes.
const SAME_SURFACE: f32 = 0.004;
const SAME_FLOOR: f32 = 0.03;
const NO_FLOORS: &[&str] =
    &["Stair", "Railing", "Fitting", "Furn", "Flow", "Door", "Window", "Beam", "Site", "Lamp"];

/// A level face of a floor or a ceiling.
pub struct Level {
    pub piece: PieceId,
    pub face: Face,
    pub height: f32,
    pub is_floor: bool,
}

/// The level faces in a zone that face up, or else down. A sheet's winding is not to be trusted, so it faces both ways.
pub fn faces_in(shop: &mut Workshop, zone: &Zone, is_floor: bool) -> Vec<Level> {
    let (mut found, [low, high]) = (Vec::new(), zone.limits(1));
    for piece in shop.near(zone) {
        const MIN_LENGTH: f32 = 0.3;
        if shop.world_bounds(piece).extents().xz().max_element() < MIN_LENGTH || is_spoken_for(shop, piece) {
            continue;
        }
        let solid = shop.solid(piece);
        let is_wanted = |face: &&Face| {
            face.is_along(Vec3::Y)
                && (low..=high).contains(&face.rings[0][0].y)
                && (!solid.is_closed || (face.normal.y > 0.0) == is_floor)
        };
        let level = |face: &Face| Level { piece, face: face.clone(), height: face.rings[0][0].y, is_floor };
        found.extend(solid.faces.iter().filter(is_wanted).map(level));
    }
    found
}

pub fn cover_of<'a>(levels: impl IntoIterator<Item = &'a Level>) -> Region {
    region::joined(levels.into_iter().map(|level| level.face.region(Vec3::xz)))
}

/// Carries each floor that borders a gap on across it, and with `has_ceiling` each ceiling too. `sides` are the signs
/// of the gap's faces that they may come from, and `cause` is what has left the gap.
pub fn close(shop: &mut Workshop, gap: &Zone, sides: &[f32], has_ceiling: bool, cause: &ElementId) {
    const MIN_CEILING: f32 = 1.8;
    let ([foot, top], [front, back]) = (gap.limits(1), gap.limits(2));
    let heights = [(true, [foot - 0.16, foot + 0.2]), (false, [(foot + MIN_CEILING).min(top), top + 0.35])];
    for (is_floor, heights) in heights.into_iter().take(1 + usize::from(has_ceiling)) {
        let around = gap.grown(Vec3::Z * BORDER).spanning(1, heights);
        // Each side first has its own half, so that two finishes meet in the middle.
        let halves = sides.iter().map(|&side| (side, 1.0 / sides.len() as f32, SAME_SURFACE));
        let rest = sides.iter().filter(|_| sides.len() > 1).map(|&side| (side, 1.0, SAME_FLOOR));
        for (side, share, tolerance) in halves.chain(rest) {
            let (edge, levels) = (if side < 0.0 { front } else { back }, faces_in(shop, &around, is_floor));
            let mut filled = Vec::<(f32, Region)>::new();
            for level in levels.iter().filter(|level| is_a_floor(shop, level, gap)).collect::<Vec<_>>() {
                let is_alike = |height: f32| (height - level.height).abs() < tolerance;
                let (own, strip) =
                    (level.face.region(Vec3::xz), gap.spanning(2, [edge, edge + side * BORDER]));
                let stretches = region::common(&own, &strip.footprint()).into_iter().map(|patch| {
                    let along = gap.measure(region::sides(&[patch]).map(|(point, _)| on_ground(point)));
                    let across = [edge + side * BORDER, edge - side * share * (back - front)];
                    gap.spanning(0, [along.mins.x, along.maxs.x]).spanning(2, across).footprint()
                });
                let known = cover_of(levels.iter().filter(|other| is_alike(other.height)));
                let known = filled
                    .iter()
                    .filter(|(height, _)| is_alike(*height))
                    .map(|(_, own)| own.clone())
                    .chain([known]);
                let missing =
                    region::tidied(region::without(&region::joined(stretches), &region::joined(known)));
                if region::area(&missing) > BORDER * BORDER {
                    extend(shop, level, &missing, cause);
                    filled.push((level.height, missing));
                }
            }
        }
    }
}

/// A skirting's top is level too, and reaches nowhere.
fn is_a_floor(shop: &Workshop, level: &Level, wall: &Zone) -> bool {
    const MIN_DEPTH: f32 = 0.3;
    let size = wall.measure(level.face.points()).extents();
    !is_any(shop.element_of(level.piece), NO_FLOORS)
        && size.z > MIN_DEPTH
        && level.face.area() > 0.1 * size.x * size.z
}

/// A sheet or a finish grows. A slab is left as its designer made it, and gets an infill beside it.
fn extend(shop: &mut Workshop, level: &Level, area: &Region, cause: &ElementId) {
    const MAX_THICKNESS: f32 = 0.6;
    const MAX_FINISH: f32 = 0.08;
    const USUAL_THICKNESS: f32 = 0.1;
    let (Level { piece, face, height, is_floor }, source) = (level, shop.element_of(level.piece).clone());
    let is_closed = shop.solid(*piece).is_closed;
    let sheet =
        Face::all_of(area.clone(), |at: Vec2| on_ground(at).with_y(*height), face.normal, face.shading);
    if !is_closed && source.guessed.class {
        shop.reshape(*piece, |solid| {
            solid.faces.extend(sheet);
            solid.merge_coplanar();
            true
        });
        return;
    }
    let Aabb { mins, maxs } = *shop.world_bounds(*piece);
    let thickness = if *is_floor { height - mins.y } else { maxs.y - height };
    let thickness = if (0.002..MAX_THICKNESS).contains(&thickness) { thickness } else { USUAL_THICKNESS };
    let heights = if *is_floor { [height - thickness, *height] } else { [*height, height + thickness] };
    if thickness <= MAX_FINISH && shop.solid(*piece).as_prism(Vec3::Y).is_some() {
        shop.reshape(*piece, |solid| {
            *solid = Solid::slab(&region::joined([solid.seen_from_above(), area.clone()]), [mins.y, maxs.y])
                .shaded_like(&face.shading);
            true
        });
        return;
    }
    let mut element = shop.parts[piece.part].element;
    if !source.guessed.class {
        let id = ElementId::global_of(&format!("{cause} {} infill", source.id));
        element = shop.index_of(&id).unwrap_or_else(|| {
            let class = if is_any(&source, &["Slab", "Roof"]) { "Slab" } else { "Covering" };
            let new = shop.add_element(id, if *is_floor { "Floor infill" } else { "Ceiling infill" }, class);
            (shop.elements[new].materials, shop.elements[new].storey) =
                (source.materials.clone(), source.storey);
            new
        });
    }
    shop.add_part(
        Part { element, ..shop.parts[piece.part].clone() },
        [Solid::slab(area, heights).shaded_like(&face.shading)],
    );
}
