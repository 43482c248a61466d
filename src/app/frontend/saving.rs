//! Starts to save what has been asked for in a frame: pictures of it, and handouts.

use anyhow::Result;

use super::Frontend;
use crate::app::exports::{Destination, HandoutOptions};
use crate::app::stills::NOTE_PICTURE_SIZE;
use crate::layout::Note;
use crate::render_scene::{Overlay, View};
use crate::walkthrough::{Event, Snapshot};

/// The size of a screenshot that is taken in a headset, in pixels.
const HEADSET_PICTURE_SIZE: [u32; 2] = [1920, 1080];

impl Frontend {
    /// Adds the overlays that belong to the scene, since a picture has those. No picture has the hover glow.
    pub(super) fn save_what_is_asked_for(
        &mut self,
        snapshot: &mut Snapshot,
        in_scene: Vec<Overlay>,
    ) -> Result<()> {
        let (layout, wants_picture) = (snapshot.layout, std::mem::take(&mut self.wants_picture));
        let is_new = |note: &&Note| {
            let lacks_picture = || {
                note.picture.as_ref().is_some_and(|name| !snapshot.attachments_folder().join(name).exists())
            };
            snapshot.events.iter().any(
                |event| matches!(event, Event::NotePinned(id) | Event::NoteArrived(id) if *id == note.id),
            ) && lacks_picture()
        };
        let pinned = layout.notes.iter().find(is_new);
        if wants_picture || pinned.is_some() {
            snapshot.render_scene.remove_highlights();
        }
        snapshot.render_scene.overlays.extend(in_scene);
        let (options, snapshot) = (self.graphics_options(), &*snapshot);
        let Some((graphics, source)) = self.graphics.as_mut().zip(snapshot.source()) else { return Ok(()) };

        if let Some((view, name)) = pinned.and_then(|note| note.view.as_ref().zip(note.picture.as_ref()))
            && let Ok(pose) = snapshot.frame.camera(view)
        {
            let camera = View::symmetric(pose, view.field_of_view.to_radians() as f32, NOTE_PICTURE_SIZE);
            let picture = graphics.screenshot(&snapshot.render_scene, camera, NOTE_PICTURE_SIZE)?;
            self.exports.save_picture(Destination::File(snapshot.attachments_folder().join(name)), picture);
        }
        if wants_picture {
            let size = Some(self.desktop.size)
                .filter(|size| !snapshot.visitor.in_vr() && !size.contains(&0))
                .unwrap_or(HEADSET_PICTURE_SIZE);
            let camera = View::symmetric(snapshot.visitor.eye, self.settings.preferences().fov_y, size);
            let picture = graphics.screenshot(&snapshot.render_scene, camera, size)?;
            self.exports.save_picture(Destination::Documents(source.clone().into()), picture);
        }
        if wants_picture || !self.pending_handouts.is_empty() {
            self.interface.reply("Saving…");
        }
        for handout in self.pending_handouts.drain(..) {
            let options = HandoutOptions {
                system: self.settings.units,
                shows_reach: self.interface.shows_reach,
                graphics: options.clone(),
            };
            self.exports.save_handout(handout, source, snapshot, options);
        }
        if std::mem::take(&mut self.wants_meeting_copy) {
            self.exports.save_meeting_copy(source, snapshot);
        }
        self.notes_to_read.take().into_iter().for_each(|path| self.exports.read_notes(path, snapshot));
        Ok(())
    }
}
