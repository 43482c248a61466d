//! `roomwalk shot`.

use std::sync::Arc;

use anyhow::{Result, ensure};
use glam::{DVec3, Quat, Vec3};

use super::arguments::{Shot, Sky};
use crate::light::Daylight;
use crate::math::{Pose, looking};
use crate::platform::headless::{Headless, Values};
use crate::scene::{Placement, Scene};
use crate::sim::EYE_HEIGHT;
use crate::snapshot::{Snapshot, View};

pub fn run(arguments: &Shot) -> Result<()> {
    let scene = Arc::new(super::load(&arguments.scene.source())?.scene);
    let pose = match arguments.eye.zip(arguments.target) {
        Some((eye, target)) => camera(&scene, eye, target)?,
        None => eyes_at(scene.start),
    };
    let daylight = match arguments.sky {
        Sky::Morning => Daylight::morning(),
        Sky::Uniform => Daylight::uniform(),
    };
    let is_hdr = arguments.output.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("hdr"));
    let (size, values) = (arguments.picture.size, if is_hdr { Values::Radiance } else { Values::Display });
    let mut headless = Headless::new(&arguments.drawing.options(), size, 1, values)?;
    headless
        .draw(&[View::symmetric(pose, arguments.fov.to_radians(), size)], &Snapshot::of(&scene, daylight))?;
    super::save(&headless.picture()?, &arguments.output)
}

pub fn camera(scene: &Scene, eye: DVec3, target: DVec3) -> Result<Pose> {
    ensure!(eye != target, "the eye and its target are the same point, {eye}");
    Ok(looking(scene.to_local(eye)?, (target - eye).normalize_or_zero().as_vec3()))
}

pub fn eyes_at(placement: Placement) -> Pose {
    Pose::from_parts(placement.feet + Vec3::Y * EYE_HEIGHT, Quat::from_rotation_y(placement.yaw))
}
