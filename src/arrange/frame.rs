//! Converts between a layout's coordinates and the world's.

use std::sync::Arc;

use anyhow::Result;
use glam::{DQuat, DVec3, Vec3};
use jiff::civil::DateTime;

use crate::layout::{Layout, Measurement, NoteView, Placement, Shift, Sun, Viewpoint, new_id};
use crate::light::{PartialTimeAndPlace, TimeAndPlace};
use crate::math::{Pose, looking};
use crate::model::{Model, Site};
use crate::sim::Vantage;

/// A layout keeps positions to a hundredth of a millimetre.
const POSITION_DECIMALS: i32 = 5;
const ROTATION_DECIMALS: i32 = 6;
const ANGLE_DECIMALS: i32 = 2;
/// BCF 2.1 allows no more degrees than this.
const NOTE_FIELD_OF_VIEW: f64 = 60.0;
/// A viewpoint's pitch stops this many degrees from level, short of the poles.
const STEEPEST_PITCH: f64 = 89.0;

#[derive(Clone)]
pub struct LayoutFrame {
    building: Arc<Model>,
    pub shift: Shift,
}

/// Adding zero turns -0 into 0.
pub fn rounded(value: f64, decimals: i32) -> f64 {
    (value * 10f64.powi(decimals)).round() / 10f64.powi(decimals) + 0.0
}

impl LayoutFrame {
    pub fn new(building: Arc<Model>, shift: Shift) -> Self {
        Self { building, shift }
    }

    pub fn to_layout(&self, point: Vec3) -> DVec3 {
        self.shift.undo(self.building.to_scene(point)).map(|value| rounded(value, POSITION_DECIMALS))
    }

    /// Fails if the point is nowhere near the building.
    pub fn to_world(&self, point: DVec3) -> Result<Vec3> {
        self.building.to_local(self.shift.apply(point))
    }

    pub fn placement(&self, pose: &Pose) -> Placement {
        let rotation = (self.shift.rotation().inverse() * pose.rotation.as_dquat()).to_array();
        let rotation = DQuat::from_array(rotation.map(|part| rounded(part, ROTATION_DECIMALS)));
        Placement { position: self.to_layout(pose.translation), rotation, ..Placement::default() }
    }

    pub fn pose(&self, placement: &Placement) -> Result<Pose> {
        let rotation = self.shift.rotation() * placement.rotation.normalize();
        Ok(Pose::from_parts(self.to_world(placement.position)?, rotation.as_quat()))
    }

    pub fn viewpoint(&self, name: String, vantage: Vantage) -> Viewpoint {
        Viewpoint {
            id: new_id(),
            name,
            feet: self.to_layout(vantage.feet),
            facing: rounded(f64::from(vantage.yaw).to_degrees() - self.shift.turn, ANGLE_DECIMALS),
            pitch: rounded(f64::from(vantage.pitch).to_degrees(), ANGLE_DECIMALS),
            flying: vantage.is_flying,
            sun: None,
            appearance: None,
        }
    }

    pub fn vantage(&self, viewpoint: &Viewpoint) -> Result<Vantage> {
        Ok(Vantage {
            feet: self.to_world(viewpoint.feet)?,
            yaw: ((viewpoint.facing + self.shift.turn) % 360.0).to_radians() as f32,
            pitch: viewpoint.pitch.clamp(-STEEPEST_PITCH, STEEPEST_PITCH).to_radians() as f32,
            is_flying: viewpoint.flying,
        })
    }

    pub fn note_view(&self, camera: &Pose) -> NoteView {
        let turned = |axis: Vec3| {
            (self.shift.rotation().inverse() * (camera.rotation * axis).as_dvec3())
                .map(|part| rounded(part, ROTATION_DECIMALS))
        };
        let eye = self.to_layout(camera.translation);
        NoteView {
            eye,
            direction: turned(Vec3::NEG_Z),
            up: turned(Vec3::Y),
            field_of_view: NOTE_FIELD_OF_VIEW,
        }
    }

    pub fn camera(&self, view: &NoteView) -> Result<Pose> {
        Ok(looking(self.to_world(view.eye)?, (self.shift.rotation() * view.direction.normalize()).as_vec3()))
    }

    /// What a layout says of the sun. Its north turns with the building, when a new export has turned that.
    pub fn sun(&self, sun: &Sun) -> PartialTimeAndPlace {
        let (clock, north) = (sun.clock(), sun.north.map(|north| north + self.shift.turn));
        PartialTimeAndPlace {
            date: clock.map(DateTime::date),
            time: clock.map(DateTime::time),
            site: Site { latitude: sun.latitude, longitude: sun.longitude, north },
            utc_offset: sun.utc_offset,
        }
    }

    /// Where the sun is: as `stated`, or else as the layout says, or else the model.
    pub fn time_and_place(&self, stated: PartialTimeAndPlace, layout: &Layout) -> TimeAndPlace {
        let saved = layout.sun.as_ref().map(|sun| self.sun(sun)).unwrap_or_default();
        stated
            .or(saved)
            .or(PartialTimeAndPlace { site: self.building.site, ..Default::default() })
            .completed()
    }

    /// The ends of the shown alternative's measurements.
    pub fn measurements(&self, layout: &Layout) -> Vec<[Vec3; 2]> {
        let ends = |line: &Measurement| Some([self.to_world(line.from).ok()?, self.to_world(line.to).ok()?]);
        layout.shown().measurements.iter().filter_map(ends).collect()
    }
}
