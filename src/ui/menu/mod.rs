//! The one menu, for the window and the hand. At a desk, its pages are the toolbar's panels.

mod daylight;
mod dollhouse;
mod finishes;
mod furniture;
mod keyboard;
mod look;
mod meeting;
mod naming;
mod notes;
mod review;
mod selection;
mod settings;
mod share;
mod start;
mod sun;
mod tree;

use egui::Ui;

pub use self::daylight::legend as daylight_legend;
use super::action::{Action, BrowsePurpose};
use super::context::UiContext;
use super::page::Page;
use super::rows::{self, MenuOutput, Rows, choice, link};
use crate::math::heading;
use crate::sim::{Game, GameKind};
use crate::walkthrough::Command;

/// The page that is open, at most `height` points high. In a headset, keys appear under it while text is typed.
pub fn show(ui: &mut Ui, state: &UiContext, height: f32, output: &mut MenuOutput) {
    let (page, is_in_hand) = (state.interface.page().unwrap_or_default(), state.snapshot.visitor.in_vr());
    let has_keyboard = is_in_hand && ui.ctx().text_edit_focused();
    let page_height = if has_keyboard { height - keyboard::HEIGHT - rows::GAP } else { height };
    rows::card(ui, output, std::mem::discriminant(&page), is_in_hand, page_height, |rows| {
        match (&state.interface.browser, page) {
            (Some(browser), _) => browser.show(rows),
            (_, Page::Main) => main(rows, state),
            (_, Page::Start) => start::show(rows, state),
            (_, Page::Tree) => tree::show(rows, state),
            (_, Page::Selection) => selection::show(rows, state),
            (_, Page::Furniture) => furniture::show(rows, state),
            (_, Page::Finishes) => finishes::show(rows, state),
            (_, Page::Sun) => {
                sun::show(rows, state.snapshot.sun, heading(state.snapshot.visitor.eye.rotation))
            }
            (_, Page::Look) => look::show(rows, state.snapshot),
            (_, Page::Arrange) => review::arrange(rows, state),
            (_, Page::Measure) => review::measure(rows, state),
            (_, Page::Views(page)) => review::views(rows, state, page),
            (_, Page::Dollhouse) => dollhouse::show(rows, state),
            (_, Page::Person) => review::person(rows, state),
            (_, Page::Layouts(page)) => review::layouts(rows, state, page),
            (_, Page::LinkedModels(page)) => review::linked_models(rows, state, page),
            (_, Page::Import) => review::import(rows, state),
            (_, Page::Share) => share::show(rows, state),
            (_, Page::Meeting) => meeting::show(rows, state),
            (_, Page::Notes) => notes::list(rows, state),
            (_, Page::Note(index)) => notes::one(rows, state, index),
            (_, Page::Daylight) => daylight::show(rows, state),
            (_, Page::Naming(viewpoint)) => naming::show(rows, state, viewpoint),
            (_, Page::Settings) => settings::general(rows, state.settings),
            (_, Page::Headset) => settings::headset(rows, state.settings),
            (_, Page::Keys(page)) => settings::keys(rows, state.keys, page),
            (_, Page::Binding(control)) => settings::binding(rows, control),
        }
    });
    if has_keyboard {
        rows::card(ui, output, "keyboard", true, keyboard::HEIGHT, keyboard::show);
    }
}

/// The selection's own panel, at a desk.
pub fn show_selection(ui: &mut Ui, state: &UiContext, height: f32, output: &mut MenuOutput) {
    rows::card(ui, output, "selection", false, height, |rows| selection::show(rows, state));
}

fn main(rows: &mut Rows, state: &UiContext) {
    let (camera, game) = (&state.snapshot.visitor.camera, state.snapshot.game.map(Game::kind));
    rows.caption("Scene");
    start::scenes(rows, state);
    rows.row([
        choice("Open…", Action::Browse(BrowsePurpose::Open)),
        link("Sun", Page::Sun),
        link("Settings", Page::Settings),
    ]);
    if game.is_none() {
        rows.caption("Review");
        rows.row([
            link("Select", Page::Tree),
            link("Furniture", Page::Furniture),
            link("Finishes", Page::Finishes),
        ]);
        rows.row([
            link("Arrange", Page::Arrange),
            link("Measure", Page::Measure),
            link("Views", Page::Views(0)),
        ]);
        rows.row([
            link("Person", Page::Person),
            link("Layouts", Page::Layouts(0)),
            link("Share", Page::Share),
        ]);
        rows.row([link("Look", Page::Look), link("Notes", Page::Notes), link("Daylight", Page::Daylight)]);
        rows.row([link("Other trades", Page::LinkedModels(0)), link("Meeting", Page::Meeting)]);
    } else {
        rows.row([link("Meeting", Page::Meeting)]);
    }
    rows.caption("Camera");
    let labels =
        if game == Some(GameKind::Rink) { ["Ride", "Watch"] } else { ["First person", "Third person"] };
    rows.row(labels.into_iter().zip([false, true]).map(|(label, is_third)| {
        match camera.is_third_person == is_third {
            true => link(label, Page::Main).on(true),
            false => choice(label, Command::ToggleView),
        }
    }));
    if game == Some(GameKind::Rink) {
        rows.row([choice("Next car", Command::NextCar), choice("Other shape", Command::SwapCars)]);
    } else {
        rows.stepper("Follow", format!("Follow at {:.1} m", camera.follow_distance), |steps| {
            Command::Zoom(steps.into())
        });
    }
    rows.ui.add_space(4.0);
    rows.row([
        choice(if state.snapshot.visitor.in_vr() { "Leave VR" } else { "Enter VR" }, Action::ToggleVr),
        choice("Close", Action::ToggleMenu),
    ]);
}
