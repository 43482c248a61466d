//! The page that cuts the dollhouse open.

use crate::ui::context::UiContext;
use crate::ui::page::Page;
use crate::ui::rows::{Rows, choice};
use crate::walkthrough::ReviewCommand;

pub fn show(rows: &mut Rows, state: &UiContext) {
    rows.caption("Dollhouse");
    let dollhouse = &state.snapshot.visitor.dollhouse;
    if let Some(cuts) = dollhouse.as_ref().map(|dollhouse| &dollhouse.cuts) {
        let storeys = &state.snapshot.world.scene.building.storeys;
        let storey = &storeys[cuts.storey(storeys)];
        rows.stepper("Storey", storey.name.clone(), ReviewCommand::ChangeStorey);
        let reading =
            state.settings.units.length((cuts.height - storey.elevation).max(0.0)) + " above its floor";
        let range = cuts.lowest.into()..=cuts.extent.maxs.y.max(cuts.lowest).into();
        if let Some(height) = rows.slider("Level cut", &reading, cuts.height.into(), range, 0.01) {
            rows.act(ReviewCommand::SetCut(height as f32));
        }
        rows.row([
            choice("Vertical section", ReviewCommand::ToggleSection).on(cuts.section.is_some()).share(2.0),
            choice("Turn it", ReviewCommand::TurnSection).only_if(cuts.section.is_some()),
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
            rows.act(ReviewCommand::SetSectionDepth(depth as f32));
        }
        rows.note(
            "Drag an amber handle to move a cut, and furniture to arrange it. Click a floor to go there.",
        );
    }
    let label = if dollhouse.is_some() { "Leave the dollhouse" } else { "Show the dollhouse" };
    rows.row([choice(label, ReviewCommand::ToggleDollhouse)]);
    rows.back(Page::Main);
}
