//! Rays against triangles, four boxes or four triangles at a time.

use glam::{Vec2, Vec3, Vec4};

use crate::bvh::{Branch, Bvh4, Child, STACK};
use crate::math::{BoundingVolume, bounds_of};
use crate::model::prepared::VisibleSides;

/// What a triangle is, as bits. A ray names those that it passes through.
pub mod kind {
    pub const GLASS: u8 = 1;
    pub const CUT_OUT: u8 = 2;
    /// Of furniture, a door or a canopy.
    pub const OBJECT: u8 = 4;
    /// A bulb or a shade, which does not hide a lamp.
    pub const GLOWING: u8 = 8;
    /// The plane of a closed door. It parts rooms, but is no surface.
    pub const DOORWAY: u8 = 16;
    /// Its glow is traced as a lamp's, so a ray that meets it must not count it again.
    pub const LAMP: u8 = 32;
    pub const UNLIT: u8 = 64;
}

#[derive(Clone, Copy)]
pub struct Facet {
    /// In its sheet's even coordinates; or, if it is loose, with a vertex's number as each x.
    pub corners: [Vec2; 3],
    pub is_loose: bool,
    pub sheet: u32,
    pub part: u32,
    /// Packed.
    pub emission: u32,
    pub albedo: [u8; 3],
    pub opacity: u8,
    pub kind: u8,
    pub sides: VisibleSides,
}

#[derive(Clone, Copy)]
pub struct Ray {
    pub origin: Vec3,
    pub direction: Vec3,
    pub range: f32,
    pub passes: u8,
    /// Decides which half-clear things it gets through.
    pub luck: u32,
}

#[derive(Clone, Copy)]
pub struct Hit<'a> {
    pub distance: f32,
    pub facet: &'a Facet,
    /// The shares of the second and third corners.
    pub shares: Vec2,
    pub is_back: bool,
    four: &'a Four,
    lane: usize,
}

pub struct Tracer {
    tree: Bvh4,
    leaves: Vec<Four>,
    facets: Vec<Facet>,
}

/// Four triangles, each as a corner and two edges.
#[derive(Default)]
struct Four {
    corner: Vectors,
    edges: [Vectors; 2],
    first_facet: usize,
}

/// Four vectors, by axis.
type Vectors = [Vec4; 3];

fn dot(a: &Vectors, b: &Vectors) -> Vec4 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

fn cross(a: &Vectors, b: &Vectors) -> Vectors {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}

fn lanes(mut mask: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (mask != 0).then(|| mask.trailing_zeros() as usize & 3);
        mask &= mask.wrapping_sub(1);
        lane
    })
}

impl Ray {
    pub fn new(origin: Vec3, direction: Vec3, passes: u8) -> Self {
        Self { origin, direction, range: f32::MAX, passes, luck: 0 }
    }

    pub fn between(from: Vec3, to: Vec3, passes: u8) -> Self {
        let (direction, range) = (to - from).normalize_and_length();
        Self { range, ..Self::new(from, direction, passes) }
    }

    pub fn up_to(self, range: f32) -> Self {
        Self { range, ..self }
    }
}

impl Hit<'_> {
    /// Of the triangle's front.
    pub fn normal(&self) -> Vec3 {
        let [ab, ac] = self.four.edges.map(|edge| Vec3::from(edge.map(|axis| axis[self.lane])));
        ab.cross(ac).normalize_or_zero()
    }

    /// The normal on the ray's side.
    pub fn facing(&self) -> Vec3 {
        if self.is_back { -self.normal() } else { self.normal() }
    }

    /// Whether the ray came from inside a solid.
    pub fn is_from_within(&self) -> bool {
        self.is_back && self.facet.sides == VisibleSides::Front
    }
}

impl Tracer {
    pub fn new(triangles: &[([Vec3; 3], Facet)]) -> Self {
        let boxes: Vec<_> = triangles.iter().map(|(corners, _)| bounds_of(*corners).loosened(1e-4)).collect();
        let (mut leaves, mut facets) = (Vec::new(), Vec::with_capacity(triangles.len()));
        let tree = Bvh4::new(&boxes, 4, |members| {
            let mut four = Four { first_facet: facets.len(), ..Four::default() };
            for (lane, &member) in members.iter().enumerate() {
                let ([a, b, c], facet) = triangles[member as usize];
                for axis in 0..3 {
                    four.corner[axis][lane] = a[axis];
                    (four.edges[0][axis][lane], four.edges[1][axis][lane]) = ((b - a)[axis], (c - a)[axis]);
                }
                facets.push(facet);
            }
            leaves.push(four);
            leaves.len() - 1
        });
        Self { tree, leaves, facets }
    }

