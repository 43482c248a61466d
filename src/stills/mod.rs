//! Finished pictures of a model with no window: photos, a tour's light and panoramas, and pictures for notes that lack one.

pub mod photos;
pub mod tour;

use anyhow::Result;
use image::DynamicImage;

use crate::appearance::Appearance;
use crate::arrange::{ArrangeOptions, ArrangedModel, LayoutFrame, arrange};
use crate::import;
use crate::job::Progress;
use crate::layout::{Alternative, Layout, Note, NoteView, Viewpoint};
use crate::length::UnitSystem;
use crate::light::{Daylight, Lighting, PartialTimeAndPlace};
use crate::math::Pose;
use crate::outputs::report;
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

/// The building in another alternative, or `None` if that is the one that `model` shows.
fn other_alternative(
    model: &ArrangedModel,
    alternative: &Alternative,
    progress: &Progress,
) -> Result<Option<ArrangedModel>> {
    let layout = Layout { current: alternative.id.clone(), ..model.layout.clone() };
    let options = ArrangeOptions { is_drawn: true, ..ArrangeOptions::default() };
    (layout != model.layout)
        .then(|| arrange(model.imports(), &layout, options, &progress.silent()))
        .transpose()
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

/// The report's bytes, and a warning if some note's picture could not be drawn.
pub fn report(
    model: &ArrangedModel,
    system: UnitSystem,
    options: &StillOptions,
) -> Result<(Vec<u8>, Option<String>)> {
    let (mut stills, mut warning) = (None, None);
    let bytes = report::write(model, &model.imports().source().to_string(), system, |note: &Note| {
        let kept = note.picture.as_ref().and_then(|name| model.imports().files().find_attachment(name));
        let kept = kept.and_then(|path| import::read_picture(&path).ok());
        kept.map(|picture| picture.pixels().into()).or_else(|| {
            let view = note.view.as_ref().filter(|_| warning.is_none())?;
            let camera = model.frame().camera(view).ok()?;
            let mut draw = || {
                let stills = match &mut stills {
                    Some(stills) => stills,
                    none => none.insert(Stills::new(&options.graphics, NOTE_PICTURE_SIZE)?),
                };
                let (pose, fov_y) = camera.as_perspective();
                stills.draw(model, options, &[pose], fov_y)
            };
            draw()
                .inspect_err(|error| {
                    warning =
                        Some(format!("warning: notes with no picture of their own go without: {error:#}"))
                })
                .ok()?
                .pop()
        })
    })?;
    Ok((bytes, warning))
}
