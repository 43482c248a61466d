//! Paints all of the interface, for the window and the headset, as overlays.

use egui::RawInput;
use glam::{Affine3A, Vec3};

use super::labels::Labels;
use super::panel::HandPanel;
use super::rows::MenuOutput;
use super::screen::WindowHud;
use super::sign::HeadsetNotice;
use super::workbench::Workbench;
use super::{UiContext, marks};
use crate::math::affine;
use crate::render_scene::{Overlay, Panel};
use crate::sim::input::Input;

/// The parts of the interface, each with an egui canvas of its own.
pub struct UiSurfaces {
    pub screen: WindowHud,
    pub panel: HandPanel,
    sign: HeadsetNotice,
    labels: Labels,
}

/// What the interface has painted in one frame.
#[derive(Default)]
pub struct PaintedUi {
    /// Overlays that belong to the scene, and so appear in screenshots.
    pub in_scene: Vec<Overlay>,
    pub in_headset: Vec<Overlay>,
    /// The headset's cards again, for its compositor. The copies among the overlays are what the window mirrors.
    pub panels: Vec<Panel>,
    pub on_window: Vec<Overlay>,
    /// The middle of each button, by its label: in the window's pixels, or in the world for a headset.
    pub buttons: Vec<(String, Vec3)>,
    pub has_pressed_button: bool,
}

impl UiSurfaces {
    pub fn new() -> Self {
        Self {
            screen: WindowHud::new(),
            panel: HandPanel::new(),
            sign: HeadsetNotice::new(),
            labels: Labels::new(),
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

    /// Whatever is pressed is queued for the workbench's next frame.
    pub fn paint(&mut self, workbench: &mut Workbench, input: &Input, window_input: RawInput) -> PaintedUi {
        let in_scene = workbench.annotate(|annotator| annotator.into_overlays(&mut self.labels));
        let (mut painted, mut output) =
            (PaintedUi { in_scene, ..PaintedUi::default() }, MenuOutput::default());
        workbench.view(|state| {
            self.paint_in_headset(input, &window_input, state, &mut painted, &mut output);
            painted.on_window = self.screen.paint(window_input, state, &mut output);
        });
        painted.has_pressed_button = !output.actions.is_empty();
        workbench.take_output(&mut output);
        PaintedUi { buttons: output.buttons, ..painted }
    }

    fn paint_in_headset(
        &mut self,
        input: &Input,
        window_input: &RawInput,
        state: &UiContext,
        painted: &mut PaintedUi,
        output: &mut MenuOutput,
    ) {
        let Some(tracking) = &input.headset else { return };
        let (snapshot, PaintedUi { in_headset, panels, .. }) = (state.snapshot, painted);
        in_headset.extend(tracking.head.into_iter().flat_map(|head| self.sign.paint(head, state)));
        panels.extend(HeadsetNotice::as_panel(in_headset));
        if state.interface.is_menu_open() {
            // A name can be typed on the desk's keyboard too.
            let is_typing =
                |event: &&egui::Event| matches!(event, egui::Event::Text(_) | egui::Event::Key { .. });
            self.panel.events.extend(window_input.events.iter().filter(is_typing).cloned());
            let menu = self.panel.paint(input.dt, state, output);
            panels.extend(HandPanel::as_panel(&menu));
            in_headset.extend(menu);
        } else {
            in_headset.extend(
                state
                    .tools
                    .iter()
                    .filter_map(|tool| tool.minimap())
                    .filter(|_| snapshot.visitor.dollhouse.is_none())
                    .flat_map(|minimap| minimap.over_hand(snapshot, tracking)),
            );
        }
        let to_world = affine(&snapshot.visitor.play_area_pose().unwrap_or_default())
            * Affine3A::from_scale(Vec3::splat(snapshot.visitor.scale()));
        in_headset.iter_mut().for_each(|overlay| overlay.transform = to_world * overlay.transform);
        output.buttons.iter_mut().for_each(|(_, at)| *at = to_world.transform_point3(*at));
        in_headset.push(marks::in_headset(snapshot, tracking));
    }
}
