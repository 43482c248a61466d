//! Works out a file's up axis and unit from its geometry. `docs/programmers/importing.md` gives the rules.

use std::ops::{Range, RangeInclusive};

use glam::{DVec3, Vec3};

use super::Overrides;
use super::evidence::{Evidence, MAX_STANDING_TESTS, RoomSample};
use crate::math::quantile;
use crate::model::Units;

/// Rooms are looked for at this many places, and a building has them at this many of those.
const TRIES: usize = 300;
const MIN_ROOM_SAMPLES: usize = 12;
/// All heights, in metres.
const USUAL_ROOM: RangeInclusive<f32> = 1.9..=6.0;
/// An attic, or a room whose walls are cut off to show it.
const LOWEST_ROOM: f32 = 1.2;
const TALLEST_HOME_ROOM: f32 = 4.0;
const TALLEST_HALL: f32 = 16.0;
const TALLEST_SHED: f32 = 60.0;
const TALLEST_FURNITURE: f32 = 2.0;
const DOORWAY: RangeInclusive<f32> = 1.75..=2.9;
const TALLEST_DOORWAY: f32 = 3.6;
const RISE: RangeInclusive<f32> = 0.11..=0.25;
/// What a scale is estimated from, and the rooms that an estimate may make.
const TYPICAL_DOORWAY: f32 = 2.05;
const TYPICAL_RISE: f32 = 0.175;
const TYPICAL_ROOM: f32 = 2.7;
const ESTIMATED_ROOM: RangeInclusive<f32> = 2.0..=12.0;
const FOOT: f32 = 0.3048;
/// Y is up in most files, so the score for Z must be higher by more than this.
const Z_UP_MARGIN: f32 = 0.6;

/// The units that a model is read in, and what the user should be told of them.
pub struct UnitsGuess {
    pub units: Units,
    pub is_building: bool,
    /// What was assumed, and why.
    pub assumptions: Vec<String>,
    pub warning: Option<String>,
}

/// The sizes that give a building's scale away, in the file's own units.
struct BuildingSizes {
    room_height: f32,
    room_width: f32,
    /// A tenth of the places that were tried are higher than this.
    tall_room_height: f32,
    is_roofed: bool,
    doorway_heights: Vec<f32>,
    stair_rise: Option<f32>,
    furniture_height: Option<f32>,
}

/// Metres per unit.
#[derive(Clone, Copy)]
enum UnitScale {
    /// The unit was stated, or is a named unit that gives plausible sizes.
    Exact(f64),
    Estimated(f64),
}

/// `file_origin` is where the file's own zero lies in the model. What `overrides` states is not guessed.
pub fn guess(evidence: &Evidence, file_origin: DVec3, overrides: Overrides) -> UnitsGuess {
    let up_axis = |z_up: bool| if z_up { Vec3::Z } else { Vec3::Y };
    let rooms_if_z_is_up = || {
        let lead = uprightness(evidence, file_origin, Vec3::Z) - uprightness(evidence, file_origin, Vec3::Y);
        (lead > Z_UP_MARGIN).then(|| rooms(evidence, Vec3::Z)).flatten()
    };
    let (z_up, samples) = match overrides.z_up {
        Some(z_up) => (z_up, rooms(evidence, up_axis(z_up))),
        None => rooms_if_z_is_up()
            .map_or_else(|| (false, rooms(evidence, Vec3::Y)), |samples| (true, Some(samples))),
    };
    let sizes = samples.and_then(|samples| BuildingSizes::measure(evidence, &samples, up_axis(z_up)));
    // On its back, a set of shelves is a row of rooms too, but they have no ceiling, door or stair.
    let is_turned_by_guess = z_up && overrides.z_up.is_none();
    let sizes = sizes.filter(|sizes| {
        !is_turned_by_guess
            || sizes.is_roofed
            || sizes.has_doors_or_stairs()
            || sizes.furniture_height.is_some()
    });
    let scaled = sizes.and_then(|sizes| {
        Some((overrides.metres_per_unit.map(UnitScale::Exact).or_else(|| sizes.scale())?, sizes))
    });
    let Some((scale, sizes)) = scaled else {
        let units = Units {
            metres_per_unit: overrides.metres_per_unit.unwrap_or(1.0),
            z_up: overrides.z_up == Some(true),
        };
        return UnitsGuess { units, is_building: false, assumptions: Vec::new(), warning: None };
    };

    let (UnitScale::Exact(metres_per_unit) | UnitScale::Estimated(metres_per_unit)) = scale;
    let (units, sizes) = (Units { metres_per_unit, z_up }, sizes.describe(metres_per_unit));
    let mut assumptions = Vec::new();
    if is_turned_by_guess {
        assumptions.push("Z is taken to be up, since the floors face that way. --up y overrides this".into());
    }
    if let Some(name) = units.name().filter(|&name| name != "m" && overrides.metres_per_unit.is_none()) {
        assumptions
            .push(format!("the unit is taken to be {name}, which makes {sizes}. --unit overrides this"));
    }
    let warning = matches!(scale, UnitScale::Estimated(_)).then(|| {
        format!(
            "no unit fits, so one is estimated as {metres_per_unit} m, which makes {sizes}. Sizes are not exact; \
             --scale overrides this"
        )
    });
    UnitsGuess { units, is_building: true, assumptions, warning }
}

