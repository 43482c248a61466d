//! Where input comes from and pictures go: a window, a headset, or nowhere.

#[cfg(windows)]
pub mod console;
pub mod desktop;
pub mod headless;
pub mod xr;

use crate::settings::ControlId;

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

/// Something that the user has pressed, on whatever device.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Press {
    Control(ControlId),
    /// A control's key is being held down.
    Repeat(ControlId),
    /// Escape was pressed, or what stands for it.
    Back,
    /// A key was pressed while the keyboard is in [`desktop::KeyboardMode::Binding`].
    Key(winit::keyboard::KeyCode),
    /// The wheel turned this many notches, and neither the scene nor the interface had a use for that.
    Wheel(f32),
    /// The user has captured the mouse or started to walk.
    Begin,
}

impl Press {
    /// The same button's press on the other controller, for someone who is left-handed.
    pub fn of_other_hand(self) -> Self {
        let mirrored = [("menu", "view"), ("mark", "step_through")];
        let mut both_ways = mirrored.into_iter().flat_map(|(left, right)| [(left, right), (right, left)]);
        both_ways
            .find(|(pressed, _)| Self::Control(pressed) == self)
            .map_or(self, |(_, other)| Self::Control(other))
    }
}

impl GraphicsOptions {
    pub fn for_stills(&self) -> Self {
        Self { samples: self.samples.or(Some(crate::render::Renderer::STILL_SAMPLES)), ..self.clone() }
    }
}
