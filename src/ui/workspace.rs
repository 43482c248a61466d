//! What every tool works on: the walkthrough, the interface, the settings, the jobs and the window.

use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Result, ensure};

use super::browser::{FileBrowser, FileRequest};
use super::interface::Interface;
use super::jobs::{JobKind, Jobs};
use super::window::{WindowLink, WindowRequest};
use super::{Action, Page, PointerTool};
use crate::job::Progress;
use crate::layout::Layout;
use crate::settings::SettingsFile;
use crate::sim::{Actor, PointerMode, Visitor};
use crate::walkthrough::{Event, Visit, Walkthrough};

pub struct Workspace {
    pub walkthrough: Walkthrough,
    pub interface: Interface,
    pub settings: SettingsFile,
    pub window: WindowLink,
    pub jobs: Jobs,
    /// What has happened to the walkthrough in this frame.
    pub events: Vec<Event>,
    /// When this frame began.
    pub now: Instant,
    /// The user's name from the command line, which outranks the setting.
    pub stated_name: Option<String>,
    /// The folder that takes what is saved for handing on.
    pub documents: PathBuf,
    /// The user names each such file themselves.
    pub asks_where_to_save: bool,
    /// What is saved once they have.
    pub(super) pending_save: Option<Box<dyn FnOnce(PathBuf) -> Action + Send>>,
    /// The pointer tools that have been taken up and not put away. The last is in hand.
    pointers: Vec<&'static PointerTool>,
}

impl Workspace {
    pub fn new(walkthrough: Walkthrough, settings: SettingsFile, documents: PathBuf) -> Self {
        let (interface, window, jobs, events, stated_name, pointers) = Default::default();
        Self {
            walkthrough,
            interface,
            settings,
            window,
            jobs,
            events,
            now: Instant::now(),
            stated_name,
            documents,
            asks_where_to_save: false,
            pending_save: None,
            pointers,
        }
    }

    pub fn visit(&self) -> &Visit {
        &self.walkthrough.visit
    }

    pub fn visit_mut(&mut self) -> &mut Visit {
        &mut self.walkthrough.visit
    }

    pub fn visitor(&self) -> &Visitor {
        self.walkthrough.visitor()
    }

    pub fn visitor_mut(&mut self) -> &mut Visitor {
        &mut self.visit_mut().sim.visitor
    }

