//! The keyboard: which controls are held, and what a press asks for.

use std::collections::HashMap;
use std::sync::Arc;

use glam::Vec2;
use winit::event::KeyEvent;
use winit::keyboard::{Key, KeyCode, ModifiersState, PhysicalKey};
use winit::platform::modifier_supplement::KeyEventExtModifierSupplement;

use crate::platform::Press;
use crate::settings::{Bindings, Control, ControlId, KeyboardLayout, Keymap};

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
    pub bindings: Arc<Bindings>,
    pub purpose: KeyboardMode,
    pub modifiers: ModifiersState,
    down: HashMap<KeyCode, ControlId>,
    /// The controls that were down at any time in this frame, so that a quick tap still counts.
    pressed_this_frame: Vec<ControlId>,
}

impl Keyboard {
    pub fn new(controls: Arc<[Control]>, layout: KeyboardLayout) -> Self {
        Self { bindings: Bindings::new(controls, Keymap::default(), layout).into(), ..Self::default() }
    }

    pub fn set_chosen_keys(&mut self, chosen: &Keymap) {
        if self.bindings.chosen != *chosen {
            self.bindings =
                Bindings::new(self.bindings.controls.clone(), chosen.clone(), self.bindings.layout.clone())
                    .into();
        }
    }

    pub fn on_key(&mut self, event: &KeyEvent, presses: &mut Vec<Press>) {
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
            self.bindings =
                Bindings::new(self.bindings.controls.clone(), self.bindings.chosen.clone(), layout).into();
        }
        match (self.purpose, &event.logical_key) {
            _ if !event.state.is_pressed() => self.down.retain(|key, _| Some(*key) != code),
            _ if code == Some(KeyCode::Escape) => presses.extend((!event.repeat).then_some(Press::Back)),
            (KeyboardMode::Binding, _) => presses.extend(code.map(Press::Key)),
            // egui has these keys.
            (KeyboardMode::Interface, _) => {}
            (KeyboardMode::Controls, key) => {
                let has_ctrl = self.modifiers.control_key();
                match self.bindings.control(character_of(key), code, has_ctrl) {
                    // Alt+Tab belongs to the window manager.
                    Some(_) if code == Some(KeyCode::Tab) && self.modifiers.alt_key() => {}
                    Some(Control { id, is_held: true, .. }) => {
                        self.down.extend(code.map(|code| (code, id)));
                        self.pressed_this_frame.push(id);
                    }
                    Some(Control { id, .. }) => {
                        let id =
                            if id == "undo" && has_ctrl && self.modifiers.shift_key() { "redo" } else { id };
                        presses.push(if event.repeat { Press::Repeat(id) } else { Press::Control(id) });
                    }
                    None => {}
                }
            }
        }
    }

    /// Counts a control as held for this frame.
    #[cfg(feature = "gamepad")]
    pub fn hold(&mut self, control: ControlId) {
        self.pressed_this_frame.push(control);
    }

    pub fn walk(&self) -> Vec2 {
        Vec2::new(self.axis("right", "left"), self.axis("ahead", "back"))
    }

    pub fn rise(&self) -> f32 {
        self.axis("up", "down")
    }

    pub fn twist(&self) -> f32 {
        self.axis("twist_left", "twist_right")
    }

    pub fn jog(&self) -> bool {
        self.is_on("jog")
    }

    pub fn end_frame(&mut self) {
        self.pressed_this_frame.clear();
    }

    pub fn release_all(&mut self) {
        (self.down, self.pressed_this_frame, self.modifiers) = Default::default();
    }

    fn is_on(&self, control: ControlId) -> bool {
        self.down.values().chain(&self.pressed_this_frame).any(|&other| other == control)
    }

    fn axis(&self, positive: ControlId, negative: ControlId) -> f32 {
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
