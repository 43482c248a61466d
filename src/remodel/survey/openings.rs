//! The holes in walls, and the doors and windows that stand in them.

use glam::{Vec2, Vec3, Vec3Swizzles};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::{Filling, Opening, PartsByElement, Wall, is_any};
use crate::bvh::Bvh4;
use crate::math::{Aabb, BoundingVolume};
use crate::model::{AlphaMode, ElementId, Model, Role};
use crate::region::{self, Region};
use crate::remodel::shape::{FLUSH, Zone};

/// A smaller hole is for a pipe.
const MIN_SIDE: f32 = 0.2;
/// How far a frame, its architraves and its sill may reach past the hole, and past the wall's faces.
pub const FRAME_REACH: Vec3 = Vec3::new(0.2, 0.2, 0.25);
const STRUCTURE: &[&str] = &["Slab", "Beam", "Column", "Stair", "Roof", "Flow", "Pipe", "Duct", "Covering"];

/// An element that stands in a hole.
struct Occupant {
    element: usize,
    /// The element's bounds, in the wall's axes.
    bounds: Aabb,
    filling: Filling,
}

/// Each wall comes with what its faces cover.
pub fn find(model: &Model, parts: &PartsByElement, walls: &[(Wall, Region)]) -> Vec<Opening> {
    let in_walls = FxHashSet::from_iter(walls.iter().flat_map(|(wall, _)| &wall.elements));
    let candidates = model.elements.iter().enumerate().filter_map(|(i, own)| {
        let may_fill =
            is_any(own, &["Door", "Window", "Proxy"]) || (own.guessed.class && !is_any(own, STRUCTURE));
        let is_free = own.role != Role::Movable && !in_walls.contains(&own.id) && !parts.get(i).is_empty();
        Some((i, own.bounds.filter(|_| may_fill && is_free)?))
    });
    let (candidates, boxes): (Vec<_>, Vec<_>) = candidates.unzip();
    let tree = Bvh4::new(&boxes, 1, |leaf| leaf[0] as usize);
    let in_wall = |(wall, covered): &(Wall, Region)| {
        let holes =
            region::tidied(region::without(&wall.zone.grown(Vec3::splat(-FLUSH)).elevation(), covered));
        let openings = holes.into_iter().filter(|_| wall.fault.is_none()).flat_map(|patch| {
            let patch = [patch];
            let [min, max] = region::corners(&patch);
            let is_square = region::area(&patch) > 0.99 * (max - min).element_product();
            let zone = to_edges(&wall.zone, min, max);
            let region = zone.grown(FRAME_REACH).world_bounds();
            let near = tree.touching(region).filter(|_| (max - min).min_element() > MIN_SIDE);
            let occupants =
                Vec::from_iter(near.filter_map(|own| occupant(model, parts, candidates[own], &zone)));
            openings_of(model, wall, zone, occupants).into_iter().map(move |own| Opening { is_square, ..own })
        });
        Vec::from_iter(openings)
    };
    let mut all = Vec::from_par_iter(walls.par_iter().flat_map_iter(in_wall));
    // Each layer of a wall has the hole, and the thickest is given the door.
    all.sort_by_key(|opening| std::cmp::Reverse(opening.zone.size().z.to_bits()));
    let mut seen = FxHashSet::default();
    all.retain(|opening| seen.insert(opening.id.clone()));
    all
}

/// A rectangle in a wall. A side that all but reaches the wall's edge is put on that edge.
fn to_edges(wall: &Zone, min: Vec2, max: Vec2) -> Zone {
    let Aabb { mins, maxs } = wall.bounds;
    let snap = |own: Vec2, edge: Vec3| {
        Vec2::select((own - edge.xy()).abs().cmplt(Vec2::splat(2.0 * FLUSH)), edge.xy(), own)
    };
    wall.with(Aabb::new(snap(min, mins).extend(mins.z), snap(max, maxs).extend(maxs.z)))
}

fn occupant(model: &Model, parts: &PartsByElement, element: usize, hole: &Zone) -> Option<Occupant> {
    // A window may have its curtains with it.
    const CURTAINS: Vec3 = Vec3::new(0.6, 1.2, 0.4);
    let placed = || parts.get(element).iter().map(|&part| &model.parts[part]);
    let bounds = hole.measure(placed().flat_map(|part| model.meshes[part.mesh].points(&part.transform)));
    let own = &model.elements[element];
    let has_glass = placed().any(|part| model.materials[part.material].alpha == AlphaMode::Blend);
    let filling = match () {
        () if own.role == Role::Door || (!own.guessed.class && is_any(own, &["Door"])) => Filling::Door,
        () if has_glass || (!own.guessed.class && is_any(own, &["Window"])) => Filling::Window,
        () => Filling::Nothing,
    };
    // A leaf may stand open, square to its wall.
    let reach = match filling {
        Filling::Door => CURTAINS.with_z(hole.size().x.max(CURTAINS.z)),
        Filling::Window => CURTAINS,
        Filling::Nothing => FRAME_REACH,
    };
    let is_in_hole = hole.grown(Vec3::Z * reach.z).bounds.contains_local_point(bounds.center())
        && hole.grown(Vec3::Z * FRAME_REACH.z / 2.0).bounds.intersects(&bounds);
    (is_in_hole && hole.grown(reach).bounds.contains(&bounds)).then_some(Occupant {
        element,
        bounds,
        filling,
    })
}

fn openings_of(model: &Model, wall: &Wall, zone: Zone, mut occupants: Vec<Occupant>) -> Vec<Opening> {
    occupants.sort_by_key(|own| {
        (own.filling as u8, std::cmp::Reverse(own.bounds.volume().to_bits()), own.element)
    });
    let opening = |zone: Zone, all: &[&Occupant], shares_hole| {
        let main = all.first().filter(|own| own.filling != Filling::Nothing);
        let offset = (zone.foot() - wall.zone.ends()[0]) * 100.0;
        let plain =
            || ElementId(format!("{}/opening@{:.0},{:.0}", wall.id, offset.xz().length(), offset.y.abs()));
        Opening {
            id: main.map_or_else(plain, |own| model.elements[own.element].id.clone()),
            name: main.map_or("Opening", |own| model.elements[own.element].title()).into(),
            wall: wall.id.clone(),
            filling: main.map_or(Filling::Nothing, |own| own.filling),
            elements: all.iter().map(|own| model.elements[own.element].id.clone()).collect(),
            zone,
            shares_hole,
            is_square: true,
        }
    };
    let is_stated =
        |own: &&Occupant| own.filling != Filling::Nothing && !model.elements[own.element].guessed.class;
    let stated = Vec::from_iter(occupants.iter().filter(is_stated));
    if stated.len() > 1 {
        let share = |own: &Occupant| {
            zone.with(own.bounds.intersection(&zone.grown(Vec3::Z).bounds).unwrap_or(zone.bounds))
        };
        return stated
            .iter()
            .map(|&own| opening(share(own).spanning(2, zone.limits(2)), &[own], true))
            .collect();
    }
    // A gap at the top or the end of a wall is only the wall's shape, unless a door or a window stands in it.
    let margins = (wall.zone.bounds.maxs - zone.bounds.maxs)
        .min((zone.bounds.mins - wall.zone.bounds.mins).with_y(1.0));
    let is_enclosed = margins.xy().min_element() > FLUSH && zone.size().xy().min_element() > MIN_SIDE;
    let is_filled = occupants.first().is_some_and(|own| own.filling != Filling::Nothing);
    Vec::from_iter((is_enclosed || is_filled).then(|| opening(zone, &Vec::from_iter(&occupants), false)))
}
