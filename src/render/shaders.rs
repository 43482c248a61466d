//! What `build.rs` makes of `shaders/`: the variants of each program, and the sizes of the structs that Rust fills.

/// The SPIR-V of one variant.
pub struct Program {
    pub vertex: &'static [u32],
    /// The fragment shader, or `None` where only depth is drawn.
    pub fragment: Option<&'static [u32]>,
}

include!(concat!(env!("OUT_DIR"), "/shaders.rs"));
