//! What is selected: what can be done with it, and where it stands.

use crate::layout::Addition;
use crate::math::BoundingVolume;
use crate::model::ObjectId;
use crate::tools::furniture::selected_buttons;
use crate::tools::furniture::stance::{self, Stance};
use crate::ui::rows::{Rows, choice};
use crate::ui::{Action, UiContext};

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
        rows.title(element.title());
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
        super::properties::show(
            rows,
            state,
            element,
            bounds.filter(|_| !is_furniture),
            carried_to.or(element.storey),
        );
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
