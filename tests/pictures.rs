//! What the renderer draws, under the validation layers. Each test checks values that can be worked
//! out by hand, so that none depends on one driver's rounding.

mod support;

use glam::{Vec3, vec3};
use image::RgbaImage;
use serde_json::{Value, json};
use support::building::{Building, unlit};
use support::pictures::{assert_near, at, share_differing, shot, shot_of_file};
use support::{command, run};

/// Looking at a 2 m panel in the XY plane, which fills the picture.
const FACING_PANEL: &str = "--eye 0,0,1 --target 0,0,0 --fov 90";

fn panel(building: &mut Building, z: f32, material: Value) -> &mut Value {
    building.block_of(material, [-1.0, -1.0, z - 0.01], [1.0, 1.0, z])
}

fn flat(colour: [u8; 4]) -> RgbaImage {
    RgbaImage::from_pixel(4, 4, colour.into())
}

#[test]
fn a_texture_is_the_right_way_up_and_encoded_once_even_when_mirrored() {
    let corners = [[200, 0, 0, 255], [0, 128, 0, 255], [0, 0, 60, 255], [90, 90, 90, 255]];
    for mirror in [1.0, -1.0] {
        let mut building = Building::empty();
        let texture = building
            .texture(RgbaImage::from_fn(64, 64, |x, y| corners[(x / 32 + y / 32 * 2) as usize].into()));
        panel(&mut building, 0.0, unlit([1.0; 4], Some(texture)))["scale"][0] = json!(2.0 * mirror);
        let picture = shot(&building, "png", FACING_PANEL);
        for ([r, g, b, _], [x, y]) in
            corners.into_iter().zip([[-0.25, 0.25], [0.25, 0.25], [-0.25, 0.75], [0.25, 0.75]])
        {
            assert_near(at(&picture, 0.5 + x * mirror, y), vec3(r.into(), g.into(), b.into()) / 255.0, 0.01);
        }
    }
}

#[test]
fn a_fine_pattern_is_averaged_by_its_mipmaps() {
    let mut building = Building::empty();
    let texture = building
        .texture(RgbaImage::from_fn(1024, 1024, |x, y| [((x / 2 + y / 2) % 2 * 255) as u8; 4].into()));
    panel(&mut building, 0.0, unlit([1.0; 4], Some(texture)));
    shot(&building, "hdr", FACING_PANEL)
        .pixels()
        .for_each(|pixel| assert_near(pixel.0.into(), Vec3::splat(0.5), 0.05));
}

#[test]
fn glass_blends_back_to_front_and_a_cut_out_is_all_or_nothing() {
    let mut building = Building::empty();
    let with_alpha = |mode: &str, mut material: Value| {
        material["alphaMode"] = mode.into();
        material
    };
    let holes = building
        .texture(RgbaImage::from_fn(64, 64, |x, _| [255, 255, 255, if x < 32 { 100 } else { 160 }].into()));
    panel(&mut building, 0.3, with_alpha("BLEND", unlit([1.0, 0.0, 0.0, 0.5], None)));
    panel(&mut building, 0.2, with_alpha("BLEND", unlit([0.0, 1.0, 0.0, 0.5], None)));
    panel(&mut building, 0.1, with_alpha("MASK", unlit([0.0, 0.0, 0.0, 1.0], Some(holes))));
    panel(&mut building, 0.0, unlit([0.0, 0.0, 1.0, 0.1], None));
    let picture = shot(&building, "hdr", FACING_PANEL);
    assert_near(at(&picture, 0.3, 0.5), vec3(0.5, 0.25, 0.25), 0.01);
    assert_near(at(&picture, 0.7, 0.5), vec3(0.5, 0.25, 0.0), 0.01);
}

#[test]
fn with_msaa_a_leafs_edge_is_smooth_and_without_it_is_all_or_nothing() {
    let mut building = Building::empty();
    let alpha = |x: u32, y: u32| if x.pow(2) + y.pow(2) < 200 * 200 { 255 } else { 0 };
    let mut leaf = unlit(
        [0.0, 0.0, 0.0, 1.0],
        Some(building.texture(RgbaImage::from_fn(256, 256, |x, y| [0, 0, 0, alpha(x, y)].into()))),
    );
    leaf["alphaMode"] = "MASK".into();
    panel(&mut building, 0.0, leaf);
    panel(&mut building, -0.1, unlit([1.0; 4], None))["scale"] = json!([4, 4, 0.01]);
    let [plain, smooth] = [1, 4].map(|samples| {
        let picture = shot(&building, "hdr", &format!("{FACING_PANEL} --msaa {samples}"));
        picture.pixels().filter(|pixel| (0.1..0.9).contains(&pixel[0])).count()
    });
    assert!(plain == 0 && smooth > 40, "{plain} and {smooth} pixels are grey");
}

