//! What can be done with a key, and the keys that the user has chosen.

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

            /// On a US keyboard.
            pub(super) fn default_keys(self) -> &'static [KeyCode] {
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
    Select "Select" [Digit4];
    Furniture "Furniture" [Digit5];
    Finishes "Finishes" [Digit6];
    Sun "Sun" [Digit7];
    Notes "Notes" [Digit8];
    Share "Share" [F4];
    Daylight "Daylight" [F5];
    Toolbar "Keys in the toolbar" [F6];
    Meeting "Meeting" [F7];
    Views "Views" [F8];
    Layouts "Layouts" [F9];
    Look "Look" [F10];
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
