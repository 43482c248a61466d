use super::*;
use crate::sim::{MOUSE, Visitor};

fn pressing(left: bool) -> Input {
    Input { mouse: Some(Mouse { left, ..Mouse::default() }), ..idle() }
}

/// Two people face -Z, a metre apart, each with a floating box before their eyes.
fn two_visitors() -> Sim {
    let mut building = Building::room(5.0);
    for (name, x) in [("Red box", -1.0), ("Blue box", 1.0)] {
        building.cube(name, [x, 1.65, 1.0], 0.3)["extras"]["floats"] = true.into();
    }
    let mut sim = standing(&building, vec3(-1.0, 0.0, 3.0));
    sim.add_visitor(Visitor::new(&sim.world, None, Standpoint { feet: vec3(1.0, 0.0, 3.0), yaw: 0.0 }));
    sim.advance(FRAME, &[idle(), idle()]);
    sim
}

fn held_by(sim: &Sim, visitor: usize) -> Option<ObjectId> {
    sim.visitors[visitor].draggers[MOUSE].held()
}

#[test]
fn two_visitors_walk_their_own_ways_and_each_carries_something() {
    let mut sim = two_visitors();
    sim.advance(FRAME, &[pressing(true), pressing(true)]);
    assert_eq!(
        [0, 1].map(|id| held_by(&sim, id)),
        ["Red box", "Blue box"].map(|name| Some(sim.object(name)))
    );

    let inputs = [Vec2::Y, Vec2::X].map(|walk| Input { walk, ..pressing(true) });
    (0..90).for_each(|_| sim.advance(FRAME, &inputs));
    for (id, name, goal) in [(0, "Red box", vec3(-1.0, 0.0, 1.0)), (1, "Blue box", vec3(3.0, 0.0, 3.0))] {
        let feet = sim.visitors[id].feet();
        assert_near(feet, goal, 0.1);
        assert_near(sim.pose_of(name).translation, feet + vec3(0.0, 1.65, -2.0), 0.01);
    }

    sim.advance(FRAME, &[pressing(false), pressing(true)]);
    assert_eq!(sim.moving_objects().collect::<Vec<_>>(), [sim.object("Blue box")]);
}

#[test]
fn what_one_visitor_holds_another_cannot_take() {
    let mut sim = two_visitors();
    sim.advance(FRAME, &[idle(), looking_by(Vec2::X * std::f32::consts::FRAC_PI_4)]);
    assert_eq!(sim.visitors[1].draggers[MOUSE].hovered(), Some(sim.object("Red box")));
    sim.advance(FRAME, &[pressing(true), idle()]);
    sim.advance(FRAME, &[pressing(true), pressing(true)]);
    assert_eq!([0, 1].map(|id| held_by(&sim, id)), [Some(sim.object("Red box")), None]);
}

#[test]
fn a_door_opens_for_any_visitor() {
    let mut sim = visiting(course("course.glb"), Standpoint { feet: Vec3::Z * 5.0, yaw: 0.0 });
    let door = sim.world.scene.objects().position(|object| object.is_door()).unwrap();
    let (shut, beside) = (sim.world.pose(door), sim.world.bounds(door).center().with_y(0.0) + Vec3::Z * 0.6);
    sim.run(&idle(), 1.0);
    assert_eq!(sim.world.pose(door), shut);
    sim.add_visitor(Visitor::new(&sim.world, None, Standpoint { feet: beside, yaw: 0.0 }));
    (0..60).for_each(|_| sim.advance(FRAME, &[idle(), idle()]));
    assert!(sim.world.pose(door).rotation.angle_between(shut.rotation) > 1.0);
}
