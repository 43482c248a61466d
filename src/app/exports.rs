//! Saves what the Share page offers, and reads notes, without holding up the frames.

use std::path::{Path, PathBuf};
use std::thread::JoinHandle;

use anyhow::{Context, Result};
use ash::vk::Format;
use image::{DynamicImage, ImageFormat, RgbaImage};

use super::stills::{self, StillOptions};
use crate::catalogue::Source;
use crate::gpu::Readback;
use crate::import::Progress;
use crate::length::UnitSystem;
use crate::outputs::plan::sheet::Drawings;
use crate::outputs::{self, bcf, daylight, glb};
use crate::platform::GraphicsOptions;
use crate::sim::reach::Reach;
use crate::ui::Handout;
use crate::walkthrough::{ArrangedModel, Command, Edit, Snapshot};
use crate::{log, meeting, store};

/// The exports that are under way.
#[derive(Default)]
pub struct BackgroundExports {
    /// Pictures that the GPU is still drawing.
    screenshots: Vec<(Destination, Readback)>,
    jobs: Vec<Job>,
    /// What the jobs that have ended ask of the walkthrough.
    pub commands: Vec<Command>,
}

struct Job {
    /// It returns a message for the user, and perhaps a command.
    thread: JoinHandle<Result<(String, Option<Command>)>>,
    /// What a long one is making, and how far it has got.
    progress: Option<(&'static str, Progress)>,
}

pub enum Destination {
    /// A numbered file among the user's documents, named after a scene.
    Documents(Box<Source>),
    /// It is written with no word to the user.
    File(PathBuf),
}

/// What the user has set that bears on a handout.
pub struct HandoutOptions {
    pub system: UnitSystem,
    pub shows_reach: bool,
    pub graphics: GraphicsOptions,
}

impl BackgroundExports {
    pub fn save_picture(&mut self, destination: Destination, screenshot: Readback) {
        self.screenshots.push((destination, screenshot));
    }

    /// Waits for the GPU if need be, so that it can be replaced.
    pub fn take_all_screenshots(&mut self) {
        self.take_screenshots(|_| true);
    }

    fn take_screenshots(&mut self, is_taken: fn(&Readback) -> bool) {
        for (destination, screenshot) in
            Vec::from_iter(self.screenshots.extract_if(.., |(_, shot)| is_taken(shot)))
        {
            let (spec, pixels) = (screenshot.spec, screenshot.into_pixels());
            self.save(destination, "png", None, move || {
                let mut picture = RgbaImage::from_raw(spec.size[0], spec.size[1], pixels?)
                    .context("the picture read back has the wrong size")?;
                if spec.format == Format::B8G8R8A8_SRGB {
                    picture.pixels_mut().for_each(|pixel| pixel.0.swap(0, 2));
                }
                outputs::encode_picture(&DynamicImage::from(picture).into_rgb8().into(), ImageFormat::Png)
            });
        }
    }

    /// Reads the model again, so that it stands as its layout has it, with its doors shut and nothing in anyone's hand.
    pub fn save_handout(
        &mut self,
        handout: Handout,
        source: &Source,
        snapshot: &Snapshot,
        options: HandoutOptions,
    ) {
        let HandoutOptions { system, shows_reach, graphics } = options;
        let is_bare = matches!(handout, Handout::Model | Handout::Daylight(_));
        let reread = if is_bare { source.for_rereading().without_ground() } else { source.for_rereading() };
        let (layout, path) = (snapshot.layout.clone(), snapshot.layout_path.map(Path::to_owned));
        let (title, sun, body, start) =
            (outputs::title(source, &layout), *snapshot.sun, snapshot.visitor.body(), snapshot.entrance);
        let attachments = snapshot.attachments_folder();
        let (stills, progress) = (StillOptions { graphics, ..StillOptions::default() }, Progress::default());
        let (extension, making) = match handout {
            Handout::Plans(format) => (format.extension(), None),
            Handout::Daylight(format) => (format.extension(), Some("Working out the daylight")),
            Handout::Model => ("glb", None),
            Handout::Notes => ("bcf", None),
            Handout::Report => ("pdf", None),
            Handout::Tour => ("html", Some("Drawing the tour")),
        };
        self.save(
            Destination::Documents(source.clone().into()),
            extension,
            making.map(|what| (what, progress.clone())),
            move || {
                let model = ArrangedModel::load(&reread, layout, path.as_deref())?;
                let (world, measurements) = (&model.world, &model.measurements());
                let drawings = Drawings {
                    title: &title,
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
                        let reach = shows_reach.then(|| Reach::find(world, body, start));
                        Drawings { reach: reach.as_ref().map(|reach| (reach, start)), ..drawings }
                            .write(format)
                    }
                    Handout::Daylight(format) => {
                        let study =
                            daylight::study(&model, &daylight::meter(&model, None)?, sun, &|share| {
                                progress.advance_to(share)
                            })?;
                        Drawings { daylight: Some(&study), measurements: &[], ..drawings }.write(format)
                    }
                    Handout::Model => glb::to_glb(world, &model.viewpoints()),
                    Handout::Notes => bcf::write(
                        &model.layout.notes,
                        model.frame().shift,
                        &reread.to_string(),
                        &attachments,
                    ),
                    Handout::Report => {
                        stills::report(&model, &reread.to_string(), system, &stills, &attachments)
                            .map(|(bytes, _)| bytes)
                    }
                    Handout::Tour => {
                        stills::tour(&reread, (&model, path.as_deref()), &stills, None, &progress)
                            .map(String::into_bytes)
                    }
                }
            },
        );
    }

