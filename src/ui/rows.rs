//! What every page of the menu is made of: rows of buttons, large enough for a hand's ray.

use egui::{Button, Color32, FontId, Key, Label, RichText, TextEdit, Ui, vec2};
use glam::Vec3;

use super::action::Action;
use super::page::Page;
use super::text::displayed;
use super::theme::{self, MUTED_TEXT, TEXT};

/// The menu's width inside its margin, in points, as the next two are.
pub const WIDTH: f32 = 300.0;
const ROW_HEIGHT: f32 = 36.0;
const GAP: f32 = 8.0;

/// What came of showing the menu.
#[derive(Default)]
pub struct MenuOutput {
    pub actions: Vec<Action>,
    /// The middle of each button, by its label.
    pub buttons: Vec<(String, Vec3)>,
}

/// A button that is yet to be laid out.
pub struct MenuButton {
    label: String,
    /// Without one, it is greyed out.
    action: Option<Action>,
    is_on: bool,
    colour: Color32,
    /// Its width, relative to the others in its row.
    share: f32,
}

pub fn choice(label: impl AsRef<str>, action: impl Into<Action>) -> MenuButton {
    let label = displayed(label.as_ref()).replace('\n', " ");
    MenuButton { label, action: Some(action.into()), is_on: false, colour: TEXT, share: 1.0 }
}

pub fn link(label: &str, page: Page) -> MenuButton {
    choice(label, Action::OpenPage(page))
}

impl MenuButton {
    pub fn on(self, is_on: bool) -> Self {
        Self { is_on, ..self }
    }

    pub fn only_if(self, is_possible: bool) -> Self {
        Self { action: self.action.filter(|_| is_possible), ..self }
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
}

impl Rows<'_> {
    pub fn caption(&mut self, text: &str) {
        self.ui.add(
            Label::new(RichText::new(displayed(text).to_uppercase()).small().color(MUTED_TEXT)).truncate(),
        );
    }

    pub fn note(&mut self, text: &str) {
        self.ui.add(Label::new(RichText::new(displayed(text)).size(14.0).color(MUTED_TEXT)).wrap());
    }

    /// One line of text, as large as a button's.
    pub fn line(&mut self, text: &str) {
        self.ui.add_sized(
            vec2(WIDTH, 0.7 * ROW_HEIGHT),
            Label::new(RichText::new(displayed(text)).size(17.0)).truncate(),
        );
    }

    /// A line of text to edit, which has the keyboard. Returns whether Enter was pressed.
    pub fn text_field(&mut self, text: &mut String, max_length: usize) -> bool {
        let field = TextEdit::singleline(text)
            .char_limit(max_length)
            .return_key(None)
            .font(FontId::proportional(17.0));
        let response = self.ui.add(field.margin(7).desired_width(WIDTH));
        if !response.has_focus() {
            response.request_focus();
        }
        self.ui.input(|input| input.key_pressed(Key::Enter))
    }

    pub fn row(&mut self, choices: impl IntoIterator<Item = MenuButton>) {
        self.spaced(GAP, choices.into_iter().collect());
    }

    pub fn spaced(&mut self, gap: f32, choices: Vec<MenuButton>) {
        let unit = (WIDTH + gap) / choices.iter().map(|choice| choice.share).sum::<f32>();
        self.ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = gap;
            for choice in choices {
                let name = choice.label.clone();
                button(ui, self.output, unit * choice.share - gap, choice, name);
            }
        });
    }

    /// A reading between − and +.
    pub fn stepper<A: Into<Action>>(&mut self, name: &str, reading: String, action: impl Fn(i8) -> A) {
        let side = 1.4 * ROW_HEIGHT;
        self.ui.horizontal(|ui| {
            button(ui, self.output, side, choice("−", action(-1)), format!("{name} -"));
            ui.add_sized(
                vec2(WIDTH - 2.0 * (side + GAP), ROW_HEIGHT),
                Label::new(displayed(&reading)).truncate(),
            );
            button(ui, self.output, side, choice("+", action(1)), format!("{name} +"));
        });
    }

    /// One page of a list, and the way to the others if it has any.
    pub fn list(
        &mut self,
        all: Vec<Vec<MenuButton>>,
        page: usize,
        rows: usize,
        turn: impl Fn(usize) -> Action,
    ) {
        let pages = all.len().div_ceil(rows).max(1);
        let page = page.min(pages - 1);
        let shown = all.into_iter().skip(page * rows).take(rows).map(|row| self.row(row)).count();
        if pages > 1 {
            // The buttons stay under the pointer from page to page.
            self.ui.add_space((rows - shown) as f32 * (ROW_HEIGHT + GAP));
            let step = |steps: i8| turn((page + pages).wrapping_add_signed(steps.into()) % pages);
            self.stepper("Page", format!("{} of {pages}", page + 1), step);
        }
    }

    pub fn back(&mut self, to: Page) {
        self.ui.add_space(GAP / 2.0);
        self.row([link("Back", to), choice("Close", Action::ToggleMenu)]);
    }
}

fn button(ui: &mut Ui, output: &mut MenuOutput, width: f32, choice: MenuButton, name: String) {
    let button =
        Button::new(RichText::new(choice.label).color(choice.colour)).selected(choice.is_on).truncate();
    let response =
        ui.add_enabled_ui(choice.action.is_some(), |ui| ui.add_sized(vec2(width, ROW_HEIGHT), button)).inner;
    output.actions.extend(choice.action.filter(|_| response.clicked()));
    output.buttons.push((name, Vec3::new(response.rect.center().x, response.rect.center().y, 0.0)));
}

pub fn card(ui: &mut Ui, output: &mut MenuOutput, fill: impl FnOnce(&mut Rows)) {
    theme::card().show(ui, |ui| {
        ui.set_width(WIDTH);
        fill(&mut Rows { ui, output });
    });
}
