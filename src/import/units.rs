//! Works out a file's up axis and unit from its geometry. `docs/models.md` gives the rules.

use std::ops::RangeInclusive;

use glam::{DVec3, Vec3};

use super::ImportOptions;
use super::evidence::{Evidence, Spot};
use crate::math::{Aabb, quantile};
use crate::model::Units;

const TRIES: usize = 300;
/// All in metres.
const USUAL_ROOM: RangeInclusive<f32> = 1.9..=6.0;
/// An attic, or a room whose walls are cut off to show it.
const LOWEST_ROOM: f32 = 1.2;
const TALLEST_HALL: f32 = 16.0;
const TALLEST_SHED: f32 = 60.0;
const DOORWAY: RangeInclusive<f32> = 1.75..=2.9;
const RISE: RangeInclusive<f32> = 0.11..=0.25;
/// What a scale is estimated from: a doorway, a stair's rise, and a room's height.
const TYPICAL: [f32; 3] = [2.05, 0.175, 2.7];
/// glTF says that Y is up, so the signs for Z must add up to more than this.
const Z_UP_MARGIN: f32 = 0.6;

pub struct Verdict {
    pub units: Units,
    pub is_building: bool,
    /// What was assumed, and why.
    pub notes: Vec<String>,
    pub warning: Option<String>,
}

/// All in the file's own units.
struct Sizes {
    room: f32,
    width: f32,
    is_roofed: bool,
    doorways: Vec<f32>,
    rise: Option<f32>,
    furniture: Option<f32>,
}

/// `zero` is where the file's own origin is.
pub fn infer(evidence: &Evidence, core: &Aabb, zero: DVec3, options: &ImportOptions) -> Verdict {
    let mut notes = Vec::new();
    let rooms = |up| {
        let mut spots = evidence.spots(up, TRIES);
        // A block is no building, unless it is as large as a room.
        spots.retain(|spot| !spot.is_buried || (USUAL_ROOM.contains(&spot.height) && spot.width > 2.5));
        spots.retain(|spot| spot.width > 0.25 * spot.height && spot.height > 0.02 * spot.width);
        Some(spots).filter(|spots| spots.len() >= TRIES / 25)
    };
    let guessed_z = || {
        let lead = uprightness(evidence, core, zero, Vec3::Z) - uprightness(evidence, core, zero, Vec3::Y);
        (lead > Z_UP_MARGIN).then(|| rooms(Vec3::Z)).flatten()
    };
    let (mut z_up, spots) = match options.z_up {
        Some(z_up) => (z_up, rooms(if z_up { Vec3::Z } else { Vec3::Y })),
        None => guessed_z().map_or_else(|| (false, rooms(Vec3::Y)), |spots| (true, Some(spots))),
    };
    let sizes =
        spots.and_then(|spots| Sizes::measure(evidence, &spots, if z_up { Vec3::Z } else { Vec3::Y }));
    let scale = match options.metres_per_unit {
        Some(given) => sizes.as_ref().map(|_| Scale::Fits(given)),
        None => sizes.as_ref().and_then(Sizes::scale),
    };
    // On its back, a set of shelves is a row of rooms too, but they have no ceiling, door or stair.
    let is_sure =
        sizes.as_ref().is_some_and(|sizes| sizes.is_roofed || sizes.has_cues() || sizes.furniture.is_some());
    let scale = scale.filter(|_| is_sure || !z_up || options.z_up.is_some());
    z_up = options.z_up.unwrap_or(z_up && scale.is_some());
    if z_up && options.z_up.is_none() {
        notes.push("Z is taken to be up, since the floors face that way. --up y overrides this".into());
    }

    let (metres_per_unit, warning) = match scale {
        Some(Scale::Fits(scale)) => (scale, None),
        Some(Scale::Estimated(scale)) => (
            scale,
            sizes.as_ref().map(|sizes| {
                format!(
                    "no unit fits, so one is estimated as {scale} m, which makes {}. Sizes are not exact; \
                 --scale overrides this",
                    sizes.describe(scale)
                )
            }),
        ),
        None => (options.metres_per_unit.unwrap_or(1.0), None),
    };
    let units = Units { metres_per_unit, z_up };
    let guessed = units.name().filter(|&name| name != "m" && options.metres_per_unit.is_none());
    if let Some((name, sizes)) = guessed.zip(sizes) {
        let because = sizes.describe(metres_per_unit);
        notes.push(format!("the unit is taken to be {name}, which makes {because}. --unit overrides this"));
    }
    Verdict { units, is_building: scale.is_some(), notes, warning }
}