/// Gives `None` if there are too few rooms for a building.
fn rooms(evidence: &Evidence, up: Vec3) -> Option<Vec<RoomSample>> {
    // A narrower space is a shaft, and a flatter one a void between slabs.
    const MIN_WIDTH_BY_HEIGHT: f32 = 0.25;
    const MIN_HEIGHT_BY_WIDTH: f32 = 0.02;
    const MIN_BLOCK_WIDTH: f32 = 2.5;
    let mut samples = evidence.room_samples(up, TRIES);
    samples.retain(|&RoomSample { height, width, is_buried, .. }| {
        // A block is no building, unless it is as large as a room.
        (!is_buried || (USUAL_ROOM.contains(&height) && width > MIN_BLOCK_WIDTH))
            && width > MIN_WIDTH_BY_HEIGHT * height
            && height > MIN_HEIGHT_BY_WIDTH * width
    });
    (samples.len() >= MIN_ROOM_SAMPLES).then_some(samples)
}

/// A score for this axis being up. It adds five signs, each weighted to be about 1 at its clearest.
fn uprightness(evidence: &Evidence, file_origin: DVec3, up: Vec3) -> f32 {
    // The cosines, between a face's normal and the axis, of a slope that is neither plumb nor level.
    const SLOPING: Range<f32> = 0.02..0.995;
    // Where a file's zero is apt to lie, as a share of the building's height: on the ground floor.
    const GROUND_FLOOR: Range<f32> = -0.02..0.25;
    let share_of_area = |is_wanted: &dyn Fn(f32) -> bool| {
        let faces = evidence.faces.iter();
        let wanted = faces.clone().filter(|face| is_wanted(face.normal.dot(up).abs()));
        wanted.map(|face| face.area).sum::<f32>() / faces.map(|face| face.area).sum::<f32>().max(1e-30)
    };
    let has_floors = (share_of_area(&|cosine| cosine > SLOPING.end) + 0.08).ln();
    let is_plumb = 1.5 * share_of_area(&|cosine| !SLOPING.contains(&cosine));
    let bounds = evidence.building_bounds;
    let (height, depth) = (bounds.extents().dot(up), bounds.extents().dot(Vec3::new(0.0, 1.0, 1.0) - up));
    let is_low = (depth / height).ln().clamp(-1.0, 1.0) * 0.3;
    // More things stand than hang. A few, or a few out of many, count for little.
    let standing: f32 = evidence.standing_heights(up).iter().map(|height| height.signum()).sum();
    let tested = evidence.island_bounds.len().min(MAX_STANDING_TESTS) as f32;
    let obeys_gravity = 1.5 * standing / (standing.abs() + 3.0 + 0.02 * tested);
    let origin_height = (file_origin.as_vec3() - bounds.mins).dot(up) / height;
    let stands_on_zero = if GROUND_FLOOR.contains(&origin_height) { 0.5 } else { 0.0 };
    has_floors + is_plumb + is_low + obeys_gravity + stands_on_zero
}

