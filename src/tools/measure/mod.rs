//! The tape, which measures between points, across a room or round an area.

use anyhow::{Context, Result};
use egui::Color32;
use glam::Vec3;
use lucide_icons::Icon;
use winit::keyboard::KeyCode;

use super::{settings, undo};
use crate::layout::{Measurement, MeasurementId, new_id};
use crate::length;
use crate::math::forward;
use crate::sim::tape::{SnapKind, TapeMeasure, TapeMode, area_within, sides_of};
use crate::sim::{MOUSE, PointerMode};
use crate::ui::labels::Label;
use crate::ui::rows::{Rows, choice, pointer_choice};
use crate::ui::theme::{ACCENT, ALLOWED, CARD, TEXT};
use crate::ui::{
    Action, ActionRow, Annotator, Effect, Group, Hint, Page, PointerTool, Tool, UiContext, Workspace,
};
use crate::walkthrough::Visit;

const MEASUREMENT_COLOUR: Color32 = Color32::from_rgb(36, 132, 255);
/// A measurement this near to the ray is pointed at, in radians.
const POINTING_TOLERANCE: f32 = 0.06;
/// How many pieces a measurement is cut into, to find how near the ray comes to it.
const POINTING_SAMPLES: u8 = 32;

// The key takes up the tape alone, and the toolbar opens its page too.
static ACTIONS: &[ActionRow] = &[
    ActionRow::new("measure", "Measure", &[KeyCode::KeyT], Effect::Run(|| Action::toggle_pointer(&TAPE)))
        .in_review(),
    ActionRow::new("measure", "Measure", &[], Effect::Toggle(&PAGE))
        .in_review()
        .in_toolbar(Group::Check, Icon::Ruler, "Measure", "Measure a length, a room or an area")
        .in_menu("Measure"),
];

pub static TAPE: PointerTool = PointerTool::new(
    "tape",
    PointerMode::Aim,
    "Pull the trigger at each end. The grip on a wall or floor measures the room.",
);
static SPAN: PointerTool = PointerTool {
    family: "tape",
    ..PointerTool::new(
        "span",
        PointerMode::Aim,
        "Pull the trigger on a wall for the room's width, or on the floor for its height.",
    )
};

pub static AREA: PointerTool = PointerTool {
    family: "tape",
    ..PointerTool::new(
        "area",
        PointerMode::Aim,
        "Pull the trigger at each corner, and at the first one again.",
    )
};

static PAGE: Page = Page { pointer: Some(&TAPE), ..Page::new(show) };

#[derive(Default)]
pub struct Measure {
    tape: TapeMeasure,
    /// The pointer tool that was in hand in the last frame.
    last_pointer: &'static str,
}

impl Tool for Measure {
    fn actions(&self) -> &'static [ActionRow] {
        ACTIONS
    }

    fn update(&mut self, workspace: &mut Workspace) -> Result<()> {
        let pointer = workspace.pointer();
        if std::mem::replace(&mut self.last_pointer, pointer.name) != pointer.name
            || workspace.has_new_building()
        {
            self.tape = TapeMeasure::default();
        }
        if has_tape_out(workspace) {
            let modes = [(&SPAN, TapeMode::Span), (&AREA, TapeMode::Area)];
            let mode = modes.into_iter().find(|own| own.0 == pointer).map_or(TapeMode::Line, |own| own.1);
            self.tape.update(workspace.visitor().aim, workspace.walkthrough.world(), mode);
        }
        workspace.interface.is_busy = !self.tape.points.is_empty();
        let Some(corners) = self.tape.finished.take() else { return Ok(()) };
        let saved = Vec::from_iter(corners.iter().map(|&corner| workspace.visit().frame().to_layout(corner)));
        workspace.visit_mut().edit("measuring", |layout| {
            let line = Measurement::line(new_id(), saved[0], saved[1]);
            layout.shown_mut().measurements.put(Measurement { back_by: saved[2..].to_vec(), ..line });
            Ok(())
        })?;
        // A headset shows the figure on the measurement itself, and a card would hide it.
        if !workspace.visitor().in_vr() {
            let units = workspace.settings.units;
            workspace.reply(match corners[..] {
                [from, to] => units.length(from.distance(to)),
                _ => units.quantity(length::Measure::Area, area_within(&corners).0.into()),
            });
        }
        Ok(())
    }

    fn annotate(&mut self, annotator: &mut Annotator) {
        for ends in annotator.snapshot.frame.measurements(annotator.snapshot.layout) {
            annotator.length(ends, [MEASUREMENT_COLOUR, TEXT], 0.004);
        }
        self.tape.preview.into_iter().for_each(|ends| annotator.length(ends, [ACCENT; 2], 0.003));
        self.tape.points.iter().for_each(|&point| annotator.strokes.dot(point, [0.0, 0.014], ACCENT));
        self.tape.points.windows(2).for_each(|ends| annotator.length([ends[0], ends[1]], [ACCENT; 2], 0.003));
        let areas =
            annotator.snapshot.layout.shown().measurements.iter().filter(|own| !own.back_by.is_empty());
        for corners in Vec::from_iter(areas.filter_map(|own| annotator.snapshot.frame.corners(own))) {
            let (area, at) = area_within(&corners);
            let text = annotator.settings.units.quantity(length::Measure::Area, area.into());
            annotator.labels.extend(annotator.is_in_sight(at).then_some(Label { at, text, colour: ALLOWED }));
        }
        if let Some(cursor) = self.tape.cursor {
            // A corner gets the boldest mark, and a face the faintest.
            let (size, colour) = match cursor.kind {
                SnapKind::Corner => (0.034, ALLOWED),
                SnapKind::Edge => (0.024, ALLOWED),
                SnapKind::Face => (0.016, ACCENT),
            };
            annotator.strokes.dot(cursor.point, [size - 0.009, size + 0.003], CARD);
            annotator.strokes.dot(cursor.point, [size - 0.006, size], colour);
        }
    }

    fn hint(&self, state: &UiContext) -> Option<Hint> {
        let visitor = state.snapshot.visitor;
        let advice = match () {
            () if visitor.draggers[MOUSE].pointer.is_none()
                || (visitor.dollhouse.is_some() && visitor.aim.is_none())
                || visitor.obstruction.is_some() =>
            {
                return None;
            }
            () if *state.pointer == AREA => "click each corner, and then the first again  ·  Esc drops it",
            () if !self.tape.points.is_empty() => "click the other end  ·  Esc drops it",
            () if *state.pointer == TAPE => {
                "click a point  ·  right-click a wall or floor for the room  ·  <hide> removes  ·  <measure> ends"
            }
            () if *state.pointer == SPAN => {
                "click a wall for the width, or a floor for the height  ·  <measure> ends"
            }
            () => return None,
        };
        Some(("Measuring".into(), advice))
    }

    fn go_back(&mut self, _: &mut Workspace) -> bool {
        !std::mem::take(&mut self.tape.points).is_empty()
    }
}

