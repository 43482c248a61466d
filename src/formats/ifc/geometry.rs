//! Turns one product into triangles, with its openings cut. ifc-lite does the solid modelling.

use std::sync::Arc;

use anyhow::{Result, anyhow, ensure};
use glam::{DAffine3, DMat4, DVec3, Vec3};
use ifc_lite_core::{AttributeValue, DecodedEntity, IfcType};
use ifc_lite_geometry::kernel::budget;
use ifc_lite_geometry::placement::resolve_object_placement;
use ifc_lite_geometry::{
    BoolFailureReason, GeometryRouter, ItemDedupCache, RouterConfig, SharedBrepSignatureCache,
    SharedMappedItemCache, SubMesh, orient_mesh_outward, resolve_void_index,
};
use rustc_hash::FxHashMap;

use super::products::Product;
use super::step::{Entities, Entity, EntityId, StepFile};
use super::styles::{StyleId, Styles};
use crate::formats::{limits, time_limit};
use crate::model::{Mesh, VertexAttributes};

/// A shape that lies more than this many metres from its product's origin is given an origin of its own.
const MAX_ORIGIN_DISTANCE: f64 = 10.0;
/// A vertex's normal that is further than this from its triangle's has been smoothed over a sharp edge.
const MIN_NORMAL_COSINE: f32 = 0.7;

/// What all the threads that tessellate one file share.
pub struct Tessellator {
    file: Arc<StepFile>,
    styles: Arc<Styles>,
    /// The openings, keyed by the element that they cut.
    openings: FxHashMap<EntityId, Vec<EntityId>>,
    config: RouterConfig,
    item_cache: ItemDedupCache,
    brep_cache: SharedBrepSignatureCache,
    mapped_item_cache: SharedMappedItemCache,
}

/// A product's triangles.
#[derive(Default)]
pub struct Shape {
    /// The rigid transform from the items' frame to the file's world, both in metres. It has the product placement's
    /// axes.
    pub transform: DAffine3,
    /// None is empty.
    pub items: Vec<(Mesh, Option<StyleId>)>,
    /// What is wrong with it, though it can be drawn.
    pub flaw: Option<&'static str>,
}

/// Gives the transform from a product to the world, in the file's unit, or `None` for a missing or broken placement.
pub fn placement_of(entities: &mut Entities, product: &Entity) -> Option<DAffine3> {
    let matrix = resolve_object_placement(&product.decoded, &mut entities.decoder).ok()??;
    Some(DAffine3::from_mat4(DMat4::from_cols_slice(matrix.as_slice()))).filter(DAffine3::is_finite)
}

impl Tessellator {
    pub fn new(file: Arc<StepFile>, styles: Arc<Styles>, products: &[Product]) -> Self {
        ifc_lite_geometry::progress::set_hook(time_limit::stop_if_overdue);
        let mut entities = file.entities();
        let (voids, wholes) =
            (file.spans_of(IfcType::IfcRelVoidsElement), file.spans_of(IfcType::IfcRelAggregates));
        let openings = resolve_void_index(&voids, &wholes, &mut entities.decoder);
        let mut config = RouterConfig {
            unit_scale: file.metres_per_unit,
            local_frame: Some(true),
            ..RouterConfig::default()
        };
        // Map coordinates are taken off before anything is rounded to `f32`.
        if products.iter().any(|product| !product.body.is_empty()) {
            let offset = GeometryRouter::from_config(config.clone())
                .detect_rtc_offset_for_file(file.bytes(), &mut entities.decoder);
            config.rtc_offset = offset.map(|offset| offset.offset()).unwrap_or_default();
        }
        drop(entities);
        Self {
            file,
            styles,
            openings,
            config,
            item_cache: GeometryRouter::new_dedup_cache(),
            brep_cache: GeometryRouter::new_brep_signature_cache(),
            mapped_item_cache: GeometryRouter::new_mapped_item_cache(),
        }
    }

