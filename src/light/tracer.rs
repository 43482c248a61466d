//! Ray tracing on the CPU, through an eight-way bounding volume hierarchy, eight boxes or eight triangles at a time.
//!
//! The search is compiled for several instruction sets, and the best that the processor has is chosen when it runs.

use arrayvec::ArrayVec;
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8};
use glam::{Vec2, Vec3};

use super::colour::{luminance, pack};
use super::reflectance::DiffuseReflectance;
use crate::bvh::{Branch, Bvh, Child, MAX_DEPTH};
use crate::math::{BoundingVolume, bounds_of};
use crate::model::prepared::VisibleSides;
use crate::model::{AlphaMode, Material};

/// How many boxes or triangles are tested at once.
const LANES: usize = 8;
/// The most nodes that can be waiting in a depth-first walk.
const STACK: usize = (LANES - 1) * MAX_DEPTH + 1;
/// Each triangle's box is widened by this many metres, so that a flat one has some thickness.
const BOX_MARGIN: f32 = 1e-4;
/// A triangle reaches this far beyond its edges, in barycentric coordinates, so that no ray slips between two.
const EDGE_OVERLAP: f32 = 1e-5;
/// A smaller component of a direction is taken to be this, so that its reciprocal is finite.
const MIN_COMPONENT: f32 = 1e-9;
/// 2³² over the golden ratio, for Fibonacci hashing.
const HASH_MULTIPLIER: u32 = 0x9e37_79b9;

/// What kind of thing a triangle belongs to, as bits. A ray has a mask of those that it ignores.
pub mod flags {
    /// The triangle's material is alpha blended.
    pub const GLASS: u8 = 1;
    /// The triangle's material is alpha tested, as foliage is.
    pub const CUT_OUT: u8 = 2;
    /// Furniture, a door or a canopy, as against the fixed building.
    pub const OBJECT: u8 = 4;
    /// A small emissive thing, such as a bulb or a shade, which must not hide the lamp within it.
    pub const FITTING: u8 = 8;
    /// The plane of a closed door. It parts rooms, but is no surface.
    pub const DOORWAY: u8 = 16;
    /// The triangle's emission is sampled directly, so a gathering ray that meets it must not count that again.
    pub const AREA_LIGHT: u8 = 32;
    /// The triangle's material shows its own colour, whatever the light.
    pub const UNLIT: u8 = 64;
    /// Coloured glass. Its albedo is the share of each colour that it lets through.
    pub const TINTED: u8 = 128;

    pub fn when(is_set: bool, flag: u8) -> u8 {
        if is_set { flag } else { 0 }
    }
}

/// A triangle in the scene's space, as it is given to a [`RayTracer`].
#[derive(Clone, Copy)]
pub struct TracedTriangle {
    pub corners: [Vec3; 3],
    pub attributes: TriangleAttributes,
}

/// All that is needed to shade a hit on a triangle, so that no ray reads the scene itself.
#[derive(Clone, Copy)]
pub struct TriangleAttributes {
    /// Each corner in its chart's linear coordinates. If it is vertex lit, each x is an uncharted vertex's index.
    pub lightmap_coordinates: [Vec2; 3],
    pub is_vertex_lit: bool,
    /// An index into the atlas's charts.
    pub atlas_chart: u32,
    pub part: u32,
    /// The triangle's index in the part's mesh.
    pub triangle: u32,
    /// The emission, as RGB9E5.
    pub emission: u32,
    pub albedo: [u8; 3],
    pub opacity: u8,
    /// See [`flags`].
    pub flags: u8,
    pub sides: VisibleSides,
}

/// A ray of the solver's. It may pass through some kinds of triangle, and through translucent ones by chance.
#[derive(Clone, Copy)]
pub struct LightRay {
    pub origin: Vec3,
    pub direction: Vec3,
    pub max_distance: f32,
    /// The [`flags`] of the triangles that it passes through.
    pub ignores: u8,
    /// Decides which translucent triangles it gets through. With `None`, they all stop it.
    pub seed: Option<u32>,
}

/// Where a [`LightRay`] meets a triangle.
#[derive(Clone, Copy)]
pub struct TriangleHit<'a> {
    pub distance: f32,
    pub triangle: &'a TriangleAttributes,
    pub is_back: bool,
    /// The weights of the second and third corners.
    uv: Vec2,
    packet: &'a TrianglePacket,
    lane: usize,
}

