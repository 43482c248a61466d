//! Compression, archives, instances and skins.

use crate::model::Part;
use std::io::{Cursor, Write};
use std::path::PathBuf;

use glam::{Mat4, Vec3};
use zip::write::SimpleFileOptions;

use super::*;

fn sample(name: &str) -> Vec<u8> {
    std::fs::read(PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("tests/data/compressed").join(name)).unwrap()
}

fn open(bytes: &[u8]) -> Result<Model> {
    from_bytes(bytes, None, &ImportOptions::default()).map(|imported| imported.model)
}

fn zipped(files: &[(&str, &[u8])]) -> Vec<u8> {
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
    let vertices = |scene: &Model| -> Vec<(Vec3, Vec3, [u16; 4])> {
        let of_part = |part: &Part| {
            let mesh = &scene.meshes[part.mesh];
            let normals = mesh
                .attributes
                .iter()
                .map(|point| Vec3::from_slice(&point.normal.map(|c| f32::from(c) / 32767.0)));
            let all = mesh.points(&part.transform).zip(normals).zip(&mesh.attributes);
            all.map(|((position, normal), point)| (position, normal, point.colour)).collect::<Vec<_>>()
        };
        scene.parts.iter().flat_map(of_part).collect()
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
        let read = scene(&with_texture(extension, &data_uri(&bytes))).images.remove(0).unwrap();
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
    let scene = open(&archive).unwrap();
    assert!(scene.triangles == 12 && scene.images[0].is_some());
    assert!(matches!(&scene.warnings[..], [only] if only.contains("Model.GLTF")), "{:?}", scene.warnings);

    let refusal = |bytes: &[u8]| format!("{:#}", open(bytes).err().unwrap());
    assert!(refusal(&zipped(&[("source/house.FBX", b"")])).contains("Blender"));
    assert!(refusal(&zipped(&[("notes.txt", b"")])).contains("no .glb or .gltf"));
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
    let scene = scene(&building);
    assert_eq!((scene.triangles, names(&scene, true)), (24, vec!["Chair", "Chair (2)"]));
    assert_eq!((scene.bounds.mins, scene.bounds.maxs), (vec3(9.0, -1.0, -0.5), vec3(12.5, 1.0, 6.0)));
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
    let bounds = scene(&building).bounds;
    assert!(
        bounds.center().distance(vec3(0.0, 1.0, 6.0)) < 1e-4 && bounds.extents().distance(Vec3::ONE) < 1e-4,
        "{bounds:?}"
    );
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn damaged_compressed_data_is_refused_or_gives_a_sound_scene(
        kind in 0..5usize,
        damage in prop::collection::vec((any::<prop::sample::Index>(), any::<u8>()), 1..6),
    ) {
        let name = ["draco.glb", "meshopt.glb", "etc1s.ktx2", "uastc.ktx2", "zip"][kind];
        let mut bytes = if name == "zip" { zipped(&[("a.gltf", &Building::floor(1.0).bytes())]) } else { sample(name) };
        for (place, byte) in damage {
            *place.get_mut(&mut bytes) = byte;
        }
        let file = if name.ends_with("ktx2") { with_texture("KHR_texture_basisu", &data_uri(&bytes)).bytes() } else { bytes };
        if let Ok(scene) = open(&file) {
            for mesh in scene.meshes.iter() {
                prop_assert!(mesh.attributes.len() == mesh.positions.len());
                prop_assert!(mesh.triangles.iter().flatten().all(|&vertex| (vertex as usize) < mesh.positions.len()));
            }
        }
    }
}
