//! `roomwalk notes`.

use anyhow::Result;
use serde_json::json;

use super::arguments::NotesArguments;
use crate::app::stills;
use crate::catalogue::Source;
use crate::layout::{ATTACHMENTS_FOLDER, Layout};
use crate::outputs::{PageFormat, bcf};
use crate::{log, store};

pub fn run(arguments: &NotesArguments) -> Result<()> {
    let source = arguments.scene.source();
    let incoming = arguments.read.as_deref().map(bcf::read).transpose()?;
    let is_new = incoming.is_some() && source.layout.as_deref().is_some_and(|path| !path.exists());
    let mut to_load = Source::clone(&source);
    to_load.layout.take_if(|_| is_new);
    let (mut model, inputs) = super::load(&to_load)?;
    let inputs = inputs.with(&arguments.read).with(&source.layout);
    arguments.output.iter().try_for_each(|output| inputs.check_output(output))?;

    let folder = source
        .layout
        .as_deref()
        .map(|path| store::folder_of(path).join(ATTACHMENTS_FOLDER))
        .unwrap_or_default();
    if let Some((file, path)) = incoming.zip(source.layout.as_deref()) {
        // The saved one lacks what only this command line has added, and may have changed while the model was read.
        let mut saved: Layout = store::read(path)?.unwrap_or_default();
        for operation in file.merge(&saved, &model.world, model.frame(), &folder)? {
            saved.apply(operation)?;
        }
        store::write(path, &saved)?;
        model.layout.notes = saved.notes;
    }
    let shift = model.frame().shift;
    if let Some(output) = &arguments.output {
        let (bytes, warning) = match PageFormat::of(output) == PageFormat::Pdf {
            true => stills::report(
                &model,
                &source.to_string(),
                arguments.units,
                &arguments.drawing.stills(),
                &folder,
            )?,
            false => (bcf::write(&model.layout.notes, shift, &source.to_string(), &folder)?, None),
        };
        warning.iter().for_each(log::say);
        store::replace(output, &bytes)?;
    }
    let notes = model.layout.notes.iter().map(|note| {
        json!({
            "id": note.id,
            "title": note.title,
            "text": note.text,
            "status": note.status,
            "author": note.author,
            "date": note.date,
            "eye": note.view.as_ref().map(|view| shift.apply(view.eye)),
            "direction": note.view.as_ref().map(|view| shift.rotation() * view.direction),
            "elements": Vec::from_iter(note.elements.iter().map(|element| &element.id)),
            "comments": note.comments,
        })
    });
    super::print(json!({"notes": Vec::from_iter(notes)}))
}
