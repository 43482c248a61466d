//! Where the sun is, by the Astronomical Almanac's short formulae, which hold to about 0.01°.

use glam::{DQuat, DVec3, Vec3};
use jiff::ToSpan;
use jiff::civil::{Date, DateTime, Time, date};

use crate::model::Site;

/// One step of each [`SunControl`]. The angles are in degrees, and the date moves a month at a time.
const TIME_STEP_MINUTES: i32 = 30;
const LATITUDE_STEP: f64 = 5.0;
const NORTH_STEP: f64 = 15.0;

/// When and where the building stands, which fixes the sun. Angles are in degrees.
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

/// What one source, such as the command line or a layout, says of the sun.
#[derive(Clone, Copy, Debug, Default)]
pub struct PartialTimeAndPlace {
    pub date: Option<Date>,
    pub time: Option<Time>,
    pub site: Site,
    pub utc_offset: Option<f64>,
}

impl PartialTimeAndPlace {
    /// Fills in what this leaves out from `other`. An offset from UTC goes with the longitude that it was given for.
    pub fn or(self, other: Self) -> Self {
        Self {
            date: self.date.or(other.date),
            time: self.time.or(other.time),
            site: self.site.or(other.site),
            utc_offset: self.utc_offset.or(other.utc_offset.filter(|_| self.site.longitude.is_none())),
        }
    }

    /// What it leaves out is as in [`TimeAndPlace::DEFAULT`], and the clock keeps the place's own mean time.
    pub fn completed(self) -> TimeAndPlace {
        const DEGREES_PER_HOUR: f64 = 15.0;
        let usual = TimeAndPlace::DEFAULT;
        let longitude = self.site.longitude.unwrap_or(usual.longitude);
        TimeAndPlace {
            clock: self
                .date
                .unwrap_or(usual.clock.date())
                .to_datetime(self.time.unwrap_or(usual.clock.time())),
            latitude: self.site.latitude.unwrap_or(usual.latitude),
            longitude,
            utc_offset: self.utc_offset.unwrap_or(longitude / DEGREES_PER_HOUR),
            north: self.site.north.unwrap_or(usual.north).rem_euclid(360.0),
        }
    }
}

/// A setting of [`TimeAndPlace`] that the keys and the menu change a step at a time.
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

    /// The direction of the sun in the scene. It leaves out refraction, which lifts a sun on the horizon by half a degree.
    pub fn to_sun(self) -> Vec3 {
        let since_j2000 = self.clock.duration_since(date(2000, 1, 1).at(12, 0, 0, 0));
        let days = since_j2000.as_secs_f64() / 86_400.0 - self.utc_offset / 24.0;
        let mean_anomaly = (357.528 + 0.985_600_3 * days).to_radians();
        let ecliptic_longitude =
            280.460 + 0.985_647_4 * days + 1.915 * mean_anomaly.sin() + 0.020 * (2.0 * mean_anomaly).sin();
        let obliquity = 23.439 - 4e-7 * days;
        let sidereal_time = 280.460_618 + 360.985_647_366 * days + self.longitude;
        // X is on the meridian, Y east and Z the pole; then the pole is tipped down to the north.
        let local = DQuat::from_rotation_y((self.latitude - 90.0).to_radians())
            * DQuat::from_rotation_z(-sidereal_time.to_radians())
            * DQuat::from_rotation_x(obliquity.to_radians())
            * DQuat::from_rotation_z(ecliptic_longitude.to_radians())
            * DVec3::X;
        let [south, east, up] = local.to_array();
        DVec3::new(east, up, south).rotate_y(self.north.to_radians()).as_vec3()
    }

    /// Changes one setting by some steps, up or down.
    pub fn adjust(&mut self, control: SunControl, steps: i8) {
        let (count, degrees) = (i32::from(steps), f64::from(steps));
        match control {
            SunControl::Time => {
                self.clock = self
                    .clock
                    .date()
                    .to_datetime(self.clock.time().wrapping_add((TIME_STEP_MINUTES * count).minutes()))
            }
            SunControl::Date => self.clock = self.clock.saturating_add(count.months()),
            SunControl::Latitude => {
                self.latitude = (self.latitude + LATITUDE_STEP * degrees).clamp(-90.0, 90.0)
            }
            SunControl::North => self.north = (self.north + NORTH_STEP * degrees).rem_euclid(360.0),
        }
    }

    /// Gives one setting's value, as the user reads it.
    pub fn label(&self, control: SunControl) -> String {
        match control {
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
