//! Which key does what, on this keyboard and with the user's own choices.

use std::sync::Arc;

use winit::keyboard::KeyCode;

use super::keyboard_layout::KeyboardLayout;
use super::keys::{Control, ControlId, Keymap};

/// These go to controls whose own place is taken, before any other free key is tried.
const SPARE_KEYS: [KeyCode; 5] =
    [KeyCode::Backslash, KeyCode::Minus, KeyCode::Slash, KeyCode::KeyM, KeyCode::Equal];

/// Gives every control at least one key of its own.
#[derive(Clone, Default)]
pub struct Bindings {
    pub controls: Arc<[Control]>,
    pub layout: KeyboardLayout,
    pub chosen: Keymap,
    /// A control's main key comes before its others.
    keys: Vec<(KeyCode, Control)>,
}

impl Bindings {
    /// The user's choices come first. Held controls, such as walking, keep their place whatever is printed there. One
    /// that is known by a letter, + or − goes to the key with that on it. The rest keep their place if it is still free.
    pub fn new(controls: Arc<[Control]>, chosen: Keymap, layout: KeyboardLayout) -> Self {
        let mut keys: Vec<_> =
            controls.iter().filter_map(|&control| Some((*chosen.0.get(control.id)?, control))).collect();
        let unchosen = || controls.iter().copied().filter(|control| !chosen.0.contains_key(control.id));
        let own_place = |control: Control| vec![control.default_keys[0]];
        let preferences: [&dyn Fn(Control) -> Vec<KeyCode>; 4] = [
            &|control| if control.is_held { own_place(control) } else { Vec::new() },
            &|control| mnemonics(control).into_iter().filter_map(|typed| layout.key_for(typed)).collect(),
            &own_place,
            &|_| SPARE_KEYS.into_iter().chain(KeyboardLayout::keys().rev()).collect(),
        ];
        let is_free = |keys: &[(KeyCode, Control)], key: KeyCode| keys.iter().all(|(taken, _)| *taken != key);
        for (wanted, control) in
            preferences.iter().flat_map(|wanted| unchosen().map(move |control| (wanted, control)))
        {
            if keys.iter().all(|(_, served)| *served != control) {
                keys.extend(
                    wanted(control).into_iter().find(|&key| is_free(&keys, key)).map(|key| (key, control)),
                );
            }
        }
        for control in unchosen() {
            let others: Vec<_> =
                control.default_keys[1..].iter().filter(|&&key| is_free(&keys, key)).collect();
            keys.extend(others.into_iter().map(|&key| (key, control)));
        }
        Self { controls, layout, chosen, keys }
    }

    /// A control's main key, if there is such a control.
    pub fn key(&self, id: &str) -> Option<KeyCode> {
        self.keys.iter().find(|(_, served)| served.id == id).map(|(key, _)| *key)
    }

    /// The control that a key press means. With Ctrl down it goes by the letter, as shortcuts do everywhere, and so
    /// do + and −, which some keyboards type with Shift.
    pub fn control(&self, typed: Option<char>, place: Option<KeyCode>, has_ctrl: bool) -> Option<Control> {
        let by_place = self.keys.iter().find(|(key, _)| Some(*key) == place).map(|(_, control)| *control);
        let is_typed = |&control: &Control| {
            !self.chosen.0.contains_key(control.id)
                && typed.is_some_and(|typed| mnemonics(control).contains(&typed.to_ascii_lowercase()))
        };
        let by_mnemonic = self.controls.iter().copied().find(is_typed);
        let keeps_place = by_place
            .is_some_and(|control| self.chosen.0.contains_key(control.id) || (control.is_held && !has_ctrl));
        let is_sign = matches!(typed, Some('+' | '=' | '-'));
        if !keeps_place && (has_ctrl || is_sign) {
            by_mnemonic.or(by_place)
        } else {
            by_place.or(by_mnemonic)
        }
    }

    /// The user's choices, once a control is given a key. Any control that had that key gets this one's old key.
    pub fn rebound(&self, id: ControlId, key: KeyCode) -> Keymap {
        let (mut chosen, usual) =
            (self.chosen.clone(), Self::new(self.controls.clone(), Keymap::default(), self.layout.clone()));
        let other = self.controls.iter().find(|other| self.key(other.id) == Some(key));
        chosen.0.extend(other.map(|other| other.id.to_owned()).zip(self.key(id)));
        chosen.0.insert(id.into(), key);
        chosen.0.retain(|id, key| usual.key(id) != Some(*key));
        chosen
    }

