use glam::Quat;

use super::*;
use crate::math::{heading, horizontal};
use crate::sim::PointerMode;

const HAND: Vec3 = vec3(0.0, 1.3, 1.5);
const TOP: Vec3 = vec3(0.0, 0.75, 0.0);

/// A table with a mug on it, a rug beside it, and a wearer who has hold of the table.
fn holding_table(room_turn: f32) -> HeadsetUser {
    let mut building = Building::room(2.5);
    building.under(serde_json::json!({"rotation": Quat::from_rotation_y(room_turn)}));
    building.block("Rug", [-1.7, 0.0, -0.8], [-0.7, 0.02, 0.8]);
    building.table("Table", [0.0; 3], 0.4, 0.75);
    building.cube("Mug", [0.25, 0.8, -0.2], 0.1);
    let mut wearer = HeadsetUser::new(standing(&building, Vec3::Z * 1.8));
    wearer.sim.actor().set_pointer_mode(PointerMode::Slide);
    wearer.point(HAND, TOP);
    wearer.with(RIGHT, |hand| hand.trigger = true);
    assert_eq!(wearer.held(RIGHT), Some("Table"));
    wearer
}

impl HeadsetUser {
    fn slide_to(&mut self, place: Vec3) {
        self.point(HAND, TOP + place);
        self.run(0.15);
    }

    fn flick(&mut self, x: f32) {
        self.with(RIGHT, |hand| hand.stick = Some(Vec2::X * x));
        self.run(0.2);
        self.with(RIGHT, |hand| hand.stick = Some(Vec2::ZERO));
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn it_stays_upright_on_the_floor_in_the_room_and_its_mug_stays_on_it(
        moves in prop::collection::vec((within(4.0), -1i8..2), 6),
    ) {
        let mut wearer = holding_table(0.0);
        let mug_on_table = |sim: &Sim| sim.pose_of("Table").inverse_transform_point(sim.pose_of("Mug").translation);
        let before = mug_on_table(&wearer.sim);
        for (place, turn) in moves {
            wearer.slide_to(horizontal(place));
            wearer.flick(turn.into());
            let (pose, bounds) = (wearer.sim.pose_of("Table"), wearer.sim.bounds_of("Table"));
            assert_near(pose.rotation * Vec3::Y, Vec3::Y, 1e-4);
            prop_assert!((-0.001..0.021).contains(&bounds.mins.y), "{}", bounds.mins.y);
            prop_assert!(bounds.mins.min_element() > -2.502 && bounds.maxs.max_element() < 2.502, "{bounds:?}");
            assert_near(mug_on_table(&wearer.sim), before, 1e-4);
        }
    }

    #[test]
    fn it_snaps_flush_to_a_wall_at_any_angle(degrees in -7.0f32..7.0, gap in 0.0f32..0.1) {
        let mut wearer = holding_table(degrees.to_radians());
        let to_wall = Vec3::NEG_Z.rotate_y(degrees.to_radians());
        wearer.slide_to(to_wall * (2.1 - gap));
        let pose = wearer.sim.pose_of("Table");
        prop_assert!((heading(pose.rotation).to_degrees() - degrees).abs() < 0.05, "{pose:?}");
        prop_assert!((pose.translation.dot(to_wall) - 2.1).abs() < 0.002, "{pose:?}");
    }
}

#[test]
fn it_turns_by_fifteen_degrees_rides_onto_a_rug_and_stays_where_it_is_let_go() {
    let mut wearer = holding_table(0.0);
    for (flick, degrees) in [(-1.0, 15.0), (-1.0, 30.0), (1.0, 15.0)] {
        wearer.flick(flick);
        assert!((heading(wearer.sim.pose_of("Table").rotation).to_degrees() - degrees).abs() < 0.01);
    }
    wearer.slide_to(Vec3::NEG_X * 1.2);
    let pose = wearer.sim.pose_of("Table");
    assert_near(pose.translation, vec3(-1.2, 0.02, 0.0), 0.001);
    wearer.with(RIGHT, |hand| hand.trigger = false);
    wearer.run(1.0);
    assert_eq!(wearer.sim.pose_of("Table"), pose);
}

#[test]
fn its_clearances_are_the_gaps_to_the_walls_and_a_click_alone_moves_nothing() {
    let mut wearer = holding_table(0.0);
    wearer.run(0.2);
    assert_eq!(wearer.sim.pose_of("Table"), Pose::IDENTITY);
    wearer.slide_to(vec3(1.0, 0.0, -0.5));
    let mut gaps: Vec<_> = wearer.sim.visitor.draggers[RIGHT]
        .clearances()
        .iter()
        .map(|[a, b]| (a.distance(*b) * 1000.0).round())
        .collect();
    gaps.sort_by(f32::total_cmp);
    assert_eq!(gaps, [1100.0, 1600.0, 2600.0, 3100.0]);
}
