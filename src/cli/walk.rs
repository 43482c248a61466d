//! `roomwalk walk`.

use anyhow::{Context, Result, bail, ensure};
use glam::{Vec2, Vec3};
use serde_json::json;

use super::arguments::WalkArguments;
use crate::catalogue::{Route, read_json};
use crate::math::yaw_of;
use crate::platform::headless::{Headless, PixelValues};
use crate::render_scene::View;
use crate::sim::input::{Input, Mouse};
use crate::sim::{Steer, Steering};
use crate::walkthrough::{Walkthrough, WalkthroughOptions};

const FRAME_S: f32 = 1.0 / 60.0;
/// In radians. Pictures look a little down, where the furniture is.
const CAMERA_PITCH: f32 = -0.2;

pub fn run(arguments: &WalkArguments) -> Result<()> {
    let source = arguments.scene.source();
    let route: Route = match &arguments.route {
        Some(path) => read_json(path)?,
        None => source
            .tour()?
            .with_context(|| format!("{source} has no tour of its own; give one with --route"))?,
    };
    ensure!(!route.points.is_empty(), "the route has no points");
    let (is_drawn, sun, site) =
        (arguments.shots.is_some(), arguments.drawing.time_and_place(), arguments.drawing.site());
    let options = WalkthroughOptions { is_drawn, plays_games: false, sun, site, ..at_start_of(&route) };
    let (mut walkthrough, inputs) = super::enter(&source, options)?;
    let (inputs, points) = (inputs.with(&arguments.route), points_in_world(&route, &walkthrough)?);
    let look = Vec2::Y * (CAMERA_PITCH - walkthrough.visitor().camera.pitch);
    walkthrough.step(Input { mouse: Some(Mouse { look, ..Mouse::default() }), ..Input::default() }, &[]);

    let size = arguments.picture.size;
    let mut headless = is_drawn
        .then(|| Headless::new(&arguments.drawing.options(), size, 1, PixelValues::Display))
        .transpose()?;
    let mut reached = 0;
    while points.get(reached).is_some_and(|&point| walk_to(&mut walkthrough, point)) {
        if let Some((headless, folder)) = headless.as_mut().zip(arguments.shots.as_ref()) {
            walkthrough.wait_for_light()?;
            let snapshot = walkthrough.step(Input::default(), &[]);
            headless
                .draw(&[View::symmetric(snapshot.visitor.eye, View::FOV_Y, size)], &snapshot.render_scene)?;
            super::save_picture(&headless.picture()?, &folder.join(format!("{reached:03}.png")), &inputs)?;
        }
        reached += 1;
    }

    let feet = walkthrough.world().scene.building.to_scene(walkthrough.visitor().feet());
    super::print(json!({"reached": reached, "of": points.len(), "feet": feet}))?;
    match route.points.get(reached) {
        Some(point) => bail!("stuck at {feet:.2}, on the way to point {} at {point:.2}", reached + 1),
        None => Ok(()),
    }
}

/// Stands the visitor on a route's first point, facing its second.
pub fn at_start_of(route: &Route) -> WalkthroughOptions {
    let (at, next) = (route.points.first().copied(), route.points.get(1));
    let facing = at.zip(next).map(|(at, next)| f64::from(yaw_of((next - at).as_vec3())).to_degrees());
    WalkthroughOptions { at, facing, ..WalkthroughOptions::default() }
}

pub fn points_in_world(route: &Route, walkthrough: &Walkthrough) -> Result<Vec<Vec3>> {
    route.points.iter().map(|&point| walkthrough.world().scene.building.to_local(point)).collect()
}

/// Returns whether the visitor got there.
fn walk_to(walkthrough: &mut Walkthrough, point: Vec3) -> bool {
    let mut steering = Steering::to(point);
    loop {
        match steering.next(walkthrough.visitor(), FRAME_S) {
            Steer::Walk(input) => _ = walkthrough.step(input, &[]),
            Steer::Arrived => return true,
            Steer::Stuck => return false,
        }
    }
}
