//! A gamepad, which stands in for the keys and the mouse. `docs/controls.md` lists its buttons.

use std::time::Instant;

use gilrs::{Axis, Button, EventType, Gilrs};
use glam::{Vec2, vec2};
use winit::dpi::PhysicalPosition;
use winit::event::{DeviceId, ElementState, MouseButton, MouseScrollDelta, TouchPhase, WindowEvent};

use super::{CursorMode, Desktop};
use crate::platform::Press;
use crate::settings::ControlId;

/// With the stick right over: in radians a second, and in the window's heights a second.
const TURN_RATE: f32 = 2.6;
const CURSOR_SPEED: f32 = 0.9;
/// A longer frame does not throw the view further.
const MAX_FRAME_S: f32 = 0.1;

/// What a button stands in for.
#[derive(Clone, Copy)]
enum Role {
    Key(ControlId),
    Escape,
    Click(MouseButton),
    Wheel(f32),
}

const ROLES: [(Button, Role); 16] = [
    (Button::South, Role::Click(MouseButton::Left)),
    (Button::RightTrigger2, Role::Click(MouseButton::Left)),
    (Button::LeftTrigger2, Role::Click(MouseButton::Right)),
    (Button::East, Role::Escape),
    (Button::West, Role::Key("step_through")),
    (Button::North, Role::Key("view")),
    (Button::Start, Role::Key("menu")),
    (Button::Select, Role::Key("dollhouse")),
    (Button::LeftTrigger, Role::Key("twist_left")),
    (Button::RightTrigger, Role::Key("twist_right")),
    (Button::LeftThumb, Role::Key("jog")),
    (Button::RightThumb, Role::Key("fly")),
    (Button::DPadUp, Role::Key("up")),
    (Button::DPadDown, Role::Key("down")),
    (Button::DPadRight, Role::Wheel(1.0)),
    (Button::DPadLeft, Role::Wheel(-1.0)),
];

/// Every gamepad that is plugged in, as one.
pub struct Gamepads {
    /// `None` where the system has no way to read them.
    gilrs: Option<Gilrs>,
    last_read: Instant,
}

/// A gamepad in one frame.
#[derive(Default)]
struct GamepadState {
    /// To the right and up.
    left_stick: Vec2,
    right_stick: Vec2,
    down: Vec<Button>,
    /// Each press and release since the last frame, in order.
    changes: Vec<(Button, ElementState)>,
}

/// The same frame, as keys and a mouse would have given it.
#[derive(Default)]
struct StandIn {
    events: Vec<WindowEvent>,
    presses: Vec<Press>,
    held: Vec<ControlId>,
    look: Vec2,
}

impl Gamepads {
    pub fn new() -> Self {
        Self { gilrs: Gilrs::new().ok(), last_read: Instant::now() }
    }

    fn read(&mut self) -> GamepadState {
        let (Some(gilrs), mut state) = (&mut self.gilrs, GamepadState::default()) else {
            return GamepadState::default();
        };
        while let Some(event) = gilrs.next_event() {
            match event.event {
                EventType::ButtonPressed(button, _) => state.changes.push((button, ElementState::Pressed)),
                EventType::ButtonReleased(button, _) => state.changes.push((button, ElementState::Released)),
                _ => {}
            }
        }
        for (_, pad) in gilrs.gamepads() {
            state.left_stick += vec2(pad.value(Axis::LeftStickX), pad.value(Axis::LeftStickY));
            state.right_stick += vec2(pad.value(Axis::RightStickX), pad.value(Axis::RightStickY));
            state
                .down
                .extend(ROLES.iter().map(|(button, _)| *button).filter(|&button| pad.is_pressed(button)));
        }
        state
    }
}

impl GamepadState {
    fn is_in_use(&self) -> bool {
        self.left_stick != Vec2::ZERO || self.right_stick != Vec2::ZERO || !self.changes.is_empty()
    }

