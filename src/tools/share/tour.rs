//! The page on which the author chooses what goes in the client's tour.

use super::{Handout, project, save};
use crate::layout::TourChoices;
use crate::stills::tour::TourKind;
use crate::ui::rows::{Rows, choice};
use crate::ui::{Action, Page, UiContext};

const ROWS_PER_PAGE: usize = 3;

pub static PAGE: Page = Page::new(show);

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
    let chosen = &layout.project.tour;
    rows.caption("The client's tour");
    project::title_and_logo(rows, state);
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
