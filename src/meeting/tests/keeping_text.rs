//! Nobody's words are lost to what someone else does at the same time.

use std::collections::BTreeSet;

use proptest::prelude::*;

use super::*;
use crate::layout::tests::seeded;
use crate::layout::{Note, NoteField, new_guid};
use crate::ui::naming;
use crate::ui::widgets::Typed;

const ON_CHAIR: Vec3 = vec3(0.0, 0.5, -1.0);

fn pin(title: String) -> Action {
    Action::edit("pinning a note", move |layout| {
        layout.notes.put(Note {
            id: new_guid(),
            title: title.clone(),
            status: "Open".into(),
            date: Note::now(),
            ..Note::default()
        });
        Ok(())
    })
}

#[test]
fn text_goes_to_the_note_that_it_was_typed_in_whatever_the_host_removes() {
    for removed in 0..2 {
        let mut room = Room::with("flat", 1, 20);
        ["First", "Second", "Third"].into_iter().for_each(|title| room.act(0, pin(title.into())));
        room.run(0.3);
        let ids = Vec::from_iter(room.people[0].layout().notes.iter().map(|note| note.id.clone()));
        room.act(1, notes::open(ids[1].clone()));
        room.people[1].click_on("Text");
        room.people[1].type_text("Move it left");
        room.act(0, notes::edits::remove(ids[removed].clone()));
        room.run(0.3);
        room.people[1].type_text("\n");
        room.run(0.3);
        let notes = room.people[0].layout().notes;
        assert_eq!(
            ids[1..].iter().map(|id| &*notes.get(id).unwrap().text).collect::<Vec<_>>(),
            ["Move it left", ""]
        );
        assert_eq!(notes.len(), 2 + removed);
        room.assert_all_agree();
    }
}

#[test]
fn undo_leaves_what_others_have_put_in_a_note_or_a_copy_and_says_so() {
    let mut room = Room::with("flat", 1, 20);
    room.act(0, Action::take_up(&notes::PIN));
    room.click(0, ON_CHAIR);
    room.act(0, layouts::copy());
    room.run(0.3);
    room.act(1, notes::edits::comment(&room.people[1].layout().notes[0], "Too low".into()));
    room.act(1, adding::add(NewPiece::Library("Armchair".into()), Spot::Ahead));
    room.run(0.3);
    let before = room.people[0].layout();
    (0..2).for_each(|_| room.act(0, undo::undo()));
    room.run(0.3);
    assert_eq!(room.people[1].layout(), before);
    room.people[0].assert_told("Not undone: copying the layout. Someone else has changed that since");
    room.people[0].assert_told("Not undone: pinning a note");

    (0..2).for_each(|_| room.act(1, undo::undo()));
    room.run(0.3);
    room.people[1].assert_told("Undone: adding a comment.");
    assert!(room.people[0].at("Armchair").is_none() && room.people[0].layout().notes[0].comments.is_empty());
}

/// The host and two guests are in a meeting. A second window has the host's layout open, and an architect has a
/// layout of their own. All of them exchange BCF.
const SECOND_WINDOW: usize = 3;
const ARCHITECT: usize = 4;

/// Each piece of text is a number in brackets.
type Texts = BTreeSet<u32>;

fn texts_in(value: &impl serde::Serialize) -> Texts {
    let json = serde_json::to_string(value).unwrap();
    json.split('«').skip(1).filter_map(|rest| rest.split_once('»')?.0.parse().ok()).collect()
}

struct Project {
    room: Room,
    /// The second window and the architect.
    outside: [Desk; 2],
    architects_computer: Computer,
    bcf_files: Vec<Vec<u8>>,
    entered: Texts,
    /// What someone has knowingly removed, written over, or undone of their own.
    removed: Texts,
    /// What each has entered or read in, and so may undo.
    own: [Texts; 5],
    /// What each is typing, the text in it, and the text that it writes over.
    typing: [Option<(Action, u32, Texts)>; 5],
}

impl Project {
    fn new() -> Self {
        let (room, architects_computer) = (Room::with("flat", 2, 100), Computer::with(&flat()));
        let outside = [room.people[0].home.open(), architects_computer.open()];
        let (bcf_files, entered, removed, own, typing) = Default::default();
        Self { room, outside, architects_computer, bcf_files, entered, removed, own, typing }
    }

    fn desk(&mut self, who: usize) -> &mut Desk {
        if who < SECOND_WINDOW { &mut self.room.people[who] } else { &mut self.outside[who - SECOND_WINDOW] }
    }

    /// Runs an action and any job that it starts. Nothing but `removable` may go.
    fn act(&mut self, who: usize, action: Action, removable: &Texts) {
        let desk = self.desk(who);
        let before = texts_in(desk.layout());
        desk.workbench.run(&action);
        desk.jobs.finish_all(false).iter().for_each(|action| desk.workbench.run(action));
        let after = texts_in(desk.layout());
        let gone = &before - &after;
        assert_eq!(&(&gone - removable) - &self.removed, Texts::new(), "{who} has removed others' text");
        self.removed.extend(gone);
        self.own[who].extend(&after - &before);
    }

