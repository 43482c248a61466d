use std::f32::consts::PI;

use super::*;
use crate::math::{forward, horizontal};

fn any_look() -> impl Strategy<Value = Vec2> {
    [-7.0f32..7.0, -2.0f32..2.0].prop_map(Vec2::from)
}

fn third_person(building: &Building) -> Sim {
    let mut sim = standing(building, Vec3::ZERO);
    sim.visitor.toggle_view();
    sim.advance(&idle());
    sim.run(&idle(), 1.0);
    sim
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn turning_zooming_and_switching_never_flip_the_view_move_the_person_or_see_through_a_wall(
        moves in prop::collection::vec((any_look(), -4.0f32..4.0, prop::bool::weighted(0.15), any_frame()), 60),
        feet in within(1.8).prop_map(horizontal),
    ) {
        let mut sim = standing(&Building::room(2.0), feet);
        let feet = sim.visitor.feet();
        for (look, zoom, toggle_view, dt) in moves {
            sim.visitor.camera.zoom(zoom);
            sim.toggle_view_if(toggle_view);
            sim.advance(&Input { dt, ..looking_by(look) });
            let Pose { translation: eye, rotation, .. } = sim.visitor.eye;
            prop_assert!(sim.visitor.camera.yaw.abs() <= PI && (0.5..=10.0).contains(&sim.visitor.camera.follow_distance));
            prop_assert!((rotation * Vec3::X).y.abs() < 1e-5 && (rotation * Vec3::Y).y > 0.01);
            prop_assert_eq!(sim.visitor.feet(), feet);
            prop_assert!(horizontal(eye).abs().max_element() < 1.9 && (0.1..2.5).contains(&eye.y), "{eye}");
        }
    }

    #[test]
    fn in_third_person_the_eye_is_on_the_sphere_and_looks_at_its_centre(yaw in -7.0f32..7.0, pitch in -2.0f32..0.0, presses in -20..20) {
        let mut sim = third_person(&Building::floor(30.0));
        sim.visitor.camera.zoom(presses as f32);
        sim.advance(&looking_by(Vec2::new(yaw, pitch)));
        sim.run(&idle(), 1.5);
        let follow = (2.5 * 1.15f32.powi(presses)).clamp(0.5, 10.0);
        assert_near(sim.visitor.eye.translation + forward(&sim.visitor.eye) * follow, vec3(0.0, 1.65, 0.0), 1e-4);
    }

    #[test]
    fn switching_is_smooth_and_keeps_the_direction_of_view(look in any_look()) {
        let mut sim = standing(&Building::floor(30.0), Vec3::ZERO);
        sim.advance(&looking_by(look));
        let first = sim.visitor.eye;
        for frame in 0..120 {
            let before = sim.visitor.eye.translation;
            sim.toggle_view_if(frame % 60 == 0);
            sim.advance(&idle());
            prop_assert_eq!(sim.visitor.eye.rotation, first.rotation);
            prop_assert!(sim.visitor.eye.translation.distance(before) < 0.13);
        }
        prop_assert_eq!(sim.visitor.eye, first);
    }

    #[test]
    fn w_is_away_from_the_camera_in_both_views(look in any_look(), toggle_view: bool) {
        let mut sim = standing(&Building::floor(30.0), Vec3::ZERO);
        sim.toggle_view_if(toggle_view);
        sim.advance(&looking_by(look));
        sim.run(&walking(Vec2::Y), 1.0);
        assert_near(sim.visitor.feet().normalize(), horizontal(forward(&sim.visitor.eye)).normalize(), 1e-3);
    }
}

#[test]
fn a_wall_pulls_the_eye_in_at_once_and_lets_it_out_gently() {
    let mut building = Building::floor(10.0);
    building.block("Wall", [1.0, 0.0, -5.0], [1.02, 3.0, 5.0]);
    let mut sim = third_person(&building);
    let length = |sim: &Sim| sim.visitor.eye.translation.distance(vec3(0.0, 1.65, 0.0));
    sim.advance(&looking_by(Vec2::X * PI / 2.0));
    assert!((length(&sim) - 0.89).abs() < 0.01 && sim.visitor.camera.follow_distance == 2.5);
    sim.advance(&looking_by(Vec2::X * PI));
    assert!(length(&sim) < 1.1);
    sim.run(&idle(), 1.5);
    assert!((length(&sim) - 2.5).abs() < 1e-4);
}
