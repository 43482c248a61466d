//! Notes go out and come back with nobody's changes lost.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use glam::DVec3;

use super::xml::Xml;
use super::*;
use crate::job::Progress;
use crate::layout::{List, Note, NoteComment, NoteField, new_guid};
use crate::tools::notes::{bcf as exchange, edits};
use crate::tools::tests::{Computer, Desk, data, flat};
use crate::ui::Action;
use crate::ui::widgets::Typed;

fn save(desk: &mut Desk) -> PathBuf {
    desk.run(exchange::save());
    desk.newest_document()
}

fn write_in(desk: &mut Desk, field: NoteField, text: &str) {
    let note = &desk.layout().notes[0];
    desk.run(edits::set_field(note, field, Typed { over: note.field(field).clone(), text: text.into() }));
}

fn with_notes(computer: &Computer, notes: impl IntoIterator<Item = Note>) -> Desk {
    let (mut desk, notes) = (computer.open(), List::from_iter(notes));
    desk.run(Action::edit("pinning notes", move |layout| {
        layout.notes = notes.clone();
        Ok(())
    }));
    desk
}

fn note(title: &str) -> Note {
    Note {
        id: new_guid(),
        title: title.into(),
        author: "Us".into(),
        status: "Open".into(),
        date: Note::now(),
        ..Note::default()
    }
}

fn files_in(path: &Path) -> Vec<(String, Vec<u8>)> {
    let mut zip = zip::ZipArchive::new(File::open(path).unwrap()).unwrap();
    Vec::from_iter((0..zip.len()).map(|index| {
        let (mut file, mut bytes) = (zip.by_index(index).unwrap(), Vec::new());
        file.read_to_end(&mut bytes).unwrap();
        (file.enclosed_name().unwrap().file_name().unwrap().to_string_lossy().into_owned(), bytes)
    }))
}

#[test]
fn we_rewrite_a_note_and_they_close_it_in_either_order_and_an_old_file_rolls_nothing_back() {
    for we_go_first in [true, false] {
        let computers = [(); 2].map(|()| Computer::with(&flat()));
        let (mut ours, mut theirs) = (with_notes(&computers[0], [note("Door")]), computers[1].open());
        let sent = save(&mut ours);
        theirs.run(exchange::read(sent.clone()));
        for is_ours in [we_go_first, !we_go_first] {
            match is_ours {
                true => write_in(&mut ours, NoteField::Text, "It opens the wrong way"),
                false => write_in(&mut theirs, NoteField::Status, "Closed"),
            }
        }
        let answer = save(&mut theirs);
        for file in [&answer, &sent, &answer] {
            ours.run(exchange::read(file.clone()));
            let note = &ours.layout().notes[0];
            assert_eq!(
                (&*note.text, &*note.status, note.comments.len()),
                ("It opens the wrong way", "Closed", 0)
            );
        }
    }
}

#[test]
fn where_both_changed_one_field_the_loser_is_kept_as_one_comment() {
    let computers = [(); 2].map(|()| Computer::with(&flat()));
    let (mut ours, mut theirs) = (with_notes(&computers[0], [note("Door")]), computers[1].open());
    theirs.run(exchange::read(save(&mut ours)));
    write_in(&mut ours, NoteField::Title, "Door sticks");
    write_in(&mut theirs, NoteField::Title, "Door is too low");
    for _ in 0..2 {
        ours.run(exchange::read(save(&mut theirs)));
        theirs.run(exchange::read(save(&mut ours)));
    }
    for note in [&ours, &theirs].map(|desk| &desk.layout().notes[0]) {
        assert_eq!((&*note.title, note.comments.len()), ("Door is too low", 1));
        assert!(note.comments[0].text.ends_with("Door sticks"));
    }
}

#[test]
fn two_answers_to_one_topic_give_the_same_in_either_order() {
    let answers =
        ["answer-in-march.bcf", "answer-on-an-older-copy.bcf"].map(|name| data().join("notes").join(name));
    for order in [[0, 1], [1, 0]] {
        let computer = Computer::with(&flat());
        let mut desk = computer.open();
        order.into_iter().for_each(|answer| desk.run(exchange::read(answers[answer].clone())));
        let files = files_in(&save(&mut desk));
        let file = |name: &str| &files.iter().find(|(known, _)| known == name).unwrap().1;
        let markup = Xml::parse(std::str::from_utf8(file("markup.bcf")).unwrap()).unwrap();
        let topic = markup.find(&["Topic"]).unwrap();
        assert_eq!((topic.text_of("Title"), topic.attribute("TopicStatus")), ("Door moved", "Closed"));
        assert!(!topic.text_of("AssignedTo").is_empty() && !topic.text_of("DueDate").is_empty());
        let comments = Vec::from_iter(markup.all("Comment").map(|comment| comment.text_of("Comment")));
        for answer in answers.iter().map(|path| read(path, &Progress::default()).unwrap()) {
            assert!(
                answer.notes[0].comments.iter().all(|comment| comments.contains(&&*comment.text)),
                "{comments:?}"
            );
        }
        let views = Vec::from_iter(
            markup
                .all("Viewpoints")
                .map(|view| ["Viewpoint", "Snapshot"].map(|part| file(view.text_of(part)))),
        );
        assert!(views.len() == 2 && views[0][0] != views[1][0]);
    }
}

#[test]
fn a_file_is_written_over_only_if_the_layout_has_all_that_is_in_it() {
    let computer = Computer::with(&flat());
    let mut desk = with_notes(&computer, [note("Door")]);
    let (ours, theirs) = (save(&mut desk), data().join("notes/answer-in-march.bcf"));
    write_in(&mut desk, NoteField::Title, "Door sticks");
    check_replaceable(&ours, desk.layout()).unwrap();
    assert!(check_replaceable(&theirs, desk.layout()).unwrap_err().to_string().contains("1 of its topics"));
    desk.run(exchange::read(theirs.clone()));
    check_replaceable(&theirs, desk.layout()).unwrap();
}

#[test]
fn five_thousand_notes_are_written_read_again_and_saved() {
    let computers = [(); 2].map(|()| Computer::with(&flat()));
    let view = crate::layout::NoteView {
        eye: DVec3::Y,
        direction: DVec3::X,
        up: DVec3::Y,
        field_of_view: 60.0,
        ..Default::default()
    };
    let notes = (0..5000).map(|number| {
        let comment = NoteComment {
            id: new_guid(),
            text: "So it is. ".repeat(50),
            date: Note::now(),
            author: "Them".into(),
        };
        Note {
            text: "Words. ".repeat(300),
            view: Some(view.clone()),
            comments: vec![comment],
            ..note(&format!("Note {number}"))
        }
    });
    let (mut ours, mut theirs) = (with_notes(&computers[0], notes), computers[1].open());
    theirs.run(exchange::read(save(&mut ours)));
    let path = theirs.layout_path().to_owned();
    theirs.workbench.close().unwrap();
    assert!(fs::metadata(path).unwrap().len() > 16 << 20);
    let titles = |desk: &Desk| Vec::from_iter(desk.layout().notes.iter().map(|note| note.title.clone()));
    assert_eq!(titles(&computers[1].open()), titles(&ours));
}
