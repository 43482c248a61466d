//! What a builder orders from: finishes by room, furniture, doors, windows and building work, and what they cost.

mod bill;
pub mod csv;
mod finishes;
mod furniture;
mod surfaces;

use anyhow::Result;

pub use self::bill::{Bill, Item, Trade};
pub use self::finishes::FinishArea;
pub use self::furniture::FurnitureCount;
pub use self::surfaces::Surface;
use super::schedule;
use crate::arrange::ArrangedModel;
use crate::job::Progress;
use crate::length::UnitSystem;
use crate::model::{ElementId, without_copy_number};
use crate::remodel::BuildingWork;
use crate::remodel::describing::{Described, describe};

/// The quantities of one alternative. Lengths are in metres.
pub struct Quantities {
    pub rooms: Vec<RoomQuantities>,
    pub finishes: Vec<FinishArea>,
    pub furniture: Vec<FurnitureCount>,
    pub openings: Vec<Opening>,
    pub changes: Vec<Described>,
}

pub struct RoomQuantities {
    pub id: ElementId,
    pub name: String,
    pub title: String,
    pub floor_area: f32,
    /// Doors, windows and open sides are left out of these two.
    pub wall_area: f32,
    pub skirting: f32,
    pub perimeter: f32,
}

/// A door or a window.
pub struct Opening {
    /// The tag that it has on the plans.
    pub tag: String,
    pub id: ElementId,
    pub name: String,
    pub is_door: bool,
    pub storey: String,
    pub width: f32,
    pub height: f32,
    pub sill: f32,
}

impl Quantities {
    pub fn of(model: &ArrangedModel, units: UnitSystem, progress: &Progress) -> Result<Self> {
        let (building, (surfaces, finishes)) =
            (&model.world.scene.building, finishes::measure(model, progress)?);
        let rooms = building.rooms.iter().zip(surfaces).map(|(room, surfaces)| RoomQuantities {
            id: room.id.clone(),
            name: room.name.clone(),
            title: room.title(),
            floor_area: room.area(),
            wall_area: surfaces.area_of(Surface::Walls),
            skirting: surfaces.skirting,
            perimeter: surfaces.perimeter,
        });
        let openings = schedule::openings(&model.world).into_iter().map(|own| {
            let element = &building.elements[own.element];
            Opening {
                tag: own.tag,
                id: element.id.clone(),
                name: without_copy_number(element.type_name.as_deref().unwrap_or(element.title())).into(),
                is_door: own.is_door,
                storey: building.storeys[own.storey].name.clone(),
                width: own.width,
                height: own.height,
                sill: own.sill,
            }
        });
        Ok(Self {
            rooms: rooms.collect(),
            finishes,
            furniture: furniture::count(model),
            openings: openings.collect(),
            changes: describe(model.arrangement.remodeller(), &BuildingWork::of(model.layout.shown()), units),
        })
    }

    /// The quantities of each of the layout's alternatives, in their order.
    pub fn of_all(model: &ArrangedModel, units: UnitSystem, progress: &Progress) -> Result<Vec<Self>> {
        let alternatives = &model.layout.alternatives;
        let each = alternatives.iter().enumerate().map(|(done, alternative)| {
            progress.advance_to(done as f32 / alternatives.len() as f32)?;
            let other = model.other_alternative(alternative, false, progress)?;
            Self::of(other.as_ref().unwrap_or(model), units, progress)
        });
        each.collect()
    }
}
