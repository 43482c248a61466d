//! A loaded building as plain data.
//!
//! Everything is in metres with Y up, relative to [`Model::origin`], so that `f32` stays exact
//! however far from its own origin the file lies.

pub mod authored;
mod door;
mod element;
mod encoding;
mod finish;
mod furniture;
mod lamp;
mod material;
mod mesh;
mod normals;
mod pattern;
pub mod prepared;
mod properties;
mod room;
mod site;
mod texture_image;

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use anyhow::{Result, ensure};
use glam::{Affine3A, DAffine3, DMat3, DVec3, Vec3};
use serde::{Deserialize, Serialize};

pub use self::door::{DoorLeaf, LeafMotion};
pub use self::element::{Element, ElementId, Guessed, Role, Storey, is_given_name, without_copy_number};
pub use self::finish::{FinishMaterial, VeneerLayer, veneer, with_finishes};
pub use self::lamp::{Dimming, Lamp, SpotCone, dim, lamps_of};
pub use self::material::{AlphaMode, Material, Sampling, TextureBinding, TextureSlot, Wrap};
pub use self::mesh::{Island, Mesh, VertexAttributes};
pub use self::pattern::{Pattern, SURFACES, Surface, procedural};
use self::prepared::PreparedModel;
pub use self::properties::{PackedSet, Properties, PropertySet};
pub use self::room::Room;
pub use self::site::{Credits, GROUND_ALBEDO, Plot, Site};
pub use self::texture_image::{Bitmap, TextureImage};
use crate::math::{Aabb, BoundingVolume, Pose, affine, bounds_of, horizontal};

/// In metres. Further out, `f32` is too coarse to take a step in.
const MAX_VISIT_DISTANCE: f32 = 10_000.0;

/// In metres. Feet this far below a storey's floor, as on the stair up to it, count as being in it.
const STOREY_MARGIN: f32 = 0.9;

/// An index into [`Model::parts`].
pub type PartId = usize;
/// An index into [`Model::objects`].
pub type ObjectId = usize;

/// A building or a piece of furniture: what its file says, with the gaps filled in.
#[derive(Clone, Serialize, Deserialize)]
pub struct Model {
    /// Where our zero lies in scene coordinates, the ones that users see.
    pub origin: DVec3,
    pub meshes: Vec<Arc<Mesh>>,
    pub materials: Vec<Material>,
    /// `None` where an image is unused or could not be read.
    #[serde(skip)]
    pub images: Vec<Option<Arc<TextureImage>>>,
    pub parts: Vec<Part>,
    /// The names of the file's nodes, indexed by [`Part::node`].
    pub node_names: Vec<Arc<str>>,
    /// The name of each further model that was read with it, and the nodes that came from that.
    pub linked_files: Vec<(String, Range<usize>)>,
    pub objects: Vec<Object>,
    pub lamps: Vec<Lamp>,
    pub cameras: Vec<AuthoredCamera>,
    /// The ground that we have laid for surroundings of ours to stand on.
    pub plot: Option<Plot>,
    #[serde(with = "encoding::Bounds")]
    pub bounds: Aabb,
    /// Round the building alone, without its sky or open ground.
    #[serde(with = "encoding::Bounds")]
    pub building_bounds: Aabb,
    /// It was found to have rooms. A fully marked model is not examined, so this is false for it.
    pub is_building: bool,
    /// Some of the file's elements are still to come. Only a window shows such a model, and only until it has the whole.
    pub is_partial: bool,
    /// As authored, with every instance counted.
    pub triangles: u64,
    /// Where a visit begins.
    pub start: Standpoint,
    /// How far the first view at a desk looks up, in radians.
    pub start_pitch: f32,
    pub units: Units,
    /// What the file calls the project.
    pub title: Option<String>,
    pub credits: Credits,
    pub site: Site,
    /// The transform from scene coordinates to the map's, which are in metres with Y up too.
    pub to_map: Option<DAffine3>,
    /// In the order of the file's nodes.
    pub elements: Vec<Element>,
    /// The levels that have a floor to stand on, lowest first. A model that can be visited has at least one.
    pub storeys: Vec<Storey>,
    /// All the levels that the file lists, lowest first. Some may serve only for drafting.
    pub stated_storeys: Vec<Storey>,
    pub rooms: Vec<Room>,
    /// The box round the rooms, with their walls and roof.
    #[serde(with = "encoding::Bounds")]
    pub rooms_bounds: Aabb,
    /// What was assumed, and why.
    pub assumptions: Vec<String>,
    pub warnings: Vec<String>,
    /// What drawing and lighting derive from the meshes. Empty until it is asked for. Meshes and parts must not change after that.
    #[serde(skip)]
    pub prepared: OnceLock<Arc<PreparedModel>>,
}

