//! Awkward stairs, what is said when one is stopped, and that the plan's reach agrees with walking.

use glam::Quat;
use serde_json::json;

use super::*;
use crate::catalogue::{Route, read_json};
use crate::sim::reach::Reach;
use crate::sim::{Body, Obstruction};

const FOOT_OF_STAIRS: Vec3 = vec3(0.0, 0.0, 1.0);
const STEPS: usize = 8;

/// A flight between walls that climbs towards -Z from z = 0, under a soffit that is `headroom` above its nosings.
/// Returns it with a point on its landing.
fn flight(rise: f32, going: f32, width: f32, headroom: f32) -> (Building, Vec3) {
    let (mut building, half) = (Building::empty(), width / 2.0);
    building.block("Floor", [-half, -0.2, -4.0], [half, 0.0, 1.5]);
    for i in 1..=STEPS {
        let (top, far) = (rise * i as f32, if i == STEPS { -4.0 } else { -going * i as f32 - 0.02 });
        building.block("Tread", [-half, top - 0.04, far], [half, top, -going * (i - 1) as f32]);
    }
    for x in [-half - 0.1, half] {
        building.block("Wall", [x, 0.0, -4.0], [x + 0.1, 6.0, 1.5]);
    }
    let over = |x: f32, step: f32| vec3(x, rise * (step + 1.0) + headroom, -going * step);
    let [a, b, c, d] = [over(-half, 0.0), over(half, 0.0), over(half, 9.0), over(-half, 9.0)];
    building.triangles("Soffit", &[[a, b, c], [a, c, d]], 0);
    (building, vec3(0.0, rise * STEPS as f32, -3.5))
}

/// In metres with Y up, since a stair alone gives no scale.
fn unscaled(building: &Building) -> Imported {
    let options = ImportOptions { metres_per_unit: Some(1.0), z_up: Some(false), ..ImportOptions::default() };
    import::from_bytes(&building.bytes(), None, &options).unwrap()
}

fn on(building: &Building, body: Body, feet: Vec3) -> Sim {
    let mut sim = visiting(unscaled(building), Standpoint { feet, yaw: 0.0 });
    sim.visitor.set_body(body);
    sim
}

#[test]
fn steep_narrow_and_low_stairs_are_climbed_and_descended() {
    for (rise, going, width, headroom) in
        [(0.2, 0.23, 0.9, 1.7), (0.24, 0.14, 0.6, 1.9), (0.3, 0.2, 0.5, 2.0), (0.28, 0.1, 0.5, 2.4)]
    {
        let (building, landing) = flight(rise, going, width, headroom);
        let mut sim = on(&building, Body::STANDING, FOOT_OF_STAIRS);
        assert!(
            Reach::find(&sim.world, Body::STANDING, FOOT_OF_STAIRS).contains(landing),
            "{rise} by {going}"
        );
        for goal in [landing, FOOT_OF_STAIRS] {
            assert!(sim.walk_to(goal, FRAME), "{rise} by {going}: stuck at {}", sim.visitor.feet());
        }
    }
}

#[test]
fn a_stair_that_ends_a_riser_short_of_its_floor_is_climbed_and_descended() {
    let (mut building, landing) = flight(0.18, 0.26, 0.9, 2.4);
    building.block("Upper floor", [-0.45, landing.y, -4.0], [0.45, landing.y + 0.36, -2.08]);
    let (mut sim, landing) = (on(&building, Body::STANDING, FOOT_OF_STAIRS), landing + Vec3::Y * 0.36);
    assert!(Reach::find(&sim.world, Body::STANDING, FOOT_OF_STAIRS).contains(landing));
    assert!(Reach::find(&sim.world, Body::STANDING, landing).contains(FOOT_OF_STAIRS));
    assert!(sim.walk_to(landing, FRAME) && sim.walk_to(FOOT_OF_STAIRS, FRAME));
}

