//! The posts round the rink. Each ends in a finial, so that it looks whole when the canopy is hidden.

use super::palette::*;
use super::trimmings::{festoon, striped_drum};
use crate::house::palette::*;
use crate::kit::prelude::*;

/// The corner posts' distance from the centre, in X and Z.
pub const CORNER_POST: Vec2 = vec2(7.38, 5.38);
/// The other posts' X on the long sides, and their Z on the short ones.
pub const SIDE_POST: Vec2 = vec2(2.85, 1.95);
/// The middle of the finial's ball.
pub const FINIAL_HEIGHT: f32 = 2.68;

/// Each post with the next one round, starting from the one to the right of the +Z side's middle.
pub fn spans() -> impl Iterator<Item = (Vec3, Vec3)> {
    let (Vec2 { x, y: z }, between) = (CORNER_POST, SIDE_POST);
    let half = [(between.x, z), (x, z), (x, between.y), (x, -between.y), (x, -z), (between.x, -z)];
    let post = move |i: usize| vec3(half[i % 6].0, 0.0, half[i % 6].1) * [1.0, -1.0][i / 6 % 2];
    (0..12).map(move |i| (post(i), post(i + 1)))
}

pub fn build(scene: &mut Scene) {
    for (from, to) in spans() {
        scene.fixed("Post", post(), from);
        // Nothing hangs across the opening view, nor in the face of someone standing at the barrier.
        let middle = from.midpoint(to);
        if middle.x != 0.0 || middle.z < 0.0 {
            scene.fixed("Festoon", festoon(from.distance(to)), middle.with_y(2.52)).along(to - from);
        }
    }
}

fn post() -> Model {
    let pedestal = [(0.14, 0.0), (0.14, 0.16), (0.1, 0.22), (0.09, 0.86)];
    let collar = [(0.09, 0.86), (0.115, 0.9), (0.06, 0.98)];
    let capital = [(0.055, 2.38), (0.12, 2.5), (0.12, 2.54), (0.03, 2.6)];
    let shaft: Vec<_> = (0..=8_u8).map(|row| (0.062, 0.96 + 0.18 * f32::from(row))).collect();
    striped_drum(CHERRY, 6, 0.6, &shaft).with(paint(LAGOON), lathe_with_sides(&pedestal, 8)).with(
        glaze(SUNSHINE),
        Mesh::all([
            lathe_with_sides(&collar, 8),
            lathe_with_sides(&capital, 8),
            sphere_with_sides(0.1, 8).raised(FINIAL_HEIGHT),
        ]),
    )
}
