//! Hands with no controller in them, from `XR_EXT_hand_tracking`. A pinch is the trigger, and a fist the grip.
//!
//! Lengths are in metres.

use std::array::from_fn;

use anyhow::Result;
use glam::{Vec3, vec3};
use openxr::{self as xr, HandJoint};

use super::hysteresis::Hysteresis;
use super::{Session, locate};
use crate::math::{Pose, heading, looking};
use crate::platform::Press;
use crate::sim::input::{Hand, LEFT};

/// Between the tips of the thumb and the index finger.
const PINCH: Hysteresis = Hysteresis { press: 0.02, release: 0.035 };
/// From the palm to the furthest fingertip.
const FIST: Hysteresis = Hysteresis { press: 0.06, release: 0.08 };
/// From between the eyes to the right shoulder.
const SHOULDER: Vec3 = vec3(0.15, -0.18, 0.08);
/// A palm faces its owner if its normal is this near to the direction of their head, as a cosine.
const FACING_COSINE: f32 = 0.7;

/// One hand's tracker, and what that hand was last doing.
pub struct BareHand {
    side: usize,
    tracker: xr::HandTracker,
    is_fist: bool,
    is_pinching: bool,
    /// The pinch began with the palm to the face, which makes it a press of the hand's upper button.
    is_button: bool,
}

impl BareHand {
    /// `None` if the runtime tracks no hands.
    pub fn new(session: &Session, side: usize) -> Option<Self> {
        let tracker =
            session.create_hand_tracker(if side == LEFT { xr::Hand::LEFT } else { xr::Hand::RIGHT }).ok()?;
        Some(Self { side, tracker, is_fist: false, is_pinching: false, is_button: false })
    }

    /// `None` while it is not tracked.
    pub fn read(
        &mut self,
        stage: &xr::Space,
        time: xr::Time,
        head: &Pose,
        pressed: &mut Vec<Press>,
    ) -> Result<Option<Hand>> {
        let Some(joints) = locate::hand_joints(&self.tracker, stage, time)? else { return Ok(None) };
        let (palm, at) = (joints[HandJoint::PALM.into_raw() as usize], |joint: HandJoint| {
            joints[joint.into_raw() as usize].translation
        });
        let tips = [HandJoint::INDEX_TIP, HandJoint::MIDDLE_TIP, HandJoint::RING_TIP, HandJoint::LITTLE_TIP];
        let spread = tips.map(|tip| at(tip).distance(palm.translation)).into_iter().fold(0.0, f32::max);
        let (gap, was_pinching) =
            (at(HandJoint::THUMB_TIP).distance(at(HandJoint::INDEX_TIP)), self.is_pinching);
        self.is_fist = FIST.is_down(spread, self.is_fist);
        // In a fist the thumb lies on the index finger too.
        self.is_pinching = PINCH.is_down(gap, was_pinching) && !self.is_fist;
        if self.is_pinching && !was_pinching {
            // A joint's +Y comes out of the back of the hand.
            let to_head = (head.translation - palm.translation).normalize_or_zero();
            self.is_button = (palm.rotation * Vec3::NEG_Y).dot(to_head) > FACING_COSINE;
            let button = Press::Control(if self.side == LEFT { "menu" } else { "view" });
            pressed.extend(self.is_button.then_some(button));
        }
        // The fingers move as they pinch, so the ray goes from the shoulder through the knuckle, which does not.
        let shoulder = if self.side == LEFT { SHOULDER.with_x(-SHOULDER.x) } else { SHOULDER };
        let (shoulder, knuckle) =
            (head.translation + shoulder.rotate_y(heading(head.rotation)), at(HandJoint::INDEX_PROXIMAL));
        // After the palm come the wrist and the thumb's four joints, and then five for each finger.
        let fingers = from_fn(|finger| from_fn(|joint| joints[1 + 5 * finger + joint].translation));
        Ok(Some(Hand {
            aim: looking(knuckle, knuckle - shoulder),
            palm: palm.translation,
            trigger: self.is_pinching && !self.is_button,
            grip: self.is_fist,
            fingers: Some(fingers),
            ..Hand::default()
        }))
    }
}
