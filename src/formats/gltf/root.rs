//! The parts of glTF's JSON that are read. The gltf crate's own root takes 6 KB for each node with a mesh of its own.

use gltf::json::accessor::sparse::Sparse;
use gltf::json::accessor::{GenericComponentType, Type};
use gltf::json::validation::{Checked, USize64};
use gltf::json::{self, Index, buffer};
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Root {
    pub asset: json::Asset,
    pub scene: Option<Index<json::Scene>>,
    pub extensions: Option<json::extensions::root::Root>,
    #[serde(default)]
    pub extensions_used: Vec<String>,
    #[serde(default)]
    pub extensions_required: Vec<String>,
    #[serde(default)]
    pub accessors: Vec<Accessor>,
    #[serde(default)]
    pub buffers: Vec<json::Buffer>,
    #[serde(default)]
    pub buffer_views: Vec<buffer::View>,
    #[serde(default)]
    pub cameras: Vec<json::Camera>,
    #[serde(default)]
    pub images: Vec<json::Image>,
    #[serde(default)]
    pub materials: Vec<json::Material>,
    #[serde(default)]
    pub meshes: Vec<json::Mesh>,
    #[serde(default)]
    pub nodes: Vec<json::Node>,
    #[serde(default)]
    pub samplers: Vec<json::texture::Sampler>,
    #[serde(default)]
    pub scenes: Vec<json::Scene>,
    #[serde(default)]
    pub skins: Vec<json::Skin>,
    #[serde(default)]
    pub textures: Vec<json::Texture>,
}

/// An accessor's bounds are left out, since exporters get them wrong and they are most of its size.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Accessor {
    pub buffer_view: Option<Index<buffer::View>>,
    pub byte_offset: Option<USize64>,
    pub count: USize64,
    pub component_type: Checked<GenericComponentType>,
    #[serde(rename = "type")]
    pub shape: Checked<Type>,
    #[serde(default)]
    pub normalized: bool,
    pub sparse: Option<Box<Sparse>>,
}
