//! Photo: frames a path-traced picture, takes it while the user walks on, and shows it as it sharpens.

mod preview;
mod viewfinder;

use anyhow::{Result, ensure};
use image::{DynamicImage, ImageFormat};
use lucide_icons::Icon;
use serde_json::{Map, Value};

use self::preview::Preview;
use super::views;
use crate::arrange::{ArrangeOptions, arrange};
use crate::layout::{Lens, PhotoShape};
use crate::outputs;
use crate::photo::{self, Exposure, Request, Subject};
use crate::stills::photos;
use crate::ui::destination::{self, Destination};
use crate::ui::rows::{Rows, choice};
use crate::ui::{
    Action, ActionRow, Annotator, Effect, Group, JobKind, Legend, Page, Tool, UiContext, Workspace,
};
use crate::walkthrough::Snapshot;

const SHAPES: [(&str, PhotoShape); 5] = [
    ("16:9", PhotoShape::Wide),
    ("3:2", PhotoShape::Landscape),
    ("1:1", PhotoShape::Square),
    ("2:3", PhotoShape::Portrait),
    ("360°", PhotoShape::Panorama),
];
const SIZES: [(&str, u32); 4] = [("Small", 960), ("HD", 1920), ("4K", 3840), ("8K", 7680)];
const FOCAL_LENGTHS: [f32; 11] = [12.0, 14.0, 16.0, 20.0, 24.0, 28.0, 35.0, 50.0, 85.0, 135.0, 200.0];
const F_NUMBERS: [(&str, Option<f32>); 4] =
    [("All sharp", None), ("f/2.8", Some(2.8)), ("f/1.4", Some(1.4)), ("f/0.7", Some(0.7))];
const FOCUS_STEP: f32 = 1.2;

static ACTIONS: &[ActionRow] = &[ActionRow::new("photo", "Photo", &[], Effect::Toggle(&PAGE))
    .in_review()
    .in_toolbar(Group::HandOn, Icon::Camera, "Photo", "Take a path-traced picture")];

pub static PAGE: Page = Page::new(show);

#[derive(Default)]
pub struct Photo {
    pub lens: Lens,
    /// The frame is shown from when the page opens until a photo is taken, so that the user can walk and look round with it.
    is_framing: bool,
    preview: Option<Preview>,
}

impl Tool for Photo {
    fn actions(&self) -> &'static [ActionRow] {
        ACTIONS
    }

    fn update(&mut self, workspace: &mut Workspace) -> Result<()> {
        let can_frame = workspace.walkthrough.is_reviewing() && workspace.visitor().dollhouse.is_none();
        self.is_framing =
            can_frame && workspace.interface.page().map_or(self.is_framing, |page| *page == PAGE);
        let fov = self.is_framing.then(|| viewfinder::fov_for(workspace.visitor().eye, &self.lens));
        workspace.visitor_mut().framing_fov = fov.flatten();
        Ok(())
    }

    fn annotate(&mut self, annotator: &mut Annotator) {
        if self.is_framing {
            viewfinder::draw(annotator, &self.lens);
        }
    }

    fn legend(&self) -> Option<Legend> {
        self.preview
            .clone()
            .map(|preview| Box::new(move |ui: &mut egui::Ui| preview.show(ui, Preview::LARGE)) as Legend)
    }

    fn go_back(&mut self, workspace: &mut Workspace) -> bool {
        // Escape first frees the mouse, and closes the page.
        let is_its_turn = !workspace.window.has_mouse && !workspace.interface.is_menu_open();
        is_its_turn && (std::mem::take(&mut self.is_framing) || self.preview.take().is_some())
    }

    fn trace(&self, _: &Snapshot, line: &mut Map<String, Value>) {
        line.insert("photo_previews".into(), self.preview.as_ref().map_or(0, Preview::count).into());
    }
}

pub fn set(change: impl Fn(&mut Lens) + Send + Sync + 'static) -> Action {
    Action::set(move |tool: &mut Photo| change(&mut tool.lens))
}

/// Photographs what the user sees, at the window's own exposure.
pub fn take() -> Action {
    destination::save("Photo", "png", true, take_for)
}

fn take_for(destination: Destination) -> Action {
    Action::of(move |tool: &mut Photo, workspace| {
        ensure!(
            workspace.visitor().dollhouse.is_none(),
            "A photo is taken where you stand. Leave the dollhouse first"
        );
        let (walkthrough, lens) = (&workspace.walkthrough, tool.lens);
        let (world, eye) = (walkthrough.world(), walkthrough.visitor().eye);
        let subject = Subject {
            models: photos::models_of(world, walkthrough.visit.arrangement().scenery(), eye.translation),
            daylight: walkthrough.daylight(),
            appearance: walkthrough.presentation.appearance,
        };
        let lighting = walkthrough
            .presentation
            .lighting()
            .filter(|own| own.is_final() && lens.shape != PhotoShape::Panorama);
        let exposure = lighting.and_then(|own| own.level()).map_or(Exposure::Metered, Exposure::Level);
        let request = Request { camera: photos::camera(world, eye, &lens), size: lens.size(), exposure };
        let (preview, destination) = (tool.begin(workspace, &destination)?, destination.clone());
        workspace.jobs.start("Taking the photo", JobKind::Long, move |progress| {
            let picture = on_own_threads(|| {
                photo::take(
                    &subject,
                    &request,
                    &|share| progress.advance_to(share),
                    Some(&|own| preview.set(own)),
                )
            })?;
            destination.write(&png(&picture)?)
        });
        Ok(())
    })
}

