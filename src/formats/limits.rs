//! Sizes that no real building comes near. Each is checked before the memory is taken.

use std::ops::RangeInclusive;
use std::time::Duration;

/// The greatest size of one file, or of all that is unpacked from a zip file.
pub const FILE_BYTES: u64 = 2 << 30;
/// All buffers together, unpacked.
pub const BUFFER_BYTES: u64 = 4 << 30;
/// The most vertices in one accessor, and in all meshes together.
pub const VERTICES: usize = 60_000_000;
pub const INDICES: usize = 3 * VERTICES;
/// The most triangles, with every instance counted.
pub const TRIANGLES: u64 = 200_000_000;
/// Placed copies of meshes.
pub const PARTS: usize = 2_000_000;
/// The longest side of an image, in pixels.
pub const IMAGE_SIDE: u32 = 16_384;
/// The most pixels in all images together. Only a few are in memory at a time, so this limits the time that they take.
pub const IMAGE_PIXELS: u64 = 5_000_000_000;

/// Vertices that several meshes share count once for each, since each reads them.
pub const VERTICES_READ: u64 = 1_000_000_000;
pub const NODES: usize = 2_000_000;
/// The greatest depth of nodes within nodes.
pub const DEPTH: usize = 10_000;
/// Objects in the JSON. Each takes hundreds of bytes once parsed, however short it is.
pub const JSON_ITEMS: usize = 6_000_000;
/// Elements of an accessor that has no data but zeros.
pub const BLANK_ELEMENTS: usize = 1_000_000;

/// Records in an IFC file.
pub const IFC_ENTITIES: usize = 50_000_000;
/// All property sets together, in memory.
pub const PROPERTY_BYTES: usize = 2 << 30;
/// A file's unit may be anything from a micrometre to a league.
pub const METRES_PER_UNIT: RangeInclusive<f64> = 1e-6..=1e4;
/// The most metres from an element's origin to its furthest point, and from the rest of the model to that origin.
pub const ELEMENT_REACH: f32 = 1e5;
pub const ELEMENT_DISTANCE: f64 = 9e6;
/// The processor time allowed for building one element's shape. A slower one is drawn without its cuts.
pub const ELEMENT_TIME: Duration = Duration::from_secs(20);
/// How often that may happen in one file. Each time may keep a core busy for good.
pub const SLOW_ELEMENTS: usize = 16;

/// Elements and runs of text in an XML file.
pub const XML_NODES: u32 = 12_000_000;
/// The most corners of one polygon with its holes. The time to triangulate it can grow with the square of this.
pub const POLYGON_CORNERS: usize = 50_000;
