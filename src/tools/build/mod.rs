//! Build: removes, pushes and draws walls, and adds and changes doors, windows, stairs, storeys and roofs.

mod aiming;
mod gestures;
mod marks;
mod panel;
mod readout;
mod snapping;
mod tracing;

use anyhow::{Result, ensure};
use lucide_icons::Icon;
use serde_json::{Map, Value, json};
use winit::keyboard::KeyCode;

use self::aiming::{Aim, Subject};
use self::gestures::{Choices, Gesture, Outcome, Preview};
use self::readout::Readout;
use self::tracing::Tracing;
use crate::arrange::{edit_building, edited_building};
use crate::job::{Job, JobStatus};
use crate::model::ElementId;
use crate::remodel::edits::Edit;
use crate::sim::PointerMode;
use crate::ui::{
    Action, ActionRow, Annotator, Effect, Group, Hint, Page, PointerTool, Tool, UiContext, Work, Workspace,
};
use crate::walkthrough::{Event, Snapshot};

static ACTIONS: &[ActionRow] =
    &[ActionRow::new("build", "Build", &[KeyCode::Slash, KeyCode::Insert], Effect::Run(toggle))
        .in_review()
        .in_toolbar(
            Group::Change,
            Icon::BrickWall,
            "Build",
            "Change walls, doors and windows, or draw your own",
        )
        .in_menu("Build")
        .on_when(|state| state.pointer.family == CHANGE.family)];

const fn pointer(name: &'static str, advice_in_vr: &'static str) -> PointerTool {
    PointerTool {
        family: "build",
        needs_page: Some(is_its_page),
        ..PointerTool::new(name, PointerMode::Build, advice_in_vr)
    }
}

pub static CHANGE: PointerTool =
    pointer("change", "Pull the trigger on a wall, a door or a window. Hold it to push or slide that.");
pub static WALL: PointerTool =
    pointer("wall", "Pull the trigger on the floor at each corner. The grip ends the wall.");
pub static OPENING: PointerTool = pointer("opening", "Pull the trigger on a wall.");
pub static STAIR: PointerTool =
    pointer("stair", "Pull the trigger at the stair's foot, and then on the way that it climbs.");
pub static SCALE: PointerTool = pointer("scale", "Pull the trigger at each end of a length that you know.");
pub static SHIFT: PointerTool = pointer("shift", "Hold the trigger to slide the plan.");

const fn page(show: fn(&mut crate::ui::rows::Rows, &UiContext)) -> Page {
    Page { pointer: Some(&CHANGE), escape: Some(escape), ..Page::new(show) }
}

pub static PAGE: Page = page(panel::show);
static STOREYS_PAGE: Page = page(panel::show_storeys);
static TRACING_PAGE: Page = page(panel::show_tracing);
static READOUT_PAGE: Page = Page::new(panel::show_readout);

fn is_its_page(page: &Page) -> bool {
    [&PAGE, &STOREYS_PAGE, &TRACING_PAGE].contains(&page)
}

#[derive(Default)]
pub struct Build {
    choices: Choices,
    gesture: Gesture,
    preview: Preview,
    selected: Option<Subject>,
    /// An edit that waits for the user's word, with what they are warned of, and the walls that they have been warned of.
    question: Option<(Edit, String)>,
    warned_of: Vec<ElementId>,
    readout: Readout,
    tracing: Tracing,
    /// The job that finds the walls, when the tool is first taken up.
    survey: Option<Job<()>>,
    /// The pointer tool that was in hand in the last frame.
    last_pointer: &'static str,
}

