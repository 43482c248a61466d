use serde_json::json;

use super::*;
use crate::math::{heading, horizontal, wrap_angle, yaw_of};
use crate::sim::{Figure, SoundKind};

/// Open treads that climb towards -Z from z = 0, to a landing.
fn stairs(rise: f32, going: f32) -> Building {
    let mut building = Building::floor(10.0);
    for i in 1..=12 {
        let (top, far) = (rise * i as f32, if i == 12 { -9.0 } else { -going * i as f32 });
        building.block("Tread", [-0.5, top - 0.04, far], [0.5, top, going * (1 - i) as f32]);
    }
    building
}

/// A wall across z = 0 with a doorway 0.7 m wide at x = 0, and a door in it.
fn doorway() -> Building {
    let mut building = Building::floor(6.0);
    building.block("Left", [-6.0, 0.0, -0.05], [-0.35, 2.6, 0.05]);
    building.block("Right", [0.35, 0.0, -0.05], [6.0, 2.6, 0.05]);
    building.block("Lintel", [-0.35, 2.0, -0.05], [0.35, 2.6, 0.05]);
    building.block("Leaf", [-0.35, 0.0, -0.02], [0.35, 2.0, 0.02]);
    building
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn nobody_gets_through_a_thin_wall_at_any_frame_rate(
        moves in prop::collection::vec((within(3.0), any_frame(), any::<[bool; 2]>()), 40),
    ) {
        let mut sim = standing(&Building::room(1.5), Vec3::ZERO);
        for (movement, dt, [jog, toggle_flight]) in moves {
            let look = Some(Mouse { look: Vec2::X * movement.y * 0.3, ..Mouse::default() });
            if toggle_flight {
                sim.visitor.toggle_flight();
            }
            sim.advance(&Input { dt, walk: Vec2::new(movement.x, movement.z), rise: movement.y.signum(), jog, mouse: look, ..idle() });
            prop_assert!(horizontal(sim.visitor.feet()).abs().max_element() <= 1.3002, "{}", sim.visitor.feet());
            prop_assert!(sim.visitor.feet().y > -1e-4 && sim.visitor.eye.translation.y < 2.55, "{}", sim.visitor.feet());
        }
    }

    #[test]
    fn stairs_are_climbed_and_descended_without_judder(rise in 0.15f32..0.24, going in 0.2f32..0.3, dt in 0.007f32..0.03) {
        let mut sim = standing(&stairs(rise, going), vec3(0.0, 0.0, 1.0));
        let slope_speed = 1.4 * rise / going;
        for (way, end) in [(1.0, 12.0 * rise), (-1.0, 0.0)] {
            for _ in 0..(4.0 / dt) as usize {
                let before = sim.visitor.eye.translation;
                sim.advance(&Input { dt, ..walking(Vec2::Y * way) });
                let climb = way * (sim.visitor.eye.translation.y - before.y) / dt;
                prop_assert!((-1e-2..1.3 * slope_speed).contains(&climb), "{climb} against {slope_speed}");
                if (-9.0 * going..-5.0 * going).contains(&before.z) {
                    prop_assert!(climb > 0.6 * slope_speed, "{climb} against {slope_speed}");
                }
            }
            prop_assert!((sim.visitor.feet().y - end).abs() < 1e-4);
        }
    }

    #[test]
    fn a_door_opens_away_and_never_slows_or_shoves(dt in any_frame(), jog: bool, side in prop::sample::select(&[-1.0f32, 1.0][..])) {
        let mut sim = standing(&doorway(), vec3(0.0, 0.0, 4.0 * side));
        let mut free = standing(&Building::floor(6.0), sim.visitor.feet());
        let closed = sim.pose_of("Leaf");
        while sim.visitor.feet().z * side > -0.3 {
            let input = Input { dt, jog, ..walking(Vec2::Y * side) };
            sim.advance(&input);
            free.advance(&input);
            prop_assert_eq!(sim.visitor.feet(), free.visitor.feet());
        }
        prop_assert!(sim.pose_of("Leaf").translation.z * side < -0.3);
        sim.run(&walking(Vec2::Y * side), 3.0);
        prop_assert_eq!(sim.pose_of("Leaf"), closed);
    }
}

#[test]
fn speed_is_the_same_at_any_frame_rate_and_every_frame_moves_evenly() {
    for (jog, speed) in [(false, 1.4), (true, 3.0)] {
        for rate in [7.0, 50.0, 144.0, 500.0] {
            let mut sim = standing(&Building::floor(20.0), Vec3::ZERO);
            let input = Input { dt: 1.0 / rate, jog, ..walking(Vec2::ONE) };
            sim.run(&input, 1.0);
            for _ in 0..10 {
                let before = sim.visitor.eye.translation;
                sim.advance(&input);
                assert!((sim.visitor.eye.translation.distance(before) * rate - speed).abs() < 0.01);
            }
        }
    }
}

