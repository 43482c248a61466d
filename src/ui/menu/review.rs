//! The menu's pages for reviewing a design.

use super::Page;
use super::rows::{Choice, Rows, choice, link};
use crate::model::Units;
use crate::review::{Edit, Subject};
use crate::settings::Change;
use crate::sim::{Body, Tool};
use crate::ui::browser::Purpose;
use crate::ui::{Action, Product, Status};

const LISTED: usize = 4;

fn edit(label: &str, edit: Edit) -> Choice {
    choice(label, Action::Edit(edit))
}

fn tool(label: &str, tool: Tool, status: &Status) -> Choice {
    choice(label, Action::TakeUp(tool)).on(status.sim.tool == tool)
}

fn undo_and_redo(rows: &mut Rows, status: &Status) {
    let [can_undo, can_redo] = status.review.can_undo_and_redo();
    rows.row([edit("Undo", Edit::Undo).only_if(can_undo), edit("Redo", Edit::Redo).only_if(can_redo)]);
}

pub fn arrange(rows: &mut Rows, status: &Status) {
    let (world, shown) = (&status.sim.world, status.review.layout.shown());
    rows.caption("Move furniture");
    rows.row([tool("Freely", Tool::Drag, status), tool("Along the floor", Tool::Slide, status)]);
    let selected = status.sim.selected.filter(|&object| world.visible_pose(object).is_some());
    rows.caption(selected.map_or("Pick a thing up to choose it", |object| &world.scene.object(object).name));
    let is_added = selected.is_some_and(|object| world.scene.is_added(object));
    rows.row([
        edit("Duplicate", Edit::Duplicate(Subject::Selected)).only_if(selected.is_some()),
        edit(if is_added { "Remove" } else { "Hide" }, Edit::Hide(Subject::Selected))
            .only_if(selected.is_some()),
        edit("Reset", Edit::Reset(Subject::Selected)).only_if(selected.is_some() && !is_added),
    ]);
    rows.caption("Everything");
    rows.row([choice("Add a model…", Action::Browse(Purpose::Add))]);
    rows.row([
        edit("Show hidden", Edit::ShowHidden).only_if(shown.moves.iter().any(|known| known.to.hidden)),
        edit("Reset all", Edit::ResetAll).only_if(shown.moves.len() + shown.additions.len() > 0),
    ]);
    undo_and_redo(rows, status);
    rows.back(Page::Main);
}

pub fn measure(rows: &mut Rows, status: &Status) {
    let has_any = !status.review.layout.shown().measurements.is_empty();
    rows.caption("Measure");
    rows.row([tool("Point to point", Tool::Tape, status), tool("Across a room", Tool::Span, status)]);
    rows.note(
        "Points snap to corners and edges. Across a room, a wall gives the width and a floor the height.",
    );
    rows.row([choice("Put the tape away", Action::TakeUp(Tool::Drag)).only_if(status.sim.tool.measures())]);
    rows.row(super::settings::units(status.settings));
    rows.row([
        edit("Remove last", Edit::RemoveLastMeasurement).only_if(has_any),
        edit("Clear all", Edit::ClearMeasurements).only_if(has_any),
    ]);
    undo_and_redo(rows, status);
    rows.back(Page::Main);
}

pub fn views(rows: &mut Rows, status: &Status, page: usize) {
    rows.caption("The whole");
    let dollhouse = if status.sim.dollhouse.is_some() {
        Action::TurnTo(Page::Dollhouse)
    } else {
        Action::ToggleDollhouse
    };
    rows.row([
        choice("Dollhouse", dollhouse).on(status.sim.dollhouse.is_some()),
        choice("Floor plan", Action::Set(Change::FloorPlan)).on(status.settings.floor_plan),
    ]);
    rows.caption("Viewpoints");
    let own = status.review.layout.viewpoints.len();
    let views = status.review.view_names(&status.sim.world.scene).enumerate().map(|(i, name)| {
        let more = [
            link("Name", Page::Naming(Some(i))).share(0.42),
            edit("×", Edit::RemoveViewpoint(i)).share(0.27),
        ];
        [choice(name, Action::GoToView(i))].into_iter().chain(more.into_iter().filter(|_| i < own)).collect()
    });
    rows.list(views.collect(), [page, LISTED], |page| Action::TurnTo(Page::Views(page)));
    rows.row([edit("Keep this view", Edit::AddViewpoint)]);
    rows.back(Page::Main);
}

