//! The list of notes, and one note's own page.

use std::sync::Arc;

use egui::{Id, Label, RichText, vec2};

use crate::import;
use crate::layout::Note;
use crate::settings::SettingChange;
use crate::sim::Tool;
use crate::ui::action::{Action, BrowsePurpose, Handout};
use crate::ui::context::UiContext;
use crate::ui::page::Page;
use crate::ui::rows::{Rows, choice};
use crate::ui::text::displayed;
use crate::ui::theme::{BUTTON, MUTED_TEXT, TEXT};
use crate::ui::widgets::texture;
use crate::walkthrough::{Edit, NoteChange, ReviewCommand};

/// In pixels. The picture is fitted into this.
const PICTURE_SIZE: [u32; 2] = [600, 300];

pub fn list(rows: &mut Rows, state: &UiContext) {
    let notes = &state.snapshot.layout.notes;
    rows.caption("Notes");
    rows.row([choice("Pin a note", ReviewCommand::ToggleTool(Tool::Note))
        .on(state.snapshot.visitor.tool == Tool::Note)]);
    name_field(rows, state);
    rows.scrolled("notes", notes.len(), rows.row_height(), 2.2, |rows, i| {
        let colour = if notes[i].is_closed() { MUTED_TEXT } else { TEXT };
        rows.row([choice(format!("{}. {}", i + 1, notes[i].title), Action::OpenNote(i)).colour(colour)]);
    });
    rows.row([
        choice("Read BCF…", Action::Browse(BrowsePurpose::Notes)),
        choice("Save as BCF", Action::Save(Handout::Notes)).only_if(!notes.is_empty()),
    ]);
    rows.back(Page::Main);
}

pub fn name_field(rows: &mut Rows, state: &UiContext) {
    if let Some(name) = rows.field("Your name", &state.settings.name()) {
        rows.act(Action::Set(SettingChange::Name(name)));
    }
}

pub fn one(rows: &mut Rows, state: &UiContext, index: usize) {
    let Some(note) = state.snapshot.layout.notes.get(index) else { return list(rows, state) };
    let change = |change| Edit::ChangeNote(note.id.clone(), change);
    rows.caption(&format!("Note {}, by {}", index + 1, note.author));
    picture(rows, state, note);
    if let Some(title) = rows.field("Title", &note.title) {
        rows.act(change(NoteChange::Title(title)));
    }
    if let Some(text) = rows.paragraph("Text", "What should be done?", &note.text) {
        rows.act(change(NoteChange::Text(text)));
    }
    rows.row(Note::STATUSES.map(|status| {
        choice(status, change(NoteChange::Status(status.into()))).on(note.status.eq_ignore_ascii_case(status))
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
    if let Some(comment) = rows.field("Comment", "").filter(|comment| !comment.trim().is_empty()) {
        rows.act(change(NoteChange::Comment(comment)));
    }
    let remove = Action::from(Edit::RemoveNote(note.id.clone()));
    rows.row([choice("Go to it", Action::OpenNote(index)), choice("Remove", remove.clone())]);
    if rows.output.actions.contains(&remove) {
        rows.act(Action::OpenPage(Page::Notes));
    }
    rows.back(Page::Notes);
}

fn picture(rows: &mut Rows, state: &UiContext, note: &Note) {
    let file = note.picture.as_ref().map(|name| state.snapshot.attachments_folder().join(name));
    let Some(file) = file.filter(|_| !rows.is_in_hand) else { return };
    let size = vec2(1.0, PICTURE_SIZE[1] as f32 / PICTURE_SIZE[0] as f32) * rows.width();
    if !file.is_file() {
        // It is still being drawn, and the fields must not jump when it comes.
        let place = rows.ui.allocate_space(size).1;
        rows.ui.painter().rect_filled(place, 6, BUTTON);
        return;
    }
    let fitted = || {
        let pixels =
            import::read_picture(&file).map_or(image::RgbaImage::new(1, 1), |picture| picture.pixels());
        let [width, height] = PICTURE_SIZE;
        Arc::new(
            image::DynamicImage::from(pixels)
                .resize_to_fill(width, height, image::imageops::FilterType::Triangle)
                .into_rgba8(),
        )
    };
    let picture = texture(rows.ui, Id::unique(&file), fitted);
    rows.ui.add(egui::Image::new((picture, size)).corner_radius(6));
}
