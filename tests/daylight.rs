//! The solved light as it is drawn, in rooms whose answers can be worked out by hand.

mod support;

use glam::Vec3;
use image::Rgb32FImage;
use serde_json::{Value, json};
use support::building::Building;
use support::pictures::{assert_near, at, mean, shot};

/// Across the floor and two walls of a room 4 m square, from one corner.
const ACROSS: &str = "--eye -1.7,1.3,1.7 --target 1,1,-1 --fov 100";

/// A glTF material that gives off white light of radiance `emission`.
fn matt(colour: [f32; 3], emission: f32) -> Value {
    json!({
        "pbrMetallicRoughness": {"baseColorFactor": Vec3::from(colour).extend(1.0), "metallicFactor": 0},
        "emissiveFactor": [1, 1, 1], "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": emission}},
    })
}

fn darkest(picture: &Rgb32FImage) -> f32 {
    picture.iter().copied().fold(f32::MAX, f32::min)
}

fn brightest(picture: &Rgb32FImage) -> f32 {
    picture.iter().copied().fold(0.0, f32::max)
}

/// Adds a glTF punctual light that points down.
fn add_lamp(building: &mut Building, at: [f32; 3], light: Value) {
    building.json["extensions"] = json!({"KHR_lights_punctual": {"lights": [light]}});
    let down = [-std::f32::consts::FRAC_1_SQRT_2, 0.0, 0.0, std::f32::consts::FRAC_1_SQRT_2];
    building.root(
        json!({"translation": at, "rotation": down, "extensions": {"KHR_lights_punctual": {"light": 0}}}),
    );
}

#[test]
fn a_closed_box_is_dark_but_for_a_fill_that_is_enough_to_walk_by() {
    let mut building = Building::room(2.0);
    building.block("Ground", [-4.0, -0.1, -4.0], [4.0, 0.0, 4.0]);
    assert!(brightest(&shot(&building, "hdr", &format!("{ACROSS} --sky uniform"))) < 5e-4);
    let by_day = shot(&building, "hdr", ACROSS);
    let (least, most) = (darkest(&by_day), brightest(&by_day));
    assert!(least > 0.001 && most < 0.01, "the sun gets in: {least} to {most}");
    assert!(mean(&shot(&building, "png", ACROSS)).min_element() > 0.3);
}

#[test]
fn a_white_furnace_is_even() {
    let mut building = Building::floor(2.0);
    building.block("Wall", [-2.0, 0.0, -2.0], [2.0, 2.5, -1.9]);
    building.block("Wall", [1.9, 0.0, -2.0], [2.0, 2.5, 2.0]);
    building.block("Roof", [-1.0, 2.5, -2.0], [2.0, 2.6, 1.0]);
    building.table("Table", [0.5, 0.0, -0.5], 0.5, 0.75);
    building.cube("Mug", [0.5, 0.8, -0.5], 0.1);
    // Its triangles are slivers.
    building.block("Batten", [-2.0, 1.6, 0.0], [1.9, 1.66, 0.03]);
    building.json["materials"][0] = matt([1.0; 3], 0.0);
    let picture = shot(&building, "hdr", &format!("{ACROSS} --sky uniform"));
    let uneven = picture.iter().filter(|&&value| (value - 1.0).abs() > 0.06).count();
    assert!(uneven < picture.len() / 100, "{uneven} values are uneven");
    assert_near(mean(&picture), Vec3::ONE, 0.02);
    assert!(darkest(&picture) > 0.7, "{}", darkest(&picture));
}

#[test]
fn a_room_that_glows_has_the_light_of_every_bounce() {
    let mut building = Building::room(2.0);
    building.json["materials"][0] = matt([0.8, 0.5, 0.2], 1.0);
    // The glow over one less the albedo, to which gloss adds a fortieth of what is left.
    let expected = 1.0 / (0.975 * (1.0 - Vec3::new(0.8, 0.5, 0.2)));
    assert_near(
        mean(&shot(&building, "hdr", &format!("{ACROSS} --sky uniform"))) / expected,
        Vec3::ONE,
        0.04,
    );
}

