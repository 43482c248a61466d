//! The one frame loop: platform, input, simulation, snapshot, renderer, and platform again.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use glam::{Affine3A, DVec3, Vec2, Vec3};
use serde_json::{Map, Value, json};
use winit::event_loop::ActiveEventLoop;

use super::Launch;
use super::cast::Cast;
use super::graphics::{Graphics, Picture};
use super::products::Products;
use super::scenes::Scenes;
use super::showing::Showing;
use super::survey::Survey;
use super::trace::Trace;
use crate::import::Imported;
use crate::layout::Layout;
use crate::light::{Daylight, Lighting, TimeAndPlace};
use crate::log;
use crate::math::affine;
use crate::model::Standpoint;
use crate::platform::desktop::{CursorUse, Desktop, KeyUse};
use crate::platform::{GraphicsOptions, xr};
use crate::render_scene::{Overlay, RenderScene, View};
use crate::review::Review;
use crate::settings::{Quality, Settings, Side};
use crate::sim::input::{Input, RIGHT};
use crate::sim::{GameKind, Haptic, MOUSE, Sim};
use crate::store::Keeper;
use crate::ui::{Annotations, HandPanel, Page, Picks, Scoreboard, Screen, Sign, Status, marks};

/// The pause in a frame that nothing else paces, as when the window is minimised.
const REST: Duration = Duration::from_millis(15);
/// Of a screenshot that is taken in a headset.
const PICTURE_SIZE: [u32; 2] = [1920, 1080];

pub struct Visit {
    /// `None` only while it is being replaced. It goes before the window does.
    pub(super) graphics: Option<Graphics>,
    pub desktop: Desktop,

    pub(super) sim: Sim,
    pub(super) review: Review,
    pub(super) keeper: Option<Keeper<Layout>>,
    pub(super) settings: Settings,
    pub(super) moment: TimeAndPlace,
    pub(super) lighting: Lighting,
    pub(super) scenes: Scenes,
    pub(super) survey: Survey,
    pub(super) products: Products,
    pub(super) showing: Showing,
    pub(super) trace: Option<Trace>,
    /// Where to stand in the first scene, and which way to face in degrees.
    pub(super) start: (Option<DVec3>, Option<f64>),
    pub(super) switches_vr: bool,
    pub(super) wants_picture: bool,
    flags: GraphicsOptions,
    settings_keeper: Keeper<Settings>,
    cast: Cast,
    /// `None` only while they are painting.
    painters: Option<Painters>,
    #[cfg(feature = "sound")]
    speaker: crate::audio::Speaker,
    /// From the menu, during the last frame.
    picks: Picks,
    last_frame: Instant,
}

struct Painters {
    screen: Screen,
    panel: HandPanel,
    sign: Sign,
    scoreboard: Scoreboard,
    annotations: Annotations,
}

impl Visit {
    pub fn begin(event_loop: &ActiveEventLoop, launch: Launch, scenes: Scenes) -> Result<Self> {
        let (screen, sim) = (Screen::new(), Sim::new(Imported::empty(), Standpoint::default())?);
        let (settings_keeper, settings) = Keeper::open(&Settings::path(), |_| {});
        let mut visit = Self {
            graphics: None,
            desktop: Desktop::open(event_loop, screen.context())?,

            lighting: Lighting::start(&sim.world.scene, Daylight::at(&launch.moment), sim.eye.translation),
            sim,
            review: Review::empty(),
            keeper: None,
            settings,
            moment: launch.moment,
            scenes,
            survey: Survey::default(),
            products: Products::default(),
            showing: Showing::at_the_start(),
            trace: launch.trace.as_deref().map(Trace::create).transpose()?,
            start: (launch.at, launch.facing),
            switches_vr: false,
            wants_picture: false,
            flags: launch.graphics,
            settings_keeper,
            cast: Cast::load()?,
            painters: Some(Painters {
                screen,
                panel: HandPanel::new(),
                sign: Sign::new(),
                scoreboard: Scoreboard::new(),
                annotations: Annotations::new(),
            }),
            #[cfg(feature = "sound")]
            speaker: crate::audio::Speaker::open(),
            picks: Picks::default(),
            last_frame: Instant::now(),
        };
        visit.welcome_new_scene()?;
        if launch.vr { visit.enter_vr() } else { visit.use_window() }?;
        Ok(visit)
    }

