//! The project's title, logo and credits, which are typed once and go on all that is handed on.

use std::path::PathBuf;

use crate::import;
use crate::layout::Project;
use crate::platform::desktop::FileKind;
use crate::ui::rows::{Rows, choice};
use crate::ui::{Action, FileRequest, UiContext};

static LOGO: FileRequest = FileRequest {
    title: "Choose a logo",
    kind: Some(FileKind { name: "Pictures", extensions: || vec!["png", "jpg", "jpeg", "webp"] }),
    then: use_logo,
};

fn use_logo(path: PathBuf) -> Action {
    Action::sure(move |workspace| {
        let (path, files) = (path.clone(), workspace.visit().document().imports().files().clone());
        workspace.start_job_for_scene("Reading the logo", move |_| {
            import::read_picture(&path)?;
            Ok(set_logo(Some(files.name_of(&path)?)))
        });
    })
}

fn set_logo(name: Option<String>) -> Action {
    Action::edit("choosing the logo", move |layout| {
        layout.project.logo.clone_from(&name);
        Ok(())
    })
}

/// A field shows what the model's file states, until something is typed in it.
fn field(
    rows: &mut Rows,
    label: &'static str,
    (typed, stated): (&str, &Option<String>),
    place: fn(&mut Project) -> &mut String,
) {
    let text = if typed.is_empty() { stated.as_deref().unwrap_or_default() } else { typed };
    rows.text_field("project", label, text, |typed| {
        Action::edit("describing the project", move |layout| {
            place(&mut layout.project).clone_from(&typed.text);
            Ok(())
        })
    });
}

pub fn title_and_logo(rows: &mut Rows, state: &UiContext) {
    let (project, building) = (&state.snapshot.layout.project, &state.snapshot.world.scene.building);
    field(rows, "Title", (&project.title, &building.title), |own| &mut own.title);
    let logo = project.logo.as_deref().and_then(|own| own.rsplit('/').next());
    rows.row([
        choice(logo.unwrap_or("Add your logo…"), LOGO.ask()),
        choice("×", set_logo(None)).only_if(logo.is_some()).share(0.19),
    ]);
}

pub fn credits(rows: &mut Rows, state: &UiContext) {
    let (project, stated) = (&state.snapshot.layout.project, &state.snapshot.world.scene.building.credits);
    field(rows, "Client", (&project.client, &stated.client), |own| &mut own.client);
    field(rows, "Practice", (&project.practice, &stated.practice), |own| &mut own.practice);
    field(rows, "Revision", (&project.revision, &stated.revision), |own| &mut own.revision);
}
