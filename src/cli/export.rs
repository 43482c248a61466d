//! `roomwalk export`.

use anyhow::Result;

use super::arguments::ExportArguments;
use crate::outputs::glb;
use crate::store;

pub fn run(arguments: &ExportArguments) -> Result<()> {
    let (model, inputs) = super::load(&arguments.scene.source().without_ground())?;
    inputs.check_export(&arguments.output)?;
    store::replace(&arguments.output, &glb::to_glb(&model.world, &model.viewpoints())?)
}
