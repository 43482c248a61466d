//! Finds the floors and the walls that a room has, and makes the veneers that finish them. Every length is in metres.

use glam::{Vec2, Vec3, vec2};

pub use super::faces::{FaceFrame, INTO_ROOM, ceiling_of};
use super::faces::{OVERLAP, SAME_PLANE, veneer_of};
use crate::layout::RoomSurface;
use crate::math::{Aabb, BoundingVolume};
use crate::model::{Model, PartId, Pattern, Room, VeneerLayer};
use crate::region::{self, Patch, Region};
use crate::sim::World;

/// A room's faces lie no further than this outside its outline, or from the level of its floor.
pub const NEAR: f32 = 0.25;
/// A floor's finish runs this far into a doorway.
const INTO_DOORWAY: f32 = 0.2;
/// A room's veneer lies under that of any one face.
const THICKNESS: f32 = 0.0006;
/// The thickness and the height of skirting.
pub const SKIRTING: Vec2 = vec2(0.014, 0.09);
/// The classes of walls, floors and ceilings begin with one of these.
const FABRIC: &[&str] = &[
    "Wall",
    "Slab",
    "Column",
    "Covering",
    "Ceiling",
    "Roof",
    "Chimney",
    "Footing",
    "Element",
    "BuildingElement",
];

/// All that a room sees of one plane. A wall's frame has its origin on the room's floor.
pub struct RoomFace {
    pub frame: FaceFrame,
    pub region: Region,
    pub parts: Vec<PartId>,
}

/// The triangles of one plane, which may face either way.
struct Coplanar {
    normal: Vec3,
    triangles: Vec<[Vec3; 3]>,
    parts: Vec<PartId>,
}

impl RoomFace {
    pub fn is_wall(&self) -> bool {
        self.frame.normal.y.abs() < 0.5
    }
}

/// Whether a part is of the building's walls, floors and ceilings, as far as its file says.
pub fn is_fabric(world: &World, part: PartId) -> bool {
    let class = world.scene.element(world.scene.part(part).element).plain_class();
    world.owner(part).is_none()
        && world.scene.authored_material_of(part).takes_a_finish()
        && FABRIC.iter().any(|own| class.starts_with(own))
}

/// Whether the file gives a part a finish: a texture, tiles or boards, or a paint that is no CAD label.
pub fn has_own_finish(world: &World, part: PartId) -> bool {
    const MIN_CHROMA: f32 = 0.15;
    let material = world.scene.authored_material_of(part);
    let colour = material.base_colour.truncate();
    let is_laid =
        matches!(material.pattern, Some(Pattern::Boards | Pattern::Tiles | Pattern::Carpet | Pattern::Stone));
    let is_painted = colour.max_element() - colour.min_element() > MIN_CHROMA && material.stand_in.is_none();
    let is_label = material.pattern == Some(Pattern::Carpet) && material.stand_in.is_some();
    material.slots_used() > 0 || (!material.has_plaster && !is_label && (is_laid || is_painted))
}

/// The room's floors and upright walls, on those of the parts that are `wanted`.
pub fn faces_of(world: &World, room: &Room, is_wanted: impl Fn(PartId) -> bool) -> Vec<RoomFace> {
    let bounds = room.bounds();
    let heights = [bounds.mins.y - NEAR / 2.0, ceiling_of(world, room)];
    let around = Aabb::new(bounds.mins - NEAR, (bounds.maxs + NEAR).with_y(heights[1]));
    let mut planes = Vec::<Coplanar>::new();
    world.spatial.triangles_in(
        &around,
        |part| is_fabric(world, part) && is_wanted(part),
        |part, corners @ [a, b, c]| {
            let (normal, doubled_area) = (b - a).cross(c - a).normalize_and_length();
            let is_floor = normal.y.abs() > 0.999 && (a.y - bounds.mins.y).abs() < NEAR;
            if doubled_area < 1e-4 || !(is_floor || normal.y.abs() < 0.02) {
                return;
            }
            let has_it = |own: &Coplanar| {
                corners.iter().all(|at| (at - own.triangles[0][0]).dot(own.normal).abs() < SAME_PLANE)
            };
            match planes.iter_mut().find(|own| has_it(own)) {
                Some(plane) => {
                    plane.triangles.push(corners);
                    plane.parts.extend(Some(part).filter(|part| !plane.parts.contains(part)));
                }
                None => planes.push(Coplanar { normal, triangles: vec![corners], parts: vec![part] }),
            }
        },
    );
    let rooms = world.scene.building.rooms.iter();
    let is_neighbour = |other: &&Room| {
        other.id != room.id
            && other.bounds().intersects(&around.add_half_extents(Vec3::new(NEAR, -2.0 * NEAR, NEAR)))
    };
    let neighbours = Vec::from_iter(rooms.filter(is_neighbour));
    let sides = planes.iter().flat_map(|plane| [plane.normal, -plane.normal].map(|normal| (plane, normal)));
    let faces = sides.filter(|(_, normal)| normal.y > -0.5).filter_map(|(plane, normal)| {
        let on_plane = plane.triangles[0][0];
        let origin = if normal.y > 0.5 { on_plane } else { on_plane.with_y(bounds.mins.y) };
        let frame = FaceFrame::through(origin - normal * (origin - on_plane).dot(normal), normal);
        let extent = extent_among(&frame, room, &neighbours, heights)?;
        let face = region::covered_by(plane.triangles.iter().map(|own| own.map(|at| frame.flatten(at))));
        let mut region = region::tidied(region::common(&region::sealed(face), &extent));
        region.retain(|patch| is_seen(world, &frame, patch));
        (!region.is_empty()).then(|| RoomFace { frame, region, parts: plane.parts.clone() })
    });
    faces.collect()
}

