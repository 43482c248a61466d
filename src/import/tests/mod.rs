//! Whole files, from their bytes to a finished model.

mod doors;
mod elements;
mod fbx_obj_dae;
mod formats;
mod ifc;
mod inference;
mod places;
mod troubles;

use glam::{DVec3, vec3};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use super::*;
use crate::building::{Building, data_uri};
use crate::formats::limits;
use crate::model::{ObjectKind, Standpoint, TextureSlot};

fn model_of(building: &Building) -> Model {
    from_bytes(&building.bytes(), None, &ImportOptions::default()).unwrap().model
}

/// The names of the movable objects, or else of the doors and canopies.
fn names(model: &Model, movable: bool) -> Vec<&str> {
    model
        .objects
        .iter()
        .filter(|object| object.is_movable() == movable)
        .map(|object| object.name.as_str())
        .collect()
}

/// Every number anywhere in some JSON.
fn numbers(value: &mut Value) -> Vec<&mut Value> {
    match value {
        Value::Array(items) => items.iter_mut().flat_map(numbers).collect(),
        Value::Object(fields) => fields.values_mut().flat_map(numbers).collect(),
        Value::Number(_) => vec![value],
        _ => Vec::new(),
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 600, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_file_with_wrong_numbers_is_refused_or_can_be_walked(
        changes in prop::collection::vec((any::<prop::sample::Index>(), 0..10usize), 1..4),
    ) {
        let wrong = [json!(0), json!(1), json!(3), json!(-1), json!(5121), json!(5126), json!(u32::MAX), json!(u64::MAX), json!(1e30), json!(1e-30)];
        let mut building = Building::floor(2.0);
        building.json["materials"][0]["normalTexture"] = building.texture(image::RgbaImage::new(1, 1));
        building.cube("Crate", [0.0, 1.6, -1.0], 0.5)["rotation"] = json!([0, 0, 0, 1]);
        building.block("Door", [0.5, 0.0, 0.0], [1.3, 2.0, 0.04])["extras"] = json!({"door": true});
        for (which, value) in changes {
            let mut all = numbers(&mut building.json);
            **which.get_mut(&mut all) = wrong[value].clone();
        }
        match from_bytes(&building.bytes(), None, &ImportOptions::default()) {
            Err(error) => prop_assert!(!error.to_string().is_empty()),
            Ok(imported) => {
                use crate::sim::input::{Input, Mouse};
                use crate::sim::{Sim, World};
                let mut sim = Sim::new(World::new(imported.model, imported.spatial), None, Standpoint::default()).unwrap();
                for left in [false, true, true, false, false] {
                    let mouse = Some(Mouse { left, ..Mouse::default() });
                    sim.advance(&Input { dt: 0.1, walk: glam::Vec2::X, mouse, ..Input::default() });
                }
                prop_assert!(sim.visitor.eye.is_finite());
            }
        }
    }
}
