//! The settings as a window has them, and the file that follows them.

use std::ops::Deref;
use std::path::Path;

use super::Settings;
use crate::store::{Autosave, Stored};

/// The default has no file, and saves nothing.
#[derive(Default)]
pub struct SettingsFile {
    settings: Settings,
    autosave: Option<Autosave<Settings>>,
}

impl SettingsFile {
    pub fn open(path: &Path) -> Self {
        let (autosave, settings) = Autosave::open(path);
        Self { settings: settings.unwrap_or_default(), autosave: Some(autosave) }
    }

    pub fn change(&mut self, change: impl FnOnce(&mut Settings)) {
        let before = self.settings.clone();
        change(&mut self.settings);
        if let Some(autosave) = self.autosave.as_mut().filter(|_| self.settings != before) {
            autosave.record(self.settings.changes_since(&before));
            autosave.request_save();
        }
    }

    /// Call this in each frame. Returns what to tell the user.
    pub fn sync(&mut self) -> Vec<String> {
        let Some(autosave) = &mut self.autosave else { return Vec::new() };
        let news = autosave.poll(&self.settings);
        if let Some(Ok(followed)) = (!news.is_empty()).then(|| self.settings.replay(&news, &self.settings)) {
            self.settings = followed;
        }
        autosave.take_messages()
    }
}

impl Deref for SettingsFile {
    type Target = Settings;

    fn deref(&self) -> &Settings {
        &self.settings
    }
}

impl Drop for SettingsFile {
    fn drop(&mut self) {
        let Some(autosave) = &mut self.autosave else { return };
        let failure = autosave.close(&self.settings).err().map(|error| format!("{error:#}"));
        autosave.take_messages().into_iter().chain(failure).for_each(crate::log::say);
    }
}
