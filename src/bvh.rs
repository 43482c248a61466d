//! A bounding volume hierarchy with several children to a node: four for culling, and eight for rays.
//!
//! The tree is built by the binned surface area heuristic (SAH): Wald 2007, "On fast Construction of SAH-based Bounding
//! Volume Hierarchies".

use std::num::NonZeroU32;

use arrayvec::ArrayVec;
use glam::Vec3;

use crate::math::{Aabb, BoundingVolume, bounds_of, union};

/// The children of a node of a [`Bvh4`].
const LANES: usize = 4;
const SAH_BINS: usize = 12;
/// Below this depth nodes split at the median, so that no input makes the tree deep.
const MAX_SAH_DEPTH: usize = 20;
/// Splitting at the median, this many more levels hold as many leaves as can be numbered.
const MAX_MEDIAN_DEPTH: usize = 16;
pub const MAX_DEPTH: usize = MAX_SAH_DEPTH + MAX_MEDIAN_DEPTH;

/// A tree of boxes, with up to `N` in each node. The root is the first node.
#[derive(Clone)]
pub struct Bvh<const N: usize> {
    pub nodes: Vec<BvhNode<N>>,
}

pub type Bvh4 = Bvh<LANES>;

/// Boxes side by side, with a SIMD vector for each axis and a lane for each box. An unused one is inside out.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub struct BvhNode<const N: usize> {
    pub mins: [[f32; N]; 3],
    pub maxs: [[f32; N]; 3],
    pub children: [Child; N],
}

/// The place of a box in the tree, which is one lane of one node. An `Option` of it is no larger.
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

impl<const N: usize> BvhNode<N> {
    const EMPTY: Self =
        Self { mins: [[f32::MAX; N]; 3], maxs: [[f32::MIN; N]; 3], children: [Child::NONE; N] };

    /// Gives the lanes that are in use.
    pub fn lanes(&self) -> impl Iterator<Item = usize> {
        (0..N).take_while(|&lane| self.children[lane] != Child::NONE)
    }

    pub fn bounds(&self, lane: usize) -> Aabb {
        let corner = |axes: &[[f32; N]; 3]| Vec3::from(axes.map(|axis| axis[lane]));
        Aabb::new(corner(&self.mins), corner(&self.maxs))
    }

    /// The box round all its children.
    fn total_bounds(&self) -> Aabb {
        union((0..N).map(|lane| self.bounds(lane)))
    }

    fn set_bounds(&mut self, lane: usize, bounds: &Aabb) {
        for axis in 0..3 {
            (self.mins[axis][lane], self.maxs[axis][lane]) = (bounds.mins[axis], bounds.maxs[axis]);
        }
    }
}

impl<const N: usize> Bvh<N> {
    /// `make_leaf` is given up to `leaf_size` places in `boxes`, and returns the leaf's number.
    pub fn new(boxes: &[Aabb], leaf_size: usize, mut make_leaf: impl FnMut(&[u32]) -> usize) -> Self {
        let bounds_of = |group: &[u32]| union(group.iter().map(|&member| boxes[member as usize]));
        let mut members: Vec<u32> = (0..boxes.len() as u32).collect();
        let mut nodes = vec![BvhNode::EMPTY];
        let mut pending = vec![(0, bounds_of(&members), &mut members[..], 0)];
        while let Some((node, bounds, members, depth)) = pending.pop() {
            let (mut groups, uses_sah) = (vec![(bounds, members)], depth < MAX_SAH_DEPTH);
            while groups.len() < N {
                // A ray is most likely to meet the largest box. Culling wants an even tree.
                let size = |&group: &usize| match &groups[group] {
                    (bounds, _) if uses_sah && leaf_size > 1 => bounds.half_area().to_bits() as usize,
                    (_, members) => members.len(),
                };
                let too_many = (0..groups.len()).filter(|&group| groups[group].1.len() > leaf_size);
                let Some(largest) = too_many.max_by_key(size) else { break };
                let halves = split(boxes, groups.swap_remove(largest).1, leaf_size, uses_sah);
                groups.extend(halves.map(|half| (bounds_of(half), half)));
            }
            for (lane, (bounds, group)) in
                groups.into_iter().filter(|(_, group)| !group.is_empty()).enumerate()
            {
                nodes[node].set_bounds(lane, &bounds);
                nodes[node].children[lane] = if group.len() <= leaf_size {
                    Child(Child::LEAF + make_leaf(group) as u32)
                } else {
                    pending.push((nodes.len(), bounds, group, depth + 1));
                    nodes.push(BvhNode::EMPTY);
                    Child(nodes.len() as u32 - 1)
                };
            }
        }
        nodes.shrink_to_fit();
        Self { nodes }
    }
}

impl Bvh4 {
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

    /// Each leaf whose box touches `bounds`.
    pub fn touching(&self, bounds: Aabb) -> impl Iterator<Item = usize> {
        let mut pending = ArrayVec::<Child, { LANES * MAX_DEPTH }>::from_iter([Child::ROOT]);
        std::iter::from_fn(move || {
            loop {
                match pending.pop()?.branch() {
                    Branch::Leaf(leaf) => return Some(leaf),
                    Branch::Node(node) => {
                        let node = &self.nodes[node];
                        let touched = node.lanes().filter(|&lane| node.bounds(lane).intersects(&bounds));
                        pending.extend(touched.map(|lane| node.children[lane]));
                    }
                }
            }
        })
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
    if uses_sah && members.len() > leaf_size.max(2) {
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
