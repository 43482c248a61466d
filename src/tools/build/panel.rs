//! The Build tool's pages.

use std::ops::RangeInclusive;

use glam::Vec3;

use super::aiming::Subject;
use super::gestures::Choices;
use super::{
    Build, CHANGE, OPENING, PAGE, SCALE, SHIFT, STAIR, STOREYS_PAGE, TRACING_PAGE, WALL, answer, edit,
    end_wall_at, name_room, tracing,
};
use crate::arrange::edited_building;
use crate::layout::{Construction, Flips, Hole, OpeningKind, StairTurn};
use crate::length::typed;
use crate::model::Room;
use crate::remodel::edits::{Edit, USUAL_WALL};
use crate::remodel::{Filling, Opening, Wall};
use crate::tools::{dollhouse, plan, undo};
use crate::ui::rows::{Rows, choice, link, pointer_choice};
use crate::ui::theme::{ACCENT, REFUSED};
use crate::ui::{Action, UiContext};

/// The names of the fields that are given the keyboard.
pub const LENGTH: &str = "Length";
pub const KNOWN_LENGTH: &str = "It is";
const SILLS: RangeInclusive<f64> = 0.0..=10.0;
const DISTANCES: RangeInclusive<f64> = -50.0..=50.0;
const ROOF_PITCH: f32 = 35.0;
const ROOM_NAMES: [[&str; 3]; 2] = [["Living room", "Kitchen", "Hall"], ["Bedroom", "Bathroom", "Office"]];

fn choose(change: impl Fn(&mut Choices) + Send + Sync + 'static) -> Action {
    Action::set(move |tool: &mut Build| change(&mut tool.choices))
}

fn choose_kind(kind: OpeningKind) -> Action {
    choose(move |choices| (choices.kind, choices.size) = (kind, kind.usual_size()))
}

/// A length with its buttons, which runs an action when it is changed.
fn length(
    rows: &mut Rows,
    state: &UiContext,
    name: &str,
    metres: f32,
    range: RangeInclusive<f64>,
    then: impl FnOnce(f32) -> Action,
) {
    let units = state.settings.units;
    let step = units.step(range == Construction::THICKNESSES);
    if let Some(new) = rows.length_stepper(name, metres, (range, step), units) {
        rows.act(then(new));
    }
}

pub fn show(rows: &mut Rows, state: &UiContext) {
    let tool = state.tool::<Build>();
    rows.caption("Build");
    if let Some((_, warning)) = &tool.question {
        rows.ui.add(egui::Label::new(egui::RichText::new(warning).color(ACCENT)).wrap());
        return rows.row([choice("Change it", answer(true)), choice("Leave it", answer(false))]);
    }
    let is_window = OpeningKind::WINDOWS.contains(&tool.choices.kind);
    let opening = |label, kind, is_chosen: bool| {
        let action = if is_chosen {
            Action::take_up(&OPENING)
        } else {
            choose_kind(kind).then(Action::take_up(&OPENING))
        };
        choice(label, action).on(is_chosen && *state.pointer == OPENING)
    };
    rows.row([
        pointer_choice("Change", &CHANGE, state.pointer).share(1.1),
        pointer_choice("Wall", &WALL, state.pointer).share(0.85),
        opening("Door", OpeningKind::Single, !is_window).share(0.85),
        opening("Window", OpeningKind::Casement, is_window).share(1.15),
    ]);
    let is_over = state.snapshot.visitor.dollhouse.is_some();
    rows.row([
        choice("From above", plan::toggle_view()).on(is_over).share(1.2),
        link("Storeys…", &STOREYS_PAGE),
        link("Trace…", &TRACING_PAGE).share(0.85),
    ]);
    if state.snapshot.world.scene.building.storeys.len() > 1 {
        dollhouse::storey_stepper(rows, state);
    }
    match &tool.selected {
        _ if *state.pointer == WALL => new_wall(rows, state),
        _ if *state.pointer == OPENING => new_opening(rows, state, is_window),
        Some(subject) if state.snapshot.arrangement.remodeller().is_surveyed() => {
            selection(rows, state, subject)
        }
        _ => rows.note(
            "Click a wall, a door or a window to change it, or drag it. Click a floor to name its room.",
        ),
    }
    if rows.is_in_hand && tool.readout.has_something() {
        show_readout(rows, state);
    }
    undo::buttons(rows, state);
    rows.back_to_main();
}

