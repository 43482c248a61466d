//! Areas in a plane, and the boolean operations on them. Every length is in metres.

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::float::simplify::SimplifyShape;
use i_overlay::float::single::SingleFloatOverlay;
use i_overlay::mesh::outline::offset::OutlineOffset;
use i_overlay::mesh::style::{LineJoin, OutlineStyle};
use rustc_hash::FxHashMap;

use crate::math::{edges, triangulate};

/// Rounding leaves cracks and slivers that are narrower than this.
const HAIRLINE: f32 = 3e-4;

pub type Contour = Vec<[f32; 2]>;
/// One connected area: its outline, anticlockwise, and then its holes, clockwise.
pub type Patch = Vec<Contour>;
pub type Region = Vec<Patch>;

/// The area that some polygons cover, whichever way each is wound.
pub fn covered_by<P: IntoIterator<Item = Vec2>>(polygons: impl IntoIterator<Item = P>) -> Region {
    let anticlockwise = |polygon: P| {
        let mut contour = Contour::from_iter(polygon.into_iter().map(<[f32; 2]>::from));
        if signed_area(&contour) < 0.0 {
            contour.reverse();
        }
        contour
    };
    Vec::from_iter(polygons.into_iter().map(anticlockwise)).simplify_shape(FillRule::NonZero)
}

/// The area that rings enclose, where a ring within another is a hole.
pub fn within(rings: Vec<Contour>) -> Region {
    rings.simplify_shape(FillRule::EvenOdd)
}

pub fn rectangle(min: Vec2, max: Vec2) -> Region {
    covered_by([[min, min.with_x(max.x), max, max.with_x(min.x)]])
}

/// The area of some triangles, in x and z.
pub fn seen_from_above(triangles: impl Iterator<Item = [Vec3; 3]>) -> Region {
    covered_by(triangles.map(|corners| corners.map(Vec3::xz)))
}

pub fn without(region: &Region, holes: &Region) -> Region {
    region.overlay(holes, OverlayRule::Difference, FillRule::NonZero)
}

pub fn common(one: &Region, other: &Region) -> Region {
    one.overlay(other, OverlayRule::Intersect, FillRule::NonZero)
}

/// The union of some regions, with no crack where they meet.
pub fn joined(regions: impl IntoIterator<Item = Region>) -> Region {
    sealed(Region::from_iter(regions.into_iter().flatten()).simplify_shape(FillRule::NonZero))
}

/// Closes the cracks that rounding leaves between areas that meet.
pub fn sealed(region: Region) -> Region {
    if region.iter().flatten().nth(1).is_none() {
        return tidied(region);
    }
    let mut closed = offset(&offset(&region, HAIRLINE), -HAIRLINE);
    // Offsetting blunts some corners, which would add up to a millimetre in a dimension, so they are put back.
    let cell_of = |point: Vec2| (point / (3.0 * HAIRLINE)).floor().as_ivec2();
    let corners = FxHashMap::from_iter(sides(&region).map(|(corner, _)| (cell_of(corner), corner)));
    for point in closed.iter_mut().flatten().flatten() {
        let at = Vec2::from(*point);
        let near = (0..9).filter_map(|i| corners.get(&(cell_of(at) + IVec2::new(i % 3, i / 3) - 1)));
        *point = near.min_by_key(|own| own.distance(at).to_bits()).map_or(*point, Vec2::to_array);
    }
    tidied(closed)
}

/// Drops the corners that do not turn, and the slivers that rounding leaves.
pub fn tidied(mut region: Region) -> Region {
    for contour in region.iter_mut().flatten() {
        let mut unchanged = 0;
        while contour.len() > 2 && unchanged < contour.len() {
            let [a, b, c] = [0, 1, 2].map(|i| Vec2::from(contour[i]));
            let longest = a.distance(b).max(b.distance(c)).max(a.distance(c));
            if (b - a).perp_dot(c - b).abs() <= HAIRLINE * longest {
                contour.remove(1);
                unchanged = 0;
            } else {
                contour.rotate_left(1);
                unchanged += 1;
            }
        }
    }
    region.retain(|patch| patch[0].len() > 2);
    region.iter_mut().for_each(|patch| patch.retain(|contour| contour.len() > 2));
    region
}

/// Grown, or shrunk if `distance` is negative. Corners stay square.
pub fn offset(region: &Region, distance: f32) -> Region {
    const SHARPEST_CORNER_RADIANS: f32 = 1.0;
    region.outline(&OutlineStyle::new(distance).line_join(LineJoin::Miter(SHARPEST_CORNER_RADIANS)))
}

pub fn mapped(region: &Region, map: impl Fn(Vec2) -> Vec2) -> Region {
    let moved = |contour: &Contour| contour.iter().map(|&point| map(point.into()).into()).collect();
    within(region.iter().flatten().map(moved).collect())
}

pub fn area(region: &[Patch]) -> f32 {
    region.iter().flatten().map(|contour| signed_area(contour)).sum()
}

fn signed_area(contour: &[[f32; 2]]) -> f32 {
    let from_first = |point| Vec2::from(point) - Vec2::from(contour[0]);
    edges(contour).map(|(a, b)| from_first(a).perp_dot(from_first(b))).sum::<f32>() / 2.0
}

/// Every side of a region, with the region on its left.
pub fn sides(region: &[Patch]) -> impl Iterator<Item = (Vec2, Vec2)> {
    region.iter().flatten().flat_map(|contour| edges(contour)).map(|(a, b)| (a.into(), b.into()))
}

/// The least and the greatest corner of the rectangle round a region.
pub fn corners(region: &[Patch]) -> [Vec2; 2] {
    sides(region).fold([Vec2::MAX, Vec2::MIN], |[min, max], (point, _)| [min.min(point), max.max(point)])
}

pub fn contains(region: &[Patch], point: Vec2) -> bool {
    let is_crossed = |&(a, b): &(Vec2, Vec2)| {
        (a.y < point.y) != (b.y < point.y) && a.lerp(b, (point.y - a.y) / (b.y - a.y)).x < point.x
    };
    sides(region).filter(is_crossed).count() % 2 == 1
}

/// The distance from a point to a region, which is 0 inside it.
pub fn distance_to(region: &[Patch], point: Vec2) -> f32 {
    let to_side = |(a, b)| nearest_on(a, b, point).distance(point);
    if contains(region, point) { 0.0 } else { sides(region).map(to_side).fold(f32::MAX, f32::min) }
}

/// The point of the line from `a` to `b` that is nearest to another.
pub fn nearest_on(a: Vec2, b: Vec2, point: Vec2) -> Vec2 {
    a.lerp(b, ((point - a).dot(b - a) / a.distance_squared(b).max(f32::MIN_POSITIVE)).clamp(0.0, 1.0))
}

pub fn triangles(region: &[Patch]) -> impl Iterator<Item = [Vec2; 3]> {
    region.iter().flat_map(|patch| triangulate(patch))
}

/// A point that is well inside a region, and as near to its middle as that allows.
pub fn middle(region: &[Patch]) -> Vec2 {
    let [min, max] = corners(region);
    let clearance = |&point: &Vec2| {
        sides(region).map(|(a, b)| nearest_on(a, b, point).distance(point)).fold(f32::MAX, f32::min).to_bits()
    };
    let tries = triangles(region)
        .flat_map(|[a, b, c]| [(a + b + c) / 3.0, a.midpoint(b), b.midpoint(c), c.midpoint(a)]);
    let inside = tries.chain([min.midpoint(max)]).filter(|&point| contains(region, point));
    inside.max_by_key(clearance).unwrap_or(min.midpoint(max))
}
