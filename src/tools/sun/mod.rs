//! Moves the sun through the day and the year, and turns the site.

mod panel;

use lucide_icons::Icon;
use winit::keyboard::KeyCode;

use crate::light::{SunControl, TimeAndPlace};
use crate::ui::{Action, ActionRow, Effect, Group, Page, Tool};

static ACTIONS: &[ActionRow] = &[
    ActionRow::new("sun", "Sun", &[KeyCode::Digit7], Effect::Toggle(&PAGE))
        .in_toolbar(Group::Look, Icon::Sun, "Sun", "Set the hour, the date and north")
        .in_menu("Sun"),
    ActionRow::new(
        "earlier",
        "Earlier",
        &[KeyCode::BracketLeft],
        Effect::Repeat(|| step(SunControl::Time, -1)),
    ),
    ActionRow::new("later", "Later", &[KeyCode::BracketRight], Effect::Repeat(|| step(SunControl::Time, 1))),
    ActionRow::new(
        "last_month",
        "Month before",
        &[KeyCode::Comma],
        Effect::Repeat(|| step(SunControl::Date, -1)),
    ),
    ActionRow::new(
        "next_month",
        "Month after",
        &[KeyCode::Period],
        Effect::Repeat(|| step(SunControl::Date, 1)),
    ),
    ActionRow::new(
        "south",
        "Further south",
        &[KeyCode::Semicolon],
        Effect::Repeat(|| step(SunControl::Latitude, -1)),
    ),
    ActionRow::new(
        "north",
        "Further north",
        &[KeyCode::Quote],
        Effect::Repeat(|| step(SunControl::Latitude, 1)),
    ),
    ActionRow::new(
        "north_right",
        "Turn north right",
        &[KeyCode::Digit9],
        Effect::Repeat(|| step(SunControl::North, -1)),
    ),
    ActionRow::new(
        "north_left",
        "Turn north left",
        &[KeyCode::Digit0],
        Effect::Repeat(|| step(SunControl::North, 1)),
    ),
];

static PAGE: Page = Page::new(panel::show);

#[derive(Default)]
pub struct Sun;

impl Tool for Sun {
    fn actions(&self) -> &'static [ActionRow] {
        ACTIONS
    }
}

pub fn move_to(sun: TimeAndPlace) -> Action {
    Action::new(move |workspace| {
        workspace.walkthrough.stated_sun.move_to(sun, &mut workspace.walkthrough.visit)
    })
}

/// Moves the sun by some steps, and says where it then is, unless the page shows that.
pub fn step(control: SunControl, steps: i8) -> Action {
    Action::new(move |workspace| {
        let (mut moved, walkthrough) = (workspace.walkthrough.sun(), &mut workspace.walkthrough);
        moved.adjust(control, steps);
        walkthrough.stated_sun.move_to(moved, &mut walkthrough.visit)?;
        if !workspace.interface.is_open(&PAGE) {
            let sun = workspace.walkthrough.sun();
            workspace.reply(SunControl::ALL.map(|control| sun.label(control)).join("  ·  "));
        }
        Ok(())
    })
}
