//! Finds furniture by shape and place: islands that touch each other, and together stand free on a floor. Every
//! length here is in metres.

use glam::Vec3;
use rapier3d::parry::query::distance;
use rapier3d::parry::shape::Triangle;

use super::placed_islands::{IslandId, PlacedIslands};
use super::upright_box::UprightBox;
use crate::math::{Aabb, BoundingVolume, DisjointSets, Pose, bounds_of, horizontal};

pub const MAX_LENGTH: f32 = 3.5;
const MAX_HEIGHT: f32 = 2.25;
/// Anything flatter is a mat, a threshold or a floor finish.
const MIN_HEIGHT: f32 = 0.12;
/// Islands this near to each other touch.
const TOUCH_DISTANCE: f32 = 0.008;
/// Of the triangles where two islands' boxes overlap, this many of each are compared.
const MAX_COMPARED: usize = 150;
const MAX_NEIGHBOURS: usize = 200;

/// Islands that touch, which may be one piece of furniture.
struct FurnitureCandidate<'a> {
    islands: &'a PlacedIslands<'a>,
    members: &'a [IslandId],
    fitted: UprightBox,
}

/// Every group of small islands that touch, each in order.
pub fn clusters(islands: &PlacedIslands, may_join: impl Fn(IslandId) -> bool) -> Vec<Vec<IslandId>> {
    let is_eligible = islands.all.iter().enumerate().map(|(id, island)| {
        !island.is_taken && may_join(id) && is_furniture_sized(&island.bounds) && !is_mat(islands, id)
    });
    let is_eligible: Vec<_> = is_eligible.collect();
    let eligible = || (0..islands.all.len()).filter(|&island| is_eligible[island]);
    let mut groups = DisjointSets::new(islands.all.len());
    for island in eligible() {
        let near = islands.all[island].bounds.loosened(TOUCH_DISTANCE);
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

pub fn is_furniture_sized(bounds: &Aabb) -> bool {
    let size = bounds.extents();
    size.y <= MAX_HEIGHT && size.x.max(size.z) <= MAX_LENGTH
}

/// Whether a cluster is furniture, and not a piece of wall, a railing, a step or a fitting.
pub fn stands_free(islands: &PlacedIslands, cluster: &[IslandId]) -> bool {
    let bounds = islands.bounds(cluster);
    if !is_furniture_sized(&bounds) || bounds.extents().y < MIN_HEIGHT {
        return false;
    }
    let candidate = FurnitureCandidate { islands, members: cluster, fitted: islands.upright_box(cluster) };
    candidate.stands_on_floor() && !candidate.is_screen() && !candidate.is_built_in() && !candidate.is_step()
}

impl FurnitureCandidate<'_> {
    /// It has a floor under it and beside it, and nothing else runs up through it.
    fn stands_on_floor(&self) -> bool {
        const FLOOR_TOLERANCE: f32 = 0.05;
        const ABOVE_FLOOR: f32 = 0.06;
        const STANDING_ROOM: f32 = 0.3;
        let foot = self.fitted.foot();
        let has_floor =
            |point: Vec3| self.meets(point + Vec3::Y * FLOOR_TOLERANCE, Vec3::NEG_Y, 2.0 * FLOOR_TOLERANCE);
        has_floor(foot)
            && self
                .sides()
                .into_iter()
                .any(|(outwards, half)| has_floor(foot + outwards * (half + STANDING_ROOM)))
            && !self.meets(foot + Vec3::Y * ABOVE_FLOOR, Vec3::Y, self.fitted.bounds.extents().y)
    }

    /// It is thin, as a partition is, or has hardly any top, as a railing round a corner has.
    fn is_screen(&self) -> bool {
        const MIN_DEPTH: f32 = 0.12;
        // What is longer than this needs more depth, and what is longer still needs a top.
        const LONG: f32 = 0.6;
        const MIN_DEPTH_IF_LONG: f32 = 0.27;
        const VERY_LONG: f32 = 0.8;
        const MIN_TOP_SHARE: f32 = 0.12;
        let size = self.fitted.bounds.extents();
        let (depth, length) = (size.x.min(size.z), size.x.max(size.z));
        // A cross product is twice a triangle's area, and each top has an underside.
        let top_area = self.triangles().map(|[a, b, c]| (b - a).cross(c - a).y.abs() / 4.0).sum::<f32>();
        depth < MIN_DEPTH
            || (depth < MIN_DEPTH_IF_LONG && length > LONG)
            || (length > VERY_LONG && top_area < MIN_TOP_SHARE * depth * length)
    }

    /// It is wedged between two walls, or let into one, or is a plain box against one, as a pier is.
    fn is_built_in(&self) -> bool {
        const TOUCHES_WALL: f32 = 0.004;
        const MAX_OVERLAP: f32 = 0.06;
        const TRIANGLES_OF_A_BOX: usize = 12;
        let Self { islands, .. } = *self;
        let middle = self.fitted.foot() + Vec3::Y * self.fitted.bounds.extents().y / 2.0;
        let is_wall = |part, triangle| {
            islands
                .of_triangle(part, triangle)
                .is_none_or(|island| !is_furniture_sized(&islands.all[island].bounds))
        };
        let gaps = self.sides().map(|(outwards, half)| {
            let wall =
                islands.spatial.cast_ray_among(middle, outwards, half + TOUCHES_WALL, |_| true, is_wall);
            wall.map(|wall| wall.distance - half)
        });
        let is_wedged = gaps.chunks(2).any(|opposite| opposite.iter().all(Option::is_some));
        let is_let_in = gaps.iter().flatten().any(|&gap| gap < -MAX_OVERLAP);
        let is_pier = self.triangles().count() <= TRIANGLES_OF_A_BOX && gaps.iter().any(Option::is_some);
        is_wedged || is_let_in || is_pier
    }

    /// On one side it has a landing, at most one rise above its top.
    fn is_step(&self) -> bool {
        const MAX_RISE: f32 = 0.27;
        // Down to a little below its top.
        const RAY_LENGTH: f32 = 0.29;
        const PAST_NOSING: f32 = 0.15;
        const LANDING_DEPTH: f32 = 0.75;
        let above = Vec3::Y * (self.fitted.bounds.extents().y + MAX_RISE);
        self.sides().into_iter().any(|(outwards, half)| {
            let beyond = self.fitted.foot() + outwards * (half + PAST_NOSING) + above;
            let has_floor = |further: f32| self.meets(beyond + outwards * further, Vec3::NEG_Y, RAY_LENGTH);
            has_floor(0.0) && has_floor(LANDING_DEPTH)
        })
    }

    /// Each upright side's normal, and its distance from the middle. Opposite sides are next to each other.
    fn sides(&self) -> [(Vec3, f32); 4] {
        let (UprightBox { across, through, .. }, half) = (&self.fitted, self.fitted.bounds.extents() / 2.0);
        [(*across, half.x), (-*across, half.x), (*through, half.z), (-*through, half.z)]
    }

    fn triangles(&self) -> impl Iterator<Item = [Vec3; 3]> {
        self.members.iter().flat_map(|&island| self.islands.triangles(island))
    }

    /// Whether a ray meets anything but the candidate itself.
    fn meets(&self, from: Vec3, direction: Vec3, range: f32) -> bool {
        self.islands.cast_ray_past(self.members, from, direction, range).is_some()
    }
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
    // A table's top has a gap under it. A mat has a floor, or nothing at all.
    let below =
        || islands.cast_ray_past(&[island], foot + Vec3::Y * ABOVE_UNDERSIDE, Vec3::NEG_Y, MAX_HEIGHT);
    is_platform || (is_flat && below().is_none_or(|hit| hit.distance < MAX_GAP_BELOW))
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
