//! The daylight of a model as its layout has it, and the false colours that show that.

use anyhow::Result;

use crate::arrange::ArrangedModel;
use crate::light::TimeAndPlace;
use crate::light::study::{DaylightCell, DaylightMeter, DaylightStudy, RoomDaylight};

/// From dark to bright, as sRGB. They stay in order in grey, and for those who cannot tell red from green.
const COLOURS: [u32; 7] = [0x3b2a6b, 0x3b528b, 0x2c7f8e, 0x28ae80, 0x8ed645, 0xf5e626, 0xfff8c4];

/// What a daylight map shows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DaylightMeasure {
    Factor,
    SunHours,
}

impl DaylightMeasure {
    pub const ALL: [Self; 2] = [Self::Factor, Self::SunHours];

    pub fn title(self) -> &'static str {
        match self {
            Self::Factor => "Daylight factor, %",
            Self::SunHours => "Hours of direct sun",
        }
    }

    /// Each colour, with the least value that has it.
    pub fn legend(self) -> [(f32, u32); COLOURS.len()] {
        let steps = match self {
            Self::Factor => [0.0, 0.5, 1.0, 2.0, 3.0, 5.0, 10.0],
            Self::SunHours => [0.0, 0.25, 1.0, 2.0, 3.0, 4.0, 6.0],
        };
        std::array::from_fn(|i| (steps[i], COLOURS[i]))
    }

    pub fn colour_of(self, cell: &DaylightCell) -> u32 {
        let value = if self == Self::Factor { cell.factor } else { cell.sun_hours };
        self.legend().into_iter().rfind(|&(least, _)| value >= least).map_or(COLOURS[0], |(_, colour)| colour)
    }

    /// A room's figure, in few words.
    pub fn summary(self, room: &RoomDaylight) -> String {
        match self {
            Self::Factor => {
                format!("{:.1}%, least {:.1}%", room.mean_of(|cell| cell.factor), room.least_factor())
            }
            Self::SunHours => format!("{:.1} h of sun", room.sun_hours),
        }
    }
}

/// `transmittance` outranks the layout's.
pub fn meter(model: &ArrangedModel, transmittance: Option<f32>) -> Result<(DaylightMeter, Option<f32>)> {
    let transmittance = transmittance.or(model.layout.glazing_transmittance);
    Ok((
        DaylightMeter::new(&model.world.scene, |object| model.world.visible_pose(object), transmittance)?,
        transmittance,
    ))
}

pub fn study(
    model: &ArrangedModel,
    (meter, transmittance): &(DaylightMeter, Option<f32>),
    day: TimeAndPlace,
    progress: &(dyn Fn(f32) -> Result<()> + Sync),
) -> Result<DaylightStudy> {
    let building = &model.world.scene.building;
    DaylightStudy::of(
        &building.rooms,
        meter,
        (day, *transmittance),
        model.world.wall_yaw(&building.rooms_bounds),
        progress,
    )
}
