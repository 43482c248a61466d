//! What every page of the menu is made of: rows of buttons, which in a headset are large enough for a hand's ray.

use std::fmt::Debug;
use std::hash::Hash;

use egui::text::{LayoutJob, TextWrapping};
use egui::{Button, Color32, FontId, Id, Label, Pos2, RichText, ScrollArea, Sense, Ui, Vec2, vec2};
use glam::Vec3;

use super::text::displayed;
use super::theme::{self, MUTED_TEXT, TEXT};
use super::{Action, Page, PointerTool};

/// The menu's width inside its margin, in points, as the next ones are.
pub const WIDTH: f32 = 300.0;
const HAND_ROW_HEIGHT: f32 = 36.0;
const DESK_ROW_HEIGHT: f32 = 28.0;
pub const GAP: f32 = 6.0;
/// A list is never made shorter.
const MIN_LIST_HEIGHT: f32 = 110.0;

/// What came of showing the menu.
#[derive(Default)]
pub struct MenuOutput {
    pub actions: Vec<Action>,
    /// The middle of each button, by its label.
    pub buttons: Vec<(String, Vec3)>,
    /// The text fields that were shown, and the one that has text which has not been entered yet.
    pub(super) fields: Vec<Id>,
    pub(super) typing: Option<(Id, Action)>,
}

/// A button that is yet to be laid out.
pub struct MenuButton {
    label: String,
    /// What the trace calls the button, where its label needs the caption above it.
    name: Option<String>,
    /// A button with no action is greyed out.
    action: Option<Action>,
    is_on: bool,
    colour: Color32,
    /// The width, relative to the others in its row.
    share: f32,
}

pub fn choice(label: impl AsRef<str>, action: Action) -> MenuButton {
    let label = displayed(label.as_ref()).replace('\n', " ");
    MenuButton { label, name: None, action: Some(action), is_on: false, colour: TEXT, share: 1.0 }
}

pub fn link(label: &str, page: &'static Page) -> MenuButton {
    choice(label, Action::open(page))
}

/// A button that takes up a pointer tool, and is on while that is the one `in_hand`.
pub fn pointer_choice(label: &str, pointer: &'static PointerTool, in_hand: &PointerTool) -> MenuButton {
    choice(label, Action::take_up(pointer)).on(pointer == in_hand)
}

impl MenuButton {
    pub fn on(self, is_on: bool) -> Self {
        Self { is_on, ..self }
    }

    pub fn only_if(self, is_possible: bool) -> Self {
        Self { action: self.action.filter(|_| is_possible), ..self }
    }

    pub fn known_as(self, name: String) -> Self {
        Self { name: Some(name), ..self }
    }

    pub fn share(self, share: f32) -> Self {
        Self { share, ..self }
    }

    pub fn colour(self, colour: Color32) -> Self {
        Self { colour, ..self }
    }
}

/// Lays out a page of the menu, from the top down.
pub struct Rows<'a> {
    pub ui: &'a mut Ui,
    pub output: &'a mut MenuOutput,
    pub is_in_hand: bool,
    /// The name of a field that is to get the keyboard.
    pub(super) wanted_field: Option<&'static str>,
    /// How far down the page may go before it must scroll.
    bottom: f32,
}

impl MenuOutput {
    /// Says that a text field is shown. `enter` enters its text, if that has been changed, should the field go from
    /// view or the program end.
    pub(super) fn note_typing(&mut self, field: Id, enter: Option<Action>) {
        self.fields.push(field);
        self.typing = enter.map(|enter| (field, enter)).or(self.typing.take());
    }

    /// Says where a button is, if it can be seen.
    pub fn note_place(&mut self, ui: &Ui, name: impl Into<String>, at: Pos2) {
        if ui.clip_rect().contains(at) && !ui.is_sizing_pass() {
            self.buttons.push((name.into(), Vec3::new(at.x, at.y, 0.0)));
        }
    }
}

