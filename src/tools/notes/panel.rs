//! The list of notes, and one note's own page.

use egui::{Id, Label, RichText, vec2};

use super::pictures::SHOWN_SIZE;
use super::{LIST, Notes, PIN, bcf, edits, open};
use crate::layout::{Note, NoteField};
use crate::tools::settings;
use crate::ui::rows::{Rows, choice};
use crate::ui::text::displayed;
use crate::ui::theme::{BUTTON, MUTED_TEXT, TEXT};
use crate::ui::widgets::{Typed, texture};
use crate::ui::{Action, UiContext};

/// The name of the field that gets the keyboard in a new note.
pub const TITLE: &str = "Title";

pub fn show_list(rows: &mut Rows, state: &UiContext) {
    let notes = &state.snapshot.layout.notes;
    rows.caption("Notes");
    rows.row([choice("Pin a note", Action::toggle_pointer(&PIN)).on(*state.pointer == PIN)]);
    settings::name_field(rows, state);
    rows.scrolled("notes", notes.len(), rows.row_height(), 2.2, |rows, i| {
        let colour = if notes[i].is_closed() { MUTED_TEXT } else { TEXT };
        rows.row(
            [choice(format!("{}. {}", i + 1, notes[i].title), open(notes[i].id.clone())).colour(colour)],
        );
    });
    rows.row([
        choice("Read BCF…", bcf::FILE.ask()),
        choice("Save as BCF", bcf::save()).only_if(!notes.is_empty()),
    ]);
    rows.back_to_main();
}

pub fn show_note(rows: &mut Rows, state: &UiContext) {
    let (tool, notes) = (state.tool::<Notes>(), &state.snapshot.layout.notes);
    let Some((note, index)) = notes.get(&tool.open).zip(notes.position(&tool.open)) else { return };
    let owner = note.id.as_ref();
    rows.caption(&format!("Note {}, by {}", index + 1, note.author));
    if note.picture.is_some() && !rows.is_in_hand {
        picture(rows, tool);
    }
    rows.text_field(owner, TITLE, &note.title, |typed| edits::set_field(note, NoteField::Title, typed));
    rows.paragraph(owner, "Text", "What should be done?", &note.text, |typed| {
        edits::set_field(note, NoteField::Text, typed)
    });
    rows.row(Note::STATUSES.map(|status| {
        let typed = Typed { over: note.status.clone(), text: status.into() };
        choice(status, edits::set_field(note, NoteField::Status, typed))
            .on(note.status.eq_ignore_ascii_case(status))
    }));
    if !Note::STATUSES.iter().any(|status| note.status.eq_ignore_ascii_case(status))
        && !note.status.is_empty()
    {
        rows.note(&format!("Its status is {}.", note.status));
    }
    for comment in &note.comments {
        rows.caption(&comment.author);
        rows.ui.add(Label::new(RichText::new(displayed(&comment.text)).size(14.0)).wrap());
    }
    rows.text_field(owner, "Comment", "", |typed| edits::comment(note, typed.text));
    rows.row([choice("Go to it", open(note.id.clone())), choice("Remove", edits::remove(note.id.clone()))]);
    rows.back(&LIST);
}

fn picture(rows: &mut Rows, tool: &Notes) {
    let size = vec2(1.0, SHOWN_SIZE[1] as f32 / SHOWN_SIZE[0] as f32) * rows.width();
    let Some((file, picture)) = tool.pictures.shown() else {
        // The picture is still being drawn or decoded, and the fields must not jump when it comes.
        let place = rows.ui.allocate_space(size).1;
        rows.ui.painter().rect_filled(place, 6, BUTTON);
        return;
    };
    let picture = texture(rows.ui, Id::unique(file), || picture.clone());
    rows.ui.add(egui::Image::new((picture, size)).corner_radius(6));
}