impl BuildingSizes {
    fn measure(evidence: &Evidence, samples: &[RoomSample], up: Vec3) -> Option<Self> {
        // The quantile is above the median, since some samples are under a table or in a cupboard.
        const ROOM_QUANTILE: f32 = 0.6;
        const TALL_QUANTILE: f32 = 0.9;
        const MIN_FURNITURE_BY_ROOM: f32 = 0.02;
        // Where a quarter of the samples have a ceiling, the rest are out of doors.
        let is_roofed = 4 * samples.iter().filter(|sample| sample.is_roofed).count() > samples.len();
        let rooms = || samples.iter().filter(|sample| sample.is_roofed || !is_roofed);
        let usual_height = quantile(rooms().map(|room| room.height), ROOM_QUANTILE)?;
        let doorway_heights = evidence.doorway_heights(up, usual_height);
        // What is lower than the doorways is no room, but a void: under a floor, or over a ceiling.
        let doorway =
            quantile(doorway_heights.iter().copied(), 0.5).filter(|&doorway| doorway > usual_height);
        let tall = || rooms().filter(|room| doorway.is_none_or(|doorway| room.height >= doorway));
        let room_height = quantile(tall().map(|room| room.height), ROOM_QUANTILE).or(doorway)?;
        let standing = evidence.standing_heights(up).into_iter();
        Some(Self {
            room_height,
            room_width: quantile(rooms().map(|room| room.width), ROOM_QUANTILE)?,
            tall_room_height: quantile(samples.iter().map(|room| room.height), TALL_QUANTILE)?,
            is_roofed,
            doorway_heights,
            stair_rise: evidence.stair_rise(up, room_height),
            furniture_height: quantile(
                standing.filter(|&height| height > MIN_FURNITURE_BY_ROOM * room_height),
                0.5,
            ),
        })
    }

    fn has_doors_or_stairs(&self) -> bool {
        !self.doorway_heights.is_empty() || self.stair_rise.is_some()
    }

    /// Whether one scale makes both their usual size.
    fn has_agreeing_doorways_and_stairs(&self) -> bool {
        let both = self.median_doorway().zip(self.stair_rise);
        both.is_some_and(|(doorway, rise)| RISE.contains(&(rise * TYPICAL_DOORWAY / doorway)))
    }

    fn median_doorway(&self) -> Option<f32> {
        quantile(self.doorway_heights.iter().copied(), 0.5)
    }

    /// Gives `None` if the model is no building after all, but perhaps a cupboard.
    fn scale(&self) -> Option<UnitScale> {
        if self.is_plausible_in_metres() {
            return Some(UnitScale::Exact(1.0));
        }
        let misfit = |scale: f64| {
            (self.room_height * scale as f32 / TYPICAL_ROOM).ln().abs() - self.support(scale as f32)
        };
        let named = Units::NAMED.into_iter().map(|(_, scale)| scale).filter(|&scale| self.fits(scale as f32));
        let best = named.min_by(|&a, &b| misfit(a).total_cmp(&misfit(b)));
        best.map(UnitScale::Exact).or_else(|| self.estimate().map(UnitScale::Estimated))
    }

    /// The share of the doorways that a scale makes plausible, and 1 more if it does so for the stairs.
    fn support(&self, scale: f32) -> f32 {
        let doorways =
            self.doorway_heights.iter().filter(|&height| DOORWAY.contains(&(height * scale))).count();
        doorways as f32 / self.doorway_heights.len().max(1) as f32
            + f32::from(self.stair_rise.is_some_and(|rise| RISE.contains(&(rise * scale))))
    }

