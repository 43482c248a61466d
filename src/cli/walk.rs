//! `roomwalk walk`.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use glam::{DVec3, Vec2, Vec3};
use serde_json::json;

use super::arguments::WalkArguments;
use crate::catalogue::{Route, read_json};
use crate::document::OpenOptions;
use crate::log;
use crate::math::yaw_of;
use crate::outputs::destination::Inputs;
use crate::platform::headless::{Headless, PixelValues};
use crate::render_scene::View;
use crate::sim::input::{Input, Mouse};
use crate::sim::reach::Wayfinder;
use crate::sim::{Body, Steer, Steering};
use crate::walkthrough::{Walkthrough, WalkthroughOptions};

const FRAME_S: f32 = 1.0 / 60.0;
/// In radians. Pictures look a little down, where the furniture is.
const CAMERA_PITCH: f32 = -0.2;

/// A walkthrough that is steered from point to point.
struct Walker<'a> {
    arguments: &'a WalkArguments,
    walkthrough: Walkthrough,
    inputs: Inputs,
    /// What draws the pictures, and their folder, if any are wanted.
    camera: Option<(Headless, &'a Path)>,
}

pub fn run(arguments: &WalkArguments) -> Result<()> {
    if arguments.rooms { walk_to_rooms(arguments) } else { walk_route(arguments) }
}

fn walk_route(arguments: &WalkArguments) -> Result<()> {
    let source = arguments.scene.source();
    let route: Route = match &arguments.route {
        Some(path) => read_json(path)?,
        None => source.tour()?.with_context(|| {
            format!("{source} has no tour of its own; give one with --route, or use --rooms")
        })?,
    };
    ensure!(!route.points.is_empty(), "the route has no points");
    let mut walker = Walker::new(arguments, at_start_of(&route))?;
    let points = points_in_world(&route, &walker.walkthrough)?;
    walker.check_pictures(points.len())?;
    let mut reached = 0;
    while points.get(reached).is_some_and(|&point| walker.walk_to(point)) {
        walker.save_picture(reached)?;
        reached += 1;
    }

    let feet = walker.feet();
    super::print(json!({"reached": reached, "of": points.len(), "feet": feet}))?;
    match route.points.get(reached) {
        Some(point) => bail!("stuck at {feet:.2}, on the way to point {} at {point:.2}", reached + 1),
        None => Ok(()),
    }
}

/// Always goes on to the nearest room that has not been tried.
fn walk_to_rooms(arguments: &WalkArguments) -> Result<()> {
    let mut walker = Walker::new(arguments, WalkthroughOptions::default())?;
    let building = walker.walkthrough.world().scene.building.clone();
    let approaches: Vec<_> = building.door_leaves().flat_map(|leaf| leaf.approaches()).collect();
    let rooms = &building.rooms;
    walker.check_pictures(rooms.len())?;
    let wayfinder =
        Wayfinder::new(walker.walkthrough.world(), Body::STANDING, walker.walkthrough.visitor().feet())?;
    let in_reach =
        rooms.iter().filter_map(|room| Some((room, wayfinder.middle_of(walker.walkthrough.world(), room)?)));
    let (mut untried, mut destinations): (Vec<_>, Vec<_>) = in_reach.unzip();
    let mut reached = Vec::new();
    while let Some((nearest, way)) = wayfinder.way_to_nearest(
        walker.walkthrough.world(),
        walker.walkthrough.visitor().feet(),
        &destinations,
    ) {
        destinations.swap_remove(nearest);
        let room = untried.swap_remove(nearest);
        if way.into_iter().all(|point| walker.walk_to(point)) {
            walker.save_picture(reached.len())?;
            reached.push(&room.id);
        } else {
            log::say(format_args!("stuck at {:.2}, on the way to {:?}", walker.feet(), room.name));
        }
    }

    let missed = rooms.iter().filter(|room| !reached.contains(&&room.id));
    let missed = Vec::from_iter(missed.map(|room| {
        let has_door = approaches.iter().any(|&point| room.contains(point));
        json!({"id": room.id, "name": room.name, "number": room.number, "has_door": has_door})
    }));
    super::print(
        json!({"reached": reached.len(), "of": rooms.len(), "feet": walker.feet(), "missed": missed}),
    )?;
    ensure!(missed.is_empty(), "{} of the {} rooms were not reached", missed.len(), rooms.len());
    Ok(())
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

impl<'a> Walker<'a> {
    fn new(arguments: &'a WalkArguments, start: WalkthroughOptions) -> Result<Self> {
        let (is_drawn, sun, appearance) =
            (arguments.shots.is_some(), arguments.drawing.sun.stated(), arguments.drawing.appearance());
        let opening = OpenOptions { is_drawn, ..OpenOptions::default() };
        let options = WalkthroughOptions { opening, is_without_games: true, sun, appearance, ..start };
        let (mut walkthrough, inputs) = super::enter(&arguments.scene.source(), options)?;
        let look = Vec2::Y * (CAMERA_PITCH - walkthrough.visitor().camera.pitch);
        walkthrough.step(&Input { mouse: Some(Mouse { look, ..Mouse::default() }), ..Input::default() });
        let inputs = inputs.with(&arguments.route);
        super::check_pictures(arguments.shots.as_deref(), 1, &inputs)?;
        let headless = is_drawn
            .then(|| {
                Headless::new(
                    &arguments.drawing.options().for_stills(),
                    arguments.picture.size,
                    1,
                    PixelValues::Display,
                )
            })
            .transpose()?;
        Ok(Self { arguments, walkthrough, inputs, camera: headless.zip(arguments.shots.as_deref()) })
    }

    fn check_pictures(&self, count: usize) -> Result<()> {
        super::check_pictures(self.arguments.shots.as_deref(), count, &self.inputs)
    }

    /// Returns whether the visitor got there.
    fn walk_to(&mut self, point: Vec3) -> bool {
        let mut steering = Steering::to(point);
        loop {
            match steering.next(self.walkthrough.visitor(), FRAME_S) {
                Steer::Walk(input) => {
                    self.walkthrough.step(&input);
                    // The light follows the walk, and the eye adapts to it, as in the window.
                    if self.camera.is_some() {
                        self.walkthrough.render_scene(&input);
                    }
                }
                Steer::Arrived => return true,
                Steer::Stuck => return false,
            }
        }
    }

    fn save_picture(&mut self, number: usize) -> Result<()> {
        let Some((headless, folder)) = &mut self.camera else { return Ok(()) };
        self.walkthrough.render_scene(&Input::default());
        self.walkthrough.wait_for_light()?;
        let mut scene = self.walkthrough.render_scene(&Input::default());
        scene.remove_highlights();
        let view = View::symmetric(self.walkthrough.visitor().eye, View::FOV_Y, self.arguments.picture.size);
        headless.draw(&[view], &scene)?;
        super::save_picture(&headless.picture()?, &super::picture_path(folder, number), &self.inputs)
    }

    /// In scene coordinates.
    fn feet(&self) -> DVec3 {
        self.walkthrough.world().scene.building.to_scene(self.walkthrough.visitor().feet())
    }
}
