//! The picture of a floor plan that lies on a storey's floor, to be traced.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};
use glam::{Vec2, Vec3};

use super::{Build, SCALE, TRACING_PAGE, WALL};
use crate::formats::{Sheet, read_sheet};
use crate::job::{Derived, Job, JobStatus};
use crate::layout::{Underlay, new_id};
use crate::math::on_ground;
use crate::model::Bitmap;
use crate::platform::desktop::FileKind;
use crate::render_scene::{Overlay, OverlayVertex};
use crate::ui::{Action, Annotator, FileRequest, Workspace};
use crate::walkthrough::Snapshot;

/// A plan is this many metres wide until its scale is set.
const FIRST_WIDTH: f64 = 16.0;
const OPACITY: u8 = 190;
/// A plan lies this many metres over its floor.
const LIFT: f32 = 0.012;

pub static FILE: FileRequest = FileRequest {
    title: "Choose a plan to trace",
    kind: Some(FileKind {
        name: "Plans",
        extensions: || vec!["pdf", "png", "jpg", "jpeg", "webp", "bmp", "tif", "tiff"],
    }),
    then: lay,
};

/// A picture, and how many pages its file has.
type Page = (Arc<Bitmap>, u32);

#[derive(Default)]
pub struct Tracing {
    /// The storey's picture, for a file and a page.
    sheet: Derived<Option<(String, u32)>, Option<Page>>,
    /// The ends of the length that the user knows.
    pub measured: Option<[Vec3; 2]>,
}

/// The level of the storey that is being worked on.
fn level_of(snapshot: &Snapshot) -> f32 {
    let (building, visitor) = (&snapshot.world.scene.building, snapshot.visitor);
    let storey = visitor
        .dollhouse
        .as_ref()
        .map_or_else(|| building.storey_at(visitor.feet().y), |own| own.cuts.storey(&building.storeys));
    building.storeys[storey].elevation
}

/// The plan on the storey that is being worked on.
pub fn underlay_in<'a>(snapshot: &Snapshot<'a>) -> Option<&'a Underlay> {
    let is_here = |own: &&Underlay| {
        snapshot.frame.to_world(own.centre).is_ok_and(|centre| (centre.y - level_of(snapshot)).abs() < 0.5)
    };
    snapshot.layout.underlays.iter().rfind(is_here)
}

impl Tracing {
    pub fn update(&mut self, workspace: &Workspace) -> Result<()> {
        let (snapshot, files) =
            (workspace.walkthrough.snapshot(), workspace.visit().document().imports().files());
        let wanted = underlay_in(&snapshot)
            .filter(|own| !files.awaits(&own.file))
            .map(|own| (own.file.clone(), own.page));
        self.sheet.update(wanted.clone(), || {
            let wanted = wanted.map(|(file, page)| (files.locate(&file), page));
            Job::start("Reading the plan", move |_| {
                let sheet = wanted.map(|(path, page)| read_sheet(&path, page)).transpose()?;
                Ok(sheet.map(|Sheet { picture, pages }| (picture.into(), pages)))
            })
        })
    }

    pub fn status(&self) -> Option<&JobStatus> {
        self.sheet.status()
    }

    pub fn pages(&self) -> u32 {
        self.sheet.value().and_then(Option::as_ref).map_or(1, |(_, pages)| *pages)
    }

    pub fn draw(&self, annotator: &mut Annotator) {
        let (snapshot, sheet) = (
            annotator.snapshot,
            self.sheet.value().and_then(Option::as_ref).filter(|_| self.status().is_none()),
        );
        let Some((underlay, (picture, _))) = underlay_in(snapshot).zip(sheet) else { return };
        let Ok(centre) = snapshot.frame.to_world(underlay.centre) else { return };
        // The plan view is to scale at its cut, so the picture is drawn there.
        let cut =
            snapshot.visitor.dollhouse.as_ref().filter(|own| own.plan.is_some()).map(|own| own.cuts.height);
        let size = Vec2::new(1.0, picture.height() as f32 / picture.width() as f32) * underlay.width as f32;
        let vertex = |uv: Vec2| OverlayVertex {
            position: centre.with_y(cut.unwrap_or(centre.y + LIFT))
                + snapshot.frame.shift.rotation().as_quat() * on_ground((uv - 0.5) * size),
            colour: [OPACITY; 4],
            uv,
        };
        annotator.under.push(Overlay {
            vertices: [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].map(vertex).into(),
            indices: vec![0, 1, 2, 0, 2, 3],
            texture: Some(picture.clone()),
            is_depth_tested: cut.is_none(),
            ..Overlay::default()
        });
        self.measured.into_iter().for_each(|ends| {
            annotator.on_top.line(
                ends.map(|end| end.with_y(cut.unwrap_or(end.y))),
                [crate::ui::theme::ACCENT; 2],
                0.004,
            )
        });
    }
}

