//! Mirrors, gloss and glass, under the validation layers.

mod support;

use glam::{Vec3, vec3};
use image::{Rgb32FImage, RgbaImage};
use serde_json::{Value, json};
use support::building::{Building, unlit};
use support::ifc_file::IfcFile;
use support::pictures::{assert_near, at, share_differing, shot, shot_of_contents};
use support::{command, run};

/// From the middle of a room 4 m square, at its north wall.
const NORTH: &str = "--eye 0,1.3,0 --target 0,1.3,-2";

fn silver(colour: [f32; 4]) -> Value {
    json!({"pbrMetallicRoughness": {"baseColorFactor": colour, "roughnessFactor": 0}})
}

/// Squares of red and blue, 25 cm wide on a wall of 4 m.
fn chequers(building: &mut Building) -> Value {
    let colour = |x: u32, y: u32| [[255, 0, 0, 255], [0, 0, 255, 255]][(x / 16 + y / 16) as usize % 2];
    building.texture(RgbaImage::from_fn(256, 160, |x, y| colour(x, y).into()))
}

/// A room with a mirror on its north wall, and a chequered screen on its south wall.
fn mirrored_room() -> Building {
    let mut building = Building::room(2.0);
    let texture = chequers(&mut building);
    building.block_of(unlit([1.0; 4], Some(texture)), [-2.0, 0.0, 1.95], [2.0, 2.5, 2.0]);
    building.block_of(unlit([0.0, 1.0, 0.0, 1.0], None), [0.1, 1.2, 0.3], [0.4, 1.5, 0.6]);
    building.block_of(silver([1.0; 4]), [-1.5, 0.3, -2.1], [1.5, 2.3, -1.95]);
    building
}

fn flipped(picture: &Rgb32FImage) -> Rgb32FImage {
    image::imageops::flip_horizontal(picture)
}

#[test]
fn a_mirror_shows_just_what_a_camera_behind_it_would_see() {
    let mut building = mirrored_room();
    let reflections =
        [1, 4].map(|samples| shot(&building, "hdr", &format!("{NORTH} --fov 20 --msaa {samples}")));
    // The north wall and the mirror go.
    for node in building.json["nodes"].as_array_mut().unwrap() {
        if node["translation"][2].as_f64().unwrap() < -1.9 {
            node.as_object_mut().unwrap().remove("mesh");
        }
    }
    for (samples, reflection) in [1, 4].into_iter().zip(reflections) {
        let flags = format!("--eye 0,1.3,-3.896 --target 0,1.3,0 --fov 20 --msaa {samples}");
        let direct = flipped(&shot(&building, "hdr", &flags));
        assert!(direct.pixels().any(|pixel| pixel[1] > 0.9), "the green box is in view");
        let differing = share_differing(&reflection, &direct, 0.3);
        assert!(differing < 0.02, "{differing} with {samples} samples");
    }
}

#[test]
fn each_eye_sees_its_own_reflection() {
    let (building, folder) = (mirrored_room(), tempfile::tempdir().unwrap());
    let file = |name: &str| folder.path().join(name);
    let path = json!({"fov_y_degrees": 20, "views": [{"eye": [0, 1.3, 0], "target": [0, 1.3, -2]}]});
    std::fs::write(file("path.json"), path.to_string()).unwrap();
    std::fs::write(file("room.gltf"), building.bytes()).unwrap();
    let mut bench = command("bench --stereo --size 96x96 --path");
    run(bench.arg(file("path.json")).arg("--shots").arg(folder.path()).arg(file("room.gltf"))).done();
    let both = image::open(file("000.png")).unwrap();
    let seen = [0, 96].map(|left| both.crop_imm(left, 0, 96, 96).into_rgb32f());
    for (eye, x) in [-0.032, 0.032].into_iter().enumerate() {
        let alone = shot(&building, "png", &format!("--eye {x},1.3,0 --target {x},1.3,-2 --fov 20 --msaa 1"));
        let [own, other] = [eye, 1 - eye].map(|eye| share_differing(&seen[eye], &alone, 0.1));
        assert!(own < 0.005 && other > 0.05, "{own} {other}");
    }
}