    /// Whether a scale makes usual rooms, or tall ones that the doorways or stairs agree with.
    fn fits(&self, scale: f32) -> bool {
        const MIN_SUPPORT: f32 = 0.3;
        let room = self.room_height * scale;
        let needs_no_support = !self.has_doors_or_stairs() || scale == 1.0 || room < TALLEST_HOME_ROOM;
        (self.support(scale) >= MIN_SUPPORT && (*USUAL_ROOM.start()..=TALLEST_SHED).contains(&room))
            || (USUAL_ROOM.contains(&room) && needs_no_support)
    }

    fn is_plausible_in_metres(&self) -> bool {
        const MIN_SUPPORT_FOR_FEET: f32 = 0.5;
        let is_hall = (LOWEST_ROOM..=TALLEST_HALL).contains(&self.room_height)
            && self.room_width.max(self.room_height) >= *USUAL_ROOM.start();
        let is_shed = (TALLEST_HALL..=TALLEST_SHED).contains(&self.room_height)
            && !self.has_doors_or_stairs()
            && self.room_width > self.room_height
            && self.furniture_height.is_none_or(|height| height < TALLEST_FURNITURE);
        let is_walkable = |height: f32| (*DOORWAY.start()..=TALLEST_DOORWAY).contains(&height);
        // However low most of its spaces are, it has some that a person can walk in.
        let is_large_enough = self.room_height < TALLEST_HALL
            && (self.median_doorway().is_some_and(is_walkable)
                || (self.room_height < *USUAL_ROOM.start()
                    && self.tall_room_height >= *USUAL_ROOM.start()
                    && !self.has_agreeing_doorways_and_stairs()));
        // A hall gives way only to feet that its doors or stairs agree with.
        self.fits(1.0) || is_shed || is_large_enough || (is_hall && self.support(FOOT) < MIN_SUPPORT_FOR_FEET)
    }

    /// A scale that makes the doorways, or else the steps, or else the rooms, their typical size.
    fn estimate(&self) -> Option<f64> {
        // Walls with no ceiling reach up to the floor above, and a room is this share of them.
        const ROOM_BY_STOREY: f32 = 0.8;
        const MIN_WIDTH_BY_HEIGHT: f32 = 0.8;
        // What is small may really be a cupboard, so it takes more to be called a room.
        let is_room_like = if self.room_height < *USUAL_ROOM.start() {
            self.doorway_heights.iter().any(|&height| height > self.room_height / 2.0)
                && self.room_width > MIN_WIDTH_BY_HEIGHT * self.room_height
        } else {
            self.has_doors_or_stairs() || self.furniture_height.is_some()
        };
        let clear_height = self.room_height * if self.is_roofed { 1.0 } else { ROOM_BY_STOREY };
        let estimates = [
            self.median_doorway().map(|height| TYPICAL_DOORWAY / height),
            self.stair_rise.map(|rise| TYPICAL_RISE / rise),
            Some(TYPICAL_ROOM / clear_height),
        ];
        // Where doorways or stairs were measured, one of them must agree.
        let estimate = estimates.into_iter().flatten().find(|&scale| {
            ESTIMATED_ROOM.contains(&(self.room_height * scale))
                && (!self.has_doors_or_stairs() || self.support(scale) > 0.0)
        })?;
        // Two digits are as many as it deserves.
        format!("{estimate:.1e}").parse().ok().filter(|_| is_room_like)
    }

    fn describe(&self, scale: f64) -> String {
        let metres = |size: f32| f64::from(size) * scale;
        let mut sizes = vec![format!("the rooms {:.1} m high", metres(self.room_height))];
        sizes.extend(self.median_doorway().map(|height| format!("the doorways {:.2} m", metres(height))));
        sizes.extend(self.stair_rise.map(|rise| format!("the steps {:.2} m", metres(rise))));
        sizes.join(", ")
    }
}
