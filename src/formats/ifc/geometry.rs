//! Turns one product into triangles, with its openings cut. ifc-lite does the solid modelling.

use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use glam::{DAffine3, DVec3, Vec3};
use ifc_lite_core::{AttributeValue, DecodedEntity, IfcType};
use ifc_lite_geometry::kernel::budget;
use ifc_lite_geometry::{
    BoolFailureReason, GeometryRouter, ItemDedupCache, RouterConfig, SharedBrepSignatureCache,
    SharedMappedItemCache, SubMesh, orient_mesh_outward, resolve_void_index,
};
use rustc_hash::FxHashMap;

use super::placement::{mapping_of, placement_of};
use super::products::{Product, Usage};
use super::repeats::{self, Repeats};
use super::shape::Shape;
use super::step::{Entities, EntityId, StepFile};
use super::styles::Styles;
use super::{bars, footprints};
use crate::formats::{limits, time_limit};
use crate::guard;
use crate::model::{Mesh, VertexAttributes};

/// A shape that lies more than this many metres from its product's origin is given an origin of its own.
const MAX_ORIGIN_DISTANCE: f64 = 10.0;
/// Within this many metres of its product's origin, a bar's corners are exact enough as they are.
const MAX_BAR_DISTANCE: f64 = 200.0;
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
    repeats: Repeats,
}

/// Each is tried where the one before has failed, and has the flaw that it leaves.
pub const ATTEMPTS: [(Attempt, Option<&str>); 3] = [
    (Attempt::Whole, None),
    (Attempt::WithoutOpenings, Some("its openings cannot be cut, so it is drawn without them")),
    (Attempt::Uncut, Some("its cuts cannot be made, so it is drawn uncut")),
];

