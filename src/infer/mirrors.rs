//! Silvers what a file calls a mirror. Most CAD formats have no way to say that something is one.

use glam::Vec3;
use rustc_hash::FxHashMap;

use super::names;
use crate::model::authored::AuthoredNode;
use crate::model::{Material, Model, Part};

/// The glass of a mirror is at most this thick, and at least this wide, in metres.
const MAX_THICKNESS: f32 = 0.08;
const MIN_WIDTH: f32 = 0.2;
/// A mirror fills at least this share of the rectangle round it. A frame fills less.
const MIN_FILLED_SHARE: f32 = 0.6;

/// A material with such a name is silvered, and so is the glass of a node with one that has no mirror yet.
pub fn find(model: &mut Model, nodes: &[AuthoredNode]) {
    for material in &mut model.materials {
        if !material.is_mirror() && material.slots_used() == 0 && names::says_mirror(&material.name) {
            *material = Material::mirror(std::mem::take(&mut material.name));
        }
    }
    let mut is_mirror_name = FxHashMap::default();
    let mut by_node: FxHashMap<usize, Vec<usize>> = FxHashMap::default();
    for (id, part) in model.parts.iter().enumerate() {
        let mut own_names =
            [Some(&nodes[part.node].name), nodes[part.node].type_name.as_ref()].into_iter().flatten();
        if own_names
            .any(|name| *is_mirror_name.entry(name.as_ptr()).or_insert_with(|| names::says_mirror(name)))
        {
            by_node.entry(part.node).or_default().push(id);
        }
    }
    let mut silver = None;
    for parts in by_node.into_values() {
        let has_mirror = parts.iter().any(|&id| model.materials[model.parts[id].material].is_mirror());
        let sheets =
            parts.into_iter().filter_map(|id| Some((id, thickness_if_sheet(model, &model.parts[id])?)));
        if let Some((glass, _)) = sheets.min_by(|a, b| a.1.total_cmp(&b.1)).filter(|_| !has_mirror) {
            model.parts[glass].material = *silver.get_or_insert_with(|| {
                model.materials.push(Material::mirror("Mirror".into()));
                model.materials.len() - 1
            });
        }
    }
}

/// Gives `None` unless the part is a flat sheet with no texture.
fn thickness_if_sheet(model: &Model, part: &Part) -> Option<f32> {
    let mesh = &model.meshes[part.mesh];
    let normals = (0..mesh.triangles.len())
        .map(|i| mesh.corners_at(i, &part.transform))
        .map(|[a, b, c]| (b - a).cross(c - a) / 2.0);
    let facing = normals.clone().max_by(|a, b| a.length().total_cmp(&b.length()))?.try_normalize()?;
    let across = facing.cross(Vec3::Y).normalize_or(Vec3::X);
    let [thickness, width, height] = [facing, across, facing.cross(across)].map(|axis| {
        let along = || mesh.points(&part.transform).map(|point| point.dot(axis));
        along().fold(f32::MIN, f32::max) - along().fold(f32::MAX, f32::min)
    });
    let filled: f32 = normals.map(|normal| normal.dot(facing).max(0.0)).sum();
    let is_sheet = thickness <= MAX_THICKNESS
        && width.min(height) >= MIN_WIDTH
        && filled >= MIN_FILLED_SHARE * width * height;
    (is_sheet && model.materials[part.material].slots_used() == 0).then_some(thickness)
}
