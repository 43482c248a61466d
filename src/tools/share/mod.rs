//! Saves things to hand on.

pub mod drawings;
mod project;
mod tour;

use std::path::PathBuf;

use anyhow::Result;
use glam::Vec3;
use lucide_icons::Icon;
use winit::keyboard::KeyCode;

use super::person::Person;
use super::{compare, notes, photo, quantities};
use crate::arrange::{ArrangeOptions, ArrangedModel, arrange};
use crate::job::Progress;
use crate::length::UnitSystem;
use crate::light::TimeAndPlace;
use crate::light::study::DaylightStudy;
use crate::math::Plane;
use crate::outputs::drawings::{DrawingFormat, PlanOverlays, SheetOptions, plans, sections};
use crate::outputs::{self, bcf, daylight, glb, ifc};
use crate::sim::Body;
use crate::sim::reach::Reach;
use crate::stills::tour::TourKind;
use crate::stills::{self, StillOptions};
use crate::ui::destination::{self, Destination};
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
    Plans(DrawingFormat),
    /// The section on one plane, or the usual sections and elevations.
    Sections(DrawingFormat, Option<Plane>),
    Daylight(DrawingFormat),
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
    /// The file that the handout will replace.
    replaced: Option<PathBuf>,
}

impl Tool for Share {
    fn actions(&self) -> &'static [ActionRow] {
        ACTIONS
    }
}

fn save_picture() -> Action {
    destination::save("Screenshot", "png", true, |destination| {
        Action::sure(move |workspace| {
            let destination = destination.clone();
            let save = Box::new(move |png: Vec<u8>| destination.write(&png));
            workspace.window.requests.push(WindowRequest::Picture(PictureRequest { view: None, save }));
            workspace.reply("Saving…");
        })
    })
}

pub fn save(handout: Handout) -> Action {
    let (what, extension, title, kind) = match handout {
        Handout::Plans(format) => ("Plans", format.extension(), "Drawing the plans", JobKind::Short),
        Handout::Sections(format, plane) => {
            let what = if plane.is_some() { "Section" } else { "Sections and elevations" };
            (what, format.extension(), "Drawing the sections", JobKind::Short)
        }
        Handout::Daylight(format) => {
            ("Daylight", format.extension(), "Working out the daylight", JobKind::Long)
        }
        Handout::Model => ("Model", "glb", "Saving the model", JobKind::Short),
        Handout::Ifc => ("Model", "ifc", "Saving the model", JobKind::Short),
        Handout::Changes => ("Building work", "bcf", "Saving the changes", JobKind::Short),
        Handout::Report => ("Report", "pdf", "Writing the report", JobKind::Short),
        Handout::Tour(_) => ("Tour", "html", "Making the tour", JobKind::Long),
    };
    let is_of_one_alternative = !matches!(handout, Handout::Report | Handout::Tour(_));
    destination::save(what, extension, is_of_one_alternative, move |destination| {
        start(handout, title, kind, destination)
    })
}

fn start(handout: Handout, title: &'static str, kind: JobKind, destination: Destination) -> Action {
    Action::of(move |person: &mut Person, workspace| {
        let options = HandoutOptions {
            system: workspace.settings.units,
            author: workspace.name(),
            sun: workspace.walkthrough.sun(),
            reach: person.shows_reach().then(|| (workspace.visitor().body(), workspace.visit().entrance)),
            stills: StillOptions { graphics: workspace.window.graphics.clone(), ..StillOptions::default() },
            replaced: destination.replaced().cloned(),
        };
        let (document, destination) = (workspace.visit().document(), destination.clone());
        let (imports, layout) = (document.imports().clone(), document.layout().clone());
        workspace.jobs.start(title, kind, move |progress| {
            // A destination that takes no file then costs no wait.
            destination.check()?;
            let arranging = ArrangeOptions {
                is_without_ground: matches!(handout, Handout::Model | Handout::Ifc | Handout::Daylight(_)),
                is_drawn: matches!(handout, Handout::Tour(_) | Handout::Report),
                ..Default::default()
            };
            let (model, mut warning) = (arrange(&imports, &layout, arranging, &progress.silent())?, None);
            let saved = destination.write(&make(handout, &model, &options, &mut warning, progress)?)?;
            Ok(warning.into_iter().map(Action::notify).fold(saved, Action::then))
        });
        Ok(())
    })
}