/// How much of a product's shape is built.
#[derive(Clone, Copy, PartialEq)]
pub enum Attempt {
    Whole,
    WithoutOpenings,
    /// Its solids are not clipped either.
    Uncut,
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
            repeats: Repeats::default(),
        }
    }

    /// `overruns` is how many earlier attempts have taken too long.
    pub fn shape_of(&self, product: &Product, overruns: usize) -> Result<Shape> {
        ensure!(!product.has_lost_shape, "its shape is missing from the file");
        let mut entities = self.file.entities();
        let Some(definition) =
            product.entity.reference("Representation").filter(|_| !product.body.is_empty())
        else {
            return Ok(match product.usage {
                Usage::Room => footprints::shape_of(&mut entities, &product.entity),
                _ => {
                    Shape { transform: self.placement_in_metres(&mut entities, product), ..Shape::default() }
                }
            });
        };
        let placement = self.placement_in_metres(&mut entities, product);
        let is_placed = placement.translation.distance(self.config.rtc_offset.into())
            < limits::ELEMENT_DISTANCE
            && placement_of(&mut entities, &product.entity).is_some();
        if let Some(shape) = is_placed.then(|| self.as_bars(&mut entities, product, placement)).flatten() {
            return Ok(shape);
        }
        let signature = is_placed.then(|| self.signature_of(&mut entities, product)).flatten();
        if let Some(known) = signature.and_then(|own| self.repeats.get(own)) {
            return Ok(Shape { transform: placement, ..Shape::clone(&known) });
        }
        let shape = self.first_that_builds(product, definition, overruns)?;
        if let Some(signature) = signature.filter(|_| shape.transform == placement && shape.flaw.is_none()) {
            self.repeats.note(signature, &shape);
        }
        Ok(shape)
    }

    /// Gives `None` unless all of the product is round bars that nothing cuts, near its own origin.
    fn as_bars(&self, entities: &mut Entities, product: &Product, placement: DAffine3) -> Option<Shape> {
        (!self.openings.contains_key(&product.entity.id())).then_some(())?;
        let items = Vec::from_iter(
            product.body.iter().filter_map(|&id| entities.get(id)).flat_map(|own| own.references("Items")),
        );
        let mut occurrences = None;
        let bars = items.into_iter().map(|item| {
            let bar = bars::read(entities, item)
                .filter(|own| own.from_unit.translation.length() < MAX_BAR_DISTANCE)?;
            let occurrences =
                occurrences.get_or_insert_with(|| self.styles.occurrences_in(entities, &product.body));
            Some((bar, occurrences.get(&item).and_then(|own| own[0].style)))
        });
        let bars = bars.collect::<Option<Vec<_>>>().filter(|own| !own.is_empty())?;
        let is_run = product.entity.is_any(&[IfcType::IfcFlowSegment, IfcType::IfcReinforcingBar]);
        let (transform, items) = match &bars[..] {
            // Runs of every length then share one mesh.
            [(bar, style)] if is_run && bar.is_square_cut() => {
                (placement * bar.from_unit, vec![(bar.mesh(&DAffine3::IDENTITY), *style)])
            }
            _ => (placement, bars.iter().map(|(bar, style)| (bar.mesh(&bar.from_unit), *style)).collect()),
        };
        Some(Shape { transform, items, flaw: None })
    }

    /// What the product's shape depends on in its own frame: its body, and its openings with their places.
    fn signature_of(&self, entities: &mut Entities, product: &Product) -> Option<u128> {
        let mut bodies = Vec::from_iter(product.body.iter().map(|&own| (own, DAffine3::IDENTITY)));
        for &opening in self.openings.get(&product.entity.id()).into_iter().flatten() {
            let opening = entities.get(opening)?;
            let place =
                placement_of(entities, &product.entity)?.inverse() * placement_of(entities, &opening)?;
            bodies.push((opening.reference("Representation")?, place));
        }
        // The library cuts some classes in ways of their own.
        let class = xxhash_rust::xxh3::xxh3_128(product.entity.class_name().as_bytes());
        Some(repeats::signature(entities, &self.styles, &bodies)? ^ class ^ product.body.len() as u128)
    }

    fn first_that_builds(&self, product: &Product, definition: EntityId, overruns: usize) -> Result<Shape> {
        let mut first_error = None;
        for &(attempt, flaw) in &ATTEMPTS[overruns..] {
            let shape = guard::catch_panic(|| self.build(product, definition, attempt));
            time_limit::stop_if_overdue();
            match shape.context("its shape cannot be built").flatten() {
                Ok(shape) => return Ok(Shape { flaw: flaw.or(shape.flaw), ..shape }),
                Err(error) => first_error = first_error.or(Some(error)),
            }
        }
        Err(first_error.unwrap_or(anyhow!("its shape cannot be built")))
    }

    fn placement_in_metres(&self, entities: &mut Entities, product: &Product) -> DAffine3 {
        let placement = placement_of(entities, &product.entity).unwrap_or_default();
        DAffine3 { translation: placement.translation * self.file.metres_per_unit, ..placement }
    }

    fn build(&self, product: &Product, definition: EntityId, attempt: Attempt) -> Result<Shape> {
        let mut entities = self.file.entities();
        // The library would draw every solid representation, a window's clearance among them, so it is shown only the body.
        let body =
            AttributeValue::List(product.body.iter().copied().map(AttributeValue::EntityRef).collect());
        let attributes = vec![AttributeValue::Null, AttributeValue::Null, body];
        let only_body = DecodedEntity::new(definition, IfcType::IfcProductDefinitionShape, attributes);
        entities.decoder.inject_shared_cache(&FxHashMap::from_iter([(definition, Arc::new(only_body))]));

        let mut router = GeometryRouter::from_config(self.config.clone());
        if attempt == Attempt::Uncut {
            undo_cuts(&mut entities, &product.body);
        } else {
            router.enable_content_dedup_shared(self.item_cache.clone());
            router.enable_shared_brep_signature_cache(self.brep_cache.clone());
            router.enable_shared_mapped_item_cache(self.mapped_item_cache.clone());
        }
        let _budget = budget::enter_element();
        let no_openings = FxHashMap::default();
        let openings = if attempt == Attempt::Whole { &self.openings } else { &no_openings };
        let mut items = tessellate(&router, &mut entities, &product.entity.decoded, openings)?;
        items.retain(|item| !item.mesh.is_empty());
        let mut flaw = flaw_of(&router);
        ensure!(
            !items.is_empty() || router.host_consumed_by_void(product.entity.id()),
            "its shape is empty, broken or of a kind that is not read"
        );

        let mut occurrences = self.styles.occurrences_in(&entities, &product.body);
        // Items that the library had to merge have lost their numbers.
        let styled = occurrences.iter().filter_map(|(item, all)| Some((item, all[0].style?)));
        let merged_style = styled.min().map(|(_, style)| style);
        let placement = self.placement_in_metres(&mut entities, product);
        let mut transform = placement;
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
        let from_world = |origin: DVec3| {
            DAffine3::from_mat3(transform.matrix3.inverse())
                * DAffine3::from_translation(origin - transform.translation)
        };
        let from_product = from_world(placement.translation)
            * DAffine3::from_mat3(placement.matrix3 * self.file.metres_per_unit);
        let mut built = Vec::new();
        for item in items {
            let (id, to_own_frame) = (item.geometry_id, from_world(world_offset(&item)));
            let occurrence = occurrences
                .get_mut(&id)
                .and_then(|all| if all.len() > 1 { all.pop_front() } else { all.front().cloned() });
            let Some(mut mesh) = convert(item.mesh, &to_own_frame)? else { continue };
            if let Some((maps, occurrence)) = self.styles.face_maps.get(&id).zip(occurrence.as_ref()) {
                let mappings = occurrence.mappings.iter().filter_map(|&item| mapping_of(&mut entities, item));
                let to_mesh = mappings.fold(from_product, |outer, inner| outer * inner);
                match maps.apply(&entities, id, &to_mesh, &mesh) {
                    Ok(painted) => mesh = painted,
                    Err(_) => flaw = flaw.or(Some("its faces' colours or texture coordinates are damaged")),
                }
            }
            built.push((
                mesh,
                if id == definition { merged_style } else { occurrence.and_then(|own| own.style) },
            ));
        }
        Ok(Shape { transform, items: built, flaw })
    }
}

