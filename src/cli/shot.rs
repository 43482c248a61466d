//! `roomwalk shot`.

use anyhow::{Result, ensure};
use glam::{DVec3, Quat};
use image::DynamicImage;

use super::arguments::{ShotArguments, Sky};
use crate::light::{Daylight, Lighting};
use crate::math::{Pose, heading, looking};
use crate::model::Model;
use crate::outputs::panorama;
use crate::platform::headless::{Headless, PixelValues};
use crate::render_scene::View;
use crate::sim::input::Input;
use crate::tools::hockey::Scoreboard;
use crate::ui::marks;
use crate::walkthrough::{StillCamera, WalkthroughOptions};

const PICTURE_SIZE: [u32; 2] = [1280, 720];
const PANORAMA_SIZE: [u32; 2] = [4096, 2048];

pub fn run(arguments: &ShotArguments) -> Result<()> {
    let options = WalkthroughOptions {
        sun: arguments.drawing.sun.stated(),
        appearance: arguments.drawing.appearance(),
        ..WalkthroughOptions::default()
    };
    let mut source = arguments.scene.source();
    source.options.is_without_ground = !matches!(arguments.sky, Sky::Morning);
    source.options.is_landscaped = true;
    super::check_early(&arguments.output, &source)?;
    let (mut walkthrough, inputs) = super::enter(&source, options)?;
    inputs.check_output(&arguments.output)?;
    let pose = match arguments.eye.zip(arguments.target) {
        Some((eye, target)) => camera(&walkthrough.world().scene.building, eye, target)?,
        None => walkthrough.visitor().eye,
    };
    let is_hdr = arguments.output.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("hdr"));
    let values = if is_hdr { PixelValues::Radiance } else { PixelValues::Display };
    let size = arguments.size.unwrap_or(if arguments.panorama { PANORAMA_SIZE } else { PICTURE_SIZE });
    let drawn_size = if arguments.panorama { [panorama::face_side(size); 2] } else { size };
    let mut headless = Headless::new(&arguments.drawing.options(), drawn_size, 1, values)?;
    let level = Pose::from_parts(pose.translation, Quat::from_rotation_y(heading(pose.rotation)));
    let (cameras, fov_y) = match arguments.panorama {
        true => (
            panorama::face_rotations().map(|face| level * Pose::from_rotation(face)).into(),
            panorama::face_fov(),
        ),
        false => (vec![pose], arguments.fov.to_radians()),
    };

    walkthrough.presentation.still_camera = Some(StillCamera { pose, light_focus: pose.translation });
    let mut scene = walkthrough.render_scene(&Input::default());
    let snapshot = walkthrough.snapshot();
    let daylight = match arguments.sky {
        Sky::Morning => walkthrough.daylight(),
        Sky::Uniform => Daylight::uniform(),
        Sky::Overcast => Daylight::overcast(),
    };
    // Nothing will move, so this is cheaper than the light that a walkthrough keeps up.
    let lighting = Lighting::start(&snapshot.world.scene, daylight, pose.translation);
    scene.light = lighting.arranged(|object| snapshot.world.visible_pose(object)).into_final(&cameras)?;
    scene.overlays =
        [marks::contact_shadows(&snapshot)].into_iter().chain(Scoreboard::new().paint(&snapshot)).collect();
    let pictures = cameras.into_iter().map(|camera| {
        headless.draw(&[View::symmetric(camera, fov_y, drawn_size)], &scene)?;
        headless.picture()
    });
    let mut pictures = pictures.collect::<Result<Vec<_>>>()?;
    let picture = match (arguments.panorama, is_hdr) {
        (false, _) => pictures.remove(0),
        (true, true) => panorama::join(pictures, size).into(),
        (true, false) => DynamicImage::from(panorama::join(pictures, size)).into_rgb8().into(),
    };
    super::save_picture(&picture, &arguments.output, &inputs)
}

pub fn camera(building: &Model, eye: DVec3, target: DVec3) -> Result<Pose> {
    ensure!(eye != target, "the eye and its target are the same point, {eye}");
    Ok(looking(building.to_local(eye)?, (target - eye).normalize_or_zero().as_vec3()))
}
