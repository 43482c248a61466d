//! Sums each finish's area by room: the model's own, and those that the layout has put on.

use std::collections::BTreeMap;

use anyhow::Result;
use glam::Vec3;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::surfaces::{RoomSurfaces, Surface};
use crate::arrange::ArrangedModel;
use crate::arrange::room_faces::{INTO_ROOM, SKIRTING, is_fabric};
use crate::job::Progress;
use crate::layout::{FinishTarget, RoomSurface};
use crate::math::bounds_of;
use crate::model::{ElementId, ObjectKind, PartId};
use crate::sim::World;

/// Fewer square metres than this are a sliver of some edge, and no finish.
const LEAST_AREA: f32 = 0.05;

pub struct FinishArea {
    pub name: String,
    /// The layout has put it on.
    pub is_new: bool,
    pub surface: Surface,
    /// An index into the building's rooms.
    pub room: Option<usize>,
    pub area: f32,
}

impl FinishArea {
    /// Skirting is bought by its length.
    pub fn length(&self) -> Option<f32> {
        (self.surface == Surface::Skirting).then_some(self.area / SKIRTING.y)
    }
}

/// Gives each room's surfaces too.
pub fn measure(model: &ArrangedModel, progress: &Progress) -> Result<(Vec<RoomSurfaces>, Vec<FinishArea>)> {
    let (world, scene, finishes) = (&model.world, &model.world.scene, &model.layout.shown().finishes);
    let rooms = &scene.building.rooms;
    let numbers = FxHashMap::<&ElementId, usize>::from_iter(rooms.iter().map(|room| &room.id).zip(0..));
    let room_at = |point: Vec3| scene.building.room_at(point).map(|room| numbers[&room.id]);
    let target_of = |part| Some(&finishes.get(model.arrangement.finish_on(part)?)?.on);
    let shown = scene.added().map(|(object, _)| object).filter(|&own| world.visible_pose(own).is_some());
    let veneers = shown.map(|own| scene.object(own)).filter(|own| own.kind == ObjectKind::Veneer);
    let (skirtings, veneers): (Vec<_>, Vec<_>) = veneers.map(|own| own.parts[0]).partition(|&part| {
        matches!(target_of(part), Some(FinishTarget::Room { surface: RoomSurface::Skirting, .. }))
    });
    let of_room = |room| progress.advance_to(0.0).map(|()| RoomSurfaces::of(world, room, &veneers));
    let surfaces: Vec<_> = rooms.par_iter().map(of_room).collect::<Result<_>>()?;

    let mut areas = BTreeMap::<_, f32>::new();
    let mut add = |part, surface, room: Option<usize>, area| {
        let material = scene.material_of(part);
        *areas.entry((room.is_none(), room, surface, material.label(), material.is_finish)).or_default() +=
            area;
    };
    let mut measured = FxHashSet::default();
    for (room, own) in surfaces.iter().enumerate() {
        own.areas.iter().for_each(|&(surface, part, area)| add(part, surface, Some(room), area));
        measured.extend(own.areas.iter().map(|own| own.1).filter(|&part| world.owner(part).is_some()));
    }
    let seen = FxHashSet::from_iter(surfaces.iter().flat_map(|own| &own.areas).map(|own| own.1));
    for part in skirtings {
        if let Some(FinishTarget::Room { point, .. }) = target_of(part)
            && let Some(room) = model.frame().to_world(*point).ok().and_then(room_at)
        {
            add(part, Surface::Skirting, Some(room), surfaces[room].skirting * SKIRTING.y);
        }
    }
    // A room's finish laps a little past the room, which is no more to buy.
    let is_left = |&part: &PartId| {
        scene.material_of(part).is_finish
            && !measured.contains(&part)
            && !matches!(target_of(part), Some(FinishTarget::Room { .. }))
    };
    for part in (0..scene.part_count()).filter(is_left) {
        for (in_front, area) in bare_faces(world, part) {
            let room = room_at(in_front);
            if room.is_none() || !seen.contains(&part) {
                add(part, Surface::Other, room, area);
            }
        }
    }
    let all = areas.into_iter().filter(|(_, area)| *area >= LEAST_AREA);
    let all =
        all.map(|((_, room, surface, name, is_new), area)| FinishArea { name, is_new, surface, room, area });
    Ok((surfaces, all.collect()))
}

/// The area of each of a part's triangles that nothing lies against, with a point in front of it.
fn bare_faces(world: &World, part: PartId) -> Vec<(Vec3, f32)> {
    const TOUCHING: f32 = 0.004;
    let (scene, own) = (&world.scene, world.scene.part(part));
    let transform = match own.owner.map(|object| (object, world.visible_pose(object))) {
        Some((object, Some(pose))) => scene.object(object).transform_at(&pose) * own.transform,
        Some((_, None)) => return Vec::new(),
        None => own.transform,
    };
    let mesh = scene.mesh_of(part);
    // All of a piece of furniture is in the room that its middle is in.
    let middle = world.movable(part).map(|_| bounds_of(mesh.points(&transform)).center());
    let bare = (0..mesh.triangles.len()).filter_map(|triangle| {
        let [a, b, c] = mesh.corners_at(triangle, &transform);
        let (normal, doubled_area) = (b - a).cross(c - a).normalize_and_length();
        let (normal, centre) = (normal * transform.matrix3.determinant().signum(), (a + b + c) / 3.0);
        let cover = world.spatial.cast_ray(centre + normal * TOUCHING, normal, 1.0, |other| other != part);
        let is_buried = cover.is_some_and(|hit| hit.is_back && is_fabric(world, hit.part));
        (!is_buried).then_some((middle.unwrap_or(centre + normal * INTO_ROOM), doubled_area / 2.0))
    });
    bare.collect()
}