    /// Puts its key in place of each control, such as `<twist_left>`, in a line of help.
    pub fn expand(&self, text: &str) -> String {
        let spelled = text.split(['<', '>']).enumerate().map(|(i, part)| match i % 2 {
            0 => part.to_owned(),
            _ => self.label(part),
        });
        spelled.collect()
    }

    pub fn label(&self, id: &str) -> String {
        self.key(id).map_or(id.into(), |key| self.layout.label(key))
    }
}

/// The characters that a control is known by, if it is not known by its place.
fn mnemonics(control: Control) -> Vec<char> {
    match control.id {
        "further" => vec!['+', '='],
        "closer" => vec!['-'],
        _ if control.is_held => Vec::new(),
        _ => format!("{:?}", control.default_keys[0])
            .strip_prefix("Key")
            .unwrap_or_default()
            .to_lowercase()
            .chars()
            .collect(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const GERMAN: &str = "^1234567890ß´qwertzuiopü+#asdfghjklöäyxcvbnm,.-";
    const FRENCH: &str = "²&é\"'(-è_çà)=azertyuiop^$*qsdfghjklmùwxcvbn,;:!";
    const DVORAK: &str = "`1234567890[]',.pyfgcrl/=\\aoeuidhtns-;qjkxbmwvz";
    const RUSSIAN: &str = "ё1234567890-=йцукенгшщзхъ\\фывапролджэячсмитьбю.";

    fn controls() -> Arc<[Control]> {
        crate::tools::all().controls()
    }

    fn layout(typed: &str) -> KeyboardLayout {
        let mut layout = KeyboardLayout::default();
        KeyboardLayout::keys().zip(typed.chars()).for_each(|(key, typed)| layout.learn(key, typed));
        layout
    }

    #[test]
    fn help_shows_what_is_printed_on_the_keys() {
        let help = |typed| {
            Bindings::new(controls(), Keymap::default(), layout(typed))
                .expand("<ahead><left> <undo> <menu> <further> <earlier><later> <house>")
        };
        assert_eq!(
            [help(""), help(GERMAN), help(FRENCH), help(RUSSIAN)],
            ["WA Z M + [] 1", "WA Z M + Ü´ 1", "ZQ W M + ^$ 1", "ЦФ Я Ь + ХЪ 1"]
        );
    }

    #[test]
    fn shortcuts_and_signs_go_by_what_is_typed() {
        let (french, german) = (
            Bindings::new(controls(), Keymap::default(), layout(FRENCH)),
            Bindings::new(controls(), Keymap::default(), layout(GERMAN)),
        );
        assert_eq!(french.control(Some('z'), Some(KeyCode::KeyW), false).unwrap().id, "ahead");
        assert_eq!(french.control(Some('z'), Some(KeyCode::KeyW), true).unwrap().id, "undo");
        assert_eq!(german.control(Some('='), Some(KeyCode::Digit0), false).unwrap().id, "further");
        assert_eq!(german.control(Some('^'), Some(KeyCode::Backquote), false), None);
    }

    #[test]
    fn every_control_keeps_a_key_of_its_own_on_any_keyboard_whatever_is_bound() {
        let mut random = fastrand::Rng::with_seed(1);
        for layout in ["", GERMAN, FRENCH, DVORAK, RUSSIAN].map(layout) {
            let mut bindings = Bindings::new(controls(), Keymap::default(), layout.clone());
            for _ in 0..60 {
                for &control in controls().iter() {
                    let key = bindings.key(control.id).unwrap();
                    assert_eq!(bindings.control(None, Some(key), false), Some(control));
                    if bindings.chosen.0.is_empty() {
                        assert_eq!(bindings.control(layout.typed_by(key), Some(key), false), Some(control));
                    }
                }
                let [control, other] = [(); 2].map(|()| *random.choice(&*controls()).unwrap());
                let key = *random.choice(other.default_keys).unwrap();
                bindings = Bindings::new(controls(), bindings.rebound(control.id, key), layout.clone());
            }
        }
    }
}
