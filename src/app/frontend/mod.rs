//! All that stands between a person and a walkthrough: the window, the headset, the interface and the renderer.

mod actions;
mod files;
mod meeting;
mod painting;
mod recovery;
mod saving;
mod vr;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::Result;
use glam::{Vec2, Vec3};
use serde_json::{Map, Value, json};

pub use self::meeting::{Attendance, MeetingOptions};
use self::painting::UiSurfaces;
use super::LaunchOptions;
use super::daylight_worker::DaylightWorker;
use super::exports::BackgroundExports;
use super::graphics::Graphics;
use super::library_worker::LibraryWorker;
use super::plan_worker::PlanWorker;
use crate::catalogue::Source;
use crate::log::printable;
use crate::platform::desktop::{CursorMode, Desktop, FileDialog, KeyboardMode, WindowConnection};
use crate::platform::{GraphicsOptions, xr};
use crate::settings::{Quality, Settings};
use crate::sim::input::Input;
use crate::sim::{Game, MOUSE};
use crate::store::Autosave;
use crate::ui::{Action, Handout, Interface, MenuOutput, Page};
use crate::walkthrough::{Command, Event, ReviewCommand, Snapshot, Walkthrough};

/// How long a frame waits for the window's compositor to want it. A hidden window's walkthrough runs at this pace.
const COMPOSITOR_PATIENCE: Duration = Duration::from_millis(50);

/// The devices and the interface that one person uses a walkthrough through.
pub struct Frontend {
    /// These two hold GPU objects. They are declared first, so that they are dropped before the window.
    exports: BackgroundExports,
    /// `None` only while it is being replaced.
    graphics: Option<Graphics>,
    desktop: Desktop,
    graphics_flags: GraphicsOptions,
    interface: Interface,
    surfaces: UiSurfaces,
    settings: Settings,
    settings_file: Autosave<Settings>,
    /// The system's, while it is open.
    dialog: Option<FileDialog>,
    plans: PlanWorker,
    library: LibraryWorker,
    attendance: Attendance,
    daylight: DaylightWorker,
    #[cfg(feature = "sound")]
    speaker: crate::audio::Speaker,

    /// What was pressed in the menu in the last frame.
    menu_output: MenuOutput,
    /// What waits for this frame's snapshot.
    wants_picture: bool,
    wants_meeting_copy: bool,
    pending_handouts: Vec<Handout>,
    notes_to_read: Option<PathBuf>,
    /// Whether to enter or leave VR at the end of this frame.
    switches_vr: bool,
    has_scene: bool,
    /// A headset's wearer has been shown that someone is gathering everyone.
    has_asked_to_gather: bool,
    /// When the GPU was lost, each time of late.
    losses: Vec<Instant>,
    last_frame: Instant,
}

/// A frame that has begun.
pub struct OpenFrame {
    pub input: Input,
    headset: Option<xr::Frame>,
    window_input: egui::RawInput,
    /// The time since the last frame began.
    elapsed: Duration,
    step_began: Instant,
    was_over_dollhouse: bool,
}

impl Frontend {
    pub fn open(window: WindowConnection, launch: &LaunchOptions, attendance: Attendance) -> Result<Self> {
        let (surfaces, (settings_file, settings)) = (UiSurfaces::new(), Autosave::open(&Settings::path()));
        let mut frontend = Self {
            graphics: None,
            desktop: Desktop::new(window, surfaces.screen.context()),
            graphics_flags: launch.graphics.clone(),
            interface: Interface::new(launch.has_named_scene || launch.vr),
            dialog: None,
            library: LibraryWorker::default(),
            surfaces,
            settings: settings.unwrap_or_default(),
            settings_file,
            plans: PlanWorker::default(),
            exports: BackgroundExports::default(),
            #[cfg(feature = "sound")]
            speaker: crate::audio::Speaker::open(),
            menu_output: MenuOutput::default(),
            wants_picture: false,
            wants_meeting_copy: false,
            pending_handouts: Vec::new(),
            notes_to_read: None,
            daylight: DaylightWorker::default(),
            switches_vr: false,
            has_scene: false,
            attendance,
            has_asked_to_gather: false,
            losses: Vec::new(),
            last_frame: Instant::now(),
        };
        if launch.vr { frontend.enter_vr() } else { frontend.use_window() }?;
        Ok(frontend)
    }

    /// Takes the window's events, and says whether it is still there to run a frame in.
    pub fn is_still_open(&mut self) -> bool {
        let patience = if self.headset().is_some() { Duration::ZERO } else { COMPOSITOR_PATIENCE };
        self.desktop.take_events(patience);
        !self.desktop.is_closed
    }

