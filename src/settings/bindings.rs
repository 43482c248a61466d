//! Which key does what, on this keyboard and with the user's own choices.

use winit::keyboard::KeyCode;

use super::keyboard_layout::KeyboardLayout;
use super::keys::{Control, Keymap};

/// For controls whose own place is taken, before any other free key is tried.
const SPARE_KEYS: [KeyCode; 5] =
    [KeyCode::Backslash, KeyCode::Minus, KeyCode::Slash, KeyCode::KeyM, KeyCode::Equal];

/// Gives every control at least one key of its own.
#[derive(Clone)]
pub struct Bindings {
    pub layout: KeyboardLayout,
    pub chosen: Keymap,
    /// A control's main key comes before its others.
    keys: Vec<(KeyCode, Control)>,
}

impl Default for Bindings {
    fn default() -> Self {
        Self::new(Keymap::default(), KeyboardLayout::default())
    }
}

impl Bindings {
    /// The user's choices come first. Held controls, such as walking, keep their place whatever is printed there. One
    /// that is known by a letter, + or − goes to the key with that on it. The rest keep their place if it is still free.
    pub fn new(chosen: Keymap, layout: KeyboardLayout) -> Self {
        let mut keys: Vec<_> = chosen.0.iter().map(|(&control, &key)| (key, control)).collect();
        let unchosen = || Control::ALL.iter().copied().filter(|control| !chosen.0.contains_key(control));
        let own_place = |control: Control| vec![control.default_keys()[0]];
        let preferences: [&dyn Fn(Control) -> Vec<KeyCode>; 4] = [
            &|control| if control.is_held() { own_place(control) } else { Vec::new() },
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
                control.default_keys()[1..].iter().filter(|&&key| is_free(&keys, key)).collect();
            keys.extend(others.into_iter().map(|&key| (key, control)));
        }
        Self { layout, chosen, keys }
    }

    pub fn key(&self, control: Control) -> KeyCode {
        self.keys
            .iter()
            .find(|(_, served)| *served == control)
            .map_or(control.default_keys()[0], |(key, _)| *key)
    }

    /// The control that a key press means. With Ctrl down it goes by the letter, as shortcuts do everywhere, and so
    /// do + and −, which some keyboards type with Shift.
    pub fn control(&self, typed: Option<char>, place: Option<KeyCode>, has_ctrl: bool) -> Option<Control> {
        let by_place = self.keys.iter().find(|(key, _)| Some(*key) == place).map(|(_, control)| *control);
        let is_typed = |&control: &Control| {
            !self.chosen.0.contains_key(&control)
                && typed.is_some_and(|typed| mnemonics(control).contains(&typed.to_ascii_lowercase()))
        };
        let by_mnemonic = Control::ALL.iter().copied().find(is_typed);
        let keeps_place = by_place
            .is_some_and(|control| self.chosen.0.contains_key(&control) || (control.is_held() && !has_ctrl));
        let is_sign = matches!(typed, Some('+' | '=' | '-'));
        if !keeps_place && (has_ctrl || is_sign) {
            by_mnemonic.or(by_place)
        } else {
            by_place.or(by_mnemonic)
        }
    }

    /// The user's choices, once a control is given a key. Any control that had that key gets this one's old key.
    pub fn rebound(&self, control: Control, key: KeyCode) -> Keymap {
        let (mut chosen, usual) = (self.chosen.clone(), Self::new(Keymap::default(), self.layout.clone()));
        let other = Control::ALL.iter().copied().find(|&other| self.key(other) == key);
        chosen.0.extend(other.map(|other| (other, self.key(control))));
        chosen.0.insert(control, key);
        chosen.0.retain(|&control, key| usual.key(control) != *key);
        chosen
    }

    /// Puts its key in place of each control, such as `<twist_left>`, in a line of help.
    pub fn expand(&self, text: &str) -> String {
        let spelled = text.split(['<', '>']).enumerate().map(|(i, part)| match i % 2 {
            0 => part.to_owned(),
            _ => serde_json::from_value(part.into()).map_or(part.to_owned(), |control| self.label(control)),
        });
        spelled.collect()
    }

    pub fn label(&self, control: Control) -> String {
        self.layout.label(self.key(control))
    }
}

/// The characters that a control is known by, if it is not known by its place.
fn mnemonics(control: Control) -> Vec<char> {
    match control {
        Control::Further => vec!['+', '='],
        Control::Closer => vec!['-'],
        _ if control.is_held() => Vec::new(),
        _ => format!("{:?}", control.default_keys()[0])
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

    fn layout(typed: &str) -> KeyboardLayout {
        let mut layout = KeyboardLayout::default();
        KeyboardLayout::keys().zip(typed.chars()).for_each(|(key, typed)| layout.learn(key, typed));
        layout
    }

    #[test]
    fn help_shows_what_is_printed_on_the_keys() {
        let help = |typed| {
            Bindings::new(Keymap::default(), layout(typed))
                .expand("<ahead><left> <undo> <menu> <further> <earlier><later> <house>")
        };
        assert_eq!(
            [help(""), help(GERMAN), help(FRENCH), help(RUSSIAN)],
            ["WA Z M + [] 1", "WA Z M + Ü# 1", "ZQ W M + ^$ 1", "ЦФ Я Ь + ХЪ 1"]
        );
    }

    #[test]
    fn shortcuts_and_signs_go_by_what_is_typed() {
        let (french, german) = (
            Bindings::new(Keymap::default(), layout(FRENCH)),
            Bindings::new(Keymap::default(), layout(GERMAN)),
        );
        assert_eq!(french.control(Some('z'), Some(KeyCode::KeyW), false), Some(Control::Ahead));
        assert_eq!(french.control(Some('z'), Some(KeyCode::KeyW), true), Some(Control::Undo));
        assert_eq!(german.control(Some('='), Some(KeyCode::Digit0), false), Some(Control::Further));
        assert_eq!(german.control(Some('^'), Some(KeyCode::Backquote), false), None);
    }

    #[test]
    fn every_control_keeps_a_key_of_its_own_on_any_keyboard_whatever_is_bound() {
        let mut random = fastrand::Rng::with_seed(1);
        for layout in ["", GERMAN, FRENCH, DVORAK, RUSSIAN].map(layout) {
            let mut bindings = Bindings::new(Keymap::default(), layout.clone());
            for _ in 0..60 {
                for &control in Control::ALL {
                    let key = bindings.key(control);
                    assert_eq!(bindings.control(None, Some(key), false), Some(control));
                    if bindings.chosen.0.is_empty() {
                        assert_eq!(bindings.control(layout.typed_by(key), Some(key), false), Some(control));
                    }
                }
                let [control, other] = [(); 2].map(|()| *random.choice(Control::ALL).unwrap());
                let key = *random.choice(other.default_keys()).unwrap();
                bindings = Bindings::new(bindings.rebound(control, key), layout.clone());
            }
        }
    }
}
