//! Opens scenes, makes the building again when its layout or its files call for that, and reads what a layout adds.
//! The loader runs one job at a time.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::visit::Visit;
use crate::arrange::{self, ArrangeOptions, ArrangedModel, ChangedFiles, Recipe};
use crate::catalogue::Source;
use crate::document::{self, Access, OpenOptions, Opened};
use crate::job::{Job, JobStatus};
use crate::log::printable;
use crate::model::Model;

/// How often the files are looked at. An export takes a while, so a file is read once it has stood still for this long.
const WATCH_INTERVAL: Duration = Duration::from_millis(300);

pub struct Loader {
    options: OpenOptions,
    job: Option<Job<Loaded>>,
    /// The scene that the job opens, if it opens one.
    opening: Option<Source>,
    /// The recipe that a building was last begun for. If that failed, the same is not tried again.
    tried_recipe: Option<Recipe>,
    /// The building was made before the layout's file could be read.
    awaits_layout: bool,
    watch: FileWatch,
}

pub enum Loaded {
    Scene(Box<Source>, Box<Opened>),
    /// The open scene: because one of its files has changed, or else because its layout makes it another way.
    Rebuilt {
        model: Box<ArrangedModel>,
        has_changed: bool,
    },
    /// Models or pictures that the layout was waiting for.
    Resources,
}

/// Notices when the files that have been read change on disk.
#[derive(Default)]
struct FileWatch {
    job: Option<Job<ChangedFiles>>,
    last_begun: Option<Instant>,
    /// What the last look found, and what was last reported.
    seen: ChangedFiles,
    reported: ChangedFiles,
}

impl Loader {
    pub fn new(options: OpenOptions) -> Self {
        let (job, opening, tried_recipe, awaits_layout, watch) = Default::default();
        Self { options, job, opening, tried_recipe, awaits_layout, watch }
    }

    /// Whether a scene that has a layout keeps it saved.
    pub fn saves(&self) -> bool {
        self.options.access == Access::Autosave
    }

    /// Starts to open a scene, in place of any job that is running.
    pub fn open(&mut self, source: &Source) {
        let (source, options) = (source.clone(), self.options.clone());
        self.opening = Some(source.clone());
        // A building that was being made again is begun afresh if the scene does not open.
        (self.tried_recipe, self.watch) = Default::default();
        self.job = Some(Job::start(printable(&format!("Opening {source}")), move |progress| {
            let opened = document::open(&source, &options, progress)?;
            Ok(Loaded::Scene(source.into(), opened.into()))
        }));
    }

    /// Starts whatever the visit needs, if no job is running.
    pub fn follow(&mut self, visit: &Visit) {
        if self.job.is_some() || !self.options.keeps_imports {
            return;
        }
        let (document, is_drawn) = (visit.document(), self.options.is_drawn);
        let (imports, layout) = (document.imports().clone(), document.layout().clone());
        let changed =
            (self.saves() && !document.is_received()).then(|| self.watch.settled_changes(visit)).flatten();
        let recipe = Recipe::of(&layout, imports.files());
        let is_partial = visit.world().scene.building.is_partial;
        let is_made_otherwise = (is_partial || recipe != *visit.arrangement().recipe())
            && self.tried_recipe.as_ref() != Some(&recipe);
        let has_layout_come =
            std::mem::replace(&mut self.awaits_layout, document.is_unread()) && !document.is_unread();
        let is_remodelled = is_made_otherwise && recipe.has_the_groundwork_of(visit.arrangement().recipe());
        if is_remodelled && changed.is_none() && !has_layout_come && !is_partial {
            self.tried_recipe = Some(recipe);
            let (groundwork, earlier) = (visit.arrangement().groundwork(), visit.world().clone());
            self.job = Some(Job::start("Building", move |progress| {
                let model = groundwork.arrange(&earlier, &layout, is_drawn, progress)?.into();
                Ok(Loaded::Rebuilt { model, has_changed: false })
            }));
        } else if changed.is_some() || is_made_otherwise || has_layout_come {
            self.tried_recipe = Some(recipe);
            let records_model = document.path().is_some() && !document.is_unread();
            let options = ArrangeOptions { is_drawn, records_model, ..ArrangeOptions::default() };
            let verb = match changed {
                Some(_) => "Reloading",
                None if is_partial => "Reading the rest of",
                None => "Rebuilding",
            };
            self.job =
                Some(Job::start(printable(&format!("{verb} {}", imports.source())), move |progress| {
                    let imports = changed
                        .as_ref()
                        .map_or(Ok(imports.clone()), |changed| imports.reread(changed, progress))?;
                    let model = arrange::arrange(&imports, &layout, options, progress)?.into();
                    Ok(Loaded::Rebuilt { model, has_changed: changed.is_some() })
                }));
        } else if let missing @ [_, ..] = &*visit.arrangement().missing(layout.shown()) {
            let missing = missing.to_vec();
            self.job = Some(Job::start("Fetching furniture and finishes", move |progress| {
                arrange::read_all(&imports, &missing, is_drawn, progress).map(|()| Loaded::Resources)
            }));
        }
    }

    /// Call this once a building has been entered.
    pub fn start_afresh(&mut self, visit: &Visit) {
        (self.tried_recipe, self.watch) = Default::default();
        self.awaits_layout = visit.document().is_unread();
    }

    pub fn opening(&self) -> Option<&Source> {
        self.opening.as_ref()
    }

    pub fn cancel_opening(&mut self) {
        if self.opening.take().is_some() {
            self.job = None;
        }
    }

    pub fn status(&self) -> Option<&JobStatus> {
        self.job.as_ref().map(Job::status)
    }

    /// Waits at most this long for the job to end.
    pub fn wait(&mut self, patience: Duration) {
        self.job.iter_mut().for_each(|job| _ = job.wait(patience));
    }

    /// The building of a job that has ended, which a renderer can upload before it is shown.
    pub fn upcoming(&self) -> Option<&Arc<Model>> {
        match self.job.as_ref()?.result()?.as_ref().ok()? {
            Loaded::Scene(_, opened) => Some(&opened.model.world.scene.building),
            Loaded::Rebuilt { model, .. } => Some(&model.world.scene.building),
            Loaded::Resources => None,
        }
    }

    /// The result of a job that [`Self::wait`] has seen end.
    pub fn take_result(&mut self) -> Option<Result<Loaded>> {
        let job = self.job.take_if(|job| job.result().is_some())?;
        self.opening = None;
        Some(job.finish())
    }
}

impl FileWatch {
    /// Reports each state of the files once, when two looks in a row have found it.
    fn settled_changes(&mut self, visit: &Visit) -> Option<ChangedFiles> {
        if self.job.is_none() && self.last_begun.is_none_or(|begun| begun.elapsed() > WATCH_INTERVAL) {
            let imports = visit.document().imports().clone();
            self.job = Some(Job::start("Looking at the files", move |_| Ok(imports.changed_files())));
            self.last_begun = Some(Instant::now());
        }
        let changed = Job::take_result(&mut self.job)?.ok()?;
        let is_settled = std::mem::replace(&mut self.seen, changed.clone()) == changed;
        let is_news = is_settled && std::mem::replace(&mut self.reported, changed.clone()) != changed;
        (is_news && !changed.is_empty()).then_some(changed)
    }
}
