//! Writes a world as it stands, as one GLB in metres with Y up.
//!
//! The export is made from the scene and not from the file, since furniture may have been cut out of a merged mesh.
//! Every node is marked as fixed, movable or a door, so nothing is guessed differently when it is opened again.

mod container;
mod materials;
mod meshes;

use anyhow::Result;
use glam::{Affine3A, Quat, Vec3};
use serde_json::{Value, json};

use self::container::{GlbBuilder, push_to};
use self::meshes::MeshWriter;
use crate::import::OUR_EXPORT;

use crate::math::{Pose, affine, looking, yaw_pitch};
use crate::model::{AuthoredCamera, Lamp, ObjectId, ObjectKind, PartId, SpotCone};
use crate::render_scene::View;
use crate::scene::Scene;
use crate::sim::{Body, Vantage, World};

const LIGHTS_EXTENSION: &str = "KHR_lights_punctual";

struct SceneWriter<'a> {
    glb: GlbBuilder,
    meshes: MeshWriter,
    scene: &'a Scene,
}

/// Returns the file's bytes. The viewpoints become its cameras.
pub fn to_glb(world: &World, viewpoints: &[(String, Vantage)]) -> Result<Vec<u8>> {
    let scene = &world.scene;
    let mut writer = SceneWriter { glb: GlbBuilder::new(OUR_EXPORT), meshes: MeshWriter::default(), scene };
    let mut roots = writer.nodes(
        (0..scene.part_count()).filter(|&part| scene.part(part).owner.is_none()).collect(),
        None,
        &Affine3A::IDENTITY,
    )?;
    roots.iter_mut().for_each(|node| node["extras"] = json!({"movable": false, "door": false}));
    for (object, pose) in
        (0..scene.object_count()).filter_map(|object| Some((object, world.visible_pose(object)?)))
    {
        roots.push(writer.object(object, pose, world.is_fixed(object))?);
    }
    let own = viewpoints.iter().map(|(name, vantage)| {
        let pose = Pose::from_parts(
            vantage.feet + Vec3::Y * Body::STANDING.eye_height,
            yaw_pitch(vantage.yaw, vantage.pitch),
        );
        AuthoredCamera { name: name.clone(), pose }
    });
    for AuthoredCamera { name, pose } in own.chain(scene.building.cameras.iter().cloned()) {
        let lens = json!({"type": "perspective", "perspective": {"yfov": View::FOV_Y, "znear": 0.05}});
        roots.push(with_field(posed_node(&name, &pose), "camera", writer.glb.push("cameras", lens).into()));
    }

    // Some readers refuse a scene without nodes.
    roots.extend(roots.is_empty().then(|| posed_node("Nothing", &Pose::IDENTITY)));

    let (mut glb, mut default_scene) = (writer.glb, json!({}));
    for mut node in roots {
        let local: Vec3 = serde_json::from_value(node["translation"].take())?;
        node["translation"] = json!(scene.building.origin + local.as_dvec3());
        push_to(&mut default_scene["nodes"], glb.push("nodes", node).into());
    }
    glb.json["scene"] = glb.push("scenes", default_scene).into();
    glb.finish()
}

impl SceneWriter<'_> {
    fn object(&mut self, id: ObjectId, pose: Pose, is_fixed: bool) -> Result<Value> {
        let object = self.scene.object(id);
        let (home, pose, extras) = match object.kind {
            ObjectKind::Movable { floats } => (
                object.authored_pose,
                pose,
                json!({"movable": !is_fixed, "floats": floats && !is_fixed, "door": false}),
            ),
            // A door is written shut, with its origin on its hinge.
            ObjectKind::Door(leaf) => (
                Pose::from_translation(leaf.hinge),
                Pose::from_translation(leaf.hinge),
                json!({"door": true, "opens": leaf.motion}),
            ),
            ObjectKind::Veneer => (object.authored_pose, pose, json!({"movable": false, "door": false})),
            ObjectKind::Overhead => (object.authored_pose, pose, json!({"overhead": true})),
        };
        let parts = object.parts.clone();
        let mut node = with_field(posed_node(&object.name, &pose), "extras", extras);
        for child in self.nodes(parts, Some(id), &affine(&home.inverse()))? {
            push_to(&mut node["children"], self.glb.push("nodes", child).into());
        }
        Ok(node)
    }

    /// Makes a node for the parts of each of the source file's nodes, and one for each lamp. `to_parent` takes the
    /// world to their parent's frame.
    fn nodes(
        &mut self,
        mut parts: Vec<PartId>,
        owner: Option<ObjectId>,
        to_parent: &Affine3A,
    ) -> Result<Vec<Value>> {
        let (scene, mut nodes) = (self.scene, Vec::new());
        parts.sort_by_key(|&part| scene.part(part).node);
        let placement = |part: PartId| (scene.part(part).node, scene.part(part).transform);
        for parts in parts.chunk_by(|&a, &b| placement(a) == placement(b)) {
            let (node, transform) = placement(parts[0]);
            let transform = *to_parent * transform;
            let (scale, rotation, translation) = transform.to_scale_rotation_translation();
            let rebuilt = Affine3A::from_scale_rotation_translation(scale, rotation.normalize(), translation);
            let is_exact = (0..3)
                .all(|i| rebuilt.matrix3.col(i).distance(transform.matrix3.col(i)) < 1e-5 * scale[i].abs());
            let (scale, rotation) = if is_exact { (scale, rotation) } else { (Vec3::ONE, Quat::IDENTITY) };
            let sheared = (!is_exact).then(|| Affine3A::from_mat3(transform.matrix3.into()));
            let node = posed_node(
                &scene.model_of(parts[0]).node_names[node],
                &Pose::from_parts(translation, rotation),
            );
            let mesh = self.meshes.index(&mut self.glb, scene, parts, sheared.as_ref())?;
            nodes.push(with_field(with_field(node, "scale", json!(scale)), "mesh", mesh.into()));
        }
        nodes.extend(scene.lamps().filter(|lamp| lamp.owner == owner).map(|lamp| self.lamp(lamp, to_parent)));
        Ok(nodes)
    }

    fn lamp(&mut self, lamp: &Lamp, to_parent: &Affine3A) -> Value {
        let intensity = lamp.candela.max_element();
        let mut light = json!({"type": "point", "intensity": intensity, "color": lamp.candela / intensity.max(f32::MIN_POSITIVE)});
        if lamp.range > 0.0 && lamp.range < 1e9 {
            light["range"] = lamp.range.into();
        }
        if let Some(SpotCone { cos_outer, cos_inner }) = lamp.cone {
            let outer = cos_outer.acos().clamp(0.002, 1.57);
            light["type"] = "spot".into();
            light["spot"] =
                json!({"outerConeAngle": outer, "innerConeAngle": cos_inner.acos().min(outer - 0.001)});
        }
        self.glb.declare_extension(LIGHTS_EXTENSION);
        let light = push_to(&mut self.glb.json["extensions"][LIGHTS_EXTENSION]["lights"], light);
        let pose =
            looking(to_parent.transform_point3(lamp.position), to_parent.transform_vector3(lamp.direction));
        with_field(posed_node("Light", &pose), "extensions", json!({LIGHTS_EXTENSION: {"light": light}}))
    }
}

fn posed_node(name: &str, pose: &Pose) -> Value {
    let rotation = pose.rotation.as_dquat().normalize().to_array().map(|part| part.clamp(-1.0, 1.0));
    json!({"name": name, "translation": pose.translation, "rotation": rotation})
}

fn with_field(mut node: Value, key: &str, value: Value) -> Value {
    node[key] = value;
    node
}
