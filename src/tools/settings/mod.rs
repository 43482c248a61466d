//! The pages of settings, and of keys.

use std::ops::RangeInclusive;

use anyhow::Result;

use crate::length::UnitSystem;
use crate::platform::desktop::KeyboardMode;
use crate::settings::{
    ControlId, FIELD_OF_VIEW_RANGE, Keymap, MOUSE_SPEED_RANGE, MainHand, Quality, Settings,
};
use crate::sim::input::Turning;
use crate::ui::rows::{MenuButton, Rows, choice, link};
use crate::ui::theme::ACCENT;
use crate::ui::{Action, ActionRow, Effect, Page, Tool, UiContext, WindowRequest, Workspace};

const KEYS_PER_PAGE: usize = 6;

static ACTIONS: &[ActionRow] =
    &[ActionRow::new("settings", "Settings", &[], Effect::Toggle(&GENERAL)).in_menu("Settings")];

static GENERAL: Page = Page::new(show_general);
static HEADSET: Page = Page::new(show_headset);
static KEYS: Page = Page::new(show_keys);
static BINDING: Page =
    Page { keyboard: KeyboardMode::Binding, escape: Some(|| Action::open(&KEYS)), ..Page::new(show_binding) };

#[derive(Default)]
pub struct SettingsTool {
    /// The control whose new key was last asked for.
    binding: ControlId,
}

impl Tool for SettingsTool {
    fn actions(&self) -> &'static [ActionRow] {
        ACTIONS
    }

    fn update(&mut self, workspace: &mut Workspace) -> Result<()> {
        if let Some(key) =
            workspace.interface.pressed_key.take().filter(|_| workspace.interface.is_open(&BINDING))
        {
            let keys = workspace.window.keys.rebound(self.binding, key);
            workspace.settings.change(|settings| settings.keys = keys);
            workspace.open_page(&KEYS);
        }
        Ok(())
    }
}

pub fn change(change: impl Fn(&mut Settings) + Send + Sync + 'static) -> Action {
    Action::sure(move |workspace| workspace.settings.change(&change))
}

/// A field for the name that the user has in notes and meetings.
pub fn name_field(rows: &mut Rows, state: &UiContext) {
    rows.text_field("settings", "Your name", &state.settings.name(), |typed| {
        change(move |settings| settings.name = unless_blank(&typed.text))
    });
}

pub fn unless_blank(text: &str) -> Option<String> {
    Some(text.trim().to_owned()).filter(|text| !text.is_empty())
}

pub fn units(settings: &Settings) -> [MenuButton; 2] {
    one_of([("Metric", UnitSystem::Metric), ("Imperial", UnitSystem::Imperial)], settings.units, |settings| {
        &mut settings.units
    })
}

fn one_of<T: Copy + PartialEq + Send + Sync + 'static, const N: usize>(
    all: [(&str, T); N],
    now: T,
    setting: fn(&mut Settings) -> &mut T,
) -> [MenuButton; N] {
    all.map(|(label, value)| {
        choice(label, change(move |settings| *setting(settings) = value)).on(value == now)
    })
}

/// Changes a number by so much, within its range.
fn step(by: f64, range: RangeInclusive<f64>, setting: fn(&mut Settings) -> &mut f64) -> Action {
    change(move |settings| {
        let value = setting(settings);
        *value = (((*value + by) * 10.0).round() / 10.0).clamp(*range.start(), *range.end());
    })
}

fn show_general(rows: &mut Rows, UiContext { settings, .. }: &UiContext) {
    rows.caption("At the desk");
    rows.stepper("Mouse", format!("Mouse speed {:.1}", settings.mouse_speed), |steps| {
        step(0.2 * f64::from(steps), MOUSE_SPEED_RANGE, |settings| &mut settings.mouse_speed)
    });
    rows.stepper("Field", format!("Field of view {:.0}°", settings.field_of_view), |steps| {
        step(5.0 * f64::from(steps), FIELD_OF_VIEW_RANGE, |settings| &mut settings.field_of_view)
    });
    rows.row([
        choice("Invert mouse", change(|settings| settings.invert_mouse ^= true)).on(settings.invert_mouse),
        link("Keys", &KEYS),
    ]);
    rows.row([
        choice(
            "Full screen",
            Action::sure(|workspace| workspace.window.requests.push(WindowRequest::ToggleFullScreen)),
        ),
        choice("Frame times", Action::sure(|workspace| workspace.interface.toggle_frame_stats())),
    ]);
    rows.caption("Units and quality");
    rows.row(units(settings));
    let qualities = [("Fast", Quality::Fast), ("Auto", Quality::Auto), ("Best", Quality::Best)];
    rows.row(one_of(qualities, settings.quality, |settings| &mut settings.quality));
    rows.row([link("In the headset", &HEADSET)]);
    rows.back_to_main();
}

fn show_headset(rows: &mut Rows, UiContext { settings, .. }: &UiContext) {
    rows.caption("Turning");
    let turns = [("30°", Turning::Snap30), ("45°", Turning::Snap45), ("Smooth", Turning::Smooth)];
    rows.row(one_of(turns, settings.turning, |settings| &mut settings.turning));
    rows.caption("Comfort");
    rows.row([
        choice("Vignette", change(|settings| settings.vignette ^= true)).on(settings.vignette),
        choice("Seated", change(|settings| settings.seated ^= true)).on(settings.seated),
    ]);
    rows.caption("Main hand");
    rows.row(one_of(
        [("Left", MainHand::Left), ("Right", MainHand::Right)],
        settings.main_hand,
        |settings| &mut settings.main_hand,
    ));
    rows.note("The main hand points and teleports. The other walks, and holds the menu.");
    rows.back(&GENERAL);
}

/// The labels of all the actions that share a control's key.
fn title_of(id: ControlId, state: &UiContext) -> String {
    let labels = state.tools.rows_for(id).enumerate();
    Vec::from_iter(labels.map(|(i, row)| if i == 0 { row.label.into() } else { row.label.to_lowercase() }))
        .join(", ")
}

fn show_keys(rows: &mut Rows, state: &UiContext) {
    rows.caption("Keys");
    let all = state.keys.controls.iter().map(|control| {
        let id = control.id;
        let ask = Action::set(move |tool: &mut SettingsTool| tool.binding = id).then(Action::open(&BINDING));
        vec![
            choice(title_of(id, state), ask.clone()),
            choice(state.keys.label(id), ask).colour(ACCENT).share(0.62),
        ]
    });
    rows.list("keys", all.collect(), KEYS_PER_PAGE);
    rows.row([choice("The usual keys", change(|settings| settings.keys = Keymap::default()))
        .only_if(!state.keys.chosen.0.is_empty())]);
    rows.back(&GENERAL);
}

fn show_binding(rows: &mut Rows, state: &UiContext) {
    rows.caption(&title_of(state.tool::<SettingsTool>().binding, state));
    rows.line("Press the key for it.");
    rows.row([link("Cancel", &KEYS)]);
}
