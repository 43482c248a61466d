//! The dollhouse: the building seen whole from outside, and cut open.

mod cutaway;

use anyhow::Result;
use glam::Vec3;
use lucide_icons::Icon;
use winit::keyboard::KeyCode;

use self::cutaway::Cutaway;
use crate::sim::{self, MOUSE, World};
use crate::ui::rows::{Rows, choice};
use crate::ui::{Action, ActionRow, Annotator, Effect, Group, Hint, Page, Tool, UiContext, Workspace};

// The key shows the dollhouse alone, and the toolbar opens its page too.
static ACTIONS: &[ActionRow] = &[
    ActionRow::new("dollhouse", "Dollhouse", &[KeyCode::Tab], Effect::Run(toggle)).in_review(),
    ActionRow::new("dollhouse", "Dollhouse", &[], Effect::Run(toggle_with_page))
        .in_review()
        .in_toolbar(Group::Look, Icon::Box, "Dollhouse", "See the building from above, cut open")
        .on_when(|state| state.snapshot.visitor.dollhouse.as_ref().is_some_and(|own| own.plan.is_none())),
    ActionRow::new("storey_up", "Storey above", &[KeyCode::PageUp], Effect::Run(|| change_storey(1)))
        .in_review(),
    ActionRow::new("storey_down", "Storey below", &[KeyCode::PageDown], Effect::Run(|| change_storey(-1)))
        .in_review(),
];

pub static PAGE: Page = Page::new(show);

#[derive(Default)]
pub struct Dollhouse {
    cutaway: Cutaway,
    was_shown: bool,
}

impl Tool for Dollhouse {
    fn actions(&self) -> &'static [ActionRow] {
        ACTIONS
    }

    fn update(&mut self, workspace: &mut Workspace) -> Result<()> {
        let is_shown = workspace.visitor().dollhouse.is_some();
        if std::mem::replace(&mut self.was_shown, is_shown) && !is_shown && workspace.interface.is_open(&PAGE)
        {
            workspace.close_menu();
        }
        Ok(())
    }

    fn annotate(&mut self, annotator: &mut Annotator) {
        let [under, over, handles] = self.cutaway.paint(annotator.snapshot);
        annotator.under.push(under);
        annotator.over.extend([over, handles]);
    }

    fn hint(&self, state: &UiContext) -> Option<Hint> {
        let (visitor, storeys) = (state.snapshot.visitor, &state.snapshot.world.scene.building.storeys);
        let is_on_nothing = visitor.draggers[MOUSE].held().or(visitor.draggers[MOUSE].hovered()).is_none();
        let dollhouse = visitor
            .dollhouse
            .as_ref()
            .filter(|_| is_on_nothing && state.pointer.click.is_none() && visitor.aim.is_none())?;
        let advice = match dollhouse.plan {
            Some(_) => {
                "click to go there  ·  drag to pan  ·  drag furniture to move it  ·  <plan_view> leaves"
            }
            None => {
                "click to go there  ·  drag to orbit  ·  drag furniture to move it  ·  <dollhouse> leaves"
            }
        };
        Some((storeys[dollhouse.cuts.storey(storeys)].name.clone(), advice))
    }

    fn go_back(&mut self, workspace: &mut Workspace) -> bool {
        let leaves = workspace.visitor().dollhouse.is_some() && !workspace.interface.is_menu_open();
        leaves.then(|| show_or_leave(workspace)).is_some()
    }
}

pub fn toggle() -> Action {
    Action::sure(show_or_leave)
}

fn toggle_with_page() -> Action {
    Action::sure(|workspace| {
        workspace.toggle_page(&PAGE);
        workspace.visitor_mut().dollhouse.iter_mut().for_each(|dollhouse| dollhouse.plan = None);
        if workspace.interface.is_open(&PAGE) != workspace.visitor().dollhouse.is_some() {
            show_or_leave(workspace);
        }
    })
}

fn show_or_leave(workspace: &mut Workspace) {
    workspace.actor().toggle_dollhouse();
    workspace.interface.shows_help = false;
    if workspace.visitor().in_vr() {
        workspace.close_menu();
    }
    if workspace.visitor().in_vr() && workspace.visitor().dollhouse.is_some() {
        workspace.reply("The trigger goes to a floor. A stick turns the model, or moves the cut.");
    }
}

/// Moves the level cut up or down by a storey.
pub fn change_storey(steps: i8) -> Action {
    change(move |dollhouse, world, _| dollhouse.cuts.change_storey(&world.scene.building.storeys, steps > 0))
}

pub fn toggle_section() -> Action {
    change(|dollhouse, world, feet| dollhouse.toggle_section(world, feet))
}

pub fn turn_section() -> Action {
    change(|dollhouse, _, _| dollhouse.turn_section())
}

/// Sets how much of the building the vertical section cuts away, from 0 to 1.
pub fn set_section_depth(depth: f32) -> Action {
    change(move |dollhouse, _, _| {
        dollhouse.cuts.section.iter_mut().for_each(|section| section.depth = depth.clamp(0.0, 1.0))
    })
}

/// `change` is also given where the visitor's feet are.
fn change(change: impl Fn(&mut sim::Dollhouse, &World, Vec3) + Send + Sync + 'static) -> Action {
    Action::sure(move |workspace| {
        let (feet, sim) = (workspace.visitor().feet(), &mut workspace.visit_mut().sim);
        sim.visitor.dollhouse.iter_mut().for_each(|dollhouse| change(dollhouse, &sim.world, feet));
    })
}

/// Shows nothing unless the building is cut open.
pub fn storey_stepper(rows: &mut Rows, state: &UiContext) {
    let storeys = &state.snapshot.world.scene.building.storeys;
    if let Some(dollhouse) = &state.snapshot.visitor.dollhouse {
        rows.stepper("Storey", storeys[dollhouse.cuts.storey(storeys)].name.clone(), change_storey);
    }
}

fn show(rows: &mut Rows, state: &UiContext) {
    rows.caption("Dollhouse");
    let dollhouse = &state.snapshot.visitor.dollhouse;
    if let Some(cuts) = dollhouse.as_ref().map(|dollhouse| &dollhouse.cuts) {
        let storeys = &state.snapshot.world.scene.building.storeys;
        let storey = &storeys[cuts.storey(storeys)];
        storey_stepper(rows, state);
        let reading =
            state.settings.units.length((cuts.height - storey.elevation).max(0.0)) + " above its floor";
        let range = cuts.lowest.into()..=cuts.extent.maxs.y.max(cuts.lowest).into();
        if let Some(height) = rows.slider("Level cut", &reading, cuts.height.into(), range, 0.01) {
            rows.act(change(move |dollhouse, _, _| dollhouse.cuts.set_height(height as f32)));
        }
        rows.row([
            choice("Vertical section", toggle_section()).on(cuts.section.is_some()).share(2.0),
            choice("Turn it", turn_section()).only_if(cuts.section.is_some()),
        ]);
        if let Some(section) = cuts.section
            && let Some(depth) = rows.slider(
                "Section",
                &format!("{:.0}% cut away", 100.0 * section.depth),
                section.depth.into(),
                0.0..=1.0,
                0.002,
            )
        {
            rows.act(set_section_depth(depth as f32));
        }
        super::share::drawings::shown_section(rows, state);
        rows.note(
            "Drag an amber handle to move a cut, and furniture to arrange it. Click a floor to go there.",
        );
    }
    let label = if dollhouse.is_some() { "Leave the dollhouse" } else { "Show the dollhouse" };
    rows.row([choice(label, toggle())]);
    rows.back_to_main();
}