#[test]
fn under_a_uniform_sky_a_surface_returns_its_albedo_and_emits_what_it_is_given() {
    let flags = format!("{FACING_PANEL} --sky uniform");
    let mut building = Building::empty();
    let glow = building.texture(flat([255, 0, 0, 255]));
    let material = json!({
        "pbrMetallicRoughness": {"baseColorFactor": [0.2, 0.5, 0.8, 1], "metallicFactor": 0},
        "emissiveFactor": [1, 1, 1], "emissiveTexture": glow,
        "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 3}},
    });
    panel(&mut building, -1.0, material);
    let radiance = shot(&building, "hdr", &flags);
    assert_near(at(&radiance, 0.5, 0.5), vec3(3.2, 0.5, 0.8), 0.04);
    assert_near(at(&radiance, 0.02, 0.98), Vec3::ONE, 0.01);
    let shown = at(&shot(&building, "png", &flags), 0.5, 0.5);
    assert!(shown.x > 0.95 && shown.y < shown.z && shown.z < 0.8, "tone mapping keeps the hue: {shown}");
}

#[test]
fn a_shadow_falls_away_from_the_sun_near_and_far_and_glass_casts_none() {
    let mut building = Building::floor(8.0);
    let glass = building
        .material(json!({"alphaMode": "BLEND", "pbrMetallicRoughness": {"baseColorFactor": [1, 1, 1, 0.1]}}));
    building.block("Far away", [60.0, 0.0, 60.0], [61.0, 1.0, 61.0]);
    building.block("Roof", [1.0, 2.4, 1.0], [3.4, 2.42, 3.6]);
    building.block("Skylight", [1.0, 2.4, -3.0], [3.4, 2.42, -1.0])["mesh"] = glass.into();
    for (height, fov) in [(2, 10), (45, 1)] {
        let floor = |z| {
            at(
                &shot(&building, "hdr", &format!("--eye 0,{height},{z} --target 0,0,{z} --fov {fov}")),
                0.5,
                0.5,
            )
            .y
        };
        let (shade, under_glass, open) = (floor(0), floor(-4), floor(4));
        assert!(
            shade < 0.6 * open && (under_glass / open - 1.0).abs() < 0.03,
            "{shade} {under_glass} {open}"
        );
    }
}

#[test]
fn normal_and_roughness_maps_are_read_as_gltf_defines_them() {
    let seen = |slot: &str, texel: [u8; 4], flags: &str| {
        let mut building = Building::empty();
        let texture = building.texture(flat(texel));
        let mut material =
            json!({"pbrMetallicRoughness": {"metallicFactor": u8::from(slot != "normalTexture")}});
        let parent =
            if slot == "normalTexture" { &mut material } else { &mut material["pbrMetallicRoughness"] };
        parent[slot] = texture;
        panel(&mut building, 0.0, material);
        at(&shot(&building, "hdr", flags), 0.5, 0.5).y
    };
    // The sun is up and to the right.
    let tilted = |x, y| seen("normalTexture", [x, y, 220, 255], FACING_PANEL);
    assert!(tilted(200, 128) > 1.3 * tilted(56, 128) && tilted(128, 200) > 1.3 * tilted(128, 56));
    let in_the_suns_reflection = |roughness| {
        seen("metallicRoughnessTexture", [0, roughness, 255, 255], "--eye -0.563,-0.584,0.585 --target 0,0,0")
    };
    assert!(in_the_suns_reflection(50) > 10.0 * in_the_suns_reflection(255));
}

#[test]
fn a_shot_has_smooth_edges_on_a_software_driver_too() {
    let mut building = Building::empty();
    panel(&mut building, -1.0, unlit([0.0, 0.0, 0.0, 1.0], None))["rotation"] = json!([0, 0, 0.1, 0.995]);
    let greys = |flags| {
        let picture = shot(&building, "hdr", &format!("{FACING_PANEL} --sky uniform --gpu llvmpipe {flags}"));
        picture.pixels().filter(|pixel| (0.1..0.9).contains(&pixel[0])).count()
    };
    assert!(greys("--msaa 1") == 0 && greys("") > 100);
}

#[test]
fn a_finish_in_the_plane_of_its_floor_or_wall_is_whole_from_every_place() {
    let places = [-2.0, -2.01, -2.02].map(|x| (format!("--eye {x},1.6,1.8 --target -2,0,0 --fov 25"), 0));
    let at_the_panel = [0.0, 0.01, 1.0].map(|z| (format!("--eye -2,1.4,{z} --target -4,1.4,0 --fov 10"), 1));
    for (flags, channel) in places.into_iter().chain(at_the_panel) {
        let picture = shot_of_file("troubles/coplanar.glb", "hdr", &flags);
        let others = picture.pixels().filter(|pixel| pixel[channel] < 2.0 * pixel[2]).count();
        assert_eq!(others, 0, "{flags}");
    }
}

#[test]
fn an_opaque_material_that_says_blend_and_huge_texture_coordinates_change_nothing() {
    for files in [["all-blended", "plain"], ["huge-uvs", "small-uvs"]] {
        let [troubled, clean] = files.map(|name| {
            shot_of_file(format!("troubles/{name}.glb"), "png", "--eye -0.6,1.6,2.4 --target -3,0.8,-1.5")
        });
        assert_eq!(share_differing(&troubled, &clean, 0.04), 0.0, "{files:?}");
    }
}

