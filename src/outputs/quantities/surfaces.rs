//! Measures the floor, the walls and the ceiling that a room sees. Every length is in metres.
//!
//! Each side of the room's outline looks straight out, and its floor looks down and up. Whatever is nearest counts, so
//! a finish hides what is under it, and a hole or an open side counts for nothing.

use glam::{IVec3, Vec2, Vec3, vec2};
use rustc_hash::FxHashMap;

use crate::arrange::room_faces::{FaceFrame, INTO_ROOM, NEAR, ceiling_of, is_fabric};
use crate::math::{Aabb, BoundingVolume, on_ground};
use crate::model::{PartId, Room};
use crate::region::{self, Region};
use crate::sim::World;

/// The ceiling's height is taken this often along a wall.
const CEILING_SPACING: f32 = 0.1;
/// Nothing that stays lower than this is a ceiling.
const LOWEST_CEILING: f32 = 1.5;
/// Skirting runs wherever there is wall between these heights.
const SKIRTING_BAND: [f32; 2] = [0.04, 0.08];
/// Faces whose depths differ by less are in one plane. A veneer stands further off.
const SAME_DEPTH: f32 = 0.0003;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Surface {
    Floor,
    Walls,
    Ceiling,
    Skirting,
    /// Furniture, doors and whatever faces no room.
    Other,
}

impl Surface {
    pub fn name(self) -> &'static str {
        match self {
            Self::Floor => "floor",
            Self::Walls => "walls",
            Self::Ceiling => "ceiling",
            Self::Skirting => "skirting",
            Self::Other => "other",
        }
    }
}

#[derive(Default)]
pub struct RoomSurfaces {
    pub perimeter: f32,
    /// The length of wall that comes down to the floor.
    pub skirting: f32,
    /// The area that is seen of each part. One that is wholly covered is listed with none.
    pub areas: Vec<(Surface, PartId, f32)>,
}

/// What a part has in one plane, as a frame sees it.
struct Layer {
    part: PartId,
    region: Region,
    /// The area of all that it has within the room, before anything covers it.
    whole_area: f32,
    /// The cosine of its tilt from the frame. It is negative if the part faces away.
    facing: f32,
}

type PartTriangle = (PartId, [Vec3; 3]);

impl RoomSurfaces {
    /// `veneers` are those that are shown, which no spatial index has.
    pub fn of(world: &World, room: &Room, veneers: &[PartId]) -> Self {
        let outline = region::sealed(region::seen_from_above(room.floor.iter().copied()));
        if outline.is_empty() {
            return Self::default();
        }
        let (bounds, top) = (room.bounds(), ceiling_of(world, room));
        let around = Aabb::new(bounds.mins, bounds.maxs.with_y(top)).loosened(NEAR);
        let mut triangles = Vec::new();
        world.spatial.triangles_in(
            &around,
            |part| is_fabric(world, part),
            |part, own| triangles.push((part, own)),
        );
        for &part in veneers.iter().filter(|&&part| world.scene.part(part).bounds.intersects(&around)) {
            let (mesh, transform) = (world.scene.mesh_of(part), &world.scene.part(part).transform);
            triangles.extend((0..mesh.triangles.len()).map(|i| (part, mesh.corners_at(i, transform))));
        }
        let height_of = |from: Vec3, way: Vec3, range| {
            world.spatial.cast_ray(from, way, range, |part| is_fabric(world, part)).map(|hit| hit.point.y)
        };
        let middle = on_ground(region::middle(&outline)).with_y(bounds.mins.y);
        let level = height_of(middle + Vec3::Y * NEAR, Vec3::NEG_Y, 2.0 * NEAR).unwrap_or(middle.y);

        let mut measured = Self::default();
        let is_overhead = |(_, own): &&PartTriangle| own.iter().any(|at| at.y > level + LOWEST_CEILING);
        for (surface, normal, triangles, depths) in [
            (Surface::Floor, Vec3::Y, triangles.clone(), [-NEAR, NEAR]),
            (
                Surface::Ceiling,
                Vec3::NEG_Y,
                triangles.iter().filter(is_overhead).copied().collect(),
                [NEAR, top - level + NEAR],
            ),
        ] {
            let frame = FaceFrame::through(middle.with_y(level), normal);
            let extent = region::mapped(&outline, |at| frame.flatten(on_ground(at)));
            measured.add(surface, &seen_through(world, &frame, extent, &triangles, depths, 0.25));
        }
        for (from, to) in region::sides(&outline) {
            let (along, length) = (to - from).normalize_and_length();
            let frame = FaceFrame::through(on_ground(from).with_y(level), on_ground(along.perp()));
            let steps = (length / CEILING_SPACING).ceil().max(1.0);
            let under_ceiling = (0..=steps as u32).rev().map(|step| {
                let distance = length * step as f32 / steps;
                // At a corner, the ray would run up the next wall's face.
                let inset = distance.max(0.01).min(length - 0.01);
                let foot = on_ground(from + along * inset + along.perp() * INTO_ROOM).with_y(level + NEAR);
                let ceiling = height_of(foot, Vec3::Y, top - level).unwrap_or(bounds.maxs.y);
                frame.flatten(on_ground(from + along * distance).with_y(ceiling))
            });
            let foot = [from, to].map(|end| frame.flatten(on_ground(end).with_y(level)));
            let extent = region::covered_by([Vec::from_iter(foot.into_iter().chain(under_ceiling))]);
            let seen = seen_through(world, &frame, extent, &triangles, [-NEAR, NEAR], 0.9);
            let [low, high] = SKIRTING_BAND;
            let band = region::rectangle(vec2(-length, low), vec2(length, high));
            let in_band = seen.iter().map(|layer| region::area(&region::common(&layer.region, &band)));
            measured.skirting += in_band.sum::<f32>() / (high - low);
            measured.perimeter += length;
            measured.add(Surface::Walls, &seen);
        }
        measured
    }

