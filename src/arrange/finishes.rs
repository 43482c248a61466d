//! Puts a layout's finishes on the scene.
//!
//! A finish on a material or an element replaces the material of whole parts. One on a face is a veneer: an addition
//! that lies over the face, and whose one part has the finish.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use glam::Vec3;
use rapier3d::parry::query::PointQuery;
use rapier3d::parry::shape::Triangle;
use rustc_hash::FxHashMap;

use super::faces;
use super::frame::LayoutFrame;
use super::imports::{Imports, Resource};
use super::matching::ElementMatcher;
use crate::layout::{Addition, Alternative, Finish, FinishId, FinishSurface, FinishTarget};
use crate::model::{FinishMaterial, ObjectId, PartId, Surface, with_finishes};
use crate::sim::World;
use crate::spatial_index::RayHit;

const PAINT_ROUGHNESS: f32 = 0.85;
const PICTURE_ROUGHNESS: f32 = 0.7;
/// A point within this many metres of a veneer is under it.
const UNDER_VENEER: f32 = 0.004;

/// What has been made for finishes, and what was last put on.
#[derive(Default)]
pub struct Finishes {
    /// The veneers, by the text of the point and the normal that each was made for. `None` marks a missing face.
    veneers: FxHashMap<String, Option<ObjectId>>,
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
        let veneers =
            self.veneers.values().flatten().copied().filter(|&object| world.visible_pose(object).is_some());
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
        let (mut materials, mut by_part) = (Vec::new(), BTreeMap::new());
        for finish in finishes {
            match material_of(finish, imports)
                .and_then(|material| Ok((material, self.parts_of(finish, world, frame, matcher)?)))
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
        for &veneer in self.veneers.values().flatten() {
            world.set_hidden(veneer, !by_part.contains_key(&world.scene.object(veneer).parts[0]));
        }
        let scene = &mut world.scene;
        let added =
            scene.added().map(|(object, added)| (Some(object), added.first_part, added.authored.clone()));
        for (addition, first_part, model) in Vec::from_iter(added.chain([(None, 0, scene.building.clone())]))
        {
            let own = by_part.range(first_part..first_part + model.parts.len());
            let own = Vec::from_iter(own.map(|(part, &(material, _))| (part - first_part, material)));
            let titles =
                Vec::from_iter(own.iter().map(|&(part, material)| (part, materials[material].name.clone())));
            let applied = self.applied.entry(addition).or_default();
            if *applied != titles {
                *applied = titles;
                scene.set_finished(
                    addition,
                    if own.is_empty() { model } else { with_finishes(&model, &materials, &own).into() },
                );
            }
        }
        self.shown = by_part.into_iter().map(|(part, (_, id))| (part, id.clone())).collect();
        unmatched
    }

    /// The scene's parts that a finish is on. For a face, a veneer is made the first time.
    fn parts_of(
        &mut self,
        finish: &Finish,
        world: &mut World,
        frame: &LayoutFrame,
        matcher: &ElementMatcher,
    ) -> Result<Vec<PartId>> {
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
            FinishTarget::Face { element, point, normal } => {
                let (at, facing) = (frame.to_world(*point)?, (frame.shift.rotation() * *normal).as_vec3());
                let id = format!("finish at {point} facing {normal}");
                let veneer = *self.veneers.entry(id.clone()).or_insert_with(|| {
                    let moved = matcher.find_element(world, element).and_then(|found| {
                        let was = frame.to_world(element.centre).ok()?;
                        Some((found, world.scene.element(found).bounds?.center() - was))
                    });
                    let model = faces::veneer_at(
                        world,
                        &faces::find_face(world, at, facing.try_normalize()?, moved)?,
                    )?;
                    let (pose, name) =
                        (model.objects[0].authored_pose, format!("Finish {}", world.scene.object_count()));
                    Some(world.add(model.into(), id.as_str().into(), name, pose))
                });
                return Ok(world.scene.object(veneer.context("its face has gone")?).parts.clone());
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
