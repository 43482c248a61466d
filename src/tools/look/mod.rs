//! Sets how the picture is drawn: real or as a white model, what it stands in, and the camera's exposure and white balance.

use lucide_icons::Icon;
use winit::keyboard::KeyCode;

use crate::appearance::{self, Appearance, EXPOSURE_RANGE, NEUTRAL_WHITE, WHITE_BALANCE_RANGE};
use crate::layout::{Setting, Surroundings};
use crate::light::Weather;
use crate::sim::Mode;
use crate::ui::rows::{Rows, choice};
use crate::ui::{Action, ActionRow, Effect, Group, Page, Tool, UiContext};

/// What one press changes: in stops, and in kelvins.
const EXPOSURE_STEP: f32 = 0.5;
const WHITE_BALANCE_STEP: f32 = 500.0;

static ACTIONS: &[ActionRow] =
    &[ActionRow::new("look", "Appearance", &[KeyCode::F10], Effect::Toggle(&PAGE))
        .in_toolbar(
            Group::Look,
            Icon::Aperture,
            "Appearance",
            "A real or a white model, its surroundings, and the exposure",
        )
        .in_menu("Appearance")];

static PAGE: Page = Page::new(show);

#[derive(Default)]
pub struct Look;

impl Tool for Look {
    fn actions(&self) -> &'static [ActionRow] {
        ACTIONS
    }
}

pub fn set(appearance: Appearance) -> Action {
    Action::sure(move |workspace| workspace.walkthrough.presentation.appearance = appearance)
}

/// Like moving the sun, this is no step to undo.
pub fn surround(surroundings: Surroundings) -> Action {
    Action::new(move |workspace| workspace.visit_mut().change(|layout| layout.surroundings = surroundings))
}

fn show(rows: &mut Rows, UiContext { snapshot, .. }: &UiContext) {
    let now = snapshot.appearance;
    rows.caption("Appearance");
    rows.row(
        [
            ("Real", appearance::Look::Real),
            ("White", appearance::Look::White),
            ("Lines", appearance::Look::Lines),
        ]
        .map(|(label, look)| choice(label, set(Appearance { look, ..now })).on(look == now.look)),
    );
    if snapshot
        .world
        .scene
        .building
        .materials
        .iter()
        .any(|material| material.pattern.is_some() || material.has_plaster)
    {
        let toggled = Appearance { has_patterns: !now.has_patterns, ..now };
        rows.row([choice("Brick, timber and other surfaces", set(toggled)).on(now.has_patterns)]);
    }
    if snapshot.mode == Mode::Review {
        let now = snapshot.layout.surroundings;
        rows.caption("Surroundings");
        if snapshot.world.scene.building.plot.is_some() || now.setting == Setting::Nothing {
            let settings = [Setting::Garden, Setting::Street, Setting::Nothing];
            rows.row(settings.map(|setting| {
                choice(format!("{setting:?}"), surround(Surroundings { setting, ..now }))
                    .on(setting == now.setting)
            }));
        }
        let skies = [Weather::Clear, Weather::Cloudy, Weather::Dusk];
        rows.row(
            skies.map(|sky| {
                choice(format!("{sky:?}"), surround(Surroundings { sky, ..now })).on(sky == now.sky)
            }),
        );
    }
    rows.caption("Camera");
    rows.stepper("Exposure", format!("Exposure {:+.1}", now.exposure), |steps| {
        let exposure = now.exposure + EXPOSURE_STEP * f32::from(steps);
        let exposure = exposure.clamp(*EXPOSURE_RANGE.start(), *EXPOSURE_RANGE.end());
        set(Appearance { exposure, ..now })
    });
    let reading = now.white_balance.map_or("automatic".into(), |kelvins| format!("{kelvins:.0} K"));
    rows.stepper("White balance", format!("White balance {reading}"), |steps| {
        let kelvins = now.white_balance.unwrap_or(NEUTRAL_WHITE) + WHITE_BALANCE_STEP * f32::from(steps);
        let white_balance = Some(kelvins.clamp(*WHITE_BALANCE_RANGE.start(), *WHITE_BALANCE_RANGE.end()));
        set(Appearance { white_balance, ..now })
    });
    let automatic = Appearance { exposure: 0.0, white_balance: None, ..now };
    rows.row([choice("Automatic", set(automatic)).only_if(automatic != now)]);
    rows.back_to_main();
}
