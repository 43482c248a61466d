//! The page on which the author chooses what goes in the client's tour.

use std::path::PathBuf;

use super::{Handout, save};
use crate::import;
use crate::layout::TourChoices;
use crate::platform::desktop::FileKind;
use crate::stills::tour::TourKind;
use crate::ui::rows::{Rows, choice};
use crate::ui::{Action, FileRequest, Page, UiContext};

const ROWS_PER_PAGE: usize = 3;

pub static PAGE: Page = Page::new(show);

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

fn choose(change: impl Fn(&mut TourChoices) + Send + Sync + 'static) -> Action {
    Action::edit("choosing what goes in the tour", move |layout| {
        change(&mut layout.project.tour);
        Ok(())
    })
}

/// Puts something in a list, or takes it out.
fn toggle<T: Clone + PartialEq + Send + Sync + 'static>(
    list: fn(&mut TourChoices) -> &mut Vec<T>,
    item: &T,
) -> Action {
    let item = item.clone();
    choose(move |choices| match list(choices).iter().position(|own| *own == item) {
        Some(index) => _ = list(choices).remove(index),
        None => list(choices).push(item.clone()),
    })
}

fn show(rows: &mut Rows, state: &UiContext) {
    let (layout, building) = (state.snapshot.layout, &state.snapshot.world.scene.building);
    let (project, chosen) = (&layout.project, &layout.project.tour);
    rows.caption("The client's tour");
    let title =
        if project.title.is_empty() { building.title.as_deref().unwrap_or_default() } else { &project.title };
    rows.text_field("project", "Title", title, |typed| {
        Action::edit("naming the project", move |layout| {
            layout.project.title.clone_from(&typed.text);
            Ok(())
        })
    });
    let logo = project.logo.as_deref().and_then(|own| own.rsplit('/').next());
    rows.row([
        choice(logo.unwrap_or("Add your logo…"), LOGO.ask()),
        choice("×", set_logo(None)).only_if(logo.is_some()).share(0.19),
    ]);
    rows.row([choice("Add an evening light", choose(|own| own.has_evening ^= true)).on(chosen.has_evening)]);
    let alternatives = layout.alternatives.iter().map(|own| {
        choice(&own.name, toggle(|all| &mut all.left_out, &own.id)).on(!chosen.left_out.contains(&own.id))
    });
    let storeys = building.storeys.iter().map(|own| {
        choice(&own.name, toggle(|all| &mut all.storeys, &own.name)).on(chosen.storeys.contains(&own.name))
    });
    let gone = chosen.storeys.iter().filter(|name| building.storeys.iter().all(|own| own.name != **name));
    let storeys = storeys.chain(gone.map(|name| choice(name, toggle(|all| &mut all.storeys, name)).on(true)));
    let notes = layout.notes.iter().map(|own| {
        choice(&own.title, toggle(|all| &mut all.notes, &own.id)).on(chosen.notes.contains(&own.id))
    });
    for (caption, least, mut buttons) in [
        ("Alternatives that go in", 2, Vec::from_iter(alternatives)),
        ("Notes that go in", 1, notes.collect()),
        ("Only these storeys", 2, storeys.collect()),
    ] {
        if buttons.len() >= least {
            rows.caption(caption);
            let pairs = std::iter::from_fn(|| {
                Some(Vec::from_iter(buttons.drain(..buttons.len().min(2)))).filter(|own| !own.is_empty())
            });
            rows.list(caption, pairs.collect(), ROWS_PER_PAGE);
        }
    }
    rows.caption("Save it");
    let panoramas = |are_photos| TourKind::Panoramas { face_side: None, are_photos };
    let kinds = [("To walk", TourKind::Walk), ("Panoramas", panoramas(false)), ("Photos", panoramas(true))];
    rows.row(
        kinds.map(|(label, kind)| choice(label, save(Handout::Tour(kind))).only_if(state.work.is_none())),
    );
    rows.back(&super::PAGE);
}
