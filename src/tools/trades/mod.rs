//! Further models of the building, such as other trades', and the ways to tell them apart: by colour, and by seeing
//! through the walls. To leave a model out, or to show what is to be demolished, makes the building again.

mod colouring;

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use lucide_icons::Icon;
use rustc_hash::FxHashSet;

pub use self::colouring::ColourBy;
use self::colouring::Colouring;
use crate::arrange::Resource;
use crate::document::link_model;
use crate::job::{Derived, Job};
use crate::layout::LinkedModelId;
use crate::model::ObjectKind;
use crate::scene::Scene;
use crate::ui::rows::{Rows, choice};
use crate::ui::widgets::{is_found, legend};
use crate::ui::{
    Action, ActionRow, Effect, FileRequest, Group, Legend, Page, Tool, UiContext, Work, Workspace,
};

const ROWS_PER_PAGE: usize = 4;
/// The beginnings of the classes that services are hidden behind.
const LININGS: [&str; 5] = ["Wall", "CurtainWall", "Covering", "Ceiling", "Roof"];

static ACTIONS: &[ActionRow] = &[ActionRow::new("trades", "Other trades", &[], Effect::Toggle(&PAGE))
    .in_review()
    .in_toolbar(
        Group::Check,
        Icon::Cable,
        "Trades",
        "Add other trades' models, colour them and see through walls",
    )
    .in_menu("Trades")];

static PAGE: Page = Page::new(show);
static PROPERTIES: Page = Page::new(show_properties);

static MODEL: FileRequest =
    FileRequest { title: "Add another trade's model", kind: FileRequest::MODELS, then: link };

#[derive(Default)]
pub struct Trades {
    colour_by: Option<ColourBy>,
    colouring: Derived<ColourBy, Colouring>,
    property_names: Derived<(), Vec<String>>,
    sees_through: bool,
    /// The count of the scene's objects when its linings were last found.
    lined_objects: Option<usize>,
}

impl Tool for Trades {
    fn actions(&self) -> &'static [ActionRow] {
        ACTIONS
    }

    fn update(&mut self, workspace: &mut Workspace) -> Result<()> {
        if workspace.events.contains(&crate::walkthrough::Event::SceneOpened) {
            *self = Self::default();
        } else if workspace.has_new_building() {
            (self.colouring, self.property_names, self.lined_objects) = Default::default();
        }
        let world = &mut workspace.visit_mut().sim.world;
        let wanted = self.sees_through.then(|| world.scene.object_count());
        if std::mem::replace(&mut self.lined_objects, wanted) != wanted {
            world.see_through = wanted.map(|_| linings(&world.scene).into());
        }
        let building = world.scene.building.clone();
        if workspace.interface.page() == Some(&PROPERTIES) {
            let building = building.clone();
            self.property_names.update((), || {
                Job::start("Listing the properties", move |_| Ok(colouring::property_names(&building)))
            })?;
        }
        match self.colour_by.clone() {
            Some(by) => self
                .colouring
                .update(by.clone(), || Job::start("Colouring", move |_| Ok(Colouring::of(&building, &by))))?,
            None => self.colouring = Derived::default(),
        }
        workspace.walkthrough.presentation.tints = self.colouring.value().map(|own| own.tints.clone());
        Ok(())
    }

    fn legend(&self) -> Option<Legend> {
        let entries = Arc::<[_]>::from(self.colouring.value()?.legend.clone());
        Some(Box::new(move |ui| legend(ui, &entries)))
    }

    fn work(&self) -> Option<Work> {
        self.colouring.status().or(self.property_names.status()).map(Work::of)
    }
}

/// The elements that are walls, ceilings and finishes. Floors stay solid, to be walked on.
fn linings(scene: &Scene) -> FxHashSet<usize> {
    let is_lining =
        |&element: &usize| LININGS.iter().any(|own| scene.element(element).plain_class().starts_with(own));
    let veneers = scene.added().filter(|&(object, _)| scene.object(object).kind == ObjectKind::Veneer);
    (0..scene.building.elements.len())
        .filter(is_lining)
        .chain(veneers.map(|(object, _)| scene.element_of(object)))
        .collect()
}

