//! Says how an element differs from what it was.

use std::collections::BTreeSet;

use serde_json::Value;

use super::shapes::{Motion, Piece};
use crate::length::UnitSystem;
use crate::model::{Element, is_given_name, without_copy_number};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Aspect {
    Added,
    Removed,
    Moved,
    Reshaped,
    Renamed,
    /// Its properties, class, type, storey or materials.
    Properties,
}

/// What differs, and a sentence that says how.
pub type Difference = (Aspect, String);

impl Aspect {
    pub fn name(self) -> &'static str {
        match self {
            Self::Added => "added",
            Self::Removed => "removed",
            Self::Moved => "moved",
            Self::Reshaped => "reshaped",
            Self::Renamed => "renamed",
            Self::Properties => "properties",
        }
    }

    /// What its colour stands for, and that colour as sRGB.
    pub fn legend(self) -> (&'static str, [u8; 3]) {
        match self {
            Self::Added => ("Added", [0x1f, 0xa8, 0x5c]),
            Self::Removed => ("Removed", [0xdc, 0x3b, 0x35]),
            Self::Moved => ("Moved", [0x2f, 0x7e, 0xe8]),
            Self::Reshaped => ("Reshaped", [0xf0, 0x9a, 0x1e]),
            Self::Renamed | Self::Properties => ("Name or properties", [0x9a, 0x5f, 0xd4]),
        }
    }

    pub fn is_of_geometry(self) -> bool {
        !matches!(self, Self::Renamed | Self::Properties)
    }
}

/// A change of place or shape comes first.
pub fn between(old: &Piece, new: &Piece, units: UnitSystem) -> Vec<Difference> {
    let mut all = Vec::new();
    if !old.coincides_with(new) {
        all.push(match old.motion_to(new) {
            Some(motion) => (Aspect::Moved, format!("It has {}.", motion_text(motion, units))),
            None => (Aspect::Reshaped, reshaping_text(old, new, units)),
        });
    }
    let (was, is) = (old.world.scene.element(old.element), new.world.scene.element(new.element));
    // Revit ends a name with the element's number, which is new for one that is drawn again.
    let is_drawn_again = was.id != is.id;
    let name = |own: &Element| {
        let name = without_copy_number(&own.name);
        name.trim_end_matches(|letter: char| is_drawn_again && letter.is_ascii_digit()).to_owned()
    };
    if name(was) != name(is) && is_given_name(&was.name) && is_given_name(&is.name) {
        all.push((Aspect::Renamed, format!("It was called {}.", was.name)));
    }
    let facts = |piece: &Piece, own: &Element| {
        let storey = piece.world.scene.building.storey_name(own.stated_storey, None).map(String::from);
        let materials = match own.materials.is_empty() || piece.world.scene.is_refinished() {
            true => BTreeSet::from_iter(
                piece.parts.iter().map(|own| piece.world.scene.material_of(own.0).label()),
            ),
            false => own.materials.iter().map(|name| name.to_string()).collect(),
        };
        [
            ("class", (!own.guessed.class).then(|| own.class.to_string())),
            ("type", own.type_name.as_deref().map(String::from)),
            ("storey", storey),
            ("material", Some(Vec::from_iter(materials).join(", "))),
        ]
    };
    for ((what, was), (_, is)) in facts(old, was).into_iter().zip(facts(new, is)) {
        if let Some((was, is)) = was.zip(is).filter(|(was, is)| was != is) {
            all.push((Aspect::Properties, format!("Its {what} is {is}, and was {was}.")));
        }
    }
    if was.properties.packed() != is.properties.packed() {
        all.extend(property_changes(was, is).map(|text| (Aspect::Properties, text)));
    }
    all
}

/// Such as "moved by 300 mm and turned by 90°".
pub fn motion_text(motion: Motion, units: UnitSystem) -> String {
    const LEAST: f32 = 0.001;
    let (distance, rise, degrees) =
        (motion.level_distance(), motion.offset.y, motion.turn.to_degrees().abs());
    let way = if rise > 0.0 { "risen" } else { "dropped" };
    let parts = [
        (distance >= LEAST).then(|| format!("moved by {}", units.length(distance))),
        (rise.abs() >= LEAST).then(|| format!("{way} by {}", units.length(rise.abs()))),
        (degrees >= 0.05).then(|| format!("turned by {}°", crate::math::rounded(degrees, 1))),
    ];
    let text = Vec::from_iter(parts.into_iter().flatten()).join(" and ");
    if text.is_empty() { "moved a little".into() } else { text }
}

fn reshaping_text(old: &Piece, new: &Piece, units: UnitSystem) -> String {
    match [old, new].map(|piece| piece.shape.map(|_| units.size(piece.size()))) {
        [Some(was), Some(is)] if was == is => "It has another shape, at the same size.".into(),
        [Some(was), Some(is)] => format!("It measures {is}, and was {was}."),
        [None, _] => "It had no shape.".into(),
        [_, None] => "It has no shape now.".into(),
    }
}

fn property_changes(was: &Element, is: &Element) -> impl Iterator<Item = String> {
    let [was, is] = [was, is].map(|own| own.properties.unpacked());
    let keys =
        was.iter().chain(&is).flat_map(|(set, values)| values.keys().map(|key| (set.clone(), key.clone())));
    BTreeSet::from_iter(keys).into_iter().filter_map(move |(set, key)| {
        let text = |value: &Value| value.as_str().map_or(value.to_string(), String::from);
        match [&was, &is]
            .map(|own| own.get(&set).and_then(|values| values.get(&key)).filter(|own| !own.is_null()))
        {
            [Some(was), Some(is)] if is_same_value(was, is) => None,
            [Some(was), Some(is)] => Some(format!("{key} in {set} is {}, and was {}.", text(is), text(was))),
            [None, Some(is)] => Some(format!("{key} in {set} is new: {}.", text(is))),
            [Some(was), None] => Some(format!("{key} in {set} has gone, and was {}.", text(was))),
            [None, None] => None,
        }
    })
}

/// Each export rounds a number's last digits in its own way.
fn is_same_value(was: &Value, is: &Value) -> bool {
    match (was, is) {
        (Value::Array(was), Value::Array(is)) => {
            was.len() == is.len() && was.iter().zip(is).all(|(was, is)| is_same_value(was, is))
        }
        _ => {
            was.as_f64().zip(is.as_f64()).map_or(was == is, |(a, b)| (a - b).abs() <= 1e-9 * a.abs().max(1.0))
        }
    }
}
