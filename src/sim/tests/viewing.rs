use super::*;
use crate::math::{heading, wrap_angle};
use crate::render_scene::View;
use crate::sim::input::Turning;

fn in_the_hall() -> Sim {
    visiting(course("course.glb"), Standpoint { feet: Vec3::Z * 3.0, yaw: 0.0 })
}

fn with_cursor(cursor: Vec2, left: bool) -> Input {
    Input { mouse: Some(Mouse { cursor: Some(cursor), left, ..Mouse::default() }), ..idle() }
}

#[test]
fn the_storeys_are_the_floors_of_rooms_and_not_roofs_or_trees() {
    assert_eq!(
        in_the_hall()
            .world
            .scene
            .building
            .storeys
            .iter()
            .map(|storey| (storey.elevation * 100.0).round())
            .collect::<Vec<_>>(),
        [0.0, 285.0]
    );
    let house = built_in("house");
    let building = &house.world.scene.building;
    assert!(
        building.storeys.len() == 2 && building.rooms_bounds.extents().max_element() < 18.0,
        "{:?}",
        building.rooms_bounds
    );
}

#[test]
fn a_drag_orbits_the_dollhouse_and_a_click_goes_to_the_storey_that_is_cut_open() {
    for (storeys_up, goal) in [(0, vec3(-1.0, 0.0, -4.5)), (1, vec3(-1.0, 2.85, -4.5))] {
        let mut sim = in_the_hall();
        sim.actor().toggle_dollhouse();
        (0..storeys_up).for_each(|_| {
            sim.visitor
                .dollhouse
                .as_mut()
                .unwrap()
                .cuts
                .change_storey(&sim.world.scene.building.storeys, true)
        });
        // The camera glides up to the cut.
        (0..60).for_each(|_| sim.advance(&idle()));
        for (x, left) in [(0.0, false), (0.0, true), (0.3, true), (0.3, false)] {
            sim.advance(&with_cursor(Vec2::X * x, left));
        }
        assert!(heading(sim.visitor.eye.rotation) < -0.5 && sim.visitor.feet() == Vec3::Z * 3.0);
        let seen = sim.visitor.eye.inverse_transform_point(goal);
        let cursor = seen.truncate() / -seen.z / (View::FOV_Y / 2.0).tan();
        [false, true, false].into_iter().for_each(|left| sim.advance(&with_cursor(cursor, left)));
        assert!(sim.visitor.dollhouse.is_none());
        assert_near(sim.visitor.feet(), goal, 0.05);
    }
}

#[test]
fn a_click_in_the_dollhouse_never_lands_you_facing_a_wall() {
    for (goal, turns) in [(vec3(0.0, 0.0, -2.6), true), (vec3(2.5, 0.0, -2.5), true), (Vec3::ZERO, false)] {
        let mut sim = standing(&Building::room(3.0), Vec3::Z);
        sim.actor().toggle_dollhouse();
        sim.advance(&idle());
        let seen = sim.visitor.eye.inverse_transform_point(goal);
        let cursor = seen.truncate() / -seen.z / (View::FOV_Y / 2.0).tan();
        [false, true, false].into_iter().for_each(|left| sim.advance(&with_cursor(cursor, left)));
        let (feet, yaw) = (sim.visitor.feet(), sim.visitor.camera.yaw);
        assert_near(feet, goal, 0.05);
        assert!((feet + Vec3::NEG_Z.rotate_y(yaw) * 2.4).abs().max_element() < 3.0, "{goal} {yaw}");
        assert_eq!(yaw.abs() > 0.01, turns, "{goal} {yaw}");
    }
}

