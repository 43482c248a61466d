//! The menu's pages of settings.

use super::Page;
use super::rows::{Choice, Rows, choice, link};
use crate::length::UnitSystem;
use crate::settings::{Change, Control, Quality, Settings, Side};
use crate::sim::input::Turning;
use crate::ui::Action;
use crate::ui::theme::ACCENT;

const KEYS_LISTED: usize = 6;

fn one_of<T: Copy + PartialEq, const N: usize>(
    all: [(&str, T); N],
    now: T,
    change: fn(T) -> Change,
) -> [Choice; N] {
    all.map(|(label, value)| choice(label, Action::Set(change(value))).on(value == now))
}

pub fn units(settings: &Settings) -> [Choice; 2] {
    one_of(
        [("Metric", UnitSystem::Metric), ("Imperial", UnitSystem::Imperial)],
        settings.units,
        Change::Units,
    )
}

pub fn general(rows: &mut Rows, settings: &Settings) {
    rows.caption("At the desk");
    rows.stepper("Mouse", format!("Mouse speed {:.1}", settings.mouse_speed), |steps| {
        Action::Set(Change::MouseSpeed(steps))
    });
    rows.stepper("Field", format!("Field of view {:.0}°", settings.field_of_view), |steps| {
        Action::Set(Change::FieldOfView(steps))
    });
    rows.row([
        choice("Invert mouse", Action::Set(Change::InvertMouse)).on(settings.invert_mouse),
        link("Keys", Page::Keys(0)),
    ]);
    rows.caption("Units and quality");
    rows.row(units(settings));
    rows.row(one_of(
        [("Fast", Quality::Fast), ("Auto", Quality::Auto), ("Best", Quality::Best)],
        settings.quality,
        Change::Quality,
    ));
    rows.row([link("In the headset", Page::Headset)]);
    rows.back(Page::Main);
}

pub fn headset(rows: &mut Rows, settings: &Settings) {
    rows.caption("Turning");
    rows.row(one_of(
        [("30°", Turning::Snap30), ("45°", Turning::Snap45), ("Smooth", Turning::Smooth)],
        settings.turning,
        Change::Turning,
    ));
    rows.caption("Comfort");
    rows.row([
        choice("Vignette", Action::Set(Change::Vignette)).on(settings.vignette),
        choice("Seated", Action::Set(Change::Seated)).on(settings.seated),
    ]);
    rows.caption("Main hand");
    rows.row(one_of([("Left", Side::Left), ("Right", Side::Right)], settings.main_hand, Change::MainHand));
    rows.note("The main hand points and teleports. The other walks, and holds the menu.");
    rows.back(Page::Settings);
}

pub fn keys(rows: &mut Rows, settings: &Settings, page: usize) {
    rows.caption("Keys");
    let all = Control::ALL.iter().map(|&control| {
        let key = link(&settings.keys.label(control), Page::Binding(control));
        vec![link(control.title(), Page::Binding(control)), key.colour(ACCENT).share(0.62)]
    });
    rows.list(all.collect(), [page, KEYS_LISTED], |page| Action::TurnTo(Page::Keys(page)));
    rows.row([choice("The usual keys", Action::Set(Change::UsualKeys)).only_if(!settings.keys.0.is_empty())]);
    rows.back(Page::Settings);
}

pub fn binding(rows: &mut Rows, control: Control) {
    rows.caption(control.title());
    rows.line("Press the key for it.");
    rows.row([link("Cancel", Page::keys_with(control))]);
}

impl Page {
    pub fn keys_with(control: Control) -> Self {
        Self::Keys(control as usize / KEYS_LISTED)
    }
}
