//! The dog-leg staircase: north up to a half landing, then south to the upper floor.

use super::palette::*;
use super::plan::{UPPER_CEILING, UPSTAIRS};
use crate::kit::prelude::*;

const RISERS_PER_FLIGHT: u8 = 8;
const RISE: f32 = UPSTAIRS / (2 * RISERS_PER_FLIGHT) as f32;
/// The depth of a step, from one riser to the next.
const GOING: f32 = 0.27;
const TREAD_THICKNESS: f32 = 0.03;
const NOSING: f32 = 0.025;
pub const HALF_LANDING: f32 = UPSTAIRS / 2.0;

pub const WELL_MIN: Vec3 = vec3(-6.6, 0.0, -4.5);
pub const WELL_MAX: Vec3 = vec3(-4.4, UPSTAIRS + UPPER_CEILING, -1.61);
/// The X between the two flights.
const SPINE_X: f32 = (WELL_MIN.x + WELL_MAX.x) / 2.0;
/// The Z at which the flights meet the half landing.
const LANDING_EDGE_Z: f32 = WELL_MAX.z - GOING * (RISERS_PER_FLIGHT - 1) as f32;

/// The masonry under each tread, as two corners.
pub fn steps() -> impl Iterator<Item = (Vec3, Vec3)> {
    let step =
        |x: [f32; 2], z: f32, top: f32| (vec3(x[0], 0.0, z), vec3(x[1], top - TREAD_THICKNESS, z + GOING));
    let flights = (1..RISERS_PER_FLIGHT).map(f32::from).flat_map(move |n| {
        [
            step([SPINE_X, WELL_MAX.x], WELL_MAX.z - GOING * n, RISE * n),
            step([WELL_MIN.x, SPINE_X], LANDING_EDGE_Z + GOING * (n - 1.0), HALF_LANDING + RISE * n),
        ]
    });
    flights.chain([(WELL_MIN, vec3(WELL_MAX.x, HALF_LANDING - TREAD_THICKNESS, LANDING_EDGE_Z))])
}

pub fn build(scene: &mut Scene) {
    scene.fixed("Stair treads", treads(), Vec3::ZERO);
    let (open_side, spine, edge) = (WELL_MAX.x - 0.04, SPINE_X - 0.04, WELL_MAX + 0.05);
    let lower = [
        vec3(open_side, RISE, WELL_MAX.z - 0.05),
        vec3(open_side, HALF_LANDING, LANDING_EDGE_Z - 0.05),
        vec3(open_side, HALF_LANDING, WELL_MIN.z + 0.04),
    ];
    let upper = [
        vec3(spine, HALF_LANDING + RISE, LANDING_EDGE_Z + 0.05),
        vec3(spine, UPSTAIRS, edge.z),
        vec3(edge.x, UPSTAIRS, edge.z),
        vec3(edge.x, UPSTAIRS, WELL_MIN.z + 0.04),
    ];
    for posts in [&lower[..], &upper] {
        scene.fixed("Stair balustrade", balustrade(posts, 0.92, OAK), Vec3::ZERO);
    }
}

fn treads() -> Model {
    const WIDTH: f32 = SPINE_X - WELL_MIN.x;
    let tread = |(min, max): (Vec3, Vec3)| {
        // A tread overhangs on every side; at the back and by a wall the overhang is buried.
        let size = max - min + 2.0 * NOSING;
        let board = slab(size.x, TREAD_THICKNESS, size.z).moved(min.midpoint(max).with_y(max.y));
        // A dark strip near each nosing tells the treads apart from above.
        let (left, z) = if max.x > SPINE_X { (SPINE_X, max.z - 0.03) } else { (min.x, min.z + 0.03) };
        let inlay =
            block(WIDTH - 0.24, 0.004, 0.018).at(left + WIDTH / 2.0, max.y + TREAD_THICKNESS - 0.002, z);
        Model::of(OAK, board).with(WALNUT, inlay)
    };
    let top_nosing = slab(WIDTH, TREAD_THICKNESS, NOSING + 0.005);
    Model::all(steps().map(tread)).with(
        OAK,
        top_nosing.at(SPINE_X - WIDTH / 2.0, UPSTAIRS - TREAD_THICKNESS, WELL_MAX.z - NOSING / 2.0),
    )
}

/// Posts at the given feet, joined by a handrail on iron balusters.
pub fn balustrade(posts: &[Vec3], height: f32, timber: Material) -> Model {
    let post = |&foot: &Vec3| slab(0.07, height + 0.09, 0.07).moved(foot);
    let bay = |ends: &[Vec3]| {
        let (from, to, up) = (ends[0], ends[1], Vec3::Y * height);
        let count = ((to - from).with_y(0.0).length() / 0.11).ceil() as u16;
        // On a flight the line between the posts floats above the treads, so the balusters reach below it.
        let sunk = if from.y == to.y { 0.0 } else { RISE };
        let baluster = |i: u16| {
            lathe_with_sides(&[(0.008, -sunk), (0.008, height)], 4)
                .moved(from.lerp(to, f32::from(i) / f32::from(count)))
        };
        Model::of(timber, beam(from + up, to + up, 0.055, 0.042))
            .with(IRON, Mesh::all((1..count).map(baluster)))
    };
    Model::all(posts.windows(2).map(bay)).with(timber, Mesh::all(posts.iter().map(post)))
}
