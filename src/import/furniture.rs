//! Finds furniture by shape and place: pieces that touch each other, and together stand free on a floor.

use glam::Vec3;
use rapier3d::parry::query::distance;
use rapier3d::parry::shape::Triangle;

use super::bits::{BitId, Bits};
use crate::math::{Aabb, BoundingVolume, DisjointSets, Pose, bounds_of, horizontal};

/// All in metres.
const LONGEST: f32 = 3.5;
const TALLEST: f32 = 2.25;
/// Anything flatter is a mat, a threshold or a floor finish.
const LOWEST: f32 = 0.12;
/// Pieces this near to each other touch.
const TOUCH: f32 = 0.008;
/// Of the triangles where two pieces' boxes overlap, this many of each are compared.
const MOST_COMPARED: usize = 150;
const MOST_NEIGHBOURS: usize = 200;

/// Every group of small pieces that touch, each in order.
pub fn clusters(bits: &Bits, may_join: impl Fn(BitId) -> bool) -> Vec<Vec<BitId>> {
    let is_small: Vec<_> = (0..bits.all.len())
        .map(|bit| {
            let (bounds, is_free) = (bits.all[bit].bounds, !bits.all[bit].is_taken && may_join(bit));
            is_free && is_furniture_sized(&bounds) && !is_mat(bits, bit)
        })
        .collect();
    let small = || (0..bits.all.len()).filter(|&bit| is_small[bit]);
    let mut groups = DisjointSets::new(bits.all.len());
    for bit in small() {
        let near = bits.all[bit].bounds.loosened(TOUCH);
        for other in bits.free_in(&near).filter(|&other| other > bit && is_small[other]).take(MOST_NEIGHBOURS)
        {
            if groups.root(bit) != groups.root(other) && touch(bits, bit, other) {
                groups.union(bit, other);
            }
        }
    }
    let mut sorted: Vec<_> = small().map(|bit| (groups.root(bit), bit)).collect();
    sorted.sort_unstable();
    sorted.chunk_by(|a, b| a.0 == b.0).map(|run| run.iter().map(|(_, bit)| *bit).collect()).collect()
}

pub fn is_furniture_sized(bounds: &Aabb) -> bool {
    let size = bounds.extents();
    size.y <= TALLEST && size.x.max(size.z) <= LONGEST
}

/// Whether a cluster is furniture, and not a piece of wall, a railing, a step or a fitting.
pub fn stands_free(bits: &Bits, cluster: &[BitId]) -> bool {
    let around = bits.bounds(cluster);
    if !is_furniture_sized(&around) || around.extents().y < LOWEST {
        return false;
    }
    let meets = |from, way, range| bits.ray(from, way, range, cluster, false);
    let slab = bits.slab(cluster);
    let (size, foot) = (slab.bounds.extents(), slab.foot());
    let has_floor = |point: Vec3| meets(point + Vec3::Y * 0.05, Vec3::NEG_Y, 0.1).is_some();
    let ways =
        [(slab.across, size.x), (slab.through, size.z)].into_iter().flat_map(|(w, l)| [(w, l), (-w, l)]);
    let open_sides = ways.clone().filter(|&(way, length)| has_floor(foot + way * (length / 2.0 + 0.3)));
    if !has_floor(foot) || open_sides.count() == 0 || meets(foot + Vec3::Y * 0.06, Vec3::Y, size.y).is_some()
    {
        return false;
    }

    let triangles = || cluster.iter().flat_map(|&bit| bits.triangles(bit));
    let top_area = triangles().map(|[a, b, c]| (b - a).cross(c - a).y.abs() / 4.0).sum::<f32>();
    let (narrow, wide) = (size.x.min(size.z), size.x.max(size.z));
    let is_screen =
        narrow < 0.12 || (narrow < 0.27 && wide > 0.6) || (wide > 0.8 && top_area < 0.12 * narrow * wide);
    let middle = foot + Vec3::Y * size.y / 2.0;
    let gaps: Vec<_> = ways
        .clone()
        .map(|(way, length)| {
            let is_built = |part, triangle| {
                bits.of_triangle(part, triangle).is_none_or(|bit| !is_furniture_sized(&bits.all[bit].bounds))
            };
            let wall = bits.space.cast_ray_among(middle, way, length / 2.0 + 0.004, |_| true, is_built);
            wall.map(|hit| hit.distance - length / 2.0)
        })
        .collect();
    let is_wedged = gaps.chunks(2).any(|pair| pair.iter().all(Option::is_some));
    let is_let_in = gaps.iter().flatten().any(|&gap| gap < -0.06);
    let is_buttress = triangles().count() <= 12 && gaps.iter().any(Option::is_some);
    // A step has a floor just above its top on one side.
    let leads_up = ways.clone().any(|(way, length)| {
        let beyond = foot + way * (length / 2.0 + 0.15) + Vec3::Y * (size.y + 0.27);
        let is_landing = |far: f32| meets(beyond + way * far, Vec3::NEG_Y, 0.29).is_some();
        is_landing(0.0) && is_landing(0.75)
    });
    !(is_screen || is_wedged || is_let_in || is_buttress || leads_up)
}

/// A rug, a tile or a small floor, which would join all that stands on it.
fn is_mat(bits: &Bits, bit: BitId) -> bool {
    let bounds = bits.all[bit].bounds;
    let (size, foot) = (bounds.extents(), bounds.center().with_y(bounds.mins.y));
    // A table's top has a gap under it. A mat has a floor, or nothing at all.
    let gap_below =
        || bits.ray(foot + Vec3::Y * 0.002, Vec3::NEG_Y, TALLEST, &[bit], false).map(|h| h.distance);
    let is_flat = size.y < 0.07 && horizontal(size).length() > 1.0 && size.x.min(size.z) > 0.6;
    (size.y < 0.5 && size.x.min(size.z) > 2.4) || (is_flat && gap_below().is_none_or(|gap| gap < 0.015))
}

fn touch(bits: &Bits, a: BitId, b: BitId) -> bool {
    let (around_a, around_b) = (bits.all[a].bounds.loosened(TOUCH), bits.all[b].bounds.loosened(TOUCH));
    let near = |bit: BitId, region: Aabb| -> Vec<_> {
        let all = bits.triangles(bit).map(|corners| (bounds_of(corners), corners));
        let near: Vec<_> = all.filter(|(bounds, _)| bounds.intersects(&region)).collect();
        near.iter().step_by(near.len().div_ceil(MOST_COMPARED).max(1)).copied().collect()
    };
    // A knob or a button may hover, or be sunk, and still belong.
    let is_detail = |inner: &Aabb, outer: &Aabb| inner.extents().length() < 0.2 && outer.contains(inner);
    if is_detail(&bits.all[a].bounds, &around_b) || is_detail(&bits.all[b].bounds, &around_a) {
        return true;
    }
    let of_b = near(b, around_a);
    near(a, around_b).into_iter().any(|(bounds, corners)| {
        let mut close = of_b.iter().filter(|(other, _)| other.intersects(&bounds.loosened(TOUCH)));
        close.any(|(_, other)| {
            let (one, other) = (Triangle::from(corners), Triangle::from(*other));
            distance(&Pose::IDENTITY, &one, &Pose::IDENTITY, &other).is_ok_and(|gap| gap.distance <= TOUCH)
        })
    })
}
