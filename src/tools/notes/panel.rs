//! The list of notes, and one note's own pages.

use egui::{Id, Label, RichText, vec2};

use super::pictures::SHOWN_SIZE;
use super::{DETAILS, LIST, NOTE, Notes, PIN, bcf, edits, go_to_viewpoint, naming, open};
use crate::layout::{Note, NoteField, NoteList};
use crate::sim::MarkedView;
use crate::tools::settings;
use crate::ui::rows::{MenuButton, Rows, choice, link};
use crate::ui::text::displayed;
use crate::ui::theme::{BUTTON, MUTED_TEXT, TEXT};
use crate::ui::widgets::{Typed, texture};
use crate::ui::{Action, UiContext};

/// The name of the field that gets the keyboard in a new note.
pub const TITLE: &str = "Title";
/// Three buttons fit in a row if none has more characters than this.
const MAX_SHORT_VALUE_LENGTH: usize = 11;
const ROWS_OF_VALUES: usize = 3;
const PEOPLE_PER_PAGE: usize = 3;

pub fn show_list(rows: &mut Rows, state: &UiContext) {
    if naming::ask_if_unnamed(rows, state) {
        return;
    }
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
    if naming::ask_if_unnamed(rows, state) {
        return;
    }
    let owner = note.id.as_ref();
    rows.caption(&format!("Note {}, by {}", index + 1, note.author));
    if note.picture.is_some() && !rows.is_in_hand {
        picture(rows, tool);
    }
    let count = tool.viewpoint_pictures.len();
    if count > 1 {
        let go = |step: i8| {
            go_to_viewpoint(note.id.clone(), (tool.viewpoint + count).wrapping_add_signed(step.into()))
        };
        rows.stepper("View", format!("View {} of {count}", tool.viewpoint + 1), go);
    }
    rows.text_field(owner, TITLE, &note.title, |typed| edits::set_field(note, NoteField::Title, typed));
    rows.paragraph(owner, "Text", "What should be done?", &note.text, |typed| {
        edits::set_field(note, NoteField::Text, typed)
    });
    choose(rows, "Status", note, NoteField::Status, values(state, NoteList::Statuses, &Note::STATUSES));
    let due = (!note.due.is_empty()).then(|| format!("due {}", Note::day_of(&note.due)));
    let details =
        [&note.priority, &note.assignee].into_iter().filter(|own| !own.is_empty()).cloned().chain(due);
    match Vec::from_iter(details).join("  ·  ") {
        summary if summary.is_empty() => rows.row([link("Who, when and how urgent…", &DETAILS)]),
        summary => rows.row([link(&summary, &DETAILS)]),
    }
    for comment in &note.comments {
        rows.caption(&comment.author);
        rows.ui.add(Label::new(RichText::new(displayed(&comment.text)).size(14.0)).wrap());
    }
    rows.text_field(owner, "Comment", "", |typed| edits::comment(note, typed.text));
    if state.snapshot.visitor.marked_view().is_some_and(MarkedView::changes_building) {
        rows.row([choice(
            "Show the whole building",
            Action::sure(|workspace| workspace.actor().leave_marked_view()),
        )]);
    }
    rows.row([
        choice("Go to it", go_to_viewpoint(note.id.clone(), tool.viewpoint)),
        choice("Remove", edits::remove(note.id.clone())),
    ]);
    rows.back(&LIST);
}

pub fn show_details(rows: &mut Rows, state: &UiContext) {
    let Some(note) = state.snapshot.layout.notes.get(&state.tool::<Notes>().open) else { return };
    rows.caption("Type");
    choose(rows, "Type", note, NoteField::Kind, values(state, NoteList::Types, &Note::KINDS));
    rows.caption("Priority");
    choose(
        rows,
        "Priority",
        note,
        NoteField::Priority,
        values(state, NoteList::Priorities, &Note::PRIORITIES),
    );
    rows.caption("Who and when");
    rows.text_field(note.id.as_ref(), "Assignee", &note.assignee, |typed| {
        edits::set_field(note, NoteField::Assignee, typed)
    });
    let people = values(state, NoteList::People, &[])
        .into_iter()
        .map(|name| vec![option(note, NoteField::Assignee, name)]);
    rows.list("people", people.collect(), PEOPLE_PER_PAGE);
    rows.text_field(note.id.as_ref(), "Due", Note::day_of(&note.due), |typed| {
        edits::set_due(note, &typed.text)
    });
    rows.note("Type the day as year-month-day.");
    rows.back(&NOTE);
}

/// A project's own list, or else ours.
fn values<'a>(state: &'a UiContext, list: NoteList, usual: &[&'a str]) -> Vec<&'a str> {
    match state.snapshot.layout.project.note_lists.get(list) {
        [] => usual.to_vec(),
        own => own.iter().map(String::as_str).collect(),
    }
}

/// Offers the values of a field, with the note's own among them whatever that is.
fn choose<'a>(rows: &mut Rows, name: &str, note: &'a Note, field: NoteField, mut values: Vec<&'a str>) {
    let own = note.field(field);
    if !own.is_empty() && !values.iter().any(|value| value.eq_ignore_ascii_case(own)) {
        values.push(own);
    }
    let is_short =
        values.len() <= 3 && values.iter().all(|value| value.chars().count() <= MAX_SHORT_VALUE_LENGTH);
    let in_rows = values.chunks(if is_short { 3 } else { 2 });
    let buttons = in_rows.map(|row| row.iter().map(|value| option(note, field, value)).collect());
    rows.list(name, buttons.collect(), ROWS_OF_VALUES);
}

/// A button that gives a field a value. A second press clears any field but the status.
fn option(note: &Note, field: NoteField, value: &str) -> MenuButton {
    let is_on = note.field(field).eq_ignore_ascii_case(value);
    let text = if is_on && field != NoteField::Status { "" } else { value };
    choice(value, edits::set_field(note, field, Typed { over: note.field(field).clone(), text: text.into() }))
        .on(is_on)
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
