//! The flags that several commands share.

use std::path::{Path, PathBuf};

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use jiff::civil::{Date, Time};

use super::values::{date, in_range, number, scale, scene_help, size, time, within};
use crate::appearance::{Appearance, EXPOSURE_RANGE, Look, WHITE_BALANCE_RANGE};
use crate::catalogue::Source;
use crate::import::ImportOptions;
use crate::light::PartialTimeAndPlace;
use crate::model::{Site, Units};
use crate::platform::GraphicsOptions;
use crate::stills::StillOptions;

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