#[test]
fn a_wall_of_two_faces_back_to_back_shows_each_sides_own_colour() {
    for is_double_sided in [false, true] {
        let mut building = Building::floor(3.0);
        let [a, b, c, d] = [[-2.0, 0.0], [2.0, 0.0], [2.0, 2.5], [-2.0, 2.5]].map(|[x, y]| vec3(x, y, 0.0));
        for (colour, faces) in
            [([1, 0, 0, 1], [[a, b, c], [a, c, d]]), ([0, 0, 1, 1], [[b, a, d], [b, d, c]])]
        {
            let paint = json!({"baseColorFactor": colour, "metallicFactor": 0});
            let material = building
                .push("materials", json!({"pbrMetallicRoughness": paint, "doubleSided": is_double_sided}));
            building.triangles("Wall", &faces, material);
        }
        for (z, own, other) in [(2, 0, 2), (-2, 2, 0)] {
            let picture =
                shot(&building, "hdr", &format!("--eye 0.3,1.3,{z} --target 0,1.2,0 --fov 40 --sky uniform"));
            assert!(picture.pixels().all(|pixel| pixel[own] > 5.0 * pixel[other]), "{z} {is_double_sided}");
        }
    }
}

#[test]
fn the_sky_is_blue_above_and_an_empty_scene_is_only_sky() {
    let sky = at(&shot(&Building::empty(), "png", "--eye 0,0,0 --target 0,1,0"), 0.1, 0.1);
    assert!(sky.z > sky.y && sky.y > sky.x, "{sky}");
}

#[test]
fn both_eyes_are_drawn_as_each_would_be_alone() {
    let folder = tempfile::tempdir().unwrap();
    let file = |name: &str| folder.path().join(name);
    std::fs::write(file("path.json"), r#"{"views": [{"eye": [-1, 1.5, 2], "target": [-1, 1.5, 0]}]}"#)
        .unwrap();
    // A benchmark draws no garden.
    std::fs::write(file("bare.json"), r#"{"roomwalk_layout": 3, "surroundings": {"setting": "nothing"}}"#)
        .unwrap();
    let mut bench = command("bench course.glb --stereo --msaa 4 --size 128x96 --path");
    let report = run(bench.arg(file("path.json")).arg("--shots").arg(folder.path())).done().json();
    // These are counted once every view has been drawn once.
    assert!(report["gpu_allocations"] == 0 && report["pipelines_built"] == 0, "{report}");
    let timed: Vec<_> = report["gpu_pass_ms"].as_object().unwrap().keys().collect();
    assert_eq!(timed, ["shadows", "mirrors", "depth", "opaque", "sky", "glass", "overlays"]);
    let both = image::open(file("000.png")).unwrap();
    let differing = |left: u32, x: f32| {
        let words = format!("shot course.glb --msaa 4 --size 128x96 --eye {x},1.5,2 --target {x},1.5,0 -o");
        run(command(&words).arg(file("eye.png")).arg("--layout").arg(file("bare.json"))).done();
        let (alone, half) = (image::open(file("eye.png")).unwrap(), both.crop_imm(left, 0, 128, 96));
        alone.as_bytes().iter().zip(half.as_bytes()).filter(|(a, b)| a.abs_diff(**b) > 8).count()
    };
    let [left, right, crossed] = [differing(0, -1.032), differing(128, -0.968), differing(0, -0.968)];
    assert!(left < 20 && right < 20 && crossed > 300, "{left} {right} {crossed}");
}

#[test]
fn nowhere_on_the_house_tour_is_too_dark_to_see() {
    let folder = tempfile::tempdir().unwrap();
    let route: serde_json::Value = serde_json::from_str(include_str!("../assets/house.route.json")).unwrap();
    let eyes: Vec<Vec3> = serde_json::from_value(route["points"].clone()).unwrap();
    let eyes = Vec::from_iter(eyes.into_iter().map(|feet| feet + Vec3::Y * 1.65));
    let views = Vec::from_iter(
        eyes.windows(2)
            .map(|pair| json!({"eye": pair[1], "target": 2.0 * pair[1] - pair[0].with_y(pair[1].y)})),
    );
    let (path, points) = (folder.path().join("path.json"), views.len());
    std::fs::write(&path, json!({"views": views}).to_string()).unwrap();
    run(command("bench house --size 96x54 --path").arg(path).arg("--shots").arg(folder.path())).done();
    assert!(points > 10);
    for point in 0..points {
        let picture = image::open(folder.path().join(format!("{point:03}.png"))).unwrap().into_luma8();
        let mean = picture.iter().map(|&level| usize::from(level)).sum::<usize>() / picture.len();
        assert!((70..225).contains(&mean), "point {point} has a mean level of {mean}");
    }
}