#[test]
fn a_wall_is_slid_along_and_its_skirting_is_not_climbed() {
    let mut building = Building::floor(10.0);
    for i in -10..10 {
        building.block("Wall", [i as f32, 0.0, -0.3], [i as f32 + 1.0, 2.6, -0.2]);
    }
    building.block("Skirting", [-10.0, 0.0, -0.2], [10.0, 0.12, -0.17]);
    let mut sim = standing(&building, Vec3::ZERO);
    sim.run(&walking(Vec2::ONE), 4.0);
    assert_near(sim.visitor.feet(), vec3(4.0 * 1.4 * 0.5f32.sqrt() - 0.05, 0.0, 0.0), 0.05);
}

#[test]
fn a_step_and_a_gap_are_crossed_but_a_ledge_and_a_steep_slope_are_not() {
    let arrives = |add: &dyn Fn(&mut Building)| {
        let mut building = Building::empty();
        building.block("Floor", [-3.0, -0.2, 0.0], [3.0, 0.0, 3.0]);
        add(&mut building);
        let mut sim = standing(&building, vec3(0.0, 0.0, 1.0));
        sim.run(&walking(Vec2::Y), 2.0);
        sim.visitor.feet().z < -1.0
    };
    let slab = |gap: f32, top: f32| {
        move |b: &mut Building| _ = b.block("Slab", [-3.0, -0.2, -5.0], [3.0, top, -gap])
    };
    let slope = |degrees: f32| {
        move |b: &mut Building| {
            b.block("Slope", [-3.0, -0.01, -8.0], [3.0, 0.01, 8.0])["rotation"] =
                json!(glam::Quat::from_rotation_x(degrees.to_radians()));
        }
    };
    assert!(arrives(&slab(0.0, 0.25)) && arrives(&slab(0.15, 0.0)) && arrives(&slope(35.0)));
    assert!(!arrives(&slab(0.0, 0.27)) && !arrives(&slope(60.0)));
}

#[test]
fn the_head_ducks_under_a_low_beam() {
    let mut building = Building::floor(5.0);
    building.block("Beam", [-5.0, 1.6, -0.5], [5.0, 2.0, 0.0]);
    let mut sim = standing(&building, vec3(0.0, 0.0, 2.0));
    for _ in 0..240 {
        sim.advance(&walking(Vec2::Y));
        let eye = sim.visitor.eye.translation;
        assert!(!(-0.55..0.05).contains(&eye.z) || eye.y < 1.54, "{eye}");
    }
    assert_near(sim.visitor.eye.translation, sim.visitor.feet() + Vec3::Y * 1.65, 0.01);
    assert!(sim.visitor.feet().z < -3.0);
}

#[test]
fn a_fall_off_the_world_ends_on_the_last_safe_floor() {
    let mut sim = standing(&Building::floor(3.0), vec3(1.0, 0.0, 2.0));
    sim.run(&walking(Vec2::Y), 4.0);
    assert!(sim.visitor.feet().y < -0.1);
    sim.run(&idle(), 2.0);
    assert_near(sim.visitor.feet(), vec3(1.0, 0.0, -2.6), 0.05);
}

#[test]
fn a_start_inside_furniture_or_over_nothing_is_no_trap() {
    let mut building = Building::floor(3.0);
    building.cube("Crate", [0.0, 0.5, 0.0], 1.0);
    let mut sim = standing(&building, Vec3::ZERO);
    sim.run(&idle(), 1.0);
    assert_eq!(sim.visitor.feet(), Vec3::ZERO);
    sim.run(&walking(Vec2::Y), 1.5);
    assert!(sim.visitor.feet().z < -1.5, "{}", sim.visitor.feet());

    let mut sim = standing(&building, vec3(20.0, 0.0, 0.0));
    sim.run(&idle(), 2.0);
    assert_near(sim.visitor.feet(), sim.world.scene.building.start.feet, 1e-4);
}

#[test]
fn the_figure_faces_the_way_it_moves_and_keeps_a_foot_on_the_ground() {
    let figure = import::from_bytes(crate::catalogue::FIGURE, None, &ImportOptions::default()).unwrap().model;
    let [hips, left, right] =
        ["Hips", "Left foot", "Right foot"].map(|name| figure.object_named(name).unwrap());
    let ankle = figure.objects[left].authored_pose.translation.y;
    let figure = Figure::new(figure).unwrap();
    let mut sim = standing(&Building::floor(20.0), Vec3::ZERO);
    sim.visitor.toggle_view();
    sim.advance(&idle());
    sim.run(&walking(Vec2::X), 1.0);
    let mut strides = Vec::new();
    for _ in 0..70 {
        sim.advance(&walking(Vec2::X));
        let poses = figure.poses(&sim.visitor.gait, &crate::sim::Body::STANDING);
        assert!(wrap_angle(heading(poses[hips].rotation) - yaw_of(Vec3::X)).abs() < 0.1);
        assert!((poses[left].translation.y.min(poses[right].translation.y) - ankle).abs() < 1e-4);
        strides.push(poses[left].translation.x - poses[right].translation.x);
    }
    assert!(strides.iter().any(|&stride| stride > 0.5) && strides.iter().any(|&stride| stride < -0.5));

    sim.run(&idle(), 2.0);
    let before = figure.poses(&sim.visitor.gait, &crate::sim::Body::STANDING);
    sim.run(&idle(), 1.0);
    assert_ne!(figure.poses(&sim.visitor.gait, &crate::sim::Body::STANDING), before, "it breathes");
}

