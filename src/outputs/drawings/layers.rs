//! What each line of a drawing stands for, which decides how it looks and where a CAD program files it.

use super::polylines::Polylines;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Layer {
    Floor,
    Fitting,
    Furniture,
    Steps,
    Reach,
    Daylight,
    /// The fabric that is cut: walls and columns, and in a section floors and roofs too.
    Wall,
    /// A sloping roof that a plan cuts.
    Roof,
    NewWork,
    Demolished,
    Glass,
    /// Fabric that is cut, and has no thickness.
    Line,
    /// What is cut, and is no fabric.
    Joinery,
    Door,
    /// A stair's arrow, and the line where the plan cuts it.
    Stair,
    /// The treads above a plan's cut.
    Overhead,
    Void,
    /// What a section or an elevation shows of the fabric behind its plane.
    Beyond,
    FittingsBeyond,
    Ground,
    Barrier,
    Turning,
    Room,
    Name,
    Tag,
    NewTag,
    Level,
    Datum,
    SectionMark,
    Dimension,
    Measurement,
    /// The white behind a label that lies over lines.
    Blank,
    Border,
    Title,
    TitleFill,
}

/// Some lines of a drawing, and the layer that they are on.
#[derive(Clone)]
pub struct Shape {
    pub lines: Polylines,
    pub layer: Layer,
}

/// How much it matters that a label should keep off something.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Clutter {
    Nothing,
    Furnished,
    Lined,
    /// No label ever lies over this.
    Solid,
}

/// How a layer is drawn. Colours are RGBA, and 0 is none.
pub struct LayerStyle {
    /// The layer's class in the SVG.
    pub class: &'static str,
    /// The layer's name in the DXF, after the AIA's guidelines. Several may share one.
    pub cad_name: &'static str,
    pub fill: u32,
    pub stroke: u32,
    /// The width of a line, in millimetres on paper.
    pub stroke_width: f32,
}

impl Layer {
    /// The lengths of a dash and of the gap after it, in millimetres on paper.
    pub const DASHES: [f32; 2] = [1.4, 0.8];

    pub fn style(self) -> LayerStyle {
        const INK: u32 = 0x22252aff;
        const RED: u32 = 0xc4271eff;
        let (class, cad_name, fill, stroke, stroke_width) = match self {
            Self::Floor => ("floor", "A-FLOR", 0xfaf8f3ff, 0xd5d1c7ff, 0.09),
            Self::Fitting => ("fitting", "A-FIXT", 0xffffffff, 0x55585eff, 0.15),
            Self::Furniture => ("furniture", "A-FURN", 0xfdf5e6ff, 0x8a7550ff, 0.13),
            Self::Steps => ("steps", "A-STRS", 0xffffffff, 0x44484fff, 0.18),
            Self::Reach => ("reach", "A-ACCS-AREA", 0x2fb59655, 0, 0.0),
            Self::Daylight => ("cell", "A-DAYL", 0xffffffd1, 0, 0.0),
            Self::Wall => ("wall", "A-WALL", 0x2b2e34ff, 0x2b2e34ff, 0.15),
            Self::Roof => ("roof", "A-ROOF", 0xc9cbd0ff, 0x55585eff, 0.18),
            Self::NewWork => ("new", "A-WALL-NEWW", 0xf08a80ff, RED, 0.25),
            Self::Demolished => ("demolished", "A-WALL-DEMO", 0, 0xb9770eff, 0.3),
            Self::Glass => ("glass", "A-GLAZ", 0, 0x2f86c2ff, 0.25),
            Self::Line => ("line", "A-WALL", 0, 0x2b2e34ff, 0.35),
            Self::Joinery => ("joinery", "A-FIXT", 0, 0x44484fff, 0.18),
            Self::Door => ("door", "A-DOOR", 0, 0x44484fff, 0.18),
            Self::Stair => ("stair", "A-STRS", 0, INK, 0.2),
            Self::Overhead => ("overhead", "A-STRS-OVHD", 0, 0x6d7178ff, 0.13),
            Self::Void => ("void", "A-FLOR-VOID", 0, 0x55585eff, 0.15),
            Self::Beyond => ("beyond", "A-ELEV", 0, 0x33363cff, 0.18),
            Self::FittingsBeyond => ("fittings-beyond", "A-ELEV-FIXT", 0, 0x6d7178ff, 0.09),
            Self::Ground => ("ground", "A-GRND", 0, INK, 0.7),
            Self::Barrier => ("barrier", "A-ACCS-BARR", 0, RED, 1.2),
            Self::Turning => ("turning", "A-ACCS-TURN", 0, 0x0b6350ff, 0.3),
            Self::Room => ("room", "A-AREA-IDEN", 0, INK, 0.18),
            Self::Name => ("name", "A-FURN-IDEN", 0, 0x6b5a3aff, 0.13),
            Self::Tag => ("tag", "A-ANNO-TAGS", 0, INK, 0.13),
            Self::NewTag => ("new-tag", "A-ANNO-TAGS-NEWW", 0, RED, 0.13),
            Self::Level => ("level", "A-ANNO-LEVL", 0, INK, 0.18),
            Self::Datum => ("datum", "A-ANNO-DATM", 0, 0x8b8f96ff, 0.09),
            Self::SectionMark => ("section-mark", "A-ANNO-SECT", INK, INK, 0.35),
            Self::Dimension => ("dimension", "A-ANNO-DIMS", 0, INK, 0.15),
            Self::Measurement => ("measurement", "A-ANNO-MEAS", 0, 0x1c62c4ff, 0.3),
            Self::Blank => ("blank", "A-ANNO-MASK", 0xffffffe6, 0, 0.0),
            Self::Border => ("border", "A-ANNO-TTLB", 0, INK, 0.5),
            Self::Title => ("title-block", "A-ANNO-TTLB", 0, INK, 0.18),
            Self::TitleFill => ("title-fill", "A-ANNO-TTLB", INK, INK, 0.18),
        };
        LayerStyle { class, cad_name, fill, stroke, stroke_width }
    }

    pub fn is_dashed(self) -> bool {
        matches!(self, Self::Demolished | Self::Overhead | Self::Void | Self::Datum | Self::Turning)
    }

    /// The clutter of the layer's lines, and that of the areas that it fills.
    pub fn clutter(self) -> [Clutter; 2] {
        match self {
            Self::Reach | Self::Daylight | Self::Datum | Self::Blank => [Clutter::Nothing; 2],
            Self::Fitting | Self::Furniture => [Clutter::Lined, Clutter::Furnished],
            Self::Floor | Self::Joinery | Self::Void | Self::Beyond | Self::FittingsBeyond => {
                [Clutter::Lined, Clutter::Nothing]
            }
            _ => [Clutter::Solid; 2],
        }
    }
}
