//! Lifts, buildings that come walls first, and telling many trades apart.

use glam::vec3;

use super::*;
use crate::ifc_file::IfcFile;
use crate::sim::input::Input;
use crate::sim::reach::Reach;
use crate::sim::{Body, Vantage};
use crate::tools::trades::ColourBy;
use crate::tools::{select, trades};

const MODEL: &str = "project/block.ifc";

fn open(computer: &Computer, file: &IfcFile) -> Desk {
    computer.write(MODEL, file.text());
    Desk::open(
        &computer.source(MODEL),
        WalkthroughOptions { at: Some(DVec3::new(3.0, 0.0, -1.5)), ..computer.options() },
    )
}

fn element(desk: &Desk, name: &str) -> usize {
    desk.walkthrough.world().scene.building.elements.iter().position(|own| &*own.name == name).unwrap()
}

#[test]
fn a_lift_is_offered_at_its_door_and_carries_whoever_fits_through_that() {
    for (door, wheelchair_storeys) in [(0.9, 3.0), (0.7, 1.0)] {
        let computer = Computer::with(&flat());
        let mut desk = open(&computer, &IfcFile::block_of_storeys(3, 5.0, door));
        let storeys_reached = |body| {
            let reach = Reach::find(desk.walkthrough.world(), body, vec3(3.0, 0.0, -1.5));
            [0.0, 3.0, 6.0].into_iter().filter(|&height| reach.contains(vec3(3.0, height, -1.5))).count()
                as f32
        };
        assert_eq!([Body::STANDING, Body::WHEELCHAIR].map(storeys_reached), [3.0, wheelchair_storeys]);

        let facing_the_lift =
            Vantage { feet: vec3(0.6, 0.0, -1.5), yaw: 90f32.to_radians(), pitch: 0.0, is_flying: false };
        desk.run(
            Action::close_menu()
                .then(Action::sure(move |workspace| workspace.actor().go_to(facing_the_lift))),
        );
        desk.until(|desk| desk.interface.page().is_some());
        desk.click_on("Floor 2");
        desk.walk_ahead(30);
        let feet = desk.visitor().feet();
        assert!((feet.y - 6.0).abs() < 0.01 && feet.x > 0.8 && desk.interface.page().is_none(), "{feet}");
    }
}

#[test]
fn a_building_with_thousands_of_pipes_is_walked_before_they_come_and_keeps_what_was_done_meanwhile() {
    let (computer, mut file) = (Computer::with(&flat()), IfcFile::new());
    // Another building's layout must be looked at, and is no reason to wait.
    computer.open().walkthrough.visit.change(|layout| layout.project.title = "Other".into()).unwrap();
    file.furnish();
    let pipe = file.pipe("Pipe", [0.1, 0.1, 0.0], 0.01, 1.0);
    let record = file
        .text()
        .lines()
        .find_map(|line| line.strip_prefix(&format!("{pipe}="))?.strip_suffix(';').map(String::from))
        .unwrap();
    for number in 0..5000 {
        file.add(record.replace(&IfcFile::global_id(&pipe), &format!("3{number:021}")));
    }
    computer.write(MODEL, file.text());
    let mut walkthrough = Walkthrough::open(&computer.source(MODEL), computer.options()).unwrap();
    let count = |walkthrough: &Walkthrough, name: &str| {
        walkthrough.world().scene.building.elements.iter().filter(|own| &*own.name == name).count()
    };
    assert_eq!([count(&walkthrough, "North"), count(&walkthrough, "Pipe")], [1, 0]);
    walkthrough.visit.change(|layout| layout.project.title = "Early".into()).unwrap();
    walkthrough.step(&Input::default());
    walkthrough.finish_loading().unwrap();
    assert_eq!((count(&walkthrough, "Pipe"), &*walkthrough.visit.layout().project.title), (5001, "Early"));
    walkthrough.step(&Input::default());
    assert!(walkthrough.snapshot().loading.is_none());
}

#[test]
fn trades_are_coloured_seen_through_walls_and_hidden_from_the_tree() {
    let (computer, mut file) = (Computer::with(&flat()), IfcFile::new());
    file.furnish();
    let pipe = file.pipe("Pipe", [3.0, 3.1, 0.0], 0.05, 2.4);
    file.properties(&pipe, "Pset_Pipe", &[("System", "IFCLABEL('Hot water')")]);
    let mut desk = open(&computer, &file);
    let [pipe, north, south, sofa] = ["Pipe", "North", "South", "Sofa"].map(|name| element(&desk, name));
    for (by, sofa_is_as_walls) in
        [(ColourBy::Trade, false), (ColourBy::Class, false), (ColourBy::Property("System".into()), true)]
    {
        desk.run(trades::colour_by(None));
        desk.run(trades::colour_by(Some(by.clone())));
        desk.until(|desk| desk.walkthrough.presentation.tints.is_some());
        let tints = desk.walkthrough.presentation.tints.clone().unwrap();
        let is_as_north = [south, pipe, sofa].map(|own| tints[&own] == tints[&north]);
        assert_eq!(is_as_north, [true, false, sofa_is_as_walls], "{by:?}");
    }

    desk.run(trades::toggle_see_through());
    desk.press("select");
    desk.click(vec3(3.0, 1.5, -3.1));
    assert_eq!(desk.visitor().selection, [pipe]);

    desk.run(select::clear());
    desk.click_on("Hide block.ifc");
    assert!([pipe, north, sofa].iter().all(|own| desk.walkthrough.world().out_of_view().contains(own)));
    desk.click_on("Show block.ifc");
    assert!(desk.walkthrough.world().out_of_view().is_empty());
}
