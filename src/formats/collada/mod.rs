//! COLLADA 1.4 and 1.5, as `.dae`.

mod geometry;
mod materials;
mod xml;

use anyhow::{Context, Result, ensure};
use glam::{DAffine3, DMat4, DVec3};
use rustc_hash::FxHashMap;

use self::geometry::Geometry;
use self::xml::{Element, Library, children, descend, numbers};
use super::builder::ModelBuilder;
use super::resources::Resources;
use super::{Progress, limits, phong};
use crate::model::authored::{AuthoredModel, CameraNode, MeshInstance};

/// The root element begins within this many bytes.
const HEAD_BYTES: usize = 4096;
/// The progress that has been made when the XML is parsed.
const PARSED: f32 = 0.15;

/// Walks the scene, reading each geometry when it is first met.
struct SceneReader<'a> {
    library: &'a Library<'a>,
    builder: ModelBuilder,
    geometries: FxHashMap<roxmltree::NodeId, Geometry<'a>>,
    /// The index of each `<material>`, by its id. The plain one comes after them.
    materials: FxHashMap<&'a str, usize>,
    plain_material: usize,
}

pub fn recognises(bytes: &[u8]) -> bool {
    encoding_rs::UTF_8.decode(&bytes[..bytes.len().min(HEAD_BYTES)]).0.contains("<COLLADA")
}

