//! Does what a key, a button or the menu asks of the interface, and passes the rest on as commands.

use super::Frontend;
use crate::platform::desktop::KeyboardMode;
use crate::settings::{SettingChange, Settings};
use crate::sim::Visitor;
use crate::ui::{Action, Page};
use crate::walkthrough::{Command, ReviewCommand, Walkthrough};

impl Frontend {
    pub(super) fn act(&mut self, action: Action, walkthrough: &Walkthrough) -> Option<Command> {
        let (interface, visitor) = (&mut self.interface, walkthrough.visitor());
        match action {
            Action::Command(command) => return Some(command),
            Action::Browse(purpose) => self.browse(purpose, walkthrough),
            Action::InBrowser(step) => {
                let picked = interface.browser.as_mut()?.take(step)?;
                let purpose = interface.browser.take()?.purpose;
                return self.use_file(purpose, picked, walkthrough);
            }
            Action::SavePicture => self.wants_picture = true,
            Action::Save(handout) => self.pending_handouts.push(handout),
            Action::ShowDaylight(measure) => interface.daylight = measure,
            Action::OpenNote(index) => {
                interface.open_page(Page::Note(index));
                return walkthrough
                    .layout()
                    .notes
                    .get(index)
                    .map(|note| ReviewCommand::GoToNote(note.id.clone()).into());
            }
            Action::ToggleReach => interface.shows_reach ^= walkthrough.is_reviewing(),
            Action::HostMeeting => self.host_meeting(),
            Action::JoinMeeting(invitation) => self.join_meeting(invitation),
            Action::LeaveMeeting => self.attendance.meeting = None,
            Action::SaveMeetingCopy => self.wants_meeting_copy = true,
            Action::CopyInvitation => self.copy_invitation(),
            Action::InMeeting(action) => self.act_in_meeting(action),
            Action::Set(change) => {
                self.change_settings(|settings| settings.change(change.clone()));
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
            Action::Say(text) => interface.reply(&text),
            Action::Type(event) => self.surfaces.panel.events.push(event),
            Action::OpenPage(page) => interface.open_page(page),
            Action::TogglePage(page) => return self.toggle_page(page, walkthrough),
            Action::Walk => {
                interface.close_menu();
                interface.dismiss_help();
                self.surfaces.drop_focus();
                self.desktop.take_mouse();
                return visitor.dollhouse.as_ref().map(|_| ReviewCommand::ToggleDollhouse.into());
            }
            Action::FocusToolbar => {
                self.desktop.free_mouse();
                self.surfaces.screen.focus_toolbar();
            }
            Action::ToggleMenu
                if interface.page().is_some_and(|page| page != Page::Start)
                    || interface.browser.is_some() =>
            {
                interface.close_menu()
            }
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
            Action::DismissHelp => interface.dismiss_help(),
        }
        None
    }

    fn toggle_page(&mut self, page: Page, walkthrough: &Walkthrough) -> Option<Command> {
        let (visitor, was) = (walkthrough.visitor(), self.interface.page());
        if page.needs_building() && !walkthrough.is_reviewing() {
            self.interface.reply("That works in a building, and none is open.");
            return None;
        }
        let opens = was != Some(page);
        if opens {
            self.interface.open_page(page)
        } else {
            self.interface.close_menu()
        }
        match page.tool().filter(|_| opens && !visitor.in_vr()) {
            Some(tool) => Some(ReviewCommand::TakeUp(tool).into()),
            None if page == Page::Dollhouse && opens != visitor.dollhouse.is_some() => {
                Some(ReviewCommand::ToggleDollhouse.into())
            }
            None => (was == Some(Page::Measure) && visitor.tool.measures())
                .then(|| ReviewCommand::ToggleTool(visitor.tool).into()),
        }
    }

    fn go_back(&mut self, visitor: &Visitor) -> Option<Command> {
        if visitor.is_holding() {
            return Some(Command::CancelDrag);
        } else if let Some(Page::Binding(control)) = self.interface.page() {
            self.interface.open_page(Page::keys_with(control));
        } else if let Some(Page::Naming(viewpoint)) = self.interface.page() {
            self.interface.open_page(Page::before_naming(viewpoint));
        } else if self.desktop.keys.purpose == KeyboardMode::Interface {
            // egui is given the key too, and takes the focus away.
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

    pub(super) fn change_settings(&mut self, change: impl FnOnce(&mut Settings)) {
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
