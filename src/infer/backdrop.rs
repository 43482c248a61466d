//! Tells a building from its sky dome, its endless ground, strays far away, and the volumes of its rooms.

use glam::{Vec3, Vec4};

use super::classes::Class;
use crate::math::{Aabb, BoundingVolume, quantile, transform_bounds, union};
use crate::model::{AlphaMode, Island, Material, Model, Part, PartId, TextureSlot};

/// How many times the size of all the rest a ground is, and a sky.
const GROUND_RATIO: f32 = 3.0;
const SKY_RATIO: f32 = 5.0;
const MAX_BACKDROPS: usize = 8;
/// A stray is this many times further out than nine parts in ten reach.
const STRAY_RATIO: f32 = 20.0;
/// The cosines of the angles within which a face lies roughly along an axis, and squarely along it.
const ROUGHLY: f32 = 0.85;
const SQUARELY: f32 = 0.995;
/// A dome's height is more than this share of its width.
const MIN_DOME_PROPORTION: f32 = 0.15;

/// The parts that are not the building. They are found without knowing the unit, or which way is up.
pub struct Surroundings {
    /// Round all but the sky, the ground and strays, in the file's own units.
    pub building_bounds: Aabb,
    pub sky: Vec<PartId>,
    ground: Vec<PartId>,
    /// Small things far away, such as a survey marker. In order.
    strays: Vec<PartId>,
}

impl Surroundings {
    /// `named_classes` has what each node's name says.
    pub fn of(model: &Model, named_classes: &[Option<Class>]) -> Self {
        let size = |part: PartId| model.parts[part].bounds.extents().length();
        let median =
            |axis| quantile(model.parts.iter().map(|part| part.bounds.center()[axis]), 0.5).unwrap_or(0.0);
        let middle = Vec3::from([0, 1, 2].map(median));
        let reach =
            |part: &Part| part.bounds.center().distance(middle) + part.bounds.extents().length() / 2.0;
        let usual_reach = quantile(model.parts.iter().map(reach), 0.9).unwrap_or(0.0);
        let is_stray = |&part: &PartId| {
            model.parts[part].bounds.center().distance(middle) - size(part) > STRAY_RATIO * usual_reach
        };
        let (strays, mut parts): (Vec<_>, Vec<_>) = (0..model.parts.len()).partition(is_stray);
        parts.sort_by(|&a, &b| size(b).total_cmp(&size(a)));

        let bounds_of = |parts: &[PartId]| union(parts.iter().map(|&part| model.parts[part].bounds));
        let mut found =
            Self { building_bounds: bounds_of(&parts), sky: Vec::new(), ground: Vec::new(), strays };
        // The backdrop is as many of the largest parts as dwarf all the rest, and are each a sky or a ground.
        for count in 1..parts.len().min(MAX_BACKDROPS + 1) {
            let rest = bounds_of(&parts[count..]);
            let ratio = |part: PartId| size(part) / rest.extents().length();
            if ratio(parts[count - 1]) < GROUND_RATIO {
                continue;
            }
            let is_sky = |&part: &PartId| {
                let is_named = named_classes[model.parts[part].node] == Some(Class::Sky);
                is_named || (ratio(part) >= SKY_RATIO && is_dome_round(model, part, &rest))
            };
            let (sky, ground): (Vec<_>, Vec<_>) = parts[..count].iter().copied().partition(is_sky);
            // The floor, walls and roof of a bare hall are each flat too, but face different ways.
            let facing = |&part: &PartId| share_facing_axes(model, part, ROUGHLY).max_position();
            if ground.iter().all(|part| is_flat(model, *part) && facing(part) == facing(&ground[0])) {
                (found.building_bounds, found.sky, found.ground) = (rest, sky, ground);
            }
        }
        found
    }

    pub fn is_in_building(&self, part: PartId) -> bool {
        !self.sky.contains(&part) && !self.ground.contains(&part) && self.strays.binary_search(&part).is_err()
    }

