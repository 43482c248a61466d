//! The page that a start with no scene named offers.

use std::path::Path;

use crate::catalogue::BUILT_IN;
use crate::ui::action::{Action, BrowsePurpose};
use crate::ui::context::UiContext;
use crate::ui::page::Page;
use crate::ui::rows::{Rows, choice, link};
use crate::walkthrough::Command;

pub fn show(rows: &mut Rows, state: &UiContext) {
    rows.ui.heading("roomwalk");
    rows.note("Walk a building at true scale, and rearrange what is in it.");
    rows.row([
        choice("Open…", Action::Browse(BrowsePurpose::Open)).on(true),
        link("Join a meeting", Page::Meeting),
    ]);
    if !state.settings.recent_files.is_empty() {
        rows.caption("Recent");
    }
    for path in state.settings.recent_files.iter().map(Path::new) {
        rows.row([choice(
            path.file_name().unwrap_or_default().to_string_lossy(),
            Command::OpenFile(path.into()),
        )]);
    }
    rows.caption("Built in");
    scenes(rows, state);
    rows.caption("To begin");
    rows.note(&state.keys.expand(
        "Click the picture to look round, and walk with <ahead> <left> <back> <right>. \
        The left button drags a thing. Esc brings the toolbar back, and <help> lists all the controls.",
    ));
}

/// The built-in scenes share a row, and a file has the next to itself.
pub fn scenes(rows: &mut Rows, state: &UiContext) {
    let scenes: Vec<_> = state.snapshot.scenes.iter().enumerate().collect();
    for row in scenes.chunks(BUILT_IN.len()) {
        rows.row(row.iter().map(|&(i, source)| {
            choice(source.to_string(), Command::OpenScene(i)).on(Some(i) == state.snapshot.current_scene)
        }));
    }
}
