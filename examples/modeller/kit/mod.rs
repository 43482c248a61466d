//! The library's toolkit, with what only the built-in scenes need: lettering, carving, scenes and a glTF writer.

pub mod carving;
pub mod glb;
mod images;
pub mod lettering;
mod ornament;
pub mod outline;
pub mod scene;

pub use crate::library::kit::{canvas, material, mesh, model, shapes, surfaces, texture};
pub use crate::model::procedural;

/// Everything that a file of models needs.
pub mod prelude {
    pub use super::lettering::lettering;
    pub use super::ornament::*;
    pub use super::outline::RoundedRect;
    pub use super::scene::{Scene, heading};
    pub use crate::library::kit::prelude::*;
}
