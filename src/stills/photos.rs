//! Sets up a photo of a building, and takes one of each viewpoint in each alternative.

use anyhow::{Result, ensure};
use glam::Vec3;
use image::DynamicImage;

use super::StillOptions;
use crate::arrange::ArrangedModel;
use crate::job::Progress;
use crate::layout::{Lens, PhotoShape};
use crate::math::{Pose, forward, heading};
use crate::photo::{self, Camera, Exposure, Request, Subject, Watch};
use crate::render_scene::{PosedModel, View};
use crate::scenery::Scenery;
use crate::sim::World;

/// The building as it stands, in its surroundings, with nobody in it.
pub fn models_of(world: &World, scenery: &Scenery, eye: Vec3) -> Vec<PosedModel> {
    let mut models = PosedModel::of_scene(&world.scene, eye, |object| world.visible_pose(object));
    models.extend(scenery.posed());
    models
}

/// The camera that a lens makes of an eye.
pub fn camera(world: &World, eye: Pose, lens: &Lens) -> Camera {
    if lens.shape == PhotoShape::Panorama {
        return Camera::Panorama(Pose::new(eye.translation, Vec3::Y * heading(eye.rotation)));
    }
    let view = View::symmetric(eye, lens.fov_y(), lens.size());
    let view = if lens.upright { view.upright() } else { view };
    // The plane that is sharp is square to the camera, which an upright one holds level.
    let focus = focus_distance(world, eye, lens) * forward(&eye).dot(forward(&view.pose)).max(0.1);
    Camera::Lens { view, aperture: lens.aperture(), focus }
}

pub fn focus_distance(world: &World, eye: Pose, lens: &Lens) -> f32 {
    let is_seen = |part| world.is_in_view(part) && world.scene.material_of(part).is_opaque();
    let middle = || {
        world
            .spatial
            .cast_ray(eye.translation, forward(&eye), *Lens::DISTANCES.end(), is_seen)
            .map(|hit| hit.distance)
    };
    lens.focus.or_else(middle).unwrap_or(f32::MAX).clamp(*Lens::DISTANCES.start(), *Lens::DISTANCES.end())
}

/// Gives `save` each photo with its alternative's name and its viewpoint's. `lens` is for viewpoints that have none.
pub fn take_all(
    model: &ArrangedModel,
    lens: Lens,
    progress: &Progress,
    watch: Watch,
    mut save: impl FnMut(&str, &str, DynamicImage) -> Result<()>,
) -> Result<()> {
    let (alternatives, viewpoints) = (&model.layout.alternatives, &model.layout.viewpoints);
    ensure!(!viewpoints.is_empty(), "No viewpoint has been kept yet");
    for (index, alternative) in alternatives.iter().enumerate() {
        let other = model.other_alternative(alternative, true, progress)?;
        let model = other.as_ref().unwrap_or(model);
        for (number, viewpoint) in viewpoints.iter().enumerate() {
            let (eye, lens) = (model.frame().vantage(viewpoint)?.eye(), viewpoint.camera.unwrap_or(lens));
            let options = StillOptions::default().at_viewpoint(model.frame(), viewpoint);
            let subject = Subject {
                models: models_of(&model.world, model.arrangement.scenery(), eye.translation),
                daylight: options.daylight(model),
                appearance: options.appearance,
            };
            let request = Request {
                camera: camera(&model.world, eye, &lens),
                size: lens.size(),
                exposure: Exposure::Metered,
            };
            let (done, count) =
                ((index * viewpoints.len() + number) as f32, (alternatives.len() * viewpoints.len()) as f32);
            let picture =
                photo::take(&subject, &request, &|share| progress.advance_to((done + share) / count), watch)?;
            save(&alternative.name, &viewpoint.name, picture)?;
        }
    }
    Ok(())
}