/// Builds item by item if that works, since each has its own colour, and otherwise whole.
fn tessellate(
    router: &GeometryRouter,
    entities: &mut Entities,
    product: &DecodedEntity,
    openings: &FxHashMap<EntityId, Vec<EntityId>>,
) -> Result<Vec<SubMesh>> {
    let decoder = &mut entities.decoder;
    let by_item = if openings.contains_key(&product.id) {
        router.process_element_with_submeshes_and_voids(product, decoder, openings)
    } else {
        router.process_element_with_submeshes(product, decoder)
    };
    if let Some(items) = by_item.ok().filter(|items| !items.is_empty()) {
        return Ok(items.sub_meshes);
    }
    router.take_csg_failures();
    let whole = router.process_element_with_voids_parts(product, decoder, openings);
    let whole =
        whole.map_err(|error| anyhow!("its shape cannot be built: {}", error.to_string().escape_debug()))?;
    let definition = ifc_lite_geometry::representation::product_shape_id(product).unwrap_or_default();
    Ok(whole.into_iter().map(|mesh| SubMesh::new(definition, mesh)).collect())
}

/// Has the library see, in place of each item that is cut from a solid, that solid.
fn undo_cuts(entities: &mut Entities, body: &[EntityId]) {
    const MAX_CUTS: usize = 10_000;
    let mut replaced = FxHashMap::default();
    for representation in body.iter().filter_map(|&id| entities.get(id)) {
        let solids = entities.follow_all(&representation, "Items").filter_map(|item| {
            let operands = std::iter::successors(Some(item), |own| entities.follow(own, "FirstOperand"));
            Some(AttributeValue::EntityRef(operands.take(MAX_CUTS).last()?.id()))
        });
        let mut attributes = representation.decoded.attributes.to_vec();
        // The items are a representation's last attribute.
        attributes.pop();
        attributes.push(AttributeValue::List(solids.collect()));
        let uncut = DecodedEntity::new(representation.id(), IfcType::IfcShapeRepresentation, attributes);
        replaced.insert(representation.id(), Arc::new(uncut));
    }
    entities.decoder.inject_shared_cache(&replaced);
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
