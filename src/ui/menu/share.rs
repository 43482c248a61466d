//! The page that saves things to hand on.

use crate::outputs::PageFormat;
use crate::ui::action::{Action, Handout};
use crate::ui::context::UiContext;
use crate::ui::page::Page;
use crate::ui::rows::{Rows, choice};

pub fn show(rows: &mut Rows, state: &UiContext) {
    let save = |label: &str, handout| choice(label, Action::Save(handout));
    rows.caption("For the client");
    rows.row([choice("A picture of this view", Action::SavePicture)]);
    rows.row([save("A tour for any browser", Handout::Tour).only_if(state.work.is_none())]);
    rows.row([save("A report of notes and changes", Handout::Report)]);
    rows.caption("Drawings");
    rows.row([
        save("Plans, as PDF", Handout::Plans(PageFormat::Pdf)),
        save("Plans, as SVG", Handout::Plans(PageFormat::Svg)),
    ]);
    rows.row([
        save("Daylight, as PDF", Handout::Daylight(PageFormat::Pdf)),
        save("Daylight, as SVG", Handout::Daylight(PageFormat::Svg)),
    ]);
    rows.caption("For other programs");
    rows.row([
        save("The notes, as BCF", Handout::Notes).only_if(!state.snapshot.layout.notes.is_empty()),
        save("The model, as GLB", Handout::Model),
    ]);
    if let Some(path) = state.snapshot.layout_path {
        rows.note(&format!("The layout saves itself in {}", path.display()));
    }
    rows.back(Page::Main);
}