impl Tool for Build {
    fn actions(&self) -> &'static [ActionRow] {
        ACTIONS
    }

    fn update(&mut self, workspace: &mut Workspace) -> Result<()> {
        if workspace.events.contains(&Event::SceneOpened) {
            *self = Self::default();
        }
        if std::mem::replace(&mut self.last_pointer, workspace.pointer().name) != workspace.pointer().name {
            (self.gesture, self.preview, self.selected, self.question) = Default::default();
        }
        self.readout.update(workspace)?;
        if !is_in_hand(workspace) {
            return Ok(());
        }
        workspace.walkthrough.presentation.expect_building_work();
        self.tracing.update(workspace)?;
        let remodeller = workspace.visit().arrangement().remodeller().clone();
        Job::take_result(&mut self.survey).transpose()?;
        if !remodeller.is_surveyed() {
            self.survey.get_or_insert_with(|| {
                Job::start("Finding the walls", move |_| {
                    remodeller.survey();
                    Ok(())
                })
            });
            return Ok(());
        }
        let aim = Aim::of(workspace).filter(|_| self.question.is_none());
        let outcome = self.gesture.update(aim, workspace.pointer(), &self.choices, &mut self.preview);
        workspace.interface.is_busy |= self.gesture.is_under_way();
        if let Err(refusal) = outcome.map_or(Ok(()), |outcome| self.act_on(outcome, workspace)) {
            workspace.reply(format!("{refusal:#}."));
        }
        Ok(())
    }

    fn annotate(&mut self, annotator: &mut Annotator) {
        if annotator.snapshot.visitor.pointer_mode == PointerMode::Build {
            self.tracing.draw(annotator);
            marks::draw(annotator, self.selected.as_ref(), &self.preview);
        }
    }

    fn hint(&self, state: &UiContext) -> Option<Hint> {
        (state.pointer.family == CHANGE.family).then(|| self.gesture.hint(state.pointer))
    }

    fn side_page(&self, state: &UiContext) -> Option<&'static Page> {
        (state.pointer.family == CHANGE.family && self.readout.has_something()).then_some(&READOUT_PAGE)
    }

    fn work(&self) -> Option<Work> {
        self.survey
            .as_ref()
            .map(Job::status)
            .or(self.tracing.status())
            .map(|status: &JobStatus| Work::of(status))
    }

    fn go_back(&mut self, _: &mut Workspace) -> bool {
        self.gesture.end()
    }

    fn on_drop(&self, path: &std::path::Path, workspace: &Workspace) -> Option<Action> {
        (is_in_hand(workspace) && tracing::FILE.takes(path)).then(|| (tracing::FILE.then)(path.into()))
    }

    fn trace(&self, snapshot: &Snapshot, line: &mut Map<String, Value>) {
        let shown = snapshot.layout.shown();
        let state = json!({
            "changes": shown.building_changes.len() + shown.built.len(),
            "rooms": snapshot.world.scene.building.rooms.len(),
            "selected": self.selected.as_ref().map(|subject| &subject.id),
            "ghost": self.preview.ghosts.first().map(|ghost| snapshot.world.scene.building.to_scene(ghost.centre())),
            "asks": self.question.is_some(),
            "readout": self.readout.lines(crate::length::UnitSystem::Metric),
        });
        line.insert("build".into(), state);
    }
}

impl Build {
    fn act_on(&mut self, outcome: Outcome, workspace: &mut Workspace) -> Result<()> {
        match outcome {
            Outcome::Select(subject) => {
                // A wearer's menu is closed while they point, and has the selection's sizes.
                if subject.is_some() && workspace.visitor().in_vr() {
                    workspace.open_page(&PAGE);
                }
                self.selected = subject;
            }
            Outcome::Edit(edit, subject) => {
                self.selected = subject.or(self.selected.take());
                self.request(edit, workspace)?;
            }
            Outcome::Begun => {}
            Outcome::Measured(ends) => {
                self.tracing.measured = Some(ends);
                workspace.open_page(&TRACING_PAGE);
                workspace.interface.wanted_field = Some(panel::KNOWN_LENGTH);
            }
            Outcome::Shift(by) => tracing::shift(by, workspace)?,
        }
        // In the plan a length can be typed at once, and the keys are not needed for walking.
        if self.gesture.start().is_some()
            && *workspace.pointer() == WALL
            && workspace.visitor().plan_camera().is_some()
        {
            workspace.interface.wanted_field = Some(panel::LENGTH);
        }
        Ok(())
    }

    /// Makes an edit, unless the user must first be warned of it.
    fn request(&mut self, edit: Edit, workspace: &mut Workspace) -> Result<()> {
        let visit = workspace.visit();
        let flagged = edited_building(visit.world(), visit.arrangement()).flagged_by(&edit);
        let Some(wall) = flagged.filter(|wall| !self.warned_of.contains(&wall.id)) else {
            return self.make(&edit, None, workspace);
        };
        // The user is not asked about something that would then be refused.
        edit_building(&edit, None, visit.world(), visit.arrangement(), &mut visit.layout().shown().clone())
            .map_err(refusal)?;
        let warning =
            format!("This changes {}. roomwalk gives no structural advice.", wall.flag().unwrap_or_default());
        self.question = Some((edit, warning));
        workspace.open_page(&PAGE);
        Ok(())
    }

