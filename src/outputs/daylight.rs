//! The daylight of a model as its layout has it, and the false colours that show that.

use anyhow::Result;

use crate::light::study::{DaylightCell, DaylightMeter, DaylightStudy, RoomDaylight};
use crate::math::{Aabb, BoundingVolume};
use crate::sim::World;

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

/// A meter for the points of one storey. `transmittance` is that of every pane, if it is set.
pub fn meter(world: &World, storey: usize, transmittance: Option<f32>) -> Result<DaylightMeter> {
    let building = &world.scene.building;
    let height = |storey: usize| building.storeys.get(storey).map(|own| own.elevation);
    let Aabb { mins, maxs } = building.building_bounds.merged(&building.rooms_bounds);
    let region = Aabb::new(
        mins.with_y(height(storey).filter(|_| storey > 0).unwrap_or(mins.y)),
        maxs.with_y(height(storey + 1).unwrap_or(maxs.y)),
    );
    DaylightMeter::new(&world.scene, &region, |object| world.visible_pose(object), transmittance)
}

/// Adds some rooms to a study, a storey at a time.
pub fn study_rooms(
    study: &mut DaylightStudy,
    world: &World,
    rooms: impl IntoIterator<Item = usize>,
    progress: &(dyn Fn(f32) -> Result<()> + Sync),
) -> Result<()> {
    let building = &world.scene.building;
    let mut rooms =
        Vec::from_iter(rooms.into_iter().map(|room| (building.rooms[room].storey.unwrap_or(0), room)));
    rooms.sort_unstable();
    let (yaw, mut done) = (world.wall_yaw(&building.rooms_bounds), 0.0);
    for storey in rooms.chunk_by(|a, b| a.0 == b.0) {
        let meter = meter(world, storey[0].0, study.transmittance)?;
        for &(_, room) in storey {
            let progress = |share| progress((done + share) / rooms.len() as f32);
            study
                .rooms
                .insert(room, RoomDaylight::of(&building.rooms[room], &meter, &study.day, yaw, &progress)?);
            done += 1.0;
        }
    }
    Ok(())
}
