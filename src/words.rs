//! Looks for known words in the names that people give to things.

/// A name in small letters, with `_` at its ends and for all that is no letter.
pub struct Words(String);

impl Words {
    pub fn of(name: &str) -> Self {
        let spaced =
            name.chars().flat_map(char::to_lowercase).map(|c| if c.is_alphabetic() { c } else { '_' });
        Self(format!("_{}_", String::from_iter(spaced)))
    }

    /// A word of the list may be part of a compound, unless a space is shown on that side of it by `_`.
    pub fn has_any(&self, list: &str) -> bool {
        list.split_ascii_whitespace().any(|word| word.len() <= self.0.len() && self.0.contains(word))
    }
}
