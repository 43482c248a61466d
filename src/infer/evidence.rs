//! Measures what a building has, at any scale and with either axis up: rooms, doorways and stairs.
//!
//! The unit may not be known yet, so every threshold here is a ratio, and none is a length.

use std::f32::consts::TAU;
use std::ops::Range;

use glam::Vec3;
use rustc_hash::FxHashMap;

use crate::math::{Aabb, quantile, transform_bounds};
use crate::model::{Model, PartId};
use crate::spatial_index::{RayHit, SpatialIndex};

/// Only this many parts round the middle of a large model are looked at.
const MAX_PARTS: usize = 3000;
const MAX_FACES_PER_MESH: usize = 4000;
const MAX_FACES: usize = 150_000;
const MAX_LEVEL_FACES: usize = 20_000;
/// The most islands that are tested for standing on something.
pub const MAX_STANDING_TESTS: usize = 400;

/// One triangle of the building, as placed.
pub struct Face {
    corners: [Vec3; 3],
    pub normal: Vec3,
    pub area: f32,
    /// The bounds of the island that the face belongs to.
    island_bounds: Aabb,
}

/// A place on a floor, with walls round it.
pub struct RoomSample {
    pub floor: RayHit,
    /// The height to the ceiling, or else to the top of the walls.
    pub height: f32,
    pub is_roofed: bool,
    /// The width from wall to wall, the shortest way.
    pub width: f32,
    /// The sample sees only the backs of one island's faces, as from inside a block.
    pub is_buried: bool,
}

/// A sample of a building's largest faces and its islands, and the means to cast rays from them.
pub struct Evidence<'a> {
    model: &'a Model,
    spatial: &'a SpatialIndex,
    stops_rays: &'a dyn Fn(PartId) -> bool,
    pub building_bounds: Aabb,
    pub faces: Vec<Face>,
    pub island_bounds: Vec<Aabb>,
}

impl Face {
    fn centre(&self) -> Vec3 {
        self.corners.iter().sum::<Vec3>() / 3.0
    }
}

impl<'a> Evidence<'a> {
    pub fn gather(
        model: &'a Model,
        spatial: &'a SpatialIndex,
        building_bounds: Aabb,
        is_in_building: impl Fn(PartId) -> bool,
        stops_rays: &'a dyn Fn(PartId) -> bool,
    ) -> Self {
        let middle = building_bounds.center();
        let distance = |&part: &PartId| {
            let bounds = model.parts[part].bounds;
            middle.clamp(bounds.mins, bounds.maxs).distance(middle)
        };
        let mut parts: Vec<_> = (0..model.parts.len()).filter(|&part| is_in_building(part)).collect();
        parts.sort_by_cached_key(|part| distance(part).to_bits());
        let (mut faces, mut island_bounds, mut largest_triangles) =
            (Vec::new(), Vec::new(), FxHashMap::default());
        for part in parts.into_iter().take(MAX_PARTS).map(|part| &model.parts[part]) {
            if faces.len() >= MAX_FACES {
                break;
            }
            let mesh = &model.meshes[part.mesh];
            let triangles = largest_triangles.entry(part.mesh).or_insert_with(|| {
                let mut all: Vec<_> = (0..mesh.triangles.len()).collect();
                all.sort_by_cached_key(|&i| std::cmp::Reverse(mesh.area(i).to_bits()));
                all.truncate(MAX_FACES_PER_MESH);
                all
            });
            let placed = |bounds| transform_bounds(bounds, &part.transform);
            island_bounds
                .extend(mesh.islands.iter().take(MAX_FACES_PER_MESH).map(|island| placed(&island.bounds)));
            faces.extend(triangles.iter().filter_map(|&i| {
                let corners @ [a, b, c] = mesh.corners_at(i, &part.transform);
                let (normal, twice_area) = (b - a).cross(c - a).normalize_and_length();
                let island_bounds = placed(&mesh.islands[mesh.island_of(i)].bounds);
                let face = Face { corners, normal, area: twice_area / 2.0, island_bounds };
                (twice_area > 0.0 && twice_area.is_finite()).then_some(face)
            }));
        }
        Self { model, spatial, stops_rays, building_bounds, faces, island_bounds }
    }

