//! Ray tracing on the CPU, through a four-way bounding volume hierarchy, four boxes or four triangles at a time.

use glam::{Vec2, Vec3, Vec4};

use crate::bvh::{Branch, Bvh4, Child, STACK};
use crate::math::{BoundingVolume, bounds_of};
use crate::model::prepared::VisibleSides;

/// How many boxes or triangles are tested at once.
const LANES: usize = 4;
/// In metres, round each triangle's box, so that a flat one has some thickness.
const BOX_MARGIN: f32 = 1e-4;
/// A triangle reaches this far beyond its edges, in barycentric coordinates, so that no ray slips between two.
const EDGE_OVERLAP: f32 = 1e-5;
/// A smaller component of a direction is taken to be this, so that its reciprocal is finite.
const MIN_COMPONENT: f32 = 1e-9;
/// 2³² over the golden ratio, for Fibonacci hashing.
const HASH_MULTIPLIER: u32 = 0x9e37_79b9;

/// What kind of thing a triangle belongs to, as bits. A ray has a mask of those that it ignores.
pub mod flags {
    /// Its material is alpha blended.
    pub const GLASS: u8 = 1;
    /// Its material is alpha tested, as foliage is.
    pub const CUT_OUT: u8 = 2;
    /// Furniture, a door or a canopy, as against the fixed building.
    pub const OBJECT: u8 = 4;
    /// A small emissive thing, such as a bulb or a shade, which must not hide the lamp within it.
    pub const FITTING: u8 = 8;
    /// The plane of a closed door. It parts rooms, but is no surface.
    pub const DOORWAY: u8 = 16;
    /// Its emission is sampled directly, so a gathering ray that meets it must not count that again.
    pub const AREA_LIGHT: u8 = 32;
    /// Its material shows its own colour, whatever the light.
    pub const UNLIT: u8 = 64;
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
    /// As RGB9E5.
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
    /// Decides which translucent triangles it gets through.
    pub seed: u32,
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
    bvh: Bvh4,
    /// One for each leaf.
    packets: Vec<TrianglePacket>,
    attributes: Vec<TriangleAttributes>,
}

/// Up to four triangles, each as its first corner and the edges from there to the other two.
#[derive(Default)]
struct TrianglePacket {
    corner: Vec3x4,
    edges: [Vec3x4; 2],
    /// The index of the first one's attributes. The others' follow.
    first_triangle: usize,
}

/// Four vectors side by side: their x's, their y's and their z's.
type Vec3x4 = [Vec4; 3];

fn dot(a: &Vec3x4, b: &Vec3x4) -> Vec4 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

fn cross(a: &Vec3x4, b: &Vec3x4) -> Vec3x4 {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}

/// The lanes whose bits are set in `mask`.
fn set_lanes(mut mask: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        // The remainder changes nothing, but spares the caller a bounds check.
        let lane = (mask != 0).then(|| mask.trailing_zeros() as usize % LANES);
        mask &= mask.wrapping_sub(1);
        lane
    })
}

impl LightRay {
    pub fn new(origin: Vec3, direction: Vec3, ignores: u8) -> Self {
        Self { origin, direction, max_distance: f32::MAX, ignores, seed: 0 }
    }

    pub fn between(from: Vec3, to: Vec3, ignores: u8) -> Self {
        let (direction, distance) = (to - from).normalize_and_length();
        Self::new(from, direction, ignores).up_to(distance)
    }

    pub fn up_to(self, max_distance: f32) -> Self {
        Self { max_distance, ..self }
    }

