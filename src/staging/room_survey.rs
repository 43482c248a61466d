//! What a room offers and forbids: its walls, windows, ways in, stairs and fittings.

use std::f32::consts::FRAC_PI_2;

use glam::{Vec2, Vec3, Vec3Swizzles, vec2, vec3};

use super::fittings::{self, Fitting};
use super::walkways::Walkways;
use crate::arrange::room_faces::{self, RoomFace};
use crate::math::{Aabb, BoundingVolume, Polygon, clip, on_ground};
use crate::model::{AlphaMode, DoorLeaf, LeafMotion, PartId, Room};
use crate::region::{self, Region};
use crate::remodel::shape::Zone;
use crate::sim::World;

/// What is between these heights is in a walker's way.
const IN_THE_WAY: [f32; 2] = [0.06, 1.8];
/// So much floor stays clear before a door that swings away or slides, before an open side, and at a stair's end.
const BEFORE_DOOR: f32 = 0.6;
const BEFORE_OPEN_SIDE: f32 = 0.35;
const BEFORE_STAIR: f32 = 0.85;
/// An opening that is narrower than this is a doorway.
const WIDEST_DOORWAY: f32 = 1.9;
const DOOR_HEIGHT: f32 = 2.12;
/// A pane lies at most this far behind the room's side, and its frame reaches this far round it.
const REVEAL: f32 = 0.7;
const FRAME: f32 = 0.07;

pub struct RoomSurvey<'a> {
    pub world: &'a World,
    pub room: &'a Room,
    /// The box round the room, square to its walls. Its foot is on the finished floor.
    pub zone: Zone,
    pub outline: Region,
    pub walls: Vec<RoomFace>,
    pub floors: Vec<RoomFace>,
    /// Each window is a flat box on the room's side, whose normal points into the room.
    pub windows: Vec<Window>,
    /// The floor before each door, open side and stair, which stays clear and must be reached.
    pub ways: Vec<Zone>,
    /// Other space that stays clear, such as a stair's own.
    pub kept_clear: Vec<Zone>,
    pub fittings: Vec<Fitting>,
    pub walkways: Walkways,
}

pub struct Window {
    pub zone: Zone,
    pub looks_outside: bool,
}

