//! A building while it is being changed. Its parts are taken apart into pieces only where the work comes near them.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use glam::{Affine3A, Vec3};
use rustc_hash::FxHashSet;

use super::shape::{Solid, Zone};
use super::stock::Stock;
use super::survey::Survey;
use crate::math::{Aabb, BoundingVolume, bounds_of, transform_bounds};
use crate::model::{
    Element, ElementId, Guessed, Island, Lamp, Material, Mesh, Model, Object, ObjectKind, Part, PartId,
    Properties, Role, Room, Storey,
};

/// A piece with more triangles is moved or removed whole, and never cut.
const MAX_TRIANGLES_TO_CUT: usize = 4000;

pub struct Workshop<'a> {
    pub authored: &'a Model,
    pub survey: Survey,
    /// Each list begins with the authored model's own.
    pub parts: Vec<Part>,
    pub elements: Vec<Element>,
    pub objects: Vec<Object>,
    pub materials: Vec<Material>,
    pub lamps: Vec<Lamp>,
    pub rooms: Vec<Room>,
    pub new_storeys: Vec<Storey>,
    /// The pieces of each part that has been taken apart.
    pub pieces: BTreeMap<PartId, Vec<Piece>>,
    pub removed: FxHashSet<usize>,
    /// What has been taken out of its hole, and is in nothing's way until it is put back.
    pub lifted: BTreeSet<PieceId>,
    stock: BTreeMap<Stock, usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct PieceId {
    pub part: PartId,
    index: usize,
}

/// One island of a part, in the world's coordinates.
pub struct Piece {
    pub shape: Shape,
    bounds: Aabb,
    /// The piece's faces, once they have been asked for.
    solid: OnceCell<Rc<Solid>>,
}

pub enum Shape {
    Authored { island: usize, offset: Vec3 },
    Triangles(Mesh),
    Faces(Rc<Solid>),
    Gone,
}

impl Piece {
    fn new(shape: Shape, bounds: Aabb) -> Self {
        Self { shape, bounds, solid: OnceCell::new() }
    }

    fn of(solid: Solid) -> Self {
        let bounds = solid.bounds();
        Self::new(if solid.faces.is_empty() { Shape::Gone } else { Shape::Faces(solid.into()) }, bounds)
    }
}

impl<'a> Workshop<'a> {
    pub fn new(authored: &'a Model, survey: &Survey) -> Self {
        Self {
            authored,
            survey: survey.clone(),
            parts: authored.parts.clone(),
            elements: authored.elements.clone(),
            objects: authored.objects.clone(),
            materials: authored.materials.clone(),
            lamps: authored.lamps.clone(),
            rooms: authored.rooms.clone(),
            new_storeys: Vec::new(),
            pieces: BTreeMap::new(),
            removed: FxHashSet::default(),
            lifted: BTreeSet::new(),
            stock: BTreeMap::new(),
        }
    }

    pub fn index_of(&self, id: &ElementId) -> Option<usize> {
        self.elements.iter().position(|element| element.id == *id).filter(|own| !self.removed.contains(own))
    }

    pub fn element_of(&self, piece: PieceId) -> &Element {
        &self.elements[self.parts[piece.part].element]
    }

    /// The pieces of the building and its doors that may reach into a zone. Furniture is left out.
    pub fn near(&mut self, zone: &Zone) -> Vec<PieceId> {
        let region = zone.world_bounds();
        let is_built_in =
            |part: &Part| !part.is_backdrop && part.owner.is_none_or(|own| self.objects[own].is_door());
        let parts = (0..self.parts.len())
            .filter(|&id| self.parts[id].bounds.intersects(&region) && is_built_in(&self.parts[id]));
        let mut found = self.pieces_in(Vec::from_iter(parts));
        found.retain(|piece| self.piece(*piece).bounds.intersects(&region) && !self.lifted.contains(piece));
        found
    }

    pub fn pieces_of(&mut self, elements: &[ElementId]) -> Vec<PieceId> {
        let wanted = Vec::from_iter(elements.iter().filter_map(|id| self.index_of(id)));
        self.pieces_in(Vec::from_iter(
            (0..self.parts.len()).filter(|&id| wanted.contains(&self.parts[id].element)),
        ))
    }

