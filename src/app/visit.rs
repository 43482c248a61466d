//! The one frame loop: platform, input, simulation, snapshot, renderer, and platform again.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use glam::DVec3;
use serde_json::json;
use winit::event_loop::ActiveEventLoop;

use super::Launch;
use super::cast::Cast;
use super::graphics::{Graphics, Picture};
use super::scenes::{Reason, Scenes};
use super::showing::Showing;
use super::trace::Trace;
use crate::import::Imported;
use crate::light::{Daylight, Dial, Lighting, Moment};
use crate::log;
use crate::math::affine;
use crate::platform::desktop::{CursorUse, Desktop};
use crate::platform::{GraphicsOptions, xr};
use crate::scene::{Activity, Placement};
use crate::sim::input::{Input, RIGHT};
use crate::sim::{MOUSE, Marked, Sim, Touch, World};
use crate::snapshot::Overlay;
use crate::ui::{Action, Browser, HandPanel, Scoreboard, Screen, Sign, marks};

const MOST_REMARKS: usize = 4;
/// The pause in a frame that nothing else paces, as when the window is minimised.
const REST: Duration = Duration::from_millis(15);

pub struct Visit {
    /// `None` only while it is being replaced. It goes before the window does.
    graphics: Option<Graphics>,
    pub desktop: Desktop,

    options: GraphicsOptions,
    sim: Sim,
    moment: Moment,
    lighting: Lighting,
    scenes: Scenes,
    /// Where to stand in the first scene, and which way to face in degrees.
    start: (Option<DVec3>, Option<f64>),
    cast: Cast,
    trace: Option<Trace>,
    screen: Screen,
    panel: HandPanel,
    sign: Sign,
    scoreboard: Scoreboard,
    #[cfg(feature = "sound")]
    speaker: crate::audio::Speaker,
    showing: Showing,
    /// Chosen in a menu during the last frame.
    chosen: Vec<Action>,
    switches_vr: bool,
    last_frame: Instant,
}

impl Visit {
    pub fn begin(event_loop: &ActiveEventLoop, launch: Launch, scenes: Scenes) -> Result<Self> {
        let (screen, sim) = (Screen::new(), Sim::new(Imported::empty(), Placement::default())?);
        let mut visit = Self {
            graphics: None,
            desktop: Desktop::open(event_loop, screen.context())?,

            options: launch.graphics,
            lighting: Lighting::start(&sim.world.scene, Daylight::at(&launch.moment), sim.eye.translation),
            moment: launch.moment,
            sim,
            scenes,
            start: (launch.at, launch.facing),
            cast: Cast::load()?,
            trace: launch.trace.as_deref().map(Trace::create).transpose()?,
            screen,
            panel: HandPanel::new(),
            sign: Sign::new(),
            scoreboard: Scoreboard::new(),
            #[cfg(feature = "sound")]
            speaker: crate::audio::Speaker::open(),
            showing: Showing::at_the_start(),
            chosen: Vec::new(),
            switches_vr: false,
            last_frame: Instant::now(),
        };
        visit.welcome_new_scene()?;
        if launch.vr { visit.enter_vr() } else { visit.use_window() }?;
        Ok(visit)
    }

    pub fn frame(&mut self) -> Result<()> {
        self.welcome_new_scene()?;
        let has_headset = self.headset().is_some();
        match self.play() {
            // Whatever fails in VR, the window and the scene are still there.
            Err(error) if has_headset => {
                self.tell(format!("VR stopped: {error:#}. Carrying on in the window; F2 tries again."));
                self.use_window()?;
            }
            result => result?,
        }
        if let Some((trace, scene)) = self.trace.as_mut().zip(self.scenes.current) {
            let figures = self.graphics.as_ref().map(|graphics| graphics.painter.figures).unwrap_or_default();
            let state = json!({
                "loading": self.scenes.loading().map(|(_, share)| share),
                "light": self.lighting.progress,
                "is_lit": self.lighting.has_light(),
                "sun": self.moment.to_sun(),
                "render_scale": figures.scale,
                "hidden_area": figures.is_masked,
                "depth_layer": figures.has_depth,
                "gpu_kib": self.graphics.as_ref().map_or(0, |graphics| graphics.gpu.allocated_bytes() >> 10),
            });
            trace.write(&self.sim, &self.scenes.titles[scene], state)?;
        }
        match (std::mem::take(&mut self.switches_vr), self.headset().is_some()) {
            (true, true) => self.use_window(),
            (true, false) => self.enter_vr(),
            (false, _) => Ok(()),
        }
    }