impl<'a> RoomSurvey<'a> {
    /// Gives `None` for a room with no floor to speak of.
    pub fn of(world: &'a World, room: &'a Room) -> Option<Self> {
        let (bounds, faces) = (room.bounds(), room_faces::faces_of(world, room, |_| true));
        let level = room_faces::level_of(room, &faces);
        let is_within = |other: &&Room| {
            (other.area(), &other.id) < (room.area(), &room.id)
                && (other.bounds().mins.y - bounds.mins.y).abs() < 1.0
                && other.bounds().intersects(&bounds)
        };
        let others =
            world.scene.building.rooms.iter().filter(is_within).flat_map(|other| other.floor.iter().copied());
        let outline = region::without(
            &region::sealed(region::seen_from_above(room.floor.iter().copied())),
            &region::seen_from_above(others),
        );
        let outline = Some(region::tidied(outline)).filter(|own| region::area(own) > 0.5)?;
        let (walls, floors): (Vec<_>, Vec<_>) = faces.into_iter().partition(RoomFace::is_wall);
        let (from, to) = region::sides(&outline).max_by_key(|(a, b)| a.distance(*b).to_bits())?;
        // The room's axes are those that most of its walls are square to.
        let support = |own: &&RoomFace| {
            let square = walls
                .iter()
                .filter(|other| !(0.02..0.9998).contains(&other.frame.normal.dot(own.frame.normal).abs()));
            (square.map(|own| region::area(&own.region)).sum::<f32>() + region::area(&own.region) / 100.0)
                .to_bits()
        };
        let along =
            walls.iter().max_by_key(support).map_or(on_ground(to - from).normalize(), |own| own.frame.along);
        let corners = region::sides(&outline)
            .flat_map(|(own, _)| [level, bounds.maxs.y.max(level + 1.0)].map(|y| on_ground(own).with_y(y)));
        let zone = Zone::around(along, corners);

        let around = Aabb::new(bounds.mins.with_y(level - 0.3), bounds.maxs.with_y(level + IN_THE_WAY[1]))
            .add_half_extents(vec3(REVEAL, 0.0, REVEAL));
        let class_of = |part: PartId| world.scene.element(world.scene.part(part).element).plain_class();
        let (mut ground, mut obstacles, mut panes, mut treads) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        world.spatial.triangles_in(
            &around.add_half_extents(Vec3::Y),
            |part| world.stops_rays(part),
            |part, corners @ [a, b, c]| {
                let (normal, doubled_area) = (b - a).cross(c - a).normalize_and_length();
                let (is_fixed, rise) = (world.owner(part).is_none(), (a.y - level).abs());
                if is_fixed && normal.y.abs() > 0.95 && rise < IN_THE_WAY[0] {
                    ground.push(corners);
                } else if is_fixed
                    && normal.y > 0.95
                    && rise < 0.3
                    && doubled_area > 0.1
                    && (class_of(part).contains("Stair") || class_of(part) == "Element")
                {
                    treads.push(corners);
                }
                if world.scene.material_of(part).alpha == AlphaMode::Blend
                    && world.movable(part).is_none()
                    && doubled_area > 0.01
                {
                    panes.push((corners, normal));
                }
                let slice =
                    clip(&clip(&Polygon::from_iter(corners), |at| at.y - level - IN_THE_WAY[0]), |at| {
                        level + IN_THE_WAY[1] - at.y
                    });
                obstacles.extend(Some(slice).filter(|own| {
                    own.len() > 1 && !world.owner(part).is_some_and(|own| world.scene.object(own).is_door())
                }));
            },
        );
        let walkways = Walkways::new(&zone, &outline, &ground, &obstacles);

        let standing = |own: Zone| own.spanning(1, [level, level + DOOR_HEIGHT]);
        let leaves = world.scene.building.door_leaves().filter(|leaf| {
            (leaf.hinge.y - level).abs() < 0.5 && around.loosened(1.0).contains_local_point(leaf.sill())
        });
        let mut ways = Vec::from_iter(leaves.map(|leaf| standing(swing_of(&leaf))));
        ways.extend(open_sides(&outline, &walkways).into_iter().map(standing));
        ways.extend(
            treads.into_iter().map(|own| standing(Zone::around(along, own).grown(Vec3::splat(BEFORE_STAIR)))),
        );
        let mut kept_clear = Vec::new();
        for part in world
            .spatial
            .parts_in(&around.add_half_extents(Vec3::Y * 0.5))
            .filter(|&part| world.owner(part).is_none())
        {
            let (mesh, transform) = world.spatial.placed_mesh(part);
            let own = || Zone::around(along, mesh.points(transform));
            match class_of(part) {
                class if class.contains("Stair") || class.contains("Ramp") => {
                    kept_clear.push(own().grown(vec3(0.02, 1.0, 0.02)))
                }
                "Door" | "DoorFrame" if own().size().y > 1.7 && own().size().xz().max_element() < 3.0 => {
                    let through = if own().size().x > own().size().z { Vec3::Z } else { Vec3::X };
                    kept_clear.push(own().grown(through * BEFORE_DOOR * 0.8));
                }
                _ => {}
            }
        }
        let windows =
            region::sides(&outline).flat_map(|side| windows_in(world, side, &panes, level)).collect();
        Some(Self {
            world,
            room,
            zone,
            walls,
            floors,
            windows,
            ways,
            kept_clear,
            fittings: fittings::in_room(world, room, along),
            walkways,
            outline,
        })
    }

    pub fn level(&self) -> f32 {
        self.zone.bounds.mins.y
    }

    pub fn area(&self) -> f32 {
        region::area(&self.outline)
    }

    /// The height of the ceiling over a point, from the floor.
    pub fn ceiling_over(&self, point: Vec3) -> Option<f32> {
        const FROM: f32 = 1.3;
        let hit = self.world.spatial.cast_ray(point.with_y(self.level() + FROM), Vec3::Y, 7.0, |part| {
            self.world.owner(part).is_none()
        })?;
        self.world.scene.material_of(hit.part).is_opaque().then_some(FROM + hit.distance)
    }

    /// The wall that a box's back lies on, if it is solid behind all of the box's width between two heights.
    pub fn wall_behind(&self, zone: &Zone, within: f32, heights: [f32; 2]) -> Option<&RoomFace> {
        let back = zone.centre() - zone.normal() * zone.size().z / 2.0;
        let mut near = self.walls.iter().filter(|wall| {
            wall.frame.normal.dot(zone.normal()) > 0.999
                && (-0.005..within).contains(&(back - wall.frame.origin).dot(zone.normal()))
        });
        near.find(|wall| {
            let (middle, count) =
                (wall.frame.flatten(back.with_y(self.level())), (zone.size().x / 0.2).ceil());
            let across =
                (0..=count as usize).map(|step| (step as f32 / count - 0.5) * (zone.size().x - 0.01));
            across
                .flat_map(|x| {
                    [heights[0], heights[0].midpoint(heights[1]), heights[1]].map(|y| middle + vec2(x, y))
                })
                .all(|at| region::contains(&wall.region, at))
        })
    }
}

