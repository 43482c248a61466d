//! Puts products and their shapes together into a model.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Result, ensure};
use glam::{DAffine3, DVec3};
use ifc_lite_core::IfcType;
use rustc_hash::{FxHashMap, FxHashSet};

use super::glazing::Glazing;
use super::materials::{MaterialTable, Subject};
use super::meshes::MeshTable;
use super::products::{Product, Usage};
use super::properties::PropertyReader;
use super::relations::Relations;
use super::shape::Shape;
use super::site::Storeys;
use super::step::{Entities, Entity, EntityId};
use super::styles::Styles;
use super::{cladding, doors, textures};
use crate::formats::limits;
use crate::model::authored::{
    AuthoredElement, AuthoredModel, AuthoredNode, AuthoredRoom, Marks, MeshInstance,
};
use crate::model::{ElementId, Mesh};

/// A type object, and its name.
type NamedType = (Entity, Option<Arc<str>>);

/// A model as it grows, product by product.
pub struct Assembly<'a> {
    entities: &'a Entities<'a>,
    relations: &'a Relations,
    storeys: Storeys,
    properties: PropertyReader<'a>,
    materials: MaterialTable<'a>,
    meshes: MeshTable,
    model: AuthoredModel,
    triangles: u64,
    /// Each type that has been met.
    types: FxHashMap<EntityId, Option<NamedType>>,
    /// The node of each piece of furniture, door and window, which carries its parts.
    carriers: FxHashMap<EntityId, usize>,
    /// The id of each element that has parts.
    ids_of_wholes: FxHashMap<EntityId, ElementId>,
    /// The product that each node stands for.
    products: Vec<EntityId>,
    /// The products whose own properties mark them to be demolished.
    demolished: FxHashSet<EntityId>,
}

impl<'a> Assembly<'a> {
    pub fn new(
        entities: &'a Entities<'a>,
        relations: &'a Relations,
        storeys: Storeys,
        styles: &'a Styles,
        products: &[Product],
    ) -> Result<Self> {
        Ok(Self {
            entities,
            relations,
            storeys,
            properties: PropertyReader::new(entities, relations, products.iter().map(|own| own.entity.id()))?,
            materials: MaterialTable::new(styles),
            meshes: MeshTable::default(),
            model: AuthoredModel::default(),
            triangles: 0,
            types: FxHashMap::default(),
            carriers: FxHashMap::default(),
            ids_of_wholes: FxHashMap::default(),
            products: Vec::new(),
            demolished: FxHashSet::default(),
        })
    }

