//! Point and spot lights.

use glam::Vec3;

use super::ObjectId;

/// A point or spot light, as authored.
#[derive(Clone, Copy, Debug)]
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
}

/// A spot light's beam, by the cosines of angles from its axis.
#[derive(Clone, Copy, Debug)]
pub struct SpotCone {
    /// Outside this it is dark.
    pub cos_outer: f32,
    /// Inside this it is at full strength.
    pub cos_inner: f32,
}
