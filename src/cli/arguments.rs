//! The command line.

use std::net::{Ipv4Addr, SocketAddr};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand, ValueEnum};
use glam::{DVec2, DVec3};
use jiff::civil::{Date, Time};

use crate::appearance::{Appearance, EXPOSURE_RANGE, Look, WHITE_BALANCE_RANGE};
use crate::catalogue::Source;
use crate::import::{ImportOptions, model_extensions};
use crate::length::UnitSystem;
use crate::light::PartialTimeAndPlace;
use crate::meeting::{RelayAddress, USUAL_RELAY_PORT};
use crate::model::{Site, Units};
use crate::outputs::drawings::Paper;
use crate::platform::GraphicsOptions;
use crate::render::MAX_FIXED_SCALE;
use crate::sim::Body;
use crate::stills::StillOptions;

/// In pixels, along either side.
const MAX_PICTURE_SIDE: u32 = 8192;
/// In metres. No survey grid goes this far.
const MAX_COORDINATE: f64 = 1e9;

/// Walk a building at true scale, at a desk or in a VR headset, and pick up what is in it.
#[derive(Parser)]
#[command(name = "roomwalk", version, args_conflicts_with_subcommands = true)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Option<CliCommand>,
    #[command(flatten)]
    pub window: WindowArguments,
}

#[derive(Subcommand)]
pub enum CliCommand {
    /// Join a meeting that someone is hosting
    Join(JoinArguments),
    /// Pass on the packets of meetings whose people cannot reach each other
    Relay(RelayArguments),
    /// Save one picture of a scene
    Shot(ShotArguments),
    /// Say what was understood of a scene
    Info(InfoArguments),
    /// List a scene's storeys and elements, as JSON
    Elements(SceneArguments),
    /// Walk a route with a player's inputs, and say how far it got
    Walk(WalkArguments),
    /// Time the renderer along a camera path
    Bench(BenchArguments),
    /// Change the building: remove, push and add walls, doors and windows
    Edit(EditArguments),
    /// Furnish, finish and light each room, in the layout
    Stage(StageArguments),
    /// Write the scene, as its layout has it, to a GLB or an IFC file, or its changes as BCF
    Export(ExportArguments),
    /// Draw each storey to scale, and say how much floor a body can reach
    Plan(PlanArguments),
    /// Measure the rooms and their finishes, and count the furniture, doors, windows and building work
    Quantities(QuantitiesArguments),
    /// List what differs between two revisions of a model, and what that does to its rooms
    Compare(CompareArguments),
    /// Draw two sections and four elevations to scale, or one section where you say
    Section(SectionArguments),
    /// Work out each room's daylight factor and hours of sun
    Daylight(DaylightArguments),
    /// List a layout's notes, read them from BCF, or write them as BCF or as a report
    Notes(NotesArguments),
    /// Write one web page in which the building is walked, with no network
    Tour(TourArguments),
    /// Check Vulkan, the display and OpenXR
    Doctor(DoctorArguments),
}

#[derive(Args)]
pub struct WindowArguments {
    #[arg(help = format!("{} [default: house]", scene_help()))]
    pub scene: Option<PathBuf>,
    /// Where the feet start
    #[arg(long, value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true)]
    pub at: Option<DVec3>,
    /// Which way to face: 0 looks along -Z, and 90 along -X
    #[arg(long, value_name = "DEG", value_parser = number, allow_hyphen_values = true)]
    pub facing: Option<f64>,
    /// Host a meeting, and print its invitation
    #[arg(long)]
    pub host: bool,
    /// Write the invitation to this file too
    #[arg(long, value_name = "FILE", requires = "host")]
    pub invitation: Option<PathBuf>,
    /// The UDP address that guests reach [default: any free port, on every network]
    #[arg(long, value_name = "ADDRESS:PORT", requires = "host")]
    pub listen: Option<SocketAddr>,
    /// A relay for guests on other networks, such as udp://relay.example.org:4747
    #[arg(long, value_name = "URL", requires = "host")]
    pub relay: Option<RelayAddress>,
    #[command(flatten)]
    pub person: PersonArguments,
    #[command(flatten)]
    pub import: ImportArguments,
}

