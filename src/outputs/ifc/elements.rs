//! Removes, moves, reshapes and adds the file's elements, so that they are as the scene has them.

use std::sync::Arc;

use anyhow::Result;
use glam::{Affine3A, Vec3};
use rustc_hash::FxHashMap;

use super::bodies::{self, Placed};
use super::doors::Handing;
use super::openings;
use super::{Export, SAME, frame_at};
use crate::formats::revision::{NewProduct, ProductId};
use crate::job::Progress;
use crate::math::{Aabb, bounds_of, union};
use crate::model::{Element, ElementId, Model, ObjectKind, Part, PropertySet, Role};
use crate::region;
use crate::remodel::shape::{Prism, Solid};
use crate::remodel::{Filling, Wall};

/// A mesh with fewer triangles is written afresh wherever it is placed.
const MIN_TRIANGLES_TO_SHARE: usize = 50;
/// A finish on a face is written as a covering that is this many metres thick.
const COVERING_THICKNESS: f32 = 0.002;

pub fn write(export: &mut Export, progress: &Progress) -> Result<()> {
    let (scene, (authored, _)) = (&export.world.scene, export.before);
    let mut was = FxHashMap::<&ElementId, (usize, Vec<&Part>)>::default();
    for part in &authored.parts {
        was.entry(&authored.elements[part.element].id).or_insert((part.element, Vec::new())).1.push(part);
    }
    let now = placed_parts(export);
    let is_shown = FxHashMap::from_iter(
        now.iter().enumerate().map(|(own, parts)| (&scene.element(own).id, !parts.is_empty())),
    );
    for element in &authored.elements {
        let has_gone =
            is_shown.get(&element.id).is_none_or(|&is_shown| !is_shown && was.contains_key(&element.id));
        match export.revision.product(&element.id) {
            Some(product) if has_gone => export.revision.remove(product),
            None if has_gone && element.whole.is_none() && !element.guessed.id => {
                export.left_out.push(element.title().into())
            }
            _ => {}
        }
    }
    // A wall's openings and layers go along with it, whatever becomes of its body.
    for wall in &export.survey.walls {
        let offset = openings::push_of(export, wall);
        if let Some(product) = export.revision.product(&wall.id).filter(|_| offset != Vec3::ZERO) {
            export.revision.displace(product, &Affine3A::from_translation(offset));
        }
    }
    for (index, parts) in now.iter().enumerate().filter(|(_, parts)| !parts.is_empty()) {
        progress.advance_to(0.3 + 0.7 * index as f32 / now.len() as f32)?;
        let is_veneer =
            export.world.owner(parts[0].part).is_some_and(|own| scene.object(own).kind == ObjectKind::Veneer);
        match was.get(&scene.element(index).id) {
            Some((old, old_parts)) => revise(export, (*old, old_parts), index, parts),
            // Skirting is a veneer too, but no flat one.
            None if is_veneer && is_flat(scene.mesh_of(parts[0].part)) => {
                add_covering(export, index, parts[0])
                    .into_iter()
                    .for_each(|(room, own)| export.coverings.entry(room).or_default().push(own))
            }
            None => add(export, index, parts),
        }
    }
    Ok(())
}

/// The parts that are shown of each of the scene's elements.
fn placed_parts(Export { world, .. }: &Export) -> Vec<Vec<Placed>> {
    let (scene, mut uses) = (&world.scene, FxHashMap::<_, usize>::default());
    (0..scene.part_count()).for_each(|part| *uses.entry(Arc::as_ptr(scene.mesh_of(part))).or_default() += 1);
    let mut all = vec![Vec::new(); scene.element_count()];
    for (id, part) in scene.parts().enumerate().filter(|(_, part)| !part.is_backdrop) {
        let motion = part.owner.map_or(Some(Affine3A::IDENTITY), |own| {
            Some(scene.object(own).transform_at(&world.visible_pose(own)?))
        });
        let mesh = scene.mesh_of(id);
        let is_repeated = uses[&Arc::as_ptr(mesh)] > 1 && mesh.triangles.len() >= MIN_TRIANGLES_TO_SHARE;
        all[part.element].extend(motion.map(|motion| Placed {
            part: id,
            transform: motion * part.transform,
            is_repeated,
        }));
    }
    all
}

fn bounds_now(export: &Export, parts: &[Placed]) -> Aabb {
    union(parts.iter().map(|own| bounds_of(export.world.scene.mesh_of(own.part).points(&own.transform))))
}