    pub fn read_notes(&mut self, path: PathBuf, snapshot: &Snapshot) {
        let (layout, world, frame) =
            (snapshot.layout.clone(), snapshot.world.clone(), snapshot.frame.clone());
        let folder = snapshot.attachments_folder();
        let thread = std::thread::spawn(move || {
            let file = bcf::read(&path)?;
            let message = format!("read {} notes from {}", file.count(), path.display());
            Ok((message, Some(Edit::Apply(file.merge(&layout, &world, &frame, &folder)?).into())))
        });
        self.jobs.push(Job { thread, progress: None });
    }

    pub fn save_meeting_copy(&mut self, source: &Source, snapshot: &Snapshot) {
        let (source, layout, attachments) =
            (source.clone(), snapshot.layout.clone(), snapshot.attachments_folder());
        let thread = std::thread::spawn(move || {
            let path = meeting::save_copy(&source, layout, &attachments, &store::folder(dirs::document_dir))?;
            let message = match source.built_in_building() {
                Some(name) => format!("saved. It opens with: roomwalk {name} --layout {}", path.display()),
                None => {
                    format!("saved in {}. Open the model there to see it", store::folder_of(&path).display())
                }
            };
            Ok((message, None))
        });
        self.jobs.push(Job { thread, progress: None });
    }

    /// What a long job is making, and how far it has got.
    pub fn progress(&self) -> Option<(&'static str, f32)> {
        self.jobs
            .iter()
            .find_map(|job| job.progress.as_ref().map(|(what, progress)| (*what, progress.fraction())))
    }

    /// The message of each job that has finished.
    pub fn messages(&mut self) -> Vec<String> {
        self.take_screenshots(Readback::has_arrived);
        let finished = Vec::from_iter(self.jobs.extract_if(.., |job| job.thread.is_finished()));
        finished.into_iter().filter_map(|job| self.end(job)).collect()
    }

    fn end(&mut self, job: Job) -> Option<String> {
        let (message, command) = job.thread.join().ok()?.unwrap_or_else(|error| (format!("{error:#}"), None));
        self.commands.extend(command);
        Some(message).filter(|message| !message.is_empty())
    }

    fn save(
        &mut self,
        destination: Destination,
        extension: &'static str,
        progress: Option<(&'static str, Progress)>,
        make: impl FnOnce() -> Result<Vec<u8>> + Send + 'static,
    ) {
        let thread = std::thread::spawn(move || match destination {
            Destination::File(path) => store::replace(&path, &make()?).map(|()| (String::new(), None)),
            Destination::Documents(source) => {
                let stem =
                    store::file_stem(&Path::new(&source.to_string()).with_extension("").to_string_lossy());
                let path =
                    store::create_numbered(&store::folder(dirs::document_dir), &stem, extension, &make()?)?;
                Ok((format!("saved {}", path.display()), None))
            }
        });
        self.jobs.push(Job { thread, progress });
    }
}

impl Drop for BackgroundExports {
    /// Quick jobs are finished, and long ones given up.
    fn drop(&mut self) {
        self.take_all_screenshots();
        for job in std::mem::take(&mut self.jobs) {
            job.progress.iter().for_each(|(_, progress)| progress.cancel());
            self.end(job).into_iter().for_each(log::say);
        }
    }
}
