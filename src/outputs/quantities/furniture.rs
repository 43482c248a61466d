//! Counts the furniture: the model's own that is still there, and what the layout has added.

use std::collections::BTreeMap;
use std::path::Path;

use crate::arrange::ArrangedModel;
use crate::layout::AdditionSource;
use crate::model::{Element, Role, without_copy_number};

/// The beginnings of the classes of furniture that cannot be moved.
const FITTED: [&str; 3] = ["Furni", "SystemFurniture", "SanitaryTerminal"];

/// All the pieces that have one name.
#[derive(Default)]
pub struct FurnitureCount {
    pub name: String,
    pub count: usize,
    /// How many of them the layout has added.
    pub added: usize,
    /// Each width, depth and height that they come in, in millimetres.
    pub sizes: Vec<[u32; 3]>,
}

pub fn count(model: &ArrangedModel) -> Vec<FurnitureCount> {
    let (world, scene, additions) = (&model.world, &model.world.scene, &model.layout.shown().additions);
    let name_of = |element: &Element| {
        without_copy_number(element.type_name.as_deref().unwrap_or(element.title())).to_owned()
    };
    let mut counts = BTreeMap::<String, FurnitureCount>::new();
    let mut add = |name: String, is_added: bool, size: Option<[u32; 3]>| {
        let own = counts.entry(name.clone()).or_insert(FurnitureCount { name, ..Default::default() });
        (own.count, own.added) = (own.count + 1, own.added + usize::from(is_added));
        own.sizes.extend(size.filter(|size| !own.sizes.contains(size)));
    };
    for (number, object) in scene.objects().enumerate() {
        if !object.is_movable() || world.visible_pose(number).is_none() {
            continue;
        }
        let (element, addition) = (scene.element(scene.element_of(number)), additions.get(&object.id));
        let name = match addition.map(|own| &own.from) {
            Some(AdditionSource::Library(name)) => name.clone(),
            Some(AdditionSource::File(file)) => {
                Path::new(file).file_stem().unwrap_or_default().to_string_lossy().into_owned()
            }
            Some(AdditionSource::CopyOf(original)) => match model.find_element(original) {
                Some(original) => name_of(scene.element(original)),
                None => name_of(element),
            },
            None => name_of(element),
        };
        let size = object.size_axes().map(|axis| (object.bounds.extents()[axis] * 1000.0).round() as u32);
        add(name, addition.is_some(), Some(size));
    }
    let is_fitted = |own: &&Element| {
        own.role == Role::Fixed
            && own.bounds.is_some()
            && FITTED.iter().any(|start| own.plain_class().starts_with(start))
    };
    scene.building.elements.iter().filter(is_fitted).for_each(|own| add(name_of(own), false, None));
    counts.into_values().collect()
}