    /// Whether a model that has loaded can be shown without holding up a frame.
    pub fn is_ready_for_upcoming(&self) -> bool {
        // Until there is a scene to see, a long frame in the window does not matter.
        self.graphics.as_ref().is_none_or(|graphics| {
            graphics.scene_renderer.is_ready || (!self.has_scene && graphics.headset.is_none())
        })
    }

    /// Gathers the input since the last frame and applies the settings to it. The interface's own actions are carried
    /// out here, and the rest are returned as commands.
    pub fn begin_frame(&mut self, walkthrough: &Walkthrough) -> Result<(OpenFrame, Vec<Command>)> {
        let headset = self.begin_headset_frame()?;
        let elapsed = std::mem::replace(&mut self.last_frame, Instant::now()).elapsed();
        let (mut input, mut actions, window_input) = self.desktop.take_input();
        input.dt = headset.as_ref().map_or(elapsed.as_secs_f32(), |frame| frame.dt);
        input.headset = headset.as_ref().map(|frame| frame.tracking);
        let pressed = headset.iter().flat_map(|frame| frame.actions.iter().cloned());
        // The simulation's right hand is the main one.
        if self.settings.preferences().is_left_handed {
            actions.extend(pressed.map(Action::of_other_hand));
            input.headset.iter_mut().for_each(|tracking| tracking.hands.reverse());
        } else {
            actions.extend(pressed);
        }
        if let Some(mouse) = input.mouse.as_mut().filter(|mouse| mouse.cursor.is_none()) {
            mouse.look *= self.settings.mouse_speed as f32
                * Vec2::new(1.0, if self.settings.invert_mouse { -1.0 } else { 1.0 });
        }
        actions.append(&mut self.menu_output.actions);
        let mut commands: Vec<_> =
            actions.into_iter().filter_map(|action| self.act(action, walkthrough)).collect();
        commands.extend(self.take_chosen_file(walkthrough));
        let visitor = walkthrough.visitor();
        if commands.is_empty()
            && !visitor.in_vr()
            && !self.interface.page().unwrap_or_default().keeps(visitor.tool)
        {
            commands.push(ReviewCommand::ToggleTool(visitor.tool).into());
        }
        commands.append(&mut self.exports.commands);
        commands.extend(
            Some(self.attendance.name(&self.settings))
                .filter(|name| name != walkthrough.name())
                .map(Command::SetName),
        );
        commands.splice(..0, self.meeting_commands(walkthrough));
        if input.walk != Vec2::ZERO && visitor.dollhouse.is_none() {
            self.interface.note_step();
        }
        input.preferences = self.settings.preferences();
        if let Some(tracking) = input.headset.as_mut().filter(|_| self.interface.is_menu_open()) {
            self.surfaces.panel.follow_hands(tracking);
        }
        let was_over_dollhouse = walkthrough.visitor().dollhouse.is_some();
        Ok((
            OpenFrame {
                input,
                headset,
                window_input,
                elapsed,
                step_began: Instant::now(),
                was_over_dollhouse,
            },
            commands,
        ))
    }

    /// Draws a snapshot, and plays its sounds and haptics.
    pub fn end_frame(&mut self, frame: &mut OpenFrame, snapshot: &mut Snapshot) -> Result<()> {
        self.take_events(snapshot);
        self.tell_meeting(snapshot);
        self.plans.update(snapshot, self.interface.shows_reach, self.settings.floor_plan);
        if let Some(Graphics { scene_renderer, .. }) = &mut self.graphics {
            (scene_renderer.stats.frame, scene_renderer.stats.simulation) =
                (frame.elapsed, frame.step_began.elapsed());
            self.interface.update(scene_renderer.stats);
        }
        self.set_cursor_and_keys(snapshot, frame.was_over_dollhouse);
        #[cfg(feature = "sound")]
        self.speaker.play(snapshot.sounds, snapshot.visitor.head());
        let shown = self.paint(frame, snapshot).and_then(|()| self.give_haptics(snapshot));
        shown.or_else(|error| self.recover_from(error))?;
        match (std::mem::take(&mut self.switches_vr), self.headset().is_some()) {
            (true, true) => self.use_window(),
            (true, false) => self.enter_vr(),
            (false, _) => Ok(()),
        }
    }

