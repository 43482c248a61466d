//! Opens scenes: the built-in ones, the user's files, and those that were open lately.

use std::path::{Path, PathBuf};

use anyhow::Result;
use lucide_icons::Icon;
use winit::keyboard::KeyCode;

use crate::catalogue::Source;
use crate::ui::rows::{Rows, choice, link};
use crate::ui::{Action, ActionRow, Effect, FileRequest, Group, Page, Tool, UiContext, Workspace};
use crate::walkthrough::Event;

/// How soon a key must be pressed again, to confirm it.
const CONFIRM_SECONDS: f64 = 5.0;

static ACTIONS: &[ActionRow] = &[
    ActionRow::new("open", "Open a file", &[KeyCode::KeyO], Effect::Run(|| MODEL.ask())),
    ActionRow::new("open", "Open", &[], Effect::Toggle(&PAGE))
        .in_toolbar(Group::Start, Icon::FolderOpen, "Open", "Open a file, a blank plot, the house or a game")
        .in_menu("Open…"),
    ActionRow::new("house", "House", &[KeyCode::Digit1, KeyCode::Numpad1], Effect::Run(|| by_key("house"))),
    ActionRow::new("rink", "Rink", &[KeyCode::Digit2, KeyCode::Numpad2], Effect::Run(|| by_key("rink"))),
    ActionRow::new(
        "hockey",
        "Hockey",
        &[KeyCode::Digit3, KeyCode::Numpad3],
        Effect::Run(|| by_key("hockey")),
    ),
];

/// The page for someone who has named no scene.
pub static START: Page = Page { is_greeting: true, ..Page::new(show_start) };

static PAGE: Page = Page::new(show);

static MODEL: FileRequest = FileRequest { title: "Open a model", kind: FileRequest::MODELS, then: open_file };

#[derive(Default)]
pub struct Scenes {
    /// The scene whose key has been pressed once, and when.
    to_confirm: Option<(&'static str, f64)>,
}

impl Tool for Scenes {
    fn actions(&self) -> &'static [ActionRow] {
        ACTIONS
    }

    fn update(&mut self, workspace: &mut Workspace) -> Result<()> {
        let own = workspace.walkthrough.source().filter(|source| source.received.is_none());
        if let Some(model) =
            own.and_then(Source::path).filter(|_| workspace.events.contains(&Event::SceneOpened))
        {
            workspace.settings.change(|settings| settings.note_opened(model));
        }
        Ok(())
    }

    fn on_drop(&self, path: &Path, _: &Workspace) -> Option<Action> {
        Some(open_file(path.into()))
    }
}

pub fn open_file(path: PathBuf) -> Action {
    Action::new(move |workspace| workspace.walkthrough.open_file(&path))
}

pub fn open(source: Source) -> Action {
    Action::new(move |workspace| workspace.walkthrough.choose_scene(&source))
}

/// Opens a built-in scene. A key is easily pressed by mistake, so to leave the user's own model it must come twice.
pub fn by_key(name: &'static str) -> Action {
    Action::of(move |tool: &mut Scenes, workspace| {
        let (snapshot, wanted) =
            (workspace.walkthrough.snapshot(), Source::new(Path::new(name), Default::default()));
        let source = snapshot.scenes.iter().find(|source| **source == wanted).cloned().unwrap_or(wanted);
        let asked = tool.to_confirm.replace((name, snapshot.time));
        let is_confirmed =
            asked.is_some_and(|(scene, time)| scene == name && snapshot.time - time < CONFIRM_SECONDS);
        if is_confirmed
            || snapshot.source.and_then(Source::path).is_none()
            || workspace.walkthrough.meeting.is_guest()
        {
            tool.to_confirm = None;
            return workspace.walkthrough.choose_scene(&source);
        }
        workspace.reply(format!("Press that key again to leave this model for the {name}."));
        Ok(())
    })
}

fn show_start(rows: &mut Rows, state: &UiContext) {
    rows.ui.heading("roomwalk");
    rows.note("Walk a building at true scale, and rearrange what is in it.");
    rows.row([choice("Open…", MODEL.ask()).on(true), link("Join a meeting", &super::meeting::PAGE)]);
    scene_rows(rows, state);
    rows.caption("To begin");
    rows.note(&state.keys.expand(
        "Click the picture to look round, and walk with <ahead> <left> <back> <right>. \
        The left button drags a thing. Esc brings the toolbar back, and <help> lists all the controls.",
    ));
}

fn show(rows: &mut Rows, state: &UiContext) {
    rows.caption("Open");
    rows.row([choice("A file…", MODEL.ask()).on(true)]);
    scene_rows(rows, state);
    rows.back_to_main();
}

fn scene_rows(rows: &mut Rows, state: &UiContext) {
    let button = |source: &Source| {
        let close = Action::either(
            |workspace| workspace.interface.is_open(&PAGE),
            Action::close_menu(),
            Action::sure(|_| {}),
        );
        choice(source.to_string(), open(source.clone()).then(close)).on(Some(source) == state.snapshot.source)
    };
    // A file that is still on the list of scenes opens as it was asked for, with its layout and its unit.
    let (files, built_in): (Vec<_>, Vec<_>) =
        state.snapshot.scenes.iter().partition(|own| own.path().is_some());
    let is_listed = |path: &Path| {
        files
            .iter()
            .flat_map(|own| own.path())
            .any(|own| std::path::absolute(own).is_ok_and(|own| own == path))
    };
    let recent = state.settings.recent_files.iter().map(Path::new).filter(|path| !is_listed(path));
    let recent = recent
        .map(|path| choice(path.file_name().unwrap_or_default().to_string_lossy(), open_file(path.into())));
    let recent = Vec::from_iter(files.iter().copied().map(button).chain(recent));
    if !recent.is_empty() {
        rows.caption("Recent");
    }
    recent.into_iter().for_each(|own| rows.row([own]));
    for (caption, are_games) in [("Built in", false), ("Games", true)] {
        rows.caption(caption);
        rows.row(built_in.iter().copied().filter(|own| own.game().is_some() == are_games).map(button));
    }
}