    fn make(&mut self, edit: &Edit, name: Option<&str>, workspace: &mut Workspace) -> Result<()> {
        let visit = workspace.visit_mut();
        ensure!(!visit.document().is_view_only(), "The host has made you view-only");
        let (world, arrangement, mut changed) = (visit.world(), visit.arrangement(), visit.layout().clone());
        let (building, before) = (edited_building(world, arrangement), world.clone());
        let (flagged, place) =
            (building.flagged_by(edit).map(|wall| wall.id.clone()), building.place_of(edit));
        let id = edit_building(edit, name, world, arrangement, changed.shown_mut()).map_err(refusal)?;
        let operations = visit.layout().operations_to(&changed);
        visit.merge(label_of(edit), &operations)?;
        self.warned_of.extend(flagged);
        self.readout.expect(id, before, place);
        self.gesture.follow(edit, workspace.visit());
        self.selected.take_if(|_| matches!(edit, Edit::Remove(_)));
        Ok(())
    }
}

fn refusal(why: anyhow::Error) -> anyhow::Error {
    why.context("That cannot be done")
}

fn label_of(edit: &Edit) -> &'static str {
    match edit {
        Edit::Remove(_) => "removing a part of the building",
        Edit::PushWall { .. } => "pushing a wall",
        Edit::AddWall { .. } => "drawing a wall",
        Edit::ResizeWall { .. } => "resizing a wall",
        Edit::AddOpening { .. } => "adding a door or a window",
        Edit::ChangeOpening { .. } => "changing a door or a window",
        Edit::AddStorey => "adding a storey",
        Edit::AddStair { .. } => "adding a stair",
        Edit::AddRoof { .. } => "adding a roof",
        Edit::NameRoom(_) => "naming a room",
    }
}

pub fn is_in_hand(workspace: &Workspace) -> bool {
    workspace.pointer().family == CHANGE.family && workspace.walkthrough.is_reviewing()
}

/// An empty plot is built on in the plan.
fn toggle() -> Action {
    Action::sure(|workspace| {
        workspace.toggle_page(&PAGE);
        if workspace.interface.is_open(&PAGE) {
            workspace.hold(&CHANGE);
            workspace.window.requests.push(crate::ui::WindowRequest::FreeMouse);
            let building = &workspace.walkthrough.world().scene.building;
            if building.elements.iter().all(|own| own.class.contains("Site")) && !workspace.visitor().in_vr()
            {
                workspace.actor().show_plan();
                workspace.hold(&WALL);
            }
        }
    })
}

/// Escape leaves whatever is innermost: a question, a gesture, the selection, or the tool.
fn escape() -> Action {
    Action::of(|tool: &mut Build, workspace| {
        workspace.interface.wanted_field = None;
        if tool.question.take().is_none()
            && !tool.gesture.end()
            && !workspace.window.is_typing
            && tool.selected.take().is_none()
        {
            workspace.close_menu();
        }
        Ok(())
    })
}

pub fn edit(edit: Edit) -> Action {
    Action::of(move |tool: &mut Build, workspace| tool.request(edit.clone(), workspace))
}

/// Removes what is pointed at, or else what is selected.
pub fn remove_pointed_at() -> Action {
    Action::of(|tool: &mut Build, workspace| {
        let subject =
            tool.preview.hovered.as_ref().filter(|own| own.room.is_none()).or(tool.selected.as_ref());
        let id = subject
            .map(|own| own.id.clone())
            .ok_or_else(|| anyhow::anyhow!("Point at a wall, a door or a window first"))?;
        tool.request(Edit::Remove(id), workspace)
    })
}

/// Gives the user's word on the edit that they were warned of.
pub fn answer(goes_ahead: bool) -> Action {
    Action::of(move |tool: &mut Build, workspace| {
        let edit = tool.question.take().filter(|_| goes_ahead);
        edit.map_or(Ok(()), |(edit, _)| tool.make(&edit, None, workspace))
    })
}

fn name_room(room: ElementId, name: String) -> Action {
    Action::of(move |tool: &mut Build, workspace| {
        tool.make(&Edit::NameRoom(room.clone()), Some(&name), workspace)
    })
}

/// Ends the wall that is being drawn at this length, the way that it points.
fn end_wall_at(length: f32) -> Action {
    Action::of(move |tool: &mut Build, workspace| {
        let edit = tool
            .preview
            .wall_of_length(length)
            .ok_or_else(|| anyhow::anyhow!("Point the way that the wall runs first"))?;
        tool.act_on(Outcome::Edit(edit, None), workspace)
    })
}
