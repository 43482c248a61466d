//! Moves what is held towards where it is wanted, as far as walls, floors and furniture allow.
//!
//! Each convex piece and each triangle near it have a plane between them. A short move that keeps
//! every piece behind its planes cannot pass through anything, and the nearest such move slides
//! along walls, and lifts a turning chair just clear of the floor.

use glam::{Affine3A, Mat3, Quat, Vec3};
use rapier3d::parry::query::details::contact_support_map_support_map;
use rapier3d::parry::shape::{SupportMap, Triangle};

use crate::math::{Aabb, BoundingVolume, Pose, bounds_of, transform_bounds};
use crate::sim::half_space::{HalfSpace, nearest_allowed};
use crate::sim::hulls::support_point;
use crate::sim::world::World;

/// Pieces are shrunk by this many metres and kept this far off, so that one at rest still has a gap to put a plane in.
const SKIN: f32 = 0.002;
/// Moves start at this many metres, which is cheap against a wall, and double while they get through.
const MIN_MOVE: f32 = 0.02;
const MAX_MOVE: f32 = 0.64;
const MAX_MOVES_PER_FRAME: usize = 96;
/// How many triangles a frame may test. Among more, what is held takes another frame to get there.
const TRIANGLE_BUDGET: usize = 600;
/// The most that one move turns, in radians.
const MAX_TURN: f32 = 0.15;
/// How often one move is solved again. Each new limit changes the move, which may then meet new triangles.
const MAX_ITERATIONS: usize = 8;

/// The shape of all that is carried, about the pivot that it turns on.
pub struct CompoundShape {
    pieces: Vec<ConvexPiece>,
    /// The point that it turns about, in the held object's frame.
    pub pivot: Vec3,
    radius: f32,
}

/// The corners of a convex hull, relative to the pivot.
struct ConvexPiece {
    points: Vec<Vec3>,
    bounds: Aabb,
}

/// The convex hull of some points, as parry's contact queries take it.
struct PointCloud<'a>(&'a [Vec3]);

impl SupportMap for PointCloud<'_> {
    fn local_support_point(&self, direction: Vec3) -> Vec3 {
        support_point(self.0, direction)
    }
}

/// A piece before and after a move's turn, relative to where the pivot starts.
struct RotatedPiece {
    before: Vec<Vec3>,
    after: Vec<Vec3>,
}

impl CompoundShape {
    pub fn new(pivot: Vec3) -> Self {
        Self { pieces: Vec::new(), pivot, radius: 0.0 }
    }

    /// Adds a convex piece, which `pose` takes to the held object's frame.
    pub fn add(&mut self, piece: &[Vec3], pose: &Pose) {
        let bounds = bounds_of(piece.iter().copied());
        let shrink = (1.0 - SKIN / bounds.half_extents().max(Vec3::splat(SKIN))).max(Vec3::splat(0.1));
        let core = piece.iter().map(|&point| bounds.center() + (point - bounds.center()) * shrink);
        let core: Vec<_> = core.map(|point| pose.transform_point(point) - self.pivot).collect();
        self.radius = core.iter().map(|point| point.length()).fold(self.radius, f32::max);
        self.pieces.push(ConvexPiece { bounds: bounds_of(core.iter().copied()), points: core });
    }

    /// The pose nearest to `wanted` that can be reached from `from`. In free space it is `wanted` itself.
    pub fn sweep(&self, world: &World, from: Pose, wanted: Pose) -> Pose {
        let goal = wanted.transform_point(self.pivot);
        let (mut at, mut rotation) = (from.transform_point(self.pivot), from.rotation);
        let (mut length, mut triangles_tested) = (MIN_MOVE, 0);
        for _ in 0..MAX_MOVES_PER_FRAME {
            let turned = turn_towards(rotation, wanted.rotation, (length / self.radius).min(MAX_TURN));
            let mut attempt = |turned| {
                Some((
                    turned,
                    self.short_move(world, at, [rotation, turned], goal - at, length, &mut triangles_tested)?,
                ))
            };
            // Wedged so that it cannot turn, it may still slide.
            let may_only_slide = length == MIN_MOVE && turned != rotation;
            match attempt(turned).or_else(|| may_only_slide.then(|| attempt(rotation))?) {
                Some((turned, motion)) if turned == wanted.rotation && motion == goal - at => return wanted,
                Some((turned, motion))
                    if turned != rotation || goal.distance(at + motion) < goal.distance(at) - 1e-6 =>
                {
                    let went_well = turned != rotation || motion.length() > 0.9 * length;
                    length = (length * if went_well { 2.0 } else { 0.5 }).clamp(MIN_MOVE, MAX_MOVE);
                    (at, rotation) = (at + motion, turned);
                }
                None if length > MIN_MOVE => length = (length / 4.0).max(MIN_MOVE),
                _ => break,
            }
            if triangles_tested > TRIANGLE_BUDGET {
                break;
            }
        }
        if (at, rotation) == (from.transform_point(self.pivot), from.rotation) {
            return from;
        }
        Pose::from_parts(at - rotation * self.pivot, rotation)
    }