/// The motion that takes all of an element's authored parts to where they are, if one does.
fn motion_of(export: &Export, authored: &Model, old: &[&Part], new: &[Placed]) -> Option<Affine3A> {
    let motion = match new[0].transform.abs_diff_eq(old[0].transform, 1e-5) {
        true => Affine3A::IDENTITY,
        false => new[0].transform * old[0].transform.inverse(),
    };
    let follows = |(old, new): (&&Part, &Placed)| {
        Arc::ptr_eq(&authored.meshes[old.mesh], export.world.scene.mesh_of(new.part))
            && (motion * old.transform).abs_diff_eq(new.transform, SAME)
    };
    (old.len() == new.len() && old.iter().zip(new).all(follows)).then_some(motion)
}

fn revise(export: &mut Export, (old, old_parts): (usize, &[&Part]), index: usize, parts: &[Placed]) {
    let (scene, (authored, old_survey)) = (&export.world.scene, export.before);
    let (element, motion) = (scene.element(index), motion_of(export, authored, old_parts, parts));
    let finishes = Vec::from_iter(
        parts.iter().map(|own| scene.material_of(own.part)).filter(|own| own.is_finish).map(|own| &own.name),
    );
    if motion == Some(Affine3A::IDENTITY) && finishes.is_empty() {
        return;
    }
    let Some(product) = export.revision.product(&element.id) else {
        // What we have laid under rooms that had no floor is in no file.
        return export.left_out.extend((!element.guessed.id).then(|| element.title().into()));
    };
    let (wall, bounds) =
        (export.survey.wall(&element.id).filter(|wall| wall.fault.is_none()), bounds_now(export, parts));
    let keeps_body =
        motion.is_some() || wall.is_some_and(|wall| openings::differs_only_in_openings(export, wall));
    if let Some(motion) = motion.filter(|&own| own != Affine3A::IDENTITY) {
        export.revision.displace(product, &motion);
        let storey = scene.building.storey_at(bounds.mins.y);
        if element.role == Role::Movable
            && element.bounds.is_some_and(|own| scene.building.storey_at(own.mins.y) != storey)
        {
            export.revision.move_to_storey(product, export.storeys[storey]);
        }
    }
    if !finishes.is_empty() {
        let mut names = Vec::from_iter(finishes.iter().map(|name| name.as_str()));
        names.dedup();
        export.revision.describe(
            product,
            "Finishes",
            &PropertySet::from([("Finish".into(), names.join(", ").into())]),
        );
    }
    let is_of_one_finish = finishes.len() == parts.len() && finishes.iter().all(|name| *name == finishes[0]);
    if keeps_body
        && (finishes.is_empty()
            || (is_of_one_finish
                && export.revision.repaint(product, &bodies::paint_of(scene, parts[0].part))))
    {
        return;
    }
    if let Some((was, is)) = old_survey.opening(&element.id).zip(export.survey.opening(&element.id)) {
        export
            .revision
            .displace(product, &Affine3A::from_translation(is.zone.ends()[0] - was.zone.ends()[0]));
        let before = Handing::of(authored, old);
        if let Some(handing) = Handing::of(&scene.building, index)
            .filter(|own| before.is_none_or(|before| !own.is_like(&before)))
        {
            export.revision.place(product, &door_frame(export, element, &handing, &bounds));
            export.revision.hang_door(product, element.title(), handing.operation);
        }
    }
    // The parts that a door or a piece of furniture carries are in its new body.
    let carried = scene
        .building
        .elements
        .iter()
        .filter(|own| own.whole.as_ref() == Some(&element.id) && wall.is_none());
    for part in Vec::from_iter(carried.filter_map(|own| export.revision.product(&own.id))) {
        export.revision.remove(part);
    }
    set_body(export, product, wall, parts, !finishes.is_empty());
}

fn set_body(
    export: &mut Export,
    product: ProductId,
    wall: Option<&Wall>,
    parts: &[Placed],
    is_repainted: bool,
) {
    let scene = &export.world.scene;
    let is_fixed = parts.iter().all(|own| export.world.owner(own.part).is_none());
    let axes =
        Vec::from_iter(is_fixed.then_some(Vec3::Y).into_iter().chain(wall.map(|wall| wall.zone.normal())));
    let holes = wall.map(|wall| openings::holes_in(export, wall)).unwrap_or_default();
    let items = bodies::items_of(scene, parts, &holes, &axes);
    export.revision.set_body(product, &items, wall.map(|wall| wall.zone.ends()), is_repainted);
}

/// A door's origin is at the foot of its left jamb.
fn door_frame(export: &Export, element: &Element, handing: &Handing, bounds: &Aabb) -> Affine3A {
    let hole = export.survey.opening(&element.id).map(|opening| (opening.zone.foot(), opening.zone.size().x));
    let (foot, width) = hole.unwrap_or((bounds.center().with_y(bounds.mins.y), 0.0));
    frame_at(foot - handing.along * width / 2.0, handing.along)
}

