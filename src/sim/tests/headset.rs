use glam::Quat;

use super::*;
use crate::math::{heading, horizontal, wrap_angle, yaw_pitch};
use crate::sim::input::LEFT;

impl HeadsetUser {
    /// Walks the head there in the real room.
    fn lean_to(&mut self, to: Vec3) {
        let from = self.tracking.head.unwrap();
        for i in 1..=40 {
            self.tracking.head =
                Some(Pose::from_parts(from.translation.lerp(to, i as f32 / 40.0), from.rotation));
            self.frame();
        }
    }

    fn teleport(&mut self, aim: Quat) {
        self.with(RIGHT, |hand| (hand.aim.rotation, hand.stick) = (aim, Some(Vec2::Y)));
        self.with(RIGHT, |hand| hand.stick = Some(Vec2::ZERO));
        self.run(0.5);
    }
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn the_view_follows_the_head_exactly_whatever_the_body_meets(path in prop::collection::vec(within(1.4), 6)) {
        let mut building = Building::floor(1.0);
        building.block("Counter", [0.4, 0.0, -1.0], [0.9, 0.9, 1.0]);
        let mut wearer = HeadsetUser::new(standing(&building, Vec3::ZERO));
        for to in path {
            wearer.lean_to(to.with_y(1.6));
            assert_near(wearer.sim.visitor.eye.translation, to.with_y(1.6), 1e-3);
            prop_assert_eq!(wearer.sim.visitor.comfort_fade().fade, 0.0);
        }
    }

    #[test]
    fn a_snap_turn_is_about_the_head(head in within(1.5), yaw in -3.0f32..3.0, way in prop::sample::select(&[-1.0f32, 1.0][..])) {
        let mut wearer = HeadsetUser::new(standing(&Building::floor(9.0), Vec3::ZERO));
        wearer.tracking.head = Some(Pose::from_parts(head.with_y(1.5), yaw_pitch(yaw, head.y)));
        wearer.frame();
        let before = wearer.sim.visitor.eye;
        wearer.with(RIGHT, |hand| hand.stick = Some(Vec2::X * way));
        wearer.run(0.5);
        assert_near(wearer.sim.visitor.eye.translation, before.translation, 1e-4);
        let turn = wrap_angle(heading(wearer.sim.visitor.eye.rotation) - heading(before.rotation));
        prop_assert!((turn.to_degrees() + 30.0 * way).abs() < 0.01);
    }

    #[test]
    fn a_teleport_lands_only_where_a_person_can_stand(yaw in -3.2f32..3.2, pitch in -1.5f32..1.0) {
        let mut building = Building::room(4.0);
        building.table("Table", [0.0, 0.0, -2.0], 0.8, 0.75);
        building.block("Shelf", [-4.0, 1.4, 1.0], [4.0, 1.45, 4.0]);
        let mut wearer = HeadsetUser::new(standing(&building, Vec3::ZERO));
        wearer.teleport(yaw_pitch(yaw, pitch));
        let feet = wearer.sim.visitor.feet();
        prop_assert!(feet.y.abs() < 1e-4 && feet.x.abs() < 3.82 && (-3.82..0.82).contains(&feet.z), "{feet}");
        prop_assert!((horizontal(feet - Vec3::NEG_Z * 2.0).abs() - 0.8).max(Vec3::ZERO).length() > 0.18, "{feet}");
        assert_near(wearer.sim.visitor.eye.translation, feet + Vec3::Y * 1.6, 1e-4);
    }
}

#[test]
fn with_no_stick_the_trigger_on_a_floor_teleports_and_on_a_thing_drags() {
    let mut building = Building::floor(9.0);
    building.cube("Crate", [0.0, 0.25, -2.0], 0.5);
    let mut wearer = HeadsetUser::new(standing(&building, Vec3::ZERO));
    wearer.with(RIGHT, |hand| hand.stick = None);
    for (at, held, moves) in [(vec3(0.0, 0.3, -2.0), Some("Crate"), false), (vec3(3.0, 0.0, 0.0), None, true)]
    {
        wearer.point(vec3(0.2, 1.2, 0.0), at);
        wearer.with(RIGHT, |hand| hand.trigger = true);
        wearer.run(0.2);
        assert_eq!(wearer.held(RIGHT), held);
        wearer.with(RIGHT, |hand| hand.trigger = false);
        wearer.run(0.5);
        assert_eq!(wearer.sim.visitor.feet().x > 1.5, moves);
    }
}

#[test]
fn a_head_through_a_wall_sees_nothing_until_it_or_the_stick_brings_it_back() {
    let mut wearer = HeadsetUser::new(standing(&Building::room(1.0), Vec3::ZERO));
    for (z, fade) in [(-0.8, 0.0), (-0.95, 1.0), (-0.5, 0.0), (-1.8, 1.0)] {
        wearer.lean_to(vec3(0.0, 1.6, z));
        assert_eq!(wearer.sim.visitor.comfort_fade().fade, fade);
    }
    wearer.with(LEFT, |hand| hand.stick = Some(Vec2::NEG_Y));
    wearer.run(0.6);
    assert!(wearer.sim.visitor.comfort_fade().fade == 0.0 && wearer.sim.visitor.eye.translation.z > -0.8);
}

#[test]
fn a_recentre_leaves_the_wearer_where_and_as_they_stood() {
    let mut wearer = HeadsetUser::new(standing(&Building::floor(9.0), vec3(2.0, 0.0, 1.0)));
    wearer.tracking.head = Some(Pose::new(vec3(1.0, 1.6, 0.5), Vec3::Y));
    wearer.frame();
    let before = wearer.sim.visitor.eye;
    wearer.tracking =
        Tracking { head: Some(Pose::translation(0.0, 1.6, 0.0)), recentred: true, ..wearer.tracking };
    wearer.frame();
    assert_near(wearer.sim.visitor.eye.translation, before.translation, 1e-4);
    assert!(wearer.sim.visitor.eye.rotation.abs_diff_eq(before.rotation, 1e-4));
}

#[test]
fn the_stick_walks_where_the_head_faces_even_looking_at_the_floor() {
    let mut wearer = HeadsetUser::new(standing(&Building::floor(9.0), Vec3::ZERO));
    wearer.tracking.head = Some(Pose::from_parts(Vec3::Y * 1.6, yaw_pitch(1.0, -1.6)));
    wearer.frame();
    wearer.with(LEFT, |hand| hand.stick = Some(Vec2::Y));
    wearer.run(1.0);
    assert_near(wearer.sim.visitor.feet(), Vec3::NEG_Z.rotate_y(1.0) * 1.35, 0.03);
    assert!(wearer.sim.visitor.comfort_fade().vignette > 0.9);
}
