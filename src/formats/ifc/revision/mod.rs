//! Writes the next revision of an IFC file, in its own schema and units. Callers work in the model's coordinates, in
//! metres, and a frame has its Z upwards as in IFC.

mod geometry;
mod placements;
mod records;
mod relating;

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Context, Result};
use glam::{Affine3A, DAffine3, DMat3, DVec3, Vec3};
use ifc_lite_core::IfcType::{self, *};
use ifc_lite_core::SchemaVersion;
use rustc_hash::FxHashMap;

pub use self::geometry::{Form, Item, Paint};
use self::geometry::{GeometryWriter, Styling};
use self::placements::Placements;
use self::records::{Records, UNSET, label, list, reference, string};
use self::relating::{AGGREGATES, CONTAINS, MAKES_UP, Relator};
use super::geometry::Tessellator;
use super::mending;
use super::products::{self, Product, Usage};
use super::relations::Relations;
use super::site::Storeys;
use super::step::{EntityId, StepFile};
use super::styles::Styles;
use crate::model::{ElementId, PropertySet};

/// What a file that we have written has in its header.
pub const SIGNATURE: &str = "/* Written by roomwalk */";
/// A project with a site and a building, in IFC4 and in metres.
const EMPTY_PROJECT: &str = include_str!("empty.ifc");

/// A product in the file.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ProductId(EntityId);

pub struct NewProduct<'a> {
    pub id: &'a ElementId,
    /// The class in IFC4, such as `IfcWall`.
    pub class: &'a str,
    pub predefined_type: Option<&'a str>,
    pub name: &'a str,
    pub frame: Affine3A,
    /// The storey that it stands in, the building that a storey is part of, or the element that an opening cuts.
    pub parent: ProductId,
}

pub struct Revision {
    /// The file as it was read.
    file: Arc<StepFile>,
    records: Records,
    geometry: GeometryWriter,
    relator: Relator,
    placements: Placements,
    parents: BTreeMap<EntityId, EntityId>,
    products: FxHashMap<ElementId, EntityId>,
    /// The storeys that the file states, in the order of [`crate::model::Model::stated_storeys`].
    pub storeys: Vec<ProductId>,
    pub building: ProductId,
    axis_context: EntityId,
    tessellator: Tessellator,
}

impl Revision {
    /// A new IFC4 file. Its GlobalIds depend on `seed`.
    pub fn empty(name: &str, seed: &str, to_file: DAffine3) -> Result<Self> {
        let mut revision = Self::of(EMPTY_PROJECT.as_bytes(), seed, to_file)?;
        for id in [IfcProject, IfcSite, IfcBuilding].into_iter().flat_map(|class| revision.file.ids_of(class))
        {
            revision.records.set(id, "GlobalId", string(&ElementId::global_of(&format!("{seed} {id}")).0));
            revision.records.set(id, "Name", label(name));
        }
        for id in revision.file.ids_of(IfcRelationship) {
            revision.records.set(id, "GlobalId", string(&ElementId::global_of(&format!("{seed} {id}")).0));
        }
        Ok(revision)
    }

