//! `shot --photo`, on scenes whose true pictures can be worked out by hand. `scripts/test` compares the house with Cycles.

mod support;

use glam::{Vec3, vec3};
use image::Rgb32FImage;
use serde_json::{Value, json};
use support::building::{Building, unlit};
use support::pictures::{assert_near, at, mean, shot, shot_of_file};
use support::{command, run};

const RED: [f32; 4] = [1.0, 0.0, 0.0, 1.0];
const BLACK: [f32; 4] = [0.0, 0.0, 0.0, 1.0];
/// From 3 m south of the origin.
const AHEAD: &str = "--eye 0,1,3 --target 0,1,0 --fov 20 --sky uniform";

fn photo(building: &Building, flags: &str) -> Rgb32FImage {
    shot(building, "hdr", &format!("--photo {flags}"))
}

fn material(colour: f32, metallic: f32, roughness: f32) -> Value {
    json!({"pbrMetallicRoughness": {"baseColorFactor": [colour, colour, colour, 1], "metallicFactor": metallic, "roughnessFactor": roughness}})
}

fn glass(roughness: f32) -> Value {
    let mut glass = material(1.0, 0.0, roughness);
    glass["extensions"] = json!({"KHR_materials_transmission": {"transmissionFactor": 1}});
    glass
}

/// The green of each pixel in the row that is this share of the way down.
fn row(picture: &Rgb32FImage, down: f32) -> Vec<f32> {
    (0..picture.width()).map(|x| picture[(x, (down * picture.height() as f32) as u32)][1]).collect()
}

/// How many pixels of a row are between a fifth and four fifths of the way from its darkest to its brightest.
fn blurred_pixels(row: &[f32]) -> usize {
    let (low, high) = row.iter().fold((f32::MAX, 0f32), |(low, high), &own| (low.min(own), high.max(own)));
    row.iter().filter(|&&own| (0.2..0.8).contains(&((own - low) / (high - low)))).count()
}

#[test]
fn what_absorbs_nothing_vanishes_under_a_uniform_sky() {
    for own in [material(1.0, 0.0, 1.0), material(1.0, 0.0, 0.2), material(1.0, 1.0, 0.5), glass(0.0)] {
        let mut building = Building::empty();
        building.block_of(own.clone(), [-0.3, 0.7, -0.3], [0.3, 1.3, 0.3])["rotation"] =
            json!([0.2, 0.4, 0.0, 0.894]);
        let picture = photo(&building, AHEAD);
        assert!(mean(&picture).abs_diff_eq(Vec3::ONE, 0.03), "{own}: {}", mean(&picture));
    }
}

#[test]
fn every_bounce_is_counted_in_a_closed_room_and_nothing_leaks_in() {
    let inside = |emission: f32| {
        let mut building = Building::room(2.0);
        building.json["materials"][0] = material(0.75, 0.0, 1.0);
        building.json["materials"][0]["emissiveFactor"] = json!([emission, emission, emission]);
        photo(&building, "--eye 0,1.3,1 --target -2,0.5,-2 --sky uniform")
    };
    assert_near(mean(&inside(0.25)), Vec3::ONE, 0.07);
    assert!(inside(0.0).iter().all(|&own| own < 1e-3));
}

#[test]
fn a_polished_floor_reflects_a_thing_just_where_it_stands() {
    let mut building = Building::empty();
    building.block_of(material(0.9, 1.0, 0.12), [-3.0, -0.1, -3.0], [3.0, 0.0, 3.0]);
    building.block_of(unlit(RED, None), [0.0, 0.0, -1.1], [0.3, 2.0, -1.0]);
    let picture = photo(&building, "--eye 0,1,2 --target 0,0,0.5 --fov 20 --sky uniform");
    assert_near(at(&picture, 0.6, 0.5), vec3(0.9, 0.0, 0.0), 0.06);
    [0.45, 0.85].into_iter().for_each(|x| assert_near(at(&picture, x, 0.5), Vec3::splat(0.9), 0.06));
}

