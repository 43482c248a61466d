//! A bounding volume hierarchy with four children to a node, for rays and for culling.
//!
//! It is built by the binned surface area heuristic (SAH): Wald 2007, "On fast Construction of SAH-based Bounding
//! Volume Hierarchies".

use std::num::NonZeroU32;

use glam::{Vec3, Vec4};

use crate::math::{Aabb, BoundingVolume, bounds_of, union};

/// The children of a node. Each has one lane of the node's vectors.
const LANES: usize = 4;
const SAH_BINS: usize = 12;
/// Below this depth nodes split at the median, so that no input makes the tree deep.
const MAX_SAH_DEPTH: usize = 20;
/// Splitting at the median, this many more levels hold as many leaves as can be numbered.
const MAX_MEDIAN_DEPTH: usize = 16;
/// The most nodes that can be waiting in a depth-first walk.
pub const STACK: usize = (LANES - 1) * (MAX_SAH_DEPTH + MAX_MEDIAN_DEPTH) + 1;

/// A tree of boxes. The root is the first node.
#[derive(Clone)]
pub struct Bvh4 {
    pub nodes: Vec<Bvh4Node>,
}

/// Four boxes, with a vector for each axis. An unused one is inside out.
#[derive(Clone, Copy)]
pub struct Bvh4Node {
    pub mins: [Vec4; 3],
    pub maxs: [Vec4; 3],
    pub children: [Child; LANES],
}

/// One lane of one node: the place of a box in the tree. An `Option` of it is no larger.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct BvhSlot(NonZeroU32);

impl BvhSlot {
    pub fn new(node: usize, lane: usize) -> Self {
        Self(NonZeroU32::MIN.saturating_add((node * LANES + lane) as u32))
    }

    fn node(self) -> usize {
        (self.0.get() - 1) as usize / LANES
    }

    fn lane(self) -> usize {
        (self.0.get() - 1) as usize % LANES
    }
}

/// A [`Branch`], packed into one word.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Child(u32);

/// What a box holds: a node by its index, or a leaf by the number that it was given.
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

impl Bvh4Node {
    const EMPTY: Self = Self { mins: [Vec4::MAX; 3], maxs: [Vec4::MIN; 3], children: [Child::NONE; LANES] };

    /// Those that are in use.
    pub fn lanes(&self) -> impl Iterator<Item = usize> {
        (0..LANES).take_while(|&lane| self.children[lane] != Child::NONE)
    }

    pub fn bounds(&self, lane: usize) -> Aabb {
        let corner = |axes: &[Vec4; 3]| Vec3::from(axes.map(|axis| axis[lane]));
        Aabb::new(corner(&self.mins), corner(&self.maxs))
    }

    /// The box round all its children.
    fn total_bounds(&self) -> Aabb {
        Aabb::new(self.mins.map(Vec4::min_element).into(), self.maxs.map(Vec4::max_element).into())
    }

    fn set_bounds(&mut self, lane: usize, bounds: &Aabb) {
        for axis in 0..3 {
            (self.mins[axis][lane], self.maxs[axis][lane]) = (bounds.mins[axis], bounds.maxs[axis]);
        }
    }
}

impl Bvh4 {
    /// `make_leaf` is given up to `leaf_size` places in `boxes`, and returns the leaf's number.
    pub fn new(boxes: &[Aabb], leaf_size: usize, mut make_leaf: impl FnMut(&[u32]) -> usize) -> Self {
        let mut members: Vec<u32> = (0..boxes.len() as u32).collect();
        let mut nodes = vec![Bvh4Node::EMPTY];
        let mut pending = vec![(0, &mut members[..], 0)];
        while let Some((node, members, depth)) = pending.pop() {
            let mut groups = vec![members];
            while groups.len() < LANES {
                let largest = (0..groups.len()).max_by_key(|&group| groups[group].len());
                let Some(largest) = largest.filter(|&group| groups[group].len() > leaf_size) else { break };
                let halved = groups.swap_remove(largest);
                groups.extend(split(boxes, halved, leaf_size, depth < MAX_SAH_DEPTH));
            }
            for (lane, group) in groups.into_iter().filter(|group| !group.is_empty()).enumerate() {
                nodes[node].set_bounds(lane, &union(group.iter().map(|&member| boxes[member as usize])));
                nodes[node].children[lane] = if group.len() <= leaf_size {
                    Child(Child::LEAF + make_leaf(group) as u32)
                } else {
                    pending.push((nodes.len(), group, depth + 1));
                    nodes.push(Bvh4Node::EMPTY);
                    Child(nodes.len() as u32 - 1)
                };
            }
        }
        Self { nodes }
    }