fn make(
    handout: Handout,
    model: &ArrangedModel,
    options: &HandoutOptions,
    warning: &mut Option<String>,
    progress: &Progress,
) -> Result<Vec<u8>> {
    let (world, &HandoutOptions { system, sun, reach, .. }) = (&model.world, options);
    let title = &outputs::title(model.imports().source(), &model.layout);
    let sheets = |format| SheetOptions { format, system, north: sun.north, paper: None };
    let plans = |format, overlays: PlanOverlays| {
        plans(model, &sheets(format), &overlays, progress).map(|plans| plans.bytes)
    };
    match handout {
        Handout::Plans(format) => {
            let reach = reach
                .map(|(body, start)| Reach::search(world, body, start, progress).map(|own| (own, start)))
                .transpose()?;
            plans(
                format,
                PlanOverlays { reach: reach.as_ref().map(|(reach, start)| (reach, *start)), daylight: None },
            )
        }
        Handout::Sections(format, plane) => {
            sections(model, &sheets(format), plane, progress).map(|sections| sections.bytes)
        }
        Handout::Daylight(format) => {
            let mut study = DaylightStudy::new(sun, model.layout.glazing_transmittance);
            daylight::study_rooms(&mut study, world, 0..world.scene.building.rooms.len(), &|share| {
                progress.advance_to(share)
            })?;
            plans(format, PlanOverlays { daylight: Some(&study), reach: None })
        }
        Handout::Model => glb::to_glb(world, &model.viewpoints()),
        Handout::Ifc => ifc::write(model, progress).map(|(bytes, own)| {
            *warning = own;
            bytes
        }),
        Handout::Changes => {
            let changes = bcf::changes_as_notes(model, system, &options.author)?;
            options.replaced.iter().try_for_each(|path| bcf::check_replaceable(path, &changes))?;
            bcf::to_bytes(&changes, model, title)
        }
        Handout::Report => {
            stills::report::write(model, system, &options.stills, progress).map(|(bytes, own)| {
                *warning = own;
                bytes
            })
        }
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
    rows.row([button("A report", Handout::Report), link("Compare…", &compare::PAGE)]);
    rows.caption("For the builder");
    rows.row([
        button("Plans, as PDF", Handout::Plans(DrawingFormat::Pdf)),
        button("Sections, as PDF", Handout::Sections(DrawingFormat::Pdf, None)),
    ]);
    rows.row([choice("Quantities, as CSV", quantities::save_csv()), link("More drawings…", &drawings::PAGE)]);
    rows.caption("For other programs");
    rows.row([
        choice("The notes, as BCF", notes::bcf::save()).only_if(!state.snapshot.layout.notes.is_empty()),
        button("The model, as GLB", Handout::Model),
    ]);
    let shown = state.snapshot.layout.shown();
    rows.row([
        button("Changes, as BCF", Handout::Changes)
            .only_if(!shown.built.is_empty() || !shown.building_changes.is_empty()),
        button("The model, as IFC", Handout::Ifc),
    ]);
    rows.caption("Where files go");
    rows.row([("To Documents", false), ("Save As…", true)].map(|(label, asks)| {
        choice(label, Action::sure(move |workspace| workspace.asks_where_to_save = asks))
            .on(asks == state.asks_where_to_save)
    }));
    if let Some(path) = state.snapshot.document.path() {
        rows.note(&format!("The layout saves itself in {}", path.display()));
    }
    rows.back_to_main();
}
