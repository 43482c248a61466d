//! One short move over the floor. Walking is made of these, and so is the reach that a plan shades.

use glam::Vec3;

use super::body::{Body, STEP_TOLERANCE};
use super::world::World;

/// A change of level of less than this many metres is a threshold, and no step of a stair.
const MIN_RISE: f32 = 0.08;

/// Where a stride ends.
#[derive(Clone, Copy)]
pub struct Stride {
    pub feet: Vec3,
    /// Otherwise the feet have gone over an edge.
    pub is_on_floor: bool,
}

impl Body {
    /// Goes as far along a level `motion` as it can from a floor, up a step or down by as much as `drop`.
    pub fn stride(&self, world: &World, from: Vec3, motion: Vec3, drop: f32) -> Stride {
        const NEARLY_ALL: f32 = 0.99;
        let progress = |stride: &Stride| (stride.feet - from).dot(motion);
        let upright = self.upright_stride(world, from, motion, drop);
        let is_unhindered = upright.is_on_floor && progress(&upright) >= NEARLY_ALL * motion.length_squared();
        if is_unhindered || !self.is_at_stairs(world, from, motion.normalize_or_zero()) {
            return upright;
        }
        let climber = self.on_stairs();
        let climbing = climber.upright_stride(world, from, motion, drop.max(climber.step_height));
        let is_better = !upright.is_on_floor || progress(&climbing) > progress(&upright);
        if climbing.is_on_floor && is_better { climbing } else { upright }
    }

    /// Makes a stride for a body that falls or flies, which follows no floor down.
    pub fn glide(&self, world: &World, from: Vec3, motion: Vec3) -> Stride {
        self.land(world, from, from + self.slide(world, from, motion), 0.0)
    }

    /// On stairs a person turns a little sideways, stoops, and lifts their knees higher.
    pub fn on_stairs(&self) -> Self {
        const WIDTH_SHARE: f32 = 0.8;
        const STOOP_SHARE: f32 = 0.85;
        // A modelled stair often ends one riser short of its floor, which makes its last step a double one.
        const STEP_FACTOR: f32 = 1.5;
        Self {
            radius: WIDTH_SHARE * self.radius,
            ducked_height: STOOP_SHARE * self.ducked_height,
            step_height: STEP_FACTOR * self.step_height,
            ..*self
        }
    }

    fn upright_stride(&self, world: &World, from: Vec3, motion: Vec3, drop: f32) -> Stride {
        let to = if motion == Vec3::ZERO { from } else { from + self.slide(world, from, motion) };
        if self.is_on_a_kerb(world, to) && !self.is_on_a_kerb(world, from) {
            return Stride { feet: from, is_on_floor: true };
        }
        self.land(world, from, to, drop)
    }

    fn land(&self, world: &World, from: Vec3, to: Vec3, drop: f32) -> Stride {
        match self.floor(world, to, drop) {
            Some(floor) if self.is_too_low_on_the_way(world, from, to, floor) => {
                Stride { feet: from, is_on_floor: true }
            }
            Some(floor) => Stride { feet: to.with_y(floor), is_on_floor: true },
            None => Stride { feet: to, is_on_floor: false },
        }
    }

    /// Headroom is judged where the foot first meets a step too, so that a long stride passes nothing that short ones do not.
    fn is_too_low_on_the_way(&self, world: &World, from: Vec3, to: Vec3, floor: f32) -> bool {
        const HALVINGS: usize = 8;
        let at_step = || {
            let (mut before, mut on) = (from, to);
            for _ in 0..HALVINGS {
                let middle = before.midpoint(on);
                let is_up =
                    self.floor(world, middle, 0.0).is_some_and(|there| there > floor - STEP_TOLERANCE);
                *(if is_up { &mut on } else { &mut before }) = middle;
            }
            on
        };
        self.is_too_low(world, to, floor)
            || (self.is_too_low(world, from, floor) && self.is_too_low(world, at_step(), floor))
    }

    /// Whether the building's floor climbs or falls by two steps or more, on the line through the feet along `ahead`.
    pub fn is_at_stairs(&self, world: &World, feet: Vec3, ahead: Vec3) -> bool {
        const SPACING: f32 = 0.04;
        const SAMPLES: usize = 20;
        const MIN_STEPS: i32 = 2;
        const QUICK_LOOKS: [f32; 4] = [0.3, 0.7, -0.3, -0.7];
        const QUICK_RANGE: f32 = 1.2;
        if self.step_height < MIN_RISE || ahead == Vec3::ZERO {
            return false;
        }
        let floor_within = |point: Vec3, range: f32| {
            let is_built = |part| world.is_building(part);
            Some(world.spatial.cast_ray(point + Vec3::Y * range, Vec3::NEG_Y, 2.0 * range, is_built)?.point.y)
        };
        // Most that stops a body is a wall on a level floor, which a few rays settle.
        let is_level = |distance| {
            floor_within(feet + ahead * distance, QUICK_RANGE)
                .is_some_and(|floor| (floor - feet.y).abs() < MIN_RISE)
        };
        let max_rise = self.on_stairs().step_height + STEP_TOLERANCE;
        if QUICK_LOOKS.into_iter().all(is_level) {
            return false;
        }
        // The feet stand on the edge of a tread, which on a steep stair is two above the one under the body's axis.
        let under_axis = floor_within(feet - Vec3::Y * (max_rise - MIN_RISE), max_rise).unwrap_or(feet.y);
        let steps_up = |way: Vec3| {
            let mut level = under_axis;
            let steps = (1..=SAMPLES).filter_map(|i| {
                let rise = floor_within((feet + way * SPACING * i as f32).with_y(level), max_rise)? - level;
                level += rise;
                (rise.abs() >= MIN_RISE).then_some(rise.signum() as i32)
            });
            steps.sum::<i32>()
        };
        (steps_up(ahead) - steps_up(-ahead)).abs() >= MIN_STEPS
    }
}
