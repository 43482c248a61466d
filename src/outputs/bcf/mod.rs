//! Notes as BCF, the BIM Collaboration Format: 2.1 and 3.0 are read, and 2.1 is written.

mod markup;
mod merge;
mod read;
#[cfg(test)]
mod tests;
mod version_3;
mod write;
mod xml;

use glam::{DVec3, dvec3};

pub use self::merge::{check_replaceable, merge};
pub use self::read::read;
pub use self::write::{record_exchange, write};

/// What a viewpoint calls us, beside an id that is not IFC's.
const OUR_NAME: &str = "roomwalk";

/// The most XML in one file of a package, and in all of them. The writer keeps to these too.
const MAX_XML_BYTES: u64 = 16 << 20;
const MAX_TOTAL_XML_BYTES: u64 = 256 << 20;

/// BCF has Z up.
fn to_bcf(scene: DVec3) -> DVec3 {
    dvec3(scene.x, -scene.z, scene.y) + 0.0
}

fn from_bcf(bcf: DVec3) -> DVec3 {
    dvec3(bcf.x, bcf.z, -bcf.y) + 0.0
}
