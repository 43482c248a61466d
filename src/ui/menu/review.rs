//! The menu's pages for reviewing a design.

use crate::model::Units;
use crate::settings::SettingChange;
use crate::sim::{Body, Tool};
use crate::ui::action::{Action, BrowsePurpose};
use crate::ui::context::UiContext;
use crate::ui::page::Page;
use crate::ui::rows::{MenuButton, Rows, choice, link};
use crate::walkthrough::{Command, Edit, ReviewCommand};

const ROWS_PER_PAGE: usize = 4;

fn tool(label: &str, tool: Tool, state: &UiContext) -> MenuButton {
    choice(label, ReviewCommand::TakeUp(tool)).on(state.snapshot.visitor.tool == tool)
}

fn undo_and_redo(rows: &mut Rows, state: &UiContext) {
    let (can_undo, can_redo) = (state.snapshot.can_undo, state.snapshot.can_redo);
    rows.row([
        choice("Undo", ReviewCommand::Undo).only_if(can_undo),
        choice("Redo", ReviewCommand::Redo).only_if(can_redo),
    ]);
}

pub fn arrange(rows: &mut Rows, state: &UiContext) {
    let (world, shown) = (&state.snapshot.world, state.snapshot.layout.shown());
    rows.caption("Move furniture");
    rows.row([tool("Freely", Tool::Drag, state), tool("Along the floor", Tool::Slide, state)]);
    let selected = state.snapshot.visitor.selected_furniture(world).pop();
    rows.caption(selected.map_or("Pick a thing up to choose it", |object| &world.scene.object(object).name));
    if rows.is_in_hand {
        super::selection::furniture_buttons(rows, selected.map(|object| world.scene.is_added(object)));
        rows.row([link("Position and size", Page::Selection).only_if(selected.is_some())]);
    }
    rows.caption("Everything");
    rows.row([choice("Add a model…", Action::Browse(BrowsePurpose::Add))]);
    rows.row([
        choice("Show hidden", Edit::ShowHidden).only_if(shown.moves.iter().any(|known| known.to.hidden)),
        choice("Reset all", Edit::ResetAll).only_if(shown.moves.len() + shown.additions.len() > 0),
    ]);
    undo_and_redo(rows, state);
    rows.back(Page::Main);
}

pub fn measure(rows: &mut Rows, state: &UiContext) {
    let has_any = !state.snapshot.layout.shown().measurements.is_empty();
    rows.caption("Measure");
    rows.row([tool("Point to point", Tool::Tape, state), tool("Across a room", Tool::Span, state)]);
    rows.note(
        "Points snap to corners and edges. Across a room, a wall gives the width and a floor the height.",
    );
    rows.row([choice("Put the tape away", ReviewCommand::TakeUp(Tool::Drag))
        .only_if(state.snapshot.visitor.tool.measures())]);
    rows.row(super::settings::units(state.settings));
    rows.row([
        choice("Remove last", Edit::RemoveLastMeasurement).only_if(has_any),
        choice("Clear all", Edit::ClearMeasurements).only_if(has_any),
    ]);
    undo_and_redo(rows, state);
    rows.back(Page::Main);
}

pub fn views(rows: &mut Rows, state: &UiContext, page: usize) {
    rows.caption("The whole");
    let dollhouse = if state.snapshot.visitor.dollhouse.is_some() {
        Action::OpenPage(Page::Dollhouse)
    } else {
        ReviewCommand::ToggleDollhouse.into()
    };
    rows.row([
        choice("Dollhouse", dollhouse).on(state.snapshot.visitor.dollhouse.is_some()),
        choice("Floor plan", Action::Set(SettingChange::FloorPlan)).on(state.settings.floor_plan),
    ]);
    rows.caption("Viewpoints");
    let own = state.snapshot.layout.viewpoints.len();
    let views = state.snapshot.viewpoint_names().enumerate().map(|(i, name)| {
        let more = [
            link("Name", Page::Naming(Some(i))).share(0.42),
            choice("×", Edit::RemoveViewpoint(i)).share(0.27),
        ];
        [choice(name, ReviewCommand::GoToViewpoint(i))]
            .into_iter()
            .chain(more.into_iter().filter(|_| i < own))
            .collect()
    });
    rows.list(views.collect(), page, ROWS_PER_PAGE, |page| Action::OpenPage(Page::Views(page)));
    rows.row([choice("Keep this view", Edit::AddViewpoint)]);
    rows.back(Page::Main);
}