#[test]
fn the_house_tour_arrives_at_slow_and_fast_frame_rates_and_disturbs_nothing() {
    let tour = Source::new(Path::new("house"), ImportOptions::default()).tour().unwrap().unwrap();
    for rate in [8.0, 144.0] {
        let mut sim = built_in("house");
        for point in &tour.points {
            assert!(
                sim.walk_to(point.as_vec3(), 1.0 / rate),
                "stuck at {} before {point}",
                sim.visitor.feet()
            );
        }
        let mut objects = sim.world.scene.objects().enumerate();
        assert!(
            objects
                .all(|(i, object)| !object.is_movable() || sim.world.drawn_pose(i) == object.authored_pose)
        );
    }
}

#[test]
fn steps_and_doors_are_heard_where_they_happen() {
    let mut sim = standing(&doorway(), vec3(0.0, 0.0, 4.0));
    let mut heard = Vec::new();
    for frame in 0..480 {
        sim.advance(&walking(if frame < 360 { Vec2::Y } else { Vec2::ZERO }));
        heard.extend(
            sim.sounds
                .iter()
                .map(|sound| (sound.kind, horizontal(sound.position - sim.visitor.feet()).length())),
        );
    }
    let (steps, doors): (Vec<_>, Vec<_>) = heard.into_iter().partition(|(kind, _)| *kind == SoundKind::Step);
    assert!(
        (11..=13).contains(&steps.len()) && steps.iter().all(|(_, distance)| *distance == 0.0),
        "{steps:?}"
    );
    assert!(
        matches!(doors[..], [(SoundKind::DoorOpens, 1.6..1.8), (SoundKind::DoorShuts, 3.0..4.5)]),
        "{doors:?}"
    );
}

#[test]
fn a_steep_spiral_stair_with_open_risers_is_climbed_and_descended() {
    let (mut building, turn) = (Building::floor(4.0), 27f32.to_radians());
    building.block("Post", [-0.06, 0.0, -0.06], [0.06, 3.6, 0.06]);
    let tread = |i: usize| Vec3::X.rotate_y(turn * i as f32) * 0.47 + Vec3::Y * 0.22 * i as f32;
    for i in 1..=14 {
        let (centre, half) = (tread(i) - Vec3::Y * 0.02, vec3(0.4, 0.02, 0.14));
        building.block("Tread", (centre - half).into(), (centre + half).into())["rotation"] =
            serde_json::json!(glam::Quat::from_rotation_y(turn * i as f32));
    }
    let mut sim = standing(&building, tread(0));
    for i in (1..=14).chain((0..14).rev()) {
        assert!(sim.walk_to(tread(i), FRAME), "tread {i}, from {}", sim.visitor.feet());
    }
}

#[test]
fn a_narrow_doorway_with_a_threshold_is_passed_when_aimed_at_loosely() {
    let mut building = Building::floor(5.0);
    building.block("Wall", [-5.0, 0.0, -0.01], [-0.325, 2.6, 0.01]);
    building.block("Wall", [0.325, 0.0, -0.01], [5.0, 2.6, 0.01]);
    building.block("Threshold", [-0.325, 0.0, -0.05], [0.325, 0.04, 0.05]);
    for x in [-0.25, 0.0, 0.25] {
        let mut sim = standing(&building, vec3(x, 0.0, 1.0));
        sim.run(&walking(Vec2::Y), 2.5);
        assert!(sim.visitor.feet().z < -1.0, "{}", sim.visitor.feet());
    }
}

#[test]
fn a_thin_thing_is_stepped_through_but_not_a_thick_one_or_one_with_no_floor_behind() {
    for (thickness, floor_reaches, passes) in [(0.05, 5.0, true), (0.8, 5.0, false), (0.05, 1.05, false)] {
        let mut building = Building::floor(floor_reaches);
        building.block("Wall", [-1.0, 0.0, -1.0 - thickness], [1.0, 2.6, -1.0]);
        let mut sim = standing(&building, Vec3::ZERO);
        sim.run(&walking(Vec2::Y), 1.5);
        assert_eq!(sim.visitor.could_step_through, passes);
        sim.actor().step_through();
        sim.advance(&idle());
        assert_eq!(sim.visitor.feet().z < -1.2, passes, "{}", sim.visitor.feet());
    }
}
