//! Daylight factors and hours of sun: as a map on the working plane, and as a reading under the pointer.

mod panel;

use std::sync::Arc;

use anyhow::Result;
use egui::Color32;
use glam::Vec3;
use lucide_icons::Icon;
use serde_json::{Map, Value};
use winit::keyboard::KeyCode;

use crate::arrange::{ArrangeOptions, arrange};
use crate::job::{Derived, Job};
use crate::layout::{Alternative, List};
use crate::light::TimeAndPlace;
use crate::light::study::{DaylightMeter, DaylightStudy};
use crate::outputs::daylight::{self, DaylightMeasure};
use crate::ui::labels::Label;
use crate::ui::theme::ACCENT;
use crate::ui::{Action, ActionRow, Annotator, Effect, Group, Legend, Page, Tool, Work, Workspace};
use crate::walkthrough::Snapshot;

/// A reading under the pointer traces this many paths.
const PATHS: usize = 24_000;
/// A pointer that has moved fewer metres than this keeps its reading.
const READING_STEP: f32 = 0.03;
const MAP_OPACITY: f32 = 0.72;
/// The light on level ground under the standard overcast sky.
const OVERCAST_LUX: f32 = 10_000.0;

static ACTIONS: &[ActionRow] =
    &[ActionRow::new("daylight", "Daylight", &[KeyCode::F5], Effect::Toggle(&PAGE))
        .in_review()
        .in_toolbar(Group::See, Icon::Gauge, "Daylight", "Daylight factors and hours of sun, room by room")
        .in_menu("Daylight")];

pub static PAGE: Page = Page::new(panel::show);

#[derive(Default)]
pub struct Daylight {
    /// Which map is shown, if any.
    measure: Option<DaylightMeasure>,
    was_page_open: bool,
    /// The figures are worked out for an alternative, its glazing and a day.
    figures: Derived<(Alternative, Option<f32>, TimeAndPlace), Figures>,
    /// A point under the pointer, and the daylight factor on its surface.
    reading: Option<(Vec3, f32)>,
    next_reading: Option<Job<(Vec3, f32)>>,
}

struct Figures {
    study: DaylightStudy,
    meter: Arc<DaylightMeter>,
    /// What takes the study's points to the world's.
    offset: Vec3,
}

impl Daylight {
    pub fn study(&self) -> Option<&DaylightStudy> {
        self.figures.value().map(|figures| &figures.study)
    }

    fn follow_layout(&mut self, workspace: &Workspace) -> Result<()> {
        let (visit, sun) = (workspace.visit(), workspace.walkthrough.sun());
        let (layout, day) = (visit.layout(), TimeAndPlace { clock: sun.clock.start_of_day(), ..sun });
        let shown =
            Alternative { name: String::new(), measurements: List::default(), ..layout.shown().clone() };
        self.figures.update((shown, layout.glazing_transmittance, day), || {
            let (imports, layout, origin) =
                (visit.document().imports().clone(), layout.clone(), visit.world().scene.building.origin);
            Job::start("Working out the daylight", move |progress| {
                let options = ArrangeOptions { is_without_ground: true, ..ArrangeOptions::default() };
                let model = arrange(&imports, &layout, options, &progress.silent())?;
                let meter = daylight::meter(&model, None)?;
                let study = daylight::study(&model, &meter, day, &|share| progress.advance_to(share))?;
                Ok(Figures {
                    study,
                    meter: meter.0.into(),
                    offset: (model.world.scene.building.origin - origin).as_vec3(),
                })
            })
        })
    }

    fn read_under_pointer(&mut self, workspace: &Workspace) -> Result<()> {
        self.reading = Job::take_result(&mut self.next_reading).transpose()?.or(self.reading);
        let Some((figures, hit)) = self.figures.value().zip(workspace.visitor().pointed_surface()) else {
            self.reading = None;
            return Ok(());
        };
        if self.next_reading.is_none()
            && self.reading.is_none_or(|(point, _)| point.distance(hit.point) > READING_STEP)
        {
            // The meter is held clear of any veneer.
            let (from, meter) = (hit.point - figures.offset + hit.normal * 0.003, figures.meter.clone());
            self.next_reading = Some(Job::start("Reading the daylight", move |_| {
                Ok((hit.point, meter.read(from, hit.normal, PATHS, 0).factor()))
            }));
        }
        Ok(())
    }
}

impl Tool for Daylight {
    fn actions(&self) -> &'static [ActionRow] {
        ACTIONS
    }

    fn update(&mut self, workspace: &mut Workspace) -> Result<()> {
        let is_page_open = workspace.interface.is_open(&PAGE);
        if !std::mem::replace(&mut self.was_page_open, is_page_open) && is_page_open {
            self.measure.get_or_insert(DaylightMeasure::Factor);
        }
        let is_wanted = self.measure.is_some() && workspace.walkthrough.is_reviewing();
        if !is_wanted || workspace.has_new_building() {
            (self.figures, self.reading, self.next_reading) = Default::default();
        }
        if is_wanted {
            self.follow_layout(workspace).and_then(|()| self.read_under_pointer(workspace))
        } else {
            Ok(())
        }
    }

    fn annotate(&mut self, annotator: &mut Annotator) {
        let Some((figures, measure)) = self.figures.value().zip(self.measure) else { return };
        let building = &annotator.snapshot.world.scene.building;
        let storey = match &annotator.snapshot.visitor.dollhouse {
            Some(dollhouse) => dollhouse.cuts.storey(&building.storeys),
            None => building.storey_at(annotator.snapshot.visitor.feet().y),
        };
        for (_, room) in building
            .rooms
            .iter()
            .zip(&figures.study.rooms)
            .filter(|(room, _)| room.storey.is_none_or(|own| own == storey))
        {
            for cell in &room.cells {
                let [_, r, g, b] = measure.colour_of(cell).to_be_bytes();
                annotator.shading.face(
                    &room.corners_of(cell).map(|corner| corner + figures.offset),
                    Color32::from_rgb(r, g, b).gamma_multiply(MAP_OPACITY),
                );
            }
        }
        annotator.labels.extend(self.reading.map(|(at, factor)| Label {
            at,
            text: format!("{:.0} lux when overcast", factor / 100.0 * OVERCAST_LUX),
            colour: ACCENT,
        }));
    }

    fn legend(&self) -> Option<Legend> {
        let measure = self.study().and(self.measure)?;
        Some(Box::new(move |ui| panel::legend(ui, measure, 240.0)))
    }

    fn work(&self) -> Option<Work> {
        let stop = Some(Action::set(|tool: &mut Self| tool.measure = None));
        self.figures.status().map(|status| Work { stop, ..Work::of(status) })
    }

    fn trace(&self, _: &Snapshot, line: &mut Map<String, Value>) {
        line.insert("daylight_factor".into(), self.reading.map(|(_, factor)| factor).into());
    }
}
