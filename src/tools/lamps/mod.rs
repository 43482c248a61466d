//! Switches, dims and warms the lamps that are selected.

use crate::layout::LampSetting;
use crate::ui::rows::{Rows, choice};
use crate::ui::{Action, UiContext};

/// What one press changes: the factor of the level, and the kelvins. A lamp's own warmth counts as the last.
const LEVEL_STEP: f32 = std::f32::consts::SQRT_2;
const WARMTH_STEP: f32 = 400.0;
const USUAL_WARMTH: f32 = 4400.0;

pub fn set(change: impl Fn(&mut LampSetting) + Send + Sync + 'static) -> Action {
    Action::new(move |workspace| {
        let visit = workspace.visit_mut();
        let selected = visit.sim.visitor.selection.iter().filter(|&&own| visit.world().scene.is_lamp(own));
        let lamps = Vec::from_iter(selected.map(|&own| visit.arrangement().element_ref(visit.world(), own)));
        visit.edit("setting a lamp", |layout| {
            let settings = &mut layout.shown_mut().lamps;
            for element in lamps {
                let mut setting = settings.get(&element.id).cloned().unwrap_or(LampSetting::as_made(element));
                change(&mut setting);
                settings.put(setting);
            }
            Ok(())
        })
    })
}

/// Shows nothing unless the element is a lamp.
pub fn rows(rows: &mut Rows, state: &UiContext, element: usize) {
    let scene = &state.snapshot.world.scene;
    if !scene.is_lamp(element) {
        return;
    }
    let setting = state.snapshot.layout.shown().lamps.get(&scene.element(element).id);
    let (on, level, warmth) = setting.map_or((None, 1.0, None), |own| (own.on, own.level, own.warmth));
    rows.caption("Lamp");
    let switches = [("On", Some(true)), ("Off", Some(false)), ("Automatic", None)];
    rows.row(switches.map(|(label, own)| {
        choice(label, set(move |lamp| lamp.on = own)).on(own == on).share(label.len() as f32 + 6.0)
    }));
    rows.stepper("Level", format!("Level {:.0}%", 100.0 * level), |step| {
        let level = (level * LEVEL_STEP.powi(step.into()))
            .clamp(*LampSetting::LEVELS.start(), *LampSetting::LEVELS.end());
        set(move |lamp| lamp.level = level)
    });
    rows.stepper(
        "Warmth",
        warmth.map_or("Its own warmth".into(), |own| format!("Warmth {own:.0} K")),
        |step| {
            let kelvins = warmth.unwrap_or(USUAL_WARMTH) - WARMTH_STEP * f32::from(step);
            set(move |lamp| {
                lamp.warmth = Some(kelvins.clamp(*LampSetting::WARMTHS.start(), *LampSetting::WARMTHS.end()))
            })
        },
    );
}