    /// A whole must be added before its parts.
    pub fn add(&mut self, product: &Product, shape: Shape) -> Result<()> {
        let (entity, node) = (&product.entity, self.model.nodes.len());
        let (object_type, type_name) = self.type_of(entity).unzip();
        let name = match product.usage {
            Usage::Room => entity.text("LongName").or(entity.text("Name")),
            _ => entity.text("Name"),
        };
        // Meshes are in metres, and a node's transform leads to the file's own unit.
        let to_file_unit = DAffine3::from_scale(DVec3::splat(self.entities.file.metres_per_unit.recip()));
        let mut own = AuthoredNode {
            name: name.unwrap_or(entity.class_name()).into(),
            is_named: name.is_some(),
            type_name: type_name.flatten().or_else(|| entity.text("ObjectType").map(Arc::from)),
            transform: to_file_unit * shape.transform,
            properties: self.properties.of(entity.id()),
            ..AuthoredNode::default()
        };
        let id =
            ElementId(entity.text("GlobalId").map_or_else(|| format!("#{}", entity.id()), str::to_owned));
        let storey = self.storeys.of(entity.id(), self.relations);
        let is_demolished = self.properties.is_demolished(entity.id());
        self.demolished.extend(is_demolished.then_some(entity.id()));
        if product.usage == Usage::Room && is_demolished {
            return Ok(());
        }
        self.products.push(entity.id());
        if product.usage == Usage::Room {
            let triangles =
                |(mesh, _): &(Mesh, _)| Vec::from_iter((0..mesh.triangles.len()).map(|i| mesh.corners(i)));
            let surface: Vec<_> = shape.items.iter().flat_map(triangles).collect();
            self.count_triangles(surface.len())?;
            let number = entity.text("Name").filter(|&number| Some(number) != name).map(str::to_owned);
            self.model.rooms.push(AuthoredRoom { id, node, number, storey, surface });
            self.model.nodes.push(own);
            return Ok(());
        }

        let whole = self.relations.whole.get(&entity.id());
        own.parent = whole.and_then(|whole| self.carriers.get(whole)).copied();
        let made_of = self
            .relations
            .material_of(entity.id())
            .map(|set| self.materials.constituents(self.entities, set));
        let made_of = made_of.unwrap_or_default();
        let is_uncoloured =
            shape.items.iter().all(|(_, style)| style.is_none()) && !MaterialTable::has_colour(&made_of);
        let whole_class = whole.and_then(|&whole| self.entities.file.class_of(whole));
        let is_in_curtain_wall = whole_class == Some(IfcType::IfcCurtainWall);
        let glazing = Glazing::of(
            entity,
            own.type_name.as_deref(),
            made_of.iter().filter_map(|own| own.name.as_deref()),
        );
        let is_curtain_panel =
            entity.is(IfcType::IfcCurtainWall) || (entity.is(IfcType::IfcPlate) && is_in_curtain_wall);
        let mut element = AuthoredElement {
            id,
            class: entity.class_name().into(),
            storey,
            whole: whole.and_then(|whole| self.ids_of_wholes.get(whole)).cloned(),
            materials: made_of.iter().filter_map(|own| own.name.clone()).collect(),
            door: entity.is(IfcType::IfcDoor).then(|| doors::operation(entity, object_type.as_ref())),
            is_glazed: entity.is(IfcType::IfcWindow)
                || (is_curtain_panel
                    && (glazing.is_named_glass || (is_uncoloured && !glazing.has_opaque_layer))),
            is_light_fitting: entity.is(IfcType::IfcLightFixture)
                || object_type.as_ref().is_some_and(|own| own.is(IfcType::IfcLightFixtureType)),
            is_demolished: false,
            extent: Vec::new(),
        };
        if product.usage == Usage::Undrawn || own.parent.is_some() {
            element.extent = shape.items.iter().flat_map(|(mesh, _)| &mesh.positions).copied().collect();
            self.count_triangles(element.extent.len())?;
        }
        if self.relations.groups.contains(&entity.id()) {
            self.ids_of_wholes.insert(entity.id(), element.id.clone());
        }
        if own.parent.is_none() {
            own.marks = marks_of(entity);
        }
        if own.marks.make_it_move()
            || own.parent.is_some()
            || entity.is_any(&[IfcType::IfcDoor, IfcType::IfcWindow])
        {
            self.carriers.insert(entity.id(), node);
        }
        if product.usage == Usage::Drawn {
            // Items that share a material are drawn as one. A door's stay apart, for its leaves to be found among them.
            let mut groups = BTreeMap::<_, Vec<Mesh>>::new();
            let usage = self.relations.material_of(entity.id()).filter(|_| entity.is(IfcType::IfcWall));
            let towards_last =
                usage.and_then(|usage| cladding::towards_last_layer(&self.entities.get(usage)?));
            let is_part_of_filling = matches!(whole_class, Some(IfcType::IfcDoor | IfcType::IfcWindow));
            let subject = Subject { element: entity, made_of: &made_of, glazing: &glazing };
            for (i, (mut mesh, style)) in shape.items.into_iter().enumerate() {
                let material = match towards_last {
                    Some(way) => self.materials.for_layered_wall(&mut mesh, style, &subject, way),
                    None => self.materials.for_item(&mesh, style, &subject),
                };
                if self.materials.materials[material].slots_used() > 0 {
                    textures::project_if_unmapped(&mut mesh);
                }
                let is_kept_apart = element.door.is_some() || element.is_glazed || is_part_of_filling;
                groups.entry((material, is_kept_apart.then_some(i))).or_default().push(mesh);
            }
            for ((material, _), meshes) in groups {
                let mesh = Mesh::joined(meshes);
                self.count_triangles(mesh.triangles.len())?;
                self.model.instances.push(MeshInstance { node, mesh: self.meshes.add(mesh)?, material });
            }
            ensure!(
                self.model.instances.len() <= limits::PARTS,
                "it places more than {} meshes",
                limits::PARTS
            );
        }
        own.element = Some(Box::new(element));
        self.model.nodes.push(own);
        Ok(())
    }

    pub fn finish(mut self) -> AuthoredModel {
        // What is built into a demolished wall goes with it.
        for (node, &product) in
            self.model.nodes.iter_mut().zip(&self.products).filter(|_| !self.demolished.is_empty())
        {
            if let Some(element) = &mut node.element {
                element.is_demolished =
                    self.relations.hosts(product).chain([product]).any(|own| self.demolished.contains(&own));
            }
        }
        AuthoredModel {
            meshes: self.meshes.meshes,
            materials: self.materials.materials,
            storeys: self.storeys.all,
            metres_per_unit: Some(self.entities.file.metres_per_unit),
            z_up: Some(true),
            has_true_gloss: true,
            is_ifc: true,
            ..self.model
        }
    }

    fn type_of(&mut self, entity: &Entity) -> Option<NamedType> {
        let &id = self.relations.object_type.get(&entity.id())?;
        let read = || {
            self.entities
                .get(id)
                .map(|own| (own.text("Name").map(Arc::from), own))
                .map(|(name, own)| (own, name))
        };
        self.types.entry(id).or_insert_with(read).clone()
    }

    fn count_triangles(&mut self, more: usize) -> Result<()> {
        self.triangles += more as u64;
        ensure!(self.triangles <= limits::TRIANGLES, "it has more than {} triangles", limits::TRIANGLES);
        Ok(())
    }
}

/// A proxy may be anything, so its role is left to be guessed.
fn marks_of(entity: &Entity) -> Marks {
    if entity.is_any(&[IfcType::IfcBuildingElementProxy, IfcType::IfcProxy]) {
        return Marks::default();
    }
    Marks { movable: Some(entity.is(IfcType::IfcFurnishingElement)), door: Some(false), ..Marks::default() }
}
