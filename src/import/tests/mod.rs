mod formats;
mod understanding;

use glam::{DVec3, vec3};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use super::*;
use crate::building::{Building, data_uri};
use crate::model::{ObjectKind, Standpoint, TextureSlot};

fn scene(building: &Building) -> Model {
    from_bytes(&building.bytes(), None, &ImportOptions::default()).unwrap().model
}

fn names(scene: &Model, movable: bool) -> Vec<&str> {
    scene
        .objects
        .iter()
        .filter(|object| object.is_movable() == movable)
        .map(|object| object.name.as_str())
        .collect()
}

#[test]
fn marks_override_guesses_and_names_are_made_unique() {
    let mut building = Building::floor(5.0);
    for name in ["Chair", "Chair", "Chair (2)", "Chair rail wall", "Bedroom"] {
        building.block(name, [0.0; 3], [0.5; 3]);
    }
    building.block("Sofa", [0.0; 3], [0.5; 3])["extras"] = json!({"movable": false});
    building.block("Rock", [0.0; 3], [0.5; 3])["extras"] = json!({"movable": 1, "floats": true});
    building.table("Altar", [2.0, 0.0, 0.0], 0.5, 0.8);
    let scene = scene(&building);
    assert_eq!(names(&scene, true), ["Chair", "Chair (3)", "Chair (2)", "Rock", "Altar"]);
    assert_eq!(
        (scene.objects[3].kind, scene.objects[4].parts.len()),
        (ObjectKind::Movable { floats: true }, 5)
    );
}

#[test]
fn a_door_is_found_by_its_shape_and_place_and_not_by_its_name() {
    let mut building = Building::floor(9.0);
    building.block("Above", [-9.0, 2.0, -0.05], [9.0, 2.6, 0.05]);
    for (x, name) in [(-4.0, "Tür"), (0.0, "Blocked"), (4.0, "Marked")] {
        building.block("Beside", [x - 2.0, 0.0, -0.05], [x - 0.4, 2.0, 0.05]);
        building.block("Beside", [x + 0.4, 0.0, -0.05], [x + 2.0, 2.0, 0.05]);
        let leaf = building.block(name, [x - 0.4, 0.0, -0.02], [x + 0.4, 2.0, 0.02]);
        leaf["extras"] = if name == "Marked" { json!({"door": false}) } else { json!({}) };
    }
    building.block("Behind", [-1.0, 0.0, -0.3], [1.0, 2.6, -0.1]);
    building.block("Door on its own", [0.0, 0.0, 4.0], [0.8, 2.0, 4.04]);
    assert_eq!(names(&scene(&building), false), ["Tür"]);
}

#[test]
fn survey_coordinates_stay_exact() {
    let mut building = Building::empty();
    let at = DVec3::new(512_345.678, 210.123, -5_403_210.987);
    building.cube("Mug", [0.0; 3], 0.1)["translation"] = json!(at);
    let scene = scene(&building);
    assert!(scene.to_scene(scene.objects[0].authored_pose.translation).distance(at) < 1e-5);
}