    fn add(&mut self, surface: Surface, layers: &[Layer]) {
        let area = |layer: &Layer| region::area(&layer.region) / layer.facing.abs();
        self.areas.extend(layers.iter().map(|layer| (surface, layer.part, area(layer))));
    }

    pub fn area_of(&self, surface: Surface) -> f32 {
        self.areas.iter().filter(|own| own.0 == surface).map(|own| own.2).sum()
    }
}

/// What is seen of some triangles through `extent`, by an eye that looks against the frame's normal. Those that are
/// outside the `depths`, or face the eye less than `least_facing`, are left out.
fn seen_through(
    world: &World,
    frame: &FaceFrame,
    mut extent: Region,
    triangles: &[PartTriangle],
    depths: [f32; 2],
    least_facing: f32,
) -> Vec<Layer> {
    let mut planes = FxHashMap::<(PartId, IVec3, i32), (Vec3, Vec3, Vec<[Vec2; 3]>)>::default();
    for &(part, corners @ [a, b, c]) in triangles {
        let normal = (b - a).cross(c - a).normalize_or_zero();
        let own_depths = Vec3::from(corners.map(|at| (frame.origin - at).dot(frame.normal)));
        if normal.dot(frame.normal).abs() > least_facing
            && own_depths.max_element() > depths[0]
            && own_depths.min_element() < depths[1]
        {
            let offset = (normal.dot(a - frame.origin) / SAME_DEPTH).round() as i32;
            let plane = planes.entry((part, (normal * 200.0).round().as_ivec3(), offset));
            plane.or_insert((a, normal, Vec::new())).2.push(corners.map(|at| frame.flatten(at)));
        }
    }
    let layers = planes.into_iter().filter_map(|((part, ..), (point, normal, triangles))| {
        let region = region::tidied(region::common(&region::covered_by(triangles), &extent));
        let ([low, high], facing) = (region::corners(&region), normal.dot(frame.normal));
        let depth = (frame.lift(low.midpoint(high)) - point).dot(normal) / facing;
        let layer = Layer { part, whole_area: region::area(&region), region, facing };
        (!layer.region.is_empty()).then_some(((depth / SAME_DEPTH).round() as i32, layer))
    });
    let mut layers = Vec::from_iter(layers);
    // Of two faces in one plane, the smaller is the one that is drawn.
    layers.sort_by_key(|(depth, own)| (*depth, own.facing < 0.0, own.whole_area.to_bits(), own.part));
    let fittings = Vec::from_iter(layers.iter().map(|(depth, own)| {
        let behind = layers.iter().filter(|(other, _)| other > depth).map(|(_, other)| other);
        is_fitting(world, own, behind)
    }));
    let layers = layers.into_iter().zip(fittings).filter(|(_, is_fitting)| !is_fitting).map(|(own, _)| own);
    let uncovered = layers.map(|(_, layer)| {
        let region = region::common(&layer.region, &extent);
        extent = region::without(&extent, &layer.region);
        Layer { region, ..layer }
    });
    uncovered.collect()
}

/// Where a file does not say what a thing is, a small one in front of a large face is a rug, a picture or a shelf.
fn is_fitting<'a>(world: &World, layer: &Layer, mut behind: impl Iterator<Item = &'a Layer>) -> bool {
    let is_backed_by = |other: &Layer| {
        other.facing > 0.0
            && other.whole_area > 2.0 * layer.whole_area
            && region::area(&region::common(&layer.region, &other.region)) > layer.whole_area / 2.0
    };
    world.owner(layer.part).is_none()
        && world.scene.element(world.scene.part(layer.part).element).guessed.class
        && behind.any(is_backed_by)
}
