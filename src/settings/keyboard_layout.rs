//! What is printed on each key of the user's keyboard.

use std::collections::HashMap;

use winit::keyboard::KeyCode;

/// The keys that differ from one country to the next, row by row, with their US labels.
const US_ROWS: [(&str, &[KeyCode]); 4] = {
    use KeyCode::*;
    [
        (
            "`1234567890-=",
            &[
                Backquote, Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9, Digit0,
                Minus, Equal,
            ],
        ),
        (
            "qwertyuiop[]\\",
            &[
                KeyQ,
                KeyW,
                KeyE,
                KeyR,
                KeyT,
                KeyY,
                KeyU,
                KeyI,
                KeyO,
                KeyP,
                BracketLeft,
                BracketRight,
                Backslash,
            ],
        ),
        ("asdfghjkl;'", &[KeyA, KeyS, KeyD, KeyF, KeyG, KeyH, KeyJ, KeyK, KeyL, Semicolon, Quote]),
        ("zxcvbnm,./", &[KeyZ, KeyX, KeyC, KeyV, KeyB, KeyN, KeyM, Comma, Period, Slash]),
    ]
};

/// The character that each of those keys types with no modifier. By default it is a US keyboard.
#[derive(Clone, PartialEq)]
pub struct KeyboardLayout(HashMap<KeyCode, char>);

impl Default for KeyboardLayout {
    fn default() -> Self {
        Self(US_ROWS.iter().flat_map(|(labels, keys)| keys.iter().copied().zip(labels.chars())).collect())
    }
}

impl KeyboardLayout {
    /// Every key that types a character, from the top left.
    pub fn keys() -> impl DoubleEndedIterator<Item = KeyCode> {
        US_ROWS.iter().flat_map(|(_, keys)| keys.iter().copied())
    }

    /// Notes what a key types. Any key that was thought to type that is taken to have changed places with it.
    pub fn learn(&mut self, key: KeyCode, typed: char) {
        let Some(old) = self.typed_by(key).filter(|_| !typed.is_control()) else { return };
        let typed = typed.to_lowercase().next().unwrap_or(typed);
        self.0.extend(self.key_for(typed).map(|other| (other, old)));
        self.0.insert(key, typed);
    }

    pub fn typed_by(&self, key: KeyCode) -> Option<char> {
        self.0.get(&key).copied()
    }

    pub fn key_for(&self, typed: char) -> Option<KeyCode> {
        Self::keys().find(|key| self.0[key] == typed)
    }

    /// What help calls a key.
    pub fn label(&self, key: KeyCode) -> String {
        let name = format!("{key:?}");
        match (name.strip_prefix("Digit"), self.typed_by(key)) {
            // A French keyboard's digits need Shift, but they are printed on these keys all the same.
            (Some(digit), _) => digit.into(),
            (_, Some('=')) => "+".into(),
            (_, Some('-')) => "−".into(),
            // The capital of ß is two letters.
            (_, Some(typed)) if typed.to_uppercase().count() == 1 => typed.to_uppercase().collect(),
            (_, Some(typed)) => typed.into(),
            _ if key == KeyCode::ShiftLeft => "Shift".into(),
            _ => name,
        }
    }
}
