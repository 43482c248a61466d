//! Saves a picture, the plans or the model from the menu, without holding up the frames.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::thread::JoinHandle;

use anyhow::{Context, Result};
use glam::Vec3;
use image::DynamicImage;

use crate::catalogue::Source;
use crate::length::UnitSystem;
use crate::plan::sheet::Sheet;
use crate::review::Review;
use crate::sim::World;
use crate::sim::reach::Reach;
use crate::{export, log, store};

#[derive(Default)]
pub struct Products(Vec<JoinHandle<String>>);

impl Products {
    pub fn save_picture(&mut self, source: &Source, picture: DynamicImage) {
        self.make(source, "png", move |path| store::save_picture(&picture.into_rgb8().into(), path));
    }

    pub fn save_plan(
        &mut self,
        source: &Source,
        review: &Review,
        world: World,
        start: Vec3,
        system: UnitSystem,
    ) {
        let (title, measurements) = (review.title(source), review.measurements(&world.scene));
        self.make(source, "svg", move |path| {
            let reach = &Reach::find(&world, start);
            let sheet =
                Sheet { title: &title, world: &world, reach, measurements: &measurements, start, system };
            store::replace(path, sheet.to_svg().as_bytes())
        });
    }

    /// The model is read again, for its textures' own files.
    pub fn save_model(&mut self, source: &Source, review: &Review) {
        let (mut again, layout, folder) = (source.clone(), review.layout.clone(), review.folder.clone());
        (again.options.keeps_image_files, again.options.progress) = (true, Default::default());
        self.make(source, "glb", move |path| {
            let (world, review) = Review::load(&again, layout, folder)?;
            store::replace(path, &export::to_glb(&world, &review.layout.viewpoints)?)
        });
    }

    /// Of those that have finished.
    pub fn news(&mut self) -> Vec<String> {
        self.0.extract_if(.., |thread| thread.is_finished()).filter_map(|thread| thread.join().ok()).collect()
    }

    fn make(
        &mut self,
        source: &Source,
        ending: &'static str,
        write: impl FnOnce(&Path) -> Result<()> + Send + 'static,
    ) {
        let stem = store::file_stem(&Path::new(&source.to_string()).with_extension("").to_string_lossy());
        self.0.push(std::thread::spawn(move || {
            let saved = claim(&stem, ending).and_then(|path| {
                write(&path).inspect_err(|_| _ = std::fs::remove_file(&path))?;
                Ok(format!("saved {}", path.display()))
            });
            saved.unwrap_or_else(|error| format!("{error:#}"))
        }));
    }
}

impl Drop for Products {
    fn drop(&mut self) {
        self.0.drain(..).filter_map(|thread| thread.join().ok()).for_each(log::say);
    }
}

/// Makes an empty file under the first name that is free, so that nothing is ever written over.
fn claim(stem: &str, ending: &str) -> Result<PathBuf> {
    let folder = store::folder(dirs::document_dir);
    let mut tries = (1..)
        .map(|number| folder.join(format!("{stem}-{number}.{ending}")))
        .map(|path| File::create_new(&path).map(|_| path));
    let is_taken = |tried: &std::io::Result<_>| {
        tried.as_ref().is_err_and(|error| error.kind() == std::io::ErrorKind::AlreadyExists)
    };
    let claimed = std::fs::create_dir_all(&folder)
        .and_then(|()| tries.find(|tried| !is_taken(tried)).expect("the numbers never end"));
    claimed.with_context(|| format!("cannot write in {}", folder.display()))
}
