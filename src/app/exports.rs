//! Saves a picture, the plans or the model from the menu, without holding up the frames.

use std::path::Path;
use std::thread::JoinHandle;

use anyhow::{Context, Result};
use ash::vk::Format;
use image::{DynamicImage, ImageFormat, RgbaImage};

use crate::catalogue::Source;
use crate::gpu::Readback;
use crate::length::UnitSystem;
use crate::outputs::plan::sheet::Sheet;
use crate::outputs::{self, glb};
use crate::sim::reach::Reach;
use crate::walkthrough::{ArrangedModel, Snapshot};
use crate::{log, store};

/// The exports that are under way.
#[derive(Default)]
pub struct BackgroundExports {
    /// Pictures that the GPU is still drawing.
    screenshots: Vec<(Source, Readback)>,
    /// Each returns a message for the user.
    threads: Vec<JoinHandle<String>>,
}

impl BackgroundExports {
    pub fn save_picture(&mut self, source: &Source, screenshot: Readback) {
        self.screenshots.push((source.clone(), screenshot));
    }

    /// Waits for the GPU if need be, so that it can be replaced.
    pub fn take_all_screenshots(&mut self) {
        self.take_screenshots(|_| true);
    }

    fn take_screenshots(&mut self, is_taken: fn(&Readback) -> bool) {
        for (source, screenshot) in
            Vec::from_iter(self.screenshots.extract_if(.., |(_, shot)| is_taken(shot)))
        {
            let (spec, pixels) = (screenshot.spec, screenshot.into_pixels());
            self.save(&source, "png", move || {
                let mut picture = RgbaImage::from_raw(spec.size[0], spec.size[1], pixels?)
                    .context("the picture read back has the wrong size")?;
                if spec.format == Format::B8G8R8A8_SRGB {
                    picture.pixels_mut().for_each(|pixel| pixel.0.swap(0, 2));
                }
                outputs::encode_picture(&DynamicImage::from(picture).into_rgb8().into(), ImageFormat::Png)
            });
        }
    }

    pub fn save_plan(&mut self, source: &Source, snapshot: &Snapshot, system: UnitSystem) {
        let (title, measurements) = (outputs::title(source, snapshot.layout), snapshot.measurements.clone());
        let (world, body, start) =
            (snapshot.world.with_all_in_view(), snapshot.visitor.body(), snapshot.entrance);
        self.save(source, "svg", move || {
            let reach = &Reach::find(&world, body, start);
            Ok(Sheet { title: &title, world: &world, reach, measurements: &measurements, start, system }
                .to_svg()
                .into())
        });
    }

    /// Reads the model again, so that it stands as its layout has it, with its doors shut and nothing in anyone's hand.
    pub fn save_model(&mut self, source: &Source, snapshot: &Snapshot) {
        let (mut reread, layout, path) = (
            source.clone().without_ground(),
            snapshot.layout.clone(),
            snapshot.layout_path.map(Path::to_owned),
        );
        reread.options.progress = Default::default();
        self.save(source, "glb", move || {
            let model = ArrangedModel::load(&reread, layout, path.as_deref())?;
            glb::to_glb(&model.world, &model.viewpoints())
        });
    }

    /// The message of each export that has finished.
    pub fn messages(&mut self) -> Vec<String> {
        self.take_screenshots(Readback::has_arrived);
        self.threads
            .extract_if(.., |thread| thread.is_finished())
            .filter_map(|thread| thread.join().ok())
            .collect()
    }

    fn save(
        &mut self,
        source: &Source,
        extension: &'static str,
        make: impl FnOnce() -> Result<Vec<u8>> + Send + 'static,
    ) {
        let stem = store::file_stem(&Path::new(&source.to_string()).with_extension("").to_string_lossy());
        self.threads.push(std::thread::spawn(move || {
            let saved = make().and_then(|bytes| {
                store::create_numbered(&store::folder(dirs::document_dir), &stem, extension, &bytes)
            });
            saved.map_or_else(|error| format!("{error:#}"), |path| format!("saved {}", path.display()))
        }));
    }
}

impl Drop for BackgroundExports {
    fn drop(&mut self) {
        self.take_all_screenshots();
        self.threads.drain(..).filter_map(|thread| thread.join().ok()).for_each(log::say);
    }
}
