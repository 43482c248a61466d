//! One visit to a scene: the simulation, and the document that its world follows.

use anyhow::{Result, ensure};
use glam::Vec3;

use super::borrowed::BorrowedObjects;
use super::moving::MovingObjects;
use crate::arrange::{Arrangement, Furnishing, LayoutFrame};
use crate::document::{Direction, Document, Origin, StepNumber};
use crate::layout::{Alternative, ElementRef, Layout, Operation};
use crate::math::Pose;
use crate::model::{Object, ObjectId};
use crate::sim::input::Input;
use crate::sim::{Haptic, ObjectKey, Sim, World};

pub struct Visit {
    pub sim: Sim,
    /// Where the visit began.
    pub entrance: Vec3,
    document: Document,
    arrangement: Arrangement,
    /// The alternative as the world was last arranged for it.
    arranged_for: Alternative,
    moving: MovingObjects,
    borrowed: BorrowedObjects,
}

impl Visit {
    pub(super) fn new(sim: Sim, document: Document, arrangement: Arrangement) -> Self {
        let (entrance, arranged_for) = (sim.visitor.feet(), document.layout().shown().clone());
        let (moving, borrowed) = Default::default();
        Self { sim, entrance, document, arrangement, arranged_for, moving, borrowed }
    }

    /// Carries on in a building that has been made again, which `enter` puts in the simulation. What was selected or out of view still is.
    pub(super) fn replace_building(&mut self, arrangement: Arrangement, enter: impl FnOnce(&mut Sim)) {
        let id_of = |&element: &usize| self.sim.world.scene.element(element).id.clone();
        let selected = Vec::from_iter(self.sim.visitor.selection.iter().map(id_of));
        let out_of_view = Vec::from_iter(self.sim.world.out_of_view().iter().map(id_of));
        self.document.replace_imports(arrangement.imports().clone());
        enter(&mut self.sim);
        self.arrangement = arrangement;
        self.sim.visitor.selection.clear();
        (self.moving, self.borrowed) = Default::default();
        // The layout may have changed while the building was being made.
        self.arrange();
        self.sim.visitor.selection = self.sim.world.elements_with(&selected);
        let out_of_view = self.sim.world.elements_with(&out_of_view);
        self.sim.world.set_out_of_view(out_of_view.into_iter().collect());
    }

    pub fn world(&self) -> &World {
        &self.sim.world
    }

    pub fn document(&self) -> &Document {
        &self.document
    }

    /// The world follows whatever is changed through this, by the end of the next step.
    pub fn document_mut(&mut self) -> &mut Document {
        &mut self.document
    }

    pub fn layout(&self) -> &Layout {
        self.document.layout()
    }

    pub fn arrangement(&self) -> &Arrangement {
        &self.arrangement
    }

    pub fn frame(&self) -> &LayoutFrame {
        self.arrangement.frame()
    }

    /// Changes the layout, as a step that `label` names to the user, such as "pinning a note".
    pub fn edit<T>(&mut self, label: &str, change: impl FnOnce(&mut Layout) -> Result<T>) -> Result<T> {
        let mut changed = self.layout().clone();
        let outcome = change(&mut changed)?;
        self.merge(label, &self.layout().operations_to(&changed)).map(|()| outcome)
    }

    /// Makes an edit that was worked out on an earlier copy of the layout. Whatever has happened since is kept.
    pub fn merge(&mut self, label: &str, operations: &[Operation]) -> Result<()> {
        let step = self.document.begin_step();
        self.document.edit(step, label, operations).inspect(|()| self.follow_layout())
    }

    /// Changes the layout in a way that is no step to undo.
    pub fn change(&mut self, change: impl FnOnce(&mut Layout)) -> Result<()> {
        self.document.change(Origin::User, change).inspect(|()| self.follow_layout())
    }

    /// Undoes or redoes a step, and says what that did.
    pub fn take_back(&mut self, direction: Direction) -> Result<String> {
        self.bring_to_rest()?;
        self.document.take_back(direction).inspect(|_| self.follow_layout())
    }

