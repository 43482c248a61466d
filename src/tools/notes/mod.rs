//! Notes: pinning them, writing in them, going to them, and exchanging them as BCF.

pub mod bcf;
pub mod edits;
mod panel;
mod pictures;

use std::path::Path;

use anyhow::Result;
use lucide_icons::Icon;
use winit::keyboard::KeyCode;

use self::pictures::Pictures;
use crate::layout::NoteId;
use crate::sim::{PointerMode, Vantage};
use crate::spatial_index::RayHit;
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

pub static PIN: PointerTool = PointerTool {
    click: Some(pin),
    needs_page: Some(|page| *page == LIST),
    ..PointerTool::new("note", PointerMode::Click, "Pull the trigger on what the note is about.")
};

#[derive(Default)]
pub struct Notes {
    /// The note that was opened last.
    open: NoteId,
    pictures: Pictures,
}

impl Tool for Notes {
    fn actions(&self) -> &'static [ActionRow] {
        ACTIONS
    }

    fn update(&mut self, workspace: &mut Workspace) -> Result<()> {
        let open = workspace.interface.is_open(&NOTE).then_some(&self.open);
        if open.is_some_and(|id| workspace.layout().notes.get(id).is_none()) {
            workspace.open_page(&LIST);
        }
        self.pictures.update(workspace, open)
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
        (*state.pointer == PIN).then(|| ("A new note".into(), "click what it is about"))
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
        tool.pictures.draw(tool.open.clone());
        workspace.put_away();
        workspace.open_page(&NOTE);
        workspace.interface.wanted_field = (!workspace.visitor().in_vr()).then_some(panel::TITLE);
        Ok(())
    })
}

/// Opens a note's page, and goes to its view, or with none to its first element. Its elements are selected.
pub fn open(id: NoteId) -> Action {
    Action::of(move |tool: &mut Notes, workspace| {
        tool.open = id.clone();
        workspace.open_page(&NOTE);
        let visit = workspace.visit_mut();
        let note = edits::find(visit.layout(), &id)?;
        let elements = note
            .elements
            .iter()
            .filter_map(|element| visit.arrangement().find_element(visit.world(), element));
        let (elements, camera) =
            (Vec::from_iter(elements), note.view.as_ref().and_then(|view| visit.frame().camera(view).ok()));
        let seeing = || Vantage::seeing(visit.world(), &visit.sim.visitor, *elements.first()?);
        match (camera, camera.is_none().then(seeing).flatten()) {
            (Some(camera), _) => visit.sim.actor().look_through(&camera),
            (None, Some(vantage)) => visit.sim.actor().go_to(vantage),
            (None, None) => workspace.reply("That note has no place in this model."),
        }
        workspace.visitor_mut().selection = elements;
        Ok(())
    })
}
