//! Tells a building from its sky dome, its endless ground, strays far away, and the volumes of its rooms.

use glam::Vec3;

use super::names::Meaning;
use super::nodes::Node;
use crate::math::{Aabb, BoundingVolume, quantile, transform_bounds, union};
use crate::model::{AlphaMode, Model, Part, PartId, TextureSlot};

/// How many times the size of all the rest a ground is, and a sky.
const GROUND_RATIO: f32 = 3.0;
const SKY_RATIO: f32 = 5.0;
const MOST_BACKDROPS: usize = 8;
/// A stray is this many times further out than nine parts in ten reach.
const STRAY_RATIO: f32 = 20.0;

/// What is found without knowing the unit or which way is up.
pub struct Setting {
    /// Round all but the sky, the ground and strays.
    pub core: Aabb,
    pub sky: Vec<PartId>,
    pub ground: Vec<PartId>,
    pub strays: Vec<PartId>,
}

impl Setting {
    pub fn of(scene: &Model, node_of: impl Fn(PartId) -> Option<Meaning>) -> Self {
        let size = |part: PartId| scene.parts[part].bounds.extents().length();
        let middle = Vec3::from([0, 1, 2].map(|axis| {
            quantile(scene.parts.iter().map(|part| part.bounds.center()[axis]), 0.5).unwrap_or(0.0)
        }));
        let reach =
            |part: &Part| part.bounds.center().distance(middle) + part.bounds.extents().length() / 2.0;
        let usual = quantile(scene.parts.iter().map(reach), 0.9).unwrap_or(0.0);
        let is_stray = |&part: &PartId| {
            scene.parts[part].bounds.center().distance(middle) - size(part) > STRAY_RATIO * usual
        };
        let (strays, mut parts): (Vec<_>, Vec<_>) = (0..scene.parts.len()).partition(is_stray);
        parts.sort_by(|&a, &b| size(b).total_cmp(&size(a)));

        let around = |parts: &[PartId]| union(parts.iter().map(|&part| scene.parts[part].bounds));
        let mut setting = Self { core: around(&parts), sky: Vec::new(), ground: Vec::new(), strays };
        for count in 1..parts.len().min(MOST_BACKDROPS + 1) {
            let core = around(&parts[count..]);
            let ratio = |part: PartId| size(part) / core.extents().length();
            if ratio(parts[count - 1]) < GROUND_RATIO {
                continue;
            }
            let is_sky = |&part: &PartId| {
                let is_named = node_of(part) == Some(Meaning::Sky);
                is_named || (ratio(part) >= SKY_RATIO && surrounds(scene, part, &core))
            };
            let (sky, ground): (Vec<_>, Vec<_>) = parts[..count].iter().copied().partition(is_sky);
            if ground.iter().all(|&part| facing(scene, part, 0.85).iter().any(|&share| share > 0.8)) {
                (setting.core, setting.sky, setting.ground) = (core, sky, ground);
            }
        }
        setting
    }

    pub fn holds(&self, part: PartId) -> bool {
        [&self.sky, &self.ground].iter().all(|list| !list.contains(&part))
            && self.strays.binary_search(&part).is_err()
    }
}

/// A sky that is a picture is worth keeping. Any other gives way to ours.
pub fn is_picture(scene: &Model, part: PartId) -> bool {
    let material = &scene.materials[scene.parts[part].material];
    material.texture(TextureSlot::BaseColour).or(material.texture(TextureSlot::Emissive)).is_some()
}

/// A see-through block that a person could stand in, or one that is named as a space or an opening.
pub fn is_volume(scene: &Model, part: &Part, node: &Node) -> bool {
    let (mesh, material) = (&scene.meshes[part.mesh], &scene.materials[part.material]);
    if node.meaning == Some(Meaning::Volume) || is_named_volume(&material.name) {
        return true;
    }
    let is_roomy = |piece: &crate::model::Island| {
        let size = transform_bounds(&piece.bounds, &part.transform).extents();
        let volume = size.element_product();
        // How much of its box it fills: a curved glass wall has a large box too.
        let fills = piece.thickness.map_or(0.0, |thickness| {
            let own = piece.bounds.extents();
            thickness.abs() * (own.x * own.y + own.y * own.z + own.z * own.x) / own.element_product()
        });
        size.y >= 1.8 && size.x.min(size.z) >= 0.5 && volume >= 0.9 && fills > 0.3
    };
    material.alpha == AlphaMode::Blend && material.base_colour.w < 0.95 && mesh.islands.iter().all(is_roomy)
}

/// IfcOpenShell names a default material after its kind of element.
fn is_named_volume(material: &str) -> bool {
    ["IfcSpace", "IfcOpeningElement"].iter().any(|kind| material.starts_with(kind))
}

/// Whether a part is a dome round the core, or a box that gives its own light.
fn surrounds(scene: &Model, part: PartId, core: &Aabb) -> bool {
    let placed = &scene.parts[part];
    let material = &scene.materials[placed.material];
    let glows = material.unlit || material.emissive != Vec3::ZERO;
    let size = placed.bounds.extents();
    placed.bounds.loosened(core.extents().length()).contains(core)
        && size.min_element() > 0.15 * size.max_element()
        && (glows || facing(scene, part, 0.995).iter().sum::<f32>() < 0.5)
        && facing(scene, part, 0.85).iter().all(|&share| share <= 0.8)
}

/// The shares of a part's area that face along X, Y and Z, to within an angle of this cosine.
fn facing(scene: &Model, part: PartId, cosine: f32) -> [f32; 3] {
    let part = &scene.parts[part];
    let mesh = &scene.meshes[part.mesh];
    let (mut along, mut total) = (Vec3::ZERO, f32::MIN_POSITIVE);
    for [a, b, c] in (0..mesh.triangles.len()).map(|i| mesh.corners_at(i, &part.transform)) {
        let (normal, area) = (b - a).cross(c - a).normalize_and_length();
        along += Vec3::select(normal.abs().cmpgt(Vec3::splat(cosine)), Vec3::splat(area), Vec3::ZERO);
        total += area;
    }
    (along / total).into()
}
