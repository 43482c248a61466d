//! Keeps the daylight figures up to date while they are shown, on other threads.

use std::path::Path;
use std::sync::Arc;
use std::thread::JoinHandle;

use anyhow::Result;
use glam::Vec3;

use crate::import::Progress;
use crate::layout::{Alternative, Layout};
use crate::light::TimeAndPlace;
use crate::light::study::DaylightMeter;
use crate::outputs::daylight;
use crate::ui::DaylightFigures;
use crate::walkthrough::{ArrangedModel, Snapshot};

/// For a reading under the pointer.
const PATHS: usize = 24_000;
/// A pointer that has moved less far, in metres, keeps its reading.
const READING_STEP: f32 = 0.03;

type StudyThread = JoinHandle<Result<(DaylightFigures, DaylightMeter)>>;

#[derive(Default)]
pub struct DaylightWorker {
    pub figures: Option<DaylightFigures>,
    meter: Option<Arc<DaylightMeter>>,
    /// What the last study was begun for.
    made_for: Option<(Vec<Alternative>, Option<f32>, TimeAndPlace)>,
    study: Option<(StudyThread, Progress)>,
    reading: Option<JoinHandle<(Vec3, f32)>>,
}

impl DaylightWorker {
    /// From 0 to 1, while a study is under way.
    pub fn progress(&self) -> Option<f32> {
        self.study.as_ref().map(|(_, progress)| progress.fraction())
    }

    /// Returns what to tell the user.
    pub fn update(&mut self, snapshot: &Snapshot, is_wanted: bool) -> Option<String> {
        let source = snapshot.source().filter(|_| is_wanted && snapshot.game.is_none());
        let Some(source) = source else {
            *self = Self::default();
            return None;
        };
        let (layout, shown) = (snapshot.layout, snapshot.layout.shown());
        let day = TimeAndPlace { clock: snapshot.sun.clock.start_of_day(), ..*snapshot.sun };
        let wanted = (
            vec![Alternative { measurements: Vec::new(), ..shown.clone() }],
            layout.glazing_transmittance,
            day,
        );
        if self.made_for.as_ref() != Some(&wanted) {
            // The one under way is cancelled, and has ended before the next begins.
            self.study.iter().for_each(|(_, progress)| progress.cancel());
            if self.study.as_ref().is_none_or(|(thread, _)| thread.is_finished()) {
                let (source, path, progress) = (
                    source.for_rereading().without_ground(),
                    snapshot.layout_path.map(Path::to_owned),
                    Progress::default(),
                );
                let (layout, origin, handle) =
                    (Layout::clone(layout), snapshot.world.scene.building.origin, progress.clone());
                let thread = std::thread::spawn(move || {
                    let model = ArrangedModel::load(&source, layout, path.as_deref())?;
                    let meter = daylight::meter(&model, None)?;
                    let study = daylight::study(&model, &meter, day, &|share| handle.advance_to(share))?;
                    let offset = (model.world.scene.building.origin - origin).as_vec3();
                    Ok((DaylightFigures { study, offset, reading: None }, meter.0))
                });
                (self.study, self.made_for) = (Some((thread, progress)), Some(wanted));
            }
        } else if let Some(Ok(outcome)) =
            self.study.take_if(|(thread, _)| thread.is_finished()).map(|(thread, _)| thread.join())
        {
            match outcome {
                Ok((figures, meter)) => (self.figures, self.meter) = (Some(figures), Some(meter.into())),
                // It may have been cancelled for a change that was then undone.
                Err(_) if self.figures.is_some() => self.made_for = None,
                Err(error) => return Some(format!("{error:#}")),
            }
        }
        self.read_under_pointer(snapshot);
        None
    }

    fn read_under_pointer(&mut self, snapshot: &Snapshot) {
        let Some((figures, meter)) = self.figures.as_mut().zip(self.meter.clone()) else { return };
        if let Some(Ok(reading)) = self.reading.take_if(|thread| thread.is_finished()).map(JoinHandle::join) {
            figures.reading = Some(reading);
        }
        let Some(hit) = snapshot.visitor.pointed_surface() else { return figures.reading = None };
        if self.reading.is_none()
            && figures.reading.is_none_or(|(point, _)| point.distance(hit.point) > READING_STEP)
        {
            // Clear of a veneer.
            let from = hit.point - figures.offset + hit.normal * 0.003;
            self.reading = Some(std::thread::spawn(move || {
                (hit.point, meter.read(from, hit.normal, PATHS, 0).factor())
            }));
        }
    }
}

impl Drop for DaylightWorker {
    fn drop(&mut self) {
        self.study.iter().for_each(|(_, progress)| progress.cancel());
    }
}
