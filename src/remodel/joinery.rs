//! Makes new doors and windows, at their size. Every length here is in metres.

use glam::{Vec2, Vec3, vec2};

use super::shape::{Solid, Zone};
use super::stock::Stock;
use super::survey::{Filling, Opening};
use super::workshop::Workshop;
use crate::layout::{Flips, OpeningKind};
use crate::math::{Pose, bounds_of};
use crate::model::{DoorLeaf, ElementId, LeafMotion, Object, ObjectKind, Role};

const LINING: f32 = 0.025;
const ARCHITRAVE: Vec2 = vec2(0.055, 0.012);
const LEAF_THICKNESS: f32 = 0.04;
const LEAF_GAP: f32 = 0.003;
const FRAME: Vec2 = vec2(0.05, 0.07);
const SASH: Vec2 = vec2(0.04, 0.05);
const PANE_THICKNESS: f32 = 0.008;

/// Builds what stands in a hole, and adds the opening to the survey.
pub fn add(
    shop: &mut Workshop,
    (id, name): (&ElementId, &str),
    kind: OpeningKind,
    wall: &ElementId,
    hole: &Zone,
    flips: Flips,
) {
    let filling = match kind {
        OpeningKind::Plain => Filling::Nothing,
        _ if OpeningKind::DOORS.contains(&kind) => Filling::Door,
        _ => Filling::Window,
    };
    if filling != Filling::Nothing {
        let element =
            shop.add_element(id.clone(), name, if filling == Filling::Door { "Door" } else { "Window" });
        shop.elements[element].type_name = Some(kind.title().into());
        if filling == Filling::Door {
            door(shop, element, kind, hole, flips)
        } else {
            window(shop, element, kind, hole)
        }
    }
    let elements = Vec::from_iter((filling != Filling::Nothing).then(|| id.clone()));
    let (id, name, wall) = (id.clone(), name.into(), wall.clone());
    shop.survey.openings.push(Opening {
        id,
        name,
        wall,
        zone: *hole,
        filling,
        elements,
        shares_hole: false,
        is_square: true,
    });
}

/// Two stiles and a head inside a zone's outline, and with `has_sill` a bottom rail.
fn frame(outline: &Zone, width: f32, has_sill: bool) -> Vec<Solid> {
    let ([left, right], [bottom, top]) = (outline.limits(0), outline.limits(1));
    let stiles = [[left, left + width], [right - width, right]].map(|across| outline.spanning(0, across));
    let between = outline.spanning(0, [left + width, right - width]);
    let rails = [[top - width, top], [bottom, bottom + width]].map(|up| between.spanning(1, up));
    stiles.iter().chain(&rails[..1 + usize::from(has_sill)]).map(Solid::block).collect()
}

/// A zone's own outline, at this thickness about a depth.
fn at_depth(zone: &Zone, middle: f32, thickness: f32) -> Zone {
    zone.spanning(2, [middle - thickness / 2.0, middle + thickness / 2.0])
}

fn door(shop: &mut Workshop, element: usize, kind: OpeningKind, hole: &Zone, flips: Flips) {
    let ([front, back], [foot, head]) = (hole.limits(2), hole.limits(1));
    let overlap = ARCHITRAVE.x - LINING;
    let trim = hole.grown(Vec3::X * overlap).spanning(1, [foot, head + overlap]);
    let architraves =
        [[front - ARCHITRAVE.y, front], [back, back + ARCHITRAVE.y]].map(|depths| trim.spanning(2, depths));
    let members = architraves.iter().flat_map(|own| frame(own, ARCHITRAVE.x, false));
    shop.build(element, Stock::Joinery, members.chain(frame(hole, LINING, false)));

    let side = if flips.swing { -1.0 } else { 1.0 };
    let inset =
        if kind == OpeningKind::Sliding { 0.0 } else { (hole.size().z - LEAF_THICKNESS).max(0.0) / 2.0 };
    let clear = at_depth(hole, hole.bounds.center().z + side * inset, LEAF_THICKNESS);
    let clear =
        clear.grown(Vec3::NEG_X * (LINING + LEAF_GAP)).spanning(1, [foot + 0.008, head - LINING - LEAF_GAP]);
    let ([left, right], middle) = (clear.limits(0), clear.bounds.center().x);
    let leaves = match kind {
        OpeningKind::Double => vec![[left, middle - LEAF_GAP / 2.0], [right, middle + LEAF_GAP / 2.0]],
        _ if flips.hinge => vec![[right, left]],
        _ => vec![[left, right]],
    };
    shop.elements[element].role = Role::Door;
    for (number, [hinged, free]) in (1..).zip(leaves) {
        let slab = clear.spanning(0, [hinged, free]);
        let hinge = slab.world(slab.bounds.center().with_x(hinged).with_y(slab.bounds.mins.y));
        let span = slab.along * (free - hinged);
        let motion = match kind {
            OpeningKind::Sliding => LeafMotion::Slides,
            _ if Vec3::Y.cross(span).dot(slab.normal()) * side > 0.0 => LeafMotion::SwingsAnticlockwise,
            _ => LeafMotion::SwingsClockwise,
        };
        let handles = handles(&slab, free, (hinged - free).signum(), kind == OpeningKind::Sliding);
        let parts = [
            shop.build(element, Stock::Joinery, [Solid::block(&slab)]),
            shop.build(element, Stock::Steel, handles),
        ];
        parts.into_iter().for_each(|part| shop.parts[part].owner = Some(shop.objects.len()));
        let own = &shop.elements[element];
        let is_taken = |name: &str| shop.objects.iter().any(|object| object.name == name);
        shop.objects.push(Object {
            id: if number == 1 { own.id.clone() } else { ElementId(format!("{}/leaf{number}", own.id)) },
            name: crate::layout::unused_name(&own.name, is_taken),
            kind: ObjectKind::Door(DoorLeaf { hinge, span, height: slab.size().y, motion }),
            is_dynamic: false,
            authored_pose: Pose::from_translation(hinge),
            parts: parts.into(),
            bounds: bounds_of([]),
        });
    }
    shop.elements[element].materials.sort();
    shop.elements[element].materials.dedup();
}