/// What is the same for whoever opens a window, on their own or in a meeting.
#[derive(Args)]
pub struct PersonArguments {
    /// Start in the headset
    #[arg(long)]
    pub vr: bool,
    /// What you are called in meetings and notes [default: the setting, or your account's name]
    #[arg(long)]
    pub name: Option<String>,
    /// Write one JSON line for each frame
    #[arg(long, value_name = "FILE")]
    pub trace: Option<PathBuf>,
    /// Draw at this share of full size [default: the most that keeps the frame rate]
    #[arg(long, value_name = "SHARE", value_parser = within(0.25, MAX_FIXED_SCALE.into()))]
    pub render_scale: Option<f64>,
    #[command(flatten)]
    pub drawing: DrawingArguments,
}

#[derive(Args)]
pub struct JoinArguments {
    /// The line of text that the host has sent you
    pub invitation: String,
    #[command(flatten)]
    pub person: PersonArguments,
}

#[derive(Args)]
pub struct RelayArguments {
    /// The UDP address to serve on
    #[arg(long, value_name = "ADDRESS:PORT", default_value_t = (Ipv4Addr::UNSPECIFIED, USUAL_RELAY_PORT).into())]
    pub listen: SocketAddr,
}

#[derive(Args)]
pub struct ShotArguments {
    #[command(flatten)]
    pub scene: SceneArguments,
    /// A .png as the window shows it, or a .hdr of linear radiance
    #[arg(short, long, value_name = "FILE", value_parser = path_with_extension(&["png", "hdr"]))]
    pub output: PathBuf,
    /// Where the camera is [default: the view that the window opens on]
    #[arg(long, value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true, requires = "target")]
    pub eye: Option<DVec3>,
    /// What the camera looks at
    #[arg(long, value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true, requires = "eye")]
    pub target: Option<DVec3>,
    /// One of the layout's viewpoints, with its hour, its look and its lens
    #[arg(long, value_name = "NAME", conflicts_with = "eye")]
    pub viewpoint: Option<String>,
    /// Path trace it. That needs no GPU
    #[arg(long)]
    pub photo: bool,
    /// Keep verticals vertical
    #[arg(long, conflicts_with = "panorama")]
    pub upright: bool,
    /// The vertical field of view [default: 60]
    #[arg(long, value_name = "DEG", value_parser = field_of_view)]
    pub fov: Option<f32>,
    /// The picture's size in pixels [default: 1280x720, or 4096x2048 for a panorama]
    #[arg(long, value_name = "WxH", value_parser = size)]
    pub size: Option<[u32; 2]>,
    /// Look all round: a level, equirectangular 360° picture, with the target in its middle
    #[arg(long)]
    pub panorama: bool,
    #[arg(long, value_enum, default_value = "morning")]
    pub sky: Sky,
    #[command(flatten)]
    pub drawing: DrawingArguments,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Sky {
    /// The sun and sky of a fine day, at mid-morning unless --time says otherwise
    Morning,
    /// White radiance 1 from every direction, and no sun
    Uniform,
    /// The CIE overcast sky, which daylight factors are reckoned under
    Overcast,
}

#[derive(Args)]
pub struct InfoArguments {
    #[command(flatten)]
    pub scene: SceneArguments,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub struct DoctorArguments {
    /// Also run a short self-test, and write what it finds to this JSON file
    #[arg(long, value_name = "FILE")]
    pub report: Option<PathBuf>,
    /// Test the GPU that has this in its name
    #[arg(long, value_name = "NAME")]
    pub gpu: Option<String>,
}

#[derive(Args)]
pub struct WalkArguments {
    #[command(flatten)]
    pub scene: SceneArguments,
    /// {"points": [[x, y, z], ...]} [default: the house's own tour]
    #[arg(long, value_name = "FILE")]
    pub route: Option<PathBuf>,
    /// Find a way from the start to each room that has a door, and walk it
    #[arg(long, conflicts_with = "route")]
    pub rooms: bool,
    /// Save a picture at each point, or in each room
    #[arg(long, value_name = "DIR")]
    pub shots: Option<PathBuf>,
    #[command(flatten)]
    pub picture: PictureArguments,
    #[command(flatten)]
    pub drawing: DrawingArguments,
}

#[derive(Args)]
pub struct BenchArguments {
    #[command(flatten)]
    pub scene: SceneArguments,
    /// {"fov_y_degrees": 60, "views": [{"eye": [x, y, z], "target": [x, y, z]}, ...]}
    /// [default: every room of the house, or a turn on the spot]
    #[arg(long, value_name = "FILE")]
    pub path: Option<PathBuf>,
    /// Walk this route with something in hand, and time each frame of that. `tour` is the house's own
    #[arg(long, value_name = "FILE", conflicts_with = "path")]
    pub route: Option<PathBuf>,
    /// Push, open up and remove the walls near the start, and time how the building and its light follow
    #[arg(long, conflicts_with_all = ["path", "route"])]
    pub building: bool,
    /// Measure the live picture against a photo of each view, by cause. The photos are kept in this folder, and used again
    #[arg(long, value_name = "DIR", conflicts_with_all = ["route", "building"])]
    pub truth: Option<PathBuf>,
    /// The sky for --truth
    #[arg(long, value_enum, default_value = "morning", requires = "truth")]
    pub sky: Sky,
    /// Draw everything, to compare pictures and times
    #[arg(long)]
    pub no_culling: bool,
    /// Draw two views 64 mm apart, each of the full size
    #[arg(long)]
    pub stereo: bool,
    /// Save a picture of each view, after the timing
    #[arg(long, value_name = "DIR")]
    pub shots: Option<PathBuf>,
    #[command(flatten)]
    pub picture: PictureArguments,
    #[command(flatten)]
    pub drawing: DrawingArguments,
}

#[derive(Args)]
pub struct ExportArguments {
    #[command(flatten)]
    pub scene: SceneArguments,
    #[arg(short, long, value_name = "FILE.glb|FILE.ifc|FILE.bcf", value_parser = path_with_extension(&["glb", "ifc", "bcf"]))]
    pub output: PathBuf,
}

#[derive(Args)]
pub struct EditArguments {
    #[command(flatten)]
    pub scene: SceneArguments,
    /// A JSON list of edits
    #[arg(value_name = "EDITS.json")]
    pub edits: PathBuf,
}

#[derive(Args)]
pub struct StageArguments {
    #[command(flatten)]
    pub scene: SceneArguments,
    #[arg(long, value_enum, default_value_t, value_name = "NAME", ignore_case = true)]
    pub style: crate::layout::Style,
    /// Another seed gives another arrangement
    #[arg(long, default_value_t = 0, value_name = "N")]
    pub seed: u64,
    /// Stage only the room with this id
    #[arg(long, value_name = "ID")]
    pub room: Option<String>,
    /// Keep a wheelchair's clearances too
    #[arg(long)]
    pub wheelchair: bool,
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

#[derive(Args)]
pub struct SceneArguments {
    #[arg(help = scene_help())]
    scene: PathBuf,
    #[command(flatten)]
    import: ImportArguments,
}

impl SceneArguments {
    pub fn source(&self) -> Source {
        self.import.source(&self.scene)
    }
}

#[derive(Args)]
pub struct ImportArguments {
    /// The file's unit [default: worked out from its rooms, doors and stairs]
    #[arg(long, conflicts_with = "scale", value_parser = PossibleValuesParser::new(Units::NAMED.map(|(name, _)| name)))]
    unit: Option<String>,
    /// The file's unit, in metres
    #[arg(long, value_name = "METRES_PER_UNIT", value_parser = scale, allow_hyphen_values = true)]
    scale: Option<f64>,
    /// The file's up axis [default: worked out from its floors]
    #[arg(long, value_parser = ["y", "z"], ignore_case = true)]
    up: Option<String>,
    /// Show what an IFC file marks to be demolished
    #[arg(long)]
    demolished: bool,
    /// The file that holds how it is arranged. The window makes one that is missing [default: the window's own]
    #[arg(long, value_name = "FILE")]
    layout: Option<PathBuf>,
    /// Use the model as authored. In the window, what the layout holds is kept as another alternative
    #[arg(long)]
    fresh: bool,
    /// Show the layout's alternative of this name [default: the one that was last shown]
    #[arg(long, value_name = "NAME", conflicts_with = "fresh")]
    alternative: Option<String>,
    /// Another model of the same building, such as another trade's, at its own coordinates. It may be repeated
    #[arg(long, value_name = "FILE")]
    with: Vec<PathBuf>,
    /// Let the model read files under this folder too, and not only under its own
    #[arg(long, value_name = "FOLDER")]
    allow: Vec<PathBuf>,
    /// The rink's cars: `classic`, `duck`, or a .glb or .gltf file whose front is +Z
    #[arg(long, value_name = "FILE", default_value = "classic")]
    car: PathBuf,
}

impl ImportArguments {
    pub fn source(&self, scene: &Path) -> Source {
        let mut source = Source::new(scene, self.options()).with_car(&self.car);
        (source.layout, source.with) = (self.layout.clone(), self.with.clone());
        (source.is_fresh, source.alternative) = (self.fresh, self.alternative.clone());
        source
    }

