//! Sums of money, as people type and read them. They are in no particular currency.

use anyhow::{Context, Result, ensure};
use num_format::{Locale, ToFormattedString};

/// Reads a price such as `45`, `£1,250.50` or `1.250,50 €`. A blank is no price.
pub fn read(typed: &str) -> Result<Option<f64>> {
    if typed.trim().is_empty() {
        return Ok(None);
    }
    let refusal = || format!("{typed:?} is no price. Type one such as 45 or 12.50");
    let digits = typed.trim_start_matches(|own: char| !own.is_ascii_digit() && !".,-".contains(own));
    let digits = digits.trim_end_matches(|own: char| !own.is_ascii_digit());
    ensure!(digits.chars().all(|own| own.is_ascii_digit() || ".,' \u{a0}\u{202f}".contains(own)), refusal());
    // Three digits after the last mark are thousands, unless nothing comes before it.
    let (whole, fraction) = digits
        .rsplit_once(['.', ','])
        .filter(|(whole, fraction)| fraction.len() != 3 || whole.trim_start_matches('0').is_empty())
        .unwrap_or((digits, ""));
    let whole = String::from_iter(whole.chars().filter(char::is_ascii_digit));
    format!("{whole}.{fraction}").parse().map(Some).with_context(refusal)
}

pub fn text(sum: f64) -> String {
    let cents = (sum * 100.0).round() as u64;
    format!("{}.{:02}", (cents / 100).to_formatted_string(&Locale::en), cents % 100)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_price_is_read_as_any_country_writes_it() {
        for typed in ["1250.5", "£1,250.50", "1.250,50 €", "CHF 1'250.50", "1 250,5"] {
            assert_eq!(read(typed).unwrap(), Some(1250.5), "{typed}");
        }
        assert_eq!(["1.250", "0.125", " "].map(|own| read(own).unwrap()), [Some(1250.0), Some(0.125), None]);
        assert!(["-3", "cheap", "2x3"].iter().all(|own| read(own).is_err()));
        assert_eq!(text(1_234_567.891), "1,234,567.89");
    }
}
