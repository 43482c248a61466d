//! Divides a model into elements: those that its file states, one for each other object, and one for what is left of
//! each other node.

use std::collections::HashMap;

use glam::Vec3;
use rayon::prelude::*;

use super::classes::Class;
use super::element_ids::{self, UniqueIds};
use super::hierarchy::NodeTraits;
use super::objects::ObjectSource;
use super::stated::storeys::storey_of_level;
use crate::math::{Aabb, bounds_of, union};
use crate::model::authored::{AuthoredElement, AuthoredNode};
use crate::model::{Element, ElementId, Guessed, Model, ObjectId, ObjectKind, PartId, Properties, Role};

/// All in metres. What is left of a node that a leaf came out of is its frame, if it is no larger than this.
const MAX_DOOR_FRAME_SIZE: f32 = 3.6;
/// A wall may start this far below its storey's floor.
const MAX_DEPTH_BELOW_FLOOR: f32 = 0.6;
/// The top of a slab may lie this far below the floor, under its finishes.
const MAX_FINISH_THICKNESS: f32 = 0.1;

/// The parts that are to be one element.
struct PartGroup<'a> {
    /// The node that it is named after.
    node: usize,
    stated: Option<&'a AuthoredElement>,
    object: Option<ObjectId>,
    /// Where `object` is the first of a door's leaves.
    later_leaves: Vec<ObjectId>,
    parts: Vec<PartId>,
    bounds: Option<Aabb>,
    /// Exactly one door leaf was found in the group's node.
    node_has_one_leaf: bool,
}

/// Fills in the model's elements, each part's element and each object's id. `sources` has one for each object.
pub fn find(
    model: &mut Model,
    nodes: &[AuthoredNode],
    traits: &[NodeTraits],
    sources: &[ObjectSource],
    has_storeys: bool,
) {
    let groups = group_parts(model, nodes, sources);
    let ids = ids_of(model, nodes, sources, &groups);
    let classes: Vec<_> =
        groups.par_iter().map(|group| class_of(model, group, traits[group.node], sources)).collect();
    let properties = properties_of(nodes);
    let mut class_names = HashMap::new();
    model.elements.reserve_exact(groups.len());
    for ((group, id), class) in groups.into_iter().zip(ids).zip(classes) {
        let PartGroup { node, stated, object, bounds, .. } = group;
        let stated_storey = stated.and_then(|stated| stated.storey);
        let guessed_storey = bounds
            .filter(|_| has_storeys && stated_storey.is_none() && class != Class::Sky)
            .map(|bounds| storey_of(model, &bounds));
        let guessed = Guessed {
            id: stated.is_none(),
            class: stated.is_none(),
            storey: guessed_storey.is_some(),
            role: object.map_or(!traits[node].is_fixed, |object| sources[object].is_guessed),
        };
        group.parts.iter().for_each(|&part| model.parts[part].element = model.elements.len());
        let (mut name, mut role) = (nodes[node].name.clone(), Role::Fixed);
        if let Some(object) = object.map(|object| &mut model.objects[object]) {
            (object.id, role) = (id.clone(), object.kind.role());
            if stated.is_none() && object.name != *name {
                name = object.name.as_str().into();
            }
        }
        for (&leaf, number) in group.later_leaves.iter().zip(2..) {
            model.objects[leaf].id = ElementId(format!("{id}/leaf{number}"));
        }
        model.elements.push(Element {
            id,
            name,
            class: match stated {
                Some(stated) => stated.class.clone(),
                None => class_names.entry(class).or_insert_with(|| class.name()).clone(),
            },
            type_name: stated.and(nodes[node].type_name.clone()),
            whole: stated.and_then(|stated| stated.whole.clone()),
            materials: stated.map(|stated| stated.materials.clone()).unwrap_or_default(),
            storey: stated_storey.map(|level| storey_of_level(model, level)).or(guessed_storey),
            stated_storey,
            is_demolished: stated.is_some_and(|stated| stated.is_demolished),
            role,
            bounds: stated.and_then(|stated| stated_bounds(model, &nodes[node], stated)).or(bounds),
            properties: properties[node].clone(),
            guessed,
        });
    }
}

fn stated_bounds(model: &Model, node: &AuthoredNode, stated: &AuthoredElement) -> Option<Aabb> {
    let in_model = |&point: &Vec3| (node.transform.transform_point3(point.into()) - model.origin).as_vec3();
    (!stated.extent.is_empty()).then(|| bounds_of(stated.extent.iter().map(in_model)))
}

