//! Objects that were let go, until they have settled.
//!
//! rapier holds only what is moving, and fixed copies of the parts near it. A building at rest
//! costs nothing however large it is, and an object that nobody touches stays exactly as authored.

use std::collections::BTreeMap;

use glam::{Affine3A, Vec3};
use rapier3d::prelude::{
    ColliderBuilder, ColliderHandle, PhysicsWorld, RigidBodyBuilder, RigidBodyHandle, SharedShape,
    TriMeshFlags,
};

use super::controller::KILL_DEPTH;
use super::hulls::{HullCache, support_point};
use super::sounds::{Sound, SoundKind};
use super::world::World;
use super::{GRAVITY, STEP_S};
use crate::math::{BoundingVolume, Pose, bounds_of};
use crate::model::{ObjectId, ObjectKind, PartId};

/// The top speed of a throw, in metres a second.
const MAX_THROW_SPEED: f32 = 12.0;
const FRICTION: f32 = 0.7;
/// The simulation stops once everything has been at rest for this long.
const SETTLING_S: f32 = 0.6;
/// An object that stays within this many metres and radians of a pose is at rest.
const REST_DISTANCE: f32 = 0.002;
const REST_ANGLE: f32 = 0.02;
/// No piece is thinner than this, in metres.
const MIN_THICKNESS: f32 = 0.003;
/// A contact is deep past this many metres.
const DEEP_CONTACT: f32 = 0.02;
/// The house's furniture has up to 200 deep contacts, and a whole room that was made movable has thousands.
const MAX_DEEP_CONTACTS: usize = 500;

#[derive(Clone, Copy, Debug, Default)]
pub struct Velocity {
    pub linear: Vec3,
    pub angular: Vec3,
}

/// The rigid-body simulation of objects that were dropped, thrown or knocked.
pub struct Physics {
    pub hulls: HullCache,
    rapier: PhysicsWorld,
    /// The body of each moving object, and the pose that its rest is measured from.
    moving: BTreeMap<ObjectId, (RigidBodyHandle, Pose)>,
    /// The static collider of each nearby part, and the transform that it was made for.
    static_colliders: BTreeMap<PartId, (Option<ColliderHandle>, Affine3A)>,
    at_rest_s: f32,
}

impl Physics {
    pub fn new() -> Self {
        let mut rapier = PhysicsWorld::new();
        rapier.gravity = Vec3::NEG_Y * GRAVITY;
        let tuning = &mut rapier.integration_parameters;
        tuning.dt = STEP_S;
        // A mug must not sink into a table, nor leap out of what it was authored to overlap.
        tuning.normalized_allowed_linear_error = 0.0005;
        tuning.normalized_max_corrective_velocity = 0.4;
        tuning.normalized_contact_recycle_distance = 0.005;
        Self {
            hulls: HullCache::default(),
            rapier,
            moving: BTreeMap::new(),
            static_colliders: BTreeMap::new(),
            at_rest_s: 0.0,
        }
    }

    /// Lets an object fall, unless it floats.
    pub fn release(&mut self, world: &World, object: ObjectId, velocity: Velocity) {
        if world.scene.object(object).kind != (ObjectKind::Movable { floats: false })
            || self.moving.contains_key(&object)
        {
            return;
        }
        let body = RigidBodyBuilder::dynamic()
            .pose(world.pose(object))
            .linvel(velocity.linear.clamp_length_max(MAX_THROW_SPEED))
            .angvel(velocity.angular.clamp_length_max(20.0))
            .linear_damping(0.1)
            .angular_damping(1.2)
            .can_sleep(false)
            .ccd_enabled(true);
        let body = self.rapier.insert_body(body);
        for piece in self.hulls.of(&world.scene, object).iter() {
            for collider in face_supports(piece).chain([convex_collider(piece).density(300.0)]) {
                self.rapier.insert_collider(collider.friction(FRICTION).restitution(0.15), Some(body));
            }
        }
        self.moving.insert(object, (body, world.pose(object)));
        self.at_rest_s = 0.0;
    }

    /// Takes an object out of the simulation. Returns whether it was moving.
    pub fn stop(&mut self, object: ObjectId) -> bool {
        self.moving.remove(&object).and_then(|(body, _)| self.rapier.remove_body(body)).is_some()
    }

    /// Stops everything where it is.
    pub fn stop_all(&mut self) {
        for (_, (body, _)) in std::mem::take(&mut self.moving) {
            self.rapier.remove_body(body);
        }
    }

