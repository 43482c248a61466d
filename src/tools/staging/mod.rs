//! Stage: furnishes, finishes and lights a room or the whole building, at one click.

use anyhow::{Context, Result};
use lucide_icons::Icon;
use winit::keyboard::KeyCode;

use super::undo;
use crate::arrange::{library_models, read_all};
use crate::job::{Derived, Job};
use crate::layout::{RoomUse, StatedUse, Style, new_id};
use crate::model::{ElementId, Room};
use crate::sim::{Visitor, World};
use crate::staging::{self, Request};
use crate::ui::rows::{Rows, choice};
use crate::ui::{Action, ActionRow, Effect, Group, Page, Tool, UiContext, Workspace};

static ACTIONS: &[ActionRow] = &[ActionRow::new("stage", "Stage", &[KeyCode::End], Effect::Toggle(&PAGE))
    .in_review()
    .in_toolbar(Group::Change, Icon::Sparkles, "Stage", "Furnish, finish and light every room")
    .in_menu("Stage")];

static PAGE: Page = Page::new(show);
static USES: Page = Page::new(show_uses);

#[derive(Default)]
pub struct Staging {
    /// The last request, which Another repeats with the next seed.
    request: Request,
    /// Each room's use, for the address of a building and a revision of the world and of the user's word on uses.
    uses: Derived<(usize, u64, Vec<RoomUse>), Vec<RoomUse>>,
}

impl Tool for Staging {
    fn actions(&self) -> &'static [ActionRow] {
        ACTIONS
    }

    fn update(&mut self, workspace: &mut Workspace) -> Result<()> {
        if !workspace.interface.is_open(&PAGE) && !workspace.interface.is_open(&USES) {
            self.uses = Derived::default();
            return Ok(());
        }
        let (visit, world) = (workspace.visit(), workspace.walkthrough.world());
        let stated = visit.layout().shown().uses.iter().map(|own| own.room_use).collect();
        self.uses.update(
            (std::sync::Arc::as_ptr(&world.scene.building).addr(), world.revision, stated),
            || {
                let (world, frame, shown) =
                    (world.clone(), visit.frame().clone(), visit.layout().shown().clone());
                Job::start("Telling the rooms apart", move |_| {
                    Ok(staging::uses_of_rooms(&world, &frame, &shown))
                })
            },
        )
    }
}

fn room_of<'a>(world: &'a World, visitor: &Visitor) -> Option<&'a Room> {
    world.scene.building.room_at(visitor.feet() + glam::Vec3::Y * 0.5)
}

/// Stages a room, or with `None` the whole building, in the chosen style.
pub fn stage(room: Option<ElementId>) -> Action {
    Action::of(move |tool: &mut Staging, workspace| {
        tool.request.room.clone_from(&room);
        start(tool.request.clone(), workspace)
    })
}

pub fn another() -> Action {
    Action::of(|tool: &mut Staging, workspace| {
        tool.request.seed += 1;
        start(tool.request.clone(), workspace)
    })
}

/// What has been staged is staged again in the new style.
pub fn choose_style(style: Style) -> Action {
    Action::of(move |tool: &mut Staging, workspace| {
        tool.request.style = style;
        let is_staged = workspace.layout().shown().additions.iter().any(|own| own.staged);
        if is_staged { start(tool.request.clone(), workspace) } else { Ok(()) }
    })
}

pub fn keep_wheelchair_clear(is_kept: bool) -> Action {
    Action::set(move |tool: &mut Staging| tool.request.keeps_wheelchair_clear = is_kept)
}

pub fn set_use(room: ElementId, room_use: RoomUse) -> Action {
    let state = Action::new({
        let id = room.clone();
        move |workspace| {
            let visit = workspace.visit_mut();
            let (building, frame) = (visit.world().scene.building.clone(), visit.frame().clone());
            let room = building.rooms.iter().find(|own| own.id == id).context("That room has gone")?;
            visit.edit("saying what a room is for", |layout| {
                let uses = &mut layout.shown_mut().uses;
                uses.retain(|own| {
                    !frame
                        .to_world(own.point)
                        .is_ok_and(|at| building.room_at(at).is_some_and(|own| own.id == id))
                });
                uses.put(StatedUse {
                    id: new_id(),
                    point: frame.to_layout(staging::point_in(room)),
                    room_use,
                });
                Ok(())
            })
        }
    });
    state.then(Action::open(&PAGE)).then(stage(Some(room)))
}