    fn pieces_in(&mut self, parts: Vec<PartId>) -> Vec<PieceId> {
        let mut found = Vec::new();
        for part in parts {
            let pieces = self.pieces.entry(part).or_insert_with(|| {
                let Part { mesh, transform, .. } = &self.parts[part];
                let whole = |(island, own): (usize, &Island)| {
                    Piece::new(
                        Shape::Authored { island, offset: Vec3::ZERO },
                        transform_bounds(&own.bounds, transform),
                    )
                };
                self.authored.meshes[*mesh].islands.iter().enumerate().map(whole).collect()
            });
            let left = pieces.iter().enumerate().filter(|(_, piece)| !matches!(piece.shape, Shape::Gone));
            found.extend(left.map(|(index, _)| PieceId { part, index }));
        }
        found
    }

    fn piece(&self, id: PieceId) -> &Piece {
        &self.pieces[&id.part][id.index]
    }

    /// A piece as a mesh of one island.
    pub fn mesh_of(&self, part: PartId, piece: &Piece) -> Option<Mesh> {
        match &piece.shape {
            &Shape::Authored { island, offset } => {
                let Part { mesh, transform, .. } = self.parts[part];
                Some(
                    self.authored.meshes[mesh]
                        .island(island)
                        .transformed(&(Affine3A::from_translation(offset) * transform)),
                )
            }
            Shape::Triangles(mesh) => Some(mesh.clone()),
            Shape::Faces(solid) => solid.to_mesh(),
            Shape::Gone => None,
        }
    }

    pub fn mesh(&self, id: PieceId) -> Option<Mesh> {
        self.mesh_of(id.part, self.piece(id))
    }

    /// A piece's faces. One that is too detailed to cut has none.
    pub fn solid(&self, id: PieceId) -> Rc<Solid> {
        let piece = self.piece(id);
        let of_triangles = || {
            let mesh = self.mesh(id).filter(|mesh| mesh.triangles.len() <= MAX_TRIANGLES_TO_CUT);
            mesh.map_or_else(Rc::default, |mesh| Solid::of_mesh(&mesh).into())
        };
        match &piece.shape {
            Shape::Faces(solid) => solid.clone(),
            _ => piece.solid.get_or_init(of_triangles).clone(),
        }
    }

    pub fn world_bounds(&self, id: PieceId) -> &Aabb {
        &self.piece(id).bounds
    }

    /// A piece's bounds in a zone's axes.
    pub fn measure(&self, id: PieceId, axes: &Zone) -> Aabb {
        match &self.piece(id).shape {
            &Shape::Authored { island, offset } => {
                let (part, mesh) = (&self.parts[id.part], &self.authored.meshes[self.parts[id.part].mesh]);
                let corners =
                    mesh.islands[island].triangles.clone().flat_map(|i| mesh.corners_at(i, &part.transform));
                axes.measure(corners.map(|corner| corner + offset))
            }
            Shape::Triangles(mesh) => axes.measure(mesh.positions.iter().copied()),
            Shape::Faces(solid) => axes.measure(solid.points()),
            Shape::Gone => bounds_of([]),
        }
    }

    fn put(&mut self, id: PieceId, piece: Piece) {
        if !matches!(piece.shape, Shape::Gone) {
            self.parts[id.part].bounds.merge(&piece.bounds);
        }
        let pieces = self.pieces.entry(id.part).or_default();
        match pieces.get_mut(id.index) {
            Some(old) => *old = piece,
            None => pieces.push(piece),
        }
    }

    /// Has `change` work on a copy of a piece's faces, which is kept if it returns true. Returns the same.
    pub fn reshape(&mut self, id: PieceId, change: impl FnOnce(&mut Solid) -> bool) -> bool {
        let mut solid = Solid::clone(&self.solid(id));
        let has_changed = !solid.faces.is_empty() && change(&mut solid);
        if has_changed {
            self.put(id, Piece::of(solid));
        }
        has_changed
    }

    pub fn set_mesh(&mut self, id: PieceId, mesh: Mesh) {
        let bounds = mesh.bounds;
        self.put(id, Piece::new(Shape::Triangles(mesh), bounds));
    }

    pub fn discard(&mut self, id: PieceId) {
        let bounds = *self.world_bounds(id);
        if self.is_most_of_its_part(id) {
            self.lamps.retain(|lamp| lamp.owner.is_some() || !bounds.contains_local_point(lamp.position));
        }
        self.put(id, Piece::new(Shape::Gone, bounds));
    }