/// The floor that a leaf sweeps, and that its user stands on.
fn swing_of(leaf: &DoorLeaf) -> Zone {
    let (width, zone) = (leaf.span.length(), Zone::on_line(leaf.hinge, leaf.hinge + leaf.span, 0.0, 1.0));
    let depth_on = |side: f32| {
        let sweeps = |turn: f32| leaf.span.rotate_y(turn * FRAC_PI_2).dot(zone.normal() * side) > 0.0;
        let is_swept = match leaf.motion {
            LeafMotion::SwingsEitherWay => true,
            LeafMotion::SwingsClockwise => sweeps(-1.0),
            LeafMotion::SwingsAnticlockwise => sweeps(1.0),
            LeafMotion::StandsOpen | LeafMotion::Slides | LeafMotion::Lifts => false,
        };
        if is_swept { width.max(BEFORE_DOOR) + 0.04 } else { BEFORE_DOOR + 0.1 }
    };
    let middle = zone.bounds.center().z;
    zone.spanning(2, [middle - depth_on(-1.0), middle + depth_on(1.0)]).grown(Vec3::X * 0.03)
}

/// The floor inside each stretch of the room's outline that can be walked across.
fn open_sides(outline: &Region, walkways: &Walkways) -> Vec<Zone> {
    const STEP: f32 = 0.05;
    let mut zones = Vec::new();
    for (from, to) in region::sides(outline) {
        let (count, inwards) = ((from.distance(to) / STEP).ceil(), (to - from).perp().normalize());
        let at = |step: usize| from.lerp(to, step as f32 / count);
        let is_open = |step: usize| {
            (-8..=3i8).all(|depth| {
                walkways.clearance_at(on_ground(at(step) + inwards * STEP * f32::from(depth))) > 0.0
            })
        };
        let steps = Vec::from_iter((0..=count as usize).filter(|&step| is_open(step)));
        for run in steps.chunk_by(|a, b| a + 1 == *b) {
            let [a, b] = [run[0], run[run.len() - 1]].map(at);
            let depth = if a.distance(b) < WIDEST_DOORWAY { BEFORE_DOOR } else { BEFORE_OPEN_SIDE };
            let corners = [a, b, a + inwards * depth].map(on_ground);
            zones.extend(
                (a.distance(b) > 0.45).then(|| Zone::around(on_ground(to - from).normalize(), corners)),
            );
        }
    }
    zones
}

/// Panes with only a mullion between them are one window.
fn windows_in(
    world: &World,
    (from, to): (Vec2, Vec2),
    panes: &[([Vec3; 3], Vec3)],
    level: f32,
) -> Vec<Window> {
    const MULLION: f32 = 0.25;
    let side = Zone::around(on_ground(to - from).normalize_or(Vec3::X), [from, to].map(on_ground));
    let is_behind = |own: &Aabb| {
        (-REVEAL..0.1).contains(&(own.center().z - side.bounds.mins.z))
            && own.maxs.x > side.bounds.mins.x + 0.1
            && own.mins.x < side.bounds.maxs.x - 0.1
    };
    let parallel = panes.iter().filter(|(_, normal)| normal.dot(side.normal()).abs() > 0.95);
    let mut boxes = Vec::from_iter(
        parallel
            .map(|&(corners, _)| side.measure(corners))
            .filter(|own| is_behind(own) && own.maxs.y > level + 0.3 && own.mins.y < level + 2.3),
    );
    boxes.sort_by(|a, b| a.mins.x.total_cmp(&b.mins.x));
    boxes.dedup_by(|next, merged| {
        (next.mins.x < merged.maxs.x + MULLION).then(|| merged.merge(next)).is_some()
    });
    let windows = boxes.into_iter().map(|own| {
        let across =
            [(own.mins.x - FRAME).max(side.bounds.mins.x), (own.maxs.x + FRAME).min(side.bounds.maxs.x)];
        let zone =
            side.spanning(0, across).spanning(1, [(own.mins.y - FRAME).max(level), own.maxs.y + FRAME]);
        Window {
            zone,
            looks_outside: world
                .scene
                .building
                .room_at(zone.centre() - zone.normal() * (REVEAL + 0.2))
                .is_none(),
        }
    });
    windows.collect()
}
