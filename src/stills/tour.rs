//! Lights and draws what a tour's page holds.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use glam::Vec3;
use image::DynamicImage;
use serde_json::{Value, json};

use super::{StillOptions, Stills, photos};
use crate::arrange::ArrangedModel;
use crate::job::Progress;
use crate::length::UnitSystem;
use crate::light::{Daylight, Lighting, Weather};
use crate::math::Pose;
use crate::model::Model;
use crate::outputs::panorama;
use crate::outputs::tour::{Extent, Stop, Tour, Walk};
use crate::photo::{self, Camera, Exposure, Request, Subject};
use crate::render_scene::{RenderScene, View};
use crate::scene::Scene;

/// A reader with no WebGL is shown the first few stops, in pictures of this size.
const PICTURES: usize = 4;
const PICTURE_SIZE: [u32; 2] = [800, 450];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TourKind {
    Walk,
    /// The side of a cube's face is in pixels, and with `None` suits the count of panoramas.
    Panoramas {
        face_side: Option<u32>,
        are_photos: bool,
    },
}

/// Makes the page, as the choices in the model's layout have it.
pub fn page(
    model: &ArrangedModel,
    kind: TourKind,
    options: &StillOptions,
    system: UnitSystem,
    progress: &Progress,
) -> Result<String> {
    let choices = &model.layout.project.tour;
    let alternatives =
        Vec::from_iter(model.layout.alternatives.iter().filter(|own| !choices.left_out.contains(&own.id)));
    ensure!(!alternatives.is_empty(), "every alternative is left out of the tour");
    let mut tour = Tour::through(model, Extent::of(&model.world.scene.building, &choices.storeys)?);
    let (mut walk, count) = (Walk::new(options.appearance), alternatives.len());
    for (index, alternative) in alternatives.into_iter().enumerate() {
        let other = model.other_alternative(alternative, true, progress)?;
        let report = |share: f32| progress.advance_to((index as f32 + share) / count as f32);
        let (model, has_pictures) = (other.as_ref().unwrap_or(model), index == 0);
        let mut work = Work { tour: &mut tour, model, options, has_pictures, progress, report: &report };
        let facts = match kind {
            TourKind::Walk => work.building(&mut walk)?,
            TourKind::Panoramas { face_side, are_photos } => work.panoramas(count, face_side, are_photos)?,
        };
        tour.add_alternative(model, facts)?;
    }
    let shared = if kind == TourKind::Walk { walk.finish(&mut tour.blocks)? } else { Value::Null };
    tour.into_html(model, system, shared)
}

/// The work on one alternative.
struct Work<'a> {
    tour: &'a mut Tour,
    model: &'a ArrangedModel,
    options: &'a StillOptions,
    has_pictures: bool,
    progress: &'a Progress,
    /// Is told the share of this alternative that is done.
    report: &'a (dyn Fn(f32) -> Result<()> + Sync),
}