#[test]
fn two_mirrors_in_view_each_show_their_own_side_in_their_own_tint_and_are_hidden_like_anything_else() {
    let mut building = Building::room(2.0);
    building.block_of(unlit([1.0, 1.0, 0.0, 1.0], None), [-2.0, 0.0, 1.95], [2.0, 2.6, 2.0]);
    building.block_of(unlit([0.0, 1.0, 1.0, 1.0], None), [-2.0, 0.0, -2.0], [-1.95, 2.6, 1.9]);
    building.block_of(silver([0.5, 1.0, 1.0, 1.0]), [0.0, 0.5, -2.0], [1.2, 2.0, -1.97]);
    building.block_of(silver([1.0, 1.0, 0.25, 1.0]), [1.97, 0.5, -1.2], [2.0, 2.0, 0.0]);
    building.block_of(unlit([1.0, 0.0, 1.0, 1.0], None), [0.0, 1.6, -1.5], [1.5, 1.7, -1.4]);
    let picture = shot(&building, "hdr", "--eye 0,1.3,0 --target 2,1.3,-2 --fov 90");
    assert_near(at(&picture, 0.15, 0.5), vec3(0.5, 1.0, 0.0), 0.02);
    assert_near(at(&picture, 0.85, 0.5), vec3(0.0, 1.0, 0.25), 0.02);
    assert_near(at(&picture, 0.15, 0.35), vec3(1.0, 0.0, 1.0), 0.02);
}

#[test]
fn what_a_cad_file_calls_a_mirror_is_one() {
    let middle_of = |name: &str| {
        let mut file = IfcFile::new();
        file.element("IFCSLAB", "Slab", [-3.0, -3.0, -0.2], [3.0, 3.0, 0.0]);
        file.element("IFCFURNISHINGELEMENT", name, [-0.5, 1.98, 0.8], [0.5, 2.0, 1.8]);
        let red = file.block([-3.0, -2.1, 0.0], [3.0, -2.0, 2.5]);
        file.colour(&red, "Red paint", [0.9, 0.0, 0.0, 1.0]);
        file.made_of("IFCWALL", "Wall", &[red]);
        let flags = format!("{NORTH} --fov 20 --sky uniform");
        at(&shot_of_contents("model.ifc", file.text().as_bytes(), "hdr", &flags), 0.5, 0.5)
    };
    let [mirror, board] = ["Spiegel 100x100", "Board"].map(middle_of);
    assert!(mirror.x > 5.0 * mirror.y && board.x < 2.0 * board.y, "{mirror} {board}");
}

#[test]
fn a_polished_floor_reflects_the_textures_of_its_own_room_but_not_through_what_stands_on_it() {
    let floor_colours = |has_screen: bool| {
        let mut building = Building::room(2.0);
        building.json["materials"][0]["pbrMetallicRoughness"]["baseColorFactor"] =
            json!([0.02, 0.02, 0.02, 1]);
        let halves =
            RgbaImage::from_fn(64, 64, |x, _| [[255, 0, 0, 255], [0, 0, 255, 255]][x as usize / 32].into());
        let texture = building.texture(halves);
        building.block_of(unlit([1.0; 4], Some(texture)), [-2.0, 0.0, -2.0], [2.0, 2.6, -1.95]);
        let polished = json!({"pbrMetallicRoughness": {"roughnessFactor": 0.12}});
        building.block_of(polished, [-2.0, 0.0, -1.95], [2.0, 0.01, 2.0]);
        if has_screen {
            building.block("Chest", [-1.9, 0.01, -0.4], [1.9, 0.9, -0.1]);
        }
        let picture = shot(&building, "hdr", "--eye 0,1,1.8 --target 0,0,0.2 --fov 60 --sky uniform");
        [0.25, 0.75].map(|x| at(&picture, x, 0.5))
    };
    let ([left, right], [hidden, _]) = (floor_colours(false), floor_colours(true));
    assert!(
        left.x > 5.0 * left.z && right.z > 5.0 * right.x && hidden.x < 0.25 * left.x,
        "{left} {right} {hidden}"
    );
}

