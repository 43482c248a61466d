//! The line at the bottom of the window. Keys are written as for [`crate::settings::Bindings::expand`].

use super::UiContext;
use crate::length::UnitSystem;
use crate::model::ObjectId;
use crate::sim::{MOUSE, Mode, Obstruction, PointerMode};

/// A hint shows this many characters of a name.
const MAX_NAME_LENGTH: usize = 40;

/// What the person is dealing with, and what they can do next.
pub type Hint = (String, &'static str);

pub fn object_name(state: &UiContext, object: ObjectId) -> String {
    let name = &state.snapshot.world.scene.object(object).name;
    let shown: String = name.chars().filter(|c| !c.is_control()).take(MAX_NAME_LENGTH).collect();
    if name.chars().count() > MAX_NAME_LENGTH { shown + "…" } else { shown }
}

/// The first tool that has a hint gives it. The hints here are for walking and dragging.
pub fn hint(state: &UiContext) -> Option<Hint> {
    let (snapshot, mouse) = (state.snapshot, &state.snapshot.visitor.draggers[MOUSE]);
    let name = |object| object_name(state, object);
    let slides = state.pointer.mode.slides() || snapshot.visitor.dollhouse.is_some();
    Some(match (mouse.held(), mouse.hovered()) {
        _ if state.snapshot.visitor.in_vr() => ("In VR".into(), "<vr> comes back to the desk"),
        _ if let Some(leader) = snapshot.others.iter().find(|other| Some(other.id) == snapshot.followed) => {
            (format!("Following {}", leader.name), "walk or look round to stop")
        }
        _ if let Some(hint) = state.tools.iter().find_map(|tool| tool.hint(state)) => hint,
        _ if snapshot.mode != Mode::Review => return None,
        (None, _) if let Some(obstruction) = snapshot.visitor.obstruction => (
            describe(obstruction, state.settings.units),
            if snapshot.visitor.could_step_through {
                "<step_through> steps through it"
            } else {
                "<fly> flies"
            },
        ),
        _ if mouse.pointer.is_none() && state.interface.has_panel() => {
            return None;
        }
        _ if mouse.pointer.is_none() => ("Click to look around".into(), "<help> shows the controls"),
        (Some(held), _) if slides => {
            (name(held), "<twist_left>, <twist_right> or the wheel turns it by 15°  ·  Esc puts it back")
        }
        (_, Some(target)) if slides => (
            name(target),
            "left button slides  ·  <duplicate> duplicates  ·  <hide> hides  ·  <reset> resets",
        ),
        (Some(held), _) if mouse.is_rotating() => {
            (name(held), "move the mouse to roll it  ·  Esc puts it back")
        }
        (Some(held), _) => (
            name(held),
            "wheel pushes and pulls  ·  <twist_left> and <twist_right> twist  ·  Esc puts it back",
        ),
        (_, Some(target)) if !state.window.has_mouse => {
            (name(target), "left button drags  ·  right button looks round")
        }
        (_, Some(target)) => (name(target), "left button drags  ·  right button turns  ·  <slide> slides"),
        _ if snapshot.visitor.could_step_through => ("In the way?".into(), "<step_through> steps through it"),
        _ if snapshot.visitor.is_flying() => ("Flying".into(), "<up> up  ·  <down> down  ·  <fly> lands"),
        _ if state.pointer.mode == PointerMode::Slide => {
            ("Sliding furniture".into(), "<add> adds a model  ·  <undo> undoes  ·  <slide> ends")
        }
        _ => return None,
    })
}

fn describe(obstruction: Obstruction, units: UnitSystem) -> String {
    match obstruction {
        Obstruction::Step { rise } => format!("Too high: a step of {}", units.length(rise)),
        Obstruction::Slope { degrees } => format!("Too steep: a slope of {degrees:.0}°"),
        Obstruction::Headroom { height } => format!("Too low: {} of headroom", units.length(height)),
        Obstruction::Gap { width } => format!("Too narrow: a gap of {}", units.length(width)),
    }
}