    /// Finds the building's own bounds, which leave out `cut_outs` too, and takes out the parts that nobody should bump
    /// into. A sky that is a picture stays as a backdrop, and any other gives way to ours. The model must be in metres.
    /// `is_stated` passes the nodes whose file says what they are.
    pub fn set_aside(
        self,
        model: &mut Model,
        named_classes: &[Option<Class>],
        cut_outs: &[PartId],
        is_stated: impl Fn(usize) -> bool,
    ) {
        let in_building = (0..model.parts.len())
            .filter(|part| self.is_in_building(*part) && cut_outs.binary_search(part).is_err());
        let bounds = in_building.map(|part| model.parts[part].bounds).reduce(|all, one| all.merged(&one));
        model.building_bounds = bounds.unwrap_or(model.bounds);
        for (parts, what) in [(&self.sky, "the sky"), (&self.ground, "open ground")] {
            let names: Vec<_> =
                parts.iter().map(|&part| format!("{:?}", model.node_names[model.parts[part].node])).collect();
            if !names.is_empty() {
                let names = names.join(", ");
                model
                    .assumptions
                    .push(format!("what is far larger than the building is taken to be {what}: {names}"));
            }
        }
        let mut stays: Vec<_> = model
            .parts
            .iter()
            .map(|part| is_stated(part.node) || !is_room_volume(model, part, named_classes[part.node]))
            .collect();
        let volumes = stays.iter().filter(|&&stays| !stays).count();
        if volumes > 0 {
            model.assumptions.push(format!(
                "{volumes} volumes of rooms or openings are left out, since they are not walls"
            ));
        }
        for id in self.sky {
            let part = &mut model.parts[id];
            let picture = as_unlit_picture(model.materials[part.material].clone());
            stays[id] = picture.texture(TextureSlot::BaseColour).is_some();
            (part.material, part.is_backdrop) = (model.materials.len(), true);
            model.materials.push(picture);
        }
        let mut stays = stays.into_iter();
        model.parts.retain(|_| stays.next() == Some(true));
    }
}

/// A sky's picture may be its base colour, or what it emits.
fn as_unlit_picture(mut material: Material) -> Material {
    if material.texture(TextureSlot::BaseColour).is_none() {
        material.textures.swap(TextureSlot::BaseColour as usize, TextureSlot::Emissive as usize);
        material.base_colour = Vec4::ONE;
    }
    Material { unlit: true, ..material }
}

/// A see-through block that a person could stand in, or one that is named as a space or an opening.
fn is_room_volume(model: &Model, part: &Part, named_class: Option<Class>) -> bool {
    // These limits are in metres and cubic metres.
    const MIN_HEIGHT: f32 = 1.8;
    const MIN_WIDTH: f32 = 0.5;
    const MIN_VOLUME: f32 = 0.9;
    // The share of its box that it fills: a curved glass wall has a large box too.
    const MIN_FILL: f32 = 0.3;
    const MAX_OPACITY: f32 = 0.95;
    let (mesh, material) = (&model.meshes[part.mesh], &model.materials[part.material]);
    // IfcOpenShell names a default material after its kind of element.
    let has_volume_material =
        ["IfcSpace", "IfcOpeningElement"].iter().any(|kind| material.name.starts_with(kind));
    if named_class == Some(Class::Space) || has_volume_material {
        return true;
    }
    let is_roomy = |island: &Island| {
        let (own, placed) =
            (island.bounds.extents(), transform_bounds(&island.bounds, &part.transform).extents());
        let half_area = own.x * own.y + own.y * own.z + own.z * own.x;
        let fill =
            island.thickness.map_or(0.0, |thickness| thickness.abs() * half_area / own.element_product());
        placed.y >= MIN_HEIGHT
            && placed.x.min(placed.z) >= MIN_WIDTH
            && placed.element_product() >= MIN_VOLUME
            && fill > MIN_FILL
    };
    material.alpha == AlphaMode::Blend
        && material.base_colour.w * (1.0 - material.transmission) < MAX_OPACITY
        && mesh.islands.iter().all(is_roomy)
}

/// Whether a part is a dome round the building, or a box round it that gives its own light.
fn is_dome_round(model: &Model, part: PartId, building: &Aabb) -> bool {
    let Part { bounds, material, .. } = model.parts[part];
    let material = &model.materials[material];
    let glows = material.unlit || material.emissive != Vec3::ZERO;
    let is_curved = || share_facing_axes(model, part, SQUARELY).element_sum() < 0.5;
    bounds.loosened(building.extents().length()).contains(building)
        && bounds.extents().min_element() > MIN_DOME_PROPORTION * bounds.extents().max_element()
        && (glows || is_curved())
        && !is_flat(model, part)
}

/// Whether nearly all of a part faces along one axis, as the ground does.
fn is_flat(model: &Model, part: PartId) -> bool {
    const MIN_SHARE: f32 = 0.8;
    share_facing_axes(model, part, ROUGHLY).max_element() > MIN_SHARE
}

/// The shares of a part's area that face along X, Y and Z, to within an angle of this cosine.
fn share_facing_axes(model: &Model, part: PartId, cosine: f32) -> Vec3 {
    let part = &model.parts[part];
    let mesh = &model.meshes[part.mesh];
    let (mut facing, mut total) = (Vec3::ZERO, f32::MIN_POSITIVE);
    for [a, b, c] in (0..mesh.triangles.len()).map(|i| mesh.corners_at(i, &part.transform)) {
        let (normal, area) = (b - a).cross(c - a).normalize_and_length();
        facing += Vec3::select(normal.abs().cmpgt(Vec3::splat(cosine)), Vec3::splat(area), Vec3::ZERO);
        total += area;
    }
    facing / total
}