#[test]
fn a_lit_room_does_not_light_its_sealed_neighbour_through_two_centimetres_at_any_angle() {
    for (x, turn) in [(0.0, 0.0f32), (0.055, 0.0), (0.03, 0.3)] {
        let mut building = Building::room(2.0);
        let glowing = building.material(matt([0.5; 3], 50.0));
        building.block("Panel", [1.5, 1.0, -0.5], [1.55, 2.0, 0.5])["mesh"] = glowing.into();
        building.block("Partition", [x - 0.01, 0.0, -2.5], [x + 0.01, 2.6, 2.5])["rotation"] =
            json!(glam::Quat::from_rotation_y(turn));
        add_lamp(&mut building, [0.9, 2.0, 0.0], json!({"type": "point", "intensity": 5000}));
        let side = |x, sky| {
            shot(&building, "hdr", &format!("--eye {x},1.3,0 --target 0,1.3,0 --fov 130 --sky {sky}"))
        };
        let (dark, lit) = (brightest(&side(-1.2, "uniform")), darkest(&side(1.2, "uniform")));
        assert!(
            dark < 1e-3 && lit > 0.1 && brightest(&side(-1.2, "morning")) < 0.01,
            "{x} {turn}: {dark} {lit}"
        );
    }
}

#[test]
fn a_strip_of_wall_between_a_window_and_a_false_ceiling_is_lit_right_into_its_corner() {
    for (side, head) in [(0.417, 2.52), (0.39, 2.53), (0.46, 2.55), (0.43, 2.54)] {
        let mut building = Building::empty();
        let (xs, ys) = ([0.0, side - 0.002, 2.0, 2.5], [0.0, 0.5, head, 3.1]);
        let panels = (0..9).filter(|&i| i != 4).flat_map(|i| {
            let corner = |x: usize, y: usize| Vec3::new(xs[i % 3 + x], ys[i / 3 + y], 0.0);
            [[corner(0, 0), corner(1, 0), corner(1, 1)], [corner(0, 0), corner(1, 1), corner(0, 1)]]
        });
        building.triangles("Wall", &panels.collect::<Vec<_>>(), 0);
        building.block("Side wall", [-0.1, -0.1, -0.1], [side, 3.2, 1.0]);
        building.block("Side wall", [2.4, -0.1, -0.1], [2.6, 3.2, 1.0]);
        building.block("Ceiling", [0.0, 2.6, -0.001], [2.5, 2.66, 1.0]);
        // These seal the void above the ceiling.
        building.block("Roof", [0.0, 3.05, -0.1], [2.5, 3.2, 1.0]);
        building.block("Wall", [0.0, 2.62, 0.9], [2.5, 3.1, 1.0]);
        building.json["materials"][0] = matt([1.0; 3], 0.0);
        let flags = "--unit m --up y --sky uniform --eye 0.8,2.3,0.5 --target 0.5,2.56,0 --fov 40";
        let least = darkest(&shot(&building, "hdr", flags));
        assert!(least > 0.5, "{side} {head}: {least}");
    }
}

#[test]
fn a_wall_lends_its_colour_to_the_floor_and_its_foot_is_in_shade() {
    let mut building = Building::floor(3.0);
    let red = building.material(matt([0.8, 0.0, 0.0], 0.0));
    building.block("Wall", [-3.0, 0.0, -0.2], [3.0, 3.0, 0.0])["mesh"] = red.into();
    let floor = |z| {
        at(
            &shot(&building, "hdr", &format!("--eye 0,1,{z} --target 0,0,{z} --fov 2 --sky uniform")),
            0.5,
            0.5,
        )
    };
    let (near, far) = (floor(0.05), floor(2.8));
    assert!(near.x > 1.35 * near.y && far.x < 1.15 * far.y && near.y < 0.65 * far.y, "{near} {far}");
}

#[test]
fn a_lamp_gives_its_candela_and_a_spot_keeps_to_its_cone() {
    let floor = |light: Value| {
        let mut building = Building::floor(3.0);
        add_lamp(&mut building, [0.0, 2.0, 0.0], light);
        let picture = shot(&building, "hdr", "--eye 0,3,0 --target 0,0,0 --fov 80 --time 0:00");
        (at(&picture, 0.5, 0.5).y, at(&picture, 0.9, 0.5).y)
    };
    // 4,000 cd at 2 m is 1,000 lux, and a unit of radiance is 100 cd/m².
    let expected = 0.5 * 1000.0 / std::f32::consts::PI / 100.0;
    let (below_point, beside_point) = floor(json!({"type": "point", "intensity": 4000}));
    let (below_spot, beside_spot) = floor(
        json!({"type": "spot", "intensity": 4000, "spot": {"innerConeAngle": 0.3, "outerConeAngle": 0.5}}),
    );
    assert!((below_point / expected - 1.0).abs() < 0.06, "{below_point}");
    assert!((beside_point / expected - 0.354).abs() < 0.04, "{beside_point}");
    assert!((below_spot / expected - 1.0).abs() < 0.06 && beside_spot < 0.02, "{below_spot} {beside_spot}");
}

