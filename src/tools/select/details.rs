//! What is selected: its class, size and properties, and where it stands.

use egui::{Label, RichText};
use serde_json::Value;

use crate::layout::Addition;
use crate::math::{Aabb, BoundingVolume};
use crate::model::{Element, ObjectId};
use crate::tools::furniture::selected_buttons;
use crate::tools::furniture::stance::{self, Stance};
use crate::ui::rows::{Rows, choice};
use crate::ui::text::displayed;
use crate::ui::theme::MUTED_TEXT;
use crate::ui::{Action, UiContext};

/// This many characters of a property's value are shown.
const MAX_VALUE_LENGTH: usize = 300;
/// Furniture can be sent this many metres from the building.
const SITE_MARGIN: f32 = 50.0;
/// A side can be given this many metres, or twice what it has.
const LONGEST_SIDE: f32 = 12.0;

pub fn show(rows: &mut Rows, state: &UiContext) {
    let (world, visitor) = (state.snapshot.world, state.snapshot.visitor);
    if !world.out_of_view().is_empty() {
        rows.row([choice("Show everything", super::show_all()).on(true)]);
    }
    if let Some(&last) = visitor.selection.last() {
        let (element, furniture) = (world.scene.element(last), visitor.selected_furniture(world));
        let others = visitor.selection.len() - 1;
        rows.caption(&if others > 0 { format!("Selected, with {others} more") } else { "Selected".into() });
        rows.ui.add(Label::new(RichText::new(displayed(element.title())).size(17.0)).wrap());
        let is_all_furniture = furniture.len() == visitor.selection.len();
        let hide = (!is_all_furniture).then(|| choice("Hide", super::hide()));
        let others =
            [choice("Isolate", super::isolate()), choice("Hide class", super::hide_class()).share(1.3)];
        rows.row([choice("Go to", super::go_to_selected())].into_iter().chain(hide).chain(others));
        if let Some(&object) = furniture.last().filter(|_| is_all_furniture) {
            selected_buttons(rows, Some(world.scene.is_added(object)));
        }
        rows.row([
            choice("Select several", super::toggle_several()).on(visitor.selects_several),
            choice("Select none", super::clear()),
        ]);
        crate::tools::lamps::rows(rows, state, last);
        furniture
            .last()
            .into_iter()
            .for_each(|&object| stance_fields(rows, state, object, furniture.len() == 1));
        // Furniture may have been carried to another storey, and its size has fields of its own.
        let (bounds, is_furniture) = (world.element_bounds(last), !furniture.is_empty());
        let carried_to =
            bounds.filter(|_| is_furniture).map(|bounds| world.scene.building.storey_at(bounds.mins.y));
        facts(rows, state, element, bounds.filter(|_| !is_furniture), carried_to.or(element.storey));
    } else if rows.is_in_hand {
        rows.note("Point at anything, and pull the trigger.");
    }
    if rows.is_in_hand {
        rows.back(&super::TREE);
    }
}

fn stance_fields(rows: &mut Rows, state: &UiContext, object: ObjectId, is_alone: bool) {
    let world = state.snapshot.world;
    let Stance { foot, yaw, size } = Stance::of(world, object);
    let (building, units) = (&world.scene.building, state.settings.units);
    let site = building.building_bounds.merged(&world.bounds(object)).loosened(SITE_MARGIN);
    let [foot, least, most] = [foot, site.mins, site.maxs].map(|point| building.to_scene(point));
    rows.caption("Position");
    for (name, axis) in [("X", 0), ("Z", 2), ("Elevation", 1)] {
        if let Some(metres) = rows.length_field(name, foot[axis], least[axis]..=most[axis], units) {
            let mut moved = foot;
            moved[axis] = metres;
            rows.act(stance::move_to(moved));
        }
    }
    if let Some(typed) = rows.field("Angle", &format!("{}°", (yaw.to_degrees() * 10.0).round() / 10.0 + 0.0))
    {
        match typed.trim_end_matches(['°', ' ']).trim().replace(',', ".").parse::<f64>() {
            Ok(degrees) if degrees.is_finite() => rows.act(stance::turn_to(degrees)),
            _ => rows.act(Action::say(format!("{typed:?} is no angle. Type it in degrees."))),
        }
    }
    if is_alone {
        rows.caption("Size");
        for (side, name) in ["Width", "Depth", "Height"].into_iter().enumerate() {
            let longest = LONGEST_SIDE.max(2.0 * size[side]).min(*Addition::SIZE_RANGE.end());
            if let Some(metres) = rows.length_field(name, size[side].into(), 0.001..=longest.into(), units) {
                let mut stretched = size;
                stretched[side] = metres as f32;
                rows.act(stance::resize(stretched));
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
