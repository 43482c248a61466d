//! Shows that saving fails for as long as it does, and lets nobody quit on work that is not kept.

use std::path::PathBuf;

use anyhow::Result;

use crate::document::save_copy;
use crate::ui::rows::{Rows, choice};
use crate::ui::{Action, ActionRow, FileRequest, JobKind, Page, Tool, UiContext, WindowRequest, Workspace};

static ACTIONS: &[ActionRow] = &[];

static QUIT: Page = Page::new(show_question);

static FOLDER: FileRequest = FileRequest {
    title: "Choose a folder for a copy of your work",
    kind: None,
    then: |folder| save_a_copy(Some(folder)),
};

#[derive(Default)]
pub struct Saving;

impl Tool for Saving {
    fn actions(&self) -> &'static [ActionRow] {
        ACTIONS
    }

    fn update(&mut self, workspace: &mut Workspace) -> Result<()> {
        let failure =
            workspace.visit().document().save_failure().filter(|_| !workspace.interface.is_open(&QUIT));
        let warning = failure.map(|failure| format!("Your changes are not being saved: {failure}"));
        workspace.interface.alarm = warning.map(|warning| (warning, "Save a copy…", FOLDER.ask()));
        Ok(())
    }

    /// To ask again while the question is shown is to quit. The work then goes to a rescue file, if any can be written.
    fn may_quit(&mut self, workspace: &mut Workspace) -> bool {
        let is_guests = workspace.visit().document().is_received() && workspace.walkthrough.is_reviewing();
        let visit = workspace.visit_mut();
        let is_saved = visit.bring_to_rest().and(visit.document_mut().save_now()).is_ok();
        let may_quit = (is_saved && !is_guests) || workspace.interface.is_open(&QUIT);
        if !may_quit {
            workspace.open_page(&QUIT);
            workspace.reply("");
            workspace.window.requests.push(WindowRequest::FreeMouse);
        }
        may_quit
    }
}

/// Saves a copy in a new folder under this one, or else among the user's documents. If the user was about to quit,
/// the program then ends.
pub fn save_a_copy(folder: Option<PathBuf>) -> Action {
    Action::sure(move |workspace| {
        let document = workspace.visit().document();
        let (imports, layout) = (document.imports().clone(), document.layout().clone());
        let folder = folder.clone().unwrap_or(workspace.documents.clone());
        workspace.jobs.start("Saving a copy", JobKind::Short, move |_| {
            let saved = Action::notify(save_copy(&imports, &layout, &folder)?);
            Ok(saved.then(Action::sure(move |workspace| {
                if *workspace.layout() == layout {
                    workspace.visit_mut().document_mut().mark_work_as_kept();
                    workspace.interface.is_open(&QUIT).then(|| quit_without_saving(workspace));
                }
            })))
        });
    })
}

fn quit_without_saving(workspace: &mut Workspace) {
    workspace.visit_mut().document_mut().abandon();
    workspace.window.requests.push(WindowRequest::Quit);
}

fn show_question(rows: &mut Rows, state: &UiContext) {
    let document = state.snapshot.document;
    rows.caption("Before you quit");
    match document.save_failure() {
        Some(failure) => {
            rows.line("Your last changes are not saved.");
            rows.note(&format!("roomwalk {failure}."));
            rows.row([choice("Save them in another folder…", FOLDER.ask()).on(true)]);
            rows.row([choice("Quit without them", Action::sure(quit_without_saving))]);
        }
        None if document.is_received() => {
            rows.line("Do you want your own copy?");
            rows.note("The host keeps this model and its layout. A copy has the model, the furniture and the notes as you see them.");
            rows.row([choice("Save a copy and quit", save_a_copy(None)).on(true)]);
            rows.row([choice("Quit with no copy", Action::sure(quit_without_saving))]);
        }
        None => {
            rows.line("All your changes are saved now.");
            rows.row([choice(
                "Quit",
                Action::sure(|workspace| workspace.window.requests.push(WindowRequest::Quit)),
            )
            .on(true)]);
        }
    }
    rows.row([choice("Stay", Action::close_menu())]);
}
