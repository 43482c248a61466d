//! Elements, as a building's designers count them: a wall, a door, a sofa.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::math::Aabb;

/// Names one element of a model, and is the same each time that the file is read.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ElementId(pub String);

/// Property sets by name, each holding values by name.
pub type Properties = BTreeMap<String, BTreeMap<String, serde_json::Value>>;

#[derive(Clone)]
pub struct Element {
    pub id: ElementId,
    pub name: Arc<str>,
    /// What kind of thing it is, such as `Wall` or `Furniture`.
    pub class: Arc<str>,
    /// An index into [`super::Model::storeys`].
    pub storey: Option<usize>,
    pub role: Role,
    /// As authored. `None` if it has no geometry.
    pub bounds: Option<Aabb>,
    pub properties: Properties,
}

/// How an element behaves in a walkthrough.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    Fixed,
    Movable,
    Door,
}

#[derive(Clone, Debug)]
pub struct Storey {
    pub name: String,
    /// The height of its floor.
    pub elevation: f32,
}

impl fmt::Display for ElementId {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(out)
    }
}

impl From<&str> for ElementId {
    fn from(id: &str) -> Self {
        Self(id.into())
    }
}
