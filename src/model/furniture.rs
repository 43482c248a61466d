//! Makes models of single pieces of furniture, and puts one model's shapes into another.

use std::sync::Arc;

use glam::Affine3A;
use rustc_hash::FxHashMap;

use super::prepared::PreparedModel;
use super::{Lamp, Model, Object, ObjectId, ObjectKind, Part, PartId};
use crate::math::{Pose, affine, bounds_of, union};

/// Gives each number that it is asked about a new one, counting from zero.
#[derive(Default)]
struct Renumbering {
    new: FxHashMap<usize, usize>,
    old: Vec<usize>,
}

impl Renumbering {
    fn of(&mut self, old: usize) -> usize {
        *self.new.entry(old).or_insert_with(|| {
            self.old.push(old);
            self.old.len() - 1
        })
    }

    fn pick<T: Clone>(&self, from: &[T]) -> Vec<T> {
        self.old.iter().map(|&old| from[old].clone()).collect()
    }
}

impl Model {
    /// A model of one of this one's objects. It shares that object's meshes and images, and takes no longer to make
    /// in a large building than in a small one.
    pub fn of_object(&self, id: ObjectId) -> Self {
        let object = &self.objects[id];
        let [mut meshes, mut materials, mut images, mut nodes] = [(); 4].map(|()| Renumbering::default());
        let parts = object.parts.iter().map(|&part| &self.parts[part]).map(|part| Part {
            mesh: meshes.of(part.mesh),
            material: materials.of(part.material),
            node: nodes.of(part.node),
            owner: Some(0),
            ..*part
        });
        let parts: Vec<_> = parts.collect();
        let mut materials = materials.pick(&self.materials);
        for texture in materials.iter_mut().flat_map(|material| material.textures.iter_mut().flatten()) {
            texture.image = images.of(texture.image);
        }
        let lamps = self.lamps.iter().filter(|lamp| lamp.owner == Some(id));
        let model = Self {
            meshes: meshes.pick(&self.meshes),
            materials,
            images: images.pick(&self.images),
            image_files: images.old.iter().map(|&image| self.image_files.get(image)?.clone()).collect(),
            node_names: nodes.pick(&self.node_names),
            objects: vec![Object { parts: (0..parts.len()).collect(), ..object.clone() }],
            lamps: lamps.map(|lamp| Lamp { owner: Some(0), ..*lamp }).collect(),
            bounds: union(parts.iter().map(|part| part.bounds)),
            triangles: parts
                .iter()
                .map(|part| self.meshes[meshes.old[part.mesh]].triangles.len() as u64)
                .sum(),
            parts,
            ..Self::empty()
        };
        if let Some(prepared) = self.prepared.get() {
            model.prepared.get_or_init(|| PreparedModel::new(&model, &meshes.pick(&prepared.meshes)).into());
        }
        model
    }

    /// The whole of this model as one movable object, whose origin is under its middle.
    pub fn into_furniture(mut self, name: &str) -> Self {
        let to_object = Affine3A::from_translation(-self.bounds.center().with_y(self.bounds.mins.y));
        let mut furniture = Self::empty();
        let parts = furniture.take_shapes_of(&mut self);
        let kind = ObjectKind::Movable { floats: false };
        furniture.add(name.into(), kind, Pose::IDENTITY, &to_object, parts, self.lamps);
        Self { bounds: furniture.objects[0].bounds, ..furniture }
    }

    /// Takes a model's meshes, materials and images. Returns its parts, numbered as they now are.
    pub fn take_shapes_of(&mut self, model: &mut Self) -> Vec<Part> {
        let (meshes, materials, nodes) = (self.meshes.len(), self.materials.len(), self.node_names.len());
        for texture in model.materials.iter_mut().flat_map(|material| material.textures.iter_mut().flatten())
        {
            texture.image += self.images.len();
        }
        model.meshes.iter_mut().for_each(|mesh| Arc::make_mut(mesh).material += materials);
        self.image_files.resize(self.images.len(), None);
        self.image_files.append(&mut model.image_files);
        self.images.append(&mut model.images);
        self.materials.append(&mut model.materials);
        self.meshes.append(&mut model.meshes);
        self.node_names.append(&mut model.node_names);
        let renumbered = model.parts.drain(..).map(|part| Part {
            mesh: meshes + part.mesh,
            material: materials + part.material,
            node: nodes + part.node,
            ..part
        });
        renumbered.collect()
    }

    /// `to_object` takes the parts and lamps to the new object's frame.
    pub fn add(
        &mut self,
        name: String,
        kind: ObjectKind,
        home: Pose,
        to_object: &Affine3A,
        parts: Vec<Part>,
        lamps: Vec<Lamp>,
    ) -> ObjectId {
        let (object, first, to_world) = (self.objects.len(), self.parts.len(), affine(&home) * *to_object);
        let around =
            |part: &Part, to: Affine3A| bounds_of(self.meshes[part.mesh].points(&(to * part.transform)));
        let bounds = union(parts.iter().map(|part| around(part, *to_object)));
        for part in parts {
            let (transform, bounds) = (to_world * part.transform, around(&part, to_world));
            self.triangles += self.meshes[part.mesh].triangles.len() as u64;
            self.parts.push(Part { transform, bounds, owner: Some(object), ..part });
        }
        self.lamps.extend(lamps.into_iter().map(|lamp| Lamp {
            position: to_world.transform_point3(lamp.position),
            direction: to_world.transform_vector3(lamp.direction).normalize_or(lamp.direction),
            owner: Some(object),
            ..lamp
        }));
        let parts: Vec<PartId> = (first..self.parts.len()).collect();
        self.objects.push(Object {
            id: name.as_str().into(),
            name,
            kind,
            is_dynamic: false,
            authored_pose: home,
            parts,
            bounds,
        });
        object
    }
}
