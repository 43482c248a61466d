//! Keeps viewpoints, and goes to them and to the file's own cameras.

use anyhow::{Context, Result, bail};
use lucide_icons::Icon;
use winit::keyboard::KeyCode;

use super::{dollhouse, plan};
use crate::layout::{Layout, Lens, Sun, Viewpoint, ViewpointId, numbered};
use crate::math::Pose;
use crate::model::Model;
use crate::ui::rows::{Rows, choice};
use crate::ui::{Action, ActionRow, Effect, Group, Page, Tool, UiContext, Workspace, naming};

const ROWS_PER_PAGE: usize = 4;

static ACTIONS: &[ActionRow] = &[
    ActionRow::new("views", "Views", &[KeyCode::F8], Effect::Toggle(&PAGE))
        .in_review()
        .in_toolbar(Group::Look, Icon::Bookmark, "Views", "Keep viewpoints, and go to them")
        .in_menu("Views"),
    ActionRow::new("keep_view", "Keep this view", &[KeyCode::KeyK], Effect::Run(keep)).in_review(),
    ActionRow::new("next_view", "Next view", &[KeyCode::KeyJ], Effect::Run(go_to_next)).in_review(),
];

static PAGE: Page = Page::new(show);

#[derive(Default)]
pub struct Views {
    /// The view that was gone to last.
    last: Option<View>,
}

#[derive(Clone, PartialEq)]
pub enum View {
    Kept(ViewpointId),
    /// One of the file's cameras, with its name.
    Camera(String, Pose),
}

impl Tool for Views {
    fn actions(&self) -> &'static [ActionRow] {
        ACTIONS
    }
}

/// The user's own viewpoints and then the file's cameras, each with its name.
fn all_views<'a>(layout: &'a Layout, building: &'a Model) -> impl Iterator<Item = (&'a str, View)> {
    let own = layout.viewpoints.iter().map(|viewpoint| (&*viewpoint.name, View::Kept(viewpoint.id.clone())));
    own.chain(
        building.cameras.iter().map(|camera| (&*camera.name, View::Camera(camera.name.clone(), camera.pose))),
    )
}

pub fn keep() -> Action {
    keep_with(None)
}

/// Keeps this view, with the lens for its photo.
pub fn keep_with(camera: Option<Lens>) -> Action {
    Action::new(move |workspace| {
        let snapshot = workspace.walkthrough.snapshot();
        let is_taken = |name: &str| {
            all_views(snapshot.layout, &snapshot.world.scene.building).any(|(known, _)| known == name)
        };
        let viewpoint = Viewpoint {
            sun: Some(Sun::at(snapshot.sun.clock)),
            appearance: Some(snapshot.appearance),
            camera,
            ..snapshot.frame.viewpoint(numbered("View", 1, is_taken), snapshot.visitor.vantage())
        };
        let answer = format!("{} is kept.", viewpoint.name);
        workspace.visit_mut().edit("keeping a view", |layout| {
            layout.viewpoints.put(viewpoint);
            Ok(())
        })?;
        workspace.reply(answer);
        Ok(())
    })
}

pub fn go_to(view: View) -> Action {
    Action::of(move |tool: &mut Views, workspace| tool.go_to(&view, workspace))
}

pub fn go_to_next() -> Action {
    Action::of(|tool: &mut Views, workspace| {
        let all = Vec::from_iter(
            all_views(workspace.layout(), &workspace.walkthrough.world().scene.building)
                .map(|(_, view)| view),
        );
        let next = all.iter().rposition(|view| Some(view) == tool.last.as_ref()).map_or(0, |last| last + 1);
        match all.get(next).or(all.first()) {
            Some(view) => tool.go_to(view, workspace),
            None => {
                bail!(workspace.window.keys.expand("There are no viewpoints yet. <keep_view> keeps this one"))
            }
        }
    })
}

impl Views {
    fn go_to(&mut self, view: &View, workspace: &mut Workspace) -> Result<()> {
        self.last = Some(view.clone());
        let viewpoint = match view {
            View::Kept(id) => {
                workspace.layout().viewpoints.get(id).context("That viewpoint has been removed")?.clone()
            }
            View::Camera(name, pose) => {
                workspace.actor().look_through(pose);
                workspace.reply(name);
                return Ok(());
            }
        };
        let (vantage, walkthrough) =
            (workspace.visit().frame().vantage(&viewpoint)?, &mut workspace.walkthrough);
        walkthrough.visit.sim.actor().go_to(vantage);
        walkthrough.presentation.appearance =
            viewpoint.appearance.unwrap_or(walkthrough.presentation.appearance);
        // Someone who is view-only may go there, and leaves the meeting's sun as it is.
        let mut sun = viewpoint.sun.iter().filter(|_| !walkthrough.visit.document().is_view_only()).cloned();
        sun.next().map_or(Ok(()), |sun| walkthrough.stated_sun.set(&sun, &mut walkthrough.visit))?;
        workspace.reply(viewpoint.name);
        Ok(())
    }
}

pub fn remove(id: ViewpointId) -> Action {
    Action::answering(move |visit| {
        visit.edit("removing a viewpoint", |layout| {
            let name = layout.viewpoints.get(&id).context("That viewpoint has been removed")?.name.clone();
            layout.viewpoints.remove(&id);
            Ok(format!("{name} is removed."))
        })
    })
}

/// Asks for a viewpoint's new name.
pub fn rename(id: ViewpointId, old_name: &str) -> Action {
    naming::ask(old_name, &PAGE, move |layout, name| {
        layout.viewpoints.get_mut(&id).context("That viewpoint has been removed")?.name = name;
        Ok(())
    })
}

fn show(rows: &mut Rows, state: &UiContext) {
    let (snapshot, is_in_dollhouse) = (state.snapshot, state.snapshot.visitor.dollhouse.is_some());
    rows.caption("The whole");
    rows.row([
        choice(
            "Dollhouse",
            if is_in_dollhouse { Action::open(&dollhouse::PAGE) } else { dollhouse::toggle() },
        )
        .on(is_in_dollhouse),
        choice("Corner map", plan::toggle()).on(state.settings.floor_plan),
    ]);
    rows.caption("Viewpoints");
    let views = all_views(snapshot.layout, &snapshot.world.scene.building).map(|(name, view)| {
        let mut row = vec![choice(name, go_to(view.clone()))];
        if let View::Kept(id) = view {
            row.extend([
                choice("Name", rename(id.clone(), name)).share(0.42),
                choice("×", remove(id)).share(0.27),
            ]);
        }
        row
    });
    rows.list("views", views.collect(), ROWS_PER_PAGE);
    rows.row([choice("Keep this view", keep())]);
    rows.back_to_main();
}
