//! Compares the building with its last export, with another file or with another alternative.

mod panel;
mod redline;

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};
use glam::Vec3;
use lucide_icons::Icon;
use serde_json::{Map, Value};

use crate::arrange::{ArrangeOptions, ArrangedModel, Imports, arrange};
use crate::job::{Derived, Job, Progress};
use crate::layout::{Alternative, AlternativeId, Layout};
use crate::length::UnitSystem;
use crate::math::Aabb;
use crate::model::Model;
use crate::outputs::comparison::Comparison;
use crate::outputs::{PageFormat, bcf, report};
use crate::sim::Vantage;
use crate::ui::destination::{self, Destination};
use crate::ui::{
    Action, ActionRow, Effect, FileRequest, Group, JobKind, Legend, Page, Tool, Work, Workspace, widgets,
};
use crate::walkthrough::{Event, Snapshot};

static ACTIONS: &[ActionRow] = &[ActionRow::new("compare", "Compare", &[], Effect::Toggle(&PAGE))
    .in_review()
    .in_toolbar(
        Group::Check,
        Icon::GitCompareArrows,
        "Compare",
        "See what differs from an earlier export or another layout",
    )
    .in_menu("Compare")];

pub static PAGE: Page = Page::new(panel::show);

static EARLIER_FILE: FileRequest = FileRequest {
    title: "Choose the earlier revision",
    kind: FileRequest::MODELS,
    then: |path| compare_with(Some(Earlier::File(path))),
};

/// What the building is compared with.
#[derive(Clone, PartialEq)]
pub enum Earlier {
    /// The files as they were before they were last reloaded.
    Export,
    File(PathBuf),
    Alternative(AlternativeId),
}

/// What is compared with, both alternatives, and the count of buildings that have been made.
type Compared = (Earlier, [Option<Alternative>; 2], u32);

#[derive(Default)]
pub struct Compare {
    /// The scene's files as they are, and as they were before the last reload.
    imports: Option<Imports>,
    last_export: Option<Imports>,
    earlier: Option<Earlier>,
    found: Derived<Compared, Arc<Found>>,
    buildings: u32,
    /// The same comparison with the rooms' daylight, which comes later.
    with_daylight: Option<Job<Comparison>>,
    shown: Option<Arc<Found>>,
    comparison: Option<Arc<Comparison>>,
    shows_before: bool,
    /// The change that was gone to last.
    current: Option<usize>,
}

struct Found {
    comparison: Comparison,
    later: ArrangedModel,
    names: [String; 2],
    earlier_model: Arc<Model>,
    /// What takes the comparison's places to the walked world.
    offset: Vec3,
}

impl Tool for Compare {
    fn actions(&self) -> &'static [ActionRow] {
        ACTIONS
    }

    fn update(&mut self, workspace: &mut Workspace) -> Result<()> {
        if workspace.events.contains(&Event::SceneOpened) {
            *self = Self::default();
        } else if workspace.events.contains(&Event::Reloaded) {
            self.last_export = self.imports.take();
            // Someone who is walking, or at work on another page, is only told.
            if !(workspace.interface.is_menu_open()
                || workspace.window.has_mouse
                || workspace.visitor().in_vr())
            {
                workspace.open_page(&PAGE);
            }
        }
        if workspace.has_new_building() || self.imports.is_none() {
            self.imports = Some(workspace.visit().document().imports().clone());
            self.buildings += 1;
        }
        let outcome = self.follow(workspace);
        if outcome.is_err() || self.earlier.is_none() {
            (self.earlier, self.found, self.with_daylight, self.shows_before) = Default::default();
        }
        let found = self.found.value().cloned();
        if found.as_ref().map(Arc::as_ptr) != self.shown.as_ref().map(Arc::as_ptr) {
            let sky = (workspace.walkthrough.sun(), workspace.layout().glazing_transmittance);
            self.comparison = found.as_ref().map(|own| own.comparison.clone().into());
            self.with_daylight = found.clone().map(|found| {
                // On the common pool, a change to the building would have to wait for these figures.
                Job::start("Comparing the daylight", move |progress| {
                    rayon::ThreadPoolBuilder::new()
                        .build()?
                        .install(|| found.comparison.clone().with_daylight(sky, progress))
                })
            });
            (self.shown, self.current) = (found, None);
            self.mark(workspace);
        } else if workspace.has_new_building()
            || (self.shown.is_none() && workspace.walkthrough.presentation.redline.is_some())
        {
            self.mark(workspace);
        }
        if let Some(comparison) = Job::take_result(&mut self.with_daylight) {
            self.comparison = Some(comparison?.into());
        }
        outcome
    }

    fn legend(&self) -> Option<Legend> {
        let (entries, side) = (
            self.comparison.as_ref()?.legend(),
            self.shown.as_ref()?.names[usize::from(!self.shows_before)].clone(),
        );
        Some(Box::new(move |ui| {
            ui.label(crate::ui::text::displayed(&side));
            widgets::legend(ui, &entries)
        }))
    }

    fn work(&self) -> Option<Work> {
        self.found.status().map(Work::of)
    }

    fn trace(&self, _: &Snapshot, line: &mut Map<String, Value>) {
        line.insert("differences".into(), self.comparison.as_ref().map(|own| own.changes.len()).into());
    }
}

