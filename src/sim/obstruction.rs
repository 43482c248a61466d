//! Says what has stopped a body, where that is not plain to see as a wall is.

use glam::Vec3;

use super::body::{Body, STEP_TOLERANCE};
use super::world::World;
use crate::math::horizontal;

/// What stops a body. Lengths are in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Obstruction {
    Step { rise: f32 },
    Slope { degrees: f32 },
    Headroom { height: f32 },
    Gap { width: f32 },
}

impl Obstruction {
    /// Finds what stops a body that cannot go on along `ahead`. Gives `None` at a wall or a piece of furniture.
    pub fn ahead_of(world: &World, body: Body, feet: Vec3, ahead: Vec3) -> Option<Self> {
        // How far beyond the body it is looked for.
        const PROBE_DEPTH: f32 = 0.03;
        // Anything higher is a wall, and any lower opening is a hole.
        const MAX_LEDGE: f32 = 0.7;
        const MIN_SLOPE_COSINE: f32 = 0.1;
        const MIN_GAP: f32 = 0.2;
        let is_built = |part| world.is_building(part);
        let (over_ledge, probe) = (Vec3::Y * MAX_LEDGE, feet + ahead * (body.radius + PROBE_DEPTH));
        let gap = || {
            let [left, right] = narrowest_gap(world, body, probe)?;
            let is_open =
                world.spatial.is_clear(feet + over_ledge, left.midpoint(right) + over_ledge, is_built);
            Some(left.distance(right))
                .filter(|&width| is_open && width > MIN_GAP)
                .map(|width| Self::Gap { width })
        };
        if !world.spatial.is_clear(feet + over_ledge, probe + over_ledge, is_built) {
            return gap();
        }
        let floor = world.spatial.cast_ray(probe + over_ledge, Vec3::NEG_Y, 2.0 * MAX_LEDGE, is_built);
        let level = floor.map_or(feet.y, |floor| floor.point.y);
        let climber = if body.is_at_stairs(world, feet, ahead) { body.on_stairs() } else { body };
        let slope = floor
            .filter(|floor| {
                (MIN_SLOPE_COSINE..body.min_slope_cosine).contains(&floor.normal.y) && level > feet.y
            })
            .map(|floor| Self::Slope { degrees: floor.normal.y.acos().to_degrees() });
        let step = (level - feet.y > climber.step_height + STEP_TOLERANCE)
            .then_some(Self::Step { rise: level - feet.y });
        let headroom = || {
            let range = level.max(feet.y) - feet.y + body.ducked_height - MAX_LEDGE;
            let ceiling = world.spatial.cast_ray(probe + over_ledge, Vec3::Y, range, is_built)?;
            Some(Self::Headroom { height: ceiling.point.y - level })
        };
        slope.or(step).or_else(headroom).or_else(gap)
    }
}

/// The two sides of the narrowest gap near a point, if the body is wider than that.
pub fn narrowest_gap(world: &World, body: Body, point: Vec3) -> Option<[Vec3; 2]> {
    let (width, mut middle, mut ends) = (2.0 * body.radius, point, None);
    for _ in 0..12 {
        let mut near = Vec::new();
        body.obstacles(world, middle, width, body.ducked_height, |_, at| near.push(horizontal(at - middle)));
        near.sort_by(|a, b| a.length().total_cmp(&b.length()));
        let first = *near.first()?;
        let second =
            near.into_iter().find(|other| other.dot(first) < -0.2 * other.length() * first.length())?;
        (ends, middle) = (Some([middle + first, middle + second]), middle + first.midpoint(second));
    }
    ends.filter(|[a, b]| a.distance(*b) < width + 0.005)
}
