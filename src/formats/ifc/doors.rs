//! A door's operation type.

use super::step::Entity;
use crate::model::authored::{DoorAction, DoorOperation, LeafSide};

/// The door's own, or else its type's.
pub fn operation(door: &Entity, door_type: Option<&Entity>) -> DoorOperation {
    let mut stated =
        [Some(door), door_type].into_iter().flatten().filter_map(|own| own.enumeration("OperationType"));
    let name = stated.find(|name| !name.ends_with("DEFINED")).unwrap_or_default().to_uppercase();
    let has = |word| name.contains(word);
    let side = if has("DOUBLE_DOOR") || has("DOUBLE_PANEL") || has("REVOLVING") {
        Some(LeafSide::Both)
    } else if has("LEFT") {
        Some(LeafSide::Left)
    } else {
        has("RIGHT").then_some(LeafSide::Right)
    };
    let action = if has("ROLLINGUP") || has("LIFTING_VERTICAL") {
        DoorAction::Lifts
    } else if has("SLIDING") {
        DoorAction::Slides
    } else if (has("SINGLE_SWING") && !has("OPPOSITE")) || has("SWING_FIXED") || has("FOLDING") {
        DoorAction::SwingsForward
    } else {
        DoorAction::SwingsEitherWay
    };
    DoorOperation { side, action, has_fixed_panel: has("FIXED") }
}
