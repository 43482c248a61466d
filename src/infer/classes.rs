//! The kinds of element that inference knows, and those that it can tell by shape.

use std::sync::Arc;

use super::upright_box::UprightBox;
use crate::math::Aabb;
use crate::model::{AlphaMode, Element, Model, PartId};

/// All in metres. A wall or a column is at least this tall.
const MIN_WALL_HEIGHT: f32 = 1.8;
/// The greatest thickness of a wall, a window or a slab.
const MAX_THICKNESS: f32 = 0.6;
const MAX_COLUMN_WIDTH: f32 = 0.7;
const MIN_SLAB_WIDTH: f32 = 1.5;
/// A more detailed shape is none of these, and would be slow to measure.
const MAX_TRIANGLES: usize = 5000;

/// What kind of thing an element is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Class {
    Wall,
    Slab,
    Ceiling,
    Roof,
    Stair,
    Railing,
    Window,
    Beam,
    Column,
    Foundation,
    /// A skirting, a threshold or another finish.
    Covering,
    /// A mullion, a strut or another piece of framing.
    Member,
    /// The ground, and its fences.
    Site,
    /// Built in, as a kitchen is. Its doors lead nowhere.
    Fitting,
    Furniture,
    Door,
    DoorFrame,
    /// A lamp stands or hangs, and only its place says which.
    Lamp,
    /// A room's air, or the hole for a door, as BIM programs export them.
    Space,
    Sky,
    /// Nothing says what it is.
    Element,
}

impl Class {
    /// Gives the class's name as an [`Element`] gives it.
    pub fn name(self) -> Arc<str> {
        if self == Self::Furniture { Element::FURNITURE.into() } else { format!("{self:?}").into() }
    }

    /// Whether it is part of the building, so that neither doors nor furniture are looked for in it.
    pub fn is_built_in(self) -> bool {
        use Class::*;
        !matches!(self, Furniture | Door | DoorFrame | Lamp | Space | Sky | Element)
    }

    /// What some fixed parts, which lie within `bounds`, are by their proportions.
    pub fn of_shape(model: &Model, parts: &[PartId], bounds: &Aabb) -> Self {
        let size = bounds.extents();
        if size.y <= MAX_THICKNESS {
            return if size.x.min(size.z) >= MIN_SLAB_WIDTH { Self::Slab } else { Self::Element };
        }
        let placed = || parts.iter().map(|&part| &model.parts[part]);
        if placed().map(|part| model.meshes[part.mesh].triangles.len()).sum::<usize>() > MAX_TRIANGLES {
            return Self::Element;
        }
        let size = UprightBox::around_parts(model, parts).bounds.extents();
        let (thickness, length) = (size.x.min(size.z), size.x.max(size.z));
        let has_glass = placed().any(|part| model.materials[part.material].alpha == AlphaMode::Blend);
        if thickness <= MAX_THICKNESS && has_glass {
            Self::Window
        } else if size.y < MIN_WALL_HEIGHT {
            Self::Element
        } else if length <= MAX_COLUMN_WIDTH && length < 2.0 * thickness {
            Self::Column
        } else if thickness <= MAX_THICKNESS {
            Self::Wall
        } else {
            Self::Element
        }
    }
}