    /// `to_file` leads from the model's coordinates to the file's.
    pub fn of(bytes: &[u8], seed: &str, to_file: DAffine3) -> Result<Self> {
        let text = Records::text_of(bytes);
        let file = Arc::new(mending::open(text.as_bytes(), &|_| Ok(()))?);
        let mut entities = file.entities();
        let storeys = Storeys::read(&mut entities, &Relations::read(&file.entities())).ids();
        let contexts = Vec::from_iter(entities.all(IfcGeometricRepresentationContext));
        let context_for = |identifier: &str| {
            let is_model = |own: &&super::step::Entity| {
                own.text("ContextType").is_none_or(|kind| kind.eq_ignore_ascii_case("Model"))
            };
            let named = contexts
                .iter()
                .filter(is_model)
                .find(|own| own.text("ContextIdentifier") == Some(identifier));
            named
                .or(contexts.iter().find(is_model))
                .or(contexts.first())
                .map(|own| own.id())
                .context("the file has no context for shapes")
        };
        let (body_context, axis_context) = (context_for("Body")?, context_for("Axis")?);
        let building =
            [IfcBuilding, IfcSite, IfcProject].into_iter().flat_map(|class| file.ids_of(class)).next();
        let id_of = |own: super::step::Entity| {
            (own.text("GlobalId").map_or_else(|| format!("#{}", own.id()), String::from), own.id())
        };
        let products =
            entities.all(IfcProduct).map(id_of).map(|(global, id)| (ElementId(global), id)).collect();
        let openings = Vec::from_iter(
            file.ids_of(IfcOpeningElement).into_iter().take(1).filter_map(|id| as_drawn(&file, id)),
        );
        let tessellator = Tessellator::new(file.clone(), Styles::read(&entities).into(), &openings);
        drop(entities);
        Ok(Self {
            records: Records::new(text, file.schema),
            geometry: GeometryWriter::new(to_file, body_context),
            relator: Relator::new(seed.into()),
            placements: Placements::default(),
            parents: BTreeMap::new(),
            storeys: storeys.into_iter().map(ProductId).collect(),
            building: ProductId(building.context("the file has no building")?),
            products,
            axis_context,
            tessellator,
            file,
        })
    }

    pub fn product(&self, id: &ElementId) -> Option<ProductId> {
        self.products.get(id).copied().filter(|&own| self.records.get(own).is_some()).map(ProductId)
    }

    pub fn add(
        &mut self,
        NewProduct { id, class, predefined_type, name, frame, parent }: NewProduct,
    ) -> ProductId {
        self.relator.sign(&self.file, &mut self.records);
        let is_old = self.records.schema == SchemaVersion::Ifc2x3;
        let class = match class {
            "IfcFurniture" if is_old => "IfcFurnishingElement",
            _ if self.records.schema.attribute_names(&class.to_ascii_uppercase()).is_none() => {
                "IfcBuildingElementProxy"
            }
            _ => class,
        };
        let is_taken = self.product(id).is_some();
        let global = if id.is_global() && !is_taken {
            id.clone()
        } else {
            ElementId::global_of(&format!("{id} {is_taken}"))
        };
        let mut values = vec![("GlobalId", string(&global.0)), ("Name", label(name))];
        values.extend((label(name) != string(name)).then(|| ("Description", string(name))));
        values.extend(predefined_type.map(|kind| ("PredefinedType", format!(".{kind}."))));
        let is_spatial = IfcType::from_str(class).is_subtype_of(IfcSpatialStructureElement);
        if is_spatial {
            values.extend([
                ("CompositionType", ".ELEMENT.".into()),
                ("InteriorOrExteriorSpace", ".INTERNAL.".into()),
            ]);
        }
        let placement = self.geometry.frame_in_file(&frame);
        let over_building = placement.translation.z - self.placements.of(&self.file, parent.0).translation.z;
        values.push(("Elevation", records::real(over_building, 6)));
        let product = self.relator.add(&mut self.records, class, &values);
        self.placements.put(product, placement);
        self.parents.insert(product, parent.0);
        self.products.insert(id.clone(), product);
        if class == "IfcOpeningElement" {
            let ends = [
                ("RelatingBuildingElement", reference(parent.0)),
                ("RelatedOpeningElement", reference(product)),
            ];
            self.relator.add(&mut self.records, "IfcRelVoidsElement", &ends);
        } else {
            self.relator.relate(if is_spatial { AGGREGATES } else { CONTAINS }, parent.0, product);
        }
        ProductId(product)
    }

    /// Its openings and its parts go with it.
    pub fn remove(&mut self, product: ProductId) {
        let mut pending = vec![product.0];
        while let Some(id) = pending.pop() {
            pending
                .extend(self.voids_of(ProductId(id)).into_iter().map(|own| own.0).chain(self.parts_of(id)));
            pending.extend(self.records.related(
                id,
                IfcRelConnectsPortToElement,
                "RelatedElement",
                "RelatingPort",
            ));
            // What stands in a room that has gone is still on its storey.
            let storey = self
                .records
                .related(id, IfcRelAggregates, AGGREGATES[2], AGGREGATES[1])
                .pop()
                .unwrap_or(self.building.0);
            for element in
                self.records.related(id, IfcRelContainedInSpatialStructure, CONTAINS[1], CONTAINS[2])
            {
                self.relator.relate(CONTAINS, storey, element);
            }
            self.records.delete(id);
        }
    }

