use glam::Quat;

use super::*;
use crate::math::{forward, horizontal};
use crate::sim::input::LEFT;
use crate::sim::{Haptic, MOUSE};

const LANTERN: Vec3 = vec3(0.3, 10.0, -3.0);
const HAND: Vec3 = vec3(0.2, 10.2, 0.0);

/// A floating, tilted cube with nothing near it, and a wearer pointing at it.
fn in_free_space(at: Vec3) -> HeadsetUser {
    let mut building = Building::floor(1.0);
    let lantern = building.thing("Lantern", LANTERN.into(), &[[[-0.2, -0.3, -0.1], [0.4, 0.3, 0.5]]]);
    lantern["extras"]["floats"] = true.into();
    lantern["rotation"] = serde_json::json!(Quat::from_rotation_z(0.2));
    let mut wearer = HeadsetUser::new(standing(&building, Vec3::ZERO));
    wearer.point(HAND, LANTERN + at);
    wearer
}

fn furnished() -> HeadsetUser {
    let mut building = Building::room(2.5);
    building.table("Table", [0.0, 0.0, -1.5], 0.5, 0.75);
    building.cube("Mug", [0.2, 0.8, -1.3], 0.1);
    building.table("Stool", [1.5, 0.0, -1.0], 0.2, 0.45);
    HeadsetUser::new(standing(&building, Vec3::ZERO))
}

