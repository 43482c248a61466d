//! The one menu, for the window and the hand.

mod review;
pub mod rows;
mod settings;

use egui::Ui;

pub use self::rows::Picks;
use self::rows::{Rows, choice, link};
use super::browser::Purpose;
use super::{Action, Keystroke, Status};
use crate::catalogue::BUILT_IN;
use crate::light::SunControl;

use crate::settings::Control;

/// A number is the page of a list.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Page {
    #[default]
    Main,
    Sun,
    Arrange,
    Measure,
    Views(usize),
    Dollhouse,
    Person,
    Layouts(usize),
    Reading,
    Share,
    /// Of this viewpoint, or else of the shown alternative.
    Naming(Option<usize>),
    Settings,
    Headset,
    Keys(usize),
    Binding(Control),
}

pub fn show(ui: &mut Ui, status: &Status, picks: &mut Picks) {
    rows::card(ui, picks, |rows| match (status.browser, status.page.unwrap_or_default()) {
        (Some(browser), _) => browser.show(rows),
        (_, Page::Main) => main(rows, status),
        (_, Page::Sun) => sun(rows, status),
        (_, Page::Arrange) => review::arrange(rows, status),
        (_, Page::Measure) => review::measure(rows, status),
        (_, Page::Views(page)) => review::views(rows, status, page),
        (_, Page::Dollhouse) => review::dollhouse(rows, status),
        (_, Page::Person) => review::person(rows, status),
        (_, Page::Layouts(page)) => review::layouts(rows, status, page),
        (_, Page::Reading) => review::reading(rows, status),
        (_, Page::Share) => review::share(rows, status),
        (_, Page::Naming(viewpoint)) => naming(rows, status, viewpoint),
        (_, Page::Settings) => settings::general(rows, status.settings),
        (_, Page::Headset) => settings::headset(rows, status.settings),
        (_, Page::Keys(page)) => settings::keys(rows, status.settings, page),
        (_, Page::Binding(control)) => settings::binding(rows, control),
    });
}

fn main(rows: &mut Rows, status: &Status) {
    let (camera, game) = (&status.sim.camera, status.sim.world.game);
    rows.caption("Scene");
    let scenes: Vec<_> = status.scenes.iter().enumerate().collect();
    // The built-in scenes share a row, and a file has the next to itself.
    for row in scenes.chunks(BUILT_IN.len()) {
        rows.row(
            row.iter().map(|&(i, title)| choice(title, Action::OpenScene(i)).on(Some(i) == status.scene)),
        );
    }
    rows.row([
        choice("Open…", Action::Browse(Purpose::Open)),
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
    let labels = if game == Some(crate::sim::GameKind::Rink) {
        ["Ride", "Watch"]
    } else {
        ["First person", "Third person"]
    };
    rows.row(labels.into_iter().zip([false, true]).map(|(label, is_third)| {
        match camera.is_third_person == is_third {
            true => link(label, Page::Main).on(true),
            false => choice(label, Action::ToggleView),
        }
    }));
    if game == Some(crate::sim::GameKind::Rink) {
        rows.row([choice("Next car", Action::NextCar), choice("Other shape", Action::SwapCars)]);
    } else {
        rows.stepper("Follow", format!("Follow at {:.1} m", camera.follow_distance), |steps| {
            Action::Zoom(steps.into())
        });
    }
    rows.ui.add_space(4.0);
    rows.row([
        choice(if status.in_vr { "Leave VR" } else { "Enter VR" }, Action::ToggleVr),
        choice("Close", Action::ToggleMenu),
    ]);
}

fn sun(rows: &mut Rows, status: &Status) {
    rows.caption("Sun");
    for dial in SunControl::ALL {
        rows.stepper(&format!("{dial:?}"), status.moment.label(dial), |steps| Action::TurnSun(dial, steps));
    }
    rows.back(Page::Main);
}

/// It has letters to point at, since a headset has no keyboard.
fn naming(rows: &mut Rows, status: &Status, viewpoint: Option<usize>) {
    let layout = &status.review.layout;
    let old = viewpoint.and_then(|i| layout.viewpoints.get(i)).map_or(&layout.current, |view| &view.name);
    rows.caption(&format!("A new name for {old}"));
    rows.line(&format!("{}|", status.typed));
    let key = |label: &str, keystroke| choice(label, Action::Type(keystroke));
    if status.in_vr {
        for letters in ["1234567890", "qwertyuiop", "asdfghjkl'", "zxcvbnm,.-"] {
            let letters = letters
                .chars()
                .map(|letter| if status.typed.is_empty() { letter.to_ascii_uppercase() } else { letter });
            rows.spaced(
                3.0,
                letters.map(|letter| key(&letter.to_string(), Keystroke::Letter(letter))).collect(),
            );
        }
        rows.row([key("Space", Keystroke::Letter(' ')).share(2.0), key("Delete", Keystroke::RubOut)]);
    } else {
        rows.note("Type it, and press Enter.");
    }
    let from = if viewpoint.is_some() { Page::Views(0) } else { Page::Layouts(0) };
    rows.row([link("Cancel", from), key("Done", Keystroke::Done).only_if(!status.typed.trim().is_empty())]);
}