#[test]
fn a_spiral_stair_is_climbed_between_its_post_and_its_balusters_and_under_its_own_treads() {
    for (radius, degrees, rise) in
        [(0.6, 30.0f32, 0.2), (0.7, 36.0, 0.21), (0.8, 30.0, 0.27), (1.0, 22.5, 0.18)]
    {
        let (mut building, turn) = (Building::floor(2.0), degrees.to_radians());
        building.block("Post", [-0.05, 0.0, -0.05], [0.05, 6.0, 0.05]);
        let at = |out: f32, step: f32, level: usize| {
            (Vec3::X * out).rotate_y(turn * step).with_y(rise * level as f32)
        };
        for i in 1..=18 {
            let (first, last) = (i as f32 - 0.55, i as f32 + 0.55);
            let top = [at(0.0, first, i), at(radius, first, i), at(radius, last, i)];
            building.triangles("Tread", &[top, top.map(|corner| corner - Vec3::Y * 0.04)], 0);
            let foot = at(radius - 0.02, i as f32, i);
            building.block("Baluster", (foot - 0.01).into(), (foot + vec3(0.01, 1.0, 0.01)).into());
        }
        let tread = |i: usize| at(0.6 * radius, i as f32, i);
        let mut sim = on(&building, Body::STANDING, tread(0));
        assert!(Reach::find(&sim.world, Body::STANDING, tread(0)).contains(tread(18)), "{radius}");
        for i in (1..=18).chain((0..18).rev()) {
            assert!(sim.walk_to(tread(i), FRAME), "{radius}: tread {i}, from {}", sim.visitor.feet());
        }
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn the_plan_shades_a_landing_just_when_it_can_be_walked_to(
        rise in 0.15f32..0.36, going in 0.1f32..0.3, headroom in 1.2f32..2.0, turn in 0.0f32..1.6, is_child: bool,
    ) {
        let (mut building, landing) = flight(rise, going, 0.7, headroom);
        building.under(json!({"rotation": Quat::from_rotation_y(turn)}));
        let body = if is_child { Body::CHILD } else { Body::STANDING };
        let [start, landing] = [FOOT_OF_STAIRS, landing].map(|point| point.rotate_y(turn));
        let mut sim = on(&building, body, start);
        let is_shaded = Reach::find(&sim.world, body, start).contains(landing);
        prop_assert_eq!(is_shaded, sim.walk_to(landing, FRAME), "at {}", sim.visitor.feet());
    }
}

#[test]
fn whoever_is_stopped_is_told_by_what() {
    let stopped_by = |body: Body, blocks: &[[[f32; 3]; 2]], tilt: f32| {
        let mut building = Building::floor(4.0);
        for &[min, max] in blocks {
            building.block("Wall", min, max)["rotation"] = json!(Quat::from_rotation_x(tilt.to_radians()));
        }
        let mut sim = on(&building, body, FOOT_OF_STAIRS);
        sim.run(&walking(Vec2::Y), 2.0);
        let told = sim.visitor.obstruction;
        sim.advance(&idle());
        assert_eq!(sim.visitor.obstruction, None);
        told
    };
    let across = |low: f32, high: f32| [[[-4.0, low, -2.0], [4.0, high, 0.0]]];
    let jambs = |half: f32| [[[-4.0, 0.0, -0.1], [-half, 2.6, 0.0]], [[half, 0.0, -0.1], [4.0, 2.6, 0.0]]];
    let ramp = [[[-4.0, -0.001, -3.0], [4.0, 0.001, 3.0]]];
    let (walker, chair) = (Body::STANDING, Body::WHEELCHAIR);
    use Obstruction::*;
    assert!(matches!(stopped_by(walker, &across(0.0, 0.4), 0.0), Some(Step { rise: 0.399..0.401 })));
    assert!(matches!(stopped_by(chair, &across(0.0, 0.03), 0.0), Some(Step { rise: 0.029..0.031 })));
    assert!(matches!(stopped_by(walker, &across(1.3, 2.0), 0.0), Some(Headroom { height: 1.299..1.301 })));
    assert!(matches!(stopped_by(walker, &jambs(0.16), 0.0), Some(Gap { width: 0.315..0.325 })));
    assert!(matches!(stopped_by(chair, &jambs(0.35), 0.0), Some(Gap { width: 0.695..0.705 })));
    assert!(matches!(stopped_by(walker, &ramp, 60.0), Some(Slope { degrees: 59.5..60.5 })));
    assert!(matches!(stopped_by(chair, &ramp, 10.0), Some(Slope { degrees: 9.5..10.5 })));
    assert_eq!(stopped_by(walker, &across(0.0, 2.6), 0.0), None);
}

#[test]
fn each_trouble_is_walked_to_the_end_of_its_route_which_the_plan_shades() {
    for name in
        ["plain", "opening-boxes", "sliding-door", "chinese-names", "cut-outs", "split-level", "lower-stairs"]
    {
        let path = format!("{}/tests/data/troubles/{name}.route.json", env!("CARGO_MANIFEST_DIR"));
        let points: Vec<_> =
            read_json::<Route>(Path::new(&path)).unwrap().points.iter().map(|p| p.as_vec3()).collect();
        let mut sim =
            visiting(course(&format!("troubles/{name}.glb")), Standpoint { feet: points[0], yaw: 0.0 });
        let reach = Reach::find(&sim.world, Body::STANDING, points[0]);
        for point in points {
            assert!(sim.walk_to(point, FRAME) && reach.contains(point), "{name}: {point}");
        }
        assert!(name != "plain" || reach.area().round() == 44.0, "{}", reach.area());
    }
}
