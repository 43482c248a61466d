//! Chooses the products that a walkthrough has a use for, and which of each one's shapes to use.

use ifc_lite_core::IfcType::{self, *};

use super::relations::Relations;
use super::step::{Entities, Entity, EntityId, StepFile};

/// Holes, lines and markers, which are neither built nor seen.
const LEFT_OUT: &[IfcType] = &[
    IfcFeatureElementSubtraction,
    IfcVirtualElement,
    IfcAnnotation,
    IfcGrid,
    IfcPort,
    IfcPositioningElement,
    IfcLinearElement,
    IfcStructuralActivity,
];

/// Nobody needs these to walk, and where there are so many they are most of the wait.
const CAN_WAIT: [IfcType; 2] = [IfcDistributionElement, IfcElementComponent];
const MANY: usize = 5000;

/// Shapes that describe a product, and are not it.
const DIAGRAMS: &[&str] =
    &["annotation", "axis", "box", "clearance", "cog", "footprint", "lighting", "outline", "profile"];

/// Something that is placed in the building, with the shape that it is to have.
pub struct Product {
    pub entity: Entity,
    pub usage: Usage,
    /// The product's `IfcShapeRepresentation`s that together make its body.
    pub body: Vec<EntityId>,
    /// The product refers to a shape that the file does not hold.
    pub has_lost_shape: bool,
}

/// What becomes of a product.
#[derive(Clone, Copy, PartialEq)]
pub enum Usage {
    Drawn,
    /// The product is an element with bounds, but is only a designer's aid: a zone, or a surface for structural
    /// analysis.
    Undrawn,
    Room,
}

/// How well a representation serves as a body, from best to worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fitness {
    Body,
    /// The representation is a body that is meant for a plan or a section.
    BodyInDrawing,
    Other,
    Reference,
}

/// The products that a first look at a building does without, in order. A model with no walls has nothing else to show.
pub fn that_can_wait(file: &StepFile) -> Vec<EntityId> {
    let mut ids = CAN_WAIT.map(|class| file.ids_of(class)).concat();
    ids.sort_unstable();
    if ids.len() < MANY || file.ids_of(IfcWall).is_empty() { Vec::new() } else { ids }
}

/// Gives `None` if a walkthrough has no use for the entity.
pub fn choose(entities: &Entities, relations: &Relations, entity: Entity) -> Option<Product> {
    if entity.is_any(LEFT_OUT) {
        return None;
    }
    let (body, best, is_lost) = body_of(entities, &entity);

    let is_provision =
        entity.enumeration("PredefinedType").is_some_and(|kind| kind.starts_with("PROVISIONFOR"));
    let is_aid = entity.is_any(&[IfcStructuralItem, IfcSpatialZone, IfcExternalSpatialElement])
        || (best == Some(Fitness::Reference) && !entity.is(IfcElement));
    if entity.is(IfcSpace) && !is_room(entities, relations, &entity) {
        return None;
    }
    let usage = if entity.is(IfcSpace) {
        Usage::Room
    } else if is_provision || is_aid {
        Usage::Undrawn
    } else {
        Usage::Drawn
    };
    let is_wanted = !body.is_empty() || entity.is_any(&[IfcElement, IfcSpace]);
    is_wanted.then_some(Product { has_lost_shape: is_lost && body.is_empty(), entity, usage, body })
}

/// The representations that make a product's body, how well they serve, and whether any that it names is missing.
pub fn body_of(entities: &Entities, entity: &Entity) -> (Vec<EntityId>, Option<Fitness>, bool) {
    let shape = entities.follow(entity, "Representation");
    let listed = shape.as_ref().map(|shape| shape.references("Representations")).unwrap_or_default();
    let representations: Vec<_> = listed.iter().filter_map(|&id| entities.get(id)).collect();
    let ranked = || representations.iter().filter_map(|own| Some((fitness(entities, own)?, own.id())));
    let best = ranked().map(|(fitness, _)| fitness).min();
    let body: Vec<_> = ranked().filter(|&(fitness, _)| Some(fitness) == best).map(|(_, id)| id).collect();
    let is_lost = representations.len() < listed.len()
        || (listed.is_empty() && entity.value("Representation").is_some());
    (body, best, is_lost)
}

/// A gross area is no room, and nor is a group of spaces, or one corner of a room.
fn is_room(entities: &Entities, relations: &Relations, space: &Entity) -> bool {
    let is_gross_area = |own: &Entity| own.enumeration("PredefinedType") == Some("GFA");
    let space_type = relations.object_type.get(&space.id()).and_then(|&id| entities.get(id));
    let whole =
        relations.whole.get(&space.id()).and_then(|&id| entities.get(id)).filter(|own| own.is(IfcSpace));
    let is_part_of_room = whole.is_some_and(|own| {
        own.enumeration("CompositionType") == Some("ELEMENT")
            && own.value("Representation").is_some()
            && !is_gross_area(&own)
    });
    let is_other = match space.enumeration("CompositionType") {
        Some("COMPLEX") => relations.groups.contains(&space.id()),
        Some("PARTIAL") => is_part_of_room,
        _ => false,
    };
    !(is_other || is_gross_area(space) || space_type.as_ref().is_some_and(is_gross_area))
}

/// Gives `None` for a diagram.
fn fitness(entities: &Entities, representation: &Entity) -> Option<Fitness> {
    let is_lines = representation.text("RepresentationType").is_some_and(|kind| {
        ["Curve", "Annotation", "Point", "Vertex", "Edge", "BoundingBox"]
            .iter()
            .any(|word| kind.contains(word))
    });
    let identifier = representation.text("RepresentationIdentifier").unwrap_or_default().to_lowercase();
    if is_lines || DIAGRAMS.contains(&identifier.as_str()) {
        return None;
    }
    let is_for_drawing = || {
        let context = entities.follow(representation, "ContextOfItems");
        let view = context.as_ref().and_then(|context| context.enumeration("TargetView"));
        view.is_some_and(|view| ["PLAN", "SECTION", "ELEVATION"].iter().any(|word| view.contains(word)))
    };
    Some(match identifier.as_str() {
        "body" if is_for_drawing() => Fitness::BodyInDrawing,
        "body" => Fitness::Body,
        "reference" => Fitness::Reference,
        _ => Fitness::Other,
    })
}

/// How a warning names a product.
pub fn describe(entity: &Entity) -> String {
    const MAX_CHARACTERS: usize = 80;
    let short = |attribute| Some(entity.text(attribute)?.chars().take(MAX_CHARACTERS).collect::<String>());
    let name = short("Name").map(|name| format!(" {name:?}")).unwrap_or_default();
    format!("{}{name} ({})", entity.class_name(), short("GlobalId").unwrap_or(format!("#{}", entity.id())))
}
