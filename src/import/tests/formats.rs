//! Reading glTF: its geometry, compression, archives, textures and limits.

use std::io::{Cursor, Write};
use std::path::PathBuf;

use glam::{Mat4, Vec3};
use zip::write::SimpleFileOptions;

use super::*;
use crate::model::Part;

fn sample(name: &str) -> Vec<u8> {
    std::fs::read(PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("tests/data/compressed").join(name)).unwrap()
}

fn open(bytes: &[u8]) -> Result<Model> {
    from_bytes(bytes, None, &ImportOptions::default()).map(|imported| imported.model)
}

pub fn zipped(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn with_texture(extension: &str, uri: &str) -> Building {
    let mut building = Building::floor(1.0);
    building.json["extensionsRequired"] = json!([extension]);
    building.json["images"] = json!([{"uri": uri}]);
    building.json["textures"] = json!([{"extensions": {extension: {"source": 0}}}]);
    building.json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"] = json!({"index": 0});
    building
}

/// Adds an accessor of floats in a buffer of its own.
fn floats(building: &mut Building, shape: &str, count: usize, values: &[f32]) -> usize {
    let bytes: &[u8] = bytemuck::cast_slice(values);
    let buffer = building.push("buffers", json!({"byteLength": bytes.len(), "uri": data_uri(bytes)}));
    let view = building.push("bufferViews", json!({"buffer": buffer, "byteLength": bytes.len()}));
    building
        .push("accessors", json!({"bufferView": view, "componentType": 5126, "count": count, "type": shape}))
}

#[test]
fn draco_and_meshopt_give_the_same_surface_as_the_plain_file() {
    let vertices = |model: &Model| -> Vec<(Vec3, Vec3, [u16; 4])> {
        let of_part = |part: &Part| {
            let mesh = &model.meshes[part.mesh];
            let normals = mesh.attributes.iter().map(|point| point.unit_normal());
            let all = mesh.points(&part.transform).zip(normals).zip(&mesh.attributes);
            all.map(|((position, normal), point)| (position, normal, point.colour)).collect::<Vec<_>>()
        };
        model.parts.iter().flat_map(of_part).collect()
    };
    let plain = open(&sample("plain.glb")).unwrap();
    let expected = vertices(&plain);
    for name in ["draco.glb", "meshopt.glb"] {
        let packed = open(&sample(name)).unwrap();
        assert!(
            packed.triangles.abs_diff(plain.triangles) < plain.triangles / 50 && packed.warnings.is_empty(),
            "{name}"
        );
        for (position, normal, colour) in vertices(&packed) {
            let is_twin = |twin: &(Vec3, Vec3, [u16; 4])| {
                twin.0.distance(position) < 1e-4
                    && twin.1.dot(normal) > 0.99
                    && (0..4).all(|i| twin.2[i].abs_diff(colour[i]) < 400)
            };
            assert!(
                expected.iter().any(is_twin),
                "{name} has a vertex at {position} that the plain file lacks"
            );
        }
    }
}

#[test]
fn webp_and_both_kinds_of_ktx2_give_their_pixels() {
    let corners = [[200, 0, 0, 255], [0, 128, 0, 255], [0, 0, 60, 255], [90, 90, 90, 255]];
    let original = image::RgbaImage::from_fn(32, 32, |x, y| corners[(x / 16 + y / 16 * 2) as usize].into());
    let mut webp = Cursor::new(Vec::new());
    original.write_to(&mut webp, image::ImageFormat::WebP).unwrap();
    for (extension, bytes) in [
        ("EXT_texture_webp", webp.into_inner()),
        ("KHR_texture_basisu", sample("etc1s.ktx2")),
        ("KHR_texture_basisu", sample("uastc.ktx2")),
    ] {
        let read = model_of(&with_texture(extension, &data_uri(&bytes))).images.remove(0).unwrap().pixels();
        assert!(
            read.dimensions() == (32, 32)
                && read.iter().zip(original.iter()).all(|(a, b)| a.abs_diff(*b) < 12)
        );
    }
}

#[test]
fn a_zip_opens_its_topmost_model_with_textures_in_any_case() {
    let model = with_texture("KHR_texture_basisu", "../Textures\\Böden%20A.KTX2").bytes();
    let archive = zipped(&[
        ("__MACOSX/._a.gltf", b"junk"),
        ("house/old/deep/a.glb", b"junk"),
        ("house/source/Model.GLTF", &model),
        ("house/textures/böden a.ktx2", &sample("uastc.ktx2")),
    ]);
    let model = open(&archive).unwrap();
    assert!(model.triangles == 12 && model.images[0].is_some());
    assert!(matches!(&model.warnings[..], [only] if only.contains("Model.GLTF")), "{:?}", model.warnings);

    let refusal = |bytes: &[u8]| format!("{:#}", open(bytes).err().unwrap());
    assert!(refusal(&zipped(&[("source/house.SKP", b"")])).contains("from SketchUp"));
    assert!(refusal(&zipped(&[("notes.txt", b"")])).contains("holds no .ifc"));
    assert!(refusal(&archive[..archive.len() / 2]).contains("cut short"));
}

#[test]
fn each_gpu_instance_is_a_thing_of_its_own() {
    let mut building = Building::empty();
    let at = floats(&mut building, "VEC3", 2, &[2.0, 0.0, 0.0, 0.0, 0.0, 5.0]);
    let scale = floats(&mut building, "VEC3", 2, &[1.0, 1.0, 1.0, 2.0, 2.0, 2.0]);
    let node = building.block("Chair", [9.5, -0.5, -0.5], [10.5, 0.5, 0.5]);
    node["extensions"] =
        json!({"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": at, "SCALE": scale}}});
    let model = model_of(&building);
    assert_eq!((model.triangles, names(&model, true)), (24, vec!["Chair", "Chair (2)"]));
    assert_eq!((model.bounds.mins, model.bounds.maxs), (vec3(9.0, -1.0, -0.5), vec3(12.5, 1.0, 6.0)));
}

