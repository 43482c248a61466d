//! `roomwalk plan`.

use std::path::Path;

use anyhow::Result;
use serde_json::json;

use super::arguments::{PlanArguments, SheetArguments};
use crate::arrange::ArrangedModel;
use crate::light::PartialTimeAndPlace;
use crate::math::rounded;
use crate::model::Site;
use crate::outputs::drawings::{self, DrawingFormat, PlanOverlays, SheetOptions};
use crate::sim::Body;
use crate::sim::reach::{Obstacle, Reach};
use crate::{log, store};

pub fn run(arguments: &PlanArguments) -> Result<()> {
    let source = arguments.scene.source();
    super::check_early(&arguments.output, &source)?;
    let (model, inputs) = super::load_to_vary(&source)?;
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
    let options = sheet_options(&model, &arguments.sheets, arguments.north, &arguments.output);
    let overlays = PlanOverlays { reach: arguments.body.map(|_| (&reach, start)), daylight: None };
    let plans =
        super::with_progress("the plans", |progress| drawings::plans(&model, &options, &overlays, progress))?;
    store::replace(&arguments.output, &plans.bytes)?;
    let turning_circles = plans.turning_spaces.iter().map(|space| {
        let room = &scene.building.rooms[space.room];
        let (at, diameter) = (scene.building.to_scene(space.middle), rounded(space.diameter, 2));
        json!({"room": room.id, "name": room.name, "fits": space.fits(), "at": at, "diameter": diameter})
    });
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
        "turning_circles": turning_circles.collect::<Vec<_>>(),
    }))
}

/// The sheets that a command's flags ask for. `north` overrules the layout's and the model's.
pub fn sheet_options(
    model: &ArrangedModel,
    sheets: &SheetArguments,
    north: Option<f64>,
    output: &Path,
) -> SheetOptions {
    let stated = PartialTimeAndPlace { site: Site { north, ..Site::default() }, ..Default::default() };
    SheetOptions {
        format: DrawingFormat::of(output),
        system: sheets.units,
        north: model.frame().time_and_place(stated, &model.layout).north,
        paper: sheets.paper,
    }
}
