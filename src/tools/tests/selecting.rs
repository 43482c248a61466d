//! Selecting anything, seeing past it, typed values, and the dollhouse's furniture and handles.

use glam::{dvec3, vec3};

use super::*;

fn selected(desk: &Desk) -> Vec<&str> {
    let scene = &desk.walkthrough.world().scene;
    desk.walkthrough.visitor().selection.iter().map(|&element| &*scene.element(element).name).collect()
}

#[test]
fn a_wall_is_selected_and_seen_past_and_its_floor_still_bears_when_isolated() {
    let computer = Computer::with(&flat());
    let mut desk = computer.open();
    let on_wall = vec3(1.0, 1.8, -4.0);
    desk.click(on_wall);
    assert!(selected(&desk)[0].starts_with("Wall"), "{:?}", selected(&desk));
    desk.run(select::hide_class());
    desk.click(on_wall);
    assert!(selected(&desk).is_empty());
    assert!(desk.walkthrough.world().out_of_view().len() >= 4);

    desk.run(select::show_all());
    desk.run(Action::take_up(&select::POINTER));
    desk.click(vec3(-2.0, 0.5, -1.0));
    desk.run(select::isolate());
    let scene = desk.walkthrough.render_scene(&Input::default());
    let drawn = scene.models[0].objects.iter().filter(|object| object.opacity > 0.0);
    assert_eq!(drawn.count(), 1);
    desk.walk_ahead(90);
    let feet = desk.walkthrough.visitor().feet();
    assert!(feet.z < -1.5 && feet.y.abs() < 0.01, "{feet}");
    assert!(desk.layout().shown().is_empty());
}

#[test]
fn going_to_an_element_puts_it_in_the_middle_of_the_view() {
    let computer = Computer::with(&flat());
    let mut desk = computer.open();
    for name in ["Mug", "Cupboard", "Chair"] {
        let scene = &desk.walkthrough.world().scene;
        let element = scene.building.elements.iter().position(|element| &*element.name == name).unwrap();
        desk.run(select::element(scene.element(element).id.clone(), false));
        desk.run(select::go_to_selected());
        desk.frames(5, Mouse::default());
        let (visitor, scene) = (desk.walkthrough.visitor(), &desk.walkthrough.world().scene);
        assert_eq!(
            visitor.pointed_surface().map(|hit| scene.part(hit.part).element),
            Some(element),
            "{name}"
        );
        assert!(!visitor.is_flying(), "{name}");
    }
}

#[test]
fn several_things_are_slid_and_typed_into_place_together_and_undone_at_once() {
    let computer = Computer::with(&flat());
    let mut desk = computer.open();
    let (authored, [left, right]) = (desk.furniture(), [-2.0, 2.0].map(|x| vec3(x, 0.5, -1.0)));
    desk.run(Action::take_up(&select::POINTER));
    desk.click(left);
    [false, true, false].into_iter().for_each(|is_down| desk.point_at(right, is_down, true));
    assert_eq!(selected(&desk), ["Chair", "Chair (2)"]);
    desk.pull(right, right - Vec3::Z);
    desk.assert_at("Chair", vec3(-2.0, 0.25, -2.0));
    desk.assert_at("Chair (2)", vec3(2.0, 0.25, -2.0));

    desk.run(stance::move_to(dvec3(2.5, 0.0, -3.0)));
    desk.assert_at("Chair", vec3(-1.5, 0.25, -3.0));
    desk.run(stance::turn_to(90.0));
    desk.assert_at("Chair", vec3(2.5, 0.25, 1.0));
    let stance = Stance::of(desk.walkthrough.world(), desk.object("Chair (2)").unwrap());
    assert!(
        (stance.yaw.to_degrees() - 90.0).abs() < 0.01 && stance.foot.distance(vec3(2.5, 0.0, -3.0)) < 1e-3
    );
    desk.run(stance::move_to(dvec3(1e8, 0.0, 0.0)));
    desk.assert_told("km from the scene");
    desk.run(edits::hide(Subject::Selected));
    assert_eq!(desk.furniture().len(), 2);
    (0..4).for_each(|_| desk.run(undo::undo()));
    assert_eq!(desk.furniture(), authored);
}

#[test]
fn in_the_dollhouse_furniture_slides_and_each_cut_follows_its_handle() {
    let computer = Computer::with(&flat());
    let mut desk = computer.open();
    desk.run(dollhouse::toggle());
    desk.frames(2, Mouse::default());
    desk.pull(vec3(-2.0, 0.5, -1.0), vec3(-2.5, 0.5, 1.0));
    desk.assert_at("Chair", vec3(-2.5, 0.25, 1.0));

    let dollhouse = |desk: &Desk| {
        let dollhouse = desk.walkthrough.visitor().dollhouse.as_ref().unwrap();
        (dollhouse.section_box(), dollhouse.handles().next().unwrap())
    };
    let (before, handle) = dollhouse(&desk);
    desk.pull(handle.position, handle.position + Vec3::Y * 0.5);
    assert!((dollhouse(&desk).0.bounds.maxs.y - before.bounds.maxs.y - 0.5).abs() < 0.01);

    desk.run(dollhouse::toggle_section());
    desk.frames(30, Mouse::default());
    let (before, handle) = dollhouse(&desk);
    let (near, far) = (vec3(0.0, 1.0, 1.0), vec3(0.0, 1.0, -1.0));
    assert!(!before.contains_point(near) && before.contains_point(far));
    desk.pull(handle.position, handle.position + Vec3::Z * 1.5);
    assert!((dollhouse(&desk).0.planes().next().unwrap().height_of(near) - 0.5).abs() < 0.02);
}