#[test]
fn thick_glass_shifts_what_is_behind_it_and_frosted_glass_blurs_that() {
    let edge_through = |pane: Option<(Value, f32)>| {
        let mut building = Building::empty();
        building.block_of(unlit(BLACK, None), [0.0, -4.0, -1.1], [5.0, 6.0, -1.0]);
        if let Some((glass, turn)) = pane {
            building.block_of(glass, [-1.5, 0.0, -0.15], [1.5, 2.0, 0.15])["rotation"] =
                json!([0.0, (turn / 2.0).sin(), 0.0, (turn / 2.0).cos()]);
        }
        row(&photo(&building, &format!("{AHEAD} --size 200x200")), 0.5)
    };
    let bright = |row: &[f32]| row.iter().filter(|&&own| own > 0.5).count();
    let [bare, thick, frosted] =
        [None, Some((glass(0.0), 30f32.to_radians())), Some((glass(0.5), 0.0))].map(edge_through);
    // At 30°, 0.3 m of glass moves a ray 58 mm, and a pixel is 7 mm wide at the edge.
    assert!(
        (7..=10).contains(&bright(&bare).abs_diff(bright(&thick))),
        "{} {}",
        bright(&bare),
        bright(&thick)
    );
    assert!(blurred_pixels(&thick) <= 2 && blurred_pixels(&frosted) > 20, "{frosted:?}");
}

#[test]
fn the_sun_s_shadow_softens_with_distance() {
    let penumbra = |height: f32| {
        let mut building = Building::floor(20.0);
        building.block("Canopy", [0.0, height, -10.0], [10.0, height + 0.01, 10.0]);
        let flags = "--eye 0,0.4,0.01 --target 0,0,0 --fov 40 --latitude 0 --time 12:07 --size 200x40";
        blurred_pixels(&row(&photo(&building, flags), 0.5))
    };
    let [near, far] = [0.5, 8.0].map(penumbra);
    assert!(near <= 2 && far > 6, "{near} {far}");
}

#[test]
fn upright_verticals_and_smooth_edges_are_the_same_in_a_photo_and_a_shot() {
    let mut building = Building::empty();
    building.block_of(unlit(BLACK, None), [1.0, -9.0, -0.1], [9.0, 20.0, 0.0]);
    for kind in ["", "--photo"] {
        let brights = |flags: &str| {
            let picture = shot(
                &building,
                "hdr",
                &format!("--eye 0,1,4 --target 0,3,0 --sky uniform --size 200x200 {kind} {flags}"),
            );
            (
                [0.1, 0.9].map(|down| row(&picture, down).iter().sum::<f32>()),
                picture.iter().any(|own| (0.3..0.7).contains(own)),
            )
        };
        let (([top, bottom], is_smooth), (upright, _)) = (brights(""), brights("--upright"));
        assert!(bottom - top > 10.0 && is_smooth, "{kind} {top} {bottom}");
        // The edge is at a tangent of 1 over 4.1, and the picture's side at 0.577.
        assert!(upright.iter().all(|own| (own - 142.25).abs() < 1.0), "{kind} {upright:?}");
    }
}

#[test]
fn a_photo_looks_as_the_window_does_repeats_itself_and_has_no_seams() {
    let view = "--eye 0,1.6,4 --target -3,1,-3 --size 160x90";
    let [live, first, second] =
        ["", "--photo", "--photo"].map(|kind| shot_of_file("course.glb", "png", &format!("{view} {kind}")));
    assert_near(mean(&first), mean(&live), 0.04);
    assert!(first == second);

    let wide =
        photo(&Building::floor(50.0), "--eye 0,1,0 --target 0,0,-0.2 --fov 1 --size 1500x20 --sky overcast");
    assert!(row(&wide, 0.5).windows(2).all(|pair| (pair[0] / pair[1] - 1.0).abs() < 0.03));
}

#[test]
fn a_panorama_is_a_photo_too_and_neither_needs_a_gpu() {
    let (folder, mut building) = (tempfile::tempdir().unwrap(), Building::empty());
    building.block_of(unlit(RED, None), [2.0, 0.0, -1.0], [2.1, 2.0, 1.0]);
    std::fs::write(folder.path().join("model.gltf"), building.bytes()).unwrap();
    let mut shot = command(
        "shot model.gltf --photo --panorama --eye 0,1,0 --target 0,1,-1 --size 128x64 --sky uniform -o all.hdr",
    );
    run(shot.current_dir(folder.path()).env("VK_ICD_FILENAMES", "none").env("VK_DRIVER_FILES", "none"))
        .done();
    let picture = image::open(folder.path().join("all.hdr")).unwrap().into_rgb32f();
    assert_near(at(&picture, 0.75, 0.5), Vec3::X, 0.01);
    assert_near(at(&picture, 0.25, 0.5), Vec3::ONE, 0.01);
    run(&mut command("shot course.glb --viewpoint Nowhere -o none.png"))
        .failed(1, "no viewpoint is called \"Nowhere\"");
}
