//! Small glTF files made of boxes, for the unit tests and the command tests alike.
#![allow(dead_code, reason = "each test binary uses a part of this")]

use base64::Engine;
use glam::Vec3;
use serde_json::{Value, json};

pub struct Building {
    pub json: Value,
}

pub fn data_uri(bytes: &[u8]) -> String {
    format!(
        "data:application/octet-stream;base64,{}",
        base64::engine::general_purpose::STANDARD.encode(bytes)
    )
}

/// A material that shows this colour, whatever the light.
pub fn unlit(colour: [f32; 4], texture: Option<Value>) -> Value {
    json!({"pbrMetallicRoughness": {"baseColorFactor": colour, "baseColorTexture": texture}, "extensions": {"KHR_materials_unlit": {}}})
}

impl Building {
    /// Nothing yet but a unit cube to make things of, and grey plaster as material 0.
    pub fn empty() -> Self {
        let (mut vertices, mut indices) = (Vec::<f32>::new(), Vec::<u16>::new());
        for normal in [Vec3::X, Vec3::Y, Vec3::Z].into_iter().flat_map(|axis| [axis, -axis]) {
            let up = if normal.y == 0.0 { Vec3::Y } else { Vec3::NEG_Z };
            indices.extend([0, 1, 2, 0, 2, 3].map(|corner| vertices.len() as u16 / 8 + corner));
            for [u, v] in [[0.0, 1.0], [1.0, 1.0], [1.0, 0.0], [0.0, 0.0]] {
                let position = normal / 2.0 + up.cross(normal) * (u - 0.5) + up * (0.5 - v);
                vertices.extend(position.to_array().into_iter().chain(normal.to_array()).chain([u, v]));
            }
        }
        let bytes = [bytemuck::cast_slice(&vertices), bytemuck::cast_slice::<_, u8>(&indices)].concat();
        let floats = |offset, shape| json!({"bufferView": 0, "byteOffset": offset, "componentType": 5126, "count": 24, "type": shape});
        let mut building = Self {
            json: json!({
                "asset": {"version": "2.0"},
                "buffers": [{"byteLength": bytes.len(), "uri": data_uri(&bytes)}],
                "bufferViews": [
                    {"buffer": 0, "byteLength": 768, "byteStride": 32},
                    {"buffer": 0, "byteOffset": 768, "byteLength": 72},
                ],
                "accessors": [
                    floats(0, "VEC3"), floats(12, "VEC3"), floats(24, "VEC2"),
                    {"bufferView": 1, "componentType": 5123, "count": 36, "type": "SCALAR"},
                ],
                "scenes": [{"nodes": []}],
                "nodes": [], "meshes": [], "materials": [], "textures": [], "images": [],
            }),
        };
        building.material(
            json!({"pbrMetallicRoughness": {"baseColorFactor": [0.5, 0.5, 0.5, 1], "metallicFactor": 0}}),
        );
        building
    }

    /// A floor at y = 0 that reaches `half` metres each way.
    pub fn floor(half: f32) -> Self {
        let mut building = Self::empty();
        building.block("Floor", [-half, -0.2, -half], [half, 0.0, half]);
        building
    }

    /// A closed room with 2 cm walls, 2.6 m high, that reaches `half` metres each way.
    pub fn room(half: f32) -> Self {
        let mut building = Self::floor(half + 0.02);
        for side in [-half - 0.02, half] {
            building.block("Wall", [side, 0.0, -half], [side + 0.02, 2.6, half]);
            building.block("Wall", [-half, 0.0, side], [half, 2.6, side + 0.02]);
        }
        building.block("Ceiling", [-half, 2.6, -half], [half, 2.62, half]);
        building
    }

    /// Returns the number to give a block as its `mesh`.
    pub fn material(&mut self, material: Value) -> usize {
        let material = self.push("materials", material);
        let attributes = json!({"POSITION": 0, "NORMAL": 1, "TEXCOORD_0": 2});
        self.push(
            "meshes",
            json!({"primitives": [{"attributes": attributes, "indices": 3, "material": material}]}),
        )
    }

    pub fn texture(&mut self, image: image::RgbaImage) -> Value {
        let mut png = std::io::Cursor::new(Vec::new());
        image.write_to(&mut png, image::ImageFormat::Png).unwrap();
        let source = self.push("images", json!({"uri": data_uri(png.get_ref())}));
        json!({"index": self.push("textures", json!({"source": source}))})
    }