pub fn dollhouse(rows: &mut Rows, status: &Status) {
    rows.caption("Dollhouse");
    if let Some(dollhouse) = &status.sim.dollhouse {
        let storeys = &status.sim.world.scene.building.storeys;
        let storey = dollhouse.storey(storeys);
        let height =
            status.settings.units.length((dollhouse.cut_height - storeys[storey].elevation).max(0.0));
        rows.stepper("Storey", storeys[storey].name.clone(), Action::ChangeStorey);
        rows.stepper("Cut", format!("Cut at {height}"), Action::RaiseCut);
        rows.note("Point at a floor in the model to go there.");
    }
    let label = if status.sim.dollhouse.is_some() { "Leave the dollhouse" } else { "Show the dollhouse" };
    rows.row([choice(label, Action::ToggleDollhouse)]);
    rows.back(Page::Main);
}

pub fn person(rows: &mut Rows, status: &Status) {
    let (body, units) = (status.sim.world.body, status.settings.units);
    rows.caption("Be someone else");
    rows.row(
        Body::ALL.iter().zip([1.0, 0.75, 1.2]).map(|(other, share)| {
            choice(other.title(), Action::Become(other)).on(*other == body).share(share)
        }),
    );
    rows.note(&body.description(units));
    rows.row([choice("Shade the floor in reach", Action::ToggleReach).on(status.shows_reach)]);
    rows.note(&match status.shading.filter(|shading| shading.reach.body == body) {
        Some(shading) => {
            format!("{} from the start. An aid, not a code check.", units.area(shading.reach.area()))
        }
        None if status.shows_reach => "Working it out…".into(),
        None => "It marks the doorways and steps in the way.".into(),
    });
    rows.row([choice("Step through what is ahead", Action::StepThrough)]);
    rows.back(Page::Main);
}

pub fn layouts(rows: &mut Rows, status: &Status, page: usize) {
    let (layout, unmatched) = (&status.review.layout, &status.review.unmatched);
    rows.caption("Layouts");
    let all = layout
        .alternatives
        .iter()
        .enumerate()
        .map(|(i, known)| vec![edit(&known.name, Edit::Flip(i)).on(i == layout.index())]);
    rows.list(all.collect(), [page, LISTED], |page| Action::TurnTo(Page::Layouts(page)));
    rows.caption("This one");
    rows.row([
        edit("Copy", Edit::Branch),
        link("Name", Page::Naming(None)),
        edit("Remove", Edit::RemoveAlternative).only_if(layout.alternatives.len() > 1),
    ]);
    rows.row([link("The model's unit", Page::Reading)]);
    if !unmatched.is_empty() {
        rows.note(&format!("Kept, but not in the model: {:.120}", unmatched.join(", ")));
    }
    rows.back(Page::Main);
}

pub fn reading(rows: &mut Rows, status: &Status) {
    let (reading, units) = (&status.review.layout.shown().reading, status.sim.world.scene.building.units);
    rows.caption("The model's unit");
    let named = Units::NAMED.map(|(name, metres)| {
        edit(name, Edit::SetUnit(Some(metres))).on(reading.metres_per_unit == Some(metres))
    });
    rows.row(named);
    rows.row([edit("Work it out", Edit::SetUnit(None)).on(reading.metres_per_unit.is_none())]);
    rows.caption("Which way is up");
    rows.row(
        [("Y", Some(false)), ("Z", Some(true)), ("Guess", None)]
            .map(|(label, z_up)| edit(label, Edit::SetUp(z_up)).on(reading.z_up == z_up)),
    );
    rows.note(&format!(
        "It is read at {} m to the unit, with {} up.",
        units.metres_per_unit,
        if units.z_up { "Z" } else { "Y" }
    ));
    rows.back(Page::Layouts(0));
}

pub fn share(rows: &mut Rows, status: &Status) {
    rows.caption("Save a file to hand on");
    for (label, product) in [
        ("A picture of this view", Product::Picture),
        ("The floor plans, as SVG", Product::Plan),
        ("The model, as GLB", Product::Model),
    ] {
        rows.row([choice(label, Action::Save(product))]);
    }
    if let Some(path) = status.layout_path {
        rows.note(&format!("The layout saves itself in {}", path.display()));
    }
    rows.back(Page::Main);
}
