//! Edits that add furniture: from the library, from a file, or as a copy.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use glam::Vec3;
use rustc_hash::FxHashSet;

use super::edits::{Subject, subjects};
use crate::arrange::{Resource, read_all};
use crate::layout::{Addition, AdditionSource, ElementRef, Finish, FinishTarget, Style, new_id, unused_name};
use crate::library;
use crate::log::printable;
use crate::math::Pose;
use crate::model::{ElementId, Model, ObjectId};
use crate::sim::Mount;
use crate::spatial_index::RayHit;
use crate::ui::{Action, FileRequest, WindowRequest};
use crate::walkthrough::Visit;

static MODEL: FileRequest =
    FileRequest { title: "Add a model to this one", kind: FileRequest::MODELS, then: add_chosen_file };

/// Furniture to add.
#[derive(Clone, Debug, PartialEq)]
pub enum NewPiece {
    /// The text is the piece's name in our library.
    Library(String),
    File(PathBuf),
}

/// Where new furniture goes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Spot {
    Ahead,
    UnderPointer,
}

/// The dialog starts where the last added file came from.
pub fn ask_for_model() -> Action {
    Action::sure(|workspace| {
        let last = workspace.layout().shown().added_files().last();
        let near = last.map(|name| workspace.visit().document().imports().files().locate(name));
        workspace.ask_for_file(&MODEL, near.as_deref())
    })
}

fn add_chosen_file(path: PathBuf) -> Action {
    let get_out_of_the_way = Action::sure(|workspace| {
        if !workspace.interface.page().is_some_and(|page| page.shows_selection) {
            workspace.close_menu();
            let is_at_desk = !workspace.visitor().in_vr();
            workspace.window.requests.extend(is_at_desk.then_some(WindowRequest::TakeMouse));
        }
    });
    get_out_of_the_way.then(add(NewPiece::File(path), Spot::Ahead))
}

/// A file is first read by a job.
pub fn add(piece: NewPiece, spot: Spot) -> Action {
    Action::new(move |workspace| {
        workspace.require_building()?;
        let surface = workspace.visitor().pointed_surface().filter(|_| spot == Spot::UnderPointer);
        ensure!(spot == Spot::Ahead || surface.is_some(), "Drop it on a floor");
        let path = match &piece {
            NewPiece::File(path) => path,
            NewPiece::Library(name) => {
                let piece = library::piece(name).context("The library has no such piece")?;
                // A piece joins a staged building in its style.
                let style = workspace
                    .layout()
                    .shown()
                    .additions
                    .iter()
                    .filter(|own| own.staged)
                    .find_map(|own| own.style);
                let from = (AdditionSource::Library(name.clone()), style);
                let added = add_model(
                    workspace.visit_mut(),
                    name,
                    from,
                    &piece.model(style, None),
                    piece.mount,
                    surface,
                );
                return added.map(|answer| workspace.reply(answer));
            }
        };
        let (imports, is_drawn) = (
            workspace.visit().document().imports().clone(),
            workspace.walkthrough.presentation.lighting().is_some(),
        );
        let (file, stem) = (
            imports.files().name_of(path)?,
            Path::new(path).file_stem().unwrap_or_default().to_string_lossy().into_owned(),
        );
        workspace.start_job_for_scene(&printable(&format!("Adding {stem:.40}")), move |progress| {
            let resource = Resource::Furniture(file.clone());
            imports.forget_failure(&resource);
            read_all(&imports, &[resource], is_drawn, progress)?;
            let model = imports.furniture(&file).context("it has not been read")??;
            Ok(Action::answering(move |visit| {
                add_model(
                    visit,
                    &stem,
                    (AdditionSource::File(file.clone()), None),
                    &model,
                    Mount::Floor,
                    surface,
                )
            }))
        });
        Ok(())
    })
}

pub fn duplicate(subject: Subject) -> Action {
    Action::answering(move |visit| {
        let (mut copies, mut answer) = (Vec::new(), String::new());
        for object in subjects(visit, subject)? {
            let (scene, name) = (&visit.world().scene, &visit.world().scene.object(object).name);
            let stem = name
                .rsplit_once(" copy")
                .filter(|_| scene.is_added(object))
                .map_or(&**name, |(stem, _)| stem);
            let (name, pose) = (format!("{stem} copy"), visit.sim.actor().room_for_copy(object));
            answer = add_copy(visit, object, &name, &pose, None)?;
            copies.append(&mut visit.sim.visitor.selection);
        }
        visit.sim.visitor.selection = copies;
        Ok(answer)
    })
}

/// The copy has the original's finishes, and its size unless it is given another.
pub(super) fn add_copy(
    visit: &mut Visit,
    original: ObjectId,
    name: &str,
    pose: &Pose,
    size: Option<Vec3>,
) -> Result<String> {
    let (from, own_size, model) = visit.arrangement().source_of(visit.layout(), visit.world(), original)?;
    let style = visit
        .layout()
        .shown()
        .additions
        .get(&visit.world().scene.object(original).id)
        .and_then(|own| own.style);
    let (id, answer) = add_at(visit, name, (from, style), size.or(own_size), &model, pose)?;
    let finishes = visit.layout().shown().finishes_on(&visit.world().scene.object(original).id);
    let copies = Vec::from_iter(finishes.filter_map(|finish| {
        let FinishTarget::Element { material, .. } = &finish.on else { return None };
        let element = ElementRef { name: name.to_owned(), ..ElementRef::of(id.clone()) };
        Some(Finish {
            id: new_id(),
            on: FinishTarget::Element { element, material: material.clone() },
            ..finish.clone()
        })
    }));
    visit.edit("adding furniture", |layout| {
        copies.into_iter().for_each(|copy| layout.shown_mut().finishes.put(copy));
        Ok(())
    })?;
    Ok(answer)
}

fn add_model(
    visit: &mut Visit,
    name: &str,
    from: (AdditionSource, Option<Style>),
    model: &Model,
    mount: Mount,
    surface: Option<RayHit>,
) -> Result<String> {
    let pose = visit.sim.actor().room_for_model(model.bounds.extents(), mount, surface.as_ref());
    let pose =
        pose.with_context(|| format!("There is no clear place for the {} near there", name.to_lowercase()))?;
    add_at(visit, name, from, None, model, &pose).map(|(_, answer)| answer)
}

/// Selects the new piece, and returns its id and what to say.
fn add_at(
    visit: &mut Visit,
    name: &str,
    (from, style): (AdditionSource, Option<Style>),
    size: Option<Vec3>,
    model: &Model,
    pose: &Pose,
) -> Result<(ElementId, String)> {
    visit.arrangement().check_room_for(model)?;
    let additions = visit.layout().alternatives.iter().flat_map(|alternative| &alternative.additions);
    let names = visit.world().scene.objects().map(|object| &*object.name);
    let taken = FxHashSet::from_iter(names.chain(additions.map(|added| &*added.name)));
    let name = unused_name(name, |name| taken.contains(name));
    let id = ElementId(format!("{}{}", Addition::ID_PREFIX, new_id::<String>()));
    let addition = Addition {
        size,
        style,
        ..Addition::new(id.clone(), name.clone(), from, visit.frame().placement(pose))
    };
    visit.edit("adding furniture", |layout| {
        layout.shown_mut().additions.put(addition);
        Ok(())
    })?;
    visit.sim.visitor.selection = visit.world().elements_with(std::slice::from_ref(&id));
    Ok((id, format!("{name} is added.")))
}
