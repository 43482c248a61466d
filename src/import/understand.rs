//! From placed meshes to a building: its units, its backdrop, what moves in it and where to start.

use std::sync::Arc;

use anyhow::{Result, ensure};
use glam::{DAffine3, DMat3, DVec3, Vec3};
use rayon::prelude::*;

use super::backdrop::{self, Setting};
use super::evidence::Evidence;
use super::nodes::Node;
use super::{ImportOptions, doors, limits, pieces, rebased, units};
use crate::math::{bounds_of, quantile, union};
use crate::model::{AlphaMode, Model, Part, TextureSlot, Units};
use crate::spatial_index::SpatialIndex;

/// Further than this from the file's origin, a model is moved to ours.
const REBASE_BEYOND: f64 = 100.0;

/// A mesh under a node. Its vertices have been moved by `-shift`, to keep them small.
pub struct Use {
    pub node: usize,
    pub mesh: usize,
    pub shift: DVec3,
}

/// Makes the scene's parts, in metres with Y up, and takes `nodes` to scene coordinates too.
pub fn place(scene: &mut Model, nodes: &mut [Node], uses: &[Use], options: &ImportOptions) -> Result<()> {
    scene.units =
        Units { metres_per_unit: options.metres_per_unit.unwrap_or(1.0), z_up: options.z_up == Some(true) };
    let mut setting = None;
    if !options.is_fully_marked && !uses.is_empty() {
        make_parts(scene, nodes, uses)?;
        setting = work_out_units(scene, nodes, options);
    }
    if options.is_fully_marked || uses.is_empty() || scene.units != Units::GLTF {
        let upright = if scene.units.z_up {
            DMat3::from_cols(DVec3::X, DVec3::NEG_Z, DVec3::Y)
        } else {
            DMat3::IDENTITY
        };
        let to_scene = DAffine3::from_mat3(upright * scene.units.metres_per_unit);
        nodes.iter_mut().for_each(|node| node.transform = to_scene * node.transform);
        make_parts(scene, nodes, uses)?;
    }
    let fits = scene.bounds.extents().max_element() <= limits::EXTENT;
    ensure!(fits, "it is more than {} km across", limits::EXTENT / 1000.0);
    orient(scene);
    scene.building_bounds = scene.bounds;
    if let Some(setting) = setting {
        set_aside(scene, nodes, &setting);
        let mut is_done = vec![false; scene.meshes.len()];
        for part in scene.parts.iter().filter(|part| !std::mem::replace(&mut is_done[part.mesh], true)) {
            doors::part_from_frames(Arc::make_mut(&mut scene.meshes[part.mesh]), &part.transform);
        }
    }
    // A thing that is no building is shown as glTF says. In a building, every face shows from both sides.
    for material in scene.materials.iter_mut().filter(|material| material.alpha != AlphaMode::Blend) {
        material.double_sided |= scene.is_building;
    }
    Ok(())
}

/// Returns the setting, if it is that of a building.
fn work_out_units(scene: &mut Model, nodes: &[Node], options: &ImportOptions) -> Option<Setting> {
    let space = SpatialIndex::new(scene);
    let setting = Setting::of(scene, |part| nodes[scene.parts[part].node].meaning);
    let counts = |part| !setting.sky.contains(&part);
    let evidence = Evidence::gather(scene, &space, setting.core, |part| setting.holds(part), &counts);
    let verdict = units::infer(&evidence, &setting.core, -scene.origin, options);
    (scene.units, scene.is_building) = (verdict.units, verdict.is_building);
    scene.assumptions.extend(verdict.notes);
    scene.warnings.extend(verdict.warning);
    verdict.is_building.then_some(setting)
}

