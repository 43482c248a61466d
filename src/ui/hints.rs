//! The line at the bottom of the window. Keys are written as for [`crate::settings::Bindings::expand`].

use super::context::UiContext;
use super::page::Page;
use crate::length::UnitSystem;
use crate::sim::hockey::HockeyRole;
use crate::sim::{Game, MOUSE, Obstruction, Tool};

/// In characters.
const MAX_NAME_LENGTH: usize = 40;

/// What the person is dealing with, and what they can do next.
pub fn hint(state: &UiContext) -> Option<(String, &'static str)> {
    let (snapshot, mouse) = (state.snapshot, &state.snapshot.visitor.draggers[MOUSE]);
    let name = |object: usize| {
        let name = &snapshot.world.scene.object(object).name;
        let shown: String = name.chars().filter(|c| !c.is_control()).take(MAX_NAME_LENGTH).collect();
        if name.chars().count() > MAX_NAME_LENGTH { shown + "…" } else { shown }
    };
    let slides = snapshot.visitor.tool.slides() || snapshot.visitor.dollhouse.is_some();
    Some(match (mouse.held(), mouse.hovered()) {
        _ if state.snapshot.visitor.in_vr() => ("In VR".into(), "<vr> comes back to the desk"),
        _ if let Some(leader) = snapshot.others.iter().find(|other| Some(other.id) == snapshot.followed) => {
            (format!("Following {}", leader.name), "walk or look round to stop")
        }
        _ if matches!(snapshot.game, Some(Game::Hockey(hockey)) if hockey.role == HockeyRole::Spectator) => {
            ("Watching".into(), "the host plays the first guest")
        }
        (None, _) if matches!(snapshot.game, Some(Game::Hockey(_))) => {
            ("Drag the red mallet".into(), "first to 7 wins")
        }
        _ if matches!(snapshot.game, Some(Game::Hockey(_))) => return None,
        (held, target) if let Some(Game::Rink(rink)) = snapshot.game => match (held, target) {
            (Some(car), _) => (name(car), "let go to drop it  ·  Esc puts it back"),
            (_, Some(car)) => (name(car), "left button lifts it"),
            _ if rink.is_driven() => return None,
            _ if snapshot.visitor.is_riding() => (
                name(rink.chosen_object()),
                "<ahead> <left> <back> <right> drives  ·  <dollhouse> changes car  ·  <view> gets out",
            ),
            _ => (
                name(rink.chosen_object()),
                "<view> rides it  ·  <dollhouse> picks another  ·  drag to orbit",
            ),
        },
        _ if snapshot.visitor.tool == Tool::Paint => {
            ("Finishes".into(), "click a floor, a wall or a piece  ·  <undo> undoes")
        }
        _ if snapshot.visitor.tool == Tool::Note => ("A new note".into(), "click what it is about"),
        (None, None) if snapshot.visitor.tool == Tool::Select => {
            ("Selecting".into(), "click anything  ·  Shift adds  ·  the right button looks round")
        }
        (None, None) if let Some(dollhouse) = &snapshot.visitor.dollhouse => (
            snapshot.world.scene.building.storeys
                [dollhouse.cuts.storey(&snapshot.world.scene.building.storeys)]
            .name
            .clone(),
            "click to go there  ·  drag to orbit  ·  drag furniture to move it  ·  <dollhouse> leaves",
        ),
        (None, _) if let Some(obstruction) = snapshot.visitor.obstruction => (
            describe(obstruction, state.settings.units),
            if snapshot.visitor.could_step_through {
                "<step_through> steps through it"
            } else {
                "<fly> flies"
            },
        ),
        _ if mouse.pointer.is_none() && state.interface.page().is_some_and(|page| page != Page::Start) => {
            return None;
        }
        _ if mouse.pointer.is_none() => ("Click to look around".into(), "<help> shows the controls"),
        _ if snapshot.visitor.tape.from.is_some() => {
            ("Measuring".into(), "click the other end  ·  Esc drops it")
        }
        _ if snapshot.visitor.tool == Tool::Tape => (
            "Measuring".into(),
            "click a point  ·  right-click a wall or floor for the room  ·  <hide> removes  ·  <measure> ends",
        ),
        _ if snapshot.visitor.tool == Tool::Span => {
            ("Measuring".into(), "click a wall for the width, or a floor for the height  ·  <measure> ends")
        }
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
        (_, Some(target)) if !state.has_mouse => {
            (name(target), "left button drags  ·  right button looks round")
        }
        (_, Some(target)) => (name(target), "left button drags  ·  right button turns  ·  <slide> slides"),
        _ if snapshot.visitor.could_step_through => ("In the way?".into(), "<step_through> steps through it"),
        _ if snapshot.visitor.is_flying() => ("Flying".into(), "<up> up  ·  <down> down  ·  <fly> lands"),
        _ if snapshot.visitor.tool == Tool::Slide => {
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
