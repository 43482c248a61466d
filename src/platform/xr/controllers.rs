//! The controllers' poses, buttons and haptics.

use anyhow::Result;
use glam::{Vec2, vec2};
use openxr::{self as xr, Binding};

use super::bindings::{InteractionProfile, PROFILES};
use super::hysteresis::Hysteresis;
use super::{Session, locate};
use crate::log;
use crate::platform::Press;
use crate::sim::Haptic;
use crate::sim::input::{Hand, LEFT, RIGHT};

/// In shares of a trigger's or a grip's travel.
const TRAVEL: Hysteresis = Hysteresis { press: 0.6, release: 0.4 };
/// In shares of the hardest squeeze. It takes a light one to take hold, and almost none to keep it.
const FORCE: Hysteresis = Hysteresis { press: 0.25, release: 0.05 };

/// The OpenXR path of [`LEFT`] or [`RIGHT`].
fn hand_path(side: usize) -> &'static str {
    if side == LEFT { "/user/hand/left" } else { "/user/hand/right" }
}

/// Both hands' controllers, and the OpenXR actions that they are read through.
pub struct Controllers {
    set: xr::ActionSet,
    actions: XrActions,
    sides: [Controller; 2],
}

/// Our OpenXR actions, to which the runtime binds each controller's inputs.
struct XrActions {
    aim: xr::Action<xr::Posef>,
    palm: xr::Action<xr::Posef>,
    trigger: xr::Action<f32>,
    grip: xr::Action<f32>,
    grip_force: xr::Action<f32>,
    stick: xr::Action<xr::Vector2f>,
    pad_press: xr::Action<bool>,
    menu: xr::Action<bool>,
    view: xr::Action<bool>,
    mark: xr::Action<bool>,
    step_through: xr::Action<bool>,
    haptic: xr::Action<xr::Haptic>,
}

/// One hand's spaces, and whether its trigger and grip were last down.
struct Controller {
    path: xr::Path,
    aim: xr::Space,
    palm: xr::Space,
    trigger: bool,
    grip: bool,
}

impl Controllers {
    pub fn new(session: &Session) -> Result<Self> {
        let instance = session.instance();
        let hands = [instance.string_to_path(hand_path(LEFT))?, instance.string_to_path(hand_path(RIGHT))?];
        let set = instance.create_action_set("walking", "Walking", 0)?;
        let actions = XrActions {
            aim: set.create_action("aim", "Point", &hands)?,
            palm: set.create_action("palm", "Hand", &hands)?,
            trigger: set.create_action("drag", "Drag", &hands)?,
            grip: set.create_action("grip", "Turn or take in the hand", &hands)?,
            grip_force: set.create_action("grip_force", "Squeeze to turn or take", &hands)?,
            stick: set.create_action("stick", "Walk, turn and teleport", &hands)?,
            pad_press: set.create_action("pad_press", "Press the trackpad", &hands)?,
            menu: set.create_action("menu", "Menu", &[])?,
            view: set.create_action("view", "First or third person", &[])?,
            mark: set.create_action("mark", "Make movable or fix", &[])?,
            step_through: set.create_action("step_through", "Step through", &[])?,
            haptic: set.create_action("haptic", "Vibrate", &hands)?,
        };
        for profile in &PROFILES {
            // A runtime may not know every make, and the others must still work.
            if let Err(error) = actions.suggest(instance, profile) {
                log::say(format_args!(
                    "warning: the runtime refused the bindings for {}: {error}",
                    profile.path
                ));
            }
        }
        session.attach_action_sets(&[&set])?;
        let side = |path| -> Result<Controller> {
            let space =
                |action: &xr::Action<xr::Posef>| action.create_space(session, path, xr::Posef::IDENTITY);
            Ok(Controller {
                path,
                aim: space(&actions.aim)?,
                palm: space(&actions.palm)?,
                trigger: false,
                grip: false,
            })
        };
        Ok(Self { sides: [side(hands[LEFT])?, side(hands[RIGHT])?], set, actions })
    }