#[test]
fn strips_fans_sparse_and_quantized_data_are_read() {
    let mut building = Building::empty();
    let corners: [i16; 16] = [0, 0, 0, 0, 32767, 0, 0, 0, 0, 32767, 0, 0, 0, 0, 0, 0];
    let moved: [i16; 4] = [32767, 32767, 0, 3];
    let bytes = [bytemuck::cast_slice::<_, u8>(&corners), bytemuck::cast_slice(&moved)].concat();
    building.json["buffers"][0] = json!({"byteLength": 40, "uri": data_uri(&bytes)});
    building.json["bufferViews"] = json!([{"buffer": 0, "byteLength": 32, "byteStride": 8}, {"buffer": 0, "byteOffset": 32, "byteLength": 8}]);
    let sparse = json!({"count": 1, "indices": {"bufferView": 1, "byteOffset": 6, "componentType": 5123}, "values": {"bufferView": 1}});
    building.json["accessors"] = json!([{"bufferView": 0, "componentType": 5122, "normalized": true, "count": 4, "type": "VEC3", "sparse": sparse}]);
    building.json["meshes"][0]["primitives"] =
        [5, 6, 1].map(|mode| json!({"attributes": {"POSITION": 0}, "mode": mode})).into();
    building.block("Sheet", [-0.5; 3], [0.5; 3]);
    let scene = scene(&building);
    let [a, b, c, d] = [vec3(0.0, 0.0, 0.0), vec3(1.0, 0.0, 0.0), vec3(0.0, 1.0, 0.0), vec3(1.0, 1.0, 0.0)];
    assert_eq!(
        (scene.triangles, scene.meshes[0].corners(1), scene.meshes[1].corners(1)),
        (4, [b, d, c], [c, d, a])
    );
    assert!(scene.meshes[0].attributes.iter().all(|point| point.normal == [0, 0, 32767, 0]));
}

#[test]
fn textures_are_read_from_under_the_models_folder_only_and_a_lost_one_is_a_warning() {
    let outside = tempfile::tempdir().unwrap();
    let folder = outside.path().join("model");
    std::fs::create_dir_all(folder.join("my maps")).unwrap();
    for path in ["model/my maps/50%é.png", "model/beside.png", "secret.png"] {
        image::RgbaImage::new(2, 2).save(outside.path().join(path)).unwrap();
    }
    for (uri, warning) in [
        ("my%20maps/50%25%C3%A9.png", None),
        ("my maps\\50%é.png", None),
        ("My Maps/50%É.PNG", None),
        ("C:\\Users\\Someone\\beside.png", None),
        ("absent.png", Some("is missing")),
        ("../secret.png", Some("outside the model's folder")),
        ("https://example.com/a.png", Some("is a URL")),
        ("my maps", Some("not a regular file")),
    ] {
        let mut building = Building::floor(1.0);
        building.json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"] =
            building.texture(image::RgbaImage::new(1, 1));
        building.json["images"][0]["uri"] = uri.into();
        let saved_on_windows = [b"\xEF\xBB\xBF\r\n", &building.bytes()[..]].concat();
        let scene = from_bytes(&saved_on_windows, Some(&folder), &ImportOptions::default()).unwrap().model;
        assert_eq!(scene.materials[0].texture(TextureSlot::BaseColour).is_some(), warning.is_none(), "{uri}");
        assert!(warning.is_none_or(|warning| scene.warnings[0].contains(warning)), "{:?}", scene.warnings);
        let allowing =
            ImportOptions { allowed_folders: vec![outside.path().into()], ..ImportOptions::default() };
        let imported = from_bytes(&saved_on_windows, Some(&folder), &allowing).unwrap();
        assert_eq!(imported.model.warnings.is_empty(), warning.is_none() || uri == "../secret.png", "{uri}");
    }
}

#[test]
fn limits_are_named() {
    let refusal = |building: &Building| {
        format!("{:#}", from_bytes(&building.bytes(), None, &ImportOptions::default()).err().unwrap())
    };
    let mut deep = Building::floor(1.0);
    (0..limits::DEPTH).for_each(|_| _ = deep.under(json!({})));
    assert!(refusal(&deep).contains("nested more than 10000 deep"));
    let mut blank = Building::floor(1.0);
    blank.json["accessors"][0] = json!({"componentType": 5126, "count": 50_000_000, "type": "VEC3"});
    assert!(refusal(&blank).contains("with no data"));
}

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
                let mut sim = crate::sim::Sim::new(imported, Standpoint::default()).unwrap();
                for left in [false, true, true, false, false] {
                    sim.update(&Input { dt: 0.1, walk: glam::Vec2::X, mouse: Some(Mouse { left, ..Mouse::default() }), ..Input::default() });
                }
                prop_assert!(sim.eye.is_finite());
            }
        }
    }
}
