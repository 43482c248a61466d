//! What the interface has open, and what it is telling the user.

use std::time::{Duration, Instant};

use super::browser::FileBrowser;
use super::frame_stats::FrameStats;
use super::page::Page;
use super::text;
use crate::light::SunControl;
use crate::log;
use crate::outputs::daylight::DaylightMeasure;
use crate::settings::{Bindings, Settings};
use crate::sim::Tool;
use crate::walkthrough::{Event, Snapshot};

/// In characters.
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
    pub shows_reach: bool,
    pub daylight: Option<DaylightMeasure>,
    /// The file dialog, which is shown in place of the page.
    pub browser: Option<FileBrowser>,
    /// `None` while the menu is closed.
    page: Option<Page>,
    /// Each of these has the time until which it is shown.
    frame_stats: Option<(FrameStats, Instant)>,
    notice: Option<(String, Instant)>,
    last_step: Option<Instant>,
}

impl Interface {
    /// Someone who has named no scene is offered some. Anyone else is shown the controls.
    pub fn new(has_named_scene: bool) -> Self {
        Self {
            shows_help: has_named_scene,
            page: (!has_named_scene).then_some(Page::Start),
            ..Self::default()
        }
    }

    pub fn note_step(&mut self) {
        self.last_step = Some(Instant::now());
    }

    pub fn is_walking(&self) -> bool {
        self.last_step.is_some()
    }

    /// Puts away what greets a newcomer.
    pub fn dismiss_help(&mut self) {
        self.shows_help = false;
        self.page.take_if(|page| *page == Page::Start && self.browser.is_none());
    }

    pub fn page(&self) -> Option<Page> {
        self.page
    }

    pub fn is_menu_open(&self) -> bool {
        self.page.is_some()
    }

    /// Opens the menu if it is closed.
    pub fn open_page(&mut self, page: Page) {
        (self.page, self.browser, self.shows_help) = (Some(page), None, false);
        if page == Page::Daylight {
            self.daylight.get_or_insert(DaylightMeasure::Factor);
        }
    }

    pub fn close_menu(&mut self) {
        (self.page, self.browser) = (None, None);
    }

    pub fn notice(&self) -> Option<&str> {
        self.notice.as_ref().map(|(text, _)| text.as_str())
    }

    /// Logs some messages, and shows the first few.
    pub fn notify(&mut self, messages: &[String]) {
        messages.iter().for_each(log::say);
        let sentences: Vec<_> = messages.iter().take(MAX_NOTICES).map(|message| sentence(message)).collect();
        self.notice = Some((sentences.join("\n\n"), Instant::now() + NOTICE_TIME));
    }

    /// Shows a short answer. An empty one takes away what is shown.
    pub fn reply(&mut self, text: &str) {
        let until = Instant::now() + REPLY_TIME.max(LETTER_TIME * text.len().min(MAX_MESSAGE_LENGTH) as u32);
        self.notice = (!text.is_empty()).then(|| (sentence(text), until));
    }

    /// Says what has happened, where the menu does not show it already, and gets out of the way of a tool.
    pub fn react(&mut self, event: &Event, snapshot: &Snapshot, settings: &Settings, keys: &Bindings) {
        let (visitor, in_vr) = (snapshot.visitor, snapshot.visitor.in_vr());
        let reply = match event {
            Event::Notices(messages) => return self.notify(messages),
            Event::Reply(text) => Some(text.clone()),
            Event::SceneOpened | Event::SceneReloaded | Event::NoteArrived(_) => None,
            // A headset shows the length on the line itself, and a card would hide it.
            Event::Measured(metres) => (!in_vr).then(|| settings.units.length(*metres)),
            Event::SunMoved => (self.page != Some(Page::Sun))
                .then(|| SunControl::ALL.map(|control| snapshot.sun.label(control)).join("  ·  ")),
            Event::BodyChanged => (!self.is_menu_open()).then(|| {
                format!("{}. {}", visitor.body().title(), visitor.body().description(settings.units))
            }),
            Event::ToolTakenUp => in_vr.then(|| {
                self.close_menu();
                advice_in_vr(visitor.tool).into()
            }),
            Event::DollhouseToggled => {
                if in_vr {
                    self.close_menu();
                }
                self.shows_help = false;
                let advice = "The trigger goes to a floor. A stick turns the model, or moves the cut.";
                (in_vr && visitor.dollhouse.is_some()).then(|| advice.into())
            }
            Event::NoViewpoint => {
                Some(keys.expand("There are no viewpoints yet. <keep_view> keeps this one."))
            }
            Event::NotePinned(id) => {
                let index = snapshot.layout.notes.iter().position(|note| note.id == *id);
                return index.into_iter().for_each(|index| self.open_page(Page::Note(index)));
            }
            Event::Renamed => {
                if let Some(Page::Naming(viewpoint)) = self.page {
                    self.open_page(Page::before_naming(viewpoint));
                }
                None
            }
        };
        reply.iter().for_each(|text| self.reply(text));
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

fn advice_in_vr(tool: Tool) -> &'static str {
    match tool {
        Tool::Drag => "The trigger drags a thing freely.",
        Tool::Note => "Pull the trigger on what the note is about.",
        Tool::Paint => "The trigger puts the finish on a floor, a wall or a piece.",
        Tool::Slide | Tool::Select => "The trigger slides furniture. That hand's stick turns it by 15°.",
        Tool::Tape => "Pull the trigger at each end. The grip on a wall or floor measures the room.",
        Tool::Span => "Pull the trigger on a wall for the room's width, or on the floor for its height.",
    }
}
