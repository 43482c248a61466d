//! Where the sun is: as the command line says, or else the layout, or else the model. Moving it is no step to undo.

use super::Walkthrough;
use super::snapshot::Event;
use crate::layout::{Operation, Sun};
use crate::light::{PartialTimeAndPlace, SunControl, TimeAndPlace};

impl Walkthrough {
    pub(super) fn current_sun(&self) -> TimeAndPlace {
        self.arrangement.frame.time_and_place(self.options.sun, self.editor.layout())
    }

    pub(super) fn move_sun(&mut self, control: SunControl, steps: i8) {
        let mut moved = self.current_sun();
        moved.adjust(control, steps);
        self.put_sun_at(moved);
        self.events.push(Event::SunMoved);
    }

    pub(super) fn put_sun_at(&mut self, moved: TimeAndPlace) {
        let now = self.current_sun();
        let north = (moved.north - self.arrangement.frame.shift.turn).rem_euclid(360.0);
        self.set_sun(&Sun {
            latitude: (moved.latitude != now.latitude).then_some(moved.latitude),
            north: (moved.north != now.north).then_some(north),
            ..if moved.clock == now.clock { Sun::default() } else { Sun::at(moved.clock) }
        });
    }

    /// Everyone in a meeting has the layout's sun. So a host's command line goes into the layout, and a guest's is dropped.
    pub(super) fn share_stated_sun(&mut self) {
        if self.meeting.is_none() || self.scenes.current().is_none() {
            return;
        }
        let (now, PartialTimeAndPlace { date, time, site, utc_offset }) =
            (self.current_sun(), std::mem::take(&mut self.options.sun));
        let stated = Sun {
            latitude: site.latitude,
            longitude: site.longitude,
            north: site.north.map(|north| (north - self.arrangement.frame.shift.turn).rem_euclid(360.0)),
            utc_offset,
            ..if date.is_some() || time.is_some() { Sun::at(now.clock) } else { Sun::default() }
        };
        if stated != Sun::default() && !self.is_guest() {
            self.set_sun(&stated);
        }
    }

    /// Puts what `change` states in the layout. The command line no longer has a say in that.
    pub(super) fn set_sun(&mut self, change: &Sun) {
        let PartialTimeAndPlace { date, time, site, utc_offset } = &mut self.options.sun;
        date.take_if(|_| change.time.is_some());
        time.take_if(|_| change.time.is_some());
        site.latitude.take_if(|_| change.latitude.is_some());
        site.longitude.take_if(|_| change.longitude.is_some());
        site.north.take_if(|_| change.north.is_some());
        utc_offset.take_if(|_| change.utc_offset.is_some());
        let sun = change.clone().or(self.editor.layout().sun.clone().unwrap_or_default());
        if let Err(refusal) = self.editor.apply_without_undo(Operation::SetSun(Some(sun))) {
            self.reply(format!("{refusal:#}"));
        }
    }
}
