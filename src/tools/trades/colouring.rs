//! Gives each element a colour for its trade, its class or the value of one property.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde_json::Value;

use crate::model::{Element, Model};
use crate::render_scene::Tints;

/// Twelve colours that are told apart at a glance. The largest groups get them, in this order.
const PALETTE: [u32; 12] = [
    0x2f7ed8, 0xe8772e, 0x2fa35b, 0xd6403a, 0x8e5bc4, 0xe6c229, 0x1fb5c4, 0xdb6fb4, 0x8a5a3c, 0x9bc53d,
    0x27408b, 0x0b6e5f,
];
/// Numbers are shown from low to high in these.
const RAMP: [u32; 6] = [0x3b2a8c, 0x2f7ed8, 0x1fb5a4, 0x8ccf4d, 0xf0c029, 0xe0532e];
const OTHER: u32 = 0x6f7378;
const NONE: u32 = 0xe4e2dd;

/// Each trade, with the beginnings of its classes. The first match counts.
const TRADES: [(&str, &str); 7] = [
    ("Fire", "FireSuppression Alarm"),
    (
        "Plumbing",
        "Pipe Sanitary Valve Pump Tank Boiler WasteTerminal StackTerminal Interceptor SpaceHeater FlowMeter",
    ),
    ("Ventilation", "Duct AirTerminal AirToAir Fan Damper Chiller Coil Cool Unitary Filter Humidifier"),
    (
        "Electrical",
        "Cable Electric Light Lamp Outlet Switching Protective Junction Transformer Sensor Communications",
    ),
    ("Services", "Flow Distribution EnergyConversion"),
    ("Structure", "Beam Column Footing Pile Reinforcing Tendon Member Structural"),
    ("Furniture", "Furnishing Furniture SystemFurniture"),
];

#[derive(Clone, Debug, PartialEq)]
pub enum ColourBy {
    Trade,
    Class,
    /// A property's name, in whichever set it is.
    Property(String),
}

pub struct Colouring {
    pub tints: Tints,
    /// Each colour, with what it stands for and how many elements have it.
    pub legend: Vec<([u8; 3], String, usize)>,
}

fn bytes(colour: u32) -> [u8; 3] {
    let [_, red, green, blue] = colour.to_be_bytes();
    [red, green, blue]
}

fn trade_of(element: &Element) -> Option<&'static str> {
    let has_class = |starts: &str| starts.split(' ').any(|start| element.plain_class().starts_with(start));
    TRADES.into_iter().find(|(_, starts)| has_class(starts)).map(|(trade, _)| trade)
}

/// The names of all the properties that a model's elements have, in order.
pub fn property_names(model: &Model) -> Vec<String> {
    let of_each = model.elements.par_iter().flat_map_iter(|own| own.properties.unpacked().into_values());
    let names: std::collections::BTreeSet<String> = of_each.flat_map_iter(|set| set.into_keys()).collect();
    names.into_iter().collect()
}

impl Colouring {
    pub fn of(model: &Model, by: &ColourBy) -> Self {
        let files = model.file_of_elements();
        let value_of = |(index, element): (usize, &Element)| {
            let linked = files[index]?.checked_sub(1).map(|linked| &*model.linked_files[linked].0);
            let value = match by {
                // A further model is a trade's own, whatever its classes are.
                ColourBy::Trade => linked.or(trade_of(element)).unwrap_or("Architecture").into(),
                ColourBy::Class => element.plain_class().into(),
                ColourBy::Property(name) => element
                    .properties
                    .unpacked()
                    .into_values()
                    .find_map(|mut set| set.remove(name))
                    .unwrap_or_default(),
            };
            Some((index, value))
        };
        let values: Vec<(usize, Value)> =
            model.elements.par_iter().enumerate().filter_map(value_of).collect();
        let (blank, values): (Vec<_>, Vec<_>) = values.into_iter().partition(|(_, value)| value.is_null());
        let mut groups = in_bands(&values).unwrap_or_else(|| by_value(values));
        groups.push((NONE, "Not given".into(), blank.into_iter().map(|(element, _)| element).collect()));
        groups.retain(|(.., elements)| !elements.is_empty());
        let tints =
            groups.iter().flat_map(|(colour, _, elements)| elements.iter().map(|&own| (own, bytes(*colour))));
        Self {
            tints: FxHashMap::from_iter(tints).into(),
            legend: groups
                .into_iter()
                .map(|(colour, label, all)| (bytes(colour), label, all.len()))
                .collect(),
        }
    }
}

/// A colour, its label and its elements.
type Group = (u32, String, Vec<usize>);

fn by_value(values: Vec<(usize, Value)>) -> Vec<Group> {
    let mut groups = BTreeMap::<String, Vec<usize>>::new();
    for (element, value) in values {
        let label = match value {
            Value::String(text) => text,
            Value::Bool(is_so) => (if is_so { "Yes" } else { "No" }).into(),
            other => other.to_string(),
        };
        groups.entry(label).or_default().push(element);
    }
    let mut groups = Vec::from_iter(groups);
    groups.sort_by_key(|(_, elements)| Reverse(elements.len()));
    let rest = groups.split_off(groups.len().min(PALETTE.len()));
    let other =
        (OTHER, format!("{} others", rest.len()), rest.into_iter().flat_map(|(_, own)| own).collect());
    PALETTE
        .into_iter()
        .zip(groups)
        .map(|(colour, (label, own))| (colour, label, own))
        .chain([other])
        .collect()
}

/// Gives `None` unless all the values are numbers, and there are more of them than colours.
fn in_bands(values: &[(usize, Value)]) -> Option<Vec<Group>> {
    let mut numbers = values
        .iter()
        .map(|(element, value)| Some((value.as_f64()?, *element)))
        .collect::<Option<Vec<_>>>()?;
    numbers.sort_by(|a, b| a.0.total_cmp(&b.0));
    let runs = Vec::from_iter(numbers.chunk_by(|a, b| a.0 == b.0));
    let bands =
        RAMP.into_iter().zip(runs.chunks(runs.len().div_ceil(RAMP.len()).max(1))).map(|(colour, band)| {
            let [low, high] =
                [band[0][0].0, band[band.len() - 1][0].0].map(|own| crate::math::rounded(own, 3));
            (colour, format!("{low} to {high}"), band.iter().copied().flatten().map(|own| own.1).collect())
        });
    (runs.len() > PALETTE.len()).then(|| bands.collect())
}
