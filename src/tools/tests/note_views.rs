//! Going to a note shows the building as its author saw it, and our own notes say what we saw.

use std::io::Write;

use glam::vec3;

use super::*;
use crate::layout::{Hidden, NoteList};
use crate::math::forward;
use crate::sim::Projection;

const TOPIC: &str = "00000000-0000-4000-8000-000000000001";

fn two_storeys() -> (Computer, Desk) {
    let computer = Computer::with(&flat());
    computer.write("project/house.ifc", fs::read(data().join("notes/two-storeys.ifc")).unwrap());
    let desk = computer.open_file("project/house.ifc");
    (computer, desk)
}

fn global_id(number: u32) -> String {
    format!("{number:022}")
}

fn element(desk: &Desk, number: u32) -> usize {
    desk.walkthrough.world().elements_and_parts(&[global_id(number).as_str().into()])[0]
}

fn go_to(desk: &mut Desk, viewpoint: usize) {
    desk.run(notes::go_to_viewpoint(desk.layout().notes[0].id.clone(), viewpoint));
    desk.frames(30, Mouse::default());
}

/// A BCF file of one topic, with these viewpoints and further files.
fn package(computer: &Computer, viewpoints: &[String], more: &[(&str, &str)]) -> PathBuf {
    let path = computer.path("theirs.bcf");
    let mut zip = zip::ZipWriter::new(fs::File::create(&path).unwrap());
    let mut add = |name: &str, text: &str| {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    };
    let mut listed = String::new();
    for (i, viewpoint) in viewpoints.iter().enumerate() {
        add(&format!("{TOPIC}/{i}.bcfv"), &format!("<VisualizationInfo>{viewpoint}</VisualizationInfo>"));
        listed += &format!(
            "<Viewpoints Guid='00000000-0000-4000-8000-00000000001{i}'><Viewpoint>{i}.bcfv</Viewpoint></Viewpoints>"
        );
    }
    let topic = format!("<Topic Guid='{TOPIC}' TopicStatus='Offen'><Title>Theirs</Title></Topic>");
    add(&format!("{TOPIC}/markup.bcf"), &format!("<Markup>{topic}{listed}</Markup>"));
    more.iter().for_each(|(name, text)| add(name, text));
    zip.finish().unwrap();
    path
}

/// A level camera that looks north.
fn camera_at(x: f32) -> String {
    let vector = |name, [x, y, z]: [f32; 3]| format!("<{name}><X>{x}</X><Y>{y}</Y><Z>{z}</Z></{name}>");
    let vectors = [
        vector("CameraViewPoint", [x, 1.0, 1.6]),
        vector("CameraDirection", [0.0, 1.0, 0.0]),
        vector("CameraUpVector", [0.0, 0.0, 1.0]),
    ];
    format!("<PerspectiveCamera>{}<FieldOfView>50</FieldOfView></PerspectiveCamera>", vectors.concat())
}

#[test]
fn a_plan_cut_is_seen_from_above_the_right_way_up_and_its_note_is_under_the_cut() {
    let (_computer, mut desk) = two_storeys();
    desk.run(notes::bcf::read(data().join("notes/plan-cut.bcf")));
    let (building, point) =
        (desk.walkthrough.world().scene.building.clone(), desk.layout().notes[0].point.unwrap());
    let room = building.rooms.iter().find(|room| room.contains(point.as_vec3() + Vec3::Y * 0.1));
    assert_eq!(room.unwrap().name, "Kitchen");

    go_to(&mut desk, 0);
    let view = desk.visitor().marked_view().unwrap();
    let (camera, shown) = (view.camera.unwrap(), view.section_box(&building.bounds).unwrap());
    assert_eq!(camera.projection, Projection::Orthogonal { height: 4.0 });
    assert!(forward(&camera.pose).y < -0.999 && (camera.pose.rotation * Vec3::Y).x > 0.999);
    assert!(shown.contains_point(vec3(2.5, 1.19, -3.0)) && !shown.contains_point(vec3(2.5, 1.21, -3.0)));
}

