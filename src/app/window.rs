//! Gives a workbench the window's input, and does what its tools ask of the window.

use std::time::Duration;

use glam::Vec2;

use crate::job::Job;
use crate::log::printable;
use crate::platform::desktop::{
    CursorMode, Desktop, DialogOutcome, KeyboardMode, WindowConnection, open_file_dialog,
};
use crate::platform::{Press, xr};
use crate::sim::Mode;
use crate::sim::input::Input;
use crate::ui::{Action, FileRequest, PictureRequest, UiSurfaces, WindowRequest, Workbench};

/// How long a frame waits for the window's compositor to want it. A hidden window's walkthrough runs at this pace.
const COMPOSITOR_PATIENCE: Duration = Duration::from_millis(50);

pub struct Window {
    pub desktop: Desktop,
    dialog: Option<OpenDialog>,
    was_over_dollhouse: bool,
    has_quit: bool,
}

/// The system's file dialog, while it is open.
struct OpenDialog {
    job: Job<DialogOutcome>,
    request: &'static FileRequest,
    folder: Option<std::path::PathBuf>,
}

/// What tools have asked for in a frame that needs the GPU.
#[derive(Default)]
pub struct AppRequest {
    pub pictures: Vec<PictureRequest>,
    pub toggles_vr: bool,
}

impl Window {
    pub fn new(connection: WindowConnection, surfaces: &UiSurfaces, workbench: &Workbench) -> Self {
        let desktop = Desktop::new(connection, surfaces.screen.context(), workbench.tools.controls());
        Self { desktop, dialog: None, was_over_dollhouse: false, has_quit: false }
    }

    /// Takes the window's events, and says whether it is still there to run a frame in.
    pub fn take_events(&mut self, has_headset: bool) -> bool {
        self.desktop.take_events(if has_headset { Duration::ZERO } else { COMPOSITOR_PATIENCE });
        !self.desktop.is_closed && !self.has_quit
    }

    /// Gathers the input since the last frame, and applies the settings to it.
    pub fn take_input(
        &mut self,
        workbench: &mut Workbench,
        surfaces: &mut UiSurfaces,
        headset: Option<&xr::Frame>,
        elapsed: Duration,
    ) -> (Input, Vec<Press>, egui::RawInput) {
        self.take_files(workbench);
        let (mut input, mut presses, window_input) = self.desktop.take_input();
        let settings = &workbench.workspace.settings;
        input.dt = headset.map_or(elapsed.as_secs_f32(), |frame| frame.dt);
        input.headset = headset.map(|frame| frame.tracking);
        input.preferences = settings.preferences();
        let on_controllers = headset.iter().flat_map(|frame| frame.presses.iter().copied());
        // The simulation's right hand is the main one.
        if input.preferences.is_left_handed {
            presses.extend(on_controllers.map(Press::of_other_hand));
            input.headset.iter_mut().for_each(|tracking| tracking.hands.reverse());
        } else {
            presses.extend(on_controllers);
        }
        if let Some(mouse) = input.mouse.as_mut().filter(|mouse| mouse.cursor.is_none()) {
            mouse.look *=
                settings.mouse_speed as f32 * Vec2::new(1.0, if settings.invert_mouse { -1.0 } else { 1.0 });
        }
        if let Some(tracking) =
            input.headset.as_mut().filter(|_| workbench.workspace.interface.is_menu_open())
        {
            surfaces.panel.follow_hands(tracking);
        }
        self.describe_to(workbench);
        (input, presses, window_input)
    }

    fn take_files(&mut self, workbench: &mut Workbench) {
        if let Some(OpenDialog { job, request, folder }) =
            self.dialog.take_if(|dialog| dialog.job.has_ended())
        {
            match job.finish() {
                Ok(DialogOutcome::Picked(path)) => workbench.queue((request.then)(path)),
                Ok(DialogOutcome::Cancelled) => {}
                Ok(DialogOutcome::Unavailable) | Err(_) => {
                    workbench.workspace.show_own_file_list(request, folder)
                }
            }
        }
        self.desktop.dropped.take().into_iter().for_each(|path| workbench.drop_file(&path));
    }

    fn describe_to(&self, workbench: &mut Workbench) {
        let (link, desktop) = (&mut workbench.workspace.window, &self.desktop);
        link.keys = desktop.keys.bindings.clone();
        (link.has_mouse, link.uses_gamepad) = (desktop.has_mouse(), desktop.uses_gamepad);
        (link.takes_drops, link.is_typing) =
            (!desktop.is_wayland, desktop.keys.purpose == KeyboardMode::Interface);
    }

    /// Brings the window up to date with a frame of the workbench.
    pub fn follow(&mut self, workbench: &mut Workbench, surfaces: &mut UiSurfaces) -> AppRequest {
        let mut passed_on = AppRequest::default();
        for request in std::mem::take(&mut workbench.workspace.window.requests) {
            self.carry_out(request, workbench, surfaces, &mut passed_on);
        }
        let workspace = &workbench.workspace;
        if let Some(source) = workspace.walkthrough.source().filter(|_| workspace.has_new_building()) {
            self.desktop.window.set_title(&format!("{} - roomwalk", printable(&source.to_string())));
            if workspace.visit().sim.mode() != Mode::Review {
                self.desktop.free_mouse();
            }
        }
        let (visitor, cursor_mode) = (workspace.visitor(), workbench.cursor_mode());
        self.desktop.set_cursor_mode(cursor_mode);
        if std::mem::replace(&mut self.was_over_dollhouse, visitor.dollhouse.is_some())
            && cursor_mode == CursorMode::Capture
        {
            self.desktop.take_mouse();
        }
        self.desktop.keys.set_chosen_keys(&workspace.settings.keys);
        let has_focus = surfaces.has_focus(visitor.in_vr() && workspace.interface.has_panel());
        self.desktop.keys.purpose = workbench.keyboard_mode(has_focus);
        self.describe_to(workbench);
        passed_on
    }

    fn carry_out(
        &mut self,
        request: WindowRequest,
        workbench: &mut Workbench,
        surfaces: &mut UiSurfaces,
        passed_on: &mut AppRequest,
    ) {
        let desktop = &mut self.desktop;
        match request {
            WindowRequest::FreeMouse => desktop.free_mouse(),
            WindowRequest::TakeMouse => {
                surfaces.drop_focus();
                desktop.take_mouse();
            }
            WindowRequest::FocusToolbar => {
                desktop.free_mouse();
                surfaces.screen.focus_toolbar();
            }
            WindowRequest::ToggleFullScreen => desktop.toggle_full_screen(),
            WindowRequest::Copy(text) => desktop.set_clipboard_text(text),
            WindowRequest::Paste(then) => workbench.queue(then(desktop.clipboard_text())),
            WindowRequest::FileDialog(..) if self.dialog.is_some() => {
                workbench.queue(Action::say("A file dialog is open already.".into()))
            }
            WindowRequest::FileDialog(request, folder, new_name) => {
                let job =
                    open_file_dialog(&desktop.window, request.title, request.kind, folder.clone(), new_name);
                self.dialog = Some(OpenDialog { job, request, folder });
            }
            WindowRequest::Type(event) => surfaces.panel.events.push(event),
            WindowRequest::Picture(picture) => passed_on.pictures.push(picture),
            WindowRequest::ToggleVr => passed_on.toggles_vr ^= true,
            WindowRequest::Quit => self.has_quit = true,
        }
    }
}
