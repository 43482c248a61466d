//! The menu's pages of settings.

use crate::length::UnitSystem;
use crate::settings::{Bindings, Control, MainHand, Quality, SettingChange, Settings};
use crate::sim::input::Turning;
use crate::ui::action::Action;
use crate::ui::page::{KEYS_PER_PAGE, Page};
use crate::ui::rows::{MenuButton, Rows, choice, link};
use crate::ui::theme::ACCENT;

fn one_of<T: Copy + PartialEq, const N: usize>(
    all: [(&str, T); N],
    now: T,
    change: fn(T) -> SettingChange,
) -> [MenuButton; N] {
    all.map(|(label, value)| choice(label, Action::Set(change(value))).on(value == now))
}

pub fn units(settings: &Settings) -> [MenuButton; 2] {
    one_of(
        [("Metric", UnitSystem::Metric), ("Imperial", UnitSystem::Imperial)],
        settings.units,
        SettingChange::Units,
    )
}

pub fn general(rows: &mut Rows, settings: &Settings) {
    rows.caption("At the desk");
    rows.stepper("Mouse", format!("Mouse speed {:.1}", settings.mouse_speed), |steps| {
        Action::Set(SettingChange::MouseSpeed(steps))
    });
    rows.stepper("Field", format!("Field of view {:.0}°", settings.field_of_view), |steps| {
        Action::Set(SettingChange::FieldOfView(steps))
    });
    rows.row([
        choice("Invert mouse", Action::Set(SettingChange::InvertMouse)).on(settings.invert_mouse),
        link("Keys", Page::Keys(0)),
    ]);
    rows.caption("Units and quality");
    rows.row(units(settings));
    rows.row(one_of(
        [("Fast", Quality::Fast), ("Auto", Quality::Auto), ("Best", Quality::Best)],
        settings.quality,
        SettingChange::Quality,
    ));
    rows.row([link("In the headset", Page::Headset)]);
    rows.back(Page::Main);
}

pub fn headset(rows: &mut Rows, settings: &Settings) {
    rows.caption("Turning");
    rows.row(one_of(
        [("30°", Turning::Snap30), ("45°", Turning::Snap45), ("Smooth", Turning::Smooth)],
        settings.turning,
        SettingChange::Turning,
    ));
    rows.caption("Comfort");
    rows.row([
        choice("Vignette", Action::Set(SettingChange::Vignette)).on(settings.vignette),
        choice("Seated", Action::Set(SettingChange::Seated)).on(settings.seated),
    ]);
    rows.caption("Main hand");
    rows.row(one_of(
        [("Left", MainHand::Left), ("Right", MainHand::Right)],
        settings.main_hand,
        SettingChange::MainHand,
    ));
    rows.note("The main hand points and teleports. The other walks, and holds the menu.");
    rows.back(Page::Settings);
}

pub fn keys(rows: &mut Rows, bindings: &Bindings, page: usize) {
    rows.caption("Keys");
    let all = Control::ALL.iter().map(|&control| {
        let key = link(&bindings.label(control), Page::Binding(control));
        vec![link(control.title(), Page::Binding(control)), key.colour(ACCENT).share(0.62)]
    });
    rows.list(all.collect(), page, KEYS_PER_PAGE, |page| Action::OpenPage(Page::Keys(page)));
    rows.row([choice("The usual keys", Action::Set(SettingChange::ResetKeys))
        .only_if(!bindings.chosen.0.is_empty())]);
    rows.back(Page::Settings);
}

pub fn binding(rows: &mut Rows, control: Control) {
    rows.caption(control.title());
    rows.line("Press the key for it.");
    rows.row([link("Cancel", Page::keys_with(control))]);
}