    pub fn actor(&mut self) -> Actor<'_> {
        self.visit_mut().sim.actor()
    }

    pub fn layout(&self) -> &Layout {
        self.visit().layout()
    }

    /// What the user is called, in notes and in a meeting.
    pub fn name(&self) -> String {
        self.stated_name.clone().unwrap_or_else(|| self.settings.name())
    }

    /// Whether a building has been entered or made again in this frame.
    pub fn has_new_building(&self) -> bool {
        self.events.iter().any(|event| matches!(event, Event::SceneOpened | Event::SceneRebuilt))
    }

    pub fn require_building(&self) -> Result<()> {
        ensure!(self.walkthrough.is_reviewing(), "That works in a building, and none is open");
        Ok(())
    }

    pub fn reply(&mut self, text: impl AsRef<str>) {
        self.interface.reply(text.as_ref());
    }

    /// Starts a job whose action changes this scene's document. It is refused if another scene is open by then.
    pub fn start_job_for_scene(
        &mut self,
        title: &str,
        work: impl FnOnce(&Progress) -> Result<Action> + Send + 'static,
    ) {
        let (scene, refusal) =
            (self.walkthrough.scene_number(), format!("{title} was given up, since its scene has been left"));
        let check = Action::new(move |workspace| {
            ensure!(workspace.walkthrough.scene_number() == scene, "{refusal}");
            Ok(())
        });
        self.jobs.start(title, JobKind::Short, move |progress| Ok(check.then(work(progress)?)));
    }

    pub fn open_page(&mut self, page: &'static Page) {
        self.interface.set_page(Some(page));
        self.put_away_pointers_without_page();
    }

    pub fn close_menu(&mut self) {
        self.interface.set_page(None);
        self.put_away_pointers_without_page();
    }

    /// Opens a page with its pointer tool, or closes it, as the toolbar does.
    pub fn toggle_page(&mut self, page: &'static Page) {
        let was = self.interface.page();
        let opens = was != Some(page);
        if opens {
            self.open_page(page)
        } else {
            self.close_menu()
        }
        match page.pointer.filter(|_| opens && !self.visitor().in_vr()) {
            Some(pointer) => self.take_up(pointer),
            None if was
                .and_then(|was| was.pointer)
                .is_some_and(|own| own.family == self.pointer().family) =>
            {
                self.put_away()
            }
            None => {}
        }
    }

    pub fn pointer(&self) -> &'static PointerTool {
        self.pointers.last().copied().unwrap_or(&PointerTool::DRAG)
    }

    /// Takes up a pointer tool, and leaves the menu as it is.
    pub fn hold(&mut self, pointer: &'static PointerTool) {
        self.pointers.retain(|other| other.family != pointer.family);
        self.pointers.push(pointer);
        self.actor().set_pointer_mode(pointer.mode);
    }

    /// Takes up a pointer tool, and gets whatever is in its way out of it.
    pub fn take_up(&mut self, pointer: &'static PointerTool) {
        if pointer.mode == PointerMode::Aim
            && self.visitor().dollhouse.as_ref().is_some_and(|own| !own.leaves_pointer_to(pointer.mode))
        {
            self.actor().toggle_dollhouse();
        }
        self.hold(pointer);
        self.advise_in_vr();
    }

    /// Goes back to the pointer tool before.
    pub fn put_away(&mut self) {
        self.pointers.pop();
        let mode = self.pointer().mode;
        self.actor().set_pointer_mode(mode);
        self.put_away_pointers_without_page();
    }

    pub fn toggle_pointer(&mut self, pointer: &'static PointerTool) {
        if self.pointer().family != pointer.family {
            return self.take_up(pointer);
        }
        self.put_away();
        self.advise_in_vr();
    }

    pub(super) fn put_away_all(&mut self) {
        self.pointers.clear();
        self.put_away();
    }

    /// A headset's wearer keeps their pointer tool while the menu is closed, since the menu would be in its way.
    pub(super) fn put_away_pointers_without_page(&mut self) {
        let lacks_page =
            self.pointer().needs_page.is_some_and(|is_its| !self.interface.page().is_some_and(is_its));
        if lacks_page && !self.visitor().in_vr() {
            self.put_away();
        }
    }

    fn advise_in_vr(&mut self) {
        if self.visitor().in_vr() {
            self.close_menu();
            self.reply(self.pointer().advice_in_vr);
        }
    }

    /// Asks for a file, starting in the folder of `near`, or else of the model or the file that was opened last.
    pub fn ask_for_file(&mut self, request: &'static FileRequest, near: Option<&Path>) {
        let model = self.walkthrough.source().and_then(|source| source.path());
        let near = near.or(model).or(self.settings.recent_files.first().map(Path::new));
        let folder = near.and_then(|file| Some(std::path::absolute(file).ok()?.parent()?.to_owned()));
        self.show_file_dialog(request, folder.or(std::env::current_dir().ok()), None);
    }

    pub(super) fn ask_where_to_save(&mut self, request: &'static FileRequest, suggestion: &Path) {
        let folder = suggestion.ancestors().find(|own| own.is_dir()).map(Path::to_owned);
        self.show_file_dialog(
            request,
            folder,
            suggestion.file_name().map(|own| own.to_string_lossy().into()),
        );
    }

    fn show_file_dialog(
        &mut self,
        request: &'static FileRequest,
        folder: Option<PathBuf>,
        new_name: Option<String>,
    ) {
        self.window.requests.push(WindowRequest::FreeMouse);
        // A headset cannot show the system's dialog, and a gamepad cannot work it.
        match self.visitor().in_vr() || self.window.uses_gamepad {
            true => self.show_own_file_list(request, folder),
            false => self.window.requests.push(WindowRequest::FileDialog(request, folder, new_name)),
        }
    }

    pub fn show_own_file_list(&mut self, request: &'static FileRequest, folder: Option<PathBuf>) {
        self.interface.shows_help = false;
        self.interface.browser = Some(FileBrowser::of(folder, request));
    }
}