    fn options(&self) -> ImportOptions {
        let named = Units::NAMED.into_iter().find(|(name, _)| Some(*name) == self.unit.as_deref());
        ImportOptions {
            metres_per_unit: self.scale.or(named.map(|(_, metres)| metres)),
            shows_demolished: self.demolished,
            z_up: self.up.as_ref().map(|axis| axis.eq_ignore_ascii_case("z")),
            allowed_folders: self.allow.clone(),
            ..ImportOptions::default()
        }
    }
}

#[derive(Args)]
pub struct DrawingArguments {
    /// Samples for each pixel [default: 4, or 1 for frames on a software driver]
    #[arg(long, value_parser = PossibleValuesParser::new(["1", "4"]).try_map(|samples| samples.parse::<u32>()))]
    msaa: Option<u32>,
    /// Use the GPU with this in its name [default: a discrete one]
    #[arg(long, value_name = "NAME")]
    gpu: Option<String>,
    #[arg(long, value_enum, default_value = "real", help_heading = "Look")]
    look: Look,
    /// Brighter or darker than the eye would adapt to
    #[arg(long, value_name = "STOPS", default_value = "0", value_parser = in_range(EXPOSURE_RANGE), allow_hyphen_values = true, help_heading = "Look")]
    exposure: f64,
    /// The colour temperature of the light that is shown as white [default: the eye adapts]
    #[arg(long, value_name = "KELVINS", value_parser = in_range(WHITE_BALANCE_RANGE), help_heading = "Look")]
    white_balance: Option<f64>,
    /// Draw an IFC file's brick, timber and the like in plain colours
    #[arg(long, help_heading = "Look")]
    no_surfaces: bool,
    #[command(flatten)]
    pub sun: SunArguments,
}

#[derive(Args)]
pub struct SunArguments {
    /// The time of day [default: 09:50]
    #[arg(long, value_name = "HH:MM", value_parser = time, help_heading = "Sun")]
    time: Option<Time>,
    /// The date, with or without its year [default: 2026-03-20]
    #[arg(long, value_name = "[YYYY-]MM-DD", value_parser = date, help_heading = "Sun")]
    date: Option<Date>,
    /// Negative in the south [default: the model's, or 45]
    #[arg(long, value_name = "DEG", value_parser = within(-90.0, 90.0), allow_hyphen_values = true, help_heading = "Sun")]
    latitude: Option<f64>,
    /// Which way north lies: 0 along -Z, and 90 along -X [default: the model's, or 0]
    #[arg(long, value_name = "DEG", value_parser = number, allow_hyphen_values = true, help_heading = "Sun")]
    north: Option<f64>,
    /// Negative in the west [default: the model's, or 0]
    #[arg(long, value_name = "DEG", value_parser = within(-180.0, 180.0), allow_hyphen_values = true, help_heading = "Sun")]
    longitude: Option<f64>,
    /// How far the clock is ahead of UTC [default: the clock keeps the place's own mean time]
    #[arg(long, value_name = "HOURS", value_parser = within(-14.0, 14.0), allow_hyphen_values = true, requires = "longitude", help_heading = "Sun")]
    utc_offset: Option<f64>,
}

impl DrawingArguments {
    pub fn options(&self) -> GraphicsOptions {
        GraphicsOptions { gpu: self.gpu.clone(), samples: self.msaa, render_scale: None }
    }

