//! What is drawn over the window: crosshair, hints, notices, help and the menu.

use egui::{Align2, Area, Color32, Context, Id, LayerId, RawInput, RichText, Stroke, TextWrapMode, Ui, vec2};
use glam::{Affine3A, Vec3};

use super::canvas::Canvas;
use super::context::UiContext;
use super::hints::hint;
use super::rows::MenuOutput;
use super::theme::{self, ACCENT, MUTED_TEXT, pill};
use super::{frame_stats, help, menu, text};
use crate::math::forward;
use crate::render_scene::Overlay;
use crate::sim::MOUSE;

const MARGIN: f32 = 20.0;
/// The floor plan's longer side, in points, and the room that is left under it.
const MINIMAP_SIZE: f32 = 230.0;
const MINIMAP_BOTTOM_GAP: f32 = 44.0;

/// The window's head-up display.
pub struct WindowHud(Canvas);

impl WindowHud {
    pub fn new() -> Self {
        text::find_system_fonts();
        Self(Canvas::new())
    }

    pub fn context(&self) -> Context {
        self.0.context.clone()
    }

    /// Where text is being typed, as of the last painting.
    pub fn text_input(&self) -> Option<egui::output::IMEOutput> {
        self.0.text_input
    }

    pub fn paint(&mut self, input: RawInput, state: &UiContext, output: &mut MenuOutput) -> Vec<Overlay> {
        let pixels_per_point = input.viewport().native_pixels_per_point.unwrap_or(1.0);
        let (to_pixels, window) = (
            Affine3A::from_scale(Vec3::splat(pixels_per_point)),
            input.screen_rect.unwrap_or(egui::Rect::ZERO),
        );
        let minimap = state.minimap.filter(|_| !state.snapshot.visitor.in_vr()).map(|minimap| {
            let side = MINIMAP_SIZE.min(window.height() / 2.5);
            let corner =
                Vec3::new(window.width() - MARGIN, window.height() - MARGIN - MINIMAP_BOTTOM_GAP, 0.0)
                    - minimap.size().extend(0.0) * side;
            minimap.paint(
                state.snapshot,
                to_pixels * Affine3A::from_translation(corner) * Affine3A::from_scale(Vec3::splat(side)),
            )
        });
        let cards = self.0.paint(input, to_pixels, |context| {
            let place = |name: &str, corner: Align2, add: &mut dyn FnMut(&mut Ui)| {
                let area = Area::new(Id::unique(name)).anchor(corner, -corner.to_sign() * MARGIN);
                area.fade_in(false).show(context, |ui| {
                    ui.style_mut().wrap_mode = Some(TextWrapMode::Extend);
                    add(ui);
                });
            };
            if state.interface.shows_help {
                place("help", Align2::LEFT_TOP, &mut |ui| help::show(ui, state));
            }
            if state.interface.page().is_some() && !state.snapshot.visitor.in_vr() {
                place("menu", Align2::CENTER_CENTER, &mut |ui| menu::show(ui, state, output));
            }
            if let Some((title, share)) = state.snapshot.loading {
                place("loading", Align2::CENTER_BOTTOM, &mut |ui| {
                    theme::card().show(ui, |ui| theme::progress(ui, title, share));
                });
            } else if let Some((subject, hint)) =
                hint(state).filter(|_| state.interface.page().is_none() || state.snapshot.visitor.in_vr())
            {
                place("hint", Align2::CENTER_BOTTOM, &mut |ui| {
                    pill(ui, |ui| {
                        _ = ui.horizontal(|ui| {
                            (
                                ui.label(text::displayed(&subject)),
                                ui.label(RichText::new(state.keys.expand(hint)).color(MUTED_TEXT)),
                            )
                        })
                    });
                });
            }
            if let Some(shown) = &state.interface.frame_stats() {
                place("figures", Align2::LEFT_BOTTOM, &mut |ui| frame_stats::show(ui, shown));
            }
            if let Some(share) = state.snapshot.light_progress {
                place("settling", Align2::RIGHT_BOTTOM, &mut |ui| theme::light_progress_ring(ui, share));
            }
            if let Some(notice) = state.interface.notice() {
                let width = (context.content_rect().width() - 6.0 * MARGIN).clamp(100.0, 420.0);
                place("notice", Align2::RIGHT_TOP, &mut |ui| {
                    ui.set_max_width(width);
                    theme::card().show(ui, |ui| ui.add(egui::Label::new(notice).wrap()));
                });
            }
            if state.has_mouse && !state.snapshot.visitor.is_riding() {
                crosshair(context, state);
            } else if let Some(cursor) = context.pointer_hover_pos().filter(|_| state.uses_gamepad) {
                // Not every system lets a program move the real cursor.
                context.debug_painter().circle(cursor, 6.0, ACCENT, (2.0, theme::CARD));
            }
        });
        output
            .buttons
            .iter_mut()
            .filter(|_| !state.snapshot.visitor.in_vr())
            .for_each(|(_, at)| *at *= pixels_per_point);
        minimap.into_iter().flatten().chain(cards).collect()
    }
}

/// Where the mouse's ray goes, which is the middle except while an object is being turned.
fn crosshair(context: &Context, state: &UiContext) {
    let mouse = &state.snapshot.visitor.draggers[MOUSE];
    let Some(pointer) = mouse.pointer else { return };
    let (ray, window) =
        (state.snapshot.visitor.eye.rotation.inverse() * forward(&pointer.pose), context.content_rect());
    let centre = window.center()
        + vec2(ray.x, -ray.y) / -ray.z * window.height()
            / (2.0 * (state.settings.preferences().fov_y / 2.0).tan());
    let painter = context.layer_painter(LayerId::background());
    let outline = Color32::from_black_alpha(190);
    painter.circle(centre, 2.2, Color32::WHITE, Stroke::new(1.0, outline));
    if mouse.held().or(mouse.hovered()).is_some() {
        let radius = if mouse.held().is_some() { 6.0 } else { 9.0 };
        painter.circle_stroke(centre, radius - 1.0, Stroke::new(4.0, outline));
        painter.circle_stroke(centre, radius, Stroke::new(2.0, ACCENT));
    }
}