pub fn has_tape_out(workspace: &Workspace) -> bool {
    workspace.pointer().family == TAPE.family
}

/// Removes the measurement that is pointed at, or else the newest.
pub fn remove_pointed_at() -> Action {
    Action::answering(|visit| remove(visit, pointed_at(visit)))
}

pub fn remove_last() -> Action {
    Action::answering(|visit| remove(visit, None))
}

pub fn clear() -> Action {
    let clear = Action::edit("clearing the measurements", |layout| {
        layout.shown_mut().measurements.clear();
        Ok(())
    });
    clear.then(Action::say("The measurements are cleared.".into()))
}

fn remove(visit: &mut Visit, id: Option<MeasurementId>) -> Result<String> {
    let newest = visit.layout().shown().measurements.iter().next_back().map(|line| line.id.clone());
    let id = id.or(newest).context("There is no measurement to remove")?;
    visit.edit("removing a measurement", |layout| {
        layout.shown_mut().measurements.remove(&id);
        Ok("The measurement is removed.".into())
    })
}

fn pointed_at(visit: &Visit) -> Option<MeasurementId> {
    let (ray, frame) = (visit.sim.visitor.pointing(), visit.frame());
    let off_ray = |line: &Measurement| {
        let angle = |point: Vec3| (point - ray.translation).angle_between(forward(&ray));
        let along = sides_of(&frame.corners(line)?).into_iter().flat_map(|[from, to]| {
            (0..=POINTING_SAMPLES).map(move |i| from.lerp(to, f32::from(i) / f32::from(POINTING_SAMPLES)))
        });
        along.map(angle).reduce(f32::min).filter(|&angle| angle < POINTING_TOLERANCE)
    };
    let near = visit.layout().shown().measurements.iter().filter_map(|line| Some((off_ray(line)?, line)));
    near.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, line)| line.id.clone())
}

fn show(rows: &mut Rows, state: &UiContext) {
    let has_any = !state.snapshot.layout.shown().measurements.is_empty();
    rows.caption("Measure");
    rows.row([
        pointer_choice("Point to point", &TAPE, state.pointer),
        pointer_choice("Across a room", &SPAN, state.pointer),
    ]);
    rows.row([pointer_choice("Round an area", &AREA, state.pointer)]);
    rows.note(
        "Points snap to corners and edges. Across a room, a wall gives the width and a floor the height.",
    );
    rows.row([choice("Put the tape away", Action::take_up(&PointerTool::DRAG))
        .only_if(state.pointer.family == TAPE.family)]);
    rows.row(settings::units(state.settings));
    rows.row([
        choice("Remove last", remove_last()).only_if(has_any),
        choice("Clear all", clear()).only_if(has_any),
    ]);
    undo::buttons(rows, state);
    rows.back_to_main();
}
