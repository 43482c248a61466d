//! Where the sun is: as the command line says, or else the layout, or else the model. Moving it is no step to undo.

use anyhow::Result;

use super::visit::Visit;
use crate::layout::Sun;
use crate::light::{PartialTimeAndPlace, TimeAndPlace};

/// What the command line says of the sun. Each part of that holds until the user changes it.
pub struct StatedSun(pub(super) PartialTimeAndPlace);

impl StatedSun {
    pub fn in_visit(&self, visit: &Visit) -> TimeAndPlace {
        visit.frame().time_and_place(self.0, visit.layout())
    }

    /// Saves only the sun's fields that have changed.
    pub fn move_to(&mut self, moved: TimeAndPlace, visit: &mut Visit) -> Result<()> {
        let now = self.in_visit(visit);
        let north = (moved.north - visit.frame().shift.turn).rem_euclid(360.0);
        let change = Sun {
            latitude: (moved.latitude != now.latitude).then_some(moved.latitude),
            north: (moved.north != now.north).then_some(north),
            ..if moved.clock == now.clock { Sun::default() } else { Sun::at(moved.clock) }
        };
        self.set(&change, visit)
    }

    /// Puts what `change` states in the layout. The command line no longer has a say in that.
    pub fn set(&mut self, change: &Sun, visit: &mut Visit) -> Result<()> {
        let PartialTimeAndPlace { date, time, site, utc_offset } = &mut self.0;
        date.take_if(|_| change.time.is_some());
        time.take_if(|_| change.time.is_some());
        site.latitude.take_if(|_| change.latitude.is_some());
        site.longitude.take_if(|_| change.longitude.is_some());
        site.north.take_if(|_| change.north.is_some());
        utc_offset.take_if(|_| change.utc_offset.is_some());
        visit.change(|layout| layout.sun = Some(change.clone().or(layout.sun.take().unwrap_or_default())))
    }

    /// Everyone in a meeting has the layout's sun. So a host's command line goes into the layout, and a guest's is dropped.
    pub(super) fn share(&mut self, is_guest: bool, visit: &mut Visit) -> Result<()> {
        let (now, PartialTimeAndPlace { date, time, site, utc_offset }) =
            (self.in_visit(visit), std::mem::take(&mut self.0));
        let stated = Sun {
            latitude: site.latitude,
            longitude: site.longitude,
            north: site.north.map(|north| (north - visit.frame().shift.turn).rem_euclid(360.0)),
            utc_offset,
            ..if date.is_some() || time.is_some() { Sun::at(now.clock) } else { Sun::default() }
        };
        if stated == Sun::default() || is_guest { Ok(()) } else { self.set(&stated, visit) }
    }
}