    pub fn bounds(&self, slot: BvhSlot) -> Aabb {
        self.nodes[slot.node()].bounds(slot.lane())
    }

    pub fn branch(&self, slot: BvhSlot) -> Branch {
        self.nodes[slot.node()].children[slot.lane()].branch()
    }

    /// The box round everything.
    pub fn total_bounds(&self) -> Aabb {
        self.nodes[0].total_bounds()
    }

    /// Gives a leaf a new box, and makes the boxes above it fit. `parents` has the slot that holds each node.
    pub fn refit(&mut self, mut slot: BvhSlot, mut bounds: Aabb, parents: &[BvhSlot]) {
        while bounds.extents().is_finite() && self.bounds(slot) != bounds {
            let node = &mut self.nodes[slot.node()];
            node.set_bounds(slot.lane(), &bounds);
            if slot.node() == 0 {
                break;
            }
            (bounds, slot) = (node.total_bounds(), parents[slot.node()]);
        }
    }

    pub fn leaves_under(&self, node: usize) -> Vec<usize> {
        let (mut leaves, mut pending) = (Vec::new(), vec![node]);
        while let Some(node) = pending.pop().map(|node| &self.nodes[node]) {
            for lane in node.lanes() {
                match node.children[lane].branch() {
                    Branch::Node(child) => pending.push(child),
                    Branch::Leaf(leaf) => leaves.push(leaf),
                }
            }
        }
        leaves
    }
}

/// Halves a group: where the SAH says if it `uses_sah`, or else at the median of its longest axis.
fn split<'a>(boxes: &[Aabb], members: &'a mut [u32], leaf_size: usize, uses_sah: bool) -> [&'a mut [u32]; 2] {
    let centre = |member: u32| boxes[member as usize].center();
    let spread = bounds_of(members.iter().map(|&member| centre(member)));
    let scale = SAH_BINS as f32 / spread.extents().max(Vec3::splat(1e-9));
    let bins_of = |member| {
        ((centre(member) - spread.mins) * scale).as_uvec3().min(glam::UVec3::splat(SAH_BINS as u32 - 1))
    };
    // Bin 0 means that no split has been found.
    let (mut best_cost, mut best_axis, mut best_bin) = (f32::MAX, 0, 0);
    if uses_sah && members.len() > 2 * leaf_size {
        let empty = (Aabb::new_invalid(), 0usize);
        let mut bins = [[empty; SAH_BINS]; 3];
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
            (1..SAH_BINS).rev().for_each(|bin| above[bin - 1] = join(above[bin], &bins[bin - 1]));
            for bin in 1..SAH_BINS {
                below = join(below, &bins[bin - 1]);
                if below.1 > 0 && above[bin].1 > 0 && cost(below) + cost(above[bin]) < best_cost {
                    (best_cost, best_axis, best_bin) = (cost(below) + cost(above[bin]), axis, bin as u32);
                }
            }
        }
    }
    let mut count = 0;
    if best_bin > 0 {
        for i in 0..members.len() {
            if bins_of(members[i])[best_axis] < best_bin {
                members.swap(i, count);
                count += 1;
            }
        }
    } else {
        let axis = spread.extents().max_position();
        count = members.len() / 2;
        members.select_nth_unstable_by(count, |&a, &b| centre(a)[axis].total_cmp(&centre(b)[axis]));
    }
    members.split_at_mut(count).into()
}