/// Gives the groups in the order of their nodes. Of one node's groups, the stated or fixed one comes first.
fn group_parts<'a>(model: &Model, nodes: &'a [AuthoredNode], sources: &[ObjectSource]) -> Vec<PartGroup<'a>> {
    let mut groups = Vec::new();
    let add = |groups: &mut Vec<_>, node, stated, object| {
        groups.push(PartGroup {
            node,
            stated,
            object,
            later_leaves: Vec::new(),
            parts: Vec::new(),
            bounds: None,
            node_has_one_leaf: false,
        });
        groups.len() - 1
    };
    // A stated element takes in all the nodes under it.
    let mut group_of_node: Vec<Option<usize>> = Vec::with_capacity(nodes.len());
    for (i, node) in nodes.iter().enumerate() {
        let own = node.element.as_deref().map(|stated| add(&mut groups, i, Some(stated), None));
        group_of_node.push(own.or(node.parent.and_then(|parent| group_of_node[parent])));
    }
    // A stated element takes in one object too, and a door takes in all its leaves.
    let mut group_of_object = Vec::with_capacity(sources.len());
    for (object, source) in sources.iter().enumerate() {
        let is_leaf = model.objects[object].is_door();
        let stated = group_of_node[source.node].filter(|&group| match groups[group].object {
            None => is_leaf || !source.is_cut_out,
            Some(_) => is_leaf && groups[group].is_leaf(model),
        });
        match stated.map(|group| &mut groups[group]) {
            Some(group) if group.object.is_some() => group.later_leaves.push(object),
            Some(group) => group.object = Some(object),
            None => {}
        }
        group_of_object.push(stated.unwrap_or_else(|| add(&mut groups, source.node, None, Some(object))));
    }
    for (id, part) in model.parts.iter().enumerate() {
        let group = match part.owner {
            Some(object) => group_of_object[object],
            None => *group_of_node[part.node].get_or_insert_with(|| add(&mut groups, part.node, None, None)),
        };
        let group = &mut groups[group];
        group.parts.push(id);
        group.bounds = Some(union(group.bounds.into_iter().chain([part.bounds])));
    }
    groups.sort_by_key(|group| (group.node, group.stated.is_none(), group.object));
    for of_node in groups.chunk_by_mut(|a, b| a.node == b.node) {
        let has_one_leaf = of_node.iter().filter(|group| group.is_leaf(model)).count() == 1;
        of_node.iter_mut().for_each(|group| group.node_has_one_leaf = has_one_leaf);
    }
    groups
}

impl PartGroup<'_> {
    fn is_leaf(&self, model: &Model) -> bool {
        self.object.is_some_and(|object| model.objects[object].is_door())
    }
}

/// A node's name is the id of the whole node, or of what stays fixed of it, so that cutting a thing out of a node
/// changes no other id.
fn ids_of(
    model: &Model,
    nodes: &[AuthoredNode],
    sources: &[ObjectSource],
    groups: &[PartGroup],
) -> Vec<ElementId> {
    let mut unique = UniqueIds::default();
    // Stated ids go first, so that none has to give way to one of ours.
    let mut ids: Vec<_> = groups.iter().map(|group| Some(unique.claim(group.stated?.id.0.clone()))).collect();
    let by_node = || groups.chunk_by(|a, b| a.node == b.node);
    let mut nodes_named = HashMap::<_, usize>::new();
    for name in by_node().filter_map(|of_node| element_ids::name_of(&nodes[of_node[0].node])) {
        *nodes_named.entry(name).or_default() += 1;
    }
    let with_node_share =
        by_node().flat_map(|of_node| of_node.iter().map(|group| (group, of_node.len() == 1)));
    for (id, (group, is_alone)) in ids.iter_mut().zip(with_node_share).filter(|(id, _)| id.is_none()) {
        let name = element_ids::name_of(&nodes[group.node]);
        let stands_for_node = group.object.is_none_or(|object| is_alone && !sources[object].is_cut_out);
        let wanted = match name.filter(|name| nodes_named[name] == 1) {
            Some(name) if stands_for_node => name.to_owned(),
            Some(name) if group.node_has_one_leaf && group.is_leaf(model) => format!("{name}/leaf"),
            _ => {
                let centre = group.bounds.unwrap_or(model.building_bounds).center();
                element_ids::by_place(name, centre - model.building_bounds.mins)
            }
        };
        *id = Some(unique.claim(wanted));
    }
    ids.into_iter().flatten().collect()
}

/// Classes a group by how it moves, or else by its name, or else by its shape.
fn class_of(model: &Model, group: &PartGroup, traits: NodeTraits, sources: &[ObjectSource]) -> Class {
    if let Some(object) = group.object {
        let named = traits.class.filter(|_| !sources[object].is_cut_out);
        return match model.objects[object].kind {
            ObjectKind::Door(_) => Class::Door,
            ObjectKind::Veneer => Class::Covering,
            ObjectKind::Overhead => named.unwrap_or(Class::Roof),
            ObjectKind::Movable { .. } => named
                .filter(|class| matches!(class, Class::Lamp | Class::Fitting))
                .unwrap_or(Class::Furniture),
        };
    }
    let Some(bounds) = group.bounds else { return Class::Element };
    if group.parts.iter().all(|&part| model.parts[part].is_backdrop) {
        Class::Sky
    } else if group.node_has_one_leaf && bounds.extents().max_element() <= MAX_DOOR_FRAME_SIZE {
        Class::DoorFrame
    } else {
        // A painting may be called "Clouds", so only the backdrop is the sky.
        let named = traits.class.filter(|&class| class != Class::Sky);
        named.unwrap_or_else(|| Class::of_shape(model, &group.parts, &bounds))
    }
}

/// Each node's own, or else those of the node that only wraps it.
fn properties_of(nodes: &[AuthoredNode]) -> Vec<&Properties> {
    let mut all: Vec<&Properties> = Vec::with_capacity(nodes.len());
    for node in nodes {
        let wrapper = node.parent.filter(|&parent| node.properties.is_empty() && nodes[parent].has_one_child);
        all.push(wrapper.map_or(&node.properties, |wrapper| all[wrapper]));
    }
    all
}

/// The storey that it stands in. A slab is in the storey that it carries, and a ceiling in the one that it covers.
fn storey_of(model: &Model, bounds: &Aabb) -> usize {
    let height = (bounds.maxs.y + MAX_FINISH_THICKNESS).min(bounds.mins.y + MAX_DEPTH_BELOW_FLOOR);
    model.storeys.partition_point(|storey| storey.elevation <= height).saturating_sub(1)
}
