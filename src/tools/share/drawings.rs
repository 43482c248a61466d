//! The page on which drawings are saved in any format, and their title block is filled in.

use super::{Handout, project, save};
use crate::outputs::drawings::DrawingFormat;
use crate::ui::rows::{Rows, choice};
use crate::ui::{Page, UiContext};

pub static PAGE: Page = Page::new(show);

/// A row that saves one kind of drawing in each format.
pub fn formats(rows: &mut Rows, name: &str, handout: impl Fn(DrawingFormat) -> Handout) {
    rows.caption(name);
    rows.row(DrawingFormat::ALL.map(|format| {
        let label = format.extension().to_uppercase();
        choice(&label, save(handout(format))).known_as(format!("{name}, as {label}"))
    }));
}

fn show(rows: &mut Rows, state: &UiContext) {
    formats(rows, "Plans", Handout::Plans);
    formats(rows, "Sections and elevations", |format| Handout::Sections(format, None));
    shown_section(rows, state);
    formats(rows, "Daylight plans", Handout::Daylight);
    rows.caption("The title block");
    project::title_and_logo(rows, state);
    project::credits(rows, state);
    rows.back(&super::PAGE);
}

/// Shows nothing unless the dollhouse is cut by a vertical section.
pub fn shown_section(rows: &mut Rows, state: &UiContext) {
    if let Some(plane) = state.snapshot.visitor.dollhouse.as_ref().and_then(|own| own.cuts.section_plane()) {
        formats(rows, "Save this section", |format| Handout::Sections(format, Some(plane)));
    }
}
