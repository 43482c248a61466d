//! What the interface has open, and what it is telling the user.

use std::sync::Arc;
use std::time::{Duration, Instant};

use winit::keyboard::KeyCode;

use super::browser::FileBrowser;
use super::frame_stats::FrameStats;
use super::naming::Naming;
use super::{Action, Page, text};
use crate::log;
use crate::sim::reach::Reach;

/// A notice shows this many characters of a message.
const MAX_MESSAGE_LENGTH: usize = 400;
/// How many messages are shown at once. Any more are only logged.
const MAX_NOTICES: usize = 4;
const NOTICE_TIME: Duration = Duration::from_secs(12);
/// A reply is shown for this long, or for `LETTER_TIME` a letter if that is longer.
const REPLY_TIME: Duration = Duration::from_secs(3);
const LETTER_TIME: Duration = Duration::from_millis(70);
/// The toolbar and its panels come back this long after the last step.
const WALKING_PAUSE: Duration = Duration::from_millis(350);
/// How often the frame times are renewed. They could not be read if they changed with every frame.
const FRAME_STATS_INTERVAL: Duration = Duration::from_millis(400);

/// The state of the menu, the help and the notices, which the window and the headset share.
#[derive(Default)]
pub struct Interface {
    pub shows_help: bool,
    /// Our own list of files, which is shown in place of the page.
    pub browser: Option<FileBrowser>,
    pub naming: Option<Naming>,
    /// A warning that stays in view until it is taken away, and what its button does.
    pub alarm: Option<(String, &'static str, Action)>,
    /// The name of a field that is to get the keyboard.
    pub wanted_field: Option<&'static str>,
    /// The field that has text which has not been entered yet, and the action that enters it.
    pub typing: Option<(egui::Id, Action)>,
    /// The key that was pressed while a page was asking for one.
    pub pressed_key: Option<KeyCode>,
    /// A tool is halfway through something, and a headset's notices would be in its way.
    pub is_busy: bool,
    /// The reach that is shaded in the scene, which the floor plan shows too.
    pub reach: Option<Arc<Reach>>,
    /// Every message so far, a line each.
    #[cfg(test)]
    pub told: String,
    page: Option<&'static Page>,
    /// Each of these has the time until which it is shown.
    frame_stats: Option<(FrameStats, Instant)>,
    notice: Option<(String, Instant)>,
    last_step: Option<Instant>,
}

impl Interface {
    pub fn note_step(&mut self) {
        self.last_step = Some(Instant::now());
    }

    pub fn is_walking(&self) -> bool {
        self.last_step.is_some()
    }

    /// Puts away what greets a newcomer.
    pub fn dismiss_help(&mut self) {
        self.shows_help = false;
        self.page.take_if(|page| page.is_greeting && self.browser.is_none());
    }

    pub fn page(&self) -> Option<&'static Page> {
        self.page
    }

    pub fn is_open(&self, page: &Page) -> bool {
        self.page == Some(page)
    }

    pub fn is_menu_open(&self) -> bool {
        self.page.is_some() || self.browser.is_some()
    }

    /// Whether the menu is open, and shows more than a greeting.
    pub fn has_panel(&self) -> bool {
        self.page.is_some_and(|page| !page.is_greeting) || self.browser.is_some()
    }

    pub(super) fn set_page(&mut self, page: Option<&'static Page>) {
        (self.page, self.browser, self.wanted_field) = (page, None, None);
        self.shows_help &= page.is_none();
    }

    pub fn notice(&self) -> Option<&str> {
        self.notice.as_ref().map(|(text, _)| text.as_str())
    }

    /// Logs some messages, and shows the first few.
    pub fn notify(&mut self, messages: &[String]) {
        if messages.is_empty() {
            return;
        }
        #[cfg(test)]
        self.told.push_str(&(messages.join("\n") + "\n"));
        messages.iter().for_each(log::say);
        let sentences: Vec<_> = messages.iter().take(MAX_NOTICES).map(|message| sentence(message)).collect();
        self.notice = Some((sentences.join("\n\n"), Instant::now() + NOTICE_TIME));
    }

    /// Shows a short answer. An empty one takes away what is shown.
    pub fn reply(&mut self, text: &str) {
        #[cfg(test)]
        self.told.push_str(&format!("{text}\n"));
        let until = Instant::now() + REPLY_TIME.max(LETTER_TIME * text.len().min(MAX_MESSAGE_LENGTH) as u32);
        self.notice = (!text.is_empty()).then(|| (sentence(text), until));
    }

    pub fn toggle_frame_stats(&mut self) {
        self.frame_stats = self.frame_stats.xor(Some((FrameStats::default(), Instant::now())));
    }

    pub fn frame_stats(&self) -> Option<FrameStats> {
        self.frame_stats.map(|(stats, _)| stats)
    }

    /// Takes down a notice whose time is up, and renews the figures when theirs is.
    pub fn update(&mut self, stats: FrameStats) {
        let now = Instant::now();
        self.last_step.take_if(|last| now - *last > WALKING_PAUSE + stats.frame);
        self.notice.take_if(|(_, until)| *until < now);
        if let Some(shown) = self.frame_stats.as_mut().filter(|(_, until)| *until < now) {
            *shown = (stats, now + FRAME_STATS_INTERVAL);
        }
    }
}

/// A message as a notice shows it: with a capital, and cut short.
fn sentence(message: &str) -> String {
    let message = text::displayed(message);
    let mut letters = message.chars().take(MAX_MESSAGE_LENGTH);
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
