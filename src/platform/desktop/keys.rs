//! What each key does.

use std::collections::HashSet;

use glam::Vec2;
use winit::event::KeyEvent;
use winit::keyboard::{Key, KeyCode, PhysicalKey};

use crate::light::Dial;
use crate::ui::Action;

// Keys that are held go by their place on the keyboard, whatever is printed on them.
const AHEAD: &[KeyCode] = &[KeyCode::KeyW, KeyCode::ArrowUp];
const BACK: &[KeyCode] = &[KeyCode::KeyS, KeyCode::ArrowDown];
const LEFT: &[KeyCode] = &[KeyCode::KeyA, KeyCode::ArrowLeft];
const RIGHT: &[KeyCode] = &[KeyCode::KeyD, KeyCode::ArrowRight];
const UP: &[KeyCode] = &[KeyCode::Space];
const DOWN: &[KeyCode] = &[KeyCode::KeyC];
const TWIST_LEFT: &[KeyCode] = &[KeyCode::KeyQ];
const TWIST_RIGHT: &[KeyCode] = &[KeyCode::KeyE];
const JOG: &[KeyCode] = &[KeyCode::ShiftLeft, KeyCode::ShiftRight];
const HELD: [&[KeyCode]; 9] = [AHEAD, BACK, LEFT, RIGHT, UP, DOWN, TWIST_LEFT, TWIST_RIGHT, JOG];

#[derive(Default)]
pub struct Keys {
    down: HashSet<KeyCode>,
    /// Down at any time in this frame, so that a quick tap still counts.
    touched: HashSet<KeyCode>,
}

impl Keys {
    pub fn on_key(&mut self, event: &KeyEvent) -> Option<Action> {
        let code = match event.physical_key {
            PhysicalKey::Code(code) => Some(code),
            PhysicalKey::Unidentified(_) => None,
        };
        let held = code.filter(|code| HELD.iter().any(|keys| keys.contains(code)));
        match (held, event.state.is_pressed()) {
            (Some(code), true) => {
                self.down.insert(code);
                self.touched.insert(code);
            }
            (Some(code), false) => _ = self.down.remove(&code),
            (None, true) => {
                return action(&event.logical_key, code).filter(|action| {
                    !event.repeat || matches!(action, Action::Zoom(_) | Action::TurnSun(..))
                });
            }
            (None, false) => {}
        }
        None
    }

    pub fn walk(&self) -> Vec2 {
        Vec2::new(self.axis(RIGHT, LEFT), self.axis(AHEAD, BACK))
    }

    pub fn rise(&self) -> f32 {
        self.axis(UP, DOWN)
    }

    pub fn twist(&self) -> f32 {
        self.axis(TWIST_LEFT, TWIST_RIGHT)
    }

    pub fn jog(&self) -> bool {
        self.any(JOG)
    }

    pub fn end_frame(&mut self) {
        self.touched.clear();
    }

    fn any(&self, keys: &[KeyCode]) -> bool {
        keys.iter().any(|key| self.down.contains(key) || self.touched.contains(key))
    }

    fn axis(&self, more: &[KeyCode], less: &[KeyCode]) -> f32 {
        f32::from(self.any(more)) - f32::from(self.any(less))
    }
}

/// By what is printed on the key. Its place decides where that means nothing, as on a Cyrillic keyboard.
fn action(key: &Key, code: Option<KeyCode>) -> Option<Action> {
    let by_label = key.to_text().and_then(|text| match text {
        "+" | "=" => Some(Action::Zoom(1.0)),
        "-" => Some(Action::Zoom(-1.0)),
        "v" | "V" => Some(Action::ToggleView),
        "f" | "F" => Some(Action::ToggleFlight),
        "m" | "M" => Some(Action::ToggleMenu),
        "g" | "G" => Some(Action::StepThrough),
        "x" | "X" => Some(Action::Mark),
        "o" | "O" => Some(Action::Browse),
        _ => None,
    });
    by_label.or(match code? {
        KeyCode::NumpadAdd => Some(Action::Zoom(1.0)),
        KeyCode::NumpadSubtract => Some(Action::Zoom(-1.0)),
        KeyCode::KeyV => Some(Action::ToggleView),
        KeyCode::KeyF => Some(Action::ToggleFlight),
        KeyCode::KeyM => Some(Action::ToggleMenu),
        KeyCode::KeyG => Some(Action::StepThrough),
        KeyCode::KeyX => Some(Action::Mark),
        KeyCode::KeyO => Some(Action::Browse),
        KeyCode::Digit1 | KeyCode::Numpad1 => Some(Action::OpenScene(0)),
        KeyCode::Digit2 | KeyCode::Numpad2 => Some(Action::OpenScene(1)),
        KeyCode::Digit3 | KeyCode::Numpad3 => Some(Action::OpenScene(2)),
        KeyCode::BracketLeft => Some(Action::TurnSun(Dial::Time, -1)),
        KeyCode::BracketRight => Some(Action::TurnSun(Dial::Time, 1)),
        KeyCode::Comma => Some(Action::TurnSun(Dial::Date, -1)),
        KeyCode::Period => Some(Action::TurnSun(Dial::Date, 1)),
        KeyCode::Semicolon => Some(Action::TurnSun(Dial::Latitude, -1)),
        KeyCode::Quote => Some(Action::TurnSun(Dial::Latitude, 1)),
        KeyCode::Digit9 => Some(Action::TurnSun(Dial::North, -1)),
        KeyCode::Digit0 => Some(Action::TurnSun(Dial::North, 1)),
        KeyCode::Tab => Some(Action::NextCar),
        KeyCode::Escape => Some(Action::Back),
        KeyCode::F1 => Some(Action::ToggleHelp),
        KeyCode::F2 => Some(Action::ToggleVr),
        KeyCode::F3 => Some(Action::ToggleFigures),
        KeyCode::F11 => Some(Action::ToggleFullScreen),
        _ => None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_goes_by_its_label_and_then_by_its_place() {
        let press = |label: &str, code| action(&Key::Character(label.into()), Some(code));
        // German, French and Russian keyboards.
        assert_eq!(press("+", KeyCode::BracketRight), Some(Action::Zoom(1.0)));
        assert_eq!(press("m", KeyCode::Semicolon), Some(Action::ToggleMenu));
        assert_eq!(press("&", KeyCode::Digit1), Some(Action::OpenScene(0)));
        assert_eq!(press("м", KeyCode::KeyV), Some(Action::ToggleView));
        assert_eq!(press("j", KeyCode::KeyJ), None);
    }
}
