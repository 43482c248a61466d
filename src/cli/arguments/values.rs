//! Reads the values of flags, and says what is wrong with a bad one.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use glam::{DVec2, DVec3};
use jiff::civil::{Date, Time};

use crate::import::model_extensions;
use crate::sim::Body;

/// A picture has at most this many pixels along either side.
const MAX_PICTURE_SIDE: u32 = 8192;
/// No survey grid goes this many metres.
const MAX_COORDINATE: f64 = 1e9;

pub fn scene_help() -> String {
    format!("`house`, `rink`, `hockey`, `blank`, or the path of a model: .{}", model_extensions().join(", ."))
}

pub fn number(text: &str) -> Result<f64, String> {
    let value = text.trim().parse::<f64>().ok().filter(|value| value.abs() <= MAX_COORDINATE);
    value
        .ok_or_else(|| format!("{text:?} is not a number between -{MAX_COORDINATE:e} and {MAX_COORDINATE:e}"))
}

pub fn within(least: f64, most: f64) -> impl Fn(&str) -> Result<f64, String> + Clone {
    move |text| {
        Some(number(text)?)
            .filter(|value| (least..=most).contains(value))
            .ok_or_else(|| format!("give {least} to {most}"))
    }
}

pub fn in_range(range: RangeInclusive<f32>) -> impl Fn(&str) -> Result<f64, String> + Clone {
    within((*range.start()).into(), (*range.end()).into())
}

pub fn time(text: &str) -> Result<Time, String> {
    let formats = ["%H:%M", "%H:%M:%S", "%H"].into_iter();
    formats
        .filter_map(|format| Time::strptime(format, text.trim()).ok())
        .next()
        .ok_or_else(|| "give a time from 00:00 to 23:59".into())
}

pub fn date(text: &str) -> Result<Date, String> {
    // 2028 is tried too, since 02-29 needs a leap year.
    let forms = ["", "2026-", "2028-"].into_iter().map(|year| format!("{year}{}", text.trim()));
    let mut dates = forms.filter_map(|text| Date::strptime("%Y-%m-%d", text).ok());
    dates
        .find(|date| (1800..=2200).contains(&date.year()))
        .ok_or_else(|| "give a date from 1800 to 2200, such as 2026-06-21 or 06-21".into())
}

pub fn point(text: &str) -> Result<DVec3, String> {
    let numbers = text.split(',').map(number).collect::<Result<Vec<_>, _>>()?;
    <[f64; 3]>::try_from(numbers).map(DVec3::from).map_err(|_| "give three numbers, such as -4,0,1.5".into())
}

pub fn place(text: &str) -> Result<DVec2, String> {
    let numbers = text.split(',').map(number).collect::<Result<Vec<_>, _>>()?;
    <[f64; 2]>::try_from(numbers).map(DVec2::from).map_err(|_| "give two numbers, such as -4,1.5".into())
}

pub fn scale(text: &str) -> Result<f64, String> {
    Some(number(text)?).filter(|&scale| scale > 0.0).ok_or_else(|| "it must be more than 0".into())
}

pub fn field_of_view(text: &str) -> Result<f32, String> {
    Some(number(text)? as f32)
        .filter(|fov| (1.0..=170.0).contains(fov))
        .ok_or_else(|| "give 1 to 170 degrees".into())
}

pub fn size(text: &str) -> Result<[u32; 2], String> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| (1..=MAX_PICTURE_SIDE).contains(side));
    let size =
        text.split_once(['x', 'X', '×']).and_then(|(width, height)| Some([side(width)?, side(height)?]));
    size.ok_or_else(|| format!("give a width and a height of 1 to {MAX_PICTURE_SIDE}, such as 1280x720"))
}

pub fn body(name: String) -> Body {
    Body::ALL.iter().copied().find(|body| body.name == name).unwrap_or(Body::STANDING)
}

pub fn path_with_extension(extensions: &'static [&str]) -> impl Fn(&str) -> Result<PathBuf, String> + Clone {
    move |text| {
        let is_known =
            extensions.iter().any(|extension| text.to_lowercase().ends_with(&format!(".{extension}")));
        is_known
            .then(|| text.into())
            .ok_or_else(|| format!("the name must end in .{}", extensions.join(" or .")))
    }
}