    /// How far the pivot goes towards `wanted` as the shape makes a turn. `None` if the turn does not
    /// fit, or if a shorter move would be much less `triangles_tested`.
    fn short_move(
        &self,
        world: &World,
        at: Vec3,
        turn: [Quat; 2],
        wanted: Vec3,
        length: f32,
        triangles_tested: &mut usize,
    ) -> Option<Vec3> {
        let turn = turn.map(Mat3::from_quat);
        let mut turned: Vec<Option<RotatedPiece>> = self.pieces.iter().map(|_| None).collect();
        let (mut limits, mut motion) = (Vec::new(), wanted.clamp_length_max(length));
        for _ in 0..MAX_ITERATIONS {
            let mut triangles = Vec::new();
            for (i, piece) in self.pieces.iter().enumerate() {
                let region = piece.swept_bounds(&turn, motion);
                world.spatial.triangles_in(
                    &region.translated(at),
                    |part| world.stops_objects(part),
                    |part, corners| {
                        let corners = corners.map(|corner| corner - at);
                        if bounds_of(corners).intersects(&region) {
                            triangles.push((i, corners, world.is_building(part)));
                        }
                    },
                );
            }
            if length > MIN_MOVE && triangles.len() > TRIANGLE_BUDGET / 2 {
                *triangles_tested += triangles.len() / 8;
                return None;
            }
            *triangles_tested += triangles.len();
            let separate = |(i, corners, is_building): (usize, _, _)| {
                turned[i].get_or_insert_with(|| self.pieces[i].turned(&turn)).separate(
                    corners,
                    motion,
                    is_building,
                )
            };
            let mut near: Vec<_> = triangles.into_iter().filter_map(separate).collect();
            // Once the face that a piece lies on is a limit, that face's neighbours have nothing to add.
            near.sort_by(|a, b| a.gap.total_cmp(&b.gap));
            let known = limits.len();
            for separation in near {
                if separation.limit.forbids(motion) && separation.face.is_none_or(|face| face.forbids(motion))
                {
                    limits.push(separation.limit);
                    motion =
                        nearest_allowed(nearest_allowed(wanted, &limits)?.clamp_length_max(length), &limits)?;
                }
            }
            if motion.length() > 3.0 * length {
                return None;
            } else if limits.len() == known {
                return Some(motion);
            }
        }
        None
    }
}

impl ConvexPiece {
    /// The bounds of all that it can touch in a move, relative to where the pivot starts.
    fn swept_bounds(&self, turn: &[Mat3; 2], motion: Vec3) -> Aabb {
        let placed =
            |turn, shift| transform_bounds(&self.bounds, &Affine3A::from_mat3_translation(turn, shift));
        placed(turn[0], Vec3::ZERO).merged(&placed(turn[1], motion)).loosened(SKIN)
    }

    fn turned(&self, turn: &[Mat3; 2]) -> RotatedPiece {
        let [before, after] = turn.map(|turn| self.points.iter().map(|&point| turn * point).collect());
        RotatedPiece { before, after }
    }
}

/// The planes between a piece and a triangle that a move may bring together. Keeping to either keeps them apart.
struct Separation {
    gap: f32,
    limit: HalfSpace,
    /// The triangle's own plane, if the piece is wholly on one side of it.
    face: Option<HalfSpace>,
}

impl RotatedPiece {
    fn separate(&self, [a, b, c]: [Vec3; 3], motion: Vec3, is_building: bool) -> Option<Separation> {
        let normal = (b - a).cross(c - a).try_normalize()?;
        // The piece is more likely to be on the pivot's side, so that is tried first.
        let normal = if normal.dot(a) < 0.0 { normal } else { -normal };
        let mut gaps = [normal, -normal]
            .into_iter()
            .map(|side| (side, min_projection(&self.before, side) - side.dot(a)));
        let clear_side = gaps.find(|(_, gap)| *gap > 0.0);
        let face = clear_side.map(|(side, gap)| self.limit(side, gap));
        if face.is_some_and(|face| !face.forbids(motion)) {
            return None;
        }
        let contact = contact_support_map_support_map(
            &Pose::IDENTITY,
            &Triangle::new(a, b, c),
            &PointCloud(&self.before),
            f32::MAX,
        )?;
        let (gap, limit) = match (face, clear_side) {
            // The face's own normal is exact, and the search's is not.
            (Some(face), Some((side, gap))) if side.dot(contact.normal1) > 0.9995 => (gap, face),
            _ if contact.dist > 0.0 => (contact.dist, self.limit(contact.normal1, contact.dist)),
            // A piece that was authored to overlap the building may come out, but go no deeper. An overlap with
            // another object is ignored.
            _ if is_building => (0.0, self.limit(normal, 0.0)),
            _ => return None,
        };
        Some(Separation { gap, limit, face })
    }

    /// Lets the piece close a gap along `normal` down to its skin, counting what the turn uses up.
    fn limit(&self, normal: Vec3, gap: f32) -> HalfSpace {
        let turn_uses = min_projection(&self.before, normal) - min_projection(&self.after, normal);
        HalfSpace { normal, least: turn_uses - (gap - SKIN).max(0.0) }
    }
}

/// The least distance of any of the points along `normal`.
fn min_projection(points: &[Vec3], normal: Vec3) -> f32 {
    points
        .iter()
        .map(|point| point.dot(normal))
        .fold(f32::MAX, |low, next| if next < low { next } else { low })
}

/// Returns `to` itself once it is within reach.
fn turn_towards(from: Quat, to: Quat, max_angle: f32) -> Quat {
    let angle = from.angle_between(to);
    if angle <= max_angle { to } else { from.slerp(to, max_angle / angle).normalize() }
}