    /// Changes how some objects stand, as one step.
    pub fn refurnish(
        &mut self,
        label: &str,
        objects: &[ObjectId],
        change: impl Fn(&Object, &mut Furnishing),
    ) -> Result<()> {
        let changed = objects.iter().map(|&object| {
            let mut furnishing = Furnishing::of(self.world(), object);
            change(self.world().scene.object(object), &mut furnishing);
            (object, furnishing)
        });
        let (changed, step) = (Vec::from_iter(changed), self.document.begin_step());
        self.place(step, label, &changed).inspect(|()| self.arrange())
    }

    /// Writes into the layout how some objects are to stand.
    fn place(&mut self, step: StepNumber, label: &str, objects: &[(ObjectId, Furnishing)]) -> Result<()> {
        let mut changed = self.layout().clone();
        for &(object, furnishing) in objects {
            ensure!(!self.borrowed.contains(object), "Someone else has that in hand");
            self.arrangement.place(changed.shown_mut(), self.world(), object, furnishing);
        }
        self.document.edit(step, label, &self.layout().operations_to(&changed))
    }

    /// Ends every drag and fall, so that the layout has all there is to know.
    pub fn bring_to_rest(&mut self) -> Result<()> {
        self.sim.bring_to_rest();
        self.record_rests(false)
    }

    /// Runs the simulation for a frame. Fails if a thing has come to rest where the layout may not have it.
    pub(super) fn advance(&mut self, input: &Input) -> Result<()> {
        self.sim.visitor.is_view_only = self.document.is_view_only();
        if self.sim.game.is_none()
            && self.borrowed.update(&mut self.sim, &mut self.moving, &self.arrangement, input.dt)
        {
            self.arrange();
        }
        self.sim.advance(input);
        self.record_rests(
            self.sim.visitor.draggers.iter().any(|dragger| dragger.haptic == Some(Haptic::Grab)),
        )
    }

    fn record_rests(&mut self, has_grabbed: bool) -> Result<()> {
        if self.sim.game.is_some() {
            return Ok(());
        }
        let grab = has_grabbed.then(|| self.document.begin_step());
        let rested = self.moving.update(&self.sim, grab);
        let outcomes = Vec::from_iter(rested.iter().map(|&(object, step)| {
            self.place(step, "moving furniture", &[(object, Furnishing::of(self.world(), object))])
        }));
        if !rested.is_empty() {
            self.arrange();
        }
        outcomes.into_iter().collect()
    }

    pub(super) fn follow_layout(&mut self) {
        if self.arranged_for != *self.layout().shown() {
            self.arrange();
        }
    }

    /// Puts everything that is at rest where the layout has it.
    pub fn arrange(&mut self) {
        let is_moving = |object| self.moving.contains(object) || self.borrowed.contains(object);
        self.arrangement.arrange(self.document.layout(), &mut self.sim.world, is_moving);
        self.arranged_for = self.layout().shown().clone();
        // An addition that has been resized is a new element with the old id, and one that is removed is nowhere.
        let (world, selection) = (&self.sim.world, &mut self.sim.visitor.selection);
        selection.retain_mut(|element| {
            *element < world.scene.building.elements.len() || {
                let wanted = ElementRef::of(world.scene.element(*element).id.clone());
                self.arrangement.find_element(world, &wanted).inspect(|found| *element = *found).is_some()
            }
        });
    }

    /// The objects that others in a meeting are to see moving here.
    pub(super) fn lent_objects(&mut self) -> Vec<(ObjectKey, Pose)> {
        if self.sim.game.is_none() { self.borrowed.lent(&self.sim) } else { Vec::new() }
    }

    /// Gives the layout its say again over all that others were carrying.
    pub(super) fn take_back_borrowed_objects(&mut self) {
        std::mem::take(&mut self.borrowed).give_back_all(&mut self.sim.world);
        self.arrange();
    }
}
