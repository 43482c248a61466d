//! Commands that change no furniture.

use super::*;
use crate::appearance::Look;
use crate::light::SunControl;
use crate::model::Site;

#[test]
fn a_thin_wall_stops_a_visitor_until_they_ask_to_step_through_it() {
    let mut building = flat();
    building.block("Screen", [-4.0, 0.0, 1.0], [4.0, 2.6, 1.02]);
    let computer = Computer::with(&building);
    let mut desk = computer.open();
    desk.walk_ahead(45);
    assert!(desk.walkthrough.visitor().feet().z > 1.2 && desk.walkthrough.visitor().could_step_through);
    desk.command(Command::StepThrough);
    assert!(desk.walkthrough.visitor().feet().z < 0.85);
}

#[test]
fn a_file_that_cannot_be_opened_leaves_the_scene_and_a_game_refuses_edits() {
    let computer = Computer::with(&flat());
    let mut desk = computer.open();
    desk.drag("Chair", Vec3::NEG_Z, Tool::Slide);
    let arranged = desk.furniture();
    desk.command(Command::OpenFile(computer.write("login.glb", "<!DOCTYPE html><html></html>")));
    desk.assert_told("web page");
    assert_eq!(desk.furniture(), arranged);

    desk.command(Command::OpenScene(2));
    assert!(desk.at("Puck").is_some());
    desk.command(Edit::AddViewpoint);
    desk.assert_told("works in a building");
    desk.command(Command::OpenScene(3));
    assert_eq!(desk.furniture(), arranged);
}

#[test]
fn a_scenes_key_leaves_the_users_own_model_only_when_it_is_soon_pressed_again() {
    let computer = Computer::with(&flat());
    let mut desk = computer.open();
    for (scene, frames_after) in [(1, 1), (2, 200), (2, 1)] {
        desk.command(Command::OpenSceneIfConfirmed(scene));
        desk.frames(frames_after, Mouse::default());
        assert!(desk.at("Mug").is_some());
    }
    desk.assert_told("again to leave this model for the hockey");
    desk.command(Command::OpenSceneIfConfirmed(2));
    assert!(desk.at("Puck").is_some());
    desk.command(Command::OpenSceneIfConfirmed(1));
    assert!(desk.at("Car 1").is_some());
}

#[test]
fn a_key_with_nothing_pointed_at_leaves_the_last_thing_held_alone() {
    let computer = Computer::with(&flat());
    let mut desk = computer.open();
    desk.drag("Chair", Vec3::NEG_Z, Tool::Slide);
    desk.look_at(Vec3::new(0.0, 2.6, 3.0), false);
    let arranged = desk.furniture();
    for edit in [Edit::RemovePointedAt, Edit::Reset(Subject::PointedAt), Edit::Duplicate(Subject::PointedAt)]
    {
        desk.command(edit);
        assert_eq!(desk.furniture(), arranged);
    }
    desk.assert_told("Point at");
}

#[test]
fn a_tool_that_is_put_away_returns_to_the_one_before() {
    use Tool::{Drag, Slide, Tape};
    let computer = Computer::with(&flat());
    let mut desk = computer.open();
    let tools = [Slide, Tape, Tape, Slide, Tape, Slide, Slide, Tape].map(|key| {
        desk.command(ReviewCommand::ToggleTool(key));
        desk.walkthrough.visitor().tool
    });
    assert_eq!(tools, [Slide, Tape, Slide, Drag, Tape, Slide, Tape, Drag]);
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
        let sun = *desk.walkthrough.step(Input::default(), &[]).sun;
        [sun.latitude, sun.longitude, sun.utc_offset, sun.north]
    };
    assert_eq!(place(&mut desk), [-34.0, 150.0, 10.0, 30.0]);
    desk.command(Command::OpenFile(computer.path(Computer::MODEL)));
    assert_eq!(place(&mut desk), [45.0, 0.0, 0.0, 30.0]);
    desk.command(Command::MoveSun(SunControl::Latitude, 1));
    assert_eq!(place(&mut desk), [50.0, 0.0, 0.0, 30.0]);
    desk.command(Command::OpenFile(computer.path("sydney.ifc")));
    assert_eq!(place(&mut desk), [-34.0, 150.0, 10.0, 30.0]);
}

#[test]
fn the_sun_is_saved_with_the_layout_and_a_viewpoint_keeps_its_own_with_its_look() {
    let computer = Computer::with(&flat());
    let seen = |desk: &mut Desk| {
        let snapshot = desk.walkthrough.step(Input::default(), &[]);
        (snapshot.sun.label(SunControl::Time), snapshot.sun.north, snapshot.render_scene.appearance.look)
    };
    let mut desk = computer.open();
    desk.command(Command::MoveSun(SunControl::Time, 4));
    desk.command(Command::SetAppearance(Appearance { look: Look::Lines, ..Appearance::default() }));
    desk.command(Edit::AddViewpoint);
    desk.command(Command::MoveSun(SunControl::Time, 10));
    desk.command(Command::MoveSun(SunControl::North, 2));
    drop(desk);

    let mut desk = computer.open();
    assert_eq!(seen(&mut desk), ("16:50".into(), 30.0, Look::Real));
    desk.command(ReviewCommand::NextViewpoint);
    assert_eq!(seen(&mut desk), ("11:50".into(), 30.0, Look::Lines));
    drop(desk);

    let sun = PartialTimeAndPlace { time: Some(jiff::civil::time(8, 0, 0, 0)), ..Default::default() };
    let mut desk =
        Desk::open(&computer.source(Computer::MODEL), WalkthroughOptions { sun, ..computer.options() });
    assert_eq!(seen(&mut desk), ("08:00".into(), 30.0, Look::Real));
    desk.command(Command::MoveSun(SunControl::Time, 1));
    assert_eq!(seen(&mut desk).0, "08:30");
}
