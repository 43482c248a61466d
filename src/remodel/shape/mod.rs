//! Solids of flat polygons, which can be cut, filled and stretched, and then made triangles again. Every length here
//! is in metres.

pub mod carving;
mod face;
pub mod sliding;
mod solid;
mod zone;

pub use self::face::{Face, PlaneAxes};
pub use self::solid::{Prism, Solid};
pub use self::zone::Zone;

/// Faces that are nearer to each other than this coincide.
pub const FLUSH: f32 = 0.001;
/// Two directions are parallel if the cosine between them is greater.
pub const PARALLEL: f32 = 0.9998;
