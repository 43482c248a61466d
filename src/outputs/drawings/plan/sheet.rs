//! The plans on their sheets: a storey to each, square to the building and at one standard scale.

use std::f32::consts::FRAC_PI_2;

use anyhow::Result;
use glam::{DQuat, Vec2, Vec2Swizzles, Vec3, dvec2};
use rayon::prelude::*;

use super::lettering::{self, Lettering};
use super::turning::{TURNING_DIAMETER, TurningSpace};
use super::{CUT_HEIGHT, MARGIN, Plan, Scheduled};
use crate::arrange::ArrangedModel;
use crate::job::Progress;
use crate::length::UnitSystem;
use crate::light::study::DaylightStudy;
use crate::outputs::daylight::DaylightMeasure;
use crate::outputs::drawings::canvas::Canvas;
use crate::outputs::drawings::dimensions::level_figure;
use crate::outputs::drawings::layers::{Layer, Shape};
use crate::outputs::drawings::polylines::{corners_round, mapped};
use crate::outputs::drawings::scale::Fit;
use crate::outputs::drawings::section::planes;
use crate::outputs::drawings::sheet::{DrawingFormat, Mark, Sheet, SheetOptions};
use crate::outputs::drawings::subject::Subject;
use crate::outputs::drawings::title_block::{Caption, Key, TitleBlock};
use crate::outputs::drawings::work;
use crate::outputs::schedule;
use crate::remodel::Survey;
use crate::sim::Body;
use crate::sim::reach::Reach;

/// What the plans show beside the building.
#[derive(Clone, Copy, Default)]
pub struct PlanOverlays<'a> {
    /// The reach to shade, with the place that it was found from.
    pub reach: Option<(&'a Reach, Vec3)>,
    /// With a daylight study, each storey has a sheet for each measure, and no tags or chains.
    pub daylight: Option<&'a DaylightStudy>,
}

pub fn draw_all(
    model: &ArrangedModel,
    options: &SheetOptions,
    overlays: &PlanOverlays,
    turning_spaces: &[TurningSpace],
    progress: &Progress,
) -> Result<Vec<Sheet>> {
    let (world, building) = (&model.world, &model.world.scene.building);
    let survey = Survey::of(building);
    let openings = schedule::surveyed_openings(world, &survey);
    let existing = if overlays.daylight.is_none() { work::existing_world(model, progress)? } else { None };
    let old_openings = existing.as_ref().map(schedule::openings);
    let fit_of = |size| Fit::of(size, Vec2::splat(lettering::MARGIN), options.system, options.paper);

    let mut subject = Subject::of(world, world.wall_yaw(&building.rooms_bounds));
    let section_lines = planes::usual_sections(&subject, &survey);
    let size = subject.walled[1] - subject.walled[0];
    // A CAD program has no paper to fit, and its user wants the model's own axes.
    if options.format != DrawingFormat::Dxf && fit_of(size.yx()).is_better_than(fit_of(size)) {
        subject = Subject::of(world, subject.yaw + FRAC_PI_2);
    }
    let old_subject = existing.as_ref().map(|world| work::existing_subject(world, subject.yaw));
    let old = old_subject.as_ref().zip(old_openings.as_deref());
    let is_shown = |&storey: &usize| {
        let is_studied = |study: &DaylightStudy| {
            study.rooms.keys().any(|&room| building.rooms[room].storey == Some(storey))
        };
        building.rooms.is_empty() || overlays.daylight.is_none_or(is_studied)
    };
    let plans = (0..building.storeys.len()).into_par_iter().filter(is_shown).map(|storey| {
        progress.advance_to(progress.fraction())?;
        let old = old.map(|(subject, openings)| Scheduled { subject, openings });
        Ok(Plan::of(
            Scheduled { subject: &subject, openings: &openings },
            old,
            storey,
            overlays.reach.map(|own| own.0),
        ))
    });
    let plans = plans.collect::<Result<Vec<_>>>()?;

    // The storeys lie over each other from sheet to sheet.
    let frame = corners_round(plans.iter().flat_map(lettering::frame_of)).unwrap_or(subject.walled);
    let whole =
        corners_round(plans.iter().flat_map(|plan| [plan.corners[0] + MARGIN, plan.corners[1] - MARGIN]));
    let fit = fit_of(frame[1] - frame[0]);
    let spill = Vec2::splat((lettering::MARGIN - 3.0) / fit.mm_per_metre());
    let frame = whole.map_or(frame, |[low, high]| [frame[0].min(low + spill), frame[1].max(high - spill)]);
    let fit = fit_of(frame[1] - frame[0]);
    let measures = overlays
        .daylight
        .map_or(vec![None], |study| DaylightMeasure::ALL.map(|own| Some((study, own))).to_vec());
    let title_block = TitleBlock::new(model, fit, options.system, plans.len() * measures.len())?;
    let (origin, measurements) = (fit.origin_for(frame), model.measurements());
    let zero = DQuat::from_rotation_y(-f64::from(subject.yaw)) * building.origin;

    let mut sheets = Vec::new();
    for (plan, &daylight) in plans.iter().flat_map(|plan| measures.iter().map(move |own| (plan, own))) {
        progress.advance_to(
            progress.fraction().max(sheets.len() as f32 / (plans.len() * measures.len()) as f32),
        )?;
        let lettering = Lettering {
            subject: &subject,
            plan,
            system: options.system,
            origin,
            mm_per_metre: fit.mm_per_metre(),
            area: fit.paper.drawing_area(),
        };
        let mut canvas = Canvas::new(fit.paper.size())?;
        title_block.draw(&mut canvas, &caption(&lettering, sheets.len() + 1, options, overlays, daylight));
        draw_shapes(&mut canvas, &lettering, daylight);
        let voids = lettering.draw_voids(&mut canvas);
        lettering.draw_turning_circles(&mut canvas, turning_spaces);
        if daylight.is_some() {
            lettering.draw_dimensions(&mut canvas, None);
        } else {
            lettering.draw_dimensions(&mut canvas, Some(&openings));
            lettering.draw_section_marks(&mut canvas, &section_lines);
            lettering.draw_measurements(&mut canvas, &measurements);
        }
        lettering.write_access(&mut canvas, overlays.reach.map(|own| own.1));
        lettering.write_stairs(&mut canvas);
        lettering.write_rooms(&mut canvas, daylight, turning_spaces);
        if daylight.is_none() {
            lettering.write_tags(&mut canvas, &openings, old.map(|own| own.1));
            lettering.write_voids(&mut canvas, &voids);
            lettering.write_levels(&mut canvas);
            lettering.write_furniture(&mut canvas);
        }
        let is_sun = daylight.is_some_and(|(_, measure)| measure == DaylightMeasure::SunHours);
        sheets.push(Sheet {
            id: format!("level-{}{}", plan.storey + 1, if is_sun { "-sun" } else { "" }),
            size: fit.paper.size(),
            marks: canvas.marks,
            mm_per_metre: fit.mm_per_metre(),
            datum: (origin, dvec2(zero.x, -zero.z)),
        });
    }
    Ok(sheets)
}

