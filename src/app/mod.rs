//! The interactive program: it joins a workbench to a window, a renderer, and a headset when there is one.

mod display;
mod graphics;
mod scene_renderer;
mod screenshots;
mod trace;
mod window;

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::Result;

use self::display::Display;
use self::scene_renderer::FrameContents;
use self::trace::Trace;
use self::window::{AppRequest, Window};
use crate::catalogue::Source;
use crate::platform::desktop::{self, WindowConnection};
use crate::platform::{GraphicsOptions, xr};
use crate::settings::{Settings, SettingsFile};
use crate::sim::input::Input;
use crate::tools::meeting::{MeetingOptions, Meetings};
use crate::ui::{PaintedUi, PictureRequest, UiSurfaces, Workbench, Workspace};
use crate::walkthrough::{Walkthrough, WalkthroughOptions};
use crate::{store, tools};

/// After Ctrl-C, how long a stuck driver or runtime may hold up a clean exit.
const EXIT_GRACE_PERIOD: Duration = Duration::from_secs(10);

/// A file that is refused within this long opens no window.
const EARLY_FAILURE_WAIT: Duration = Duration::from_millis(300);

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// What the command line asks of the window.
pub struct LaunchOptions {
    pub source: Source,
    /// Otherwise the scene is the default one, and others are offered.
    pub has_named_scene: bool,
    pub walkthrough: WalkthroughOptions,
    pub vr: bool,
    pub trace: Option<PathBuf>,
    pub graphics: GraphicsOptions,
}

pub fn run(launch: LaunchOptions, meeting: MeetingOptions) -> Result<()> {
    let trace = launch.trace.as_deref().map(|path| Trace::new(path, &launch.source)).transpose()?;
    let mut workbench = open_workbench(&launch, meeting)?;
    let connected = desktop::connect();
    // An error in the file is reported in preference to a missing display.
    let patience = if connected.is_ok() { EARLY_FAILURE_WAIT } else { Duration::MAX };
    workbench.workspace.walkthrough.poll_loader(patience)?;
    let event_loop = connected?;
    workbench.tools.get_mut::<Meetings>().announce()?;
    // Without the handler, Ctrl-C still ends the program, only less tidily.
    ctrlc::set_handler(|| {
        INTERRUPTED.store(true, Ordering::Relaxed);
        std::thread::sleep(EXIT_GRACE_PERIOD);
        std::process::exit(1);
    })
    .ok();
    desktop::run(event_loop, move |connection| {
        // A scene that has loaded starts on its light while Vulkan starts.
        workbench.enter_loaded(true)?;
        let mut app = App::open(connection, workbench, &launch, trace)?;
        let outcome = app.run();
        app.display.finish_screenshots(&mut app.workbench.workspace);
        // Work that is not saved matters more than why the frames stopped.
        app.workbench.close().and(outcome)
    })
}

fn open_workbench(launch: &LaunchOptions, meeting: MeetingOptions) -> Result<Workbench> {
    let start = if meeting.joins.is_some() { Walkthrough::empty } else { Walkthrough::start };
    let (mut walkthrough, mut toolbox) = (start(&launch.source, launch.walkthrough.clone())?, tools::all());
    let stated_name = meeting.name.clone();
    *toolbox.get_mut() = Meetings::open(meeting, &mut walkthrough)?;
    let settings = SettingsFile::open(&Settings::path());
    let mut workspace = Workspace::new(walkthrough, settings, store::folder(dirs::document_dir));
    workspace.stated_name = stated_name;
    match launch.has_named_scene || launch.vr {
        true => workspace.interface.shows_help = true,
        false => workspace.open_page(&tools::scenes::START),
    }
    Ok(Workbench::new(toolbox, workspace))
}

struct App {
    /// The display holds GPU objects, which must be dropped before the window.
    display: Display,
    window: Window,
    surfaces: UiSurfaces,
    workbench: Workbench,
    #[cfg(feature = "sound")]
    speaker: crate::audio::Speaker,
    trace: Option<Trace>,
}

