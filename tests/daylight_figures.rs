//! `daylight`: factors against Radiance's, and hours of sun against cases worked by hand.

mod support;

use std::fs;

use serde_json::{Value, json};
use support::building::Building;
use support::{command, data, run};

const COTTAGE: &str = "troubles/plain.glb --points daylight/cottage-factors.json";

fn daylight(words: &str) -> Value {
    run(command(&format!("daylight {words}")).env("VK_ICD_FILENAMES", "none")).done().json()
}

fn factors(figures: &Value) -> Vec<f64> {
    figures["daylight_factor"].as_array().unwrap().iter().map(|factor| factor.as_f64().unwrap()).collect()
}

#[test]
fn the_cottages_factors_are_radiances_and_follow_the_glazing() {
    let radiance = factors(
        &serde_json::from_slice(&fs::read(data().join("daylight/cottage-factors.json")).unwrap()).unwrap(),
    );
    // Its panes have two faces, and each passes 0.8.
    for (glazing, share) in [("", 1.0), ("--transmittance 0.32", 0.5)] {
        let ours = daylight(&format!("{COTTAGE} {glazing}"));
        let errors = factors(&ours)
            .into_iter()
            .zip(&radiance)
            .map(|(ours, theirs)| (ours / share - theirs).abs() / theirs.max(0.2));
        let mut errors = Vec::from_iter(errors);
        errors.sort_by(f64::total_cmp);
        assert!(errors[errors.len() / 2] < 0.03 && errors[errors.len() - 1] < 0.08, "{errors:?}");
        let assumptions = ours["assumptions"].to_string();
        assert!(
            assumptions.contains("no certificate") && assumptions.contains("passes 32%") == (share < 1.0)
        );
    }
}

/// At the equator at an equinox, the sun crosses from due east to due west through the zenith, at 15° an hour.
#[test]
fn sun_hours_under_a_rooflight_are_the_angle_that_it_spans() {
    let (mut building, folder) = (Building::floor(2.2), tempfile::tempdir().unwrap());
    for side in [-1.0f32, 1.0] {
        let across =
            |inner: f32, outer: f32| [(side * inner).min(side * outer), (side * inner).max(side * outer)];
        let ([low, high], [near, far]) = (across(2.0, 2.2), across(1.0, 2.2));
        building.block("Wall", [low, 0.0, -2.2], [high, 2.85, 2.2]);
        building.block("Wall", [-2.0, 0.0, low], [2.0, 2.85, high]);
        building.block("Roof", [near, 2.85, -2.2], [far, 2.86, 2.2]);
    }
    let glass = json!({"alphaMode": "BLEND", "pbrMetallicRoughness": {"baseColorFactor": [1, 1, 1, 0.1]}});
    building.block_of(glass, [-1.0, 2.85, -2.2], [1.0, 2.86, 2.2]);
    let model = folder.path().join("studio.gltf");
    fs::write(&model, building.bytes()).unwrap();
    let hours = |sun: &str| {
        let room = &daylight(&format!("{} --unit m {sun}", model.display()))["rooms"][0];
        ["sun_hours", "sun_hours_mean"].map(|key| room[key].as_f64().unwrap())
    };

    // The rooflight is 2 m wide and 2 m above the plane, whose outermost points are 1.8 m from the middle.
    let hours_to = |aside: f64| (aside / 2.0).atan().to_degrees() / 15.0;
    let mean =
        (0..10).map(|i| 0.4 * f64::from(i) - 1.8).map(|x| hours_to(1.0 - x) + hours_to(1.0 + x)).sum::<f64>()
            / 10.0;
    let [any, found_mean] = hours("--latitude 0 --date 2026-03-20");
    assert!(
        (any - 2.0 * hours_to(2.8)).abs() < 0.15 && (found_mean - mean).abs() < 0.05,
        "{any} {found_mean} {mean}"
    );
    // At 60° north in midwinter it climbs to 6.6°, and the plane would need 28°.
    assert_eq!(hours("--latitude 60 --date 12-21"), [0.0; 2]);
}

#[test]
fn a_window_has_sun_only_if_it_faces_the_sun() {
    let hours = |north: u32| {
        daylight(&format!("troubles/plain.glb --latitude 52 --date 12-21 --north {north}"))["rooms"][0]["sun_hours"].as_f64().unwrap()
    };
    // The day is 7.5 hours long, and the sun is never more than 50° from the south.
    assert!((7.0..7.7).contains(&hours(0)));
    assert_eq!(hours(180), 0.0);
}
