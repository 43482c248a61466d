//! `roomwalk daylight`.

use anyhow::{Result, ensure};
use serde_json::json;

use super::arguments::DaylightArguments;
use crate::catalogue::{Route, read_json};
use crate::light::study::{DaylightStudy, WORKING_PLANE};
use crate::math::rounded;
use crate::model::Model;
use crate::outputs::daylight;
use crate::outputs::drawings::{self, PlanOverlays};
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
    let transmittance =
        arguments.transmittance.map(|share| share as f32).or(model.layout.glazing_transmittance);
    let (mut study, rooms) = (DaylightStudy::new(day, transmittance), chosen_rooms(building, arguments)?);
    super::with_progress("rooms", |progress| {
        daylight::study_rooms(&mut study, &model.world, rooms, &|share| progress.advance_to(share))
    })?;
    let rooms = study.rooms.iter().map(|(&room, figures)| {
        let room = &building.rooms[room];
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
            let mut order = Vec::from_iter(
                points.iter().enumerate().map(|(i, point)| (building.storey_at(point.y - WORKING_PLANE), i)),
            );
            order.sort_unstable();
            let (mut factors, mut done) = (vec![0.0; points.len()], 0.0);
            for storey in order.chunk_by(|a, b| a.0 == b.0) {
                let meter = daylight::meter(&model.world, storey[0].0, transmittance)?;
                for &(_, i) in storey {
                    progress.advance_to(done / points.len() as f32)?;
                    (factors[i], done) = (rounded(meter.factor_at(points[i]), 3), done + 1.0);
                }
            }
            anyhow::Ok(factors.into())
        })?;
    }
    if let Some(output) = &arguments.output {
        let options = super::plan::sheet_options(&model, &arguments.sheets, Some(day.north), output);
        let overlays = PlanOverlays { daylight: Some(&study), reach: None };
        let plans = super::with_progress("the plans", |progress| {
            drawings::plans(&model, &options, &overlays, progress)
        })?;
        store::replace(output, &plans.bytes)?;
    }
    super::print(result)
}

/// The indices of the rooms that the flags name, or else of all.
fn chosen_rooms(
    building: &Model,
    DaylightArguments { storey, room, .. }: &DaylightArguments,
) -> Result<Vec<usize>> {
    let is_chosen = |&index: &usize| {
        let own = &building.rooms[index];
        room.as_ref().is_none_or(|id| own.id.0 == *id)
            && storey
                .as_deref()
                .is_none_or(|name| building.storey_name(own.stated_storey, own.storey) == Some(name))
    };
    let rooms = Vec::from_iter((0..building.rooms.len()).filter(is_chosen));
    for (kind, name) in [("has the id", room), ("is on a storey called", storey)] {
        name.iter().try_for_each(|name| {
            ensure!(!rooms.is_empty(), "no room {kind} {name:?}. `roomwalk elements` lists them");
            Ok(())
        })?;
    }
    Ok(rooms)
}