impl App {
    fn open(
        connection: WindowConnection,
        mut workbench: Workbench,
        launch: &LaunchOptions,
        trace: Option<Trace>,
    ) -> Result<Self> {
        let surfaces = UiSurfaces::new();
        let window = Window::new(connection, &surfaces, &workbench);
        Ok(Self {
            display: Display::open(&window.desktop, &mut workbench.workspace, &launch.graphics, launch.vr)?,
            window,
            surfaces,
            workbench,
            #[cfg(feature = "sound")]
            speaker: crate::audio::Speaker::open(),
            trace,
        })
    }

    fn run(&mut self) -> Result<()> {
        while self.window.take_events(self.display.has_headset()) && !INTERRUPTED.load(Ordering::Relaxed) {
            self.frame()?;
        }
        Ok(())
    }

    /// The one frame loop: devices, workbench, interface, renderer, and devices again.
    fn frame(&mut self) -> Result<()> {
        let Self { display, window, surfaces, workbench, .. } = self;
        workbench.enter_loaded(display.is_ready_for_upcoming(&workbench.workspace))?;
        let (headset, elapsed) = display.begin_frame(&window.desktop, &mut workbench.workspace)?;
        let began = Instant::now();
        let (input, presses, window_input) =
            window.take_input(workbench, surfaces, headset.as_ref(), elapsed);
        workbench.frame(&input, &presses, began);
        display.count_step(&mut workbench.workspace, elapsed, began.elapsed());
        let requests = window.follow(workbench, surfaces);
        let mut painted = surfaces.paint(workbench, &input, window_input);
        window.desktop.follow_interface(surfaces.screen.take_platform_output());

        let AppRequest { pictures, toggles_vr } = requests;
        if let Err(error) = self.show(&input, headset.as_ref(), &mut painted, pictures) {
            self.display.recover_from(error, &self.window.desktop, &mut self.workbench.workspace)?;
        }
        let Self { display, window, workbench, trace, .. } = self;
        if toggles_vr {
            display.toggle_vr(&window.desktop, &mut workbench.workspace)?;
        }
        trace
            .iter_mut()
            .try_for_each(|trace| trace.write(workbench, &painted.buttons, display.trace_keys()))?;
        // The question waits for this frame's keys, which may end a line of text.
        if std::mem::take(&mut window.desktop.is_asked_to_close) {
            display.finish_screenshots(&mut workbench.workspace);
            workbench.ask_to_quit();
        }
        Ok(())
    }

    /// Draws the scene with its interface, and plays its sounds and haptics.
    fn show(
        &mut self,
        input: &Input,
        headset: Option<&xr::Frame>,
        painted: &mut PaintedUi,
        pictures: Vec<PictureRequest>,
    ) -> Result<()> {
        let Self { display, window, workbench: Workbench { workspace, .. }, .. } = self;
        let mut scene = workspace.walkthrough.render_scene(input);
        scene.overlays.append(&mut painted.in_scene);
        if !pictures.is_empty() {
            scene.remove_highlights();
        }
        pictures
            .into_iter()
            .try_for_each(|request| display.take_picture(request, &scene, &window.desktop, workspace))?;
        let visitor = workspace.visitor();
        if workspace.interface.page().is_some_and(|page| page.shows_selection) {
            scene.highlight(&workspace.visit().world().scene, &visitor.selection);
        }
        scene.overlays.append(&mut painted.in_headset);
        #[cfg(feature = "sound")]
        self.speaker.play(&workspace.visit().sim.sounds, visitor.head());

        let contents = FrameContents {
            scene: &scene,
            eye: visitor.eye,
            fov_y: visitor.fov_y(input.preferences.fov_y),
            play_area: visitor.play_area_pose().unwrap_or_default(),
            scale: visitor.scale(),
            interface: &painted.on_window,
            panels: &painted.panels,
            upcoming: workspace.walkthrough.upcoming(),
            is_timed_in_detail: workspace.interface.frame_stats().is_some(),
        };
        display.draw(&mut window.desktop, &contents, headset)?;
        display.give_haptics(visitor, painted.has_pressed_button, input.preferences.is_left_handed)
    }
}