/// An acceleration structure over a fixed set of triangles.
pub struct RayTracer {
    bvh: Bvh<LANES>,
    /// The packets of triangles, one for each leaf.
    packets: Vec<TrianglePacket>,
    attributes: Vec<TriangleAttributes>,
    instruction_set: Level,
}

/// Up to eight triangles, each as its first corner and the edges from there to the other two.
#[derive(Default)]
#[repr(align(32))]
struct TrianglePacket {
    corner: [[f32; LANES]; 3],
    edges: [[[f32; LANES]; 3]; 2],
    /// The index of the first one's attributes. The others' follow.
    first_triangle: usize,
}

/// Eight vectors side by side: their x's, their y's and their z's.
type Vec3x8<S> = [f32x8<S>; 3];

// What the search calls is always inlined, so that it is compiled for the same instruction set.

#[inline(always)]
fn splat<S: Simd>(simd: S, v: Vec3) -> Vec3x8<S> {
    [f32x8::splat(simd, v.x), f32x8::splat(simd, v.y), f32x8::splat(simd, v.z)]
}

#[inline(always)]
fn load<S: Simd>(simd: S, [x, y, z]: &[[f32; LANES]; 3]) -> Vec3x8<S> {
    [f32x8::load_array_ref(simd, x), f32x8::load_array_ref(simd, y), f32x8::load_array_ref(simd, z)]
}

#[inline(always)]
fn dot<S: Simd>(a: &Vec3x8<S>, b: &Vec3x8<S>) -> f32x8<S> {
    a[0].mul_add(b[0], a[1].mul_add(b[1], a[2] * b[2]))
}

#[inline(always)]
fn cross<S: Simd>(a: &Vec3x8<S>, b: &Vec3x8<S>) -> Vec3x8<S> {
    [a[1].mul_sub(b[2], a[2] * b[1]), a[2].mul_sub(b[0], a[0] * b[2]), a[0].mul_sub(b[1], a[1] * b[0])]
}

/// The lanes whose bits are set in `mask`.
#[inline(always)]
fn set_lanes(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        // The remainder changes nothing, but spares the caller a bounds check.
        let lane = (mask != 0).then(|| mask.trailing_zeros() as usize % LANES);
        mask &= mask.wrapping_sub(1);
        lane
    })
}

impl LightRay {
    pub fn new(origin: Vec3, direction: Vec3, ignores: u8) -> Self {
        Self { origin, direction, max_distance: f32::MAX, ignores, seed: None }
    }

    pub fn between(from: Vec3, to: Vec3, ignores: u8) -> Self {
        let (direction, distance) = (to - from).normalize_and_length();
        Self::new(from, direction, ignores).up_to(distance)
    }

    pub fn up_to(self, max_distance: f32) -> Self {
        Self { max_distance, ..self }
    }

    pub fn with_seed(self, seed: u32) -> Self {
        Self { seed: Some(seed), ..self }
    }
}

impl TriangleHit<'_> {
    /// The weight of each of the triangle's corners.
    pub fn barycentrics(&self) -> Vec3 {
        Vec3::new(1.0 - self.uv.element_sum(), self.uv.x, self.uv.y)
    }

    /// The geometric normal of the triangle's front.
    pub fn normal(&self) -> Vec3 {
        let [ab, ac] = self.packet.edges.map(|edge| Vec3::from(edge.map(|axis| axis[self.lane])));
        ab.cross(ac).normalize_or_zero()
    }

    /// The normal on the ray's side.
    pub fn facing_normal(&self) -> Vec3 {
        if self.is_back { -self.normal() } else { self.normal() }
    }

    /// Whether the ray came from inside a solid.
    pub fn is_inside_solid(&self) -> bool {
        self.is_back && self.triangle.sides == VisibleSides::Front
    }
}

impl TrianglePacket {
    fn new(triangles: &[TracedTriangle], first_triangle: usize) -> Self {
        let mut packet = Self { first_triangle, ..Self::default() };
        for (lane, TracedTriangle { corners: [a, b, c], .. }) in triangles.iter().enumerate() {
            for axis in 0..3 {
                packet.corner[axis][lane] = a[axis];
                packet.edges[0][axis][lane] = (b - a)[axis];
                packet.edges[1][axis][lane] = (c - a)[axis];
            }
        }
        packet
    }
}