pub fn read(bytes: &[u8], resources: Resources, progress: &Progress) -> Result<AuthoredModel> {
    let text = encoding_rs::UTF_8.decode(bytes).0;
    let settings = roxmltree::ParsingOptions { nodes_limit: limits::XML_NODES, ..Default::default() };
    let document = roxmltree::Document::parse_with_options(text.trim_start(), settings)
        .context("the COLLADA file is damaged or cut short")?;
    progress.advance_to(PARSED)?;
    let (root, library) = (document.root_element(), Library::of(&document));
    let scene = match descend(root, &["scene", "instance_visual_scene"]) {
        Some(instance) => library.follow(instance, "url", "visual_scene")?,
        None => descend(root, &["library_visual_scenes", "visual_scene"]).context("it holds no scene")?,
    };
    let materials: Vec<_> =
        children(root, "library_materials").flat_map(|all| children(all, "material")).collect();
    let mut reader = SceneReader {
        library: &library,
        builder: ModelBuilder::default(),
        geometries: FxHashMap::default(),
        materials: materials
            .iter()
            .zip(0..)
            .filter_map(|(material, i)| Some((material.attribute("id")?, i)))
            .collect(),
        plain_material: materials.len(),
    };
    let about = |tags: &[&'static str]| descend(descend(root, &["asset"])?, tags);
    let up_axis = about(&["up_axis"]).and_then(|axis| axis.text()).map(str::trim);
    let upright = if up_axis == Some("X_UP") {
        DAffine3::from_rotation_z(std::f64::consts::FRAC_PI_2)
    } else {
        DAffine3::IDENTITY
    };
    reader.read(scene, upright, progress)?;

    let mut model = reader.builder.finish();
    model.z_up = up_axis.map(|axis| axis == "Z_UP");
    let metres = about(&["unit"])
        .and_then(|unit| unit.attribute("meter")?.trim().replace(',', ".").parse::<f64>().ok());
    model.metres_per_unit = metres.filter(|metres| metres.is_normal() && *metres > 0.0);
    let tool = about(&["contributor", "authoring_tool"]).and_then(|tool| tool.text()).unwrap_or_default();
    let materials = materials.into_iter().map(|material| materials::read(material, &library)).collect();
    phong::add_materials(&mut model, materials, phong::writes_linear_colours(tool), resources, progress)?;
    Ok(model)
}

impl<'a> SceneReader<'a> {
    fn read(&mut self, scene: Element<'a>, to_world: DAffine3, progress: &Progress) -> Result<()> {
        let mut pending: Vec<_> =
            children(scene, "node").rev().map(|node| (node, None, to_world, 1)).collect();
        while let Some((source, parent, parent_transform, depth)) = pending.pop() {
            ensure!(
                depth <= limits::DEPTH,
                "its nodes form a cycle, or are nested more than {} deep",
                limits::DEPTH
            );
            let name = source.attribute("name").or(source.attribute("id")).unwrap_or_default();
            let transform =
                parent_transform * own_transform(source).with_context(|| format!("node {name:?}"))?;
            let node = self.builder.add_node(name, parent, transform)?;
            for child in source.children().rev() {
                match child.tag_name().name() {
                    "node" => pending.push((child, Some(node), transform, depth + 1)),
                    "instance_node" => {
                        let component = self.library.follow(child, "url", "node")?;
                        // SketchUp calls each copy `instance_7`, and only the component has the user's name.
                        self.builder.model.nodes[node].type_name =
                            component.attribute("name").map(Into::into);
                        pending.push((component, Some(node), transform, depth + 1));
                    }
                    "instance_camera" => {
                        self.builder.model.cameras.push(CameraNode { node, name: name.to_owned() })
                    }
                    _ => {}
                }
                ensure!(pending.len() <= limits::NODES, "it has more than {} nodes", limits::NODES);
            }
            for instance in
                children(source, "instance_geometry").chain(children(source, "instance_controller"))
            {
                self.place(instance, node).with_context(|| format!("node {name:?}"))?;
            }
            progress.advance_to(PARSED)?;
        }
        Ok(())
    }

    fn place(&mut self, instance: Element<'a>, node: usize) -> Result<()> {
        let (source, mut to_node) = if instance.has_tag_name("instance_geometry") {
            (self.library.follow(instance, "url", "geometry")?, DAffine3::IDENTITY)
        } else {
            // A skin is shown as it was bound, and a morph as its base.
            let controller = self.library.follow(instance, "url", "controller")?;
            let Some(deformer) = descend(controller, &["skin"]).or(descend(controller, &["morph"])) else {
                return Ok(());
            };
            let Ok(source) = self.library.follow(deformer, "source", "geometry") else { return Ok(()) };
            (source, children(deformer, "bind_shape_matrix").next().map_or(Ok(DAffine3::IDENTITY), matrix)?)
        };
        if !self.geometries.contains_key(&source.id()) {
            self.geometries.insert(source.id(), geometry::read(source, self.library, &mut self.builder)?);
        }
        let Geometry { origin, meshes } = &self.geometries[&source.id()];
        to_node *= DAffine3::from_translation(*origin);
        let node = match to_node == DAffine3::IDENTITY {
            true => node,
            false => {
                self.builder.add_node("", Some(node), self.builder.model.nodes[node].transform * to_node)?
            }
        };
        let bindings = descend(instance, &["bind_material", "technique_common"])
            .into_iter()
            .flat_map(|all| children(all, "instance_material"));
        let targets: FxHashMap<_, _> = bindings
            .filter_map(|binding| binding.attribute("symbol").zip(binding.attribute("target")))
            .collect();
        for &(mesh, symbol) in meshes {
            let id = targets.get(symbol).unwrap_or(&symbol).trim_start_matches('#');
            let material = self.materials.get(id).copied().unwrap_or(self.plain_material);
            self.builder.add_instance(MeshInstance { node, mesh, material })?;
        }
        Ok(())
    }
}

/// Gives the transform to the node's parent, made of the node's steps in the order in which they are written.
fn own_transform(node: Element) -> Result<DAffine3> {
    let step = |step: Element| {
        Ok(match step.tag_name().name() {
            "matrix" => matrix(step)?,
            "translate" => DAffine3::from_translation(exactly(step)?.into()),
            "scale" => DAffine3::from_scale(exactly(step)?.into()),
            "rotate" => {
                let [x, y, z, degrees] = exactly(step)?;
                DVec3::new(x, y, z)
                    .try_normalize()
                    .map_or(DAffine3::IDENTITY, |axis| DAffine3::from_axis_angle(axis, degrees.to_radians()))
            }
            "lookat" => {
                let values: [f64; 9] = exactly(step)?;
                let [eye, target, up] = [0, 3, 6].map(|first| DVec3::from_slice(&values[first..]));
                glam::dcamera::rh::view::look_at_affine3(eye, target, up).inverse()
            }
            _ => DAffine3::IDENTITY,
        })
    };
    node.children().try_fold(DAffine3::IDENTITY, |so_far, child| step(child).map(|step| so_far * step))
}

/// Reads a matrix, which COLLADA writes row by row.
fn matrix(element: Element) -> Result<DAffine3> {
    Ok(DAffine3::from_mat4(DMat4::from_cols_array(&exactly(element)?).transpose()))
}

fn exactly<const N: usize>(element: Element) -> Result<[f64; N]> {
    numbers(element)?
        .try_into()
        .ok()
        .with_context(|| format!("its <{}> does not have {N} numbers", element.tag_name().name()))
}
