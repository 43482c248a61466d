//! Keeps the reach and the small floor plan up with the world, from a thread of its own.

use std::sync::Arc;
use std::thread::JoinHandle;

use glam::Vec3;

use crate::plan::{Plan, picture};

use crate::sim::reach::Reach;
use crate::sim::{Body, Sim};
use crate::ui::{Minimap, Shading};

#[derive(Default)]
pub struct Survey {
    /// Where the visit began, which is where reach is counted from.
    pub start: Vec3,
    pub shading: Option<Shading>,
    pub minimap: Option<Minimap>,
    asked: Option<Question>,
    working: Option<JoinHandle<(Option<Shading>, Option<Minimap>)>>,
}

#[derive(Clone, Copy, PartialEq)]
struct Question {
    revision: u64,
    /// Whose reach, and which storey's plan.
    body: Option<Body>,
    storey: Option<usize>,
}

impl Survey {
    /// For another scene.
    pub fn forget(&mut self) {
        *self = Self { start: self.start, ..Self::default() };
    }

    pub fn keep_up(&mut self, sim: &Sim, wants_reach: bool, wants_plan: bool) {
        if let Some(Ok(findings)) = self.working.take_if(|thread| thread.is_finished()).map(JoinHandle::join)
        {
            (self.shading, self.minimap) = findings;
        }
        let (world, is_walked) = (&sim.world, sim.world.game.is_none());
        let storey = world.scene.building.storey_at(sim.feet().y);
        let question = Question {
            revision: world.revision,
            body: (is_walked && wants_reach).then_some(world.body),
            storey: (is_walked && wants_plan).then_some(storey),
        };
        self.shading.take_if(|_| question.body.is_none());
        self.minimap.take_if(|_| question.storey.is_none());
        let is_busy = self.working.is_some() || sim.draggers.iter().any(|dragger| dragger.held().is_some());
        if is_busy || self.asked == Some(question) {
            return;
        }
        let last = self.asked.replace(question);
        if question.body.is_none() && question.storey.is_none() {
            return;
        }
        let still_holds =
            last.is_some_and(|last| (last.revision, last.body) == (question.revision, question.body));
        let known = self.shading.as_ref().filter(|_| still_holds).map(|shading| shading.reach.clone());
        let (world, start, height) = (world.clone(), self.start, sim.feet().y);
        self.working = Some(std::thread::spawn(move || {
            let reach = question.body.map(|_| known.unwrap_or_else(|| Reach::find(&world, start).into()));
            let minimap = question.storey.and_then(|_| {
                let plan = Plan::draw(&world, world.scene.building.storey_at(height), reach.as_deref());
                Some(Minimap {
                    picture: Arc::new(picture::draw(&plan)?),
                    storey: plan.storey,
                    corners: plan.corners,
                })
            });
            (reach.map(|reach| Shading { rectangles: reach.rectangles(), reach }), minimap)
        }));
    }
}
