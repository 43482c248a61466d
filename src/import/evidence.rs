//! Measures what a building has, at any scale and with either axis up: rooms, doorways and stairs.

use std::f32::consts::TAU;

use glam::Vec3;
use rustc_hash::FxHashMap;

use crate::math::{Aabb, quantile, transform_bounds};
use crate::model::{Model, PartId};
use crate::spatial_index::{RayHit, SpatialIndex};

/// Of a large scene, only this much round its middle is looked at.
const MOST_PARTS: usize = 3000;
const MOST_FACES_A_MESH: usize = 4000;
const MOST_FACES: usize = 150_000;
const DIRECTIONS: usize = 8;

pub struct Face {
    pub corners: [Vec3; 3],
    pub normal: Vec3,
    pub area: f32,
    /// Round the connected piece that it belongs to.
    pub piece: Aabb,
}

/// A place on a floor, with walls round it.
pub struct Spot {
    pub floor: RayHit,
    /// To the ceiling, or else to the top of the walls.
    pub height: f32,
    pub is_roofed: bool,
    /// From wall to wall, the shortest way.
    pub width: f32,
    /// It sees only the backs of one piece's faces, as from inside a block.
    pub is_buried: bool,
}

pub struct Evidence<'a> {
    scene: &'a Model,
    space: &'a SpatialIndex,
    counts: &'a dyn Fn(PartId) -> bool,
    core: Aabb,
    pub faces: Vec<Face>,
    pub pieces: Vec<Aabb>,
}

impl Face {
    pub fn centre(&self) -> Vec3 {
        self.corners.iter().sum::<Vec3>() / 3.0
    }
}

impl<'a> Evidence<'a> {
    /// Faces come from the parts `in_core`, and rays meet those that `counts`.
    pub fn gather(
        scene: &'a Model,
        space: &'a SpatialIndex,
        core: Aabb,
        in_core: impl Fn(PartId) -> bool,
        counts: &'a dyn Fn(PartId) -> bool,
    ) -> Self {
        let distance = |&part: &PartId| {
            let bounds = scene.parts[part].bounds;
            core.center().clamp(bounds.mins, bounds.maxs).distance(core.center())
        };
        let mut parts: Vec<_> = (0..scene.parts.len()).filter(|&part| in_core(part)).collect();
        parts.sort_by_cached_key(|part| distance(part).to_bits());
        let (mut faces, mut pieces, mut largest) = (Vec::new(), Vec::new(), FxHashMap::default());
        for part in parts.into_iter().take(MOST_PARTS).map(|part| &scene.parts[part]) {
            if faces.len() >= MOST_FACES {
                break;
            }
            let mesh = &scene.meshes[part.mesh];
            let triangles = largest.entry(part.mesh).or_insert_with(|| {
                let mut all: Vec<_> = (0..mesh.triangles.len()).collect();
                all.sort_by_cached_key(|&i| std::cmp::Reverse(mesh.area(i).to_bits()));
                all.truncate(MOST_FACES_A_MESH);
                all
            });
            let placed = |bounds| transform_bounds(bounds, &part.transform);
            pieces.extend(mesh.islands.iter().take(MOST_FACES_A_MESH).map(|piece| placed(&piece.bounds)));
            faces.extend(triangles.iter().filter_map(|&i| {
                let corners @ [a, b, c] = mesh.corners_at(i, &part.transform);
                let (normal, twice) = (b - a).cross(c - a).normalize_and_length();
                let piece = placed(&mesh.islands[mesh.island_of(i)].bounds);
                (twice > 0.0 && twice.is_finite()).then_some(Face {
                    corners,
                    normal,
                    area: twice / 2.0,
                    piece,
                })
            }));
        }
        Self { scene, space, counts, core, faces, pieces }
    }

    /// Those of `tries` places beside a wall that are in a room.
    pub fn spots(&self, up: Vec3, tries: usize) -> Vec<Spot> {
        let walls: Vec<_> = self.faces.iter().filter(|face| face.normal.dot(up).abs() < 0.2).collect();
        let so_far = walls.iter().scan(0.0, |sum, wall| {
            *sum += wall.area;
            Some(*sum)
        });
        let so_far: Vec<f32> = so_far.collect();
        let mut random = fastrand::Rng::with_seed(1);
        let spots = (0..tries).filter_map(|i| {
            let wanted = so_far.last()? * (i as f32 + 0.5) / tries as f32;
            let wall = walls.get(so_far.partition_point(|&sum| sum < wanted))?;
            let ([a, b, c], (u, v)) = (wall.corners, (random.f32().sqrt(), random.f32()));
            let out = wall.piece.extents().dot(up) * (0.05 + 0.55 * random.f32());
            self.spot(a.lerp(b.lerp(c, v), u) + wall.normal * if random.bool() { out } else { -out }, up)
        });
        spots.collect()
    }

