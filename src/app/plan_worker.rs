//! Keeps the reach shading and the minimap up to date, on a background thread.

use std::sync::Arc;
use std::thread::JoinHandle;

use crate::outputs::plan::{Plan, picture};
use crate::sim::reach::Reach;
use crate::sim::{Body, Visitor};
use crate::ui::{Minimap, ReachShading};
use crate::walkthrough::Snapshot;

/// The latest reach shading and minimap, and the thread that is making the next ones.
#[derive(Default)]
pub struct PlanWorker {
    pub minimap: Option<Minimap>,
    shading: Option<ReachShading>,
    last_request: Option<PlanRequest>,
    thread: Option<JoinHandle<(Option<ReachShading>, Option<Minimap>)>>,
}

/// All that the results depend on. They are made again when it changes.
#[derive(Clone, Copy, PartialEq)]
struct PlanRequest {
    /// The world's revision.
    revision: u64,
    /// Whose reach is wanted, if anyone's.
    body: Option<Body>,
    /// Which storey's plan is wanted, if any.
    storey: Option<usize>,
}

impl PlanWorker {
    /// The reach shading, once it has been worked out for the visitor's current body.
    pub fn reach_for(&self, visitor: &Visitor) -> Option<&ReachShading> {
        self.shading.as_ref().filter(|shading| shading.reach.body == visitor.body())
    }

    pub fn update(&mut self, snapshot: &Snapshot, wants_reach: bool, wants_plan: bool) {
        if let Some(Ok(results)) = self.thread.take_if(|thread| thread.is_finished()).map(JoinHandle::join) {
            (self.shading, self.minimap) = results;
        }
        let (world, visitor) = (snapshot.world, snapshot.visitor);
        let is_building = snapshot.game.is_none() && snapshot.current_scene.is_some();
        let request = PlanRequest {
            revision: world.revision,
            body: (is_building && wants_reach).then(|| visitor.body()),
            storey: (is_building && wants_plan).then(|| world.scene.building.storey_at(visitor.feet().y)),
        };
        self.shading.take_if(|_| request.body.is_none());
        self.minimap.take_if(|_| request.storey.is_none());
        if self.thread.is_some() || visitor.is_holding() || self.last_request == Some(request) {
            return;
        }
        let last = self.last_request.replace(request);
        if request.body.is_none() && request.storey.is_none() {
            return;
        }
        let is_reach_current =
            last.is_some_and(|last| (last.revision, last.body) == (request.revision, request.body));
        let known = self.shading.as_ref().filter(|_| is_reach_current).map(|shading| shading.reach.clone());
        let (world, start) = (world.clone(), snapshot.entrance);
        self.thread = Some(std::thread::spawn(move || {
            let reach =
                request.body.map(|body| known.unwrap_or_else(|| Reach::find(&world, body, start).into()));
            let minimap = request.storey.and_then(|storey| {
                let plan = Plan::draw(&world, storey, 0.0, reach.as_deref());
                Some(Minimap { picture: Arc::new(picture::draw(&plan)?), storey, corners: plan.corners })
            });
            (reach.map(|reach| ReachShading { rectangles: reach.rectangles(), reach }), minimap)
        }));
    }
}
