//! The quantities as one table for a spreadsheet.

use anyhow::Result;
use num_format::Locale;

use super::{Bill, Quantities};
use crate::layout::{List, Price};
use crate::length::{Measure, UnitSystem};

/// Without this mark, Excel reads the file in the system's old code page.
const BYTE_ORDER_MARK: &str = "\u{feff}";
/// A spreadsheet takes a cell that begins with one of these for a formula.
const FORMULA_STARTS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];

/// Whether the user's language writes 1,5 for one and a half. Its spreadsheets then part cells with semicolons.
pub fn has_decimal_comma() -> bool {
    let name = sys_locale::get_locale().unwrap_or_default();
    let locale =
        Locale::from_name(&name).or_else(|_| Locale::from_name(name.split('-').next().unwrap_or("")));
    locale.is_ok_and(|own| own.decimal() == ",")
}

pub fn write(
    quantities: &Quantities,
    prices: &List<Price>,
    units: UnitSystem,
    has_decimal_comma: bool,
) -> Result<Vec<u8>> {
    let mut table = csv::WriterBuilder::new()
        .delimiter(if has_decimal_comma { b';' } else { b',' })
        .terminator(csv::Terminator::CRLF)
        .from_writer(Vec::from(BYTE_ORDER_MARK));
    let number = |value: Option<f64>| {
        let text = value.map_or(String::new(), |value| crate::math::rounded(value, 2).to_string());
        if has_decimal_comma { text.replace('.', ",") } else { text }
    };
    table.write_record(["Section", "Item", "Where or which", "Quantity", "Unit", "Price", "Cost"])?;
    let mut row = |[section, item, place]: [&str; 3], measure: Measure, quantity: f32, price: Option<f64>| {
        let ((unit, size), quantity) = (units.unit_of(measure), Measure::rounded(quantity));
        table.write_record([
            section.into(),
            as_text(item),
            as_text(place),
            number(Some(quantity / size)),
            unit.into(),
            number(price.map(|own| own * size)),
            number(price.map(|own| own * quantity)),
        ])
    };
    for room in &quantities.rooms {
        for (item, measure, quantity) in [
            ("Floor", Measure::Area, room.floor_area),
            ("Walls, less openings", Measure::Area, room.wall_area),
            ("Perimeter", Measure::Length, room.perimeter),
            ("Skirting", Measure::Length, room.skirting),
        ] {
            row(["Rooms", item, &room.title], measure, quantity, None)?;
        }
    }
    let bill = Bill::of(quantities, units);
    for item in &bill.0 {
        for (place, quantity) in &item.shares {
            row([item.trade.title(), &item.title(), place], item.measure, *quantity, item.price(prices))?;
        }
    }
    table.write_record(["Total", "", "", "", "", "", &number(Some(bill.total(prices)))])?;
    Ok(table.into_inner()?)
}

fn as_text(text: &str) -> String {
    // Whichever mark a spreadsheet parts cells at, no cell may then begin like a formula.
    let mut is_start = true;
    let guarded = text.chars().flat_map(|letter| {
        let guard = (is_start && FORMULA_STARTS.contains(&letter)).then_some('\'');
        is_start = ",;\t\r\n".contains(letter) || (is_start && (letter.is_whitespace() || letter == '"'));
        guard.into_iter().chain([letter])
    });
    guarded.collect()
}