    /// Tries this many places beside the walls, spread by the walls' area, and returns those that are in a room.
    pub fn room_samples(&self, up: Vec3, tries: usize) -> Vec<RoomSample> {
        const MAX_WALL_LEAN: f32 = 0.2;
        // How far out from a wall a place is, as a share of that wall's height.
        const MIN_OFFSET: f32 = 0.05;
        const OFFSET_SPREAD: f32 = 0.55;
        let walls: Vec<_> =
            self.faces.iter().filter(|face| face.normal.dot(up).abs() < MAX_WALL_LEAN).collect();
        let cumulative_area = walls.iter().scan(0.0, |sum, wall| {
            *sum += wall.area;
            Some(*sum)
        });
        let cumulative_area: Vec<f32> = cumulative_area.collect();
        let mut random = fastrand::Rng::with_seed(1);
        let samples = (0..tries).filter_map(|i| {
            let area = cumulative_area.last()? * (i as f32 + 0.5) / tries as f32;
            let wall = walls.get(cumulative_area.partition_point(|&sum| sum < area))?;
            let ([a, b, c], (u, v)) = (wall.corners, (random.f32().sqrt(), random.f32()));
            let offset = wall.island_bounds.extents().dot(up) * (MIN_OFFSET + OFFSET_SPREAD * random.f32());
            let offset = if random.bool() { offset } else { -offset };
            self.room_at(a.lerp(b.lerp(c, v), u) + wall.normal * offset, up)
        });
        samples.collect()
    }

    fn room_at(&self, point: Vec3, up: Vec3) -> Option<RoomSample> {
        const MIN_FLOOR_COSINE: f32 = 0.95;
        const MAX_WALL_LEAN: f32 = 0.3;
        // Rays go out this many ways, and enough of them must meet a wall.
        const DIRECTIONS: usize = 8;
        const MIN_WALLS: usize = 5;
        // This turn, in radians, keeps the rays from running along walls.
        const SKEW: f32 = 0.1;
        let floor = self.ray(point, -up, f32::MAX).filter(|hit| hit.normal.dot(up) > MIN_FLOOR_COSINE)?;
        let ceiling = self.ray(point, up, f32::MAX);
        let level = floor.point.dot(up);
        let height = ceiling.map_or(self.building_bounds.maxs.dot(up), |hit| hit.point.dot(up)) - level;
        // With no ceiling, `height` is that of the whole building, and these walls may be much lower.
        let eye = floor.point + up * height * if ceiling.is_some() { 0.5 } else { 0.25 };
        let across = up.cross(Vec3::X);
        let around: [_; DIRECTIONS] = std::array::from_fn(|i| {
            let (sin, cos) = (TAU * i as f32 / DIRECTIONS as f32 + SKEW).sin_cos();
            self.ray(eye, Vec3::X * cos + across * sin, f32::MAX)
                .filter(|hit| hit.normal.dot(up).abs() < MAX_WALL_LEAN)
        });
        let walls = || around.iter().flatten();
        if walls().count() < MIN_WALLS || height <= 0.0 {
            return None;
        }
        let island_at = |hit: &RayHit| (hit.part, hit.island(self.model));
        let wall_height = |hit| {
            let (part, island) = island_at(hit);
            transform_bounds(&island.bounds, &self.model.parts[part].transform).maxs.dot(up) - level
        };
        let span = |i: usize| Some(around[i]?.distance + around[i + DIRECTIONS / 2]?.distance);
        Some(RoomSample {
            floor,
            // The quantile is above the median, since some of what the rays meet is furniture.
            height: if ceiling.is_some() { height } else { quantile(walls().map(wall_height), 0.7)? },
            is_roofed: ceiling.is_some(),
            width: (0..DIRECTIONS / 2).filter_map(span).reduce(f32::min)?,
            is_buried: walls().chain(&ceiling).all(|hit| hit.is_back && island_at(hit) == island_at(&floor)),
        })
    }

    /// The heights of openings that are shaped like a doorway, and have the same floor on both sides. Each level face
    /// is tried as half of the underside of a lintel.
    pub fn doorway_heights(&self, up: Vec3, room_height: f32) -> Vec<f32> {
        // These limits are shares of the opening's width.
        const HEIGHT: Range<f32> = 1.4..3.6;
        const MAX_DEPTH: f32 = 0.5;
        const MAX_TO_JAMB: f32 = 0.75;
        // These limits are shares of the opening's height, from half way up.
        const TO_FLOOR: Range<f32> = 0.48..0.53;
        const MIN_PASSAGE: f32 = 0.3;
        // Rays start this share of the opening's size clear of it.
        const CLEARANCE: f32 = 0.1;
        const MIN_SHARE_OF_ROOM: f32 = 0.25;
        let heights = self.level_faces(up).filter_map(|face| {
            let [a, b, c] = face.corners;
            let mut edges = [b - a, c - b, a - c];
            edges.sort_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
            let (along, width) = edges[1].normalize_and_length();
            let (through, depth) = (along.cross(up), 2.0 * face.area / width);
            let under_lintel = face.centre() - up * width * CLEARANCE;
            let height = self.ray(under_lintel, -up, 4.0 * width)?.distance + width * CLEARANCE;
            let is_shaped = depth < MAX_DEPTH * width && HEIGHT.contains(&(height / width));
            let middle = face.centre() - up * height / 2.0;
            let has_jamb = |side: f32| self.ray(middle, along * side, MAX_TO_JAMB * width).is_some();
            let has_passage = |side: f32| {
                let beside = middle + through * side * (depth + CLEARANCE * height);
                self.ray(beside, -up, height)
                    .is_some_and(|floor| TO_FLOOR.contains(&(floor.distance / height)))
                    && self.ray(beside, through * side, MIN_PASSAGE * height).is_none()
            };
            let is_doorway = is_shaped
                && height > MIN_SHARE_OF_ROOM * room_height
                && [-1.0, 1.0].into_iter().all(|side| has_jamb(side) && has_passage(side));
            is_doorway.then_some(height)
        });
        heights.collect()
    }

