//! How a door opens, in IFC's terms.

use glam::Vec3;

use crate::model::{DoorLeaf, LeafMotion, Model, ObjectKind};

pub struct Handing {
    /// The X of the door's placement. The leaves swing towards its Y.
    pub along: Vec3,
    pub operation: &'static str,
}

impl Handing {
    /// Gives `None` for an element that has no leaf.
    pub fn of(model: &Model, element: usize) -> Option<Self> {
        let own = model.objects.iter().filter(|object| model.parts[object.parts[0]].element == element);
        let leaves =
            Vec::from_iter(own.filter_map(|object| {
                if let ObjectKind::Door(leaf) = object.kind { Some(leaf) } else { None }
            }));
        let &DoorLeaf { span, motion, .. } = leaves.first()?;
        let is_left = motion != LeafMotion::SwingsClockwise;
        let operation = match (motion, leaves.len() > 1) {
            (LeafMotion::Lifts, _) => "ROLLINGUP",
            (LeafMotion::Slides, true) => "DOUBLE_DOOR_SLIDING",
            (LeafMotion::Slides, false) => "SLIDING_TO_LEFT",
            (LeafMotion::SwingsEitherWay | LeafMotion::StandsOpen, true) => "DOUBLE_DOOR_DOUBLE_SWING",
            (LeafMotion::SwingsEitherWay | LeafMotion::StandsOpen, false) => "DOUBLE_SWING_LEFT",
            (_, true) => "DOUBLE_DOOR_SINGLE_SWING",
            (_, false) if is_left => "SINGLE_SWING_LEFT",
            (_, false) => "SINGLE_SWING_RIGHT",
        };
        Some(Self {
            along: span.with_y(0.0).normalize_or(Vec3::X) * if is_left { 1.0 } else { -1.0 },
            operation,
        })
    }

    pub fn is_like(&self, other: &Self) -> bool {
        self.operation == other.operation && self.along.dot(other.along) > 0.0
    }
}
