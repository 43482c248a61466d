//! Elements, as a building's designers count them: a wall, a door, a sofa.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Properties, encoding};
use crate::math::Aabb;

/// Names one element of a model, and is the same each time that the file is read.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ElementId(pub String);

/// One thing in a model, fixed or not. Every part belongs to exactly one.
#[derive(Clone, Serialize, Deserialize)]
pub struct Element {
    pub id: ElementId,
    pub name: Arc<str>,
    /// What kind of thing it is, such as `Wall` or `Furniture`.
    pub class: Arc<str>,
    /// The name of the product type that it is one of, where its file has such types.
    pub type_name: Option<Arc<str>>,
    /// The element that this is a part of, as a pane is of a curtain wall.
    pub whole: Option<ElementId>,
    /// The names of what its file says that it is made of.
    pub materials: Vec<Arc<str>>,
    /// An index into [`super::Model::storeys`].
    pub storey: Option<usize>,
    /// An index into [`super::Model::stated_storeys`].
    pub stated_storey: Option<usize>,
    /// Its file marks it to be demolished. It has no parts, unless the user has asked to see those.
    pub is_demolished: bool,
    pub role: Role,
    /// As authored. `None` if it has no geometry.
    #[serde(with = "encoding::optional_bounds")]
    pub bounds: Option<Aabb>,
    /// Elements share these, so a cache keeps them apart.
    #[serde(skip)]
    pub properties: Properties,
    pub guessed: Guessed,
}

/// Which facts about an element were worked out, because neither its file nor the user stated them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Guessed {
    pub id: bool,
    pub class: bool,
    pub storey: bool,
    pub role: bool,
}

/// How an element behaves in a walkthrough.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    Fixed,
    Movable,
    Door,
}

/// One level of a building.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Storey {
    pub name: String,
    /// The height of its floor.
    pub elevation: f32,
}

impl ElementId {
    const GLOBAL_DIGITS: &[u8; 64] = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz_$";
    const GLOBAL_LENGTH: usize = 22;

    /// A new id in the form of an IFC GlobalId.
    pub fn new_global() -> Self {
        Self::of_guid(uuid::Uuid::new_v4())
    }

    /// An IFC GlobalId that depends on the text alone.
    pub fn global_of(text: &str) -> Self {
        let hash = xxhash_rust::xxh3::xxh3_128(text.as_bytes());
        Self::of_guid(uuid::Builder::from_random_bytes(hash.to_le_bytes()).into_uuid())
    }

    fn of_guid(guid: uuid::Uuid) -> Self {
        let digit = |place| char::from(Self::GLOBAL_DIGITS[(guid.as_u128() >> (6 * place)) as usize & 63]);
        Self((0..Self::GLOBAL_LENGTH).rev().map(digit).collect())
    }

    pub fn is_global(&self) -> bool {
        self.0.len() == Self::GLOBAL_LENGTH
            && self.0.starts_with(['0', '1', '2', '3'])
            && self.0.bytes().all(|digit| Self::GLOBAL_DIGITS.contains(&digit))
    }
}

impl Element {
    /// The class of what can be moved, where no more is known of it.
    pub const FURNITURE: &str = "Furniture";

    /// Its class without IFC's prefix, so that a wall's starts with `Wall` in any format.
    pub fn plain_class(&self) -> &str {
        self.class.trim_start_matches("Ifc")
    }

    /// Its name, or its class if its file gave it none.
    pub fn title(&self) -> &str {
        if is_given_name(&self.name) { &self.name } else { &self.class }
    }
}

/// Whether a name is the file's own. The importer calls a node that has none by its number.
pub fn is_given_name(name: &str) -> bool {
    let number = name.strip_prefix("Node ").and_then(|rest| rest.split(' ').next());
    !name.trim().is_empty() && number.is_none_or(|number| number.parse::<u32>().is_err())
}

/// A name without the number in brackets that tells it from others of the same name.
pub fn without_copy_number(name: &str) -> &str {
    let parts = name.strip_suffix(')').and_then(|rest| rest.rsplit_once(" ("));
    parts.filter(|(_, number)| number.parse::<u32>().is_ok()).map_or(name, |(stem, _)| stem)
}

impl Storey {
    /// For a storey that its file does not name. The lowest is number 1.
    pub fn numbered(number: usize, elevation: f32) -> Self {
        Self { name: format!("Level {number}"), elevation }
    }
}

impl fmt::Display for ElementId {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(out)
    }
}

impl AsRef<str> for ElementId {
    fn as_ref(&self) -> &str {
        &self.0
    }
}

impl From<&str> for ElementId {
    fn from(id: &str) -> Self {
        Self(id.into())
    }
}
