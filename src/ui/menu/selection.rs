//! What is selected: its class, size and properties, and where it stands.

use egui::{Label, RichText};
use serde_json::Value;

use crate::layout::Addition;
use crate::math::Aabb;
use crate::model::{Element, ObjectId};
use crate::ui::action::Action;
use crate::ui::context::UiContext;
use crate::ui::page::Page;
use crate::ui::rows::{Rows, choice};
use crate::ui::text::displayed;
use crate::ui::theme::MUTED_TEXT;
use crate::walkthrough::{Edit, SelectionCommand, Stance, Subject};

/// In characters, of a property's value.
const MAX_VALUE_LENGTH: usize = 300;

pub fn show(rows: &mut Rows, state: &UiContext) {
    let (world, visitor) = (state.snapshot.world, state.snapshot.visitor);
    if !world.out_of_view().is_empty() {
        rows.row([choice("Show everything", SelectionCommand::ShowAll).on(true)]);
    }
    if let Some(&last) = visitor.selection.last() {
        let (element, furniture) = (world.scene.element(last), visitor.selected_furniture(world));
        let others = visitor.selection.len() - 1;
        rows.caption(&if others > 0 { format!("Selected, with {others} more") } else { "Selected".into() });
        rows.ui.add(Label::new(RichText::new(displayed(element.title())).size(17.0)).wrap());
        let is_all_furniture = furniture.len() == visitor.selection.len();
        let hide = (!is_all_furniture).then(|| choice("Hide", SelectionCommand::Hide));
        let others = [
            choice("Isolate", SelectionCommand::Isolate),
            choice("Hide class", SelectionCommand::HideClass).share(1.3),
        ];
        rows.row([choice("Go to", SelectionCommand::GoTo)].into_iter().chain(hide).chain(others));
        if let Some(&object) = furniture.last().filter(|_| is_all_furniture) {
            furniture_buttons(rows, Some(world.scene.is_added(object)));
        }
        rows.row([
            choice("Select several", SelectionCommand::ToggleSeveral).on(visitor.selects_several),
            choice("Select none", SelectionCommand::Clear),
        ]);
        furniture.last().into_iter().for_each(|&object| stance(rows, state, object, furniture.len() == 1));
        // Furniture may have been carried to another storey, and its size has fields of its own.
        let (bounds, is_furniture) = (world.element_bounds(last), !furniture.is_empty());
        let carried_to =
            bounds.filter(|_| is_furniture).map(|bounds| world.scene.building.storey_at(bounds.mins.y));
        facts(rows, state, element, bounds.filter(|_| !is_furniture), carried_to.or(element.storey));
    } else if rows.is_in_hand {
        rows.note("Point at anything, and pull the trigger.");
    }
    if rows.is_in_hand {
        rows.back(Page::Tree);
    }
}

/// `is_added` is `None` while no furniture is selected.
pub fn furniture_buttons(rows: &mut Rows, is_added: Option<bool>) {
    rows.row([
        choice("Duplicate", Edit::Duplicate(Subject::Selected)).only_if(is_added.is_some()),
        choice(if is_added == Some(true) { "Remove" } else { "Hide" }, Edit::Hide(Subject::Selected))
            .only_if(is_added.is_some()),
        choice("Reset", Edit::Reset(Subject::Selected)).only_if(is_added == Some(false)),
    ]);
}

/// Returns a length that has been typed, in metres.
pub fn length_field(rows: &mut Rows, state: &UiContext, name: &str, metres: f64) -> Option<f64> {
    let typed = rows.field(name, &state.settings.units.signed_length(metres))?;
    let length = state.settings.units.parse(&typed);
    if length.is_none() {
        rows.act(Action::Say(format!("{typed:?} is no length. Type one such as 1.2 m, 450 mm or 3' 6\".")));
    }
    length
}

fn stance(rows: &mut Rows, state: &UiContext, object: ObjectId, is_alone: bool) {
    let world = state.snapshot.world;
    let Stance { foot, yaw, size } = Stance::of(world, object);
    let foot = world.scene.building.to_scene(foot);
    rows.caption("Position");
    for (name, axis) in [("X", 0), ("Z", 2), ("Elevation", 1)] {
        if let Some(metres) = length_field(rows, state, name, foot[axis]) {
            let mut moved = foot;
            moved[axis] = metres;
            rows.act(Edit::MoveTo(moved));
        }
    }
    if let Some(typed) = rows.field("Angle", &format!("{}°", (yaw.to_degrees() * 10.0).round() / 10.0 + 0.0))
    {
        match typed.trim_end_matches(['°', ' ']).trim().replace(',', ".").parse::<f64>() {
            Ok(degrees) if degrees.is_finite() => rows.act(Edit::TurnTo(degrees)),
            _ => rows.act(Action::Say(format!("{typed:?} is no angle. Type it in degrees."))),
        }
    }
    if is_alone {
        rows.caption("Size");
        for (side, name) in ["Width", "Depth", "Height"].into_iter().enumerate() {
            if let Some(metres) = length_field(rows, state, name, size[side].into()) {
                let mut stretched = size;
                stretched[side] = metres as f32;
                rows.act(Edit::Resize(stretched));
            }
        }
    }
}

fn facts(rows: &mut Rows, state: &UiContext, element: &Element, bounds: Option<Aabb>, storey: Option<usize>) {
    let building = &state.snapshot.world.scene.building;
    let size = bounds.map(|bounds| {
        let [x, y, z] = bounds.extents().to_array().map(|side| state.settings.units.length(side));
        format!("{x} × {z}, {y} high")
    });
    rows.caption("About it");
    for (name, value) in [
        ("Class", Some(element.class.to_string())),
        ("Type", element.type_name.as_deref().map(String::from)),
        ("Size", size),
        ("Storey", storey.and_then(|storey| building.storeys.get(storey)).map(|storey| storey.name.clone())),
        ("Made of", Some(element.materials.join(", ")).filter(|all| !all.is_empty())),
        (
            "Id",
            (!element.guessed.id
                && element.id.0 != *element.name
                && !element.id.0.starts_with(Addition::ID_PREFIX))
            .then(|| element.id.0.clone()),
        ),
    ] {
        value.into_iter().for_each(|value| fact(rows, name, &value));
    }
    for (set, values) in element.properties.iter() {
        rows.caption(set);
        for (name, value) in values.iter() {
            match value {
                Value::String(text) => fact(rows, name, text),
                Value::Bool(is_so) => fact(rows, name, if *is_so { "Yes" } else { "No" }),
                Value::Number(number) => fact(
                    rows,
                    name,
                    &number.as_f64().map_or(number.to_string(), |exact| (exact as f32).to_string()),
                ),
                other => fact(rows, name, &other.to_string()),
            }
        }
    }
}

fn fact(rows: &mut Rows, name: &str, value: &str) {
    let widths = [0.36, 0.62].map(|share| share * rows.width());
    let value: String = value.chars().take(MAX_VALUE_LENGTH).collect();
    let texts = [RichText::new(displayed(name)).color(MUTED_TEXT), RichText::new(displayed(&value))];
    rows.ui.horizontal_top(|ui| {
        for (text, width) in texts.into_iter().zip(widths) {
            ui.vertical(|ui| {
                ui.set_width(width);
                ui.add(Label::new(text.size(13.5)).wrap());
            });
        }
    });
}
