//! The menu's controls other than buttons: typed values, sliders and tiles with pictures.

use std::ops::RangeInclusive;
use std::sync::Arc;

use egui::text::{CCursor, CCursorRange};
use egui::{
    Align2, Color32, ColorImage, FontId, Id, Key, Label, Rect, Response, RichText, Sense, Slider, StrokeKind,
    TextEdit, TextureHandle, TextureId, TextureOptions, Ui, pos2, vec2,
};

use super::Action;
use super::rows::{GAP, Rows, button, choice};
use super::text::displayed;
use super::theme::{self, ACCENT, MUTED_TEXT, TEXT};
use crate::length::{UnitSystem, typed};
use crate::model::Bitmap;

/// The most characters that can be typed in a line.
const MAX_LINE_LENGTH: usize = 600;
/// These two are in points.
const FIELD_LABEL_WIDTH: f32 = 74.0;
pub const TILE_CAPTION_HEIGHT: f32 = 30.0;

/// Text that has been typed over a field's value.
#[derive(Clone)]
pub struct Typed {
    /// The value when typing began. Someone else may have changed it since.
    pub over: String,
    pub text: String,
}

impl Rows<'_> {
    /// A line to type in, which shows `hint` while it is empty.
    pub fn text_line(&mut self, name: &str, hint: &str, text: &mut String) -> Response {
        self.line_with_id(Id::unique(("field", name)), name, hint, text)
    }

    fn line_with_id(&mut self, id: Id, name: &str, hint: &str, text: &mut String) -> Response {
        let field = TextEdit::singleline(text).id(id).char_limit(MAX_LINE_LENGTH).hint_text(hint);
        let size = vec2(self.width(), self.row_height());
        let response = self.ui.add_sized(size, field.align(Align2::LEFT_CENTER));
        self.output.note_place(self.ui, name, response.rect.center());
        response
    }

    /// A search field, which remembers its own text. Returns the words in it, in lower case.
    pub fn search(&mut self, name: &str) -> Vec<String> {
        let mut text: String = self.recall(name);
        self.text_line(name, name, &mut text);
        self.remember(name, text.clone());
        text.to_lowercase().split_whitespace().map(String::from).collect()
    }

    /// A value after its name, which is of no use half typed. Returns what was typed over it, once that is entered
    /// or the field is left. Escape cancels.
    pub fn field(&mut self, name: &str, value: &str) -> Option<String> {
        let (typed, response) = self.labelled_line(Id::unique(("field", name)), name, value)?;
        let is_cancelled = self.ui.input(|input| input.key_pressed(Key::Escape));
        (response.lost_focus() && !is_cancelled && typed.text != typed.over).then_some(typed.text)
    }

    /// A field for a length within a range. Returns the length that has been typed, in metres.
    pub fn length_field(
        &mut self,
        name: &str,
        metres: f64,
        range: RangeInclusive<f64>,
        system: UnitSystem,
    ) -> Option<f64> {
        let text = self.field(name, &system.signed_length(metres))?;
        let length = typed::read(&text, system, &range)
            .map_err(|refusal| self.act(Action::say(format!("{refusal}."))))
            .ok()?;
        if length.is_unit_assumed {
            self.act(Action::say(format!(
                "{text:?} was read as millimetres: {}.",
                system.signed_length(length.metres)
            )));
        }
        Some(length.metres)
    }

    /// A field for a length, with buttons that change it by `step`. Returns the new length.
    pub fn length_stepper(
        &mut self,
        name: &str,
        metres: f32,
        (range, step): (RangeInclusive<f64>, f32),
        system: UnitSystem,
    ) -> Option<f32> {
        let (side, width, mut new) = (vec2(1.25, 1.0) * self.row_height(), self.width(), None);
        self.within(|ui, with_rows| {
            ui.horizontal(|ui| {
                ui.allocate_ui(vec2(width - 2.0 * (side.x + GAP), side.y), |ui| {
                    with_rows(ui, &mut |rows| {
                        new = rows.length_field(name, metres.into(), range.clone(), system)
                    })
                });
                with_rows(ui, &mut |rows| {
                    for (label, sign, way) in [("−", '-', -1.0), ("+", '+', 1.0)] {
                        let stepped = f64::from(metres + way * step).clamp(*range.start(), *range.end());
                        let own = choice(label, Action::sure(|_| {}))
                            .only_if((stepped - f64::from(metres)).abs() > 1e-4);
                        new = new.or(button(rows.ui, rows.output, side, own, format!("{name} {sign}"))
                            .then_some(stepped));
                    }
                });
            })
        });
        new.map(|metres| metres as f32)
    }

    /// A line of the user's own words, after its name. What is typed is never lost: `enter` runs when the field is
    /// left, when it goes from view, and when the program ends. `owner` is the id of what the words belong to.
    pub fn text_field(&mut self, owner: &str, name: &str, value: &str, enter: impl FnOnce(Typed) -> Action) {
        if let Some((typed, response)) = self.labelled_line(Id::unique(("field", owner, name)), name, value) {
            self.keep_typing(&response, typed, response.lost_focus(), enter);
        }
    }

    /// Several lines of the user's own words, which are kept as those of [`Self::text_field`] are.
    pub fn paragraph(
        &mut self,
        owner: &str,
        name: &str,
        hint: &str,
        value: &str,
        enter: impl FnOnce(Typed) -> Action,
    ) {
        let id = Id::unique(("field", owner, name));
        let mut typed = self.draft(id, value);
        let field = TextEdit::multiline(&mut typed.text)
            .id(id)
            .hint_text(hint)
            .desired_rows(3)
            .desired_width(self.width());
        let new_line = egui::KeyboardShortcut::new(egui::Modifiers::SHIFT, Key::Enter);
        let response = self.ui.add(field.return_key(new_line));
        self.output.note_place(self.ui, name, response.rect.center());
        let is_entered = response.has_focus()
            && self.ui.input(|input| input.key_pressed(Key::Enter) && !input.modifiers.shift);
        if is_entered {
            response.surrender_focus();
        }
        self.remember(id, response.has_focus().then(|| typed.clone()));
        self.keep_typing(&response, typed, is_entered || response.lost_focus(), enter);
    }

    fn keep_typing(
        &mut self,
        response: &Response,
        typed: Typed,
        is_left: bool,
        enter: impl FnOnce(Typed) -> Action,
    ) {
        let mut enter = (typed.text != typed.over).then(|| enter(typed));
        self.output.actions.extend(enter.take_if(|_| is_left));
        self.output.note_typing(response.id, enter);
    }

    fn labelled_line(&mut self, id: Id, name: &str, value: &str) -> Option<(Typed, Response)> {
        let is_wanted = self.wanted_field == Some(name);
        if is_wanted {
            self.take_keyboard(id, value);
        }
        let (mut typed, height, mut response) = (self.draft(id, value), self.row_height(), None);
        self.within(|ui, with_rows| {
            ui.horizontal(|ui| {
                let (place, _) = ui.allocate_exact_size(vec2(FIELD_LABEL_WIDTH, height), Sense::hover());
                ui.painter().text(
                    place.left_center(),
                    Align2::LEFT_CENTER,
                    name,
                    FontId::proportional(14.0),
                    MUTED_TEXT,
                );
                with_rows(ui, &mut |rows| response = Some(rows.line_with_id(id, name, "", &mut typed.text)));
            })
        });
        let response = response?;
        if response.gained_focus() && !is_wanted {
            self.select_all(id, &typed.text);
        }
        self.remember(id, response.has_focus().then(|| typed.clone()));
        Some((typed, response))
    }

    /// The field asks until it has kept the focus for a frame. A new page's first pass takes the focus away again, and
    /// so does the end of the click that opened it.
    fn take_keyboard(&mut self, id: Id, value: &str) {
        if !self.ui.memory(|memory| memory.has_focus(id)) {
            self.ui.memory_mut(|memory| memory.request_focus(id));
            self.select_all(id, value);
        } else if !self.ui.input(|input| input.pointer.any_down() || input.pointer.any_released()) {
            self.act(Action::sure(|workspace| workspace.interface.wanted_field = None));
        }
    }

    fn select_all(&self, id: Id, text: &str) {
        let mut state = TextEdit::load_state(self.ui.ctx(), id).unwrap_or_default();
        state
            .cursor
            .set_char_range(Some(CCursorRange::two(CCursor::new(0), CCursor::new(text.chars().count()))));
        state.store(self.ui.ctx(), id);
    }

    /// What has been typed in a field that has the keyboard, or has only just lost it; or else the field's value.
    fn draft(&self, id: Id, value: &str) -> Typed {
        let has_keyboard = self.ui.memory(|memory| memory.had_focus_last_frame(id) || memory.has_focus(id));
        let draft = self.recall::<Option<Typed>>(id).filter(|_| has_keyboard);
        draft.unwrap_or_else(|| Typed { over: value.into(), text: value.into() })
    }

    /// Returns the slider's new value, when that is changed. The arrow keys move it by `step`.
    pub fn slider(
        &mut self,
        name: &str,
        reading: &str,
        value: f64,
        range: RangeInclusive<f64>,
        step: f64,
    ) -> Option<f64> {
        let (width, mut moved) = (self.width(), value);
        self.ui.horizontal(|ui| {
            ui.label(RichText::new(name).size(14.0).color(MUTED_TEXT));
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                ui.add(Label::new(displayed(reading)).truncate())
            });
        });
        let height = 0.75 * self.row_height();
        let response = self.ui.scope(|ui| {
            (ui.spacing_mut().slider_width, ui.spacing_mut().interact_size.y) = (width, height);
            ui.add(
                Slider::new(&mut moved, range)
                    .show_value(false)
                    .step_by(step)
                    .smart_aim(false)
                    .clamping(egui::SliderClamping::Edits)
                    .trailing_fill(true),
            )
        });
        let (response, inset) = (response.inner, vec2(height / 2.5, 0.0));
        theme::follow_focus(self.ui, &response);
        self.output.note_place(self.ui, format!("{name} least"), response.rect.left_center() + inset);
        self.output.note_place(self.ui, format!("{name} most"), response.rect.right_center() - inset);
        (response.changed() && moved != value).then_some(moved)
    }

    /// Small buttons of which one is on, after one for all. It remembers which, and returns that.
    pub fn tabs<'n>(&mut self, id: &str, names: &[&'n str]) -> Option<&'n str> {
        const PER_ROW: usize = 5;
        let (mut chosen, height) = (self.recall::<String>(id), 0.85 * self.row_height());
        let all = Vec::from_iter([""].into_iter().chain(names.iter().copied()));
        for row in all.chunks(all.len().div_ceil(all.len().div_ceil(PER_ROW))) {
            let width = (self.width() + GAP / 2.0) / row.len() as f32 - GAP / 2.0;
            self.ui.horizontal(|ui| {
                (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (GAP / 2.0, 0.0);
                for &name in row {
                    let label = if name.is_empty() { "All" } else { name };
                    let button = egui::Button::new(RichText::new(label).size(12.5))
                        .selected(name == chosen)
                        .truncate();
                    let response = ui.add_sized(vec2(width, height), button);
                    self.output.note_place(ui, label, response.rect.center());
                    theme::follow_focus(ui, &response);
                    if response.clicked() {
                        chosen = name.into();
                    }
                }
            });
        }
        self.remember(id, chosen.clone());
        names.iter().copied().find(|&name| name == chosen)
    }

    /// A row of square pictures with their names under them. `show` is given each one's place in turn.
    pub fn tile_row(&mut self, columns: usize, count: usize, mut show: impl FnMut(&mut Rows, usize, Rect)) {
        let side = (self.width() + GAP) / columns as f32 - GAP;
        let height = super::rows::WIDTH / columns as f32 - GAP + TILE_CAPTION_HEIGHT;
        let (row, _) = self.ui.allocate_exact_size(vec2(self.width(), height), Sense::hover());
        for i in 0..count {
            show(
                self,
                i,
                Rect::from_min_size(row.min + vec2(i as f32 * (side + GAP), 0.0), vec2(side, height)),
            );
        }
    }

    pub fn tile(
        &mut self,
        place: Rect,
        id: Id,
        name: &str,
        picture: TextureId,
        is_on: bool,
        sense: Sense,
    ) -> Response {
        let (response, square) = (
            self.ui.interact(place, id, sense),
            Rect::from_min_size(place.min, egui::Vec2::splat(place.width())),
        );
        egui::Image::new((picture, square.size())).corner_radius(6).paint_at(self.ui, square);
        let painter = self.ui.painter_at(place.expand(2.0));
        if is_on || response.hovered() {
            painter.rect_stroke(square, 6, (2.5, if is_on { ACCENT } else { TEXT }), StrokeKind::Inside);
        }
        let mut job = egui::text::LayoutJob::simple(
            displayed(name),
            FontId::proportional(12.0),
            if is_on { ACCENT } else { TEXT },
            place.width(),
        );
        (job.halign, job.wrap.max_rows) = (egui::Align::Center, 2);
        painter.galley(
            pos2(square.center().x, square.bottom() + 2.0),
            painter.layout_job(job),
            Color32::PLACEHOLDER,
        );
        theme::follow_focus(self.ui, &response);
        self.output.note_place(self.ui, name, square.center());
        response
    }

    /// What a page has kept between frames. It is the default until something is remembered.
    pub fn recall<T: Clone + Default + Send + Sync + 'static>(
        &self,
        name: impl std::hash::Hash + std::fmt::Debug,
    ) -> T {
        self.ui.data(|data| data.get_temp(Id::unique(name))).unwrap_or_default()
    }

    pub fn remember<T: Clone + Send + Sync + 'static>(
        &self,
        name: impl std::hash::Hash + std::fmt::Debug,
        value: T,
    ) {
        self.ui.data_mut(|data| data.insert_temp(Id::unique(name), value));
    }
}

