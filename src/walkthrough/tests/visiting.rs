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

#[test]
fn the_sun_stands_over_each_models_site_unless_the_user_has_placed_it() {
    let (computer, mut file) = (Computer::with(&flat()), crate::ifc_file::IfcFile::new());
    file.furnish();
    computer.write(
        "sydney.ifc",
        file.text().replace(".ELEMENT.,$,$,$,$,$)", ".ELEMENT.,(-34,0,0),(150,0,0),$,$,$)"),
    );
    let site = Site { north: Some(30.0), ..Site::default() };
    let mut desk =
        Desk::open(&computer.source("sydney.ifc"), WalkthroughOptions { site, ..computer.options() });
    let place = |desk: &mut Desk| {
        let sun = *desk.walkthrough.step(Input::default(), &[]).sun;
        [sun.latitude, sun.longitude, sun.utc_offset, sun.north]
    };
    assert_eq!(place(&mut desk), [-34.0, 150.0, 10.0, 30.0]);
    desk.command(Command::OpenFile(computer.path(Computer::MODEL)));
    assert_eq!(place(&mut desk), [45.0, 0.0, 0.0, 30.0]);
    desk.command(Command::MoveSun(crate::light::SunControl::Latitude, 1));
    desk.command(Command::OpenFile(computer.path("sydney.ifc")));
    assert_eq!(place(&mut desk), [50.0, 150.0, 10.0, 30.0]);
}
