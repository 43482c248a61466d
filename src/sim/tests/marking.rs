use super::*;
use crate::sim::Marked;

fn room() -> Building {
    let mut building = Building::room(3.0);
    building.cube("Crate", [0.0, 1.65, -1.5], 0.4)["extras"]["floats"] = true.into();
    building
}

#[test]
fn a_thing_that_is_fixed_cannot_be_picked_until_it_is_marked_again() {
    let mut sim = standing(&room(), Vec3::ZERO);
    for is_fixed in [true, false] {
        assert_eq!(matches!(sim.mark(), Some(Marked::Fixed(0))), is_fixed);
        sim.update(&idle());
        assert_eq!(sim.draggers[0].hovered().is_none(), is_fixed);
    }
    sim.update(&looking_by(Vec2::X));
    assert!(matches!(sim.mark(), Some(Marked::Building(point)) if (point.x + 3.0).abs() < 1e-3));
}

#[test]
fn a_reload_keeps_the_person() {
    let mut sim = standing(&room(), vec3(1.0, 0.0, 1.0));
    sim.update(&looking_by(Vec2::splat(0.4)));
    let eye = sim.eye;
    sim.reload(imported(&Building::room(4.0))).unwrap();
    assert_eq!(sim.eye, eye);
}
