//! A toolkit for modelling in code: shapes make meshes, and meshes with materials make models. It knows nothing of what
//! is modelled. The modeller compiles this folder too.
//!
//! Lengths are metres, angles are degrees, Y is up, and colours are sRGB `0xRRGGBB`.

pub mod canvas;
pub mod material;
pub mod mesh;
pub mod model;
pub mod random;
pub mod shapes;
pub mod surfaces;
pub mod texture;

/// Everything that a file of models needs.
pub mod prelude {
    pub use glam::{Vec2, Vec3, vec2, vec3};

    pub use super::material::Material;
    pub use super::mesh::{Mesh, Shape};
    pub use super::model::Model;
    pub use super::random::Random;
    pub use super::shapes::*;
}
