//! Text that is being typed is never lost, and never goes anywhere else. These tests work the real interface.

use glam::vec3;

use super::*;

const ON_TABLE: Vec3 = vec3(0.0, 0.75, -1.0);

#[test]
fn a_new_notes_title_has_the_keyboard_at_once() {
    let computer = Computer::with(&flat());
    let mut desk = computer.open();
    desk.pin_note(ON_TABLE);
    assert!(desk.has_keyboard_in_a_field());
    desk.type_text("Wobbly, so order a new one\n");
    assert_eq!(desk.layout().notes[0].title, "Wobbly, so order a new one");
    assert!(!desk.has_keyboard_in_a_field());
}

#[test]
fn what_is_being_typed_is_kept_when_the_program_ends_or_the_page_or_the_scene_is_left() {
    let ways_out: [fn(&mut Desk); 4] = [
        |desk| desk.workbench.close().unwrap(),
        |desk| {
            desk.workbench.ask_to_quit();
            assert!(desk.has_quit());
        },
        |desk| {
            desk.run(Action::close_menu());
            desk.use_interface(Vec::new());
        },
        |desk| {
            desk.walkthrough
                .choose_scene(&Source::new(Path::new("hockey"), ImportOptions::default()))
                .unwrap();
            desk.walkthrough.poll_loader(std::time::Duration::MAX).unwrap();
            (0..2).for_each(|_| desk.workbench.enter_loaded(true).unwrap());
            assert!(desk.at("Puck").is_some());
        },
    ];
    for (way, leave) in ways_out.into_iter().enumerate() {
        for field in ["Title", "Text", "Comment"] {
            let computer = Computer::with(&flat());
            let mut desk = computer.open();
            desk.pin_note(ON_TABLE);
            desk.click_on(field);
            desk.type_text("half a thought");
            leave(&mut desk);
            drop(desk);
            let note = computer.open().layout().notes[0].clone();
            let typed = match field {
                "Title" => &note.title,
                "Text" => &note.text,
                _ => &note.comments[0].text,
            };
            assert!(typed.contains("half a thought"), "way {way}, {field}: {note:?}");
        }
    }
}

#[test]
fn a_name_that_is_being_typed_is_kept_when_the_program_ends() {
    let computer = Computer::with(&flat());
    let mut desk = computer.open();
    desk.run(layouts::rename(desk.layout().current.clone(), "Layout 1"));
    desk.type_text("Open plan");
    desk.workbench.close().unwrap();
    assert_eq!(computer.open().layout().shown().name, "Open plan");
}
