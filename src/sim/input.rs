//! What the person did during one frame, whatever they did it with.

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::math::Pose;
use crate::render_scene::View;

/// The hands, as indices.
pub const LEFT: usize = 0;
pub const RIGHT: usize = 1;

/// One frame of a person's movement and pointing, from a keyboard and mouse or from a headset.
#[derive(Clone, Debug, Default)]
pub struct Input {
    /// Real seconds since the last frame.
    pub dt: f32,
    /// The walking input to the right and ahead, from -1 to 1.
    pub walk: Vec2,
    /// Up or down while flying, from -1 to 1.
    pub rise: f32,
    pub jog: bool,
    /// Puts back whatever is held.
    pub cancel: bool,
    /// The mouse, or `None` while it is neither captured nor pointing into the scene.
    pub mouse: Option<Mouse>,
    /// `Some` for as long as the person is in VR.
    pub headset: Option<Tracking>,
    pub preferences: Preferences,
}

/// The settings that a walkthrough follows.
#[derive(Clone, Copy, Debug)]
pub struct Preferences {
    /// The window's vertical field of view, in radians.
    pub fov_y: f32,
    pub turning: Turning,
    pub has_vignette: bool,
    /// The wearer sits, and is raised to the body's own eye height.
    pub is_seated: bool,
    /// The hands are swapped in [`Tracking`], so that the main hand is always at [`RIGHT`].
    pub is_left_handed: bool,
}

impl Default for Preferences {
    fn default() -> Self {
        Self {
            fov_y: View::FOV_Y,
            turning: Turning::Snap30,
            has_vignette: true,
            is_seated: false,
            is_left_handed: false,
        }
    }
}

/// How a headset's stick turns the view: in snaps of so many degrees, or smoothly.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Turning {
    Snap30,
    Snap45,
    Smooth,
}

/// One frame of the mouse.
#[derive(Clone, Copy, Debug, Default)]
pub struct Mouse {
    /// Radians to the left and up.
    pub look: Vec2,
    /// A free cursor, to the right and up from the middle of the view, in halves of its height.
    pub cursor: Option<Vec2>,
    pub left: bool,
    pub right: bool,
    /// Shift or Ctrl is down, so a click adds to the selection.
    pub extends_selection: bool,
    /// Notches away from the person.
    pub wheel: f32,
    /// Turns what is dragged to the left, from -1 to 1.
    pub twist: f32,
}

/// The head and hands in the play area's own space, whose origin is on the floor. `None` is not tracked.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tracking {
    pub head: Option<Pose>,
    pub hands: [Option<Hand>; 2],
    /// The runtime has moved the play area's origin.
    pub recentred: bool,
}

/// One tracked controller or bare hand, in the play area's space.
#[derive(Clone, Copy, Debug, Default)]
pub struct Hand {
    pub aim: Pose,
    pub palm: Vec3,
    /// The hand's velocity in metres a second, if the runtime measures it.
    pub velocity: Option<Vec3>,
    pub trigger: bool,
    pub grip: bool,
    /// The stick's position, or `None` on a controller without one.
    pub stick: Option<Vec2>,
    /// How far along the ray a menu is. The scene behind it is out of reach.
    pub menu_distance: Option<f32>,
    /// The fingers, or `None` while the hand holds a controller.
    pub fingers: Option<Fingers>,
}

/// The joints of each finger, from the wrist to the tip. The thumb comes first.
pub type Fingers = [[Vec3; 5]; 5];