fn start(request: Request, workspace: &mut Workspace) -> Result<()> {
    workspace.visit_mut().bring_to_rest()?;
    let (visit, is_drawn) = (workspace.visit(), workspace.walkthrough.presentation.lighting().is_some());
    let (world, arrangement, before) =
        (visit.world().clone(), visit.arrangement().afresh(visit.world()), visit.layout().clone());
    workspace.start_job_for_scene("Staging", move |progress| {
        let mut after = before.clone();
        let rooms = staging::stage(&world, &arrangement, after.shown_mut(), &request, progress)
            .context("That cannot be staged")?;
        read_all(arrangement.imports(), &arrangement.missing(after.shown()), is_drawn, &progress.silent())?;
        // The action holds the models, so that no frame waits for them to be made.
        let (models, operations) = (library_models(after.shown(), is_drawn), before.operations_to(&after));
        let pieces: usize = rooms.iter().map(|own| own.pieces.len()).sum();
        let answer = match &rooms[..] {
            [room] => format!("{} has {pieces} new pieces.", room.name),
            _ => format!(
                "{} rooms have {pieces} new pieces.",
                rooms.iter().filter(|own| !own.pieces.is_empty()).count()
            ),
        };
        Ok(Action::answering(move |visit| {
            visit.merge("staging", &operations)?;
            visit.sim.actor().step_clear();
            Ok(if models.is_empty() { "There is no room for anything.".into() } else { answer.clone() })
        }))
    });
    Ok(())
}

fn unstage() -> Action {
    Action::answering(|visit| {
        let (world, frame) = (visit.world().clone(), visit.frame().clone());
        visit.edit("taking the staging away", |layout| {
            staging::clear(&world, &frame, layout.shown_mut(), None);
            Ok("What you have moved or changed stays.".into())
        })
    })
}

fn use_of(state: &UiContext, room: &Room) -> Option<RoomUse> {
    let index = state.snapshot.world.scene.building.rooms.iter().position(|own| own.id == room.id)?;
    state.tool::<Staging>().uses.value()?.get(index).copied()
}

fn show(rows: &mut Rows, state: &UiContext) {
    let (request, room) =
        (&state.tool::<Staging>().request, room_of(state.snapshot.world, state.snapshot.visitor));
    let is_staged = state.snapshot.layout.shown().additions.iter().any(|own| own.staged);
    rows.caption("Stage");
    rows.row([choice("Stage the whole building", stage(None))]);
    rows.row(Style::ALL.map(|own| choice(format!("{own:?}"), choose_style(own)).on(own == request.style)));
    rows.row([
        choice("Another", another()).only_if(is_staged),
        choice("Take it away", unstage()).only_if(is_staged),
    ]);
    let toggle = keep_wheelchair_clear(!request.keeps_wheelchair_clear);
    rows.row([choice("Keep a wheelchair's clearances", toggle).on(request.keeps_wheelchair_clear)]);
    if let Some(room) = room {
        rows.caption(&room.title());
        let label = use_of(state, room).map_or("Its use…".into(), |own| format!("Use: {}…", own.title()));
        rows.row([
            choice("Stage this room", stage(Some(room.id.clone()))),
            choice(label, Action::open(&USES)),
        ]);
    }
    rows.note("It keeps what is there, and whatever you move.");
    undo::buttons(rows, state);
    rows.back_to_main();
}

fn show_uses(rows: &mut Rows, state: &UiContext) {
    if let Some(room) = room_of(state.snapshot.world, state.snapshot.visitor) {
        rows.caption(&format!("{} is for", room.title()));
        for uses in RoomUse::ALL.chunks(3) {
            rows.row(uses.iter().map(|&own| {
                choice(own.title(), set_use(room.id.clone(), own)).on(use_of(state, room) == Some(own))
            }));
        }
    }
    rows.back(&PAGE);
}
