//! Makes a button of a number that wavers.

/// A button goes down past `press`, and stays down until its value is back within `release`.
#[derive(Clone, Copy)]
pub struct Hysteresis {
    pub press: f32,
    pub release: f32,
}

impl Hysteresis {
    /// `press` may be the lesser, for a button that is down at low values.
    pub fn is_down(self, value: f32, was_down: bool) -> bool {
        let threshold = if was_down { self.release } else { self.press };
        (value - threshold) * (self.press - self.release) > 0.0
    }
}
