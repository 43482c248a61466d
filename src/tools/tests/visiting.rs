//! Actions that change no furniture.

use super::*;
use crate::appearance::{Appearance, Look};
use crate::light::{PartialTimeAndPlace, SunControl};
use crate::model::Site;

#[test]
fn a_thin_wall_stops_a_visitor_until_they_ask_to_step_through_it() {
    let mut building = flat();
    building.block("Screen", [-4.0, 0.0, 1.0], [4.0, 2.6, 1.02]);
    let computer = Computer::with(&building);
    let mut desk = computer.open();
    desk.walk_ahead(45);
    assert!(desk.walkthrough.visitor().feet().z > 1.2 && desk.walkthrough.visitor().could_step_through);
    desk.run(walking::step_through());
    assert!(desk.walkthrough.visitor().feet().z < 0.85);
}

#[test]
fn a_file_that_cannot_be_opened_leaves_the_scene_and_a_game_refuses_edits() {
    let computer = Computer::with(&flat());
    let mut desk = computer.open();
    desk.drag("Chair", Vec3::NEG_Z, &SLIDE);
    let arranged = desk.furniture();
    desk.run(scenes::open_file(computer.write("login.glb", "<!DOCTYPE html><html></html>")));
    desk.assert_told("web page");
    assert_eq!(desk.furniture(), arranged);

    desk.run(scenes::open(Source::new(Path::new("hockey"), ImportOptions::default())));
    assert!(desk.at("Puck").is_some());
    desk.press("keep_view");
    desk.assert_told("works in a building");
    desk.run(scenes::open_file(computer.path(Computer::MODEL)));
    assert_eq!(desk.furniture(), arranged);
}

#[test]
fn a_scenes_key_leaves_the_users_own_model_only_when_it_is_soon_pressed_again() {
    let computer = Computer::with(&flat());
    let mut desk = computer.open();
    for (scene, frames_after) in [("rink", 1), ("hockey", 200), ("hockey", 1)] {
        desk.press(scene);
        desk.frames(frames_after, Mouse::default());
        assert!(desk.at("Mug").is_some());
    }
    desk.assert_told("again to leave this model for the hockey");
    desk.press("hockey");
    assert!(desk.at("Puck").is_some());
    desk.press("rink");
    assert!(desk.at("Car 1").is_some());
}

#[test]
fn a_key_with_nothing_pointed_at_leaves_the_last_thing_held_alone() {
    let computer = Computer::with(&flat());
    let mut desk = computer.open();
    desk.drag("Chair", Vec3::NEG_Z, &SLIDE);
    desk.look_at(Vec3::new(0.0, 2.6, 3.0), false);
    let arranged = desk.furniture();
    for edit in [
        furniture::remove_pointed_at(),
        edits::reset(Subject::PointedAt),
        adding::duplicate(Subject::PointedAt),
    ] {
        desk.run(edit);
        assert_eq!(desk.furniture(), arranged);
    }
    desk.assert_told("Point at");
}

#[test]
fn a_tool_that_is_put_away_returns_to_the_one_before() {
    let (drag, slide, tape) = (&PointerTool::DRAG, &SLIDE, &TAPE);
    let computer = Computer::with(&flat());
    let mut desk = computer.open();
    let tools = [slide, tape, tape, slide, tape, slide, slide, tape].map(|key| {
        desk.run(Action::toggle_pointer(key));
        desk.pointer().name
    });
    assert_eq!(tools, [slide, tape, slide, drag, tape, slide, tape, drag].map(|pointer| pointer.name));
}

#[test]
fn the_sun_stands_over_each_models_site_unless_the_user_has_placed_it() {
    let (computer, mut file) = (Computer::with(&flat()), crate::ifc_file::IfcFile::new());
    file.furnish();
    computer.write(
        "sydney.ifc",
        file.text().replace(".ELEMENT.,$,$,$,$,$)", ".ELEMENT.,(-34,0,0),(150,0,0),$,$,$)"),
    );
    let sun =
        PartialTimeAndPlace { site: Site { north: Some(30.0), ..Site::default() }, ..Default::default() };
    let mut desk =
        Desk::open(&computer.source("sydney.ifc"), WalkthroughOptions { sun, ..computer.options() });
    let place = |desk: &mut Desk| {
        let sun = desk.walkthrough.sun();
        [sun.latitude, sun.longitude, sun.utc_offset, sun.north]
    };
    assert_eq!(place(&mut desk), [-34.0, 150.0, 10.0, 30.0]);
    desk.run(scenes::open_file(computer.path(Computer::MODEL)));
    assert_eq!(place(&mut desk), [45.0, 0.0, 0.0, 30.0]);
    desk.run(sun::step(SunControl::Latitude, 1));
    assert_eq!(place(&mut desk), [50.0, 0.0, 0.0, 30.0]);
    desk.run(scenes::open_file(computer.path("sydney.ifc")));
    assert_eq!(place(&mut desk), [-34.0, 150.0, 10.0, 30.0]);
}

#[test]
fn the_sun_is_saved_with_the_layout_and_a_viewpoint_keeps_its_own_with_its_look() {
    let computer = Computer::with(&flat());
    let seen = |desk: &mut Desk| {
        let snapshot = desk.walkthrough.snapshot();
        (snapshot.sun.label(SunControl::Time), snapshot.sun.north, snapshot.appearance.look)
    };
    let mut desk = computer.open();
    desk.run(sun::step(SunControl::Time, 4));
    desk.run(look::set(Appearance { look: Look::Lines, ..Appearance::default() }));
    desk.run(views::keep());
    desk.run(sun::step(SunControl::Time, 10));
    desk.run(sun::step(SunControl::North, 2));
    drop(desk);

    let mut desk = computer.open();
    assert_eq!(seen(&mut desk), ("16:50".into(), 30.0, Look::Real));
    desk.run(views::go_to_next());
    assert_eq!(seen(&mut desk), ("11:50".into(), 30.0, Look::Lines));
    drop(desk);

    let sun = PartialTimeAndPlace { time: Some(jiff::civil::time(8, 0, 0, 0)), ..Default::default() };
    let mut desk =
        Desk::open(&computer.source(Computer::MODEL), WalkthroughOptions { sun, ..computer.options() });
    assert_eq!(seen(&mut desk), ("08:00".into(), 30.0, Look::Real));
    desk.run(sun::step(SunControl::Time, 1));
    assert_eq!(seen(&mut desk).0, "08:30");
}
