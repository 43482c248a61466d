//! What each object belongs to. IFC keeps that in relationship entities, which are turned into look-ups here.

use ifc_lite_core::IfcType;
use rustc_hash::{FxHashMap, FxHashSet};

use super::step::{Entities, EntityId};

/// No real structure is this deep, and a circular one would have no top.
const MAX_DEPTH: usize = 64;

/// Each map is by the object that is related.
#[derive(Default)]
pub struct Relations {
    /// The whole that it is a part of: a flight's stair, or a space's storey.
    pub whole: FxHashMap<EntityId, EntityId>,
    /// All that has parts.
    pub groups: FxHashSet<EntityId>,
    /// The storey, space or site that it stands in.
    container: FxHashMap<EntityId, EntityId>,
    pub object_type: FxHashMap<EntityId, EntityId>,
    /// A material, or a set of them.
    material: FxHashMap<EntityId, EntityId>,
    /// The opening that a door or a window fills, and the element that an opening cuts.
    filled: FxHashMap<EntityId, EntityId>,
    voided: FxHashMap<EntityId, EntityId>,
}

impl Relations {
    pub fn read(entities: &Entities) -> Self {
        let look_up = |class, related, relating| {
            let mut map = FxHashMap::default();
            for relation in entities.all(class) {
                let Some(relating) = relation.reference(relating) else { continue };
                map.extend(relation.references(related).into_iter().map(|related| (related, relating)));
            }
            map
        };
        let mut whole = look_up(IfcType::IfcRelNests, "RelatedObjects", "RelatingObject");
        whole.extend(look_up(IfcType::IfcRelAggregates, "RelatedObjects", "RelatingObject"));
        Self {
            groups: whole.values().copied().collect(),
            whole,
            container: look_up(
                IfcType::IfcRelContainedInSpatialStructure,
                "RelatedElements",
                "RelatingStructure",
            ),
            object_type: look_up(IfcType::IfcRelDefinesByType, "RelatedObjects", "RelatingType"),
            material: look_up(IfcType::IfcRelAssociatesMaterial, "RelatedObjects", "RelatingMaterial"),
            filled: look_up(IfcType::IfcRelFillsElement, "RelatedBuildingElement", "RelatingOpeningElement"),
            voided: look_up(IfcType::IfcRelVoidsElement, "RelatedOpeningElement", "RelatingBuildingElement"),
        }
    }

    /// What holds an object, and what holds that, up to the project.
    pub fn ancestors(&self, object: EntityId) -> impl Iterator<Item = EntityId> {
        let above = |id: &EntityId| self.container.get(id).or(self.whole.get(id)).copied();
        std::iter::successors(above(&object), above).take(MAX_DEPTH)
    }

    /// What an object is a part of, and what that is a part of, and so on.
    pub fn wholes(&self, object: EntityId) -> impl Iterator<Item = EntityId> {
        let above = |id: &EntityId| self.whole.get(id).copied();
        std::iter::successors(above(&object), above).take(MAX_DEPTH)
    }

    /// What an object is built into: its whole, or else the wall whose opening it fills; and so on.
    pub fn hosts(&self, object: EntityId) -> impl Iterator<Item = EntityId> {
        let above =
            |id: &EntityId| self.whole.get(id).or_else(|| self.voided.get(self.filled.get(id)?)).copied();
        std::iter::successors(above(&object), above).take(MAX_DEPTH)
    }

    /// Gives an object's own material, or else its type's.
    pub fn material_of(&self, object: EntityId) -> Option<EntityId> {
        self.material.get(&object).or_else(|| self.material.get(self.object_type.get(&object)?)).copied()
    }
}
