//! Further models of the building, such as other trades', and what is to be demolished. Showing or hiding either makes
//! the building again.

use std::path::PathBuf;

use anyhow::{Context, ensure};

use crate::arrange::Resource;
use crate::document::link_model;
use crate::layout::LinkedModelId;
use crate::ui::rows::{Rows, choice};
use crate::ui::{Action, ActionRow, Effect, FileRequest, Page, Tool, UiContext};

const ROWS_PER_PAGE: usize = 4;

static ACTIONS: &[ActionRow] =
    &[ActionRow::new("trades", "Other trades", &[], Effect::Toggle(&PAGE)).in_review().in_menu("Trades")];

static PAGE: Page = Page::new(show);

static MODEL: FileRequest =
    FileRequest { title: "Add another trade's model", kind: FileRequest::MODELS, then: link };

#[derive(Default)]
pub struct Trades;

impl Tool for Trades {
    fn actions(&self) -> &'static [ActionRow] {
        ACTIONS
    }
}

/// Adds a further model, at its own coordinates.
pub fn link(path: PathBuf) -> Action {
    Action::new(move |workspace| {
        let imports = workspace.visit().document().imports();
        let file = imports.files().name_of(&path)?;
        let is_open =
            imports.source().path().is_some_and(|open| same_file::is_same_file(open, &path).unwrap_or(false));
        ensure!(!is_open, "That is the model that is open");
        imports.forget_failure(&Resource::LinkedModel(file.clone()));
        workspace.visit_mut().edit("adding a trade's model", |layout| {
            link_model(layout, file);
            Ok(())
        })
    })
}

pub fn toggle(id: LinkedModelId) -> Action {
    Action::edit("showing or hiding a trade", move |layout| {
        layout.linked_models.get_mut(&id).context("That model has been removed")?.hidden ^= true;
        Ok(())
    })
}

pub fn unlink(id: LinkedModelId) -> Action {
    Action::answering(move |visit| {
        visit.edit("removing a trade's model", |layout| {
            let name =
                layout.linked_models.get(&id).context("That model has been removed")?.name().to_owned();
            layout.linked_models.remove(&id);
            Ok(format!("{name} is removed."))
        })
    })
}

pub fn toggle_demolished() -> Action {
    Action::edit("showing or hiding demolished work", |layout| {
        layout.shown_mut().import.shows_demolished ^= true;
        Ok(())
    })
}

fn show(rows: &mut Rows, state: &UiContext) {
    rows.caption("Other trades");
    let all = state.snapshot.layout.linked_models.iter().map(|linked| {
        vec![
            choice(linked.name(), toggle(linked.id.clone())).on(!linked.hidden),
            choice("×", unlink(linked.id.clone())).share(0.19),
        ]
    });
    rows.list("trades", all.collect(), ROWS_PER_PAGE);
    rows.row([choice("Add a trade's model…", MODEL.ask())]);
    rows.note("Further models of this building, each at its own coordinates. Press one to hide or show it.");
    if state.snapshot.world.scene.building.elements.iter().any(|element| element.is_demolished) {
        let is_shown = state.snapshot.layout.shown().import.shows_demolished;
        rows.row([choice("Show demolished work", toggle_demolished()).on(is_shown)]);
    }
    rows.back_to_main();
}
