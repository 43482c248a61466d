//! How much of a building a tour takes in.

use std::ops::Range;

use anyhow::{Context, Result};
use glam::Vec3;

use crate::math::Aabb;
use crate::model::{Element, Model};

/// A storey begins this many metres under its floor, with its slab, and ends this far over the next floor.
const BELOW_FLOOR: f32 = 0.1;
const ABOVE_NEXT_FLOOR: f32 = -0.02;
/// The visitor may go this many metres out of the building.
const GARDEN: f32 = 4.0;
/// A refusal names at most so many storeys.
const MOST_NAMED: usize = 6;

/// A run of storeys, or all that there is.
pub struct Extent {
    pub storeys: Range<usize>,
    /// The box round their rooms.
    pub rooms: Aabb,
    heights: Range<f32>,
    names: Vec<String>,
}

impl Extent {
    /// Takes in the storeys that are named, with any between them. With none named, it is the whole building.
    pub fn of(building: &Model, named: &[String]) -> Result<Self> {
        let (all, names) =
            (&building.storeys, Vec::from_iter(building.storeys.iter().map(|own| own.name.clone())));
        let number_of = |name: &String| {
            names
                .iter()
                .position(|own| own == name)
                .with_context(|| format!("no storey is called {name:?}. There are {names:?}"))
        };
        let numbers = named.iter().map(number_of).collect::<Result<Vec<_>>>()?;
        let storeys = numbers.iter().copied().min().unwrap_or(0)
            ..numbers.iter().max().map_or(all.len(), |last| last + 1);
        let low = if storeys.start > 0 { all[storeys.start].elevation - BELOW_FLOOR } else { f32::MIN };
        let high = all.get(storeys.end).map_or(f32::MAX, |next| next.elevation + ABOVE_NEXT_FLOOR);
        let Aabb { mins, maxs } = building.rooms_bounds;
        let rooms = Aabb::new(mins.with_y(mins.y.max(low)), maxs.with_y(maxs.y.min(high)));
        Ok(Self { storeys, rooms, heights: low..high, names })
    }

    pub fn is_whole(&self) -> bool {
        self.storeys.len() == self.names.len()
    }

    pub fn has_height(&self, height: f32) -> bool {
        self.heights.contains(&height)
    }

    /// Whether a piece of an element, with these bounds, goes in. The ground always does, to be seen from the windows.
    pub fn takes(&self, element: &Element, bounds: &Aabb) -> bool {
        (bounds.maxs.y > self.heights.start && bounds.mins.y < self.heights.end)
            || element.plain_class() == "Site"
    }

    /// The box that the visitor may walk in.
    pub fn walked(&self) -> Aabb {
        self.rooms.add_half_extents(Vec3::new(GARDEN, 0.0, GARDEN))
    }

    /// Says that this much does not fit in a page, and what would.
    pub fn refusal(&self, why: &str) -> String {
        let names = Vec::from_iter(
            self.names[self.storeys.clone()].iter().take(MOST_NAMED).map(|own| format!("{own:?}")),
        );
        let more = if self.storeys.len() > MOST_NAMED { " and so on" } else { "" };
        let storeys = match self.storeys.len() {
            1 => String::new(),
            _ => format!("fewer of its storeys (--storey {}{more}), or ", names.join(", ")),
        };
        format!(
            "the building does not fit in a page that is walked: {why}. Choose {storeys}panoramas (--panoramas)"
        )
    }
}
