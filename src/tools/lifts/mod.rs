//! Offers a lift's storeys to whoever walks up to it, and takes them there.

use std::sync::Arc;

use anyhow::Result;
use glam::Vec3;

use crate::job::{Derived, Job};
use crate::model::Standpoint;
use crate::sim::{Body, Landing, Lift, Vantage};
use crate::ui::rows::{Rows, choice};
use crate::ui::{Action, ActionRow, Page, Tool, UiContext, Workspace};

const BUTTONS_PER_ROW: usize = 2;
const ROWS_PER_PAGE: usize = 8;

static PAGE: Page = Page::new(show);

type Served = Vec<(Lift, Vec<Landing>)>;

#[derive(Default)]
pub struct Lifts {
    /// The lifts are found for a building, by its address, and for a body.
    lifts: Derived<(usize, Body), Served>,
    /// The landings of the lift that the visitor faces, and the storey that they are in.
    called: Option<(Vec<Landing>, usize)>,
}

impl Tool for Lifts {
    fn actions(&self) -> &'static [ActionRow] {
        &[]
    }

    fn update(&mut self, workspace: &mut Workspace) -> Result<()> {
        if workspace.has_new_building() {
            self.lifts = Derived::default();
        }
        let (world, visitor) = (workspace.walkthrough.world(), workspace.visitor());
        let (body, Vantage { feet, yaw, .. }) = (visitor.body(), visitor.vantage());
        self.lifts.update((Arc::as_ptr(&world.scene.building).addr(), body), || {
            let world = world.clone();
            Job::start("Finding the lifts", move |_| {
                let all = Lift::all(&world).into_iter().map(|lift| (lift.landings(&world, body), lift));
                Ok(all
                    .filter(|(landings, _)| landings.len() > 1)
                    .map(|(landings, lift)| (lift, landings))
                    .collect())
            })
        })?;
        let is_on_foot = workspace.walkthrough.is_reviewing() && visitor.dollhouse.is_none();
        let called =
            self.lifts.value().filter(|_| is_on_foot).into_iter().flatten().find_map(|(lift, landings)| {
                let here = landings.iter().find(|landing| lift.is_called_from(landing, feet))?;
                let faces_door = Vec3::Z.rotate_y(yaw).dot(Vec3::Z.rotate_y(here.place.yaw)) < -0.5;
                (faces_door || self.called.is_some()).then(|| (landings.clone(), here.storey))
            });
        match (&self.called, &called, workspace.interface.page()) {
            (None, Some(_), None) => workspace.open_page(&PAGE),
            (_, None, Some(page)) if *page == PAGE => workspace.close_menu(),
            _ => {}
        }
        self.called = called;
        Ok(())
    }
}

fn ride_to(Standpoint { feet, yaw }: Standpoint) -> Action {
    Action::of(move |tool: &mut Lifts, workspace| {
        workspace.actor().go_to(Vantage { feet, yaw, pitch: 0.0, is_flying: false });
        tool.called = None;
        Ok(())
    })
}

fn show(rows: &mut Rows, state: &UiContext) {
    let storeys = &state.snapshot.world.scene.building.storeys;
    rows.caption("Lift");
    if let Some((landings, here)) = &state.tool::<Lifts>().called {
        let button = |landing: &Landing| {
            let name = storeys.get(landing.storey).map_or("", |storey| &storey.name);
            choice(name, ride_to(landing.place)).on(landing.storey == *here)
        };
        let all = landings.chunks(BUTTONS_PER_ROW).map(|row| row.iter().map(button).collect());
        rows.list("lift", all.collect(), ROWS_PER_PAGE);
    }
    rows.row([choice("Close", Action::close_menu())]);
}