impl Default for RayTracer {
    fn default() -> Self {
        Self::new(Vec::new())
    }
}

impl RayTracer {
    /// The triangles are sorted into their leaves in place, since there may be millions.
    pub fn new(mut triangles: Vec<TracedTriangle>) -> Self {
        let boxes: Vec<_> =
            triangles.iter().map(|triangle| bounds_of(triangle.corners).loosened(BOX_MARGIN)).collect();
        let (mut places, mut leaf_starts) = (vec![0; triangles.len()], vec![0]);
        let bvh = Bvh::new(&boxes, LANES, |members| {
            let (leaf, start) = (leaf_starts.len() - 1, leaf_starts[leaf_starts.len() - 1]);
            members.iter().zip(start..).for_each(|(&member, place)| places[member as usize] = place);
            leaf_starts.push(start + members.len());
            leaf
        });
        drop(boxes);
        for i in 0..places.len() {
            while places[i] != i {
                let place = places[i];
                triangles.swap(i, place);
                places.swap(i, place);
            }
        }
        drop(places);
        let packet = |&[start, end]: &[usize; 2]| TrianglePacket::new(&triangles[start..end], start);
        let packets = leaf_starts.array_windows().map(packet).collect();
        let mut attributes: Vec<_> = triangles.into_iter().map(|triangle| triangle.attributes).collect();
        attributes.shrink_to_fit();
        Self { bvh, packets, attributes, instruction_set: Level::new() }
    }

    /// The ray passes through each part that is marked in `skipped_parts`, which may be short or empty.
    pub fn closest_hit(&self, ray: &LightRay, skipped_parts: &[bool]) -> Option<TriangleHit<'_>> {
        dispatch!(self.instruction_set, simd => self.trace::<_, false>(simd, ray, skipped_parts))
    }

    /// Whether there is any hit, which is quicker to find than the closest.
    pub fn is_blocked(&self, ray: &LightRay, skipped_parts: &[bool]) -> bool {
        dispatch!(self.instruction_set, simd => self.trace::<_, true>(simd, ray, skipped_parts).is_some())
    }

    #[inline(always)]
    fn trace<S: Simd, const ANY_HIT: bool>(
        &self,
        simd: S,
        ray: &LightRay,
        skipped_parts: &[bool],
    ) -> Option<TriangleHit<'_>> {
        let least = Vec3::splat(MIN_COMPONENT);
        let inverse = Vec3::select(ray.direction.abs().cmplt(least), least, ray.direction).recip();
        let is_negative = [inverse.x < 0.0, inverse.y < 0.0, inverse.z < 0.0];
        let (scaled_origin, inverse) = (splat(simd, ray.origin * inverse), splat(simd, inverse));
        let (origin, direction) = (splat(simd, ray.origin), splat(simd, ray.direction));
        // The children still to visit, each with the distance at which the ray enters its box.
        let mut stack = ArrayVec::<(Child, f32), STACK>::new();
        let (mut max_distance, mut closest, mut next) = (ray.max_distance, None, Child::ROOT);
        loop {
            match next.branch() {
                // The slab test. The nearest box that the ray meets is visited next, and the rest wait.
                Branch::Node(node) => {
                    let node = &self.bvh.nodes[node];
                    let (mut enter, mut leave) = (f32x8::splat(simd, 0.0), f32x8::splat(simd, max_distance));
                    for axis in 0..3 {
                        let (mins, maxs) = (&node.mins[axis], &node.maxs[axis]);
                        let (near, far) = if is_negative[axis] { (maxs, mins) } else { (mins, maxs) };
                        enter = enter.max(
                            f32x8::load_array_ref(simd, near).mul_sub(inverse[axis], scaled_origin[axis]),
                        );
                        leave = leave.min(
                            f32x8::load_array_ref(simd, far).mul_sub(inverse[axis], scaled_origin[axis]),
                        );
                    }
                    let (mut lanes, entries) =
                        (set_lanes(enter.simd_le(leave).to_bitmask()), enter.to_array());
                    if let Some(first) = lanes.next() {
                        let mut nearest = (node.children[first], entries[first]);
                        for lane in lanes {
                            let other = (node.children[lane], entries[lane]);
                            let is_nearer = other.1 < nearest.1;
                            stack.push(std::hint::select_unpredictable(is_nearer, nearest, other));
                            nearest = std::hint::select_unpredictable(is_nearer, other, nearest);
                        }
                        next = nearest.0;
                        continue;
                    }
                }
                // Möller and Trumbore's test, with their names for its terms.
                Branch::Leaf(leaf) => {
                    let packet = &self.packets[leaf];
                    let (corner, edges) = (
                        load(simd, &packet.corner),
                        [load(simd, &packet.edges[0]), load(simd, &packet.edges[1])],
                    );
                    let from_corner = [origin[0] - corner[0], origin[1] - corner[1], origin[2] - corner[2]];
                    let (p, q) = (cross(&direction, &edges[1]), cross(&from_corner, &edges[0]));
                    let inverse_determinant = dot(&edges[0], &p).recip();
                    let u = dot(&from_corner, &p) * inverse_determinant;
                    let v = dot(&direction, &q) * inverse_determinant;
                    let t = dot(&edges[1], &q) * inverse_determinant;
                    let is_inside = u.min(v).simd_ge(-EDGE_OVERLAP) & (u + v).simd_le(1.0 + EDGE_OVERLAP);
                    for lane in set_lanes((is_inside & t.simd_gt(0.0) & t.simd_lt(max_distance)).to_bitmask())
                    {
                        let (index, is_back) =
                            (packet.first_triangle + lane, inverse_determinant[lane] < 0.0);
                        let triangle = &self.attributes[index];
                        if t[lane] < max_distance
                            && triangle.stops(ray, index, is_back)
                            && skipped_parts.get(triangle.part as usize) != Some(&true)
                        {
                            max_distance = t[lane];
                            let uv = Vec2::new(u[lane], v[lane]);
                            closest = Some(TriangleHit {
                                distance: max_distance,
                                triangle,
                                is_back,
                                uv,
                                packet,
                                lane,
                            });
                            if ANY_HIT {
                                return closest;
                            }
                        }
                    }
                }
            }
            loop {
                let Some((child, entry)) = stack.pop() else { return closest };
                if entry <= max_distance {
                    next = child;
                    break;
                }
            }
        }
    }
}

