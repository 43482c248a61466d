//! Adds the interface to a snapshot, and draws the two.

use std::time::Duration;

use anyhow::{Context, Result};
use glam::{Affine3A, Vec3};

use super::{Frontend, OpenFrame};
use crate::app::scene_renderer::FrameContents;
use crate::math::affine;
use crate::meeting::Meeting;
use crate::render_scene::{Overlay, Panel};
use crate::ui::{
    Annotations, HandPanel, HeadsetNotice, MenuOutput, Page, Scoreboard, UiContext, WindowHud, marks,
};
use crate::walkthrough::Snapshot;

/// The pause in a frame that nothing else paces, as when the window is minimised.
const IDLE_PAUSE: Duration = Duration::from_millis(15);

/// The parts of the interface, each with an egui canvas of its own.
pub struct UiSurfaces {
    pub screen: WindowHud,
    pub panel: HandPanel,
    sign: HeadsetNotice,
    scoreboard: Scoreboard,
    annotations: Annotations,
}

/// What the interface has painted in one frame.
struct PaintedUi {
    /// Overlays that belong to the scene, and so appear in screenshots.
    in_scene: Vec<Overlay>,
    in_headset: Vec<Overlay>,
    /// The headset's cards again, for its compositor. The copies among the overlays are what the window mirrors.
    panels: Vec<Panel>,
    on_window: Vec<Overlay>,
    menu_output: MenuOutput,
}

impl UiSurfaces {
    pub fn new() -> Self {
        Self {
            screen: WindowHud::new(),
            panel: HandPanel::new(),
            sign: HeadsetNotice::new(),
            scoreboard: Scoreboard::new(),
            annotations: Annotations::new(),
        }
    }

    /// Whether something in the window's interface, or in the hand's, has the keyboard.
    pub fn has_focus(&self, is_in_hand: bool) -> bool {
        let context = if is_in_hand { self.panel.context().clone() } else { self.screen.context() };
        context.memory(|memory| memory.focused().is_some())
    }

    pub fn drop_focus(&self) {
        for context in [self.panel.context(), &self.screen.context()] {
            context.memory_mut(egui::Memory::stop_text_input);
        }
    }

    fn paint(&mut self, frame: &mut OpenFrame, state: &UiContext) -> PaintedUi {
        let (snapshot, mut menu_output, mut in_headset) = (state.snapshot, MenuOutput::default(), Vec::new());
        let mut panels = Vec::new();
        let in_scene = [marks::contact_shadows(snapshot)]
            .into_iter()
            .chain(self.scoreboard.paint(snapshot))
            .chain(self.annotations.paint(state))
            .collect();
        if let Some(tracking) = &frame.input.headset {
            in_headset.extend(tracking.head.into_iter().flat_map(|head| self.sign.paint(head, state)));
            panels.extend(HeadsetNotice::as_panel(&in_headset));
            if state.interface.is_menu_open() {
                // A name can be typed on the desk's keyboard too.
                let is_typing =
                    |event: &&egui::Event| matches!(event, egui::Event::Text(_) | egui::Event::Key { .. });
                self.panel.events.extend(frame.window_input.events.iter().filter(is_typing).cloned());
                let menu = self.panel.paint(frame.input.dt, state, &mut menu_output);
                panels.extend(HandPanel::as_panel(&menu));
                in_headset.extend(menu);
            } else {
                in_headset.extend(
                    state.minimap.into_iter().flat_map(|minimap| minimap.over_hand(snapshot, tracking)),
                );
            }
            let to_world = affine(&snapshot.visitor.play_area_pose().unwrap_or_default())
                * Affine3A::from_scale(Vec3::splat(snapshot.visitor.scale()));
            in_headset.iter_mut().for_each(|overlay| overlay.transform = to_world * overlay.transform);
            menu_output.buttons.iter_mut().for_each(|(_, at)| *at = to_world.transform_point3(*at));
            in_headset.push(marks::in_headset(snapshot, tracking));
        }
        let on_window = self.screen.paint(std::mem::take(&mut frame.window_input), state, &mut menu_output);
        PaintedUi { in_scene, in_headset, panels, on_window, menu_output }
    }
}

impl Frontend {
    pub(super) fn paint(&mut self, frame: &mut OpenFrame, snapshot: &mut Snapshot) -> Result<()> {
        let visitor = snapshot.visitor;
        let state = UiContext {
            snapshot,
            interface: &self.interface,
            settings: &self.settings,
            keys: &self.desktop.keys.bindings,
            has_mouse: self.desktop.has_mouse(),
            uses_gamepad: self.desktop.uses_gamepad,
            takes_drops: !self.desktop.is_wayland,
            reach: self.plans.reach_for(visitor),
            minimap: self.plans.minimap.as_ref().filter(|_| visitor.dollhouse.is_none()),
            library: &self.library.entries,
            daylight: self.daylight.figures.as_ref(),
            meeting: self.attendance.meeting.as_ref(),
            work: self
                .attendance
                .meeting
                .as_ref()
                .and_then(Meeting::progress)
                .or(self.exports.progress())
                .or(self.daylight.progress().map(|share| ("Working out the daylight", share))),
        };
        let PaintedUi { in_scene, in_headset, panels, on_window, menu_output } =
            self.surfaces.paint(frame, &state);
        self.menu_output = menu_output;
        self.desktop.follow_interface(self.surfaces.screen.take_platform_output());
        if self.interface.page().is_some_and(Page::shows_selection) {
            snapshot.render_scene.highlight(&snapshot.world.scene, &visitor.selection);
        }
        self.save_what_is_asked_for(snapshot, in_scene)?;
        snapshot.render_scene.overlays.extend(in_headset);

        let contents = FrameContents {
            scene: &snapshot.render_scene,
            eye: visitor.eye,
            fov_y: frame.input.preferences.fov_y,
            play_area: visitor.play_area_pose().unwrap_or_default(),
            scale: visitor.scale(),
            interface: &on_window,
            panels: &panels,
            upcoming: snapshot.upcoming,
            is_timed_in_detail: self.interface.frame_stats().is_some(),
        };
        if !self.graphics.as_mut().context("there is nothing to draw with")?.draw(
            &mut self.desktop,
            &contents,
            frame.headset.as_ref(),
        )? {
            std::thread::sleep(IDLE_PAUSE);
        }
        Ok(())
    }
}
