//! Notes as BCF, the BIM Collaboration Format: 2.0, 2.1 and 3.0 are read, and 2.1 is written.

mod changes;
mod coordinates;
mod extensions;
mod markup;
mod merge;
mod placing;
mod read;
#[cfg(test)]
mod tests;
mod version_2_0;
mod version_3;
mod viewpoint;
mod write;
mod xml;

pub use self::changes::{changes_as_notes, comparison_as_notes, to_bytes};
pub use self::merge::{check_replaceable, merge};
pub use self::placing::marked_view;
pub use self::read::read;
pub use self::viewpoint::viewpoints_of;
pub use self::write::{record_exchange, write};

/// What a viewpoint calls us, beside an id that is not IFC's.
const OUR_NAME: &str = "roomwalk";

const VIEWPOINT_FILE: &str = "viewpoint.bcfv";
const SNAPSHOT_FILE: &str = "snapshot.png";
/// The most XML in one file of a package, and in all of them. The writer keeps to these too.
const MAX_XML_BYTES: u64 = 16 << 20;
const MAX_TOTAL_XML_BYTES: u64 = 256 << 20;
