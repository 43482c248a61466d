//! `roomwalk tour`.

use anyhow::{Context, Result};

use super::arguments::TourArguments;
use crate::document::{OpenOptions, Opened};
use crate::layout::Layout;
use crate::stills::tour::{self, TourKind};
use crate::store;

pub fn run(arguments: &TourArguments) -> Result<()> {
    let source = arguments.scene.source();
    super::check_early(&arguments.output, &source)?;
    // Each alternative is a building of its own.
    let Opened { document, mut model } =
        super::open(&source, &OpenOptions { keeps_imports: true, is_drawn: true, ..super::open_options() })?;
    super::report_on(&model);
    super::inputs_of(&document).check_output(&arguments.output)?;
    choose(arguments, &mut model.layout)?;
    let kind = match arguments.panoramas || arguments.photo || arguments.face.is_some() {
        true => TourKind::Panoramas { face_side: arguments.face, are_photos: arguments.photo },
        false => TourKind::Walk,
    };
    let page = super::with_progress("the tour", |progress| {
        tour::page(&model, kind, &arguments.drawing.stills(), arguments.units, progress)
    })?;
    store::replace(&arguments.output, page.as_bytes())
}

/// Lays the flags over the choices that the layout has. They are not saved.
fn choose(arguments: &TourArguments, Layout { project, alternatives, notes, .. }: &mut Layout) -> Result<()> {
    project.title = arguments.title.clone().unwrap_or(project.title.clone());
    if let Some(logo) = &arguments.logo {
        project.logo = Some(std::path::absolute(logo)?.to_string_lossy().into_owned());
    }
    project.tour.has_evening |= arguments.evening;
    project.tour.notes.extend(notes.iter().filter(|_| arguments.notes).map(|note| note.id.clone()));
    if !arguments.storey.is_empty() {
        project.tour.storeys.clone_from(&arguments.storey);
    }
    for name in &arguments.leave_out {
        let names = Vec::from_iter(alternatives.iter().map(|own| &own.name));
        let found = alternatives.iter().find(|own| own.name == *name);
        let found =
            found.with_context(|| format!("no alternative is called {name:?}. The layout has {names:?}"))?;
        project.tour.left_out.push(found.id.clone());
    }
    Ok(())
}
