//! `roomwalk shot`.

use anyhow::{Result, ensure};
use glam::DVec3;

use super::arguments::{ShotArguments, Sky};
use crate::light::{Daylight, Lighting};
use crate::math::{Pose, looking};
use crate::model::Model;
use crate::platform::headless::{Headless, PixelValues};
use crate::render_scene::View;
use crate::sim::input::Input;
use crate::ui::{Scoreboard, marks};
use crate::walkthrough::{Command, StillCamera, WalkthroughOptions};

pub fn run(arguments: &ShotArguments) -> Result<()> {
    let (sun, site) = (arguments.drawing.time_and_place(), arguments.drawing.site());
    let options = WalkthroughOptions { sun, site, ..WalkthroughOptions::default() };
    let mut source = arguments.scene.source();
    source.options.is_without_ground = !matches!(arguments.sky, Sky::Morning);
    let (mut walkthrough, inputs) = super::enter(&source, options)?;
    inputs.check_output(&arguments.output)?;
    let pose = match arguments.eye.zip(arguments.target) {
        Some((eye, target)) => camera(&walkthrough.world().scene.building, eye, target)?,
        None => walkthrough.visitor().eye,
    };
    let is_hdr = arguments.output.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("hdr"));
    let (size, values) =
        (arguments.picture.size, if is_hdr { PixelValues::Radiance } else { PixelValues::Display });
    let mut headless = Headless::new(&arguments.drawing.options(), size, 1, values)?;

    let still = Command::SetStillCamera(Some(StillCamera { pose, light_focus: pose.translation }));
    let mut snapshot = walkthrough.step(Input::default(), &[still]);
    let daylight = match arguments.sky {
        Sky::Morning => Daylight::at(snapshot.sun),
        Sky::Uniform => Daylight::uniform(),
    };
    // Nothing will move, so this is cheaper than the light that a walkthrough keeps up.
    let lighting = Lighting::start(&snapshot.world.scene, daylight, pose.translation);
    snapshot.render_scene.light =
        lighting.arranged(|object| snapshot.world.visible_pose(object)).into_final(&pose)?;
    snapshot.render_scene.overlays =
        [marks::contact_shadows(&snapshot)].into_iter().chain(Scoreboard::new().paint(&snapshot)).collect();
    headless.draw(&[View::symmetric(pose, arguments.fov.to_radians(), size)], &snapshot.render_scene)?;
    super::save_picture(&headless.picture()?, &arguments.output, &inputs)
}

pub fn camera(building: &Model, eye: DVec3, target: DVec3) -> Result<Pose> {
    ensure!(eye != target, "the eye and its target are the same point, {eye}");
    Ok(looking(building.to_local(eye)?, (target - eye).normalize_or_zero().as_vec3()))
}