/// One placed copy of a mesh.
#[derive(Clone, Serialize, Deserialize)]
pub struct Part {
    pub mesh: usize,
    pub material: usize,
    /// The node of the file that placed it.
    pub node: usize,
    /// An index into [`Model::elements`].
    pub element: usize,
    /// As authored.
    pub transform: Affine3A,
    #[serde(with = "encoding::Bounds")]
    pub bounds: Aabb,
    /// The object that carries it; `None` for the building itself.
    pub owner: Option<ObjectId>,
    /// It is a picture of the sky, which stops neither people nor light.
    pub is_backdrop: bool,
}

/// A camera in the file.
#[derive(Clone, Serialize, Deserialize)]
pub struct AuthoredCamera {
    pub name: String,
    #[serde(with = "encoding::pose")]
    pub pose: Pose,
}

/// Parts that move together.
#[derive(Clone, Serialize, Deserialize)]
pub struct Object {
    /// The id of the element that it is. A door's later leaves have the door's id and a number.
    pub id: ElementId,
    /// Unique in the model, and the same on every run.
    pub name: String,
    pub kind: ObjectKind,
    /// It is always on the move, so the lightmap leaves it out.
    pub is_dynamic: bool,
    /// The pose of its node as authored.
    #[serde(with = "encoding::pose")]
    pub authored_pose: Pose,
    pub parts: Vec<PartId>,
    /// In the object's own frame.
    #[serde(with = "encoding::Bounds")]
    pub bounds: Aabb,
}

/// How an object moves.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum ObjectKind {
    /// It can be picked up.
    Movable {
        /// It stays where it is let go, and does not fall.
        floats: bool,
    },
    Door(DoorLeaf),
    /// A canopy or roof that gives way to an eye above it.
    Overhead,
    /// A skin over one face of a room, which carries a finish. It is drawn and lit, and nothing touches it.
    Veneer,
}

/// Where a person stands, and the way they face.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Standpoint {
    pub feet: Vec3,
    pub yaw: f32,
}

/// How the file's own coordinates were read.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Units {
    pub metres_per_unit: f64,
    pub z_up: bool,
}

impl Units {
    /// Our own, and the first guess at a file's.
    pub const METRES_Y_UP: Self = Self { metres_per_unit: 1.0, z_up: false };
    /// Each unit that has a name, with its length in metres.
    pub const NAMED: [(&str, f64); 5] =
        [("m", 1.0), ("cm", 0.01), ("mm", 0.001), ("in", 0.0254), ("ft", 0.3048)];

    /// From a file's own coordinates to scene coordinates.
    pub fn to_scene(self) -> DAffine3 {
        let upright =
            if self.z_up { DMat3::from_cols(DVec3::X, DVec3::NEG_Z, DVec3::Y) } else { DMat3::IDENTITY };
        DAffine3::from_mat3(upright * self.metres_per_unit)
    }

    /// `None` for a scale that is no named unit.
    pub fn name(&self) -> Option<&'static str> {
        Self::NAMED.iter().find(|(_, metres)| *metres == self.metres_per_unit).map(|(name, _)| *name)
    }
}

impl Model {
    pub fn empty() -> Self {
        let bounds = bounds_of([Vec3::ZERO]);
        Self {
            origin: DVec3::ZERO,
            meshes: Vec::new(),
            materials: Vec::new(),
            images: Vec::new(),
            parts: Vec::new(),
            node_names: Vec::new(),
            linked_files: Vec::new(),
            cameras: Vec::new(),
            objects: Vec::new(),
            lamps: Vec::new(),
            plot: None,
            bounds,
            building_bounds: bounds,
            is_building: false,
            is_partial: false,
            triangles: 0,
            start: Standpoint::default(),
            start_pitch: 0.0,
            units: Units::METRES_Y_UP,
            title: None,
            credits: Credits::default(),
            site: Site::default(),
            to_map: None,
            elements: Vec::new(),
            storeys: vec![Storey::numbered(1, 0.0)],
            stated_storeys: Vec::new(),
            rooms: Vec::new(),
            rooms_bounds: bounds,
            assumptions: Vec::new(),
            warnings: Vec::new(),
            prepared: OnceLock::new(),
        }
    }

    /// The first call does the work, which can take seconds.
    pub fn prepared(&self) -> &Arc<PreparedModel> {
        self.prepared.get_or_init(|| PreparedModel::new(self, &[]).into())
    }

    /// Takes a point in scene coordinates, from the user, to ours.
    pub fn to_local(&self, point: DVec3) -> Result<Vec3> {
        let local = (point - self.origin).as_vec3();
        let is_near =
            local.is_finite() && self.bounds.loosened(MAX_VISIT_DISTANCE).contains_local_point(local);
        ensure!(
            is_near,
            "{point} is more than {} km from the scene, whose middle is at {:.1}",
            MAX_VISIT_DISTANCE / 1000.0,
            self.to_scene(self.bounds.center())
        );
        Ok(local)
    }

