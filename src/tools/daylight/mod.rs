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
use crate::light::study::{DaylightMeter, DaylightStudy, RoomDaylight};
use crate::outputs::daylight::{self, DaylightMeasure};
use crate::sim::{Visitor, World};
use crate::ui::labels::Label;
use crate::ui::theme::ACCENT;
use crate::ui::{Action, ActionRow, Annotator, Effect, Group, Legend, Page, Tool, Work, Workspace};
use crate::walkthrough::Snapshot;

const TASK: &str = "Working out the daylight";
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
        .in_toolbar(Group::Check, Icon::Gauge, "Daylight", "Daylight factors and hours of sun, room by room")
        .in_menu("Daylight")];

pub static PAGE: Page = Page::new(panel::show);

#[derive(Default)]
pub struct Daylight {
    /// Which map is shown, if any.
    measure: Option<DaylightMeasure>,
    was_page_open: bool,
    /// The figures are worked out for an alternative, its glazing and a day.
    subject: Derived<(Alternative, Option<f32>, TimeAndPlace), Arc<World>>,
    /// The rooms that have been studied so far. Those nearest to the visitor go first.
    study: Option<DaylightStudy>,
    next_room: Option<Job<StudiedRoom>>,
    /// The meter that was last used, and its storey.
    meter: Option<(usize, Arc<DaylightMeter>)>,
    /// What takes the study's points to the world's.
    offset: Vec3,
    /// A point under the pointer, and the daylight factor on its surface.
    reading: Option<(Vec3, f32)>,
    next_reading: Option<Job<(Vec3, f32)>>,
}

struct StudiedRoom {
    /// With `None`, only the meter was wanted.
    room: Option<(usize, RoomDaylight)>,
    meter: (usize, Arc<DaylightMeter>),
}

/// The storey whose map is shown.
fn shown_storey(world: &World, visitor: &Visitor) -> usize {
    let building = &world.scene.building;
    match &visitor.dollhouse {
        Some(dollhouse) => dollhouse.cuts.storey(&building.storeys),
        None => building.storey_at(visitor.feet().y),
    }
}

impl Daylight {
    pub fn study(&self) -> Option<&DaylightStudy> {
        self.study.as_ref()
    }

    fn follow_layout(&mut self, workspace: &Workspace) -> Result<()> {
        let (visit, sun) = (workspace.visit(), workspace.walkthrough.sun());
        let (layout, day) = (visit.layout(), TimeAndPlace { clock: sun.clock.start_of_day(), ..sun });
        let shown =
            Alternative { name: String::new(), measurements: List::default(), ..layout.shown().clone() };
        self.subject.update((shown, layout.glazing_transmittance, day), || {
            let (imports, layout) = (visit.document().imports().clone(), layout.clone());
            (self.study, self.next_room, self.meter) =
                (Some(DaylightStudy::new(day, layout.glazing_transmittance)), None, None);
            Job::start(TASK, move |progress| {
                let options = ArrangeOptions { is_without_ground: true, ..ArrangeOptions::default() };
                Ok(arrange(&imports, &layout, options, &progress.silent())?.world.into())
            })
        })
    }

    /// Takes in the room that has been studied, and starts on the next.
    fn study_next_room(&mut self, workspace: &Workspace) -> Result<()> {
        let subject = self.subject.value().filter(|_| self.subject.status().is_none());
        let Some((world, study)) = subject.cloned().zip(self.study.as_mut()) else { return Ok(()) };
        if let Some(StudiedRoom { room, meter }) = Job::take_result(&mut self.next_room).transpose()? {
            study.rooms.extend(room);
            self.meter = Some(meter);
        }
        let (building, shown) = (&world.scene.building, shown_storey(&world, workspace.visitor()));
        self.offset = (building.origin - workspace.visit().world().scene.building.origin).as_vec3();
        if self.next_room.is_some() {
            return Ok(());
        }
        let (storey_of, feet) = (
            |room: usize| building.rooms[room].storey.unwrap_or(0),
            workspace.visitor().feet() - self.offset,
        );
        let order = |&room: &usize| {
            (
                storey_of(room).abs_diff(shown),
                storey_of(room),
                building.rooms[room].bounds().center().distance(feet).to_bits(),
            )
        };
        let room = (0..building.rooms.len()).filter(|room| !study.rooms.contains_key(room)).min_by_key(order);
        let storey = room.map_or(shown, storey_of);
        let (meter, day, transmittance) =
            (self.meter.clone().filter(|own| own.0 == storey), study.day, study.transmittance);
        self.next_room = (room.is_some() || meter.is_none()).then(|| {
            Job::start(TASK, move |progress| {
                let meter = meter.map_or_else(
                    || daylight::meter(&world, storey, transmittance).map(Arc::new),
                    |own| Ok(own.1),
                )?;
                let (building, progress) = (&world.scene.building, |share| progress.advance_to(share));
                let studied = |room: usize| {
                    RoomDaylight::of(
                        &building.rooms[room],
                        &meter,
                        &day,
                        world.wall_yaw(&building.rooms_bounds),
                        &progress,
                    )
                    .map(|own| (room, own))
                };
                Ok(StudiedRoom { room: room.map(studied).transpose()?, meter: (storey, meter) })
            })
        });
        Ok(())
    }

    fn read_under_pointer(&mut self, workspace: &Workspace) -> Result<()> {
        self.reading = Job::take_result(&mut self.next_reading).transpose()?.or(self.reading);
        let Some(((_, meter), hit)) = self.meter.as_ref().zip(workspace.visitor().pointed_surface()) else {
            self.reading = None;
            return Ok(());
        };
        if self.next_reading.is_none()
            && self.reading.is_none_or(|(point, _)| point.distance(hit.point) > READING_STEP)
        {
            // The meter is held clear of any veneer.
            let (from, meter) = (hit.point - self.offset + hit.normal * 0.003, meter.clone());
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
            (self.subject, self.study, self.next_room, self.meter, self.reading, self.next_reading) =
                Default::default();
        }
        if is_wanted {
            let outcome = self.follow_layout(workspace).and_then(|()| self.study_next_room(workspace));
            // A failure would come again with every room.
            outcome.inspect_err(|_| self.measure = None).and_then(|()| self.read_under_pointer(workspace))
        } else {
            Ok(())
        }
    }

    fn annotate(&mut self, annotator: &mut Annotator) {
        let Some(((study, world), measure)) = self.study().zip(self.subject.value()).zip(self.measure) else {
            return;
        };
        let storey = shown_storey(world, annotator.snapshot.visitor);
        let is_shown = |room: usize| world.scene.building.rooms[room].storey.is_none_or(|own| own == storey);
        for (_, room) in study.rooms.iter().filter(|own| is_shown(*own.0)) {
            for cell in &room.cells {
                let [_, r, g, b] = measure.colour_of(cell).to_be_bytes();
                annotator.shading.face(
                    &room.corners_of(cell).map(|corner| corner + self.offset),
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
        let status = self.subject.status().or(self.next_room.as_ref().map(Job::status))?;
        Some(Work { stop, ..Work::of(status) })
    }

    fn trace(&self, _: &Snapshot, line: &mut Map<String, Value>) {
        line.insert("daylight_factor".into(), self.reading.map(|(_, factor)| factor).into());
    }
}