#[test]
fn a_larger_lamp_casts_a_softer_shadow() {
    let [small, large] = [0.02, 0.25].map(|half: f32| {
        let mut building = Building::floor(3.0);
        let globe = matt([1.0; 3], 0.01);
        building.block_of(globe, [-half, 2.0 - half, -half], [half, 2.0 + half, half]);
        add_lamp(&mut building, [0.0, 2.0, 0.0], json!({"type": "point", "intensity": 4000}));
        building.block("Shelf", [0.0, 1.2, -2.0], [2.0, 1.22, 2.0]);
        let picture = shot(&building, "hdr", "--eye 0,1,0 --target 0,0,0 --fov 80 --time 0:00");
        let (lit, shaded) = (at(&picture, 0.05, 0.5).y, at(&picture, 0.95, 0.5).y);
        assert!(lit > 5.0 * shaded, "{lit} {shaded}");
        let shares = (0..96).map(|x| (picture.get_pixel(x, 48)[1] - shaded) / (lit - shaded));
        shares.filter(|share| (0.15..0.85).contains(share)).count()
    });
    assert!(large > 2 * small, "the penumbra is {small} and {large} pixels wide");
}

#[test]
fn polished_metal_shows_its_own_room_and_not_the_sky() {
    let mut building = Building::room(2.0);
    let green = building.material(json!({"pbrMetallicRoughness": {"baseColorFactor": [0, 0, 0, 1], "metallicFactor": 0}, "emissiveFactor": [0, 1, 0]}));
    let steel = building.material(json!({"pbrMetallicRoughness": {"roughnessFactor": 0.12}}));
    building.block("Screen", [-2.0, 0.0, 1.9], [0.0, 2.6, 2.0])["mesh"] = green.into();
    building.block("Splashback", [-1.5, 0.5, -2.0], [1.5, 2.0, -1.95])["mesh"] = steel.into();
    let picture = shot(&building, "hdr", "--eye 0,1.3,0 --target 0,1.3,-2 --fov 30");
    let (left, right) = (at(&picture, 0.2, 0.5), at(&picture, 0.8, 0.5));
    assert!(left.y > 0.7 && left.z < 0.05 && right.y < 0.3 * left.y, "{left} {right}");
}

#[test]
fn the_flags_move_the_sun_and_refuse_what_is_no_time_or_place() {
    let mut building = Building::floor(3.0);
    building.block("Post", [-0.3, 0.0, -0.3], [0.3, 1.5, 0.3]);
    // From above, with north up: the floor to the west, east, north and south.
    let shaded = |flags: &str| {
        let picture = shot(&building, "hdr", &format!("--eye 0,20,0 --target 0,0,0 --fov 12 {flags}"));
        let around = [[0.3, 0.5], [0.7, 0.5], [0.5, 0.3], [0.5, 0.7]].map(|[x, y]| at(&picture, x, y).y);
        (0..4).filter(|&i| around[i] < 0.7 * around.into_iter().fold(0.0, f32::max)).collect::<Vec<_>>()
    };
    assert_eq!(shaded("--time 08:00 --latitude 0"), [0]);
    assert_eq!(shaded("--time 16:30 --date 06-21"), [1]);
    assert_eq!(shaded("--time 12:00"), [2]);
    assert_eq!(shaded("--time 12:00 --latitude -45"), [3]);
    assert_eq!(shaded("--time 12:00 --north 90"), [0]);
    for (flags, cause) in
        [("--time 25:00", "23:59"), ("--date 02-30", "06-21"), ("--latitude 91", "-90 to 90")]
    {
        support::run(&mut support::command(&format!("shot house -o x.png {flags}"))).failed(2, cause);
    }
}