#[test]
fn the_dollhouse_frames_the_building_and_not_its_terrain_or_trees() {
    let mut building = Building::room(5.0);
    building.block("Terrain", [-8.0, -3.0, -8.0], [8.0, -0.2, 8.0]);
    building.block("Crown", [5.2, 2.5, 5.2], [7.8, 5.0, 7.8]);
    let mut sim = standing(&building, Vec3::ZERO);
    sim.actor().toggle_dollhouse();
    let size = sim.visitor.dollhouse.as_ref().unwrap().section_box().bounds.extents();
    assert!((10.0..12.2).contains(&size.x) && (10.0..12.2).contains(&size.z), "{size}");
}

#[test]
fn in_a_headset_the_dollhouse_stands_still_on_a_table_and_the_trigger_goes_into_it() {
    let mut wearer = HeadsetUser::new(in_the_hall());
    wearer.sim.actor().toggle_dollhouse();
    wearer.run(0.5);
    let (area, scale, goal) =
        (wearer.sim.visitor.play_area_pose().unwrap(), wearer.sim.visitor.scale(), vec3(3.0, 0.0, -4.0));
    let in_the_room = area.inverse_transform_point(goal) / scale;
    assert!((0.7..0.9).contains(&in_the_room.y) && (-1.5..-0.4).contains(&in_the_room.z), "{in_the_room}");
    let before = wearer.sim.visitor.eye.translation;
    wearer.tracking.head = Some(Pose::translation(0.1, 1.6, 0.0));
    wearer.frame();
    assert_near(wearer.sim.visitor.eye.translation, before + Vec3::X * 0.1 * scale, 1e-3);

    let hand = vec3(0.2, 1.4, -0.5);
    wearer.with(RIGHT, |right| right.aim = looking(hand, in_the_room - hand));
    wearer.with(RIGHT, |right| right.trigger = true);
    assert!(wearer.sim.visitor.comfort_fade().fade > 0.9);
    wearer.run(0.5);
    assert_near(wearer.sim.visitor.eye.translation, goal.with_y(1.6), 0.05);
    assert_eq!((wearer.sim.visitor.scale(), wearer.held(RIGHT)), (1.0, None));
}

#[test]
fn a_camera_in_the_file_gives_its_own_view_until_the_person_walks_on() {
    let (mut building, camera) = (Building::room(3.0), looking(vec3(1.0, 0.9, 2.0), vec3(-1.0, 0.2, -2.0)));
    building.json["cameras"] =
        serde_json::json!([{"type": "perspective", "perspective": {"yfov": 1, "znear": 0.1}}]);
    building.root(serde_json::json!({"name": "Low", "camera": 0, "translation": camera.translation, "rotation": camera.rotation}));
    let mut sim = standing(&building, Vec3::ZERO);
    let found = sim.world.scene.building.cameras[0].clone();
    sim.actor().look_through(&found.pose);
    sim.run(&idle(), 0.5);
    assert_near(sim.visitor.eye.translation, camera.translation, 1e-3);
    assert!(found.name == "Low" && sim.visitor.eye.rotation.angle_between(camera.rotation) < 2e-3);
    sim.run(&walking(Vec2::Y), 1.5);
    assert!((sim.visitor.eye.translation.y - 1.65).abs() < 0.001);
}

#[test]
fn turning_and_the_vignette_follow_the_settings() {
    for (turning, has_vignette, degrees) in
        [(Turning::Snap45, true, 45.0), (Turning::Smooth, true, 50.0), (Turning::Smooth, false, 50.0)]
    {
        let mut wearer = HeadsetUser::new(standing(&Building::floor(5.0), Vec3::ZERO));
        wearer.preferences = Preferences { turning, has_vignette, ..Preferences::default() };
        wearer.tracking.hands[RIGHT].as_mut().unwrap().stick = Some(Vec2::NEG_X);
        wearer.run(0.5);
        assert!((wrap_angle(heading(wearer.sim.visitor.eye.rotation)).to_degrees() - degrees).abs() < 0.1);
        assert_eq!(
            wearer.sim.visitor.comfort_fade().vignette > 0.5,
            has_vignette && turning == Turning::Smooth
        );
    }
}
