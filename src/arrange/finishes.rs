//! Puts a layout's finishes on the scene.
//!
//! A finish on a material or an element replaces the material of whole parts. One on a face is a veneer: an addition
//! that lies over the face, and whose one part has the finish. One on a room is a veneer on each of its faces. The setting
//! of a lamp changes a model as a finish does, and so is made here too.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Context, Result};
use glam::Vec3;
use rapier3d::parry::query::PointQuery;
use rapier3d::parry::shape::Triangle;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::frame::LayoutFrame;
use super::imports::{Imports, Resource};
use super::matching::ElementMatcher;
use super::{faces, room_faces};
use crate::appearance::colour_of_light;
use crate::layout::{Addition, Alternative, Finish, FinishId, FinishSurface, FinishTarget, LampSetting};
use crate::model::{
    Dimming, FinishMaterial, Model, ObjectId, PartId, Surface, VeneerLayer, dim, with_finishes,
};
use crate::sim::World;
use crate::spatial_index::RayHit;

const PAINT_ROUGHNESS: f32 = 0.85;
const PICTURE_ROUGHNESS: f32 = 0.7;
/// A point within this many metres of a veneer is under it.
const UNDER_VENEER: f32 = 0.004;

/// What has been made for finishes, and what was last put on.
#[derive(Default)]
pub struct Finishes {
    /// The veneers, by the [name](veneer_name) of the target that they were made for. `None` marks a missing one.
    veneers: FxHashMap<String, Option<(VeneerLayer, Vec<ObjectId>)>>,
    /// The finished parts of the building and of each addition, with the titles of their finishes.
    applied: FxHashMap<Option<ObjectId>, Vec<(PartId, String)>>,
    /// The id of the finish that each of the scene's parts shows.
    shown: FxHashMap<PartId, FinishId>,
}

/// The picture that a surface needs.
pub fn picture_of(surface: &FinishSurface) -> Resource {
    match surface {
        FinishSurface::BuiltIn(name) => Resource::Surface(name.clone()),
        FinishSurface::Picture { file, .. } => Resource::Picture(file.clone()),
    }
}

impl Finishes {
    pub fn on(&self, part: PartId) -> Option<&FinishId> {
        self.shown.get(&part)
    }

    /// The ids of the finishes at a point of a surface, the uppermost first.
    pub fn at(&self, world: &World, hit: &RayHit) -> Vec<FinishId> {
        let is_over = |&object: &ObjectId| {
            let part = world.scene.object(object).parts[0];
            let (mesh, transform) = (world.scene.mesh_of(part), &world.scene.part(part).transform);
            (0..mesh.triangles.len()).any(|i| {
                let triangle = Triangle::from(mesh.corners_at(i, transform));
                triangle.normal().is_some_and(|normal| normal.dot(hit.normal) > 0.9)
                    && triangle.distance_to_local_point(hit.point, true) < UNDER_VENEER
            })
        };
        let mut layers = Vec::from_iter(self.veneers.values().flatten());
        layers.sort_by_key(|&&(layer, _)| std::cmp::Reverse(layer));
        let veneers = layers
            .into_iter()
            .flat_map(|(_, own)| own)
            .copied()
            .filter(|&object| world.visible_pose(object).is_some());
        let parts =
            veneers.filter(is_over).map(|object| world.scene.object(object).parts[0]).chain([hit.part]);
        parts.filter_map(|part| self.shown.get(&part).cloned()).collect()
    }

