//! `roomwalk shot`.

use anyhow::{Context, Result, ensure};
use glam::{DVec3, Vec3};
use image::DynamicImage;

use super::arguments::{SceneArguments, ShotArguments, Sky};
use crate::appearance::Appearance;
use crate::catalogue::Source;
use crate::layout::{Lens, PhotoShape};
use crate::light::{Daylight, Lighting, PartialTimeAndPlace};
use crate::math::{Pose, heading, looking};
use crate::model::Model;
use crate::outputs::panorama;
use crate::photo::{self, Camera, Exposure, Request, Subject};
use crate::platform::GraphicsOptions;
use crate::platform::headless::{Headless, PixelValues};
use crate::render_scene::{RenderScene, View};
use crate::sim::input::Input;
use crate::stills::{StillOptions, photos};
use crate::tools::hockey::Scoreboard;
use crate::ui::marks;
use crate::walkthrough::{StillCamera, Walkthrough, WalkthroughOptions};

const PICTURE_SIZE: [u32; 2] = [1280, 720];
const PANORAMA_SIZE: [u32; 2] = [4096, 2048];

/// What the flags and the viewpoint ask for.
struct Shot {
    camera: Camera,
    size: [u32; 2],
    daylight: Daylight,
    appearance: Appearance,
    is_radiance: bool,
}

pub fn run(arguments: &ShotArguments) -> Result<()> {
    let source = source_under(arguments.sky, &arguments.scene);
    super::check_early(&arguments.output, &source)?;
    let (mut walkthrough, inputs) = super::enter(&source, WalkthroughOptions::default())?;
    inputs.check_output(&arguments.output)?;
    let shot = Shot::of(arguments, &walkthrough)?;
    let pose = shot.camera.pose();
    walkthrough.presentation.still_camera = Some(StillCamera { pose, light_focus: pose.translation });
    let scene = RenderScene { appearance: shot.appearance, ..walkthrough.render_scene(&Input::default()) };
    let picture = match arguments.photo {
        true => shot.photograph(scene)?,
        false => shot.draw(scene, &walkthrough, &arguments.drawing.options())?,
    };
    super::save_picture(&picture, &arguments.output, &inputs)
}

