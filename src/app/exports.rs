//! Saves a picture, the plans or the model from the menu, without holding up the frames.

use std::path::Path;
use std::thread::JoinHandle;

use anyhow::Result;
use image::{DynamicImage, ImageFormat};

use crate::catalogue::Source;
use crate::length::UnitSystem;
use crate::outputs::plan::sheet::Sheet;
use crate::outputs::{self, glb};
use crate::sim::reach::Reach;
use crate::walkthrough::{ArrangedModel, Snapshot};
use crate::{log, store};

/// The exports that are being written, each on a thread that returns a message for the user.
#[derive(Default)]
pub struct BackgroundExports(Vec<JoinHandle<String>>);

impl BackgroundExports {
    pub fn save_picture(&mut self, source: &Source, picture: DynamicImage) {
        self.save(source, "png", move || {
            outputs::encode_picture(&picture.into_rgb8().into(), ImageFormat::Png)
        });
    }

    pub fn save_plan(&mut self, source: &Source, snapshot: &Snapshot, system: UnitSystem) {
        let (title, measurements) = (outputs::title(source, snapshot.layout), snapshot.measurements.clone());
        let (world, body, start) = (snapshot.world.clone(), snapshot.visitor.body(), snapshot.entrance);
        self.save(source, "svg", move || {
            let reach = &Reach::find(&world, body, start);
            Ok(Sheet { title: &title, world: &world, reach, measurements: &measurements, start, system }
                .to_svg()
                .into())
        });
    }

    /// Reads the model again, so that its textures can be copied from their own files.
    pub fn save_model(&mut self, source: &Source, snapshot: &Snapshot) {
        let (mut reread, layout, path) = (
            source.clone().without_ground(),
            snapshot.layout.clone(),
            snapshot.layout_path.map(Path::to_owned),
        );
        (reread.options.keeps_image_files, reread.options.progress) = (true, Default::default());
        self.save(source, "glb", move || {
            let model = ArrangedModel::load(&reread, layout, path.as_deref())?;
            glb::to_glb(&model.world, &model.viewpoints())
        });
    }

    /// The message of each export that has finished.
    pub fn messages(&mut self) -> Vec<String> {
        self.0.extract_if(.., |thread| thread.is_finished()).filter_map(|thread| thread.join().ok()).collect()
    }

    fn save(
        &mut self,
        source: &Source,
        extension: &'static str,
        make: impl FnOnce() -> Result<Vec<u8>> + Send + 'static,
    ) {
        let stem = store::file_stem(&Path::new(&source.to_string()).with_extension("").to_string_lossy());
        self.0.push(std::thread::spawn(move || {
            let saved = make().and_then(|bytes| {
                store::create_numbered(&store::folder(dirs::document_dir), &stem, extension, &bytes)
            });
            saved.map_or_else(|error| format!("{error:#}"), |path| format!("saved {}", path.display()))
        }));
    }
}

impl Drop for BackgroundExports {
    fn drop(&mut self) {
        self.0.drain(..).filter_map(|thread| thread.join().ok()).for_each(log::say);
    }
}
