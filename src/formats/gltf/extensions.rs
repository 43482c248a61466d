//! The glTF extensions that are read.

use anyhow::{Context, Result, bail};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::root::Root;

pub const BASIS_UNIVERSAL: &str = "KHR_texture_basisu";
pub const DRACO: &str = "KHR_draco_mesh_compression";
pub const INSTANCING: &str = "EXT_mesh_gpu_instancing";
pub const LIGHTS: &str = "KHR_lights_punctual";
pub const MESHOPT: &str = "EXT_meshopt_compression";
pub const TEXTURE_TRANSFORM: &str = "KHR_texture_transform";
pub const WEBP: &str = "EXT_texture_webp";

const SUPPORTED: &[&str] = &[
    BASIS_UNIVERSAL,
    DRACO,
    INSTANCING,
    LIGHTS,
    MESHOPT,
    TEXTURE_TRANSFORM,
    WEBP,
    "KHR_materials_emissive_strength",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
];

/// Refuses a file that requires an unsupported extension, and warns of each that it only uses.
pub fn check(root: &Root, warnings: &mut Vec<String>) -> Result<()> {
    let is_unsupported = |name: &&String| !SUPPORTED.contains(&name.as_str());
    if let Some(name) = root.extensions_required.iter().find(is_unsupported) {
        bail!("it requires the extension {name:?}, which is not supported; export it again without");
    }
    let ignored = root.extensions_used.iter().filter(is_unsupported);
    warnings.extend(ignored.map(|name| format!("the extension {name:?} is ignored")));
    Ok(())
}

/// Parses one of the extensions that the gltf crate leaves as JSON. `None` if the item does not have it.
pub fn parse<T: DeserializeOwned>(unparsed: Option<&Map<String, Value>>, name: &str) -> Result<Option<T>> {
    let parsed = unparsed.and_then(|unparsed| unparsed.get(name)).map(T::deserialize);
    parsed.transpose().with_context(|| format!("its {name} is not valid"))
}
