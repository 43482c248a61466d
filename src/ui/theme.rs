//! Colours, and the look of a card.

use egui::epaint::text::{FontInsert, FontPriority, InsertFontFamily};
use egui::style::ScrollStyle;
use egui::{
    Color32, Context, CornerRadius, FontData, FontFamily, FontId, Frame, Response, RichText, Stroke,
    StrokeKind, TextStyle, Theme, Ui, vec2,
};

pub const ACCENT: Color32 = Color32::from_rgb(255, 196, 96);
pub const TEXT: Color32 = Color32::from_rgb(244, 241, 235);
pub const MUTED_TEXT: Color32 = Color32::from_rgb(176, 180, 186);
pub const CARD: Color32 = Color32::from_rgba_premultiplied(20, 23, 28, 250);
pub const IDLE: Color32 = Color32::from_rgb(120, 205, 255);
pub const ALLOWED: Color32 = Color32::from_rgb(70, 225, 190);
pub const REFUSED: Color32 = Color32::from_rgb(255, 88, 72);
pub const BUTTON: Color32 = Color32::from_rgb(52, 58, 68);
pub const HOVERED: Color32 = Color32::from_rgb(78, 86, 100);
pub const SELECTED: Color32 = Color32::from_rgb(150, 98, 22);
const ICON_FONT: &str = "Lucide";

pub fn apply(context: &Context) {
    context.set_theme(Theme::Dark);
    let families = vec![InsertFontFamily {
        family: FontFamily::Name(ICON_FONT.into()),
        priority: FontPriority::Highest,
    }];
    context.add_font(FontInsert::new(
        ICON_FONT,
        FontData::from_static(lucide_icons::LUCIDE_FONT_BYTES),
        families,
    ));
    context.all_styles_mut(|style| {
        for (text, size) in [
            (TextStyle::Body, 15.0),
            (TextStyle::Button, 15.0),
            (TextStyle::Heading, 22.0),
            (TextStyle::Small, 12.5),
        ] {
            style.text_styles.insert(text, FontId::proportional(size));
        }
        style.spacing.item_spacing = vec2(6.0, 6.0);
        style.spacing.scroll = ScrollStyle { bar_width: 10.0, ..ScrollStyle::solid() };
        style.scroll_animation = egui::style::ScrollAnimation::none();
        style.interaction.tooltip_delay = 0.25;
        style.interaction.selectable_labels = false;
        style.animation_time = 0.0;
        let visuals = &mut style.visuals;
        visuals.override_text_color = Some(TEXT);
        visuals.selection.bg_fill = SELECTED;
        visuals.selection.stroke.color = ACCENT;
        (visuals.window_fill, visuals.extreme_bg_color) = (CARD, Color32::from_rgb(8, 10, 13));
        visuals.text_cursor.stroke.color = ACCENT;
        let widgets = &mut visuals.widgets;
        for (state, fill) in [
            (&mut widgets.inactive, BUTTON),
            (&mut widgets.hovered, HOVERED),
            (&mut widgets.active, SELECTED),
        ] {
            state.bg_fill = fill;
            (state.weak_bg_fill, state.bg_stroke, state.corner_radius) =
                (fill, Stroke::NONE, CornerRadius::same(7));
        }
    });
}

pub fn card() -> Frame {
    Frame::new().fill(CARD).corner_radius(12).inner_margin(14)
}

pub fn icon_font(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name(ICON_FONT.into()))
}

/// Rings what has the keyboard, and scrolls to it when it gets that.
pub fn follow_focus(ui: &Ui, response: &Response) {
    if response.has_focus() {
        ui.painter().rect_stroke(response.rect, 7, (1.5, ACCENT), StrokeKind::Inside);
    }
    if response.gained_focus() {
        response.scroll_to_me(None);
    }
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
