//! Shows a comparison in the building: each change in its colour, and the earlier revision in place of the later.

use std::sync::Arc;

use glam::{Affine3A, Vec3};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::math::{Pose, linear_colour};
use crate::model::{Material, Model, Part};
use crate::outputs::comparison::{Aspect, Change, Comparison};
use crate::sim::World;
use crate::walkthrough::Redline;

/// The opacity of what has gone, while the later revision is shown.
const GHOST_OPACITY: f32 = 0.3;
/// The earlier shape of what only follows another change is this grey, in sRGB.
const UNCOLOURED: [u8; 3] = [0xc8; 3];

fn has_earlier_shape(change: &Change) -> bool {
    change.aspect().is_of_geometry() && change.before.as_ref().is_some_and(|side| side.bounds.is_some())
}

/// What has been removed, moved or reshaped, as it was: an object for each. `offset` takes it to the walked world.
pub fn earlier_model(comparison: &Comparison, offset: Vec3) -> Arc<Model> {
    let (scene, mut model) = (&comparison.worlds[0].scene, Model::empty());
    let (mut meshes, mut materials) = (FxHashMap::default(), FxHashMap::default());
    model.node_names.push("Earlier".into());
    for change in comparison.changes.iter().filter(|own| has_earlier_shape(own)) {
        let colour @ [red, green, blue] =
            if change.is_consequence { UNCOLOURED } else { change.aspect().legend().1 };
        let material = *materials.entry(colour).or_insert_with(|| {
            let base_colour = linear_colour(u32::from_be_bytes([0, red, green, blue])).extend(1.0);
            model.materials.push(Material { base_colour, double_sided: true, ..Material::default() });
            model.materials.len() - 1
        });
        let parts =
            Vec::from_iter(change.before.iter().flat_map(|side| &side.parts).map(|&(part, transform)| {
                let own = scene.mesh_of(part);
                let mesh = *meshes.entry(Arc::as_ptr(own)).or_insert_with(|| {
                    model.meshes.push(own.clone());
                    model.meshes.len() - 1
                });
                Part { mesh, material, node: 0, transform, ..*scene.part(part) }
            }));
        let name = model.objects.len().to_string();
        model.add_movable(
            name,
            &change.class,
            Pose::IDENTITY,
            &Affine3A::from_translation(offset),
            parts,
            Vec::new(),
        );
    }
    model.bounds = crate::math::union(model.parts.iter().map(|part| part.bounds).chain([model.bounds]));
    model.prepared();
    model.into()
}

pub fn redline(comparison: &Comparison, earlier: &Arc<Model>, world: &World, shows_before: bool) -> Redline {
    let present = comparison.changes.iter().filter(|own| own.after.is_some());
    let aspects = FxHashMap::from_iter(present.map(|own| (&own.id, own.aspect())));
    let uncoloured = comparison.changes.iter().filter(|own| own.is_consequence);
    let uncoloured = FxHashSet::from_iter(uncoloured.map(|own| &own.id));
    let elements = world.elements_with(&Vec::from_iter(aspects.keys().copied().cloned()));
    let aspect = |element: usize| aspects[&world.scene.element(element).id];
    let hidden = elements.iter().copied().filter(|&own| shows_before && aspect(own).is_of_geometry());
    let coloured = elements.iter().filter(|&&own| !uncoloured.contains(&world.scene.element(own).id));
    // A reshaped thing mostly lies where it was, and its ghost would only cloud it.
    let opacity = |change: &Change| match change.aspect() {
        _ if shows_before => 1.0,
        Aspect::Removed | Aspect::Moved => GHOST_OPACITY,
        _ => 0.0,
    };
    Redline {
        tints: FxHashMap::from_iter(coloured.map(|&own| (own, aspect(own).legend().1))).into(),
        hidden: FxHashSet::from_iter(hidden).into(),
        earlier: earlier.clone(),
        opacities: comparison.changes.iter().filter(|own| has_earlier_shape(own)).map(opacity).collect(),
    }
}
