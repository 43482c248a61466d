//! A layout's alternatives, and the unit and up axis that each reads the model with.

use anyhow::{Context, Result, ensure};
use lucide_icons::Icon;
use winit::keyboard::KeyCode;

use crate::layout::AlternativeId;
use crate::model::Units;
use crate::ui::rows::{Rows, choice, link};
use crate::ui::{Action, ActionRow, Effect, Group, Page, Tool, UiContext, naming};
use crate::walkthrough::Visit;

const ROWS_PER_PAGE: usize = 4;

static ACTIONS: &[ActionRow] = &[
    ActionRow::new("layouts", "Layouts", &[KeyCode::F9], Effect::Toggle(&PAGE))
        .in_review()
        .in_toolbar(Group::Change, Icon::Layers, "Layouts", "Keep alternatives, and switch between them")
        .in_menu("Layouts"),
    ActionRow::new("next_layout", "Next layout", &[KeyCode::KeyL], Effect::Run(show_next)).in_review(),
];

static PAGE: Page = Page::new(show_list);
static UNIT: Page = Page::new(show_unit);

#[derive(Default)]
pub struct Layouts;

impl Tool for Layouts {
    fn actions(&self) -> &'static [ActionRow] {
        ACTIONS
    }
}

pub fn show(id: AlternativeId) -> Action {
    Action::answering(move |visit| switch_to(visit, id.clone()))
}

pub fn show_next() -> Action {
    Action::answering(|visit| {
        let (all, shown) = (&visit.layout().alternatives, visit.layout().shown_index());
        ensure!(all.len() > 1, "There is only this layout. The Layouts page makes a copy of it");
        switch_to(visit, all[(shown + 1) % all.len()].id.clone())
    })
}

/// Looking at another alternative is no step to undo.
fn switch_to(visit: &mut Visit, id: AlternativeId) -> Result<String> {
    let name = visit.layout().alternatives.get(&id).context("That layout has been removed")?.name.clone();
    visit.bring_to_rest()?;
    visit.change(|layout| layout.current = id).map(|()| name)
}

pub fn copy() -> Action {
    Action::answering(|visit| {
        visit.bring_to_rest()?;
        visit.edit("copying the layout", |layout| {
            let original = layout.shown().clone();
            layout.branch(original.clone());
            Ok(format!("{} is a copy of {}. Changes now go to the copy.", layout.shown().name, original.name))
        })
    })
}

pub fn remove(id: AlternativeId) -> Action {
    Action::answering(move |visit| {
        visit.bring_to_rest()?;
        visit.edit("removing a layout", |layout| {
            let name = layout.alternatives.get(&id).context("That layout has been removed")?.name.clone();
            layout.alternatives.remove(&id);
            ensure!(!layout.alternatives.is_empty(), "The only layout stays");
            layout.current = layout.shown().id.clone();
            Ok(format!("{name} is removed. Undo brings it back."))
        })
    })
}

/// Asks for an alternative's new name.
pub fn rename(id: AlternativeId, old_name: &str) -> Action {
    naming::ask(old_name, &PAGE, move |layout, name| {
        let is_taken = layout.alternatives.iter().any(|other| other.name == name && other.id != id);
        ensure!(!is_taken, "Another layout is called {name:?}");
        layout.alternatives.get_mut(&id).context("That layout has been removed")?.name = name;
        Ok(())
    })
}

/// The unit is in metres. With `None`, it is worked out.
pub fn set_unit(metres: Option<f64>) -> Action {
    Action::edit("changing the model's unit", move |layout| {
        layout.shown_mut().import.metres_per_unit = metres;
        Ok(())
    })
}

pub fn set_z_up(z_up: Option<bool>) -> Action {
    Action::edit("changing which way is up", move |layout| {
        layout.shown_mut().import.z_up = z_up;
        Ok(())
    })
}

fn show_list(rows: &mut Rows, state: &UiContext) {
    let (layout, unmatched) = (state.snapshot.layout, state.snapshot.arrangement.unmatched());
    let shown = layout.shown();
    rows.caption("Layouts");
    let all = layout
        .alternatives
        .iter()
        .map(|known| vec![choice(&known.name, show(known.id.clone())).on(known.id == shown.id)]);
    rows.list("layouts", all.collect(), ROWS_PER_PAGE);
    rows.caption("This one");
    rows.row([
        choice("Copy", copy()),
        choice("Name", rename(shown.id.clone(), &shown.name)),
        choice("Remove", remove(shown.id.clone())).only_if(layout.alternatives.len() > 1),
    ]);
    rows.row([link("The model's unit", &UNIT)]);
    if !unmatched.is_empty() {
        rows.note(&format!("Kept, but not in the model: {:.120}", unmatched.join(", ")));
    }
    rows.back_to_main();
}

fn show_unit(rows: &mut Rows, state: &UiContext) {
    let (import, units) = (&state.snapshot.layout.shown().import, state.snapshot.world.scene.building.units);
    rows.caption("The model's unit");
    let named = Units::NAMED.map(|(name, metres)| {
        choice(name, set_unit(Some(metres))).on(import.metres_per_unit == Some(metres))
    });
    rows.row(named);
    rows.row([choice("Work it out", set_unit(None)).on(import.metres_per_unit.is_none())]);
    rows.caption("Which way is up");
    rows.row(
        [("Y", Some(false)), ("Z", Some(true)), ("Guess", None)]
            .map(|(label, z_up)| choice(label, set_z_up(z_up)).on(import.z_up == z_up)),
    );
    rows.note(&format!(
        "It is read at {} m to the unit, with {} up.",
        units.metres_per_unit,
        if units.z_up { "Z" } else { "Y" }
    ));
    rows.back(&PAGE);
}
