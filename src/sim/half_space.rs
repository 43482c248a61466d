//! The nearest motion that some planes allow. It is how the person and held objects slide along walls.

use glam::Vec3;

/// The tolerance, in metres.
const TOLERANCE: f32 = 1e-5;

/// Allows each motion that goes at least `least` along `normal`.
#[derive(Clone, Copy, Debug)]
pub struct HalfSpace {
    pub normal: Vec3,
    pub least: f32,
}

impl HalfSpace {
    pub fn forbids(&self, motion: Vec3) -> bool {
        self.shortfall(motion) > TOLERANCE
    }

    fn shortfall(&self, motion: Vec3) -> f32 {
        self.least - self.normal.dot(motion)
    }
}

/// Gives `None` if the limits allow nothing.
///
/// Seidel's method: when the best motion so far breaks a limit, the new best lies on that limit's plane.
pub fn nearest_allowed(wanted: Vec3, limits: &[HalfSpace]) -> Option<Vec3> {
    within(wanted, limits, [Vec3::ZERO; 3], 0)
}

/// Searches from `start`, at right angles to the first `count` of the `fixed` directions.
fn within(start: Vec3, limits: &[HalfSpace], mut fixed: [Vec3; 3], count: usize) -> Option<Vec3> {
    let mut best = start;
    for (i, limit) in limits.iter().enumerate() {
        if !limit.forbids(best) {
            continue;
        }
        let free =
            fixed[..count].iter().fold(limit.normal, |normal, &axis| normal.reject_from_normalized(axis));
        let (direction, grip) = free.normalize_and_length();
        if count == 3 || grip < 1e-4 {
            return None;
        }
        fixed[count] = direction;
        best = within(start + direction * (limit.shortfall(start) / grip), &limits[..i], fixed, count + 1)?;
    }
    Some(best)
}
