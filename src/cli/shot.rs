//! `roomwalk shot`.

use anyhow::{Result, ensure};
use glam::DVec3;

use super::arguments::{Shot, Sky};
use crate::light::{Daylight, Lighting};
use crate::math::{Pose, looking};
use crate::platform::headless::{Headless, PixelValues};

use crate::render_scene::{PosedModel, RenderScene, View};
use crate::scene::Scene;
use crate::sim::Sim;
use crate::ui::{Scoreboard, marks};

pub fn run(arguments: &Shot) -> Result<()> {
    let (world, _) = super::load(&arguments.scene.source())?;
    let start = world.scene.building.start;
    let sim = Sim::new(world, start)?;
    let scene = &sim.world.scene;
    let pose = match arguments.eye.zip(arguments.target) {
        Some((eye, target)) => camera(scene, eye, target)?,
        None => sim.eye,
    };
    let daylight = match arguments.sky {
        Sky::Morning => Daylight::at(&arguments.drawing.moment()),
        Sky::Uniform => Daylight::uniform(),
    };
    let is_hdr = arguments.output.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("hdr"));
    let (size, values) =
        (arguments.picture.size, if is_hdr { PixelValues::Radiance } else { PixelValues::Display });
    let mut headless = Headless::new(&arguments.drawing.options(), size, 1, values)?;
    let light = Lighting::start(scene, daylight, pose.translation)
        .arranged(|object| sim.world.visible_pose(object))
        .wait_until_final(&pose)?;
    let overlays = [marks::contact_shadows(&sim)].into_iter().chain(Scoreboard::new().paint(&sim)).collect();
    let snapshot = RenderScene {
        overlays,
        shadow_focus: sim.shadow_focus(),
        ..RenderScene::new(
            PosedModel::of_scene(scene, pose.translation, |object| sim.world.visible_pose(object)),
            light,
        )
    };
    headless.draw(&[View::symmetric(pose, arguments.fov.to_radians(), size)], &snapshot)?;
    crate::store::save_picture(&headless.picture()?, &arguments.output)
}

pub fn camera(scene: &Scene, eye: DVec3, target: DVec3) -> Result<Pose> {
    ensure!(eye != target, "the eye and its target are the same point, {eye}");
    Ok(looking(scene.building.to_local(eye)?, (target - eye).normalize_or_zero().as_vec3()))
}
