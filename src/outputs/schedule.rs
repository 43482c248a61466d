//! The schedule of doors and windows. The drawings and the quantities both take their tags from it.

use glam::Vec3;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::infer::UprightBox;
use crate::model::{AlphaMode, Element, Model, PartId, Role};
use crate::remodel::shape::Zone;
use crate::remodel::{Filling, Survey};
use crate::sim::World;

/// An opening belongs to a floor that is up to this many metres above its sill.
const SILL_BELOW_FLOOR: f32 = 0.3;
/// Openings are numbered along rows of the plan that are this many metres deep.
const ROW_DEPTH: f32 = 0.5;
/// An upright window is no deeper than this many metres.
const MAX_UPRIGHT_DEPTH: f32 = 0.7;

/// One door or window. Lengths are in metres.
#[derive(Clone, Debug)]
pub struct ScheduledOpening {
    /// D1, D2 and so on, or W1 and on: from the lowest storey up, and on each as its plan is read.
    pub tag: String,
    /// An index into [`Model::elements`].
    pub element: usize,
    pub is_door: bool,
    /// An index into [`Model::storeys`].
    pub storey: usize,
    pub width: f32,
    pub height: f32,
    /// The height of the hole's bottom edge above its storey's floor.
    pub sill: f32,
    /// The hole, as deep as its wall. Where no straight wall has it, this is the box round the door or the window.
    pub zone: Zone,
}

/// Every door that is in view, and then every window, in the order of their tags.
pub fn openings(world: &World) -> Vec<ScheduledOpening> {
    surveyed_openings(world, &Survey::of(&world.scene.building))
}

/// Like [`openings`], for a caller that has the survey of the world's building.
pub fn surveyed_openings(world: &World, survey: &Survey) -> Vec<ScheduledOpening> {
    let building = &*world.scene.building;
    let numbers = FxHashMap::from_iter(building.elements.iter().enumerate().map(|(i, own)| (&own.id, i)));
    let filled = survey.openings.iter().filter(|opening| opening.filling != Filling::Nothing);
    let in_holes = FxHashSet::from_iter(filled.clone().flat_map(|opening| &opening.elements));
    let mut found = Vec::from_iter(
        filled.filter_map(|own| Some((*numbers.get(&own.id)?, own.filling == Filling::Door, own.zone))),
    );

    let mut parts = vec![Vec::new(); building.elements.len()];
    building.parts.iter().enumerate().for_each(|(id, part)| parts[part.element].push(id));
    let mut wholes = FxHashMap::<usize, Vec<PartId>>::default();
    for (i, element) in building.elements.iter().enumerate().filter(|(_, own)| !in_holes.contains(&own.id)) {
        let whole = element.whole.as_ref().and_then(|whole| numbers.get(whole)).copied();
        let is_filling = |&own: &usize| is_door_or_window(building, &building.elements[own], &parts[own]);
        if let Some(own) = whole.filter(is_filling).or(Some(i).filter(is_filling)) {
            wholes.entry(own).or_default().extend(&parts[i]);
        }
    }
    wholes.retain(|&own, parts| !parts.is_empty() && !in_holes.contains(&building.elements[own].id));
    found.extend(wholes.into_iter().map(|(element, parts)| {
        let UprightBox { across, bounds, .. } = UprightBox::around_parts(building, &parts);
        (element, is_door(&building.elements[element]), Zone { along: across, bounds })
    }));
    found.retain(|(element, ..)| {
        !world.out_of_view().contains(element) && !building.elements[*element].is_demolished
    });

    let storey_of = |zone: &Zone| {
        let level = zone.foot().y + SILL_BELOW_FLOOR;
        building.storeys.iter().rposition(|storey| storey.elevation <= level).unwrap_or(0)
    };
    let yaw = world.wall_yaw(&building.rooms_bounds);
    found.sort_by_cached_key(|(element, is_door, zone)| {
        let Vec3 { x, z, .. } = zone.foot().rotate_y(-yaw);
        (!is_door, storey_of(zone), (z / ROW_DEPTH).round() as i32, (x * 100.0).round() as i32, *element)
    });
    let doors = found.iter().filter(|(_, is_door, _)| *is_door).count();
    let scheduled = found.into_iter().enumerate().map(|(i, (element, is_door, zone))| ScheduledOpening {
        tag: if is_door { format!("D{}", i + 1) } else { format!("W{}", i - doors + 1) },
        element,
        is_door,
        storey: storey_of(&zone),
        width: zone.size().x,
        height: height_of(&zone, is_door),
        sill: zone.foot().y - building.storeys[storey_of(&zone)].elevation,
        zone,
    });
    scheduled.collect()
}

/// A roof window is measured along its slope.
fn height_of(zone: &Zone, is_door: bool) -> f32 {
    let Vec3 { y, z, .. } = zone.size();
    if !is_door && z > MAX_UPRIGHT_DEPTH.max(y / 2.0) { y.hypot(z) } else { y }
}

fn is_door(element: &Element) -> bool {
    element.role == Role::Door || (!element.guessed.class && element.plain_class().starts_with("Door"))
}

/// A window's reveal is named like a window, so a guessed one must have glass too.
fn is_door_or_window(building: &Model, element: &Element, parts: &[PartId]) -> bool {
    let is_glass =
        |&part: &PartId| building.materials[building.parts[part].material].alpha == AlphaMode::Blend;
    is_door(element)
        || (element.plain_class().starts_with("Window")
            && (!element.guessed.class || parts.iter().any(is_glass)))
}
