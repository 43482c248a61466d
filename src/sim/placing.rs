//! Takes a piece that is put down to the nearest clear place of the kind that it belongs in. Every length is in metres.

use std::f32::consts::TAU;

use glam::Vec3;

use super::free_space::{has_room, is_empty, square_to_room};
use super::world::World;
use crate::math::{Aabb, BoundingVolume, Pose, horizontal, yaw_of};
use crate::model::PartId;
use crate::spatial_index::RayHit;

/// A piece lands no further than this from where it was put, and a wall is looked for this far off.
const MAX_NUDGE: f32 = 2.5;
const WALL_RANGE: f32 = 6.0;
const STEP: f32 = 0.05;
/// A piece for the floor that is put down this near to a wall turns its back to that, and goes up to it.
const WALL_PULL: f32 = 0.3;
/// A standing piece leaves room for skirting, and failing that for a radiator or a sill.
const WALL_GAPS: [f32; 3] = [0.017, 0.06, 0.14];
const HUNG_GAP: f32 = 0.002;
/// A unit goes this much further than it must, to stand beside another.
const UNIT_PULL: f32 = 0.45;
/// The heights of the tops that things are put on, and what it costs to stand on the floor instead.
const TOPS: std::ops::Range<f32> = 0.3..1.5;
const FLOOR_COST: f32 = 1.2;
/// No larger piece for the floor is left on the top that it was dropped on.
const MAX_SMALL_SIZE: f32 = 0.6;
const RUG_THICKNESS: f32 = 0.03;

/// Where a piece belongs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mount {
    Floor,
    /// On the floor, with its back to a wall.
    Backed,
    /// A backed piece that stands in a row with its like.
    Unit,
    /// Hung on a wall, usually with its underside at this height.
    OnWall(f32),
    /// A unit that hangs on a wall, always with its underside at this height.
    WallUnit(f32),
    /// On a table, a worktop or a shelf.
    OnTop,
    Ceiling,
}

/// A piece that is being put down.
struct Dropped<'a> {
    world: &'a World,
    size: Vec3,
    mount: Mount,
    /// The floor under the place that was pointed at, on the side that it was seen from.
    floor: Vec3,
}

/// A place to try: how far it is from the one that was meant, the piece's foot there, and its yaw.
type Place = (f32, Vec3, f32);

impl Mount {
    /// Whether the piece stays where it is let go.
    pub fn hangs(self) -> bool {
        matches!(self, Self::OnWall(_) | Self::WallUnit(_) | Self::Ceiling)
    }
}

/// Where a piece goes when someone who looks along `view_yaw` puts it on a surface. Gives `None` if nowhere near is clear.
pub fn nearest(world: &World, size: Vec3, mount: Mount, surface: &RayHit, view_yaw: f32) -> Option<Pose> {
    let drop = Dropped { world, size, mount, floor: floor_under(world, surface, view_yaw)? };
    let (yaw, height) = (square_to_room(world, drop.floor, view_yaw), surface.point.y - drop.floor.y);
    let is_on_wall = surface.normal.y.abs() < 0.1 && world.is_building(surface.part);
    let mut places = match mount {
        Mount::Floor => {
            let pulled = drop
                .along_walls(0.0, size.z / 2.0 + WALL_PULL)
                .into_iter()
                .map(|(cost, foot, yaw)| (cost - 2.0 * WALL_PULL - size.z, foot, yaw));
            let is_on_top =
                size.max_element() < MAX_SMALL_SIZE && surface.normal.y > 0.9 && TOPS.contains(&height);
            let tops = if is_on_top { drop.on_tops(surface.point, yaw) } else { Vec::new() };
            pulled
                .filter(|_| !is_on_top && size.y > RUG_THICKNESS)
                .chain(drop.on_floor(yaw, FLOOR_COST))
                .chain(tops)
                .collect()
        }
        Mount::Backed | Mount::Unit => drop.along_walls(0.0, WALL_RANGE),
        Mount::OnWall(usual) if !is_on_wall || size.y > 1.0 => drop.along_walls(usual, WALL_RANGE),
        Mount::OnWall(usual) => {
            let lower = drop
                .along_walls(usual, WALL_RANGE)
                .into_iter()
                .map(|(cost, foot, yaw)| (cost + FLOOR_COST, foot, yaw));
            lower.chain(drop.along_walls((height - size.y / 2.0).max(0.1), WALL_RANGE)).collect()
        }
        Mount::WallUnit(usual) => drop.along_walls(usual, WALL_RANGE),
        Mount::OnTop => {
            drop.on_tops(surface.point, yaw).into_iter().chain(drop.on_floor(yaw, FLOOR_COST)).collect()
        }
        Mount::Ceiling => drop.under_ceiling(yaw),
    };
    places.sort_by(|a, b| a.0.total_cmp(&b.0));
    places.into_iter().find_map(|(_, foot, yaw)| Some(Pose::new(drop.settled(foot, yaw)?, Vec3::Y * yaw)))
}