    fn parts_of(&self, whole: EntityId) -> Vec<EntityId> {
        [IfcRelAggregates, IfcRelNests]
            .into_iter()
            .flat_map(|class| self.records.related(whole, class, AGGREGATES[1], AGGREGATES[2]))
            .collect()
    }

    /// Moves a product from where the file has it, with its openings and its parts. A later call for one of those counts.
    pub fn displace(&mut self, product: ProductId, motion: &Affine3A) {
        let motion = self.geometry.to_file * motion.as_daffine3() * self.geometry.to_file.inverse();
        let (mut pending, mut seen) = (vec![product.0], rustc_hash::FxHashSet::default());
        while let Some(id) = pending.pop() {
            if seen.insert(id) {
                pending.extend(
                    self.voids_of(ProductId(id)).into_iter().map(|own| own.0).chain(self.parts_of(id)),
                );
                self.placements.put(id, motion * Placements::as_authored(&self.file, id));
            }
        }
    }

    /// Gives a product other axes. It needs a new body after that.
    pub fn place(&mut self, product: ProductId, frame: &Affine3A) {
        self.placements.put(product.0, self.geometry.frame_in_file(frame));
    }

    pub fn move_to_storey(&mut self, product: ProductId, storey: ProductId) {
        for (relation, _) in self.records.referrers(product.0, IfcRelContainedInSpatialStructure) {
            self.records.withdraw(product.0, relation, CONTAINS[2]);
            self.relator.relate(CONTAINS, storey.0, product.0);
        }
    }

    /// Replaces all of a product's shapes, and drops the quantities that were measured on them. The file's own style stays
    /// if there is only one, unless the product `is_repainted`. `axis` is a wall's centre line.
    pub fn set_body(
        &mut self,
        ProductId(product): ProductId,
        items: &[Item],
        axis: Option<[Vec3; 2]>,
        is_repainted: bool,
    ) {
        let styling = match &self.styles_in(product)[..] {
            [_, _, ..] => Styling::OwnPaint,
            _ if is_repainted => Styling::OwnPaint,
            [only] => Styling::Kept(only.clone()),
            [] => Styling::None,
        };
        let placement = self.placements.of(&self.file, product);
        let mut shapes = vec![self.geometry.body(&mut self.records, &placement, items, &styling)];
        let old = Vec::from_iter(
            self.records
                .follow(product, "Representation")
                .into_iter()
                .flat_map(|own| self.records.follow(own, "Representations")),
        );
        let is_axis = |&own: &EntityId| {
            self.records.get(own).is_some_and(|own| own.get("RepresentationIdentifier") == "'Axis'")
        };
        // The layers of a wall that the file has are laid from its own line, which is its placement's X.
        let to_own = placement.inverse() * self.geometry.to_file;
        let on_own_line = |end: Vec3| {
            to_own.inverse().transform_point3(to_own.transform_point3(end.into()) * DVec3::X).as_vec3()
        };
        let axis = axis.filter(|_| old.is_empty() || old.iter().any(is_axis)).map(|ends| {
            let [from, to] = ends.map(on_own_line);
            let mut ends =
                if from.distance(to) > 0.999 * ends[0].distance(ends[1]) { [from, to] } else { ends };
            ends.sort_by(|a, b| {
                to_own.transform_point3((*a).into()).x.total_cmp(&to_own.transform_point3((*b).into()).x)
            });
            ends
        });
        shapes.extend(
            axis.map(|ends| self.geometry.axis(&mut self.records, self.axis_context, &placement, ends)),
        );
        let layers = BTreeMap::from_iter(
            old.iter().flat_map(|&own| self.records.referrers(own, IfcPresentationLayerAssignment)),
        );
        if let Some((layer, record)) = layers.into_iter().next() {
            self.records.set(
                layer,
                "AssignedItems",
                list(&[record.references("AssignedItems"), shapes.clone()].concat()),
            );
        }
        let shape = self.records.add("IfcProductDefinitionShape", &[("Representations", list(&shapes))]);
        self.records.set(product, "Representation", reference(shape));
        for (relation, record) in self.records.referrers(product, IfcRelDefinesByProperties) {
            let definition =
                record.reference("RelatingPropertyDefinition").and_then(|own| self.records.get(own));
            if definition.is_some_and(|own| own.is(IfcElementQuantity)) {
                self.records.withdraw(product, relation, "RelatedObjects");
            }
        }
        for (boundary, _) in self.records.referrers(product, IfcRelSpaceBoundary) {
            self.records.set(boundary, "ConnectionGeometry", UNSET.into());
        }
    }

