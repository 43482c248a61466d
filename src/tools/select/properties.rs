//! An element's class, size and properties, laid out to be read.

use glam::Vec3Swizzles;
use serde_json::Value;

use crate::layout::Addition;
use crate::math::{Aabb, rounded};
use crate::model::Element;
use crate::ui::UiContext;
use crate::ui::rows::Rows;

/// This many characters of a property's value are shown.
const MAX_VALUE_LENGTH: usize = 300;
/// The beginnings of sets' names that only say what program or standard they are from.
const SET_PREFIXES: [&str; 4] = ["Pset_", "PSet_Revit_", "Qto_", "Ifc"];

pub fn show(
    rows: &mut Rows,
    state: &UiContext,
    element: &Element,
    bounds: Option<Aabb>,
    storey: Option<usize>,
) {
    let building = &state.snapshot.world.scene.building;
    let size = bounds.map(|bounds| state.settings.units.size(bounds.extents().xzy().into()));
    rows.caption("About it");
    for (name, value) in [
        ("Class", Some(element.class.to_string())),
        ("Type", element.type_name.as_deref().map(String::from)),
        ("Size", size),
        ("Storey", storey.and_then(|storey| building.storeys.get(storey)).map(|storey| storey.name.clone())),
        ("Made of", Some(element.materials.join(", ")).filter(|all| !all.is_empty())),
        (
            "Id",
            (!element.guessed.id
                && element.id.0 != *element.name
                && !element.id.0.starts_with(Addition::ID_PREFIX))
            .then(|| element.id.0.clone()),
        ),
    ] {
        value.into_iter().for_each(|value| rows.fact(name, &value));
    }
    for (set, values) in element.properties.iter() {
        let units = element.properties.units_in(set);
        let texts =
            values.iter().map(|(name, own)| (name, text_of(own, units.get(name).map_or("", String::as_str))));
        // Revit fills a property that was left empty with the property's own name.
        for (index, (name, value)) in texts.filter(|(name, own)| !own.is_empty() && own != *name).enumerate()
        {
            if index == 0 {
                rows.caption(&in_words(
                    SET_PREFIXES.iter().find_map(|own| set.strip_prefix(own)).unwrap_or(set),
                ));
            }
            rows.fact(&in_words(name), &format!("{value:.MAX_VALUE_LENGTH$}"));
        }
    }
}

/// Parts a name such as `IsExternal` or `Fire_Rating` into words.
fn in_words(name: &str) -> String {
    let letters = Vec::from_iter(name.chars());
    let mut words = String::new();
    for (i, &letter) in letters.iter().enumerate() {
        let follows_word = i > 0 && letters[i - 1].is_lowercase() && letter.is_uppercase();
        words.extend(follows_word.then_some(' '));
        match follows_word && letters.get(i + 1).is_some_and(|next| next.is_lowercase()) {
            true => words.extend(letter.to_lowercase()),
            false => words.push(if letter == '_' { ' ' } else { letter }),
        }
    }
    words
}

fn text_of(value: &Value, unit: &str) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.trim().into(),
        Value::Bool(is_so) => (if *is_so { "Yes" } else { "No" }).into(),
        Value::Number(number) => {
            // A number keeps four figures at least, and none of the noise of its export.
            let short = |own: f64| rounded(own, (3 - own.abs().max(1e-9).log10().floor() as i32).clamp(1, 6));
            let figure = number
                .as_f64()
                .filter(|_| number.is_f64())
                .map_or(number.to_string(), |own| short(own).to_string());
            format!("{figure}{}{unit}", if ["", "°"].contains(&unit) { "" } else { " " })
        }
        Value::Array(values) => Vec::from_iter(values.iter().map(|own| text_of(own, unit))).join(", "),
        Value::Object(values) => {
            let given = values.iter().filter(|(_, own)| !own.is_null());
            Vec::from_iter(given.map(|(name, own)| format!("{}: {}", in_words(name), text_of(own, unit))))
                .join("; ")
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn names_are_words_and_numbers_have_their_units_and_no_noise() {
        assert_eq!(
            ["IsExternal", "Fire_Rating", "NetSideArea", "HVACZoneID"].map(in_words),
            ["Is external", "Fire Rating", "Net side area", "HVACZone ID"]
        );
        let values = [
            (json!(2399.9999999), "mm"),
            (json!(0.123456), "m²"),
            (json!([30.0, 45]), "°"),
            (json!(1e-14), ""),
        ];
        assert_eq!(
            values.map(|(value, unit)| text_of(&value, unit)),
            ["2400 mm", "0.1235 m²", "30°, 45°", "0"]
        );
    }
}