    pub fn with_seed(self, seed: u32) -> Self {
        Self { seed, ..self }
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

impl RayTracer {
    /// The triangles are sorted into their leaves in place, since there may be millions.
    pub fn new(mut triangles: Vec<TracedTriangle>) -> Self {
        let boxes: Vec<_> =
            triangles.iter().map(|triangle| bounds_of(triangle.corners).loosened(BOX_MARGIN)).collect();
        let (mut places, mut leaf_starts) = (vec![0; triangles.len()], vec![0]);
        let bvh = Bvh4::new(&boxes, LANES, |members| {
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
        Self { bvh, packets, attributes }
    }

    /// The ray passes through each part that is marked in `skipped_parts`, which may be short or empty.
    pub fn closest_hit(&self, ray: &LightRay, skipped_parts: &[bool]) -> Option<TriangleHit<'_>> {
        self.trace::<false>(ray, skipped_parts)
    }

    /// Whether there is any hit, which is quicker to find than the closest.
    pub fn is_blocked(&self, ray: &LightRay, skipped_parts: &[bool]) -> bool {
        self.trace::<true>(ray, skipped_parts).is_some()
    }

    fn trace<const ANY_HIT: bool>(&self, ray: &LightRay, skipped_parts: &[bool]) -> Option<TriangleHit<'_>> {
        let splat = |v: Vec3| v.to_array().map(Vec4::splat);
        let least = Vec3::splat(MIN_COMPONENT);
        let nonzero = Vec3::select(ray.direction.abs().cmplt(least), least, ray.direction);
        let (origin, direction, inverse) = (splat(ray.origin), splat(ray.direction), splat(nonzero.recip()));
        let is_negative = nonzero.to_array().map(|component| component < 0.0);
        // The children still to visit, each with the distance at which the ray enters its box.
        let (mut stack, mut depth) = ([(Child::ROOT, 0.0); STACK], 0);
        let (mut max_distance, mut closest, mut next) = (ray.max_distance, None, Child::ROOT);
        loop {
            match next.branch() {
                // The slab test. The nearest box that the ray meets is visited next, and the rest wait.
                Branch::Node(node) => {
                    let node = &self.bvh.nodes[node];
                    let (mut enter, mut leave) = (Vec4::ZERO, Vec4::splat(max_distance));
                    for axis in 0..3 {
                        let planes = [&node.mins, &node.maxs];
                        let [near, far] =
                            [is_negative[axis], !is_negative[axis]].map(|i| planes[usize::from(i)][axis]);
                        enter = enter.max((near - origin[axis]) * inverse[axis]);
                        leave = leave.min((far - origin[axis]) * inverse[axis]);
                    }
                    let (mut lanes, entries) = (set_lanes(enter.cmple(leave).bitmask()), enter.to_array());
                    if let Some(first) = lanes.next() {
                        let mut nearest = (node.children[first], entries[first]);
                        for lane in lanes {
                            let other = (node.children[lane], entries[lane]);
                            (nearest, stack[depth]) =
                                if other.1 < nearest.1 { (other, nearest) } else { (nearest, other) };
                            depth += 1;
                        }
                        next = nearest.0;
                        continue;
                    }
                }
                // Möller and Trumbore's test, with their names for its terms.
                Branch::Leaf(leaf) => {
                    let packet = &self.packets[leaf];
                    let from_corner = [0, 1, 2].map(|axis| origin[axis] - packet.corner[axis]);
                    let (p, q) = (cross(&direction, &packet.edges[1]), cross(&from_corner, &packet.edges[0]));
                    let inverse_determinant = dot(&packet.edges[0], &p).recip();
                    let u = dot(&from_corner, &p) * inverse_determinant;
                    let v = dot(&direction, &q) * inverse_determinant;
                    let t = dot(&packet.edges[1], &q) * inverse_determinant;
                    let is_inside = u.min(v).cmpge(Vec4::splat(-EDGE_OVERLAP))
                        & (u + v).cmple(Vec4::splat(1.0 + EDGE_OVERLAP));
                    let is_in_range = t.cmpgt(Vec4::ZERO) & t.cmplt(Vec4::splat(max_distance));
                    for lane in set_lanes((is_inside & is_in_range).bitmask()) {
                        let triangle = &self.attributes[packet.first_triangle + lane];
                        let (is_back, is_translucent) =
                            (inverse_determinant[lane] < 0.0, triangle.opacity < u8::MAX);
                        let random_byte =
                            (ray.seed ^ (LANES * leaf + lane) as u32).wrapping_mul(HASH_MULTIPLIER) >> 24;
                        // A back face stops a ray only if it is drawn, or bounds an opaque solid.
                        let passes = triangle.flags & ray.ignores != 0
                            || (is_translucent && random_byte >= u32::from(triangle.opacity))
                            || (is_back
                                && triangle.sides != VisibleSides::Both
                                && (triangle.sides == VisibleSides::Twin || is_translucent))
                            || skipped_parts.get(triangle.part as usize) == Some(&true);
                        if !passes && t[lane] < max_distance {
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
                let Some(top) = depth.checked_sub(1) else { return closest };
                (next, depth) = (stack[top].0, top);
                if stack[top].1 <= max_distance {
                    break;
                }
            }
        }
    }
}
