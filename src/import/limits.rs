//! Sizes that no real building comes near. Each is checked before the memory is taken.

/// One file, or all that is unpacked from a zip file.
pub const FILE_BYTES: u64 = 2 << 30;
/// All buffers together, unpacked.
pub const BUFFER_BYTES: u64 = 4 << 30;
/// In one accessor, and in all meshes together.
pub const VERTICES: usize = 60_000_000;
pub const INDICES: usize = 3 * VERTICES;
/// With every instance counted.
pub const TRIANGLES: u64 = 200_000_000;
pub const PARTS: usize = 2_000_000;
pub const IMAGE_SIDE: u32 = 16_384;
/// All images together, decoded.
pub const IMAGE_BYTES: u64 = 4 << 30;
/// From the middle of the model, in metres.
pub const EXTENT: f32 = 1e7;
/// With those counted again that several primitives share.
pub const VERTICES_READ: u64 = 1_000_000_000;
pub const NODES: usize = 2_000_000;
pub const DEPTH: usize = 10_000;
/// Objects in the JSON. Each takes hundreds of bytes once parsed, however short it is.
pub const JSON_ITEMS: usize = 6_000_000;
/// Elements of an accessor that has no data but zeros.
pub const BLANK_ELEMENTS: usize = 1_000_000;