    fn play(&mut self) -> Result<()> {
        let frame = match self.headset().map(xr::Headset::begin).transpose()? {
            Some(xr::Status::Running(frame)) => Some(frame),
            Some(xr::Status::Exited) => {
                self.tell("The headset's session has ended. Carrying on in the window.".into());
                return self.use_window();
            }
            Some(xr::Status::Idle) | None => None,
        };

        let (mut input, mut actions, screen_input) = self.desktop.take_input();
        let elapsed = std::mem::replace(&mut self.last_frame, Instant::now()).elapsed();
        input.dt = frame.as_ref().map_or(elapsed.as_secs_f32(), |frame| frame.dt);
        input.headset = frame.as_ref().map(|frame| frame.tracking);
        actions.extend(
            frame.iter().flat_map(|frame| frame.actions.iter().copied()).chain(self.chosen.drain(..)),
        );
        for action in actions {
            self.act(action, &mut input);
        }

        if let Some(path) = self.desktop.dropped.take() {
            self.scenes.open_file(path);
        }

        let mut chosen = Vec::new();
        let panel = match input.headset.as_mut().filter(|_| self.showing.menu) {
            Some(tracking) => {
                let status =
                    self.showing.status(&self.sim, &self.scenes, &self.desktop, &self.moment, &self.lighting);
                self.panel.paint(tracking, input.dt, &status, &mut chosen)
            }
            None => Vec::new(),
        };
        let began = Instant::now();
        self.sim.update(&input);
        self.lighting.follow(Daylight::at(&self.moment), self.sim.eye.translation, |object| {
            self.sim.world.pose(object)
        });
        let mut snapshot = self.cast.snapshot(&self.sim, self.lighting.advance(&self.sim.eye, input.dt));
        if let Some(Graphics { painter, .. }) = &mut self.graphics {
            (painter.figures.frame, painter.figures.simulation) = (elapsed, began.elapsed());
            self.showing.keep_up(painter.figures);
        }
        self.desktop.use_cursor(self.cursor_use());
        #[cfg(feature = "sound")]
        self.speaker.play(&self.sim.sounds, self.sim.eye);
        self.give_haptics(!chosen.is_empty())?;

        let play_area = self.sim.play_area().unwrap_or_default();
        let in_world =
            |overlay: Overlay| Overlay { transform: affine(&play_area) * overlay.transform, ..overlay };
        snapshot.overlays.extend(self.scoreboard.paint(&self.sim));
        let status =
            self.showing.status(&self.sim, &self.scenes, &self.desktop, &self.moment, &self.lighting);
        let sign = input.headset.and_then(|tracking| Some(self.sign.paint(tracking.head?, &status)));
        snapshot.overlays.extend(sign.into_iter().flatten().chain(panel).map(in_world));
        snapshot.overlays.extend(input.headset.map(|tracking| marks::in_headset(&self.sim, &tracking)));
        let interface = self.screen.paint(screen_input, &status, &mut chosen);
        self.chosen = chosen;

        let window_size = self.desktop.size;
        let picture = Picture {
            snapshot: &snapshot,
            eye: self.sim.eye,
            play_area,
            interface: &interface,
            window_size,
            upcoming: self.scenes.upcoming(),
            is_timed_in_detail: self.showing.has_figures(),
        };
        if !self.graphics.as_mut().context("there is nothing to draw with")?.draw(&picture, frame.as_ref())? {
            std::thread::sleep(REST);
        }
        Ok(())
    }

    fn act(&mut self, action: Action, input: &mut Input) {
        match action {
            Action::ToggleView => input.toggle_view ^= true,
            Action::ToggleFlight => input.toggle_flight ^= true,
            Action::Zoom(steps) => self.sim.camera.zoom(steps),
            Action::OpenScene(scene) => self.scenes.open(scene),
            Action::NextCar => input.next_car += 1,
            Action::SwapCars => self.scenes.swap_cars(),
            Action::StepThrough => input.step_through = true,
            Action::Mark => self.mark(),
            Action::Browse => {
                let path = self.scenes.source().and_then(|source| source.path());
                (self.showing.browser, self.showing.menu) = (Some(Browser::beside(path)), true);
            }
            Action::InBrowser(step) => {
                if let Some(path) = self.showing.browser.as_mut().and_then(|browser| browser.take(step)) {
                    self.scenes.open_file(path);
                    self.showing.browser = None;
                }
            }
            Action::TurnSun(dial, steps) => {
                self.moment.turn(dial, steps);
                if !self.showing.sun_page {
                    self.showing.flash(Dial::ALL.map(|dial| self.moment.reading(dial)).join("  ·  "));
                }
            }
            Action::ToggleSunPage => self.showing.sun_page ^= true,
            Action::ToggleFigures => self.showing.toggle_figures(),
            Action::ToggleMenu => self.showing.set_menu(!self.showing.menu),
            Action::ToggleHelp => self.showing.help ^= true,
            Action::ToggleVr => (self.switches_vr, self.showing.menu) = (true, false),
            Action::ToggleFullScreen => self.desktop.toggle_full_screen(),
            Action::Back if self.sim.draggers.iter().any(|dragger| dragger.held().is_some()) => {
                input.cancel = true
            }
            Action::Back => {
                self.showing.set_menu(false);
                self.showing.help = false;
                self.desktop.free_mouse();
            }
            Action::SetOff => self.showing.help = false,
        }
    }

