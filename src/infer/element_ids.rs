//! Makes up ids for elements whose file has none, so that they outlive a new export where they can.
//!
//! An export may reorder its nodes, add and remove some, and shift the whole building. So an id is a name where that is
//! enough, and otherwise a name and a place within the building. It is never a count of namesakes, which would pass
//! from one chair to the next when another is added.

use std::collections::HashMap;

use glam::Vec3;

use crate::model::ElementId;
use crate::model::authored::AuthoredNode;

/// Layouts give ids that begin so to the things that the user adds.
const ADDITION_PREFIX: &str = "added-";
/// A name of more than this many bytes is cut short, since every instance of a node holds a copy.
const MAX_NAME_LENGTH: usize = 160;

/// The name that a node's ids are made of. `None` if it has only a number, which any export may change.
pub fn name_of(node: &AuthoredNode) -> Option<&str> {
    let name = node.is_named.then_some(&node.name).or(node.type_name.as_ref())?;
    Some(&name[..name.floor_char_boundary(MAX_NAME_LENGTH)])
}

/// The id of an element whose centre is `offset` from the building's lowest corner, such as `Chair@120,45,310`.
pub fn by_place(name: Option<&str>, offset: Vec3) -> String {
    // Drawn sizes often end on a half centimetre, where the least error would tip an ordinary rounding either way.
    const ROUND_UP_FROM: f32 = 0.63;
    let centimetres = (offset * 100.0 + (1.0 - ROUND_UP_FROM)).floor().as_ivec3();
    format!("{}@{},{},{}", name.unwrap_or("Unnamed"), centimetres.x, centimetres.y, centimetres.z)
}

/// The ids that have been given out, each with how many times it has been asked for.
#[derive(Default)]
pub struct UniqueIds(HashMap<String, usize>);

impl UniqueIds {
    /// `wanted`, unless it is taken or could be an addition's. Things in the very same place get `#2`, `#3` and so on.
    pub fn claim(&mut self, wanted: String) -> ElementId {
        let mut id = if wanted.starts_with(ADDITION_PREFIX) { format!("_{wanted}") } else { wanted };
        while let Some(count) = self.0.get_mut(&id) {
            *count += 1;
            id = format!("{id}#{count}");
        }
        self.0.insert(id.clone(), 1);
        ElementId(id)
    }
}