impl Compare {
    /// Keeps the comparison up with the building.
    fn follow(&mut self, workspace: &Workspace) -> Result<()> {
        let (Some(earlier), Some(imports)) = (self.earlier.clone(), self.imports.clone()) else {
            return Ok(());
        };
        let (layout, units) = (workspace.layout(), workspace.settings.units);
        let other = match &earlier {
            Earlier::Alternative(id) => {
                Some(layout.alternatives.get(id).context("The other layout has been removed")?)
            }
            Earlier::Export | Earlier::File(_) => None,
        };
        let key = (earlier.clone(), [other.cloned(), Some(layout.shown().clone())], self.buildings);
        self.found.update(key, || {
            let (source, layout) = (imports.source(), layout.clone());
            let (was, names) = match (&earlier, other) {
                (_, Some(other)) => (
                    (imports.clone(), Layout { current: other.id.clone(), ..layout.clone() }),
                    [other.name.clone(), layout.shown().name.clone()],
                ),
                (Earlier::File(path), _) => {
                    let own = Imports::new(source.with_file(path.clone()), imports.files().clone());
                    let names = [own.source(), source].map(ToString::to_string);
                    ((own, layout.clone()), names)
                }
                _ => (
                    (self.last_export.clone().unwrap_or(imports.clone()), layout.clone()),
                    ["The export before".into(), source.to_string()],
                ),
            };
            let (is, origin) = ((imports.clone(), layout), workspace.visit().world().scene.building.origin);
            Job::start("Comparing", move |progress| {
                find([was, is], names, origin, units, progress).map(Arc::new)
            })
        })
    }

    fn mark(&self, workspace: &mut Workspace) {
        let redline = self.shown.as_ref().map(|own| {
            redline::redline(
                &own.comparison,
                &own.earlier_model,
                workspace.visit().world(),
                self.shows_before,
            )
        });
        workspace.walkthrough.presentation.redline = redline;
    }
}

/// `origin` is that of the walked world.
fn find(
    sides: [(Imports, Layout); 2],
    names: [String; 2],
    origin: glam::DVec3,
    units: UnitSystem,
    progress: &Progress,
) -> Result<Found> {
    let options = ArrangeOptions { is_without_ground: true, ..ArrangeOptions::default() };
    let [earlier, later] =
        sides.map(|(imports, layout)| arrange(&imports, &layout, options, &progress.silent()));
    let (earlier, later) = (earlier?, later?);
    let comparison = Comparison::of([earlier.world, later.world.clone()], units, progress)?;
    let offset = (later.world.scene.building.origin - origin).as_vec3();
    Ok(Found { earlier_model: redline::earlier_model(&comparison, offset), comparison, later, names, offset })
}

/// With `None`, the comparison ends.
pub fn compare_with(earlier: Option<Earlier>) -> Action {
    let opens = earlier.is_some().then(|| Action::open(&PAGE));
    opens
        .into_iter()
        .fold(Action::set(move |tool: &mut Compare| tool.earlier = earlier.clone()), Action::then)
}

pub fn show_before(shows_before: bool) -> Action {
    Action::of(move |tool: &mut Compare, workspace| {
        tool.shows_before = shows_before;
        tool.mark(workspace);
        Ok(())
    })
}

/// Takes the visitor to where a change can be seen.
fn go_to(index: usize) -> Action {
    Action::of(move |tool: &mut Compare, workspace| {
        let found = tool.shown.as_ref().context("Nothing is being compared")?;
        tool.current = Some(index);
        if let Some(Aabb { mins, maxs }) = found.comparison.changes.get(index).and_then(|own| own.bounds()) {
            let bounds = Aabb::new(mins + found.offset, maxs + found.offset);
            let vantage = Vantage::seeing_box(workspace.visit().world(), workspace.visitor(), bounds);
            workspace.actor().go_to(vantage);
        }
        Ok(())
    })
}

/// With no format of page, the changes are saved as BCF.
pub fn save(format: Option<PageFormat>) -> Action {
    destination::save(
        "What has changed",
        format.map_or("bcf", PageFormat::extension),
        true,
        move |destination: Destination| {
            Action::of(move |tool: &mut Compare, workspace| {
                let (found, destination) =
                    (tool.shown.clone().context("Nothing is being compared")?, destination.clone());
                let finished = tool.comparison.clone().filter(|_| tool.with_daylight.is_none());
                let (units, author) = (workspace.settings.units, workspace.name());
                let sky = (workspace.walkthrough.sun(), workspace.layout().glazing_transmittance);
                workspace.jobs.start("Saving what has changed", JobKind::Long, move |progress| {
                    destination.check()?;
                    let comparison = match finished {
                        Some(comparison) => comparison,
                        None => found.comparison.clone().with_daylight(sky, progress)?.into(),
                    };
                    if format.is_some() {
                        return destination.write(&report::comparison(&comparison, &found.names, units)?);
                    }
                    let notes = bcf::comparison_as_notes(&comparison, &found.later, units, &author);
                    destination.replaced().map_or(Ok(()), |path| bcf::check_replaceable(path, &notes))?;
                    destination.write(&bcf::to_bytes(&notes, &found.later, &found.names[1])?)
                });
                Ok(())
            })
        },
    )
}