    /// Returns the finishes that cannot be shown, each with the reason. Nothing changes while a picture is being read.
    pub fn refinish(
        &mut self,
        shown: &Alternative,
        world: &mut World,
        (imports, frame, matcher): (&Imports, &LayoutFrame, &ElementMatcher),
    ) -> Vec<String> {
        let (mut unmatched, mut awaits_picture) = (Vec::new(), false);
        // A finish on an element goes over one on its material.
        let mut finishes = Vec::from_iter(&shown.finishes);
        finishes.sort_by_key(|finish| !matches!(finish.on, FinishTarget::Material(_)));
        self.make_veneers(shown, world, frame, matcher);
        let (mut materials, mut by_part) = (Vec::new(), BTreeMap::new());
        for finish in finishes {
            match material_of(finish, imports)
                .and_then(|material| Ok((material, self.parts_of(finish, world, matcher)?)))
            {
                Ok((Some(material), parts)) => {
                    by_part.extend(parts.into_iter().map(|part| (part, (materials.len(), &finish.id))));
                    materials.push(material);
                }
                Ok((None, _)) => {
                    awaits_picture |= finish.file().is_none_or(|file| !imports.files().awaits(file))
                }
                Err(why) => unmatched.push(format!("the finish {:?} ({why:#})", finish.title())),
            }
        }
        if awaits_picture {
            return unmatched;
        }
        for &veneer in self.veneers.values().flatten().flat_map(|(_, own)| own) {
            world.set_hidden(veneer, !by_part.contains_key(&world.scene.object(veneer).parts[0]));
        }
        let dimmings = dimmings(shown, world, matcher);
        let scene = &mut world.scene;
        let added =
            scene.added().map(|(object, added)| (Some(object), added.first_part, added.authored.clone()));
        for (addition, first_part, model) in Vec::from_iter(added.chain([(None, 0, scene.building.clone())]))
        {
            let own = by_part.range(first_part..first_part + model.parts.len());
            let own = Vec::from_iter(own.map(|(part, &(material, _))| (part - first_part, material)));
            let dimmed = dimmings.get(&addition).map_or(&[][..], Vec::as_slice);
            let titles = own.iter().map(|&(part, material)| (part, materials[material].name.clone()));
            let titles = Vec::from_iter(
                titles.chain(dimmed.iter().map(|(element, own)| (*element, format!("{own:?}")))),
            );
            let applied = self.applied.entry(addition).or_default();
            if *applied != titles {
                let finished = (!titles.is_empty()).then(|| {
                    let mut finished = with_finishes(&model, &materials, &own);
                    dimmed.iter().for_each(|&(element, dimming)| dim(&mut finished, element, dimming));
                    finished
                });
                scene.set_finished(addition, finished.map_or(model, Arc::new));
                *applied = titles;
            }
        }
        self.shown = by_part.into_iter().map(|(part, (_, id))| (part, id.clone())).collect();
        unmatched
    }

    /// Adds the veneers that have not been needed before. A staged building has thousands.
    fn make_veneers(
        &mut self,
        shown: &Alternative,
        world: &mut World,
        frame: &LayoutFrame,
        matcher: &ElementMatcher,
    ) {
        let named = shown.finishes.iter().filter_map(|finish| Some((veneer_name(&finish.on)?, &finish.on)));
        let new = BTreeMap::from_iter(named.filter(|(name, _)| !self.veneers.contains_key(name)));
        if new.is_empty() {
            return;
        }
        let made: Vec<_> =
            new.into_par_iter().map(|(name, on)| (name, veneers_for(on, world, frame, matcher))).collect();
        for (name, veneers) in made {
            let mut add = |(index, model): (usize, Model)| {
                let id = if index == 0 { name.clone() } else { format!("{name} {index}") };
                let (pose, title) =
                    (model.objects[0].authored_pose, format!("Finish {}", world.scene.object_count()));
                world.add(model.into(), id.as_str().into(), title, pose)
            };
            let added = veneers
                .map(|(layer, models)| (layer, models.into_iter().enumerate().map(&mut add).collect()));
            self.veneers.insert(name, added);
        }
    }

    /// The scene's parts that a finish is on.
    fn parts_of(&self, finish: &Finish, world: &World, matcher: &ElementMatcher) -> Result<Vec<PartId>> {
        let (element, label) = match &finish.on {
            FinishTarget::Material(label) => (None, label),
            FinishTarget::Element { element, material } => {
                let found = matcher.find_element(world, element);
                // An addition whose file is still being read is no fault.
                if found.is_none() && element.id.0.starts_with(Addition::ID_PREFIX) {
                    return Ok(Vec::new());
                }
                (
                    Some(found.with_context(|| format!("the model no longer has {:?}", element.name))?),
                    material,
                )
            }
            FinishTarget::Face { .. } | FinishTarget::Room { .. } => {
                let veneers = veneer_name(&finish.on).and_then(|name| self.veneers.get(&name)?.as_ref());
                let (_, veneers) = veneers.context("its face has gone")?;
                return Ok(veneers.iter().map(|&own| world.scene.object(own).parts[0]).collect());
            }
        };
        let scene = &world.scene;
        let is_on = |&part: &PartId| {
            let material = scene.authored_material_of(part);
            element.is_none_or(|element| scene.part(part).element == element)
                && (material.name == *label || (material.name.is_empty() && material.label() == *label))
                && material.takes_a_finish()
        };
        Ok((0..scene.part_count()).filter(is_on).collect())
    }
}

