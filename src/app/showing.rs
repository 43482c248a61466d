//! What the interface has open.

use std::time::{Duration, Instant};

use super::scenes::Scenes;
use crate::light::{Lighting, Moment};
use crate::log;
use crate::platform::desktop::Desktop;
use crate::sim::Sim;
use crate::ui::{Browser, Figures, Status};

const LONGEST_REMARK: usize = 400;
const NOTICE_TIME: Duration = Duration::from_secs(12);
/// A reading is taken in at a glance.
const READING_TIME: Duration = Duration::from_secs(3);
/// Figures that changed with every frame could not be read.
const FIGURES_TIME: Duration = Duration::from_millis(400);

#[derive(Default)]
pub struct Showing {
    pub menu: bool,
    pub help: bool,
    /// These two take the menu's place.
    pub browser: Option<Browser>,
    pub sun_page: bool,
    /// And until when.
    figures: Option<(Figures, Instant)>,
    notice: Option<(String, Instant)>,
}

impl Showing {
    pub fn at_the_start() -> Self {
        Self { help: true, ..Self::default() }
    }

    pub fn set_menu(&mut self, is_open: bool) {
        (self.menu, self.browser, self.sun_page) = (is_open, None, false);
    }

    pub fn notify(&mut self, messages: &[String]) {
        let sentences: Vec<_> = messages.iter().map(|message| sentence(message)).collect();
        self.notice = Some((sentences.join("\n\n"), Instant::now() + NOTICE_TIME));
    }

    pub fn flash(&mut self, reading: String) {
        self.notice = Some((reading, Instant::now() + READING_TIME));
    }

    pub fn toggle_figures(&mut self) {
        self.figures = self.figures.xor(Some((Figures::default(), Instant::now())));
    }

    pub fn has_figures(&self) -> bool {
        self.figures.is_some()
    }

    pub fn keep_up(&mut self, figures: Figures) {
        let now = Instant::now();
        self.notice.take_if(|(_, until)| *until < now);
        if let Some(shown) = self.figures.as_mut().filter(|(_, until)| *until < now) {
            *shown = (figures, now + FIGURES_TIME);
        }
    }

    pub fn status<'a>(
        &'a self,
        sim: &'a Sim,
        scenes: &'a Scenes,
        desktop: &Desktop,
        moment: &'a Moment,
        lighting: &Lighting,
    ) -> Status<'a> {
        Status {
            sim,
            scenes: &scenes.titles,
            scene: scenes.current,
            loading: scenes.loading(),
            in_vr: sim.in_vr(),
            has_mouse: desktop.has_mouse(),
            shows_menu: self.menu,
            browser: self.browser.as_ref(),
            shows_sun_page: self.sun_page,
            shows_help: self.help,
            figures: self.figures.map(|(figures, _)| figures),
            moment,
            settling: lighting.progress,
            notice: self.notice.as_ref().map(|(text, _)| text.as_str()),
        }
    }
}

/// A message as a notice shows it: with a capital, and cut short.
fn sentence(message: &str) -> String {
    let message = log::printable(message);
    let mut letters = message.chars().take(LONGEST_REMARK);
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
