//! Lays a ground round a building whose file has none, so that one can go out of one door and in at another. Every
//! length is in metres.

use glam::{Vec3, Vec4};

use super::floors::MAX_WALL_THICKNESS;
use super::slabs::{self, slab, surfaces};
use crate::infer::classes::Class;
use crate::infer::placement::SceneGraph;
use crate::math::{Aabb, BoundingVolume};
use crate::model::{GROUND_ALBEDO, Mesh, Model, Plot};
use crate::region::{offset, seen_from_above, without};

/// How far bare ground reaches from the building, and how far a lawn does.
const MARGIN: f32 = 10.0;
pub const LAWN_MARGIN: f32 = 60.0;
/// The ground lies this far under the floor, so that the two do not flicker, and a wheelchair can still get in.
const SUNK_BY: f32 = 0.01;
/// Outdoor steps lead at most this far down to it, and a floor further down than this is a basement's.
const FEW_STEPS: f32 = 1.2;

/// Adds one node and one part, which is no part of the building's bounds. Returns whether there was room for it.
pub fn add(model: &mut Model, graph: &mut SceneGraph, classes: &[Option<Class>], is_lawn: bool) -> bool {
    let height = level(model, classes) - SUNK_BY;
    let plot = model.building_bounds.loosened(if is_lawn { LAWN_MARGIN } else { MARGIN });
    let [a, c] = [plot.mins, plot.maxs];
    let [b, d] = [a.with_x(c.x), a.with_z(c.z)];
    // A basement's slab may stick out past its walls, so its rooms tell better where the hole for it goes.
    let sunken = model.rooms.iter().flat_map(|room| &room.floor).filter(|corners| corners[0].y < height);
    let depth =
        if sunken.clone().any(|corners| corners[0].y < height - FEW_STEPS) { FEW_STEPS } else { f32::MAX };
    let rooms = offset(
        &offset(&seen_from_above(sunken.copied()), MAX_WALL_THICKNESS / 2.0),
        -MAX_WALL_THICKNESS / 2.0,
    );
    let floors = surfaces(model, classes, &plot, height, -SUNK_BY / 2.0..SUNK_BY / 2.0, -depth..0.0);
    let outline = without(&without(&seen_from_above([[a, b, c], [a, c, d]].into_iter()), &rooms), &floors);
    let Some(mesh) = slab(&outline, height) else { return false };
    lay(
        model,
        graph,
        mesh,
        is_lawn.then_some(Plot {
            ground: Aabb::new(a.with_y(height), c.with_y(height)),
            site: model.building_bounds,
        }),
    );
    true
}

/// With a plot, the ground is a lawn.
pub fn lay(model: &mut Model, graph: &mut SceneGraph, mesh: Mesh, plot: Option<Plot>) {
    let material = slabs::add_material(model, "Ground", Vec4::from((GROUND_ALBEDO, 1.0)));
    plot.iter().for_each(|_| model.materials[material].make_grass());
    slabs::add_part(model, graph, "Ground", mesh, material);
    model.plot = plot;
}

/// Gives the level of the entrance storey, or of the foot of any steps outside that lead up to it.
fn level(model: &Model, classes: &[Option<Class>]) -> f32 {
    let start = model.start.feet.y;
    let floor = model.storeys[model.storey_at(start)].elevation.clamp(start - FEW_STEPS, start);
    let is_outside = |point: Vec3| !model.rooms.iter().any(|room| room.contains(point));
    let steps = model.parts.iter().filter(|part| {
        classes[part.node] == Some(Class::Stair)
            && part.bounds.mins.y > floor - FEW_STEPS
            && is_outside(part.bounds.center().with_y(start))
    });
    steps.map(|part| part.bounds.mins.y).fold(floor, f32::min)
}
