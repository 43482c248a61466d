//! Saves things to hand on, each as a new numbered file among the user's documents.

mod tour;

use std::io::{Cursor, Write};
use std::path::Path;

use anyhow::Result;
use glam::Vec3;
use lucide_icons::Icon;
use winit::keyboard::KeyCode;

use super::person::Person;
use super::{notes, photo};
use crate::arrange::{ArrangeOptions, ArrangedModel, arrange};
use crate::job::Progress;
use crate::length::UnitSystem;
use crate::light::TimeAndPlace;
use crate::light::study::DaylightStudy;
use crate::outputs::plan::sheet::Drawings;
use crate::outputs::{self, PageFormat, bcf, daylight, glb, ifc};
use crate::sim::Body;
use crate::sim::reach::Reach;
use crate::stills::tour::TourKind;
use crate::stills::{self, StillOptions};
use crate::store;
use crate::ui::rows::{Rows, choice, link};
use crate::ui::{
    Action, ActionRow, Effect, Group, JobKind, Page, PictureRequest, Tool, UiContext, WindowRequest,
};

static ACTIONS: &[ActionRow] = &[
    ActionRow::new("share", "Share", &[KeyCode::F4], Effect::Toggle(&PAGE))
        .in_review()
        .in_toolbar(Group::HandOn, Icon::Share2, "Share", "Save something to hand on")
        .in_menu("Share"),
    ActionRow::new("screenshot", "Screenshot", &[KeyCode::F12], Effect::Run(save_picture)),
];

static PAGE: Page = Page::new(show);

#[derive(Default)]
pub struct Share;

/// What is made from a building of its own, which stands as the layout has it: its doors are shut, and nothing is in
/// anyone's hand.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Handout {
    Plans(PageFormat),
    Daylight(PageFormat),
    Report,
    Tour(TourKind),
    Model,
    Ifc,
    /// The building work, as BCF.
    Changes,
}

/// What the user has set that bears on a handout.
struct HandoutOptions {
    system: UnitSystem,
    sun: TimeAndPlace,
    /// Whose reach the plans shade, and from where.
    reach: Option<(Body, Vec3)>,
    stills: StillOptions,
    author: String,
}

impl Tool for Share {
    fn actions(&self) -> &'static [ActionRow] {
        ACTIONS
    }
}

fn save_picture() -> Action {
    Action::sure(|workspace| {
        let (folder, stem) =
            (workspace.documents.clone(), workspace.visit().document().imports().source().file_stem());
        let save = move |png: Vec<u8>| write_numbered(&folder, &stem, "png", || Ok(png));
        workspace
            .window
            .requests
            .push(WindowRequest::Picture(PictureRequest { view: None, save: Box::new(save) }));
        workspace.reply("Saving…");
    })
}

pub fn save(handout: Handout) -> Action {
    let (extension, title, kind) = match handout {
        Handout::Plans(format) => (format.extension(), "Drawing the plans", JobKind::Short),
        Handout::Daylight(format) => (format.extension(), "Working out the daylight", JobKind::Long),
        Handout::Model => ("glb", "Saving the model", JobKind::Short),
        Handout::Ifc => ("ifc", "Saving the model", JobKind::Short),
        Handout::Changes => ("bcf", "Saving the changes", JobKind::Short),
        Handout::Report => ("pdf", "Writing the report", JobKind::Short),
        Handout::Tour(_) => ("html", "Making the tour", JobKind::Long),
    };
    Action::of(move |person: &mut Person, workspace| {
        let options = HandoutOptions {
            system: workspace.settings.units,
            author: workspace.name(),
            sun: workspace.walkthrough.sun(),
            reach: person.shows_reach().then(|| (workspace.visitor().body(), workspace.visit().entrance)),
            stills: StillOptions { graphics: workspace.window.graphics.clone(), ..StillOptions::default() },
        };
        let (document, folder) = (workspace.visit().document(), workspace.documents.clone());
        let (imports, layout) = (document.imports().clone(), document.layout().clone());
        workspace.jobs.start(title, kind, move |progress| {
            let mut warning = None;
            let saved = write_numbered(&folder, &imports.source().file_stem(), extension, || {
                let is_without_ground =
                    matches!(handout, Handout::Model | Handout::Ifc | Handout::Daylight(_));
                let model = arrange(
                    &imports,
                    &layout,
                    ArrangeOptions {
                        is_without_ground,
                        is_drawn: matches!(handout, Handout::Tour(_)),
                        ..Default::default()
                    },
                    &progress.silent(),
                )?;
                make(handout, &model, &options, &mut warning, progress)
            })?;
            Ok(warning.into_iter().map(Action::notify).fold(saved, Action::then))
        });
        Ok(())
    })
}

