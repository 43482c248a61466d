//! Walking, flying and the camera, and the interface of a review.

use lucide_icons::Icon;
use winit::keyboard::KeyCode;

use crate::platform::desktop::CursorMode;
use crate::sim::{Mode, Visitor};
use crate::ui::rows::{Rows, choice};
use crate::ui::{Action, ActionRow, Effect, Group, HelpRows, ModeInterface, Tool, UiContext, WindowRequest};

static ACTIONS: &[ActionRow] = &[
    ActionRow::new("ahead", "Forward", &[KeyCode::KeyW, KeyCode::ArrowUp], Effect::Hold),
    ActionRow::new("left", "Left", &[KeyCode::KeyA, KeyCode::ArrowLeft], Effect::Hold),
    ActionRow::new("back", "Back", &[KeyCode::KeyS, KeyCode::ArrowDown], Effect::Hold),
    ActionRow::new("right", "Right", &[KeyCode::KeyD, KeyCode::ArrowRight], Effect::Hold),
    ActionRow::new("jog", "Jog", &[KeyCode::ShiftLeft, KeyCode::ShiftRight], Effect::Hold),
    ActionRow::new("up", "Up", &[KeyCode::Space], Effect::Hold),
    ActionRow::new("down", "Down", &[KeyCode::KeyC], Effect::Hold),
    ActionRow::new("twist_left", "Turn it left", &[KeyCode::KeyQ], Effect::Hold),
    ActionRow::new("twist_right", "Turn it right", &[KeyCode::KeyE], Effect::Hold),
    ActionRow::new("walk", "Walk", &[], Effect::Run(start_walking)).in_review().in_toolbar(
        Group::Start,
        Icon::Footprints,
        "Walk",
        "Look with the mouse. Esc brings the toolbar back",
    ),
    ActionRow::new("fly", "Fly", &[KeyCode::KeyF], Effect::Run(toggle_flight)),
    ActionRow::new("view", "Third person", &[KeyCode::KeyV], Effect::Run(toggle_view)),
    ActionRow::new(
        "further",
        "Follow further",
        &[KeyCode::Equal, KeyCode::NumpadAdd],
        Effect::Repeat(|| zoom(1)),
    ),
    ActionRow::new(
        "closer",
        "Follow closer",
        &[KeyCode::Minus, KeyCode::NumpadSubtract],
        Effect::Repeat(|| zoom(-1)),
    ),
    ActionRow::new("step_through", "Step through", &[KeyCode::KeyG], Effect::Run(step_through)),
];

static REVIEW: ModeInterface =
    ModeInterface { mode: Mode::Review, help: WALKING, help_in_vr: WALKING_IN_VR, cursor, camera_rows };

const WALKING: HelpRows = &[
    ("<ahead> <left> <back> <right>", "Walk; <jog> jogs, <fly> flies"),
    ("Mouse", "Look; Esc brings the toolbar back"),
    ("Left button", "Drag a thing; Esc puts it back"),
    ("Right button", "Turn it where it stands"),
    ("Wheel, <twist_left>, <twist_right>", "Push, pull and twist as you drag"),
    ("<slide>", "Slide furniture along the floor"),
    ("<duplicate>, <hide>, <add>", "Duplicate, hide, add a model"),
    ("<undo>, <redo>", "Undo, redo"),
    ("<measure>", "Measure"),
    ("<build>", "Change walls, doors and windows"),
    ("<dollhouse>, <plan_view>, <plan>", "Dollhouse, plan, corner map"),
    ("<next_body>, <reach>", "Be someone else; shade their reach"),
    ("<view>", "See yourself; <further> and <closer> set how far"),
    ("<step_through>", "Step through a door that stays shut"),
    ("<mark>", "Make a thing movable, or fix it"),
];
const WALKING_IN_VR: HelpRows = &[
    ("Left stick", "Walk"),
    ("Right stick", "Forward teleports; sideways turns"),
    ("Trigger", "Drag a thing; its stick pushes and twists"),
    ("Grip", "Turn it, or take it if you touch it"),
    ("Right B", "See yourself"),
    ("Right A", "Step through a door that stays shut"),
    ("Left lower button", "Make a thing movable, or fix it"),
];

#[derive(Default)]
pub struct Walking;

impl Tool for Walking {
    fn actions(&self) -> &'static [ActionRow] {
        ACTIONS
    }

    fn mode(&self) -> Option<&'static ModeInterface> {
        Some(&REVIEW)
    }
}

/// Closes whatever is open, and captures the mouse.
fn start_walking() -> Action {
    Action::sure(|workspace| {
        workspace.close_menu();
        workspace.interface.dismiss_help();
        workspace.window.requests.push(WindowRequest::TakeMouse);
        if workspace.visitor().dollhouse.is_some() {
            workspace.actor().toggle_dollhouse();
        }
    })
}

pub fn toggle_flight() -> Action {
    Action::sure(|workspace| workspace.visitor_mut().toggle_flight())
}

/// Changes between first and third person.
pub fn toggle_view() -> Action {
    Action::sure(|workspace| workspace.visitor_mut().toggle_view())
}

/// Moves the camera out by this many steps, or in.
fn zoom(steps: i8) -> Action {
    Action::sure(move |workspace| workspace.visitor_mut().zoom(steps.into()))
}

pub fn step_through() -> Action {
    Action::sure(|workspace| workspace.actor().step_through())
}

fn cursor(visitor: &Visitor, has_panel: bool) -> CursorMode {
    if visitor.dollhouse.is_none() && !has_panel { CursorMode::Capture } else { CursorMode::Point }
}

pub fn camera_rows(rows: &mut Rows, state: &UiContext) {
    let visitor = state.snapshot.visitor;
    rows.row([
        choice("Third person", toggle_view()).on(visitor.camera.is_third_person),
        choice("Fly", toggle_flight()).on(visitor.is_flying()),
    ]);
    rows.stepper("Follow", format!("Follow at {:.1} m", visitor.camera.follow_distance), zoom);
}

/// The labels are those of the first person and of the third.
pub fn view_row(rows: &mut Rows, state: &UiContext, labels: [&str; 2]) {
    rows.row(labels.into_iter().zip([false, true]).map(|(label, is_third)| {
        let is_on = state.snapshot.visitor.camera.is_third_person == is_third;
        choice(label, if is_on { Action::sure(|_| {}) } else { toggle_view() }).on(is_on)
    }));
}
