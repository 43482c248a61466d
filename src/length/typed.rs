//! Reads a length as people type it, such as `2.4`, `2,4 m`, `1 200 mm` or `7' 10 1/2"`.

use std::ops::RangeInclusive;

use anyhow::{Context, Result, bail};

use super::{METRES_PER_INCH, UnitSystem};

const MILLIMETRE: f64 = 0.001;
const CENTIMETRE: f64 = 0.01;
/// A bare whole number that is too large to be metres is taken for millimetres, as on a drawing, if it is at least
/// this. A smaller one might as well be centimetres.
const FEWEST_BARE_MILLIMETRES: f64 = 100.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TypedLength {
    pub metres: f64,
    /// The text had no unit, and was read in millimetres. The user should be told.
    pub is_unit_assumed: bool,
}

/// Reads a length for a field that takes this range of metres. A bare number is in metres or in inches. The error
/// says how the text was read.
pub fn read(text: &str, system: UnitSystem, range: &RangeInclusive<f64>) -> Result<TypedLength> {
    let plain = plain_characters(text);
    let bare_unit = if system == UnitSystem::Metric { 1.0 } else { METRES_PER_INCH };
    let metres = parse(&plain, bare_unit)
        .with_context(|| format!("{text:?} is no length. Type one such as 1.2 m, 450 mm or 3' 6\""))?;
    if range.contains(&metres) {
        return Ok(TypedLength { metres, is_unit_assumed: false });
    }
    let is_bare = system == UnitSystem::Metric && plain.chars().all(is_numeral);
    let is_whole = metres.fract() == 0.0 && metres.abs() >= FEWEST_BARE_MILLIMETRES;
    if is_bare && is_whole && range.contains(&(metres * MILLIMETRE)) {
        return Ok(TypedLength { metres: metres * MILLIMETRE, is_unit_assumed: true });
    }
    let [read, least, most] = [metres, *range.start(), *range.end()].map(|end| system.signed_length(end));
    bail!("{text:?} was read as {read}, and this must be from {least} to {most}")
}

/// Gives full-width digits, unusual spaces and dashes their ASCII forms, in lower case.
fn plain_characters(text: &str) -> String {
    let plain = |c: char| match c {
        '！'..='～' => char::from_u32(u32::from(c) - 0xfee0).unwrap_or(c),
        '−' | '–' => '-',
        _ if c.is_whitespace() => ' ',
        _ => c,
    };
    let text = String::from_iter(text.trim().chars().map(plain)).to_lowercase();
    // The Swiss part thousands with an apostrophe.
    if text.ends_with("mm") { text.replace(['\'', '’'], "") } else { text }
}

fn is_numeral(c: char) -> bool {
    c.is_ascii_digit() || " .,/-+".contains(c)
}

fn parse(text: &str, mut bare_unit: f64) -> Option<f64> {
    let (sign, mut rest) = text.strip_prefix('-').map_or((1.0, text), |rest| (-1.0, rest));
    let mut metres = None;
    while !rest.is_empty() {
        let (number, after) = rest.split_at(rest.find(|c| !is_numeral(c)).unwrap_or(rest.len()));
        let (unit, after) = after.split_at(after.find(is_numeral).unwrap_or(after.len()));
        let unit = match unit {
            "" if bare_unit == CENTIMETRE && number.len() == 3 => MILLIMETRE,
            "" => bare_unit,
            "mm" => MILLIMETRE,
            "cm" => CENTIMETRE,
            "m" => 1.0,
            "in" | "inch" | "inches" | "\"" | "''" | "″" | "”" => METRES_PER_INCH,
            "ft" | "foot" | "feet" | "'" | "′" | "’" => 12.0 * METRES_PER_INCH,
            _ => return None,
        };
        // A last number may go without its unit, as in 1 m 20 and 5' 10.
        bare_unit = if unit == 1.0 { CENTIMETRE } else { METRES_PER_INCH };
        *metres.get_or_insert(0.0) += mixed_number(number, unit)? * unit;
        rest = after.trim_start();
    }
    metres.map(|metres| sign * metres).filter(|metres| metres.is_finite())
}

