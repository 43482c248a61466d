//! The arguments of the commands that write something to hand on.

use std::path::PathBuf;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use glam::{DVec2, DVec3};

use super::shared::{DrawingArguments, SceneArguments, SunArguments};
use super::values::{body, number, path_with_extension, place, point, within};
use crate::length::UnitSystem;
use crate::outputs::drawings::Paper;
use crate::sim::Body;

#[derive(Args)]
pub struct ExportArguments {
    #[command(flatten)]
    pub scene: SceneArguments,
    #[arg(short, long, value_name = "FILE.glb|FILE.ifc|FILE.bcf", value_parser = path_with_extension(&["glb", "ifc", "bcf"]))]
    pub output: PathBuf,
}

#[derive(Args)]
pub struct PlanArguments {
    #[command(flatten)]
    pub scene: SceneArguments,
    #[arg(short, long, value_name = "FILE.svg|FILE.pdf|FILE.dxf", value_parser = path_with_extension(&["svg", "pdf", "dxf"]))]
    pub output: PathBuf,
    /// Shade the floor that this body can reach [default: none is shaded, and the figure is for standing]
    #[arg(long, value_parser = PossibleValuesParser::new(Body::ALL.map(|body| body.name)).map(body))]
    pub body: Option<Body>,
    /// Where they start [default: where the window does]
    #[arg(long, value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true)]
    pub at: Option<DVec3>,
    /// Which way north lies: 0 along -Z, and 90 along -X [default: the layout's, or the model's, or 0]
    #[arg(long, value_name = "DEG", value_parser = number, allow_hyphen_values = true)]
    pub north: Option<f64>,
    #[command(flatten)]
    pub sheets: SheetArguments,
}

#[derive(Args)]
pub struct SectionArguments {
    #[command(flatten)]
    pub scene: SceneArguments,
    #[arg(short, long, value_name = "FILE.svg|FILE.pdf|FILE.dxf", value_parser = path_with_extension(&["svg", "pdf", "dxf"]))]
    pub output: PathBuf,
    /// A point that the cut goes through. It looks to the left of the way from here to --to
    #[arg(long, value_name = "X,Z", value_parser = place, allow_hyphen_values = true, requires = "to")]
    pub from: Option<DVec2>,
    /// A second point that the cut goes through
    #[arg(long, value_name = "X,Z", value_parser = place, allow_hyphen_values = true, requires = "from")]
    pub to: Option<DVec2>,
    /// Which way north lies, which names the elevations [default: the layout's, or the model's, or 0]
    #[arg(long, value_name = "DEG", value_parser = number, allow_hyphen_values = true)]
    pub north: Option<f64>,
    #[command(flatten)]
    pub sheets: SheetArguments,
}

#[derive(Args)]
pub struct SheetArguments {
    /// How lengths are written
    #[arg(long, value_enum, default_value = "metric")]
    pub units: UnitSystem,
    /// The sheets' size [default: the smallest that shows the building well]
    #[arg(long, value_enum, ignore_case = true)]
    pub paper: Option<Paper>,
}

#[derive(Args)]
pub struct DaylightArguments {
    #[command(flatten)]
    pub scene: SceneArguments,
    /// Study only the rooms of the storey that has this name
    #[arg(long, value_name = "NAME", conflicts_with = "room")]
    pub storey: Option<String>,
    /// Study only the room that has this id
    #[arg(long, value_name = "ID")]
    pub room: Option<String>,
    /// Also give the factor at each of {"points": [[x, y, z], ...]}, which face up
    #[arg(long, value_name = "FILE")]
    pub points: Option<PathBuf>,
    /// Draw the figures on the plans
    #[arg(short, long, value_name = "FILE.svg|FILE.pdf", value_parser = path_with_extension(&["svg", "pdf"]))]
    pub output: Option<PathBuf>,
    /// The share of light that each pane of glass passes [default: the layout's, or what the file's alpha leaves]
    #[arg(long, value_name = "SHARE", value_parser = within(0.0, 1.0))]
    pub transmittance: Option<f64>,
    #[command(flatten)]
    pub sheets: SheetArguments,
    #[command(flatten)]
    pub sun: SunArguments,
}

