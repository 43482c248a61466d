//! Notes: pinning them, writing in them, going to them, and exchanging them as BCF.

pub mod bcf;
pub mod edits;
mod naming;
mod panel;
mod pictures;

use std::path::Path;

use anyhow::Result;
use lucide_icons::Icon;
use winit::keyboard::KeyCode;

use self::pictures::Pictures;
use crate::layout::NoteId;
use crate::outputs::bcf::{marked_view, viewpoints_of};
use crate::shader_constants::MAX_SECTION_PLANES;
use crate::sim::{MarkedView, PointerMode, Vantage};
use crate::spatial_index::RayHit;
use crate::tools::select;
use crate::ui::labels::Label;
use crate::ui::text::displayed;
use crate::ui::theme::{REFUSED, TEXT};
use crate::ui::{
    Action, ActionRow, Annotator, Effect, Group, Hint, Page, PointerTool, Tool, UiContext, Workspace,
};

/// A pin shows this many characters of its title.
const MAX_PIN_TITLE_LENGTH: usize = 17;
/// Only the nearest pins are drawn, since each costs a ray and more would hide the building.
const MOST_PINS: usize = 200;

static ACTIONS: &[ActionRow] = &[ActionRow::new("notes", "Notes", &[KeyCode::Digit8], Effect::Toggle(&LIST))
    .in_review()
    .in_toolbar(Group::HandOn, Icon::MessageSquareText, "Notes", "Pin notes, and read them")
    .in_menu("Notes")];

pub static LIST: Page = Page::new(panel::show_list);
static NOTE: Page = Page::new(panel::show_note);
static DETAILS: Page = Page::new(panel::show_details);

pub static PIN: PointerTool = PointerTool {
    click: Some(pin),
    needs_page: Some(|page| *page == LIST),
    ..PointerTool::new("note", PointerMode::Click, "Pull the trigger on what the note is about.")
};

#[derive(Default)]
pub struct Notes {
    /// The note that was opened last.
    open: NoteId,
    /// Which of that note's viewpoints was gone to, and the picture of each.
    viewpoint: usize,
    viewpoint_pictures: Vec<Option<String>>,
    pictures: Pictures,
}

impl Tool for Notes {
    fn actions(&self) -> &'static [ActionRow] {
        ACTIONS
    }

    fn update(&mut self, workspace: &mut Workspace) -> Result<()> {
        let open =
            [&NOTE, &DETAILS].iter().any(|page| workspace.interface.is_open(page)).then_some(&self.open);
        if open.is_some_and(|id| workspace.layout().notes.get(id).is_none()) {
            workspace.open_page(&LIST);
        }
        let picture = self.viewpoint_pictures.get(self.viewpoint).and_then(Option::as_ref);
        self.pictures.update(workspace, open, picture)
    }

    fn annotate(&mut self, annotator: &mut Annotator) {
        let (snapshot, section_box) = (annotator.snapshot, annotator.section_box);
        let open = (1..).zip(&snapshot.layout.notes).filter(|(_, note)| !note.is_closed());
        let pins = open.filter_map(|(number, note)| {
            Some((snapshot.frame.to_world(note.point?).ok()?, number, &note.title))
        });
        let mut pins = Vec::from_iter(
            pins.filter(|(at, ..)| section_box.is_none_or(|shown| shown.contains_local_point(*at))),
        );
        if pins.len() > MOST_PINS {
            pins.select_nth_unstable_by_key(MOST_PINS, |(at, ..)| {
                at.distance(snapshot.visitor.eye.translation).to_bits()
            });
        }
        for (at, number, title) in pins.into_iter().take(MOST_PINS) {
            if annotator.is_in_sight(at) {
                annotator.strokes.dot(at, [0.0, 0.02], TEXT);
                annotator.strokes.dot(at, [0.0, 0.015], REFUSED);
                let title = displayed(&String::from_iter(title.chars().take(MAX_PIN_TITLE_LENGTH)))
                    .replace('\n', " ");
                annotator.labels.push(Label { at, text: format!("{number}. {title}"), colour: TEXT });
            }
        }
    }

    fn hint(&self, state: &UiContext) -> Option<Hint> {
        let is_marked = state.snapshot.visitor.marked_view().is_some_and(MarkedView::changes_building);
        (*state.pointer == PIN)
            .then(|| ("A new note".into(), "click what it is about"))
            .or(is_marked.then(|| ("A note's view".into(), "Esc shows the whole building")))
    }

    fn go_back(&mut self, workspace: &mut Workspace) -> bool {
        let leaves = workspace.visitor().marked_view().is_some() && !workspace.interface.is_menu_open();
        leaves.then(|| workspace.actor().leave_marked_view()).is_some()
    }

    fn on_drop(&self, path: &Path, workspace: &Workspace) -> Option<Action> {
        (bcf::FILE.takes(path) && workspace.walkthrough.is_reviewing()).then(|| bcf::read(path.into()))
    }
}

/// Pins a note, and gives the keyboard to its title.
fn pin(hit: RayHit) -> Action {
    Action::of(move |tool: &mut Notes, workspace| {
        let author = workspace.name();
        tool.open = edits::pin(workspace.visit_mut(), &hit, author)?;
        (tool.viewpoint, tool.viewpoint_pictures) = (0, Vec::new());
        tool.pictures.draw(tool.open.clone());
        workspace.put_away();
        workspace.open_page(&NOTE);
        workspace.interface.wanted_field = (!workspace.visitor().in_vr()).then_some(panel::TITLE);
        Ok(())
    })
}

/// Opens a note's page, and goes to its first viewpoint.
pub fn open(id: NoteId) -> Action {
    go_to_viewpoint(id, 0)
}

/// Shows the building as one of a note's viewpoints has it. One with no camera goes to its first element.
pub fn go_to_viewpoint(id: NoteId, index: usize) -> Action {
    Action::of(move |tool: &mut Notes, workspace| {
        tool.open = id.clone();
        workspace.open_page(&NOTE);
        let visit = workspace.visit();
        let (world, note) = (visit.world(), edits::find(visit.layout(), &id)?);
        let viewpoints = viewpoints_of(note, &world.scene.building);
        tool.viewpoint = index % viewpoints.len();
        tool.viewpoint_pictures = viewpoints.iter().map(|viewpoint| viewpoint.picture.clone()).collect();
        let viewpoint = &viewpoints[tool.viewpoint];
        let mut selection = world.elements_and_parts(&viewpoint.selected);
        if selection.is_empty() && tool.viewpoint == 0 {
            // A new export may have changed their ids.
            selection.extend(
                note.elements.iter().filter_map(|element| visit.arrangement().find_element(world, element)),
            );
        }
        let view = marked_view(viewpoint, world, visit.frame());
        let seeing =
            || selection.iter().find_map(|&element| Vantage::seeing(world, &visit.sim.visitor, element));
        match (view.camera, view.camera.is_none().then(seeing).flatten()) {
            (None, Some(vantage)) => workspace.actor().go_to(vantage),
            (None, None) => workspace.reply("That note has no place in this model."),
            (Some(_), _) => {}
        }
        if view.cuts.len() >= MAX_SECTION_PLANES {
            workspace
                .reply(format!("That view has {} cuts, and not all of them are shown.", view.cuts.len()));
        }
        workspace.actor().enter_marked_view(view);
        select::hide_veneers_with_their_faces(&mut workspace.visit_mut().sim.world);
        workspace.visitor_mut().selection = selection;
        Ok(())
    })
}
