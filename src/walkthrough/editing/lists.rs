//! Edits to a layout's measurements, viewpoints and alternatives.

use anyhow::{Context, Result, ensure};
use glam::Vec3;

use crate::layout::{ListEdit, Measurement, Operation, Sun, Viewpoint, numbered};
use crate::math::forward;
use crate::walkthrough::Walkthrough;
use crate::walkthrough::snapshot::{Event, viewpoint_names};

/// A measurement this near to the ray is pointed at, in radians.
const POINTING_TOLERANCE: f32 = 0.06;
/// How many pieces a measurement is cut into, to find how near the ray comes to it.
const POINTING_SAMPLES: u8 = 32;

impl Walkthrough {
    pub(super) fn measurement_pointed_at(&self) -> Option<Measurement> {
        let (ray, frame) = (self.visitor().pointing(), &self.arrangement.frame);
        let off_ray = |line: &Measurement| {
            let (from, to) = (frame.to_world(line.from).ok()?, frame.to_world(line.to).ok()?);
            let angle = |point: Vec3| (point - ray.translation).angle_between(forward(&ray));
            let along =
                (0..=POINTING_SAMPLES).map(|i| from.lerp(to, f32::from(i) / f32::from(POINTING_SAMPLES)));
            along.map(angle).reduce(f32::min).filter(|&angle| angle < POINTING_TOLERANCE)
        };
        let near =
            self.editor.layout().shown().measurements.iter().filter_map(|line| Some((off_ray(line)?, line)));
        near.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, line)| line.clone())
    }

    /// That one, or else the newest.
    pub(super) fn remove_measurement(&mut self, line: Option<Measurement>) -> Result<String> {
        let line = line.as_ref().or(self.editor.layout().shown().measurements.last());
        let edit = ListEdit::remove(line.context("There is no measurement to remove")?);
        self.commit(vec![Operation::Measurement { alternative: self.shown_id(), edit }])?;
        Ok("The measurement is removed.".into())
    }

    pub(super) fn clear_measurements(&mut self) -> Result<String> {
        let remove =
            |line| Operation::Measurement { alternative: self.shown_id(), edit: ListEdit::remove(line) };
        self.commit(self.editor.layout().shown().measurements.iter().map(remove).collect())?;
        Ok("The measurements are cleared.".into())
    }

    pub(super) fn add_viewpoint(&mut self) -> Result<String> {
        let (layout, building) = (self.editor.layout(), &self.sim.world.scene.building);
        let name = numbered("View", 1, |name| viewpoint_names(layout, building).any(|known| known == name));
        let viewpoint = Viewpoint {
            sun: Some(Sun::at(self.current_sun().clock)),
            appearance: Some(self.options.appearance),
            ..self.arrangement.frame.viewpoint(name.clone(), self.visitor().vantage())
        };
        self.commit(vec![Operation::Viewpoint(ListEdit::put(viewpoint))])?;
        Ok(format!("{name} is kept."))
    }

    pub(super) fn remove_viewpoint(&mut self, index: usize) -> Result<String> {
        let viewpoint = self.viewpoint(index)?;
        self.commit(vec![Operation::Viewpoint(ListEdit::remove(&viewpoint))])?;
        Ok(format!("{} is removed.", viewpoint.name))
    }

    /// Of a viewpoint, or else of the shown alternative.
    pub(super) fn rename(&mut self, viewpoint: Option<usize>, name: &str) -> Result<String> {
        let name = name.trim().to_owned();
        ensure!(!name.is_empty(), "Give it a name");
        let operation = match viewpoint {
            Some(index) => Operation::Viewpoint(ListEdit::put(Viewpoint { name, ..self.viewpoint(index)? })),
            None => Operation::Rename { alternative: self.shown_id(), name },
        };
        self.commit(vec![operation])?;
        self.events.push(Event::Renamed);
        Ok(String::new())
    }

    pub(super) fn copy_alternative(&mut self) -> Result<String> {
        self.bring_to_rest();
        let original = self.editor.layout().shown().clone();
        self.commit(self.editor.layout().branch(original.clone()))?;
        let copy = &self.editor.layout().shown().name;
        Ok(format!("{copy} is a copy of {}. Changes now go to the copy.", original.name))
    }

    pub(super) fn remove_alternative(&mut self) -> Result<String> {
        self.bring_to_rest();
        let layout = self.editor.layout();
        let (removed, other) =
            (layout.shown(), layout.alternatives.iter().find(|other| other.id != layout.current));
        let show = Operation::Show { alternative: other.context("The only layout stays")?.id.clone() };
        let reply = format!("{} is removed. Undo brings it back.", removed.name);
        self.commit(vec![show, Operation::Alternative(ListEdit::remove(removed))]).map(|()| reply)
    }

    fn viewpoint(&self, index: usize) -> Result<Viewpoint> {
        self.editor.layout().viewpoints.get(index).cloned().context("There is no such viewpoint")
    }
}
