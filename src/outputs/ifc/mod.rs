//! The building as its layout has it, as IFC. `docs/sharing.md` says what is written.
//!
//! A model that came from IFC is revised in its own file, by what differs from it. Any other starts from an empty one.

mod bodies;
mod doors;
mod elements;
mod openings;
mod spaces;

use anyhow::Result;
use glam::{Affine3A, DAffine3, Vec3};
use rustc_hash::FxHashMap;

use crate::arrange::{ArrangedModel, Resource, edited_building};
use crate::formats::ifc_text;
use crate::formats::revision::{NewProduct, ProductId, Revision};
use crate::job::Progress;
use crate::model::{ElementId, Model, Units};
use crate::remodel::Survey;
use crate::sim::World;

/// What differs by fewer metres than this is the same.
const SAME: f32 = 5e-4;

/// The building before and after, and the file that is to say what differs.
struct Export<'a> {
    revision: Revision,
    /// What the file has already, which is nothing in a new one.
    before: (&'a Model, &'a Survey),
    world: &'a World,
    survey: &'a Survey,
    /// The file's storey for each of the building's.
    storeys: Vec<ProductId>,
    voids: openings::Voids,
    /// The coverings that have been written in each room.
    coverings: FxHashMap<ElementId, Vec<ProductId>>,
    /// The names of the elements of further models that are changed, and that this file does not have.
    left_out: Vec<String>,
}

/// Returns the file, and a warning if some change is not in it. The model's imports must have been kept.
pub fn write(model: &ArrangedModel, progress: &Progress) -> Result<(Vec<u8>, Option<String>)> {
    let (building, remodeller) = (&model.world.scene.building, model.arrangement.remodeller());
    let import = model.imports().import(&Resource::Model, progress)?;
    let to_file = |units: Units| units.to_scene().inverse() * DAffine3::from_translation(building.origin);
    let nothing = (Model { storeys: Vec::new(), ..Model::empty() }, Survey::default());
    let (revision, before) = match &import.ifc_file {
        Some(file) => {
            let revision = Revision::of(&ifc_text(file)?, &import.content_hash, to_file(building.units))?;
            (revision, (&**remodeller.authored(), &**remodeller.survey()))
        }
        None => {
            let (name, metres) =
                (model.imports().source().file_stem(), Units { metres_per_unit: 1.0, z_up: true });
            (Revision::empty(&name, &import.content_hash, to_file(metres))?, (&nothing.0, &nothing.1))
        }
    };
    let survey = edited_building(&model.world, &model.arrangement).survey;
    let (storeys, voids, coverings, left_out) = Default::default();
    let mut export =
        Export { revision, before, world: &model.world, survey, storeys, voids, coverings, left_out };
    progress.advance_to(0.3)?;
    add_storeys(&mut export, model);
    export.voids = openings::authored_voids(&export);
    elements::write(&mut export, progress)?;
    openings::write(&mut export);
    spaces::write(&mut export);
    let warning = export.left_out.first().map(|name| {
        format!(
            "warning: the changes to {} elements of further models, such as {name:?}, are not in this file",
            export.left_out.len()
        )
    });
    Ok((export.revision.into_bytes(), warning))
}

fn add_storeys(export: &mut Export, model: &ArrangedModel) {
    // A storey's floor may be found a little off the level that the file states.
    const SAME_LEVEL: f32 = 0.6;
    let stated = Vec::from_iter(export.before.0.stated_storeys.iter().zip(export.revision.storeys.clone()));
    for storey in &export.world.scene.building.storeys {
        let near = stated.iter().filter(|(own, _)| (own.elevation - storey.elevation).abs() < SAME_LEVEL);
        let known = near.min_by_key(|(own, _)| {
            (own.name != storey.name, (own.elevation - storey.elevation).abs().to_bits())
        });
        let built = model.layout.shown().built.iter().find(|built| built.name == storey.name);
        let is_needed = built.is_some() || export.before.0.elements.is_empty();
        export.storeys.push(match known {
            Some(&(_, known)) => known,
            None if !is_needed => export.revision.building,
            None => export.revision.add(NewProduct {
                id: &built.map_or_else(
                    || ElementId(format!("{} {}", model.imports().source(), storey.name)),
                    |own| own.id.clone(),
                ),
                class: "IfcBuildingStorey",
                predefined_type: None,
                name: &storey.name,
                frame: frame_at(Vec3::Y * storey.elevation, Vec3::X),
                parent: export.revision.building,
            }),
        });
    }
}

/// A frame whose Z is upwards, and whose X is a level direction.
fn frame_at(origin: Vec3, along: Vec3) -> Affine3A {
    Affine3A::from_cols(along.into(), Vec3::Y.cross(along).into(), Vec3::Y.into(), origin.into())
}
