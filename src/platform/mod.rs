//! Where input comes from and pictures go: a window, a headset, or nowhere.

#[cfg(windows)]
pub mod console;
pub mod desktop;
pub mod headless;
pub mod xr;

/// What the user asked of the GPU.
#[derive(Clone, Debug, Default)]
pub struct GraphicsOptions {
    /// Part of the name of the GPU to use.
    pub gpu: Option<String>,
    /// MSAA samples for each pixel.
    pub samples: Option<u32>,
    /// The share of full size to draw at. With `None`, it follows the load.
    pub render_scale: Option<f32>,
}
