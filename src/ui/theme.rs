//! Colours, and the look of a card.

use egui::{Color32, Context, CornerRadius, FontId, Frame, RichText, Stroke, TextStyle, Theme, Ui, vec2};

pub const ACCENT: Color32 = Color32::from_rgb(255, 196, 96);
pub const TEXT: Color32 = Color32::from_rgb(244, 241, 235);
pub const MUTED_TEXT: Color32 = Color32::from_rgb(176, 180, 186);
pub const CARD: Color32 = Color32::from_rgba_premultiplied(20, 23, 28, 250);
pub const IDLE: Color32 = Color32::from_rgb(120, 205, 255);
pub const ALLOWED: Color32 = Color32::from_rgb(70, 225, 190);
pub const REFUSED: Color32 = Color32::from_rgb(255, 88, 72);
const BUTTON: Color32 = Color32::from_rgb(52, 58, 68);
const HOVERED: Color32 = Color32::from_rgb(78, 86, 100);
const SELECTED: Color32 = Color32::from_rgb(150, 98, 22);

pub fn apply(context: &Context) {
    context.set_theme(Theme::Dark);
    // A name is typed by pressing other buttons, in a headset.
    context.options_mut(|options| options.input_options.surrender_focus_on = egui::SurrenderFocusOn::Never);
    context.all_styles_mut(|style| {
        for (text, size) in [
            (TextStyle::Body, 15.0),
            (TextStyle::Button, 16.0),
            (TextStyle::Heading, 22.0),
            (TextStyle::Small, 12.5),
        ] {
            style.text_styles.insert(text, FontId::proportional(size));
        }
        style.spacing.item_spacing = vec2(8.0, 8.0);
        style.interaction.selectable_labels = false;
        style.animation_time = 0.0;
        let visuals = &mut style.visuals;
        visuals.override_text_color = Some(TEXT);
        visuals.selection.bg_fill = SELECTED;
        visuals.selection.stroke.color = ACCENT;
        visuals.text_cursor.stroke.color = ACCENT;
        let widgets = &mut visuals.widgets;
        for (state, fill) in [
            (&mut widgets.inactive, BUTTON),
            (&mut widgets.hovered, HOVERED),
            (&mut widgets.active, SELECTED),
        ] {
            (state.weak_bg_fill, state.bg_stroke, state.corner_radius) =
                (fill, Stroke::NONE, CornerRadius::same(7));
        }
    });
}

pub fn card() -> Frame {
    Frame::new().fill(CARD).corner_radius(12).inner_margin(16)
}

/// A short line on a dark ground.
pub fn pill(ui: &mut Ui, add: impl FnOnce(&mut Ui)) {
    Frame::new().fill(CARD).corner_radius(14).inner_margin(vec2(14.0, 6.0)).show(ui, add);
}

pub fn caption(ui: &mut Ui, text: &str) {
    ui.label(RichText::new(text).small().color(MUTED_TEXT));
}

/// A line of text over a thin bar.
pub fn progress(ui: &mut Ui, text: &str, share: f32) {
    ui.vertical(|ui| {
        let width = ui.label(super::text::displayed(text)).rect.width().max(180.0);
        ui.add(egui::ProgressBar::new(share).desired_width(width).desired_height(4.0).fill(ACCENT));
    });
}

/// A small ring that closes as the light settles.
pub fn light_progress_ring(ui: &mut Ui, share: f32) {
    const RADIUS: f32 = 6.0;
    pill(ui, |ui| {
        ui.horizontal(|ui| {
            let middle = ui.allocate_space(egui::Vec2::splat(2.0 * RADIUS + 2.0)).1.center();
            let at = |i: u8| {
                middle
                    + RADIUS
                        * egui::Vec2::angled((share * f32::from(i) / 24.0 - 0.25) * std::f32::consts::TAU)
            };
            ui.painter().circle_stroke(middle, RADIUS, Stroke::new(2.0, BUTTON));
            ui.painter().line((0..=24).map(at).collect(), Stroke::new(2.0, ACCENT));
            caption(ui, "Light");
        });
    });
}
