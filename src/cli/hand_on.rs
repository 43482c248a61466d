//! `roomwalk export` and `roomwalk plan`.

use std::path::Path;

use anyhow::{Result, ensure};
use serde_json::json;

use super::arguments::{Export, Plan};
use crate::catalogue::Source;
use crate::plan::sheet::Sheet;
use crate::review::Review;
use crate::sim::reach::{Obstacle, Reach};
use crate::{export, log, store};

pub fn export(arguments: &Export) -> Result<()> {
    let mut source = arguments.scene.source();
    source.options.keeps_image_files = true;
    let (world, review) = super::load(&source)?;
    refuse_input(&arguments.output, &source, &review)?;
    store::replace(&arguments.output, &export::to_glb(&world, &review.layout.viewpoints)?)
}

pub fn plan(arguments: &Plan) -> Result<()> {
    let source = arguments.scene.source();
    let (mut world, review) = super::load(&source)?;
    refuse_input(&arguments.output, &source, &review)?;
    world.body = arguments.body;
    let scene = &world.scene;
    let start = arguments.at.map_or(Ok(scene.building.start.feet), |at| scene.building.to_local(at))?;
    let reach = Reach::find(&world, start);
    if reach.area() == 0.0 {
        log::say(format_args!(
            "warning: there is no floor with room for this body near {:.2}",
            scene.building.to_scene(start)
        ));
    }
    let sheet = Sheet {
        title: &review.title(&source),
        world: &world,
        reach: &reach,
        measurements: &review.measurements(scene),
        start,
        system: arguments.units,
    };
    store::replace(&arguments.output, sheet.to_svg().as_bytes())?;
    let to =
        |decimals: i32, value: f32| (f64::from(value) * 10f64.powi(decimals)).round() / 10f64.powi(decimals);
    let barriers = reach.barriers.iter().map(|barrier| {
        let at = scene.building.to_scene(barrier.ends[0].midpoint(barrier.ends[1]));
        match barrier.obstacle {
            Obstacle::Gap { width } => json!({"at": at, "width": to(3, width)}),
            Obstacle::Step { rise } => json!({"at": at, "rise": to(3, rise)}),
        }
    });
    super::print(json!({
        "reachable_m2": to(2, reach.area()),
        "storeys": scene.building.storeys.iter().map(|storey| scene.building.to_scene(glam::Vec3::Y * storey.elevation).y).collect::<Vec<_>>(),
        "barriers": barriers.collect::<Vec<_>>(),
    }))
}

fn refuse_input(output: &Path, source: &Source, review: &Review) -> Result<()> {
    let Ok(target) = output.canonicalize() else { return Ok(()) };
    let is_input = review
        .stock
        .files
        .iter()
        .chain(&source.layout)
        .any(|input| input.canonicalize().is_ok_and(|input| input == target));
    ensure!(
        !is_input,
        "{} is one of the files being read, which are never written. Give another name",
        output.display()
    );
    Ok(())
}
