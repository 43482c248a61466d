//! A primitive's attributes and indices, from its accessors or out of `KHR_draco_mesh_compression`.

use std::collections::HashMap;

use anyhow::{Context, Result, anyhow, ensure};
use draco_core::{DataType, DecodeLimits, DecoderBuffer, MeshDecoder};
use gltf::json::Index;
use gltf::json::mesh::{self, Semantic};
use gltf::json::validation::Checked::Valid;
use serde::Deserialize;

use super::accessor;
use super::document::{Document, item};
use super::extensions::{self, DRACO};
use crate::formats::limits;
use crate::guard;

/// The extension's JSON on a primitive.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct DracoExtension {
    buffer_view: u32,
    /// The id in the Draco data of each attribute, by its glTF name.
    attributes: HashMap<String, u32>,
}

/// One primitive of a glTF mesh, with its Draco data decoded if it has any.
pub struct Primitive<'a> {
    document: &'a Document<'a>,
    source: &'a mesh::Primitive,
    draco: Option<(DracoExtension, draco_core::Mesh)>,
}

impl<'a> Primitive<'a> {
    pub fn open(document: &'a Document<'a>, source: &'a mesh::Primitive) -> Result<Self> {
        let extension: Option<DracoExtension> =
            extensions::parse(source.extensions.as_ref().map(|e| &e.others), DRACO)?;
        let draco = extension.map(|extension| {
            let mesh = decode_draco(document.view(Index::new(extension.buffer_view))?.bytes)?;
            anyhow::Ok((extension, mesh))
        });
        Ok(Self { document, source, draco: draco.transpose()? })
    }

    /// Gives `None` if the primitive lacks the attribute. Components that the file lacks keep their value in `default`.
    pub fn attribute<const N: usize>(
        &self,
        semantic: Semantic,
        default: [f32; N],
    ) -> Result<Option<Vec<[f32; N]>>> {
        let name = semantic.to_string();
        let Some(&index) = self.source.attributes.get(&Valid(semantic)) else { return Ok(None) };
        let in_draco =
            self.draco.as_ref().and_then(|(extension, mesh)| Some((*extension.attributes.get(&name)?, mesh)));
        let Some((id, mesh)) = in_draco else {
            return accessor::vectors(self.document, index, default).map(Some);
        };

        let attribute =
            mesh.attribute_by_unique_id(id).with_context(|| format!("its Draco data has no {name}"))?;
        let is_normalized = item(&self.document.root.accessors, index.value(), "accessor")?.normalized;
        let full_scale = match attribute.data_type() {
            DataType::Int8 if is_normalized => 127.0,
            DataType::Uint8 if is_normalized => 255.0,
            DataType::Int16 if is_normalized => 32767.0,
            DataType::Uint16 if is_normalized => 65535.0,
            _ => 1.0,
        };
        let components = usize::from(attribute.num_components()).min(N);
        ensure!(components > 0, "its Draco data has an empty {name}");
        let values = guard::catch_panic(|| attribute.read_f32s(mesh.num_points(), components))
            .context("its Draco data is damaged")?;
        let vector = |values: &[f32]| {
            std::array::from_fn(|i| values.get(i).map_or(default[i], |value| value / full_scale))
        };
        Ok(Some(values.chunks_exact(components).map(vector).collect()))
    }

    /// Gives `None` if the primitive's vertices are used in order.
    pub fn indices(&self) -> Result<Option<Vec<u32>>> {
        match &self.draco {
            Some((_, mesh)) => Ok(Some(mesh.faces().iter().flatten().map(|point| point.0).collect())),
            None => self.source.indices.map(|indices| accessor::indices(self.document, indices)).transpose(),
        }
    }

    /// Draco gives a list of triangles, whatever the primitive's mode says.
    pub fn is_compressed(&self) -> bool {
        self.draco.is_some()
    }
}

fn decode_draco(bytes: &[u8]) -> Result<draco_core::Mesh> {
    let max_vertices = limits::VERTICES as u64;
    let limits = DecodeLimits::default()
        .with_max_points(max_vertices)
        .with_max_faces(max_vertices)
        .with_max_decoded_bytes(limits::FILE_BYTES);
    let mut mesh = draco_core::Mesh::new();
    let decoded = guard::catch_panic(|| {
        MeshDecoder::new().decode(&mut DecoderBuffer::new(bytes).with_limits(limits), &mut mesh)
    });
    decoded
        .context("its Draco data is damaged")?
        .map_err(|error| anyhow!("its Draco data cannot be read: {error}"))?;
    Ok(mesh)
}
