//! Lengths, areas and prices as people read and type them.

pub mod money;
pub mod typed;

use serde::{Deserialize, Serialize};

const METRES_PER_INCH: f64 = 0.0254;

/// The units that lengths and areas are shown in.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum UnitSystem {
    Metric,
    Imperial,
}

/// What a quantity is counted in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Measure {
    Count,
    Length,
    Area,
}

impl Measure {
    /// Quantities are ordered to two decimals.
    pub fn rounded(quantity: f32) -> f64 {
        (f64::from(quantity) * 100.0).round() / 100.0
    }
}

impl UnitSystem {
    /// The unit's name, and its size in metres or square metres.
    pub fn unit_of(self, measure: Measure) -> (&'static str, f64) {
        match (measure, self) {
            (Measure::Count, _) => ("each", 1.0),
            (Measure::Length, Self::Metric) => ("m", 1.0),
            (Measure::Area, Self::Metric) => ("m²", 1.0),
            (Measure::Length, Self::Imperial) => ("ft", 12.0 * METRES_PER_INCH),
            (Measure::Area, Self::Imperial) => ("sq ft", (12.0 * METRES_PER_INCH).powi(2)),
        }
    }

    pub fn quantity(self, measure: Measure, quantity: f64) -> String {
        let (unit, size) = self.unit_of(measure);
        if measure == Measure::Count {
            format!("{quantity}")
        } else {
            format!("{:.2} {unit}", quantity / size)
        }
    }

    /// A thing's width, depth and height.
    pub fn size(self, sides: [f32; 3]) -> String {
        let [width, depth, height] = sides.map(|side| self.length(side));
        format!("{width} × {depth}, {height} high")
    }

    /// Formats a length to the millimetre, or to a sixteenth of an inch.
    pub fn length(self, metres: f32) -> String {
        let millimetres = (metres * 1000.0).round();
        match self {
            Self::Metric if millimetres < 1000.0 => format!("{millimetres} mm"),
            Self::Metric => format!("{:.3} m", millimetres / 1000.0),
            Self::Imperial => feet_and_inches(metres.into()),
        }
    }

    /// A room's two sides, to the centimetre or the inch.
    pub fn sides(self, [one, other]: [f32; 2]) -> String {
        let to_inch =
            |metres: f32| feet_and_inches((f64::from(metres) / METRES_PER_INCH).round() * METRES_PER_INCH);
        match self {
            Self::Metric => format!("{one:.2} × {other:.2} m"),
            Self::Imperial => format!("{} × {}", to_inch(one), to_inch(other)),
        }
    }

    /// Like [`Self::length`], for a coordinate.
    pub fn signed_length(self, metres: f64) -> String {
        match self {
            Self::Metric => format!("{:.3} m", (metres * 1000.0).round() / 1000.0 + 0.0),
            Self::Imperial => {
                format!("{}{}", if metres < -0.0008 { "-" } else { "" }, feet_and_inches(metres.abs()))
            }
        }
    }

    /// The round length, in metres, by which things are drawn and stepped.
    pub fn step(self, is_fine: bool) -> f32 {
        match (self, is_fine) {
            (Self::Metric, false) => 0.05,
            (Self::Metric, true) => 0.01,
            (_, false) => 2.0 * METRES_PER_INCH as f32,
            (_, true) => METRES_PER_INCH as f32 / 2.0,
        }
    }

    /// The longest of 1, 2, 5, 10, 20 and so on, in metres or in feet, that is no longer than this.
    pub fn round_length(self, metres: f32) -> f32 {
        let unit = if self == Self::Metric { 1.0 } else { 12.0 * METRES_PER_INCH as f32 };
        let power = unit * 10f32.powf((metres / unit).log10().floor());
        power * [5.0, 2.0].into_iter().find(|times| power * times <= metres).unwrap_or(1.0)
    }

    pub fn area(self, square_metres: f32) -> String {
        match self {
            Self::Metric => format!("{square_metres:.1} m²"),
            Self::Imperial => {
                format!("{:.0} sq ft", f64::from(square_metres) / (12.0 * METRES_PER_INCH).powi(2))
            }
        }
    }
}

fn feet_and_inches(metres: f64) -> String {
    let sixteenths = (metres / METRES_PER_INCH * 16.0).round() as u64;
    let (feet, inches, fraction) = (sixteenths / 192, sixteenths / 16 % 12, sixteenths % 16);
    let divisor = 1 << fraction.trailing_zeros().min(4);
    let inches = match (feet + inches, fraction) {
        (_, 0) => format!("{inches}\""),
        (0, _) => format!("{}/{}\"", fraction / divisor, 16 / divisor),
        _ => format!("{inches} {}/{}\"", fraction / divisor, 16 / divisor),
    };
    if feet > 0 { format!("{feet}' {inches}") } else { inches }
}

#[test]
fn lengths_round_and_carry() {
    for (metres, metric, imperial) in [
        (0.0, "0 mm", "0\""),
        (0.0127, "13 mm", "1/2\""),
        (0.7, "700 mm", "2' 3 9/16\""),
        (0.9996, "1.000 m", "3' 3 3/8\""),
        (0.3047, "305 mm", "1' 0\""),
        (12.0, "12.000 m", "39' 4 7/16\""),
    ] {
        assert_eq!(
            [UnitSystem::Metric, UnitSystem::Imperial].map(|system| system.length(metres)),
            [metric, imperial]
        );
    }
}
