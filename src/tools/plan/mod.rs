//! The small floor plan in the window's corner, or over the hand.

use std::sync::Arc;

use anyhow::Result;
use lucide_icons::Icon;
use serde_json::{Map, Value};
use winit::keyboard::KeyCode;

use crate::job::{Derived, Job};
use crate::outputs::plan::{self, picture};
use crate::ui::{Action, ActionRow, Effect, Group, Minimap, Tool, Workspace};
use crate::walkthrough::Snapshot;

static ACTIONS: &[ActionRow] = &[ActionRow::new("plan", "Floor plan", &[KeyCode::KeyP], Effect::Run(toggle))
    .in_review()
    .in_toolbar(Group::See, Icon::Map, "Plan", "Show a small floor plan")
    .on_when(|state| state.settings.floor_plan)];

#[derive(Default)]
pub struct Plan {
    /// The plan is drawn for a revision of the world, a storey, and the address of the reach that is shaded.
    minimap: Derived<(u64, usize, Option<usize>), Option<Minimap>>,
}

impl Tool for Plan {
    fn actions(&self) -> &'static [ActionRow] {
        ACTIONS
    }

    fn update(&mut self, workspace: &mut Workspace) -> Result<()> {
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

    fn minimap(&self) -> Option<&Minimap> {
        self.minimap.value()?.as_ref()
    }

    fn trace(&self, _: &Snapshot, line: &mut Map<String, Value>) {
        line.insert("floor_plan".into(), self.minimap().map(|minimap| minimap.storey + 1).into());
    }
}

pub fn toggle() -> Action {
    Action::sure(|workspace| workspace.settings.change(|settings| settings.floor_plan ^= true))
}