    /// The nearest hit; or, with `ANY`, whichever is found first. Parts that are `away` are not here.
    pub fn trace<const ANY: bool>(&self, ray: &Ray, away: &[bool]) -> Option<Hit<'_>> {
        // A little generous, so that no ray slips between two neighbours.
        const OVERLAP: f32 = 1e-5;
        let spread = |v: Vec3| v.to_array().map(Vec4::splat);
        let steep =
            Vec3::select(ray.direction.abs().cmplt(Vec3::splat(1e-9)), Vec3::splat(1e-9), ray.direction);
        let (origin, direction, inverse) = (spread(ray.origin), spread(ray.direction), spread(steep.recip()));
        let is_negative = steep.to_array().map(|along| along < 0.0);
        let (mut stack, mut waiting) = ([(Child::ROOT, 0.0); STACK], 0);
        let (mut range, mut best, mut next) = (ray.range, None, Child::ROOT);
        loop {
            match next.branch() {
                Branch::Node(node) => {
                    let node = &self.tree.nodes[node];
                    let (mut enter, mut leave) = (Vec4::ZERO, Vec4::splat(range));
                    for axis in 0..3 {
                        let sides = [&node.mins, &node.maxs];
                        let [near, far] =
                            [is_negative[axis], !is_negative[axis]].map(|i| sides[usize::from(i)][axis]);
                        enter = enter.max((near - origin[axis]) * inverse[axis]);
                        leave = leave.min((far - origin[axis]) * inverse[axis]);
                    }
                    let (mut met, enters) = (lanes(enter.cmple(leave).bitmask()), enter.to_array());
                    if let Some(first) = met.next() {
                        let mut nearest = (node.children[first], enters[first]);
                        for lane in met {
                            let other = (node.children[lane], enters[lane]);
                            (nearest, stack[waiting]) =
                                if other.1 < nearest.1 { (other, nearest) } else { (nearest, other) };
                            waiting += 1;
                        }
                        next = nearest.0;
                        continue;
                    }
                }
                Branch::Leaf(leaf) => {
                    let four = &self.leaves[leaf];
                    let from = [0, 1, 2].map(|axis| origin[axis] - four.corner[axis]);
                    let (p, q) = (cross(&direction, &four.edges[1]), cross(&from, &four.edges[0]));
                    let scale = dot(&four.edges[0], &p).recip();
                    let (u, v, t) = (
                        dot(&from, &p) * scale,
                        dot(&direction, &q) * scale,
                        dot(&four.edges[1], &q) * scale,
                    );
                    let is_inside =
                        u.min(v).cmpge(Vec4::splat(-OVERLAP)) & (u + v).cmple(Vec4::splat(1.0 + OVERLAP));
                    for lane in
                        lanes((is_inside & t.cmpgt(Vec4::ZERO) & t.cmplt(Vec4::splat(range))).bitmask())
                    {
                        let (facet, is_back) = (&self.facets[four.first_facet + lane], scale[lane] < 0.0);
                        let roll = (ray.luck ^ (4 * leaf + lane) as u32).wrapping_mul(0x9e37_79b9) >> 24;
                        let passes = facet.kind & ray.passes != 0
                            || (facet.opacity < u8::MAX && roll >= u32::from(facet.opacity))
                            || (is_back
                                && facet.sides != VisibleSides::Both
                                && (facet.sides == VisibleSides::Twin || facet.opacity < u8::MAX))
                            || away.get(facet.part as usize) == Some(&true);
                        if !passes && t[lane] < range {
                            range = t[lane];
                            best = Some(Hit {
                                distance: range,
                                facet,
                                shares: Vec2::new(u[lane], v[lane]),
                                is_back,
                                four,
                                lane,
                            });
                            if ANY {
                                return best;
                            }
                        }
                    }
                }
            }
            loop {
                let Some(top) = waiting.checked_sub(1) else { return best };
                (next, waiting) = (stack[top].0, top);
                if stack[top].1 <= range {
                    break;
                }
            }
        }
    }
}
