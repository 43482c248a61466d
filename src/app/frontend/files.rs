//! Asks for a file, with the system's dialog or our own list, and does with it what it was asked for.

use std::path::{Path, PathBuf};

use super::Frontend;
use crate::platform::desktop::{DialogOutcome, FileDialog};
use crate::ui::{BrowsePurpose, FileBrowser};
use crate::walkthrough::{Brush, BrushLoad, Command, Edit, NewPiece, ReviewCommand, Spot, Walkthrough};

/// How wide a picture is taken to be until the user says, in metres.
const PICTURE_WIDTH: f64 = 1.0;

impl Frontend {
    pub(super) fn browse(&mut self, purpose: BrowsePurpose, walkthrough: &Walkthrough) {
        if purpose != BrowsePurpose::Open && !walkthrough.is_reviewing() {
            return;
        }
        self.desktop.free_mouse();
        // A headset cannot show the system's dialog, and a gamepad cannot work it.
        if self.headset().is_some() || self.desktop.uses_gamepad {
            self.show_own_list(purpose, walkthrough);
        } else if self.dialog.is_none() {
            self.dialog = Some(FileDialog::open(
                &self.desktop.window,
                purpose,
                self.first_folder(purpose, walkthrough),
            ));
        }
    }

    /// A file from the system's dialog, or one that was dropped. That is opened, unless our list is asking for
    /// something else.
    pub(super) fn take_chosen_file(&mut self, walkthrough: &Walkthrough) -> Option<Command> {
        if let Some(dialog) = self.dialog.take_if(|dialog| dialog.is_finished()) {
            match (dialog.purpose, dialog.outcome()) {
                (purpose, DialogOutcome::Picked(path)) => return self.use_file(purpose, path, walkthrough),
                (purpose, DialogOutcome::Unavailable) => self.show_own_list(purpose, walkthrough),
                (_, DialogOutcome::Cancelled) => {}
            }
        }
        let dropped = self.desktop.dropped.take()?;
        let usual = if BrowsePurpose::Notes.takes(&dropped) && walkthrough.is_reviewing() {
            BrowsePurpose::Notes
        } else {
            BrowsePurpose::Open
        };
        let purpose = self.interface.browser.take().map_or(usual, |browser| browser.purpose);
        self.use_file(purpose, dropped, walkthrough)
    }

    pub(super) fn use_file(
        &mut self,
        purpose: BrowsePurpose,
        path: PathBuf,
        walkthrough: &Walkthrough,
    ) -> Option<Command> {
        Some(match purpose {
            BrowsePurpose::Open => Command::OpenFile(path),
            BrowsePurpose::Link => Edit::LinkModel(path).into(),
            BrowsePurpose::Add => {
                if !self.interface.page().is_some_and(|page| page.shows_selection()) {
                    self.interface.close_menu();
                    if self.headset().is_none() {
                        self.desktop.take_mouse();
                    }
                }
                ReviewCommand::Add(NewPiece::File(path), Spot::Ahead).into()
            }
            BrowsePurpose::Picture => ReviewCommand::SetBrush(Brush {
                load: BrushLoad::Picture(path, PICTURE_WIDTH),
                scope: walkthrough.brush().scope,
            })
            .into(),
            BrowsePurpose::Notes => {
                self.notes_to_read = Some(path);
                return None;
            }
            BrowsePurpose::FurnitureFolder => {
                self.change_settings(|settings| {
                    settings.furniture_folder = Some(path.to_string_lossy().into_owned())
                });
                return None;
            }
        })
    }

    fn show_own_list(&mut self, purpose: BrowsePurpose, walkthrough: &Walkthrough) {
        self.interface.open_page(self.interface.page().unwrap_or_default());
        self.interface.browser = Some(FileBrowser::of(self.first_folder(purpose, walkthrough), purpose));
    }

    /// That of the file that was last used for such a purpose, or else the current one.
    fn first_folder(&self, purpose: BrowsePurpose, walkthrough: &Walkthrough) -> Option<PathBuf> {
        let near =
            if purpose == BrowsePurpose::Add { walkthrough.newest_file() } else { walkthrough.model_file() };
        let near = near.or(self.settings.recent_files.first().map(Path::new));
        near.and_then(|file| Some(std::path::absolute(file).ok()?.parent()?.to_owned()))
            .or(std::env::current_dir().ok())
    }
}