/// The room's share of a plane. It reaches a little beyond the room, but never over a neighbour's share.
fn extent_among(frame: &FaceFrame, room: &Room, neighbours: &[&Room], heights: [f32; 2]) -> Option<Region> {
    let own = Some(frame.extent_of(room, heights)).filter(|own| !own.is_empty())?;
    let overlap = if frame.normal.y > 0.5 { INTO_DOORWAY } else { OVERLAP };
    let mut extent = region::offset(&own, overlap);
    for other in neighbours
        .iter()
        .filter(|other| frame.normal.y < 0.5 || (other.bounds().mins.y - frame.origin.y).abs() < NEAR)
    {
        let theirs = frame.extent_of(other, [other.bounds().mins.y - NEAR / 2.0, other.bounds().maxs.y]);
        // What lies between two rooms, or in both, goes to the smaller.
        let is_theirs = (other.area(), &other.id) < (room.area(), &room.id);
        let taken = match is_theirs && !theirs.is_empty() {
            true => region::joined([region::without(&region::offset(&theirs, overlap), &own), theirs]),
            false => region::without(&theirs, &own),
        };
        extent = region::without(&extent, &taken);
    }
    Some(extent)
}

/// Whether a patch is large enough to be a wall or a floor, and neither faces into a solid nor lies behind another.
fn is_seen(world: &World, frame: &FaceFrame, patch: &Patch) -> bool {
    const MIN_AREA: f32 = 0.04;
    const MIN_SIDE: f32 = 0.3;
    let patch = std::slice::from_ref(patch);
    let [low, high] = region::corners(patch);
    let from = frame.lift(region::middle(patch)) + frame.normal * INTO_ROOM;
    let Some(hit) =
        world.spatial.cast_ray(from, -frame.normal, 2.0 * INTO_ROOM, |part| is_fabric(world, part))
    else {
        return false;
    };
    region::area(patch) > MIN_AREA
        && (high - low).y > MIN_SIDE
        && hit.distance > INTO_ROOM - 2.0 * SAME_PLANE
        && !(hit.is_back && hit.island(&world.scene.building).is_solid)
}

/// A veneer for each plane of a room's floor or walls, or one for all its skirting.
pub fn veneers_in(world: &World, room: &Room, surface: RoomSurface) -> Vec<Model> {
    let is_skirting = surface == RoomSurface::Skirting;
    let (walls, floors): (Vec<_>, Vec<_>) =
        faces_of(world, room, |part| is_skirting || !has_own_finish(world, part))
            .into_iter()
            .partition(RoomFace::is_wall);
    let lifted = |RoomFace { frame, region, .. }: &RoomFace| {
        Vec::from_iter(
            frame.triangles(region).into_iter().map(|own| own.map(|at| at + frame.normal * THICKNESS)),
        )
    };
    let sheets = match surface {
        RoomSurface::Floor => floors.iter().map(lifted).collect(),
        RoomSurface::Walls => walls.iter().map(lifted).collect(),
        RoomSurface::Skirting => {
            vec![walls.iter().flat_map(|wall| skirting(wall, level_of(room, &floors))).collect::<Vec<_>>()]
        }
    };
    sheets.iter().filter_map(|triangles| veneer_of(world, triangles, VeneerLayer::Room)).collect()
}

/// The height of the largest of a room's floors.
pub fn level_of(room: &Room, faces: &[RoomFace]) -> f32 {
    let largest =
        faces.iter().filter(|own| !own.is_wall()).max_by_key(|own| region::area(&own.region).to_bits());
    largest.map_or(room.bounds().mins.y, |floor| floor.frame.origin.y)
}

/// Boards run wherever the wall comes down to the floor.
fn skirting(RoomFace { frame, region, .. }: &RoomFace, floor: f32) -> Vec<[Vec3; 3]> {
    // A board stops short of its wall's end, so that it does not show in a door's frame.
    const SHORT: f32 = 0.001;
    let ([low, high], foot) = (region::corners(region), floor - frame.origin.y);
    let strip = region::rectangle(low.with_y(foot + SKIRTING.y - 0.01), high.with_y(foot + SKIRTING.y));
    let boards = region::common(region, &strip).into_iter().flat_map(|patch| {
        let [left, right] = region::corners(&[patch]).map(|corner| corner.x);
        let profile = [(SKIRTING.x, 0.0), (SKIRTING.x, SKIRTING.y), (0.0, SKIRTING.y), (0.0, 0.0)];
        let [[a, b, c, d], [e, f, g, h]] = [left + SHORT, right - SHORT]
            .map(|x| profile.map(|(out, up)| frame.lift(vec2(x, foot + up)) + frame.normal * out));
        [[a, e, f, b], [b, f, g, c], [a, b, c, d], [e, h, g, f]]
    });
    boards.flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]).collect()
}
