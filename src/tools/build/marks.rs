//! Shows what is pointed at and selected, and what a gesture would build.

use egui::Color32;
use glam::Vec3;

use super::aiming::Subject;
use super::gestures::Preview;
use crate::arrange::edited_building;
use crate::math::{edges, on_ground};
use crate::remodel::shape::Zone;
use crate::ui::Annotator;
use crate::ui::labels::Label;
use crate::ui::theme::{ACCENT, ALLOWED, CARD, IDLE};

/// A mark stands this many metres off what it is round.
const STANDOFF: f32 = 0.008;

pub fn draw(annotator: &mut Annotator, selected: Option<&Subject>, preview: &Preview) {
    let snapshot = annotator.snapshot;
    if !snapshot.arrangement.remodeller().is_surveyed() {
        return;
    }
    let hovered = preview
        .hovered
        .as_ref()
        .filter(|own| own.room.is_none() && selected.is_none_or(|selected| selected.id != own.id));
    for (subject, colour) in [(hovered, IDLE), (selected, ACCENT)] {
        subject.into_iter().for_each(|subject| mark(annotator, subject, colour));
    }
    preview.ghosts.iter().for_each(|ghost| draw_box(annotator, ghost, ALLOWED, 0.25));
    for ends in
        preview.dimensions.iter().map(|ends| ends.map(|end| in_plan(annotator, end))).collect::<Vec<_>>()
    {
        annotator.on_top.line(ends, [ACCENT; 2], 0.003);
        let text = annotator.settings.units.length(ends[0].distance(ends[1]));
        annotator.labels.push(Label { at: ends[0].midpoint(ends[1]) + Vec3::Y * 0.1, text, colour: ACCENT });
    }
    if let Some(cursor) = preview.cursor {
        let (at, size) = (in_plan(annotator, cursor.point), if cursor.is_joined { 0.03 } else { 0.016 });
        cursor
            .guide
            .into_iter()
            .for_each(|corner| annotator.on_top.line([corner.with_y(at.y), at], [IDLE; 2], 0.001));
        annotator.on_top.dot(at, [(size - 0.009f32).max(0.0), size + 0.003], CARD);
        annotator.on_top.dot(at, [size - 0.006, size], if cursor.is_joined { ALLOWED } else { ACCENT });
    }
}

/// The plan is to scale at its cut, so its marks are drawn there.
fn in_plan(annotator: &Annotator, point: Vec3) -> Vec3 {
    let plan = annotator.snapshot.visitor.dollhouse.as_ref().filter(|own| own.plan.is_some());
    plan.map_or(point, |own| point.with_y(own.cuts.height))
}

fn mark(annotator: &mut Annotator, subject: &Subject, colour: Color32) {
    let (world, id) = (annotator.snapshot.world, &subject.id);
    let building = edited_building(world, annotator.snapshot.arrangement);
    if let Some(room) = building.model.rooms.iter().find(|room| Some(&room.id) == subject.room.as_ref()) {
        return room.floor.iter().for_each(|own| {
            annotator.shading.face(&own.map(|at| at + Vec3::Y * 0.06), colour.gamma_multiply(0.25))
        });
    }
    let of_element = || {
        Some(Zone {
            along: Vec3::X,
            bounds: world.element_bounds(*world.elements_with(std::slice::from_ref(id)).first()?)?,
        })
    };
    let zone = building
        .survey
        .opening(id)
        .map(|own| own.zone)
        .or_else(|| building.survey.wall(id).map(|own| own.zone));
    match zone {
        Some(zone) => draw_box(annotator, &zone, colour, 0.2),
        // The box round the ground, or round a whole floor, would only be in the way.
        None => of_element()
            .filter(|own| colour == ACCENT || own.size().max_element() < 5.0)
            .into_iter()
            .for_each(|own| draw_box(annotator, &own, colour, 0.0)),
    }
}

/// What is cut open is marked up to the cut, and over its cap.
fn draw_box(annotator: &mut Annotator, zone: &Zone, colour: Color32, opacity: f32) {
    let (zone, cut) = (zone.grown(Vec3::splat(STANDOFF)), annotator.section_box.map(|own| own.maxs.y));
    let is_plan = annotator.snapshot.visitor.plan_camera().is_some();
    let [bottom, top] =
        zone.limits(1).map(|height| cut.map_or(height, |cut| if is_plan { cut } else { height.min(cut) }));
    let [low, high] =
        [bottom, top].map(|height| zone.outline().map(|corner| on_ground(corner).with_y(height)));
    // A ghost may be behind the very wall that it stands for.
    let strokes =
        if cut.is_some() || colour == ALLOWED { &mut annotator.on_top } else { &mut annotator.strokes };
    strokes.face(&high, colour.gamma_multiply(if is_plan { (2.0 * opacity).min(0.8) } else { opacity }));
    for ((a, b), (c, d)) in edges(&low).zip(edges(&high)) {
        strokes.face(&[a, b, d, c], colour.gamma_multiply(opacity));
        [[a, b], [c, d], [a, c]].into_iter().for_each(|ends| strokes.line(ends, [colour; 2], 0.004));
    }
}
