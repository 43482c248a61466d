//! Other trades' models of the same building.

use glam::vec3;
use serde_json::json;

use super::*;
use crate::ifc_file::IfcFile;

const DUCTS: &str = "project/ducts.gltf";

fn ducts() -> Building {
    let mut ducts = Building::empty();
    ducts.block("Duct", [-3.0, 2.2, -3.0], [3.0, 2.5, -2.6]);
    ducts
}

/// The lowest corner of each element of that name.
fn corners(desk: &Desk, name: &str) -> Vec<Vec3> {
    let elements = desk.walkthrough.world().scene.building.elements.iter();
    elements
        .filter(|element| &*element.name == name)
        .map(|element| (element.bounds.unwrap().mins * 1e3).round() / 1e3)
        .collect()
}

#[test]
fn a_further_model_is_remembered_hidden_and_removed_with_the_work_in_place() {
    let computer = Computer::with(&flat());
    let mut source = computer.source(Computer::MODEL);
    source.with = vec![computer.write(DUCTS, ducts().bytes()); 2];
    Desk::open(&source, computer.options()).drag("Chair", Vec3::NEG_Z, &SLIDE);

    let mut desk = computer.open();
    assert_eq!(corners(&desk, "Duct"), [vec3(-3.0, 2.2, -3.0)]);
    let id = desk.layout().linked_models[0].id.clone();
    for (step, (action, ducts)) in [
        (trades::toggle(id.clone()), 0),
        (trades::link(computer.path(DUCTS)), 1),
        (trades::unlink(id.clone()), 0),
        (undo::undo(), 1),
        (trades::link(computer.path(Computer::MODEL)), 1),
        (trades::toggle(id.clone()), 0),
    ]
    .into_iter()
    .enumerate()
    {
        desk.run(action);
        assert_eq!(
            (corners(&desk, "Duct").len(), corners(&desk, "Table").len()),
            (ducts, 1),
            "at step {step}"
        );
        desk.assert_at("Chair", vec3(-2.0, 0.25, -2.0));
    }
    drop(desk);
    let desk = computer.open();
    assert!(corners(&desk, "Duct").is_empty() && desk.layout().linked_models.len() == 1);
}

#[test]
fn a_further_model_reloads_when_it_changes_and_is_kept_when_it_has_gone() {
    let computer = Computer::with(&flat());
    let mut desk = computer.open();
    desk.run(trades::link(computer.write(DUCTS, ducts().bytes())));
    computer.write(DUCTS, ducts().under(json!({"translation": [0, 0, 1]})).bytes());
    desk.until(|desk| corners(desk, "Duct") == [vec3(-3.0, 2.2, -2.0)]);
    drop(desk);

    fs::remove_file(computer.path(DUCTS)).unwrap();
    let desk = computer.open();
    desk.assert_told("a further model is left out: cannot open");
    assert_eq!(desk.layout().linked_models.len(), 1);
    let mut source = computer.source(Computer::MODEL);
    source.with = vec![computer.path("project/typo.gltf")];
    assert!(
        format!("{:#}", Walkthrough::open(&source, computer.options()).err().unwrap()).contains("typo.gltf")
    );
    drop(desk);
    assert_eq!(computer.open().layout().linked_models.len(), 1);
}

#[test]
fn a_further_model_that_states_no_unit_has_the_buildings() {
    let in_millimetres_with_z_up =
        json!({"scale": [1000, 1000, 1000], "rotation": glam::DQuat::from_rotation_x(90f64.to_radians())});
    let computer = Computer::with(flat().under(in_millimetres_with_z_up.clone()));
    let mut desk = computer.open();
    desk.run(trades::link(computer.write(DUCTS, ducts().under(in_millimetres_with_z_up).bytes())));
    assert_eq!(corners(&desk, "Duct"), [vec3(-3.0, 2.2, -3.0)]);
}

#[test]
fn trades_in_other_units_meet_at_map_coordinates_and_share_the_architects_storeys_and_rooms() {
    const SITE: [f64; 3] = [512_345.0, 5_403_210.0, 210.0];
    let (mut architects, mut services) =
        (IfcFile::with("IFC4", 1.0, SITE), IfcFile::with("IFC2X3", 0.001, SITE));
    architects.furnish();
    services.space("1", "Living room", [0.0; 3], [4.0, 3.0, 2.45]);
    services.element("IFCFLOWSEGMENT", "Duct", [0.0, 0.0, 2.2], [4.0, 0.3, 2.4]);
    let computer = Computer::with(&flat());
    let mut source = Source::new(&computer.write("house.ifc", architects.text()), ImportOptions::default());
    source.with = vec![computer.write("services.ifc", services.text())];
    let building = crate::document::open(&source, &OpenOptions::default(), &Default::default())
        .unwrap()
        .model
        .world
        .scene
        .building;
    let duct = building.elements.iter().find(|element| &*element.name == "Duct").unwrap();
    assert!(
        building.to_scene(duct.bounds.unwrap().mins).distance(DVec3::new(512_345.0, 212.2, -5_403_210.3))
            < 1e-4
    );
    assert_eq!((duct.storey, building.storeys.len(), building.rooms.len()), (Some(0), 1, 2));
}
