//! The menu's page for how the picture is drawn.

use crate::appearance::{Appearance, EXPOSURE_RANGE, Look, NEUTRAL_WHITE, WHITE_BALANCE_RANGE};
use crate::ui::page::Page;
use crate::ui::rows::{Rows, choice};
use crate::walkthrough::{Command, Snapshot};

/// What one press changes: in stops, and in kelvins.
const EXPOSURE_STEP: f32 = 0.5;
const WHITE_BALANCE_STEP: f32 = 500.0;

pub fn show(rows: &mut Rows, snapshot: &Snapshot) {
    let now = snapshot.render_scene.appearance;
    rows.caption("Look");
    rows.row([("Real", Look::Real), ("White", Look::White), ("Lines", Look::Lines)].map(|(label, look)| {
        choice(label, Command::SetAppearance(Appearance { look, ..now })).on(look == now.look)
    }));
    if snapshot.world.scene.building.materials.iter().any(|material| material.pattern.is_some()) {
        let toggled = Appearance { has_patterns: !now.has_patterns, ..now };
        rows.row([
            choice("Brick, timber and other surfaces", Command::SetAppearance(toggled)).on(now.has_patterns)
        ]);
    }
    rows.caption("Camera");
    rows.stepper("Exposure", format!("Exposure {:+.1}", now.exposure), |steps| {
        let exposure = now.exposure + EXPOSURE_STEP * f32::from(steps);
        let exposure = exposure.clamp(*EXPOSURE_RANGE.start(), *EXPOSURE_RANGE.end());
        Command::SetAppearance(Appearance { exposure, ..now })
    });
    let reading = now.white_balance.map_or("automatic".into(), |kelvins| format!("{kelvins:.0} K"));
    rows.stepper("White balance", format!("White balance {reading}"), |steps| {
        let kelvins = now.white_balance.unwrap_or(NEUTRAL_WHITE) + WHITE_BALANCE_STEP * f32::from(steps);
        let white_balance = Some(kelvins.clamp(*WHITE_BALANCE_RANGE.start(), *WHITE_BALANCE_RANGE.end()));
        Command::SetAppearance(Appearance { white_balance, ..now })
    });
    let automatic = Appearance { exposure: 0.0, white_balance: None, ..now };
    rows.row([choice("Automatic", Command::SetAppearance(automatic)).only_if(automatic != now)]);
    rows.back(Page::Main);
}