/// A lever on each face of a leaf, or on a sliding one a flat pull. `inwards` is the way from its free edge to its hinge.
fn handles(leaf: &Zone, free: f32, inwards: f32, is_flat: bool) -> Vec<Solid> {
    let (height, from) = (leaf.bounds.mins.y + (leaf.size().y / 2.0).min(1.02), free + inwards * 0.05);
    let on_face = |(face, way): (f32, f32)| {
        let part = |length: f32, half_height: f32, [near, far]: [f32; 2]| {
            let across = leaf.spanning(0, [from, from + inwards * length]);
            Solid::block(
                &across
                    .spanning(1, [height - half_height, height + half_height])
                    .spanning(2, [face + way * near, face + way * far]),
            )
        };
        match is_flat {
            true => vec![part(0.04, 0.08, [0.0, 0.003])],
            false => vec![part(0.018, 0.009, [0.0, 0.035]), part(0.12, 0.009, [0.035, 0.05])],
        }
    };
    leaf.limits(2).into_iter().zip([-1.0, 1.0]).flat_map(on_face).collect()
}

fn window(shop: &mut Workshop, element: usize, kind: OpeningKind, hole: &Zone) {
    const MAX_SASH_WIDTH: f32 = 0.9;
    const MAX_PANE_WIDTH: f32 = 1.6;
    const SILL: Vec2 = vec2(0.02, 0.02);
    let (middle, [foot, head]) = (hole.bounds.center().z, hole.limits(1));
    let (mut members, mut panes, mut outline) =
        (Vec::new(), Vec::new(), at_depth(hole, middle, FRAME.y.min(hole.size().z)));
    if kind != OpeningKind::FullHeight {
        members.push(Solid::block(&hole.spanning(1, [foot, foot + SILL.x]).grown(Vec3::Z * SILL.y)));
        outline = outline.spanning(1, [foot + SILL.x, head]);
    }
    members.extend(frame(&outline, FRAME.x, true));
    let inside = outline.grown(Vec3::new(-FRAME.x, -FRAME.x, 0.0));
    let count = (inside.size().x
        / if kind == OpeningKind::Casement { MAX_SASH_WIDTH } else { MAX_PANE_WIDTH })
    .ceil()
    .max(1.0);
    let pitch = (inside.size().x + FRAME.x) / count;
    for i in 0..count as usize {
        let left = inside.bounds.mins.x + pitch * i as f32;
        let mut light = inside.spanning(0, [left, left + pitch - FRAME.x]);
        members.extend((i > 0).then(|| Solid::block(&inside.spanning(0, [left - FRAME.x, left]))));
        if kind == OpeningKind::Casement && light.size().truncate().min_element() > 3.0 * SASH.x {
            members.extend(frame(&at_depth(&light, middle, SASH.y), SASH.x, true));
            light = light.grown(Vec3::new(-SASH.x, -SASH.x, 0.0));
        }
        panes.push(Solid::block(&at_depth(&light, middle, PANE_THICKNESS)));
    }
    shop.build(element, Stock::Joinery, members);
    shop.build(element, Stock::Glass, panes);
}