#[test]
fn a_skin_stands_as_its_joints_do_wherever_its_own_node_is() {
    let mut building = Building::empty();
    let unbind =
        [Mat4::IDENTITY, Mat4::from_translation(Vec3::NEG_X)].map(|matrix| matrix.to_cols_array()).concat();
    let unbind = floats(&mut building, "MAT4", 2, &unbind);
    let joints = floats(&mut building, "VEC4", 24, &[0.0, 1.0, 0.0, 0.0].repeat(24));
    let weights = floats(&mut building, "VEC4", 24, &[0.25, 0.75, 0.0, 0.0].repeat(24));
    let attributes = &mut building.json["meshes"][0]["primitives"][0]["attributes"];
    (attributes["JOINTS_0"], attributes["WEIGHTS_0"]) = (joints.into(), weights.into());
    building.thing("Hip", [0.0, 4.0, 0.0], &[]);
    building.thing("Knee", [1.0, 0.0, 8.0], &[]);
    building.block("Body", [50.0; 3], [53.0; 3])["skin"] = 0.into();
    building.json["skins"] = json!([{"joints": [0, 1], "inverseBindMatrices": unbind}]);
    let bounds = model_of(&building).bounds;
    assert!(
        bounds.center().distance(vec3(0.0, 1.0, 6.0)) < 1e-4 && bounds.extents().distance(Vec3::ONE) < 1e-4,
        "{bounds:?}"
    );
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
    let model = model_of(&building);
    let [a, b, c, d] = [vec3(0.0, 0.0, 0.0), vec3(1.0, 0.0, 0.0), vec3(0.0, 1.0, 0.0), vec3(1.0, 1.0, 0.0)];
    assert_eq!(
        (model.triangles, model.meshes[0].corners(1), model.meshes[1].corners(1)),
        (4, [b, d, c], [c, d, a])
    );
    assert!(model.meshes[0].attributes.iter().all(|point| point.normal == [0, 0, 32767, 0]));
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
        let model = from_bytes(&saved_on_windows, Some(&folder), &ImportOptions::default()).unwrap().model;
        assert_eq!(model.materials[0].texture(TextureSlot::BaseColour).is_some(), warning.is_none(), "{uri}");
        assert!(warning.is_none_or(|warning| model.warnings[0].contains(warning)), "{:?}", model.warnings);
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

#[test]
fn every_file_that_is_read_is_listed_once() {
    let temporary = tempfile::tempdir().unwrap();
    let folder = temporary.path().canonicalize().unwrap();
    let [texture, buffer, model] = ["Map.png", "extra.bin", "model.gltf"].map(|name| folder.join(name));
    let mut building = with_texture("EXT_texture_webp", "map.PNG");
    building.push("buffers", json!({"byteLength": 4, "uri": "extra.bin"}));
    image::RgbaImage::new(2, 2).save(&texture).unwrap();
    std::fs::write(&buffer, [0; 4]).unwrap();
    std::fs::write(&model, building.bytes()).unwrap();
    assert_eq!(Import::of_file(&model, &ImportOptions::default()).unwrap().companions, [texture, buffer]);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn damaged_compressed_data_is_refused_or_gives_a_sound_model(
        kind in 0..5usize,
        damage in prop::collection::vec((any::<prop::sample::Index>(), any::<u8>()), 1..6),
    ) {
        let name = ["draco.glb", "meshopt.glb", "etc1s.ktx2", "uastc.ktx2", "zip"][kind];
        let mut bytes = if name == "zip" { zipped(&[("a.gltf", &Building::floor(1.0).bytes())]) } else { sample(name) };
        for (place, byte) in damage {
            *place.get_mut(&mut bytes) = byte;
        }
        let file = if name.ends_with("ktx2") { with_texture("KHR_texture_basisu", &data_uri(&bytes)).bytes() } else { bytes };
        if let Ok(model) = open(&file) {
            for mesh in model.meshes.iter() {
                prop_assert!(mesh.attributes.len() == mesh.positions.len());
                prop_assert!(mesh.triangles.iter().flatten().all(|&vertex| (vertex as usize) < mesh.positions.len()));
            }
        }
    }
}