fn new_wall(rows: &mut Rows, state: &UiContext) {
    let (tool, units) = (state.tool::<Build>(), state.settings.units);
    let Choices { thickness, height, .. } = tool.choices;
    if tool.gesture.is_under_way()
        && let Some(text) = rows.field(LENGTH, "")
    {
        let typed = typed::read(&text, units, &Construction::WALL_LENGTHS);
        rows.act(
            typed.map_or_else(|why| Action::say(format!("{why}.")), |own| end_wall_at(own.metres as f32)),
        );
    }
    let is_usual = thickness.or(height).is_none();
    let toggle = choose(move |choices| {
        [choices.thickness, choices.height] = USUAL_WALL.map(|own| is_usual.then_some(own))
    });
    rows.row([choice("Choose its thickness and height", toggle).on(!is_usual)]);
    let Some((thickness, height)) = thickness.zip(height) else {
        return rows.note("Click each corner. A wall reaches the ceiling, and is thicker out of doors. A closed ring gets a floor and a ceiling.");
    };
    length(rows, state, "Thickness", thickness, Construction::THICKNESSES, |new| {
        choose(move |own| own.thickness = Some(new))
    });
    length(rows, state, "Height", height, Construction::HEIGHTS, |new| {
        choose(move |own| own.height = Some(new))
    });
}

fn new_opening(rows: &mut Rows, state: &UiContext, is_window: bool) {
    let Choices { kind, size, .. } = state.tool::<Build>().choices;
    let kinds = if is_window {
        OpeningKind::WINDOWS.to_vec()
    } else {
        [&OpeningKind::DOORS[..], &[OpeningKind::Plain]].concat()
    };
    let label = |own: OpeningKind| own.title().split(' ').next().unwrap_or_default();
    rows.row(kinds.into_iter().map(|own| {
        choice(label(own), choose_kind(own)).on(own == kind).share(label(own).len() as f32 + 4.0)
    }));
    let ranges = [("Width", Hole::SIDES), ("Height", Hole::SIDES), ("Sill", SILLS)];
    for (i, (name, range)) in
        ranges.into_iter().enumerate().take(if OpeningKind::DOORS.contains(&kind) { 2 } else { 3 })
    {
        length(rows, state, name, size[i], range, |new| choose(move |own| own.size[i] = new));
    }
}

fn selection(rows: &mut Rows, state: &UiContext, subject: &Subject) {
    let (world, id) = (state.snapshot.world, &subject.id);
    let building = edited_building(world, state.snapshot.arrangement);
    let element =
        world.elements_with(std::slice::from_ref(id)).pop().map(|own| world.scene.element(own).title());
    let room = building.model.rooms.iter().find(|room| Some(&room.id) == subject.room.as_ref());
    let remove = choice("Remove", edit(Edit::Remove(id.clone()))).colour(REFUSED);
    match (building.survey.opening(id), building.survey.wall(id)) {
        (Some(opening), _) => opening_rows(rows, state, opening, subject.front),
        (None, Some(wall)) => wall_rows(rows, state, wall, subject.front),
        (None, None) => {
            room.into_iter().for_each(|room| room_rows(rows, room));
            let Some(name) = element else { return };
            rows.caption(name);
        }
    }
    rows.row([remove]);
}