    /// The representations that are drawn of a product, as the file was read.
    fn body_of(&self, product: EntityId) -> Vec<EntityId> {
        as_drawn(&self.file, product).map(|own| own.body).unwrap_or_default()
    }

    /// Each different list of styles in a product's body.
    fn styles_in(&self, product: EntityId) -> Vec<String> {
        const MAX_VISITED: usize = 10_000;
        let (mut pending, mut found) = (self.body_of(product), Vec::new());
        for _ in 0..MAX_VISITED {
            let Some(id) = pending.pop() else { break };
            found.extend(
                self.records
                    .referrers(id, IfcStyledItem)
                    .iter()
                    .map(|(_, own)| list(&own.references("Styles"))),
            );
            let ways_in = ["Items", "MappingSource", "MappedRepresentation", "FirstOperand"];
            pending.extend(
                self.records
                    .get(id)
                    .iter()
                    .flat_map(|own| ways_in.map(|attribute| own.references(attribute)))
                    .flatten(),
            );
        }
        found.sort();
        found.dedup();
        found
    }

    /// Whether a product's body is swept, so that its holes are made by openings alone.
    pub fn is_swept(&self, product: ProductId) -> bool {
        let kinds =
            Vec::from_iter(self.body_of(product.0).into_iter().filter_map(|own| self.records.get(own)));
        !kinds.is_empty()
            && kinds.iter().all(|own| ["'SweptSolid'", "'Clipping'"].contains(&own.get("RepresentationType")))
    }

    /// Gives all of a product one paint, and keeps its shape. Returns false if other products share its items.
    pub fn repaint(&mut self, product: ProductId, paint: &Paint) -> bool {
        let items = Vec::from_iter(
            self.body_of(product.0).into_iter().flat_map(|own| self.records.follow(own, "Items")),
        );
        let is_own = |&item: &EntityId| {
            self.records.get(item).is_some_and(|own| !own.is(IfcMappedItem))
                && self.records.referrers(item, IfcRepresentation).len() == 1
        };
        let can_be_done = !items.is_empty() && items.iter().all(is_own);
        for item in items.into_iter().filter(|_| can_be_done) {
            self.records
                .referrers(item, IfcStyledItem)
                .into_iter()
                .for_each(|(own, _)| self.records.delete(own));
            let styles = self.geometry.styles_of(&mut self.records, paint);
            self.records.add("IfcStyledItem", &[("Item", reference(item)), ("Styles", styles)]);
        }
        can_be_done
    }

    pub fn voids_of(&self, host: ProductId) -> Vec<ProductId> {
        let voids = self.records.related(
            host.0,
            IfcRelVoidsElement,
            "RelatingBuildingElement",
            "RelatedOpeningElement",
        );
        voids.into_iter().map(ProductId).collect()
    }

    /// The points of an opening, where the file has it.
    pub fn points_of(&self, void: ProductId) -> Vec<Vec3> {
        let shape = as_drawn(&self.file, void.0)
            .and_then(|own| self.tessellator.shape_of(&own, 0).ok())
            .unwrap_or_default();
        let to_unit = DAffine3::from_mat3(DMat3::IDENTITY / self.file.metres_per_unit);
        let to_model = self.geometry.to_file.inverse() * to_unit * shape.transform;
        shape
            .items
            .iter()
            .flat_map(|(mesh, _)| &mesh.positions)
            .map(|&point| to_model.transform_point3(point.into()).as_vec3())
            .collect()
    }

