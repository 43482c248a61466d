//! `roomwalk plan`.

use anyhow::Result;
use serde_json::json;

use super::arguments::PlanArguments;
use crate::light::PartialTimeAndPlace;
use crate::math::rounded;
use crate::model::Site;
use crate::outputs::PageFormat;
use crate::outputs::plan::sheet::Drawings;
use crate::sim::Body;
use crate::sim::reach::{Obstacle, Reach};
use crate::{log, outputs, store};

pub fn run(arguments: &PlanArguments) -> Result<()> {
    let source = arguments.scene.source();
    super::check_early(&arguments.output, &source)?;
    let (model, inputs) = super::load(&source)?;
    inputs.check_output(&arguments.output)?;
    let (world, scene) = (&model.world, &model.world.scene);
    let start = arguments.at.map_or(Ok(scene.building.start.feet), |at| scene.building.to_local(at))?;
    let body = arguments.body.unwrap_or(Body::STANDING);
    let reach = super::with_progress("the reach", |progress| Reach::search(world, body, start, progress))?;
    if reach.area() == 0.0 {
        log::say(format_args!(
            "warning: there is no floor with room for this body near {:.2}",
            scene.building.to_scene(start)
        ));
    }
    let stated = PartialTimeAndPlace {
        site: Site { north: arguments.north, ..Site::default() },
        ..Default::default()
    };
    let drawings = Drawings {
        title: &outputs::title(&source, &model.layout),
        world,
        measurements: &model.measurements(),
        system: arguments.sheets.units,
        north: model.frame().time_and_place(stated, &model.layout).north,
        paper: arguments.sheets.paper,
        reach: arguments.body.map(|_| (&reach, start)),
        daylight: None,
    };
    store::replace(&arguments.output, &drawings.write(PageFormat::of(&arguments.output))?)?;
    let barriers = reach.barriers.iter().map(|barrier| {
        let at = scene.building.to_scene(barrier.ends[0].midpoint(barrier.ends[1]));
        match barrier.obstacle {
            Obstacle::Gap { width } => json!({"at": at, "width": rounded(width, 3)}),
            Obstacle::Step { rise } => json!({"at": at, "rise": rounded(rise, 3)}),
        }
    });
    super::print(json!({
        "reachable_m2": rounded(reach.area(), 2),
        "storeys": scene.building.storeys.iter().map(|storey| scene.building.to_scene(glam::Vec3::Y * storey.elevation).y).collect::<Vec<_>>(),
        "barriers": barriers.collect::<Vec<_>>(),
    }))
}