    /// The right stick moves a free `cursor` within a window of `size`, both in pixels. With none, it turns the view.
    fn stand_in(&self, dt: f32, cursor: Option<Vec2>, size: Vec2) -> StandIn {
        let (mut stand_in, device_id) = (StandIn::default(), DeviceId::dummy());
        // Squared, so that a small push is fine enough to aim with.
        let push = self.right_stick.clamp_length_max(1.0) * self.right_stick.length().min(1.0) * dt;
        match cursor {
            None => stand_in.look = push * vec2(-TURN_RATE, TURN_RATE),
            Some(cursor) if self.is_in_use() => {
                let to = (cursor + push * vec2(1.0, -1.0) * CURSOR_SPEED * size.y).clamp(Vec2::ZERO, size);
                let position = PhysicalPosition::new(to.x.into(), to.y.into());
                stand_in.events.push(WindowEvent::CursorMoved { device_id, position });
            }
            Some(_) => {}
        }
        let role_of =
            |button: Button| ROLES.iter().find(|(known, _)| *known == button).map(|(_, role)| *role);
        for (role, state) in
            self.changes.iter().filter_map(|&(button, state)| Some((role_of(button)?, state)))
        {
            match role {
                Role::Click(button) => {
                    stand_in.events.push(WindowEvent::MouseInput { device_id, state, button })
                }
                _ if !state.is_pressed() => {}
                Role::Key(control) => stand_in.presses.push(Press::Control(control)),
                Role::Escape => stand_in.presses.push(Press::Back),
                Role::Wheel(notches) => {
                    let delta = MouseScrollDelta::LineDelta(0.0, notches);
                    stand_in.events.push(WindowEvent::MouseWheel {
                        device_id,
                        delta,
                        phase: TouchPhase::Moved,
                    });
                }
            }
        }
        for button in &self.down {
            if let Some(Role::Key(control)) = role_of(*button) {
                stand_in.held.push(control);
            }
        }
        stand_in
    }
}

impl Desktop {
    /// Does what the gamepads ask, and returns how they walk.
    pub(super) fn follow_gamepads(&mut self) -> Vec2 {
        let state = self.gamepads.read();
        let dt = std::mem::replace(&mut self.gamepads.last_read, Instant::now()).elapsed().as_secs_f32();
        if !self.has_focus {
            return Vec2::ZERO;
        }
        if state.is_in_use() && self.cursor_mode == CursorMode::Capture {
            self.take_mouse();
        }
        let size = glam::UVec2::from(self.size).as_vec2();
        let cursor = (!self.has_mouse()).then(|| self.cursor.unwrap_or(size / 2.0));
        let StandIn { events, presses, held, look } = state.stand_in(dt.min(MAX_FRAME_S), cursor, size);
        events.iter().for_each(|event| self.on_window_event(event));
        self.presses.extend(presses);
        held.into_iter().for_each(|control| self.keys.hold(control));
        self.mouse.add_look(look);
        self.uses_gamepad |= state.is_in_use();
        state.left_stick
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const WINDOW: Vec2 = vec2(1280.0, 720.0);

    #[test]
    fn the_right_stick_turns_a_captured_view_and_moves_a_free_cursor_as_far_as_the_edge() {
        let state = GamepadState { right_stick: Vec2::X, ..GamepadState::default() };
        let looking = state.stand_in(0.5, None, WINDOW);
        assert_eq!((looking.look, looking.events.len()), (vec2(-1.3, 0.0), 0));
        let pointing = state.stand_in(0.5, Some(vec2(1200.0, 300.0)), WINDOW);
        let position = PhysicalPosition::new(1280.0, 300.0);
        assert_eq!(pointing.events, [WindowEvent::CursorMoved { device_id: DeviceId::dummy(), position }]);
        assert!(
            GamepadState::default().stand_in(0.5, Some(WINDOW), WINDOW).events.is_empty(),
            "at rest it leaves the mouse alone"
        );
    }

    #[test]
    fn a_tap_within_one_frame_counts_once_and_a_held_button_is_a_held_key() {
        let tap = |button| [(button, ElementState::Pressed), (button, ElementState::Released)];
        let changes =
            [Button::RightTrigger2, Button::North, Button::East].into_iter().flat_map(tap).collect();
        let stand_in = GamepadState { changes, down: vec![Button::LeftThumb], ..GamepadState::default() }
            .stand_in(0.1, None, WINDOW);
        let click = |state| WindowEvent::MouseInput {
            device_id: DeviceId::dummy(),
            state,
            button: MouseButton::Left,
        };
        assert_eq!(stand_in.events, [click(ElementState::Pressed), click(ElementState::Released)]);
        assert_eq!(
            (stand_in.presses, stand_in.held),
            (vec![Press::Control("view"), Press::Back], vec!["jog"])
        );
    }
}
