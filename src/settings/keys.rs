//! What can be done with a key, and which key does it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use winit::keyboard::KeyCode;

/// Gives each control its name in the menu, and its default keys.
macro_rules! controls {
    ($($control:ident $title:literal [$($key:ident),+];)+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub enum Control { $($control),+ }

        impl Control {
            pub const ALL: &[Self] = &[$(Self::$control),+];

            pub fn title(self) -> &'static str {
                match self { $(Self::$control => $title),+ }
            }

            fn default_keys(self) -> &'static [KeyCode] {
                match self { $(Self::$control => &[$(KeyCode::$key),+]),+ }
            }
        }
    };
}

controls! {
    Ahead "Forward" [KeyW, ArrowUp];
    Left "Left" [KeyA, ArrowLeft];
    Back "Back" [KeyS, ArrowDown];
    Right "Right" [KeyD, ArrowRight];
    Jog "Jog" [ShiftLeft, ShiftRight];
    Up "Up" [Space];
    Down "Down" [KeyC];
    TwistLeft "Turn it left" [KeyQ];
    TwistRight "Turn it right" [KeyE];
    Menu "Menu" [KeyM];
    Fly "Fly" [KeyF];
    View "Third person" [KeyV];
    Further "Follow further" [Equal, NumpadAdd];
    Closer "Follow closer" [Minus, NumpadSubtract];
    StepThrough "Step through" [KeyG];
    Mark "Movable or fixed" [KeyX];
    Slide "Slide on the floor" [KeyR];
    Duplicate "Duplicate" [KeyN];
    Hide "Hide or remove" [KeyH, Delete];
    Reset "Reset" [Backspace];
    Add "Add a model" [KeyI];
    Undo "Undo" [KeyZ];
    Redo "Redo" [KeyY];
    Measure "Measure" [KeyT];
    Dollhouse "Dollhouse, next car" [Tab];
    StoreyUp "Storey above" [PageUp];
    StoreyDown "Storey below" [PageDown];
    Plan "Floor plan" [KeyP];
    KeepView "Keep this view" [KeyK];
    NextView "Next view" [KeyJ];
    NextBody "Next person" [KeyB];
    Reach "Shade the reach" [KeyU];
    NextLayout "Next layout" [KeyL];
    Screenshot "Screenshot" [F12];
    Open "Open a file" [KeyO];
    House "House" [Digit1, Numpad1];
    Rink "Rink" [Digit2, Numpad2];
    Hockey "Hockey" [Digit3, Numpad3];
    Earlier "Earlier" [BracketLeft];
    Later "Later" [BracketRight];
    LastMonth "Month before" [Comma];
    NextMonth "Month after" [Period];
    South "Further south" [Semicolon];
    North "Further north" [Quote];
    NorthRight "Turn north right" [Digit9];
    NorthLeft "Turn north left" [Digit0];
    Help "Help" [F1];
    Vr "Enter or leave VR" [F2];
    Figures "Frame times" [F3];
    FullScreen "Full screen" [F11];
}

impl Control {
    /// It lasts for as long as its key is down.
    pub fn is_held(self) -> bool {
        self <= Self::TwistRight
    }
}

/// The keys that the user has chosen, by their place on the keyboard.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Keymap(pub BTreeMap<Control, KeyCode>);

impl Keymap {
    pub fn key(&self, control: Control) -> KeyCode {
        self.0.get(&control).copied().unwrap_or(control.default_keys()[0])
    }

    /// Gives a control a key. Any control that had that key gets this one's old key.
    pub fn bind(&mut self, control: Control, key: KeyCode) {
        let (old, other) =
            (self.key(control), Control::ALL.iter().copied().find(|&other| self.key(other) == key));
        self.0.extend(other.map(|other| (other, old)));
        self.0.insert(control, key);
        self.0.retain(|control, key| control.default_keys()[0] != *key);
    }

