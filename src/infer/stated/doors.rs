//! Turns a stated door into a node for its frame and a marked node for each leaf.
//!
//! The work is done in door space: in metres, with X across the doorway, Y through it and Z up.

use glam::{Affine3A, DAffine3, DVec3, IVec3, Mat3, Vec3};
use rustc_hash::FxHashMap;

use super::pieces::{self, Drawn, Piece};
use super::{door_leaves, open_leaves};
use crate::model::LeafMotion;
use crate::model::authored::{
    AuthoredModel, AuthoredNode, DoorAction, DoorOperation, LeafSide, Marks, MeshInstance,
};

/// Does the work once for all copies of a door.
#[derive(Default)]
pub struct DoorParter {
    /// The doors that are parted already, keyed by what a door draws, how it opens, and which way is up for it.
    done: FxHashMap<(Vec<Drawn>, DoorOperation, IVec3), PartedDoor>,
}

struct PartedDoor {
    /// The transform from door space to the door's node.
    to_node: Affine3A,
    frame: Vec<Drawn>,
    leaves: Vec<PartedLeaf>,
    /// The door's points, in its node's frame, if it was drawn open.
    points_when_open: Vec<Vec3>,
}

struct PartedLeaf {
    /// The leaf's meshes have their origin here.
    hinge: Vec3,
    motion: LeafMotion,
    drawn: Vec<Drawn>,
}

impl DoorParter {
    /// Adds one door's `instances` to the model.
    pub fn add(
        &mut self,
        authored: &mut AuthoredModel,
        instances: &[MeshInstance],
        operation: DoorOperation,
    ) {
        let parent = instances[0].node;
        let AuthoredNode { name, is_named, transform, .. } = authored.nodes[parent].clone();
        let world_up = if authored.z_up == Some(true) { DVec3::Z } else { DVec3::Y };
        let up = (transform.matrix3.transpose() * world_up).as_vec3().normalize_or(Vec3::Z);
        let metres = (authored.metres_per_unit.unwrap_or(1.0) * transform.x_axis.length()) as f32;
        let key = (pieces::drawn_by(instances), operation, (up * 1000.0).round().as_ivec3());
        let door = self
            .done
            .entry(key)
            .or_insert_with_key(|(drawn, ..)| part(authored, drawn, operation, up, metres));

        let to_world = transform * door.to_node.as_daffine3();
        let mut add_node = |origin: Vec3, marks, drawn: &[Drawn]| {
            authored.nodes.push(AuthoredNode {
                name: name.clone(),
                is_named,
                parent: Some(parent),
                transform: to_world * DAffine3::from_translation(origin.into()),
                marks,
                ..AuthoredNode::default()
            });
            pieces::add_instances(authored, authored.nodes.len() - 1, drawn);
        };
        add_node(
            Vec3::ZERO,
            Marks { movable: Some(false), door: Some(false), ..Marks::default() },
            &door.frame,
        );
        for leaf in &door.leaves {
            let marks = Marks { door: Some(true), leaf_motion: Some(leaf.motion), ..Marks::default() };
            add_node(leaf.hinge, marks, &leaf.drawn);
        }
        if let Some(element) = &mut authored.nodes[parent].element {
            element.extent.extend(&door.points_when_open);
        }
    }
}

/// `up` is in the frame of the door's node, and `metres` is the length of that frame's unit.
fn part(
    authored: &mut AuthoredModel,
    drawn: &[Drawn],
    mut operation: DoorOperation,
    up: Vec3,
    metres: f32,
) -> PartedDoor {
    let mut pieces = pieces::pieces_of(authored, drawn);
    let points: Vec<_> = pieces.iter().flat_map(|piece| &piece.mesh.positions).copied().collect();
    let fitted = fitted_axes(&pieces, up, metres);
    if fitted.is_some() {
        // The file's left and forward are by axes that are not the door's.
        operation.side = operation.side.filter(|&side| side == LeafSide::Both);
        if operation.action == DoorAction::SwingsForward {
            operation.action = DoorAction::SwingsEitherWay;
        }
    }
    let to_door_space = Affine3A::from_mat3(fitted.unwrap_or(Mat3::IDENTITY) * metres);
    pieces.iter_mut().for_each(|piece| piece.transform(&to_door_space));
    let was_open = open_leaves::shut(&mut pieces);
    let (frame, leaves) = door_leaves::part(pieces, operation);
    let leaves = leaves.into_iter().map(|mut leaf| {
        leaf.pieces.iter_mut().for_each(|piece| piece.transform(&Affine3A::from_translation(-leaf.hinge)));
        PartedLeaf {
            hinge: leaf.hinge,
            motion: leaf.motion,
            drawn: pieces::add_meshes(authored, leaf.pieces),
        }
    });
    PartedDoor {
        to_node: to_door_space.inverse(),
        leaves: leaves.collect(),
        frame: pieces::add_meshes(authored, frame),
        points_when_open: if was_open { points } else { Vec::new() },
    }
}

/// The turn to door space, for a door that does not stand along its node's X, as the standard has it. Exporters that
/// write bare meshes leave them in the world's axes.
fn fitted_axes(pieces: &[Piece], up: Vec3, metres: f32) -> Option<Mat3> {
    const UPRIGHT_COSINE: f32 = 0.999;
    const CLEARLY_THINNER: f32 = 0.6;
    // A door is thinnest by its own axes, once any leaf that is drawn open has been shut.
    let depth = |axes: Mat3| {
        let mut pieces = pieces.to_vec();
        pieces.iter_mut().for_each(|piece| piece.transform(&Affine3A::from_mat3(axes * metres)));
        open_leaves::shut(&mut pieces);
        pieces::bounds_of_all(&pieces).extents().y
    };
    let facings = pieces::facings(pieces, Some(up)).into_iter().chain([up.any_orthonormal_vector()]);
    let all = facings.map(|through| Mat3::from_cols(through.cross(up), through, up).transpose());
    let (fitted, least) = all.map(|axes| (axes, depth(axes))).min_by(|a, b| a.1.total_cmp(&b.1))?;
    (up.z < UPRIGHT_COSINE || least < CLEARLY_THINNER * depth(Mat3::IDENTITY)).then_some(fitted)
}