    fn take_events(&mut self, snapshot: &Snapshot) {
        snapshot.events.iter().for_each(|event| {
            self.interface.react(event, snapshot, &self.settings, &self.desktop.keys.bindings)
        });
        let has = |event| snapshot.events.contains(&event);
        // The first scene arrives behind the start page.
        if has(Event::SceneOpened) && self.has_scene {
            self.interface.close_menu();
        }
        if let Some(model) = snapshot
            .source()
            .filter(|source| source.received.is_none())
            .and_then(Source::path)
            .filter(|_| has(Event::SceneOpened))
        {
            self.change_settings(|settings| settings.note_opened(model));
        }
        if let Some(source) =
            snapshot.source().filter(|_| has(Event::SceneOpened) || has(Event::SceneReloaded))
        {
            self.desktop.window.set_title(&format!("{} - roomwalk", printable(&source.to_string())));
            (self.has_scene, self.plans, self.daylight) =
                (true, PlanWorker::default(), DaylightWorker::default());
            if snapshot.game.is_some() {
                self.desktop.free_mouse();
            }
        }
        if let Some(settings) = self.settings_file.take_late_read(&self.settings) {
            self.settings = settings;
        }
        let folder =
            (self.interface.page() == Some(Page::Furniture)).then(|| self.settings.furniture_folder());
        let messages: Vec<_> = self
            .settings_file
            .messages()
            .chain(self.exports.messages())
            .chain(self.library.update(folder))
            .chain(self.daylight.update(snapshot, self.interface.daylight.is_some()))
            .collect();
        if !messages.is_empty() {
            self.interface.notify(&messages);
        }
    }

    /// Tells the window what its cursor and keys are for now.
    fn set_cursor_and_keys(&mut self, snapshot: &Snapshot, was_over_dollhouse: bool) {
        let (visitor, mouse) = (snapshot.visitor, &snapshot.visitor.draggers[MOUSE]);
        if was_over_dollhouse && visitor.dollhouse.is_none() && self.interface.page() == Some(Page::Dollhouse)
        {
            self.interface.close_menu();
        }
        let has_panel = self.interface.page().is_some_and(|page| page != Page::Start);
        let cursor_mode = match snapshot.game {
            game if visitor.in_vr() || (has_panel && game.is_some()) => CursorMode::Interface,
            None if visitor.dollhouse.is_none() && !has_panel => CursorMode::Capture,
            Some(Game::Rink(_)) => {
                CursorMode::PointOrCapture { is_on_something: mouse.hovered().or(mouse.held()).is_some() }
            }
            None | Some(Game::Hockey(_)) => CursorMode::Point,
        };
        self.desktop.set_cursor_mode(cursor_mode);
        if was_over_dollhouse && cursor_mode == CursorMode::Capture {
            self.desktop.take_mouse();
        }
        self.desktop.keys.set_chosen_keys(&self.settings.keys);
        self.desktop.keys.purpose = match self.interface.page() {
            Some(Page::Binding(_)) => KeyboardMode::Binding,
            Some(Page::Naming(_)) => KeyboardMode::Interface,
            _ if self.surfaces.has_focus(visitor.in_vr() && has_panel) => KeyboardMode::Interface,
            _ => KeyboardMode::Controls,
        };
    }

    /// The command line's options, with the settings filling in what those leave open.
    fn graphics_options(&self) -> GraphicsOptions {
        let (samples, render_scale) = match self.settings.quality {
            Quality::Fast => (Some(1), None),
            Quality::Auto => (None, None),
            Quality::Best => (Some(4), Some(1.0)),
        };
        let flags = self.graphics_flags.clone();
        GraphicsOptions {
            samples: flags.samples.or(samples),
            render_scale: flags.render_scale.or(render_scale),
            ..flags
        }
    }

    /// What the trace says of the interface and the renderer.
    pub fn trace_keys(&self, snapshot: &Snapshot) -> Value {
        let stats = self.graphics.as_ref().map(|graphics| graphics.scene_renderer.stats).unwrap_or_default();
        let building = &snapshot.world.scene.building;
        let place = |at: Vec3| {
            if snapshot.visitor.in_vr() { json!(building.to_scene(at)) } else { json!(at.truncate()) }
        };
        json!({
            "reachable_m2": self.plans.reach_for(snapshot.visitor).map(|shading| shading.reach.area()),
            "floor_plan": self.plans.minimap.as_ref().map(|minimap| minimap.storey + 1),
            "menu": self.menu_output.buttons.iter().map(|(label, at)| (label.clone(), place(*at))).collect::<Map<_, _>>(),
            "daylight_factor": self.daylight.figures.as_ref().and_then(|figures| Some(figures.reading?.1)),
            "render_scale": stats.scale,
            "frame_budget_ms": stats.budget * 1000.0,
            "is_uploading": stats.draws.is_partial,
            "hidden_area": stats.is_masked,
            "depth_layer": stats.has_depth,
            "gpu_kib": self.graphics.as_ref().map_or(0, |graphics| graphics.gpu.allocated_bytes() >> 10),
        })
    }
}
