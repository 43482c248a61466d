//! The command line.

mod outputs;
mod shared;
mod values;

use std::net::{Ipv4Addr, SocketAddr};
use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};
use glam::DVec3;

pub use self::outputs::*;
pub use self::shared::*;
use self::values::{field_of_view, number, path_with_extension, point, scene_help, size, within};
use crate::meeting::{RelayAddress, USUAL_RELAY_PORT};
use crate::render::MAX_FIXED_SCALE;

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
    /// Find a way from the start to the middle of each room, and walk it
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
