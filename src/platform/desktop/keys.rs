//! The keyboard: which controls are held, and what a press asks for.

use std::collections::HashMap;

use glam::Vec2;
use winit::event::KeyEvent;
use winit::keyboard::{Key, KeyCode, ModifiersState, PhysicalKey};
use winit::platform::modifier_supplement::KeyEventExtModifierSupplement;

use crate::settings::{Bindings, Control, KeyboardLayout, Keymap};
use crate::ui::Action;

/// What key presses are taken for at present.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum KeyboardMode {
    #[default]
    Controls,
    /// Text is being typed, or the keys are working the toolbar and its panels.
    Interface,
    /// The next key is being bound to a control.
    Binding,
}

/// The state of the keyboard.
#[derive(Default)]
pub struct Keyboard {
    pub bindings: Bindings,
    pub purpose: KeyboardMode,
    pub modifiers: ModifiersState,
    down: HashMap<KeyCode, Control>,
    /// The controls that were down at any time in this frame, so that a quick tap still counts.
    pressed_this_frame: Vec<Control>,
}

impl Keyboard {
    pub fn new(layout: KeyboardLayout) -> Self {
        Self { bindings: Bindings::new(Keymap::default(), layout), ..Self::default() }
    }

    pub fn set_chosen_keys(&mut self, chosen: &Keymap) {
        if self.bindings.chosen != *chosen {
            self.bindings = Bindings::new(chosen.clone(), self.bindings.layout.clone());
        }
    }

    pub fn on_key(&mut self, event: &KeyEvent, actions: &mut Vec<Action>) {
        let code = match event.physical_key {
            PhysicalKey::Code(code) => Some(code),
            PhysicalKey::Unidentified(_) => None,
        };
        // The layout may have been changed, or the system may not have told us of it.
        let seen = code.zip(character_of(&event.key_without_modifiers()));
        if let Some((code, typed)) =
            seen.filter(|&(code, typed)| self.bindings.layout.typed_by(code) != Some(typed))
        {
            let mut layout = self.bindings.layout.clone();
            layout.learn(code, typed);
            self.bindings = Bindings::new(self.bindings.chosen.clone(), layout);
        }
        match (self.purpose, &event.logical_key) {
            _ if !event.state.is_pressed() => self.down.retain(|key, _| Some(*key) != code),
            _ if code == Some(KeyCode::Escape) => actions.extend((!event.repeat).then_some(Action::Back)),
            (KeyboardMode::Binding, _) => actions.extend(code.map(Action::Bind)),
            // egui has these keys.
            (KeyboardMode::Interface, _) => {}
            (KeyboardMode::Controls, key) => {
                let has_ctrl = self.modifiers.control_key();
                let control = match self.bindings.control(character_of(key), code, has_ctrl) {
                    Some(Control::Undo) if has_ctrl && self.modifiers.shift_key() => Control::Redo,
                    // Alt+Tab belongs to the window manager.
                    Some(Control::Dollhouse) if self.modifiers.alt_key() => return,
                    Some(control) => control,
                    None => return,
                };
                match Action::of(control) {
                    Some(action) => actions.extend((!event.repeat || action.repeats()).then_some(action)),
                    None => {
                        self.down.extend(code.map(|code| (code, control)));
                        self.pressed_this_frame.push(control);
                    }
                }
            }
        }
    }

    /// Counts a control as held for this frame.
    #[cfg(feature = "gamepad")]
    pub fn hold(&mut self, control: Control) {
        self.pressed_this_frame.push(control);
    }

    pub fn walk(&self) -> Vec2 {
        Vec2::new(self.axis(Control::Right, Control::Left), self.axis(Control::Ahead, Control::Back))
    }

    pub fn rise(&self) -> f32 {
        self.axis(Control::Up, Control::Down)
    }

    pub fn twist(&self) -> f32 {
        self.axis(Control::TwistLeft, Control::TwistRight)
    }

    pub fn jog(&self) -> bool {
        self.is_on(Control::Jog)
    }

    pub fn end_frame(&mut self) {
        self.pressed_this_frame.clear();
    }

    pub fn release_all(&mut self) {
        (self.down, self.pressed_this_frame, self.modifiers) = Default::default();
    }

    fn is_on(&self, control: Control) -> bool {
        self.down.values().chain(&self.pressed_this_frame).any(|&other| other == control)
    }

    fn axis(&self, positive: Control, negative: Control) -> f32 {
        f32::from(self.is_on(positive)) - f32::from(self.is_on(negative))
    }
}

fn character_of(key: &Key) -> Option<char> {
    match key {
        Key::Character(text) => text.chars().next(),
        Key::Dead(accent) => *accent,
        Key::Named(_) | Key::Unidentified(_) => None,
    }
}
