//! What is drawn over the window: crosshair, hints, notices, help and the menu.

use egui::{Align2, Area, Color32, Context, Id, LayerId, RawInput, RichText, Stroke, TextWrapMode, Ui, vec2};
use glam::{Affine3A, Vec3};

use super::canvas::Canvas;
use super::theme::{self, ACCENT, QUIET, pill};
use super::{Action, Status, figures, help, menu};
use crate::math::forward;
use crate::sim::MOUSE;
use crate::snapshot::{Overlay, View};

const MARGIN: f32 = 20.0;
const LONGEST_NAME: usize = 40;

pub struct Screen(Canvas);

impl Screen {
    pub fn new() -> Self {
        Self(Canvas::new())
    }

    pub fn context(&self) -> Context {
        self.0.context.clone()
    }

    pub fn paint(&mut self, input: RawInput, status: &Status, actions: &mut Vec<Action>) -> Vec<Overlay> {
        let pixels_per_point = input.viewport().native_pixels_per_point.unwrap_or(1.0);
        self.0.paint(input, Affine3A::from_scale(Vec3::splat(pixels_per_point)), |context| {
            let place = |name: &str, corner: Align2, add: &mut dyn FnMut(&mut Ui)| {
                let area = Area::new(Id::unique(name)).anchor(corner, -corner.to_sign() * MARGIN);
                area.fade_in(false).show(context, |ui| {
                    ui.style_mut().wrap_mode = Some(TextWrapMode::Extend);
                    add(ui);
                });
            };
            if status.shows_help {
                place("help", Align2::LEFT_TOP, &mut |ui| {
                    help::show(ui, status.in_vr, status.sim.world.scene.activity)
                });
            }
            if status.shows_menu && !status.in_vr {
                place("menu", Align2::CENTER_CENTER, &mut |ui| menu::show(ui, status, actions));
            }
            if let Some((title, share)) = status.loading {
                place("loading", Align2::CENTER_BOTTOM, &mut |ui| {
                    theme::card().show(ui, |ui| theme::progress(ui, &format!("Opening {title}"), share));
                });
            } else if let Some((subject, hint)) = hint(status).filter(|_| !status.shows_menu || status.in_vr)
            {
                place("hint", Align2::CENTER_BOTTOM, &mut |ui| {
                    pill(ui, |ui| {
                        _ = ui
                            .horizontal(|ui| (ui.label(&subject), ui.label(RichText::new(hint).color(QUIET))))
                    });
                });
            }
            if let Some(shown) = &status.figures {
                place("figures", Align2::LEFT_BOTTOM, &mut |ui| figures::show(ui, shown));
            }
            if let Some(share) = status.settling {
                place("settling", Align2::RIGHT_BOTTOM, &mut |ui| theme::settling(ui, share));
            }
            if let Some(notice) = status.notice {
                let width = (context.content_rect().width() - 6.0 * MARGIN).clamp(100.0, 420.0);
                place("notice", Align2::RIGHT_TOP, &mut |ui| {
                    ui.set_max_width(width);
                    theme::card().show(ui, |ui| ui.add(egui::Label::new(notice).wrap()));
                });
            }
            if status.has_mouse && !status.sim.is_riding() {
                crosshair(context, status);
            }
        })
    }
}

/// What the person is dealing with, and what they can do next.
fn hint(status: &Status) -> Option<(String, &'static str)> {
    let (sim, mouse) = (status.sim, &status.sim.draggers[MOUSE]);
    let name = |object: usize| {
        let name = &sim.world.scene.objects[object].name;
        let shown: String = name.chars().filter(|c| !c.is_control()).take(LONGEST_NAME).collect();
        if name.chars().count() > LONGEST_NAME { shown + "…" } else { shown }
    };
    Some(match (mouse.held(), mouse.target()) {
        _ if status.in_vr => ("In VR".into(), "F2 comes back to the desk"),
        (None, _) if sim.hockey.is_some() => ("Drag the red mallet".into(), "first to 7 wins"),
        _ if sim.hockey.is_some() => return None,
        (held, target) if let Some(rink) = &sim.rink => match (held, target) {
            (Some(car), _) => (name(car), "let go to drop it  ·  Esc puts it back"),
            (_, Some(car)) => (name(car), "left button lifts it"),
            _ if rink.is_driven() => return None,
            _ if sim.is_riding() => {
                (name(rink.chosen_object()), "W A S D drives  ·  Tab changes car  ·  V gets out")
            }
            _ => (name(rink.chosen_object()), "V rides it  ·  Tab picks another  ·  drag to orbit"),
        },
        _ if !status.has_mouse => ("Click to look around".into(), "F1 shows the controls"),
        (Some(held), _) if mouse.is_rotating() => {
            (name(held), "move the mouse to roll it  ·  Esc puts it back")
        }
        (Some(held), _) => (name(held), "wheel pushes and pulls  ·  Q and E twist  ·  Esc puts it back"),
        (_, Some(target)) => (name(target), "left button drags  ·  right button turns"),
        _ if sim.could_step_through => ("In the way?".into(), "G steps through it"),
        _ if sim.is_flying() => ("Flying".into(), "Space up  ·  C down  ·  F lands"),
        _ => return None,
    })
}

/// Where the mouse's ray goes, which is the middle except while an object is being turned.
fn crosshair(context: &Context, status: &Status) {
    let mouse = &status.sim.draggers[MOUSE];
    let Some(pointer) = mouse.pointer else { return };
    let (ray, window) = (status.sim.eye.rotation.inverse() * forward(&pointer.pose), context.content_rect());
    let centre =
        window.center() + vec2(ray.x, -ray.y) / -ray.z * window.height() / (2.0 * (View::FOV_Y / 2.0).tan());
    let painter = context.layer_painter(LayerId::background());
    let outline = Color32::from_black_alpha(190);
    painter.circle(centre, 2.2, Color32::WHITE, Stroke::new(1.0, outline));
    if mouse.held().or(mouse.target()).is_some() {
        let radius = if mouse.held().is_some() { 6.0 } else { 9.0 };
        painter.circle_stroke(centre, radius - 1.0, Stroke::new(4.0, outline));
        painter.circle_stroke(centre, radius, Stroke::new(2.0, ACCENT));
    }
}
