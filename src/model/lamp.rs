//! Point and spot lights.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{Material, Model, ObjectId};
use crate::math::BoundingVolume;
use crate::shader_constants::LUMINANCE_WEIGHTS;

/// A point or spot light, as authored.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Lamp {
    pub position: Vec3,
    pub direction: Vec3,
    /// The lamp's intensity in linear red, green and blue.
    pub candela: Vec3,
    /// The lamp lights nothing more than this many metres away.
    pub range: f32,
    /// A spot light's cone, or `None` for a point light.
    pub cone: Option<SpotCone>,
    /// The object that carries it; `None` for the building itself.
    pub owner: Option<ObjectId>,
    /// The lamp is off in daylight. Otherwise it is always on.
    pub waits_for_dusk: bool,
}

impl Lamp {
    /// The range of a lamp that lights one room, in metres.
    pub const ROOM_RANGE: f32 = 9.0;
}

/// A spot light's beam, by the cosines of angles from its axis.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct SpotCone {
    /// Outside this it is dark.
    pub cos_outer: f32,
    /// Inside this it is at full strength.
    pub cos_inner: f32,
}

/// How an element's lamps are to shine.
#[derive(Clone, Copy, Debug)]
pub struct Dimming {
    /// With `None`, they come on as the model has them do.
    pub is_on: Option<bool>,
    pub level: f32,
    /// A linear colour of luminance 1, in place of their own.
    pub colour: Option<Vec3>,
}

/// The indices of the lamps that an element carries, or that are in it or just beside it.
pub fn lamps_of(model: &Model, element: usize) -> Vec<usize> {
    const MAX_FITTING_SIZE: f32 = 2.6;
    const BESIDE: f32 = 0.3;
    let fitting = model.elements[element].bounds.filter(|own| own.extents().max_element() < MAX_FITTING_SIZE);
    let is_its_own = |lamp: &Lamp| match lamp.owner {
        Some(owner) => model.parts[model.objects[owner].parts[0]].element == element,
        None => fitting.is_some_and(|own| own.loosened(BESIDE).contains_local_point(lamp.position)),
    };
    (0..model.lamps.len()).filter(|&lamp| is_its_own(&model.lamps[lamp])).collect()
}

/// Sets an element's lamps, and the glow of its shades and bulbs.
pub fn dim(model: &mut Model, element: usize, Dimming { is_on, level, colour }: Dimming) {
    let gain = if is_on == Some(false) { 0.0 } else { level };
    let set =
        |light: Vec3| gain * colour.map_or(light, |colour| colour * light.dot(LUMINANCE_WEIGHTS.into()));
    for lamp in lamps_of(model, element) {
        let lamp = &mut model.lamps[lamp];
        (lamp.candela, lamp.waits_for_dusk) = (set(lamp.candela), lamp.waits_for_dusk && is_on.is_none());
    }
    for part in model.parts.iter_mut().filter(|part| part.element == element) {
        let material = &model.materials[part.material];
        if material.emissive != Vec3::ZERO {
            // A brighter glow would count as a light of its own.
            let dimmed = Material { emissive: set(material.emissive) / level.max(1.0), ..material.clone() };
            part.material = model.materials.len();
            model.materials.push(dimmed);
        }
    }
}