    pub fn shape_of(&self, product: &Product) -> Result<Shape> {
        ensure!(!product.has_lost_shape, "its shape is missing from the file");
        let Some(definition) =
            product.entity.reference("Representation").filter(|_| !product.body.is_empty())
        else {
            return Ok(Shape::default());
        };
        let mut entities = self.file.entities();
        // The library would draw every solid representation, a window's clearance among them, so it is shown only the body.
        let body =
            AttributeValue::List(product.body.iter().copied().map(AttributeValue::EntityRef).collect());
        let attributes = vec![AttributeValue::Null, AttributeValue::Null, body];
        let only_body = DecodedEntity::new(definition, IfcType::IfcProductDefinitionShape, attributes);
        entities.decoder.inject_shared_cache(&FxHashMap::from_iter([(definition, Arc::new(only_body))]));

        let mut router = GeometryRouter::from_config(self.config.clone());
        router.enable_content_dedup_shared(self.item_cache.clone());
        router.enable_shared_brep_signature_cache(self.brep_cache.clone());
        router.enable_shared_mapped_item_cache(self.mapped_item_cache.clone());
        let _budget = budget::enter_element();
        let mut items = self.tessellate(&router, &mut entities, &product.entity.decoded)?;
        items.retain(|item| !item.mesh.is_empty());
        let flaw = flaw_of(&router);
        ensure!(
            !items.is_empty() || router.host_consumed_by_void(product.entity.id()),
            "its shape is empty, broken or of a kind that is not read"
        );

        let styles = self.styles.of_items_in(&entities, &product.body);
        // Items that the library had to merge have lost their numbers.
        let merged_style = styles.iter().min().map(|(_, &style)| style);
        let mut transform = placement_of(&mut entities, &product.entity).unwrap_or_default();
        transform.translation *= self.file.metres_per_unit;
        let world_offset =
            |item: &SubMesh| DVec3::from(self.config.rtc_offset) + DVec3::from(item.mesh.origin);
        if let Some(first) = items.first() {
            let point = world_offset(first) + Vec3::from_slice(&first.mesh.positions).as_dvec3();
            let is_far = point.distance(transform.translation) > MAX_ORIGIN_DISTANCE;
            transform.translation = if is_far { point } else { transform.translation };
        }
        ensure!(
            transform.translation.distance(self.config.rtc_offset.into()) < limits::ELEMENT_DISTANCE,
            "it lies impossibly far away"
        );
        let items = items.into_iter().filter_map(|item| {
            let style = if item.geometry_id == definition {
                merged_style
            } else {
                styles.get(&item.geometry_id).copied()
            };
            let to_own_frame = DAffine3::from_mat3(transform.matrix3.inverse())
                * DAffine3::from_translation(world_offset(&item) - transform.translation);
            convert(item.mesh, &to_own_frame).map(|mesh| Some((mesh?, style))).transpose()
        });
        Ok(Shape { transform, items: items.collect::<Result<_>>()?, flaw })
    }

    /// Item by item if that works, since each has its own colour, and otherwise whole.
    fn tessellate(
        &self,
        router: &GeometryRouter,
        entities: &mut Entities,
        product: &DecodedEntity,
    ) -> Result<Vec<SubMesh>> {
        let decoder = &mut entities.decoder;
        let by_item = if self.openings.contains_key(&product.id) {
            router.process_element_with_submeshes_and_voids(product, decoder, &self.openings)
        } else {
            router.process_element_with_submeshes(product, decoder)
        };
        if let Some(items) = by_item.ok().filter(|items| !items.is_empty()) {
            return Ok(items.sub_meshes);
        }
        router.take_csg_failures();
        let whole = router.process_element_with_voids_parts(product, decoder, &self.openings);
        let whole = whole
            .map_err(|error| anyhow!("its shape cannot be built: {}", error.to_string().escape_debug()))?;
        let definition = ifc_lite_geometry::representation::product_shape_id(product).unwrap_or_default();
        Ok(whole.into_iter().map(|mesh| SubMesh::new(definition, mesh)).collect())
    }
}

fn flaw_of(router: &GeometryRouter) -> Option<&'static str> {
    use BoolFailureReason::*;
    let is_uncut = |reason: &BoolFailureReason| {
        matches!(
            reason,
            OperandTooLarge { .. } | KernelOutputInvalid | OperandBudgetExhausted | UnsupportedOperand(_)
        )
    };
    if !router.take_unsupported_items().is_empty() {
        Some("part of its shape cannot be built")
    } else {
        let failures = router.take_csg_failures();
        failures
            .values()
            .flatten()
            .any(|failure| is_uncut(&failure.reason))
            .then_some("a cut in it is missing or rough")
    }
}

/// Gives `None` if the mesh has no triangle with an area.
fn convert(mut source: ifc_lite_geometry::Mesh, transform: &DAffine3) -> Result<Option<Mesh>> {
    let vectors = |flat: &[f32]| -> Vec<DVec3> {
        flat.as_chunks().0.iter().map(|&xyz| Vec3::from(xyz).into()).collect()
    };
    let count = source.positions.len() / 3;
    ensure!(source.indices.iter().all(|&index| (index as usize) < count), "its shape is broken");
    orient_mesh_outward(&mut source);
    let positions: Vec<_> = vectors(&source.positions)
        .into_iter()
        .map(|point| transform.transform_point3(point).as_vec3())
        .collect();
    ensure!(positions.iter().all(|point| point.length() < limits::ELEMENT_REACH), "it is impossibly large");
    let mut attributes = vec![VertexAttributes::PLAIN; positions.len()];
    for (vertex, normal) in attributes.iter_mut().zip(vectors(&source.normals)) {
        vertex.set_normal(transform.transform_vector3(normal).as_vec3());
    }
    let normal_of = |triangle: &[u32; 3]| {
        let [a, b, c] = triangle.map(|vertex| positions[vertex as usize]);
        (b - a).cross(c - a).try_normalize()
    };
    let mut triangles = source.indices.as_chunks().0.to_vec();
    triangles.retain(|triangle| normal_of(triangle).is_some());
    let has_true_normals = triangles.iter().all(|triangle| {
        let face = normal_of(triangle).unwrap_or_default();
        triangle.iter().all(|&vertex| attributes[vertex as usize].unit_normal().dot(face) > MIN_NORMAL_COSINE)
    });
    let mesh = (!triangles.is_empty()).then(|| Mesh::new(positions, attributes, triangles));
    Ok(mesh.map(if has_true_normals { Mesh::without_unused_vertices } else { Mesh::with_computed_normals }))
}