/// A number, a fraction, or one of each. Builders join the two with a hyphen too.
fn mixed_number(text: &str, unit: f64) -> Option<f64> {
    let text = text.trim_matches([' ', '-']);
    let Some((above, below)) = text.split_once('/') else { return grouped_number(text, unit) };
    let (whole, above) = above.rsplit_once([' ', '-']).unwrap_or(("0", above));
    Some(whole.trim().parse::<f64>().ok()? + above.parse::<f64>().ok()? / below.parse::<f64>().ok()?)
}

/// A number whose decimal mark is a point or a comma, and whose thousands may be parted by the other or by spaces.
fn grouped_number(text: &str, unit: f64) -> Option<f64> {
    let (whole, decimals) =
        match text.rfind(['.', ',']).map(|at| (&text[..at], &text[at..=at], &text[at + 1..])) {
            Some((whole, mark, decimals)) if !whole.contains(mark) => {
                // Nobody gives a thousandth of a millimetre, and feet and inches take no decimal comma.
                let parts_thousands = unit <= CENTIMETRE || (mark == "," && unit != 1.0);
                let is_group = decimals.len() == 3
                    && (1..=3).contains(&whole.len())
                    && whole.chars().all(|digit| digit.is_ascii_digit())
                    && !whole.starts_with('0');
                if parts_thousands && is_group { (text, "") } else { (whole, decimals) }
            }
            _ => (text, ""),
        };
    let groups = Vec::from_iter(whole.split([' ', '.', ',']));
    let is_grouped_in_threes = groups[1..].iter().all(|group| group.len() == 3);
    is_grouped_in_threes.then(|| format!("{}.{decimals}", groups.concat()).parse().ok())?
}

#[cfg(test)]
mod tests {
    use super::*;

    const ANY: RangeInclusive<f64> = -1e9..=1e9;

    #[test]
    fn lengths_are_read_in_any_unit_and_any_country_and_nonsense_is_refused() {
        for (texts, metres) in [
            (&["2.4", " 2,4 M", "240cm", "+2.4", "２．４ｍ"][..], 2.4),
            (&["1,200 mm", "1.200 mm", "1 200 mm", "1\u{202f}200mm", "1'200 mm", "1.200", "1,200 m"], 1.2),
            (&["1 m 20", "1m200", "120,0 cm", "1,200.0 mm", "1.200,0 mm"], 1.2),
            (&["-1,234,500 mm", "−1 234,5 m"], -1234.5),
            (&["0.500 mm", ",5 mm"], 0.0005),
            (&["5'10"], 1.778),
            (&["7'-10 1/2\"", "7' 10-1/2 in", "94.500\""], 2.4003),
            (&["3 ft 3/4 in"], 0.93345),
        ] {
            for text in texts {
                let read = read(text, UnitSystem::Metric, &ANY).unwrap().metres;
                assert!((read - metres).abs() < 1e-9, "{text:?} gave {read}");
            }
        }
        assert_eq!(read("10", UnitSystem::Imperial, &ANY).unwrap().metres, 0.254);
        for text in ["", "m", "two", "1 2", "1/0", "3 yards", "1.2.3", "-", ".", "12,34,5 mm"] {
            assert!(read(text, UnitSystem::Metric, &ANY).is_err(), "{text:?}");
        }
        for system in [UnitSystem::Metric, UnitSystem::Imperial] {
            for metres in [-512_345.678, -0.3, 0.0, 0.0127, 1.234, 12.0] {
                let read = read(&system.signed_length(metres), system, &ANY).unwrap().metres;
                assert!((read - metres).abs() < 0.0008);
            }
        }
    }

    #[test]
    fn a_number_that_is_absurd_as_metres_is_millimetres_or_is_refused_with_its_reading() {
        let in_field = |text| read(text, UnitSystem::Metric, &(-40.0..=40.0));
        for (text, metres) in [("1 200", 1.2), ("1200", 1.2), ("-1200", -1.2)] {
            assert_eq!(in_field(text).unwrap(), TypedLength { metres, is_unit_assumed: true });
        }
        for (text, reading) in [("80", "80.000 m"), ("-1200 m", "-1200.000 m"), ("90000", "90000.000 m")] {
            let refusal = in_field(text).unwrap_err().to_string();
            assert!(refusal.contains(&format!("was read as {reading}")), "{refusal}");
        }
    }
}
