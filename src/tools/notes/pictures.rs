//! Has the window draw each new note's picture, and decodes the open note's for its page.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use image::DynamicImage;
use image::imageops::FilterType;

use super::edits::own_picture;
use crate::job::{Derived, Job};
use crate::layout::{List, Note, NoteId};
use crate::model::Bitmap;
use crate::render_scene::View;
use crate::stills::NOTE_PICTURE_SIZE;
use crate::ui::{Action, PictureRequest, WindowRequest, Workspace};
use crate::{import, store};

/// A page's picture is fitted into this many pixels.
pub const SHOWN_SIZE: [u32; 2] = [600, 300];

#[derive(Default)]
pub struct Pictures {
    /// The notes as they were in the last frame, and the one that was open.
    known: List<Note>,
    was_open: Option<NoteId>,
    /// The notes whose pictures are to be drawn if they are missing, one in each frame.
    undrawn: Vec<NoteId>,
    /// The open note's picture, with the file that it came from.
    shown: Derived<PathBuf, (PathBuf, Arc<Bitmap>)>,
    shown_file: Option<PathBuf>,
}

impl Pictures {
    pub fn draw(&mut self, id: NoteId) {
        self.undrawn.push(id);
    }

    /// The open note's picture and its file, once that has been decoded.
    pub fn shown(&self) -> Option<&(PathBuf, Arc<Bitmap>)> {
        self.shown.value().filter(|(file, _)| Some(file) == self.shown_file.as_ref())
    }

    /// `chosen` is the picture of the open note's viewpoint that was gone to.
    pub fn update(
        &mut self,
        workspace: &mut Workspace,
        open: Option<&NoteId>,
        chosen: Option<&String>,
    ) -> Result<()> {
        let notes = workspace.layout().notes.clone();
        let before = std::mem::replace(&mut self.known, notes.clone());
        let is_newly_open = std::mem::replace(&mut self.was_open, open.cloned()).as_ref() != open;
        // A guest is sent the pictures of other people's notes. A host draws those of its guests' notes.
        if !workspace.visit().document().is_received() && !workspace.has_new_building() {
            if !notes.is_shared_with(&before) {
                let new = notes.iter().filter(|note| before.get(&note.id).is_none() && is_drawn_here(note));
                self.undrawn.extend(new.map(|note| note.id.clone()));
            }
            self.undrawn.extend(open.filter(|_| is_newly_open).cloned());
        }
        if let Some(id) = self.undrawn.pop() {
            self.undrawn.retain(|other| *other != id);
            let request = notes.get(&id).and_then(|note| request_for(note, workspace));
            workspace.window.requests.extend(request.map(WindowRequest::Picture));
        }

        let name = open
            .and_then(|id| chosen.or(notes.get(id)?.picture.as_ref()))
            .filter(|_| !workspace.visitor().in_vr());
        self.shown_file =
            name.and_then(|name| workspace.visit().document().imports().files().find_attachment(name));
        let Some(file) = self.shown_file.clone() else { return Ok(()) };
        self.shown.update(file.clone(), || {
            Job::start("Reading a note's picture", move |_| {
                let (whole, [width, height]) =
                    (DynamicImage::from(import::read_picture(&file)?.pixels()), SHOWN_SIZE);
                Ok((file, whole.resize_to_fill(width, height, FilterType::Triangle).into_rgba8().into()))
            })
        })
    }
}

fn is_drawn_here(note: &Note) -> bool {
    note.picture == Some(own_picture(&note.id))
}

fn request_for(note: &Note, workspace: &Workspace) -> Option<PictureRequest> {
    let (files, name) = (workspace.visit().document().imports().files(), own_picture(&note.id));
    let view =
        note.view.as_ref().filter(|_| is_drawn_here(note) && files.find_attachment(&name).is_none())?;
    let (pose, fov_y) = workspace.visit().frame().camera(view).ok()?.as_perspective();
    let camera = View::symmetric(pose, fov_y, NOTE_PICTURE_SIZE);
    let path = files.attachments_folder().join(name);
    let save = move |png: Vec<u8>| store::replace(&path, &png).map(|()| Action::sure(|_| {}));
    Some(PictureRequest { view: Some((camera, NOTE_PICTURE_SIZE)), save: Box::new(save) })
}
