//! A toolkit for modelling in code: shapes make meshes, meshes with materials make models, models placed
//! in a scene make a glTF file. It knows nothing of what is modelled.
//!
//! Lengths are metres, angles are degrees, Y is up, and colours are sRGB `0xRRGGBB`.

pub mod canvas;
pub mod carving;
pub mod glb;
pub mod lettering;
pub mod material;
pub mod mesh;
pub mod model;
pub mod outline;
#[path = "../../../src/model/pattern/procedural.rs"]
pub mod procedural;
pub mod random;
pub mod scene;
pub mod shapes;
pub mod surfaces;
pub mod texture;

/// Everything that a file of models needs.
pub mod prelude {
    pub use glam::{Vec2, Vec3, vec2, vec3};

    pub use super::lettering::lettering;
    pub use super::material::Material;
    pub use super::mesh::{Mesh, Shape, heading};
    pub use super::model::Model;
    pub use super::outline::RoundedRect;
    pub use super::random::Random;
    pub use super::scene::Scene;
    pub use super::shapes::*;
}