/// A picture as a texture of this interface. It is made the first time that it is asked for by that name.
pub fn texture(ui: &Ui, name: Id, picture: impl FnOnce() -> Arc<Bitmap>) -> TextureId {
    let known = ui.data(|data| data.get_temp::<TextureHandle>(name));
    let handle = known.unwrap_or_else(|| {
        let picture = picture();
        let image = ColorImage::from_rgba_unmultiplied(
            [picture.width() as usize, picture.height() as usize],
            &picture,
        );
        ui.ctx().load_texture("picture", image, TextureOptions::LINEAR)
    });
    ui.data_mut(|data| data.insert_temp(name, handle.clone()));
    handle.id()
}

/// Whether some texts hold every one of the words that [`Rows::search`] gave.
pub fn is_found(words: &[String], texts: &[&str]) -> bool {
    let all = texts.join(" ").to_lowercase();
    words.iter().all(|word| all.contains(word))
}

/// Each colour, with what it stands for and how many things have it.
pub fn legend(ui: &mut Ui, entries: &[([u8; 3], String, usize)]) {
    for &([red, green, blue], ref label, count) in entries {
        ui.horizontal(|ui| {
            ui.set_max_width(260.0);
            let (swatch, _) = ui.allocate_exact_size(vec2(14.0, 14.0), Sense::hover());
            ui.painter().rect_filled(swatch, 3, Color32::from_rgb(red, green, blue));
            ui.add(Label::new(RichText::new(displayed(&format!("{label} ({count})"))).size(13.5)).truncate());
        });
    }
}
