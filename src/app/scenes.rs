//! The scenes on offer, and loading one without holding up the frames.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, SystemTime};

use anyhow::{Result, anyhow};

use super::watch::Watch;
use crate::catalogue::{BUILT_IN, Source};
use crate::import::Progress;
use crate::layout::{Layout, Reading};
use crate::log::printable;
use crate::review::{Review, Stock, folder_of};

use crate::scene::Scene;
use crate::sim::World;
use crate::store::Keeper;

pub struct Scenes {
    /// The built-in ones, then the last file that was opened.
    sources: Vec<Source>,
    pub titles: Vec<String>,
    /// `None` until the first has loaded.
    pub current: Option<usize>,
    loading: Option<Loading>,
    watch: Option<Watch>,
    /// The last way of reading the current one that was tried. If it failed, it is not tried again.
    tried: Option<Reading>,
}

pub enum Arrival {
    Opened(World, Box<Review>, Option<Keeper<Layout>>),
    /// The current one: because its file `has_changed`, or else because its layout reads it another way.
    Reread {
        world: World,
        stock: Stock,
        has_changed: bool,
    },
    /// The current one, with things added.
    Extended(Scene, Stock),
}

struct Loading {
    source: Source,
    doing: String,
    is_another: bool,
    began: SystemTime,
    channel: Receiver<Result<Arrival>>,
    result: Option<Result<Arrival>>,
}

impl Arrival {
    fn contents(&self) -> (&Scene, &Stock) {
        match self {
            Self::Opened(world, review, _) => (&world.scene, &review.stock),
            Self::Reread { world, stock, .. } => (&world.scene, stock),
            Self::Extended(scene, stock) => (scene, stock),
        }
    }
}

impl Loading {
    fn wait(&mut self, patience: Duration) {
        self.result = self.result.take().or_else(|| match self.channel.recv_timeout(patience) {
            Ok(result) => Some(result),
            Err(RecvTimeoutError::Timeout) => None,
            Err(RecvTimeoutError::Disconnected) => {
                Some(Err(anyhow!("the importer failed on {}", title(&self.source))))
            }
        });
    }
}

impl Drop for Loading {
    fn drop(&mut self) {
        self.source.options.progress.cancel();
    }
}

impl Scenes {
    pub fn opening(source: &Source) -> Self {
        let sources = source.with_built_in();
        let titles = sources.iter().map(title).collect();
        let mut scenes = Self { sources, titles, current: None, loading: None, watch: None, tried: None };
        scenes.open_source(source.clone());
        scenes
    }

    pub fn wait_for_failure(&mut self, patience: Duration) -> Result<()> {
        let Some(loading) = &mut self.loading else { return Ok(()) };
        loading.wait(patience);
        loading.result.take_if(|result| result.is_err()).transpose().map(drop)
    }

    /// What is being done, and how far it has got.
    pub fn loading(&self) -> Option<(&str, f32)> {
        self.loading.as_ref().map(|loading| (&*loading.doing, loading.source.options.progress.fraction()))
    }

    pub fn source(&self) -> Option<&Source> {
        Some(&self.sources[self.current?])
    }

    /// Opens the rink again with its other shape of car.
    pub fn swap_cars(&mut self) {
        if let Some(source) = self.source().map(Source::with_other_car) {
            self.open_source(source);
        }
    }

    pub fn open(&mut self, scene: usize) {
        let Some(source) = self.sources.get(scene) else { return };
        if Some(scene) == self.current {
            self.loading.take_if(|loading| loading.is_another);
        } else if !self.loading.as_ref().is_some_and(|loading| loading.source.is(source)) {
            self.open_source(source.clone());
        }
    }

    pub fn open_file(&mut self, path: PathBuf) {
        let source = self.sources[self.sources.len() - 1].with_file(path);
        // One that is on offer already keeps the layout that was named for it.
        self.open_source(self.sources.iter().find(|known| known.is(&source)).cloned().unwrap_or(source));
    }

