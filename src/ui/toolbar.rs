//! The bar of tools along the top of the window.

use egui::{Align2, FontId, Frame, Id, RichText, Sense, Ui, vec2};
use lucide_icons::Icon;

use super::action::Action;
use super::context::UiContext;
use super::page::Page;
use super::rows::MenuOutput;
use super::theme::{self, ACCENT, CARD, HOVERED, MUTED_TEXT, SELECTED, TEXT};
use crate::settings::Control;

/// In points.
const BUTTON_SIZE: egui::Vec2 = vec2(56.0, 40.0);
const PADDING: f32 = 3.0;
const GROUP_GAP: f32 = 9.0;
pub const HEIGHT: f32 = BUTTON_SIZE.y + 2.0 * PADDING;

struct ToolbarButton {
    icon: Icon,
    name: &'static str,
    /// The control whose key does the same.
    control: Option<Control>,
    tip: &'static str,
}

const fn button(icon: Icon, name: &'static str, control: Control, tip: &'static str) -> ToolbarButton {
    ToolbarButton { icon, name, control: Some(control), tip }
}

const GROUPS: [&[ToolbarButton]; 5] = [
    &[
        button(Icon::FolderOpen, "Open", Control::Open, "Open an IFC, glTF, FBX, OBJ or DAE file"),
        ToolbarButton {
            icon: Icon::Footprints,
            name: "Walk",
            control: None,
            tip: "Look with the mouse. Esc brings the toolbar back",
        },
    ],
    &[
        button(Icon::MousePointer2, "Select", Control::Select, "Find, inspect and move anything"),
        button(Icon::Sofa, "Furniture", Control::Furniture, "Add furniture from the library"),
        button(Icon::PaintRoller, "Finishes", Control::Finishes, "Try another floor, wall or fabric"),
        button(Icon::Ruler, "Measure", Control::Measure, "Measure between points, or across a room"),
    ],
    &[
        button(Icon::Box, "Dollhouse", Control::Dollhouse, "See the building from above, cut open"),
        button(Icon::Map, "Plan", Control::Plan, "Show a small floor plan"),
        button(Icon::Sun, "Sun", Control::Sun, "Set the hour, the date and north"),
        button(Icon::Gauge, "Daylight", Control::Daylight, "Daylight factors and hours of sun, room by room"),
        button(Icon::Aperture, "Look", Control::Look, "A real or a white model, and the exposure"),
        button(Icon::Bookmark, "Views", Control::Views, "Keep viewpoints, and go to them"),
    ],
    &[
        button(Icon::MessageSquareText, "Notes", Control::Notes, "Pin notes, and read them"),
        button(Icon::Layers, "Layouts", Control::Layouts, "Compare alternatives"),
        button(Icon::Users, "Meeting", Control::Meeting, "Host a meeting, or join one"),
        button(Icon::Share2, "Share", Control::Share, "Save something to hand on"),
    ],
    &[
        button(Icon::Undo2, "Undo", Control::Undo, "Take back the last change"),
        button(Icon::Redo2, "Redo", Control::Redo, "Make it again"),
        button(Icon::Menu, "Menu", Control::Menu, "Scenes, settings, VR and all the rest"),
        button(Icon::CircleQuestionMark, "Help", Control::Help, "List the controls"),
    ],
];

/// The id of the button that gets the keyboard first.
pub fn first_button() -> Id {
    Id::unique(("toolbar", GROUPS[0][0].name))
}

pub fn show(ui: &mut Ui, state: &UiContext, output: &mut MenuOutput) {
    Frame::new().fill(CARD).corner_radius(10).inner_margin(PADDING).show(ui, |ui| {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            let groups =
                GROUPS.map(|group| Vec::from_iter(group.iter().filter(|button| button.is_offered(state))));
            for (i, group) in groups.iter().filter(|group| !group.is_empty()).enumerate() {
                if i > 0 {
                    let gap = ui.allocate_space(vec2(GROUP_GAP, BUTTON_SIZE.y)).1;
                    ui.painter().vline(gap.center().x, gap.shrink(4.0).y_range(), (1.0, theme::BUTTON));
                }
                group.iter().for_each(|button| button.show(ui, state, output));
            }
        });
    });
}

impl ToolbarButton {
    fn is_offered(&self, state: &UiContext) -> bool {
        use Control as C;
        state.snapshot.game.is_none()
            || matches!(self.control, Some(C::Open | C::Sun | C::Look | C::Meeting | C::Menu | C::Help))
    }

    /// As its key's, but that the tape and the dollhouse come with their panels.
    fn action(&self) -> Action {
        match self.control {
            Some(Control::Measure) => Action::TogglePage(Page::Measure),
            Some(Control::Dollhouse) => Action::TogglePage(Page::Dollhouse),
            Some(Control::Menu) => Action::TogglePage(Page::Main),
            control => control.and_then(Action::of).unwrap_or(Action::Walk),
        }
    }

    fn show(&self, ui: &mut Ui, state: &UiContext, output: &mut MenuOutput) {
        let (snapshot, action) = (state.snapshot, self.action());
        let (is_on, is_possible) = match (self.control, &action) {
            (Some(Control::Dollhouse), _) => (snapshot.visitor.dollhouse.is_some(), true),
            (Some(Control::Plan), _) => (state.settings.floor_plan, true),
            (Some(Control::Help), _) => (state.interface.shows_help, true),
            (Some(Control::Undo), _) => (false, snapshot.can_undo),
            (Some(Control::Redo), _) => (false, snapshot.can_redo),
            (_, Action::TogglePage(page)) => (state.interface.page() == Some(*page), true),
            _ => (false, true),
        };
        let place = ui.allocate_space(BUTTON_SIZE).1;
        let response = ui.interact(place, Id::unique(("toolbar", self.name)), Sense::click());
        if is_on || (response.hovered() && is_possible) {
            ui.painter().rect_filled(place, 7, if is_on { SELECTED } else { HOVERED });
        }
        let colour = if is_possible { TEXT } else { MUTED_TEXT.gamma_multiply(0.45) };
        let painter = ui.painter();
        painter.text(
            place.center_top() + vec2(0.0, 14.0),
            Align2::CENTER_CENTER,
            char::from(self.icon),
            theme::icon_font(18.0),
            colour,
        );
        painter.text(
            place.center_bottom() - vec2(0.0, 2.0),
            Align2::CENTER_BOTTOM,
            self.name,
            FontId::proportional(11.0),
            colour,
        );
        theme::follow_focus(ui, &response);
        output.note_place(ui, format!("Toolbar: {}", self.name), place.center());
        output.actions.extend((response.clicked() && is_possible).then_some(action));
        let tip = |ui: &mut Ui| {
            let key = self.control.map_or("Click the picture".into(), |control| state.keys.label(control));
            ui.horizontal(|ui| (ui.label(self.name), ui.label(RichText::new(key).color(ACCENT))));
            theme::caption(ui, self.tip);
        };
        match response.ctx.memory(|memory| memory.focused()) {
            Some(focused) if focused == response.id => response.show_tooltip_ui(tip),
            Some(_) => {}
            None => _ = response.on_hover_ui(tip),
        }
    }
}