    fn finish_typing(&mut self, who: usize) {
        if let Some((action, text, over)) = self.typing[who].take() {
            self.act(who, action, &over);
            self.removed.extend(over);
            self.entered.insert(text);
        }
    }

    fn pass_time(&mut self, seconds: f32) {
        self.room.run(seconds);
        self.outside.iter_mut().for_each(|desk| desk.step(Input::default()));
    }

    /// This does at once what a window does by itself four times a second.
    fn autosave(&mut self, who: usize) {
        self.desk(who).visit_mut().document_mut().save_now().unwrap();
    }

    fn save_bcf(&mut self, who: usize) {
        self.act(who, notes::bcf::save(), &Texts::new());
        let saved = self.desk(who).newest_document();
        self.bcf_files.push(fs::read(&saved).unwrap());
        fs::remove_file(saved).unwrap();
    }

    fn read_bcf(&mut self, who: usize, file: usize) {
        let path = self.architects_computer.write("mail.bcf", &self.bcf_files[file]);
        self.act(who, notes::bcf::read(path), &Texts::new());
    }

    /// The victim has had a moment to save and to send, and does nothing on the way out.
    fn kill(&mut self, who: usize) {
        self.pass_time(0.5);
        self.autosave(who);
        self.desk(who).visit_mut().document_mut().abandon();
        (self.typing[who], self.own[who]) = Default::default();
        match who {
            0 => {
                self.room.people[0].desk = self.room.people[0].home.open();
                self.room.host();
                [1, 2].into_iter().for_each(|guest| self.rejoin(guest));
            }
            1 | 2 => self.rejoin(who),
            SECOND_WINDOW => self.outside[0] = self.room.people[0].home.open(),
            _ => self.outside[1] = self.architects_computer.open(),
        }
    }

    fn rejoin(&mut self, guest: usize) {
        (self.room.people[guest], self.typing[guest]) = (Attendee::new(None, false), None);
        self.room.join(guest, &self.room.invitation());
        self.room.until(|room| room.people[guest].at("Chair").is_some());
    }

    fn take_turn(&mut self, text: u32, (who, kind, which): (usize, u8, usize)) {
        self.finish_typing(who);
        let (layout, words, none) = (self.desk(who).layout().clone(), format!("«{text}»"), Texts::new());
        let note = layout.notes.iter().nth(which % layout.notes.len().max(1));
        match (kind, note) {
            (0..4, Some(note)) => {
                let field = [NoteField::Title, NoteField::Text][usize::from(kind % 2)];
                let typed = Typed { over: note.field(field).clone(), text: words };
                self.typing[who] =
                    Some((notes::edits::set_field(note, field, typed), text, texts_in(note.field(field))));
            }
            (4, Some(note)) => self.typing[who] = Some((notes::edits::comment(note, words), text, none)),
            (5, Some(note)) => self.act(who, notes::edits::remove(note.id.clone()), &texts_in(note)),
            (0..7, _) => self.typing[who] = Some((pin(words), text, none)),
            (7, _) if who != ARCHITECT => {
                let shown = layout.shown();
                self.act(who, layouts::rename(shown.id.clone(), &shown.name), &none);
                self.typing[who] = Some((naming::enter(words), text, texts_in(&shown.name)));
            }
            (8, _) => self.act(who, layouts::copy(), &none),
            (9..12, _) => self.act(who, undo::undo(), &self.own[who].clone()),
            (12, _) => self.act(who, undo::redo(), &self.own[who].clone()),
            (13..16, _) if !self.bcf_files.is_empty() => {
                self.read_bcf(who, self.bcf_files.len() - 1 - which % self.bcf_files.len().min(3))
            }
            (13..18, _) => self.save_bcf(who),
            (18, _) if which % 2 == 0 => self.kill(who),
            _ => [0, SECOND_WINDOW].into_iter().for_each(|window| self.autosave(window)),
        }
        if which % 3 > 0 {
            self.finish_typing(who);
        }
        self.pass_time(0.001 + 0.04 * (which % 4) as f32);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { max_shrink_iters: 0, ..seeded(24) })]

    #[test]
    fn every_text_that_anyone_entered_and_nobody_removed_is_there_at_the_end(
        turns in prop::collection::vec((0..5usize, 0..22u8, 0..120usize), 90),
    ) {
        let mut project = Project::new();
        (0..).zip(turns).for_each(|(text, turn)| project.take_turn(text, turn));
        (0..5).for_each(|who| project.finish_typing(who));
        project.pass_time(0.5);
        project.save_bcf(ARCHITECT);
        project.read_bcf(0, project.bcf_files.len() - 1);
        [0, SECOND_WINDOW].into_iter().for_each(|window| project.kill(window));

        let (kept, expected) = (texts_in(project.desk(SECOND_WINDOW).layout()), &project.entered - &project.removed);
        prop_assert!(expected.len() > 3);
        prop_assert_eq!(&expected - &kept, Texts::new());
    }
}
