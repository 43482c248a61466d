//! Where a wall's corner goes: to another corner, onto a wall, in line with a corner, or to a round angle and length.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::aiming::Aim;
use crate::layout::Construction;
use crate::math::{Aabb, on_ground};
use crate::region::nearest_on;

/// A wall runs at a multiple of this angle to the building's own, unless it is drawn clearly otherwise.
const ANGLE_STEP: f32 = 15f32.to_radians();
/// A wall that is within this angle of square is made square.
const NEARLY_SQUARE: f32 = 5f32.to_radians();

#[derive(Clone, Copy)]
pub struct Snapped {
    pub point: Vec3,
    /// The point is on a wall or at a corner.
    pub is_joined: bool,
    /// The corner that it is in line with.
    pub guide: Option<Vec3>,
}

/// The centre lines of the walls that stand on a level. A new wall's is as it was drawn, and is known before it is built.
fn lines_at(aim: &Aim, level: f32) -> Vec<[Vec2; 2]> {
    let (built, placing) = (&aim.visit.layout().shown().built, &aim.building.remodeller.placing);
    let drawn = built.iter().filter_map(|own| match own.is {
        Construction::Wall { from, to, .. } => Some([placing.point(from).ok()?, placing.point(to).ok()?]),
        _ => None,
    });
    let own =
        aim.building.survey.walls.iter().filter(|wall| wall.fault.is_none() && built.get(&wall.id).is_none());
    let own = own.filter(|wall| (wall.zone.bounds.mins.y..wall.zone.bounds.maxs.y).contains(&(level + 1.0)));
    let all = drawn.filter(|[from, _]| (from.y - level).abs() < 0.3).chain(own.map(|wall| wall.zone.ends()));
    all.map(|ends| ends.map(Vec3::xz)).collect()
}

/// The way that the walls near a point run.
pub fn wall_axis(aim: &Aim, point: Vec3) -> Vec2 {
    let near = aim.building.survey.walls.iter().filter(|wall| {
        wall.fault.is_none()
            && Aabb::from_half_extents(point, Vec3::new(12.0, 3.0, 12.0))
                .contains_local_point(wall.zone.centre())
    });
    near.max_by_key(|wall| wall.zone.size().x.to_bits()).map_or(Vec2::X, |wall| wall.zone.along.xz())
}

/// A direction, at the nearest round angle if that moves its end by no more than `tolerance`.
pub fn direction(way: Vec2, axis: Vec2, tolerance: f32) -> Vec2 {
    let angle = axis.angle_to(way);
    let [square, round] = [std::f32::consts::FRAC_PI_2, ANGLE_STEP].map(|step| (angle / step).round() * step);
    let is_near = |own: &f32| (own - angle).abs() * way.length() < tolerance;
    let chosen = Some(square)
        .filter(|own| is_near(own) || (own - angle).abs() < NEARLY_SQUARE)
        .or(Some(round).filter(is_near));
    Vec2::from_angle(chosen.unwrap_or(angle)).rotate(axis)
}

/// `from` is the corner before, if there is one.
pub fn corner(aim: &Aim, pointed: Vec3, from: Option<Vec3>) -> Snapped {
    let (level, at, tolerance) = (from.unwrap_or(pointed).y, pointed.xz(), aim.tolerance_at(pointed));
    let (lines, axis, lift) =
        (lines_at(aim, level), wall_axis(aim, pointed), |point| on_ground(point).with_y(level));
    let nearest = |points: &mut dyn Iterator<Item = (Vec2, Option<Vec2>)>, to: Vec2| {
        points
            .filter(|(own, _)| own.distance(to) < tolerance)
            .min_by_key(|(own, _)| own.distance(to).to_bits())
    };
    let snapped = |(point, guide): (Vec2, Option<Vec2>), is_joined| Snapped {
        point: lift(point),
        is_joined,
        guide: guide.map(lift),
    };
    let corners = || lines.iter().flatten().copied();
    if let Some(corner) = nearest(&mut corners().map(|own| (own, None)), at) {
        return snapped(corner, true);
    }
    let Some(start) = from.map(Vec3::xz).filter(|start| start.distance(at) > tolerance) else {
        let along_wall = |&[a, b]: &[Vec2; 2]| {
            (a.move_towards(b, aim.rounded_at(pointed, nearest_on(a, b, at).distance(a))), None)
        };
        let on_grid =
            axis.rotate(Vec2::new(axis.dot(at), axis.perp_dot(at)).map(|own| aim.rounded_at(pointed, own)));
        return nearest(&mut lines.iter().map(along_wall), at)
            .map_or(snapped((on_grid, None), false), |own| snapped(own, true));
    };
    let way = direction(at - start, axis, tolerance);
    let (ahead, crossing) = (start + way * way.dot(at - start), |through: Vec2, along: Vec2| {
        (way.perp_dot(along).abs() > 0.2)
            .then(|| start + way * (through - start).perp_dot(along) / way.perp_dot(along))
    });
    let on_wall = |&[a, b]: &[Vec2; 2]| {
        crossing(a, (b - a).normalize_or(axis))
            .filter(|&own| nearest_on(a, b, own).distance(own) < tolerance / 2.0)
            .map(|own| (own, None))
    };
    let in_line = |corner: Vec2| {
        [axis, axis.perp()]
            .into_iter()
            .filter_map(move |along| Some((crossing(corner, along)?, Some(corner))))
    };
    let aligned = || {
        nearest(&mut corners().flat_map(in_line), ahead)
            .filter(|(own, _)| own.distance(ahead) < tolerance / 2.0)
    };
    let rounded = (start + way * aim.rounded_at(pointed, ahead.distance(start)), None);
    nearest(&mut lines.iter().filter_map(on_wall), ahead)
        .map_or_else(|| snapped(aligned().unwrap_or(rounded), false), |own| snapped(own, true))
}
