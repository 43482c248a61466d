//! Passes marks and names down the scene graph.

use super::classes::Class;
use super::furniture::MAX_LENGTH;
use crate::math::{Aabb, BoundingVolume, union};
use crate::model::Model;
use crate::model::authored::AuthoredNode;

/// What holds for a node, from its own marks and name and those of its ancestors.
#[derive(Clone, Copy, Default)]
pub struct NodeTraits {
    /// The node, itself or an ancestor, that is marked or named as a thing that moves.
    pub carrier: Option<usize>,
    /// The node is marked as not movable.
    pub is_fixed: bool,
    /// The node is marked as no door.
    pub is_no_door: bool,
    pub class: Option<Class>,
    /// The highest node, itself or an ancestor, that is small enough to be one thing.
    pub assembly: Option<usize>,
}

/// `named_classes` has what each node's own name says. In a fully marked model, no name makes a thing movable.
pub fn traits_of(
    model: &Model,
    nodes: &[AuthoredNode],
    named_classes: &[Option<Class>],
    is_fully_marked: bool,
) -> Vec<NodeTraits> {
    let mut subtree_bounds = vec![Aabb::new_invalid(); nodes.len()];
    model.parts.iter().for_each(|part| subtree_bounds[part.node].merge(&part.bounds));
    for (i, node) in nodes.iter().enumerate().rev() {
        if let Some(parent) = node.parent {
            subtree_bounds[parent] = union([subtree_bounds[parent], subtree_bounds[i]]);
        }
    }
    // Anything larger is a group or a whole room, whatever it is called.
    let is_one_thing = |node: usize| subtree_bounds[node].extents().max_element() <= MAX_LENGTH;

    let mut traits: Vec<NodeTraits> = Vec::with_capacity(nodes.len());
    for (i, (node, &class)) in nodes.iter().zip(named_classes).enumerate() {
        let (above, marks) = (node.parent.map(|parent| traits[parent]).unwrap_or_default(), node.marks);
        let is_fixed = above.is_fixed || marks.movable == Some(false);
        let is_named_furniture = class == Some(Class::Furniture) && is_one_thing(i) && !is_fully_marked;
        let is_carrier = marks.make_it_move() || (is_named_furniture && above.carrier.is_none() && !is_fixed);
        // A group called "Ground floor" holds more than floors, so only a small one passes its name down.
        let passes_name_down =
            node.parent.is_some_and(|parent| nodes[parent].has_one_child || is_one_thing(parent));
        traits.push(NodeTraits {
            carrier: is_carrier.then_some(i).or(above.carrier),
            assembly: above.assembly.or(is_one_thing(i).then_some(i)),
            is_fixed,
            is_no_door: above.is_no_door || marks.door == Some(false),
            class: match above.class.filter(|_| passes_name_down) {
                inherited @ Some(Class::Fitting | Class::Door) => inherited,
                inherited => class.or(inherited),
            },
        });
    }
    traits
}
