//! The one menu, for the window and the hand.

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

pub fn show(ui: &mut Ui, view: &UiContext, output: &mut MenuOutput) {
    rows::card(ui, output, |rows| {
        match (&view.interface.browser, view.interface.page().unwrap_or_default()) {
            (Some(browser), _) => browser.show(rows),
            (_, Page::Main) => main(rows, view),
            (_, Page::Sun) => sun(rows, view),
            (_, Page::Arrange) => review::arrange(rows, view),
            (_, Page::Measure) => review::measure(rows, view),
            (_, Page::Views(page)) => review::views(rows, view, page),
            (_, Page::Dollhouse) => review::dollhouse(rows, view),
            (_, Page::Person) => review::person(rows, view),
            (_, Page::Layouts(page)) => review::layouts(rows, view, page),
            (_, Page::Import) => review::import(rows, view),
            (_, Page::Share) => review::share(rows, view),
            (_, Page::Naming(viewpoint)) => naming::show(rows, view, viewpoint),
            (_, Page::Settings) => settings::general(rows, view.settings),
            (_, Page::Headset) => settings::headset(rows, view.settings),
            (_, Page::Keys(page)) => settings::keys(rows, view.settings, page),
            (_, Page::Binding(control)) => settings::binding(rows, control),
        }
    });
}

fn main(rows: &mut Rows, view: &UiContext) {
    let (camera, game) = (&view.snapshot.visitor.camera, view.snapshot.game.map(Game::kind));
    rows.caption("Scene");
    let scenes: Vec<_> = view.snapshot.scenes.iter().enumerate().collect();
    // The built-in scenes share a row, and a file has the next to itself.
    for row in scenes.chunks(BUILT_IN.len()) {
        rows.row(row.iter().map(|&(i, source)| {
            choice(source.to_string(), Command::OpenScene(i)).on(Some(i) == view.snapshot.current_scene)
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
        choice(if view.snapshot.visitor.in_vr() { "Leave VR" } else { "Enter VR" }, Action::ToggleVr),
        choice("Close", Action::ToggleMenu),
    ]);
}

fn sun(rows: &mut Rows, view: &UiContext) {
    rows.caption("Sun");
    for dial in SunControl::ALL {
        rows.stepper(&format!("{dial:?}"), view.snapshot.sun.label(dial), |steps| {
            Command::MoveSun(dial, steps)
        });
    }
    rows.back(Page::Main);
}
