//! The page that chooses what to compare with, and steps through the changes.

use super::{Compare, EARLIER_FILE, Earlier, compare_with, go_to, save, show_before};
use crate::outputs::PageFormat;
use crate::outputs::comparison::Comparison;
use crate::tools::select::go_to_room;
use crate::ui::UiContext;
use crate::ui::rows::{Rows, choice};

const ROWS_PER_PAGE: usize = 4;
/// This many characters of a change's details are shown. The PDF has them all.
const MAX_DETAILS_LENGTH: usize = 220;

pub fn show(rows: &mut Rows, state: &UiContext) {
    let tool = state.tool::<Compare>();
    match tool.comparison.as_ref().zip(tool.shown.as_ref()) {
        Some((comparison, found)) => {
            rows.caption(&format!("From {} to {}", found.names[0], found.names[1]));
            changes(rows, state, tool, comparison);
            rows.row([
                choice("Save as PDF", save(Some(PageFormat::Pdf))),
                choice("Save as BCF", save(None)).only_if(!comparison.changes.is_empty()),
            ]);
            rows.row([choice("Stop comparing", compare_with(None))]);
        }
        None if tool.earlier.is_some() => {
            rows.caption("Compare");
            rows.row([choice("Stop comparing", compare_with(None))]);
        }
        None => choices(rows, state, tool),
    }
    rows.back_to_main();
}

fn choices(rows: &mut Rows, state: &UiContext, tool: &Compare) {
    let layout = state.snapshot.layout;
    rows.caption("Compare this with");
    if tool.last_export.is_some() {
        rows.row([choice("The export before", compare_with(Some(Earlier::Export))).on(true)]);
    }
    rows.row([choice("An earlier file…", EARLIER_FILE.ask())]);
    let others = layout.alternatives.iter().filter(|own| own.id != layout.current);
    let others =
        others.map(|own| vec![choice(&own.name, compare_with(Some(Earlier::Alternative(own.id.clone()))))]);
    rows.list("compared layouts", others.collect(), ROWS_PER_PAGE);
    rows.note("What differs is listed and shown in colour, with what it does to each room's area, daylight and access.");
}

fn changes(rows: &mut Rows, state: &UiContext, tool: &Compare, comparison: &Comparison) {
    let (Comparison { changes, rooms, .. }, units) = (comparison, state.settings.units);
    if changes.is_empty() && rooms.is_empty() {
        return rows.note("Nothing differs.");
    }
    rows.row(
        [("Before", true), ("After", false)]
            .map(|(label, own)| choice(label, show_before(own)).on(own == tool.shows_before)),
    );
    if !changes.is_empty() {
        let count = changes.len();
        let reading =
            tool.current.map_or(format!("Changes: {count}"), |own| format!("{} of {count}", own + 1));
        rows.stepper("Change", reading, |step| {
            go_to(tool.current.map_or(0, |own| (own + count).wrapping_add_signed(step.into()) % count))
        });
    }
    if let Some(change) = tool.current.and_then(|own| changes.get(own)) {
        let details = change.details();
        let more = if details.chars().count() > MAX_DETAILS_LENGTH { "…" } else { "" };
        rows.note(&format!("{}. {details:.MAX_DETAILS_LENGTH$}{more}", change.name));
    }
    let effects = Vec::from_iter(
        rooms.iter().flat_map(|room| room.effects(units).into_iter().map(move |own| (room, own))),
    );
    let rows_after = if tool.with_daylight.is_some() { 4.0 } else { 3.2 };
    rows.scrolled(
        "changes",
        effects.len() + changes.len(),
        rows.entry_height(),
        rows_after,
        |rows, index| match index.checked_sub(effects.len()) {
            None => {
                let (room, effect) = &effects[index];
                rows.entry([&room.title, "", effect], None, false, go_to_room(room.id.clone()))
            }
            Some(index) => {
                let (change, (label, colour)) = (&changes[index], changes[index].aspect().legend());
                let detail =
                    comparison.place_of(change).map_or(label.into(), |place| format!("{label}  ·  {place}"));
                rows.entry(
                    [&change.name, "", &detail],
                    Some(colour),
                    tool.current == Some(index),
                    go_to(index),
                )
            }
        },
    );
    if tool.with_daylight.is_some() {
        rows.note("The daylight is still being worked out.");
    }
}
