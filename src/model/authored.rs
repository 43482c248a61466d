//! A model as its file states it: what a format's reader makes, and what inference completes into a [`Model`].
//!
//! Lengths are in the file's own unit, and its own axis is up. `None` and empty lists mean that the file does not say.
//! Every index must be in range, and every position and transform finite.
//!
//! [`Model`]: super::Model

use std::sync::Arc;

use glam::{DAffine3, Vec3};
use serde::Deserialize;

use super::door::LeafMotion;
use super::element::{ElementId, Storey};
use super::lamp::SpotCone;
use super::material::Material;
use super::mesh::Mesh;
use super::properties::{Properties, PropertySet};
use super::site::{Credits, Site};
use super::texture_image::TextureImage;

/// All that one file says.
#[derive(Clone, Default)]
pub struct AuthoredModel {
    /// Parents come before their children.
    pub nodes: Vec<AuthoredNode>,
    /// None is empty. Their islands are not yet found.
    pub meshes: Vec<Mesh>,
    pub instances: Vec<MeshInstance>,
    pub materials: Vec<Material>,
    /// An entry is `None` where an image is unused or could not be read.
    pub images: Vec<Option<Arc<TextureImage>>>,
    pub lamps: Vec<AuthoredLamp>,
    pub cameras: Vec<CameraNode>,
    /// Lowest first. A model that states storeys is a building.
    pub storeys: Vec<Storey>,
    pub rooms: Vec<AuthoredRoom>,
    /// What the file calls the project.
    pub title: Option<String>,
    pub credits: Credits,
    pub site: Site,
    /// The transform from scene coordinates to the map's, which are in metres with Y up too.
    pub to_map: Option<DAffine3>,
    pub metres_per_unit: Option<f64>,
    pub z_up: Option<bool>,
    /// The model's materials are as glossy as they are meant to be, and need no mending.
    pub has_true_gloss: bool,
    /// The file is one that an export can revise.
    pub is_ifc: bool,
    /// The elements that were left for a second reading, so that the walls could be shown first.
    pub still_to_come: Vec<ElementId>,
    pub warnings: Vec<String>,
}

impl AuthoredModel {
    /// The ids that the file itself gives to its elements.
    pub fn stated_ids(&self) -> impl Iterator<Item = &ElementId> {
        self.nodes.iter().filter_map(|node| Some(&node.element.as_ref()?.id)).chain(&self.still_to_come)
    }
}

/// A node of the file's scene graph.
#[derive(Clone, Default)]
pub struct AuthoredNode {
    /// What to call it. For a node with no name the reader makes one up.
    pub name: Arc<str>,
    /// The name is the file's own.
    pub is_named: bool,
    /// The name of what it is a copy of, such as its mesh or its product type.
    pub type_name: Option<Arc<str>>,
    pub parent: Option<usize>,
    /// The node only wraps another node, which may therefore go by its name and properties.
    pub has_one_child: bool,
    /// The node's transform to the file's world, and not to its parent.
    pub transform: DAffine3,
    pub marks: Marks,
    pub properties: Properties,
    /// Set where the file says that this node, with all under it, is one element.
    pub element: Option<Box<AuthoredElement>>,
}

/// What a file that has elements of its own, as BIM files do, says of one. It need have no geometry.
#[derive(Clone, Default)]
pub struct AuthoredElement {
    pub id: ElementId,
    pub class: Arc<str>,
    /// An index into [`AuthoredModel::storeys`].
    pub storey: Option<usize>,
    /// The element that this is a part of, as a pane is of a curtain wall.
    pub whole: Option<ElementId>,
    /// The names of what it is made of.
    pub materials: Vec<Arc<str>>,
    /// Set for a whole door, frame and all. Inference parts its leaves from it.
    pub door: Option<DoorOperation>,
    /// The element has glass, as a window has, even if none of its materials is see-through.
    pub is_glazed: bool,
    pub is_light_fitting: bool,
    pub is_demolished: bool,
    /// Points in its node's frame that give its bounds, where those are not the bounds of its own parts.
    pub extent: Vec<Vec3>,
}

/// How a door opens. Its node's Z is up, and left and right are as seen when looking along that node's Y.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DoorOperation {
    /// Where its leaves are hinged, or slide to.
    pub side: Option<LeafSide>,
    pub action: DoorAction,
    /// A panel beside its leaf stays shut.
    pub has_fixed_panel: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum LeafSide {
    Left,
    Right,
    /// The door is a double door.
    Both,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DoorAction {
    /// Towards its node's Y.
    SwingsForward,
    SwingsEitherWay,
    Slides,
    Lifts,
}

/// A room that the file states. Its node has its name and properties, and draws nothing.
#[derive(Clone)]
pub struct AuthoredRoom {
    pub id: ElementId,
    pub node: usize,
    pub number: Option<String>,
    /// An index into [`AuthoredModel::storeys`].
    pub storey: Option<usize>,
    /// The triangles round its air, in its node's frame and all wound alike. Its floor alone will do.
    pub surface: Vec<[Vec3; 3]>,
}

/// What a file says of how a node, with all under it, behaves.
#[derive(Clone, Copy, Default)]
pub struct Marks {
    pub movable: Option<bool>,
    /// The node is movable, and stays where it is let go.
    pub floats: Option<bool>,
    /// The node is a door leaf, hinged at the node's origin.
    pub door: Option<bool>,
    /// How that leaf opens.
    pub leaf_motion: Option<LeafMotion>,
    /// The node is a canopy, which gives way to an eye above it.
    pub overhead: Option<bool>,
}

impl Marks {
    /// Reads the marks from the properties that a user has given a node in their own tool.
    pub fn named_in(properties: &PropertySet) -> Self {
        // Blender writes a custom property that is switched on as 1.
        let flag = |key: &str| {
            properties
                .get(key)
                .and_then(|value| value.as_bool().or(value.as_f64().map(|number| number != 0.0)))
        };
        Self {
            movable: flag("movable"),
            floats: flag("floats"),
            door: flag("door"),
            leaf_motion: properties.get("opens").and_then(|motion| LeafMotion::deserialize(motion).ok()),
            overhead: flag("overhead"),
        }
    }

    /// Whether they make the node an object, of any kind.
    pub fn make_it_move(self) -> bool {
        [self.door, self.overhead, self.movable.or(self.floats)].contains(&Some(true))
    }
}

/// One mesh, drawn at one node in one material.
#[derive(Clone, Copy)]
pub struct MeshInstance {
    pub node: usize,
    pub mesh: usize,
    pub material: usize,
}

/// A point or spot light at a node, shining along that node's -Z.
#[derive(Clone)]
pub struct AuthoredLamp {
    pub node: usize,
    pub candela: Vec3,
    pub range: Option<f32>,
    pub cone: Option<SpotCone>,
}

/// A camera at a node, looking along that node's -Z.
#[derive(Clone)]
pub struct CameraNode {
    pub node: usize,
    pub name: String,
}