fn grabbed_point(wearer: &HeadsetUser) -> (Vec3, f32) {
    let dragger = &wearer.sim.visitor.draggers[RIGHT];
    let (pose, distance) = (dragger.pointer.unwrap().pose, dragger.pick.unwrap().distance.unwrap());
    (pose.translation + forward(&pose) * distance, distance)
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn a_drag_keeps_its_distance_offset_and_orientation_with_no_lag(
        at in within(0.08),
        moves in prop::collection::vec((within(1.0), within(3.0)), 20),
    ) {
        let mut wearer = in_free_space(at);
        let (home, (hit, distance)) = (wearer.sim.pose_of("Lantern"), grabbed_point(&wearer));
        wearer.with(RIGHT, |hand| hand.trigger = true);
        prop_assert_eq!(wearer.sim.pose_of("Lantern"), home);
        for (shift, turn) in moves {
            let pointer = Pose::new(HAND + shift, turn);
            wearer.place(RIGHT, pointer);
            let pose = wearer.sim.pose_of("Lantern");
            assert_near(pose.translation, pointer.translation + forward(&pointer) * distance - (hit - home.translation), 1e-4);
            prop_assert!(pose.rotation.abs_diff_eq(home.rotation, 1e-6));
        }
    }

    #[test]
    fn the_arcball_keeps_the_centre_still_and_the_grabbed_point_under_the_ray(
        at in within(0.08),
        moves in prop::collection::vec(within(0.14), 20),
    ) {
        let mut wearer = in_free_space(at);
        let (home, (hit, _)) = (wearer.sim.pose_of("Lantern"), grabbed_point(&wearer));
        let (pivot, grabbed) = (vec3(0.1, 0.0, 0.2), home.inverse_transform_point(hit));
        let centre = home.transform_point(pivot);
        wearer.with(RIGHT, |hand| hand.grip = true);
        for aim in moves {
            let before = wearer.sim.pose_of("Lantern");
            wearer.point(HAND, centre + aim);
            let pose = wearer.sim.pose_of("Lantern");
            assert_near(pose.transform_point(pivot), centre, 1e-4);
            assert_near((pose.transform_point(grabbed) - HAND).reject_from(centre + aim - HAND), Vec3::ZERO, 1e-4);
            // The shortest arc has no twist about the grabbed point.
            let axis = (pose.rotation * before.rotation.inverse()).xyz();
            prop_assert!(axis.dot(before.transform_point(grabbed) - centre).abs() < 1e-4);
        }
    }

    #[test]
    fn the_arcball_is_continuous_off_the_sphere_and_from_its_far_side(way in within(1.0), far_side: bool) {
        let mut building = Building::floor(1.0);
        // Open towards the hand, so that its back can be grabbed.
        let back = [[-0.3, -0.3, -0.3], [0.3, 0.3, -0.25]];
        let front = [[-0.3, if far_side { 0.25 } else { -0.3 }, 0.25], [0.3, 0.3, 0.3]];
        building.thing("Lantern", LANTERN.into(), &[back, front])["extras"]["floats"] = true.into();
        let mut wearer = HeadsetUser::new(standing(&building, Vec3::ZERO));
        wearer.point(HAND, LANTERN + Vec3::X * 0.05);
        wearer.with(RIGHT, |hand| hand.grip = true);
        let mut furthest = 0.0f32;
        for i in 0..=400 {
            let before = wearer.sim.pose_of("Lantern").rotation;
            let out = 0.004 * (200 - (i - 200i32).abs()) as f32;
            wearer.point(HAND, LANTERN + Vec3::X * 0.05 + way.with_z(0.0).normalize_or(Vec3::X) * out);
            let rotation = wearer.sim.pose_of("Lantern").rotation;
            prop_assert!(rotation.angle_between(before) < 0.2);
            furthest = furthest.max(rotation.angle_between(Quat::IDENTITY));
        }
        prop_assert!(furthest > 1.2 && wearer.sim.pose_of("Lantern").rotation.angle_between(Quat::IDENTITY) < 0.01);
    }

    #[test]
    fn a_stool_turned_where_it_stands_rises_just_enough(moves in prop::collection::vec(within(0.3), 8)) {
        let mut wearer = furnished();
        let (from, centre) = (vec3(0.3, 1.2, 0.0), vec3(1.5, 0.225, -1.0));
        wearer.point(from, vec3(1.45, 0.45, -0.9));
        wearer.with(RIGHT, |hand| hand.grip = true);
        for aim in moves {
            wearer.point(from, centre + aim);
            let risen = wearer.sim.pose_of("Stool").transform_point(Vec3::Y * 0.225) - centre;
            let clearance = wearer.sim.bounds_of("Stool").mins.y;
            prop_assert!(horizontal(risen).length() < 1e-3 && risen.y > -1e-3, "{risen}");
            prop_assert!(clearance > -0.002 && (clearance < 0.002 || risen.y < 1e-3), "{clearance} {risen}");
        }
    }

    #[test]
    fn what_is_held_stays_in_the_room_however_it_is_flung_and_then_settles(
        moves in prop::collection::vec((within(3.5), within(3.0)), 12),
    ) {
        let mut wearer = furnished();
        wearer.place(RIGHT, Pose::translation(1.5, 0.47, -1.0));
        wearer.with(RIGHT, |hand| hand.grip = true);
        let is_in_room = |bounds: Aabb| bounds.mins.cmpgt(vec3(-2.503, -0.003, -2.503)).all() && bounds.maxs.cmplt(vec3(2.503, 2.603, 2.503)).all();
        for (to, turn) in moves {
            wearer.place(RIGHT, Pose::new(to + Vec3::Y, turn));
            prop_assert!(is_in_room(wearer.sim.bounds_of("Stool")), "{:?}", wearer.sim.bounds_of("Stool"));
            prop_assert_eq!((wearer.sim.visitor.feet(), wearer.held(RIGHT)), (Vec3::ZERO, Some("Stool")));
        }
        wearer.with(RIGHT, |hand| hand.grip = false);
        wearer.run(8.0);
        let settled = wearer.sim.pose_of("Stool");
        wearer.run(0.5);
        prop_assert_eq!((wearer.sim.pose_of("Stool"), wearer.sim.visitor.feet()), (settled, Vec3::ZERO));
        prop_assert!(is_in_room(wearer.sim.bounds_of("Stool")), "{:?}", wearer.sim.bounds_of("Stool"));
    }
}

#[test]
fn a_held_thing_slides_along_the_floor_and_a_wall_in_the_same_frame() {
    let mut wearer = furnished();
    let hand = Pose::translation(1.5, 0.47, -1.0);
    wearer.place(RIGHT, hand);
    wearer.with(RIGHT, |hand| hand.grip = true);
    wearer.place(RIGHT, hand.append_translation(vec3(-2.0, -0.4, 2.5)));
    assert_near(wearer.sim.pose_of("Stool").translation, vec3(-0.5, 0.0, 1.5), 1e-3);
    wearer.place(RIGHT, hand.append_translation(vec3(-3.0, 0.5, 5.0)));
    assert_near(wearer.sim.pose_of("Stool").translation, vec3(-1.5, 0.5, 2.3), 1e-3);
}

