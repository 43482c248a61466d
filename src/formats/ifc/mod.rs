//! IFC 2x3, 4 and 4x3, as STEP text. `docs/ifc.md` says what is read.
//!
//! ifc-lite parses the text and builds the solids. Its types stay within this folder.

mod assembly;
mod bars;
mod cladding;
mod classes;
mod credits;
mod demolition;
mod doors;
mod face_maps;
mod footprints;
mod geometry;
mod glazing;
mod map_conversion;
mod materials;
mod mending;
mod meshes;
mod patterns;
mod placement;
mod products;
mod properties;
mod relations;
mod repeats;
pub mod revision;
mod shape;
mod site;
mod step;
mod styles;
mod textures;
mod units;

use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use glam::FloatExt;
use ifc_lite_core::IfcType;
use rayon::iter::Either;
use rayon::prelude::*;

use self::assembly::Assembly;
use self::geometry::Tessellator;
use self::products::{Product, Usage};
use self::relations::Relations;
use self::shape::Shape;
use self::site::Storeys;
use self::step::{Entities, EntityId, StepFile};
use self::styles::Styles;
use super::resources::Resources;
use super::time_limit::{self, Failure, Limit};
use super::{FILE_READ, Progress, Scope, images, limits};
use crate::guard;
use crate::model::authored::AuthoredModel;

/// The progress that has been made as each step begins.
const INDEXING: f32 = 0.02;
const READING_RELATIONS: f32 = 0.1;
const TESSELLATING: f32 = 0.15;

/// After this many warnings of single elements, the rest are only counted.
const MAX_ELEMENT_WARNINGS: usize = 50;

/// Whether the bytes begin as a STEP file does, whatever its schema.
pub fn recognises(bytes: &[u8]) -> bool {
    StepFile::recognises(bytes)
}

pub fn read(bytes: &[u8], resources: Resources, scope: Scope, progress: &Progress) -> Result<AuthoredModel> {
    // What the library would print is in our own warnings.
    ifc_lite_core::set_report_sink(|_| {});
    guard::catch_panic(|| read_unguarded(bytes, resources, scope, progress))
        .context("it is too damaged to be read")?
}

fn read_unguarded(
    bytes: &[u8],
    resources: Resources,
    scope: Scope,
    progress: &Progress,
) -> Result<AuthoredModel> {
    progress.advance_to(INDEXING)?;
    let file = Arc::new(mending::open(bytes, &|share| {
        progress.advance_to(INDEXING.lerp(READING_RELATIONS, share))
    })?);
    let mut entities = file.entities();
    let (relations, styles) =
        rayon::join(|| Relations::read(&file.entities()), || Arc::new(Styles::read(&file.entities())));
    let storeys = Storeys::read(&mut entities, &relations);
    let mut warnings = Vec::new();
    // A model with pictures is read only once, since their files may have gone by the second time.
    let may_wait = scope == Scope::WallsFirst && styles.images.count() == 0;
    let waiting = if may_wait { products::that_can_wait(&file) } else { Vec::new() };
    let products: Arc<[Product]> = choose_products(&entities, &relations, &waiting, &mut warnings)?.into();
    progress.advance_to(TESSELLATING)?;

    let mut assembly = Assembly::new(&entities, &relations, storeys, &styles, &products)?;
    let (tessellator, shared) = (Tessellator::new(file.clone(), styles.clone(), &products), products.clone());
    let mut shapeless_spaces = 0;
    time_limit::run_all(
        products.len(),
        Limit {
            time: limits::ELEMENT_TIME,
            tries: geometry::ATTEMPTS.len(),
            overruns: limits::SLOW_ELEMENTS,
        },
        move |i, overruns| tessellator.shape_of(&shared[i], overruns),
        || progress.advance_to(TESSELLATING),
        |i, result| {
            let product = &products[i];
            let shape = shape_or_warning(product, result, &mut warnings);
            if product.usage == Usage::Room && shape.items.is_empty() {
                shapeless_spaces += 1;
            } else {
                assembly.add(product, shape)?;
            }
            progress.advance_to(TESSELLATING.lerp(FILE_READ, i as f32 / products.len() as f32))
        },
    )?;

    let mut model = assembly.finish();
    if let Some(more) = warnings.len().checked_sub(MAX_ELEMENT_WARNINGS).filter(|&more| more > 0) {
        warnings.truncate(MAX_ELEMENT_WARNINGS);
        warnings.push(format!("{more} more elements have faults too"));
    }
    if shapeless_spaces > 0 {
        warnings.push(format!(
            "{shapeless_spaces} of its spaces have no volume or outline, and are left out of the rooms"
        ));
    }
    if file.damaged_records > 0 {
        warnings.push(format!("{} of its records are damaged, and are passed over", file.damaged_records));
    }
    let image = |index| styles.images.read(index, &file.entities(), resources);
    let unchanged = |_| progress.advance_to(FILE_READ);
    model.images =
        images::read_used(styles.images.count(), &image, &mut model.materials, &mut warnings, &unchanged)?;
    images::replace_colours_with_pictures(&mut model);
    if model.instances.is_empty() {
        warnings.push("it holds no triangles".into());
    }
    let to_map = map_conversion::read(&entities);
    let global_id = |&id: &EntityId| Some(file.record(id)?.split('\'').nth(1)?.into());
    model.still_to_come = waiting.iter().filter_map(global_id).collect();
    Ok(AuthoredModel {
        title: site::title(&entities),
        credits: credits::read(&entities),
        site: site::site(&entities, to_map),
        to_map,
        warnings,
        ..model
    })
}

/// Wholes come before their parts. `waiting` is sorted.
fn choose_products(
    entities: &Entities,
    relations: &Relations,
    waiting: &[EntityId],
    warnings: &mut Vec<String>,
) -> Result<Vec<Product>> {
    let ids = entities.file.ids_of(IfcType::IfcProduct);
    ensure!(ids.len() <= limits::NODES, "it has more than {} products", limits::NODES);
    let wanted = ids.into_par_iter().filter(|id| waiting.binary_search(id).is_err());
    let file = entities.file;
    let (products, damaged): (Vec<_>, Vec<_>) = wanted
        .map_init(
            || file.entities(),
            |entities, id| entities.get(id).map(|own| products::choose(entities, relations, own)).ok_or(id),
        )
        .partition_map(|chosen| chosen.map_or_else(Either::Right, Either::Left));
    warnings.extend(damaged.into_iter().map(|id| {
        let class = file.class_of(id).unwrap_or(IfcType::IfcProduct);
        format!("{} #{id} is left out: its record is damaged", class.name())
    }));
    let mut products = Vec::from_iter(products.into_iter().flatten());
    products.sort_by_cached_key(|product| relations.wholes(product.entity.id()).count());
    Ok(products)
}

/// A product whose shape failed has an empty one.
fn shape_or_warning(
    product: &Product,
    result: Result<Result<Shape>, Failure>,
    warnings: &mut Vec<String>,
) -> Shape {
    let result = result.unwrap_or_else(|failure| match failure {
        Failure::Overdue => Err(anyhow!(
            "its shape takes more than {} s to build, even uncut",
            limits::ELEMENT_TIME.as_secs()
        )),
        Failure::Panicked => Err(anyhow!("its shape cannot be built")),
    });
    let name = || products::describe(&product.entity);
    match &result {
        _ if product.usage == Usage::Undrawn => {}
        Ok(shape) => warnings.extend(shape.flaw.map(|flaw| format!("{}: {flaw}", name()))),
        Err(error) => warnings.push(format!("{} is left out: {error}", name())),
    }
    result.unwrap_or_default()
}
