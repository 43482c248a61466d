//! A finished sheet, which every format is written from. Lengths are millimetres on paper, with y downwards.

use std::path::Path;
use std::sync::Arc;

use glam::{DVec2, Vec2};

use super::layers::{Layer, Shape};
use super::scale::Paper;
use crate::length::UnitSystem;
use crate::outputs::PageFormat;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DrawingFormat {
    Svg,
    Pdf,
    Dxf,
}

/// What the user has chosen for a set of drawings.
#[derive(Clone, Copy)]
pub struct SheetOptions {
    pub format: DrawingFormat,
    pub system: UnitSystem,
    /// The direction of north, as `--north` gives it.
    pub north: f64,
    /// The paper to use. `None` picks the smallest that shows the building well.
    pub paper: Option<Paper>,
}

pub struct Sheet {
    /// The sheet's id in an SVG.
    pub id: String,
    pub size: Vec2,
    /// The marks in the order of drawing, from the bottom up.
    pub marks: Vec<Mark>,
    pub mm_per_metre: f32,
    /// A place on the paper, and its coordinates in the building: in metres, with y upwards.
    pub datum: (Vec2, DVec2),
}

pub enum Mark {
    Shape(Shape),
    /// A shape that is filled in its own colour, which is RGB.
    Swatch(Shape, u32),
    Text(Text),
    /// A picture's `data:` address, and the box that it is fitted into.
    Picture(Arc<str>, [Vec2; 2]),
}

/// One line of lettering.
pub struct Text {
    pub words: String,
    pub layer: Layer,
    /// The start of the baseline, or its middle if the text is centred.
    pub at: Vec2,
    pub size: f32,
    /// The text's turn, in radians, clockwise.
    pub turn: f32,
    pub is_centred: bool,
    pub is_bold: bool,
}

impl Text {
    pub fn new(words: impl Into<String>, layer: Layer, at: Vec2, size: f32) -> Self {
        Self { words: words.into(), layer, at, size, turn: 0.0, is_centred: false, is_bold: false }
    }

    pub fn centred(self) -> Self {
        Self { is_centred: true, ..self }
    }

    pub fn bold(self) -> Self {
        Self { is_bold: true, ..self }
    }
}

impl Mark {
    pub fn layer(&self) -> Layer {
        match self {
            Self::Shape(shape) | Self::Swatch(shape, _) => shape.layer,
            Self::Text(text) => text.layer,
            Self::Picture(..) => Layer::Title,
        }
    }
}

impl DrawingFormat {
    pub const ALL: [Self; 3] = [Self::Pdf, Self::Svg, Self::Dxf];

    pub fn extension(self) -> &'static str {
        match self {
            Self::Svg => "svg",
            Self::Pdf => "pdf",
            Self::Dxf => "dxf",
        }
    }

    pub fn of(path: &Path) -> Self {
        let is_dxf = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("dxf"));
        if is_dxf { Self::Dxf } else { PageFormat::of(path).into() }
    }
}

impl From<PageFormat> for DrawingFormat {
    fn from(format: PageFormat) -> Self {
        if format == PageFormat::Pdf { Self::Pdf } else { Self::Svg }
    }
}
