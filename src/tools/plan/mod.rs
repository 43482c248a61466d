//! The plan that fills the window, and the small one in its corner or over the hand.

mod lettering;

use std::sync::Arc;

use anyhow::Result;
use lucide_icons::Icon;
use serde_json::{Map, Value};
use winit::keyboard::KeyCode;

use self::lettering::Lettering;
use super::dollhouse;
use crate::job::{Derived, Job};
use crate::outputs::drawings::plan::{self, picture};
use crate::ui::rows::{Rows, choice};
use crate::ui::{Action, ActionRow, Annotator, Effect, Group, Minimap, Page, Tool, UiContext, Workspace};
use crate::walkthrough::Snapshot;

static ACTIONS: &[ActionRow] = &[
    ActionRow::new("plan", "Corner map", &[KeyCode::KeyP], Effect::Run(toggle)).in_review(),
    ActionRow::new("plan_view", "Plan", &[KeyCode::Backslash, KeyCode::Home], Effect::Run(toggle_view))
        .in_review(),
    ActionRow::new("plan_view", "Plan", &[], Effect::Run(toggle_with_page))
        .in_review()
        .in_toolbar(Group::Look, Icon::Map, "Plan", "See a storey from straight above, to scale")
        .on_when(|state| state.snapshot.visitor.plan_camera().is_some()),
];

static PAGE: Page = Page::new(show);

#[derive(Default)]
pub struct Plan {
    /// The plan is drawn for a revision of the world, a storey, and the address of the reach that is shaded.
    minimap: Derived<(u64, usize, Option<usize>), Option<Minimap>>,
    /// The lettering is made for a revision of the world, and a storey.
    lettering: Derived<(u64, usize), Lettering>,
}

impl Plan {
    fn update_lettering(&mut self, workspace: &mut Workspace) -> Result<()> {
        let (world, dollhouse) = (workspace.walkthrough.world(), workspace.visitor().dollhouse.as_ref());
        let Some((cuts, view)) = dollhouse.and_then(|own| Some((own.cuts, own.plan?))) else {
            self.lettering = Derived::default();
            if workspace.interface.is_open(&PAGE) {
                workspace.close_menu();
            }
            return Ok(());
        };
        let storey = cuts.storey(&world.scene.building.storeys);
        self.lettering.update((world.revision, storey), || {
            let world = world.clone();
            Job::start("Lettering the plan", move |_| Ok(Lettering::of(&world, storey, view.yaw)))
        })
    }
}

impl Tool for Plan {
    fn actions(&self) -> &'static [ActionRow] {
        ACTIONS
    }

    fn update(&mut self, workspace: &mut Workspace) -> Result<()> {
        self.update_lettering(workspace)?;
        let is_wanted = workspace.settings.floor_plan && workspace.walkthrough.is_reviewing();
        if !is_wanted || workspace.has_new_building() {
            self.minimap = Derived::default();
        }
        if !is_wanted || workspace.visitor().is_holding() {
            return Ok(());
        }
        let (world, reach) = (workspace.walkthrough.world(), workspace.interface.reach.as_ref());
        let storey = world.scene.building.storey_at(workspace.visitor().feet().y);
        self.minimap.update((world.revision, storey, reach.map(|reach| Arc::as_ptr(reach).addr())), || {
            let (world, reach) = (world.clone(), reach.cloned());
            Job::start("Drawing the floor plan", move |_| {
                let plan = plan::Plan::draw(&world, storey, 0.0, reach.as_deref());
                Ok(picture::draw(&plan).map(|picture| Minimap {
                    picture: picture.into(),
                    storey,
                    corners: plan.corners,
                }))
            })
        })
    }

    fn annotate(&mut self, annotator: &mut Annotator) {
        let dollhouse = annotator.snapshot.visitor.dollhouse.as_ref();
        if let Some(((dollhouse, view), lettering)) =
            dollhouse.zip(dollhouse.and_then(|own| own.plan)).zip(self.lettering.value())
        {
            let pointed = dollhouse.pointed.filter(|_| annotator.snapshot.visitor.aim.is_none());
            lettering.draw(annotator, &view, dollhouse.cuts.height, pointed.map(|hit| hit.point));
        }
    }

    fn minimap(&self) -> Option<&Minimap> {
        self.minimap.value()?.as_ref()
    }

    fn trace(&self, snapshot: &Snapshot, line: &mut Map<String, Value>) {
        line.insert(
            "plan_height".into(),
            snapshot.visitor.dollhouse.as_ref().and_then(|own| own.plan).map(|view| view.height).into(),
        );
        line.insert("floor_plan".into(), self.minimap().map(|minimap| minimap.storey + 1).into());
    }
}

pub fn toggle() -> Action {
    Action::sure(|workspace| workspace.settings.change(|settings| settings.floor_plan ^= true))
}

/// Shows the plan, or leaves it. In a headset the dollhouse on its table serves as the plan.
pub fn toggle_view() -> Action {
    let is_shown =
        |workspace: &Workspace| workspace.visitor().plan_camera().is_some() || workspace.visitor().in_vr();
    Action::either(is_shown, dollhouse::toggle(), Action::sure(|workspace| workspace.actor().show_plan()))
}

/// A tool's page that is open stays so, since the plan is a place to work in.
fn toggle_with_page() -> Action {
    toggle_view().then(Action::sure(|workspace| {
        let is_at_work = workspace.interface.page().is_some_and(|page| page.pointer.is_some());
        if workspace.visitor().plan_camera().is_some() && !is_at_work {
            workspace.open_page(&PAGE);
        }
    }))
}

fn show(rows: &mut Rows, state: &UiContext) {
    rows.caption("Plan");
    dollhouse::storey_stepper(rows, state);
    rows.note(
        "Drag to pan, and turn the wheel to zoom. Drag furniture to arrange it. Click a floor to go there.",
    );
    rows.row([choice("Show a corner map while walking", toggle()).on(state.settings.floor_plan)]);
    rows.row([choice("Leave the plan", toggle_view())]);
    rows.back_to_main();
}
