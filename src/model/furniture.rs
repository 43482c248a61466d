//! Makes models of single pieces of furniture, and puts one model's shapes into another.

use std::sync::Arc;

use glam::{Affine3A, Vec3};
use rustc_hash::FxHashMap;

use super::prepared::PreparedModel;
use super::{Element, Guessed, Lamp, Model, Object, ObjectId, ObjectKind, Part, Properties};
use crate::math::{Pose, affine, bounds_of, union};

/// Picks some items out of a list, and gives them new indices in the order in which they are asked for.
#[derive(Default)]
struct Renumbering {
    new: FxHashMap<usize, usize>,
    old: Vec<usize>,
}

impl Renumbering {
    /// The new index of an item, which is picked if it was not already.
    fn of(&mut self, old: usize) -> usize {
        *self.new.entry(old).or_insert_with(|| {
            self.old.push(old);
            self.old.len() - 1
        })
    }

    /// The picked items, in their new order.
    fn pick<T: Clone>(&self, from: &[T]) -> Vec<T> {
        self.old.iter().map(|&old| from[old].clone()).collect()
    }
}

impl Model {
    /// A model of one of this one's objects. It shares that object's meshes and images, and takes no longer to make
    /// in a large building than in a small one.
    pub fn of_object(&self, id: ObjectId) -> Self {
        let object = &self.objects[id];
        let [mut meshes, mut materials, mut images, mut nodes, mut elements] =
            [(); 5].map(|()| Renumbering::default());
        let parts = object.parts.iter().map(|&part| &self.parts[part]).map(|part| Part {
            mesh: meshes.of(part.mesh),
            material: materials.of(part.material),
            node: nodes.of(part.node),
            element: elements.of(part.element),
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
            node_names: nodes.pick(&self.node_names),
            elements: elements
                .pick(&self.elements)
                .into_iter()
                .map(|element| Element { storey: None, stated_storey: None, ..element })
                .collect(),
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
        furniture.add_movable(name.into(), Element::FURNITURE, Pose::IDENTITY, &to_object, parts, self.lamps);
        Self { bounds: furniture.objects[0].bounds, ..furniture }
    }

    /// A copy of a piece of furniture, stretched along its own axes and about its origin until it has this size.
    pub fn resized(&self, size: Vec3) -> Self {
        const THINNEST: f32 = 1e-4;
        let (mut model, object) = (self.clone(), &self.objects[0]);
        let scale = size / object.bounds.extents().max(Vec3::splat(THINNEST));
        let to_model = affine(&object.authored_pose);
        let stretch = to_model * Affine3A::from_scale(scale) * to_model.inverse();
        for part in &mut model.parts {
            part.transform = stretch * part.transform;
            part.bounds = bounds_of(self.meshes[part.mesh].points(&part.transform));
        }
        model.lamps.iter_mut().for_each(|lamp| lamp.position = stretch.transform_point3(lamp.position));
        model.objects[0].bounds = object.bounds.scaled(scale);
        model.bounds = union(model.parts.iter().map(|part| part.bounds));
        let prepared = self.prepared.get().map(|known| Arc::new(PreparedModel::new(&model, &known.meshes)));
        Self { prepared: prepared.map(Into::into).unwrap_or_default(), ..model }
    }

    /// Takes a model's meshes, materials and images. Returns its parts, numbered as they now are, for [`Self::add_movable`].
    pub fn take_shapes_of(&mut self, model: &mut Self) -> Vec<Part> {
        let (meshes, materials, nodes) = (self.meshes.len(), self.materials.len(), self.node_names.len());
        for texture in model.materials.iter_mut().flat_map(|material| material.textures.iter_mut().flatten())
        {
            texture.image += self.images.len();
        }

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

    /// Adds a movable object, which is an element too. `name` is its id, so no other element may have it.
    /// `to_object` takes the parts and lamps to the object's frame, and `pose` places that in the model.
    pub fn add_movable(
        &mut self,
        name: String,
        class: &str,
        pose: Pose,
        to_object: &Affine3A,
        parts: Vec<Part>,
        lamps: Vec<Lamp>,
    ) {
        let (owner, element, first_part) = (Some(self.objects.len()), self.elements.len(), self.parts.len());
        let to_model = affine(&pose) * *to_object;
        let bounds_at =
            |part: &Part, to: Affine3A| bounds_of(self.meshes[part.mesh].points(&(to * part.transform)));
        let own_bounds = union(parts.iter().map(|part| bounds_at(part, *to_object)));
        for part in parts {
            let (transform, bounds) = (to_model * part.transform, bounds_at(&part, to_model));
            self.triangles += self.meshes[part.mesh].triangles.len() as u64;
            self.parts.push(Part { transform, bounds, owner, element, ..part });
        }
        self.lamps.extend(lamps.into_iter().map(|lamp| Lamp {
            position: to_model.transform_point3(lamp.position),
            direction: to_model.transform_vector3(lamp.direction).normalize_or(lamp.direction),
            owner,
            ..lamp
        }));
        let kind = ObjectKind::Movable { floats: false };
        self.elements.push(Element {
            id: name.as_str().into(),
            name: name.as_str().into(),
            class: class.into(),
            type_name: None,
            whole: None,
            materials: Vec::new(),
            storey: Some(self.storey_at(pose.translation.y)),
            stated_storey: None,
            is_demolished: false,
            role: kind.role(),
            bounds: self.parts[first_part..].iter().map(|part| part.bounds).reduce(|a, b| union([a, b])),
            properties: Properties::default(),
            guessed: Guessed::default(),
        });
        self.objects.push(Object {
            id: name.as_str().into(),
            name,
            kind,
            is_dynamic: false,
            authored_pose: pose,
            parts: (first_part..self.parts.len()).collect(),
            bounds: own_bounds,
        });
    }
}