#[test]
fn a_glossy_floor_shows_a_window_where_a_photo_does_and_not_through_what_stands_before_it() {
    for has_screen in [false, true] {
        let mut building = Building::floor(3.0);
        building.block("Ceiling", [-3.0, 2.6, -3.0], [3.0, 2.8, 3.0]);
        // The room is L-shaped, so that no box fits it.
        let walls =
            [[-3.0, -3.0, -2.8, 3.0], [2.8, -3.0, 3.0, 3.0], [-3.0, 2.8, 3.0, 3.0], [-2.8, -2.8, -0.9, -0.5]];
        for [x, z, to_x, to_z] in walls.into_iter().chain([[-3.0, -3.0, 0.5, -2.8], [1.7, -3.0, 3.0, -2.8]]) {
            building.block("Wall", [x, 0.0, z], [to_x, 2.6, to_z]);
        }
        for [low, high] in [[0.0, 0.9], [2.1, 2.6]] {
            building.block("Wall", [0.5, low, -3.0], [1.7, high, -2.8]);
        }
        let glass = json!({"alphaMode": "BLEND", "pbrMetallicRoughness": {"baseColorFactor": [1, 1, 1, 0.1], "metallicFactor": 0, "roughnessFactor": 0}});
        building.block_of(glass, [0.5, 0.9, -2.9], [1.7, 2.1, -2.89]);
        let floor = json!({"pbrMetallicRoughness": {"baseColorFactor": [0.02, 0.02, 0.02, 1], "metallicFactor": 0, "roughnessFactor": 0.25}});
        building.block_of(floor, [-2.8, 0.0, -2.8], [2.8, 0.01, 2.8]);
        if has_screen {
            building.block("Chest", [0.0, 0.01, -1.4], [2.4, 1.6, -1.0]);
        }
        let flags = "--eye 1.1,1.5,2.5 --target 1.1,0,-0.2 --fov 40 --sky uniform";
        let [live, photo] = ["", "--photo"].map(|own| shot(&building, "hdr", &format!("{flags} {own}")));
        let ([middle, truth], beside) =
            ([&live, &photo].map(|own| at(own, 0.5, 0.5).y), at(&live, 0.15, 0.5).y);
        if has_screen {
            assert!(middle < 0.005 && truth < 0.005, "{middle} {truth}");
        } else {
            assert!(
                (middle / truth).log2().abs() < 0.5 && middle > 5.0 * beside,
                "{middle} {truth} {beside}"
            );
        }
    }
}

#[test]
fn transmission_tints_follows_its_texture_and_stops_at_metal() {
    let seen_through = |metallic: f32| {
        let mut building = Building::empty();
        let halves = building
            .texture(RgbaImage::from_fn(64, 64, |x, _| [if x < 32 { 255 } else { 0 }, 0, 0, 255].into()));
        let glass = json!({
            "pbrMetallicRoughness": {"baseColorFactor": [1, 0.5, 0, 1], "metallicFactor": metallic, "roughnessFactor": 0},
            "extensions": {"KHR_materials_transmission": {"transmissionFactor": 1, "transmissionTexture": halves}},
        });
        building.block_of(glass, [-1.0, -1.0, -0.01], [1.0, 1.0, 0.0]);
        let mut lamp = json!({"pbrMetallicRoughness": {"baseColorFactor": [0, 0, 0, 1], "metallicFactor": 0}, "emissiveFactor": [1, 1, 1]});
        lamp["extensions"] = json!({"KHR_materials_emissive_strength": {"emissiveStrength": 100}});
        building.block_of(lamp, [-2.0, -0.3, -3.1], [2.0, 0.3, -3.0]);
        let picture = shot(&building, "hdr", "--eye 0,0,1 --target 0,0,0 --fov 90 --sky uniform");
        [0.35, 0.65].map(|x| at(&picture, x, 0.5) / 100.0)
    };
    let ([clear, painted], [metal, _]) = (seen_through(0.0), seen_through(1.0));
    assert_near(clear, vec3(0.95, 0.48, 0.0), 0.04);
    assert!(painted.x < 0.03 && metal.x < 0.03, "{painted} {metal}");
}

#[test]
fn coloured_glass_tints_the_light_that_comes_through_it() {
    let mut building = Building::floor(2.0);
    let glass = json!({
        "pbrMetallicRoughness": {"baseColorFactor": [0.1, 0.9, 0.1, 1], "metallicFactor": 0, "roughnessFactor": 0},
        "extensions": {"KHR_materials_transmission": {"transmissionFactor": 1}},
    });
    building.block_of(glass, [-2.0, 0.3, -2.0], [2.0, 0.31, 2.0]);
    let floor = at(&shot(&building, "hdr", "--eye 0,0.25,0.1 --target 0,0,0 --sky uniform"), 0.5, 0.5);
    assert!(floor.y > 0.3 && floor.cmplt(Vec3::new(0.3, 2.0, 0.3) * floor.y).all(), "{floor}");
}
