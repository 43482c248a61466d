use super::*;
use crate::sim::Body;
use crate::sim::reach::{Obstacle, Reach};

const HALL: Vec3 = vec3(-3.0, 0.0, 3.0);
const BACK_ROOM: Vec3 = vec3(-4.0, 0.0, -4.0);
const UPPER_FLOOR: Vec3 = vec3(0.0, 2.85, -4.0);

fn reach(imported: Imported, body: Body, start: Vec3) -> Reach {
    Reach::find(&world_of(imported), body, start)
}

/// Two rooms, with a doorway this wide in the middle of a thin wall, and turned by any angle.
fn two_rooms(width: f32, turn: f32) -> Building {
    let mut building = Building::room(2.5);
    building.block("Wall", [-2.5, 0.0, -0.01], [-width / 2.0, 2.6, 0.01]);
    building.block("Wall", [width / 2.0, 0.0, -0.01], [2.5, 2.6, 0.01]);
    building.under(serde_json::json!({"rotation": glam::Quat::from_rotation_y(turn)}));
    building
}

#[test]
fn a_wheelchair_reaches_the_courses_hall_alone_and_the_others_all_of_it() {
    for body in *Body::ALL {
        let reach = reach(course("course.glb"), body, Vec3::Z * 3.0);
        let walks = body != Body::WHEELCHAIR;
        assert_eq!(
            [HALL, BACK_ROOM, UPPER_FLOOR].map(|point| reach.contains(point)),
            [true, walks, walks],
            "{body:?}"
        );
        let stops = |at: Vec3, obstacle: Obstacle| {
            reach.barriers.iter().any(|barrier| {
                let size = |obstacle| match obstacle {
                    Obstacle::Gap { width } => width,
                    Obstacle::Step { rise } => -rise,
                };
                barrier.ends[0].midpoint(barrier.ends[1]).distance(at) < 0.4
                    && (size(barrier.obstacle) - size(obstacle)).abs() < 0.002
            })
        };
        let [doorway, stair] = [Obstacle::Gap { width: 0.7 }, Obstacle::Step { rise: 0.19 }];
        let found = [
            stops(vec3(-4.0, 0.0, -2.0), doorway),
            stops(vec3(2.0, 0.0, -2.0), doorway),
            stops(vec3(5.0, 0.1, 1.6), stair),
        ];
        assert_eq!(found, [!walks; 3], "{:?}", reach.barriers);
    }
}

proptest! {
    #![proptest_config(seeded(10))]

    #[test]
    fn a_centimetre_either_way_decides_a_doorway_for_the_shading_and_for_the_wheels(turn in 0.0f32..1.6, is_wider in any::<bool>()) {
        let building = two_rooms(if is_wider { 0.81 } else { 0.79 }, turn);
        let [start, beyond] = [1.5, -1.5].map(|z| (Vec3::Z * z).rotate_y(turn));
        prop_assert_eq!(reach(imported(&building), Body::WHEELCHAIR, start).contains(beyond), is_wider);
        let mut sim = standing(&building, start);
        sim.visitor.set_body(Body::WHEELCHAIR);
        prop_assert_eq!(sim.walk_to(beyond, FRAME), is_wider);
    }
}

#[test]
fn a_wheelchair_takes_a_ramp_of_one_in_twelve_but_no_steeper_one_and_no_threshold() {
    let with_ramp = |run: f32| {
        let mut building = Building::room(4.0);
        building.block("Landing", [-4.0, 0.0, -4.0], [4.0, 0.2, -1.0]);
        let [a, b, c, d] = [
            vec3(-1.0, 0.0, run - 1.0),
            vec3(1.0, 0.0, run - 1.0),
            vec3(1.0, 0.2, -1.0),
            vec3(-1.0, 0.2, -1.0),
        ];
        building.triangles("Ramp", &[[a, b, c], [a, c, d]], 0);
        (building, 0.2)
    };
    let with_threshold = |height: f32| {
        let mut building = Building::room(4.0);
        building.block("Threshold", [-4.0, 0.0, -0.05], [4.0, height, 0.05]);
        (building, 0.0)
    };
    for ((building, height), gets_there) in [
        (with_ramp(2.4), true),
        (with_ramp(1.2), false),
        (with_threshold(0.012), true),
        (with_threshold(0.03), false),
    ] {
        let (start, goal) = (Vec3::Z * 3.0, vec3(0.0, height, -2.5));
        assert_eq!(
            reach(imported(&building), Body::WHEELCHAIR, start).contains(goal),
            gets_there,
            "{height}"
        );
        let mut sim = standing(&building, start);
        sim.visitor.set_body(Body::WHEELCHAIR);
        assert_eq!(sim.walk_to(goal, FRAME), gets_there, "{height}");
    }
}

#[test]
fn a_doorway_that_is_too_narrow_is_marked_as_such_whatever_step_is_in_it_or_beside_it() {
    let threshold = [[-0.5, 0.0, -0.06], [0.5, 0.02, 0.06]];
    let higher_floor = [[-2.5, 0.0, -2.5], [2.5, 0.15, 0.0]];
    let platform_beside = [[0.45, 0.0, 0.01], [2.5, 0.1, 1.2]];
    for (width, [min, max], gaps, steps) in [
        (0.7, threshold, 1, 0),
        (0.7, higher_floor, 1, 0),
        (0.7, platform_beside, 1, 1),
        (0.95, threshold, 0, 1),
    ] {
        let mut building = two_rooms(width, 0.0);
        building.block("Slab", min, max);
        let barriers = reach(imported(&building), Body::WHEELCHAIR, vec3(-1.0, 0.0, 1.5)).barriers;
        let is_doorway =
            |obstacle| matches!(obstacle, Obstacle::Gap { width: found } if (found - width).abs() < 0.005);
        let found = barriers.iter().filter(|barrier| is_doorway(barrier.obstacle)).count();
        assert_eq!((found, barriers.len() - found), (gaps, steps), "{width} {max:?} {barriers:?}");
    }
}

#[test]
fn furniture_in_a_doorway_shuts_it_until_it_is_hidden() {
    let mut building = two_rooms(1.0, 0.0);
    building.cube("Chest", [0.0, 0.35, 0.0], 0.7);
    let mut world = world_of(imported(&building));
    for is_hidden in [false, true] {
        world.set_hidden(0, is_hidden);
        assert_eq!(Reach::find(&world, Body::WHEELCHAIR, Vec3::Z * 1.5).contains(Vec3::Z * -1.5), is_hidden);
    }
}

#[test]
fn each_body_has_its_own_eye_height_at_the_desk_and_in_the_headset() {
    for body in *Body::ALL {
        let mut sim = standing(&Building::room(3.0), Vec3::ZERO);
        sim.visitor.set_body(body);
        sim.run(&idle(), 1.5);
        assert_near(sim.visitor.eye.translation, Vec3::Y * body.eye_height, 0.001);
        // Someone who stands is as tall as they are, unless they say that they sit.
        let mut wearer = HeadsetUser::new(sim);
        assert_near(
            wearer.sim.visitor.eye.translation,
            Vec3::Y * if body == Body::STANDING { 1.6 } else { body.eye_height },
            0.001,
        );
        wearer.preferences = Preferences { is_seated: true, ..Preferences::default() };
        wearer.run(0.5);
        assert_near(wearer.sim.visitor.eye.translation, Vec3::Y * body.eye_height, 0.001);
        assert_eq!(wearer.sim.visitor.comfort_fade().fade, 0.0);
    }
}