    /// A lamp belongs to no element, so it goes with the small thing that it is in.
    fn is_most_of_its_part(&self, id: PieceId) -> bool {
        const MAX_FITTING_SIZE: f32 = 1.0;
        self.parts[id.part].bounds.extents().max_element() < MAX_FITTING_SIZE
    }

    /// Moves pieces without changing their shape. A door's leaf takes its hinge along.
    pub fn shift(&mut self, pieces: &[PieceId], by: Vec3) {
        let is_lit_by = |lamp: &Lamp, &id: &PieceId| {
            self.is_most_of_its_part(id) && self.world_bounds(id).contains_local_point(lamp.position)
        };
        let lamps = (0..self.lamps.len()).filter(|&i| {
            self.lamps[i].owner.is_none() && pieces.iter().any(|id| is_lit_by(&self.lamps[i], id))
        });
        Vec::from_iter(lamps).into_iter().for_each(|lamp| self.lamps[lamp].position += by);
        for &id in pieces {
            let (Piece { shape, bounds, .. }, motion) = (self.piece(id), Affine3A::from_translation(by));
            let moved = match shape {
                &Shape::Authored { island, offset } => Shape::Authored { island, offset: offset + by },
                Shape::Gone => Shape::Gone,
                _ => self.mesh(id).map_or(Shape::Gone, |mesh| Shape::Triangles(mesh.transformed(&motion))),
            };
            self.put(id, Piece::new(moved, transform_bounds(bounds, &motion)));
        }
        for object in FxHashSet::from_iter(pieces.iter().filter_map(|id| self.parts[id.part].owner)) {
            let object = &mut self.objects[object];
            object.authored_pose.translation += by;
            if let ObjectKind::Door(leaf) = &mut object.kind {
                leaf.hinge += by;
            }
        }
    }

    /// Removes an element, and all that it is made of.
    pub fn remove(&mut self, id: &ElementId) {
        let Some(element) = self.index_of(id) else { return };
        self.pieces_of(std::slice::from_ref(id)).into_iter().for_each(|piece| self.discard(piece));
        self.removed.insert(element);
        let members = self.elements.iter().filter(|own| own.whole.as_ref() == Some(id));
        Vec::from_iter(members.map(|own| own.id.clone())).iter().for_each(|member| self.remove(member));
    }

    /// `class` is without the prefix that it has in an IFC file. Returns the element's index.
    pub fn add_element(&mut self, id: ElementId, name: &str, class: &str) -> usize {
        let is_ifc = self.authored.elements.first().is_some_and(|first| first.class.starts_with("Ifc"));
        self.elements.push(Element {
            id,
            name: name.into(),
            class: format!("{}{class}", if is_ifc { "Ifc" } else { "" }).into(),
            type_name: None,
            whole: None,
            materials: Vec::new(),
            storey: None,
            stated_storey: None,
            is_demolished: false,
            role: Role::Fixed,
            bounds: None,
            properties: Properties::default(),
            guessed: Guessed::default(),
        });
        self.elements.len() - 1
    }

    /// Adds a part of our own material to an element.
    pub fn build(&mut self, element: usize, stock: Stock, solids: impl IntoIterator<Item = Solid>) -> PartId {
        let material = *self.stock.entry(stock).or_insert_with(|| {
            self.materials.push(stock.material());
            self.materials.len() - 1
        });
        self.elements[element].materials.push(self.materials[material].name.as_str().into());
        let (transform, bounds) = (Affine3A::IDENTITY, bounds_of([]));
        self.add_part(
            Part { mesh: 0, material, node: 0, element, transform, bounds, owner: None, is_backdrop: false },
            solids,
        )
    }

    /// Adds a part that has the material and the axes of `like`, so that a pattern carries on over it.
    pub fn add_part(&mut self, like: Part, solids: impl IntoIterator<Item = Solid>) -> PartId {
        let part = self.parts.len();
        self.parts.push(Part { bounds: bounds_of([]), ..like });
        self.pieces.insert(part, Vec::new());
        solids.into_iter().for_each(|solid| self.put(PieceId { part, index: usize::MAX }, Piece::of(solid)));
        part
    }
}
