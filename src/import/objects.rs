//! Groups parts into the things that move: what the file marks, then what looks like a door or
//! is named like furniture.

use std::collections::{HashMap, HashSet};

use super::nodes::Node;
use super::{doors, rebased};
use crate::math::{affine, bounds_of, rigid_part, union};
use crate::scene::{Kind, Object, PartId, Scene};
use crate::space::Space;

const FURNITURE: [&str; 10] =
    ["armchair", "bed", "bench", "chair", "couch", "desk", "ottoman", "sofa", "stool", "table"];
const BUILDING: [&str; 7] = ["ceiling", "floor", "railing", "room", "stair", "wall", "window"];
/// In metres. Anything larger with such a name is a group or a whole room.
const LARGEST_FURNITURE: f32 = 3.5;

pub fn find(scene: &mut Scene, space: &Space, nodes: &[Node], node_of_part: &[usize]) {
    let mut own_parts = vec![Vec::new(); nodes.len()];
    for (part, &node) in node_of_part.iter().enumerate() {
        own_parts[node].push(part);
    }
    let mut extents: Vec<_> =
        own_parts.iter().map(|own| union(own.iter().map(|&p| scene.parts[p].bounds))).collect();
    for (i, node) in nodes.iter().enumerate().rev() {
        if let Some(parent) = node.parent {
            extents[parent] = union([extents[parent], extents[i]]);
        }
    }

    // For each node: the node that carries it, and whether a mark above it rules out a guess.
    let mut carrier: Vec<Option<usize>> = Vec::new();
    let mut ruled_out: Vec<(bool, bool)> = Vec::new();
    let mut carried = vec![Vec::new(); nodes.len()];
    for (i, node) in nodes.iter().enumerate() {
        let (fixed, no_door) = node.parent.map_or((false, false), |parent| ruled_out[parent]);
        let fixed = fixed || node.marks.movable == Some(false);
        ruled_out.push((fixed, no_door || node.marks.door == Some(false)));
        let above = node.parent.and_then(|parent| carrier[parent]);
        let marked = [node.marks.door, node.marks.overhead, node.marks.movable.or(node.marks.floats)]
            .contains(&Some(true));
        let guessed = above.is_none()
            && !fixed
            && extents[i].extents().max_element() <= LARGEST_FURNITURE
            && has_word(&node.name, &FURNITURE)
            && !has_word(&node.name, &BUILDING);
        carrier.push(if marked || guessed { Some(i) } else { above });
        if let Some(carrier) = carrier[i] {
            carried[carrier].extend(&own_parts[i]);
        }
    }

    let mut found = Vec::new();
    for (i, (node, parts)) in nodes.iter().zip(carried).enumerate() {
        let origin = rebased(&node.transform, scene.origin).translation.into();
        if !parts.is_empty() {
            let kind = match node.marks.door {
                Some(true) => Kind::Door(doors::marked(scene, &parts, origin)),
                _ if node.marks.overhead == Some(true) => Kind::Overhead,
                _ => Kind::Movable { floats: node.marks.floats == Some(true) },
            };
            found.push((node, kind, parts));
        } else if carrier[i].is_none() && !ruled_out[i].1 && !has_word(&node.name, &["wall"]) {
            let leaves = doors::guess(scene, space, &own_parts[i], origin);
            found.extend(leaves.into_iter().map(|(leaf, parts)| (node, Kind::Door(leaf), parts)));
        }
    }

    let names = unique(found.iter().map(|(node, ..)| node.name.as_str()).collect());
    for ((node, kind, parts), name) in found.into_iter().zip(names) {
        add(scene, node, name, kind, parts);
    }
}

fn add(scene: &mut Scene, node: &Node, name: String, kind: Kind, parts: Vec<PartId>) {
    let home = rigid_part(&rebased(&node.transform, scene.origin));
    let to_object = affine(&home.inverse());
    let bounds = union(parts.iter().map(|&part| {
        let part = &scene.parts[part];
        bounds_of(scene.meshes[part.mesh].points(&(to_object * part.transform)))
    }));
    for &part in &parts {
        scene.parts[part].owner = Some(scene.objects.len());
    }
    scene.objects.push(Object { name, kind, home, parts, bounds });
}

fn has_word(name: &str, words: &[&str]) -> bool {
    name.split(|c: char| !c.is_alphabetic())
        .any(|part| words.iter().any(|word| part.eq_ignore_ascii_case(word)))
}

/// Adds " (2)", " (3)" and so on to repeated names, passing over any that the file itself uses.
fn unique(names: Vec<&str>) -> Vec<String> {
    let authored: HashSet<&str> = names.iter().copied().collect();
    let mut last_number = HashMap::new();
    let numbered = names.iter().map(|&name| {
        let number = last_number.entry(name).or_insert(0);
        loop {
            *number += 1;
            let candidate = format!("{name} ({number})");
            if *number == 1 {
                return name.to_owned();
            } else if !authored.contains(candidate.as_str()) {
                return candidate;
            }
        }
    });
    numbered.collect()
}
