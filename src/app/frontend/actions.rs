//! Does what a key, a button or the menu asks of the interface, and passes the rest on as commands.

use std::path::PathBuf;

use super::Frontend;
use crate::settings::{SettingChange, Settings};
use crate::sim::Visitor;
use crate::ui::{Action, BrowsePurpose, FileBrowser, Page};
use crate::walkthrough::{Command, Edit, ReviewCommand, Walkthrough};

impl Frontend {
    pub(super) fn act(&mut self, action: Action, walkthrough: &Walkthrough) -> Option<Command> {
        let (interface, visitor) = (&mut self.interface, walkthrough.visitor());
        match action {
            Action::Command(command) => return Some(command),
            Action::Browse(purpose) => self.browse(purpose, walkthrough),
            Action::InBrowser(step) => {
                let picked = interface.browser.as_mut()?.take(step)?;
                return Some(self.take_file(picked));
            }
            Action::Save(kind) => self.pending_exports.push(kind),
            Action::ToggleReach => interface.shows_reach ^= walkthrough.is_reviewing(),
            Action::Set(change) => {
                self.change_settings(|settings| settings.change(change));
                if let SettingChange::Quality(_) = change {
                    let options = self.graphics_options();
                    self.graphics
                        .iter_mut()
                        .for_each(|graphics| graphics.scene_renderer.set_options(&graphics.gpu, &options));
                }
            }
            Action::Bind(key) => {
                if let Some(Page::Binding(control)) = interface.page() {
                    interface.open_page(Page::keys_with(control));
                    let keys = self.desktop.keys.bindings.rebound(control, key);
                    self.change_settings(|settings| settings.keys = keys);
                }
            }
            Action::SetTypedName(name) => interface.typed_name = name,
            Action::Type(event) => self.surfaces.panel.events.push(event),
            Action::OpenPage(page) => interface.open_page(page),
            Action::ToggleMenu if interface.is_menu_open() => interface.close_menu(),
            Action::ToggleMenu => {
                interface.open_page(if visitor.dollhouse.is_some() { Page::Dollhouse } else { Page::Main });
                return Some(Command::SelectPointedAt);
            }
            Action::ToggleHelp => interface.shows_help ^= true,
            Action::ToggleFrameStats => interface.toggle_frame_stats(),
            Action::ToggleVr => {
                interface.close_menu();
                self.switches_vr = true;
            }
            Action::ToggleFullScreen => self.desktop.toggle_full_screen(),
            Action::Back => return self.go_back(visitor),
            Action::DismissHelp => interface.shows_help = false,
        }
        None
    }

    fn browse(&mut self, purpose: BrowsePurpose, walkthrough: &Walkthrough) {
        let near = match purpose {
            BrowsePurpose::Open | BrowsePurpose::Link => walkthrough.model_file(),
            BrowsePurpose::Add if walkthrough.is_reviewing() => walkthrough.newest_file(),
            BrowsePurpose::Add => return,
        };
        self.interface.open_page(self.interface.page().unwrap_or_default());
        self.interface.browser = Some(FileBrowser::beside(near, purpose));
    }

    /// A file that was picked, or dropped. It is opened, unless the dialog is asking for something else.
    pub(super) fn take_file(&mut self, path: PathBuf) -> Command {
        match self.interface.browser.take().map(|browser| browser.purpose) {
            None | Some(BrowsePurpose::Open) => Command::OpenFile(path),
            Some(BrowsePurpose::Link) => Edit::LinkModel(path).into(),
            Some(BrowsePurpose::Add) => {
                self.interface.close_menu();
                if self.headset().is_none() {
                    self.desktop.take_mouse();
                }
                ReviewCommand::AddFile(path).into()
            }
        }
    }

    fn go_back(&mut self, visitor: &Visitor) -> Option<Command> {
        if visitor.is_holding() {
            return Some(Command::CancelDrag);
        } else if let Some(Page::Binding(control)) = self.interface.page() {
            self.interface.open_page(Page::keys_with(control));
        } else if visitor.dollhouse.is_some() && !self.interface.is_menu_open() {
            return Some(ReviewCommand::ToggleDollhouse.into());
        } else if visitor.tape.from.is_some() {
            return Some(ReviewCommand::CancelMeasurement.into());
        } else {
            self.interface.close_menu();
            self.interface.shows_help = false;
            self.desktop.free_mouse();
        }
        None
    }

    fn change_settings(&mut self, change: impl FnOnce(&mut Settings)) {
        let before = self.settings.clone();
        change(&mut self.settings);
        if self.settings != before {
            self.settings
                .changes_since(&before)
                .into_iter()
                .for_each(|change| self.settings_file.record(change));
            self.settings_file.save(&self.settings);
        }
    }
}