#[test]
fn each_viewpoint_hides_selects_and_colours_what_it_says_until_it_is_left() {
    let (computer, mut desk) = two_storeys();
    let [slab, wall, partition] =
        [20, 10, 13].map(|number| format!("<Component IfcGuid='{}'/>", global_id(number)));
    let viewpoints = [
        format!(
            "<Components><Selection>{wall}</Selection><Visibility DefaultVisibility='true'><Exceptions>{slab}\
             </Exceptions></Visibility><Coloring><Color Color='80FF0010'>{partition}</Color></Coloring></Components>{}",
            camera_at(2.0)
        ),
        format!(
            "<Components><Visibility DefaultVisibility='false'><Exceptions>{wall}</Exceptions></Visibility></Components>{}",
            camera_at(7.0)
        ),
    ];
    desk.run(notes::bcf::read(package(&computer, &viewpoints, &[])));
    let [slab, wall, partition] = [20, 10, 13].map(|number| element(&desk, number));
    let is_hidden = |desk: &Desk, element| desk.walkthrough.world().out_of_view().contains(&element);

    go_to(&mut desk, 0);
    assert!(is_hidden(&desk, slab) && !is_hidden(&desk, partition));
    assert_eq!(desk.visitor().selection, [wall]);
    assert_eq!(desk.visitor().marked_view().unwrap().tints[&partition], [255, 0, 16]);
    assert!(desk.visitor().eye.translation.distance(vec3(2.0, 1.6, -1.0)) < 0.01);

    go_to(&mut desk, 1);
    assert!(is_hidden(&desk, partition) && !is_hidden(&desk, wall));
    assert!(desk.visitor().eye.translation.distance(vec3(7.0, 1.6, -1.0)) < 0.01);

    desk.click_on("Show the whole building");
    assert!(desk.walkthrough.world().out_of_view().is_empty() && desk.visitor().marked_view().is_none());
}

#[test]
fn our_note_carries_its_cut_and_what_it_hides_to_another_computer() {
    let [(_ours, mut desk), (_theirs, mut other)] = [(); 2].map(|()| two_storeys());
    desk.run(notes::bcf::read(data().join("notes/plan-cut.bcf")));
    go_to(&mut desk, 0);
    let wall = element(&desk, 13);
    desk.visit_mut().sim.world.set_out_of_view([wall].into_iter().collect());
    desk.run(Action::open(&notes::LIST).then(Action::take_up(&notes::PIN)));
    [false, true, false].into_iter().for_each(|left| {
        desk.frames(1, Mouse { cursor: Some(glam::Vec2::ZERO), left, ..Mouse::default() });
    });
    let view = desk.layout().notes[1].view.clone().unwrap();
    assert_eq!((view.cuts.len(), view.hidden), (1, Hidden::Only(vec![global_id(13).as_str().into()])));

    desk.run(notes::bcf::save());
    other.run(notes::bcf::read(desk.newest_document()));
    other.run(notes::open(desk.layout().notes[1].id.clone()));
    let view = other.visitor().marked_view().unwrap();
    assert!(view.out_of_view.contains(&wall) && view.camera.unwrap().is_orthogonal());
    assert!(view.cuts[0].height_of(Vec3::Y * 1.2).abs() < 1e-4 && view.cuts[0].normal.y < -0.999);
}

#[test]
fn a_projects_own_lists_are_offered_and_our_edit_carries_the_name_that_was_asked_for_once() {
    let (computer, mut desk) = two_storeys();
    let lists = "<Extensions><TopicStatuses><TopicStatus>Offen</TopicStatus><TopicStatus>Erledigt</TopicStatus>\
                 </TopicStatuses><Priorities><Priority>Eilig</Priority></Priorities><Users><User>site@example.org</User>\
                 </Users></Extensions>";
    let files = [("extensions.xml", lists), ("bcf.version", "<Version VersionId='3.0'/>")];
    desk.run(notes::bcf::read(package(&computer, &[camera_at(2.0)], &files)));
    assert_eq!(desk.layout().project.note_lists.get(NoteList::Statuses), ["Offen", "Erledigt"]);

    desk.stated_name = None;
    desk.run(Action::open(&notes::LIST));
    desk.click_on("Your name");
    desk.type_text("Architect\n");
    for label in ["1. Theirs", "Erledigt", "Who, when and how urgent…", "Eilig", "site@example.org", "Due"]
    {
        desk.click_on(label);
    }
    desk.type_text("2030-04-25\n");
    let note = &desk.layout().notes[0];
    assert_eq!(
        [&*note.status, &*note.priority, &*note.assignee, &*note.due],
        ["Erledigt", "Eilig", "site@example.org", "2030-04-25T12:00:00Z"]
    );
    assert!(note.modified_by.ends_with("Architect"), "{}", note.modified_by);
}