    pub fn frame(&mut self) -> Result<()> {
        self.welcome_new_scene()?;
        let has_headset = self.headset().is_some();
        let mut painters = self.painters.take().context("there is nothing to paint with")?;
        let played = self.play(&mut painters);
        self.painters = Some(painters);
        match played {
            // Whatever fails in VR, the window and the scene are still there.
            Err(error) if has_headset => {
                self.tell(format!("VR stopped: {error:#}. Carrying on in the window; F2 tries again."));
                self.use_window()?;
            }
            result => result?,
        }
        if let Some(scene) = self.scenes.current.filter(|_| self.trace.is_some()) {
            let (state, title) = (self.state(), &self.scenes.titles[scene]);
            self.trace.iter_mut().try_for_each(|trace| {
                trace.write(&self.sim, title, self.cast.is_left_handed, state.clone())
            })?;
        }
        match (std::mem::take(&mut self.switches_vr), self.headset().is_some()) {
            (true, true) => self.use_window(),
            (true, false) => self.enter_vr(),
            (false, _) => Ok(()),
        }
    }

    fn play(&mut self, painters: &mut Painters) -> Result<()> {
        let frame = match self.headset().map(xr::Headset::begin).transpose()? {
            Some(xr::Status::Running(frame)) => Some(frame),
            Some(xr::Status::Exited) => {
                self.tell("The headset's session has ended. Carrying on in the window.".into());
                return self.use_window();
            }
            Some(xr::Status::Idle) | None => None,
        };
        let elapsed = std::mem::replace(&mut self.last_frame, Instant::now()).elapsed();
        let was_over_dollhouse = self.sim.dollhouse.is_some();
        let (mut input, screen_input) = self.take_input(frame.as_ref(), elapsed);

        let mut picks = Picks::default();
        let in_hand = match (&mut input.headset, self.status()) {
            (Some(tracking), status) if status.page.is_some() => {
                painters.panel.paint(tracking, input.dt, &status, &mut picks)
            }
            (Some(tracking), Status { minimap: Some(minimap), .. }) => minimap.over_hand(&self.sim, tracking),
            _ => Vec::new(),
        };
        let began = Instant::now();
        self.sim.update(&input);
        self.keep_records();
        let mut snapshot = self.snapshot(input.dt);
        if let Some(Graphics { painter, .. }) = &mut self.graphics {
            (painter.figures.frame, painter.figures.simulation) = (elapsed, began.elapsed());
            self.showing.keep_up(painter.figures);
        }
        self.tell_desktop(was_over_dollhouse);
        #[cfg(feature = "sound")]
        self.speaker.play(&self.sim.sounds, self.sim.head());
        self.give_haptics(!picks.actions.is_empty())?;

        snapshot.overlays.extend(painters.scoreboard.paint(&self.sim));
        snapshot.overlays.extend(painters.annotations.paint(&self.status()));
        if std::mem::take(&mut self.wants_picture) {
            self.take_picture(&snapshot)?;
        }
        let (status, play_area, scale) =
            (self.status(), self.sim.play_area().unwrap_or_default(), self.sim.scale());
        let to_world = affine(&play_area) * Affine3A::from_scale(Vec3::splat(scale));
        let sign = input.headset.and_then(|tracking| Some(painters.sign.paint(tracking.head?, &status)));
        let in_play_area = sign.into_iter().flatten().chain(in_hand);
        snapshot.overlays.extend(
            in_play_area.map(|overlay| Overlay { transform: to_world * overlay.transform, ..overlay }),
        );
        snapshot.overlays.extend(input.headset.map(|tracking| marks::in_headset(&self.sim, &tracking)));
        picks.buttons.iter_mut().for_each(|(_, at)| *at = to_world.transform_point3(*at));
        let interface = painters.screen.paint(screen_input, &status, &mut picks);
        self.picks = picks;

        let picture = Picture {
            snapshot: &snapshot,
            eye: self.sim.eye,
            fov_y: input.preferences.fov_y,
            play_area,
            scale,
            interface: &interface,
            window_size: self.desktop.size,
            upcoming: self.scenes.upcoming(),
            is_timed_in_detail: self.showing.figures().is_some(),
        };
        if !self.graphics.as_mut().context("there is nothing to draw with")?.draw(&picture, frame.as_ref())? {
            std::thread::sleep(REST);
        }
        Ok(())
    }