    pub fn moving_objects(&self) -> impl Iterator<Item = ObjectId> {
        self.moving.keys().copied()
    }

    pub fn step(&mut self, world: &mut World, sounds: &mut Vec<Sound>) {
        if self.moving.is_empty() {
            return;
        }
        self.wake_neighbours(world);
        self.update_static_colliders(world);
        let before: Vec<_> =
            self.moving.values().map(|&(body, _)| (body, self.rapier.bodies[body].linvel())).collect();
        self.rapier.step();
        for (body, velocity) in before {
            let body = &self.rapier.bodies[body];
            let jolt = body.linvel().distance(velocity);
            sounds.extend((jolt > 0.6).then(|| Sound::new(SoundKind::Knock, body.translation(), jolt / 5.0)));
        }

        self.stop_entangled();

        let (mut is_still, mut lost) = (true, Vec::new());
        for (&object, (body, rest_pose)) in &mut self.moving {
            let pose = *self.rapier.bodies[*body].position();
            if pose.is_finite() && pose.translation.y > world.scene.building.bounds.mins.y - KILL_DEPTH {
                world.move_over_step(object, pose);
                if pose.translation.distance(rest_pose.translation) > REST_DISTANCE
                    || pose.rotation.angle_between(rest_pose.rotation) > REST_ANGLE
                {
                    (*rest_pose, is_still) = (pose, false);
                }
            } else {
                lost.push(object);
            }
        }
        for object in lost {
            self.stop(object);
            world.set_pose(object, world.scene.object(object).authored_pose);
        }
        self.at_rest_s = if is_still { self.at_rest_s + STEP_S } else { 0.0 };
        if self.at_rest_s >= SETTLING_S {
            self.stop_all();
        }
    }

    /// Leaves an object where it is if much else is inside it. It could not work free, and its steps would stall frames.
    fn stop_entangled(&mut self) {
        let deep_contacts = |body: RigidBodyHandle| {
            let colliders = self.rapier.bodies[body].colliders().iter();
            let pairs = colliders.flat_map(|&collider| self.rapier.contact_pairs_with(collider));
            let manifolds = pairs.flat_map(|pair| pair.manifolds());
            manifolds
                .filter(|manifold| manifold.points.iter().any(|point| point.dist < -DEEP_CONTACT))
                .count()
        };
        let entangled = self.moving.iter().filter(|(_, (body, _))| deep_contacts(*body) > MAX_DEEP_CONTACTS);
        for object in Vec::from_iter(entangled.map(|(&object, _)| object)) {
            self.stop(object);
        }
    }

    /// What stands on an object, and on that in turn.
    pub fn objects_on(&mut self, world: &World, object: ObjectId) -> Vec<ObjectId> {
        let mut stack = vec![object];
        let mut next = 0;
        while let Some(&below) = stack.get(next) {
            let region = world.bounds(below).loosened(0.02);
            let mut near: Vec<_> =
                world.spatial.parts_in(&region).filter_map(|part| world.movable(part)).collect();
            near.sort_unstable();
            near.dedup();
            for other in near {
                let is_loose = world.scene.object(other).kind == ObjectKind::Movable { floats: false }
                    && !world.is_carried(other);
                if is_loose && !stack.contains(&other) && self.stands_on(world, other, below) {
                    stack.push(other);
                }
            }
            next += 1;
        }
        stack.split_off(1)
    }

    fn stands_on(&mut self, world: &World, above: ObjectId, below: ObjectId) -> bool {
        let (pose, pieces) = (world.pose(above), self.hulls.of(&world.scene, above));
        let points = || pieces.iter().flatten().map(|&point| pose.transform_point(point));
        let bounds = bounds_of(points());
        let lowest_points = points()
            .filter(|point| point.y < bounds.mins.y + 0.01)
            .chain([bounds.center().with_y(bounds.mins.y)]);
        let is_higher = bounds.mins.y > world.bounds(below).mins.y + 0.004;
        is_higher
            && lowest_points.into_iter().any(|point| {
                world
                    .spatial
                    .cast_ray(point + Vec3::Y * 0.02, Vec3::NEG_Y, 0.045, |part| {
                        world.owner(part) == Some(below)
                    })
                    .is_some()
            })
    }

