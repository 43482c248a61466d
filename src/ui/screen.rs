//! What is drawn over the window: the toolbar and its panels, crosshair, hints, notices and help.

use egui::{Align2, Area, Color32, Context, Id, LayerId, RawInput, RichText, Stroke, TextWrapMode, Ui, vec2};
use glam::{Affine3A, Vec3};

use super::canvas::Canvas;
use super::hints::hint;
use super::rows::MenuOutput;
use super::theme::{self, ACCENT, MUTED_TEXT, REFUSED, pill};
use super::{Action, UiContext, frame_stats, help, menu, text, toolbar};
use crate::math::forward;
use crate::render_scene::Overlay;
use crate::sim::{MOUSE, Mode};

/// These sizes are in points.
const MARGIN: f32 = 10.0;
/// Where the panels begin.
const BELOW_TOOLBAR: f32 = toolbar::HEIGHT + 1.6 * MARGIN;
/// The interface shrinks to fit a window that is smaller than the first, and grows with one that is higher than the second.
const SMALLEST_WINDOW: egui::Vec2 = vec2(1140.0, 640.0);
const GROWTH_HEIGHT: f32 = 900.0;
const MIN_PIXELS_PER_POINT: f32 = 0.5;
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

    /// What the last painting asked of the window.
    pub fn take_platform_output(&mut self) -> egui::PlatformOutput {
        std::mem::take(&mut self.0.platform_output)
    }

    pub fn focus_toolbar(&self) {
        self.0.context.memory_mut(|memory| memory.request_focus(toolbar::first_button()));
    }

    pub fn paint(&mut self, mut input: RawInput, state: &UiContext, output: &mut MenuOutput) -> Vec<Overlay> {
        let (native, zoom) =
            (input.viewport().native_pixels_per_point.unwrap_or(1.0), self.0.context.zoom_factor());
        let pixels = input.screen_rect.unwrap_or(egui::Rect::ZERO).size() * native * zoom;
        let wanted = native.max(pixels.y / GROWTH_HEIGHT).min((pixels / SMALLEST_WINDOW).min_elem());
        // In eighths, so that a window that is being resized does not have its letters made again for each frame.
        let pixels_per_point = ((wanted * 8.0 + 0.01).floor() / 8.0).max(MIN_PIXELS_PER_POINT);
        self.0.context.options_mut(|options| {
            (options.zoom_factor, options.zoom_with_keyboard) = (pixels_per_point / native, false)
        });
        let window =
            *input.screen_rect.insert(egui::Rect::from_min_size(egui::Pos2::ZERO, pixels / pixels_per_point));
        let to_pixels = Affine3A::from_scale(Vec3::splat(pixels_per_point));
        let (visitor, interface) = (state.snapshot.visitor, state.interface);
        let shows_tools = !state.window.has_mouse && !visitor.in_vr() && !interface.is_walking();
        let minimap = state
            .tools
            .iter()
            .find_map(|tool| tool.minimap())
            .filter(|_| visitor.dollhouse.is_none())
            .filter(|_| !state.snapshot.visitor.in_vr())
            .map(|minimap| {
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
            let area = |name: &str, corner: Align2, is_solid: bool, add: &mut dyn FnMut(&mut Ui)| {
                let below = match name {
                    "toolbar" => 0.0,
                    "tools" => toolbar::full_height(state) - toolbar::HEIGHT,
                    "notice" if shows_tools => toolbar::full_height(state) + 0.6 * MARGIN,
                    _ if corner.y() == egui::Align::TOP => BELOW_TOOLBAR - MARGIN,
                    _ => 0.0,
                };
                let area =
                    Area::new(Id::unique(name)).anchor(corner, -corner.to_sign() * MARGIN + vec2(0.0, below));
                area.interactable(is_solid).fade_in(false).show(context, |ui| {
                    ui.style_mut().wrap_mode = Some(TextWrapMode::Extend);
                    add(ui);
                });
            };
            let place =
                |name: &str, corner: Align2, add: &mut dyn FnMut(&mut Ui)| area(name, corner, false, add);
            let has_menu = interface.is_menu_open() && shows_tools;
            let height = window.height() - BELOW_TOOLBAR - MARGIN;
            if interface.shows_help {
                place("help", if has_menu { Align2::RIGHT_TOP } else { Align2::LEFT_TOP }, &mut |ui| {
                    help::show(ui, state)
                });
            }
            if shows_tools {
                // In the middle it would hide the hockey score.
                let corner =
                    if state.snapshot.mode != Mode::Review { Align2::LEFT_TOP } else { Align2::CENTER_TOP };
                area("toolbar", corner, true, &mut |ui| toolbar::show(ui, state, output));
                area("tools", corner, true, &mut |ui| toolbar::show_tools(ui, state, output));
            }
            if has_menu {
                area("menu", Align2::LEFT_TOP, true, &mut |ui| menu::show(ui, state, height, output));
            }
            if let Some(page) = state.tools.iter().find_map(|tool| tool.side_page(state)).filter(|_| has_menu)
            {
                area("side page", Align2::RIGHT_TOP, true, &mut |ui| {
                    menu::show_beside(ui, page, state, height, output)
                });
            }
            if let Some(work) = &state.work {
                area("work", Align2::CENTER_BOTTOM, work.stop.is_some(), &mut |ui| {
                    theme::card().show(ui, |ui| {
                        ui.horizontal(|ui| {
                            theme::progress(ui, &work.title, work.fraction);
                            work.stop.iter().for_each(|stop| plain_button(ui, "Stop", stop, output));
                        })
                    });
                });
            } else if let Some((subject, hint)) = hint(state) {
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
            if let Some(legend) = state.tools.iter().find_map(|tool| tool.legend()).filter(|_| !has_menu) {
                place("legend", Align2::LEFT_BOTTOM, &mut |ui| _ = theme::card().show(ui, &legend));
            } else if let Some(shown) = &state.interface.frame_stats() {
                place("figures", Align2::LEFT_BOTTOM, &mut |ui| frame_stats::show(ui, shown));
            }
            if let Some(share) = state.snapshot.light_progress() {
                place("settling", Align2::RIGHT_BOTTOM, &mut |ui| theme::light_progress_ring(ui, share));
            }
            if interface.notice().is_some() || interface.alarm.is_some() {
                let width = (window.width() - 6.0 * MARGIN).clamp(100.0, 420.0);
                area("notice", Align2::CENTER_TOP, interface.alarm.is_some(), &mut |ui| {
                    ui.set_max_width(width);
                    if let Some((warning, label, action)) = &interface.alarm {
                        theme::card().stroke((2.0, REFUSED)).show(ui, |ui| {
                            ui.add(egui::Label::new(text::displayed(warning)).wrap());
                            plain_button(ui, label, action, output);
                        });
                    }
                    if let Some(notice) = interface.notice() {
                        theme::card().show(ui, |ui| ui.add(egui::Label::new(notice).wrap()));
                    }
                });
            }
            if state.window.has_mouse && !state.snapshot.visitor.is_riding() {
                crosshair(context, state);
            } else if let Some(cursor) = context.pointer_hover_pos().filter(|_| state.window.uses_gamepad) {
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

fn plain_button(ui: &mut Ui, label: &str, action: &Action, output: &mut MenuOutput) {
    let response = ui.add(egui::Button::new(label).min_size(vec2(64.0, 28.0)));
    output.actions.extend(response.clicked().then(|| action.clone()));
    output.note_place(ui, label, response.rect.center());
}

/// Where the mouse's ray goes, which is the middle except while an object is being turned.
fn crosshair(context: &Context, state: &UiContext) {
    let mouse = &state.snapshot.visitor.draggers[MOUSE];
    let Some(pointer) = mouse.pointer else { return };
    let (ray, window) =
        (state.snapshot.visitor.eye.rotation.inverse() * forward(&pointer.pose), context.content_rect());
    let centre = window.center()
        + vec2(ray.x, -ray.y) / -ray.z * window.height()
            / (2.0 * (state.snapshot.visitor.fov_y(state.settings.preferences().fov_y) / 2.0).tan());
    let painter = context.layer_painter(LayerId::background());
    let outline = Color32::from_black_alpha(190);
    painter.circle(centre, 2.2, Color32::WHITE, Stroke::new(1.0, outline));
    if mouse.held().or(mouse.hovered()).is_some() {
        let radius = if mouse.held().is_some() { 6.0 } else { 9.0 };
        painter.circle_stroke(centre, radius - 1.0, Stroke::new(4.0, outline));
        painter.circle_stroke(centre, radius, Stroke::new(2.0, ACCENT));
    }
}
