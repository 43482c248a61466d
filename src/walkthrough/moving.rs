//! Follows what is carried or falling. When a thing comes to rest, that is one operation.

use std::collections::BTreeMap;

use crate::document::StepNumber;
use crate::model::ObjectId;
use crate::sim::Sim;

#[derive(Default)]
pub struct MovingObjects {
    /// Each moving object, with the undo step that its move belongs to.
    steps: BTreeMap<ObjectId, StepNumber>,
    /// Whatever is knocked over belongs to the newest grab.
    newest_grab: StepNumber,
}

impl MovingObjects {
    /// `grab` is the step that began in this frame, if one did. Returns what has come to rest.
    pub fn update(&mut self, sim: &Sim, grab: Option<StepNumber>) -> Vec<(ObjectId, StepNumber)> {
        self.newest_grab = grab.unwrap_or(self.newest_grab);
        let mut before = std::mem::take(&mut self.steps);
        for object in sim.moving_objects() {
            let is_grabbed = grab.is_some() && sim.world.is_carried(object);
            self.steps
                .insert(object, before.remove(&object).filter(|_| !is_grabbed).unwrap_or(self.newest_grab));
        }
        before.into_iter().collect()
    }

    /// Stops following an object, so that its coming to rest is no operation of ours.
    pub fn forget(&mut self, object: ObjectId) {
        self.steps.remove(&object);
    }

    pub fn contains(&self, object: ObjectId) -> bool {
        self.steps.contains_key(&object)
    }
}
