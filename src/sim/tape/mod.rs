//! The tape measure: from one point to another, straight across a room, or round an area.

mod snap;

use glam::Vec3;

pub use self::snap::{Snap, SnapKind};
use super::drag::Pointer;
use super::world::World;
use crate::math::{edges, forward};
use crate::region;

/// How far the tape's ray reaches, and the shortest measurement, in metres.
const MAX_DISTANCE: f32 = 100.0;
const MIN_LENGTH: f32 = 0.001;

/// A click this near to an area's first corner closes the area, in metres.
const CLOSING_DISTANCE: f32 = 0.1;

#[derive(Clone, Copy, PartialEq)]
pub enum TapeMode {
    Line,
    Span,
    Area,
}

/// The state of a visitor's measuring tool.
#[derive(Default)]
pub struct TapeMeasure {
    /// The point that a click would take.
    pub cursor: Option<Snap>,
    /// The points so far, while the next is being chosen.
    pub points: Vec<Vec3>,
    /// What a click would measure.
    pub preview: Option<[Vec3; 2]>,
    /// The ends or the corners of what was measured in this frame.
    pub finished: Option<Vec<Vec3>>,
    /// Whether the drag and rotate buttons were up in the last frame. One that was down when the tape came out is no
    /// press.
    were_up: [bool; 2],
}

impl TapeMeasure {
    /// The rotate button measures across the room, or closes an area.
    pub fn update(&mut self, pointer: Option<Pointer>, world: &World, mode: TapeMode) {
        let are_down = pointer.map_or([true; 2], |pointer| [pointer.drag, pointer.rotate]);
        let were_up = std::mem::replace(&mut self.were_up, are_down.map(|is_down| !is_down));
        let [clicks, other_clicks] = [0, 1].map(|i| are_down[i] && were_up[i]);
        (self.cursor, self.preview, self.finished) = (None, None, None);
        let Some(pointer) = pointer.filter(|pointer| !pointer.is_blocked) else { return };
        let (origin, direction) = (pointer.pose.translation, forward(&pointer.pose));
        if mode == TapeMode::Span || (other_clicks && mode == TapeMode::Line) {
            (self.points, self.preview) = (Vec::new(), span_across(world, origin, direction));
            self.cursor = self.preview.map(|[point, _]| Snap { point, kind: SnapKind::Face });
            self.finished = self.preview.filter(|_| clicks || other_clicks).map(Vec::from);
            return;
        }
        self.cursor = snap::along_ray(world, origin, direction, MAX_DISTANCE);
        let Some(Snap { point, .. }) = self.cursor else { return };
        self.preview =
            self.points.last().map(|&from| [from, point]).filter(|[a, b]| a.distance(*b) >= MIN_LENGTH);
        let is_back = self.points.first().is_some_and(|first| first.distance(point) < CLOSING_DISTANCE);
        if self.points.len() > 2 && (other_clicks || (clicks && (is_back || self.preview.is_none()))) {
            self.finished = Some(std::mem::take(&mut self.points));
        } else if clicks && mode == TapeMode::Line && self.points.pop().is_some() {
            self.finished = self.preview.map(Vec::from);
        } else if clicks && (self.points.is_empty() || self.preview.is_some()) {
            self.points.push(point);
        }
    }
}

/// A line has one side, and an area has one for each corner.
pub fn sides_of(corners: &[Vec3]) -> Vec<[Vec3; 2]> {
    edges(corners).map(<[Vec3; 2]>::from).take(if corners.len() == 2 { 1 } else { usize::MAX }).collect()
}

/// The area within some corners, in the plane that they lie nearest to, and a point inside it.
pub fn area_within(corners: &[Vec3]) -> (f32, Vec3) {
    let crosses = Vec::from_iter(edges(corners).map(|(a, b)| (a - corners[0]).cross(b - corners[0])));
    // The sides of a figure of eight turn both ways, and must not cancel.
    let largest = crosses.iter().copied().max_by_key(|own| own.length().to_bits()).unwrap_or(Vec3::Y);
    let normal =
        crosses.iter().map(|own| own * own.dot(largest).signum()).sum::<Vec3>().normalize_or(Vec3::Y);
    let (across, up) = normal.any_orthonormal_pair();
    let flat = corners.iter().map(|at| [across, up].map(|axis| (at - corners[0]).dot(axis)));
    let inside = region::within(vec![flat.collect()]);
    let middle = if inside.is_empty() { glam::Vec2::ZERO } else { region::middle(&inside) };
    (region::area(&inside), corners[0] + across * middle.x + up * middle.y)
}

/// A line from the surface that a ray hits, along its normal, to the surface opposite. Furniture is ignored.
fn span_across(world: &World, origin: Vec3, direction: Vec3) -> Option<[Vec3; 2]> {
    let bounds_rooms =
        |part| world.movable(part).is_none() && world.stops_objects(part) && world.stops_rays(part);
    let near = world.spatial.cast_ray(origin, direction, MAX_DISTANCE, bounds_rooms)?;
    let far = world.spatial.cast_ray(
        near.point + near.normal * MIN_LENGTH,
        near.normal,
        MAX_DISTANCE,
        bounds_rooms,
    )?;
    Some([near.point, far.point])
}
