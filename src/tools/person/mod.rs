//! Tries the building as someone else, such as a wheelchair user, and shades the floor that they can reach.

use std::sync::Arc;

use anyhow::Result;
use egui::Color32;
use glam::{Vec3, vec3};
use lucide_icons::Icon;
use serde_json::{Map, Value};
use winit::keyboard::KeyCode;

use super::walking;
use crate::job::{Derived, Job};
use crate::sim::reach::Reach;
use crate::sim::{Body, Visitor};
use crate::ui::rows::{Rows, choice};
use crate::ui::theme::{REFUSED, TEXT};
use crate::ui::{Action, ActionRow, Annotator, Effect, Group, Page, Tool, UiContext, Workspace};
use crate::walkthrough::Snapshot;

const REACH_COLOUR: Color32 = Color32::from_rgba_premultiplied(14, 96, 78, 110);

static ACTIONS: &[ActionRow] = &[
    ActionRow::new("person", "Person", &[], Effect::Toggle(&PAGE))
        .in_review()
        .in_toolbar(
            Group::Check,
            Icon::PersonStanding,
            "Person",
            "Try it as someone else, and see what they reach",
        )
        .in_menu("Person"),
    ActionRow::new("wheelchair", "Wheelchair", &[], Effect::Run(toggle_wheelchair))
        .in_review()
        .in_toolbar(
            Group::Shortcut,
            Icon::Accessibility,
            "Wheelchair",
            "Sit in a wheelchair, and see where it can go",
        )
        .on_when(|state| state.snapshot.visitor.body() == Body::WHEELCHAIR),
    ActionRow::new("next_body", "Next person", &[KeyCode::KeyB], Effect::Run(next_body)).in_review(),
    ActionRow::new("reach", "Shade the reach", &[KeyCode::KeyU], Effect::Run(toggle_reach)).in_review(),
];

static PAGE: Page = Page::new(show);

#[derive(Default)]
pub struct Person {
    shows_reach: bool,
    /// The reach is worked out for a revision of the world, and a body.
    shading: Derived<(u64, Body), ReachShading>,
}

/// The floor that a body can reach, ready to be drawn.
struct ReachShading {
    reach: Arc<Reach>,
    rectangles: Vec<[Vec3; 2]>,
}

impl Person {
    pub fn shows_reach(&self) -> bool {
        self.shows_reach
    }

    /// The reach that is shown, once it has been worked out for the visitor's present body.
    fn reach(&self, visitor: &Visitor) -> Option<&Arc<Reach>> {
        self.shading.value().map(|shading| &shading.reach).filter(|reach| reach.body == visitor.body())
    }
}

impl Tool for Person {
    fn actions(&self) -> &'static [ActionRow] {
        ACTIONS
    }

    fn update(&mut self, workspace: &mut Workspace) -> Result<()> {
        let is_wanted = self.shows_reach && workspace.walkthrough.is_reviewing();
        if !is_wanted || workspace.has_new_building() {
            self.shading = Derived::default();
        }
        let (visit, body) = (workspace.visit(), workspace.visitor().body());
        let outcome = (is_wanted && !workspace.visitor().is_holding()).then(|| {
            self.shading.update((visit.world().revision, body), || {
                let (world, start) = (visit.world().clone(), visit.entrance);
                Job::start("Working out the reach", move |progress| {
                    let reach = Arc::new(Reach::search(&world, body, start, progress)?);
                    Ok(ReachShading { rectangles: reach.rectangles(), reach })
                })
            })
        });
        workspace.interface.reach = self.reach(workspace.visitor()).cloned();
        outcome.unwrap_or(Ok(()))
    }

    fn annotate(&mut self, annotator: &mut Annotator) {
        let Some(shading) = self.shading.value().filter(|_| self.reach(annotator.snapshot.visitor).is_some())
        else {
            return;
        };
        shading.rectangles.iter().for_each(|&corners| shade(annotator, corners));
        for barrier in &shading.reach.barriers {
            let (ends, colours) =
                (barrier.ends.map(|end| end + Vec3::Y * 0.06), [REFUSED, REFUSED.lerp_to_gamma(TEXT, 0.45)]);
            annotator.dimension(ends, barrier.caption(annotator.settings.units), colours, 0.02);
        }
    }

    fn trace(&self, snapshot: &Snapshot, line: &mut Map<String, Value>) {
        line.insert("reachable_m2".into(), self.reach(snapshot.visitor).map(|reach| reach.area()).into());
    }
}

fn shade(annotator: &mut Annotator, corners: [Vec3; 2]) {
    if annotator
        .section_box
        .is_none_or(|section_box| (section_box.mins.y..section_box.maxs.y).contains(&corners[0].y))
    {
        let [a, b] = corners.map(|corner| {
            annotator
                .section_box
                .map_or(corner, |section_box| corner.clamp(section_box.mins, section_box.maxs))
                + Vec3::Y * 0.02
        });
        annotator.shading.face(&[a, vec3(b.x, a.y, a.z), b, vec3(a.x, a.y, b.z)], REACH_COLOUR);
    }
}

fn toggle_reach() -> Action {
    Action::set(|tool: &mut Person| tool.shows_reach ^= true)
}

fn toggle_wheelchair() -> Action {
    Action::of(|tool: &mut Person, workspace| {
        tool.shows_reach = workspace.visitor().body() != Body::WHEELCHAIR;
        change_body(workspace, if tool.shows_reach { Body::WHEELCHAIR } else { Body::STANDING });
        Ok(())
    })
}

pub fn next_body() -> Action {
    Action::sure(|workspace| {
        let now = Body::ALL.iter().position(|body| *body == workspace.visitor().body()).unwrap_or(0);
        change_body(workspace, Body::ALL[(now + 1) % Body::ALL.len()])
    })
}

fn change_body(workspace: &mut Workspace, body: Body) {
    workspace.visitor_mut().set_body(body);
    if !workspace.interface.is_menu_open() {
        workspace.reply(format!("{}. {}", body.title(), body.description(workspace.settings.units)));
    }
}

fn show(rows: &mut Rows, state: &UiContext) {
    let tool = state.tool::<Person>();
    let (body, units) = (state.snapshot.visitor.body(), state.settings.units);
    rows.caption("Be someone else");
    rows.row(Body::ALL.iter().copied().zip([1.0, 0.75, 1.2]).map(|(other, share)| {
        choice(other.title(), Action::sure(move |workspace| change_body(workspace, other)))
            .on(other == body)
            .share(share)
    }));
    rows.note(&body.description(units));
    rows.row([choice("Shade the floor in reach", toggle_reach()).on(tool.shows_reach)]);
    rows.note(&match tool.reach(state.snapshot.visitor) {
        Some(reach) => {
            format!("{} from the start. An aid, not a code check.", units.area(reach.area()))
        }
        None if tool.shows_reach => "Working it out…".into(),
        None => "It marks the doorways and steps in the way.".into(),
    });
    rows.row([choice("Step through what is ahead", walking::step_through())]);
    rows.back_to_main();
}
