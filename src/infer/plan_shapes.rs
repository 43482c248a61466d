//! Areas on a plan, in x and z: those that lines enclose, and what is asked of them. Every length here is in metres.

use glam::Vec2;
use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::float::single::SingleFloatOverlay;
use i_overlay::mesh::outline::offset::OutlineOffset;
use i_overlay::mesh::style::{LineJoin, OutlineStyle};
use rayon::prelude::*;

use super::wall_lines::Segment;
use crate::math::{edges, triangulate};

/// Lines are thickened by this much on each side, which closes the cracks between walls.
const LINE_MARGIN: f32 = 0.025;

type Contour = Vec<[f32; 2]>;

/// One connected area: its outline, and then the outline of each hole in it.
#[derive(Clone)]
pub struct PlanShape(Vec<Contour>);

/// The areas that lines enclose, leaving out those whose mean width is under `min_width`.
pub fn enclosed_by(lines: &[Segment], min_width: f32) -> Vec<PlanShape> {
    // One overlay of a whole estate takes far longer than one for each building.
    let rows = split_at_gaps(lines.iter().collect(), 0);
    let groups: Vec<_> = rows.into_iter().flat_map(|row| split_at_gaps(row, 1)).collect();
    groups.par_iter().flat_map_iter(|group| enclosed_by_group(group, min_width)).collect()
}

/// Splits lines wherever an empty strip runs right across an axis, since no area is enclosed across that.
fn split_at_gaps(mut lines: Vec<&Segment>, axis: usize) -> Vec<Vec<&Segment>> {
    const MIN_GAP: f32 = 1.0;
    let start = |line: &Segment| line.from[axis].min(line.to[axis]);
    lines.sort_by(|a, b| start(a).total_cmp(&start(b)));
    let (mut groups, mut end) = (Vec::<Vec<_>>::new(), f32::MIN);
    for line in lines {
        match groups.last_mut() {
            Some(group) if start(line) < end + MIN_GAP => group.push(line),
            _ => groups.push(vec![line]),
        }
        end = end.max(line.from[axis]).max(line.to[axis]);
    }
    groups
}

fn enclosed_by_group(lines: &[&Segment], min_width: f32) -> Vec<PlanShape> {
    // A corner that is sharper than this many radians is cut off.
    const MIN_MITRE: f32 = 0.5;
    // A hole of less than this many square metres is a column or a pipe, and counts as floor.
    const MIN_HOLE_AREA: f32 = 0.3;
    let thickened = lines.iter().map(|&&Segment { from, to }| {
        let along = (to - from).normalize_or(Vec2::X) * LINE_MARGIN;
        let (from, to, across) = (from - along, to + along, along.perp());
        [from - across, to - across, to + across, from + across].map(Into::into).to_vec()
    });
    let Some((min, max)) = corners_round(lines.iter().flat_map(|line| [line.from, line.to])) else {
        return Vec::new();
    };
    let (outer_min, outer_max) = (min - 1.0, max + 1.0);
    let sheet: Contour = [outer_min, outer_min.with_x(outer_max.x), outer_max, outer_max.with_x(outer_min.x)]
        .map(Into::into)
        .to_vec();
    let areas =
        sheet.overlay(&thickened.collect::<Vec<Contour>>(), OverlayRule::Difference, FillRule::NonZero);
    let to_lines = OutlineStyle::new(LINE_MARGIN).line_join(LineJoin::Miter(MIN_MITRE));
    let inner = areas.into_iter().map(PlanShape).filter(|shape| {
        let is_outside = shape.corners().0.x < min.x - 0.5;
        !is_outside && 2.0 * area_of(&shape.0[0]) > min_width * perimeter_of(&shape.0[0])
    });
    let grown = inner.flat_map(|PlanShape(mut contours)| {
        contours.retain(|contour| area_of(contour) > MIN_HOLE_AREA);
        contours.outline(&to_lines)
    });
    grown.map(PlanShape).collect()
}

impl PlanShape {
    pub fn area(&self) -> f32 {
        area_of(&self.0[0]) - self.0[1..].iter().map(|hole| area_of(hole)).sum::<f32>()
    }

    /// The least and the greatest.
    pub fn corners(&self) -> (Vec2, Vec2) {
        corners_round(self.0[0].iter().map(|&point| point.into())).unwrap_or_default()
    }

    /// The parts of it that some triangles cover.
    pub fn covered_by(&self, triangles: &[[Vec2; 3]]) -> Vec<Self> {
        let wound_alike = triangles.iter().map(|&[a, b, c]| {
            if (b - a).perp_dot(c - a) > 0.0 { [a, b, c] } else { [a, c, b] }.map(Into::into).to_vec()
        });
        let cover: Vec<Contour> = wound_alike.collect();
        self.0.overlay(&cover, OverlayRule::Intersect, FillRule::NonZero).into_iter().map(Self).collect()
    }

    /// Points inside it, each half way across from one of its longest sides, and each with that distance across.
    pub fn middles(&self, count: usize) -> Vec<(Vec2, f32)> {
        // Off the very middle, which is where a column or a lamp is apt to be.
        const SHARE_ALONG: f32 = 0.43;
        let mut sides: Vec<_> = self.0.iter().flat_map(|contour| sides_of(contour)).collect();
        sides.sort_by(|a, b| b.0.distance_squared(b.1).total_cmp(&a.0.distance_squared(a.1)));
        let middles = sides.iter().enumerate().take(count).filter_map(|(own, &(a, b))| {
            let (from, inwards) = (a.lerp(b, SHARE_ALONG), (b - a).perp().try_normalize()?);
            let others = sides.iter().enumerate().filter(|&(other, _)| other != own);
            let crossings = others.filter_map(|(_, &(c, d))| {
                let (side_c, side_d) = (inwards.perp_dot(c - from), inwards.perp_dot(d - from));
                ((side_c < 0.0) != (side_d < 0.0))
                    .then(|| (c.lerp(d, side_c / (side_c - side_d)) - from).dot(inwards))
            });
            let across = crossings.filter(|&distance| distance > 0.0).reduce(f32::min)?;
            Some((from + inwards * across / 2.0, across))
        });
        middles.collect()
    }

    pub fn triangles(&self) -> Vec<[Vec2; 3]> {
        triangulate(&self.0)
    }
}

fn sides_of(contour: &[[f32; 2]]) -> impl Iterator<Item = (Vec2, Vec2)> {
    edges(contour).map(|(a, b)| (a.into(), b.into()))
}

fn area_of(contour: &[[f32; 2]]) -> f32 {
    let first = Vec2::from(contour[0]);
    sides_of(contour).map(|(a, b)| (a - first).perp_dot(b - first)).sum::<f32>().abs() / 2.0
}

fn perimeter_of(contour: &[[f32; 2]]) -> f32 {
    sides_of(contour).map(|(a, b)| a.distance(b)).sum()
}

fn corners_round(points: impl Iterator<Item = Vec2>) -> Option<(Vec2, Vec2)> {
    points.map(|point| (point, point)).reduce(|all, one| (all.0.min(one.0), all.1.max(one.1)))
}
