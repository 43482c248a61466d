//! Lengths as people read them.

use serde::{Deserialize, Serialize};

/// In metres.
const METRES_PER_INCH: f64 = 0.0254;

/// The units that lengths and areas are shown in.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum UnitSystem {
    Metric,
    Imperial,
}

impl UnitSystem {
    /// Formats a length to the millimetre, or to a sixteenth of an inch.
    pub fn length(self, metres: f32) -> String {
        let millimetres = (metres * 1000.0).round();
        match self {
            Self::Metric if millimetres < 1000.0 => format!("{millimetres} mm"),
            Self::Metric => format!("{:.3} m", millimetres / 1000.0),
            Self::Imperial => feet_and_inches(metres.into()),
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

    /// Reads a typed length, such as `2.4`, `2,4 m`, `240 cm` or `7' 10 1/2"`, into metres. A bare number is in metres
    /// or in inches.
    pub fn parse(self, text: &str) -> Option<f64> {
        let text = text.trim().to_lowercase().replace(',', ".").replace('−', "-");
        let (sign, mut rest) = text.strip_prefix('-').map_or((1.0, &*text), |rest| (-1.0, rest));
        let (mut metres, mut bare_unit) = (None, if self == Self::Metric { 1.0 } else { METRES_PER_INCH });
        while !rest.is_empty() {
            let is_numeral = |c: char| c.is_ascii_digit() || " ./-".contains(c);
            let (number, after) = rest.split_at(rest.find(|c| !is_numeral(c)).unwrap_or(rest.len()));
            let (unit, after) = after.split_at(after.find(is_numeral).unwrap_or(after.len()));
            let unit = match unit {
                "" => bare_unit,
                "mm" => 0.001,
                "cm" => 0.01,
                "m" => 1.0,
                "in" | "inch" | "inches" | "\"" | "''" | "″" | "”" => METRES_PER_INCH,
                "ft" | "foot" | "feet" | "'" | "′" | "’" => 12.0 * METRES_PER_INCH,
                _ => return None,
            };
            // As in 1 m 20, and 5' 10.
            bare_unit = if unit == 1.0 { 0.01 } else { METRES_PER_INCH };
            *metres.get_or_insert(0.0) += mixed_number(number)? * unit;
            rest = after.trim_start();
        }
        metres.map(|metres| sign * metres).filter(|metres| metres.is_finite())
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

/// A number, a fraction, or one of each. Builders join them with a hyphen too.
fn mixed_number(text: &str) -> Option<f64> {
    let fraction = |text: &str| {
        let (above, below) = text.split_once('/')?;
        Some(above.parse::<f64>().ok()? / below.parse::<f64>().ok()?)
    };
    match Vec::from_iter(text.split([' ', '-']).filter(|word| !word.is_empty()))[..] {
        [one] => one.parse().ok().or_else(|| fraction(one)),
        [whole, part] => Some(whole.parse::<f64>().ok()? + fraction(part)?),
        _ => None,
    }
}

#[test]
fn typed_lengths_are_read_in_any_unit_and_nonsense_is_refused() {
    for (text, metres) in [
        ("2.4", 2.4),
        (" 2,4 M", 2.4),
        ("-240cm", -2.4),
        ("1 m 20", 1.2),
        ("700 mm", 0.7),
        ("5'10", 1.778),
        ("7'-10 1/2\"", 2.4003),
        ("3 ft 3/4 in", 0.93345),
    ] {
        let read = UnitSystem::Metric.parse(text);
        assert!(read.is_some_and(|read| (read - metres).abs() < 1e-9), "{text:?} gave {read:?}");
    }
    assert_eq!(UnitSystem::Imperial.parse("10"), Some(0.254));
    for text in ["", "m", "two", "1 2", "1/0", "3 yards", "1.2.3", "-"] {
        assert_eq!(UnitSystem::Metric.parse(text), None, "{text:?}");
    }
    for system in [UnitSystem::Metric, UnitSystem::Imperial] {
        for metres in [-512_345.678, -0.3, 0.0, 0.0127, 12.0] {
            assert!((system.parse(&system.signed_length(metres)).unwrap() - metres).abs() < 0.0008);
        }
    }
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
