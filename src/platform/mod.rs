//! Where input comes from and pictures go: a window, a headset, or nowhere.

pub mod desktop;
pub mod headless;
pub mod xr;

/// What the user asked of the GPU.
#[derive(Clone, Debug, Default)]
pub struct GraphicsOptions {
    pub gpu: Option<String>,
    pub samples: Option<u32>,
    /// Otherwise it follows the load.
    pub render_scale: Option<f32>,
}
