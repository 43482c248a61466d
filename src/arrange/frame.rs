//! Converts between a layout's coordinates and the world's.

use std::sync::Arc;

use anyhow::Result;
use glam::{DQuat, DVec3, Mat3, Quat, Vec3};
use jiff::civil::DateTime;

use crate::layout::{Cut, Layout, Measurement, NoteView, Placement, Shift, Sun, Viewpoint, new_id};
use crate::light::{PartialTimeAndPlace, TimeAndPlace};
use crate::math::{Plane, Pose, forward, looking, rounded};
use crate::model::{Model, Site};
use crate::sim::tape::sides_of;
use crate::sim::{Camera, Projection, Vantage};

/// A layout keeps positions to a hundredth of a millimetre.
const POSITION_DECIMALS: i32 = 5;
const ROTATION_DECIMALS: i32 = 6;
const ANGLE_DECIMALS: i32 = 2;
/// BCF 2.1 allows no more degrees than this.
const NOTE_HORIZONTAL_FIELD_OF_VIEW: f64 = 60.0;
/// A camera whose up direction is nearer than this to its line of sight has none.
const MIN_UP_SINE: f32 = 1e-3;
/// A viewpoint's pitch stops this many degrees from level, short of the poles.
const STEEPEST_PITCH: f64 = 89.0;

#[derive(Clone)]
pub struct LayoutFrame {
    building: Arc<Model>,
    pub shift: Shift,
}

impl LayoutFrame {
    pub fn new(building: Arc<Model>, shift: Shift) -> Self {
        Self { building, shift }
    }

    pub fn building(&self) -> &Model {
        &self.building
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
            camera: None,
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

    /// `cuts` have their normals towards what is left.
    pub fn note_view(&self, camera: &Pose, cuts: &[Plane]) -> NoteView {
        let turned = |way: Vec3| {
            (self.shift.rotation().inverse() * way.as_dvec3()).map(|part| rounded(part, ROTATION_DECIMALS))
        };
        let middle = self.building.rooms_bounds.center();
        let cut = |plane: &Plane| Cut {
            point: self.to_layout(middle - plane.normal * plane.height_of(middle)),
            direction: turned(-plane.normal),
        };
        let half_width = (NOTE_HORIZONTAL_FIELD_OF_VIEW.to_radians() / 2.0).tan();
        NoteView {
            eye: self.to_layout(camera.translation),
            direction: turned(forward(camera)),
            up: turned(camera.rotation * Vec3::Y),
            field_of_view: rounded(
                2.0 * (half_width / NoteView::ASPECT_RATIO).atan().to_degrees(),
                ANGLE_DECIMALS,
            ),
            cuts: cuts.iter().map(cut).collect(),
            ..NoteView::default()
        }
    }

    pub fn camera(&self, view: &NoteView) -> Result<Camera> {
        let [ahead, up] =
            [view.direction, view.up].map(|way| (self.shift.rotation() * way.normalize_or_zero()).as_vec3());
        let mut pose = looking(self.to_world(view.eye)?, ahead);
        if let Some(right) =
            Some(ahead.cross(up)).filter(|right| right.length() > MIN_UP_SINE).map(Vec3::normalize)
        {
            pose.rotation = Quat::from_mat3(&Mat3::from_cols(right, right.cross(ahead), -ahead)).normalize();
        }
        let projection = match view.orthogonal_height {
            Some(height) => Projection::Orthogonal { height: height as f32 },
            None => Projection::Perspective { fov_y: view.field_of_view.to_radians() as f32 },
        };
        Ok(Camera { pose, projection })
    }

    /// The plane's normal points to what is left. The cut's point may be anywhere in it, however far off.
    pub fn plane(&self, cut: &Cut) -> Plane {
        let normal = -(self.shift.rotation() * cut.direction.normalize());
        Plane {
            normal: normal.as_vec3(),
            offset: normal.dot(self.shift.apply(cut.point) - self.building.origin) as f32,
        }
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

    /// The ends of the shown alternative's measurements, and of the sides of its areas.
    pub fn measurements(&self, layout: &Layout) -> Vec<[Vec3; 2]> {
        let all = layout.shown().measurements.iter().filter_map(|own| self.corners(own));
        all.flat_map(|corners| sides_of(&corners)).collect()
    }

    /// Gives `None` if the measurement is nowhere near the building.
    pub fn corners(&self, measurement: &Measurement) -> Option<Vec<Vec3>> {
        measurement.corners().map(|corner| self.to_world(corner).ok()).collect()
    }
}
