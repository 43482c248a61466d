//! Writes a scene as binary glTF 2.0.

use std::collections::HashMap;

use anyhow::Result;
use glam::{Quat, Vec3};
use serde_json::{Map, Value, json};

use super::images::{EncodedImage, colour_image, normal_image};
use super::material::{Material, Opacity, linear};
use super::mesh::{IndexedMesh, Mesh};
use super::model::{Model, PointLight, weld};
use super::scene::{Object, Role, Scene};
use super::texture::Texture;

const UNSIGNED_SHORT: u32 = 5123;
const UNSIGNED_INT: u32 = 5125;
const FLOAT: u32 = 5126;
const VERTEX_BUFFER: u32 = 34962;
const INDEX_BUFFER: u32 = 34963;
const LINEAR: u32 = 9729;
const LINEAR_MIPMAP_LINEAR: u32 = 9987;
const LIGHTS: &str = "KHR_lights_punctual";

pub fn encode(scene: &Scene) -> Result<Vec<u8>> {
    let mut writer = GlbWriter::default();
    let objects = scene.objects.iter().zip(scene.unique_names());
    let roots = objects.map(|(object, name)| writer.node(object, &name)).collect::<Result<Vec<_>>>()?;
    writer.finish(&roots)
}

/// Equal entries and equal bytes are stored once, which is how repeated things come to share a mesh.
#[derive(Default)]
struct GlbWriter {
    arrays: Map<String, Value>,
    indices: HashMap<(&'static str, String), usize>,
    binary: Vec<u8>,
    views: HashMap<(Vec<u8>, Option<u32>), usize>,
    textures: HashMap<&'static str, (usize, Option<usize>)>,
}

impl GlbWriter {
    fn add(&mut self, array: &'static str, entry: Value) -> usize {
        *self.indices.entry((array, entry.to_string())).or_insert_with(|| {
            let entries = self.arrays.entry(array).or_insert(json!([]));
            let entries = entries.as_array_mut().expect("only arrays are inserted");
            entries.push(entry);
            entries.len() - 1
        })
    }

    fn node(&mut self, object: &Object, name: &str) -> Result<usize> {
        let mut node = json!({"name": name, "mesh": self.mesh(&object.model)?});
        if object.position != Vec3::ZERO {
            node["translation"] = decimals(&object.position.to_array());
        }
        if object.turn != 0.0 {
            node["rotation"] = decimals(&Quat::from_rotation_y(object.turn.to_radians()).to_array());
        }
        if !object.model.bulbs.is_empty() {
            let bulbs = object.model.bulbs.iter().zip(1..);
            node["children"] = bulbs.map(|(bulb, n)| self.bulb(bulb, &format!("{name} bulb {n}"))).collect();
        }
        match object.role {
            Role::Unmarked => {}
            Role::Door => node["extras"] = json!({"door": true}),
            Role::Overhead => node["extras"] = json!({"overhead": true}),
            role => node["extras"] = json!({"movable": role == Role::Movable, "door": false}),
        }
        Ok(self.add("nodes", node))
    }

    fn bulb(&mut self, bulb: &PointLight, name: &str) -> usize {
        let colour = decimals(&linear(PointLight::COLOUR).to_array());
        let light = self.add("lights", json!({"type": "point", "color": colour, "intensity": bulb.candela}));
        let position = decimals(&bulb.position.to_array());
        self.add(
            "nodes",
            json!({"name": name, "translation": position, "extensions": {LIGHTS: {"light": light}}}),
        )
    }

    fn mesh(&mut self, model: &Model) -> Result<usize> {
        let primitives =
            model.by_material().iter().map(|group| self.primitive(group)).collect::<Result<Vec<_>>>()?;
        Ok(self.add("meshes", json!({"primitives": primitives})))
    }

    fn primitive(&mut self, parts: &[&(Material, Mesh)]) -> Result<Value> {
        let material = &parts[0].0;
        let IndexedMesh { positions, normals, uvs, colours, indices } = weld(parts);
        let min = positions.iter().copied().fold(Vec3::MAX, Vec3::min);
        let max = positions.iter().copied().fold(Vec3::MIN, Vec3::max);
        let vectors = |kind: &str| json!({"componentType": FLOAT, "type": kind});
        let bounded = json!({"componentType": FLOAT, "type": "VEC3", "min": min, "max": max});
        let mut attributes = json!({
            "POSITION": self.accessor(&positions, VERTEX_BUFFER, bounded),
            "NORMAL": self.accessor(&normals, VERTEX_BUFFER, vectors("VEC3")),
        });
        if material.texture.is_some() {
            attributes["TEXCOORD_0"] = self.accessor(&uvs, VERTEX_BUFFER, vectors("VEC2")).into();
        }
        if parts.iter().any(|(material, _)| material.vertex_colour.is_some()) {
            let layout = json!({"componentType": UNSIGNED_SHORT, "type": "VEC4", "normalized": true});
            attributes["COLOR_0"] = self.accessor(&colours, VERTEX_BUFFER, layout).into();
        }
        let scalars = |component: u32| json!({"componentType": component, "type": "SCALAR"});
        let indices = if positions.len() < usize::from(u16::MAX) {
            let short: Vec<_> = indices.iter().map(|&index| index as u16).collect();
            self.accessor(&short, INDEX_BUFFER, scalars(UNSIGNED_SHORT))
        } else {
            self.accessor(&indices, INDEX_BUFFER, scalars(UNSIGNED_INT))
        };
        Ok(json!({"attributes": attributes, "indices": indices, "material": self.material(material)?}))
    }