    /// Starts on whatever the current scene needs: reading again, or what its layout adds.
    pub fn keep_up(&mut self, review: &Review, scene: &Scene) {
        let Some(source) = self.source().filter(|_| self.loading.is_none()) else { return };
        let (shown, has_changed) =
            (review.layout.shown(), self.watch.as_ref().is_some_and(Watch::take_change));
        let missing = if source.game().is_none() { review.missing() } else { Vec::new() };
        if has_changed
            || (shown.reading != review.stock.reading && self.tried.as_ref() != Some(&shown.reading))
        {
            let (source, shown, folder) = (source.clone(), shown.clone(), review.folder.clone());
            self.tried = Some(shown.reading.clone());
            self.load(format!("Reading {} again", title(&source)), source, false, move |source| {
                Stock::load(source, &shown, &folder).map(|(world, stock)| Arrival::Reread {
                    world,
                    stock,
                    has_changed,
                })
            });
        } else if let Some(first) = missing.first() {
            let (scene, mut stock, folder) = (scene.clone(), review.stock.clone(), review.folder.clone());
            self.load(
                format!("Adding {:.40}", printable(&first.name)),
                source.clone(),
                false,
                move |source| {
                    let scene = stock.add(&scene, &missing, &folder, &source.options);
                    source.options.progress.advance_to(0.9)?;
                    Ok(Arrival::Extended(scene, stock))
                },
            );
        }
    }

    fn open_source(&mut self, source: Source) {
        self.load(format!("Opening {}", title(&source)), source, true, open);
    }

    fn load(
        &mut self,
        doing: String,
        mut source: Source,
        is_another: bool,
        work: impl FnOnce(&Source) -> Result<Arrival> + Send + 'static,
    ) {
        source.options.progress = Progress::default();
        let ((sender, channel), wanted) = (mpsc::channel(), source.clone());
        let began = SystemTime::now();
        std::thread::spawn(move || {
            sender.send(work(&wanted).inspect(|arrival| _ = arrival.contents().0.building.prepared())).ok()
        });
        self.loading = Some(Loading { doing, source, is_another, began, channel, result: None });
    }

    /// The scene that has loaded, and waits for the renderer to be ready for it.
    pub fn upcoming(&self) -> Option<&Arc<crate::model::Model>> {
        Some(&self.loading.as_ref()?.result.as_ref()?.as_ref().ok()?.contents().0.building)
    }

    /// The scene that has finished loading, once the renderer `is_ready`. It is then the current one.
    pub fn arrival(&mut self, is_ready: bool) -> Option<Result<Arrival>> {
        self.loading.as_mut()?.wait(Duration::ZERO);
        let mut loading = self
            .loading
            .take_if(|loading| loading.result.as_ref().is_some_and(|result| is_ready || result.is_err()))?;
        Some(loading.result.take()?.inspect(|arrival| {
            let mut source = loading.source.clone();
            if let Arrival::Opened(.., Some(_)) = arrival {
                // The layout holds these now, and the menu may change them there.
                (source.is_fresh, source.options.metres_per_unit, source.options.z_up) = (false, None, None);
            }
            let place = self.sources.iter().position(|known| known.is(&source)).unwrap_or(BUILT_IN.len());
            self.sources.resize(self.sources.len().max(place + 1), source.clone());
            self.sources[place] = source;
            self.titles = self.sources.iter().map(title).collect();
            (self.current, self.tried) = (Some(place), None);
            let files = &arrival.contents().1.files;
            self.watch = (!files.is_empty()).then(|| Watch::new(files.clone(), loading.began));
        }))
    }
}

fn open(source: &Source) -> Result<Arrival> {
    let path = source.layout_path();
    let kept = path.as_deref().map(|path| {
        Keeper::open(path, |layout: &mut Layout| {
            if source.is_fresh {
                layout.start_afresh()
            }
        })
    });
    let (mut keeper, layout) = kept.unzip();
    let mut layout = layout.unwrap_or_default();
    let reading = &mut layout.shown_mut().reading;
    reading.metres_per_unit = source.options.metres_per_unit.or(reading.metres_per_unit);
    reading.z_up = source.options.z_up.or(reading.z_up);
    let (world, review) = Review::load(source, layout, path.as_deref().map(folder_of).unwrap_or_default())?;
    if let Some(keeper) =
        keeper.as_mut().filter(|_| source.layout.as_ref().is_some_and(|named| !named.exists()))
    {
        keeper.save(&review.layout);
    }
    Ok(Arrival::Opened(world, Box::new(review), keeper))
}

fn title(source: &Source) -> String {
    printable(&source.to_string())
}
