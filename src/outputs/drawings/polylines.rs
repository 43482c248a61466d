//! The lines that drawings are made of, and how they are clipped.

use std::f32::consts::TAU;

use glam::Vec2;
use i_overlay::core::fill_rule::FillRule;
use i_overlay::float::clip::FloatClip;
use i_overlay::float::simplify::SimplifyShape;
use i_overlay::string::clip::ClipRule;

use crate::region::{Contour, Region};

/// Lines in a plane. A closed one ends with the point that it began with.
pub type Polylines = Vec<Vec<Vec2>>;

/// The least and the greatest corner round some points, unless they have no width.
pub fn corners_round(points: impl IntoIterator<Item = Vec2>) -> Option<[Vec2; 2]> {
    let [low, high] =
        points.into_iter().fold([Vec2::MAX, Vec2::MIN], |[low, high], at| [low.min(at), high.max(at)]);
    (low.x < high.x).then_some([low, high])
}

pub fn circle(middle: Vec2, radius: f32) -> Vec<Vec2> {
    const SIDES: u8 = 64;
    let corner = |i: u8| middle + Vec2::from_angle(TAU * f32::from(i % SIDES) / f32::from(SIDES)) * radius;
    (0..=SIDES).map(corner).collect()
}

pub fn mapped(lines: &Polylines, map: impl Fn(Vec2) -> Vec2) -> Polylines {
    lines.iter().map(|line| line.iter().map(|&point| map(point)).collect()).collect()
}

/// The area that closed lines wind round.
pub fn area_within(lines: &Polylines) -> Region {
    contours_of(lines).simplify_shape(FillRule::NonZero)
}

pub fn outlines_of(region: &Region) -> Polylines {
    let closed = |contour: &Contour| contour.iter().chain(contour.first()).map(|&at| at.into()).collect();
    region.iter().flatten().map(closed).collect()
}

pub fn outside_of(lines: &Polylines, region: &Region) -> Polylines {
    if region.is_empty() { lines.clone() } else { clipped(lines, region, true) }
}

pub fn inside_of(lines: &Polylines, region: &Region) -> Polylines {
    clipped(lines, region, false)
}

fn clipped(lines: &Polylines, region: &Region, invert: bool) -> Polylines {
    let rule = ClipRule { invert, boundary_included: !invert };
    let kept = contours_of(lines).clip_by(region, FillRule::NonZero, rule);
    kept.into_iter().map(|line| line.into_iter().map(Vec2::from).collect()).collect()
}

fn contours_of(lines: &Polylines) -> Vec<Contour> {
    lines.iter().map(|line| line.iter().map(Vec2::to_array).collect()).collect()
}