/// The folder is checked before `make` is called, so that one that takes no files costs no wait.
fn write_numbered(
    folder: &Path,
    stem: &str,
    extension: &str,
    make: impl FnOnce() -> Result<Vec<u8>>,
) -> Result<Action> {
    store::check_writable(&folder.join(format!("{stem}.{extension}.new")))?;
    let bytes = make()?;
    let path = store::create_numbered(folder, stem, extension, |file| Ok(file.write_all(&bytes)?))?;
    Ok(Action::notify(format!("saved {}", path.display())))
}

fn make(
    handout: Handout,
    model: &ArrangedModel,
    options: &HandoutOptions,
    warning: &mut Option<String>,
    progress: &Progress,
) -> Result<Vec<u8>> {
    let (world, &HandoutOptions { system, sun, reach, .. }) = (&model.world, options);
    let (title, measurements) =
        (&outputs::title(model.imports().source(), &model.layout), &model.measurements());
    let drawings = Drawings {
        title,
        world,
        measurements,
        system,
        north: sun.north,
        paper: None,
        reach: None,
        daylight: None,
    };
    match handout {
        Handout::Plans(format) => {
            let reach = reach
                .map(|(body, start)| Reach::search(world, body, start, progress).map(|own| (own, start)))
                .transpose()?;
            Drawings { reach: reach.as_ref().map(|(reach, start)| (reach, *start)), ..drawings }.write(format)
        }
        Handout::Daylight(format) => {
            let mut study = DaylightStudy::new(sun, model.layout.glazing_transmittance);
            daylight::study_rooms(&mut study, world, 0..world.scene.building.rooms.len(), &|share| {
                progress.advance_to(share)
            })?;
            Drawings { daylight: Some(&study), measurements: &[], ..drawings }.write(format)
        }
        Handout::Model => glb::to_glb(world, &model.viewpoints()),
        Handout::Ifc => ifc::write(model, progress).map(|(bytes, own)| {
            *warning = own;
            bytes
        }),
        Handout::Changes => {
            let (changes, mut file) =
                (bcf::changes_as_notes(model, system, &options.author)?, Cursor::default());
            bcf::write(&mut file, &changes, model.frame(), title, model.imports().files(), progress)?;
            Ok(file.into_inner())
        }
        Handout::Report => stills::report(model, system, &options.stills).map(|(bytes, own)| {
            *warning = own;
            bytes
        }),
        Handout::Tour(kind) => {
            stills::tour::page(model, kind, &options.stills, system, progress).map(String::into_bytes)
        }
    }
}

fn show(rows: &mut Rows, state: &UiContext) {
    let button = |label: &str, handout| choice(label, save(handout));
    rows.caption("For the client");
    rows.row([link("A photo…", &photo::PAGE), choice("A screenshot", save_picture())]);
    rows.row([
        button("A tour for any browser", Handout::Tour(TourKind::Walk))
            .only_if(state.work.is_none())
            .share(2.2),
        link("Choices…", &tour::PAGE),
    ]);
    rows.row([button("A report of notes and changes", Handout::Report)]);
    rows.caption("Drawings");
    rows.row([
        button("Plans, as PDF", Handout::Plans(PageFormat::Pdf)),
        button("Plans, as SVG", Handout::Plans(PageFormat::Svg)),
    ]);
    rows.row([
        button("Daylight, as PDF", Handout::Daylight(PageFormat::Pdf)),
        button("Daylight, as SVG", Handout::Daylight(PageFormat::Svg)),
    ]);
    rows.caption("For other programs");
    rows.row([
        choice("The notes, as BCF", notes::bcf::save()).only_if(!state.snapshot.layout.notes.is_empty()),
        button("The model, as GLB", Handout::Model),
    ]);
    let shown = state.snapshot.layout.shown();
    rows.row([
        button("The changes, as BCF", Handout::Changes)
            .only_if(!shown.built.is_empty() || !shown.building_changes.is_empty()),
        button("The model, as IFC", Handout::Ifc),
    ]);
    if let Some(path) = state.snapshot.document.path() {
        rows.note(&format!("The layout saves itself in {}", path.display()));
    }
    rows.back_to_main();
}