fn add(export: &mut Export, index: usize, parts: &[Placed]) {
    let (scene, bounds) = (&export.world.scene, bounds_now(export, parts));
    let element = scene.element(index);
    let wall = export.survey.wall(&element.id).filter(|wall| wall.is_whole && wall.fault.is_none());
    let (opening, handing) = (
        export.survey.opening(&element.id).filter(|own| own.id == element.id),
        Handing::of(&scene.building, index),
    );
    let frame = match (&handing, wall.map(|wall| wall.zone).or(opening.map(|opening| opening.zone))) {
        (Some(handing), _) => door_frame(export, element, handing, &bounds),
        (None, Some(zone)) => frame_at(zone.ends()[0], zone.along),
        (None, None) => frame_at(bounds.center().with_y(bounds.mins.y), Vec3::X),
    };
    let (class, predefined_type) = match opening.map(|own| own.filling) {
        Some(Filling::Window) => ("IfcWindow", None),
        _ => class_of(element),
    };
    let storey = element
        .storey
        .filter(|_| element.role != Role::Movable)
        .unwrap_or(scene.building.storey_at(bounds.mins.y));
    let new = NewProduct {
        id: &element.id,
        class,
        predefined_type,
        name: element.title(),
        frame,
        parent: export.storeys[storey],
    };
    let product = export.revision.add(new);
    set_body(export, product, wall, parts, true);
    let material = element
        .materials
        .first()
        .map_or_else(|| scene.material_of(parts[0].part).label(), |name| name.to_string());
    export.revision.set_material(product, &material, wall.map(|wall| wall.zone.size().z));
    if let Some(handing) = handing {
        export.revision.hang_door(product, element.type_name.as_deref().unwrap_or("Door"), handing.operation);
    }
    if let Some(wall) = wall {
        export.revision.describe(
            product,
            "Pset_WallCommon",
            &PropertySet::from([("IsExternal".into(), wall.is_outside.into())]),
        );
    }
    element.properties.iter().for_each(|(name, set)| export.revision.describe(product, name, set));
}

fn class_of(element: &Element) -> (&'static str, Option<&'static str>) {
    match (element.role, element.plain_class()) {
        (Role::Movable, _) => ("IfcFurniture", None),
        (Role::Door, _) | (_, "Door") => ("IfcDoor", None),
        (_, "Wall") => ("IfcWall", None),
        (_, "Slab") => ("IfcSlab", Some("FLOOR")),
        (_, "Ceiling") => ("IfcCovering", Some("CEILING")),
        (_, "Covering") => ("IfcCovering", None),
        (_, "Roof") => ("IfcRoof", None),
        (_, "Stair") => ("IfcStair", None),
        (_, "Railing") => ("IfcRailing", None),
        (_, "Window") => ("IfcWindow", None),
        (_, "Beam") => ("IfcBeam", None),
        (_, "Column") => ("IfcColumn", None),
        (_, "Foundation") => ("IfcFooting", None),
        (_, "Member" | "DoorFrame") => ("IfcMember", None),
        (_, "Site") => ("IfcGeographicElement", Some("TERRAIN")),
        (_, "Lamp") => ("IfcLightFixture", None),
        _ => ("IfcBuildingElementProxy", None),
    }
}

/// Returns the room that it covers, and the covering.
fn is_flat(mesh: &crate::model::Mesh) -> bool {
    mesh.attributes.iter().all(|own| own.unit_normal().dot(mesh.attributes[0].unit_normal()) > 0.99)
}

fn add_covering(export: &mut Export, index: usize, placed: Placed) -> Option<(ElementId, ProductId)> {
    let (scene, bounds) = (&export.world.scene, bounds_now(export, &[placed]));
    let (sheet, paint) = (
        Solid::of_mesh(&scene.mesh_of(placed.part).island(0).transformed(&placed.transform)),
        bodies::paint_of(scene, placed.part),
    );
    let face = sheet.largest_face(|_| true)?;
    let axes = face.axes();
    let outline = region::joined(sheet.faces.iter().map(|own| own.region(|point| axes.flatten(point))));
    let inside = axes.lift(region::middle(&outline)) + face.normal * 0.15;
    let kind = if face.normal.y > 0.7 {
        "FLOORING"
    } else if face.normal.y < -0.7 {
        "CEILING"
    } else {
        "CLADDING"
    };
    let room = scene.building.room_at(inside);
    let storey = room.and_then(|room| room.storey).unwrap_or(scene.building.storey_at(bounds.mins.y));
    let product = export.revision.add(NewProduct {
        id: &scene.element(index).id,
        class: "IfcCovering",
        predefined_type: Some(kind),
        name: &paint.name,
        frame: frame_at(axes.origin, Vec3::X),
        parent: export.storeys[storey],
    });
    export.revision.set_body(
        product,
        &bodies::extrusions(Prism { axes, outline, depth: COVERING_THICKNESS }, &paint),
        None,
        true,
    );
    export.revision.set_material(product, &paint.name, None);
    Some((room?.id.clone(), product))
}
