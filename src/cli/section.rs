//! `roomwalk section`.

use anyhow::{Context, Result};
use glam::{DVec2, DVec3, Vec3};
use serde_json::json;

use super::arguments::SectionArguments;
use crate::math::{Plane, rounded};
use crate::model::Model;
use crate::outputs::drawings;
use crate::store;

/// The ends of a cut must be this many metres apart to give it a direction.
const MIN_LENGTH: f64 = 0.001;

pub fn run(arguments: &SectionArguments) -> Result<()> {
    let source = arguments.scene.source();
    super::check_early(&arguments.output, &source)?;
    let (model, inputs) = super::load_to_vary(&source)?;
    inputs.check_output(&arguments.output)?;
    let building = &model.world.scene.building;
    let plane =
        arguments.from.zip(arguments.to).map(|(from, to)| plane_of(building, from, to)).transpose()?;
    let options = super::plan::sheet_options(&model, &arguments.sheets, arguments.north, &arguments.output);
    let sections = super::with_progress("the drawings", |progress| {
        drawings::sections(&model, &options, plane, progress)
    })?;
    store::replace(&arguments.output, &sections.bytes)?;
    let views = sections.views.iter().map(|view| {
        let [from, to] =
            view.ends.map(|end| building.to_scene(end)).map(|end| [end.x, end.z].map(|own| rounded(own, 3)));
        json!({"name": view.title, "from": from, "to": to})
    });
    super::print(json!({"views": Vec::from_iter(views)}))
}

/// The plane through two points of the scene's X and Z, facing to the left of the way from one to the other.
fn plane_of(building: &Model, from: DVec2, to: DVec2) -> Result<Plane> {
    let [from, to] = [from, to].map(|end| DVec3::new(end.x, building.origin.y, end.y));
    let way = Some(to - from)
        .filter(|way| way.length() >= MIN_LENGTH)
        .context("--from and --to are the same point")?;
    let normal = Vec3::Y.cross(way.normalize().as_vec3());
    Ok(Plane { normal, offset: normal.dot(building.to_local(from)?) })
}