/// The signs that this axis is up, each of about 1 at its clearest.
fn uprightness(evidence: &Evidence, core: &Aabb, zero: DVec3, up: Vec3) -> f32 {
    let share = |is_wanted: &dyn Fn(f32) -> bool| {
        let faces = evidence.faces.iter();
        let wanted = faces.clone().filter(|face| is_wanted(face.normal.dot(up).abs()));
        wanted.map(|face| face.area).sum::<f32>() / faces.map(|face| face.area).sum::<f32>().max(1e-30)
    };
    let floors = (share(&|facing| facing > 0.995) + 0.08).ln();
    let plumb = 1.5 * share(&|facing| !(0.02..0.995).contains(&facing));
    let (height, other) = (core.extents().dot(up), core.extents().dot(Vec3::new(0.0, 1.0, 1.0) - up));
    let low = (other / height).ln().clamp(-1.0, 1.0) * 0.3;
    let standing: f32 = evidence.standing(up).iter().map(|height| height.signum()).sum();
    let gravity = 1.5 * standing / (standing.abs() + 3.0 + 0.02 * evidence.pieces.len().min(400) as f32);
    let below_zero = (zero.as_vec3() - core.mins).dot(up) / height;
    let stands_on_zero = if (-0.02..0.25).contains(&below_zero) { 0.5 } else { 0.0 };
    floors + plumb + low + gravity + stands_on_zero
}

#[derive(Clone, Copy)]
enum Scale {
    Fits(f64),
    Estimated(f64),
}

impl Sizes {
    fn measure(evidence: &Evidence, spots: &[Spot], up: Vec3) -> Option<Self> {
        let is_mostly_roofed = 4 * spots.iter().filter(|spot| spot.is_roofed).count() > spots.len();
        let rooms = || spots.iter().filter(|spot| spot.is_roofed || !is_mostly_roofed);
        let room = quantile(rooms().map(|spot| spot.height), 0.6)?;
        Some(Self {
            room,
            is_roofed: is_mostly_roofed,
            width: quantile(rooms().map(|spot| spot.width), 0.6)?,
            doorways: evidence.doorways(up, room),
            rise: evidence.stair_rise(up, room),
            furniture: quantile(evidence.standing(up).into_iter().filter(|&h| h > 0.02 * room), 0.5),
        })
    }

    fn has_cues(&self) -> bool {
        !self.doorways.is_empty() || self.rise.is_some()
    }

    /// `None` if it is no building after all, but perhaps a cupboard.
    fn scale(&self) -> Option<Scale> {
        let has_cues = self.has_cues();
        let support = |scale: f32| {
            let doorways = self.doorways.iter().filter(|&height| DOORWAY.contains(&(height * scale))).count();
            doorways as f32 / self.doorways.len().max(1) as f32
                + f32::from(self.rise.is_some_and(|rise| RISE.contains(&(rise * scale))))
        };
        let fits = |&scale: &f64| {
            let (scale, room) = (scale as f32, self.room * scale as f32);
            let is_high_enough = room >= *USUAL_ROOM.start();
            (support(scale) >= 0.3 && is_high_enough && room <= TALLEST_SHED)
                || (USUAL_ROOM.contains(&room) && (!has_cues || scale == 1.0 || room < 4.0))
        };
        let is_hall = (LOWEST_ROOM..=TALLEST_HALL).contains(&self.room)
            && self.width.max(self.room) >= *USUAL_ROOM.start();
        let is_shed = (TALLEST_HALL..=TALLEST_SHED).contains(&self.room)
            && !has_cues
            && self.width > self.room
            && self.furniture.is_none_or(|height| height < 2.0);
        // A hall that is plausible in metres gives way only to feet that its doors or stairs agree with.
        if fits(&1.0) || is_shed || (is_hall && support(0.3048) < 0.5) {
            return Some(Scale::Fits(1.0));
        }
        let misfit = |scale: f64| (self.room * scale as f32 / TYPICAL[2]).ln().abs() - support(scale as f32);
        let named = Units::NAMED.into_iter().map(|(_, scale)| scale).filter(fits);
        if let Some(scale) = named.min_by(|&a, &b| misfit(a).total_cmp(&misfit(b))) {
            return Some(Scale::Fits(scale));
        }
        let is_room_like = if self.room < *USUAL_ROOM.start() {
            self.doorways.iter().any(|&height| height > 0.5 * self.room) && self.width > 0.8 * self.room
        } else {
            has_cues || self.furniture.is_some()
        };
        // Walls with no ceiling reach up to the floor above.
        let clear_height = self.room * if self.is_roofed { 1.0 } else { 0.8 };
        let measured = [quantile(self.doorways.iter().copied(), 0.5), self.rise, Some(clear_height)];
        let estimates = measured.into_iter().zip(TYPICAL).filter_map(|(size, typical)| Some(typical / size?));
        let estimate = estimates.into_iter().find(|scale| (2.0..=12.0).contains(&(self.room * scale)))?;
        // Two digits are as many as it deserves.
        format!("{estimate:.1e}").parse().ok().filter(|_| is_room_like).map(Scale::Estimated)
    }

    fn describe(&self, scale: f64) -> String {
        let metres = |size: f32| f64::from(size) * scale;
        let mut sizes = vec![format!("the rooms {:.1} m high", metres(self.room))];
        let doorway = quantile(self.doorways.iter().copied(), 0.5);
        sizes.extend(doorway.map(|height| format!("the doorways {:.2} m", metres(height))));
        sizes.extend(self.rise.map(|rise| format!("the steps {:.2} m", metres(rise))));
        sizes.join(", ")
    }
}