/// A sill or a worktop is no floor, so the search goes on towards the viewer.
fn floor_under(world: &World, surface: &RayHit, view_yaw: f32) -> Option<Vec3> {
    let (start, back) = (surface.point + surface.normal * STEP, Vec3::Z.rotate_y(view_yaw));
    let back =
        horizontal(surface.normal).try_normalize().filter(|_| surface.normal.y.abs() < 0.5).unwrap_or(back);
    let mut floors = (0..12u8).filter_map(|step| {
        world.spatial.cast_ray(start + back * 0.1 * f32::from(step), Vec3::NEG_Y, 30.0, |part| {
            world.owner(part).is_none()
        })
    });
    let is_floor = |hit: &RayHit| {
        world.scene.building.room_at(hit.point).is_some_and(|room| hit.point.y < room.bounds().mins.y + 0.25)
    };
    floors.clone().find(is_floor).or_else(|| floors.next()).map(|hit| hit.point)
}

/// Level offsets in rings, from none outwards.
fn around(step: f32) -> impl Iterator<Item = Vec3> {
    let radii = std::iter::successors(Some(0.0), move |&radius: &f32| Some(radius + step.max(0.15 * radius)));
    radii.take_while(|&radius| radius < MAX_NUDGE).flat_map(move |radius| {
        let count = (TAU * radius / step).clamp(1.0, 32.0) as usize;
        (0..count).map(move |index| (Vec3::X * radius).rotate_y(TAU * index as f32 / count as f32))
    })
}

