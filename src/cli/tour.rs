//! `roomwalk tour`.

use anyhow::Result;

use super::arguments::TourArguments;
use crate::app::stills;
use crate::store;

pub fn run(arguments: &TourArguments) -> Result<()> {
    let source = arguments.scene.source();
    let (model, inputs) = super::load(&source)?;
    inputs.check_output(&arguments.output)?;
    let page = super::with_progress("panoramas", |progress| {
        stills::tour(
            &source,
            (&model, source.layout.as_deref()),
            &arguments.drawing.stills(),
            arguments.face,
            progress,
        )
    })?;
    store::replace(&arguments.output, page.as_bytes())
}