    /// What was done since the last frame, as the settings have it. Whatever was asked for is done here.
    fn take_input(&mut self, frame: Option<&xr::Frame>, elapsed: Duration) -> (Input, egui::RawInput) {
        let (mut input, mut actions, screen_input) = self.desktop.take_input();
        input.dt = frame.map_or(elapsed.as_secs_f32(), |frame| frame.dt);
        input.headset = frame.map(|frame| frame.tracking);
        self.cast.is_left_handed = self.settings.main_hand == Side::Left;
        let pressed = frame.iter().flat_map(|frame| &frame.actions);
        actions.extend(
            pressed.map(|&action| if self.cast.is_left_handed { action.of_other_hand() } else { action }),
        );
        // The simulation's right hand is the main one.
        input
            .headset
            .iter_mut()
            .filter(|_| self.cast.is_left_handed)
            .for_each(|tracking| tracking.hands.reverse());
        if let Some(mouse) = input.mouse.as_mut().filter(|mouse| mouse.cursor.is_none()) {
            mouse.look *= self.settings.mouse_speed as f32
                * Vec2::new(1.0, if self.settings.invert_mouse { -1.0 } else { 1.0 });
        }
        actions.append(&mut self.picks.actions);
        actions.into_iter().for_each(|action| self.act(action, &mut input));
        self.desktop.dropped.take().into_iter().for_each(|path| self.take_file(path));
        input.preferences = self.settings.preferences();
        (input, screen_input)
    }

    /// The layout, the settings and the survey follow what has happened, and say how that went.
    fn keep_records(&mut self) {
        self.review.follow(&self.sim);
        if let Some([from, to]) = self.sim.tape.finished.filter(|_| !self.sim.in_vr()) {
            self.showing.flash(self.settings.units.length(from.distance(to)));
        }
        self.keeper.iter_mut().for_each(|keeper| keeper.keep(&self.review.layout));
        self.settings_keeper.keep(&self.settings);
        self.survey.keep_up(
            &self.sim,
            self.showing.reach,
            self.settings.floor_plan && self.scenes.current.is_some(),
        );
        let news = self
            .keeper
            .iter()
            .flat_map(Keeper::news)
            .chain(self.settings_keeper.news())
            .chain(self.products.news());
        news.collect::<Vec<_>>().into_iter().for_each(|news| self.tell(news));
    }

    fn snapshot(&mut self, dt: f32) -> RenderScene {
        let (sim, head) = (&self.sim, self.sim.head());
        self.lighting.request(&sim.world.scene, Daylight::at(&self.moment), head.translation, |object| {
            sim.world.visible_pose(object)
        });
        let mut snapshot = self.cast.snapshot(sim, self.lighting.advance(&head, dt));
        if let Some(selected) = sim.selected.filter(|_| self.showing.page() == Some(Page::Arrange)) {
            snapshot.object_mut(selected).highlight = 1.0;
        }
        snapshot
    }

    fn take_picture(&mut self, snapshot: &RenderScene) -> Result<()> {
        let size = Some(self.desktop.size)
            .filter(|size| !self.sim.in_vr() && !size.contains(&0))
            .unwrap_or(PICTURE_SIZE);
        let view = View::symmetric(self.sim.eye, self.settings.preferences().fov_y, size);
        if let Some((graphics, source)) = self.graphics.as_mut().zip(self.scenes.source()) {
            self.products.save_picture(source, graphics.photograph(snapshot, view, size)?);
        }
        Ok(())
    }

