//! All the tools, and the table that their rows make together.

use std::any::Any;
use std::sync::Arc;

use super::actions::{ActionRow, Effect};
use super::{ModeInterface, Page, Tool};
use crate::settings::Control;
use crate::sim::Mode;

pub struct Toolbox {
    tools: Vec<Box<dyn Tool>>,
    /// The page that every other page's Back button leads to.
    pub main_page: &'static Page,
}

impl Toolbox {
    pub fn new(tools: Vec<Box<dyn Tool>>, main_page: &'static Page) -> Self {
        Self { tools, main_page }
    }

    pub fn get<T: Tool>(&self) -> &T {
        let mut all = self.tools.iter().map(|tool| &**tool as &dyn Any);
        all.find_map(<dyn Any>::downcast_ref).expect("every tool is in the list")
    }

    pub fn get_mut<T: Tool>(&mut self) -> &mut T {
        let mut all = self.tools.iter_mut().map(|tool| &mut **tool as &mut dyn Any);
        all.find_map(<dyn Any>::downcast_mut).expect("every tool is in the list")
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &dyn Tool> {
        self.tools.iter().map(|tool| &**tool)
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut Box<dyn Tool>> {
        self.tools.iter_mut()
    }

    pub fn rows(&self) -> impl Iterator<Item = &'static ActionRow> {
        self.iter().flat_map(Tool::actions)
    }

    /// The rows that a control's key may mean.
    pub fn rows_for(&self, id: &str) -> impl Iterator<Item = &'static ActionRow> {
        self.rows().filter(move |row| row.id == id && !row.keys.is_empty())
    }

    /// One control for each id that has a key. Those that are held come first.
    pub fn controls(&self) -> Arc<[Control]> {
        let mut controls: Vec<Control> = Vec::new();
        for row in self.rows().filter(|row| !row.keys.is_empty()) {
            if controls.iter().all(|control| control.id != row.id) {
                let is_held = matches!(row.effect, Effect::Hold);
                controls.push(Control { id: row.id, default_keys: row.keys, is_held });
            }
        }
        controls.sort_by_key(|control| !control.is_held);
        controls.into()
    }

    pub fn interface_of(&self, mode: Mode) -> &'static ModeInterface {
        self.iter().filter_map(Tool::mode).find(|known| known.mode == mode).expect("every mode has a tool")
    }
}