    /// Has a door or a window fill an opening, and no other.
    pub fn fill(&mut self, void: ProductId, filling: ProductId, [width, height]: [f32; 2]) {
        self.relator.sign(&self.file, &mut self.records);
        let is_it = |(_, own): &(_, records::Record)| own.reference("RelatingOpeningElement") == Some(void.0);
        let known = self.records.referrers(filling.0, IfcRelFillsElement);
        if !known.iter().any(is_it) {
            known.into_iter().for_each(|(own, _)| self.records.delete(own));
            let ends = [
                ("RelatingOpeningElement", reference(void.0)),
                ("RelatedBuildingElement", reference(filling.0)),
            ];
            self.relator.add(&mut self.records, "IfcRelFillsElement", &ends);
        }
        self.records.set(filling.0, "OverallWidth", self.geometry.length(width));
        self.records.set(filling.0, "OverallHeight", self.geometry.length(height));
    }

    /// `operation` is one of IFC's types of operation, and `name` is for a type that has to be made.
    pub fn hang_door(&mut self, door: ProductId, name: &str, operation: &'static str) {
        self.relator.sign(&self.file, &mut self.records);
        self.relator.retype_door(&mut self.records, door.0, name, operation);
    }

    /// With a thickness, the product is a wall of one layer about its centre line.
    pub fn set_material(&mut self, product: ProductId, name: &str, thickness: Option<f32>) {
        let (records, geometry) = (&mut self.records, &self.geometry);
        let mut material = self.relator.material(records, name);
        if let Some(thickness) = thickness {
            let layer = records.add(
                "IfcMaterialLayer",
                &[("Material", reference(material)), ("LayerThickness", geometry.length(thickness))],
            );
            let values = [
                (
                    "ForLayerSet",
                    reference(records.add("IfcMaterialLayerSet", &[("MaterialLayers", list(&[layer]))])),
                ),
                ("LayerSetDirection", ".AXIS2.".into()),
                ("DirectionSense", ".POSITIVE.".into()),
                ("OffsetFromReferenceLine", geometry.length(-thickness / 2.0)),
            ];
            material = records.add("IfcMaterialLayerSetUsage", &values);
        }
        self.relator.relate(MAKES_UP, material, product.0);
    }

    /// A set of the same name that the product has is replaced.
    pub fn describe(&mut self, product: ProductId, name: &str, set: &PropertySet) {
        self.relator.sign(&self.file, &mut self.records);
        for (relation, record) in self.records.referrers(product.0, IfcRelDefinesByProperties) {
            let definition =
                record.reference("RelatingPropertyDefinition").and_then(|own| self.records.get(own));
            if definition.is_some_and(|own| own.get("Name") == label(name)) {
                self.records.withdraw(product.0, relation, "RelatedObjects");
            }
        }
        self.relator.describe(&mut self.records, product.0, name, set);
    }

    /// A space's number is its `Name`, and stays.
    pub fn name_space(&mut self, space: ProductId, name: &str) {
        self.records.set(space.0, "LongName", label(name));
    }

    pub fn cover_space(&mut self, space: ProductId, coverings: &[ProductId]) {
        let coverings = list(&Vec::from_iter(coverings.iter().map(|own| own.0)));
        let ends = [
            ("RelatedSpace", reference(space.0)),
            ("RelatingSpace", reference(space.0)),
            ("RelatedCoverings", coverings),
        ];
        self.relator.add(&mut self.records, "IfcRelCoversSpaces", &ends);
    }

    pub fn into_bytes(mut self) -> Vec<u8> {
        self.placements.write(&self.file, &mut self.records, &self.geometry, &self.parents);
        if self.relator.has_pending() {
            self.relator.sign(&self.file, &mut self.records);
        }
        self.relator.write(&mut self.records);
        self.records.into_bytes(SIGNATURE)
    }
}

fn as_drawn(file: &StepFile, product: EntityId) -> Option<Product> {
    let entities = file.entities();
    let entity = entities.get(product)?;
    Some(Product {
        body: products::body_of(&entities, &entity).0,
        entity,
        usage: Usage::Drawn,
        has_lost_shape: false,
    })
}
