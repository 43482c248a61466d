//! `roomwalk export`.

use anyhow::Result;

use super::arguments::ExportArguments;
use crate::outputs::destination::Inputs;
use crate::outputs::glb;
use crate::store;

pub fn run(arguments: &ExportArguments) -> Result<()> {
    let source = arguments.scene.source().without_ground();
    Inputs::of_source(&source).check_export(&arguments.output)?;
    let (model, inputs) = super::load(&source)?;
    inputs.check_export(&arguments.output)?;
    store::replace(&arguments.output, &glb::to_glb(&model.world, &model.viewpoints())?)
}