impl Rows<'_> {
    pub fn row_height(&self) -> f32 {
        if self.is_in_hand { HAND_ROW_HEIGHT } else { DESK_ROW_HEIGHT }
    }

    /// The width is less than [`WIDTH`] beside a scroll bar.
    pub fn width(&self) -> f32 {
        self.ui.available_width().min(WIDTH)
    }

    pub fn act(&mut self, action: Action) {
        self.output.actions.push(action);
    }

    /// Lays out rows in another part of the page.
    pub fn within<R>(
        &mut self,
        show: impl FnOnce(&mut Ui, &mut dyn FnMut(&mut Ui, &mut dyn FnMut(&mut Rows))) -> R,
    ) -> R {
        let (output, is_in_hand, wanted_field, bottom) =
            (&mut *self.output, self.is_in_hand, self.wanted_field, self.bottom);
        show(self.ui, &mut |ui, fill| fill(&mut Rows { ui, output, is_in_hand, wanted_field, bottom }))
    }

    /// A list that scrolls, and leaves room for so many more rows under it. Only what is seen of it is laid out.
    pub fn scrolled(
        &mut self,
        id: impl Hash + Debug,
        count: usize,
        height: f32,
        rows_after: f32,
        mut row: impl FnMut(&mut Rows, usize),
    ) {
        let room = self.bottom - self.ui.cursor().top() - rows_after * (self.row_height() + GAP) - GAP;
        let area = ScrollArea::vertical()
            .id_salt(id)
            .max_height(room.max(MIN_LIST_HEIGHT))
            .min_scrolled_height(room.max(MIN_LIST_HEIGHT));
        self.within(|ui, with_rows| {
            area.auto_shrink([false, true]).show_rows(ui, height, count, |ui, seen| {
                with_rows(ui, &mut |rows| seen.clone().for_each(|i| row(rows, i)))
            });
        });
    }

    pub fn caption(&mut self, text: &str) {
        self.ui.add(
            Label::new(RichText::new(displayed(text).to_uppercase()).small().color(MUTED_TEXT)).truncate(),
        );
    }

    pub fn note(&mut self, text: &str) {
        self.ui.add(Label::new(RichText::new(displayed(text)).size(13.5).color(MUTED_TEXT)).wrap());
    }

    pub fn title(&mut self, text: &str) {
        self.ui.add(Label::new(RichText::new(displayed(text)).size(17.0)).wrap());
    }

    /// A name and its value: on one line if they fit, and otherwise one over the other, so that no word is broken.
    pub fn fact(&mut self, name: &str, value: &str) {
        let width = self.width();
        let [name, value] = [(name, MUTED_TEXT), (value, TEXT)].map(|(text, colour)| {
            self.ui.painter().layout(displayed(text), FontId::proportional(13.5), colour, width)
        });
        let below = if name.size().x + 2.0 * GAP + value.size().x > width { name.size().y } else { 0.0 };
        let (place, _) = self.ui.allocate_exact_size(vec2(width, below + value.size().y), Sense::hover());
        self.ui.painter().galley(place.right_top() + vec2(-value.size().x, below), value, TEXT);
        self.ui.painter().galley(place.min, name, MUTED_TEXT);
    }

    pub fn entry_height(&self) -> f32 {
        self.row_height().max(40.0)
    }

    /// A button in a list, with a name, a figure after that and a detail below. It may have a stripe of sRGB.
    pub fn entry(
        &mut self,
        [name, figure, detail]: [&str; 3],
        stripe: Option<[u8; 3]>,
        is_on: bool,
        action: Action,
    ) {
        let response =
            self.ui.add_sized(vec2(self.width(), self.entry_height()), Button::new("").selected(is_on));
        let (place, painter) = (response.rect.shrink2(vec2(10.0, 3.0)), self.ui.painter());
        let line = |text: &str, size, colour, width| {
            let mut job = LayoutJob::simple_singleline(
                displayed(text).replace('\n', " "),
                FontId::proportional(size),
                colour,
            );
            job.wrap = TextWrapping::truncate_at_width(width);
            painter.layout_job(job)
        };
        let figure = line(figure, 14.0, TEXT, place.width());
        painter.galley(place.min, line(name, 14.0, TEXT, place.width() - figure.size().x - GAP), TEXT);
        painter.galley(place.right_top() - vec2(figure.size().x, 0.0), figure, TEXT);
        let detail = line(detail, 12.0, if is_on { TEXT } else { MUTED_TEXT }, place.width());
        painter.galley(place.left_bottom() - vec2(0.0, detail.size().y), detail, TEXT);
        if let Some([red, green, blue]) = stripe {
            painter.rect_filled(
                response.rect.with_max_x(response.rect.min.x + 5.0),
                2,
                Color32::from_rgb(red, green, blue),
            );
        }
        self.output.actions.extend(response.clicked().then_some(action));
        self.output.note_place(self.ui, name, response.rect.center());
        theme::follow_focus(self.ui, &response);
    }

    /// One line of text, as large as a button's.
    pub fn line(&mut self, text: &str) {
        self.ui.add_sized(
            vec2(self.width(), 0.7 * self.row_height()),
            Label::new(RichText::new(displayed(text)).size(17.0)).truncate(),
        );
    }

    pub fn row(&mut self, choices: impl IntoIterator<Item = MenuButton>) {
        self.spaced(GAP, choices.into_iter().collect());
    }

    /// Returns the place in the row of the button that was pressed.
    pub fn spaced(&mut self, gap: f32, choices: Vec<MenuButton>) -> Option<usize> {
        let (height, mut pressed) = (self.row_height(), None);
        let unit = (self.width() + gap) / choices.iter().map(|choice| choice.share).sum::<f32>();
        self.ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = gap;
            for (i, choice) in choices.into_iter().enumerate() {
                let name = choice.name.as_ref().unwrap_or(&choice.label).clone();
                pressed = pressed.or(button(
                    ui,
                    self.output,
                    vec2(unit * choice.share - gap, height),
                    choice,
                    name,
                )
                .then_some(i));
            }
        });
        pressed
    }

    /// A reading between − and +. Returns the step that was pressed, or 0.
    pub fn stepper(&mut self, name: &str, reading: String, action: impl Fn(i8) -> Action) -> i8 {
        let (side, width) = (vec2(1.4, 1.0) * self.row_height(), self.width());
        let steps = self.ui.horizontal(|ui| {
            let is_less = button(ui, self.output, side, choice("−", action(-1)), format!("{name} -"));
            ui.add_sized(
                vec2(width - 2.0 * (side.x + GAP), side.y),
                Label::new(displayed(&reading)).truncate(),
            );
            i8::from(button(ui, self.output, side, choice("+", action(1)), format!("{name} +")))
                - i8::from(is_less)
        });
        steps.inner
    }

    /// A list that shows so many rows at a time, and remembers under `id` where it was turned to.
    pub fn list(&mut self, id: &str, all: Vec<Vec<MenuButton>>, rows: usize) {
        let (id, pages) = (Id::unique(("list", id)), all.len().div_ceil(rows).max(1));
        let page = self.ui.data(|data| data.get_temp(id)).unwrap_or(0).min(pages - 1);
        let shown = all.into_iter().skip(page * rows).take(rows).map(|row| self.row(row)).count();
        if pages > 1 {
            // The buttons stay under the pointer from page to page.
            self.ui.add_space((rows - shown) as f32 * (self.row_height() + GAP));
            let steps = self.stepper("Page", format!("{} of {pages}", page + 1), |_| Action::sure(|_| {}));
            self.ui.data_mut(|data| {
                data.insert_temp(id, (page + pages).wrapping_add_signed(steps.into()) % pages)
            });
        }
    }

    pub fn back(&mut self, to: &'static Page) {
        self.back_by(Action::open(to));
    }

    pub fn back_to_main(&mut self) {
        self.back_by(Action::open_main_page());
    }

    fn back_by(&mut self, action: Action) {
        self.ui.add_space(GAP / 2.0);
        self.row([choice("Back", action), choice("Close", Action::close_menu())]);
    }
}

