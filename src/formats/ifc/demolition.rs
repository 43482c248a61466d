//! Whether an element's properties mark it to be demolished, in the standard's words or an exporter's.

use rustc_hash::FxHashMap;
use serde_json::Value;

use crate::model::PropertySet;
use crate::words::Words;

/// The names of properties that say what becomes of an element. The standard's is `Status`.
const STATUS: &str = "status statut estado stato _état_ renovation rénovation renovatie umbau sanierung phase fase статус 状态";
const DEMOLISHED: &str = "demolish demolition abbruch abzubrechen abgebrochen abriss rückbau démoli demoler demolid demolición \
                          demolir demolit demoliz slopen gesloopt _sloop_ _rivs_ _rives_ rivning purettava wyburz rozbiór снос \
                          демонт 拆除 解体 撤去 철거";
/// Revit's other phase, which may well be called "Demolition", is the one in which an element was made.
const CREATED: &str = "created erstellt création creación creazione";
const NEGATIONS: &str =
    "_no_ _not_ _non_ _none_ _false_ _nicht_ _kein _aucun _ningun _nessun _geen_ _niet_ _n_a_ _нет_ 无 なし";

/// Remembers, by its name, whether each property can say so. Few can, and a file repeats each name many times.
#[derive(Default)]
pub struct Markings(FxHashMap<String, bool>);

impl Markings {
    pub fn is_marked(&mut self, set: &PropertySet) -> bool {
        set.iter().any(|(name, value)| {
            let can_say = self.0.get(name).copied().unwrap_or_else(|| {
                let words = Words::of(name);
                *self.0.entry(name.clone()).or_insert(words.has_any(STATUS) || words.has_any(DEMOLISHED))
            });
            can_say && says_demolished(name, value)
        })
    }
}

fn says_demolished(name: &str, value: &Value) -> bool {
    // An enumerated property is a list.
    let value = value.as_array().and_then(|values| values.first()).unwrap_or(value);
    let text = match value {
        Value::Bool(true) => {
            return Words::of(name).has_any(DEMOLISHED) && !Words::of(name).has_any(NEGATIONS);
        }
        Value::String(text) if text.chars().any(char::is_alphanumeric) => text,
        _ => return false,
    };
    let name = Words::of(name);
    if !name.has_any(STATUS) || name.has_any(CREATED) {
        return false;
    }
    // Revit's "Phase Demolished" has the name of any phase.
    let value = Words::of(text);
    (value.has_any(DEMOLISHED) || (name.has_any(DEMOLISHED) && name.has_any("phase fase")))
        && !value.has_any(NEGATIONS)
}
