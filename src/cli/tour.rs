//! `roomwalk tour`.

use anyhow::Result;

use super::arguments::TourArguments;
use crate::document::{OpenOptions, Opened};
use crate::{stills, store};

pub fn run(arguments: &TourArguments) -> Result<()> {
    let source = arguments.scene.source();
    super::check_early(&arguments.output, &source)?;
    // Each alternative is a building of its own.
    let Opened { document, model } =
        super::open(&source, &OpenOptions { keeps_imports: true, is_drawn: true, ..super::open_options() })?;
    super::report_on(&model);
    super::inputs_of(&document).check_output(&arguments.output)?;
    let page = super::with_progress("panoramas", |progress| {
        stills::tour(&model, &arguments.drawing.stills(), arguments.face, progress)
    })?;
    store::replace(&arguments.output, page.as_bytes())
}