    fn cursor_use(&self) -> CursorUse {
        let mouse = &self.sim.draggers[MOUSE];
        match self.sim.world.scene.activity {
            _ if self.showing.menu || self.sim.in_vr() => CursorUse::Interface,
            Activity::Walk => CursorUse::Capture,
            Activity::Rink => {
                CursorUse::PointOrCapture { is_on_something: mouse.target().or(mouse.held()).is_some() }
            }
            Activity::Hockey => CursorUse::Point,
        }
    }

    fn mark(&mut self) {
        let scene = self.sim.world.scene.clone();
        let message = match self.sim.mark() {
            Some(Marked::Fixed(object)) => format!("{} now stays where it is.", scene.objects[object].name),
            Some(Marked::Freed(object)) => format!("{} can be moved again.", scene.objects[object].name),
            Some(Marked::Building(point)) => return self.scenes.mark(scene.to_scene(point)),
            None => "Point at a thing to make it movable, or to fix it in place.".into(),
        };
        self.tell(message);
    }

    /// Fails only for the first scene, when there is none to stay in.
    fn welcome_new_scene(&mut self) -> Result<()> {
        let is_first = self.scenes.current.is_none();
        // In a window, nobody minds a long frame before there is anything to see.
        let is_ready =
            |graphics: &Graphics| graphics.painter.is_ready || (is_first && graphics.headset.is_none());
        match self
            .scenes
            .arrival(self.graphics.as_ref().is_none_or(is_ready))
            .map(|arrival| self.enter(arrival?))
        {
            Some(Err(error)) if is_first => return Err(error),
            Some(Err(error)) => self.tell(format!("{error:#}")),
            Some(Ok(())) | None => {}
        }
        Ok(())
    }

    fn enter(&mut self, (world, reason): (World, Reason)) -> Result<()> {
        let (scene, title) = (&world.scene, &self.scenes.titles[self.scenes.current.unwrap_or(0)]);
        self.desktop.window.set_title(&format!("{title} - roomwalk"));
        let remarks: Vec<_> = match reason {
            Reason::Opened => scene.remarks().collect(),
            Reason::Changed => {
                [format!("{title} has changed, and is reloaded")].into_iter().chain(scene.remarks()).collect()
            }
            Reason::Marked => vec!["That can be moved now.".into()],
        };
        if reason == Reason::Opened {
            let (at, facing) = std::mem::take(&mut self.start);
            let start = Placement {
                feet: at.map_or(Ok(scene.start.feet), |at| scene.to_local(at))?,
                yaw: facing
                    .or(at.map(|_| 0.0))
                    .map_or(scene.start.yaw, |degrees| (degrees % 360.0).to_radians() as f32),
            };
            self.sim.change_scene(world, start)?;
            self.showing.menu = false;
        } else {
            self.sim.reload(world)?;
        }
        self.lighting =
            Lighting::start(&self.sim.world.scene, Daylight::at(&self.moment), self.sim.eye.translation);
        self.trace.as_mut().map(Trace::begin_scene);
        if self.sim.world.scene.activity != Activity::Walk {
            self.desktop.free_mouse();
        }
        if !remarks.is_empty() {
            remarks.iter().for_each(log::say);
            self.showing.notify(&remarks[..remarks.len().min(MOST_REMARKS)]);
        }
        Ok(())
    }

    fn give_haptics(&mut self, clicked_menu: bool) -> Result<()> {
        let mut felt = self.sim.draggers.each_ref().map(|dragger| dragger.felt);
        felt[RIGHT] = felt[RIGHT].or(clicked_menu.then_some(Touch::Release));
        let in_vr = self.sim.in_vr();
        let Some(headset) = self.headset().filter(|_| in_vr) else { return Ok(()) };
        felt.into_iter()
            .enumerate()
            .try_for_each(|(side, touch)| touch.map_or(Ok(()), |touch| headset.tick(side, touch)))
    }

    /// Fails only if the window cannot be drawn in either.
    fn enter_vr(&mut self) -> Result<()> {
        let entered = xr::Runtime::connect().and_then(|runtime| self.replace_graphics(Some(runtime)));
        if let Err(error) = entered {
            self.tell(format!("Cannot enter VR: {error:#}. Carrying on in the window; F2 tries again."));
        }
        if self.graphics.is_none() { self.use_window() } else { Ok(()) }
    }

    fn use_window(&mut self) -> Result<()> {
        self.showing.menu = false;
        self.replace_graphics(None)
    }

    fn replace_graphics(&mut self, runtime: Option<xr::Runtime>) -> Result<()> {
        // A window can have only one swapchain, so the old one goes first.
        self.graphics = None;
        self.graphics = Some(Graphics::new(&self.desktop.window, &self.options, runtime)?);
        self.last_frame = Instant::now();
        Ok(())
    }

    fn headset(&mut self) -> Option<&mut xr::Headset> {
        self.graphics.as_mut()?.headset.as_mut()
    }

    fn tell(&mut self, message: String) {
        log::say(&message);
        self.showing.notify(&[message]);
    }
}
