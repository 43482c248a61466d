//! Converts between a layout's coordinates and the world's.

use std::sync::Arc;

use anyhow::Result;
use glam::{DQuat, DVec3, Vec3};

use crate::layout::{Layout, Measurement, Placement, Shift, Viewpoint, new_id};
use crate::math::Pose;
use crate::model::Model;
use crate::sim::Vantage;

/// A layout keeps positions to a hundredth of a millimetre.
const POSITION_DECIMALS: i32 = 5;
const ROTATION_DECIMALS: i32 = 6;
const ANGLE_DECIMALS: i32 = 2;
/// In degrees, short of the poles.
const STEEPEST_PITCH: f64 = 89.0;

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

    /// Fails if it is nowhere near the building.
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

    /// The ends of the shown alternative's measurements.
    pub fn measurements(&self, layout: &Layout) -> Vec<[Vec3; 2]> {
        let ends = |line: &Measurement| Some([self.to_world(line.from).ok()?, self.to_world(line.to).ok()?]);
        layout.shown().measurements.iter().filter_map(ends).collect()
    }
}
