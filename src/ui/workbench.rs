//! The tools at work on a workspace: all of the interactive program but its window, its headset and its renderer.

use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::Result;
use glam::Vec2;
use serde_json::{Map, Value};

use super::actions::Effect;
use super::annotations::Annotator;
use super::rows::MenuOutput;
use super::toolbox::Toolbox;
use super::window::WindowRequest;
use super::workspace::Workspace;
use super::{Action, UiContext, Work};
use crate::log::printable;
use crate::platform::Press;
use crate::platform::desktop::{CursorMode, KeyboardMode};
use crate::settings::ControlId;
use crate::sim::input::Input;
use crate::walkthrough::{Event, Snapshot};

pub struct Workbench {
    pub tools: Toolbox,
    pub workspace: Workspace,
    /// What the user has asked for since the last frame.
    queued: Vec<Action>,
    was_in_vr: bool,
    /// Escape has put back what is held. A game must see that in its own frame, so it goes in with the input.
    cancels_drag: bool,
}

impl Workbench {
    pub fn new(tools: Toolbox, workspace: Workspace) -> Self {
        Self { tools, workspace, queued: Vec::new(), was_in_vr: false, cancels_drag: false }
    }

    /// Has the next frame run an action.
    pub fn queue(&mut self, action: Action) {
        self.queued.push(action);
    }

    /// Runs one frame: what the user has asked for, then the walkthrough's step, then the tools.
    pub fn frame(&mut self, input: &Input, presses: &[Press], now: Instant) {
        self.workspace.now = now;
        self.tools.iter_mut().for_each(|tool| tool.before_step(&mut self.workspace));
        std::mem::take(&mut self.queued).iter().for_each(|action| self.run(action));
        presses.iter().for_each(|&press| self.press(press));
        if input.walk != Vec2::ZERO && self.workspace.visitor().dollhouse.is_none() {
            self.workspace.interface.note_step();
        }

        self.workspace
            .walkthrough
            .step(&Input { cancel: input.cancel | std::mem::take(&mut self.cancels_drag), ..input.clone() });
        self.follow_events();
        let clicked = self.workspace.pointer().click.zip(self.workspace.visitor().clicked);
        let actions =
            clicked.map(|(click, hit)| click(hit)).into_iter().chain(self.workspace.jobs.take_ended());
        actions.for_each(|action| self.run(&action));
        let failures = self.tools.iter_mut().filter_map(|tool| tool.update(&mut self.workspace).err());
        let mut messages = Vec::from_iter(failures.map(|error| format!("{error:#}")));
        messages.append(&mut self.workspace.settings.sync());
        self.workspace.interface.notify(&messages);
        self.workspace.interface.browser.iter_mut().for_each(|browser| browser.update());
    }

    /// Runs an action now. A refusal is given to the user.
    pub fn run(&mut self, action: &Action) {
        self.workspace.visit_mut().document_mut().open_step();
        let outcome = (action.0)(&mut self.tools, &mut self.workspace);
        self.workspace.visit_mut().document_mut().close_step();
        if let Err(refusal) = outcome {
            tracing::info!("refused: {}", printable(&format!("{refusal:#}")));
            self.workspace.reply(format!("{refusal:#}."));
        }
    }

    fn press(&mut self, press: Press) {
        match press {
            Press::Control(id) => self.use_control(id, false),
            Press::Repeat(id) => self.use_control(id, true),
            Press::Back => self.go_back(),
            Press::Key(key) => self.workspace.interface.pressed_key = Some(key),
            Press::Wheel(notches) => self.workspace.visitor_mut().zoom(-notches),
            Press::Begin => self.workspace.interface.dismiss_help(),
        }
    }

    /// A key whose actions are all for other modes is answered by the first of them, which says so.
    fn use_control(&mut self, id: ControlId, is_repeat: bool) {
        let mode = self.workspace.visit().sim.mode();
        let row =
            self.tools.rows_for(id).find(|row| row.is_offered_in(mode)).or(self.tools.rows_for(id).next());
        if let Some(row) = row.filter(|row| !is_repeat || matches!(row.effect, Effect::Repeat(_))) {
            self.run(&row.action());
        }
    }

    /// Escape leaves whatever is innermost: a drag, a field, a tool's own state, the menu or the captured mouse.
    fn go_back(&mut self) {
        let workspace = &mut self.workspace;
        if workspace.visitor().is_holding() {
            self.cancels_drag = true;
        } else if let Some(escape) = workspace.interface.page().and_then(|page| page.escape) {
            self.run(&escape());
        } else if workspace.window.is_typing {
            // egui is given the key too, and takes the focus away.
        } else if !self.tools.iter_mut().any(|tool| tool.go_back(workspace)) {
            workspace.close_menu();
            workspace.interface.shows_help = false;
            workspace.window.requests.push(WindowRequest::FreeMouse);
        }
    }

    fn follow_events(&mut self) {
        let workspace = &mut self.workspace;
        workspace.events = workspace.walkthrough.take_events();
        for event in workspace.events.clone() {
            match event {
                Event::Notices(messages) => workspace.interface.notify(&messages),
                Event::Reply(text) => workspace.reply(text),
                // The first scene arrives behind the start page.
                Event::SceneOpened if workspace.walkthrough.scene_number() > 1 => {
                    workspace.close_menu();
                    workspace.put_away_all();
                }
                Event::SceneOpened | Event::SceneRebuilt | Event::Reloaded => {}
            }
        }
        if std::mem::replace(&mut self.was_in_vr, workspace.visitor().in_vr()) {
            workspace.put_away_pointers_without_page();
        }
    }

