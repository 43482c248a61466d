//! What is built of one product.

use glam::DAffine3;

use super::styles::StyleId;
use crate::model::Mesh;

/// A product's triangles.
#[derive(Clone, Default)]
pub struct Shape {
    /// The rigid transform from the items' frame to the file's world, both in metres. It has the product placement's
    /// axes.
    pub transform: DAffine3,
    /// None is empty.
    pub items: Vec<(Mesh, Option<StyleId>)>,
    /// What is wrong with it, though it can be drawn.
    pub flaw: Option<&'static str>,
}