    fn status(&self) -> Status<'_> {
        Status {
            sim: &self.sim,
            review: &self.review,
            settings: &self.settings,
            scenes: &self.scenes.titles,
            scene: self.scenes.current,
            layout_path: self.keeper.as_ref().map(|keeper| &*keeper.path),
            loading: self.scenes.loading(),
            in_vr: self.sim.in_vr(),
            has_mouse: self.desktop.has_mouse(),
            page: self.showing.page(),
            browser: self.showing.browser.as_ref(),
            typed: &self.showing.typed,
            shows_help: self.showing.help,
            shows_reach: self.showing.reach,
            shading: self.survey.shading.as_ref(),
            minimap: self.survey.minimap.as_ref().filter(|_| self.sim.dollhouse.is_none()),
            figures: self.showing.figures(),
            moment: &self.moment,
            settling: self.lighting.progress,
            notice: self.showing.notice(),
        }
    }

    /// What the trace says besides the simulation.
    fn state(&self) -> Value {
        let figures = self.graphics.as_ref().map(|graphics| graphics.painter.figures).unwrap_or_default();
        let scene = &self.sim.world.scene;
        let place = |at: Vec3| {
            if self.sim.in_vr() { json!(scene.building.to_scene(at)) } else { json!(at.truncate()) }
        };
        let shading =
            self.survey.shading.as_ref().filter(|shading| shading.reach.body == self.sim.world.body);
        json!({
            "loading": self.scenes.loading().map(|(_, share)| share),
            "light": self.lighting.progress,
            "is_lit": self.lighting.has_light(),
            "sun": self.moment.to_sun(),
            "layout": self.review.layout.current,
            "measurements": self.review.layout.shown().measurements.iter().map(|line| line.from.distance(line.to)).collect::<Vec<_>>(),
            "reachable_m2": shading.map(|shading| shading.reach.area()),
            "floor_plan": self.survey.minimap.as_ref().map(|minimap| minimap.storey + 1),
            "menu": self.picks.buttons.iter().map(|(label, at)| (label.clone(), place(*at))).collect::<Map<_, _>>(),
            "render_scale": figures.scale,
            "hidden_area": figures.is_masked,
            "depth_layer": figures.has_depth,
            "gpu_kib": self.graphics.as_ref().map_or(0, |graphics| graphics.gpu.allocated_bytes() >> 10),
        })
    }

    /// What its cursor and keys are for now.
    fn tell_desktop(&mut self, was_over_dollhouse: bool) {
        let mouse = &self.sim.draggers[MOUSE];
        let cursor_use = match self.sim.world.game {
            _ if self.showing.menu || self.sim.in_vr() => CursorUse::Interface,
            None if self.sim.dollhouse.is_none() => CursorUse::Capture,
            Some(GameKind::Rink) => {
                CursorUse::PointOrCapture { is_on_something: mouse.hovered().or(mouse.held()).is_some() }
            }
            None | Some(GameKind::Hockey) => CursorUse::Point,
        };
        self.desktop.use_cursor(cursor_use);
        if was_over_dollhouse && cursor_use == CursorUse::Capture {
            self.desktop.take_mouse();
        }
        self.desktop.keys.map.clone_from(&self.settings.keys);
        self.desktop.keys.purpose = match self.showing.page() {
            Some(Page::Naming(_)) => KeyUse::Text,
            Some(Page::Binding(_)) => KeyUse::Choice,
            _ => KeyUse::Controls,
        };
    }

    /// The flags, and for what they leave open, the settings.
    pub(super) fn graphics_options(&self) -> GraphicsOptions {
        let (samples, render_scale) = match self.settings.quality {
            Quality::Fast => (Some(1), None),
            Quality::Auto => (None, None),
            Quality::Best => (Some(4), Some(1.0)),
        };
        let flags = self.flags.clone();
        GraphicsOptions {
            samples: flags.samples.or(samples),
            render_scale: flags.render_scale.or(render_scale),
            ..flags
        }
    }

    fn give_haptics(&mut self, clicked_menu: bool) -> Result<()> {
        let mut felt = self.sim.draggers.each_ref().map(|dragger| dragger.haptic);
        felt[RIGHT] = felt[RIGHT].or(clicked_menu.then_some(Haptic::Release));
        if self.cast.is_left_handed {
            felt.reverse();
        }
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
        self.showing.set_menu(false);
        self.replace_graphics(None)
    }

    fn replace_graphics(&mut self, runtime: Option<xr::Runtime>) -> Result<()> {
        // A window can have only one swapchain, so the old one goes first.
        self.graphics = None;
        self.graphics = Some(Graphics::new(&self.desktop.window, &self.graphics_options(), runtime)?);
        self.last_frame = Instant::now();
        Ok(())
    }

    fn headset(&mut self) -> Option<&mut xr::Headset> {
        self.graphics.as_mut()?.headset.as_mut()
    }

    pub(super) fn tell(&mut self, message: String) {
        log::say(&message);
        self.showing.notify(&[message]);
    }
}