    /// Returns its node, whose origin is the box's centre.
    pub fn block(&mut self, name: &str, min: [f32; 3], max: [f32; 3]) -> &mut Value {
        let (min, max) = (Vec3::from(min), Vec3::from(max));
        self.root(json!({"name": name, "mesh": 0, "translation": (min + max) / 2.0, "scale": max - min}))
    }

    /// A block with a material of its own.
    pub fn block_of(&mut self, material: Value, min: [f32; 3], max: [f32; 3]) -> &mut Value {
        let mesh = self.material(material);
        let node = self.block("Panel", min, max);
        node["mesh"] = mesh.into();
        node
    }

    /// A movable thing made of boxes, which are given relative to its origin.
    pub fn thing(&mut self, name: &str, at: [f32; 3], boxes: &[[[f32; 3]; 2]]) -> &mut Value {
        let children: Vec<_> = boxes
            .iter()
            .map(|corners| corners.map(Vec3::from))
            .map(|[min, max]| {
                self.push("nodes", json!({"mesh": 0, "translation": (min + max) / 2.0, "scale": max - min}))
            })
            .collect();
        self.root(json!({"name": name, "translation": at, "children": children, "extras": {"movable": true}}))
    }

    /// A cube whose origin is its centre.
    pub fn cube(&mut self, name: &str, at: [f32; 3], side: f32) -> &mut Value {
        self.thing(name, at, &[[[-side / 2.0; 3], [side / 2.0; 3]]])
    }

    /// Four legs and a top, with its origin on the floor.
    pub fn table(&mut self, name: &str, at: [f32; 3], half: f32, height: f32) -> &mut Value {
        let leg = |[x, z]: [f32; 2]| [[x - 0.02, 0.0, z - 0.02], [x + 0.02, height - 0.03, z + 0.02]];
        let mut boxes = [[-1.0, -1.0], [-1.0, 1.0], [1.0, -1.0], [1.0, 1.0]]
            .map(|at| leg(at.map(|s| s * (half - 0.03))))
            .to_vec();
        boxes.push([[-half, height - 0.03, -half], [half, height, half]]);
        self.thing(name, at, &boxes)
    }

    /// Puts everything under one node, as exporters do to change the unit or the up axis.
    pub fn under(&mut self, mut node: Value) -> &mut Self {
        node["children"] = std::mem::replace(&mut self.json["scenes"][0]["nodes"], json!([]));
        self.root(node);
        self
    }

    /// A node whose mesh is these triangles, with no normals.
    pub fn triangles(&mut self, name: &str, triangles: &[[Vec3; 3]], material: usize) -> &mut Value {
        let bytes: &[u8] = bytemuck::cast_slice(triangles);
        let buffer = self.push("buffers", json!({"byteLength": bytes.len(), "uri": data_uri(bytes)}));
        let view = self.push("bufferViews", json!({"buffer": buffer, "byteLength": bytes.len()}));
        let count = 3 * triangles.len();
        let accessor = self.push(
            "accessors",
            json!({"bufferView": view, "componentType": 5126, "count": count, "type": "VEC3"}),
        );
        let mesh = self.push(
            "meshes",
            json!({"primitives": [{"attributes": {"POSITION": accessor}, "material": material}]}),
        );
        self.root(json!({"name": name, "mesh": mesh}))
    }

    /// Boxes in one mesh, as a model site merges them.
    pub fn merged(&mut self, name: &str, boxes: &[[[f32; 3]; 2]]) -> &mut Value {
        let triangles = boxes.iter().flat_map(|&[min, max]| {
            let corner = move |i: usize| Vec3::from([0, 1, 2].map(|axis| [min, max][i >> axis & 1][axis]));
            let faces = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
            faces.into_iter().flat_map(move |[a, b, c, d]| [[a, b, c].map(corner), [a, c, d].map(corner)])
        });
        self.triangles(name, &triangles.collect::<Vec<_>>(), 0)
    }

    pub fn bytes(&self) -> Vec<u8> {
        self.json.to_string().into_bytes()
    }

    pub fn root(&mut self, node: Value) -> &mut Value {
        let index = self.push("nodes", node);
        self.json["scenes"][0]["nodes"].as_array_mut().unwrap().push(index.into());
        &mut self.json["nodes"][index]
    }

    /// Returns its index.
    pub fn push(&mut self, list: &str, item: Value) -> usize {
        let list = self.json[list].as_array_mut().unwrap();
        list.push(item);
        list.len() - 1
    }
}