/// Lays a plan on the storey that is being worked on, in place of any that it has, once the file is known to be one.
fn lay(path: PathBuf) -> Action {
    Action::new(move |workspace| {
        let (snapshot, path) = (workspace.walkthrough.snapshot(), path.clone());
        let file = snapshot.document.imports().files().name_of(&path)?;
        let centre = snapshot
            .frame
            .to_layout(snapshot.world.scene.building.rooms_bounds.center().with_y(level_of(&snapshot)));
        let id = underlay_in(&snapshot).map_or_else(new_id, |own| own.id.clone());
        let underlay = Underlay { id, file, page: 1, centre, width: FIRST_WIDTH };
        workspace.start_job_for_scene("Reading the plan", move |_| {
            read_sheet(&path, 1)?;
            let put = Action::edit("laying a plan to trace", move |layout| {
                layout.underlays.put(underlay.clone());
                Ok(())
            });
            Ok(put.then(Action::sure(|workspace| {
                workspace.open_page(&TRACING_PAGE);
                workspace.hold(&SCALE);
                if workspace.visitor().dollhouse.is_none() && !workspace.visitor().in_vr() {
                    workspace.actor().show_plan();
                }
            })))
        });
        Ok(())
    })
}

/// Changes the storey's plan. It is removed if `change` returns false.
fn change(workspace: &mut Workspace, label: &str, change: impl FnOnce(&mut Underlay) -> bool) -> Result<()> {
    let mut underlay =
        underlay_in(&workspace.walkthrough.snapshot()).context("This storey has no plan to trace")?.clone();
    let stays = change(&mut underlay);
    workspace.visit_mut().edit(label, |layout| {
        if stays {
            layout.underlays.put(underlay)
        } else {
            layout.underlays.remove(&underlay.id)
        }
        Ok(())
    })
}

pub fn shift(by: Vec3, workspace: &mut Workspace) -> Result<()> {
    let by = workspace.visit().arrangement().remodeller().placing.vector_in_layout(by);
    change(workspace, "moving the plan to trace", |underlay| {
        underlay.centre += by;
        true
    })
}

/// Scales the plan about its middle, so that what was measured on it has this length, and goes on to the walls.
pub fn set_scale(length: f64) -> Action {
    Action::of(move |tool: &mut Build, workspace| {
        let [from, to] = tool.tracing.measured.take().context("Click each end of a known length first")?;
        let (factor, frame, mut centre) =
            (length as f32 / from.distance(to), workspace.visit().frame().clone(), from);
        change(workspace, "scaling the plan to trace", |underlay| {
            (underlay.width, centre) =
                (underlay.width * f64::from(factor), frame.to_world(underlay.centre).unwrap_or(from));
            true
        })?;
        // The view is scaled too, so that the picture stays as it is in the window.
        workspace
            .visitor_mut()
            .dollhouse
            .iter_mut()
            .filter_map(|own| own.plan.as_mut())
            .for_each(|view| view.scale_about(centre, factor));
        workspace.open_page(&super::PAGE);
        workspace.take_up(&WALL);
        Ok(())
    })
}

pub fn turn_to_page(page: u32) -> Action {
    Action::new(move |workspace| {
        change(workspace, "turning the page of the plan", |underlay| {
            underlay.page = page;
            true
        })
    })
}

pub fn remove() -> Action {
    Action::new(|workspace| change(workspace, "removing the plan to trace", |_| false))
}