    /// Takes in what has finished loading. A building waits until `is_uploaded`, and until any text that is being
    /// typed has gone into the document that it was meant for.
    pub fn enter_loaded(&mut self, is_uploaded: bool) -> Result<()> {
        self.workspace.walkthrough.poll_loader(Duration::ZERO)?;
        let walkthrough = &self.workspace.walkthrough;
        if !is_uploaded || walkthrough.upcoming().is_none() {
            return Ok(());
        } else if walkthrough.is_opening() && self.workspace.interface.typing.is_some() {
            self.finish_typing();
            self.workspace.close_menu();
            return Ok(());
        }
        self.workspace.walkthrough.enter_loaded()
    }

    /// Takes what came of drawing the interface. Text whose field has gone from view is entered.
    pub fn take_output(&mut self, output: &mut MenuOutput) {
        let before = std::mem::replace(&mut self.workspace.interface.typing, output.typing.take());
        self.queued
            .extend(before.filter(|(field, _)| !output.fields.contains(field)).map(|(_, enter)| enter));
        self.queued.append(&mut output.actions);
    }

    fn finish_typing(&mut self) {
        std::mem::take(&mut self.queued).iter().for_each(|action| self.run(action));
        self.workspace.interface.typing.take().into_iter().for_each(|(_, enter)| self.run(&enter));
    }

    pub fn drop_file(&mut self, path: &Path) {
        // Our own list of files takes whatever is dropped while it is asking.
        let asked =
            self.workspace.interface.browser.take().map(|browser| (browser.request.then)(path.into()));
        self.queued.extend(
            asked.or_else(|| self.tools.iter().rev().find_map(|tool| tool.on_drop(path, &self.workspace))),
        );
    }

    /// Quits, unless a tool has a question for the user first.
    pub fn ask_to_quit(&mut self) {
        self.finish_work();
        if self.tools.iter_mut().all(|tool| tool.may_quit(&mut self.workspace)) {
            self.workspace.window.requests.push(WindowRequest::Quit);
        }
    }

    fn finish_work(&mut self) {
        self.finish_typing();
        self.workspace.jobs.finish_all(true).iter().for_each(|action| self.run(action));
    }

    /// Saves all that there is to save, with no questions. Fails if some work could be saved nowhere.
    pub fn close(&mut self) -> Result<()> {
        self.finish_work();
        // A last frame lets a meeting send what has just been entered.
        self.frame(&Input::default(), &[], Instant::now());
        let closed = self.workspace.walkthrough.close();
        self.workspace.visit_mut().document_mut().abandon();
        closed.map(|messages| self.workspace.interface.notify(&messages))
    }

    /// Gives `draw` all that the interface is drawn from.
    pub fn view<R>(&self, draw: impl FnOnce(&UiContext) -> R) -> R {
        let Workspace { walkthrough, interface, settings, window, jobs, .. } = &self.workspace;
        let snapshot = &walkthrough.snapshot();
        let stay =
            snapshot.source.filter(|_| walkthrough.is_opening() && !walkthrough.meeting.is_guest()).cloned();
        let stop =
            stay.map(|source| Action::new(move |workspace| workspace.walkthrough.choose_scene(&source)));
        let loading = snapshot.loading.map(|status| Work { stop, ..Work::of(status) });
        let work = loading.or_else(|| jobs.work()).or_else(|| self.tools.iter().find_map(|tool| tool.work()));
        let (tools, pointer) = (&self.tools, self.workspace.pointer());
        let has_name = self.workspace.stated_name.is_some() || settings.name.is_some();
        draw(&UiContext {
            snapshot,
            interface,
            settings,
            has_name,
            asks_where_to_save: self.workspace.asks_where_to_save,
            keys: &window.keys,
            window,
            tools,
            pointer,
            work,
        })
    }

    /// Has every tool draw into the scene, and gives `finish` what they drew.
    pub fn annotate<R>(&mut self, finish: impl FnOnce(Annotator) -> R) -> R {
        let snapshot = self.workspace.walkthrough.snapshot();
        let mut annotator = Annotator::new(&snapshot, &self.workspace.settings);
        self.tools.iter_mut().for_each(|tool| tool.annotate(&mut annotator));
        finish(annotator)
    }

    pub fn cursor_mode(&self) -> CursorMode {
        let (visitor, interface) = (self.workspace.visitor(), &self.workspace.interface);
        let cursor = self.tools.interface_of(self.workspace.visit().sim.mode()).cursor;
        if visitor.in_vr() { CursorMode::Interface } else { cursor(visitor, interface.has_panel()) }
    }

    /// `has_focus` says that something in the interface has the keyboard.
    pub fn keyboard_mode(&self, has_focus: bool) -> KeyboardMode {
        let interface = &self.workspace.interface;
        match interface.page().map_or(KeyboardMode::Controls, |page| page.keyboard) {
            KeyboardMode::Controls if has_focus || interface.wanted_field.is_some() => {
                KeyboardMode::Interface
            }
            mode => mode,
        }
    }

    /// The keys that the tools add to a line of the trace.
    pub fn trace_keys(&self, snapshot: &Snapshot) -> Map<String, Value> {
        let mut keys = Map::from_iter([("tool".into(), self.workspace.pointer().name.into())]);
        self.tools.iter().for_each(|tool| tool.trace(snapshot, &mut keys));
        keys
    }
}