impl Dropped<'_> {
    fn on_floor(&self, yaw: f32, cost: f32) -> Vec<Place> {
        around(STEP).map(|offset| (cost + offset.length(), self.floor + offset, yaw)).collect()
    }

    fn under_ceiling(&self, yaw: f32) -> Vec<Place> {
        let ceilings = around(2.0 * STEP).filter_map(|offset| {
            let ceiling = self.ray(self.floor + offset + Vec3::Y * 1.2, Vec3::Y, 12.0)?;
            Some((offset.length(), ceiling.point - Vec3::Y * (self.size.y + HUNG_GAP), yaw))
        });
        ceilings.collect()
    }

    /// A mattress or a cushion is no top, and nor is a sill that the piece overhangs.
    fn on_tops(&self, pointed: Vec3, yaw: f32) -> Vec<Place> {
        let top_at = |at: Vec3| {
            let from = at.with_y((self.floor.y + TOPS.end).max(pointed.y + STEP));
            let hit = self.world.spatial.cast_ray(
                from,
                Vec3::NEG_Y,
                from.y - self.floor.y - TOPS.start,
                |part| self.world.stops_objects(part),
            )?;
            let is_soft = self.world.scene.authored_material_of(hit.part).name == "Fabric";
            let is_bed = crate::words::Words::of(
                self.world.scene.element(self.world.scene.part(hit.part).element).title(),
            )
            .has_any("_bed_ sofa couch mattress");
            (hit.normal.y > 0.99 && !is_soft && !is_bed).then_some(hit.point)
        };
        let places = around(STEP).filter_map(|offset| {
            let foot = top_at(pointed + offset)?;
            let corners = [[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]]
                .map(|[x, z]| (0.35 * self.size * Vec3::new(x, 0.0, z)).rotate_y(yaw));
            let is_borne = corners
                .into_iter()
                .all(|corner| top_at(foot + corner).is_some_and(|own| (own.y - foot.y).abs() < 0.005));
            is_borne.then_some((offset.length(), foot, yaw))
        });
        places.collect()
    }

    /// The places along each wall within `range`, with the piece's underside at this height.
    fn along_walls(&self, height: f32, range: f32) -> Vec<Place> {
        let mut walls = Vec::<(Vec3, Vec3)>::new();
        for (up, turn) in
            [0.2, 1.0, 2.0].into_iter().flat_map(|up| (0..24u8).map(move |turn| (up, f32::from(turn) / 24.0)))
        {
            let hit = self
                .ray(self.floor + Vec3::Y * up, Vec3::X.rotate_y(TAU * turn), range)
                .filter(|hit| hit.normal.y.abs() < 0.05);
            let wall = hit.map(|hit| (hit.point, horizontal(hit.normal).normalize()));
            let is_known = |&(point, normal): &(Vec3, Vec3)| {
                walls.iter().any(|own| own.1.dot(normal) > 0.999 && (own.0 - point).dot(normal).abs() < 0.01)
            };
            walls.extend(wall.filter(|wall| !is_known(wall)));
        }
        let (mut places, gaps) = (Vec::new(), if self.mount.hangs() { &[HUNG_GAP][..] } else { &WALL_GAPS });
        for ((point, normal), gap) in
            walls.into_iter().flat_map(|wall| gaps.iter().map(move |gap| (wall, gap)))
        {
            let (along, yaw) = (Vec3::Y.cross(normal), yaw_of(-normal));
            let middle = self.floor
                + normal * ((point - self.floor).dot(normal) + self.size.z / 2.0 + gap)
                + Vec3::Y * height;
            let steps = (MAX_NUDGE / STEP) as i32;
            let slid = (-steps..=steps).map(|step| (step as f32 * STEP, 0.0));
            let beside = self.neighbours_ends(middle, along).into_iter().map(|offset| (offset, -UNIT_PULL));
            places.extend(slid.chain(beside).map(|(offset, cost)| {
                let foot = middle + along * offset;
                (horizontal(foot - self.floor).length() + cost + 3.0 * gap, foot, yaw)
            }));
        }
        places
    }

    /// How far along its wall a unit must go from `middle` to touch each side of the furniture that is there.
    fn neighbours_ends(&self, middle: Vec3, along: Vec3) -> Vec<f32> {
        let (world, normal) = (self.world, along.cross(Vec3::Y));
        let near = Aabb::from_half_extents(middle, Vec3::splat(MAX_NUDGE));
        let is_unit = matches!(self.mount, Mount::Unit | Mount::WallUnit(_));
        let objects = world
            .spatial
            .parts_in(&near)
            .filter_map(|part| world.owner(part))
            .filter(|&own| is_unit && world.scene.object(own).is_movable());
        let ends = objects.filter_map(|object| {
            let corners = world
                .scene
                .object(object)
                .bounds
                .vertices()
                .map(|corner| world.pose(object) * corner - middle);
            let own =
                crate::math::bounds_of(corners.map(|at| Vec3::new(at.dot(along), at.y, at.dot(normal))));
            let is_in_row = own.mins.z < -self.size.z / 2.0 + 0.2
                && own.maxs.z > -self.size.z / 2.0
                && own.mins.y < 0.1
                && own.maxs.y > 0.3;
            is_in_row.then_some([own.mins.x - self.size.x / 2.0, own.maxs.x + self.size.x / 2.0])
        });
        ends.flatten().collect()
    }

    fn ray(&self, from: Vec3, way: Vec3, range: f32) -> Option<RayHit> {
        self.world.spatial.cast_ray(from, way, range, |part| self.world.owner(part).is_none())
    }

    /// The piece's foot at a place, on any rug that lies there, if the place is clear.
    fn settled(&self, foot: Vec3, yaw: f32) -> Option<Vec3> {
        let Self { world, size, mount, floor } = *self;
        let is_solid = |part: PartId| world.stops_objects(part);
        let is_backed = |up: f32, across: f32| {
            let from = foot + (size * Vec3::new(across, up, 0.0)).rotate_y(yaw);
            let wall = self.ray(
                from,
                Vec3::NEG_Z.rotate_y(yaw),
                size.z / 2.0 + if mount.hangs() { 0.02 } else { 0.4 },
            );
            wall.is_some_and(|wall| !mount.hangs() || world.scene.material_of(wall.part).is_opaque())
        };
        let own = Aabb::from_half_extents(Vec3::ZERO, size / 2.0)
            .transform_by(&Pose::new(foot + Vec3::Y * size.y / 2.0, Vec3::Y * yaw));
        let is_in_doorway = world.scene.building.door_leaves().any(|leaf| {
            [0.5, -0.5].into_iter().any(|out| {
                own.loosened(0.2)
                    .contains_local_point((leaf.sill() + leaf.normal() * out).with_y(own.center().y))
            }) && (leaf.hinge.y - floor.y).abs() < 0.5
        });
        let is_in_sight = || {
            world.spatial.is_clear(
                floor + Vec3::Y,
                (foot + Vec3::Y * size.y / 2.0).max(foot.with_y(floor.y + 1.0)),
                |part| world.owner(part).is_none(),
            )
        };
        let fits = match mount {
            // Only the rose touches a sloping ceiling.
            Mount::Ceiling => {
                is_in_sight()
                    && is_empty(
                        world,
                        foot,
                        size.with_y((size.y - size.x / 2.0).max(size.y / 4.0)),
                        yaw,
                        is_solid,
                    )
            }
            Mount::OnWall(_) | Mount::WallUnit(_) => {
                [[0.05, 0.45], [0.05, -0.45], [0.95, 0.45], [0.95, -0.45]]
                    .iter()
                    .all(|&[up, across]| is_backed(up, across) || size.y > 1.6 && up < 0.5)
                    && is_in_sight()
                    && is_empty(world, foot, size, yaw, is_solid)
            }
            _ if size.y < RUG_THICKNESS => {
                is_in_sight()
                    && is_empty(world, foot + Vec3::Y * 0.02, size, yaw, |part| world.owner(part).is_none())
            }
            Mount::Backed | Mount::Unit => {
                !is_in_doorway
                    && [0.4, -0.4].iter().all(|&across| is_backed(0.15, across))
                    && has_room(world, floor, foot, size, yaw)
            }
            Mount::Floor | Mount::OnTop => {
                !is_in_doorway && has_room(world, floor.with_y(foot.y), foot, size, yaw)
            }
        };
        let rug = || {
            world
                .spatial
                .cast_ray(foot + Vec3::Y * RUG_THICKNESS, Vec3::NEG_Y, RUG_THICKNESS, is_solid)
                .filter(|_| !mount.hangs() && size.y > RUG_THICKNESS)
        };
        fits.then(|| rug().map_or(foot, |rug| rug.point))
    }
}