/// Gives `None` for a target that needs no veneer.
fn veneer_name(target: &FinishTarget) -> Option<String> {
    match target {
        FinishTarget::Face { point, normal, .. } => Some(format!("finish at {point} facing {normal}")),
        FinishTarget::Room { point, surface } => Some(format!("finish of the {surface:?} at {point}")),
        FinishTarget::Material(_) | FinishTarget::Element { .. } => None,
    }
}

fn veneers_for(
    target: &FinishTarget,
    world: &World,
    frame: &LayoutFrame,
    matcher: &ElementMatcher,
) -> Option<(VeneerLayer, Vec<Model>)> {
    match target {
        FinishTarget::Face { element, point, normal } => {
            let (at, facing) = (frame.to_world(*point).ok()?, (frame.shift.rotation() * *normal).as_vec3());
            let moved = matcher.find_element(world, element).and_then(|found| {
                let was = frame.to_world(element.centre).ok()?;
                Some((found, world.scene.element(found).bounds?.center() - was))
            });
            let face = faces::find_face(world, at, facing.try_normalize()?, moved)?;
            Some((VeneerLayer::Face, vec![faces::veneer_at(world, &face)?]))
        }
        FinishTarget::Room { point, surface } => {
            let at = frame.to_world(*point).ok()?;
            // A new wall may stand on the very point.
            let room = world.scene.building.room_near(at)?;
            Some((VeneerLayer::Room, room_faces::veneers_in(world, room, *surface)))
        }
        FinishTarget::Material(_) | FinishTarget::Element { .. } => None,
    }
}

/// The lamps that are set, by the addition that they are in, each with its element in that model.
fn dimmings(
    shown: &Alternative,
    world: &World,
    matcher: &ElementMatcher,
) -> FxHashMap<Option<ObjectId>, Vec<(usize, Dimming)>> {
    let added =
        world.scene.added().map(|(object, _)| object).filter(|&object| world.visible_pose(object).is_some());
    let added = FxHashMap::from_iter(added.map(|object| (&world.scene.object(object).id, object)));
    let mut all = FxHashMap::<_, Vec<_>>::default();
    for LampSetting { element, on, level, warmth } in &shown.lamps {
        let dimming = Dimming { is_on: *on, level: *level, colour: warmth.map(colour_of_light) };
        let of_building =
            || matcher.find_element(world, element).filter(|&own| own < world.scene.building.elements.len());
        if let Some((addition, element)) =
            added.get(&element.id).map(|&own| (Some(own), 0)).or_else(|| Some((None, of_building()?)))
        {
            all.entry(addition).or_default().push((element, dimming));
        }
    }
    all
}

/// Gives `None` until the finish's picture has been read.
fn material_of(finish: &Finish, imports: &Imports) -> Result<Option<FinishMaterial>> {
    let (name, colour) = (finish.title(), finish.colour.unwrap_or(Vec3::ONE));
    let (roughness, width, surface) = match &finish.surface {
        None => {
            return Ok(Some(FinishMaterial { name, colour, roughness: PAINT_ROUGHNESS, picture: None }));
        }
        Some(surface @ FinishSurface::Picture { width, .. }) => (PICTURE_ROUGHNESS, *width as f32, surface),
        Some(surface @ FinishSurface::BuiltIn(name)) => {
            let known = Surface::named(name).context("there is no such surface")?;
            (known.roughness, known.metres, surface)
        }
    };
    let picture = imports.picture(&picture_of(surface)).transpose()?;
    Ok(picture.map(|picture| FinishMaterial { name, colour, roughness, picture: Some((picture, width)) }))
}
