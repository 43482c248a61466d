//! `roomwalk export`.

use anyhow::Result;

use super::arguments::ExportArguments;
use crate::document::{OpenOptions, Opened};
use crate::job::Progress;
use crate::length::UnitSystem;
use crate::outputs::destination::Inputs;
use crate::outputs::{bcf, glb, ifc};
use crate::settings::account_name;
use crate::{log, store};

pub fn run(ExportArguments { scene, output }: &ExportArguments) -> Result<()> {
    let (source, progress) = (scene.source().without_ground(), Progress::default());
    let has_extension = |extension| output.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension));
    Inputs::of_source(&source).check_export(output)?;
    let options = OpenOptions { keeps_imports: has_extension("ifc"), ..super::open_options() };
    let Opened { document, model } = super::open(&source, &options)?;
    super::report_on(&model);
    super::inputs_of(&document).check_export(output)?;
    if has_extension("ifc") {
        let (bytes, warning) = ifc::write(&model, &progress)?;
        warning.iter().for_each(log::say);
        store::replace(output, &bytes)
    } else if has_extension("bcf") {
        let changes =
            bcf::changes_as_notes(&model, UnitSystem::Metric, &account_name().unwrap_or("roomwalk".into()))?;
        if output.exists() {
            bcf::check_replaceable(output, &changes)?;
        }
        let (title, files) = (source.to_string(), document.imports().files());
        store::replace_with(output, |file| {
            bcf::write(file, &changes, model.frame(), &title, files, &progress).map(drop)
        })
    } else {
        store::replace(output, &glb::to_glb(&model.world, &model.viewpoints())?)
    }
}
