//! Finds the flat face that passes through a point, as far as that point's room goes.

use glam::{Vec2, Vec3, Vec3Swizzles, vec2};

use crate::math::{Aabb, BoundingVolume, Plane, bounds_of, edges, on_ground};
use crate::model::{self, Model, PartId, Room, VeneerLayer};
use crate::region::{self, Region};
use crate::sim::World;
use crate::spatial_index::RayHit;

// Lengths are in metres.

/// How far a triangle may lie from a face's plane, and how far a new export may have moved the face.
pub const SAME_PLANE: f32 = 0.002;
const SEARCH_DISTANCE: f32 = 0.05;
const BESIDE_HOLE: f32 = 0.3;
/// A face has turned too far to be the same if the cosine of the angle is less.
const SAME_FACING: f32 = 0.7;
/// How far a veneer stands off its face.
const THICKNESS: f32 = 0.001;
/// A room's outline may stop short of its walls, so a veneer goes this far beyond it. No wall is thinner.
pub const OVERLAP: f32 = 0.045;
/// A face belongs to the room that is this far in front of it.
pub const INTO_ROOM: f32 = 0.12;
/// A room's stated height may stop short of its ceiling by this much.
const HEIGHT_ALLOWANCE: f32 = 0.25;
/// A face of fewer square metres is a facet of some fitting, and no wall or floor.
const MIN_AREA: f32 = 0.4;

/// A plane with axes of its own.
#[derive(Clone, Copy)]
pub struct FaceFrame {
    pub origin: Vec3,
    pub normal: Vec3,
    pub along: Vec3,
    up: Vec3,
}

/// Whether a hit is on a face of the building that is flat and large enough for a finish of its own.
pub fn is_flat_face(world: &World, hit: &RayHit) -> bool {
    let area = |[a, b, c]: &[Vec3; 3]| (b - a).cross(c - a).length() / 2.0;
    world.owner(hit.part).is_none() && face_through(world, hit).iter().map(area).sum::<f32>() > MIN_AREA
}

/// Finds a painted face again. `element` is the one that it was on, if the model still has that, with how far its
/// middle has moved. A new export may have pushed the element, made it thicker or slid it along.
pub fn find_face(world: &World, point: Vec3, normal: Vec3, element: Option<(usize, Vec3)>) -> Option<RayHit> {
    let is_fixed = |part| world.owner(part).is_none();
    let near = |point: Vec3, is_wanted: &dyn Fn(PartId) -> bool| {
        world.spatial.cast_ray(point + normal * SEARCH_DISTANCE, -normal, 2.0 * SEARCH_DISTANCE, is_wanted)
    };
    let on_element = || {
        let (element, moved_by) = element?;
        let is_its_own = |part| is_fixed(part) && world.scene.part(part).element == element;
        let depth = world.scene.element(element).bounds?.extents().length() + moved_by.length();
        let from_outside = |through: Vec3| {
            let hit = world.spatial.cast_ray(through + normal * depth, -normal, 2.0 * depth, is_its_own);
            hit.filter(|hit| hit.normal.dot(normal) > SAME_FACING)
        };
        // A wall that was pushed by its own thickness has its other face where this one was.
        let in_place = near(point, &is_its_own)
            .filter(|hit| !hit.is_back || moved_by.dot(normal).abs() < SEARCH_DISTANCE);
        // A door or a window may have been cut just there.
        let along = Vec3::Y.cross(normal).normalize_or(Vec3::X);
        let steps = (1..10).flat_map(|step| [along, -along].map(|way| way * BESIDE_HOLE * step as f32));
        let beside = || steps.filter_map(|step| near(point + step, &is_its_own)).find(|hit| !hit.is_back);
        in_place.or_else(beside).or_else(|| from_outside(point)).or_else(|| from_outside(point + moved_by))
    };
    on_element().or_else(|| near(point, &is_fixed))
}

/// A veneer over the face that a hit is on.
pub fn veneer_at(world: &World, hit: &RayHit) -> Option<Model> {
    let lifted =
        face_through(world, hit).into_iter().map(|corners| corners.map(|at| at + hit.normal * THICKNESS));
    veneer_of(world, &Vec::from_iter(lifted), VeneerLayer::Face)
}

pub fn veneer_of(world: &World, triangles: &[[Vec3; 3]], layer: VeneerLayer) -> Option<Model> {
    let bounds = bounds_of(triangles.iter().flatten().copied());
    // Tiles start from a corner of a floor, and from the foot of a wall.
    let yaw = world.wall_yaw(&bounds.loosened(1.0));
    let lowest = |at: &Vec3| 1000.0 * at.y + at.rotate_y(-yaw).xz().element_sum();
    let corner = triangles.iter().flatten().copied().min_by(|a, b| lowest(a).total_cmp(&lowest(b)))?;
    Some(model::veneer(triangles, layer, corner, yaw))
}

