//! `roomwalk notes`.

use std::path::Path;

use anyhow::{Context, Result};
use serde_json::json;

use super::arguments::NotesArguments;
use crate::arrange::ArrangedModel;
use crate::document::{self, Access, Document, OpenOptions, Opened};
use crate::job::Progress;
use crate::outputs::{PageFormat, bcf};
use crate::{log, stills, store};

pub fn run(arguments: &NotesArguments) -> Result<()> {
    let source = arguments.scene.source();
    arguments.output.iter().try_for_each(|output| super::check_early(output, &source))?;
    let mut incoming =
        arguments.read.as_deref().map(|path| bcf::read(path, &Progress::default())).transpose()?;
    let access = if incoming.is_some() { Access::Change } else { Access::Read };
    // A report shows every alternative, and each is a building of its own.
    let keeps_imports = arguments.output.as_deref().is_some_and(|own| PageFormat::of(own) == PageFormat::Pdf);
    let Opened { document, mut model } =
        super::open(&source, &OpenOptions { access, keeps_imports, ..super::open_options() })?;
    super::report_on(&model);
    let inputs = super::inputs_of(&document).with(&arguments.read);
    arguments.output.iter().try_for_each(|output| inputs.check_output(output))?;
    let bcf_output = arguments.output.as_deref().filter(|output| PageFormat::of(output) != PageFormat::Pdf);

    // The output is checked against a trial merge, so that a refusal leaves the layout as it was.
    if let Some(output) = bcf_output.filter(|output| output.exists()) {
        let mut merged = model.layout.clone();
        incoming.iter().for_each(|file| _ = bcf::merge(file, &mut merged, &model.world, model.frame()));
        bcf::check_replaceable(output, &merged)?;
    }
    if let Some(file) = &mut incoming {
        let path =
            document.path().with_context(|| format!("{source} has no layout. Name one with --layout"))?;
        // The saved layout lacks what only this command line has added, and may have changed since it was read.
        let saved = document::change_file(path, |layout| {
            bcf::merge(file, layout, &model.world, model.frame()).iter().for_each(log::say);
            layout.building = model.record.clone().or(layout.building.take());
            file.keep_attachments(&document.imports().files().attachments_folder())
        })?;
        (model.layout.notes, model.layout.project) = (saved.notes, saved.project);
    }
    if let Some(output) = bcf_output {
        write_bcf(output, &model, &document)?;
    } else if let Some(output) = &arguments.output {
        let (bytes, warning) = super::with_progress("the report", |progress| {
            stills::report::write(&model, arguments.units, &arguments.drawing.stills(), progress)
        })?;
        warning.iter().for_each(log::say);
        store::replace(output, &bytes)?;
    }
    let shift = model.frame().shift;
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
            "type": note.kind,
            "priority": note.priority,
            "assignee": note.assignee,
            "due": note.due,
        })
    });
    super::print(json!({"notes": Vec::from_iter(notes)}))
}

/// The layout remembers what went out, to merge the answer against.
fn write_bcf(output: &Path, model: &ArrangedModel, document: &Document) -> Result<()> {
    let (notes, imports) = (&model.layout.notes, document.imports());
    store::replace_with(output, |file| {
        let title = imports.source().to_string();
        let warning =
            bcf::write(file, &model.layout, model.frame(), &title, imports.files(), &Progress::default())?;
        warning.iter().for_each(log::say);
        Ok(())
    })?;
    let is_news = notes.iter().any(|note| !note.has_exchanged(&note.as_exchange(false)));
    let Some(path) = document.path().filter(|_| is_news) else { return Ok(()) };
    let recorded = document::change_file(path, |layout| {
        bcf::record_exchange(layout, notes);
        Ok(())
    });
    if let Err(error) = recorded {
        log::say(format_args!("warning: the layout does not record that these notes went out: {error:#}"));
    }
    Ok(())
}