    fn accessor<T: bytemuck::Pod>(&mut self, values: &[T], target: u32, mut layout: Value) -> usize {
        layout["bufferView"] = self.view(bytemuck::cast_slice(values), Some(target)).into();
        layout["count"] = values.len().into();
        self.add("accessors", layout)
    }

    fn view(&mut self, bytes: &[u8], target: Option<u32>) -> usize {
        let key = (bytes.to_vec(), target);
        if let Some(&index) = self.views.get(&key) {
            return index;
        }
        let mut view = json!({"buffer": 0, "byteOffset": self.binary.len(), "byteLength": bytes.len()});
        if let Some(target) = target {
            view["target"] = target.into();
        }
        self.binary.extend(bytes);
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        let index = self.add("bufferViews", view);
        self.views.insert(key, index);
        index
    }

    fn material(&mut self, material: &Material) -> Result<usize> {
        let mut entry = json!({"name": material.name});
        let mut alpha = 1.0;
        match material.opacity {
            Opacity::Solid => {}
            Opacity::CutOut => entry["alphaMode"] = "MASK".into(),
            Opacity::Clear(clear) => {
                alpha = clear;
                entry["alphaMode"] = "BLEND".into();
                entry["doubleSided"] = true.into();
            }
        }
        entry["pbrMetallicRoughness"] = json!({
            "baseColorFactor": decimals(&linear(material.colour).extend(alpha).to_array()),
            "metallicFactor": decimal(material.metallic),
            "roughnessFactor": decimal(material.roughness),
        });
        if let Some(glow) = material.glow {
            entry["emissiveFactor"] = decimals(&linear(glow).to_array());
        }
        if let Some(texture) = material.texture {
            let (colour, normal) = self.texture(texture)?;
            entry["pbrMetallicRoughness"]["baseColorTexture"] = json!({"index": colour});
            if let Some(normal) = normal {
                entry["normalTexture"] = json!({"index": normal});
            }
        }
        Ok(self.add("materials", entry))
    }

    /// The indices of the colour texture and of the normal map.
    fn texture(&mut self, texture: &Texture) -> Result<(usize, Option<usize>)> {
        if !self.textures.contains_key(texture.name) {
            let colour = self.image(texture.name, &colour_image(texture)?);
            let normal =
                normal_image(texture)?.map(|map| self.image(&format!("{} normals", texture.name), &map));
            self.textures.insert(texture.name, (colour, normal));
        }
        Ok(self.textures[texture.name])
    }

    fn image(&mut self, name: &str, image: &EncodedImage) -> usize {
        let view = self.view(&image.bytes, None);
        let source =
            self.add("images", json!({"name": name, "mimeType": image.mime_type, "bufferView": view}));
        let sampler = self.add("samplers", json!({"magFilter": LINEAR, "minFilter": LINEAR_MIPMAP_LINEAR}));
        self.add("textures", json!({"source": source, "sampler": sampler}))
    }

    fn finish(mut self, roots: &[usize]) -> Result<Vec<u8>> {
        let mut document = json!({
            "asset": {"version": "2.0", "generator": "roomwalk modeller"},
            "scene": 0,
            "scenes": [{"nodes": roots}],
            "buffers": [{"byteLength": self.binary.len()}],
        });
        if let Some(lights) = self.arrays.shift_remove("lights") {
            document["extensionsUsed"] = json!([LIGHTS]);
            document["extensions"] = json!({LIGHTS: {"lights": lights}});
        }
        for (name, entries) in self.arrays {
            document[name] = entries;
        }
        let mut text = serde_json::to_vec(&document)?;
        text.resize(text.len().next_multiple_of(4), b' ');
        let word = |value: usize| u32::try_from(value).map(u32::to_le_bytes);
        let (version, total) = (word(2)?, word(28 + text.len() + self.binary.len())?);
        let header = [*b"glTF", version, total, word(text.len())?, *b"JSON"];
        let binary_header = [word(self.binary.len())?, *b"BIN\0"];
        Ok([header.as_flattened(), &text, binary_header.as_flattened(), &self.binary].concat())
    }
}

/// A number to six places, without the noise that widening an `f32` adds.
pub fn decimal(value: f32) -> Value {
    json!((f64::from(value) * 1e6).round() / 1e6 + 0.0)
}

pub fn decimals(values: &[f32]) -> Value {
    values.iter().copied().map(decimal).collect()
}