impl Shot {
    fn of(arguments: &ShotArguments, walkthrough: &Walkthrough) -> Result<Self> {
        let (world, layout, frame) =
            (walkthrough.world(), walkthrough.visit.layout(), walkthrough.visit.frame());
        let viewpoint = arguments.viewpoint.as_ref().map(|name| {
            let names = Vec::from_iter(layout.viewpoints.iter().map(|own| &own.name));
            let found = layout.viewpoints.iter().find(|own| own.name == *name);
            found.with_context(|| format!("no viewpoint is called {name:?}. The layout has {names:?}"))
        });
        let viewpoint = viewpoint.transpose()?;
        let eye = match (arguments.eye.zip(arguments.target), viewpoint) {
            (Some((eye, target)), _) => camera(&world.scene.building, eye, target)?,
            (None, Some(viewpoint)) => frame.vantage(viewpoint)?.eye(),
            (None, None) => walkthrough.visitor().eye,
        };
        let stated = arguments.drawing.stills();
        let StillOptions { sun, appearance, .. } =
            viewpoint.map_or(stated.clone(), |own| stated.at_viewpoint(frame, own));

        let lens = viewpoint.and_then(|own| own.camera).filter(|_| !arguments.panorama);
        let is_panorama = arguments.panorama || lens.is_some_and(|own| own.shape == PhotoShape::Panorama);
        let size = arguments.size.or(lens.map(|own| own.size())).unwrap_or(if is_panorama {
            PANORAMA_SIZE
        } else {
            PICTURE_SIZE
        });
        let fov_y = arguments.fov.map(f32::to_radians).or(lens.map(|own| own.fov_y())).unwrap_or(View::FOV_Y);
        let lens = lens.unwrap_or(Lens { upright: false, ..Lens::default() });
        let (view, lens) =
            (View::symmetric(eye, fov_y, size), Lens { upright: lens.upright || arguments.upright, ..lens });
        let camera = match photos::camera(world, eye, &lens) {
            Camera::Lens { aperture, focus, .. } if !is_panorama => {
                Camera::Lens { view: if lens.upright { view.upright() } else { view }, aperture, focus }
            }
            _ => Camera::Panorama(Pose::new(eye.translation, Vec3::Y * heading(eye.rotation))),
        };
        let daylight = daylight(arguments.sky, sun, walkthrough);
        let is_radiance =
            arguments.output.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("hdr"));
        Ok(Self { camera, size, daylight, appearance, is_radiance })
    }

    fn photograph(&self, RenderScene { models, appearance, .. }: RenderScene) -> Result<DynamicImage> {
        let exposure = if self.is_radiance { Exposure::Radiance } else { Exposure::Metered };
        let (subject, request) = (
            Subject { models, daylight: self.daylight, appearance },
            Request { camera: self.camera, size: self.size, exposure },
        );
        super::with_progress("the photo", |progress| {
            photo::take(&subject, &request, &|share| progress.advance_to(share), None)
        })
    }

    fn draw(
        &self,
        mut scene: RenderScene,
        walkthrough: &Walkthrough,
        graphics: &GraphicsOptions,
    ) -> Result<DynamicImage> {
        let face = [panorama::face_side(self.size); 2];
        let (views, drawn_size) = match self.camera {
            Camera::Lens { view, .. } => (vec![view], self.size),
            Camera::Panorama(level) => (
                panorama::face_rotations()
                    .map(|own| View::symmetric(level * Pose::from_rotation(own), panorama::face_fov(), face))
                    .into(),
                face,
            ),
        };
        let values = if self.is_radiance { PixelValues::Radiance } else { PixelValues::Display };
        let (mut headless, snapshot) =
            (Headless::new(&graphics.for_stills(), drawn_size, 1, values)?, walkthrough.snapshot());
        // Nothing will move, so this is cheaper than the light that a walkthrough keeps up.
        let lighting = Lighting::start(&snapshot.world.scene, self.daylight, self.camera.pose().translation);
        let cameras = Vec::from_iter(views.iter().map(|view| view.pose));
        scene.light = lighting.arranged(|object| snapshot.world.visible_pose(object)).into_final(&cameras)?;
        scene.overlays = [marks::contact_shadows(&snapshot)]
            .into_iter()
            .chain(Scoreboard::new().paint(&snapshot))
            .collect();
        let pictures = views.into_iter().map(|view| {
            headless.draw(&[view], &scene)?;
            headless.picture()
        });
        let mut pictures = pictures.collect::<Result<Vec<_>>>()?;
        Ok(match (self.camera, self.is_radiance) {
            (Camera::Lens { .. }, _) => pictures.remove(0),
            (Camera::Panorama(_), true) => panorama::join(pictures, self.size).into(),
            (Camera::Panorama(_), false) => {
                DynamicImage::from(panorama::join(pictures, self.size)).into_rgb8().into()
            }
        })
    }
}

/// The skies that are for measuring have a ground of their own.
pub fn source_under(sky: Sky, scene: &SceneArguments) -> Source {
    let mut source = scene.source();
    (source.options.is_without_ground, source.options.is_landscaped) = (!matches!(sky, Sky::Morning), true);
    source
}

pub fn daylight(sky: Sky, sun: PartialTimeAndPlace, walkthrough: &Walkthrough) -> Daylight {
    let (layout, frame) = (walkthrough.visit.layout(), walkthrough.visit.frame());
    match sky {
        Sky::Morning => Daylight::under(layout.surroundings.sky, &frame.time_and_place(sun, layout)),
        Sky::Uniform => Daylight::uniform(),
        Sky::Overcast => Daylight::overcast(),
    }
}

pub fn camera(building: &Model, eye: DVec3, target: DVec3) -> Result<Pose> {
    ensure!(eye != target, "the eye and its target are the same point, {eye}");
    Ok(looking(building.to_local(eye)?, (target - eye).normalize_or_zero().as_vec3()))
}
