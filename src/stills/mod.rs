//! Finished pictures of a model with no window: photos, a tour's light and panoramas, and a report's views.

pub mod photos;
pub mod report;
pub mod tour;

use anyhow::Result;
use image::DynamicImage;

use crate::appearance::Appearance;
use crate::arrange::{ArrangedModel, LayoutFrame};
use crate::layout::{NoteView, Viewpoint};
use crate::light::{Daylight, Lighting, PartialTimeAndPlace};
use crate::math::Pose;
use crate::platform::GraphicsOptions;
use crate::platform::headless::{Headless, PixelValues};
use crate::render_scene::{RenderScene, View};

/// The size of a note's picture, in pixels.
pub const NOTE_PICTURE_SIZE: [u32; 2] = [(600.0 * NoteView::ASPECT_RATIO) as u32, 600];

/// How stills are drawn.
#[derive(Clone, Default)]
pub struct StillOptions {
    pub graphics: GraphicsOptions,
    /// What is stated here outranks the layout's sun.
    pub sun: PartialTimeAndPlace,
    pub appearance: Appearance,
}

impl StillOptions {
    /// A viewpoint has its own hour and look, unless others are stated.
    pub fn at_viewpoint(&self, frame: &LayoutFrame, viewpoint: &Viewpoint) -> Self {
        let own_look = viewpoint.appearance.filter(|_| self.appearance == Appearance::default());
        Self {
            sun: self.sun.or(viewpoint.sun.as_ref().map(|sun| frame.sun(sun)).unwrap_or_default()),
            appearance: own_look.unwrap_or(self.appearance),
            ..self.clone()
        }
    }

    fn daylight(&self, model: &ArrangedModel) -> Daylight {
        Daylight::under(model.layout.surroundings.sky, &model.frame().time_and_place(self.sun, &model.layout))
    }
}

/// A renderer, and the light of the model that it last drew.
struct Stills {
    headless: Headless,
    size: [u32; 2],
    lighting: Option<Lighting>,
}

impl Stills {
    fn new(graphics: &GraphicsOptions, size: [u32; 2]) -> Result<Self> {
        Ok(Self {
            headless: Headless::new(&graphics.for_stills(), size, 1, PixelValues::Display)?,
            size,
            lighting: None,
        })
    }

    /// Draws a picture from each of some cameras at one place, all with one exposure.
    fn draw(
        &mut self,
        model: &ArrangedModel,
        options: &StillOptions,
        cameras: &[Pose],
        fov_y: f32,
    ) -> Result<Vec<DynamicImage>> {
        let (world, eye) = (&model.world, cameras[0].translation);
        let daylight = options.daylight(model);
        let lighting = self.lighting.get_or_insert_with(|| Lighting::start(&world.scene, daylight, eye));
        lighting.request(&world.scene, daylight, eye, |object| world.visible_pose(object));
        let models = photos::models_of(world, model.arrangement.scenery(), eye);
        let scene = RenderScene {
            appearance: options.appearance,
            ..RenderScene::new(models, lighting.final_for(cameras)?)
        };
        cameras.iter().map(|&camera| self.picture(&scene, camera, fov_y)).collect()
    }

    fn picture(&mut self, scene: &RenderScene, camera: Pose, fov_y: f32) -> Result<DynamicImage> {
        self.headless.draw(&[View::symmetric(camera, fov_y, self.size)], scene)?;
        self.headless.picture()
    }
}
