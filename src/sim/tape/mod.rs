//! The tape measure: from one point to another, or straight across a room.

mod snap;

use glam::Vec3;

pub use self::snap::{Snap, SnapKind};
use super::drag::Pointer;
use super::world::World;
use crate::math::forward;

/// How far the tape's ray reaches, and the shortest measurement, in metres.
const MAX_DISTANCE: f32 = 100.0;
const MIN_LENGTH: f32 = 0.001;

/// The state of a visitor's measuring tool.
#[derive(Default)]
pub struct TapeMeasure {
    /// The point that a click would take.
    pub cursor: Option<Snap>,
    /// The first point, while the second is being chosen.
    pub from: Option<Vec3>,
    /// What a click would measure.
    pub preview: Option<[Vec3; 2]>,
    /// What was measured in this frame.
    pub finished: Option<[Vec3; 2]>,
    /// Whether the drag and rotate buttons were up in the last frame. One that was down when the tape came out is no
    /// press.
    were_up: [bool; 2],
}

impl TapeMeasure {
    /// The rotate button measures across the room. If `spans`, the drag button does too.
    pub fn update(&mut self, pointer: Option<Pointer>, world: &World, spans: bool) {
        let are_down = pointer.map_or([true; 2], |pointer| [pointer.drag, pointer.rotate]);
        let were_up = std::mem::replace(&mut self.were_up, are_down.map(|is_down| !is_down));
        let [clicks, other_clicks] = [0, 1].map(|i| are_down[i] && were_up[i]);
        (self.cursor, self.preview, self.finished) = (None, None, None);
        let Some(pointer) = pointer.filter(|pointer| !pointer.is_blocked) else { return };
        let (origin, direction) = (pointer.pose.translation, forward(&pointer.pose));
        if spans || other_clicks {
            (self.from, self.preview) = (None, span_across(world, origin, direction));
            self.cursor = self.preview.map(|[point, _]| Snap { point, kind: SnapKind::Face });
            self.finished = self.preview.filter(|_| clicks || other_clicks);
            return;
        }
        self.cursor = snap::along_ray(world, origin, direction, MAX_DISTANCE);
        let Some(Snap { point, .. }) = self.cursor else { return };
        self.preview = self.from.map(|from| [from, point]).filter(|[a, b]| a.distance(*b) >= MIN_LENGTH);
        if clicks {
            self.finished = self.preview;
            self.from = self.from.xor(Some(point));
        }
    }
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