#[test]
fn walls_block_the_ray_and_the_hand() {
    let mut building = Building::floor(5.0);
    building.block("Wall", [-2.0, 0.0, -0.62], [2.0, 2.6, -0.6]);
    building.cube("Crate", [0.0, 1.0, -1.0], 0.5);
    let mut wearer = HeadsetUser::new(standing(&building, Vec3::ZERO));
    for z in [-0.2, -0.56, -0.7] {
        wearer.place(RIGHT, Pose::translation(0.0, 1.0, z));
        assert_eq!(wearer.sim.visitor.draggers[RIGHT].hovered(), None);
        wearer.with(RIGHT, |hand| (hand.trigger, hand.grip) = (true, true));
        assert_eq!(wearer.held(RIGHT), None);
        wearer.with(RIGHT, |hand| (hand.trigger, hand.grip) = (false, false));
    }
}

#[test]
fn what_stands_on_a_table_goes_with_it_and_every_cancel_puts_both_back() {
    let cancels: [fn(&mut HeadsetUser); 4] = [
        |wearer| wearer.sim.advance(&Input { cancel: true, headset: Some(wearer.tracking), ..idle() }),
        |wearer| wearer.tracking.hands[RIGHT] = None,
        |wearer| wearer.tracking.head = None,
        |wearer| wearer.sim.advance(&idle()),
    ];
    for cancel in cancels {
        let mut wearer = furnished();
        let homes = ["Table", "Mug"].map(|name| wearer.sim.pose_of(name));
        let (from, at, shift) = (vec3(0.2, 1.3, 0.0), vec3(-0.2, 0.75, -1.4), vec3(-0.5, 0.4, 0.2));
        wearer.point(from, at);
        assert_eq!(wearer.sim.visitor.draggers[RIGHT].haptic, Some(Haptic::Hover));
        wearer.with(RIGHT, |hand| hand.trigger = true);
        assert_eq!(wearer.sim.visitor.draggers[RIGHT].haptic, Some(Haptic::Grab));
        wearer.point(from + shift, at + shift);
        assert_near(wearer.sim.pose_of("Mug").translation, homes[1].translation + shift, 1e-4);
        cancel(&mut wearer);
        wearer.run(1.0);
        assert_eq!(
            (["Table", "Mug"].map(|name| wearer.sim.pose_of(name)), wearer.held(RIGHT)),
            (homes, None)
        );
    }
}

#[test]
fn each_hand_holds_its_own_thing_and_a_throw_carries_the_hands_speed() {
    let mut wearer = furnished();
    for (side, at) in [(LEFT, vec3(1.5, 0.47, -1.0)), (RIGHT, vec3(0.2, 0.8, -1.3))] {
        wearer.place(side, Pose::from_translation(at));
        wearer.with(side, |hand| hand.grip = true);
    }
    assert_eq!([wearer.held(LEFT), wearer.held(RIGHT)], [Some("Stool"), Some("Mug")]);
    let velocity = vec3(0.0, 2.0, 3.0);
    for i in 1..=12 {
        wearer.place(RIGHT, Pose::from_translation(vec3(0.2, 0.8, -1.3) + velocity * FRAME * i as f32));
    }
    wearer.with(RIGHT, |hand| hand.grip = false);
    wearer.run(0.1);
    let before = wearer.sim.pose_of("Mug").translation;
    wearer.run(0.1);
    assert_near(horizontal(wearer.sim.pose_of("Mug").translation - before), horizontal(velocity) * 0.1, 0.01);
    wearer.run(5.0);
    assert!(wearer.sim.bounds_of("Mug").mins.y.abs() < 0.002);
}

#[test]
fn nobody_can_lift_themselves_on_what_they_hold() {
    let mut building = Building::floor(5.0);
    building.thing("Pallet", [0.0; 3], &[[[-0.6, 0.0, -0.6], [0.6, 0.15, 0.6]]]);
    let mut sim = standing(&building, Vec3::Y * 0.15);
    sim.advance(&looking_by(Vec2::NEG_Y * 1.4));
    for _ in 0..120 {
        let mouse = Mouse { left: true, wheel: -0.2, ..Mouse::default() };
        sim.advance(&Input { mouse: Some(mouse), ..idle() });
        assert!(sim.visitor.feet().y < 0.151);
    }
    assert!(sim.pose_of("Pallet").translation.y > 0.5 && sim.visitor.draggers[MOUSE].held().is_some());
}