#[derive(Args)]
pub struct QuantitiesArguments {
    #[command(flatten)]
    pub scene: SceneArguments,
    /// Also write them for a spreadsheet
    #[arg(short, long, value_name = "FILE.csv", value_parser = path_with_extension(&["csv"]))]
    pub output: Option<PathBuf>,
    /// The spreadsheet's units. What is printed is in metres
    #[arg(long, value_enum, default_value = "metric")]
    pub units: UnitSystem,
}

#[derive(Args)]
pub struct CompareArguments {
    /// The earlier revision
    pub old: PathBuf,
    /// The later one
    pub new: PathBuf,
    /// Also compare each room's daylight factor
    #[arg(long)]
    pub daylight: bool,
    /// Also write the changes as a report, or as one BCF topic for each
    #[arg(short, long, value_name = "FILE.pdf|FILE.bcf", value_parser = path_with_extension(&["pdf", "bcf", "bcfzip"]))]
    pub output: Option<PathBuf>,
    /// How lengths are written in the details
    #[arg(long, value_enum, default_value = "metric")]
    pub units: UnitSystem,
}

#[derive(Args)]
pub struct NotesArguments {
    #[command(flatten)]
    pub scene: SceneArguments,
    /// First merge this BCF file into the layout, which is made if need be
    #[arg(long, value_name = "FILE.bcf", conflicts_with = "fresh")]
    pub read: Option<PathBuf>,
    /// Write them all as BCF 2.1, or as a report with the layout's changes
    #[arg(short, long, value_name = "FILE.bcf|FILE.pdf", value_parser = path_with_extension(&["bcf", "bcfzip", "pdf"]))]
    pub output: Option<PathBuf>,
    /// How a report's lengths are written
    #[arg(long, value_enum, default_value = "metric")]
    pub units: UnitSystem,
    #[command(flatten)]
    pub drawing: DrawingArguments,
}

#[derive(Args)]
pub struct TourArguments {
    #[command(flatten)]
    pub scene: SceneArguments,
    #[arg(short, long, value_name = "FILE.html", value_parser = path_with_extension(&["html", "htm"]))]
    pub output: PathBuf,
    /// The page's title [default: the layout's, or the project's name in the model]
    #[arg(long)]
    pub title: Option<String>,
    /// A picture for the page's corner [default: the layout's]
    #[arg(long, value_name = "FILE")]
    pub logo: Option<PathBuf>,
    /// Put in every note [default: those that the layout has chosen, which at first is none]
    #[arg(long)]
    pub notes: bool,
    /// Leave out the alternative of this name. It may be repeated
    #[arg(long, value_name = "NAME")]
    pub leave_out: Vec<String>,
    /// Take in only the storey of this name. With two, the storeys between them go in too
    #[arg(long, value_name = "NAME")]
    pub storey: Vec<String>,
    /// Add an evening light
    #[arg(long, conflicts_with_all = ["panoramas", "face", "photo"])]
    pub evening: bool,
    /// Give linked panoramas, one in each room and at each viewpoint
    #[arg(long)]
    pub panoramas: bool,
    /// Give panoramas, from six faces of this side [default: 512 to 1280, by how many there are]
    #[arg(long, value_name = "PIXELS", value_parser = clap::value_parser!(u32).range(16..=4096))]
    pub face: Option<u32>,
    /// Give panoramas, and path trace them
    #[arg(long)]
    pub photo: bool,
    /// How the tape's lengths are written
    #[arg(long, value_enum, default_value = "metric")]
    pub units: UnitSystem,
    #[command(flatten)]
    pub drawing: DrawingArguments,
}