/// The triangles that share a hit's plane and material: within its room, or outside any room, within its element.
fn face_through(world: &World, hit: &RayHit) -> Vec<[Vec3; 3]> {
    let (scene, frame) = (&world.scene, FaceFrame::through(hit.point, hit.normal));
    let (room, element) =
        (scene.building.room_at(hit.point + hit.normal * INTO_ROOM), scene.part(hit.part).element);
    let region = room.map(|room| room.bounds().loosened(HEIGHT_ALLOWANCE)).or(scene.element(element).bounds);
    let material = scene.authored_material_of(hit.part).label();
    let is_alike = |part| {
        world.owner(part).is_none()
            && (room.is_some() || scene.part(part).element == element)
            && scene.authored_material_of(part).label() == material
    };
    let (plane, mut face) = (Plane { normal: hit.normal, offset: hit.normal.dot(hit.point) }, Vec::new());
    world.spatial.triangles_in(&region.unwrap_or(scene.part(hit.part).bounds), is_alike, |_, corners| {
        if corners.iter().all(|&corner| plane.height_of(corner).abs() < SAME_PLANE) {
            face.push(corners.map(|corner| frame.flatten(corner)));
        }
    });
    let face = region::covered_by(face);
    let shapes = match room {
        Some(room) => {
            let Aabb { mins, maxs } = room.bounds().loosened(HEIGHT_ALLOWANCE / 2.0);
            let top = maxs.y.max(ceiling_of(world, room));
            region::common(&face, &region::offset(&frame.extent_of(room, [mins.y, top]), OVERLAP))
        }
        None => face,
    };
    frame.triangles(&shapes)
}

/// The height that a room's walls are seen to. A file may stop a room short of its ceiling.
pub fn ceiling_of(world: &World, room: &Room) -> f32 {
    const MOST_ABOVE_ROOM: f32 = 0.9;
    let top = room.bounds().maxs.y;
    let ceilings = room.floor.iter().take(12).filter_map(|[a, b, c]| {
        let from = (a + b + c) / 3.0 + Vec3::Y * room.height / 2.0;
        world
            .spatial
            .cast_ray(from, Vec3::Y, top + MOST_ABOVE_ROOM - from.y, |part| world.owner(part).is_none())
    });
    ceilings.map(|hit| hit.point.y).fold(top, f32::max)
}

impl FaceFrame {
    /// On a wall, X runs to the right of someone who faces it, and Y upwards.
    pub fn through(origin: Vec3, normal: Vec3) -> Self {
        let along = Vec3::Y.cross(normal).try_normalize().filter(|_| normal.y.abs() < 0.999);
        let along = along.unwrap_or(normal.any_orthonormal_vector());
        Self { origin, normal, along, up: normal.cross(along) }
    }

    /// The triangles face along the normal.
    pub fn triangles(&self, region: &Region) -> Vec<[Vec3; 3]> {
        let wound = region::triangles(region)
            .map(|[a, b, c]| if (b - a).perp_dot(c - a) > 0.0 { [a, b, c] } else { [a, c, b] });
        wound.map(|corners| corners.map(|at| self.lift(at))).collect()
    }

    pub fn flatten(&self, point: Vec3) -> Vec2 {
        vec2((point - self.origin).dot(self.along), (point - self.origin).dot(self.up))
    }

    pub fn lift(&self, point: Vec2) -> Vec3 {
        self.origin + self.along * point.x + self.up * point.y
    }

    /// The part of the plane that bounds a room, which on a wall is between two heights.
    pub fn extent_of(&self, room: &Room, heights: [f32; 2]) -> Region {
        if self.normal.y.abs() > 0.3 {
            let onto_plane =
                |at: Vec3| self.flatten(at - Vec3::Y * (at - self.origin).dot(self.normal) / self.normal.y);
            region::covered_by(room.floor.iter().map(|corners| corners.map(onto_plane)))
        } else {
            // Each triangle of the floor that a line along the wall crosses has a strip of the wall.
            let inside = self.origin + self.normal * INTO_ROOM;
            let [low, high] = heights.map(|y| (y - self.origin.y) / self.up.y);
            let off_line = |at: Vec3| on_ground((at - inside).xz()).dot(self.normal);
            let strip = |corners: &[Vec3; 3]| {
                let crossings = edges(corners).filter(|&(a, b)| (off_line(a) < 0.0) != (off_line(b) < 0.0));
                let mut ends = crossings
                    .map(|(a, b)| self.flatten(a.lerp(b, off_line(a) / (off_line(a) - off_line(b)))).x);
                let (a, b) = (ends.next()?, ends.next()?);
                let (left, right) = (a.min(b) - SAME_PLANE, a.max(b) + SAME_PLANE);
                Some([[left, low], [right, low], [right, high], [left, high]].map(Vec2::from))
            };
            region::covered_by(room.floor.iter().filter_map(strip))
        }
    }
}