    /// The control that a key press means. Held controls go by the key's place, whatever is printed on it. The others
    /// go by its label, and by its place where that means nothing, as on a Cyrillic keyboard. With Ctrl down, no
    /// control is a held one.
    pub fn control(&self, label: Option<&str>, place: Option<KeyCode>, has_ctrl: bool) -> Option<Control> {
        let default_control = |key: KeyCode| {
            Control::ALL
                .iter()
                .copied()
                .find(|control| !self.0.contains_key(control) && control.default_keys().contains(&key))
        };
        let chosen = self.0.iter().find(|(_, key)| Some(**key) == place).map(|(control, _)| *control);
        let by_place = place.and_then(default_control);
        let by_label =
            label.and_then(key_labelled).and_then(default_control).filter(|control| !control.is_held());
        let held_by_place = by_place.filter(|control| control.is_held() && !has_ctrl);
        chosen.or(held_by_place).or(by_label).or(by_place)
    }

    /// Puts its key in place of each control, such as `<twist_left>`, in a line of help.
    pub fn expand_keys(&self, text: &str) -> String {
        let spelled = text.split(['<', '>']).enumerate().map(|(i, part)| match i % 2 {
            0 => part.to_owned(),
            _ => serde_json::from_value(part.into()).map_or(part.to_owned(), |control| self.label(control)),
        });
        spelled.collect()
    }

    pub fn label(&self, control: Control) -> String {
        let name = format!("{:?}", self.key(control));
        let plain = name.strip_prefix("Key").or(name.strip_prefix("Digit")).unwrap_or(&name);
        KEY_LABELS.iter().find(|(name, _)| *name == plain).map_or(plain, |(_, sign)| sign).to_owned()
    }
}

/// The labels of keys whose `KeyCode` name is not what is printed on them.
const KEY_LABELS: [(&str, &str); 9] = [
    ("Equal", "+"),
    ("Minus", "−"),
    ("BracketLeft", "["),
    ("BracketRight", "]"),
    ("Comma", ","),
    ("Period", "."),
    ("Semicolon", ";"),
    ("Quote", "'"),
    ("ShiftLeft", "Shift"),
];

/// The key that has this letter, plus or minus on a US keyboard.
fn key_labelled(label: &str) -> Option<KeyCode> {
    match label {
        "+" | "=" => Some(KeyCode::Equal),
        "-" => Some(KeyCode::Minus),
        _ => serde_json::from_value(format!("Key{}", label.to_ascii_uppercase()).into()).ok(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_goes_by_its_label_and_then_by_its_place() {
        let press = |label, place, has_ctrl| Keymap::default().control(Some(label), Some(place), has_ctrl);
        // German, French and Russian keyboards.
        assert_eq!(press("+", KeyCode::BracketRight, false), Some(Control::Further));
        assert_eq!(press("z", KeyCode::KeyY, false), Some(Control::Undo));
        assert_eq!(press("m", KeyCode::Semicolon, false), Some(Control::Menu));
        assert_eq!(press("&", KeyCode::Digit1, false), Some(Control::House));
        assert_eq!(press("z", KeyCode::KeyW, false), Some(Control::Ahead));
        assert_eq!(press("z", KeyCode::KeyW, true), Some(Control::Undo));
        assert_eq!(press("м", KeyCode::KeyV, false), Some(Control::View));
        assert_eq!(press("`", KeyCode::Backquote, false), None);
    }

    #[test]
    fn every_control_keeps_a_key_of_its_own_whatever_is_bound() {
        let (mut keymap, mut random) = (Keymap::default(), fastrand::Rng::with_seed(1));
        for _ in 0..300 {
            let [control, other] = [(); 2].map(|()| *random.choice(Control::ALL).unwrap());
            keymap.bind(control, *random.choice(other.default_keys()).unwrap());
            for &control in Control::ALL {
                assert_eq!(keymap.control(None, Some(keymap.key(control)), false), Some(control));
            }
        }
    }
}
