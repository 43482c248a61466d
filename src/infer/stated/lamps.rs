//! Gives each of a file's light fittings a lamp, and a glow. Every length is in metres.

use std::f32::consts::PI;

use glam::Vec3;
use rustc_hash::FxHashMap;

use crate::math::Aabb;
use crate::model::authored::AuthoredNode;
use crate::model::{AlphaMode, Element, Lamp, Material, Model, SpotCone};
use crate::spatial_index::SpatialIndex;
use crate::words::Words;

const WARM_WHITE: Vec3 = Vec3::new(1.0, 0.82, 0.62);
/// The lumens of a fitting whose file does not say, for one of no size and for each metre of its length.
const LUMENS: [f32; 2] = [250.0, 450.0];
const MAX_SIZE: f32 = 2.6;
/// A lamp lies this far off its fitting, which would otherwise shade it.
const STANDOFF: f32 = 0.08;
/// A fitting is flush with the ceiling if its underside is this near to that.
const FLUSH: f32 = 0.25;

pub fn add(model: &mut Model, spatial: &SpatialIndex, nodes: &[AuthoredNode]) {
    let mut fittings = std::collections::BTreeMap::<usize, Vec<usize>>::new();
    for (id, part) in model.parts.iter().enumerate() {
        if nodes[part.node].element.as_ref().is_some_and(|own| own.is_light_fitting) {
            fittings.entry(part.element).or_default().push(id);
        }
    }
    let (mut glowing, mut daylit) = (FxHashMap::default(), FxHashMap::default());
    for (element, parts) in fittings {
        let Some(bounds) =
            model.elements[element].bounds.filter(|own| own.extents().max_element() < MAX_SIZE)
        else {
            continue;
        };
        let (position, is_downlight) = place_of(model, spatial, &bounds, element);
        let lumens = stated_lumens(&model.elements[element])
            .unwrap_or(LUMENS[0] + LUMENS[1] * bounds.extents().max_element());
        // A room with no window needs its lamps by day too.
        let waits_for_dusk = model.room_at(position - Vec3::Y * 0.5).is_none_or(|room| {
            let is_glass =
                |part: usize| model.materials[model.parts[part].material].alpha == AlphaMode::Blend;
            *daylit.entry(room.id.clone()).or_insert_with(|| {
                spatial.parts_in(&room.bounds().add_half_extents(Vec3::new(0.5, -0.3, 0.5))).any(is_glass)
            })
        });
        model.lamps.push(Lamp {
            position,
            direction: Vec3::NEG_Y,
            candela: WARM_WHITE * lumens / if is_downlight { 2.0 * PI } else { 4.0 * PI },
            range: Lamp::ROOM_RANGE,
            cone: is_downlight.then_some(SpotCone { cos_outer: -0.2, cos_inner: 0.4 }),
            owner: model.parts[parts[0]].owner,
            waits_for_dusk,
        });
        let lightness = |&part: &usize| {
            let material = &model.materials[model.parts[part].material];
            (!material.is_opaque(), material.base_colour.truncate().element_sum().to_bits())
        };
        let Some(diffuser) = parts.into_iter().max_by_key(lightness) else { continue };
        let material = model.parts[diffuser].material;
        model.parts[diffuser].material = *glowing.entry(material).or_insert_with(|| {
            model
                .materials
                .push(Material { emissive: 0.8 * WARM_WHITE, ..model.materials[material].clone() });
            model.materials.len() - 1
        });
    }
}

/// Gives the lamp's place, and whether it shines only downwards.
fn place_of(model: &Model, spatial: &SpatialIndex, bounds: &Aabb, element: usize) -> (Vec3, bool) {
    let (below, is_other) = (bounds.center().with_y(bounds.mins.y - STANDOFF), |part: usize| {
        model.parts[part].element != element
    });
    let meets = |way: Vec3, within: f32| spatial.cast_ray(below, way, within, is_other).is_some();
    let stands = !spatial.is_clear(bounds.center(), below - Vec3::Y * STANDOFF, is_other)
        && !meets(Vec3::Y, STANDOFF + FLUSH);
    match stands {
        true => (bounds.center().with_y(bounds.maxs.y + STANDOFF), false),
        false => (below, meets(Vec3::Y, STANDOFF + FLUSH)),
    }
}

fn stated_lumens(element: &Element) -> Option<f32> {
    let values = element.properties.values().flat_map(|set| set.iter());
    let mut fluxes =
        values.filter(|(name, _)| Words::of(name).has_any("luminousflux luminous_flux lichtstrom"));
    fluxes
        .find_map(|(_, value)| value.as_f64().filter(|lumens| (50.0..50_000.0).contains(lumens)))
        .map(|own| own as f32)
}