    /// Frees whatever a thrown object is about to hit, unless that is much the larger.
    fn wake_neighbours(&mut self, world: &World) {
        let size = |object: ObjectId| world.scene.object(object).bounds.extents();
        let about_to_hit = self.moving.iter().filter_map(|(&object, &(body, _))| {
            let (direction, speed) = self.rapier.bodies[body].linvel().normalize_and_length();
            let is_other = |part| world.owner(part) != Some(object) && world.stops_objects(part);
            let (from, radius) = (world.bounds(object).center(), size(object).min_element() / 2.0);
            let ahead = from + direction * (size(object).max_element() / 2.0 - radius + 2.0 * speed * STEP_S);
            let (part, _) = (speed > 1.5).then(|| world.spatial.nearest_part(ahead, radius, is_other))??;
            world.movable(part).filter(|&other| size(other).length() < 2.5 * size(object).length())
        });
        for object in about_to_hit.collect::<Vec<_>>() {
            for object in self.objects_on(world, object).into_iter().chain([object]) {
                self.release(world, object, Velocity::default());
            }
        }
    }

    /// Gives rapier the parts that the moving objects could reach in this step, as they are now.
    fn update_static_colliders(&mut self, world: &World) {
        let Self { rapier, moving, static_colliders, .. } = self;
        let is_static =
            |part| world.stops_objects(part) && world.owner(part).is_none_or(|o| !moving.contains_key(&o));
        static_colliders.retain(|&part, (collider, transform)| {
            let is_current = is_static(part) && transform == world.spatial.placed_mesh(part).1;
            if let Some(collider) = collider.filter(|_| !is_current) {
                rapier.remove_collider(collider);
            }
            is_current
        });
        for (&object, &(body, _)) in moving.iter() {
            let region =
                world.bounds(object).loosened(0.1 + 2.0 * STEP_S * rapier.bodies[body].linvel().length());
            for part in world.spatial.parts_in(&region).filter(|&part| is_static(part)) {
                static_colliders.entry(part).or_insert_with(|| {
                    let (mesh, transform) = world.spatial.placed_mesh(part);
                    let flags = TriMeshFlags::FIX_INTERNAL_EDGES_TWO_SIDED
                        | TriMeshFlags::DELETE_DEGENERATE_TRIANGLES;
                    let shape = ColliderBuilder::trimesh_with_flags(
                        mesh.points(transform).collect(),
                        mesh.triangles.clone(),
                        flags,
                    );
                    (
                        shape.ok().map(|shape| rapier.insert_collider(shape.friction(FRICTION), None)),
                        *transform,
                    )
                });
            }
        }
    }
}

/// A piece's convex hull, or its box where it is too flat to have one.
fn convex_collider(points: &[Vec3]) -> ColliderBuilder {
    let bounds = bounds_of(points.iter().copied());
    let has_volume = |hull: &SharedShape| hull.mass_properties(1.0).mass() > 1e-9;
    let hull =
        (bounds.extents().min_element() >= MIN_THICKNESS).then(|| SharedShape::convex_hull(points)).flatten();
    hull.filter(has_volume).map(ColliderBuilder::new).unwrap_or_else(|| {
        let half = bounds.half_extents().max(Vec3::splat(MIN_THICKNESS / 2.0));
        ColliderBuilder::cuboid(half.x, half.y, half.z).translation(bounds.center())
    })
}

/// rapier rests a face on at most four of its corners, and takes four neighbours, so a mug would rock
/// and wander. A weightless pyramid, just proud of each such face, gives it four that are spread out.
fn face_supports(points: &[Vec3]) -> impl Iterator<Item = ColliderBuilder> {
    const FLAT: f32 = 0.0004;
    let centre = bounds_of(points.iter().copied()).center();
    Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]).filter_map(move |outward| {
        let end = support_point(points, outward).dot(outward);
        let face: Vec<_> = points.iter().copied().filter(|point| point.dot(outward) > end - FLAT).collect();
        let (u, v) = outward.any_orthonormal_pair();
        let corners = [u + v, u - v, -u - v, v - u]
            .map(|way| support_point(&face, way).reject_from_normalized(outward));
        let is_spread = (corners[0] - corners[2]).cross(corners[1] - corners[3]).length() > 1e-5;
        let pyramid: Vec<_> =
            corners.into_iter().map(|corner| corner + outward * (end + FLAT)).chain([centre]).collect();
        (face.len() > 4 && is_spread).then(|| convex_collider(&pyramid).density(0.0))
    })
}