fn make_parts(scene: &mut Model, nodes: &[Node], uses: &[Use]) -> Result<()> {
    let transform = |using: &Use| nodes[using.node].transform * DAffine3::from_translation(using.shift);
    let centres =
        uses.iter().map(|u| transform(u).transform_point3(scene.meshes[u.mesh].bounds.center().into()));
    let centres: Vec<_> = centres.collect();
    // The median, so that a marker left at the survey's origin does not drag it there.
    let middle =
        DVec3::from([0, 1, 2].map(|axis| {
            quantile(centres.iter().map(|centre| centre[axis] as f32), 0.5).map_or(0.0, f64::from)
        }));
    scene.origin = if middle.length() > REBASE_BEYOND { middle.round() } else { DVec3::ZERO };
    let parts = uses.par_iter().map(|using| {
        let (mesh, transform) = (&scene.meshes[using.mesh], rebased(&transform(using), scene.origin));
        let bounds = bounds_of(mesh.points(&transform));
        let (node, material) = (using.node, mesh.material);
        Part { mesh: using.mesh, material, node, transform, bounds, owner: None, is_backdrop: false }
    });
    scene.parts = parts.collect();
    scene.bounds =
        if uses.is_empty() { bounds_of([Vec3::ZERO]) } else { union(scene.parts.iter().map(|p| p.bounds)) };
    let is_sound = |part: &Part| part.transform.is_finite() && part.bounds.extents().is_finite();
    let fits =
        scene.parts.iter().all(is_sound) && scene.bounds.extents().max_element() <= limits::EXTENT * 1000.0;
    ensure!(fits, "it is more than {} km across", limits::EXTENT / 1000.0);
    Ok(())
}

fn orient(scene: &mut Model) {
    let mut scales = vec![0.0f32; scene.meshes.len()];
    for part in &scene.parts {
        // A block's thickness is at most its smallest side.
        let size = scene.meshes[part.mesh].bounds.extents();
        let stretch = Vec3::from([0, 1, 2].map(|axis| part.transform.matrix3.col(axis).length()));
        let thinnest = (size * stretch).min_element() / size.min_element().max(f32::MIN_POSITIVE);
        let is_one_piece = scene.meshes[part.mesh].islands.len() == 1;
        let scale =
            if is_one_piece { (3.0 * thinnest).min(stretch.max_element()) } else { stretch.max_element() };
        scales[part.mesh] = scales[part.mesh].max(scale);
    }
    let meshes = scene.meshes.par_iter_mut().zip(scales);
    let turned: usize = meshes.map(|(mesh, scale)| pieces::orient(Arc::make_mut(mesh), scale)).sum();
    if turned > 0 {
        scene.assumptions.push(format!("{turned} of its solids were inside out, and are turned"));
    }
}

/// Leaves out what nobody should bump into, and finds the building's own bounds.
fn set_aside(scene: &mut Model, nodes: &[Node], setting: &Setting) {
    let held = (0..scene.parts.len()).filter(|&part| setting.holds(part));
    scene.building_bounds = union(held.map(|part| scene.parts[part].bounds));
    let listed = |parts: &[usize]| {
        let names: Vec<_> =
            parts.iter().map(|&part| format!("{:?}", nodes[scene.parts[part].node].name)).collect();
        names.join(", ")
    };
    let mut notes = Vec::new();
    for (parts, what) in [(&setting.sky, "the sky"), (&setting.ground, "open ground")] {
        if !parts.is_empty() {
            notes.push(format!(
                "what is far larger than the building is taken to be {what}: {}",
                listed(parts)
            ));
        }
    }
    let mut is_kept: Vec<_> =
        scene.parts.iter().map(|p| !backdrop::is_volume(scene, p, &nodes[p.node])).collect();
    let volumes = is_kept.iter().filter(|&&is_kept| !is_kept).count();
    if volumes > 0 {
        notes.push(format!("{volumes} volumes of rooms or openings are left out, since they are not walls"));
    }
    scene.assumptions.append(&mut notes);
    for &part in &setting.sky {
        is_kept[part] = backdrop::is_picture(scene, part);
        let mut picture = scene.materials[scene.parts[part].material].clone();
        if picture.texture(TextureSlot::BaseColour).is_none() {
            picture.textures.swap(TextureSlot::BaseColour as usize, TextureSlot::Emissive as usize);
            picture.base_colour = glam::Vec4::ONE;
        }
        picture.unlit = true;
        (scene.parts[part].material, scene.parts[part].is_backdrop) = (scene.materials.len(), true);
        scene.materials.push(picture);
    }
    let mut is_kept = is_kept.into_iter();
    scene.parts.retain(|_| is_kept.next() == Some(true));
}