impl TriangleAttributes {
    /// A triangle with no place in a lightmap. `is_small` says that its part could be a light fitting.
    pub fn new(
        material: &Material,
        reflectance: &DiffuseReflectance,
        is_small: bool,
        sides: VisibleSides,
    ) -> Self {
        let to_byte = |share: f32| (share * 255.0).round() as u8;
        Self {
            lightmap_coordinates: [Vec2::ZERO; 3],
            is_vertex_lit: false,
            atlas_chart: 0,
            part: 0,
            triangle: 0,
            emission: pack(reflectance.emission),
            albedo: reflectance.tint.unwrap_or(reflectance.albedo).to_array().map(to_byte),
            opacity: if reflectance.tint.is_some() { u8::MAX } else { to_byte(reflectance.opacity) },
            flags: flags::when(material.alpha == AlphaMode::Blend, flags::GLASS)
                | flags::when(material.is_alpha_tested(), flags::CUT_OUT)
                | flags::when(material.unlit, flags::UNLIT)
                | flags::when(reflectance.tint.is_some(), flags::TINTED)
                | flags::when(is_small && luminance(reflectance.emission) > 0.0, flags::FITTING),
            sides,
        }
    }

    /// Whether a ray that meets it ends there. `index` makes each translucent triangle a separate chance.
    #[inline(always)]
    fn stops(&self, ray: &LightRay, index: usize, is_back: bool) -> bool {
        if self.flags & ray.ignores != 0 || (is_back && self.sides == VisibleSides::Twin) {
            return false;
        }
        let is_translucent = self.opacity < u8::MAX || self.flags & flags::GLASS != 0;
        ray.seed.filter(|_| is_translucent).is_none_or(|seed| {
            let random_byte = ((seed ^ index as u32).wrapping_mul(HASH_MULTIPLIER) >> 24) as u8;
            (!is_back || self.sides == VisibleSides::Both) && random_byte.min(u8::MAX - 1) < self.opacity
        })
    }
}
