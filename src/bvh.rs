//! A four-way tree of boxes, for rays and for culling.

use glam::{Vec3, Vec4};

use crate::math::{Aabb, BoundingVolume, bounds_of, union};

const BINS: usize = 12;
/// Below this depth nodes split at the median, so that no input makes the tree deep.
const DEEPEST_CHOICE: usize = 20;
/// The most nodes that can be waiting in a depth-first walk.
pub const STACK: usize = 3 * (DEEPEST_CHOICE + 16) + 1;

/// The root is the first node.
#[derive(Clone)]
pub struct Bvh4 {
    pub nodes: Vec<Node>,
}

/// Four boxes, with a vector for each axis. An unused one is inside out.
#[derive(Clone, Copy)]
pub struct Node {
    pub mins: [Vec4; 3],
    pub maxs: [Vec4; 3],
    pub children: [Child; 4],
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Child(u32);

pub enum Branch {
    Node(usize),
    Leaf(usize),
}

impl Child {
    const LEAF: u32 = 1 << 31;
    const NONE: Self = Self(u32::MAX);
    pub const ROOT: Self = Self(0);

    pub fn branch(self) -> Branch {
        if self.0 < Self::LEAF {
            Branch::Node(self.0 as usize)
        } else {
            Branch::Leaf((self.0 - Self::LEAF) as usize)
        }
    }
}

impl Node {
    const EMPTY: Self = Self { mins: [Vec4::MAX; 3], maxs: [Vec4::MIN; 3], children: [Child::NONE; 4] };

    pub fn lanes(&self) -> impl Iterator<Item = usize> {
        (0..4).take_while(|&lane| self.children[lane] != Child::NONE)
    }

    pub fn bounds(&self, lane: usize) -> Aabb {
        let corner = |axes: &[Vec4; 3]| Vec3::from(axes.map(|axis| axis[lane]));
        Aabb::new(corner(&self.mins), corner(&self.maxs))
    }

    pub fn set_bounds(&mut self, lane: usize, bounds: &Aabb) {
        for axis in 0..3 {
            (self.mins[axis][lane], self.maxs[axis][lane]) = (bounds.mins[axis], bounds.maxs[axis]);
        }
    }
}

impl Bvh4 {
    /// `make_leaf` is given up to `leaf_size` places in `boxes`, and returns the leaf's number.
    pub fn new(boxes: &[Aabb], leaf_size: usize, mut make_leaf: impl FnMut(&[u32]) -> usize) -> Self {
        let mut members: Vec<u32> = (0..boxes.len() as u32).collect();
        let mut nodes = vec![Node::EMPTY];
        let mut waiting = vec![(0, &mut members[..], 0)];
        while let Some((node, members, depth)) = waiting.pop() {
            let mut groups = vec![members];
            while groups.len() < 4 {
                let largest = (0..groups.len()).max_by_key(|&group| groups[group].len());
                let Some(largest) = largest.filter(|&group| groups[group].len() > leaf_size) else { break };
                let halved = groups.swap_remove(largest);
                groups.extend(split(boxes, halved, leaf_size, depth < DEEPEST_CHOICE));
            }
            for (lane, group) in groups.into_iter().filter(|group| !group.is_empty()).enumerate() {
                nodes[node].set_bounds(lane, &union(group.iter().map(|&member| boxes[member as usize])));
                nodes[node].children[lane] = if group.len() <= leaf_size {
                    Child(Child::LEAF + make_leaf(group) as u32)
                } else {
                    waiting.push((nodes.len(), group, depth + 1));
                    nodes.push(Node::EMPTY);
                    Child(nodes.len() as u32 - 1)
                };
            }
        }
        Self { nodes }
    }

    pub fn leaves_under(&self, node: usize) -> Vec<usize> {
        let (mut leaves, mut waiting) = (Vec::new(), vec![node]);
        while let Some(node) = waiting.pop().map(|node| &self.nodes[node]) {
            for lane in node.lanes() {
                match node.children[lane].branch() {
                    Branch::Node(child) => waiting.push(child),
                    Branch::Leaf(leaf) => leaves.push(leaf),
                }
            }
        }
        leaves
    }
}

/// Where the surface-area heuristic says, if it `chooses`.
fn split<'a>(boxes: &[Aabb], members: &'a mut [u32], leaf_size: usize, chooses: bool) -> [&'a mut [u32]; 2] {
    let middle = |member: u32| boxes[member as usize].center();
    let spread = bounds_of(members.iter().map(|&member| middle(member)));
    let scale = BINS as f32 / spread.extents().max(Vec3::splat(1e-9));
    let bins_of =
        |member| ((middle(member) - spread.mins) * scale).as_uvec3().min(glam::UVec3::splat(BINS as u32 - 1));
    let mut best = (f32::MAX, 0, 0);
    if chooses && members.len() > 2 * leaf_size {
        let empty = (Aabb::new_invalid(), 0usize);
        let mut bins = [[empty; BINS]; 3];
        for &member in members.iter() {
            for (bins, bin) in bins.iter_mut().zip(bins_of(member).to_array()) {
                let (bounds, count) = &mut bins[bin as usize];
                (*bounds, *count) = (bounds.merged(&boxes[member as usize]), *count + 1);
            }
        }
        let join = |a: (Aabb, usize), b: &(Aabb, usize)| (a.0.merged(&b.0), a.1 + b.1);
        let cost = |(bounds, count): (Aabb, usize)| bounds.half_area() * count.div_ceil(leaf_size) as f32;
        for (axis, bins) in bins.iter().enumerate() {
            let (mut below, mut above) = (empty, *bins);
            (1..BINS).rev().for_each(|bin| above[bin - 1] = join(above[bin], &bins[bin - 1]));
            for bin in 1..BINS {
                below = join(below, &bins[bin - 1]);
                if below.1 > 0 && above[bin].1 > 0 && cost(below) + cost(above[bin]) < best.0 {
                    best = (cost(below) + cost(above[bin]), axis, bin as u32);
                }
            }
        }
    }
    let mut count = 0;
    if let (_, axis, bin @ 1..) = best {
        for i in 0..members.len() {
            if bins_of(members[i])[axis] < bin {
                members.swap(i, count);
                count += 1;
            }
        }
    } else {
        let axis = spread.extents().max_position();
        count = members.len() / 2;
        members.select_nth_unstable_by(count, |&a, &b| middle(a)[axis].total_cmp(&middle(b)[axis]));
    }
    members.split_at_mut(count).into()
}
