//! Plans, sections and elevations. Each is drawn as sheets of marks on layers, from which SVG, PDF and DXF are written.

mod cad;
mod canvas;
mod cut;
mod dimensions;
pub mod layers;
mod levels;
pub mod outline;
mod pages;
pub mod plan;
mod polylines;
mod scale;
pub mod section;
mod sheet;
mod subject;
mod title_block;
mod work;

use anyhow::Result;

pub use self::plan::sheet::PlanOverlays;
pub use self::plan::turning::TurningSpace;
pub use self::scale::Paper;
pub use self::section::View;
use self::sheet::Sheet;
pub use self::sheet::{DrawingFormat, SheetOptions};
use super::PageFormat;
use crate::arrange::ArrangedModel;
use crate::job::Progress;
use crate::math::Plane;

/// The file of the plans.
pub struct Plans {
    pub bytes: Vec<u8>,
    /// Each room's turning space, if the plans show a wheelchair's reach.
    pub turning_spaces: Vec<TurningSpace>,
}

/// The file of the sections and elevations, and what each of its sheets shows.
pub struct Sections {
    pub bytes: Vec<u8>,
    pub views: Vec<View>,
}

/// Draws a sheet for each storey.
pub fn plans(
    model: &ArrangedModel,
    options: &SheetOptions,
    overlays: &PlanOverlays,
    progress: &Progress,
) -> Result<Plans> {
    let turning_spaces =
        overlays.reach.map_or(Vec::new(), |(reach, _)| plan::turning::spaces(&model.world, reach.body));
    let sheets = plan::sheet::draw_all(model, options, overlays, &turning_spaces, progress)?;
    Ok(Plans { bytes: write(model, options, &sheets)?, turning_spaces })
}

/// Draws the section on an upright plane of the world, whose normal is the way that one looks, as a dollhouse's is.
/// With no plane, it draws two sections and four elevations.
pub fn sections(
    model: &ArrangedModel,
    options: &SheetOptions,
    plane: Option<Plane>,
    progress: &Progress,
) -> Result<Sections> {
    let (sheets, views) = section::sheet::draw_all(model, options, plane, progress)?;
    Ok(Sections { bytes: write(model, options, &sheets)?, views })
}

fn write(model: &ArrangedModel, options: &SheetOptions, sheets: &[Sheet]) -> Result<Vec<u8>> {
    let on_pages =
        |format| pages::write(format, &super::title(model.imports().source(), &model.layout), sheets);
    match options.format {
        DrawingFormat::Svg => on_pages(PageFormat::Svg),
        DrawingFormat::Pdf => on_pages(PageFormat::Pdf),
        DrawingFormat::Dxf => cad::write(sheets, options.system),
    }
}
