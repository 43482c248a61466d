//! Turns what the user does into operations on the layout, and has the world follow.

mod adding;
mod finishes;
mod furniture;
mod linked_models;
mod lists;
mod notes;
mod typed;

use std::path::Path;

use anyhow::{Result, ensure};

pub use self::typed::Stance;
use super::arrangement::{Furnishing, name_in_layout};
use super::command::{Edit, Subject};
use super::editor::VIEW_ONLY;
use super::history::StepNumber;
use super::snapshot::Event;
use super::{LOCAL, Walkthrough};
use crate::layout::{ElementRef, ImportSettings, ListEdit, Measurement, Operation, new_id};
use crate::model::ObjectId;
use crate::sim::{Haptic, Tool};

impl Walkthrough {
    /// Takes in the drags, the measurement and the click of a tool that ended in this frame.
    pub(super) fn record_what_was_done_by_hand(&mut self) {
        if !self.is_reviewing() {
            return;
        }
        let has_grabbed = self.visitor().draggers.iter().any(|dragger| dragger.haptic == Some(Haptic::Grab));
        self.record_rests(has_grabbed);
        let outcome = match (self.visitor().clicked, self.visitor().tool) {
            (Some(hit), Tool::Paint) => Some(self.as_one_step(|this| this.paint(&hit))),
            (Some(hit), Tool::Note) => Some(self.pin_note(&hit)),
            _ => None,
        };
        outcome.into_iter().for_each(|outcome| self.conclude(outcome));
        if let Some([from, to]) = self.visitor().tape.finished {
            let frame = &self.arrangement.frame;
            let line = Measurement { id: new_id(), from: frame.to_layout(from), to: frame.to_layout(to) };
            let added = Operation::Measurement { alternative: self.shown_id(), edit: ListEdit::put(line) };
            match self.commit(vec![added]) {
                Ok(()) => self.events.push(Event::Measured(from.distance(to))),
                Err(refusal) => self.reply(format!("{refusal:#}")),
            }
        }
    }

    /// Ends every drag and fall, so that the layout has all there is to know.
    pub(super) fn bring_to_rest(&mut self) {
        self.sim.bring_to_rest();
        self.record_rests(false);
    }

    fn record_rests(&mut self, has_grabbed: bool) {
        let grab = has_grabbed.then(|| self.editor.begin_step());
        let rested = self.moving.update(&self.sim, grab);
        for &(object, step) in &rested {
            if let Err(refusal) = self.place(step, object, Furnishing::of(&self.sim.world, object)) {
                self.reply(format!("{refusal:#}"));
            }
        }
        if !rested.is_empty() {
            self.arrange();
        }
    }

    /// Writes into the layout how an object is to stand.
    fn place(&mut self, step: StepNumber, object: ObjectId, furnishing: Furnishing) -> Result<()> {
        let is_borrowed = self.meeting.as_ref().is_some_and(|meeting| meeting.borrowed.contains(object));
        ensure!(!is_borrowed, "Someone else has that in hand");
        let operations = self.arrangement.place(self.editor.layout(), &self.sim.world, object, furnishing);
        self.editor.apply(step, operations)
    }

    /// Puts everything that is at rest where the layout has it.
    pub(super) fn arrange(&mut self) {
        let is_borrowed =
            |object| self.meeting.as_ref().is_some_and(|meeting| meeting.borrowed.contains(object));
        let is_moving = |object| self.moving.contains(object) || is_borrowed(object);
        self.arrangement.arrange(self.editor.layout(), &mut self.sim.world, is_moving);
        // An addition that has been resized is a new element with the old id, and one that is removed is nowhere.
        let (world, selection) = (&self.sim.world, &mut self.sim.visitors[LOCAL].selection);
        selection.retain_mut(|element| {
            *element < world.scene.building.elements.len() || {
                let wanted = ElementRef::of(world.scene.element(*element).id.clone());
                self.arrangement.find_element(world, &wanted).inspect(|found| *element = *found).is_some()
            }
        });
    }

    /// The same, and says so if something more then fails to match.
    pub(super) fn arrange_with_notice(&mut self) {
        let before = self.arrangement.unmatched.clone();
        self.arrange();
        let news = self.arrangement.unmatched.iter().filter(|what| !before.contains(what));
        self.notify(Vec::from_iter(
            news.map(|what| format!("the layout keeps {what}, which cannot be shown")),
        ));
    }

