//! Decides which of an element's items are glass. What an element is outranks its style: designers make roofs
//! see-through to look into their models, and exporters give a whole wall the style of its air gap.

use ifc_lite_core::IfcType::{self, *};

use super::patterns;
use super::step::Entity;
use crate::model::Mesh;
use crate::words::Words;

const GLASS: &str = "glass glaz _glas glas_ verglas beglaz verre vitr vidrio vidro vetro cristal szkło szkl _lasi_ стекл остекл \
                     玻璃 ガラス 유리 polycarbonat acryl plexi _etfe_ curtain_wall storefront skylight rooflight";
const NOT_GLASS: &str = "wool wolle laine _lana_ glaswol fiber fibre faser foam schaum insulat dämm mirror spiegel spandrel \
                         opaque _tile ceramic brick paint render стекловат 棉";
const GAS: &str = "_air_ airgap luft lucht _aire_ _aria_ cavity argon krypton воздух воздуш 空气 空気";

/// These keep the light out, unless they are shown to be glazing.
const FABRIC: &[IfcType] = &[
    IfcWall,
    IfcSlab,
    IfcRoof,
    IfcBuildingElementPart,
    IfcCovering,
    IfcFooting,
    IfcBeam,
    IfcColumn,
    IfcChimney,
];
/// Such a thing may be glass, with no name to say so, if it is no thicker than this many metres.
const MAY_BE_A_PANE: &[IfcType] = &[IfcWall, IfcSlab, IfcRoof, IfcBuildingElementPart];
const MAX_PANE_THICKNESS: f32 = 0.06;

/// What is known of one element.
pub struct Glazing {
    is_fabric: bool,
    may_be_a_pane: bool,
    /// One of its materials is known to pass no light.
    pub has_opaque_layer: bool,
    /// All its materials are glass, or the gas between panes.
    is_made_of_glass: bool,
    /// It, or its type, has a name such as "Glazed partition".
    pub is_named_glass: bool,
}

impl Glazing {
    pub fn of<'a>(
        element: &Entity,
        type_name: Option<&str>,
        materials: impl Iterator<Item = &'a str>,
    ) -> Self {
        let solids = Vec::from_iter(materials.map(Words::of).filter(|name| !name.has_any(GAS)));
        let has_opaque_layer = solids.iter().any(|name| !is_glass(name) && patterns::is_solid_material(name));
        let mut names = element.text("Name").into_iter().chain(type_name);
        Self {
            is_fabric: element.is_any(FABRIC),
            may_be_a_pane: element.is_any(MAY_BE_A_PANE) && !has_opaque_layer,
            has_opaque_layer,
            is_made_of_glass: !solids.is_empty() && solids.iter().all(is_glass),
            is_named_glass: !has_opaque_layer && names.any(|name| is_glass(&Words::of(name))),
        }
    }

    /// Whether an item is glass. `style_name` is that of the style that it is drawn in, if it has one.
    pub fn is_glass(&self, item: &Mesh, style_name: Option<&str>, is_see_through: bool) -> bool {
        let has_glass_style = || style_name.map(|name| is_glass(&Words::of(name)));
        if !is_see_through {
            return self.is_made_of_glass && has_glass_style() != Some(false);
        }
        !self.is_fabric
            || self.is_made_of_glass
            || self.is_named_glass
            || has_glass_style() == Some(true)
            || (self.may_be_a_pane && mean_thickness(item) <= MAX_PANE_THICKNESS)
    }
}

pub fn is_gas(name: &str) -> bool {
    Words::of(name).has_any(GAS)
}

fn is_glass(name: &Words) -> bool {
    name.has_any(GLASS) && !name.has_any(NOT_GLASS)
}

/// Twice the volume over the area, which holds for a curved wall too.
fn mean_thickness(mesh: &Mesh) -> f32 {
    let triangles =
        (0..mesh.triangles.len()).map(|i| mesh.corners(i).map(|corner| corner - mesh.bounds.center()));
    let volume = triangles.map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum::<f32>();
    2.0 * volume.abs() / (0..mesh.triangles.len()).map(|i| mesh.area(i)).sum::<f32>()
}