/// Photographs each viewpoint in each alternative.
pub fn take_all() -> Action {
    Action::of(|tool: &mut Photo, workspace| {
        let (lens, document) = (tool.lens, workspace.visit().document());
        let (imports, layout) = (document.imports().clone(), document.layout().clone());
        let (destination, folder) =
            (Destination::among_documents(workspace, "Photo", "png", false), workspace.documents.clone());
        let preview = tool.begin(workspace, &destination)?;
        workspace.jobs.start("Taking the photos", JobKind::Long, move |progress| {
            let model = arrange(
                &imports,
                &layout,
                ArrangeOptions { is_drawn: true, ..Default::default() },
                &progress.silent(),
            )?;
            let save = |alternative: &str, viewpoint: &str, picture| {
                destination.beside(&[alternative, viewpoint]).write(&png(&picture)?).map(drop)
            };
            on_own_threads(|| photos::take_all(&model, lens, progress, Some(&|own| preview.set(own)), save))?;
            let count = layout.alternatives.len() * layout.viewpoints.len();
            Ok(Action::notify(format!("saved {count} in {}", folder.display())))
        });
        Ok(())
    })
}

impl Photo {
    /// The destination is checked first, so that a bad one costs no wait.
    fn begin(&mut self, workspace: &mut Workspace, destination: &Destination) -> Result<Preview> {
        destination.check()?;
        self.is_framing = false;
        // A headset's wearer watches it in the page.
        if !workspace.visitor().in_vr() {
            workspace.close_menu();
        }
        Ok(self.preview.insert(Preview::default()).clone())
    }
}

/// On the common pool, a file or a change to the building would have to wait for the photo.
fn on_own_threads<T: Send>(work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    rayon::ThreadPoolBuilder::new().thread_name(|_| "photo".into()).build()?.install(work)
}

fn png(picture: &DynamicImage) -> Result<Vec<u8>> {
    outputs::encode_picture(picture, ImageFormat::Png)
}

fn show(rows: &mut Rows, state: &UiContext) {
    let (tool, snapshot) = (state.tool::<Photo>(), state.snapshot);
    let (lens, [width, height]) = (tool.lens, tool.lens.size());
    rows.caption(&format!("Photo, {width} × {height}"));
    rows.row(
        SHAPES
            .map(|(label, shape)| choice(label, set(move |lens| lens.shape = shape)).on(shape == lens.shape)),
    );
    rows.row(SIZES.map(|(label, pixels)| {
        choice(label, set(move |lens| lens.pixels = pixels)).on(pixels == lens.pixels)
    }));
    if lens.shape != PhotoShape::Panorama {
        rows.stepper("Lens", format!("Lens {:.0} mm", lens.focal_length), |step| {
            let index = FOCAL_LENGTHS
                .partition_point(|&own| own < lens.focal_length)
                .saturating_add_signed(step.into());
            set(move |lens| lens.focal_length = FOCAL_LENGTHS[index.min(FOCAL_LENGTHS.len() - 1)])
        });
        rows.row([choice("Upright verticals", set(|lens| lens.upright ^= true)).on(lens.upright)]);
        rows.row(F_NUMBERS.map(|(label, own)| {
            choice(label, set(move |lens| lens.f_number = own))
                .on(own == lens.f_number)
                .share(label.len() as f32 + 3.0)
        }));
        if lens.f_number.is_some() {
            let distance = photos::focus_distance(snapshot.world, snapshot.visitor.eye, &lens);
            rows.stepper("Focus", format!("Focus {}", state.settings.units.length(distance)), |step| {
                let distance = (distance * FOCUS_STEP.powi(step.into()))
                    .clamp(*Lens::DISTANCES.start(), *Lens::DISTANCES.end());
                set(move |lens| lens.focus = Some(distance))
            });
            rows.row([choice("Focus on the middle", set(|lens| lens.focus = None)).on(lens.focus.is_none())]);
        }
    }
    rows.row([choice("Take the photo", take()).only_if(state.work.is_none())]);
    rows.row([choice("Keep this view and lens", views::keep_with(Some(lens)))]);
    rows.row([choice("Every viewpoint, in every layout", take_all())
        .only_if(state.work.is_none() && !snapshot.layout.viewpoints.is_empty())]);
    if let Some(preview) = &tool.preview {
        preview.show(rows.ui, egui::vec2(rows.width(), 170.0));
    }
    rows.back_to_main();
}
