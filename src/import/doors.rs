//! Finds door leaves by shape and place, since exports rarely call them doors.

use std::ops::RangeInclusive;

use glam::Vec3;

use crate::math::{Aabb, BoundingVolume, bounds_of, level};
use crate::scene::{Alpha, Leaf, PartId, Scene};
use crate::space::Space;

const WIDTH: RangeInclusive<f32> = 0.55..=1.4;
const HEIGHT: RangeInclusive<f32> = 1.75..=2.5;
const THICKEST: f32 = 0.1;
/// The most that may lie between a leaf and its jambs, lintel or floor.
const GAP: f32 = 0.12;
/// A leaf with something nearer than this before or behind it is a panel, not a way through.
const PASSAGE: f32 = 0.25;

/// An upright box, turned to fit some parts.
struct Slab {
    across: Vec3,
    through: Vec3,
    /// Along `across`, Y and `through`.
    bounds: Aabb,
}

impl Slab {
    /// Takes its direction from the largest upright triangle.
    fn around(scene: &Scene, parts: &[PartId]) -> Self {
        let faces = parts.iter().flat_map(|&part| {
            let part = &scene.parts[part];
            let mesh = &scene.meshes[part.mesh];
            (0..mesh.triangles.len()).map(move |i| {
                let [a, b, c] = mesh.corners_at(i, &part.transform);
                level((b - a).cross(c - a))
            })
        });
        let largest = faces.max_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
        let through = largest.unwrap_or_default().normalize_or(Vec3::Z);
        let mut slab = Self { across: Vec3::Y.cross(through), through, bounds: Aabb::new_invalid() };
        slab.bounds = slab.measure(scene, parts);
        slab
    }

    fn measure(&self, scene: &Scene, parts: &[PartId]) -> Aabb {
        let parts = parts.iter().map(|&part| &scene.parts[part]);
        let points = parts.flat_map(|part| scene.meshes[part.mesh].points(&part.transform));
        bounds_of(points.map(|point| Vec3::new(point.dot(self.across), point.y, point.dot(self.through))))
    }

    /// The middle of the bottom edge.
    fn foot(&self) -> Vec3 {
        let centre = self.bounds.center();
        self.across * centre.x + Vec3::Y * self.bounds.mins.y + self.through * centre.z
    }

    /// The leaf, hinged at the edge nearer to `origin`.
    fn leaf(&self, origin: Vec3) -> Leaf {
        let size = self.bounds.extents();
        let span = self.across * size.x.copysign((self.foot() - origin).dot(self.across));
        Leaf { hinge: self.foot() - span / 2.0, span, height: size.y }
    }
}

/// The leaf of a node that the file marks as a door, hinged at the node's origin.
pub fn marked(scene: &Scene, parts: &[PartId], origin: Vec3) -> Leaf {
    let leaf = Slab::around(scene, parts).leaf(origin);
    let hinge = origin.with_y(leaf.hinge.y);
    Leaf { hinge, span: leaf.hinge + leaf.span - hinge, ..leaf }
}

/// The leaves among one node's parts, each with its glass and handles. The frame stays behind.
pub fn guess(scene: &Scene, space: &Space, parts: &[PartId], origin: Vec3) -> Vec<(Leaf, Vec<PartId>)> {
    let mut leaves: Vec<(Leaf, Vec<PartId>)> = Vec::new();
    for &part in parts {
        let placed = &scene.parts[part];
        let is_glass = scene.materials[placed.material].alpha == Alpha::Blend;
        let taken = |part: &PartId| leaves.iter().any(|(_, members)| members.contains(part));
        if is_glass || !HEIGHT.contains(&placed.bounds.extents().y) || taken(&part) {
            continue;
        }
        let slab = Slab::around(scene, &[part]);
        let size = slab.bounds.extents();
        if !WIDTH.contains(&size.x) || size.z > THICKEST {
            continue;
        }
        let with_handles = slab.bounds.add_half_extents(Vec3::new(0.005, 0.005, 0.08));
        let fits = |other: &PartId| !taken(other) && with_handles.contains(&slab.measure(scene, &[*other]));
        let members: Vec<_> = parts.iter().copied().filter(fits).collect();
        if fills_a_doorway(space, &slab, &members) {
            leaves.push((slab.leaf(origin), members));
        }
    }
    leaves
}

fn fills_a_doorway(space: &Space, slab: &Slab, members: &[PartId]) -> bool {
    let meets =
        |from, direction, range| space.ray(from, direction, range, |part| !members.contains(&part)).is_some();
    let (half, foot) = (slab.bounds.half_extents(), slab.foot());
    let centre = foot + Vec3::Y * half.y;
    let low = foot + Vec3::Y * 0.04 - slab.through * THICKEST;
    // A frame has the same outline as its leaf, but nothing along the bottom.
    let has_bottom_rail =
        space.ray(low, slab.through, 2.0 * THICKEST, |part| members.contains(&part)).is_some();
    let sides = [slab.through, -slab.through];
    let beside = sides.map(|side| centre + side * (half.z + PASSAGE));
    has_bottom_rail
        && [slab.across, -slab.across].into_iter().all(|to_jamb| meets(centre, to_jamb, half.x + GAP))
        && meets(centre, Vec3::Y, half.y + GAP)
        && sides.into_iter().all(|side| !meets(centre, side, half.z + PASSAGE))
        && beside.into_iter().any(|point| meets(point, Vec3::NEG_Y, half.y + GAP))
        // A piece of wall reaches the ceiling; a door stops at a lintel.
        && beside.into_iter().any(|point| !meets(point, Vec3::Y, half.y + 0.02))
}