    pub fn appearance(&self) -> Appearance {
        Appearance {
            look: self.look,
            exposure: self.exposure as f32,
            white_balance: self.white_balance.map(|kelvins| kelvins as f32),
            has_patterns: !self.no_surfaces,
        }
    }

    pub fn stills(&self) -> StillOptions {
        StillOptions { graphics: self.options(), sun: self.sun.stated(), appearance: self.appearance() }
    }
}

impl SunArguments {
    pub fn stated(&self) -> PartialTimeAndPlace {
        let &Self { date, time, latitude, longitude, north, utc_offset } = self;
        PartialTimeAndPlace { date, time, site: Site { latitude, longitude, north }, utc_offset }
    }
}

#[derive(Args)]
pub struct PictureArguments {
    /// The picture's size in pixels
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = size)]
    pub size: [u32; 2],
}

fn scene_help() -> String {
    format!("`house`, `rink`, `hockey`, `blank`, or the path of a model: .{}", model_extensions().join(", ."))
}

fn number(text: &str) -> Result<f64, String> {
    let value = text.trim().parse::<f64>().ok().filter(|value| value.abs() <= MAX_COORDINATE);
    value
        .ok_or_else(|| format!("{text:?} is not a number between -{MAX_COORDINATE:e} and {MAX_COORDINATE:e}"))
}

fn within(least: f64, most: f64) -> impl Fn(&str) -> Result<f64, String> + Clone {
    move |text| {
        Some(number(text)?)
            .filter(|value| (least..=most).contains(value))
            .ok_or_else(|| format!("give {least} to {most}"))
    }
}

fn in_range(range: RangeInclusive<f32>) -> impl Fn(&str) -> Result<f64, String> + Clone {
    within((*range.start()).into(), (*range.end()).into())
}

fn time(text: &str) -> Result<Time, String> {
    let formats = ["%H:%M", "%H:%M:%S", "%H"].into_iter();
    formats
        .filter_map(|format| Time::strptime(format, text.trim()).ok())
        .next()
        .ok_or_else(|| "give a time from 00:00 to 23:59".into())
}

fn date(text: &str) -> Result<Date, String> {
    // 2028 is tried too, since 02-29 needs a leap year.
    let forms = ["", "2026-", "2028-"].into_iter().map(|year| format!("{year}{}", text.trim()));
    let mut dates = forms.filter_map(|text| Date::strptime("%Y-%m-%d", text).ok());
    dates
        .find(|date| (1800..=2200).contains(&date.year()))
        .ok_or_else(|| "give a date from 1800 to 2200, such as 2026-06-21 or 06-21".into())
}

fn point(text: &str) -> Result<DVec3, String> {
    let numbers = text.split(',').map(number).collect::<Result<Vec<_>, _>>()?;
    <[f64; 3]>::try_from(numbers).map(DVec3::from).map_err(|_| "give three numbers, such as -4,0,1.5".into())
}

fn place(text: &str) -> Result<DVec2, String> {
    let numbers = text.split(',').map(number).collect::<Result<Vec<_>, _>>()?;
    <[f64; 2]>::try_from(numbers).map(DVec2::from).map_err(|_| "give two numbers, such as -4,1.5".into())
}

fn scale(text: &str) -> Result<f64, String> {
    Some(number(text)?).filter(|&scale| scale > 0.0).ok_or_else(|| "it must be more than 0".into())
}

fn field_of_view(text: &str) -> Result<f32, String> {
    Some(number(text)? as f32)
        .filter(|fov| (1.0..=170.0).contains(fov))
        .ok_or_else(|| "give 1 to 170 degrees".into())
}

fn size(text: &str) -> Result<[u32; 2], String> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| (1..=MAX_PICTURE_SIDE).contains(side));
    let size =
        text.split_once(['x', 'X', '×']).and_then(|(width, height)| Some([side(width)?, side(height)?]));
    size.ok_or_else(|| format!("give a width and a height of 1 to {MAX_PICTURE_SIDE}, such as 1280x720"))
}

fn body(name: String) -> Body {
    Body::ALL.iter().copied().find(|body| body.name == name).unwrap_or(Body::STANDING)
}

fn path_with_extension(extensions: &'static [&str]) -> impl Fn(&str) -> Result<PathBuf, String> + Clone {
    move |text| {
        let is_known =
            extensions.iter().any(|extension| text.to_lowercase().ends_with(&format!(".{extension}")));
        is_known
            .then(|| text.into())
            .ok_or_else(|| format!("the name must end in .{}", extensions.join(" or .")))
    }
}