    /// The rise of the longest run of evenly spaced treads.
    pub fn stair_rise(&self, up: Vec3, room_height: f32) -> Option<f32> {
        const MIN_STEPS: usize = 7;
        const MAX_LEVELS: usize = 300;
        // These limits are shares of the room's height, and of its square.
        const RISE: Range<f32> = 0.012..0.125;
        const TREAD_AREA: Range<f32> = 0.0004..0.06;
        let tolerance = room_height / 1000.0;
        let is_tread = |face: &&Face| {
            TREAD_AREA.contains(&(face.area / room_height.powi(2)))
                && self.ray(face.centre() + up * tolerance, up, room_height / 4.0).is_none()
        };
        let mut levels: Vec<_> =
            self.level_faces(up).filter(is_tread).map(|face| face.centre().dot(up)).collect();
        levels.sort_by(f32::total_cmp);
        levels.dedup_by(|a, b| *a - *b < tolerance);
        levels.truncate(MAX_LEVELS);
        let has_tread_at = |height: f32| {
            let next = levels.get(levels.partition_point(|&level| level < height - tolerance));
            next.is_some_and(|&level| level < height + tolerance)
        };
        let first_steps = levels.iter().flat_map(|&low| levels.iter().map(move |&high| (low, high - low)));
        let runs = first_steps.filter(|(_, rise)| RISE.contains(&(rise / room_height))).map(|(low, rise)| {
            ((0..).take_while(|&step| has_tread_at(low + rise * step as f32)).count(), rise)
        });
        runs.filter(|(steps, _)| *steps >= MIN_STEPS).max_by_key(|(steps, _)| *steps).map(|(_, rise)| rise)
    }

    /// The heights of the small islands that stand on a surface. Those that hang from one count as negative.
    pub fn standing_heights(&self, up: Vec3) -> Vec<f32> {
        // The gap that may lie under it: a share of its own height, or of the building's size if that is more.
        const GAP_BY_HEIGHT: f32 = 0.02;
        const GAP_BY_BUILDING: f32 = 2e-5;
        // These limits are shares of a thing's diagonal. A flatter thing lies, and says nothing of gravity.
        const MIN_HEIGHT: f32 = 0.3;
        const MARGIN: f32 = 0.1;
        const MIN_SUPPORTED_SIDES: usize = 3;
        let building_size = self.building_bounds.extents().length();
        let small =
            self.island_bounds.iter().filter(|bounds| bounds.extents().length() < building_size / 3.0);
        let step = small.clone().count().div_ceil(MAX_STANDING_TESTS).max(1);
        let ends = small.step_by(step).flat_map(|bounds| [(bounds, 1.0), (bounds, -1.0)]);
        let heights = ends.filter_map(|(bounds, sign)| {
            let (height, diagonal) = (bounds.extents().dot(up), bounds.extents().length());
            let gap = (GAP_BY_HEIGHT * height).max(GAP_BY_BUILDING * building_size);
            let base = bounds.center() - up * sign * (height / 2.0 - gap);
            // Beside it, so that what is found is wider than it is.
            let is_supported = |side: &Vec3| {
                let beside = base + *side * (bounds.half_extents().dot(side.abs()) + MARGIN * diagonal);
                self.ray(beside, -up * sign, 2.0 * gap).is_some()
            };
            let across = up.cross(Vec3::X);
            let supported = [Vec3::X, Vec3::NEG_X, across, -across].into_iter().filter(is_supported);
            (height > MIN_HEIGHT * diagonal && supported.count() >= MIN_SUPPORTED_SIDES)
                .then_some(height * sign)
        });
        heights.collect()
    }

    fn level_faces(&self, up: Vec3) -> impl Iterator<Item = &Face> {
        const MIN_LEVEL_COSINE: f32 = 0.999;
        self.faces
            .iter()
            .filter(move |face| face.normal.dot(up).abs() > MIN_LEVEL_COSINE)
            .take(MAX_LEVEL_FACES)
    }

    fn ray(&self, from: Vec3, direction: Vec3, range: f32) -> Option<RayHit> {
        self.spatial.cast_ray(from, direction, range, self.stops_rays)
    }
}