/// The false colours go over what lies below the cut, and under the walls.
fn draw_shapes(
    canvas: &mut Canvas,
    lettering: &Lettering,
    daylight: Option<(&DaylightStudy, DaylightMeasure)>,
) {
    let shapes = &lettering.plan.shapes;
    let cut = shapes
        .iter()
        .rposition(|own| matches!(own.layer, Layer::Floor | Layer::Furniture))
        .map_or(0, |last| last + 1);
    let draw = |canvas: &mut Canvas, shapes: &[Shape]| {
        shapes.iter().for_each(|own| canvas.draw(own.layer, mapped(&own.lines, |at| lettering.on_paper(at))));
    };
    draw(canvas, &shapes[..cut]);
    if let Some((study, measure)) = daylight {
        for (_, colour) in measure.legend() {
            let cells = lettering.rooms().filter_map(|(index, _)| study.rooms.get(&index)).flat_map(|room| {
                room.cells
                    .iter()
                    .filter(|cell| measure.colour_of(cell) == colour)
                    .map(|cell| room.corners_of(cell))
            });
            let lines =
                cells.map(|corners| corners.map(|corner| lettering.place_of(corner)).to_vec()).collect();
            canvas.marks.push(Mark::Swatch(Shape { lines, layer: Layer::Daylight }, colour));
        }
    }
    draw(canvas, &shapes[cut..]);
}

fn caption(
    &Lettering { subject, plan, system, .. }: &Lettering,
    number: usize,
    options: &SheetOptions,
    overlays: &PlanOverlays,
    daylight: Option<(&DaylightStudy, DaylightMeasure)>,
) -> Caption {
    let building = &subject.world.scene.building;
    let storey = &building.storeys[plan.storey];
    let units = match system {
        UnitSystem::Metric => {
            "Dimensions are in millimetres, and levels and rooms' greatest sizes in metres. "
        }
        UnitSystem::Imperial => "",
    };
    let mut notes = match daylight {
        Some((study, _)) => study.assumptions().to_vec(),
        None => vec![format!(
            "Cut {} above the floor. {units}A tag gives the hole's width and height. FFL is the finished floor's level. \
            Drawn from the model: check on site.",
            system.length(CUT_HEIGHT),
        )],
    };
    let has_work = plan.shapes.iter().any(|own| matches!(own.layer, Layer::NewWork | Layer::Demolished));
    notes.extend(has_work.then(|| work::NOTE.into()));
    notes.extend(overlays.reach.map(|(reach, _)| {
        let (body, area) = (reach.body, system.area(reach.area()));
        let circles = match body.name == Body::WHEELCHAIR.name {
            true => format!("Circles: {} of clear floor to turn in. ", system.length(TURNING_DIAMETER)),
            false => String::new(),
        };
        format!(
            "Shaded: the {area} that can be reached from the dot ({}: {} wide, steps up to {}). Red bars: the gaps and \
            steps that are in the way. {circles}This is an aid, not a check against any building code.",
            body.name,
            system.length(2.0 * body.radius),
            system.length(body.step_height)
        )
    }));
    let level = level_figure(building.to_scene(Vec3::Y * storey.elevation).y, system);
    Caption {
        drawing: format!("{}, at {level}", storey.name),
        number,
        key: Key::North(plan.place_of(Vec3::NEG_Z.rotate_y((options.north as f32).to_radians()))),
        legend: daylight.map(|(_, measure)| measure),
        notes,
    }
}