    fn spot(&self, point: Vec3, up: Vec3) -> Option<Spot> {
        let floor = self.ray(point, -up, f32::MAX).filter(|hit| hit.normal.dot(up) > 0.95)?;
        let ceiling = self.ray(point, up, f32::MAX);
        let level = floor.point.dot(up);
        let height = ceiling.map_or(self.core.maxs.dot(up), |hit| hit.point.dot(up)) - level;
        let eye = floor.point + up * height * if ceiling.is_some() { 0.5 } else { 0.25 };
        let across = up.cross(Vec3::X);
        let around: [_; DIRECTIONS] = std::array::from_fn(|i| {
            let (sin, cos) = (TAU * i as f32 / DIRECTIONS as f32 + 0.1).sin_cos();
            self.ray(eye, Vec3::X * cos + across * sin, f32::MAX).filter(|hit| hit.normal.dot(up).abs() < 0.3)
        });
        let walls = || around.iter().flatten();
        if walls().count() < 5 || height <= 0.0 {
            return None;
        }
        let piece = |hit: &RayHit| {
            let mesh = &self.scene.meshes[self.scene.parts[hit.part].mesh];
            (hit.part, &mesh.islands[mesh.island_of(hit.triangle)])
        };
        let top = |hit| {
            let (part, piece) = piece(hit);
            transform_bounds(&piece.bounds, &self.scene.parts[part].transform).maxs.dot(up) - level
        };
        let span = |i: usize| Some(around[i]?.distance + around[i + DIRECTIONS / 2]?.distance);
        Some(Spot {
            floor,
            height: if ceiling.is_some() { height } else { quantile(walls().map(top), 0.7)? },
            is_roofed: ceiling.is_some(),
            width: (0..DIRECTIONS / 2).filter_map(span).reduce(f32::min)?,
            is_buried: walls().chain(&ceiling).all(|hit| hit.is_back && piece(hit) == piece(&floor)),
        })
    }

    /// The heights of openings that are shaped like a doorway, and have the same floor on both sides.
    pub fn doorways(&self, up: Vec3, room_height: f32) -> Vec<f32> {
        let heights = self.level_faces(up).filter_map(|face| {
            let [a, b, c] = face.corners;
            let mut edges = [b - a, c - b, a - c];
            edges.sort_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
            let (along, width) = edges[1].normalize_and_length();
            let (through, depth) = (along.cross(up), 2.0 * face.area / width);
            let middle = face.centre() - up * width * 0.1;
            let height = self.ray(middle, -up, 4.0 * width)?.distance + width * 0.1;
            let is_shaped = depth < 0.5 * width && (1.4..3.6).contains(&(height / width));
            let waist = face.centre() - up * height / 2.0;
            let has_jamb = |way: f32| self.ray(waist, along * way, 0.75 * width).is_some();
            let has_floor = |way: f32| {
                let beside = waist + through * way * (depth + 0.1 * height);
                let floor = self.ray(beside, -up, height).map(|hit| hit.distance / height);
                floor.is_some_and(|share| (0.48..0.53).contains(&share))
                    && self.ray(beside, through * way, 0.3 * height).is_none()
            };
            (is_shaped
                && height > 0.25 * room_height
                && [-1.0, 1.0].iter().all(|&w| has_jamb(w) && has_floor(w)))
            .then_some(height)
        });
        heights.collect()
    }

    /// The rise of the longest run of evenly spaced treads.
    pub fn stair_rise(&self, up: Vec3, room_height: f32) -> Option<f32> {
        const FEWEST_STEPS: usize = 7;
        let hair = room_height / 1000.0;
        let is_tread = |face: &&Face| {
            (0.0004..0.06).contains(&(face.area / room_height.powi(2)))
                && self.ray(face.centre() + up * hair, up, room_height / 4.0).is_none()
        };
        let mut levels: Vec<_> = self.level_faces(up).filter(is_tread).map(|f| f.centre().dot(up)).collect();
        levels.sort_by(f32::total_cmp);
        levels.dedup_by(|a, b| *a - *b < hair);
        levels.truncate(300);
        let is_level = |height: f32| {
            let next = levels.get(levels.partition_point(|&level| level < height - hair));
            next.is_some_and(|&level| level < height + hair)
        };
        let pairs = levels.iter().flat_map(|&low| levels.iter().map(move |&high| (low, high - low)));
        let runs = pairs
            .filter(|(_, rise)| (0.012..0.125).contains(&(rise / room_height)))
            .map(|(low, rise)| ((0..).take_while(|&step| is_level(low + rise * step as f32)).count(), rise));
        runs.filter(|(steps, _)| *steps >= FEWEST_STEPS).max_by_key(|(steps, _)| *steps).map(|(_, rise)| rise)
    }

    /// The heights of the pieces that stand on a surface. Those that hang from one count as negative.
    pub fn standing(&self, up: Vec3) -> Vec<f32> {
        let size = self.core.extents().length();
        let small = self.pieces.iter().filter(|piece| piece.extents().length() < size / 3.0);
        let step = small.clone().count().div_ceil(400).max(1);
        let ends = small.step_by(step).flat_map(|piece| [(piece, 1.0), (piece, -1.0)]);
        let heights = ends.filter_map(|(piece, way)| {
            let (height, reach) = (piece.extents().dot(up), piece.extents().length());
            let gap = (0.02 * height).max(2e-5 * size);
            let sole = piece.center() - up * way * (height / 2.0 - gap);
            // Beside it, so that what is found is wider than it is.
            let is_borne = |side: Vec3| {
                let beside = sole + side * (piece.half_extents().dot(side.abs()) + 0.1 * reach);
                self.ray(beside, -up * way, 2.0 * gap).is_some()
            };
            let across = up.cross(Vec3::X);
            let borne = [Vec3::X, Vec3::NEG_X, across, -across].into_iter().filter(|&side| is_borne(side));
            (height > 0.3 * reach && borne.count() >= 3).then_some(height * way)
        });
        heights.collect()
    }

    fn level_faces(&self, up: Vec3) -> impl Iterator<Item = &Face> {
        self.faces.iter().filter(move |face| face.normal.dot(up).abs() > 0.999).take(20_000)
    }

    fn ray(&self, from: Vec3, direction: Vec3, range: f32) -> Option<RayHit> {
        self.space.cast_ray(from, direction, range, self.counts)
    }
}
