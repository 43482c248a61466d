//! Commands that change nothing in the layout.

use super::*;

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
