//! `roomwalk daylight`.

use anyhow::{Result, ensure};
use serde_json::json;

use super::arguments::DaylightArguments;
use crate::catalogue::{Route, read_json};
use crate::math::rounded;
use crate::outputs::plan::sheet::Drawings;
use crate::outputs::{self, PageFormat, daylight};
use crate::{log, store};

const MAX_POINTS: usize = 10_000;

pub fn run(arguments: &DaylightArguments) -> Result<()> {
    let source = arguments.scene.source().without_ground();
    let points: Option<Route> = arguments.points.as_deref().map(read_json).transpose()?;
    arguments.output.iter().try_for_each(|output| super::check_early(output, &source))?;
    let (model, inputs) = super::load(&source)?;
    let (building, inputs) = (&model.world.scene.building, inputs.with(&arguments.points));
    arguments.output.iter().try_for_each(|output| inputs.check_output(output))?;
    let points = points
        .map(|list| list.points.into_iter().map(|point| building.to_local(point)).collect::<Result<Vec<_>>>())
        .transpose()?;
    ensure!(
        points.as_ref().is_none_or(|points| points.len() <= MAX_POINTS),
        "there are more than {MAX_POINTS} points"
    );
    if building.rooms.is_empty() {
        log::say("warning: no rooms were found in it");
    }

    let day = model.frame().time_and_place(arguments.sun.stated(), &model.layout);
    let meter = daylight::meter(&model, arguments.transmittance.map(|share| share as f32))?;
    let study = super::with_progress("rooms", |progress| {
        daylight::study(&model, &meter, day, &|share| progress.advance_to(share))
    })?;
    let rooms = building.rooms.iter().zip(&study.rooms).map(|(room, figures)| {
        json!({
            "id": room.id,
            "name": room.name,
            "daylight_factor_mean": rounded(figures.mean_of(|cell| cell.factor), 3),
            "daylight_factor_min": rounded(figures.least_factor(), 3),
            "sun_hours": rounded(figures.sun_hours, 2),
            "sun_hours_mean": rounded(figures.mean_of(|cell| cell.sun_hours), 2),
        })
    });
    let mut result = json!({"rooms": Vec::from_iter(rooms), "assumptions": study.assumptions()});
    if let Some(points) = points {
        result["daylight_factor"] = super::with_progress("points", |progress| {
            let factors = points.iter().enumerate().map(|(i, &point)| {
                progress
                    .advance_to(i as f32 / points.len() as f32)
                    .map(|()| rounded(meter.0.factor_at(point), 3))
            });
            factors.collect::<Result<_>>()
        })?;
    }
    if let Some(output) = &arguments.output {
        let drawings = Drawings {
            title: &outputs::title(&source, &model.layout),
            world: &model.world,
            measurements: &[],
            system: arguments.sheets.units,
            north: day.north,
            paper: arguments.sheets.paper,
            reach: None,
            daylight: Some(&study),
        };
        store::replace(output, &drawings.write(PageFormat::of(output))?)?;
    }
    super::print(result)
}