    /// Each hand that is tracked, and the buttons that were pressed.
    pub fn read(
        &mut self,
        session: &Session,
        stage: &xr::Space,
        time: xr::Time,
    ) -> Result<([Option<Hand>; 2], Vec<Press>)> {
        session.sync_actions(&[(&self.set).into()])?;
        let mut pressed = Vec::new();
        for (button, control) in [
            (&self.actions.menu, "menu"),
            (&self.actions.view, "view"),
            (&self.actions.mark, "mark"),
            (&self.actions.step_through, "step_through"),
        ] {
            let state = button.state(session, xr::Path::NULL)?;
            pressed.extend(
                (state.current_state && state.changed_since_last_sync).then_some(Press::Control(control)),
            );
        }
        let [left, right] = self.sides.each_mut().map(|side| side.read(&self.actions, session, stage, time));
        Ok(([left?, right?], pressed))
    }

    pub fn vibrate(&self, session: &Session, side: usize, haptic: Haptic) -> Result<()> {
        let (amplitude, milliseconds) = match haptic {
            Haptic::Hover => (0.15, 8),
            Haptic::Release => (0.3, 12),
            Haptic::Grab => (0.55, 20),
            Haptic::Bump => (0.8, 35),
        };
        let duration = xr::Duration::from_nanos(milliseconds * 1_000_000);
        let pulse = xr::HapticVibration::new()
            .amplitude(amplitude)
            .duration(duration)
            .frequency(xr::FREQUENCY_UNSPECIFIED);
        Ok(self.actions.haptic.apply_feedback(session, self.sides[side].path, &pulse)?)
    }
}

impl XrActions {
    fn suggest(&self, instance: &xr::Instance, profile: &InteractionProfile) -> xr::Result<()> {
        let input =
            |side: usize, name: &str| instance.string_to_path(&format!("{}/input/{name}", hand_path(side)));
        let mut bindings = vec![Binding::new(&self.view, input(RIGHT, profile.view)?)];
        for name in profile.menu {
            bindings.push(Binding::new(&self.menu, input(LEFT, name)?));
        }
        if let Some(name) = profile.mark {
            bindings.push(Binding::new(&self.mark, input(LEFT, name)?));
        }
        if let Some(name) = profile.step_through {
            bindings.push(Binding::new(&self.step_through, input(RIGHT, name)?));
        }
        for side in [LEFT, RIGHT] {
            let optional = |name: Option<&str>| name.map(|name| input(side, name)).transpose();
            bindings.extend([
                Binding::new(&self.aim, input(side, "aim/pose")?),
                Binding::new(&self.palm, input(side, "grip/pose")?),
                Binding::new(&self.trigger, input(side, profile.trigger)?),
                Binding::new(
                    &self.haptic,
                    instance.string_to_path(&format!("{}/output/haptic", hand_path(side)))?,
                ),
            ]);
            bindings.extend(optional(profile.grip)?.map(|path| Binding::new(&self.grip, path)));
            bindings.extend(optional(profile.grip_force)?.map(|path| Binding::new(&self.grip_force, path)));
            bindings.extend(optional(profile.stick)?.map(|path| Binding::new(&self.stick, path)));
            bindings.extend(optional(profile.pad_press)?.map(|path| Binding::new(&self.pad_press, path)));
        }
        instance.suggest_interaction_profile_bindings(instance.string_to_path(profile.path)?, &bindings)
    }
}

impl Controller {
    fn read(
        &mut self,
        actions: &XrActions,
        session: &Session,
        stage: &xr::Space,
        time: xr::Time,
    ) -> Result<Option<Hand>> {
        let value =
            |action: &xr::Action<f32>| action.state(session, self.path).map(|state| state.current_state);
        self.trigger = TRAVEL.is_down(value(&actions.trigger)?, self.trigger);
        self.grip = TRAVEL.is_down(value(&actions.grip)?, self.grip)
            || FORCE.is_down(value(&actions.grip_force)?, self.grip);
        // Without focus no action is active, so the hand counts as lost.
        if !actions.aim.is_active(session, self.path)? {
            return Ok(None);
        }
        let Some(aim) = locate::space(&self.aim, stage, time)? else { return Ok(None) };
        let (palm, velocity) = locate::space(&self.palm, stage, time)?.unwrap_or(aim);
        let (stick, press) =
            (actions.stick.state(session, self.path)?, actions.pad_press.state(session, self.path)?);
        let is_resting_thumb = press.is_active && !press.current_state;

        Ok(Some(Hand {
            aim: aim.0,
            palm: palm.translation,
            velocity,
            trigger: self.trigger,
            grip: self.grip,
            stick: stick.is_active.then(|| {
                if is_resting_thumb { Vec2::ZERO } else { vec2(stick.current_state.x, stick.current_state.y) }
            }),
            menu_distance: None,
            fingers: None,
        }))
    }
}
