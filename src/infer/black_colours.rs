//! Mends a building whose export has made every colour black.

use std::sync::Arc;

use glam::Vec3;

use crate::model::{AlphaMode, Material, Model, TextureSlot, VertexAttributes};

/// Linear. Nothing that is built is darker than this.
const BLACK: f32 = 0.005;

/// Where no opaque surface has any colour, the factors and vertex colours that are black are replaced.
pub fn mend(model: &mut Model) {
    let has_black_factor = |material: &Material| material.base_colour.truncate().max_element() < BLACK;
    let is_black = |vertex: &VertexAttributes| {
        vertex.colour[..3].iter().all(|&channel| f32::from(channel) < BLACK * f32::from(u16::MAX))
    };
    let has_black_vertices: Vec<_> =
        model.meshes.iter().map(|mesh| mesh.attributes.iter().all(is_black)).collect();
    let placed = model
        .parts
        .iter()
        .filter(|part| !part.is_backdrop)
        .map(|part| (part.mesh, &model.materials[part.material]));
    let mut opaque = placed
        .filter(|(_, material)| {
            material.alpha != AlphaMode::Blend
                || material.base_colour.w * (1.0 - material.transmission) == 1.0
        })
        .peekable();
    // Light that is baked in may be all that a black surface shows.
    let is_all_black = opaque.peek().is_some()
        && opaque.all(|(mesh, material)| {
            (has_black_factor(material) || has_black_vertices[mesh]) && material.emissive == Vec3::ZERO
        });
    if !is_all_black {
        return;
    }
    for material in model.materials.iter_mut().filter(|material| has_black_factor(material)) {
        let is_textured = material.texture(TextureSlot::BaseColour).is_some();
        let colour = if is_textured { Vec3::ONE } else { Material::default().base_colour.truncate() };
        material.base_colour = colour.extend(material.base_colour.w);
    }
    for (mesh, _) in model.meshes.iter_mut().zip(has_black_vertices).filter(|(_, is_black)| *is_black) {
        Arc::make_mut(mesh).attributes.iter_mut().for_each(|vertex| vertex.colour[..3].fill(u16::MAX));
    }
    model.warnings.push(
        "every colour in it is black, so it is shown in light grey, with any textures that it has".into(),
    );
}