#[test]
fn everything_in_the_house_can_be_lifted_and_settles_where_it_stood() {
    let mut wearer = HeadsetUser::new(built_in("house"));
    let (scene, mut faults) = (wearer.sim.world.scene.clone(), Vec::new());
    for (i, object) in scene.objects().enumerate().filter(|(_, object)| object.is_movable()) {
        let Sim { world, physics, .. } = &mut wearer.sim;
        let before = world.pose(i);
        let carried = crate::sim::drag::CarriedGroup::pick_up(world, physics, i, &[]);
        let is_stuck = carried.move_to(world, before.append_translation(Vec3::Y * 0.008)) > 1e-3;
        carried.let_go(world, physics, Some(Default::default()));
        wearer.run(5.0);
        let after = wearer.sim.world.drawn_pose(i);
        wearer.frame();
        let (is_restless, strayed) =
            (wearer.sim.world.drawn_pose(i) != after, after.translation.distance(before.translation));
        // A teddy bear may slump, but nothing falls through what it stood on.
        if is_stuck || is_restless || strayed > 0.02 + object.bounds.extents().y / 3.0 {
            faults.push(format!(
                "{}: stuck {is_stuck}, restless {is_restless}, strayed {strayed}",
                object.name
            ));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn furniture_ground_against_the_house_for_a_long_time_never_works_its_way_into_it() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut nudge = || vec3(random.f32(), random.f32(), random.f32()) - 0.5;
    for name in ["Sofa", "Dining chair 1", "Mug 1", "Book 1"] {
        let mut sim = built_in("house");
        let object = sim.object(name);
        let carried = crate::sim::drag::CarriedGroup::pick_up(&mut sim.world, &mut sim.physics, object, &[]);
        let (home, mut wanted, mut drift, mut spin) =
            (sim.world.drawn_pose(object), sim.world.drawn_pose(object), Vec3::ZERO, Vec3::ZERO);
        let pieces = sim.physics.hulls.of(&sim.world.scene, object);
        for _ in 0..600 {
            drift = (drift + nudge() * 0.01 + (home.translation - wanted.translation) * 2e-4)
                .clamp_length_max(0.05);
            spin = (spin + nudge() * 0.01).clamp_length_max(0.04);
            wanted = Pose::from_parts(
                wanted.translation + drift,
                (Quat::from_scaled_axis(spin) * wanted.rotation).normalize(),
            );
            carried.move_to(&mut sim.world, wanted);
        }
        // From the middle of each piece, the building is no nearer than that piece's corners.
        let (pose, world) = (sim.world.drawn_pose(object), &sim.world);
        let depths = pieces.iter().flat_map(|piece| {
            let middle = pose.transform_point(piece.iter().sum::<Vec3>() / piece.len() as f32);
            piece.iter().filter_map(move |&corner| {
                let (way, length) = (pose.transform_point(corner) - middle).normalize_and_length();
                world
                    .spatial
                    .cast_ray(middle, way, length, |part| world.is_building(part))
                    .map(|hit| (length - hit.distance) * -way.dot(hit.normal))
            })
        });
        let depth = depths.fold(0.0, f32::max);
        assert!(depth < 0.003, "{name} is {depth} m into the house");
    }
}

#[test]
fn a_thing_with_much_else_inside_it_stays_where_it_is_let_go() {
    let is_left_in_place = |fittings: usize| {
        let mut building = Building::floor(5.0);
        building.cube("Kitchen", [0.0, 2.0, 0.0], 2.0);
        let corners = (0..fittings).map(|i| vec3((i % 10) as f32 / 10.0, 2.0, (i / 10) as f32 / 10.0) - 0.5);
        let boxes = Vec::from_iter(corners.map(|min| [min, min + 0.05].map(Vec3::into)));
        building.merged("Fittings", &boxes)["extras"]["movable"] = false.into();
        let mut sim = standing(&building, Vec3::Z * 4.0);
        let (kitchen, before) = (sim.object("Kitchen"), sim.pose_of("Kitchen"));
        sim.physics.release(&sim.world, kitchen, Default::default());
        sim.run(&idle(), 0.1);
        sim.physics.moving_objects().count() == 0 && sim.pose_of("Kitchen") == before
    };
    assert!(is_left_in_place(100));
    assert!(!is_left_in_place(5));
}
