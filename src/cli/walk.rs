//! `roomwalk walk`.

use anyhow::{Context, Result, bail};
use serde_json::json;

use super::arguments::Walk;
use crate::catalogue::{Route, read_json};
use crate::light::{Daylight, Lighting};
use crate::math::yaw_of;
use crate::model::Standpoint;
use crate::platform::headless::{Headless, PixelValues};
use crate::render_scene::{RenderScene, View};
use crate::sim::Sim;

const FRAME_S: f32 = 1.0 / 60.0;
/// Pictures look a little down, where the furniture is.
const PITCH: f32 = -0.2;

pub fn run(arguments: &Walk) -> Result<()> {
    let source = arguments.scene.source();
    let route: Route = match &arguments.route {
        Some(path) => read_json(path)?,
        None => source
            .tour()?
            .with_context(|| format!("{source} has no tour of its own; give one with --route"))?,
    };
    let (mut world, _) = super::load(&source)?;
    // A game's scene is walked as it stands.
    world.game = None;
    let points: Vec<_> =
        route.points.iter().map(|&point| world.scene.building.to_local(point)).collect::<Result<_>>()?;
    let &feet = points.first().context("the route has no points")?;
    let mut sim =
        Sim::new(world, Standpoint { feet, yaw: points.get(1).map_or(0.0, |&next| yaw_of(next - feet)) })?;

    sim.camera.pitch = PITCH;
    sim.update(&Default::default());

    let size = arguments.picture.size;
    let camera = arguments
        .shots
        .as_ref()
        .map(|_| Headless::new(&arguments.drawing.options(), size, 1, PixelValues::Display));
    let daylight = Daylight::at(&arguments.drawing.moment());
    let mut camera = camera
        .transpose()?
        .map(|headless| (headless, Lighting::start(&sim.world.scene, daylight, sim.eye.translation)));
    let mut reached = 0;
    while points.get(reached).is_some_and(|&point| sim.walk_to(point, FRAME_S)) {
        if let Some(((headless, lighting), folder)) = camera.as_mut().zip(arguments.shots.as_ref()) {
            lighting.request(&sim.world.scene, daylight, sim.eye.translation, |object| {
                sim.world.visible_pose(object)
            });
            let snapshot = RenderScene::new(sim.posed_models(), lighting.wait_until_final(&sim.eye)?);
            headless.draw(&[View::symmetric(sim.eye, View::FOV_Y, size)], &snapshot)?;
            crate::store::save_picture(&headless.picture()?, &folder.join(format!("{reached:03}.png")))?;
        }
        reached += 1;
    }

    let feet = sim.world.scene.building.to_scene(sim.feet());
    super::print(json!({"reached": reached, "of": points.len(), "feet": feet}))?;
    match route.points.get(reached) {
        Some(point) => bail!("stuck at {feet:.2}, on the way to point {} at {point:.2}", reached + 1),
        None => Ok(()),
    }
}
