//! Gives a wall of several layers its own finish on each side: brick outside and plaster inside, say.
//!
//! The wall stays one closed mesh in its paler face's material. Its other faces get the cladding as vertex colours.

use glam::{Vec3, Vec4Swizzles};

use super::step::Entity;
use crate::model::{Material, Mesh, Pattern};

/// A wall wider than this many metres across its own axis is curved or bent, and its sides cannot be told apart.
const MAX_THICKNESS: f32 = 1.0;
/// A face is the wall's inner one if its cosine with that side is above this.
const MIN_INNER_COSINE: f32 = 0.5;

/// The way from a wall's first layer to its last, in the wall's own axes. `usage` is its `IfcMaterialLayerSetUsage`.
pub fn towards_last_layer(usage: &Entity) -> Option<Vec3> {
    let sense = if usage.enumeration("DirectionSense")? == "NEGATIVE" { -1.0 } else { 1.0 };
    (usage.enumeration("LayerSetDirection")? == "AXIS2").then_some(Vec3::Y * sense)
}

pub fn is_straight(wall: &Mesh) -> bool {
    wall.bounds.extents().y < MAX_THICKNESS
}

/// Clads every face of a wall in `outer` but those that face `inwards`.
pub fn apply(wall: &mut Mesh, inwards: Vec3, inner: &Material, outer: &Material) {
    let tint = (outer.base_colour.xyz() / inner.base_colour.xyz()).min(Vec3::ONE).extend(1.0);
    for vertex in &mut wall.attributes {
        if vertex.unit_normal().dot(inwards) > MIN_INNER_COSINE {
            vertex.uv[0] = Pattern::BARE_UV;
        } else {
            vertex.colour = (tint * f32::from(u16::MAX)).as_u16vec4().to_array();
        }
    }
}
