//! `roomwalk plan`.

use anyhow::Result;
use serde_json::json;

use super::arguments::PlanArguments;
use crate::outputs::plan::sheet::Sheet;
use crate::sim::reach::{Obstacle, Reach};
use crate::{log, outputs, store};

pub fn run(arguments: &PlanArguments) -> Result<()> {
    let source = arguments.scene.source();
    let (model, inputs) = super::load(&source)?;
    inputs.check_output(&arguments.output)?;
    let (world, scene) = (&model.world, &model.world.scene);
    let start = arguments.at.map_or(Ok(scene.building.start.feet), |at| scene.building.to_local(at))?;
    let reach = Reach::find(world, arguments.body, start);
    if reach.area() == 0.0 {
        log::say(format_args!(
            "warning: there is no floor with room for this body near {:.2}",
            scene.building.to_scene(start)
        ));
    }
    let sheet = Sheet {
        title: &outputs::title(&source, &model.layout),
        world,
        reach: &reach,
        measurements: &model.measurements(),
        start,
        system: arguments.units,
    };
    store::replace(&arguments.output, sheet.to_svg().as_bytes())?;
    let round_to =
        |decimals: i32, value: f32| (f64::from(value) * 10f64.powi(decimals)).round() / 10f64.powi(decimals);
    let barriers = reach.barriers.iter().map(|barrier| {
        let at = scene.building.to_scene(barrier.ends[0].midpoint(barrier.ends[1]));
        match barrier.obstacle {
            Obstacle::Gap { width } => json!({"at": at, "width": round_to(3, width)}),
            Obstacle::Step { rise } => json!({"at": at, "rise": round_to(3, rise)}),
        }
    });
    super::print(json!({
        "reachable_m2": round_to(2, reach.area()),
        "storeys": scene.building.storeys.iter().map(|storey| scene.building.to_scene(glam::Vec3::Y * storey.elevation).y).collect::<Vec<_>>(),
        "barriers": barriers.collect::<Vec<_>>(),
    }))
}
