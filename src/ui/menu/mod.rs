//! The one menu, for the window and the hand.

mod look;
mod naming;
mod review;
mod settings;

use egui::Ui;

use super::action::{Action, BrowsePurpose};
use super::context::UiContext;
use super::page::Page;
use super::rows::{self, MenuOutput, Rows, choice, link};
use crate::catalogue::BUILT_IN;
use crate::light::SunControl;
use crate::sim::{Game, GameKind};
use crate::walkthrough::Command;

pub fn show(ui: &mut Ui, state: &UiContext, output: &mut MenuOutput) {
    rows::card(ui, output, |rows| {
        match (&state.interface.browser, state.interface.page().unwrap_or_default()) {
            (Some(browser), _) => browser.show(rows),
            (_, Page::Main) => main(rows, state),
            (_, Page::Sun) => sun(rows, state),
            (_, Page::Look) => look::show(rows, state.snapshot),
            (_, Page::Arrange) => review::arrange(rows, state),
            (_, Page::Measure) => review::measure(rows, state),
            (_, Page::Views(page)) => review::views(rows, state, page),
            (_, Page::Dollhouse) => review::dollhouse(rows, state),
            (_, Page::Person) => review::person(rows, state),
            (_, Page::Layouts(page)) => review::layouts(rows, state, page),
            (_, Page::LinkedModels(page)) => review::linked_models(rows, state, page),
            (_, Page::Import) => review::import(rows, state),
            (_, Page::Share) => review::share(rows, state),
            (_, Page::Naming(viewpoint)) => naming::show(rows, state, viewpoint),
            (_, Page::Settings) => settings::general(rows, state.settings),
            (_, Page::Headset) => settings::headset(rows, state.settings),
            (_, Page::Keys(page)) => settings::keys(rows, state.keys, page),
            (_, Page::Binding(control)) => settings::binding(rows, control),
        }
    });
}

fn main(rows: &mut Rows, state: &UiContext) {
    let (camera, game) = (&state.snapshot.visitor.camera, state.snapshot.game.map(Game::kind));
    rows.caption("Scene");
    let scenes: Vec<_> = state.snapshot.scenes.iter().enumerate().collect();
    // The built-in scenes share a row, and a file has the next to itself.
    for row in scenes.chunks(BUILT_IN.len()) {
        rows.row(row.iter().map(|&(i, source)| {
            choice(source.to_string(), Command::OpenScene(i)).on(Some(i) == state.snapshot.current_scene)
        }));
    }
    rows.row([
        choice("Open…", Action::Browse(BrowsePurpose::Open)),
        link("Sun", Page::Sun),
        link("Settings", Page::Settings),
    ]);
    if game.is_none() {
        rows.caption("Review");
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
        rows.row([link("Look", Page::Look), link("Other trades", Page::LinkedModels(0))]);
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

fn sun(rows: &mut Rows, state: &UiContext) {
    rows.caption("Sun");
    for control in SunControl::ALL {
        rows.stepper(&format!("{control:?}"), state.snapshot.sun.label(control), |steps| {
            Command::MoveSun(control, steps)
        });
    }
    rows.back(Page::Main);
}