pub fn colour_by(by: Option<ColourBy>) -> Action {
    Action::set(move |tool: &mut Trades| tool.colour_by = by.clone())
}

pub fn toggle_see_through() -> Action {
    Action::set(|tool: &mut Trades| tool.sees_through ^= true)
}

/// Adds a further model, at its own coordinates.
pub fn link(path: PathBuf) -> Action {
    Action::new(move |workspace| {
        let imports = workspace.visit().document().imports();
        let file = imports.files().name_of(&path)?;
        let is_open =
            imports.source().path().is_some_and(|open| same_file::is_same_file(open, &path).unwrap_or(false));
        ensure!(!is_open, "That is the model that is open");
        imports.forget_failure(&Resource::LinkedModel(file.clone()));
        workspace.visit_mut().edit("adding a trade's model", |layout| {
            link_model(layout, file);
            Ok(())
        })
    })
}

pub fn toggle(id: LinkedModelId) -> Action {
    Action::edit("showing or hiding a trade", move |layout| {
        layout.linked_models.get_mut(&id).context("That model has been removed")?.hidden ^= true;
        Ok(())
    })
}

pub fn unlink(id: LinkedModelId) -> Action {
    Action::answering(move |visit| {
        visit.edit("removing a trade's model", |layout| {
            let name =
                layout.linked_models.get(&id).context("That model has been removed")?.name().to_owned();
            layout.linked_models.remove(&id);
            Ok(format!("{name} is removed."))
        })
    })
}

pub fn toggle_demolished() -> Action {
    Action::edit("showing or hiding demolished work", |layout| {
        layout.shown_mut().import.shows_demolished ^= true;
        Ok(())
    })
}

fn show(rows: &mut Rows, state: &UiContext) {
    let tool = state.tool::<Trades>();
    rows.caption("Colour by");
    let property = match &tool.colour_by {
        Some(ColourBy::Property(name)) => Some(name),
        _ => None,
    };
    let kinds = [("None", None), ("Trade", Some(ColourBy::Trade)), ("Class", Some(ColourBy::Class))];
    rows.row(kinds.map(|(label, by)| choice(label, colour_by(by.clone())).on(by == tool.colour_by)));
    rows.row([
        choice(property.map_or("A property…", |own| own), Action::open(&PROPERTIES)).on(property.is_some())
    ]);
    tool.colouring.value().into_iter().for_each(|own| legend(rows.ui, &own.legend));
    rows.row([choice("See through walls and finishes", toggle_see_through()).on(tool.sees_through)]);
    rows.caption("Other trades");
    let all = state.snapshot.layout.linked_models.iter().map(|linked| {
        vec![
            choice(linked.name(), toggle(linked.id.clone())).on(!linked.hidden),
            choice("×", unlink(linked.id.clone())).share(0.19),
        ]
    });
    rows.list("trades", all.collect(), ROWS_PER_PAGE);
    rows.row([choice("Add a trade's model…", MODEL.ask())]);
    rows.note("Each further model is at its own coordinates. Press one to leave it out or put it back.");
    if state.snapshot.world.scene.building.elements.iter().any(|element| element.is_demolished) {
        let is_shown = state.snapshot.layout.shown().import.shows_demolished;
        rows.row([choice("Show demolished work", toggle_demolished()).on(is_shown)]);
    }
    rows.back_to_main();
}

fn show_properties(rows: &mut Rows, state: &UiContext) {
    rows.caption("Colour by a property");
    let (words, all) = (rows.search("Search the properties"), state.tool::<Trades>().property_names.value());
    let names = Vec::from_iter(all.into_iter().flatten().filter(|name| is_found(&words, &[name])));
    rows.scrolled(("properties", &words), names.len(), rows.row_height(), 1.2, |rows, i| {
        let by = ColourBy::Property(names[i].clone());
        rows.row([choice(names[i], colour_by(Some(by)).then(Action::open(&PAGE)))]);
    });
    if all.is_some() && names.is_empty() {
        rows.note("The model has no such property.");
    }
    rows.back(&PAGE);
}
