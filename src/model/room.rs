//! Rooms: the spaces that a building's floors are divided into.

use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::{ElementId, Properties};
use crate::math::{Aabb, bounds_of, is_in_triangle};

/// A room, a corridor, a terrace or another space that has a floor. It is never drawn, and stops no one.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Room {
    pub id: ElementId,
    pub name: String,
    /// The room's number as on the drawings, such as `A101`.
    pub number: Option<String>,
    /// An index into [`super::Model::storeys`].
    pub storey: Option<usize>,
    /// An index into [`super::Model::stated_storeys`].
    pub stated_storey: Option<usize>,
    /// Triangles that cover its floor. Seen from above, none overlaps another.
    pub floor: Vec<[Vec3; 3]>,
    /// The height from the lowest point of the room's floor to the highest of its ceiling.
    pub height: f32,
    #[serde(skip)]
    pub properties: Properties,
    /// The room was found from walls and doorways, because the file states none on its storey.
    pub is_guessed: bool,
}

impl Room {
    /// Whether a point is over its floor and under its ceiling, or less than a step below the floor.
    pub fn contains(&self, point: Vec3) -> bool {
        const STEP: f32 = 0.3;
        self.floor.iter().any(|&[a, b, c]| {
            is_in_triangle(point.xz(), [a, b, c].map(Vec3::xz))
                && (-STEP..self.height).contains(&(point.y - a.y.min(b.y).min(c.y)))
        })
    }

    /// The box round its floor and the air over that.
    pub fn bounds(&self) -> Aabb {
        let floor = bounds_of(self.floor.iter().flatten().copied());
        Aabb::new(floor.mins, floor.maxs.with_y(floor.mins.y + self.height))
    }

    /// Gives the room's name, after its number if it has one.
    pub fn title(&self) -> String {
        match self.number.as_deref().filter(|&number| number != self.name) {
            Some(number) => format!("{number} {}", self.name),
            None => self.name.clone(),
        }
    }

    /// Gives the area of the room's floor as seen from above, in square metres.
    pub fn area(&self) -> f32 {
        let twice = |[a, b, c]: &[Vec3; 3]| f64::from((b - a).xz().perp_dot((c - a).xz()).abs());
        (self.floor.iter().map(twice).sum::<f64>() / 2.0) as f32
    }
}