    /// A point in scene coordinates, rounded to the micrometre for printing.
    pub fn to_scene(&self, point: Vec3) -> DVec3 {
        ((self.origin + point.as_dvec3()) * 1e6).round() / 1e6
    }

    /// The parts of an object, each with its transform when the object is at `pose`.
    pub fn parts_at(&self, object: ObjectId, pose: &Pose) -> impl Iterator<Item = (PartId, Affine3A)> {
        let object = &self.objects[object];
        let moved = object.transform_at(pose);
        object.parts.iter().map(move |&part| (part, moved * self.parts[part].transform))
    }

    /// How far an object reaches from the vertical line through its origin.
    pub fn radius(&self, object: ObjectId) -> f32 {
        let reach = |(part, at): (PartId, Affine3A)| {
            self.meshes[self.parts[part].mesh]
                .points(&at)
                .map(|point| horizontal(point).length())
                .fold(0.0, f32::max)
        };
        self.parts_at(object, &Pose::IDENTITY).map(reach).fold(0.0, f32::max)
    }

    /// The storey that someone with their feet at this height is in.
    pub fn storey_at(&self, height: f32) -> usize {
        // Split levels are near each other, and share the height between them.
        let is_reached = |pair: &[Storey]| {
            height > pair[1].elevation - STOREY_MARGIN.min((pair[1].elevation - pair[0].elevation) / 2.0)
        };
        self.storeys.windows(2).take_while(|pair| is_reached(pair)).count()
    }

    /// The name of the storey that the file puts an element or a room in, or else of the one that it was found in.
    pub fn storey_name(&self, stated: Option<usize>, found: Option<usize>) -> Option<&str> {
        let storey = stated.map(|own| &self.stated_storeys[own]).or(found.map(|own| &self.storeys[own]));
        storey.map(|storey| storey.name.as_str())
    }

    /// The room that a point is in. Where rooms lie within each other, the smallest.
    pub fn room_at(&self, point: Vec3) -> Option<&Room> {
        self.rooms.iter().filter(|room| room.contains(point)).min_by(|a, b| a.area().total_cmp(&b.area()))
    }

    /// The room that a point is in, or else one beside it, since a point in a wall or a door is in none.
    pub fn room_near(&self, point: Vec3) -> Option<&Room> {
        const REACH: f32 = 0.35;
        let ways = [Vec3::ZERO, Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z];
        ways.into_iter().find_map(|way| self.room_at(point + REACH * way))
    }

    /// The file that each element came from: 0 for the first, and then each further model. An element with no parts has none.
    pub fn file_of_elements(&self) -> Vec<Option<usize>> {
        let mut files = vec![None; self.elements.len()];
        for part in &self.parts {
            let linked = self.linked_files.iter().position(|(_, nodes)| nodes.contains(&part.node));
            files[part.element].get_or_insert(linked.map_or(0, |linked| linked + 1));
        }
        files
    }

    /// What the user should be told on opening it.
    pub fn messages(&self) -> impl Iterator<Item = String> {
        self.assumptions
            .iter()
            .cloned()
            .chain(self.warnings.iter().map(|warning| format!("warning: {warning}")))
    }

    /// A building whose file has no texture, as most from CAD have not.
    pub fn is_plain_building(&self) -> bool {
        self.is_building && self.images.iter().all(Option::is_none)
    }

    pub fn door_leaves(&self) -> impl Iterator<Item = DoorLeaf> {
        self.objects.iter().filter_map(|object| match object.kind {
            ObjectKind::Door(leaf) => Some(leaf),
            ObjectKind::Movable { .. } | ObjectKind::Overhead | ObjectKind::Veneer => None,
        })
    }

    pub fn object_named(&self, name: &str) -> Option<ObjectId> {
        self.objects.iter().position(|object| object.name == name)
    }
}

impl ObjectKind {
    pub fn role(self) -> Role {
        match self {
            Self::Movable { .. } => Role::Movable,
            Self::Door(_) => Role::Door,
            Self::Overhead | Self::Veneer => Role::Fixed,
        }
    }
}

impl Object {
    /// Takes its points as authored to where they are when it is at `pose`.
    pub fn transform_at(&self, pose: &Pose) -> Affine3A {
        affine(&(*pose * self.authored_pose.inverse()))
    }

    pub fn is_movable(&self) -> bool {
        matches!(self.kind, ObjectKind::Movable { .. })
    }

    /// Which of its own axes are its width, its depth and its height. A file may have any of them upwards.
    pub fn size_axes(&self) -> [usize; 3] {
        let height = (self.authored_pose.rotation.inverse() * Vec3::Y).abs().max_position();
        let width = usize::from(height == 0);
        [width, 3 - width - height, height]
    }

    pub fn is_door(&self) -> bool {
        matches!(self.kind, ObjectKind::Door(_))
    }
}