fn wall_rows(rows: &mut Rows, state: &UiContext, wall: &Wall, front: Vec3) {
    let (size, units, id) = (wall.zone.size(), state.settings.units, &wall.id);
    rows.line(&wall.name);
    if let Some(fault) = wall.fault {
        return rows.note(&format!("It {fault}, so it can only be removed."));
    }
    let [long, high, thick] = size.to_array().map(|side| units.length(side));
    let flag = wall.flag().map(|flag| format!(" It is {flag}.")).unwrap_or_default();
    rows.note(&format!("It is {long} long, {high} high and {thick} thick.{flag}"));
    let authored = state.snapshot.arrangement.remodeller().survey().wall(id);
    let pushed = authored.map_or(0.0, |was| (was.zone.centre() - wall.zone.centre()).dot(front));
    length(rows, state, "Push", pushed, DISTANCES, |new| {
        edit(Edit::PushWall { id: id.clone(), by: front * (pushed - new) })
    });
    if let Some(&Construction::Wall { thickness, height, .. }) =
        state.snapshot.layout.shown().built.get(id).map(|own| &own.is)
    {
        let [thickness, height] = [thickness, height].map(|own| own as f32);
        length(rows, state, "Thickness", thickness, Construction::THICKNESSES, |thickness| {
            edit(Edit::ResizeWall { id: id.clone(), thickness, height })
        });
        length(rows, state, "Height", height, Construction::HEIGHTS, |height| {
            edit(Edit::ResizeWall { id: id.clone(), thickness, height })
        });
    }
}

fn opening_rows(rows: &mut Rows, state: &UiContext, opening: &Opening, front: Vec3) {
    let (building, zone) = (edited_building(state.snapshot.world, state.snapshot.arrangement), &opening.zone);
    let change = |at, [width, height]: [Option<f32>; 2], flips| {
        edit(Edit::ChangeOpening { id: opening.id.clone(), at, width, height, flips })
    };
    let (still, foot) = (Flips::default(), zone.foot());
    rows.line(&opening.name);
    length(rows, state, "Width", zone.size().x, Hole::SIDES, |new| change(None, [Some(new), None], still));
    length(rows, state, "Height", zone.size().y, Hole::SIDES, |new| change(None, [None, Some(new)], still));
    if opening.filling != Filling::Door {
        let sill =
            (foot.y - building.model.storeys[building.model.storey_at(foot.y - 0.8)].elevation).max(0.0);
        length(rows, state, "Sill", sill, SILLS, |new| {
            change(Some(foot + Vec3::Y * (new - sill)), [None; 2], still)
        });
    }
    if let Some(wall) = building.survey.wall(&opening.wall) {
        let right = Vec3::Y.cross(front);
        let [own, of_wall] = [zone, &wall.zone].map(|own| own.foot().dot(right) - own.size().x / 2.0);
        length(rows, state, "From left", own - of_wall, DISTANCES, |new| {
            change(Some(foot + right * (new - own + of_wall)), [None; 2], still)
        });
    }
    if opening.filling == Filling::Door {
        rows.row([
            choice("Flip hinge", change(None, [None; 2], Flips { hinge: true, swing: false })),
            choice("Flip swing", change(None, [None; 2], Flips { hinge: false, swing: true })),
        ]);
    }
}

fn room_rows(rows: &mut Rows, room: &Room) {
    rows.text_field(&room.id.0, "Room", &room.name, |typed| name_room(room.id.clone(), typed.text));
    for names in ROOM_NAMES {
        rows.row(names.map(|name| {
            choice(name, name_room(room.id.clone(), name.into()))
                .on(room.name == name)
                .share(name.len() as f32 + 5.0)
        }));
    }
}

pub fn show_readout(rows: &mut Rows, state: &UiContext) {
    for [name, figures @ ..] in state.tool::<Build>().readout.lines(state.settings.units) {
        rows.caption(&name);
        rows.note(&figures.join("\n"));
    }
}