/// Returns whether the button was pressed.
pub(super) fn button(
    ui: &mut Ui,
    output: &mut MenuOutput,
    size: Vec2,
    choice: MenuButton,
    name: String,
) -> bool {
    let button =
        Button::new(RichText::new(choice.label).color(choice.colour)).selected(choice.is_on).truncate();
    let response = ui.add_enabled_ui(choice.action.is_some(), |ui| ui.add_sized(size, button)).inner;
    output.actions.extend(choice.action.filter(|_| response.clicked()));
    output.note_place(ui, name, response.rect.center());
    theme::follow_focus(ui, &response);
    response.clicked()
}

/// A page that is at most `height` high. One that would be higher scrolls, and `id` keeps its place.
pub fn card(
    ui: &mut Ui,
    output: &mut MenuOutput,
    id: impl Hash + Debug,
    is_in_hand: bool,
    height: f32,
    fill: impl FnOnce(&mut Rows),
) {
    theme::card().show(ui, |ui| {
        let inside = height - theme::card().total_margin().sum().y;
        ui.set_width(WIDTH);
        ScrollArea::vertical()
            .id_salt(id)
            .max_height(inside)
            .min_scrolled_height(inside)
            .auto_shrink([false, true])
            .show(ui, |ui| {
                let bottom = ui.cursor().top() + inside;
                fill(&mut Rows { ui, output, is_in_hand, wanted_field: None, bottom });
            });
    });
}
