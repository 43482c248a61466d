//! The ground line of a section or an elevation. Lengths are in metres, and y runs downwards.

use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles, vec2, vec3};

use crate::math::Aabb;
use crate::outputs::drawings::polylines::{Polylines, inside_of, outside_of};
use crate::outputs::drawings::subject::{Subject, Substance};
use crate::region::{self, Region};

const SAMPLES: u8 = 120;

/// The ground along the plane, or along the building's front if the plane is short of that. `bounds` is round the
/// building, in the plane's frame. With no ground in the model, it is level with the entrance.
pub fn profile(subject: &Subject, to_frame: Affine3A, bounds: &Aabb, margin: f32) -> Vec<Vec2> {
    let (world, building) = (subject.world, &subject.world.scene.building);
    let [left, right] = [bounds.mins.x - margin, bounds.maxs.x + margin];
    let samples = (0..=SAMPLES).filter_map(|i| {
        let x = left + (right - left) * f32::from(i) / f32::from(SAMPLES);
        let over = to_frame.inverse().transform_point3(vec3(x, bounds.maxs.y.min(0.0), bounds.mins.z));
        let hit = world
            .spatial
            .cast_ray(over, Vec3::NEG_Y, f32::MAX, |part| subject.substance(part) == Substance::Ground)?;
        Some(to_frame.transform_point3(hit.point).xz())
    });
    let mut line = Vec::from_iter(samples);
    let entrance = -building.storeys[building.storey_at(building.start.feet.y)].elevation;
    let [first, last] = [line.first(), line.last()].map(|end| end.map_or(entrance, |end| end.y));
    // A level stretch needs only its ends.
    let is_needed =
        |three: &&[Vec2]| (three[0].y - three[1].y).abs().max((three[2].y - three[1].y).abs()) > 1e-4;
    line = [vec![vec2(left, first)], line, vec![vec2(right, last)]].concat();
    let turns = line.windows(3).filter(is_needed).map(|three| three[1]);
    [vec2(left, first)].into_iter().chain(turns).chain([vec2(right, last)]).collect()
}

/// The earth between a profile and a depth.
pub fn earth_under(profile: &[Vec2], bottom: f32) -> Region {
    let bottom = profile.iter().map(|at| at.y + 1.0).fold(bottom, f32::max);
    let feet = [profile.last(), profile.first()].into_iter().flatten().map(|end| end.with_y(bottom));
    region::covered_by([profile.iter().copied().chain(feet)])
}

/// The part of a profile that is near the building, and not across whatever of it is sunk into the ground.
pub fn outside_the_building(
    profile: &[Vec2],
    fabric: &Region,
    [low, high]: [Vec2; 2],
    margin: f32,
) -> Polylines {
    const SUNK: f32 = 0.03;
    let [top, bottom] =
        profile.iter().fold([low.y, high.y], |[top, bottom], at| [top.min(at.y), bottom.max(at.y)]);
    let band = |left: f32, right: f32| region::rectangle(vec2(left, top - 1.0), vec2(right, bottom + 1.0));
    let lowered = Vec::from_iter(profile.iter().map(|at| *at + Vec2::Y * SUNK));
    let sunken = region::common(fabric, &earth_under(&lowered, bottom));
    let [first, last] = region::corners(&sunken);
    let near = inside_of(&vec![profile.to_vec()], &band(low.x - margin, high.x + margin));
    if sunken.is_empty() { near } else { outside_of(&near, &band(first.x, last.x)) }
}
