//! Where the sun is, by the Astronomical Almanac's short formulae, which hold to about 0.01°.

use glam::{DQuat, DVec3, Vec3};
use jiff::ToSpan;
use jiff::civil::{DateTime, date};

/// A time and a place. Angles are in degrees.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TimeAndPlace {
    pub clock: DateTime,
    pub latitude: f64,
    pub longitude: f64,
    /// Hours that the clock is ahead of UTC.
    pub utc_offset: f64,
    /// Which way north lies in the scene: 0 along -Z, and 90 along -X.
    pub north: f64,
}

/// What can be turned, a step at a time, from the keys and the menu.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SunControl {
    Time,
    Date,
    Latitude,
    North,
}

impl TimeAndPlace {
    /// Mid-morning at the spring equinox, half way to the pole.
    pub const DEFAULT: Self = Self {
        clock: date(2026, 3, 20).at(9, 50, 0, 0),
        latitude: 45.0,
        longitude: 0.0,
        utc_offset: 0.0,
        north: 0.0,
    };

    /// Without refraction, which lifts a sun on the horizon by half a degree.
    pub fn to_sun(self) -> Vec3 {
        let since_j2000 = self.clock.duration_since(date(2000, 1, 1).at(12, 0, 0, 0));
        let days = since_j2000.as_secs_f64() / 86_400.0 - self.utc_offset / 24.0;
        let anomaly = (357.528 + 0.985_600_3 * days).to_radians();
        let along_ecliptic =
            280.460 + 0.985_647_4 * days + 1.915 * anomaly.sin() + 0.020 * (2.0 * anomaly).sin();
        let tilt = 23.439 - 4e-7 * days;
        let sidereal = 280.460_618 + 360.985_647_366 * days + self.longitude;
        // X is on the meridian, Y east and Z the pole; then the pole is tipped down to the north.
        let local = DQuat::from_rotation_y((self.latitude - 90.0).to_radians())
            * DQuat::from_rotation_z(-sidereal.to_radians())
            * DQuat::from_rotation_x(tilt.to_radians())
            * DQuat::from_rotation_z(along_ecliptic.to_radians())
            * DVec3::X;
        let [south, east, up] = local.to_array();
        DVec3::new(east, up, south).rotate_y(self.north.to_radians()).as_vec3()
    }

    pub fn adjust(&mut self, dial: SunControl, steps: i8) {
        let (count, degrees) = (i32::from(steps), f64::from(steps));
        match dial {
            SunControl::Time => {
                self.clock =
                    self.clock.date().to_datetime(self.clock.time().wrapping_add((30 * count).minutes()))
            }
            SunControl::Date => self.clock = self.clock.saturating_add(count.months()),
            SunControl::Latitude => self.latitude = (self.latitude + 5.0 * degrees).clamp(-90.0, 90.0),
            SunControl::North => self.north = (self.north + 15.0 * degrees).rem_euclid(360.0),
        }
    }

    pub fn label(&self, dial: SunControl) -> String {
        match dial {
            SunControl::Time => self.clock.strftime("%H:%M").to_string(),
            SunControl::Date => self.clock.strftime("%-d %B").to_string(),
            SunControl::Latitude => {
                format!("{:.0}° {}", self.latitude.abs(), if self.latitude < 0.0 { "south" } else { "north" })
            }
            SunControl::North => format!("North at {:.0}°", self.north),
        }
    }
}

impl SunControl {
    pub const ALL: [Self; 4] = [Self::Time, Self::Date, Self::Latitude, Self::North];
}
