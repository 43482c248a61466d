//! What is built of one product.

use glam::DAffine3;

use super::styles::StyleId;
use crate::model::Mesh;

/// A product's triangles.
#[derive(Clone, Default)]
pub struct Shape {
    /// The transform from the items' frame to the file's world, both in metres. It is rigid, and has the product
    /// placement's axes, unless it stretches a metre of pipe to its length.
    pub transform: DAffine3,
    /// None is empty.
    pub items: Vec<(Mesh, Option<StyleId>)>,
    /// What is wrong with it, though it can be drawn.
    pub flaw: Option<&'static str>,
}
