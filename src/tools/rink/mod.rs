//! The interface of the bumper-car rink.

use anyhow::Context;
use serde_json::{Map, Value};
use winit::keyboard::KeyCode;

use super::walking;
use crate::platform::desktop::CursorMode;
use crate::sim::{Game, GameKind, MOUSE, Mode, Visitor};
use crate::ui::rows::{Rows, choice};
use crate::ui::{Action, ActionRow, Effect, HelpRows, Hint, ModeInterface, Tool, UiContext, object_name};
use crate::walkthrough::Snapshot;

const MODE: Mode = Mode::Game(GameKind::Rink);

// The rink has no dollhouse, so that key is free here.
static ACTIONS: &[ActionRow] =
    &[ActionRow::new("dollhouse", "Next car", &[KeyCode::Tab], Effect::Run(next_car)).only_in(MODE)];

static INTERFACE: ModeInterface =
    ModeInterface { mode: MODE, help: RINK, help_in_vr: RINK_IN_VR, cursor, camera_rows };

const RINK: HelpRows = &[
    ("Mouse", "Drag the floor to orbit"),
    ("Left button", "Lift a car, and drop it"),
    ("<further> and <closer>", "Further or closer"),
    ("<view>", "Ride a car, or get out"),
    ("<dollhouse>", "Pick another car"),
    ("<ahead> <left> <back> <right>", "Drive the car you ride"),
];
const RINK_IN_VR: HelpRows =
    &[("Trigger", "Lift a car, and drop it"), ("Right B", "Ride a car, or get out"), ("Left stick", "Drive")];

#[derive(Default)]
pub struct Rink;

impl Tool for Rink {
    fn actions(&self) -> &'static [ActionRow] {
        ACTIONS
    }

    fn mode(&self) -> Option<&'static ModeInterface> {
        Some(&INTERFACE)
    }

    fn hint(&self, state: &UiContext) -> Option<Hint> {
        let Some(Game::Rink(rink)) = state.snapshot.game else { return None };
        let (visitor, chosen) = (state.snapshot.visitor, rink.chosen_object());
        let (car, advice) = match (visitor.draggers[MOUSE].held(), visitor.draggers[MOUSE].hovered()) {
            (Some(car), _) => (car, "let go to drop it  ·  Esc puts it back"),
            (_, Some(car)) => (car, "left button lifts it"),
            _ if rink.is_driven() => return None,
            _ if visitor.is_riding() => (
                chosen,
                "<ahead> <left> <back> <right> drives  ·  <dollhouse> changes car  ·  <view> gets out",
            ),
            _ => (chosen, "<view> rides it  ·  <dollhouse> picks another  ·  drag to orbit"),
        };
        Some((object_name(state, car), advice))
    }

    fn trace(&self, snapshot: &Snapshot, line: &mut Map<String, Value>) {
        if let Some(Game::Rink(rink)) = snapshot.game {
            line.insert("car".into(), snapshot.world.scene.object(rink.chosen_object()).name.clone().into());
        }
    }
}

fn next_car() -> Action {
    Action::sure(|workspace| workspace.actor().next_car())
}

/// Opens the rink again with its other shape of car.
pub fn swap_cars() -> Action {
    Action::new(|workspace| {
        let source = workspace.walkthrough.source().context("The rink is not open")?;
        workspace.walkthrough.reopen(&source.as_own().with_other_car())
    })
}

fn cursor(visitor: &Visitor, has_panel: bool) -> CursorMode {
    let is_on_something = visitor.draggers[MOUSE].hovered().or(visitor.draggers[MOUSE].held()).is_some();
    if has_panel { CursorMode::Interface } else { CursorMode::PointOrCapture { is_on_something } }
}

fn camera_rows(rows: &mut Rows, state: &UiContext) {
    walking::view_row(rows, state, ["Ride", "Watch"]);
    rows.row([choice("Next car", next_car()), choice("Other shape", swap_cars())]);
}