    /// Has the world follow a change, and gives the user its reply or why it was refused.
    pub(super) fn conclude(&mut self, outcome: Result<String>) {
        self.arrange();
        self.reply(outcome.unwrap_or_else(|refusal| format!("{refusal:#}.")));
    }

    pub(super) fn undo(&mut self) {
        self.bring_to_rest();
        let outcome = self
            .check_unlocked()
            .map(|()| if self.editor.undo() { "Undone." } else { "There is nothing to undo." });
        self.conclude(outcome.map(Into::into));
    }

    pub(super) fn redo(&mut self) {
        self.bring_to_rest();
        let outcome = self
            .check_unlocked()
            .map(|()| if self.editor.redo() { "Redone." } else { "There is nothing to redo." });
        self.conclude(outcome.map(Into::into));
    }

    fn check_unlocked(&self) -> Result<()> {
        ensure!(!self.editor.is_locked, VIEW_ONLY);
        Ok(())
    }

    /// How the layout is to name a file of the user's.
    fn name_for_file(&self, path: &Path) -> Result<String> {
        ensure!(
            !self.arrangement.is_received(),
            "This is the host's model, and only the host can add files to it"
        );
        Ok(name_in_layout(path, &self.arrangement.folder))
    }

    pub(super) fn edit(&mut self, edit: &Edit) {
        let outcome = self.as_one_step(|this| this.make_edit(edit));
        self.conclude(outcome);
    }

    /// One undo takes back all that `change` commits.
    fn as_one_step(&mut self, change: impl FnOnce(&mut Self) -> Result<String>) -> Result<String> {
        self.editor.open_step = Some(self.editor.begin_step());
        let outcome = change(self);
        self.editor.open_step = None;
        outcome
    }

    fn make_edit(&mut self, edit: &Edit) -> Result<String> {
        match edit {
            Edit::Duplicate(subject) => self.duplicate(*subject),
            Edit::Hide(subject) => self.hide(*subject),
            Edit::Reset(subject) => self.reset(*subject),
            Edit::MoveTo(foot) => self.move_to(*foot),
            Edit::TurnTo(degrees) => self.turn_to(*degrees),
            Edit::Resize(size) => self.resize(*size),
            Edit::RemoveFinishes => self.remove_finishes(),
            Edit::ShowHidden => self.show_hidden(),
            Edit::ResetAll => self.reset_all(),
            Edit::ToggleMovable => self.toggle_movable(),
            Edit::RemovePointedAt if self.visitor().tool.measures() => {
                self.remove_measurement(self.measurement_pointed_at())
            }
            Edit::RemovePointedAt => self.hide(Subject::PointedAt),
            Edit::RemoveLastMeasurement => self.remove_measurement(None),
            Edit::ClearMeasurements => self.clear_measurements(),
            Edit::ChangeNote(id, change) => self.change_note(id, change),
            Edit::RemoveNote(id) => self.remove_note(id),
            Edit::SetTransmittance(share) => {
                self.commit(vec![Operation::SetTransmittance(*share)]).map(|()| String::new())
            }
            Edit::AddViewpoint => self.add_viewpoint(),
            Edit::RemoveViewpoint(index) => self.remove_viewpoint(*index),
            Edit::RenameViewpoint(index, name) => self.rename(Some(*index), name),
            Edit::CopyAlternative => self.copy_alternative(),
            Edit::RemoveAlternative => self.remove_alternative(),
            Edit::RenameAlternative(name) => self.rename(None, name),
            Edit::LinkModel(path) => self.link_model(path),
            Edit::ToggleLinkedModel(index) => self.toggle_linked_model(*index),
            Edit::UnlinkModel(index) => self.unlink_model(*index),
            Edit::SetUnit(metres) => self.change_import(|import| import.metres_per_unit = *metres),
            Edit::SetZUp(z_up) => self.change_import(|import| import.z_up = *z_up),
            Edit::Apply(operations) => {
                self.bring_to_rest();
                self.commit(operations.clone()).map(|()| String::new())
            }
        }
    }

    /// Applies some operations as one step.
    fn commit(&mut self, operations: Vec<Operation>) -> Result<()> {
        let step = self.editor.begin_step();
        self.editor.apply(step, operations)
    }

    fn shown_id(&self) -> String {
        self.editor.layout().current.clone()
    }

    fn change_import(&mut self, change: impl FnOnce(&mut ImportSettings)) -> Result<String> {
        let mut import = self.editor.layout().shown().import.clone();
        change(&mut import);
        self.commit(vec![Operation::SetImport { alternative: self.shown_id(), import }])
            .map(|()| String::new())
    }
}
