//! Places a file's meshes, lamps and cameras in the model's coordinates, near its zero, where `f32` is exact.

use anyhow::{Result, ensure};
use glam::{Affine3A, DAffine3, DVec3, Vec3};
use rayon::prelude::*;

use crate::math::{bounds_of, quantile, rigid_part, union};
use crate::model::authored::{AuthoredLamp, AuthoredNode, CameraNode, MeshInstance};
use crate::model::{AuthoredCamera, Lamp, Mesh, Model, ObjectId, Part, Units};

/// A model or a mesh that lies further than this from its own origin is moved to ours.
const FAR_FROM_ORIGIN: f32 = 100.0;
/// A mesh must also lie this many times its own size away.
const FAR_FOR_ITS_SIZE: f32 = 8.0;
/// The greatest distance from one side of a model to the other, in metres.
const MAX_EXTENT: f32 = 1e7;
/// Until its unit is known, a model may be in millimetres.
const MAX_EXTENT_IN_FILE_UNITS: f32 = MAX_EXTENT * 1000.0;

/// A file's nodes, and the meshes that they draw.
pub struct SceneGraph {
    /// The nodes' transforms are to the file's world until [`Self::convert_from`], and to scene coordinates after it.
    pub nodes: Vec<AuthoredNode>,
    pub instances: Vec<MeshInstance>,
    /// The offset that [`recentre`] took out of each mesh's vertices.
    pub mesh_offsets: Vec<Vec3>,
}

/// Moves a mesh to its own origin if it lies far from it, and returns where it was. Some exporters put survey
/// coordinates in the vertices, where a GPU's `f32` would make them jitter.
pub fn recentre(mesh: &mut Mesh) -> Vec3 {
    let corner = mesh.bounds.mins;
    let far = (FAR_FOR_ITS_SIZE * mesh.bounds.extents().max_element()).max(FAR_FROM_ORIGIN);
    let is_far = corner.abs().cmpgt(Vec3::splat(far));
    let offset = Vec3::select(is_far, corner, Vec3::ZERO);
    if is_far.any() {
        mesh.positions.iter_mut().for_each(|point| *point -= offset);
        mesh.bounds = bounds_of(mesh.positions.iter().copied());
    }
    offset
}

/// Refuses a model, in metres, that is too large to be visited.
pub fn check_extent(model: &Model) -> Result<()> {
    check_size(model.bounds.extents().max_element() <= MAX_EXTENT)
}

fn check_size(fits: bool) -> Result<()> {
    ensure!(fits, "it is more than {} km across", MAX_EXTENT / 1000.0);
    Ok(())
}

impl SceneGraph {
    /// Turns the nodes' transforms from these units to metres with Y up.
    pub fn convert_from(&mut self, units: Units) {
        let to_scene = units.to_scene();
        self.nodes.iter_mut().for_each(|node| node.transform = to_scene * node.transform);
    }

    /// Sets the model's origin and bounds, and makes a part of each instance.
    pub fn place_parts(&self, model: &mut Model) -> Result<()> {
        let transform = |instance: &MeshInstance| {
            self.nodes[instance.node].transform
                * DAffine3::from_translation(self.mesh_offsets[instance.mesh].into())
        };
        let centre = |instance| {
            transform(instance).transform_point3(model.meshes[instance.mesh].bounds.center().into())
        };
        let centres: Vec<_> = self.instances.iter().map(centre).collect();
        // The median, so that a marker left at the survey's origin does not drag it there.
        let median = |axis: usize| {
            quantile(centres.iter().map(|centre| centre[axis] as f32), 0.5).map_or(0.0, f64::from)
        };
        let middle = DVec3::from([0, 1, 2].map(median));
        model.origin = if middle.length() > FAR_FROM_ORIGIN.into() { middle.round() } else { DVec3::ZERO };

        let parts = self.instances.par_iter().map(|instance| {
            let MeshInstance { node, mesh, material } = *instance;
            let transform = relative_to(model.origin, &transform(instance));
            let bounds = bounds_of(model.meshes[mesh].points(&transform));
            // Elements are found last, once the parts have been split.
            Part { mesh, material, node, element: 0, transform, bounds, owner: None, is_backdrop: false }
        });
        model.parts = parts.collect();
        model.bounds = if model.parts.is_empty() {
            bounds_of([Vec3::ZERO])
        } else {
            union(model.parts.iter().map(|part| part.bounds))
        };
        let is_finite = |part: &Part| part.transform.is_finite() && part.bounds.extents().is_finite();
        check_size(
            model.parts.iter().all(is_finite)
                && model.bounds.extents().max_element() <= MAX_EXTENT_IN_FILE_UNITS,
        )
    }

    /// A node's transform, to the model's coordinates.
    pub fn transform_in(&self, model: &Model, node: usize) -> Affine3A {
        relative_to(model.origin, &self.nodes[node].transform)
    }

    /// `object_of_node` has the object that carries each node.
    pub fn lamps(
        &self,
        model: &Model,
        lamps: &[AuthoredLamp],
        object_of_node: &[Option<ObjectId>],
    ) -> Vec<Lamp> {
        let placed = lamps.iter().map(|&AuthoredLamp { node, candela, range, cone }| {
            let transform = self.transform_in(model, node);
            Lamp {
                position: transform.translation.into(),
                direction: transform.transform_vector3(Vec3::NEG_Z).normalize_or(Vec3::NEG_Y),
                candela,
                range: range.map_or(f32::MAX, |range| range * model.units.metres_per_unit as f32),
                cone,
                owner: object_of_node[node],
                waits_for_dusk: false,
            }
        });
        placed.filter(|lamp| lamp.position.is_finite()).collect()
    }

    /// Gives the cameras that are near enough to the model to be gone to.
    pub fn cameras(&self, model: &Model, cameras: Vec<CameraNode>) -> Vec<AuthoredCamera> {
        let placed = cameras.into_iter().filter_map(|CameraNode { node, name }| {
            let pose = rigid_part(&self.transform_in(model, node));
            let is_near = model.to_local(self.nodes[node].transform.translation).is_ok();
            (is_near && pose.is_finite()).then_some(AuthoredCamera { name, pose })
        });
        placed.collect()
    }
}

fn relative_to(origin: DVec3, transform: &DAffine3) -> Affine3A {
    DAffine3 { translation: transform.translation - origin, ..*transform }.as_affine3a()
}