impl Work<'_> {
    fn building(&mut self, walk: &mut Walk) -> Result<Value> {
        let (model, world) = (self.model, &self.model.world);
        let models = photos::models_of(world, model.arrangement.scenery(), world.scene.building.start.feet);
        let shapes = walk.shapes(&models, &self.tour.extent)?;
        let (scene, day) = (within(&world.scene, &self.tour.extent), self.options.daylight(model));
        let moment = model.frame().time_and_place(self.options.sun, &model.layout);
        let evening = model.layout.project.tour.has_evening.then(|| Daylight::under(Weather::Dusk, &moment));
        let (focus, mut lights) = (scene.building.start.feet, Vec::new());
        let is_in =
            |object| self.tour.extent.takes(scene.element(scene.element_of(object)), &world.bounds(object));
        let poses = Vec::from_iter(
            (0..scene.object_count())
                .map(|own| world.visible_pose(own).filter(|_| !scene.is_added(own) || is_in(own))),
        );
        let mut lighting = Lighting::start(&scene, day, focus).arranged(|object| poses[object]);
        let floor = self.tour.floor(world, &self.progress.silent())?;
        for daylight in [day].into_iter().chain(evening) {
            (self.report)(0.2 + 0.4 * lights.len() as f32)?;
            if !lights.is_empty() {
                lighting.request(&scene, daylight, focus, |object| poses[object]);
            }
            lights.push(
                lighting
                    .wait_until_final(&Pose::IDENTITY)?
                    .solution
                    .context("the light could not be solved")?,
            );
            if self.has_pictures && lights.len() == 1 {
                let mut stills = Stills::new(&self.options.graphics, PICTURE_SIZE)?;
                for (name, eye) in self.pictured() {
                    let models = photos::models_of(world, model.arrangement.scenery(), eye.translation);
                    let scene = RenderScene {
                        appearance: self.options.appearance,
                        ..RenderScene::new(models, lighting.final_for(&[eye])?)
                    };
                    self.tour.add_picture(&name, &stills.picture(&scene, eye, View::FOV_Y)?)?;
                }
            }
        }
        let (lights, Tour { extent, blocks, .. }) =
            (Vec::from_iter(lights.iter().map(|own| &**own)), &mut *self.tour);
        Ok(json!({"building": walk.alternative(world, shapes, &floor, &lights, (extent, blocks))?}))
    }

    fn pictured(&self) -> Vec<(String, Pose)> {
        self.tour.stops.iter().take(PICTURES).map(|own| (own.name.clone(), own.vantage.eye())).collect()
    }

    fn panoramas(&mut self, alternatives: usize, face_side: Option<u32>, are_photos: bool) -> Result<Value> {
        let (world, stops) = (&self.model.world, self.tour.stops.len());
        let side = face_side.unwrap_or(Tour::face_side(alternatives * stops)?);
        let size = panorama::size_for(side);
        let mut stills =
            if are_photos { None } else { Some(Stills::new(&self.options.graphics, [side; 2])?) };
        let mut blocks = Vec::new();
        for number in 0..stops {
            let report = |share: f32| (self.report)((number as f32 + share) / stops as f32);
            report(0.0)?;
            let stop @ Stop { viewpoint, vantage, .. } = &self.tour.stops[number];
            let options = viewpoint
                .as_ref()
                .map_or(self.options.clone(), |own| self.options.at_viewpoint(self.model.frame(), own));
            let picture: DynamicImage = match &mut stills {
                Some(stills) => {
                    let cameras = panorama::face_rotations().map(|face| Pose::from_parts(stop.eye(), face));
                    DynamicImage::from(panorama::join(
                        stills.draw(self.model, &options, &cameras, panorama::face_fov())?,
                        size,
                    ))
                    .into_rgb8()
                    .into()
                }
                None => {
                    let models = photos::models_of(world, self.model.arrangement.scenery(), stop.eye());
                    let subject = Subject {
                        models,
                        daylight: options.daylight(self.model),
                        appearance: options.appearance,
                    };
                    let camera = Camera::Panorama(Pose::from_translation(stop.eye()));
                    photo::take(
                        &subject,
                        &Request { camera, size, exposure: Exposure::Metered },
                        &report,
                        None,
                    )?
                }
            };
            if self.has_pictures && number < PICTURES {
                let (name, view) =
                    (stop.name.clone(), View::symmetric(vantage.eye(), View::FOV_Y, PICTURE_SIZE));
                self.tour.add_picture(&name, &panorama::view_of(&picture, &view, PICTURE_SIZE))?;
            }
            blocks.push(self.tour.add_panorama(&picture, alternatives * stops)?);
        }
        let floor = self.tour.floor(world, &self.progress.silent())?;
        Ok(json!({"panoramas": blocks, "links": self.tour.links(world, &floor)}))
    }
}

/// The scene for lighting some storeys alone. The others become backdrops, so they take none of the atlas.
fn within(scene: &Scene, extent: &Extent) -> Scene {
    let cut = |whole: &Arc<Model>| {
        let mut model = Model::clone(whole);
        model
            .parts
            .iter_mut()
            .for_each(|part| part.is_backdrop |= !extent.takes(&whole.elements[part.element], &part.bounds));
        model.start.feet = extent.rooms.center() - Vec3::Y;
        Arc::new(model)
    };
    let mut scene = scene.clone();
    if !extent.is_whole() {
        let is_finished = !Arc::ptr_eq(&scene.building, &scene.finished_building);
        scene.building = cut(&scene.building);
        scene.finished_building =
            if is_finished { cut(&scene.finished_building) } else { scene.building.clone() };
    }
    scene
}
