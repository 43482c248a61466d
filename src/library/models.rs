//! Makes the program's kind of model from one of the kit's.

use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use glam::{Affine2, DAffine3, Vec2, Vec3};
use rustc_hash::FxHashMap;

use super::kit;
use super::kit::material::{Opacity, linear};
use super::kit::model::{PointLight, weld};
use super::kit::texture::Texture;
use crate::infer::{self, Overrides};
use crate::model::authored::{AuthoredLamp, AuthoredModel, AuthoredNode, MeshInstance};
use crate::model::{
    AlphaMode, Bitmap, Lamp, Material, Mesh, Model, Sampling, TextureBinding, TextureImage, VertexAttributes,
};

/// A texture's colours, and its normal map if it has one.
type Images = [Option<Arc<TextureImage>>; 2];

/// Makes a piece of furniture, whose origin is under its middle.
pub fn model_of(design: &kit::model::Model, name: &str) -> Model {
    let node = AuthoredNode { name: name.into(), is_named: true, ..AuthoredNode::default() };
    let mut authored = AuthoredModel { nodes: vec![node.clone()], ..AuthoredModel::default() };
    for (index, group) in design.by_material().into_iter().enumerate() {
        let welded = weld(&group);
        let attributes =
            welded.normals.iter().zip(welded.uvs).zip(welded.colours).map(|((&normal, uv), colour)| {
                let mut vertex = VertexAttributes { uv: [uv, Vec2::ZERO], colour, ..VertexAttributes::PLAIN };
                vertex.set_normal(normal);
                vertex
            });
        authored.meshes.push(Mesh::new(
            welded.positions,
            attributes.collect(),
            welded.indices.as_chunks().0.to_vec(),
        ));
        authored.materials.push(material_of(&group[0].0, &mut authored.images));
        authored.instances.push(MeshInstance { node: 0, mesh: index, material: index });
    }
    for bulb in &design.bulbs {
        let candela = linear(PointLight::COLOUR) * bulb.candela;
        authored.lamps.push(AuthoredLamp {
            node: authored.nodes.len(),
            candela,
            range: Some(Lamp::ROOM_RANGE),
            cone: None,
        });
        let transform = DAffine3::from_translation(bulb.position.as_dvec3());
        authored.nodes.push(AuthoredNode { parent: Some(0), transform, ..node.clone() });
    }
    let overrides = Overrides { is_fully_marked: true, ..Overrides::default() };
    let (mut model, _) =
        infer::complete(authored, overrides, &|_| Ok(())).expect("a design is a sound model");
    model.lamps.iter_mut().for_each(|lamp| lamp.waits_for_dusk = true);
    model.into_furniture(name)
}

fn material_of(design: &kit::material::Material, images: &mut Vec<Option<Arc<TextureImage>>>) -> Material {
    let (alpha, opacity) = match design.opacity {
        Opacity::Solid => (AlphaMode::Opaque, 1.0),
        Opacity::CutOut => (AlphaMode::Mask { cutoff: 0.5 }, 1.0),
        Opacity::Clear(opacity) => (AlphaMode::Blend, opacity),
    };
    let mut material = Material {
        name: design.name.into(),
        base_colour: linear(design.colour).extend(opacity),
        metallic: design.metallic,
        roughness: design.roughness,
        emissive: design.glow.map_or(Vec3::ZERO, linear),
        double_sided: alpha == AlphaMode::Blend,
        alpha,
        ..Material::default()
    };
    for (slot, image) in
        material.textures.iter_mut().zip(design.texture.into_iter().flat_map(images_of).flatten())
    {
        let (sampling, transform) = (Sampling::default(), Affine2::IDENTITY);
        *slot = Some(TextureBinding { image: images.len(), sampling, second_uv_set: false, transform });
        images.push(Some(image));
    }
    material
}

fn images_of(texture: &'static Texture) -> Images {
    static IMAGES: LazyLock<Mutex<FxHashMap<&str, Images>>> = LazyLock::new(Mutex::default);
    let lock = || IMAGES.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(known) = lock().get(texture.name) {
        return known.clone();
    }
    // The lock is not held meanwhile, since rayon may run another caller on this thread.
    let image = |pixels: Bitmap| Arc::new(TextureImage::new(&pixels.clone(), None, move || pixels.clone()));
    let made = [Some(texture.colours()), texture.normals()].map(|pixels| pixels.map(image));
    lock().entry(texture.name).or_insert(made).clone()
}