pub fn person(rows: &mut Rows, state: &UiContext) {
    let (body, units) = (state.snapshot.visitor.body(), state.settings.units);
    rows.caption("Be someone else");
    rows.row(Body::ALL.iter().zip([1.0, 0.75, 1.2]).map(|(other, share)| {
        choice(other.title(), ReviewCommand::Become(*other)).on(*other == body).share(share)
    }));
    rows.note(&body.description(units));
    rows.row([choice("Shade the floor in reach", Action::ToggleReach).on(state.interface.shows_reach)]);
    rows.note(&match state.reach {
        Some(shading) => {
            format!("{} from the start. An aid, not a code check.", units.area(shading.reach.area()))
        }
        None if state.interface.shows_reach => "Working it out…".into(),
        None => "It marks the doorways and steps in the way.".into(),
    });
    rows.row([choice("Step through what is ahead", Command::StepThrough)]);
    rows.back(Page::Main);
}

pub fn layouts(rows: &mut Rows, state: &UiContext, page: usize) {
    let (layout, unmatched) = (&state.snapshot.layout, &state.snapshot.unmatched);
    rows.caption("Layouts");
    let all = layout.alternatives.iter().enumerate().map(|(i, known)| {
        vec![choice(&known.name, ReviewCommand::ShowAlternative(i)).on(i == layout.shown_index())]
    });
    rows.list(all.collect(), page, ROWS_PER_PAGE, |page| Action::OpenPage(Page::Layouts(page)));
    rows.caption("This one");
    rows.row([
        choice("Copy", Edit::CopyAlternative),
        link("Name", Page::Naming(None)),
        choice("Remove", Edit::RemoveAlternative).only_if(layout.alternatives.len() > 1),
    ]);
    rows.row([link("The model's unit", Page::Import)]);
    if !unmatched.is_empty() {
        rows.note(&format!("Kept, but not in the model: {:.120}", unmatched.join(", ")));
    }
    rows.back(Page::Main);
}

pub fn linked_models(rows: &mut Rows, state: &UiContext, page: usize) {
    rows.caption("Other trades");
    let all = state.snapshot.layout.linked_models.iter().enumerate().map(|(i, linked)| {
        vec![
            choice(linked.name(), Edit::ToggleLinkedModel(i)).on(!linked.hidden),
            choice("×", Edit::UnlinkModel(i)).share(0.19),
        ]
    });
    rows.list(all.collect(), page, ROWS_PER_PAGE, |page| Action::OpenPage(Page::LinkedModels(page)));
    rows.row([choice("Add a trade's model…", Action::Browse(BrowsePurpose::Link))]);
    rows.note("Further models of this building, each at its own coordinates. Press one to hide or show it.");
    rows.back(Page::Main);
}

pub fn import(rows: &mut Rows, state: &UiContext) {
    let (import, units) = (&state.snapshot.layout.shown().import, state.snapshot.world.scene.building.units);
    rows.caption("The model's unit");
    let named = Units::NAMED.map(|(name, metres)| {
        choice(name, Edit::SetUnit(Some(metres))).on(import.metres_per_unit == Some(metres))
    });
    rows.row(named);
    rows.row([choice("Work it out", Edit::SetUnit(None)).on(import.metres_per_unit.is_none())]);
    rows.caption("Which way is up");
    rows.row(
        [("Y", Some(false)), ("Z", Some(true)), ("Guess", None)]
            .map(|(label, z_up)| choice(label, Edit::SetZUp(z_up)).on(import.z_up == z_up)),
    );
    rows.note(&format!(
        "It is read at {} m to the unit, with {} up.",
        units.metres_per_unit,
        if units.z_up { "Z" } else { "Y" }
    ));
    rows.back(Page::Layouts(0));
}
