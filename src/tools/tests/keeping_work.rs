//! Work outlives what used to lose it: a vanished model, a second window, a full disk, a copied layout.

use glam::vec3;

use super::*;
use crate::layout::{Note, NoteField};
use crate::outputs::drawings::DrawingFormat;
use crate::tools::daylight::Daylight;
use crate::tools::share::{self, Handout};
use crate::ui::widgets::Typed;

const ON_TABLE: Vec3 = vec3(0.0, 0.75, -1.0);

fn write_in(note: &Note, field: NoteField, text: &str) -> Action {
    notes::edits::set_field(note, field, Typed { over: note.field(field).clone(), text: text.into() })
}

fn set_read_only(path: &Path, is_read_only: bool) {
    let mut permissions = fs::metadata(path).unwrap().permissions();
    permissions.set_readonly(is_read_only);
    fs::set_permissions(path, permissions).unwrap();
}

#[test]
fn everything_works_on_what_is_on_screen_once_the_model_is_deleted_or_half_written() {
    let mut building = flat();
    building.block("Ceiling", [-4.0, 2.6, -4.0], [4.0, 2.8, 4.0]);
    building.cube("Chest", [-1.5, 0.3, 0.5], 0.6)["extras"] = serde_json::json!({"movable": false});
    let mut ducts = Building::empty();
    ducts.block("Duct", [-3.0, 2.2, -3.0], [3.0, 2.5, -2.6]);
    let damages: [fn(&Path); 2] =
        [|file| fs::remove_file(file).unwrap(), |file| fs::write(file, "{\"asset\": {").unwrap()];
    for damage in damages {
        let computer = Computer::with(&building);
        let mut desk = computer.open();
        desk.run(trades::link(computer.write("ducts.gltf", ducts.bytes())));
        [Computer::MODEL, "ducts.gltf"].into_iter().for_each(|file| damage(&computer.path(file)));

        let has_duct = |desk: &Desk| {
            desk.walkthrough.world().scene.building.elements.iter().any(|element| &*element.name == "Duct")
        };
        for is_shown in [false, true] {
            desk.run(trades::toggle(desk.layout().linked_models[0].id.clone()));
            assert_eq!(has_duct(&desk), is_shown);
        }
        desk.look_at(vec3(-1.5, 0.6, 0.5), false);
        desk.press("mark");
        desk.frames(2, Mouse::default());
        assert!(desk.visitor().main_dragger().hovered().is_some(), "{}", desk.told());
        assert!(has_duct(&desk));
        for handout in [Handout::Model, Handout::Plans(DrawingFormat::Svg), Handout::Report] {
            desk.run(share::save(handout));
        }
        let saved = desk.saved_documents();
        assert_eq!(saved.len(), 3, "{}", desk.told());
        assert!(String::from_utf8_lossy(&fs::read(&saved[0]).unwrap()).contains("Duct"));
        desk.press("daylight");
        desk.until(|desk| desk.workbench.tools.get::<Daylight>().study().is_some());
    }
}

#[test]
fn two_windows_keep_each_others_changes_to_one_note() {
    let computer = Computer::with(&flat());
    let open = || computer.open_with_layout(Computer::MODEL, "flat.json");
    open().pin_note(ON_TABLE);
    let (mut first, mut second) = (open(), open());
    let seen = first.layout().notes[0].clone();
    first.run(write_in(&seen, NoteField::Title, "Wobbly").then(write_in(&seen, NoteField::Text, "Glue it")));
    first.run(notes::edits::comment(&seen, "Since May".into()));
    second.run(write_in(&seen, NoteField::Status, "Closed").then(write_in(
        &seen,
        NoteField::Text,
        "Replace it",
    )));
    second.run(notes::edits::comment(&seen, "Ordered".into()));
    second.visit_mut().document_mut().save_now().unwrap();
    first.until(|desk| desk.layout().notes[0].is_closed());
    drop((first, second));
    let note = open().layout().notes[0].clone();
    assert_eq!((&*note.title, &*note.status, note.comments.len()), ("Wobbly", "Closed", 3));
    let all = serde_json::to_string(&note).unwrap();
    assert!(["Glue it", "Replace it", "Since May", "Ordered"].iter().all(|text| all.contains(text)), "{all}");
}

#[test]
fn a_save_that_keeps_failing_is_shown_until_it_is_mended_and_quitting_offers_another_place() {
    let computer = Computer::with(&flat());
    let mut desk = computer.open_with_layout(Computer::MODEL, "flat.json");
    desk.until(|desk| desk.layout_path().exists());
    for is_read_only in [true, false, true] {
        set_read_only(&computer.path("flat.json"), is_read_only);
        desk.run(views::keep());
        desk.until(|desk| desk.interface.alarm.is_some() == is_read_only);
        desk.reply("");
        desk.frames(30, Mouse::default());
        assert_eq!(
            desk.interface.alarm.as_ref().is_some_and(|alarm| alarm.0.contains("read-only")),
            is_read_only
        );
    }
    desk.workbench.ask_to_quit();
    assert!(!desk.has_quit());
    desk.click_on("Save them in another folder…");
    let Some(crate::ui::WindowRequest::FileDialog(request, ..)) = desk.window.requests.pop() else {
        panic!("no dialog")
    };
    desk.run((request.then)(computer.path("stick")));
    assert!(desk.has_quit());
    desk.workbench.close().unwrap();
    assert_eq!(
        computer
            .open_with_layout(Computer::MODEL, "stick/flat-layout-1/layout.json")
            .layout()
            .viewpoints
            .len(),
        3
    );
}

#[test]
fn work_that_can_be_saved_nowhere_makes_the_program_fail() {
    let computer = Computer::with(&flat());
    let mut desk = computer.open_with_layout(Computer::MODEL, "gone/flat.json");
    desk.until(|desk| desk.layout_path().exists());
    fs::remove_dir_all(computer.path("gone")).unwrap();
    ["gone", "documents"]
        .into_iter()
        .for_each(|folder| _ = computer.write(folder, "a file, where a folder is wanted"));
    desk.run(views::keep());
    assert!(format!("{:#}", desk.workbench.close().unwrap_err()).contains("not saved"));
}

#[test]
fn a_change_that_could_not_be_saved_is_refused() {
    let computer = Computer::with(&flat());
    let mut desk = computer.open();
    desk.pin_note(ON_TABLE);
    desk.run(write_in(&desk.layout().notes[0], NoteField::Text, &"x".repeat(100 << 20)));
    desk.assert_told("larger than 96 MiB");
    drop(desk);
    assert_eq!(computer.open().layout().notes[0].text, "");
}

#[test]
fn a_notes_picture_follows_a_layout_that_is_copied_to_another_folder() {
    let computer = Computer::with(&flat());
    let mut desk = computer.open_with_layout(Computer::MODEL, "first/flat.json");
    desk.pin_note(ON_TABLE);
    let picture = desk.layout().notes[0].picture.clone().unwrap();
    drop(desk);
    computer.write(&format!("first/notes/{picture}"), "its bytes");
    computer.write("second/flat.json", fs::read(computer.path("first/flat.json")).unwrap());
    drop(computer.open_with_layout(Computer::MODEL, "second/flat.json"));
    assert_eq!(fs::read(computer.path(&format!("second/notes/{picture}"))).unwrap(), b"its bytes");
}
