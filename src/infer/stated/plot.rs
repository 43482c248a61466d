//! Some files draw their plot as one great slab, which may be the ground floor too. Every length is in metres.

use glam::{Vec3, Vec3Swizzles};

use super::floors::MAX_WALL_THICKNESS;
use super::ground::{self, LAWN_MARGIN};
use super::slabs::slab;
use crate::infer::placement::SceneGraph;
use crate::math::{Aabb, BoundingVolume, on_ground, union};
use crate::model::{Model, PartId, Plot, Room};
use crate::region::{self, offset, seen_from_above, without};
use crate::spatial_index::SpatialIndex;

const TURF_THICKNESS: f32 = 0.005;
const THICKEST_SLAB: f32 = 1.0;
/// The turf ends this far from a room, which is within its walls.
const FROM_ROOMS: f32 = 0.12;

/// Whether a slab is much larger than the building, and lies under the open sky well below its top.
pub fn is_open(model: &Model, spatial: &SpatialIndex, id: PartId) -> bool {
    if model.rooms.is_empty() {
        return false;
    }
    let (own, rooms) = (model.parts[id].bounds, round_rooms(model));
    let area = |bounds: Aabb| bounds.extents().xz().element_product();
    let is_under_sky = |corner: Vec3| {
        let from = corner.lerp(own.center(), 0.2).with_y(own.maxs.y + 0.1);
        spatial.cast_ray(from, Vec3::Y, f32::MAX, |_| true).is_none()
    };
    area(own) > 4.0 * area(rooms)
        && own.maxs.y < rooms.maxs.y - 1.5
        && own.vertices().into_iter().all(is_under_sky)
}

fn round_rooms(model: &Model) -> Aabb {
    union(model.rooms.iter().map(Room::bounds))
}

/// Whether a slab is a room's floor, or was taken for a basement's roof.
pub fn is_in_building(model: &Model, spatial: &SpatialIndex, id: PartId) -> bool {
    model.rooms_bounds.loosened(1.0).contains(&model.parts[id].bounds)
        || model.rooms.iter().any(|room| {
            spatial
                .cast_ray(room.bounds().center(), Vec3::NEG_Y, room.height / 2.0 + 0.5, |part| part == id)
                .is_some()
        })
}

/// A plot that runs into the building cannot be coloured as grass, so a lawn is laid over it outside the walls. Returns
/// whether there is such a plot.
pub fn turf(model: &mut Model, spatial: &SpatialIndex, graph: &mut SceneGraph) -> bool {
    let least_area = model.rooms.iter().map(Room::area).fold(0.0, f32::max);
    let is_wanted = |&id: &PartId| {
        let size = model.parts[id].bounds.extents();
        size.y < THICKEST_SLAB
            && size.x * size.z > least_area
            && is_open(model, spatial, id)
            && is_in_building(model, spatial, id)
    };
    let Some(part) = (0..model.parts.len()).find(is_wanted).map(|id| &model.parts[id]) else { return false };
    let (mesh, level) = (&model.meshes[part.mesh], part.bounds.maxs.y + TURF_THICKNESS);
    let own = seen_from_above((0..mesh.triangles.len()).map(|index| mesh.corners_at(index, &part.transform)));
    let holes = without(&region::joined(own.iter().map(|patch| vec![vec![patch[0].clone()]])), &own);
    let floors =
        model.rooms.iter().flat_map(|room| &room.floor).filter(|own| own[0].y < level + THICKEST_SLAB);
    let indoors = offset(
        &offset(&seen_from_above(floors.copied()), MAX_WALL_THICKNESS),
        FROM_ROOMS - MAX_WALL_THICKNESS,
    );
    let site = round_rooms(model).loosened(MAX_WALL_THICKNESS);
    let [low, high] = [site.mins.xz() - LAWN_MARGIN, site.maxs.xz() + LAWN_MARGIN];
    let [low, high] = [low.min(part.bounds.mins.xz()), high.max(part.bounds.maxs.xz())];
    let Some(lawn) = slab(&without(&without(&region::rectangle(low, high), &indoors), &holes), level) else {
        return false;
    };
    let ground = Aabb::new(on_ground(low).with_y(level), on_ground(high).with_y(level));
    ground::lay(model, graph, lawn, Some(Plot { ground, site }));
    true
}
