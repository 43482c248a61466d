//! The small copy of a photo that is shown while it sharpens.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use egui::{ColorImage, Id, Image, TextureHandle, TextureOptions, Ui, Vec2, vec2};
use image::RgbImage;

/// The photo's thread sets it, and the interface shows it.
#[derive(Clone, Default)]
pub struct Preview(Arc<Mutex<Latest>>);

#[derive(Default)]
struct Latest {
    picture: Option<Arc<ColorImage>>,
    count: usize,
}

impl Preview {
    /// The most that it measures in the window's corner, in points.
    pub const LARGE: Vec2 = vec2(460.0, 380.0);

    fn latest(&self) -> MutexGuard<'_, Latest> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn set(&self, picture: &RgbImage) {
        let picture =
            ColorImage::from_rgb([picture.width(), picture.height()].map(|side| side as usize), picture);
        let mut latest = self.latest();
        *latest = Latest { picture: Some(picture.into()), count: latest.count + 1 };
    }

    /// How many times it has become sharper.
    pub fn count(&self) -> usize {
        self.latest().count
    }

    pub fn show(&self, ui: &mut Ui, most: Vec2) {
        let Some(picture) = self.latest().picture.clone() else {
            ui.label("Following the light…");
            return;
        };
        // The window and the headset each have their own textures.
        let (id, context) = (Id::unique("photo"), ui.ctx().clone());
        let known = context.data(|data| data.get_temp::<(Arc<ColorImage>, TextureHandle)>(id));
        let texture = match known.filter(|(own, _)| Arc::ptr_eq(own, &picture)) {
            Some((_, texture)) => texture,
            None => context.load_texture("photo", picture.clone(), TextureOptions::LINEAR),
        };
        context.data_mut(|data| data.insert_temp(id, (picture, texture.clone())));
        ui.add(Image::new(&texture).fit_to_exact_size(most));
    }
}
