//! Groups small islands that touch each other, as the legs and top of a table do. Every length here is in metres.

use glam::Vec3;
use rapier3d::parry::query::distance;
use rapier3d::parry::shape::Triangle;

use super::furniture::{MAX_HEIGHT, is_furniture_sized};
use super::placed_islands::{IslandId, PlacedIslands};
use crate::math::{Aabb, BoundingVolume, DisjointSets, Pose, bounds_of, horizontal};

/// Islands this near to each other touch.
const TOUCH_DISTANCE: f32 = 0.008;
/// This many triangles of each of two islands are compared, from where their boxes overlap.
const MAX_COMPARED: usize = 150;
const MAX_NEIGHBOURS: usize = 200;
/// How far one piece of a node may stand off another.
const MAX_HOVER: f32 = 0.03;

/// Every group of small islands that touch, each in order.
pub fn clusters(islands: &PlacedIslands, may_join: impl Fn(IslandId) -> bool) -> Vec<Vec<IslandId>> {
    let is_eligible = islands.all.iter().enumerate().map(|(id, island)| {
        !island.is_taken && may_join(id) && is_furniture_sized(&island.bounds) && !is_mat(islands, id)
    });
    let is_eligible: Vec<_> = is_eligible.collect();
    let eligible = || (0..islands.all.len()).filter(|&island| is_eligible[island]);
    let mut groups = DisjointSets::new(islands.all.len());
    for island in eligible() {
        let near = islands.all[island].bounds.loosened(MAX_HOVER);
        for other in
            islands.free_in(&near).filter(|&other| other > island && is_eligible[other]).take(MAX_NEIGHBOURS)
        {
            if groups.root(island) != groups.root(other) && touch(islands, island, other) {
                groups.union(island, other);
            }
        }
    }
    let mut by_group: Vec<_> = eligible().map(|island| (groups.root(island), island)).collect();
    by_group.sort_unstable();
    by_group
        .chunk_by(|a, b| a.0 == b.0)
        .map(|group| group.iter().map(|(_, island)| *island).collect())
        .collect()
}

/// A rug, a tile or a small floor, which would join all that stands on it.
fn is_mat(islands: &PlacedIslands, island: IslandId) -> bool {
    const MAX_PLATFORM_HEIGHT: f32 = 0.5;
    const MIN_PLATFORM_WIDTH: f32 = 2.4;
    const MAX_RUG_HEIGHT: f32 = 0.07;
    const MIN_RUG_WIDTH: f32 = 0.6;
    const MIN_RUG_DIAGONAL: f32 = 1.0;
    const MAX_GAP_BELOW: f32 = 0.015;
    const ABOVE_UNDERSIDE: f32 = 0.002;
    let bounds = islands.all[island].bounds;
    let (size, foot) = (bounds.extents(), bounds.center().with_y(bounds.mins.y));
    let width = size.x.min(size.z);
    let is_platform = size.y < MAX_PLATFORM_HEIGHT && width > MIN_PLATFORM_WIDTH;
    let is_flat =
        size.y < MAX_RUG_HEIGHT && horizontal(size).length() > MIN_RUG_DIAGONAL && width > MIN_RUG_WIDTH;
    // A table's top has a gap or a cupboard under it. A mat has a floor, or nothing at all.
    let is_cupboard = |under: Aabb| is_furniture_sized(&under) && under.extents().y > MAX_PLATFORM_HEIGHT;
    let below =
        || islands.cast_ray_past(&[island], foot + Vec3::Y * ABOVE_UNDERSIDE, Vec3::NEG_Y, MAX_HEIGHT);
    // A desk's top may lie on a rail or a panel of its own node.
    let is_on_legs = || {
        let under = Aabb::new(bounds.mins - Vec3::Y * MAX_GAP_BELOW, bounds.maxs.with_y(bounds.mins.y));
        islands.free_in(&under).any(|other| {
            let leg = islands.all[other].bounds;
            islands.node_of(other) == islands.node_of(island)
                && leg.mins.y < foot.y - MAX_PLATFORM_HEIGHT
                && is_furniture_sized(&leg)
        })
    };
    is_platform
        || (is_flat
            && !is_on_legs()
            && below()
                .is_none_or(|hit| hit.distance < MAX_GAP_BELOW && !is_cupboard(islands.bounds_at(&hit))))
}

fn touch(islands: &PlacedIslands, a: IslandId, b: IslandId) -> bool {
    const MAX_DETAIL_SIZE: f32 = 0.2;
    let (bounds_a, bounds_b) = (islands.all[a].bounds, islands.all[b].bounds);
    let (near_a, near_b) = (bounds_a.loosened(TOUCH_DISTANCE), bounds_b.loosened(TOUCH_DISTANCE));
    // A knob or a button may hover, or be sunk, and still belong.
    let is_detail =
        |inner: &Aabb, outer: &Aabb| inner.extents().length() < MAX_DETAIL_SIZE && outer.contains(inner);
    if is_detail(&bounds_a, &near_b) || is_detail(&bounds_b, &near_a) {
        return true;
    }
    // A drawer's front may hover too, in a node that is one thing. A stool under a table stands on the floor.
    let is_held = |inner: &Aabb, outer: &Aabb| {
        outer.loosened(MAX_HOVER).contains(inner) && inner.mins.y > outer.mins.y + MAX_HOVER
    };
    let is_one_thing =
        |island: IslandId| is_furniture_sized(&islands.model.parts[islands.all[island].part].bounds);
    if islands.node_of(a) == islands.node_of(b)
        && is_one_thing(a)
        && (is_held(&bounds_a, &bounds_b) || is_held(&bounds_b, &bounds_a))
    {
        return true;
    }
    if !near_a.intersects(&bounds_b) {
        return false;
    }
    let triangles_in = |island: IslandId, region: Aabb| -> Vec<_> {
        let all = islands.triangles(island).map(|corners| (bounds_of(corners), corners));
        let inside: Vec<_> = all.filter(|(bounds, _)| bounds.intersects(&region)).collect();
        inside.iter().step_by(inside.len().div_ceil(MAX_COMPARED).max(1)).copied().collect()
    };
    let of_b = triangles_in(b, near_a);
    triangles_in(a, near_b).into_iter().any(|(bounds, corners)| {
        let mut close = of_b.iter().filter(|(other, _)| other.intersects(&bounds.loosened(TOUCH_DISTANCE)));
        close.any(|(_, other)| {
            let (one, other) = (Triangle::from(corners), Triangle::from(*other));
            distance(&Pose::IDENTITY, &one, &Pose::IDENTITY, &other)
                .is_ok_and(|gap| gap.distance <= TOUCH_DISTANCE)
        })
    })
}
