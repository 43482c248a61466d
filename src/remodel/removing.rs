//! Removes walls and other elements, and closes what they leave open.

use anyhow::{Context, Result};
use glam::{Vec3, Vec3Swizzles};

use super::attachments::{self, LINING, is_on_wall, is_skirting};
use super::shape::{FLUSH, Face, Zone, carving};
use super::survey::{Wall, is_any};
use super::workshop::{PieceId, Workshop};
use super::{levels, openings, rooms};
use crate::math::BoundingVolume;
use crate::model::ElementId;
use crate::region;

pub fn remove(shop: &mut Workshop, id: &ElementId) -> Result<()> {
    match shop.survey.wall(id).cloned() {
        Some(wall) if wall.fault.is_none() => remove_wall(shop, &wall),
        Some(wall) => remove_odd_wall(shop, &wall),
        None => {
            let element = shop.index_of(id).context("it has gone already")?;
            let bounds =
                shop.elements[element].bounds.filter(|_| is_any(&shop.elements[element], &["Column"]));
            shop.remove(id);
            bounds.into_iter().for_each(|bounds| {
                levels::close(shop, &Zone { along: Vec3::X, bounds }, &[-1.0, 1.0], true, id)
            });
        }
    }
    shop.survey.walls.retain(|wall| wall.id != *id && (wall.is_whole || !wall.elements.contains(id)));
    let walls = &shop.survey.walls;
    shop.survey.openings.retain(|opening| walls.iter().any(|wall| wall.id == opening.wall));
    Ok(())
}

fn remove_wall(shop: &mut Workshop, wall: &Wall) {
    let zone = &wall.zone;
    for opening in Vec::from_iter(shop.survey.openings_in(&wall.id).cloned()) {
        openings::contents_of(shop, &opening).into_iter().for_each(|piece| shop.discard(piece));
        opening.elements.iter().for_each(|element| shop.remove(element));
    }
    let has_other_layers = shop.survey.layers_of(wall).nth(1).is_some();
    attachments::take_down(shop, zone, zone);
    let mut fabric = attachments::fabric_of(shop, wall, zone);
    let is_other_wall =
        |piece| shop.survey.walls_of(&shop.element_of(piece).id).any(|own| own.is_whole && own.id != wall.id);
    fabric.retain(|&piece| !is_other_wall(piece));
    if wall.is_whole {
        wall.elements.iter().for_each(|element| shop.remove(element));
    }
    for piece in fabric {
        let is_trim = is_skirting(shop, piece, zone);
        let is_lining = is_trim || !wall.elements.contains(&shop.element_of(piece).id);
        let gap = zone.grown(Vec3::Z * if is_lining { LINING } else { 2.0 * FLUSH });
        shop.reshape(piece, |solid| {
            let is_whole_cut = is_trim || solid.is_closed;
            // A wall that ends in the open has a face on that end.
            let gap = if is_whole_cut { gap } else { gap.grown(Vec3::new(FLUSH, FLUSH, 0.0) / 4.0) };
            let count = solid.faces.len();
            solid.faces.retain(|face| {
                is_whole_cut || !gap.grown(Vec3::splat(FLUSH)).bounds.contains(&gap.measure(face.points()))
            });
            (solid.faces.len() < count)
                | carving::cut(solid, &gap, |face| is_whole_cut || is_on_wall(face, zone))
        });
    }
    if !wall.is_whole {
        [0, 1].into_iter().for_each(|end| close_end(shop, zone, end));
    }
    if !has_other_layers || !wall.is_whole {
        levels::close(shop, zone, &[-1.0, 1.0], true, &wall.id);
        rooms::follow_removal(shop, zone, &wall.id);
    }
}

/// A curved wall takes along the doors and windows that stand over its footprint.
fn remove_odd_wall(shop: &mut Workshop, wall: &Wall) {
    const NEAR: f32 = 0.15;
    let meshes =
        Vec::from_iter(shop.pieces_of(&wall.elements).into_iter().filter_map(|piece| shop.mesh(piece)));
    let footprint = region::seen_from_above(
        meshes.iter().flat_map(|mesh| (0..mesh.triangles.len()).map(|i| mesh.corners(i))),
    );
    let fillings = shop.elements.iter().filter(|element| {
        let is_in_wall =
            |centre: Vec3| wall.zone.contains(centre) && region::distance_to(&footprint, centre.xz()) < NEAR;
        is_any(element, &["Door", "Window"])
            && element.bounds.is_some_and(|bounds| is_in_wall(bounds.center()))
            && shop.survey.opening(&element.id).is_none()
    });
    let all = Vec::from_iter(fillings.map(|element| element.id.clone()).chain(wall.elements.clone()));
    all.iter().for_each(|element| shop.remove(element));
}

/// Where walls are only faces, the one that has gone leaves a slot in whatever it met. Each half of that is closed by
/// the face beside it.
fn close_end(shop: &mut Workshop, wall: &Zone, end: usize) {
    let (at, [front, back]) = (wall.limits(0)[end], wall.limits(2));
    let slot = wall.spanning(0, [at - 2.0 * FLUSH, at + 2.0 * FLUSH]);
    let (flat, inwards) = (|point| wall.local(point).zy(), wall.along * if end == 0 { 1.0 } else { -1.0 });
    let mut near = Vec::<(PieceId, Face)>::new();
    for piece in shop.near(&slot.grown(Vec3::splat(2.0 * FLUSH))) {
        let touches = |face: &&Face| {
            let own = wall.measure(face.points());
            own.intersects(&slot.grown(Vec3::Z * 3.0 * FLUSH).bounds)
                && wall.with(own).overlap(wall).y > wall.size().y / 2.0
        };
        if shop.parts[piece.part].owner.is_none() {
            near.extend(shop.solid(piece).faces.iter().filter(touches).map(|face| (piece, face.clone())));
        }
    }
    let is_across = |face: &Face| face.is_along(wall.along);
    let covered =
        region::joined(near.iter().filter(|(_, face)| is_across(face)).map(|(_, face)| face.region(flat)));
    for edge in [front, back] {
        let distance = |face: &Face| {
            face.points().map(|point| (wall.local(point).z - edge).abs()).fold(f32::MAX, f32::min)
        };
        let best = near.iter().min_by_key(|(_, face)| (!is_across(face), distance(face).to_bits()));
        let Some((piece, source)) = best.filter(|(piece, _)| !shop.solid(*piece).is_closed) else { continue };
        let half = wall.spanning(2, [edge, front.midpoint(back)]).bounds;
        let missing = region::without(&region::rectangle(half.mins.zy(), half.maxs.zy()), &covered);
        let (normal, shading) = if is_across(source) {
            (source.normal, source.shading)
        } else {
            (inwards, source.shading.turned_to(inwards))
        };
        let patch =
            Face::all_of(missing, |point| wall.world(Vec3::new(at, point.y, point.x)), normal, shading);
        shop.reshape(*piece, |solid| {
            solid.faces.extend(patch);
            solid.merge_coplanar();
            true
        });
    }
}