pub fn show_storeys(rows: &mut Rows, state: &UiContext) {
    let Choices { stair_width, turn, .. } = state.tool::<Build>().choices;
    rows.caption("Storeys");
    dollhouse::storey_stepper(rows, state);
    rows.row([choice(
        "Add a storey on top",
        edit(Edit::AddStorey)
            .then(Action::say("The storey has the same outside walls. Join it with a stair.".into())),
    )]);
    rows.caption("Stair");
    let turns = [
        ("Straight", StairTurn::Straight),
        ("Turns left", StairTurn::Left),
        ("Turns right", StairTurn::Right),
    ];
    rows.row(turns.map(|(label, own)| {
        choice(label, choose(move |choices| choices.turn = own).then(Action::take_up(&STAIR)))
            .on(own == turn && *state.pointer == STAIR)
    }));
    length(rows, state, "Width", stair_width, Construction::STAIR_WIDTHS, |new| {
        choose(move |own| own.stair_width = new)
    });
    rows.caption("Roof");
    let roof = state.snapshot.layout.shown().built.iter().find_map(|own| {
        if let Construction::Roof { pitch, .. } = own.is { Some((&own.id, pitch as f32)) } else { None }
    });
    let pitch = roof.map(|(_, pitch)| pitch);
    rows.row([
        choice("Flat", edit(Edit::AddRoof { pitch: 0.0 })).on(pitch == Some(0.0)),
        choice("Pitched", edit(Edit::AddRoof { pitch: ROOF_PITCH })).on(pitch > Some(0.0)),
        choice("None", roof.map_or(Action::sure(|_| {}), |(id, _)| edit(Edit::Remove(id.clone()))))
            .on(roof.is_none()),
    ]);
    if let Some(pitch) = pitch.filter(|&own| own > 0.0) {
        rows.stepper("Pitch", format!("{pitch:.0}°"), |step| {
            edit(Edit::AddRoof { pitch: (pitch + 5.0 * f32::from(step)).clamp(5.0, 60.0) })
        });
    }
    undo::buttons(rows, state);
    back(rows);
}

pub fn show_tracing(rows: &mut Rows, state: &UiContext) {
    let (tracing, units) = (&state.tool::<Build>().tracing, state.settings.units);
    rows.caption("Trace a plan");
    dollhouse::storey_stepper(rows, state);
    rows.row([choice("Choose a picture or a PDF…", tracing::FILE.ask())]);
    let Some(underlay) = tracing::underlay_in(state.snapshot) else {
        rows.note("It is laid on this storey's floor, and shows while you build.");
        return back(rows);
    };
    if tracing.pages() > 1 {
        let turned = |step: i8| {
            tracing::turn_to_page(underlay.page.saturating_add_signed(step.into()).clamp(1, tracing.pages()))
        };
        rows.stepper("Page", format!("Page {} of {}", underlay.page, tracing.pages()), turned);
    }
    rows.row([
        pointer_choice("Set its scale", &SCALE, state.pointer),
        pointer_choice("Move it", &SHIFT, state.pointer),
    ]);
    match tracing.measured {
        Some([from, to]) => {
            let known = rows
                .recall::<Option<([Vec3; 2], f32)>>("known length")
                .filter(|(ends, _)| *ends == [from, to]);
            let known = known.map_or((from.distance(to) * 10.0).round() / 10.0, |(_, own)| own);
            let typed = rows.length_field(KNOWN_LENGTH, known.into(), Construction::WALL_LENGTHS, units);
            typed.into_iter().for_each(|metres| rows.act(tracing::set_scale(metres)));
            let range = f64::from(from.distance(to)) / 4.0..=f64::from(from.distance(to)) * 4.0;
            let slid =
                rows.slider("Or slide", &units.length(known), known.into(), range, units.step(false).into());
            rows.remember("known length", Some(([from, to], slid.map_or(known, |own| own as f32))));
            rows.row([choice("Set the scale", tracing::set_scale(known.into()))]);
        }
        None => rows
            .note("To set its scale, click each end of a length that you know, and then type that length."),
    }
    rows.row([choice("Remove the plan", tracing::remove())]);
    back(rows);
}

fn back(rows: &mut Rows) {
    let back = Action::open(&PAGE).then(Action::sure(|workspace| workspace.hold(&CHANGE)));
    rows.row([choice("Back", back), choice("Close", Action::close_menu())]);
}
