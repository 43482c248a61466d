//! Where the chains of dimensions round a plan have their stops. Lengths are in metres.

use glam::Vec2;

use crate::region::{self, Region};

/// A wall is dimensioned on a side of the building if its end comes this near to the outside there.
const WALL_REACH: f32 = 1.0;
const OPENING_REACH: f32 = 0.6;
/// A shorter face is a pier's or a reveal's.
const MIN_FACE: f32 = 0.45;
/// Two stops that are nearer than this are one.
const SAME_STOP: f32 = 0.02;
const SQUARE_SINE: f32 = 0.01;

/// One side of a building, as seen from outside.
pub struct Side {
    /// The stops of the openings in the outside wall, and those of the walls that meet it. Each list runs from one end
    /// of the building to the other, or is empty.
    pub openings: Vec<f32>,
    pub walls: Vec<f32>,
}

/// The side that faces `outwards`, which is along one of the plan's axes. Stops are coordinates on the other axis.
/// `walls` has its openings closed, and `holes` has the two ends of each of those.
pub fn side_of(
    walls: &Region,
    rooms: &Region,
    holes: &[[Vec2; 2]],
    corners: [Vec2; 2],
    outwards: Vec2,
) -> Side {
    let along = outwards.perp().abs();
    let local = |at: Vec2| Vec2::new(at.dot(along), at.dot(outwards));
    let edges =
        Vec::from_iter(region::sides(walls).chain(region::sides(rooms)).map(|(a, b)| (local(a), local(b))));
    let outside_at = |x: f32| {
        let crossing = edges.iter().filter(|(a, b)| (a.x < x) != (b.x < x));
        crossing.map(|(a, b)| a.lerp(*b, (x - a.x) / (b.x - a.x)).y).fold(f32::MIN, f32::max)
    };
    let faces = region::sides(walls).filter_map(|(a, b)| {
        let (way, length) = (b - a).normalize_and_length();
        (length > MIN_FACE && way.dot(along).abs() < SQUARE_SINE).then_some(())?;
        let end = if local(a).y > local(b).y { local(a) } else { local(b) };
        let in_front = outside_at(end.x - 0.05 * way.perp().dot(along));
        (end.y > in_front - WALL_REACH).then_some((end.x, end.y > in_front + MIN_FACE))
    });
    let faces = Vec::from_iter(faces);
    let jambs = holes.iter().map(|ends| ends.map(local)).filter(|[a, b]| {
        (a.y - b.y).abs() < SQUARE_SINE * a.distance(*b)
            && a.y > outside_at(a.x.midpoint(b.x)) - OPENING_REACH
    });
    let jambs = Vec::from_iter(jambs.flatten().map(|at| at.x));
    let ends = corners.map(|corner| corner.dot(along));
    let steps = faces.iter().filter(|(_, is_step)| *is_step && !jambs.is_empty()).map(|(stop, _)| *stop);
    Side {
        openings: chain(jambs.iter().copied().chain(steps), ends),
        walls: chain(faces.iter().map(|(stop, _)| *stop), ends),
    }
}

fn chain(stops: impl Iterator<Item = f32>, [first, last]: [f32; 2]) -> Vec<f32> {
    let mut stops = Vec::from_iter(stops.filter(|stop| (first + SAME_STOP..last - SAME_STOP).contains(stop)));
    stops.sort_by(f32::total_cmp);
    stops.dedup_by(|a, b| *a - *b < SAME_STOP);
    if stops.is_empty() { stops } else { [vec![first], stops, vec![last]].concat() }
}
